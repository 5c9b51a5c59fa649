"""What the start can reach, and the fewest walls whose removal would open a route.

A diagonal that needs a free cell beside it can also be walked through that cell, in two moves across edges. So unless
moves may squeeze between walls, diagonals join nothing new and are left out. A route then needs no cells but its own,
and the answer is the route that enters the fewest walls: flood the free cells, enter every wall met, and flood again.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import kernel
from wayscope.base.errors import WayscopeError
from wayscope.explain.why_not.barriers import Barrier, barriers_along, least_blocked_way
from wayscope.search.driver import Budget
from wayscope.search.fields import costs_from
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

CELLS_A_SLICE = 1 << 18
TAKEN, QUEUED, WALLS_MET, WALLS_ENTERED = range(4)  # the places of a flood's counts
FIRST = 255  # in `came_by`, the start


@dataclass(frozen=True)
class Breach:
    reached: NDArray[np.bool_]  # [y, x]: from the start, with no wall removed
    reached_count: int
    walls: Ints | None  # cell numbers, from the start's side. None if even open ground would not join the two
    route: Ints  # (n, 2): a way through those walls
    barriers: list[Barrier] | None = None  # on a level, in place of `walls`: all that blocks that way


def reach_of(world: Map, start: Cell, budget: Budget) -> NDArray[np.bool_]:
    """True at [y, x] for each cell that can be reached from `start`."""
    if not world.ground.is_plain:
        return np.isfinite(costs_from(world, start, np.inf, budget))
    flood = _Flood(world, start, budget)
    flood.spread()
    return flood.covered()


def find_breach(world: Map, start: Cell, goal: Cell, budget: Budget) -> Breach:
    """The fewest walls to remove for a route from `start` to `goal`. It needs at most 11 bytes a cell."""
    if not world.ground.is_plain:
        reached, way = least_blocked_way(world, start, goal, budget)
        return Breach(reached, int(reached.sum()), None, way, barriers_along(world, way) if len(way) else None)
    flood = _Flood(world, start, budget)
    flood.spread()
    reached, count = flood.covered(), int(flood.counts[QUEUED])
    while not flood.came_by[goal[1], goal[0]]:
        if not flood.enter_walls():
            return Breach(reached, count, None, np.empty((0, 2), np.int64))
        flood.spread()
    route = flood.route_to(goal)
    return Breach(reached, count, route[~flood.free.take(route)], world.cells(route))


class _Flood:
    def __init__(self, world: Map, start: Cell, budget: Budget) -> None:
        grid, self.budget, self.by_column = world.geometry, budget, world.geometry.shifts_columns
        self.offsets = np.ascontiguousarray(grid.offsets[:, : grid.moves if grid.squeezes else grid.sides])
        self.free = np.ascontiguousarray((world.legend.costs < WALL_COST)[world.kinds])
        self.came_by = np.zeros(self.free.shape, np.uint8)  # 1 + the move that first came to a cell
        self.queue, self.walls = np.empty(self.free.size, np.int32), np.empty(self.free.size, np.int32)
        self.counts = np.zeros(4, np.int64)
        self.queue[0], self.counts[QUEUED], self.came_by[start[1], start[0]] = world.number(start), 1, FIRST

    def spread(self) -> None:
        while self.counts[TAKEN] < self.counts[QUEUED]:
            if self.budget.cancel and self.budget.cancel.is_set():
                raise WayscopeError("it was cancelled")
            _spread(self.free, self.came_by, self.offsets, self.by_column, self.queue, self.walls, self.counts)
            if self.budget.on_progress:
                self.budget.on_progress(int(self.counts[TAKEN]))

    def covered(self) -> NDArray[np.bool_]:
        return np.logical_and(self.came_by, self.free)

    def enter_walls(self) -> bool:
        """Queue the walls that were met since the last call, and return whether there were any."""
        counts = self.counts
        met = self.walls[counts[WALLS_ENTERED] : counts[WALLS_MET]]
        self.queue[counts[QUEUED] : counts[QUEUED] + len(met)] = met
        counts[QUEUED] += len(met)
        counts[WALLS_ENTERED] += len(met)
        return len(met) > 0

    def route_to(self, goal: Cell) -> Ints:
        """The cell numbers from the start to `goal`. It overwrites the queue, so call it last."""
        length = _trace_back(self.came_by, self.offsets, self.by_column, goal[0], goal[1], self.queue)
        return self.queue[:length][::-1].astype(np.int64)


@kernel(steps=lambda free, *_: 4 * free.size)
def _spread(
    free: NDArray[np.bool_], came_by: Ints, offsets: Ints, by_column: bool, queue: Ints, walls: Ints, counts: Ints
) -> None:
    (height, width), taken, queued, met = free.shape, counts[TAKEN], counts[QUEUED], counts[WALLS_MET]
    pause_at = taken + CELLS_A_SLICE
    while taken < min(queued, pause_at):
        y, x = divmod(np.int64(queue[taken]), width)
        parity, taken = (x if by_column else y) & 1, taken + 1
        for move in range(offsets.shape[1]):
            to_x, to_y = x + offsets[parity, move, 0], y + offsets[parity, move, 1]
            if 0 <= to_x < width and 0 <= to_y < height and not came_by[to_y, to_x]:
                came_by[to_y, to_x] = move + 1
                if free[to_y, to_x]:
                    queue[queued], queued = to_y * width + to_x, queued + 1
                else:
                    walls[met], met = to_y * width + to_x, met + 1
    counts[TAKEN], counts[QUEUED], counts[WALLS_MET] = taken, queued, met


@kernel
def _trace_back(came_by: Ints, offsets: Ints, by_column: bool, x: int, y: int, route: Ints) -> int:
    length = 0
    while True:
        route[length], length = y * came_by.shape[1] + x, length + 1
        if came_by[y, x] == FIRST:
            return length
        move, parity = came_by[y, x] - 1, (x if by_column else y) & 1
        parity_before = (parity + offsets[0, move, 0 if by_column else 1]) & 1
        x, y = x - offsets[parity_before, move, 0], y - offsets[parity_before, move, 1]
