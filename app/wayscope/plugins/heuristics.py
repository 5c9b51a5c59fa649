"""A plug-in's heuristic as an entry of the registry. Its estimates are checked, and then looked up in a table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NoReturn

import numpy as np

from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import PluginError
from wayscope.base.parameters import Value
from wayscope.plugins.entries import absence, arguments_for, naming
from wayscope.plugins.host import host_for
from wayscope.plugins.messages import Declared, Plugin, Request
from wayscope.search.driver import Budget, Unfinished
from wayscope.search.estimator import EstimateTable
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.space.fog import SIGHT
from wayscope.world.graphs.network import as_given
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map

LARGEST_ESTIMATE = 1e15
ONLY_TO_THE_GOAL = "a plug-in's heuristic estimates only the way to the goal"


def heuristic_entry(plugin: Plugin, declared: Declared) -> Heuristic:
    stand_in = _StandIn(plugin, declared)
    return Heuristic(
        **naming(plugin, declared),
        toward=stand_in.toward,
        away_from=_no_way_back,
        is_admissible=lambda _: False,
        knows_map=True,
        may_be_inconsistent=True,
        run=stand_in.run,
        refusal_of_params=stand_in.refusal,
        refusal_of_algorithm=_refusal_of,
    )


class _StandIn:
    """Asks the host for a table of estimates, which the compiled searches then look up."""

    def __init__(self, plugin: Plugin, declared: Declared) -> None:
        self._plugin, self._declared = plugin, declared

    def toward(self, world: Map, goal: Cell) -> EstimateTable:
        try:
            return self._table(world, goal, Budget())[0]
        except Unfinished as error:
            raise PluginError(str(error)) from None

    def run(self, algorithm: Algorithm, problem: SearchProblem) -> SearchOutcome:
        """Make the table and run the search. The time for the table counts as part of the search."""
        began = work_clock()
        try:
            table, seconds = self._table(problem.world, problem.goal, problem.budget)
        except Unfinished as error:
            return SearchOutcome(error.termination(work_clock() - began), np.empty(0, np.int64), 0, 0, 0, None)
        heuristic = replace(problem.heuristic, toward=lambda *_: table)
        outcome = algorithm.run(replace(problem, heuristic=heuristic, budget=problem.budget.after(seconds)))
        outcome.ending.seconds += seconds
        return outcome

    def refusal(self, params: Mapping[str, Value]) -> str:
        if params.get(SIGHT.name):
            return "a plug-in's heuristic sees the map that fog hides: use the heuristic auto, or set sight to 0"
        return absence(self._plugin, self._declared)

    def _table(self, world: Map, goal: Cell, budget: Budget) -> tuple[EstimateTable, float]:
        plugin, declared = self._plugin, self._declared
        request = Request(
            declared.kind,
            declared.name,
            (world, as_given(world.cell_on_map(goal, "the goal"))),
            arguments_for(plugin, declared, {}),
        )
        with host_for(plugin) as host:
            reply = host.call(request, budget, declared.place)
        if reply.fault:
            raise PluginError(reply.fault, reply.traceback)
        if reply.stopped:
            raise Unfinished(reply.stopped, reply.stop_reason)
        return EstimateTable(_checked(reply.value, world, declared).ravel()), reply.seconds


def _checked(given: Floats, world: Map, declared: Declared) -> Floats:
    """Check the estimates, ignoring those of walls. An infinite one is replaced by the largest finite one."""
    estimates = np.where(np.isfinite(world.costs), given, 0.0) + 0.0  # the open list would put -0.0 out of order
    is_infinite = estimates == np.inf
    wrong = ~((estimates >= 0) & (estimates <= LARGEST_ESTIMATE) | is_infinite)
    if wrong.any():
        y, x = np.argwhere(wrong)[0]
        cell = world.geometry.cell_at(int(x), int(y))
        words = f"gives {estimates[y, x]:g} for {cell}: an estimate is from 0 to {LARGEST_ESTIMATE:g}, or inf"
        raise PluginError(f"{declared.place}: the heuristic '{declared.name}' {words}")
    estimates[is_infinite] = estimates[~is_infinite].max(initial=0.0)
    return estimates


def _refusal_of(algorithm: Algorithm) -> str:
    if algorithm.bidirectional or algorithm.hierarchical:
        return f"{algorithm.name} needs estimates to other cells too, and {ONLY_TO_THE_GOAL}: use the heuristic auto"
    if algorithm.repairs:
        return f"{algorithm.name} needs consistent estimates, which a plug-in cannot promise: use the heuristic auto"
    return ""


def _no_way_back(_world: Map, _start: Cell) -> NoReturn:
    raise PluginError(ONLY_TO_THE_GOAL)
