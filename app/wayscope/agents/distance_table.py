"""The true cost from every cell to each agent's goal, if nobody were in the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import Graph
from wayscope.agents.instance import Instance
from wayscope.base.compiled import kernel, part, u, wide
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, SLICE
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import sweep_from
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import ForwardSpace, edge_arrays

UNREACHED = 2**32 - 1
FAR = 2**62


@part
class Distances(NamedTuple):
    """Four bytes a cell and goal. A table whose costs need more drops their low bits, and so never overestimates."""

    table_of: Ints  # for each agent. Those with the same goal and view share one
    tables: Ints  # [table, cell]
    dropped_bits: Ints

    def to_goal(self, agent: int, cell: int) -> int:
        """In the graph's units. Where no route leads to the goal, it is more than for any cell from which one does."""
        table = u(self.table_of[u(agent)])
        return wide(self.tables[table, u(cell)]) << wide(self.dropped_bits[table])


def distances_of(instance: Instance, graph: Graph, checkpoint: Callable[[int], None]) -> Distances:
    """`checkpoint` is told the bytes needed before they are taken, and may raise."""
    cells = graph.cell_count
    targets, table_of = np.unique(instance.view_of * cells + instance.goals, return_inverse=True)
    checkpoint(needed := cells * (4 * len(targets) + 8))
    tables, dropped_bits = np.empty((len(targets), cells), np.uint32), np.zeros(len(targets), np.int64)
    for table, target in enumerate(targets.tolist()):
        view, goal = divmod(target, cells)
        dropped_bits[table] = fill_table(
            tables[table], reversed_space(graph.space_for(view)), goal, instance.views[view]
        )
        checkpoint(needed)
    return Distances(table_of.astype(np.int64), tables, dropped_bits)


def fill_table(table: Ints, backward: ForwardSpace, goal: int, world: Map) -> int:
    """Write the costs to `goal`, and return the number of bits dropped. `world` is the map of that view."""
    cheapest, highest = world.cost_range
    if cheapest == highest and world.moves != MOST_MOVES:
        queue = POOL.spare("distance queue", len(table), np.int32)
        return _count_moves(backward, goal, queue, table, *edge_arrays(backward.most_edges))
    sweep = sweep_from(backward, np.array([goal]))
    while (stop := sweep.advance(SLICE)) != EXHAUSTED:
        if stop == NEEDS_ROOM:
            sweep.make_room()
    return _narrow(sweep.search.nodes, sweep.search.open_stamp, table)


@kernel(steps=lambda space, *_: space.most_edges * space.state_count)
def _count_moves(backward: ForwardSpace, goal: int, queue: Ints, table: Ints, states: Ints, costs: Floats) -> int:
    """Breadth first, for a view in which every move costs the same."""
    for cell in range(len(table)):
        table[cell] = UNREACHED
    move_cost = wide(costs[0]) if backward.successors(goal, states, costs) else 0
    bits = 0
    while (move_cost >> bits) * len(table) >= UNREACHED:
        bits += 1
    table[goal] = 0
    queue[0] = goal
    head, tail = 0, 1
    while head < tail:
        cell = wide(queue[u(head)])
        head += 1
        further = wide(table[u(cell)]) + (move_cost >> bits)
        for edge in range(backward.successors(cell, states, costs)):
            if table[u(states[edge])] == UNREACHED:
                table[u(states[edge])] = further
                queue[u(tail)] = states[edge]
                tail += 1
    return bits


@kernel(steps=lambda nodes, *_: 2 * len(nodes))
def _narrow(nodes: Nodes, open_stamp: int, table: Ints) -> int:
    largest = 0.0
    for node in nodes:
        if node["stamp"] > open_stamp:
            largest = max(largest, node["g"])
    bits = 0
    while wide(largest) >> bits >= UNREACHED:
        bits += 1
    for cell in range(len(nodes)):
        table[cell] = wide(nodes[cell]["g"]) >> bits if nodes[cell]["stamp"] > open_stamp else UNREACHED
    return bits
