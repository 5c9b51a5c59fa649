"""What a planner declares, is given, and answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from wayscope.agents.distance_table import DistanceTables
from wayscope.agents.graph import AgentGraph, AgentSpace, graph_of
from wayscope.agents.instance import Instance
from wayscope.agents.planning_trace import PlanningTrace, Route, Stage
from wayscope.agents.tolls import LEAST, MEAN, Tolls, tolls_in_units, tolls_of
from wayscope.base.compiled.clock import work_clock
from wayscope.base.limits import MEGABYTE
from wayscope.base.parameters import Parameter, Value
from wayscope.search.algorithms.resources.multi_objective import MULTI_OBJECTIVE
from wayscope.search.driver import Budget, StopReason, Unfinished, interruption
from wayscope.search.solver import find_route
from wayscope.search.space.level import ordered_for_lifo
from wayscope.search.timed_nodes import common_cycle
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.requirements import (
    ONLY_FIXED_GOALS,
    Requirement,
    RestrictedEntry,
    needs_agents_of_one_cell,
    needs_fixed_goals,
)
from wayscope.world.resources.resource import periods_in

if TYPE_CHECKING:
    from wayscope.agents.live.situation import Situation, Stepper

__all__ = ["PLANNING_SHARE", "GaveUp", "Planner", "PlanningContext", "Route", "Solution"]

PLANNING_SHARE = 0.9  # of the time limit. The rest is for showing what becomes of a plan that failed
LEAST_GRACE_SECONDS, MOST_GRACE_SECONDS = 0.05, 1.0


class GaveUp(Unfinished):
    """A limit was reached, or the user cancelled. Its text is the reason."""


@dataclass(frozen=True)
class Solution:
    """A failed one may hold routes for some agents, or part of the way. It is then executed tick by tick."""

    routes: Sequence[Route | None] = ()  # in the map's order. An agent with None follows its own route
    status: str = "solved"  # or deadlock, gave_up, or no_path where it is proven that no plan exists
    reason: str = ""
    hits: Ints | None = None  # given if the routes have been executed already: see `Execution.hits`
    planner: str = ""  # the one that was used, if it is not the one that was asked
    stop_reason: StopReason | None = None


@dataclass
class PlanningContext:
    instance: Instance
    params: Mapping[str, Value]  # with the defaults filled in
    budget: Budget
    seed: int
    on_first_plan: Callable[[Solution], None] | None = None  # told of a plan that the planner goes on to improve
    trace: PlanningTrace | None = None  # if the planning is to be recorded
    weighs_resources: bool = False  # in the own routes too
    table_kind: type[DistanceTables] = DistanceTables
    began: float = field(default_factory=work_clock)
    work_done: int = 0
    _own_routes: dict[int, Route] = field(default_factory=dict)
    _tables: dict[tuple[int, bool], DistanceTables] = field(default_factory=dict)
    _grace_ends: float | None = None

    @cached_property
    def graph(self) -> AgentGraph:
        """For the planners that do not search ticks: a toll that changes with the tick is at its mean."""
        return self._new_graph(MEAN)

    @cached_property
    def tick_graph(self) -> AgentGraph:
        """For those that do: such a toll is at its least, and `tolls` has the rest."""
        return self._new_graph(LEAST) if self.toll_cycle > 1 else self.graph

    @cached_property
    def tolls(self) -> list[Tolls]:
        """For each view."""
        graph, views = self.tick_graph, self.instance.views
        least = graph.tolls.reshape(len(views), -1)
        if views[0].network and views[0].resources:  # a graph's are within the costs of its edges
            least = np.array(
                [tolls_in_units(view, LEAST if self.toll_cycle > 1 else MEAN, graph.units) for view in views]
            )
        return [tolls_of(view, own, graph.units) for view, own in zip(views, least, strict=True)]

    @cached_property
    def toll_cycle(self) -> int:
        """After so many ticks, every toll repeats."""
        return common_cycle(period for view in self.instance.views for period in periods_in(view.resources))

    def distance_tables(self, graph: AgentGraph, counts_hits: bool = False) -> DistanceTables:
        """With `counts_hits`, a trap that is always armed costs more than any way round it."""
        key = id(graph), counts_hits and bool(len(self.instance.world.traps.lasting_cells))
        if key not in self._tables:
            self._tables[key] = self.table_kind(self.instance, graph, key[1], self.checkpoint)
        return self._tables[key]

    def keep_tables(self, tables: DistanceTables) -> None:
        """Use these for `graph`, and make any others again."""
        self._tables = {(id(self.graph), False): tables}

    def space_for_lifo(self, graph: AgentGraph, view: int) -> AgentSpace:
        """For the searches in which the newest of equal nodes goes first."""
        space = graph.space_for(view)
        return space._replace(inner=ordered_for_lifo(space.inner, self.instance.world.geometry))

    def add_stage(self, stage: Stage, agents: Ints | None = None) -> None:
        """Add to the trace, if there is one. `agents` are those that the stage numbers from 0, if not all."""
        if self.trace is not None:
            self.trace.add(stage, np.arange(len(self.instance)) if agents is None else agents)

    def renew(self, budget: Budget) -> None:
        """Begin a new budget, to repeat one of the searches after the planning has ended."""
        self.budget, self.began, self._grace_ends = budget, work_clock(), None

    def own_route(self, agent: int) -> Route:
        """The route that its own algorithm finds, as if it were alone."""
        if agent not in self._own_routes:
            if (route := self.search_route(agent)) is None:
                raise GaveUp(f"the search of '{self.instance.name(agent)}' found no route")
            self._own_routes[agent] = route
        return self._own_routes[agent]

    def search_route(self, agent: int) -> Route | None:
        """The same, searched afresh; or None if there is no route."""
        self.checkpoint()
        instance = self.instance
        world, method = instance.world_of(agent), own_method(instance.world, agent, self.weighs_resources)
        ends = world.cell(instance.starts[agent]), world.cell(instance.goals[agent])
        cancel = self.budget.cancel if self._grace_ends is None else None
        budget = replace(self.budget, seconds=self._seconds_left(), cancel=cancel, on_progress=None)
        result = find_route(world, *ends, method, budget, seed=self.seed) if all(map(world.is_free, ends)) else None
        if result and result.status == "gave_up":
            self.checkpoint()
            raise GaveUp(f"the search of '{instance.name(agent)}' failed: {result.reason}", result.stop_reason)
        self.work_done += result.expanded if result else 0
        return result.path @ np.array([1, world.width]) if result and len(result.path) else None

    def checkpoint(self, bytes_held: int = 0, work: int = 0) -> None:
        """Call it every few milliseconds, and before taking much memory. `work` is the nodes since the last call."""
        budget = self.budget
        self.work_done += work
        if budget.on_progress:
            budget.on_progress(self.work_done)
        for tables in self._tables.values():
            bytes_held += tables.bytes_held()
        if bytes_held > budget.memory and self._grace_ends is None:
            raise GaveUp(f"the memory budget of {budget.memory / MEGABYTE:g} MB ran out", StopReason.MEMORY)
        if self._grace_ends is None and (reason := interruption(budget, self.began)):
            raise GaveUp(str(reason), reason.stop_reason)
        if self._seconds_left() <= 0:
            raise GaveUp(f"the time limit of {budget.seconds:g} s ran out", StopReason.TIME_LIMIT)

    def grant_grace(self) -> None:
        """Allow a little time, even after a cancel, to finish a failed attempt."""
        cancelled = self.budget.cancel is not None and self.budget.cancel.is_set()
        left = self.began + self.budget.seconds - work_clock()
        self._grace_ends = work_clock() + max(min(left, MOST_GRACE_SECONDS) if cancelled else left, LEAST_GRACE_SECONDS)

    def _new_graph(self, which_tolls: str) -> AgentGraph:
        world, views = self.instance.world, len(self.instance.views)
        self.checkpoint(world.kinds.size * (5 + (25 if world.resources else 9) * views))
        return graph_of(self.instance, which_tolls)

    def _seconds_left(self) -> float:
        reserve = min((1 - PLANNING_SHARE) * self.budget.seconds, MOST_GRACE_SECONDS)
        return (self._grace_ends or self.began + self.budget.seconds - reserve) - work_clock()


def own_method(world: Map, agent: int, weighs_resources: bool) -> SolverConfig:
    """Under a planner that weighs resources, so does the search of an agent that has chosen none."""
    method = world.agents[agent].method
    if weighs_resources and world.resources and not (method.algorithm or method.params):
        return replace(method, algorithm=MULTI_OBJECTIVE.name)
    return method


@dataclass(frozen=True, kw_only=True, eq=False)
class Planner(RestrictedEntry):
    scheme: str
    guarantee: str
    source: str
    plan: Callable[[PlanningContext], Solution]  # it may raise GaveUp
    requires: tuple[Requirement, ...] = (needs_agents_of_one_cell,)
    parameters: tuple[Parameter, ...] = ()
    former_parameters: tuple[Parameter, ...] = ()  # a plug-in's, before it was reloaded: the open map may give them
    uses_own_routes: bool = False  # whether each agent's own algorithm has a say
    is_recorded: bool = False  # whether it adds its steps to a trace
    ignores_priority: str = ""  # why, if it does: the end of a sentence that begins with its name
    stepper: Callable[["Situation"], "Stepper"] | None = None  # if it can plan a tick at a time

    def __post_init__(self) -> None:
        if self.stepper is None and needs_fixed_goals not in self.requires:
            object.__setattr__(self, "requires", (*self.requires, needs_fixed_goals))

    def why_not_live(self) -> str:
        return "" if self.stepper else ONLY_FIXED_GOALS.format(self.name)
