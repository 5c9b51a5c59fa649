"""A tick at a time, for the planners in which each agent follows its own route, as if it were alone."""

from collections.abc import Callable

import numpy as np

from wayscope.agents.executor import Execution
from wayscope.agents.graph import NOWHERE
from wayscope.agents.live.situation import Moves, Situation
from wayscope.agents.planning_trace import Route
from wayscope.world.grid import Ints

DETOUR_TICKS = 8  # for which a chaser keeps to a detour, or it would turn back into what it is going round


class OwnRoutes:
    def __init__(
        self, situation: Situation, allows_conflicts: bool = False, repair: Callable[[Execution], Ints] | None = None
    ) -> None:
        """After each tick, `repair` may give agents other routes. It returns which."""
        self.situation, self.repair = situation, repair
        routes = [self._route_of(agent) for agent in range(len(situation.instance))]
        self.execution = Execution(situation.context, routes, allows_conflicts, keeps_history=False)
        self.execution.hits_in_a_row = situation.blocked_in_a_row.copy()
        self._is_outdated = np.zeros(len(routes), bool)
        self._detour_ends = np.zeros(len(routes), np.int64)
        self._is_new = True

    def moves(self, redirected: Ints, kept_clear: Ints) -> Moves:
        situation, execution = self.situation, self.execution
        instance, bearings = situation.instance, situation.bearings
        self._is_outdated[redirected] |= not self._is_new
        self._is_new = False
        on_detour = (
            (situation.tick < self._detour_ends) & (bearings.quarries >= 0) & (instance.goals != instance.starts)
        )
        on_detour[np.setdiff1d(np.arange(len(instance)), execution.under_way)] = False
        is_elsewhere = execution.here != instance.starts
        for agent in np.flatnonzero(bearings.is_present & (is_elsewhere | (self._is_outdated & ~on_detour))).tolist():
            execution.reroute(agent, self._route_of(agent))
            self._is_outdated[agent] = False
        for agent in np.flatnonzero(~bearings.is_present & (execution.here != NOWHERE)).tolist():
            execution.reroute(agent, np.array([NOWHERE]))
        execution.here = np.where(bearings.is_present, instance.starts, NOWHERE)
        execution.advance()
        if self.repair:
            self._detour_ends[self.repair(execution)] = situation.tick + DETOUR_TICKS
        return Moves(np.where(execution.here == NOWHERE, instance.goals, execution.here), execution.blockers)

    def _route_of(self, agent: int) -> Route:
        instance = self.situation.instance
        is_there = instance.starts[agent] == instance.goals[agent]
        route = None if is_there else self.situation.context.search_route(agent)
        return instance.starts[[agent]] if route is None else route
