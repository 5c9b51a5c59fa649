"""Distance tables for goals that change. A table that nobody needs any more gives its memory to the next goal."""

from collections.abc import Callable

import numpy as np

from wayscope.agents.distance_table import (
    BOUND,
    CHUNK_BITS,
    CHUNK_COUNT,
    COLUMNS,
    DIGITS,
    DIRECTORY,
    GOAL,
    START,
    UNREACHED,
    VIEW,
    WHOLE_CHUNK_BITS,
    Distances,
    DistanceTables,
)
from wayscope.agents.graph import AgentGraph
from wayscope.agents.instance import Instance
from wayscope.base.compiled import kernel, u, wide
from wayscope.base.limits import MEGABYTE
from wayscope.world.grid import Floats, Ints

LEAST_TO_CLEAR = (
    64 * MEGABYTE
)  # tables that cover part of a map leave old pieces behind, so now and then all are cleared
SEARCH_WORK = 5  # for each cell of a table, where one that is filled breadth first takes 1
LOOK_AHEAD = 256  # moves


class MovingTables(DistanceTables):
    def __init__(
        self, instance: Instance, graph: AgentGraph, counts_hits: bool, checkpoint: Callable[[int], None]
    ) -> None:
        super().__init__(instance, graph, counts_hits, checkpoint)
        self._goals = instance.goals.copy()
        self._table_for = {
            (view, goal): n for n, (view, goal) in enumerate(self.distances.tables[:, [VIEW, GOAL]].tolist())
        }
        self._users: list[int] = np.bincount(self.distances.table_of).tolist()
        self._unused: list[int] = []
        self._most_bytes = LEAST_TO_CLEAR
        self.outdated: set[int] = set()  # the tables that are of the ground as it was

    def aim_at(self, goals: Ints, cells: Ints) -> None:
        """Give each agent the table of its goal, and make the distance known from its cell. There may be new agents."""
        if len(goals) > (known := len(self._goals)):
            self.distances.table_of.resize(len(goals), refcheck=False)
            self._goals = np.append(self._goals, np.full(len(goals) - known, -1))
        for agent in np.flatnonzero(goals != self._goals).tolist():
            if agent < known:
                self._release(self.distances.table_of.item(agent))
            self.distances.table_of[agent] = self._taken(
                self.instance.view_of.item(agent), goals.item(agent), cells.item(agent)
            )
            self._goals[agent] = goals[agent]
        if is_full := self.bytes_held() > self._most_bytes:
            self.distances.digits[: self._used[1]] = self.distances.directory[:] = self.distances.tables[
                :, CHUNK_COUNT
            ] = 0
            self._used[:] = self._first_used
            for table in range(len(self._users)):
                self._clear(table)
        self.cover_all(cells)
        if is_full or self.bytes_held() > 2 * self._most_bytes:
            self._most_bytes = max(LEAST_TO_CLEAR, 2 * self.bytes_held())

    def cover(self, agent: int, cell: int, radius: int = 0) -> None:
        table = self.distances.table_of.item(agent)
        if table in self.outdated and self.distances.tables[table, BOUND] != UNREACHED:  # it cannot be widened
            self._clear(table)
        super().cover(agent, cell, radius)

    def can_follow(self, graph: AgentGraph) -> bool:
        """Whether its distances are in the units of this graph, and its straight lines still never too long."""
        return graph.units == self.graph.units and np.array_equal(graph.move_costs[:, :2], self.graph.move_costs[:, :2])

    def follow(self, instance: Instance, graph: AgentGraph) -> None:
        """The ground has changed. The tables go on being used until `update` gets to them."""
        self.instance, self.graph = instance, graph
        self._is_uniform = self._uniform_views()
        self.outdated = set(self._table_for.values())

    def update(self, cells: Ints, most_work: float) -> None:
        """Make outdated tables again, at least one. Those of the agents that a change would stop soonest come first."""
        if not self.outdated:
            return
        table_of, moves = self.distances.table_of, np.empty(len(cells), np.int64)
        is_outdated = np.zeros(len(self._users), bool)
        is_outdated[list(self.outdated)] = True
        _moves_until_stopped(self.graph, self.distances, self.instance.view_of, cells, is_outdated, moves, *self._edges)
        work = 0
        for agent in np.argsort(moves, kind="stable").tolist():
            if (table := table_of.item(agent)) in self.outdated:
                is_uniform = self._is_uniform[self.instance.view_of.item(agent)]
                work += (own := self.graph.cell_count * (1 if is_uniform else SEARCH_WORK))
                if work > max(most_work, own):
                    break
                self._clear(table)
                self.cover(agent, cells.item(agent))
        self.cover_all(cells)

    def _release(self, table: int) -> None:
        self._users[table] -= 1
        if not self._users[table]:
            row = self.distances.tables[table]
            del self._table_for[row.item(VIEW), row.item(GOAL)]
            self._unused.append(table)
            self.outdated.discard(table)

    def _taken(self, view: int, goal: int, start: int) -> int:
        if (view, goal) not in self._table_for:
            if not self._unused:
                self._unused.append(len(self._users))
                self._users.append(0)
                self.distances.tables.resize((len(self._users), COLUMNS), refcheck=False)
            table = self._table_for[view, goal] = self._unused.pop()
            self.distances.tables[table, [START, GOAL, VIEW]] = start, goal, view
            self._clear(table)
        self._users[self._table_for[view, goal]] += 1
        return self._table_for[view, goal]

    def _clear(self, table: int) -> None:
        """A whole table keeps its memory, to be filled again."""
        row = self.distances.tables[table]
        if row[CHUNK_COUNT] and row[CHUNK_BITS] == WHOLE_CHUNK_BITS and self._is_small(row.item(VIEW)):
            first = self.distances.directory.item(row.item(DIRECTORY))
            self.distances.digits[first : first + self.graph.cell_count * row.item(DIGITS)] = 0
        else:
            row[CHUNK_COUNT] = row[DIGITS] = 0
        self._begin(row)
        self.outdated.discard(table)


@kernel
def _moves_until_stopped(
    graph: AgentGraph,
    distances: Distances,
    view_of: Ints,
    cells: Ints,
    is_outdated: Ints,
    moves: Ints,
    states: Ints,
    costs: Floats,
) -> None:
    """How far each agent can follow its outdated table before the ground is not as that has it."""
    for agent in range(len(cells)):
        cell, space = wide(cells[agent]), graph.space_for(view_of[agent])
        moves[agent] = LOOK_AHEAD
        for move in range(LOOK_AHEAD if is_outdated[u(distances.table_of[agent])] else 0):
            left, onward = distances.to_goal(agent, cell), -1
            for edge in range(space.successors(cell, states, costs)):
                if wide(costs[edge]) + distances.to_goal(agent, states[edge]) == left:
                    onward = states[edge]
                    break
            if onward < 0:
                moves[agent] = move if left else LOOK_AHEAD
                break
            cell = onward
