"""The true cost from a cell to each agent's goal, if nobody were in the way.

On a large map a table holds only the cells near the agent's best routes: those from which a route by way of the cell
costs at most some bound. Any other cell gets a lower bound, which is all that A* needs. PIBT and the windowed planner
need the truth wherever an agent stands, so they have the table widened when it strays.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import HIT_BITS, AgentGraph, AgentSpace, straight_line
from wayscope.agents.instance import Instance
from wayscope.base.compiled import kernel, part, routine, u, wide
from wayscope.search.best_first import NO_STATE
from wayscope.search.best_first_task import BestFirstTask, exact_search
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, SLICE
from wayscope.search.heuristics.geometric import Distance
from wayscope.search.node_pool import NODE, POOL, Nodes
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import edge_arrays

FAR = 2**62
UNREACHED = 2**61  # as a distance, where no route leads; as a table's bound, the table is whole

# A map with no more cells than this gets whole tables. They are far cheaper where every move costs the same.
SMALL_MAP, SMALL_UNIFORM_MAP = 4096, 65_536
FIRST_MARGIN = 12  # in moves: how much more than the best a route may cost, for its cells to be in the table

# The columns of `Distances.tables`.
CHUNK_BITS, FIRST_CHUNK, CHUNK_COUNT, DIRECTORY, DIGITS, SCALE, BOUND, START, GOAL, VIEW, MARGIN, COLUMNS = range(12)
SHORT_CHUNK_BITS, WHOLE_CHUNK_BITS = 5, 31
DIGIT_BITS, MOST_DIGITS = 16, 4
NO_CHUNK = 0  # the place of a chunk of zeros
NO_NODES, NO_TRAPS = np.empty(0, NODE), np.empty(0, np.uint8)


@part
class Distances(NamedTuple):
    """A table is cut into chunks of consecutive cells, and only those that hold a distance take memory.

    An entry is 0 if it is not known, and else one more than the distance over the table's SCALE. It has as few digits
    as the table's largest needs, so that 10,000 tables of a warehouse fit in a gigabyte.
    """

    table_of: Ints  # for each agent. Those with the same goal and view share one
    tables: Ints
    directory: Ints  # where each chunk begins in `digits`
    digits: Ints
    line: Distance  # never more than the distance, in any view
    lasting: Ints  # for each cell, whether its trap is always armed; empty if the distances do not count trap hits

    def to_goal(self, agent: int, cell: int) -> int:
        """In the graph's units, plus the trap hits that cannot be avoided, shifted by HIT_BITS."""
        table = wide(self.table_of[u(agent)])
        entry = self.entry_for(table, cell)
        return (entry - 1) * wide(self.tables[u(table), SCALE]) if entry else self.beyond_table(table, cell)

    def knows(self, agent: int, cell: int) -> bool:
        table = wide(self.table_of[u(agent)])
        return bool(self.tables[u(table), BOUND] == UNREACHED or self.entry_for(table, cell))

    def hit_on(self, cell: int) -> int:
        """What ending a tick on `cell` adds to a distance."""
        return wide(self.lasting[u(cell)]) << HIT_BITS if len(self.lasting) else 0

    def entry_for(self, table: int, cell: int) -> int:
        row = self.tables[u(table)]
        bits, digits = wide(row[CHUNK_BITS]), wide(row[DIGITS])
        chunk = (cell >> bits) - wide(row[FIRST_CHUNK])
        if chunk < 0 or chunk >= row[CHUNK_COUNT]:
            return 0
        place = wide(self.directory[u(row[DIRECTORY] + chunk)]) + (cell & (1 << bits) - 1) * digits
        entry = wide(self.digits[u(place)])
        for digit in range(1, digits):
            entry |= wide(self.digits[u(place + digit)]) << DIGIT_BITS * digit
        return entry

    @routine
    def beyond_table(self, table: int, cell: int) -> int:
        """The cell was left out because its distance, plus the straight line on to the start, is past the bound."""
        row = self.tables[u(table)]
        if row[BOUND] == UNREACHED:
            return UNREACHED
        to_start = wide(self.line.aimed_at(wide(row[START])).estimate(cell) + 0.5)
        return max(wide(row[BOUND]) + 1 - to_start, wide(self.line.aimed_at(wide(row[GOAL])).estimate(cell) + 0.5))


@part
class WaysBack(NamedTuple):
    """An agent's space with every edge turned round, in which a trap hit costs more than any route."""

    state_count: int
    most_edges: int
    inner: AgentSpace
    lasting: Ints

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.inner.predecessors(state, states, costs)
        if len(self.lasting) and self.lasting[u(state)]:
            for edge in range(count):
                costs[edge] += 1 << HIT_BITS
        return count


class Reach(NamedTuple):
    """Which cells belong in a table, and how their distances are found."""

    to_start: Distance
    bound: int
    move_cost: int  # if every move costs the same; or else 0,
    nodes: Nodes  # and these are what a search from the goal has left
    closed_stamp: int


class DistanceTables:
    """Fills the tables of `distances`. Its arrays grow in place, so a kernel's copy of that part stays good."""

    def __init__(
        self, instance: Instance, graph: AgentGraph, counts_hits: bool, checkpoint: Callable[[int], None]
    ) -> None:
        """`checkpoint` is told of memory before it is taken, and may raise. The tables begin empty."""
        self.instance, self.graph, self.checkpoint = instance, graph, checkpoint
        targets = instance.view_of * graph.cell_count + instance.goals
        _, first_agents, table_of = np.unique(targets, return_index=True, return_inverse=True)
        tables = np.zeros((len(first_agents), COLUMNS), np.int64)
        for column, values in ((START, instance.starts), (GOAL, instance.goals), (VIEW, instance.view_of)):
            tables[:, column] = values[first_agents]
        straight, diagonal, _ = graph.move_costs.min(axis=0).tolist()
        self._first_margin, self._counts_hits = FIRST_MARGIN * straight, counts_hits
        self._begin(tables)
        lasting = NO_TRAPS
        if counts_hits:
            lasting = np.zeros(graph.cell_count, np.uint8)
            lasting[instance.world.traps.lasting_cells] = True
        self._is_uniform = self._uniform_views()
        self._first_used = 0, MOST_DIGITS << SHORT_CHUNK_BITS
        self._used = np.array(self._first_used)  # of the directory, and of the digits
        # Asking for one block is far quicker than growing to it, and only what is written takes memory.
        expected = len(tables) * graph.cell_count if all(self._is_uniform) and self._is_small(0) else 0
        digits = np.zeros(self._used[1] + expected, np.uint16)
        line = straight_line(instance.world, 0, straight, diagonal)
        self.distances = Distances(table_of.astype(np.int64), tables, np.zeros(0, np.int64), digits, line, lasting)
        self._edges = edge_arrays(graph.most_edges)

    def of_agents(self, agents: Ints) -> "DistanceTables":
        """The same tables, with these agents numbered from 0."""
        some = copy(self)
        some.distances = self.distances._replace(table_of=self.distances.table_of[agents])
        return some

    def bytes_held(self) -> int:
        return int(8 * self._used.item(0) + 2 * self._used.item(1))

    def cover_all(self, cells: Ints) -> None:
        """Make the distance known from each agent's cell."""
        strays = np.empty(len(cells), np.int64)
        for agent in strays[: _list_strays.call_as(None, self.distances, cells.astype(np.int64), strays)].tolist():
            self.cover(agent, cells.item(agent))

    def cover(self, agent: int, cell: int, radius: int = 0) -> None:
        """Make the distance known from `cell`, and from wherever the agent can go from there at a cost of `radius`."""
        distances = self.distances
        table = distances.table_of.item(agent)
        row = distances.tables[table]
        if row[BOUND] == UNREACHED:
            return
        to_start, view = distances.line.aimed_at(row.item(START)), row.item(VIEW)
        f, margin = 0, UNREACHED
        if not (is_whole := self._is_small(view)):
            f = distances.to_goal(agent, cell) + int(to_start.estimate(cell) + 0.5)  # at least, if it is not known
            if distances.knows(agent, cell) and f + 2 * radius <= row[BOUND]:
                return
            margin = row.item(MARGIN) + 2 * radius
            row[MARGIN] = min(3 * row.item(MARGIN), UNREACHED)
        space = WaysBack(self.graph.cell_count, self.graph.most_edges, self.graph.space_for(view), distances.lasting)
        if self._is_uniform[view]:  # breadth first, to a bound that is a guess and may prove too low
            guess = max(row.item(BOUND), f)
            move_cost = self.graph.move_costs.item(view, 0)
            self._fill(table, space, Reach(to_start, min(guess + margin, UNREACHED), move_cost, NO_NODES, 0), is_whole)
            self.cover(agent, cell, radius)
        else:
            self._fill(table, space, self._searched(space, row, to_start, cell, margin), is_whole)

    def _begin(self, rows: Ints) -> None:
        """Make one row of `tables`, or several, stand for a table that knows nothing yet."""
        rows[..., BOUND], rows[..., MARGIN] = -1, self._first_margin

    def _uniform_views(self) -> list[bool]:
        return [not self._counts_hits and self._has_one_cost(view) for view in range(len(self.instance.views))]

    def _is_small(self, view: int) -> bool:
        return self.graph.cell_count <= (SMALL_UNIFORM_MAP if self._is_uniform[view] else SMALL_MAP)

    def _has_one_cost(self, view: int) -> bool:
        world = self.instance.views[view]
        cheapest, highest = world.ground.move_costs
        return world.has_grid and cheapest == highest and world.moves != MOST_MOVES and not len(self.graph.tolls)

    def _searched(self, space: WaysBack, row: Ints, to_start: Distance, cell: int, margin: int) -> Reach:
        """A* from the goal toward the start, until f is `margin` past that of `cell` (Silver's reverse search)."""
        task = BestFirstTask(exact_search(space, row.item(GOAL), NO_STATE, to_start), space)
        nodes, closed_stamp = task.search.nodes, task.search.open_stamp + 1
        bound = UNREACHED
        while (stop := task.advance(SLICE if margin == UNREACHED else task.work_done() // 4 + 256)) != EXHAUSTED:
            if stop == NEEDS_ROOM:
                task.make_room()
            self.checkpoint(task.search.frontier.bytes_held())
            if nodes[cell]["stamp"] == closed_stamp:
                bound = _bound_past(nodes, cell, to_start, row.item(BOUND), margin)
                best = task.search.frontier.peek()
                if nodes[best]["g"] + to_start.estimate(best) > bound + 1:
                    break
        if nodes[cell]["stamp"] == closed_stamp:
            bound = _bound_past(nodes, cell, to_start, row.item(BOUND), margin)
        return Reach(to_start, bound, 0, nodes, closed_stamp)

    def _fill(self, table: int, space: WaysBack, reach: Reach, is_whole: bool) -> None:
        count, row = space.state_count, self.distances.tables[table]
        if is_whole and not reach.move_cost:
            cells = np.flatnonzero(reach.nodes["stamp"] == reach.closed_stamp).astype(np.int32)
            entries, is_cut = reach.nodes["g"][cells].astype(np.int64) + 1, False
        else:
            cells, entries = (
                POOL.spare("table cells", count + 1, np.int32),
                POOL.spare("table entries", count + 1, np.int64),
            )
            seen = POOL.spare("table seen", count, np.uint8)
            found, is_cut = _list_cells(space, row.item(GOAL), reach, seen, cells, entries, *self._edges)
            cells, entries = cells[:found], entries[:found]

        bits = WHOLE_CHUNK_BITS if is_whole else SHORT_CHUNK_BITS
        digits = -(-int(entries[-1] if reach.move_cost else entries.max()).bit_length() // DIGIT_BITS)
        digits = max(digits, row.item(DIGITS))
        first, last = (0, 0) if is_whole else (int(cells.min()) >> bits, int(cells.max()) >> bits)
        chunk_size = min(1 << bits, count) * digits
        self._make_room(last - first + 1, min(last - first + 1, len(cells)) * chunk_size)

        directory, place = self.distances.directory, self._used.item(0)
        if digits == row[DIGITS]:  # the chunks of the narrower table serve again
            old = directory[row[DIRECTORY] :][: row[CHUNK_COUNT]]
            directory[place + row[FIRST_CHUNK] - first :][: len(old)] = old
        row[:BOUND] = bits, first, last - first + 1, place, digits, reach.move_cost or 1
        row[BOUND] = reach.bound if is_cut else UNREACHED
        self._used[0] += last - first + 1
        self._used[1] = _store(row, directory, self.distances.digits, self._used.item(1), chunk_size, cells, entries)

    def _make_room(self, *counts: int) -> None:
        arrays = self.distances.directory, self.distances.digits
        for array, used, count in zip(arrays, self._used.tolist(), counts, strict=True):
            self.checkpoint(count * array.itemsize)
            if used + count > len(array):
                array.resize(used + count + used // 8, refcheck=False)


def _bound_past(nodes: Nodes, cell: int, to_start: Distance, old_bound: int, margin: int) -> int:
    return min(max(int(nodes[cell]["g"] + to_start.estimate(cell) + 0.5), old_bound) + margin, UNREACHED)


@kernel
def _list_strays(distances: Distances, cells: Ints, strays: Ints) -> int:
    count = 0
    for agent in range(len(cells)):
        strays[count] = agent
        count += not distances.knows(agent, cells[agent])
    return count


@kernel(steps=lambda space, *_: space.most_edges * space.state_count)
def _list_cells(
    space: WaysBack, goal: int, reach: Reach, seen: Ints, cells: Ints, entries: Ints, states: Ints, costs: Floats
) -> tuple[int, bool]:
    """Breadth first from the goal. Returns how many cells belong in the table, and whether any was left out."""
    cells[0], entries[0], seen[goal] = goal, 1, True
    head, tail = 0, 1
    is_cut = False
    while head < tail:
        moves = wide(entries[u(head)])  # to each new cell, if every move costs the same
        for edge in range(space.successors(wide(cells[u(head)]), states, costs)):
            cell = states[edge]
            if reach.move_cost and reach.bound == UNREACHED:  # the usual case, with no branch to mispredict
                cells[u(tail)], entries[u(tail)] = cell, moves + 1
                tail += 1 - wide(seen[u(cell)])
                seen[u(cell)] = True
                continue
            if seen[u(cell)]:
                continue
            if reach.move_cost:
                entry, distance = moves + 1, moves * reach.move_cost
            else:
                node = reach.nodes[u(cell)]
                distance = wide(node["g"]) if node["stamp"] == reach.closed_stamp else UNREACHED
                entry = distance + 1
            if reach.bound < UNREACHED and distance + wide(reach.to_start.estimate(cell) + 0.5) > reach.bound:
                is_cut = True
            else:
                cells[u(tail)], entries[u(tail)], seen[u(cell)] = cell, entry, True
                tail += 1
        head += 1
    for cell in cells[:tail]:
        seen[u(cell)] = False
    return tail, is_cut


@kernel(steps=lambda *arguments: len(arguments[-1]))
def _store(row: Ints, directory: Ints, digits: Ints, used: int, chunk_size: int, cells: Ints, entries: Ints) -> int:
    """Write the entries, taking new chunks from `used` on. Returns how many digits are then in use."""
    bits, count, first_slot = wide(row[CHUNK_BITS]), wide(row[DIGITS]), wide(row[DIRECTORY] - row[FIRST_CHUNK])
    for found in range(len(cells)):
        cell = wide(cells[found])
        slot = u(first_slot + (cell >> bits))
        if directory[slot] == NO_CHUNK:
            directory[slot] = used
            used += chunk_size
        place = wide(directory[slot]) + (cell & (1 << bits) - 1) * count
        for digit in range(count):
            digits[u(place + digit)] = entries[found] >> DIGIT_BITS * digit & (1 << DIGIT_BITS) - 1
    return used
