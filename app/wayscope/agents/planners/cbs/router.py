"""Runs the compiled searches for the tree, grows their buffers, and counts work and memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.distance_table import FAR
from wayscope.agents.graph import Graph
from wayscope.agents.planners.cbs.conflict_table import empty_traffic, fill_traffic, list_conflicts
from wayscope.agents.planners.cbs.constraints import NEVER, AgentConstraints
from wayscope.agents.planners.cbs.low_level import (
    BYTES_A_STATE,
    COST,
    NO_STATE,
    TICK,
    ConstraintTable,
    LowLevelProblem,
    advance,
    empty_states,
    write_route,
)
from wayscope.agents.planners.cbs.mdd import SEVERAL, find_bottlenecks
from wayscope.base.compiled import kernel, lowest_bit, u
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Ints

# The fewest ticks in which an agent could get to a cell, whatever that costs.


@kernel
def count_ticks(
    graph: Graph, view: int, start: int, target: int, closed: int, seen: Ints, queue: Ints
) -> tuple[int, int]:
    """Breadth-first, never entering `closed`. If the queue fills, the ticks so far are a lower bound.

    Gives the ticks, or NEVER, and the number of cells seen. `seen` is all false before and after.
    """
    queue[0], seen[start] = start, True
    ticks, first, level_end, end = 0, 0, 1, 1
    while first < end and queue[first] != target and end + MOST_MOVES <= len(queue):
        cell, moves = queue[first], graph.moves_of(view, queue[first])
        while moves:
            other = graph.neighbour(cell, lowest_bit(moves))
            moves &= moves - 1
            if other != closed and not seen[u(other)]:
                queue[end], seen[u(other)] = other, True
                end += 1
        first += 1
        if first == level_end:
            ticks, level_end = ticks + 1, end
    for place in range(end):
        seen[queue[place]] = False
    return NEVER if first == end else ticks, end


# Runs the compiled searches for the tree, grows their buffers, and counts work and memory.

FIRST_CAPACITY = 4096
MOST_WORK_AN_MDD, MOST_CELLS_A_COUNT = 100_000, 50_000
# Work is counted in states expanded. These make the rest count for about as long as it takes.
WORK_A_SEARCH, VISITS_A_WORK = 300, 20
BYTES_A_VISIT, BYTES_A_RECORD, BYTES_A_BAN = 40, 400, 80  # generous guesses at what Python holds


class OutOfWork(Exception):
    """The work is past its cap."""


class AgentRoute(NamedTuple):
    """One agent's part of a plan: a cheapest route under its constraints."""

    constraints: AgentConstraints
    route: Route
    cost: int


class Conflict(NamedTuple):
    """`first` and `second` are places in a list of legs."""

    tick: int
    first: int
    second: int


class LowLevelSolver:
    def __init__(self, context: PlanningContext, most_work: int | None) -> None:
        self.context, self.graph, self.distances = context, context.graph, context.distances
        self.work, self.most_work = 0, most_work
        self.bytes_held = 5 * len(self.graph.kinds) + FIRST_CAPACITY * (BYTES_A_STATE + BYTES_A_VISIT)
        self.spend(0, 8 * MOST_CELLS_A_COUNT)
        instance = context.instance
        self.leaves: list[bool] = instance.leaves.tolist()
        self.views: list[int] = instance.view_of.tolist()
        self._ends = list(zip(instance.starts.tolist(), instance.goals.tolist(), strict=True))
        steps = [costs[:, : 1 + self.graph.has_diagonals] for costs in self.graph.move_costs]
        self._step_ranges = [(min(int(costs.min()), self.graph.wait_cost), int(costs.max())) for costs in steps]
        self._states, self._heap = empty_states(FIRST_CAPACITY), empty_heap(FIRST_CAPACITY)
        self._traffic = empty_traffic(len(self.graph.kinds), len(instance), FIRST_CAPACITY)
        self._traffic_ends = 0
        self._named = np.zeros(len(self.graph.kinds), np.uint8)
        self._found = np.empty((0, 2), np.int64)
        self._bottlenecks: dict[AgentConstraints, list[int]] = {}
        self._ticks: dict[tuple[int, int, int], int] = {}
        self._queue = np.empty(MOST_CELLS_A_COUNT, np.int64)

    def spend(self, work: int, more_bytes: int = 0) -> None:
        self.work += work
        self.bytes_held += more_bytes
        self.context.checkpoint(self.bytes_held, work)
        if self.most_work is not None and self.work > self.most_work:
            raise OutOfWork

    def set_traffic(self, legs: Sequence[AgentRoute]) -> None:
        """The routes that `best_leg` avoids if that costs nothing, and that `conflicts_of` compares with."""
        lengths = [len(leg.route) for leg in legs]
        visits, room = sum(lengths), len(self._traffic.visits)
        self.spend(len(legs) + visits // VISITS_A_WORK)
        if visits > room:
            self.spend(0, (2 * visits - room) * BYTES_A_VISIT)
            self._traffic = empty_traffic(len(self._named), len(self.leaves), 2 * visits)
        cells = np.concatenate([leg.route for leg in legs] or [np.empty(0, np.int64)])
        leaves = np.array([self.leaves[leg.constraints.agent] for leg in legs], np.uint8)
        fill_traffic(self._traffic, cells, np.array(lengths, np.int64), leaves)
        self._traffic_ends = max(lengths, default=0)

    def best_leg(self, constraints: AgentConstraints, place: int) -> AgentRoute | None:
        last = self._search(self._errand(constraints, place, FAR), self._bans(constraints))
        if last == NO_STATE:
            return None
        route = np.empty(self._states.rows[last, TICK] + 1, np.int64)
        write_route(self._states, last, route)
        return AgentRoute(constraints, route, int(self._states.rows[last, COST]))

    def conflicts_of(self, leg: AgentRoute, place: int) -> list[Conflict]:
        agent = leg.constraints.agent
        asked = self.graph, self._traffic, place, self.views[agent], self.leaves[agent], leg.route
        while (count := list_conflicts(*asked, self._found)) > len(self._found):
            self._found = np.empty((2 * count, 2), np.int64)
        return [Conflict(tick, place, other) for tick, other in self._found[:count].tolist()]

    def bottlenecks(self, leg: AgentRoute) -> list[int]:
        """For each tick, the cell that every route as cheap as this one is on, or SEVERAL."""
        constraints = leg.constraints
        if constraints not in self._bottlenecks:
            self._bottlenecks[constraints] = levels = self._find_bottlenecks(leg)
            self.spend(0, bytes_of(leg) + BYTES_A_VISIT * len(levels))
        return self._bottlenecks[constraints]

    def fewest_ticks(self, agent: int, target: int, closed: int) -> int:
        """A lower bound on the ticks from its start to `target`, if it may not enter `closed`."""
        key = agent, target, closed
        if key not in self._ticks:
            ends = self._ends[agent][0], target, closed
            self._ticks[key], seen = count_ticks(self.graph, self.views[agent], *ends, self._named, self._queue)
            self.spend(seen // VISITS_A_WORK, BYTES_A_RECORD)
        return self._ticks[key]

    def _find_bottlenecks(self, leg: AgentRoute) -> list[int]:
        errand, bans = self._errand(leg.constraints, 0, leg.cost), self._bans(leg.constraints)
        self._search(errand, bans, self.work + MOST_WORK_AN_MDD)
        if not self._heap.is_empty():  # cut short. Knowing of none only changes which conflict is split first
            return [SEVERAL] * len(leg.route)
        queue, levels = self._heap.majors, self._heap.minors  # both are free now, and long enough
        length = find_bottlenecks(self.graph, errand, bans, self._states, queue, levels)
        return [*levels[:length].tolist()]

    def _bans(self, constraints: AgentConstraints) -> ConstraintTable:
        return ConstraintTable(np.array(list(constraints.bans), np.int64).reshape(-1, 4), self._named)

    def _errand(self, constraints: AgentConstraints, place: int, ceiling: int) -> LowLevelProblem:
        agent, bans, earliest, latest = constraints
        (start, goal), view, leaves = self._ends[agent], self.views[agent], self.leaves[agent]
        horizon = max(self._traffic_ends, earliest, 0 if latest == NEVER else latest)
        for cell, first, last, origin in bans:
            horizon = max(horizon, first if last == NEVER else last)
            if cell == goal and origin < 0 and not leaves:  # it cannot be parked there by then
                earliest = max(earliest, last + 1)
        ticks = earliest, latest, horizon + 1 if ceiling == FAR else NEVER
        return LowLevelProblem(agent, place, view, start, goal, leaves, *self._step_ranges[view], *ticks, ceiling)

    def _search(self, errand: LowLevelProblem, bans: ConstraintTable, last_work: int = FAR) -> int:
        """The last state of a route, or NO_STATE."""
        is_new, bans.named[bans.rows[:, 0]] = True, True
        while True:
            tables = self.graph, self.distances, self._traffic
            why, expanded, last = advance(*tables, errand, bans, self._states, self._heap, is_new, SLICE)
            self.spend(expanded + WORK_A_SEARCH + 2 * len(bans.rows))
            if why in (FOUND, EXHAUSTED) or (why == PAUSED and self.work > last_work):
                bans.named[bans.rows[:, 0]] = False
                return last
            if is_new := why == NEEDS_ROOM:  # starting again at most doubles the work, and the room is kept
                capacity = len(self._states.rows)
                self.spend(0, capacity * BYTES_A_STATE)
                self._states, self._heap = empty_states(2 * capacity), empty_heap(2 * capacity)


def bytes_of(leg: AgentRoute) -> int:
    return BYTES_A_RECORD + leg.route.nbytes + BYTES_A_BAN * len(leg.constraints.bans)
