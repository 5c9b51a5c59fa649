"""Straight lines between cell centres: whether one is clear, what it costs, and the cells that it passes through.

A line leaves each cell by the edge that it meets first. In axial coordinates the share of the line at which it meets
an edge is a ratio of two integers, on squares and on hexes alike, so no rounding decides which cells it enters.

The walk along a line visits those cells, but takes a diagonal in place of two moves at right angles where it is legal.
"""

import math
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, read_only, u, wide
from wayscope.base.errors import WayscopeError
from wayscope.world.grid import FIRST_DIAGONAL, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import NO_MOVE, legal_moves

CLEAR, WALL, ARMED_TRAP = range(3)
OFF_THE_MAP = -1  # the border of a hex or staggered map is jagged, so a line can cross it

# A line's verdict; its cost, which is infinite unless it is clear; and the last cell looked at, with its tick.
Line = tuple[int, float, int, int]


@part
class Hazards(NamedTuple):
    """The traps that a line must keep off."""

    trap_of: Ints  # as `Traps.by_cell`
    timings: Ints

    def bites(self, cell: int, tick: int) -> bool:
        if cell >= len(self.trap_of) or not self.trap_of[u(cell)]:
            return False
        trap = self.trap_of[u(cell)] - 1
        return bool((tick - self.timings[trap, 1]) % self.timings[trap, 0] < self.timings[trap, 2])


NO_HAZARDS = Hazards(np.zeros(0, np.int32), np.zeros((0, 3), np.int64))


@part
class Sight(NamedTuple):
    width: int
    height: int
    legal: Ints  # for each cell, a bit for each legal move
    steps: Ints  # each move in axial coordinates. The first 4, or 6, cross the cell's edges, in order round it
    offsets: Ints  # as in `Grid.offsets`
    costs: Floats  # for each cell, or a single entry when all cost the same
    varied: bool
    hexagonal: int
    shifts_rows: bool
    shifts_columns: bool
    shifts_even: int
    free_sides: int  # how many of the two cells beside a corner, or a hex edge, must be free

    def cost_in(self, cell: int) -> float:
        cost: float = self.costs[u(cell if self.varied else 0)]
        return cost

    def axial(self, cell: int) -> tuple[int, int]:
        """As `Grid.to_axial`."""
        y = wide(np.uint32(cell) // np.uint32(self.width))
        x = cell - y * self.width
        if self.shifts_rows:
            q = x - ((y + self.shifts_even) >> 1)
            return (q, y) if self.hexagonal else (q + y, -q)
        if self.shifts_columns:
            r = y - ((x + self.shifts_even) >> 1)
            return (x, r) if self.hexagonal else (x + r, r)
        return x, y

    def span(self, origin: int, target: int) -> float:
        """The length of the line between two centres."""
        (q, r), (to_q, to_r) = self.axial(origin), self.axial(target)
        dq, dr = to_q - q, to_r - r
        return math.sqrt(dq * dq + dr * dr + self.hexagonal * dq * dr)

    def toward_edge(self, move: int, q: int, r: int) -> int:
        """How far the vector (q, r) goes in the direction of `move`, where centre to edge is 1."""
        step_q, step_r = self.steps[u(move), 0], self.steps[u(move), 1]
        return wide(2 * (q * step_q + r * step_r) + self.hexagonal * (q * step_r + r * step_q))

    def beyond(self, x: int, y: int, move: int) -> tuple[int, int]:
        parity = u((x if self.shifts_columns else y) & 1)
        return x + self.offsets[parity, u(move), 0], y + self.offsets[parity, u(move), 1]

    def cost_beyond(self, x: int, y: int, move: int) -> float:
        """The cost of the cell across an edge: infinite if it cannot be entered."""
        if not wide(self.legal[u(y * self.width + x)]) >> move & 1:
            return math.inf
        x, y = self.beyond(x, y, move)
        return self.cost_in(y * self.width + x)


@helper
def follow_line(sight: Sight, origin: int, target: int, tick: int, hazards: Hazards, walk: Ints) -> Line:
    """Walk from `origin` at `tick` to `target`. Each cell is written to `walk[its tick]`, if `walk` is that long."""
    (from_q, from_r), (to_q, to_r) = sight.axial(origin), sight.axial(target)
    dq, dr, edges = to_q - from_q, to_r - from_r, 6 if sight.hexagonal else 4
    ahead = 0
    for move in range(1, edges):
        if sight.toward_edge(move, dq, dr) > sight.toward_edge(ahead, dq, dr):
            ahead = move
    left, right = (ahead + edges - 1) % edges, (ahead + 1) % edges

    cell, x, y = origin, origin % sight.width, origin // sight.width
    q = r = 0
    mean_cost = entered_at = 0.0
    previous, last_move = origin, NO_MOVE  # of the walk
    while cell != target:
        # The line meets the edge of a move at the share `gap / pace` of its length.
        move, tied = ahead, -1
        gap, pace = 1 + sight.toward_edge(ahead, q, r), sight.toward_edge(ahead, dq, dr)
        for side in (left, right):
            side_gap, side_pace = 1 + sight.toward_edge(side, q, r), sight.toward_edge(side, dq, dr)
            if side_pace > 0 and side_gap * pace < gap * side_pace:
                move, tied, gap, pace = side, -1, side_gap, side_pace
            elif side_pace > 0 and side_gap * pace == gap * side_pace and (side_pace == pace or not sight.hexagonal):
                tied = side  # a line that only touches the corner of a hex goes on into the cell ahead
        if tied >= 0:
            move = _move_between(sight, x, y, move if tied == right else tied, edges)
        if sight.varied:
            mean_cost += (gap / pace - entered_at) * sight.cost_in(cell)
            entered_at = gap / pace

        diagonal = _diagonal_for(last_move, move) if len(sight.steps) > edges else NO_MOVE
        if wide(sight.legal[u(previous)]) >> diagonal & 1:
            last_move = diagonal  # the walk skips this cell
        elif cell != origin and hazards.bites(cell, tick):
            return ARMED_TRAP, math.inf, cell, tick
        else:
            previous, last_move, tick = cell, move, tick + 1

        is_legal = wide(sight.legal[u(cell)]) >> move & 1
        x, y = sight.beyond(x, y, move)
        q, r, cell = q + sight.steps[u(move), 0], r + sight.steps[u(move), 1], y * sight.width + x
        if not is_legal:
            return WALL, math.inf, cell if 0 <= x < sight.width and 0 <= y < sight.height else OFF_THE_MAP, tick
        if tick < len(walk):
            walk[tick] = cell
    if cell != origin and hazards.bites(cell, tick):
        return ARMED_TRAP, math.inf, cell, tick
    return CLEAR, sight.span(origin, target) * (mean_cost + (1 - entered_at) * sight.cost_in(target)), target, tick


@helper
def _diagonal_for(first: int, second: int) -> int:
    """The diagonal that does what these two moves do, or NO_MOVE."""
    if first >= FIRST_DIAGONAL or second >= FIRST_DIAGONAL or (first - second) % 2 == 0:
        return NO_MOVE
    return FIRST_DIAGONAL + (first if second == (first + 1) % 4 else second)


@helper
def _move_between(sight: Sight, x: int, y: int, first: int, edges: int) -> int:
    """The move for a line that meets the edge `first` and the next one at once. If it may not pass, one into a wall."""
    second = (first + 1) % edges
    first_cost, second_cost = sight.cost_beyond(x, y, first), sight.cost_beyond(x, y, second)
    if wide(first_cost < math.inf) + wide(second_cost < math.inf) < sight.free_sides:
        return first if first_cost == math.inf else second
    if len(sight.steps) > edges:
        return FIRST_DIAGONAL + first
    return first if first_cost <= second_cost else second


def sight_of(world: Map) -> Sight:
    def build() -> Sight:
        grid, (cheapest, dearest) = world.geometry, world.cost_range
        costs = world.costs.ravel() if cheapest < dearest else read_only(np.full(1, cheapest))
        hexagonal, by_rule = grid.kind == "hex", {"never": 2, "one": 1, "always": int(grid.moves == 4)}[grid.corners]
        return Sight(
            width=world.width,
            height=world.height,
            legal=legal_moves(world).ravel(),
            steps=np.array(grid.steps),
            offsets=grid.offsets,
            costs=costs,
            varied=cheapest < dearest,
            hexagonal=int(hexagonal),
            shifts_rows=grid.shifts_rows,
            shifts_columns=grid.shifts_columns,
            shifts_even=int(grid.shifts_even),
            free_sides=1 if hexagonal else by_rule,
        )

    return world.cache.get("sight", build)


def hazards_of(world: Map) -> Hazards:
    return Hazards(world.traps.by_cell, np.ascontiguousarray(world.traps.timings, np.int64))


def walk_along(world: Map, waypoints: Ints) -> tuple[Ints, float]:
    """The cells, one a tick, along the lines that join free cells; and those lines' cost. All cells are numbers."""
    sight, waypoints = sight_of(world), np.array(waypoints, np.int64)
    reached, ticks, cost = _follow_lines(sight, waypoints, NO_HAZARDS, np.empty(0, np.int64))
    if reached < len(waypoints):
        origin, target = map(world.cell, waypoints[reached - 1 : reached + 1])
        raise WayscopeError(f"the route's line from {origin} to {target} is not clear")
    walk = np.full(ticks + 1, waypoints[0])
    _follow_lines(sight, waypoints, NO_HAZARDS, walk)
    return walk, cost


@kernel
def _follow_lines(sight: Sight, waypoints: Ints, hazards: Hazards, walk: Ints) -> tuple[int, int, float]:
    """How many of the waypoints can be reached, by which tick, and at what cost."""
    tick, total = 0, 0.0
    for place in range(1, len(waypoints)):
        verdict, cost, _, tick = follow_line(sight, waypoints[place - 1], waypoints[place], tick, hazards, walk)
        if verdict != CLEAR:
            return place, tick, total
        total += cost
    return len(waypoints), tick, total
