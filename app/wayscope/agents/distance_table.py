"""The true cost from every cell to each agent's goal, if nobody were in the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import Graph
from wayscope.agents.instance import Instance
from wayscope.base.compiled import helper, kernel, lowest_bit, part, u, wide
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Ints
from wayscope.world.map import Map

UNREACHED = 2**32 - 1
FAR = 2**62


@part
class Distances(NamedTuple):
    """Four bytes a cell and goal. A table whose costs need more drops their low bits, and so never overestimates."""

    table_of: Ints  # for each agent. Those with the same goal and view share one
    tables: Ints  # [table, cell]
    dropped_bits: Ints

    def to_goal(self, agent: int, cell: int) -> int:
        """In the graph's units. Only for a cell that the agent can get to."""
        table = u(self.table_of[u(agent)])
        return wide(self.tables[table, u(cell)]) << wide(self.dropped_bits[table])


def distances_of(instance: Instance, graph: Graph, checkpoint: Callable[[int], None]) -> Distances:
    """`checkpoint` is told the bytes needed before they are taken, and may raise."""
    cells = len(graph.kinds)
    targets, table_of = np.unique(instance.view_of * cells + instance.goals, return_inverse=True)
    checkpoint(needed := cells * (4 * len(targets) + 8))
    tables, dropped_bits = np.empty((len(targets), cells), np.uint32), np.zeros(len(targets), np.int64)
    filler = TableFiller(graph)
    for table, target in enumerate(targets.tolist()):
        view, goal = divmod(target, cells)
        dropped_bits[table] = filler.fill(tables[table], view, goal, instance.views[view])
        checkpoint(needed)
    return Distances(table_of.astype(np.int64), tables, dropped_bits)


class TableFiller:
    """Keeps its working arrays from one table to the next."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._costs, self._heap = graph, np.empty(len(graph.kinds), np.int64), empty_heap()

    def fill(self, table: Ints, view: int, goal: int, world: Map) -> int:
        """Gives the number of bits dropped. `world` is the map of that view."""
        cheapest, highest = world.cost_range
        if cheapest == highest and not self._graph.has_diagonals:
            return _count_steps(self._graph, view, goal, self._costs, table)
        while (bits := _sum_costs(self._graph, view, goal, self._costs, self._heap, table)) < 0:
            self._heap = self._heap.grown()
        return bits


@kernel(steps=lambda graph, *_: MOST_MOVES * len(graph.kinds))
def _count_steps(graph: Graph, view: int, goal: int, queue: Ints, table: Ints) -> int:
    """Breadth-first, for a view in which every move costs the same."""
    for cell in range(len(table)):
        table[cell] = UNREACHED
    step, bits = graph.move_cost(view, 0, goal), 0
    while (step >> bits) * len(table) >= UNREACHED:
        bits += 1
    table[goal], queue[0], first, end = 0, goal, 0, 1
    while first < end:
        cell = queue[u(first)]
        first += 1
        moves, further = graph.moves_of(view, cell), wide(table[u(cell)]) + (step >> bits)
        while moves:
            other = graph.neighbour(cell, lowest_bit(moves))
            moves &= moves - 1
            if table[u(other)] == UNREACHED:
                table[u(other)], queue[u(end)] = further, other
                end += 1
    return bits


@kernel(steps=lambda graph, *_: 4 * MOST_MOVES * len(graph.kinds))
def _sum_costs(graph: Graph, view: int, goal: int, costs: Ints, heap: LazyHeap, table: Ints) -> int:
    """Dijkstra's algorithm, backward. Gives -1 if the heap is too small."""
    for cell in range(len(costs)):
        costs[cell] = FAR
    heap.size[0] = costs[goal] = largest = 0
    heap.push((0, goal))
    while not heap.is_empty():
        if not heap.has_room(MOST_MOVES):
            return -1
        cost = heap.entry(1)[0]
        cell = heap.pop()
        if cost == costs[u(cell)]:
            largest, moves = cost, graph.moves_of(view, cell)
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                other, further = graph.neighbour(cell, move), cost + graph.move_cost(view, move, cell)
                if further < costs[u(other)]:
                    costs[u(other)] = further
                    heap.push((further, other))
    return _narrow(costs, largest, table)


@helper
def _narrow(costs: Ints, largest: int, table: Ints) -> int:
    bits = 0
    while largest >> bits >= UNREACHED:
        bits += 1
    for cell in range(len(costs)):
        table[cell] = UNREACHED if costs[cell] == FAR else costs[cell] >> bits
    return bits
