"""A plan as another solver's file gives it, before anything in it has been checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Ints
from wayscope.world.map import Map


@dataclass(frozen=True, eq=False)
class GivenPlan:
    file: Path
    paths: Sequence[Ints]  # each (n, 2): one (x, y) a tick, from tick 0
    line_of: Callable[[int, int], int]  # the file's line for an agent and a tick of its path
    names: Sequence[str] = ()  # if the file has any
    goals: Ints | None = None  # if the file states them
    at_goal: str | None = None  # if its format has a rule

    def transposed(self) -> "GivenPlan":
        goals = None if self.goals is None else self.goals[:, ::-1]
        return replace(self, paths=[path[:, ::-1] for path in self.paths], goals=goals)

    def cast_on(self, world: Map) -> Map:
        """A map that has no agents gets the plan's. An end that is off the map is put on its edge."""
        if world.agents:
            return world
        goals = [path[-1] for path in self.paths] if self.goals is None else list(self.goals)
        ends = np.clip([[path[0] for path in self.paths], goals], 0, (world.width - 1, world.height - 1)).tolist()
        can_name = len(set(filter(None, self.names))) == len(self.paths)
        agents = (
            Agent(self.names[place] if can_name else default_name(place + 1), tuple(start), tuple(goal))
            for place, (start, goal) in enumerate(zip(*ends, strict=True))
        )
        return world.changed(agents=tuple(agents), at_goal=world.at_goal or self.at_goal)
