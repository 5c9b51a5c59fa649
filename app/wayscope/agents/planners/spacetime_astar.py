"""Finds one agent's route at a time round those that are reserved, within the job's limits."""

from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.graph import Graph
from wayscope.agents.planners.lower_bound import NO_HITS, LowerBound, LowerBounds, cheapest_moves
from wayscope.agents.reservation_table import NEVER, Reservations, ReservationTable
from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.ranking import Key, next_move
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Ints

# A* over (cell, tick) round the reservations: the fewest trap hits first, and then the least cost.

NO_NODE = NO_ROUTE = -1
PAUSED, FULL = -2, -3
WAIT = MOST_MOVES  # as a move, the one after all the others
LAST_NODE, MOST_HITS, MOST_STEPS = 2**30 - 1, 2**16 - 1, 2**17 - 1  # what fits in a key
NODE = np.dtype(
    [*((name, np.int32) for name in ("cell", "tick", "phase", "hits", "parent", "next")), ("cost", np.int64)]
)
REACHED, EXPANDED = range(2)


class ReservedRouteProblem(NamedTuple):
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
class NodeTable(NamedTuple):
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


def empty_tree(capacity: int) -> NodeTable:
    return NodeTable(np.empty(capacity, NODE), np.full(2 * capacity, NO_NODE, np.int32), np.zeros(2, np.int64))


def grown(tree: NodeTable) -> NodeTable:
    larger = empty_tree(2 * len(tree.nodes))._replace(counts=tree.counts)
    larger.nodes.view(np.uint8)[: tree.nodes.nbytes] = tree.nodes.view(np.uint8)
    _chain_all(larger)
    return larger


@kernel(sliced=True)
def expand(
    graph: Graph,
    table: ReservationTable,
    guide: LowerBound,
    errand: ReservedRouteProblem,
    tree: NodeTable,
    heap: LazyHeap,
    max_expansions: int,
) -> int:
    """Gives the route's last node, NO_ROUTE, FULL, or PAUSED once it has expanded `max_expansions` more states."""
    until = tree.counts[EXPANDED] + max_expansions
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
def _phase(errand: ReservedRouteProblem, tick: int) -> int:
    """The first tick that is just like this one. So there are only so many states, and a search with no route ends."""
    return tick if tick <= errand.horizon else errand.horizon + (tick - errand.horizon) % errand.cycle


@helper
def _is_better(tree: NodeTable, cell: int, phase: int, hits: int, cost: int) -> bool:
    rival = tree.best_node(cell, phase)
    if rival == NO_NODE:
        return True
    record = tree.nodes[u(rival)]
    return bool(hits < record["hits"] or (hits == record["hits"] and cost < record["cost"]))


@helper
def _reach(
    guide: LowerBound,
    errand: ReservedRouteProblem,
    tree: NodeTable,
    heap: LazyHeap,
    parent: int,
    cell: int,
    tick: int,
    hits: int,
    cost: int,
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
def trace_back(tree: NodeTable, node: int, route: Ints) -> None:
    for step in range(len(route) - 1, -1, -1):
        route[step], node = tree.nodes[node]["cell"], wide(tree.nodes[node]["parent"])


@kernel
def forget(tree: NodeTable) -> None:
    for node in range(tree.counts[REACHED]):
        tree.buckets[tree.state_bucket(wide(tree.nodes[node]["cell"]), wide(tree.nodes[node]["phase"]))] = NO_NODE
    tree.counts[REACHED] = tree.counts[EXPANDED] = 0


@kernel(steps=lambda tree: len(tree.nodes))
def _chain_all(tree: NodeTable) -> None:
    for node in range(tree.counts[REACHED]):
        tree.chain_node(node)


# Finds one agent's route at a time round those that are reserved, within the job's limits.

ENDLESS = 2**62
EXPANSIONS_AT_ONCE = 20_000
MOST_TIMED_STATES = 500_000  # past this, a search no longer tells apart all the ticks of the traps' common period


class Price(NamedTuple):
    """Compared as a tuple: one trap hit outweighs any cost."""

    hits: int
    cost: int  # in the graph's units

    def less(self, other: "Price") -> "Price":
        return Price(self.hits - other.hits, self.cost - other.cost)


class Found(NamedTuple):
    route: Route
    price: Price


ANY_PRICE = Price(ENDLESS, ENDLESS)


class SpaceTimeAStar:
    def __init__(self, context: PlanningContext, true_distances: bool = True) -> None:
        self.context, self.reservations, self.guides = (
            context,
            Reservations(context),
            LowerBounds(context, true_distances),
        )
        self.expanded = 0
        self._tree, self._heap = empty_tree(4096), empty_heap()
        views = range(len(context.instance.views))
        self._cheapest_ticks = [min(cheapest_moves(context, view)[0], context.graph.wait_cost) for view in views]
        self._cycle = 1
        for period in np.unique(context.instance.world.traps.timings[:, 0]).tolist():
            self._cycle = min(lcm(self._cycle, period), NEVER)

    def best_route(self, agent: int, most: Price = ANY_PRICE, most_work: int = ENDLESS) -> Found | None:
        """From its start to its goal. None if there is no route at that price, or none was found with that work."""
        errand = self._errand(agent, int(self.context.instance.starts[agent]), 0, most)
        if errand.earliest_finish == NEVER:
            return None
        short_cycle = max(1, MOST_TIMED_STATES // self.context.instance.world.kinds.size)
        if errand.cycle > short_cycle and most_work > MOST_TIMED_STATES:
            if (end := self._search(self.guides[agent], errand, MOST_TIMED_STATES)) != PAUSED:
                return self._found(end, 0)
            errand = errand._replace(cycle=short_cycle)
        return self._found(self._search(self.guides[agent], errand, most_work), 0)

    def best_in_window(self, agent: int, start: int, first_tick: int, window: int, heeds_traps: bool) -> Found | None:
        """The best beginning of a route, if after `window` ticks nobody were in the way."""
        errand, last_tick = self._errand(agent, start, first_tick, ANY_PRICE), first_tick + window
        finish = min(errand.earliest_finish, last_tick)
        errand = errand._replace(
            earliest_finish=finish, last_tick=last_tick, horizon=last_tick, heeds_traps=heeds_traps
        )
        guide = self.guides[agent] if heeds_traps else self.guides[agent]._replace(hits=NO_HITS)
        return self._found(self._search(guide, errand, ENDLESS), first_tick)

    def least_price(self, agent: int) -> Price:
        guide, start = self.guides[agent], int(self.context.instance.starts[agent])
        return Price(int(guide.hits_left(start)), int(guide.cost_left(start)))

    def bytes_held(self) -> int:
        return self.reservations.bytes_held() + self.guides.bytes_held + self._search_bytes()

    def _errand(self, agent: int, start: int, first_tick: int, most: Price) -> ReservedRouteProblem:
        view = int(self.context.instance.view_of[agent])
        return ReservedRouteProblem(
            own_view=view,
            start=start,
            first_tick=first_tick,
            goal=int(self.context.instance.goals[agent]),
            earliest_finish=self.reservations.earliest_finish(agent, first_tick),
            last_tick=NEVER,
            cheapest_tick=self._cheapest_ticks[view],
            heeds_traps=True,
            horizon=self.reservations.horizon + 1,
            cycle=self._cycle,
            most_hits=most.hits,
            most_cost=most.cost,
        )

    def _search(self, guide: LowerBound, errand: ReservedRouteProblem, most_work: int) -> int:
        forget(self._tree)
        self._heap.size[0] = done = 0
        while True:
            max_expansions = min(EXPANSIONS_AT_ONCE, most_work - done)
            end = expand(
                self.context.graph, self.reservations.table, guide, errand, self._tree, self._heap, max_expansions
            )
            work = int(self._tree.counts[EXPANDED]) - done
            done, self.expanded = done + work, self.expanded + work
            self.context.checkpoint(self.bytes_held() + (2 * self._search_bytes() if end == FULL else 0), work)
            if end == FULL:
                self._grow()
            elif end != PAUSED or done >= most_work:
                return end

    def _search_bytes(self) -> int:
        return self._tree.nodes.nbytes + self._tree.buckets.nbytes + self._heap.bytes_held()

    def _grow(self) -> None:
        if 2 * self._heap.size[0] > len(self._heap.majors):
            self._heap = self._heap.grown()
        if 2 * self._tree.counts[REACHED] > len(self._tree.nodes):
            self._tree = grown(self._tree)

    def _found(self, end: int, first_tick: int) -> Found | None:
        if end in (NO_ROUTE, PAUSED):
            return None
        last = self._tree.nodes[end]
        route = np.empty(int(last["tick"]) - first_tick + 1, np.int64)
        trace_back(self._tree, end, route)
        return Found(route, Price(int(last["hits"]), int(last["cost"])))
