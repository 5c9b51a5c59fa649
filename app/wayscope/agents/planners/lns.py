"""MAPF-LNS (Li et al. 2021): plan a small group again round all the others, and keep the new routes if they are better.

Better means fewer trap hits, or as many and a lower sum of costs. The plan is free of conflicts all the time.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import GaveUp, PlanningContext, Route
from wayscope.agents.graph import NOBODY, NOWHERE, Graph
from wayscope.agents.instance import Instance
from wayscope.agents.planners.lower_bound import LowerBound
from wayscope.agents.planners.spacetime_astar import Found, Price, SpaceTimeAStar
from wayscope.agents.reservation_table import ReservationTable
from wayscope.base.compiled import kernel, wide
from wayscope.world.grid import Floats, Ints

# Three ways to pick a small group of agents that might do better if they were planned again together.

WALKS = 10  # at most, for one group


class RandomWalk(NamedTuple):
    own_view: int
    start: int
    first_tick: int
    budget: int  # what is left of the route's cost at the start
    dice: Floats  # one for each step
    met: Ints  # for each step, whoever is on its cell


class Neighbourhoods:
    """`found` is the plan, which its owner keeps up to date. Each way gives at most `size` different agents."""

    def __init__(self, low_level: SpaceTimeAStar, found: list[Found], random: np.random.Generator) -> None:
        self.low_level, self.found, self.random = low_level, found, random
        self.graph, self.instance = low_level.context.graph, low_level.context.instance
        self._owners = np.full(self.instance.world.kinds.size, NOBODY, np.int32)  # of each goal
        self._owners[self.instance.goals[~self.instance.leaves]] = np.flatnonzero(~self.instance.leaves)
        self._waiting: list[int] = []

    def round_the_delayed(self, size: int) -> list[int]:
        """The most delayed agent that has not had its turn, and those in the way of better routes for it."""
        if not self._waiting:
            delays = [one.price.less(self.low_level.least_price(agent)) for agent, one in enumerate(self.found)]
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
        ways_out = np.empty(len(route), np.int64)
        _count_ways_out(self.graph, int(self.instance.view_of[agent]), route, ways_out)
        junctions = np.flatnonzero(ways_out > 2)
        tick = int(self.random.choice(junctions) if len(junctions) else self.random.integers(len(route)))
        visitors = np.empty(self.low_level.reservations.horizon + 1, np.int64)
        _list_visitors(self.low_level.reservations.table, int(route[tick]), visitors)
        ticks = np.flatnonzero(visitors != NOBODY)
        nearest_first = ticks[np.argsort(abs(ticks - tick), kind="stable")]
        return list(dict.fromkeys(visitors[nearest_first].tolist()))[:size]

    def at_random(self, size: int) -> list[int]:
        group: list[int] = self.random.choice(len(self.found), min(size, len(self.found)), replace=False).tolist()
        return group

    def _in_the_way_of(self, agent: int) -> list[int]:
        route, view = self.found[agent].route, int(self.instance.view_of[agent])
        tick = int(self.random.integers(len(route)))
        dice, met = self.random.random(len(route) - tick), np.full(len(route) - tick, NOBODY, np.int64)
        walk = RandomWalk(view, int(route[tick]), tick, price_of(self.graph, view, route[tick:])[1], dice, met)
        _wander(self.graph, self.low_level.reservations.table, self.low_level.bounds[agent], self._owners, walk)
        others: list[int] = met[met != NOBODY].tolist()
        return others


@kernel
def price_of(graph: Graph, view: int, route: Route) -> tuple[int, int]:
    """The trap hits and the cost of a route that sets off at tick 0."""
    hits = cost = 0
    for tick in range(1, len(route)):
        hits += graph.is_armed(route[tick], tick)
        waits = route[tick] == route[tick - 1]
        cost += graph.wait_cost if waits else graph.edge_cost(view, route[tick - 1], route[tick])
    return hits, cost


@kernel
def _count_ways_out(graph: Graph, view: int, cells: Ints, counts: Ints) -> None:
    for place in range(len(cells)):
        counts[place] = graph.edge_count(view, cells[place])


@kernel
def _wander(graph: Graph, table: ReservationTable, bound: LowerBound, owners: Ints, walk: RandomWalk) -> None:
    """A random walk, of such moves as could still be part of a cheaper route."""
    space = graph.space_for(walk.own_view)
    cell, cost_left = walk.start, walk.budget
    for step in range(len(walk.dice)):
        chosen = NOWHERE
        chosen_cost = options = 0
        die = int(walk.dice[step] * 2**40)
        for edge in range(-1, space.successors(cell, graph.states, graph.costs)):  # -1 is the wait
            other = cell if edge < 0 else graph.states[edge]
            cost = graph.wait_cost if edge < 0 else wide(graph.costs[edge])
            if cost + bound.cost_left(other) < cost_left:
                options += 1
                if die % options == 0:  # the k-th replaces the choice one time in k, so all are as likely
                    chosen, chosen_cost = other, cost
                die //= options
        if chosen == NOWHERE:
            return
        cell = chosen
        cost_left -= chosen_cost
        tick = walk.first_tick + step + 1
        walk.met[step] = owners[cell] if tick >= table.parked_from[cell] else table.visitor(cell, tick)


@kernel
def _list_visitors(table: ReservationTable, cell: int, visitors: Ints) -> None:
    for tick in range(len(visitors)):
        visitors[tick] = table.visitor(cell, tick)


GROUP_SIZES = (2, 4, 8)
REACTION = 0.05  # how much of a way's weight its latest result replaces
LEAST_WEIGHT = 1e-3  # so that no way is dropped for good
PATIENCE = 30  # groups in a row that gain nothing, and as many more as there are agents
WORK_PER_SEARCH = 200  # the Python round a search takes as long as this many expansions
EXPANSIONS_PER_TICK, LEAST_EXPANSIONS = 20, 2000  # a search may make, by the length of the route that it would replace
NOTHING, LEAST_GAIN = Price(0, 0), Price(0, 1)


def improved(context: PlanningContext, routes: Sequence[Route], most_work: int) -> list[Route]:
    """If a limit or a cancel cuts this short, the answer is the best plan so far."""
    best = [_until_arrival(context.instance, agent, route) for agent, route in enumerate(routes)]
    with suppress(GaveUp):
        LargeNeighbourhoodSearch(context, best).run(most_work)
    return best


class LargeNeighbourhoodSearch:
    def __init__(self, context: PlanningContext, routes: list[Route]) -> None:
        """`routes` is changed in place, a whole group at a time."""
        self.routes, self.low_level, self.random = routes, SpaceTimeAStar(context), np.random.default_rng(context.seed)
        self.found: list[Found] = []
        self.least: list[Price] = []
        for agent, route in enumerate(routes):
            context.checkpoint(self.low_level.bytes_held())
            self.low_level.reservations.reserve(agent, route)
            self.found.append(
                Found(route, Price(*price_of(context.graph, int(context.instance.view_of[agent]), route)))
            )
            self.least.append(self.low_level.least_price(agent))
        self.neighbourhoods = Neighbourhoods(self.low_level, self.found, self.random)
        self._searches = 0

    @property
    def work(self) -> int:
        return self.low_level.expanded + WORK_PER_SEARCH * self._searches

    def run(self, most_work: int) -> None:
        """Ways of picking a group are drawn by lot, weighted by what each has lately gained for its work."""
        picks = self.neighbourhoods
        ways = [
            (pick, size)
            for pick in (picks.round_the_delayed, picks.round_a_junction, picks.at_random)
            for size in GROUP_SIZES
        ]
        weights, fruitless, step = np.ones(len(ways)), 0, self.low_level.context.graph.wait_cost
        excess = _total([one.price for one in self.found]).less(_total(self.least))
        patience = PATIENCE + len(self.routes) if len(self.routes) > 1 else 1  # alone, every try is the same search
        while excess > NOTHING and self.work < most_work and fruitless < patience:
            way, work_before = self.random.choice(len(ways), p=weights / weights.sum()), self.work
            pick, size = ways[way]
            gain = self.replan(pick(size))
            excess, fruitless = excess.less(gain), 0 if any(gain) else fruitless + 1
            reward = (gain.hits or gain.cost / step) * WORK_PER_SEARCH / max(self.work - work_before, WORK_PER_SEARCH)
            weights[way] = max((1 - REACTION) * weights[way] + REACTION * reward, LEAST_WEIGHT)

    def replan(self, group: list[int]) -> Price:
        """Returns what was gained."""
        reservations, old = self.low_level.reservations, {agent: self.found[agent] for agent in group}
        before = _total([one.price for one in old.values()])
        slack = before.less(_total([self.least[agent] for agent in group])).less(LEAST_GAIN)
        if slack < NOTHING:
            return NOTHING
        for agent, one in old.items():
            reservations.release(agent, one.route)
        new = self._reserve_in_turn(self.random.permutation(group).tolist(), slack)
        if len(new) < len(old):
            for agent, one in new.items():
                reservations.release(agent, one.route)
            for agent, one in old.items():
                reservations.reserve(agent, one.route)
            return NOTHING
        for agent, one in new.items():
            self.found[agent], self.routes[agent] = one, one.route
        return before.less(_total([one.price for one in new.values()]))

    def _reserve_in_turn(self, agents: list[int], slack: Price) -> dict[int, Found]:
        """`slack` is what they may pay between them above their least prices. It stops at the first that cannot."""
        new = {}
        for agent in agents:
            self._searches += 1
            most = _total([self.least[agent], slack])
            most_work = LEAST_EXPANSIONS + EXPANSIONS_PER_TICK * len(self.routes[agent])
            if (found := self.low_level.best_route(agent, most, most_work)) is None:
                break
            self.low_level.reservations.reserve(agent, found.route)
            new[agent], slack = found, most.less(found.price)
        return new


def _total(prices: Sequence[Price]) -> Price:
    return Price(sum(price.hits for price in prices), sum(price.cost for price in prices))


def _until_arrival(instance: Instance, agent: int, route: Route) -> Route:
    on_goal = route == instance.goals[agent]
    if instance.leaves[agent] or on_goal.all():
        return np.array(route[: on_goal.argmax() + 1])
    return np.array(route[: np.flatnonzero(~on_goal)[-1] + 2])
