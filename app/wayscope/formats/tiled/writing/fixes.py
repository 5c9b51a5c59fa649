"""Works out how the layers that a map's walls came from must change, so that the game gets the walls as painted."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wayscope.formats.legend.wall_names import mentions_walls, words_of
from wayscope.formats.tiled.cover import covered
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import Layer, MapObject, TiledMap
from wayscope.formats.tiled.parsing.from_xml import Json
from wayscope.formats.tiled.rules import wall_layers
from wayscope.formats.tiled.shapes import shapes_of
from wayscope.world.grid import Cell, Ints

MOST_NEW_OBJECTS = 2000
Rectangle = tuple[float, float, float, float]  # left, top, right and bottom, in the coordinates of objects


@dataclass
class LayerFix:
    tiles: dict[Cell, int] = field(default_factory=dict)  # the new gid, by Tiled's own coordinates
    pieces: dict[int, list[Json]] = field(default_factory=dict)  # by an object's place: the changes for each piece left
    new_objects: list[Json] = field(default_factory=list)


Fixes = dict[int, LayerFix]  # by the layer's place in the map, with groups flattened


def fixes_for(
    tiled: TiledMap, rules: Iterable[str], walls: Ints, changed: Ints, next_object_id: int
) -> tuple[Fixes, int]:
    """The layers should give `walls` in the `changed` cells. Also returns the id for the next new object."""
    added, erased = changed & walls, changed & ~walls
    sources = wall_layers(tiled, rules)
    fixes = {tiled.layers.index(layer): LayerFix() for layer in sources}
    ids = itertools.count(next_object_id)
    has_boxes = not tiled.frame.staggers  # so that a rectangle can cover just one cell
    for place, fix in fixes.items():
        layer = tiled.layers[place]
        if layer.gids is not None:
            fix.tiles |= dict.fromkeys(_cells(tiled.frame, erased & (layer.gids != 0)), 0)
        elif has_boxes and erased.any():
            fix.pieces = _cut_objects(tiled, layer, sources[layer], erased, walls, ids)
    takers = [layer for layer in sources if layer.used or (has_boxes and layer.gids is None and not layer.image)]
    if taker := min(takers, key=lambda layer: (not _is_only_walls(layer.name), not layer.used), default=None):
        fix = fixes[tiled.layers.index(taker)]
        if taker.used:
            gids, counts = np.unique(taker.ids[taker.ids != 0], return_counts=True)
            fix.tiles |= dict.fromkeys(_cells(tiled.frame, added), int(gids[counts.argmax()]))
        elif 0 < len(runs := _runs(tiled.frame, taker, added)) <= MOST_NEW_OBJECTS:
            _add_rectangles(fix, taker, sources[taker], [{"id": next(ids)} | _sides(run) for run in runs])
    return {place: fix for place, fix in fixes.items() if fix != LayerFix()}, next(ids)


def _is_only_walls(name: str) -> bool:
    """True of "Collision walls", and not of "Collision water"."""
    return all(map(mentions_walls, words_of(name).split()))


def _add_rectangles(fix: LayerFix, layer: Layer, walls: Sequence[MapObject], rectangles: list[Json]) -> None:
    """They are copies of the commonest kind of rectangle there, as a game may go by its name, class or properties."""
    kinds: dict[str, list[MapObject]] = {}
    for one in walls:
        if one.shape == "rectangle" and not one.rotation:
            kinds.setdefault(f"{one.name} {one.kind} {one.properties}", []).append(one)
    if not kinds:
        fix.new_objects = [{"name": "", "type": "", "rotation": 0, "visible": True} | one for one in rectangles]
        return
    model = max(kinds.values(), key=lambda some: (len(some), not some[0].kind or mentions_walls(some[0].kind)))[0]
    place = next(place for place, one in enumerate(layer.objects) if one is model)
    fix.pieces[place] = [*fix.pieces.get(place, [{}]), *rectangles]


def _cells(frame: Frame, chosen: Ints) -> list[Cell]:
    return [(x, y) for x, y in (np.argwhere(chosen)[:, ::-1] + frame.corner).tolist()]


def _runs(frame: Frame, layer: Layer, chosen: Ints) -> list[Rectangle]:
    """A rectangle round each run of chosen cells along a row."""
    steps = np.diff(np.pad(chosen, ((0, 0), (1, 1))).astype(np.int8))
    first, last = np.argwhere(steps > 0)[:, ::-1], np.argwhere(steps < 0)[:, ::-1] - (1, 0)
    half = frame.box[1] / 2 if frame.orientation == "isometric" else frame.box / 2
    low, high = (frame.to_object(frame.centres(cells) - layer.offset) for cells in (first, last))
    return [(left, top, right, bottom) for left, top, right, bottom in np.hstack([low - half, high + half]).tolist()]


def _cut_objects(
    tiled: TiledMap, layer: Layer, objects: Sequence[MapObject], erased: Ints, walls: Ints, ids: "itertools.count[int]"
) -> dict[int, list[Json]]:
    """Cut the erased cells out of upright rectangles. Any other shape goes only if all of its cells are erased."""
    holes = _runs(tiled.frame, layer, erased)
    if len(holes) > MOST_NEW_OBJECTS:
        return {}
    cells = np.argwhere(erased)[:, ::-1]
    wanted = set(map(id, objects))
    changes: dict[int, list[Json]] = {}
    for place, one in enumerate(layer.objects):
        shapes = shapes_of(tiled, [(layer, one)]) if id(one) in wanted else []
        if not shapes or shapes[0].is_line:
            continue
        reach = tiled.frame.places(shapes[0].corners)
        if not ((cells >= reach.min(axis=0) - 1) & (cells <= reach.max(axis=0) + 1)).all(axis=1).any():
            continue
        own = covered(tiled, shapes)
        if not (own & erased).any():
            continue
        if not (own & walls).any():
            changes[place] = []
        elif one.shape == "rectangle" and not one.rotation % 360:
            pieces: list[Rectangle] = [(*one.position, one.position[0] + one.size[0], one.position[1] + one.size[1])]
            for hole in holes:
                pieces = [part for piece in pieces for part in _without(piece, hole)]
            kept = [piece for piece in pieces if _stays_within(tiled, layer, one, piece, own & ~erased)]
            changes[place] = [_sides(piece) | ({"id": next(ids)} if count else {}) for count, piece in enumerate(kept)]
    return changes


def _without(whole: Rectangle, hole: Rectangle) -> list[Rectangle]:
    left, top, right, bottom = whole
    hole_left, hole_top = max(hole[0], left), max(hole[1], top)
    hole_right, hole_bottom = min(hole[2], right), min(hole[3], bottom)
    if hole_left >= hole_right or hole_top >= hole_bottom:
        return [whole]
    round_it = [
        (left, top, right, hole_top),
        (left, hole_top, hole_left, hole_bottom),
        (hole_right, hole_top, right, hole_bottom),
        (left, hole_bottom, right, bottom),
    ]
    return [part for part in round_it if part[0] < part[2] and part[1] < part[3]]


def _stays_within(tiled: TiledMap, layer: Layer, one: MapObject, piece: Rectangle, walls: Ints) -> bool:
    """False for a sliver of a rectangle that overhung its cells, which would block the gap that was made."""
    part = replace(one, position=piece[:2], size=(piece[2] - piece[0], piece[3] - piece[1]))
    return bool((covered(tiled, shapes_of(tiled, [(layer, part)])) & walls).any())


def _sides(rectangle: Rectangle) -> Json:
    left, top, right, bottom = rectangle
    sides = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return {key: int(value) if (value := round(float(side), 4)).is_integer() else value for key, side in sides.items()}


def places_in(piece: Json, tiles: dict[Cell, int], size: Cell) -> dict[int, int]:
    """The new gids of one chunk, or of a whole layer of this size, by their places in its data."""
    left, top = (int(float(piece.get(key, 0))) for key in "xy")
    width, height = (int(float(piece.get(key, side))) for key, side in zip(("width", "height"), size, strict=True))
    inside = ((x - left, y - top, gid) for (x, y), gid in tiles.items())
    return {y * width + x: gid for x, y, gid in inside if 0 <= x < width and 0 <= y < height}
