"""Guide routes, which spread the agents over the map before PIBT moves them (Okumura 2024, after Han and Yu 2022).

On their shortest routes, all agents want the same doors and aisles. So each in turn is routed again, with a cost for
the others that would come the other way (Chen et al. 2024). In PIBT, an agent that stands on its guide route then
prefers that route's next cell.
"""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext
from wayscope.agents.distance_table import Distances
from wayscope.agents.graph import NOWHERE, AgentSpace
from wayscope.agents.planners.detours import cheapest_route
from wayscope.base.compiled import kernel, part, u, wide
from wayscope.world.grid import Floats, Ints


@part
class Guides(NamedTuple):
    firsts: Ints  # where each agent's steps begin in `steps`; empty if there are no guides
    steps: Ints  # a cell and the next in one number, sorted

    def next_cell(self, agent: int, cell: int) -> int:
        """NOWHERE if the agent is off its guide."""
        if not len(self.firsts):
            return NOWHERE
        low, high = wide(self.firsts[u(agent)]), wide(self.firsts[u(agent + 1)])
        while low < high:
            middle = (low + high) >> 1
            step = wide(self.steps[u(middle)])
            if step >> 32 == cell:
                return step & 0xFFFF_FFFF
            low, high = (middle + 1, high) if step >> 32 < cell else (low, middle)
        return NOWHERE


NO_GUIDES = Guides(np.empty(0, np.int64), np.empty(0, np.int64))


ROUNDS = 2
HEAD_ON_COST = 0.1  # in moves, for each guide route that makes the opposite move


@part
class Traffic(NamedTuple):
    """How many guide routes make each move."""

    targets: Ints  # [cell, slot]: one more than a cell that a route has moved to from there, or 0
    counts: Ints  # [cell, slot]

    def slot_to(self, cell: int, target: int) -> int:
        """Or else the first that is free."""
        slot = 0
        while self.targets[u(cell), slot] and self.targets[u(cell), slot] != target + 1:
            slot += 1
        return slot


@part
class AmongTraffic(NamedTuple):
    """An agent's space, in which a move costs more for the guide routes that come the other way."""

    state_count: int
    most_edges: int
    inner: AgentSpace
    distances: Distances
    traffic: Traffic
    head_on_cost: float

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.inner.successors(state, states, costs)
        for edge in range(count):
            cell = states[edge]
            oncoming = self.traffic.counts[u(cell), self.traffic.slot_to(cell, state)]
            costs[edge] += self.head_on_cost * oncoming + self.distances.hit_on(cell)
        return count


@part
class OwnDistance(NamedTuple):
    distances: Distances
    agent: int

    def estimate(self, state: int) -> float:
        return float(self.distances.to_goal(self.agent, state))

    def aimed_at(self, goal: int) -> "OwnDistance":
        """It knows only its agent's goal."""
        return self


def guides_for(context: PlanningContext, most_work: float) -> Guides | None:
    """None if the work runs out before every agent has a route."""
    instance, graph = context.instance, context.graph
    tables = context.distance_tables(graph, counts_hits=True)
    tables.cover_all(instance.starts)
    shape = graph.cell_count, graph.most_edges + 1
    traffic = Traffic(np.zeros(shape, np.int32), np.zeros(shape, np.int32))
    routes = list(instance.starts[:, None])
    random, last_work = np.random.default_rng(context.seed), context.work_done + most_work
    for turn, agent in enumerate(np.concatenate([random.permutation(len(instance)) for _ in range(ROUNDS)]).tolist()):
        if context.work_done > last_work:
            if turn < len(instance):
                return None
            break
        _count_route(traffic, routes[agent], -1)
        view = instance.view_of.item(agent)
        head_on_cost = HEAD_ON_COST * graph.move_costs.item(view, 0)
        space = AmongTraffic(*graph[:2], graph.space_for(view), tables.distances, traffic, head_on_cost)
        ends = instance.starts.item(agent), instance.goals.item(agent)
        route = cheapest_route(context, space, *ends, OwnDistance(tables.distances, agent))
        assert route is not None, "the instance gives every agent a goal that it can reach"
        routes[agent] = route
        _count_route(traffic, route, 1)
    steps = [np.sort(route[:-1] << 32 | route[1:]) for route in routes]
    return Guides(np.cumsum([0, *map(len, steps)]), np.concatenate(steps))


@kernel
def _count_route(traffic: Traffic, route: Ints, change: int) -> None:
    for step in range(1, len(route)):
        origin, cell = route[step - 1], route[step]
        slot = traffic.slot_to(origin, cell)
        traffic.targets[origin, slot] = cell + 1
        traffic.counts[origin, slot] += change
