"""Reads and writes the key `imported`: which file a map came from, by which rules, and what was painted over it.

The file has the terrain as it is now, and `edits` says what the source had where that differs. Together they give back
the terrain as it was imported. `checksum` is of that terrain, and shows whether rows have been changed in a text editor
since.
"""

import os
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.packing import Unpacker, packed_lines
from wayscope.formats.native.scalars import as_cell, as_cost, as_mapping, in_quotes
from wayscope.formats.native.terrain import cost_of, read_symbol
from wayscope.formats.parsing.yaml_tree import MAPPING, SCALAR, YamlNode
from wayscope.world.grid import Cell, Ints
from wayscope.world.level import Edge
from wayscope.world.map import Map
from wayscope.world.origin import Extent, Origin, SourceTerrain, palette_of
from wayscope.world.terrain import BUILT_IN, Legend, Terrain

EDIT_KEYS = ("edits", "extent", "checksum")
PACKED_KEYS = ("width", "height", "was", "cells")
MOST_RUNS_TO_LIST = 1000

Block = tuple[Cell, Cell, int]  # two opposite corners, and the kind that the source had between them


def edit_lines(source: SourceTerrain, corner: Cell, kinds: Ints, legend: Legend) -> Iterator[str]:
    height, width = kinds.shape
    if source.extent != (*corner, width, height):
        yield f"  extent: [{', '.join(map(str, source.extent))}]"
    yield f'  checksum: "{_checksum(source)}"'
    edited = source.edited_in(kinds, legend)
    starts = edited.copy()  # of the runs along a row that are edited and were of one kind
    starts[:, 1:] &= ~edited[:, :-1] | (source.kinds[:, 1:] != source.kinds[:, :-1])
    run_count = np.count_nonzero(starts)
    yield "  edits:" if run_count else "  edits: []"
    if run_count > MOST_RUNS_TO_LIST:
        yield from _packed_lines(source, edited)
        return
    for first, last, kind in _blocks(source.kinds, edited, starts):
        entries = {"at": as_cell(first)}
        if last != first:
            entries["to"] = as_cell(last)
        entries["was"] = _terrain_text(source.palette[kind])
        yield f"    - {as_mapping(entries)}"


def read_source_terrain(
    given: Mapping[str, YamlNode], corner: Cell, kinds: Ints, legend: Legend, unpacker: Unpacker
) -> SourceTerrain | None:
    """The terrain as it was imported. None if the file records no edits, or they no longer fit its terrain."""
    if "edits" not in given:
        return None
    height, width = kinds.shape
    extent = _read_extent(given["extent"]) if "extent" in given else (*corner, width, height)
    node = given["edits"]
    edits = _read_packed(node, kinds, unpacker) if node.kind == MAPPING else _read_listed(node, kinds)
    if edits is None:
        return None
    places, replaced = edits
    palette = palette_of(legend)
    if replaced:
        kind_type = np.min_scalar_type(len(palette) + len(replaced))
        kinds = np.where(places > 0, places.astype(kind_type) + (len(palette) - 1), kinds)
    source = SourceTerrain(kinds, (*palette, *replaced), extent)
    if "checksum" in given and given["checksum"].text("checksum") != _checksum(source):
        return None
    return source


def _checksum(source: SourceTerrain) -> str:
    codes = np.array([zlib.crc32(_terrain_text(terrain).encode()) for terrain in source.palette], "<u4")
    width = source.kinds.shape[1]
    return f"{zlib.crc32(codes[source.kinds].ravel().data, width):08x}"


def _terrain_text(terrain: Terrain) -> str:
    if terrain in BUILT_IN:
        return in_quotes(terrain.symbol)
    symbol = {"symbol": in_quotes(terrain.symbol)} if terrain.symbol else {}
    return as_mapping(symbol | {"cost": as_cost(terrain.cost)})


def _blocks(kinds: Ints, edited: Ints, starts: Ints) -> list[Block]:
    """Group the edited cells into rectangles, by joining equal runs in neighbouring rows."""
    ends = edited.copy()
    ends[:, :-1] &= ~edited[:, 1:] | starts[:, 1:]
    tops: dict[tuple[int, int, int, int], int] = {}  # each block's top row, by its left, right, kind and bottom row
    for (y, left), (_, right) in zip(np.argwhere(starts).tolist(), np.argwhere(ends).tolist(), strict=True):
        kind = int(kinds[y, left])
        tops[left, right, kind, y] = tops.pop((left, right, kind, y - 1), y)
    return [((left, top), (right, bottom), kind) for (left, right, kind, bottom), top in tops.items()]


def _packed_lines(source: SourceTerrain, edited: Ints) -> Iterator[str]:
    height, width = edited.shape
    used = np.unique(source.kinds[edited])
    texts = [_terrain_text(source.palette[kind]) for kind in used.tolist()]
    place_of = {text: place for place, text in enumerate(sorted(set(texts)), 1)}
    places = np.zeros(len(source.palette), np.min_scalar_type(len(place_of)))
    places[used] = [place_of[text] for text in texts]
    yield f"    width: {width}"
    yield f"    height: {height}"
    yield f"    was: [{', '.join(place_of)}]"
    yield from (f"  {line}" for line in packed_lines("cells", places[source.kinds] * edited))


def _read_listed(node: YamlNode, kinds: Ints) -> tuple[Ints, list[Terrain]] | None:
    """The terrains that edits replaced, and for each cell its index from 1 among them, or 0 if it is unedited."""
    height, width = kinds.shape
    items = node.items("edits")
    places = np.zeros(kinds.shape, np.min_scalar_type(len(items)))
    place_of: dict[Terrain, int] = {}
    for item in items:
        given = item.fields("an edit", ("at", "to", "was"), required=("at", "was"))
        left, top = read_cell(given["at"], "at")
        right, bottom = read_cell(given["to"], "to") if "to" in given else (left, top)
        if not (0 <= left <= right and 0 <= top <= bottom):
            raise item.error("an edit's 'at' must be its top left cell on the map, and 'to' its bottom right")
        place = place_of.setdefault(_read_terrain(given["was"]), len(place_of) + 1)
        if right >= width or bottom >= height:
            return None
        places[top : bottom + 1, left : right + 1] = place
    return places, list(place_of)


def _read_packed(node: YamlNode, kinds: Ints, unpacker: Unpacker) -> tuple[Ints, list[Terrain]] | None:
    given = node.fields("packed edits", PACKED_KEYS, required=PACKED_KEYS)
    if (given["height"].whole("height"), given["width"].whole("width")) != kinds.shape:
        return None
    replaced = [_read_terrain(item) for item in given["was"].items("was")]
    places = unpacker.whole_numbers(given["cells"], "cells", kinds.size)
    if places.min() < 0 or places.max() > len(replaced):
        raise given["cells"].error("a packed edit is neither 0 nor a place in 'was'")
    return places.reshape(kinds.shape), replaced


def _read_terrain(node: YamlNode) -> Terrain:
    if node.kind == MAPPING:
        given = node.fields("was", ("symbol", "cost"), required=("cost",))
        return Terrain(read_symbol(given["symbol"]) if "symbol" in given else "", cost_of(given["cost"]))
    for terrain in BUILT_IN:
        if terrain.symbol == node.typed:
            return terrain
    raise node.mismatch("was", 'a built-in symbol such as "#", or {symbol, cost}')


def _read_extent(node: YamlNode) -> Extent:
    numbers = [item.whole("extent") for item in node.items("extent")]
    if len(numbers) != 4 or min(numbers[2:]) < 1:
        raise node.error("extent must be [left, top, width, height], with a width and a height from 1")
    left, top, width, height = numbers
    return left, top, width, height


SAME_MOMENT_SECONDS = 2  # a checkout or a copy writes both files, in any order


def anchored(path: Path) -> Path:
    """The absolute path, with symbolic links to folders resolved, so that a relative path with `..` is reliable."""
    return Path(os.path.realpath(path.parent), path.name)


def seen_from(folder: Path, file: Path) -> str | None:
    """The relative path from `folder` to `file`, or None if they are on different drives."""
    try:
        return Path(os.path.relpath(anchored(file), os.path.realpath(folder))).as_posix()
    except ValueError:
        return None


def read_origin(node: YamlNode | None, kinds: Ints, legend: Legend, unpacker: Unpacker) -> Origin | None:
    if node is None:
        return None
    given = node.fields("imported", ("file", "walls", "costs", "corner", "barred", *EDIT_KEYS), required=("file",))
    name = given["file"].text("the imported file")
    if not name or "\0" in name:
        raise given["file"].mismatch("the imported file", "the name of a file")

    def rules(key: str) -> tuple[str, ...]:
        items = [] if key not in given else [given[key]] if given[key].kind == SCALAR else given[key].items(key)
        return tuple(item.text(f"a rule for {key}") for item in items)

    corner = read_cell(given["corner"], "corner") if "corner" in given else (0, 0)
    terrain = read_source_terrain(given, corner, kinds, legend, unpacker)
    file = anchored(node.source.path.parent / name)
    barred = frozenset(map(_read_move, given["barred"].items("barred") if "barred" in given else ()))
    return Origin(file, rules("walls"), rules("costs"), corner, terrain, terrain is None, barred)


def _read_move(node: YamlNode) -> Edge:
    numbers = [item.whole("barred") for item in node.items("a barred move")]
    if len(numbers) != 4:
        raise node.error("a barred move must be [x, y, other x, other y]")
    return (numbers[0], numbers[1]), (numbers[2], numbers[3])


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
    """The lines of `imported`. The source's path is relative to `folder`, or absolute if there is no folder."""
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
    if origin.barred:
        yield "  barred:"
        yield from (f"    - {[*first, *second]}" for first, second in sorted(origin.barred))
    if origin.terrain:
        yield from edit_lines(origin.terrain, origin.corner, world.kinds, world.legend)
