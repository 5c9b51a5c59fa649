"""What stands in the way on a level: a wall, a cliff, a fence or a narrow gap. And the way that meets fewest."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part
from wayscope.base.errors import WayscopeError
from wayscope.search.best_first_task import route_to
from wayscope.search.driver import GAVE_UP, Budget, drive
from wayscope.search.space.grid import GridSpace, empty_grid_of
from wayscope.search.space.level import LevelSpace, level_space_of
from wayscope.search.sweeps import costs_of, sweep_from
from wayscope.world.bodies import covered_cells, why_no_fit
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import step_costs

BLOCKED_MOVE = 2.0**25  # more than a route of legal moves over the largest map


@dataclass(frozen=True)
class Barrier:
    at: Cell  # that the blocked move would enter
    words: str  # such as "a fence between (1, 2) and (2, 2)"


def barrier_between(world: Map, cell: Cell, other: Cell) -> Barrier | None:
    """What blocks a move between neighbours, other than the corner of a wall. `world` is as the agent sees it."""
    plain, size = world.unsized, world.ground.size
    if not plain.is_free(other):
        return Barrier(other, f"the wall at {other}")
    if not world.is_free(other):
        return Barrier(other, f"a gap that is too narrow at {other}, where {why_no_fit(plain.ground, size, other)}")
    if not world.is_free(cell):
        return None
    bodies = (covered_cells(world.geometry, size, end) for end in (cell, other))
    for move in zip(*bodies, strict=True):
        for first, second in (move, *_sides_of(plain, *move)):
            if obstacle := plain.level.obstacle_between(first, second):
                return Barrier(other, f"{obstacle} between {first} and {second}")
    return None


def _sides_of(world: Map, cell: Cell, other: Cell) -> list[tuple[Cell, Cell]]:
    """The moves of the two ways round a diagonal."""
    grid = world.geometry
    (q, r), (to_q, to_r) = grid.to_axial(*cell), grid.to_axial(*other)
    if grid.moves != 8 or q == to_q or r == to_r:
        return []
    beside = filter(world.contains, (grid.from_axial(q, to_r), grid.from_axial(to_q, r)))
    return [move for side in beside for move in ((cell, side), (side, other))]


def barriers_along(world: Map, cells: Ints) -> list[Barrier]:
    """For (n, 2) neighbouring cells on the map. A stretch on which the agent does not fit counts once."""
    barriers = []
    moves = pairwise((x, y) for x, y in cells.tolist())
    for (cell, other), cost in zip(moves, step_costs(world, cells), strict=True):
        goes_on_in_gap = world.unsized.is_free(other) and not world.is_free(cell)
        if cost == np.inf and not goes_on_in_gap and (barrier := barrier_between(world, cell, other)):
            barriers.append(barrier)
    return barriers


@part
class Breaching(NamedTuple):
    """Every move across an edge is allowed, but one that is not legal costs more than any number that are."""

    state_count: int
    most_edges: int
    level: LevelSpace
    open_ground: GridSpace
    sides: int

    def successors(self, state: int, states: Ints, costs: Ints) -> int:
        count = self.level.successors(state, states, costs)
        for edge in range(count):
            costs[edge] = 1.0
        blocked = self.open_ground.moves_from(state) & ~self.level.outgoing.moves_from(state)
        for move in range(self.sides):
            if blocked >> move & 1:
                states[count], costs[count] = self.open_ground.neighbour(state, move), BLOCKED_MOVE
                count += 1
        return count


def least_blocked_way(world: Map, start: Cell, goal: Cell, budget: Budget) -> tuple[Ints, Ints]:
    """Whether the start can reach each cell [y, x]; and the way to the goal with the fewest moves that are blocked."""
    level = level_space_of(world)
    space = Breaching(level.state_count, level.most_edges, level, empty_grid_of(world), world.geometry.sides)
    sweep = sweep_from(space, np.array([world.number(start)]))
    if (ending := drive(sweep, budget)).stop == GAVE_UP:
        raise WayscopeError(ending.reason)
    costs = costs_of(sweep).reshape(world.kinds.shape)
    is_joined = costs[goal[1], goal[0]] < np.inf
    route = route_to(sweep.search.nodes, world.number(goal), sweep.work_done()) if is_joined else np.empty(0, np.int64)
    return costs < BLOCKED_MOVE, world.cells(route)
