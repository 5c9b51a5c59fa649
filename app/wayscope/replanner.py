"""The public way to change cells and solve again, keeping what the last search found."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from wayscope.api import agent_called, checked_map
from wayscope.base.errors import WayscopeError, listed, quoted
from wayscope.base.limits import MAX_COST, MIN_COST, TIME_LIMIT_SECONDS
from wayscope.base.parameters import as_number
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, checked_method
from wayscope.search.driver import Budget, read_time_limit
from wayscope.search.problem import RepairMemory
from wayscope.search.result import Result
from wayscope.search.solver import find_route, free_cell_for
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST, kinds_for_costs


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
        if not isinstance(costs, Mapping):
            raise WayscopeError(f"costs must be a dict from cells (x, y) to costs, not {quoted(costs)}")
        world = self._world
        checked = dict(self._checked(cell, cost) for cell, cost in costs.items())
        cells = np.array([world.number(cell) for cell in checked], np.int64)
        values, places = np.unique(list(checked.values()), return_inverse=True)
        known, kinds = np.unique(world.legend.costs, return_index=True)
        if np.isin(values, known).all():
            self._world = world.with_kinds(cells, kinds[np.searchsorted(known, values)][places])
        else:
            all_costs = world.costs.copy()
            all_costs.ravel()[cells] = values[places]
            new_kinds, legend = kinds_for_costs(all_costs)
            self._world = world.changed(kinds=new_kinds, legend=legend)

    def move_to(self, cell: object) -> None:
        """Make any free cell the start. `dstar-lite` keeps its search, and `lpa` begins afresh."""
        self._start = free_cell_for(self._agent, self._world, cell, "the start")

    def solve(self, *, time_limit: float = TIME_LIMIT_SECONDS) -> Result:
        """The best route as things are now. Its counts are those of this repair alone."""
        budget = Budget(read_time_limit(time_limit))
        return find_route(
            self._world, self._start, self._goal, self._method, budget, memory=self._memory, agent=self._agent
        )

    def _checked(self, given: object, given_cost: object) -> tuple[Cell, float]:
        cell, cost = self._world.cell_on_map(given, "the changed cell"), as_number(given_cost) or WALL_COST
        if not (MIN_COST <= cost <= MAX_COST or cost == WALL_COST):
            span = f"a number from {MIN_COST:g} to {MAX_COST:g}, or 0 or inf for a wall"
            raise WayscopeError(f"the cost of cell {cell} must be {span}, not {quoted(given_cost)}")
        if cost == WALL_COST and cell in (self._start, self._goal):
            raise WayscopeError(f"the {'start' if cell == self._start else 'goal'} {cell} cannot become a wall")
        return cell, cost
