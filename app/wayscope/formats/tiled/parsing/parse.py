"""Parses a .tmx, .tmj or .json file into a `TiledMap`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.base.errors import quoted, some_names
from wayscope.base.files import is_file
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.frame import GRID_OF, Frame
from wayscope.formats.tiled.model import Layer, TiledMap
from wayscope.formats.tiled.parsing.assets import Assets
from wayscope.formats.tiled.parsing.classes import Classes
from wayscope.formats.tiled.parsing.record import MAX_NUMBER, Record, read_record
from wayscope.formats.tiled.parsing.tile_data import SizeLimit, check_size, read_gids
from wayscope.world.grid import Ints

MAX_GROUP_DEPTH = 64
MAX_LAYERS = 2000
TOP = Layer("", (), True, 1.0, (0, 0), {})


class Chunk(NamedTuple):
    x: int
    y: int
    gids: Ints


def parse_tiled(source: Source) -> TiledMap:
    root = read_record(source, _read_frame)
    frame = _read_frame(root)
    infinite = root.flag("infinite")
    assets = Assets(root)
    found = list(_flattened(root, TOP, (), assets.classes))
    if len(found) > MAX_LAYERS:
        raise root.error(f"{len(found):,} layers are past the limit of {MAX_LAYERS:,}")
    tile_layers = {layer: record for layer, record in found if record.text("type") == "tilelayer"}
    if infinite:
        unpacked = SizeLimit()
        pieces = {layer: _chunks(record, unpacked) for layer, record in tile_layers.items()}
        frame = _around(frame, [piece for some in pieces.values() for piece in some], root)
    size_limit = SizeLimit()
    for record in tile_layers.values():
        size_limit.take(record, frame.width, frame.height)
    if not infinite:
        unpacked = SizeLimit()
        pieces = {layer: [_whole(record, frame, unpacked)] for layer, record in tile_layers.items()}
    layers = tuple(
        replace(layer, gids=_joined(pieces[layer], frame))
        if layer in pieces
        else replace(layer, objects=assets.objects(record), image=record.picture())
        for layer, record in found
    )
    order = root.text("renderorder", "right-down")
    properties = assets.classes.properties_of(root)
    tiled = TiledMap(source, frame, infinite, order, layers, assets.tilesets, properties, (), assets.paths)
    on_skew = ["The map is oblique, and is shown without its skew."] if frame.orientation == "oblique" else []
    return replace(tiled, notes=(*on_skew, *assets.notes, *_missing_images(tiled)), classes=assets.classes.defaults)


def _read_frame(root: Record) -> Frame:
    _check_is_map(root)
    orientation = root.text("orientation")
    if orientation not in GRID_OF:
        raise root.error(f"there is no grid here for the orientation {quoted(orientation)}: use {', '.join(GRID_OF)}")
    width, height = (root.whole(key, 1 if root.flag("infinite") else None) for key in ("width", "height"))
    if not root.flag("infinite"):
        check_size(root, width, height)
    least = 2 if orientation in ("staggered", "hexagonal") else 1
    return Frame(
        orientation,
        width,
        height,
        (root.whole("tilewidth", None, least), root.whole("tileheight", None, least)),
        root.choice("staggeraxis", ("x", "y"), "y"),
        root.choice("staggerindex", ("odd", "even"), "odd"),
        root.whole("hexsidelength") if orientation == "hexagonal" else 0,
        stated_height=height,
    )


def _check_is_map(root: Record) -> None:
    kind = root.entries.get("type")
    if kind in ("tileset", "template", "world"):
        raise root.error(f"this is a Tiled {kind}, not a map: open a .tmx or .tmj map that uses it")
    if root.has("orientation"):
        return
    if root.has("costs"):
        raise root.error("this is JSON for a game to load, not a Tiled map: open the map that it was made from")
    if root.has("agents"):
        raise root.error("this is a plan, not a Tiled map: play it on its map with 'wayscope run MAP --plan FILE'")
    raise root.error("this is not a Tiled map, which has 'orientation' and 'layers'")


def _flattened(
    parent: Record, above: Layer, groups: tuple[str, ...], classes: Classes
) -> Iterator[tuple[Layer, Record]]:
    if len(groups) > MAX_GROUP_DEPTH:
        raise parent.error(f"groups are nested past the limit of {MAX_GROUP_DEPTH} levels")
    for record in parent.parts("layers"):
        name = record.text("name")
        record = record.called(f"layer {quoted(name)}")
        layer = Layer(
            name,
            groups,
            above.visible and record.flag("visible", True),
            above.opacity * min(max(record.number("opacity", 1), 0), 1),
            (above.offset[0] + record.number("offsetx"), above.offset[1] + record.number("offsety")),
            {**above.properties, **classes.with_defaults(record.text("class"), record)},
            draws_by_index=record.text("draworder") == "index",
        )
        if record.choice("type", ("tilelayer", "objectgroup", "imagelayer", "group")) == "group":
            yield from _flattened(record, layer, (*groups, name), classes)
        else:
            yield layer, record


def _whole(layer: Record, frame: Frame, unpacked: SizeLimit) -> Chunk:
    if layer.entries.get("chunks"):
        raise layer.error("it has chunks, but the map does not say that it is infinite")
    width, height = layer.whole("width", frame.width), layer.whole("height", frame.height)
    unpacked.take(layer, width, height)
    return Chunk(0, 0, read_gids(layer, layer, width, height)[: frame.height, : frame.width])


def _chunks(layer: Record, unpacked: SizeLimit) -> list[Chunk]:
    """The chunks of an infinite map's layer, each cropped to its tiles. Empty ones are left out."""
    data = layer.entries.get("data")
    has_data = bool(data.strip() if isinstance(data, str) else data)
    pieces = []
    for chunk in layer.parts("chunks") or ([layer] if has_data else []):
        width, height = chunk.whole("width", None), chunk.whole("height", None)
        unpacked.take(chunk, width, height)
        gids = read_gids(layer, chunk, width, height)
        xs, ys = (np.flatnonzero(gids.any(axis=axis)).tolist() for axis in (0, 1))
        if xs:
            x, y = chunk.whole("x", least=-MAX_NUMBER), chunk.whole("y", least=-MAX_NUMBER)
            pieces.append(Chunk(x + xs[0], y + ys[0], gids[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]))
    return pieces


def _around(frame: Frame, pieces: list[Chunk], root: Record) -> Frame:
    if pieces:
        left, top = min(one.x for one in pieces), min(one.y for one in pieces)
        width = max(one.x + one.gids.shape[1] for one in pieces) - left
        height = max(one.y + one.gids.shape[0] for one in pieces) - top
        frame = replace(frame, width=width, height=height, corner=(left, top))
    check_size(root.called("the box round this infinite map's tiles"), frame.width, frame.height)
    return frame


def _joined(pieces: list[Chunk], frame: Frame) -> Ints:
    if len(pieces) == 1 and pieces[0].gids.shape == (frame.height, frame.width):
        return pieces[0].gids
    whole = np.zeros((frame.height, frame.width), np.uint32)
    for x, y, gids in pieces:
        left, top = x - frame.corner[0], y - frame.corner[1]
        whole[top : top + gids.shape[0], left : left + gids.shape[1]] = gids
    return whole


def _missing_images(tiled: TiledMap) -> list[str]:
    missing = [path.name for path in tiled.pictures if not is_file(path)]
    return [f"Artwork is missing, which does not affect walls or costs: {some_names(missing, 4)}."] if missing else []
