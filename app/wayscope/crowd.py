"""`Crowd`: many agents for a game's own loop, planned a tick at a time."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from wayscope.agents.context import GaveUp
from wayscope.agents.instance import with_one_goal_each
from wayscope.agents.live.situation import Situation
from wayscope.agents.planners.auto.auto import stepping_planner
from wayscope.agents.schemes import planner_of, with_planning
from wayscope.api import agent_called, agents_from, checked_map
from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_AGENTS
from wayscope.search.driver import Budget, read_seed
from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Ints
from wayscope.world.map import Map

# After a change of ground, a tick makes so much of the distance tables again: that is a millisecond's work.
UPDATE_WORK = 42_000


class Crowd:
    """Agents that move one tick at each `step`, while their goals, the ground and the members change in between.

    `agents` and `agent` are as in `run`. They cooperate, unless `scheme` or `planner` says otherwise.
    """

    def __init__(
        self,
        world: Map,
        agents: Iterable[Any] | None = None,
        scheme: str | None = None,
        planner: str | None = None,
        *,
        agent: str | None = None,
        seed: int = 0,
        **params: object,
    ) -> None:
        world = with_planning(
            checked_map(world).changed(scheme=None, planner=None, params={}), scheme, planner, None, params
        )
        self._model = replace(agent_called(world, agent) or Agent("", (0, 0), (0, 0)), patrols=False, chase=None)
        if agents is not None:
            world = world.changed(agents=agents_from(agents, world, self._model))
        budget, chosen = Budget(math.inf), planner_of(world)
        world = with_one_goal_each(world, budget) if world.agents else world
        pair = (*world.agents, self._model, self._model)
        if refusal := chosen.why_not_live() or chosen.refusal(world.changed(agents=pair)):
            raise WayscopeError(refusal)
        chosen = stepping_planner(chosen, world)
        settings = {one.name: one.default for one in chosen.parameters} | dict(world.settings.params)
        self._situation = Situation(world, chosen, settings, budget, read_seed(seed), None, UPDATE_WORK, self._model)

    @property
    def world(self) -> Map:
        """With the costs that have been set."""
        return self._situation.instance.world

    @property
    def tick(self) -> int:
        return self._situation.tick

    @property
    def cells(self) -> Any:
        """(n, 2): where each agent is, or (-1, -1) once it is removed. On a graph, a list of names and None."""
        numbers, is_present = self._situation.instance.starts, self._situation.bearings.is_present
        if network := self.world.network:
            return [network.names[node] if here else None for node, here in zip(numbers, is_present, strict=True)]
        cells = self.world.cells(numbers)
        cells[~is_present] = -1
        return cells

    @property
    def arrived(self) -> Ints:
        """For each agent, whether it is on its goal."""
        bearings = self._situation.bearings
        arrived: Ints = (self._situation.instance.starts == bearings.targets) & bearings.is_present
        return arrived

    def step(self) -> Any:
        """Move everyone by one tick, and return `cells`."""
        try:
            self._situation.look()
            self._situation.move()
        except GaveUp as error:
            raise WayscopeError(f"the crowd cannot go on: {error}") from None
        return self.cells

    def set_goal(self, agent: int, cell: object) -> None:
        self._situation.direct(self._checked(agent), [self._free(agent, cell, "its goal")])

    def set_patrol(self, agent: int, cells: Iterable[Any]) -> None:
        """It visits them in turn, for ever."""
        self._checked(agent)
        numbers = [
            self._free(agent, cell, "its patrol's cell") for cell in (cells if isinstance(cells, Iterable) else ())
        ]
        if not numbers:
            raise WayscopeError(f"agent {agent}: a patrol must be a list of cells, not {quoted(cells)}")
        self._situation.direct(agent, numbers, patrols=True)

    def set_chase(self, agent: int, quarry: int) -> None:
        """It follows the other, and stands still while it is one move away."""
        if self._checked(agent) == self._checked(quarry):
            raise WayscopeError(f"agent {agent} cannot chase itself")
        self._situation.direct(agent, [self._situation.instance.starts.item(quarry)], quarry=quarry)

    def set_costs(self, costs: Mapping[Any, float]) -> None:
        """Give cells (x, y) other costs, where 0 or inf is a wall."""
        old, world = self.world, self.world.with_costs(costs)
        cells = [world.cell_on_map(cell, "the changed cell") for cell in costs]
        if changed := [world.number(cell) for cell in cells if world.kinds[cell[::-1]] != old.kinds[cell[::-1]]]:
            self._situation.change_ground(world, np.array(changed))

    def add(self, start: object, goal: object) -> int:
        """Add an agent, and return its number."""
        instance, bearings = self._situation.instance, self._situation.bearings
        if np.count_nonzero(bearings.is_present) == MAX_AGENTS:
            raise WayscopeError(f"the crowd is at the limit of {MAX_AGENTS:,} agents")
        seen = self.world.as_seen_by(self._model)
        start, goal = seen.free_cell(start, "the start"), seen.free_cell(goal, "the goal")
        for other in np.flatnonzero((instance.starts == seen.number(start)) & bearings.is_present).tolist():
            raise WayscopeError(f"the start {start} is occupied by agent {other}")
        name = default_name(len(instance) + 1)
        self._situation.add(replace(self._model, name=name, start=start, goal=goal, other_goals=(), priority=None))
        return len(instance)

    def remove(self, agent: int) -> None:
        """The others keep their numbers."""
        self._situation.remove(self._checked(agent))

    def _checked(self, agent: object) -> int:
        is_present = self._situation.bearings.is_present
        if isinstance(agent, bool) or not isinstance(agent, Integral) or not 0 <= int(agent) < len(is_present):
            raise WayscopeError(
                f"there is no agent {quoted(agent)}: the crowd's {len(is_present):,} are numbered from 0"
            )
        if not is_present[int(agent)]:
            raise WayscopeError(f"agent {agent} has been removed")
        return int(agent)

    def _free(self, agent: int, cell: object, role: str) -> int:
        seen = self._situation.instance.world_of(agent)
        return seen.number(seen.free_cell(cell, f"agent {agent}: {role}"))
