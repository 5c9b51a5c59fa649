"""Three ways to pick a small group of agents that might do better if they were planned again together."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import NOBODY, NOWHERE, Graph
from wayscope.agents.guides import Guide
from wayscope.agents.job import Route
from wayscope.agents.reservations import Table
from wayscope.agents.router import Found, Router
from wayscope.base.compiled import helper, kernel
from wayscope.search.lattice import MOST_MOVES
from wayscope.world.grid import Floats, Ints

WALKS = 10  # at most, for one group


class Walk(NamedTuple):
    own_view: int
    start: int
    first_tick: int
    allowance: int  # what is left of the route's cost at the start
    dice: Floats  # one for each step
    met: Ints  # for each step, whoever is on its cell


class Neighbourhoods:
    """`found` is the plan, which its owner keeps up to date. Each way gives at most `size` different agents."""

    def __init__(self, router: Router, found: list[Found], random: np.random.Generator) -> None:
        self.router, self.found, self.random = router, found, random
        self.graph, self.crew = router.job.graph, router.job.crew
        self._owners = np.full(self.crew.world.kinds.size, NOBODY, np.int32)  # of each goal
        self._owners[self.crew.goals[~self.crew.leaves]] = np.flatnonzero(~self.crew.leaves)
        self._waiting: list[int] = []

    def round_the_delayed(self, size: int) -> list[int]:
        """The most delayed agent that has not had its turn, and those in the way of better routes for it."""
        if not self._waiting:
            delays = [one.price.less(self.router.least_price(agent)) for agent, one in enumerate(self.found)]
            self._waiting = sorted((agent for agent, delay in enumerate(delays) if any(delay)), key=delays.__getitem__)
        group = [self._waiting.pop()]
        for _ in range(WALKS):
            group = list(dict.fromkeys(group + self._in_the_way_of(group[self.random.integers(len(group))])))
            if len(group) >= size:
                break
        return group[:size]

    def round_a_junction(self, size: int) -> list[int]:
        """Those who pass one junction, at about one time."""
        agent = int(self.random.integers(len(self.found)))
        route = self.found[agent].route
        ways_out = np.unpackbits(self.graph.legal[self.crew.view_of[agent], route][:, None], axis=1).sum(axis=1)
        junctions = np.flatnonzero(ways_out > 2)
        tick = int(self.random.choice(junctions) if len(junctions) else self.random.integers(len(route)))
        visitors = np.empty(self.router.reservations.horizon + 1, np.int64)
        _list_visitors(self.router.reservations.table, int(route[tick]), visitors)
        ticks = np.flatnonzero(visitors != NOBODY)
        nearest_first = ticks[np.argsort(abs(ticks - tick), kind="stable")]
        return list(dict.fromkeys(visitors[nearest_first].tolist()))[:size]

    def at_random(self, size: int) -> list[int]:
        group: list[int] = self.random.choice(len(self.found), min(size, len(self.found)), replace=False).tolist()
        return group

    def _in_the_way_of(self, agent: int) -> list[int]:
        route, view = self.found[agent].route, int(self.crew.view_of[agent])
        tick = int(self.random.integers(len(route)))
        dice, met = self.random.random(len(route) - tick), np.full(len(route) - tick, NOBODY, np.int64)
        walk = Walk(view, int(route[tick]), tick, price_of(self.graph, view, route[tick:])[1], dice, met)
        _wander(self.graph, self.router.reservations.table, self.router.guides[agent], self._owners, walk)
        others: list[int] = met[met != NOBODY].tolist()
        return others


@kernel
def price_of(graph: Graph, view: int, route: Route) -> tuple[int, int]:
    """The trap hits and the cost of a route that sets off at tick 0."""
    hits = cost = 0
    for tick in range(1, len(route)):
        hits += graph.is_armed(route[tick], tick)
        cost += _step_cost(graph, view, graph.move_between(view, route[tick - 1], route[tick]), route[tick])
    return hits, cost


@helper
def _step_cost(graph: Graph, view: int, move: int, entered: int) -> int:
    return graph.wait_cost if move == NOWHERE else graph.move_cost(view, move, entered)


@kernel
def _wander(graph: Graph, table: Table, guide: Guide, owners: Ints, walk: Walk) -> None:
    """A random walk, of such steps as could still be part of a cheaper route."""
    cell, allowance = walk.start, walk.allowance
    for step in range(len(walk.dice)):
        chosen, chosen_cost, options, die = NOWHERE, 0, 0, int(walk.dice[step] * 2**40)
        for move in range(NOWHERE, MOST_MOVES):
            if move == NOWHERE or graph.moves_of(walk.own_view, cell) >> move & 1:
                other = cell if move == NOWHERE else graph.neighbour(cell, move)
                cost = _step_cost(graph, walk.own_view, move, other)
                if cost + guide.cost_left(other) < allowance:
                    options += 1
                    if die % options == 0:  # the k-th replaces the choice one time in k, so all are as likely
                        chosen, chosen_cost = other, cost
                    die //= options
        if chosen == NOWHERE:
            return
        cell, allowance, tick = chosen, allowance - chosen_cost, walk.first_tick + step + 1
        walk.met[step] = owners[cell] if tick >= table.parked_from[cell] else table.visitor(cell, tick)


@kernel
def _list_visitors(table: Table, cell: int, visitors: Ints) -> None:
    for tick in range(len(visitors)):
        visitors[tick] = table.visitor(cell, tick)
