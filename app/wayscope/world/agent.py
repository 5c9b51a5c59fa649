"""An agent as a map describes it: where it goes, and how it searches."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wayscope.base.errors import WayscopeError, listed, unknown
from wayscope.world.grid import Cell
from wayscope.world.resources.charges import Timed
from wayscope.world.terrain import WALL_COST


@dataclass(frozen=True)
class SolverConfig:
    """How to search, by registry names. What is None or missing takes its default."""

    algorithm: str | None = None
    heuristic: str | None = None
    open_list: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Agent:
    name: str
    start: Cell
    goal: Cell
    method: SolverConfig = field(default_factory=SolverConfig)
    priority: int | None = None  # 1 goes first
    costs: Mapping[str, float] = field(default_factory=dict)  # its own cost for a terrain, by name; inf is a wall
    rates: Mapping[str, Timed] = field(default_factory=dict)  # its own rate for a resource, by name
    size: int = 1
    climb: int | None = None  # None takes the map's, as it does for `drop`
    drop: int | None = None
    other_goals: tuple[Cell, ...] = ()  # it goes to whichever of its goals is best,
    patrols: bool = False  # or else to each of them in turn, for ever
    chase: str | None = None  # the name of its quarry. Its `goal` is then kept on that agent's start

    @property
    def goals(self) -> tuple[Cell, ...]:
        return self.goal, *self.other_goals

    @property
    def body(self) -> dict[str, int]:
        """Those of its size, climb and drop that are its own."""
        given = {"size": self.size if self.size > 1 else None, "climb": self.climb, "drop": self.drop}
        return {key: value for key, value in given.items() if value is not None}

    @property
    def has_own_body(self) -> bool:
        return self.size > 1 or self.climb is not None or self.drop is not None

    @property
    def own_walls(self) -> str:
        """A clause for a message, such as "water is a wall to agent 'Cart'"; or "" if it can cross all ground."""
        barred = [terrain for terrain, cost in self.costs.items() if cost == WALL_COST]
        if not barred:
            return ""
        return f"{listed(barred, 'and')} {'are walls' if len(barred) > 1 else 'is a wall'} to agent '{self.name}'"


def check_one_aim(name: str, given: Mapping[str, object]) -> None:
    """`given` has its goal, patrol and chase, with None for those that it lacks."""
    keys = [key for key, value in given.items() if value is not None]
    if len(keys) != 1:
        has = f"has {listed(keys, 'and')}: keep only one" if keys else "needs a goal, a patrol or a chase"
        raise WayscopeError(f"agent '{name}' {has}")


def check_quarry(agent: Agent, names: Mapping[str, int]) -> None:
    """`names` counts the agents of each name."""
    if agent.chase == agent.name:
        raise WayscopeError("it chases itself: name another agent")
    if agent.chase not in names:
        others = [name for name in names if name != agent.name][:20]
        raise WayscopeError(f"it chases an {unknown('agent', agent.chase, others)}")
    if names[str(agent.chase)] > 1:
        raise WayscopeError(f"it chases '{agent.chase}', and several agents have that name: rename one")


def with_chases_aimed(agents: tuple[Agent, ...]) -> tuple[Agent, ...]:
    if not any(agent.chase for agent in agents):
        return agents
    starts = {agent.name: agent.start for agent in agents}
    aimed = tuple(replace(one, goal=starts.get(one.chase, one.goal)) if one.chase else one for one in agents)
    return agents if aimed == agents else aimed


def default_name(number: int) -> str:
    return f"Agent {number}"
