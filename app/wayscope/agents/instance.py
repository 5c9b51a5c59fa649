"""A map's agents, checked and ranked: who goes first, who leaves at the goal, and who cannot get there at all."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError, some_names
from wayscope.search.algorithms.resources.multi_objective import MULTI_OBJECTIVE
from wayscope.search.driver import Budget
from wayscope.search.goals import aimed
from wayscope.search.solver import find_route
from wayscope.search.space.level import space_of
from wayscope.search.sweeps import are_joined
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.regions import regions
from wayscope.world.terrain import WALL_COST

Flags = NDArray[np.bool_]

AT_GOAL = ("auto", "stay", "leave")


@dataclass(frozen=True, eq=False)
class Instance:
    """Each array has an entry for each agent, in the map's order. Cells are numbers."""

    world: Map
    order: Ints  # the agents, the first in priority first
    starts: Ints
    goals: Ints  # a stranded agent's is its start, so to a planner it is one more agent to get round
    leaves: Flags  # it is on its goal for one tick, the first time that it gets there, and then off the map
    stranded: Flags  # walls cut it off from its goal
    views: tuple[Map, ...]  # the map as it is to each set of agents with the same terrain costs and rates
    view_of: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def name(self, agent: int) -> str:
        return self.world.agents[agent].name

    def names(self, agents: Iterable[int]) -> str:
        """For a sentence, with no quotes. A long list ends in a count."""
        return some_names([self.name(agent) for agent in agents], in_quotes=False)

    def world_of(self, agent: int) -> Map:
        return self.views[int(self.view_of[agent])]

    def until_arrival(self, agent: int, route: Ints) -> Ints:
        """Without what comes after its final arrival."""
        on_goal = route == self.goals[agent]
        if self.leaves[agent] and on_goal.any():
            return route[: on_goal.argmax() + 1]
        if on_goal[-1]:
            return route[: 1 if on_goal.all() else len(route) - on_goal[::-1].argmin() + 1]
        return route

    def of_agents(self, agents: Ints) -> "Instance":
        """Only these, numbered from 0. The views stay as they are."""
        world = self.world.changed(agents=tuple(self.world.agents[agent] for agent in agents.tolist()))
        order = np.argsort(np.argsort(self.order)[agents])
        columns = (column[agents] for column in (self.starts, self.goals, self.leaves, self.stranded))
        starts, goals, leaves, stranded = columns
        return Instance(world, order, starts, goals, leaves, stranded, self.views, self.view_of[agents])


def instance_of(world: Map, at_goal: str, budget: Budget) -> Instance:
    world = with_one_goal_each(world, budget)
    return assembled(world, leavers(world.agents, at_goal), budget)


def with_one_goal_each(world: Map, budget: Budget) -> Map:
    """Check the agents. One with several goals keeps the best, unless it patrols them."""
    agents = world.agents
    if not agents:
        raise WayscopeError("there are no agents to run: add some to the map, or give a scenario")
    world.check_agents()
    _refuse_shared_starts(agents)
    if not any(agent.other_goals and not agent.patrols for agent in agents):
        return world
    by_weight = SolverConfig(MULTI_OBJECTIVE.name if world.resources else None)
    return world.changed(
        agents=tuple(one if one.patrols else aimed(one, world.as_seen_by(one), budget, by_weight) for one in agents)
    )


def views_of(world: Map, agents: Sequence[Agent]) -> tuple[tuple[Map, ...], Ints]:
    """The different ways in which these agents see the map, and which is each one's."""
    seen = [world.as_seen_by(agent) for agent in agents]
    keys = [(id(view.cache), *(resource.rate for resource in view.resources)) for view in seen]
    views = dict(zip(keys, seen, strict=True))
    places = {key: place for place, key in enumerate(views)}
    return tuple(views.values()), np.array([places[key] for key in keys])


def assembled(world: Map, leaves: Flags, budget: Budget) -> Instance:
    """The instance of a map whose agents have been checked."""
    agents, (views, view_of) = world.agents, views_of(world, world.agents)
    starts, goals = (np.array([world.number(getattr(agent, end)) for agent in agents]) for end in ("start", "goal"))
    stranded = np.array(
        [not _can_reach(views[view], agent, budget) for view, agent in zip(view_of, agents, strict=True)]
    )
    goals = np.where(stranded, starts, goals)
    return Instance(world, priority_order(world), starts, goals, leaves & ~stranded, stranded, views, view_of)


def leavers(agents: tuple[Agent, ...], at_goal: str) -> Flags:
    """A patrol never leaves, and a chaser shares no goal."""
    sharers = Counter(agent.goal for agent in agents if not (agent.patrols or agent.chase))
    shares = [at_goal == "auto" and not agent.chase and sharers[agent.goal] > 1 for agent in agents]
    return np.array(
        [not one.patrols and (at_goal == "leave" or is_shared) for one, is_shared in zip(agents, shares, strict=True)],
        bool,
    )


def priority_order(world: Map) -> Ints:
    """An agent with a `priority` takes that place. The others fill the gaps, the nearest to its goal first."""
    agents, distance = world.agents, world.geometry.straight_distance
    usual = sorted(range(len(agents)), key=lambda i: (distance(agents[i].start, agents[i].goal), agents[i].start[::-1]))
    given = deque(sorted((i for i in usual if agents[i].priority), key=lambda i: agents[i].priority or 0))
    others = deque(i for i in usual if not agents[i].priority)
    order = []
    for place in range(1, len(agents) + 1):
        is_due = given and (not others or (agents[given[0]].priority or 0) <= place)
        order.append((given if is_due else others).popleft())
    return np.array(order, np.int64)


def regions_of(world: Map) -> Ints:
    return world.cache.get("regions", lambda: regions(world.costs < WALL_COST, world.geometry))


def _refuse_shared_starts(agents: tuple[Agent, ...]) -> None:
    first_on: dict[Cell, int] = {}
    for place, agent in enumerate(agents):
        if (first := first_on.setdefault(agent.start, place)) != place:
            message = f"agents '{agents[first].name}' and '{agent.name}' both start on {agent.start}: move one of them"
            raise WayscopeError(message, ("agents", place, "start"))


def _can_reach(world: Map, agent: Agent, budget: Budget) -> bool:
    if not (world.has_grid and world.ground.is_plain):
        return are_joined(space_of(world), world.number(agent.start), world.number(agent.goal))
    numbers = regions_of(world)
    if numbers[agent.start[::-1]] == numbers[agent.goal[::-1]]:
        return True
    if not world.geometry.squeezes:
        return False
    return find_route(world, agent.start, agent.goal, SolverConfig(), budget).status != "no_path"
