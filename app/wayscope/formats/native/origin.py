"""The key `imported`: which file a map came from, by which rules, and what was painted over it."""

import os
from collections.abc import Iterator
from pathlib import Path

from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.edits import EDIT_KEYS, edit_lines, read_source_terrain
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.native.scalars import as_cell, in_quotes
from wayscope.formats.parsing.yaml_tree import SCALAR, YamlNode
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.origin import Origin
from wayscope.world.terrain import Legend

SAME_MOMENT_SECONDS = 2  # a checkout or a copy writes both files, in any order


def anchored(path: Path) -> Path:
    """Absolute, with the links among its folders followed, so that `..` means the same from either end."""
    return Path(os.path.realpath(path.parent), path.name)


def seen_from(folder: Path, file: Path) -> str | None:
    """The relative path to `file`. There is none to another drive."""
    try:
        return Path(os.path.relpath(anchored(file), os.path.realpath(folder))).as_posix()
    except ValueError:
        return None


def read_origin(node: YamlNode | None, kinds: Ints, legend: Legend, unpacker: Unpacker) -> Origin | None:
    if node is None:
        return None
    given = node.fields("imported", ("file", "walls", "costs", "corner", *EDIT_KEYS), required=("file",))
    name = given["file"].text("the imported file")
    if not name or "\0" in name:
        raise given["file"].mismatch("the imported file", "the name of a file")

    def rules(key: str) -> tuple[str, ...]:
        items = [] if key not in given else [given[key]] if given[key].kind == SCALAR else given[key].items(key)
        return tuple(item.text(f"a rule for {key}") for item in items)

    corner = read_cell(given["corner"], "corner") if "corner" in given else (0, 0)
    terrain = read_source_terrain(given, corner, kinds, legend, unpacker)
    file = anchored(node.source.path.parent / name)
    return Origin(file, rules("walls"), rules("costs"), corner, terrain, edits_unknown=terrain is None)


def is_source_newer(origin: Origin, saved: Path) -> bool:
    try:
        return origin.file.stat().st_mtime > saved.stat().st_mtime + SAME_MOMENT_SECONDS
    except (OSError, ValueError):
        return False


def notes_on_origin(origin: Origin | None, saved: Path) -> tuple[str, ...]:
    if not (origin and is_source_newer(origin, saved)):
        return ()
    advice = "For its walls as they are now, use File > Import again in the window, or convert it onto this file."
    return (f"This map's source, {origin.file.name}, is newer than it. {advice}",)


def origin_lines(world: Map, folder: Path | None) -> Iterator[str]:
    """With no `folder`, the source has its absolute path. Otherwise it never has, as the file may be shared."""
    origin = world.origin
    if origin is None:
        return
    name = origin.file.as_posix() if folder is None else seen_from(folder, origin.file) or origin.file.name
    yield "imported:"
    yield f"  file: {in_quotes(name.encode(errors='replace').decode())}"
    for key, rules in (("walls", origin.walls), ("costs", origin.costs)):
        if rules:
            yield f"  {key}: [{', '.join(map(in_quotes, rules))}]"
    if origin.corner != (0, 0):
        yield f"  corner: {as_cell(origin.corner)}"
    if origin.terrain:
        yield from edit_lines(origin.terrain, origin.corner, world.kinds, world.legend)
