"""Windowed HCA*: agents cooperate only for the next few ticks, walk half of those, and plan again."""

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Route, Solution
from wayscope.agents.planners.prioritised_narration import WHCA_PSEUDOCODE, SearchedTurnStage
from wayscope.agents.planners.spacetime.low_level import SpaceTimeAStar
from wayscope.base.errors import some_names
from wayscope.base.parameters import Number

WINDOW = Number("window", "How many ticks ahead the agents cooperate", 16, 1, 1024, 64, whole=True)
TRAP_PATIENCE = 4  # rounds without getting nearer, after which an agent accepts a hit that it could put off for ever
ORDER_PATIENCE = 8  # rounds without progress, of which half are in the usual order and half in random ones
PATIENCE = 64  # rounds in which nobody gets nearer than ever before


def plan(context: PlanningContext) -> Solution:
    run = WindowedRun(context, int(context.params["window"]))
    try:
        while len(late := np.flatnonzero(run.here != context.instance.goals)):
            if run.rounds_since_progress > PATIENCE:
                names = some_names([context.instance.name(agent) for agent in late.tolist()])
                raise GaveUp(f"{names} stopped getting nearer: use a larger window, or auto")
            run.advance()
    except GaveUp as error:
        return Solution(run.routes(), "gave_up", str(error), stop_reason=error.stop_reason)
    return Solution(run.routes())


class WindowedRun:
    def __init__(self, context: PlanningContext, window: int) -> None:
        self.instance, self.window, self.low_level = context.instance, window, SpaceTimeAStar(context)
        self.tick = self.rounds_since_progress = 0
        self.here = self.instance.starts.copy()
        self.idle_rounds = np.zeros(len(self.instance), np.int64)
        self._nearest = [self._way_left(agent) for agent in range(len(self.instance))]
        self._last_on_goal = np.where(self.here == self.instance.goals, 0, -1)
        self._walked = [self.here[:, None]]
        self._random = np.random.default_rng(context.seed)
        self._stage = SearchedTurnStage(context, WHCA_PSEUDOCODE, window=window, walked=self._walked)

    def advance(self) -> None:
        stride = max(1, self.window // 2)
        steps = np.repeat(self.here[:, None], stride, axis=1)
        for agent, route in self._plan_window().items():
            steps[agent] = route[np.minimum(np.arange(1, stride + 1), len(route) - 1)]
        self._walked.append(steps)
        self._stage.note_walk()
        self.tick, self.here = self.tick + stride, steps[:, -1]
        self._last_on_goal[self.here == self.instance.goals] = self.tick
        self.rounds_since_progress += 1
        self.idle_rounds += 1
        for agent, nearest in enumerate(self._nearest):
            if (left := self._way_left(agent)) < nearest:
                self._nearest[agent], self.idle_rounds[agent], self.rounds_since_progress = left, 0, 0

    def routes(self) -> list[Route]:
        return list(np.hstack(self._walked))

    def _way_left(self, agent: int) -> tuple[int, int]:
        self.low_level.tables.cover(agent, self.here.item(agent))
        return self.low_level.rules_of(agent).bound.rest_from(self.here.item(agent))

    def _turns(self) -> list[int]:
        """Whoever was on its goal most lately goes last, and so makes way. If that leads nowhere, lots are drawn."""
        order = self.instance.order[np.argsort(self._last_on_goal[self.instance.order], kind="stable")]
        if self.rounds_since_progress % ORDER_PATIENCE >= ORDER_PATIENCE // 2:
            order = self._random.permutation(order)
        on_goal = (self.here == self.instance.goals)[order]
        return [*order[~on_goal].tolist(), *order[on_goal & ~self.instance.leaves[order]].tolist()]

    def _plan_window(self) -> dict[int, Route]:
        """An agent that is boxed in goes first instead. If it is boxed in again, it stands still before all others."""
        turns, reservations = self._turns(), self.low_level.reservations
        promoted: set[int] = set()
        standing: dict[int, Route] = {}
        while True:
            routes, boxed_in = dict(standing), []
            self._stage.begin_round(self.tick, standing)
            for agent, route in standing.items():
                reservations.reserve(agent, route, self.tick)
            for agent in turns:
                heeds_traps = bool(
                    self.idle_rounds[agent] < TRAP_PATIENCE or self.here[agent] == self.instance.goals[agent]
                )
                found = self.low_level.best_in_window(agent, self.here.item(agent), self.tick, self.window, heeds_traps)
                self._stage.note_turn(reservations, agent, found.route if found else None, heeds_traps)
                if found:
                    routes[agent] = found.route
                    reservations.reserve(agent, found.route, self.tick)
                else:
                    boxed_in.append(agent)
            for agent, route in routes.items():
                reservations.release(agent, route, self.tick)
            if not boxed_in:
                return routes
            standing |= {agent: self.here[[agent]] for agent in boxed_in if agent in promoted}
            turns = [agent for agent in dict.fromkeys(boxed_in + turns) if agent not in standing]
            promoted.update(boxed_in)


WHCA = Planner(
    name="whca",
    title="Windowed HCA*",
    aliases=("WHCA*",),
    summary="HCA* for a few ticks ahead, planned again as they move. Those on their goals make way",
    scheme="cooperative",
    guarantee="no conflicts; the fewest trap hits and then the least weighted cost only within a window; may give up",
    source="Silver 2005",
    plan=plan,
    is_recorded=True,
    parameters=(WINDOW,),
)
