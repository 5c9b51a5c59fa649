"""A plan for many agents, with the same fields as the JSON of `wayscope run`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.agents.own_costs import least_weighted_costs
from wayscope.agents.planning_trace import PlanningTrace
from wayscope.base.parameters import Value
from wayscope.search.driver import Budget, StopReason
from wayscope.world.grid import Ints, movement_of
from wayscope.world.map import Map
from wayscope.world.scorer import Score

NOT_PUBLIC = ("log", "stop_reason", "failure")


class Tracks:
    """Where every agent is at any tick."""

    def __init__(self, paths: Sequence[Ints], leaves: NDArray[np.bool_]) -> None:
        """Each path is (n, 2), one cell a tick. After it the agent stays where it is, unless it `leaves`."""
        self.leaves = leaves
        self.last_ticks = np.array([len(path) - 1 for path in paths])
        self.end = int(self.last_ticks.max())
        self.all_cells = np.concatenate(paths)
        self.firsts = np.cumsum(self.last_ticks + 1) - self.last_ticks - 1

    def __len__(self) -> int:
        return len(self.leaves)

    def cells_at(self, ticks: Ints | int) -> Ints:
        """[agent, xy] for one tick, and [tick, agent, xy] for a column of ticks."""
        cells: Ints = self.all_cells.take(self.firsts + np.clip(ticks, 0, self.last_ticks), axis=0)
        return cells

    def present_at(self, ticks: Ints | int) -> NDArray[np.bool_]:
        return ~self.leaves | (ticks <= self.last_ticks)


@dataclass(frozen=True, eq=False)
class AgentPlan:
    """An agent that never arrives has None for `steps` and its two costs. Its other figures are for its path,
    which is as far as it got. A patrol never arrives, but has the costs of its walk.
    """

    name: str
    priority: int  # 1 goes first
    arrived: bool
    path: Ints = field(repr=False)  # (n, 2): one (x, y) a tick, up to its final arrival
    steps: int | None
    cost: float | None
    waits: int
    hits: int
    trap_hits: int
    weighted_cost: float | None
    resources: dict[str, float]
    goals_reached: int = 0  # its arrival, or each cell of a patrol


def agent_plan(
    name: str, priority: int, arrived: bool, path: Ints, hits: int, scored: Score, patrols: bool = False
) -> AgentPlan:
    cost, weighted = (scored.cost, scored.weighted_cost) if arrived or patrols else (None, None)
    steps = len(path) - 1 if arrived else None
    waits = int((path[1:] == path[:-1]).all(axis=1).sum())
    return AgentPlan(
        name,
        priority,
        arrived,
        path,
        steps,
        cost,
        waits,
        hits,
        scored.trap_hits,
        weighted,
        scored.resources,
        int(arrived),
    )


@dataclass(frozen=True, eq=False)
class Log:
    """What the window, the pictures and the Lab need of a plan."""

    world: Map
    tracks: Tracks
    hits: Ints  # rows of (tick, agent, the agent in its way), by tick
    conflicts: Ints  # rows of (tick, agent, other), by tick
    stranded: Ints  # the agents that walls cut off from their goals
    expanded: int = 0  # the nodes of all the searches that went into it
    budget: Budget = field(default_factory=Budget)  # for working out the lower bound
    trace: PlanningTrace | None = None  # if the planning was recorded
    reached: Ints | None = None  # with patrols or chases: rows of (tick, agent) for each goal reached, by tick


@dataclass(frozen=True, eq=False)
class Plan:
    status: str  # solved, deadlock, no_path or gave_up
    reason: str | None
    scheme: str
    planner: str  # the one that was used
    sum_of_costs: float | None
    makespan: int | None
    conflicts: int
    hits: int
    plan_ms: float
    agents: tuple[AgentPlan, ...] = field(repr=False)
    log: Log = field(repr=False)  # not public
    # Some of `plan_ms` was spent in plain Python, so it compares with no other time.
    interpreted: bool = field(default=False, kw_only=True)
    # The map's agent whose costs and rates were used, for agents that were given as pairs.
    agent: str | None = field(default=None, kw_only=True)
    notes: list[str] = field(default_factory=list, kw_only=True)  # such as the settings that its planner does not use
    stop_reason: StopReason | None = field(default=None, kw_only=True, repr=False)  # not public
    failure: str | None = field(
        default=None, kw_only=True, repr=False
    )  # not public: why a solved plan's planner gave up

    @property
    def movement(self) -> dict[str, Value | None]:
        return movement_of(self.log.world.geometry)

    @cached_property
    def weighted_cost(self) -> float | None:
        return None if self.sum_of_costs is None else float(sum(agent.weighted_cost or 0 for agent in self.agents))

    @cached_property
    def resources(self) -> dict[str, float]:
        names = [resource.name for resource in self.log.world.resources]
        return {name: float(sum(agent.resources.get(name, 0) for agent in self.agents)) for name in names}

    @cached_property
    def trap_hits(self) -> int:
        return sum(agent.trap_hits for agent in self.agents)

    @cached_property
    def goals_reached(self) -> int:
        return sum(agent.goals_reached for agent in self.agents)

    @cached_property
    def lower_bound(self) -> float | None:
        """No plan has a lower weighted cost. It takes a search for each agent, so it is worked out when first read."""
        return None if self.log.world.is_live else least_weighted_costs(self.log.world, self.log.budget)

    def with_names(self) -> "Plan":
        """As the user gets it: on a graph, its routes are lists of names."""
        if not self.log.world.network:
            return self
        spelled: Any = self.log.world.geometry.spelled
        return replace(self, agents=tuple(replace(agent, path=spelled(agent.path)) for agent in self.agents))

    def to_json(self) -> dict[str, Any]:
        derived = {
            name: getattr(self, name)
            for name in ("weighted_cost", "resources", "trap_hits", "lower_bound", "goals_reached")
        }
        agents = [_values_of(agent) | {"path": self.log.world.geometry.spelled(agent.path)} for agent in self.agents]
        return _values_of(self) | derived | {"movement": self.movement, "agents": agents}


def totals(agents: tuple[AgentPlan, ...]) -> tuple[float | None, int | None]:
    """The sum of costs and the makespan, if all but the patrols arrive."""
    if any(agent.cost is None for agent in agents):
        return None, None
    return float(sum(agent.cost or 0 for agent in agents)), max(
        len(agent.path) - 1 if agent.steps is None else agent.steps for agent in agents
    )


def _values_of(record: Plan | AgentPlan) -> dict[str, Any]:
    values = {one.name: getattr(record, one.name) for one in fields(record) if one.name not in NOT_PUBLIC}
    return {name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in values.items()}
