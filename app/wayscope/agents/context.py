"""What a planner declares, is given, and answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wayscope.agents.distance_table import Distances, distances_of
from wayscope.agents.graph import AgentSpace, Graph, graph_of, whole_cost
from wayscope.agents.instance import Instance
from wayscope.base.compiled.clock import work_clock
from wayscope.base.limits import MEGABYTE
from wayscope.base.parameters import Parameter, Value
from wayscope.search.driver import Budget, StopReason, Unfinished, interruption
from wayscope.search.solver import find_route
from wayscope.search.space.grid import MOST_MOVES, ordered_for_lifo
from wayscope.world.grid import Ints
from wayscope.world.requirements import RestrictedEntry
from wayscope.world.scorer import WAIT_COST

Route = Ints  # cell numbers as int64, one a tick, from the agent's start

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
    began: float = field(default_factory=work_clock)
    work_done: int = 0
    _own_routes: dict[int, Route] = field(default_factory=dict)
    _table_bytes: int = 0
    _grace_ends: float | None = None

    @cached_property
    def graph(self) -> Graph:
        self.checkpoint(self.instance.world.kinds.size * (5 + 9 * len(self.instance.views)))
        return graph_of(self.instance)

    @cached_property
    def distances(self) -> Distances:
        distances = distances_of(self.instance, self.graph, self.checkpoint)
        self._table_bytes = distances.tables.nbytes
        return distances

    def space_for_lifo(self, view: int) -> AgentSpace:
        """For the searches in which the newest of equal nodes goes first."""
        space = self.graph.space_for(view)
        return space._replace(inner=ordered_for_lifo(space.inner, self.instance.world.geometry))

    def move_costs(self, view: int) -> tuple[int, int, int]:
        """In the graph's units: a straight and a diagonal move onto the cheapest terrain, and the most for any move."""
        world = self.instance.views[view]
        cheapest, highest = world.cost_range
        longest = world.diagonal if world.moves == MOST_MOVES else 1.0
        costs = cheapest, cheapest * world.diagonal, max(highest, WAIT_COST) * longest
        straight, diagonal, most = (whole_cost(cost, self.graph.units) for cost in costs)
        return straight, diagonal, most

    def own_route(self, agent: int) -> Route:
        """The route that its own algorithm finds, as if it were alone."""
        if agent not in self._own_routes:
            self.checkpoint()
            instance = self.instance
            world, method = instance.world_of(agent), instance.world.agents[agent].method
            ends = world.cell(instance.starts[agent]), world.cell(instance.goals[agent])
            cancel = self.budget.cancel if self._grace_ends is None else None
            budget = replace(self.budget, seconds=self._seconds_left(), cancel=cancel, on_progress=None)
            result = find_route(world, *ends, method, budget, seed=self.seed)
            if result.status != "found":
                self.checkpoint()
                raise GaveUp(f"the search of '{instance.name(agent)}' failed: {result.reason}", result.stop_reason)
            self.work_done += result.expanded
            self._own_routes[agent] = result.path @ np.array([1, world.width])
        return self._own_routes[agent]

    def checkpoint(self, bytes_held: int = 0, work: int = 0) -> None:
        """Call it every few milliseconds, and before taking much memory. `work` is the nodes since the last call."""
        budget = self.budget
        self.work_done += work
        if budget.on_progress:
            budget.on_progress(self.work_done)
        if bytes_held + self._table_bytes > budget.memory and self._grace_ends is None:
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

    def _seconds_left(self) -> float:
        reserve = min((1 - PLANNING_SHARE) * self.budget.seconds, MOST_GRACE_SECONDS)
        return (self._grace_ends or self.began + self.budget.seconds - reserve) - work_clock()


@dataclass(frozen=True, kw_only=True, eq=False)
class Planner(RestrictedEntry):
    scheme: str
    guarantee: str
    source: str
    plan: Callable[[PlanningContext], Solution]  # it may raise GaveUp
    parameters: tuple[Parameter, ...] = ()
    former_parameters: tuple[Parameter, ...] = ()  # a plug-in's, before it was reloaded: the open map may give them
    uses_own_routes: bool = False  # whether each agent's own algorithm has a say
