"""What a game's level has beyond a cost for each cell: heights, barred edges and portals."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wayscope.base.errors import KeyPath, WayscopeError, quoted
from wayscope.base.limits import MAX_BARRED_EDGES, MAX_COST, MAX_HEIGHT, MAX_PORTALS, MIN_COST
from wayscope.base.parameters import as_number
from wayscope.base.prose import counted
from wayscope.world.grid import Cell, Grid, Ints

Edge = tuple[Cell, Cell]  # from the first to the second
NO_HEIGHTS = np.zeros((0, 0), np.uint8)


@dataclass(frozen=True)
class Climbing:
    climb: int = 1  # the most that a move may rise
    chosen_drop: int | None = None
    cost: float = 0.0  # for each level risen

    @property
    def drop(self) -> int:
        return self.climb if self.chosen_drop is None else self.chosen_drop

    def changed(self, climb: object = None, drop: object = None, cost: object = None) -> "Climbing":
        """With the settings that are not None."""
        if cost is not None and not 0 <= as_number(cost) <= MAX_COST:
            message = f"climb_cost must be a number from 0 to {MAX_COST:g}, not {quoted(cost)}"
            raise WayscopeError(message, ("climb_cost",))
        return Climbing(
            self.climb if climb is None else read_levels("climb", climb),
            self.chosen_drop if drop is None else read_levels("drop", drop),
            self.cost if cost is None else as_number(cost),
        )


def read_levels(key: str, given: object) -> int:
    levels = as_number(given)
    if not (levels >= 0 and levels.is_integer()):
        raise WayscopeError(f"{key} must be a whole number of levels from 0, not {quoted(given)}", (key,))
    return min(int(levels), MAX_HEIGHT)


@dataclass(frozen=True)
class Portal:
    source: Cell
    target: Cell
    cost: float = 1.0
    one_way: bool = False

    def __post_init__(self) -> None:
        if self.source == self.target:
            raise WayscopeError(f"a portal needs two different cells, and both of its ends are {self.source}", ("to",))
        if not MIN_COST <= self.cost <= MAX_COST:
            message = f"a portal's cost must be from {MIN_COST:g} to {MAX_COST:g}, not {self.cost:g}"
            raise WayscopeError(message, ("cost",))

    @property
    def ends(self) -> Edge:
        return self.source, self.target


@dataclass(frozen=True, eq=False)
class Level:
    heights: Ints = field(default_factory=lambda: NO_HEIGHTS)  # [y, x]; or empty, if all are 0
    climbing: Climbing = Climbing()
    barred: frozenset[Edge] = frozenset()  # a fence bars both moves across its edge, and a one-way edge bars one
    portals: tuple[Portal, ...] = ()

    def __post_init__(self) -> None:
        self.heights.flags.writeable = False
        if len(self.portals) > MAX_PORTALS:
            raise WayscopeError(f"{len(self.portals):,} portals are past the limit of {MAX_PORTALS:,}", ("portals",))
        if len(self.barred) > MAX_BARRED_EDGES and len(self.fences) + len(self.one_way) > MAX_BARRED_EDGES:
            raise WayscopeError(f"the fences and one-way edges are past the limit of {MAX_BARRED_EDGES:,}", ("fences",))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Level):
            return NotImplemented
        is_alike = (self.climbing, self.portals, self.barred) == (other.climbing, other.portals, other.barred)
        return is_alike and np.array_equal(self.heights, other.heights)

    def __getstate__(self) -> dict[str, Any]:
        """Only its fields: another thread may be adding cached properties while it is pickled."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @property
    def has_heights(self) -> bool:
        return bool(self.heights.size)

    @cached_property
    def is_plain(self) -> bool:
        return not (self.has_heights or self.barred or self.portals)

    @cached_property
    def fences(self) -> list[Edge]:
        return sorted((a, b) for a, b in self.barred if a < b and (b, a) in self.barred)

    @cached_property
    def one_way(self) -> list[Edge]:
        """Each in the direction that is allowed."""
        return sorted((b, a) for a, b in self.barred if (b, a) not in self.barred)

    @cached_property
    def fence_rows(self) -> Ints:
        return _as_rows(self.fences)

    @cached_property
    def one_way_rows(self) -> Ints:
        return _as_rows(self.one_way)

    @cached_property
    def jumps(self) -> dict[Edge, float]:
        """Every move that the portals give, at its least cost."""
        costs: dict[Edge, float] = {}
        for portal in self.portals:
            for edge in [portal.ends] if portal.one_way else [portal.ends, portal.ends[::-1]]:
                costs[edge] = min(portal.cost, costs.get(edge, portal.cost))
        return costs

    @property
    def has_one_way_moves(self) -> bool:
        has_ledges = self.has_heights and self.climbing.climb != self.climbing.drop
        return has_ledges or bool(self.one_way) or any(portal.one_way for portal in self.portals)

    @property
    def highest_climb_cost(self) -> float:
        """The most that climbing adds to one move."""
        return self.climbing.cost * self.climbing.climb if self.has_heights else 0.0

    def height_at(self, cell: Cell) -> int:
        return int(self.heights[cell[1], cell[0]]) if self.has_heights else 0

    def with_heights(self, heights: Ints) -> "Level":
        return replace(self, heights=heights if heights.any() else NO_HEIGHTS)

    def with_edges(self, edges: Iterable[Edge], forward: bool, back: bool) -> "Level":
        """With the move along each edge, and the move back, allowed or barred as given."""
        barred = set(self.barred)
        for a, b in edges:
            for move, is_allowed in (((a, b), forward), ((b, a), back)):
                (barred.discard if is_allowed else barred.add)(move)
        return replace(self, barred=frozenset(barred))

    def moved_to(self, new: Grid, old: Grid, is_free: Callable[[Cell], bool]) -> "Level":
        """With its fences still closed on another grid, where cells that met at a corner may share an edge."""

        def is_shut(grid: Grid, a: Cell, b: Cell) -> bool:
            """Whether the cells share no edge, and no way of two moves leads from one to the other, for a fence."""
            between = set() if grid.share_an_edge(a, b) else grid.cells_beside(a) & grid.cells_beside(b)
            fenced = {cell for cell in between if (a, cell) in self.barred or (cell, b) in self.barred}
            return bool(fenced) and not any(map(is_free, between - fenced))

        near = {(cell, other) for edge in self.barred for cell in edge for other in new.cells_beside(cell)}
        gained = {
            move for edge in near if all(map(is_free, edge)) for move in (edge, edge[::-1]) if is_shut(old, *move)
        }
        implied = {move for move in self.barred if is_shut(new, *move)}
        return replace(self, barred=self.barred - implied | gained)

    def obstacle_between(self, cell: Cell, other: Cell) -> str:
        """What stops the move between two neighbours, such as "a fence"; or "" if the level does not."""
        if (cell, other) in self.barred:
            return "a fence" if (other, cell) in self.barred else "a one-way edge"
        rise = self.height_at(other) - self.height_at(cell)
        if rise > self.climbing.climb:
            return f"a cliff of {counted(rise, 'level')}"
        return f"a drop of {counted(-rise, 'level')}" if -rise > self.climbing.drop else ""

    def barred_moves(self, grid: Grid) -> tuple[Ints, Ints]:
        """A row for each barred move, and which of the grid's moves each is. It refuses a row that is none."""
        rows = self._barred_rows
        steps = np.subtract(grid.to_axial(*rows.T[2:]), grid.to_axial(*rows.T[:2])).T
        matches = (steps[:, None] == np.array(grid.steps[: grid.sides])).all(axis=2)
        for x, y, other_x, other_y in rows[~matches.any(axis=1)][:1].tolist():
            cell, other = (x, y), (other_x, other_y)
            noun = "fence" if (other, cell) in self.barred else "one-way edge"
            check_edge(grid, (cell, other), noun, ("fences",))
        return rows, matches.argmax(axis=1)

    @cached_property
    def _barred_rows(self) -> Ints:
        return _as_rows(self.barred)


def _as_rows(edges: Iterable[Edge]) -> Ints:
    """A row of (x, y, other x, other y) for each."""
    return np.array([(*cell, *other) for cell, other in edges], np.int64).reshape(-1, 4)


def check_edge(grid: Grid, edge: Edge, noun: str, key: KeyPath = ()) -> None:
    if not grid.share_an_edge(*edge):
        shape = "staggered" if grid.staggered else grid.kind
        message = f"the {noun} between {edge[0]} and {edge[1]} needs two cells that share an edge"
        raise WayscopeError(f"{message}, and on this {shape} grid they do not", key)


def checked_heights(given: Any, shape: tuple[int, ...]) -> Ints:
    try:
        heights = np.asarray(given)
    except ValueError:
        raise WayscopeError("heights must be a 2-D array, and its rows differ in length") from None
    if heights.shape != shape or heights.dtype.kind not in "biuf":
        found = f"one of {heights.dtype} with the shape {heights.shape}"
        raise WayscopeError(f"heights must be an array [y, x] of numbers with the map's shape {shape}, not {found}")
    for y, x in np.argwhere(~np.isin(heights, range(MAX_HEIGHT + 1)))[:1].tolist():
        span = f"use a whole number from 0 to {MAX_HEIGHT}"
        raise WayscopeError(f"the height of cell ({x}, {y}) is {heights[y, x]:g}: {span}")
    return np.array(heights, np.uint8, order="C")
