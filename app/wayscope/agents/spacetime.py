"""A* over (cell, tick) round the reservations: the fewest trap hits first, and then the least cost."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.agents.graph import Graph
from wayscope.agents.guides import Guide
from wayscope.agents.reservations import Table
from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.ranking import Key, next_move
from wayscope.world.grid import Ints

NO_NODE = NO_ROUTE = -1
PAUSED, FULL = -2, -3
WAIT = MOST_MOVES  # as a move, the one after all the others
LAST_NODE, MOST_HITS, MOST_STEPS = 2**30 - 1, 2**16 - 1, 2**17 - 1  # what fits in a key
NODE = np.dtype(
    [*((name, np.int32) for name in ("cell", "tick", "phase", "hits", "parent", "next")), ("cost", np.int64)]
)
REACHED, EXPANDED = range(2)


class Errand(NamedTuple):
    own_view: int
    start: int
    first_tick: int
    goal: int
    earliest_finish: int
    last_tick: int  # the end of a window: a route that lasts until then is finished too
    cheapest_tick: int  # no move or wait costs less
    heeds_traps: bool
    horizon: int  # after this tick only traps change,
    cycle: int  # and ticks that are this far apart count as the same
    most_hits: int  # a route with more is of no use,
    most_cost: int  # nor is one with just so many that costs more


@part
class Tree(NamedTuple):
    """The states that have been reached, in a hash table whose buckets are chains of nodes."""

    nodes: NDArray[Any]
    buckets: Ints  # the newest node of each, which so hides a worse node of the same state
    counts: Ints

    def state_bucket(self, cell: int, phase: int) -> int:
        return (cell * 2654435761 >> 7) + phase & len(self.buckets) - 1

    def best_node(self, cell: int, phase: int) -> int:
        node = wide(self.buckets[u(self.state_bucket(cell, phase))])
        while node != NO_NODE and (self.nodes[u(node)]["cell"] != cell or self.nodes[u(node)]["phase"] != phase):
            node = wide(self.nodes[u(node)]["next"])
        return node

    def chain_node(self, node: int) -> None:
        record = self.nodes[u(node)]
        bucket = u(self.state_bucket(wide(record["cell"]), wide(record["phase"])))
        record["next"], self.buckets[bucket] = self.buckets[bucket], node


def empty_tree(capacity: int) -> Tree:
    return Tree(np.empty(capacity, NODE), np.full(2 * capacity, NO_NODE, np.int32), np.zeros(2, np.int64))


def grown(tree: Tree) -> Tree:
    larger = empty_tree(2 * len(tree.nodes))._replace(counts=tree.counts)
    larger.nodes.view(np.uint8)[: tree.nodes.nbytes] = tree.nodes.view(np.uint8)
    _chain_all(larger)
    return larger


@kernel(sliced=True)
def expand(graph: Graph, table: Table, guide: Guide, errand: Errand, tree: Tree, heap: LazyHeap, allowance: int) -> int:
    """Gives the route's last node, NO_ROUTE, FULL, or PAUSED once it has expanded `allowance` more states."""
    until = tree.counts[EXPANDED] + allowance
    if tree.counts[REACHED] == 0:
        _reach(guide, errand, tree, heap, NO_NODE, errand.start, errand.first_tick, 0, 0)
    while not heap.is_empty():
        if tree.counts[EXPANDED] >= until:
            return PAUSED
        if tree.counts[REACHED] + WAIT >= len(tree.nodes) or not heap.has_room(WAIT + 1):
            return FULL
        node = LAST_NODE - (heap.entry(1)[1] & LAST_NODE)
        heap.pop()
        record = tree.nodes[u(node)]
        cell, tick = wide(record["cell"]), wide(record["tick"])
        if tree.best_node(cell, wide(record["phase"])) != node:
            continue
        if (cell == errand.goal and tick >= errand.earliest_finish) or tick == errand.last_tick:
            return node
        tree.counts[EXPANDED] += 1
        moves = graph.moves_of(errand.own_view, cell) | 1 << WAIT
        while moves:
            move = next_move(moves, graph.first_move)
            moves ^= 1 << move
            other = cell if move == WAIT else graph.neighbour(cell, move)
            cost = record["cost"] + (graph.wait_cost if move == WAIT else graph.move_cost(errand.own_view, move, other))
            hits = wide(record["hits"]) + (errand.heeds_traps and graph.is_armed(other, tick + 1))
            if _is_better(tree, other, _phase(errand, tick + 1), hits, cost) and (
                table.is_vacant(cell, tick + 1) if move == WAIT else table.allows_move(graph, cell, move, tick)
            ):
                _reach(guide, errand, tree, heap, node, other, tick + 1, hits, cost)
    return NO_ROUTE


@helper
def _phase(errand: Errand, tick: int) -> int:
    """The first tick that is just like this one. So there are only so many states, and a search with no route ends."""
    return tick if tick <= errand.horizon else errand.horizon + (tick - errand.horizon) % errand.cycle


@helper
def _is_better(tree: Tree, cell: int, phase: int, hits: int, cost: int) -> bool:
    rival = tree.best_node(cell, phase)
    if rival == NO_NODE:
        return True
    record = tree.nodes[u(rival)]
    return bool(hits < record["hits"] or (hits == record["hits"] and cost < record["cost"]))


@helper
def _reach(
    guide: Guide, errand: Errand, tree: Tree, heap: LazyHeap, parent: int, cell: int, tick: int, hits: int, cost: int
) -> None:
    distance = guide.cost_left(cell)
    # An agent that is early has to pass the time until its goal is free. Without this bound it would try every way to.
    least_cost = cost + max(distance, (errand.earliest_finish - tick) * errand.cheapest_tick)
    least_hits = hits + guide.hits_left(cell)
    if least_hits > errand.most_hits or (least_hits == errand.most_hits and least_cost > errand.most_cost):
        return
    node = tree.counts[REACHED]
    tree.counts[REACHED] += 1
    record = tree.nodes[u(node)]
    record["cell"], record["tick"], record["phase"] = cell, tick, _phase(errand, tick)
    record["hits"], record["cost"], record["parent"] = hits, cost, parent
    tree.chain_node(node)
    heap.push(_key(least_hits, least_cost, distance // errand.cheapest_tick, node))


@helper
def _key(hits: int, cost: int, steps_left: int, node: int) -> Key:
    """Four numbers in two, in this order. Of equals the newest node comes first, so that the search goes deep."""
    major = min(hits, MOST_HITS) << 47 | cost >> 16
    return major, (cost & 0xFFFF) << 47 | min(steps_left, MOST_STEPS) << 30 | LAST_NODE - node


@kernel
def trace_back(tree: Tree, node: int, route: Ints) -> None:
    for step in range(len(route) - 1, -1, -1):
        route[step], node = tree.nodes[node]["cell"], wide(tree.nodes[node]["parent"])


@kernel
def forget(tree: Tree) -> None:
    for node in range(tree.counts[REACHED]):
        tree.buckets[tree.state_bucket(wide(tree.nodes[node]["cell"]), wide(tree.nodes[node]["phase"]))] = NO_NODE
    tree.counts[REACHED] = tree.counts[EXPANDED] = 0


@kernel(steps=lambda tree: len(tree.nodes))
def _chain_all(tree: Tree) -> None:
    for node in range(tree.counts[REACHED]):
        tree.chain_node(node)
