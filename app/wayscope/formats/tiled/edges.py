"""What in a Tiled map bars the moves between cells: lines along their edges, and tiles with one-way sides."""

import re
from collections.abc import Iterable

import numpy as np

from wayscope.base.errors import quoted
from wayscope.base.limits import MAX_BARRED_EDGES
from wayscope.formats.tiled.cover import covered
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import FALSE, Properties, TiledMap
from wayscope.formats.tiled.shapes import Shape, shapes_of
from wayscope.world.grid import SQUARE_STEPS, Floats, Ints
from wayscope.world.level import Edge

SAMPLES_A_CELL = 8
SLACK = 0.12  # of a cell: how far from an edge a line may be drawn
ALONG = 0.75  # the share of a line that must be on edges
NEAR_MIDDLE = 0.2  # of a cell: a line bars an edge if it comes this close to the edge's middle
MAX_SAMPLES = 4 * SAMPLES_A_CELL * MAX_BARRED_EDGES

SIDES = ("right", "down", "left", "up")  # in the order of SQUARE_STEPS
COMPASS = {"east": "right", "south": "down", "west": "left", "north": "up", "bottom": "down", "top": "up"}
ALL_SIDES = 0b1111
SIDE_PROPERTIES = ("enter_from", "exit_from", *(f"ge_collide_{side}" for side in SIDES))


def fences_along(tiled: TiledMap, shapes: Iterable[Shape]) -> tuple[Ints, list[Shape]]:
    """The fences that lines make, each a row of (x, y, other x, other y), and what is left of the shapes.

    A fence may have an end that is off the map.
    """
    fences = [np.empty((0, 4), np.int64)]
    others = []
    work = 0
    for shape in shapes:
        if not shape.is_line or len(shape.corners) < 2:
            others.append(shape)
            continue
        for ends in zip(shape.corners, shape.corners[1:], strict=False):
            count = int(np.abs(np.diff(tiled.frame.places(np.array(ends)), axis=0)).max() * SAMPLES_A_CELL)
            is_near_map = count <= 2 * SAMPLES_A_CELL * (tiled.frame.width + tiled.frame.height + 8)
            work += count * is_near_map
            if work > MAX_SAMPLES:
                limit = f"{MAX_SAMPLES // SAMPLES_A_CELL:,} cells"
                raise tiled.source.error(f"layer {quoted(shape.layer_name)}: lines are past the limit of {limit}")
            found = _edges_under(tiled.frame, *ends, count) if is_near_map and count else None
            if found is not None:
                fences.append(found)
            elif count or len(shape.corners) == 2:
                others.append(shape._replace(corners=np.array(ends)))
    return np.concatenate(fences), others


def _edges_under(frame: Frame, start: Floats, end: Floats, count: int) -> Ints | None:
    """None unless the line runs between cells: a little to its left is one cell, and to its right another."""
    along = end - start
    points = start + (np.arange(count)[:, None] + 0.5) / count * along
    aside = np.array([-along[1], along[0]]) / np.hypot(*along) * SLACK * frame.box.min()
    left, right = frame.cells_at(points - aside), frame.cells_at(points + aside)
    is_between = (left != right).any(axis=1)
    middles = (frame.centres(left) + frame.centres(right)) / 2
    is_at_middle = np.abs(frame.places(points) - frame.places(middles)).max(axis=1) <= NEAR_MIDDLE
    if is_between.mean() < ALONG:
        return None
    return np.unique(np.hstack([left, right])[is_between & is_at_middle], axis=0)


def moves_across(tiled: TiledMap, rows: Ints, both_ways: bool) -> set[Edge]:
    """The moves that rows of (x, y, other x, other y) stand for, where those cells are neighbours on the map."""
    rows = rows[tiled.frame.contains(rows[:, :2]) & tiled.frame.contains(rows[:, 2:])]
    if len(rows) > 4 * MAX_BARRED_EDGES:
        raise tiled.source.error(f"the fences and one-way edges are past the limit of {MAX_BARRED_EDGES:,}")
    grid = tiled.frame.grid
    moves = {((x, y), (other_x, other_y)) for x, y, other_x, other_y in rows.tolist()}
    moves = {move for move in moves if grid.share_an_edge(*move)}
    return moves | {(second, first) for first, second in moves} if both_ways else moves


def has_sides(properties: Properties) -> bool:
    return _open_sides(properties) is not None


def _open_sides(properties: Properties) -> tuple[int, int] | None:
    """The sides by which a tile is entered and those by which it is left, as bits. None if it says nothing of them."""
    barred = sum(
        1 << bit for bit, side in enumerate(SIDES) if properties.get(f"ge_collide_{side}", "").lower() not in FALSE
    )
    entered, left = (_side_bits(properties.get(key)) for key in ("enter_from", "exit_from"))
    if entered is None and left is None and not barred:
        return None
    if entered is None:
        entered = ALL_SIDES if left is None else ALL_SIDES & ~left
    return entered & ~barred, ALL_SIDES if left is None else left


def _side_bits(text: str | None) -> int | None:
    """None also for text that names something other than sides, such as the room that a door is entered from."""
    sides = {COMPASS.get(word, word) for word in re.findall(r"[^\s,;]+", (text or "").lower())}
    return None if text is None or not sides <= set(SIDES) else sum(1 << SIDES.index(side) for side in sides)


def one_way_sides(tiled: TiledMap) -> tuple[Ints, Ints]:
    """True at [y, x] for the cells that cannot be entered at all, and a row for each move that sides bar."""
    frame = tiled.frame
    entered, left = np.full((2, frame.height, frame.width), ALL_SIDES, np.uint8)
    sides_of = {gid: sides for gid, tile in tiled.tiles.items() if (sides := _open_sides(tile.properties))}
    for layer in tiled.layers:  # so the topmost counts
        cells_of: dict[tuple[int, int], list[int]] = {}
        for gid in layer.used & sides_of.keys():
            cells_of.setdefault(sides_of[gid], []).append(gid)
        for sides, gids in cells_of.items():
            cells = np.isin(layer.ids, gids)
            entered[cells], left[cells] = sides
        objects = [(found, one) for one in layer.objects if (found := _open_sides(tiled.properties_of(one)))]
        for sides in dict.fromkeys(sides for sides, _ in objects):
            cells = covered(tiled, shapes_of(tiled, [(layer, one) for own, one in objects if own == sides]))
            entered[cells], left[cells] = sides
    rows = []
    for bit, step in enumerate(SQUARE_STEPS[: len(SIDES)]):
        no_entry, no_exit = (np.argwhere((bits & 1 << bit == 0) & (entered > 0))[:, ::-1] for bits in (entered, left))
        rows += [np.hstack([no_entry + step, no_entry]), np.hstack([no_exit, no_exit + step])]
    return entered == 0, np.concatenate(rows)
