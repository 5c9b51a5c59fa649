"""The public way to change cells and solve again, keeping what the last search found."""

from collections.abc import Mapping
from typing import Any

from wayscope.api import agent_called, checked_map
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.limits import TIME_LIMIT_SECONDS
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, checked_method
from wayscope.search.driver import Budget, read_time_limit
from wayscope.search.problem import RepairMemory
from wayscope.search.result import Result
from wayscope.search.solver import find_route, free_cell_for
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map


class Replanner:
    """One trip across a map that changes. The map that it is given stays as it is.

    It has the terrain costs and rates of the map's first agent, or of the one named, as in `solve`.
    """

    def __init__(
        self, world: Map, start: object, goal: object, algorithm: str = "dstar-lite", *, agent: str | None = None
    ) -> None:
        self._agent = agent_called(checked_map(world), agent)
        self._world = world.as_seen_by(self._agent) if self._agent else world
        self._memory = RepairMemory()
        self._start = free_cell_for(self._agent, self._world, start, "the start")
        self._goal = free_cell_for(self._agent, self._world, goal, "the goal")
        self._method = checked_method(SolverConfig(algorithm))
        if not algorithm_of(self._method).repairs:
            able = listed([one.name for one in ALGORITHMS if one.repairs], "or")
            raise WayscopeError(f"{algorithm_of(self._method).name} cannot repair a search: use {able}")

    def set_costs(self, costs: Mapping[Any, float]) -> None:
        """Give each cell (x, y) its cost, where 0 or inf is a wall. If any is refused, none changes."""
        world = self._world.with_costs(costs)
        for role, cell in (("start", self._start), ("goal", self._goal)):
            if not world.unsized.is_free(cell):
                raise WayscopeError(f"the {role} {cell} cannot become a wall")
            world.free_cell(cell, f"the {role}")
        self._world = world

    def move_to(self, cell: object) -> None:
        """Make any free cell the start. `dstar-lite` keeps its search, and `lpa` begins afresh."""
        self._start = free_cell_for(self._agent, self._world, cell, "the start")

    def solve(self, *, time_limit: float = TIME_LIMIT_SECONDS) -> Result:
        """The best route as things are now. Its counts are those of this repair alone."""
        budget = Budget(read_time_limit(time_limit))
        return find_route(
            self._world, self._start, self._goal, self._method, budget, memory=self._memory, agent=self._agent
        ).with_names()
