"""Runs the low-level searches that the constraint tree asks for, and counts their work and memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.distance_table import FAR
from wayscope.agents.planners.cbs.conflict_table import empty_conflict_table, fill_conflict_table, list_conflicts
from wayscope.agents.planners.cbs.constraints import ANYWHERE, NEVER, AgentConstraints
from wayscope.agents.planners.cbs.low_level import FOR_GOOD, ConstraintTable, UnderConstraints, WithArrival
from wayscope.agents.planners.cbs.mdd import SEVERAL, find_bottlenecks
from wayscope.agents.planners.spacetime.low_level import planner_task, start_recording
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.sweeps import fewest_moves
from wayscope.search.timed_best_first import POPS, TimedTask
from wayscope.search.timed_nodes import TIMED_NODE, common_cycle

FIRST_CAPACITY = 4096
LONGEST_TRAP_CYCLE = 64  # traps only break ties, which is not worth telling more ticks apart
MOST_WORK_AN_MDD, MOST_CELLS_A_COUNT = 100_000, 50_000
# Work is counted in states expanded. These make the rest count for about as long as it takes.
WORK_A_SEARCH, VISITS_A_WORK = 300, 20
BYTES_A_VISIT, BYTES_A_RECORD, BYTES_A_BAN = 40, 400, 80  # generous guesses at what Python holds
BYTES_A_STATE = TIMED_NODE.itemsize + 8 + 16  # its node, its two slots, and its entry in the heap


class OutOfWork(Exception):
    """The work is past its cap."""


class AgentPath(NamedTuple):
    """One agent's part of a plan: a cheapest route under its constraints."""

    constraints: AgentConstraints
    route: Route
    cost: int
    # If the planning is recorded: the constraints of the search that made the route, and the paths that it avoided.
    searched_with: tuple[AgentConstraints, tuple["AgentPath", ...]] | None = None


class Conflict(NamedTuple):
    """`first` and `second` are places in a list of paths."""

    tick: int
    first: int
    second: int


class LowLevelSolver:
    def __init__(self, context: PlanningContext, most_work: int | None) -> None:
        instance, graph = context.instance, context.tick_graph
        self.context = context
        self.graph = graph
        tables = context.distance_tables(graph)
        tables.cover_all(instance.starts)
        self.distances = tables.distances
        cycle = common_cycle([context.toll_cycle, *instance.world.traps.periods])
        self.cycle = cycle if cycle <= LONGEST_TRAP_CYCLE else context.toll_cycle
        self.work = 0
        self.most_work = most_work
        self.bytes_held = 5 * graph.cell_count + FIRST_CAPACITY * (BYTES_A_STATE + BYTES_A_VISIT)
        self.spend(0, 8 * MOST_CELLS_A_COUNT)
        self.leaves: list[bool] = instance.leaves.tolist()
        self.views: list[int] = instance.view_of.tolist()
        self._starts: list[int] = instance.starts.tolist()

        spaces = [context.space_for_lifo(graph, view) for view in range(len(instance.views))]
        self._spaces = [
            WithArrival(graph.cell_count, 2 * (graph.most_edges + 1), spaces[view], goal, leaves)
            for view, goal, leaves in zip(self.views, instance.goals.tolist(), self.leaves, strict=True)
        ]
        self._tick_costs = [
            (graph.cheapest_tick_in(view), graph.move_costs.item(view, 2)) for view in range(len(spaces))
        ]
        self._task = planner_task(self._spaces[0], graph, (UnderConstraints, False), FIRST_CAPACITY)
        self._other_paths: tuple[AgentPath, ...] = ()
        self._others = empty_conflict_table(graph.cell_count, len(instance), FIRST_CAPACITY)
        self._others_end = 0
        self._named = np.zeros(graph.cell_count, np.uint8)
        self._found = np.empty((0, 2), np.int64)
        self._bottlenecks: dict[AgentConstraints, list[int]] = {}
        self._ticks: dict[tuple[int, int, int], int] = {}
        self._queue = np.empty(MOST_CELLS_A_COUNT, np.int32)

    def spend(self, work: int, more_bytes: int = 0) -> None:
        self.work += work
        self.bytes_held += more_bytes
        self.context.checkpoint(self.bytes_held, work)
        if self.most_work is not None and self.work > self.most_work:
            raise OutOfWork

    def set_other_paths(self, paths: Sequence[AgentPath]) -> None:
        """The routes that `best_path` avoids if that costs nothing, and that `conflicts_of` compares with."""
        lengths = [len(path.route) for path in paths]
        visits, room = sum(lengths), len(self._others.visits)
        self.spend(len(paths) + visits // VISITS_A_WORK)
        if visits > room:
            self.spend(0, (2 * visits - room) * BYTES_A_VISIT)
            self._others = empty_conflict_table(len(self._named), len(self.leaves), 2 * visits)
        cells = np.concatenate([path.route for path in paths] or [np.empty(0, np.int64)])
        leaves = np.array([self.leaves[path.constraints.agent] for path in paths], np.uint8)
        fill_conflict_table(self._others, cells, np.array(lengths, np.int64), leaves)
        self._others_end = max(lengths, default=0)
        self._other_paths = tuple(paths)

    def best_path(self, constraints: AgentConstraints, place: int) -> AgentPath | None:
        if self._search(*self._rules(constraints, place, FAR)) != FOUND:
            return None
        route, cost, _ = self._task.route()
        route[-1] -= FOR_GOOD
        is_recorded = self.context.trace is not None and self.context.trace.complete
        return AgentPath(constraints, route, int(cost), (constraints, self._other_paths) if is_recorded else None)

    def recorded_search(self, constraints: AgentConstraints, place: int) -> tuple[TimedTask, AgentPath | None]:
        start_recording(self._task, self.context)
        return self._task, self.best_path(constraints, place)

    def conflicts_of(self, path: AgentPath, place: int) -> list[Conflict]:
        agent = path.constraints.agent
        asked = self.graph, self._others, place, self.leaves[agent], path.route
        while (count := list_conflicts(*asked, self._found)) > len(self._found):
            self._found = np.empty((2 * count, 2), np.int64)
        return [Conflict(tick, place, other) for tick, other in self._found[:count].tolist()]

    def bottlenecks(self, path: AgentPath) -> list[int]:
        """For each tick, the cell that every route as cheap as this one is on, or SEVERAL."""
        constraints = path.constraints
        if constraints not in self._bottlenecks:
            self._bottlenecks[constraints] = levels = self._find_bottlenecks(path)
            self.spend(0, bytes_of(path) + BYTES_A_VISIT * len(levels))
        return self._bottlenecks[constraints]

    def fewest_ticks(self, agent: int, target: int, closed: int) -> int:
        """A lower bound on the ticks from its start to `target`, if it may not enter `closed`."""
        key = agent, target, closed
        if key not in self._ticks:
            space, arrays = self._spaces[agent].inner, (self._named, self._queue, self.graph.states, self.graph.costs)
            self._ticks[key], seen = fewest_moves(space, self._starts[agent], target, closed, *arrays)
            self.spend(seen // VISITS_A_WORK, BYTES_A_RECORD)
        return self._ticks[key]

    def _find_bottlenecks(self, path: AgentPath) -> list[int]:
        rules, horizon = self._rules(path.constraints, 0, path.cost)
        if self._search(rules, horizon, MOST_WORK_AN_MDD) != EXHAUSTED:
            return [SEVERAL] * len(path.route)  # knowing of none only changes which conflict is split first
        search = self._task.search
        queue, levels = np.empty((2, search.pool.size.item(0) + 1), np.int64)
        length = find_bottlenecks.call_as(self._task.kind, rules, self._spaces[rules.agent], search.pool, queue, levels)
        return [*levels[:length].tolist()]

    def _rules(self, constraints: AgentConstraints, place: int, ceiling: int) -> tuple[UnderConstraints, int]:
        """And the horizon: nothing changes from that tick on, so later ticks count as the same and the search ends."""
        agent, forbidden, earliest, latest = constraints
        space = self._spaces[agent]
        horizon = max(self._others_end, earliest, 0 if latest == NEVER else latest)
        for cell, first, last, origin in forbidden:
            horizon = max(horizon, first if last == NEVER else last)
            if cell == space.goal and origin == ANYWHERE and not space.leaves:  # it cannot be parked there by then
                earliest = max(earliest, last + 1)
        table = ConstraintTable(np.array(list(forbidden), np.int64).reshape(-1, 4), self._named)
        tables = self.graph, self.distances, self.context.tolls[self.views[agent]], self._others, table
        rules = UnderConstraints(*tables, agent, place, *self._tick_costs[self.views[agent]], earliest, latest, ceiling)
        return rules, horizon + 1 if ceiling == FAR else NEVER

    def _search(self, rules: UnderConstraints, horizon: int, most_expansions: int = FAR) -> int:
        """Returns why the search stopped."""
        space, start = self._spaces[rules.agent], self._starts[rules.agent]
        if start == space.goal and rules.earliest == 0:
            start += FOR_GOOD
        constrained_cells = rules.constraints.rows[:, 0]
        self._named[constrained_cells] = True
        self._task.begin(space, rules, start, 0, horizon, self.cycle)
        self.spend(WORK_A_SEARCH + 2 * len(constrained_cells))
        while True:
            counts = self._task.search.counts
            pops = counts.item(POPS)
            stop = self._task.advance(min(SLICE, most_expansions - self._task.work_done()))
            self.spend(counts.item(POPS) - pops - (stop == FOUND))
            if stop in (FOUND, EXHAUSTED) or (stop == PAUSED and self._task.work_done() >= most_expansions):
                self._named[constrained_cells] = False
                return stop
            if stop == NEEDS_ROOM:
                capacity = len(self._task.search.pool.nodes)
                self._task.make_room()
                self.spend(0, (len(self._task.search.pool.nodes) - capacity) * BYTES_A_STATE)


def bytes_of(path: AgentPath) -> int:
    return BYTES_A_RECORD + path.route.nbytes + BYTES_A_BAN * len(path.constraints.forbidden)
