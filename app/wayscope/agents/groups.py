"""Agents that walls keep from ever meeting are planned apart, so that one group's trouble does not slow another's."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from wayscope.agents.context import GaveUp, PlanningContext, Route, Solution
from wayscope.agents.distance_table import DistanceTables
from wayscope.agents.graph import AgentGraph
from wayscope.agents.instance import Instance, regions_of
from wayscope.agents.planning_trace import Stage
from wayscope.agents.tolls import Tolls
from wayscope.search.driver import Budget
from wayscope.world.grid import Ints
from wayscope.world.regions import regions
from wayscope.world.terrain import WALL_COST

# Each group costs a few arrays of the map's size. So on a large map, only those with the least room are kept apart.
CELLS_IN_ALL, FEWEST_GROUPS = 2**26, 8


def plan_apart(context: PlanningContext, plan: Callable[[PlanningContext], Solution]) -> Solution:
    groups = groups_of(context.instance)
    if len(groups) == 1:
        return plan(context)
    routes: list[Route | None] = [None] * len(context.instance)
    solutions = []
    for agents in groups:
        try:
            solutions.append(plan(GroupContext(context, agents)))
        except GaveUp as error:
            solutions.append(Solution(status="gave_up", reason=str(error), stop_reason=error.stop_reason))
            break
        for agent, route in zip(agents.tolist(), solutions[-1].routes, strict=False):
            routes[agent] = route
    worst = min(solutions, key=lambda one: ("no_path", "gave_up", "solved").index(one.status))
    reasons = dict.fromkeys(one.reason for one in solutions if one.status == worst.status)
    reason = "; ".join(list(reasons)[:3])
    return Solution(routes, worst.status, reason, planner=worst.planner, stop_reason=worst.stop_reason)


def groups_of(instance: Instance) -> list[Ints]:
    """The agents of each region, beginning with the smallest."""
    world = instance.world
    if not world.has_grid or world.level.portals or len(instance) == 1:
        return [np.arange(len(instance))]
    if len(instance.views) == 1 and not world.geometry.squeezes:
        numbers = regions_of(instance.views[0])
    else:
        is_free = np.logical_or.reduce([view.costs < WALL_COST for view in instance.views])
        numbers = regions(is_free, world.geometry, squeezing=True)
    own = numbers.ravel()[instance.starts]
    if (own == own[0]).all():
        return [np.arange(len(instance))]
    used, sizes = np.unique(own), np.bincount(numbers.ravel())
    apart = used[np.argsort(sizes[used], kind="stable")][: max(CELLS_IN_ALL // world.kinds.size, FEWEST_GROUPS)]
    groups = [np.flatnonzero(own == region) for region in apart] + [np.flatnonzero(~np.isin(own, apart))]
    return [group for group in groups if len(group)]


class GroupContext(PlanningContext):
    """Some of the agents of another context, whose graphs, tables, limits and trace it shares."""

    def __init__(self, whole: PlanningContext, agents: Ints) -> None:
        super().__init__(whole.instance.of_agents(agents), whole.params, whole.budget, whole.seed, trace=whole.trace)
        self.whole, self.agents = whole, agents

    @cached_property
    def graph(self) -> AgentGraph:
        return self.whole.graph

    @cached_property
    def tick_graph(self) -> AgentGraph:
        return self.whole.tick_graph

    @cached_property
    def tolls(self) -> list[Tolls]:
        return self.whole.tolls

    def distance_tables(self, graph: AgentGraph, counts_hits: bool = False) -> DistanceTables:
        return self.whole.distance_tables(graph, counts_hits).of_agents(self.agents)

    def add_stage(self, stage: Stage, agents: Ints | None = None) -> None:
        self.whole.add_stage(stage, self.agents if agents is None else self.agents[agents])

    def renew(self, budget: Budget) -> None:
        self.budget = budget
        self.whole.renew(budget)

    def checkpoint(self, bytes_held: int = 0, work: int = 0) -> None:
        self.whole.checkpoint(bytes_held, work)
