"""The key `imported`: which file a map came from, and by which rules."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.scalars import in_quotes
from wayscope.formats.yaml_node import SCALAR, Node
from wayscope.world.origin import Origin

SAME_MOMENT_SECONDS = 2  # a checkout or a copy writes both files, in any order


def anchored(path: Path) -> Path:
    """Absolute, with the links among its folders followed, so that `..` means the same from either end."""
    return Path(os.path.realpath(path.parent), path.name)


def seen_from(folder: Path | None, file: Path) -> str:
    """The way to `file`: relative, unless there is no folder to start from or it is on another drive."""
    if folder is not None:
        with contextlib.suppress(ValueError):
            return Path(os.path.relpath(anchored(file), os.path.realpath(folder))).as_posix()
    return file.as_posix()


def read_origin(node: Node | None) -> Origin | None:
    if node is None:
        return None
    given = node.fields("imported", ("file", "walls", "costs", "corner"), required=("file",))
    name = given["file"].text("the imported file")
    if not name or "\0" in name:
        raise given["file"].mismatch("the imported file", "the name of a file")

    def rules(key: str) -> tuple[str, ...]:
        items = [] if key not in given else [given[key]] if given[key].kind == SCALAR else given[key].items(key)
        return tuple(item.text(f"a rule for {key}") for item in items)

    corner = read_cell(given["corner"], "corner") if "corner" in given else (0, 0)
    return Origin(anchored(node.source.path.parent / name), rules("walls"), rules("costs"), corner)


def notes_on_origin(origin: Origin | None, saved: Path) -> tuple[str, ...]:
    with contextlib.suppress(OSError, ValueError):
        if origin and origin.file.stat().st_mtime > saved.stat().st_mtime + SAME_MOMENT_SECONDS:
            advice = "For its walls as they are now, use File > Import again in the window."
            return (f"This map's source, {origin.file.name}, is newer than it. {advice}",)
    return ()


def origin_lines(origin: Origin | None, folder: Path | None) -> Iterator[str]:
    if origin is None:
        return
    yield "imported:"
    yield f"  file: {in_quotes(seen_from(folder, origin.file).encode(errors='replace').decode())}"
    for key, rules in (("walls", origin.walls), ("costs", origin.costs)):
        if rules:
            yield f"  {key}: [{', '.join(map(in_quotes, rules))}]"
    if origin.corner != (0, 0):
        yield f"  corner: [{origin.corner[0]}, {origin.corner[1]}]"
