"""Painting heights, fences, one-way edges and portals, and carrying them along when cells are moved."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_HEIGHT
from wayscope.world.grid import Cell, Ints
from wayscope.world.layer_copies import edited_copy
from wayscope.world.level import Edge, Level
from wayscope.world.map import Map

RAISE, LOWER, LEVEL, FENCE, ONE_WAY, PORTAL = "raise", "lower", "level", "fence", "one-way", "portal"


@dataclass(frozen=True)
class LevelPaint:
    kind: str
    erases: bool = False

    @property
    def is_of_heights(self) -> bool:
        return self.kind in (RAISE, LOWER, LEVEL)

    @property
    def is_of_edges(self) -> bool:
        return self.kind in (FENCE, ONE_WAY)


def level_painted(world: Map, cells: Ints, paint: LevelPaint, before: Map, first: Cell) -> Map:
    """`before` is the map as the stroke found it, and `first` is where it began. A stroke raises a cell only once."""
    if paint.is_of_edges:
        return without_edges(world, cells, both_ends=False) if paint.erases else _enclosed(world, cells, paint)
    if paint.kind == PORTAL:
        return without_portals(world, cells)
    if paint.erases or paint.kind == LEVEL:
        return with_heights(
            world, cells, before.level.height_at(first) if before.contains(first) and not paint.erases else 0
        )
    old = before.heights[np.divmod(cells, world.width)].astype(np.int64)
    return with_heights(world, cells, np.clip(old + (1 if paint.kind == RAISE else -1), 0, MAX_HEIGHT))


def with_heights(world: Map, cells: Ints, heights: Ints | int) -> Map:
    if (world.heights[np.divmod(cells, world.width)] == heights).all():
        return world
    old = world.heights if world.level.has_heights else np.zeros(world.kinds.shape, np.uint8)
    return world.with_level(world.level.with_heights(edited_copy(old, cells, heights)), cells)


def with_edges(world: Map, edges: Iterable[Edge], paint: LevelPaint) -> Map:
    """A one-way edge leads from its first cell to its second. Edges on the map's rim are left out."""
    inner = [edge for edge in edges if all(map(world.contains, edge))]
    level = world.level.with_edges(inner, forward=paint.erases or paint.kind == ONE_WAY, back=paint.erases)
    if level.barred == world.level.barred:
        return world
    return world.with_level(level, np.array([world.number(cell) for edge in inner for cell in edge]))


def _enclosed(world: Map, cells: Ints, paint: LevelPaint) -> Map:
    """With a fence round `cells`, or with one-way edges that lead out of them."""
    grid, inside = world.geometry, world.cells(cells)
    beside = inside[:, None] + grid.offsets[grid.parity(*inside.T), : grid.sides]
    on_map = ((beside >= 0) & (beside < (world.width, world.height))).all(axis=2)
    places, sides = np.nonzero(on_map & ~np.isin(beside @ np.array([1, world.width]), cells))
    pairs = np.hstack([inside[places], beside[places, sides]]).tolist()
    return with_edges(world, [((x, y), (other_x, other_y)) for x, y, other_x, other_y in pairs], paint)


def without_edges(world: Map, cells: Ints, both_ends: bool) -> Map:
    """Without the fences and one-way edges that lie between two of `cells`, or that touch one."""
    edges = list(world.level.barred)
    is_among = _are_among(world, edges, cells)
    chosen = is_among.all(axis=1) if both_ends else is_among.any(axis=1)
    return with_edges(world, [edges[place] for place in np.flatnonzero(chosen)], LevelPaint(FENCE, erases=True))


def without_portals(world: Map, cells: Ints) -> Map:
    portals = world.level.portals
    touched = _are_among(world, [portal.ends for portal in portals], cells).any(axis=1)
    kept = tuple(portal for portal, is_touched in zip(portals, np.ravel(touched), strict=True) if not is_touched)
    return world.with_level(replace(world.level, portals=kept), cells[:0]) if touched.any() else world


def _are_among(world: Map, edges: Collection[Edge], cells: Ints) -> Ints:
    return np.isin(np.array(edges, np.int64).reshape(-1, 2, 2) @ np.array([1, world.width]), cells)


def carried(level: Level, heights: Ints, place_of: Callable[[Cell], Cell | None]) -> Level:
    """The level on other cells. A fence or a portal is left behind if either end has no new place."""

    def moved(edge: Edge) -> Edge | None:
        first, second = map(place_of, edge)
        return (first, second) if first and second and first != second else None

    portals = [replace(one, source=ends[0], target=ends[1]) for one in level.portals if (ends := moved(one.ends))]
    barred = frozenset(filter(None, map(moved, level.barred)))
    return Level(climbing=level.climbing, barred=barred, portals=tuple(portals)).with_heights(heights)


def check_edit(world: Map) -> None:
    """Refuse a map that could not be saved, in the words of the edit that would make it."""
    try:
        world.check_level()
        world.check_agents(only_large=True)
    except WayscopeError as error:
        harm = {"portals": "bury a portal", "fences": "leave a fence with no edge", "agents": "pinch an agent"}
        raise WayscopeError(f"that would {harm[str(error.key[0])]}: {error}", error.key) from None
