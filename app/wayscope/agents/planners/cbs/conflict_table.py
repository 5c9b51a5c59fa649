"""The conflict-avoidance table: who is on each cell and when, and so whom a move would meet."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import NOWHERE, AgentGraph
from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.world.grid import Ints

NO_VISIT = -1
CELL, TICK, UNTIL, OWNER, CAME_FROM, NEXT_VISIT = range(6)
FOR_EVER = 2**31 - 1


class ConflictAvoidanceTable(NamedTuple):
    """A visit is one tick of one route. Those to the same cell are linked. An owner is a route's place in the list."""

    first_visit: Ints  # for each cell
    visits: Ints  # rows of CELL to NEXT_VISIT
    used: Ints  # one element: how many of the rows
    met: Ints  # the owners that `count_meetings` last found


def empty_conflict_table(cells: int, agents: int, visits: int) -> ConflictAvoidanceTable:
    rows = np.empty((visits, NEXT_VISIT + 1), np.int32)
    return ConflictAvoidanceTable(
        np.full(cells, NO_VISIT, np.int32), rows, np.zeros(1, np.int64), np.empty(agents, np.int64)
    )


@kernel
def fill_conflict_table(table: ConflictAvoidanceTable, cells: Ints, lengths: Ints, leaves: Ints) -> None:
    """Forget the last routes, and enter those that lie end to end in `cells`."""
    visits = table.visits
    for visit in range(table.used[0]):
        table.first_visit[visits[visit, CELL]] = NO_VISIT
    visit = 0
    for owner in range(len(lengths)):
        for tick in range(lengths[owner]):
            cell = cells[visit]
            parks = tick == lengths[owner] - 1 and not leaves[owner]
            visits[visit, CELL], visits[visit, OWNER] = cell, owner
            visits[visit, TICK], visits[visit, UNTIL] = tick, FOR_EVER if parks else tick
            visits[visit, CAME_FROM] = cells[visit - 1] if tick else cell
            visits[visit, NEXT_VISIT], table.first_visit[cell] = table.first_visit[cell], visit
            visit += 1
    table.used[0] = visit


@helper
def count_meetings(
    graph: AgentGraph, table: ConflictAvoidanceTable, owner: int, origin: int, cell: int, tick: int
) -> int:
    """How many others conflict with a move, or a wait, that ends on `cell` at `tick`."""
    count = _add_visitors(table, owner, cell, NOWHERE, tick, 0)
    if cell != origin:
        count = _add_visitors(table, owner, origin, cell, tick, count)
        left, right = graph.crossed_by(origin, cell)
        if left != NOWHERE:
            count = _add_visitors(table, owner, left, right, tick, count)
            count = _add_visitors(table, owner, right, left, tick, count)
    return count


@helper
def _add_visitors(table: ConflictAvoidanceTable, owner: int, cell: int, came_from: int, tick: int, count: int) -> int:
    """Those on `cell` at `tick`. Unless `came_from` is NOWHERE, only those who have just come from there."""
    visits, visit = table.visits, wide(table.first_visit[u(cell)])
    while visit != NO_VISIT:
        row = u(visit)
        if came_from == NOWHERE:
            meets = visits[row, TICK] <= tick <= visits[row, UNTIL]
        else:
            meets = visits[row, TICK] == tick and visits[row, CAME_FROM] == came_from
        if meets and visits[row, OWNER] != owner:
            table.met[u(count)] = visits[row, OWNER]
            count += 1
        visit = wide(visits[row, NEXT_VISIT])
    return count


@kernel
def list_conflicts(
    graph: AgentGraph, table: ConflictAvoidanceTable, owner: int, leaves: bool, route: Ints, found: Ints
) -> int:
    """Write (tick, other) for as many of the route's conflicts as fit in `found`, and count them all."""
    count = 0
    for tick in range(1, len(route)):
        origin, cell = route[tick - 1], route[tick]
        for place in range(count_meetings(graph, table, owner, origin, cell, tick)):
            count = _note(found, count, tick, table.met[place])
    visits, visit = table.visits, NO_VISIT if leaves else wide(table.first_visit[route[-1]])
    while visit != NO_VISIT:  # those who come by once it has parked
        if visits[visit, TICK] >= len(route) and visits[visit, OWNER] != owner:
            count = _note(found, count, wide(visits[visit, TICK]), wide(visits[visit, OWNER]))
        visit = wide(visits[visit, NEXT_VISIT])
    return count


@helper
def _note(found: Ints, count: int, tick: int, other: int) -> int:
    if count < len(found):
        found[count, 0], found[count, 1] = tick, other
    return count + 1
