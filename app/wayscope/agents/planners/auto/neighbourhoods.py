"""Three ways to pick a small group of agents that might do better if they were planned again together."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Route
from wayscope.agents.graph import NOBODY, NOWHERE, AgentGraph
from wayscope.agents.planners.spacetime.low_level import Found, Price, SpaceTimeAStar
from wayscope.agents.planners.spacetime.lower_bound import LowerBound
from wayscope.agents.reservation_table import AGENT_BITS, COUNT, FIRST, ReservationTable
from wayscope.base.compiled import kernel, wide
from wayscope.world.grid import Floats, Ints

WALKS = 10  # at most, for one group


class RandomWalk(NamedTuple):
    own_view: int
    route: Route
    first_tick: int  # at which the walk leaves the route
    route_cost: int
    dice: Floats  # one for each step
    met: Ints  # for each step, whoever is on its cell


class Neighbourhoods:
    """`found` is the plan, which its owner keeps up to date. Each way gives at most `size` different agents."""

    def __init__(
        self, low_level: SpaceTimeAStar, found: list[Found], least: list[Price], random: np.random.Generator
    ) -> None:
        self.low_level, self.found, self.least, self.random = low_level, found, least, random
        self.graph, self.instance, self.table = (
            low_level.graph,
            low_level.context.instance,
            low_level.reservations.table,
        )
        self._kind = low_level.task.kind  # which tells apart the types of graph
        self._waiting: list[int] = []

    def round_the_delayed(self, size: int) -> list[int]:
        """The most delayed agent that has not had its turn, and those in the way of better routes for it."""
        if not self._waiting:
            delays = [one.price.less(least) for one, least in zip(self.found, self.least, strict=True)]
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
        _count_ways_out.call_as(self._kind, self.graph, int(self.instance.view_of[agent]), route, ways_out)
        junctions = np.flatnonzero(ways_out > 2)
        tick = int(junctions[self.random.integers(len(junctions))] if len(junctions) else 0)
        first, count = self.table.lists[route[tick], [FIRST, COUNT]].tolist()
        ticks, visitors = np.divmod(self.table.visits[first : first + count], 1 << AGENT_BITS)
        return list(dict.fromkeys(visitors[np.argsort(abs(ticks - tick), kind="stable")].tolist()))[:size]

    def at_random(self, size: int) -> list[int]:
        group: list[int] = self.random.choice(len(self.found), min(size, len(self.found)), replace=False).tolist()
        return group

    def _in_the_way_of(self, agent: int) -> list[int]:
        route, view = self.found[agent].route, int(self.instance.view_of[agent])
        tick = int(self.random.integers(len(route)))
        dice, met = self.random.random(len(route) - tick), np.full(len(route) - tick, NOBODY, np.int64)
        walk = RandomWalk(view, route, tick, self.found[agent].price.cost, dice, met)
        _wander.call_as(self._kind, self.graph, self.table, self.low_level.rules_of(agent).bound, walk)
        others: list[int] = met[met != NOBODY].tolist()
        return others


@kernel
def _count_ways_out(graph: AgentGraph, view: int, cells: Ints, counts: Ints) -> None:
    for place in range(len(cells)):
        counts[place] = graph.edge_count(view, cells[place])


@kernel
def _wander(graph: AgentGraph, table: ReservationTable, bound: LowerBound, walk: RandomWalk) -> None:
    """A random walk, of such moves as could still be part of a cheaper route."""
    space = graph.space_for(walk.own_view)
    cell, cost_left = walk.route[0], walk.route_cost
    for tick in range(1, walk.first_tick + 1):
        cost_left -= graph.step_cost(walk.own_view, cell, walk.route[tick])
        cell = walk.route[tick]
    for step in range(len(walk.dice)):
        chosen = NOWHERE
        chosen_cost = options = 0
        die = int(walk.dice[step] * 2**40)
        for edge in range(-1, space.successors(cell, graph.states, graph.costs)):  # -1 is the wait
            other = cell if edge < 0 else graph.states[edge]
            cost = graph.wait_cost_on(walk.own_view, cell) if edge < 0 else wide(graph.costs[edge])
            if cost + bound.rest_from(other)[1] < cost_left:
                options += 1
                if die % options == 0:  # the k-th replaces the choice one time in k, so all are as likely
                    chosen, chosen_cost = other, cost
                die //= options
        if chosen == NOWHERE:
            return
        cell = chosen
        cost_left -= chosen_cost
        walk.met[step] = table.visitor(cell, walk.first_tick + step + 1)
