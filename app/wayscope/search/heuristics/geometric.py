"""Heuristics that measure the distance to the goal as if there were no walls.

They are one part with a switch, so that changing between them needs no compiling.
"""

import math
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import kernel, part
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.on_graphs import StraightLine, needs_positions
from wayscope.search.space.grid import coordinates_of
from wayscope.world.grid import Cell, Floats, Grid, Ints
from wayscope.world.map import Map
from wayscope.world.requirements import needs_grid

ZERO, MANHATTAN, OCTILE, CHEBYSHEV, EUCLIDEAN, HEX = range(6)
TIGHTEST = {4: MANHATTAN, 6: HEX, 8: OCTILE}  # by the number of moves


@part
class Distance(NamedTuple):
    formula: int
    scale: float  # the cheapest terrain, which no route can beat
    diagonal: float
    width: int
    goal_x: int
    goal_y: int
    shifts_rows: bool
    shifts_columns: bool
    shifts_even: int
    hexagonal: bool

    def estimate(self, state: int) -> float:
        x, y = coordinates_of(state, self.width)
        return self.distance_from(x, y)

    def distance_from(self, x: int, y: int) -> float:
        dq, dr = self.axial_offset(x, y)
        longer, shorter = max(abs(dq), abs(dr)), min(abs(dq), abs(dr))
        if self.formula == OCTILE:
            return self.scale * (longer + (self.diagonal - 1.0) * shorter)
        if self.formula == MANHATTAN:
            return self.scale * (longer + shorter)
        if self.formula == HEX:
            return self.scale * max(longer, abs(dq + dr))
        if self.formula == CHEBYSHEV:
            return self.scale * longer
        if self.formula == EUCLIDEAN:
            return self.scale * math.sqrt(dq * dq + dr * dr + (dq * dr if self.hexagonal else 0))
        return 0.0

    def aimed_at(self, goal: int) -> "Distance":
        x, y = coordinates_of(goal, self.width)
        shifts = self.shifts_rows, self.shifts_columns, self.shifts_even
        return Distance(self.formula, self.scale, self.diagonal, self.width, x, y, *shifts, self.hexagonal)

    def axial_offset(self, x: int, y: int) -> tuple[int, int]:
        """From the goal to (x, y), in the coordinates of `Grid.to_axial`."""
        dx, dy = x - self.goal_x, y - self.goal_y
        if self.shifts_rows:
            dq = dx - ((y + self.shifts_even) >> 1) + ((self.goal_y + self.shifts_even) >> 1)
            return (dq, dy) if self.hexagonal else (dq + dy, -dq)
        if self.shifts_columns:
            dr = dy - ((x + self.shifts_even) >> 1) + ((self.goal_x + self.shifts_even) >> 1)
            return (dx, dr) if self.hexagonal else (dx + dr, dr)
        return dx, dy


@part
class DistanceByPortals(NamedTuple):
    """The distance to the goal, or to a portal and on from there, whichever is less."""

    distance: Distance
    ends: Ints  # the goal, and the portals that help to reach it
    remainders: Floats  # from each of those to the goal

    def estimate(self, state: int) -> float:
        from_here, least = self.distance.aimed_at(state), math.inf
        for end in range(len(self.ends)):
            least = min(least, from_here.estimate(self.ends[end]) + self.remainders[end])
        return least

    def aimed_at(self, goal: int) -> "DistanceByPortals":
        """It knows only its own goal. The searches that aim elsewhere take no portals."""
        return self


def by_portals(world: Map, distance: Distance, backward: bool) -> DistanceByPortals:
    """Dijkstra's algorithm from the goal over the portals alone, as if there were nothing else on the map."""
    jumps = world.level.jumps
    sources, targets = (np.array([world.number(ends[end]) for ends in jumps]) for end in (0, 1))
    entries, exits = (targets, sources) if backward else (sources, targets)
    prices, count = np.array(list(jumps.values())), len(jumps)
    ends, beyond = [world.number((distance.goal_x, distance.goal_y))], [0.0]
    # The least that is known from each entry and then each exit, without taking its own portal first.
    cells, least = np.append(entries, exits), np.full(2 * count, math.inf)
    while True:
        _lower_to(least, cells, distance.aimed_at(ends[-1]), beyond[-1])
        through = prices + least[count:]
        through[through >= least[:count]] = math.inf  # those portals are of no help
        if (best := through.min()) == math.inf:
            return DistanceByPortals(distance, np.array(ends), np.array(beyond))
        ends.append(int(entries[through.argmin()]))
        beyond.append(float(best))


@kernel(steps=lambda least, *_: len(least))
def _lower_to(least: Floats, cells: Ints, distance: Distance, beyond: float) -> None:
    for place in range(len(cells)):
        least[place] = min(least[place], distance.estimate(cells[place]) + beyond)


def distance_to(world: Map, goal: Cell, formula: int, scale: float) -> Distance:
    return distance_on(world.geometry, world.width, goal, formula, scale)


def distance_on(grid: Grid, width: int, goal: Cell, formula: int, scale: float) -> Distance:
    shifts = grid.shifts_rows, grid.shifts_columns, int(grid.shifts_even)
    return Distance(formula, float(scale), grid.diagonal, width, goal[0], goal[1], *shifts, grid.kind == "hex")


def tightest(world: Map) -> int:
    """The formula that gives the true distance on an empty map. None does with portals, or with no grid."""
    return TIGHTEST[world.moves] if world.has_grid and not world.level.portals else ZERO


@cache
def _never_overestimates(formula: int, grid: Grid) -> bool:
    """Each formula is a norm, so if it overestimates no single move then it overestimates no route."""
    distance = distance_on(grid, 1, (0, 0), formula, 1.0)
    moves = zip(grid.offsets[0].tolist(), grid.lengths, strict=True)
    return all(distance.distance_from(dx, dy) <= length * (1 + 1e-9) for (dx, dy), length in moves)


def _entry(name: str, formula: int | None, summary: str, aliases: tuple[str, ...] = ()) -> Heuristic:
    """With no `formula`, it takes the tightest for the map."""

    def aimed(backward: bool, world: Map, end: Cell) -> Estimator:
        if (network := world.network) and network.is_placed and formula != ZERO:
            return StraightLine(network.positions, network.cost_per_length, int(end[0]))
        own = formula if formula is not None else TIGHTEST[world.moves] if world.has_grid else ZERO
        distance = distance_to(world, end, own, world.cost_range[0])
        return by_portals(world, distance, backward) if world.level.portals and own != ZERO else distance

    return Heuristic(
        name=name,
        title=name.capitalize(),
        summary=summary,
        aliases=aliases,
        requires=()
        if formula in (None, ZERO)
        else (needs_positions if formula == EUCLIDEAN else partial(needs_grid, other="auto"),),
        is_automatic=formula is None,
        is_zero=formula == ZERO,
        toward=partial(aimed, False),
        away_from=partial(aimed, True),
        is_admissible=lambda grid: formula is None or grid.kind == "graph" or _never_overestimates(formula, grid),
    )


GEOMETRIC = (
    _entry("auto", None, "The tightest one that is admissible on this grid"),
    _entry("manhattan", MANHATTAN, "Straight moves only: dx + dy"),
    _entry("euclidean", EUCLIDEAN, "The straight line between the centres"),
    _entry("octile", OCTILE, "Straight and diagonal moves, at the map's diagonal length", ("diagonal",)),
    _entry("chebyshev", CHEBYSHEV, "A diagonal counts as 1: the larger of dx and dy"),
    _entry("hex", HEX, "The number of moves on a hex grid"),
    _entry("zero", ZERO, "No estimate: A* becomes Dijkstra"),
)
