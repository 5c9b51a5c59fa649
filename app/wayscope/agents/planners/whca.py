"""Windowed HCA*: agents cooperate only for the next few ticks, walk half of those, and plan again."""

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Route, Solution
from wayscope.agents.distance_table import UNREACHED
from wayscope.agents.graph import NOBODY
from wayscope.agents.live.situation import Moves, Situation
from wayscope.agents.live.tables import MovingTables
from wayscope.agents.planners.prioritised_narration import WHCA_PSEUDOCODE, SearchedTurnStage
from wayscope.agents.planners.spacetime.low_level import SpaceTimeAStar
from wayscope.base.errors import some_names
from wayscope.base.parameters import Number
from wayscope.world.grid import Ints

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
        steps = self.next_steps()
        self._walked.append(steps)
        self._stage.note_walk()
        self.move_to(self.tick + steps.shape[1], steps[:, -1])

    def next_steps(self) -> Ints:
        """[agent, tick], for the first half of a window."""
        stride = max(1, self.window // 2)
        steps = np.repeat(self.here[:, None], stride, axis=1)
        for agent, route in self._plan_window().items():
            steps[agent] = route[np.minimum(np.arange(1, stride + 1), len(route) - 1)]
        return steps

    def move_to(self, tick: int, cells: Ints) -> None:
        self.tick, self.here = tick, cells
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


class WindowedStepper(WindowedRun):
    """It plans again when half of the window has been walked, or as soon as a goal has changed."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        context = situation.context
        tables = context.distance_tables(context.tick_graph, counts_hits=True)
        assert isinstance(tables, MovingTables)
        situation.aim(tables)
        self.tables, self._aims = tables, np.full(len(context.instance), NOBODY)
        super().__init__(context, int(context.params[WINDOW.name]))
        self._random = np.random.default_rng([context.seed, situation.tick])
        self._steps, self._expected = np.empty((len(context.instance), 0), np.int64), self.here

    def moves(self, redirected: Ints, kept_clear: Ints) -> Moves:
        situation, instance = self.situation, self.instance
        if len(redirected) or not self._steps.size or (self._expected != instance.starts).any():
            situation.aim(self.tables)
            aims = 2 * instance.goals + (instance.goals != situation.bearings.targets)
            for agent in np.flatnonzero(aims != self._aims).tolist():
                self.low_level.redirect(agent, has_table=not aims[agent] % 2)
                self._nearest[agent] = UNREACHED, 0
            self._aims = aims
            self.move_to(situation.tick, instance.starts.copy())
            self._steps = self.next_steps()
        self._expected, self._steps = self._steps[:, 0], self._steps[:, 1:]
        return Moves(self._expected.copy())

    def _way_left(self, agent: int) -> tuple[int, int]:
        return (0, 0) if self.instance.goals[agent] == self.here[agent] else super()._way_left(agent)

    def _turns(self) -> list[int]:
        """A chaser goes after its quarry, which would otherwise make way for it for ever."""
        quarries = self.situation.bearings.quarries
        turns, is_chased = (
            super()._turns(),
            np.isin(np.arange(len(quarries)), quarries[quarries != np.arange(len(quarries))]),
        )
        is_home = self.here == self.instance.goals
        return sorted(
            turns, key=lambda one: (1 if is_chased[one] else 3) if is_home[one] else 2 * (quarries[one] != NOBODY)
        )


WHCA = Planner(
    name="whca",
    title="Windowed HCA*",
    aliases=("WHCA*",),
    summary="HCA* for a few ticks ahead, planned again as they move. Those on their goals make way",
    scheme="cooperative",
    guarantee="no conflicts; the fewest trap hits and then the least weighted cost only within a window; may give up",
    source="Silver 2005",
    plan=plan,
    stepper=WindowedStepper,
    is_recorded=True,
    parameters=(WINDOW,),
)
