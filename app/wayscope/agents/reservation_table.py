"""The reservation table: who will be on which cell at which tick. It grows with the routes, not with cells x ticks."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.graph import NOBODY, NOWHERE, AgentGraph
from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.world.grid import Ints

NEVER = 2**31 - 1
AGENT_BITS = 16  # a visit is a tick and an agent in one number
FIRST, COUNT, ROOM, IS_PARKED = range(4)  # the columns of `ReservationTable.lists`
FIRST_ROOM = 2


@part
class ReservationTable(NamedTuple):
    """Each cell has a list of its visits, in order of tick. The gaps between them are its safe intervals."""

    lists: Ints  # for each cell: where its list is in `visits`, and whether the last visitor stays for good
    visits: Ints
    used: Ints  # one element: how much of `visits` the lists have taken

    def visit_count(self, cell: int) -> int:
        return wide(self.lists[u(cell), COUNT])

    def visit_tick(self, cell: int, place: int) -> int:
        return wide(self.visits[u(self.lists[u(cell), FIRST] + place)]) >> AGENT_BITS

    def visit_agent(self, cell: int, place: int) -> int:
        return wide(self.visits[u(self.lists[u(cell), FIRST] + place)]) & (1 << AGENT_BITS) - 1

    def visits_before(self, cell: int, tick: int) -> int:
        """A binary search, which also gives the place of the first visit at `tick` or later."""
        low, high = 0, self.visit_count(cell)
        while low < high:
            middle = (low + high) >> 1
            is_before = self.visit_tick(cell, middle) < tick
            low = middle + 1 if is_before else low
            high = high if is_before else middle
        return low

    def visitor(self, cell: int, tick: int) -> int:
        """The agent that is there then, or NOBODY."""
        place = self.visits_before(cell, tick)
        if place < self.visit_count(cell):
            return self.visit_agent(cell, place) if self.visit_tick(cell, place) == tick else NOBODY
        return self.visit_agent(cell, place - 1) if self.lists[u(cell), IS_PARKED] else NOBODY

    def walker(self, source: int, target: int, tick: int) -> int:
        """The agent that steps from `source` at `tick` to `target`, or NOBODY."""
        agent = self.visitor(target, tick + 1)
        return agent if agent != NOBODY and agent == self.visitor(source, tick) else NOBODY

    def crosser(self, graph: AgentGraph, cell: int, other: int, tick: int) -> int:
        """The agent whose diagonal move crosses this one, or NOBODY."""
        left, right = graph.crossed_by(cell, other)
        if left == NOWHERE:
            return NOBODY
        return max(self.walker(left, right, tick), self.walker(right, left, tick))

    def agent_in_way(self, graph: AgentGraph, cell: int, other: int, tick: int) -> int:
        """The agent that a move or a wait from `tick` would meet, swap with or cross; or NOBODY."""
        agent = self.visitor(other, tick + 1)
        if agent == NOBODY and other != cell:
            agent = self.walker(other, cell, tick)
            if agent == NOBODY:
                agent = self.crosser(graph, cell, other, tick)
        return agent


class Reservations:
    """Owns a table. Its arrays grow in place, so a kernel's copy of that part stays good."""

    def __init__(self, context: PlanningContext) -> None:
        self.context = context
        lists = np.zeros((context.instance.world.kinds.size, 4), np.int32)  # only the pages in use take memory
        self.table = ReservationTable(lists, np.zeros(1024, np.int64), np.zeros(1, np.int64))
        self.horizon = 0  # nobody moves after this tick
        self._leaves_at: list[int] = np.where(context.instance.leaves, context.instance.goals, NOWHERE).tolist()

    def redirect(self, agent: int) -> None:
        """The instance has another goal for the agent, of which nothing is reserved."""
        instance = self.context.instance
        self._leaves_at[agent] = instance.goals.item(agent) if instance.leaves[agent] else NOWHERE

    def reserve(self, agent: int, route: Route, first_tick: int = 0) -> None:
        """Unless the agent leaves the map, it keeps the last cell for good."""
        table, step = self.table, 0
        route = np.ascontiguousarray(route, np.int64)
        while (step := _add_visits.call_as(None, table, agent, route, first_tick, step)) < len(route):
            self.context.checkpoint(self.bytes_held() + table.visits.nbytes)
            table.visits.resize(2 * len(table.visits), refcheck=False)
        self.horizon = max(self.horizon, first_tick + len(route) - 1)
        if (last := route.item(-1)) != self._leaves_at[agent]:
            table.lists[last, IS_PARKED] = True

    def release(self, agent: int, route: Route, first_tick: int = 0) -> None:
        _remove_visits.call_as(None, self.table, np.ascontiguousarray(route, np.int64), first_tick)
        if (last := route.item(-1)) != self._leaves_at[agent]:
            self.table.lists[last, IS_PARKED] = False

    def earliest_finish(self, agent: int) -> int:
        """The tick from which nobody else needs the agent's goal, or NEVER. One that leaves need not wait for it."""
        first, count, _, is_parked = self.table.lists[self.context.instance.goals.item(agent)].tolist()
        if self._leaves_at[agent] != NOWHERE or not count:
            return 0
        return NEVER if is_parked else int(self.table.visits.item(first + count - 1) >> AGENT_BITS) + 1

    def first_conflict(self, agent: int, route: Route, first_tick: int = 0) -> tuple[int, int] | None:
        """The tick at which a route that is not reserved would first conflict with one that is, and whose that is."""
        table, last = self.table, route.item(-1)
        tick, other = _first_blocked(self.context.graph, table, np.ascontiguousarray(route), first_tick)
        if other != NOBODY:
            return tick, other
        place = table.visits_before(last, first_tick + len(route))
        if last == self._leaves_at[agent] or place == table.visit_count(last):
            return None
        return table.visit_tick(last, place), table.visit_agent(last, place)

    def bytes_held(self) -> int:
        return self.table.visits.nbytes + min(self.table.lists.nbytes, 8 * self.table.visits.nbytes)


@kernel
def _add_visits(table: ReservationTable, agent: int, route: Route, first_tick: int, first_step: int) -> int:
    """Returns the step for which there was no room, or the length of the route."""
    for step in range(first_step, len(route)):
        cell, tick = route[step], first_tick + step
        row = table.lists[u(cell)]
        if row[COUNT] == row[ROOM] and not _move_to_more_room(table, row):
            return step
        place = wide(row[FIRST] + row[COUNT])
        while place > row[FIRST] and table.visits[u(place - 1)] >> AGENT_BITS > tick:
            table.visits[u(place)] = table.visits[u(place - 1)]
            place -= 1
        table.visits[u(place)] = tick << AGENT_BITS | agent
        row[COUNT] += 1
    return len(route)


@helper
def _move_to_more_room(table: ReservationTable, row: Ints) -> bool:
    first, room = wide(table.used[0]), max(2 * wide(row[ROOM]), FIRST_ROOM)
    if first + room > len(table.visits):
        return False
    for place in range(row[COUNT]):
        table.visits[first + place] = table.visits[row[FIRST] + place]
    row[FIRST], row[ROOM] = first, room
    table.used[0] += room
    return True


@kernel
def _remove_visits(table: ReservationTable, route: Route, first_tick: int) -> None:
    for step in range(len(route)):
        row = table.lists[u(route[step])]
        place = row[FIRST] + table.visits_before(route[step], first_tick + step)
        row[COUNT] -= 1
        for later in range(place, row[FIRST] + row[COUNT]):
            table.visits[u(later)] = table.visits[u(later + 1)]


@kernel
def _first_blocked(graph: AgentGraph, table: ReservationTable, route: Route, first_tick: int) -> tuple[int, int]:
    for step in range(len(route) - 1):
        other = table.agent_in_way(graph, route[step], route[step + 1], first_tick + step)
        if other != NOBODY:
            return first_tick + step + 1, other
    return 0, NOBODY
