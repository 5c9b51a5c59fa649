"""Keeps a recorded race up to date with the map, and its runners at the timeline's position."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any

from wayscope.base.errors import WayscopeError
from wayscope.draw.scenes.race import MOST_SHOWN, Runner, runners_of
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.plugins.algorithms import SearchFault
from wayscope.races.difference import Difference, differences
from wayscope.races.line_up import Entrant, line_up, races_its_agents
from wayscope.races.race import THINK_RATE, TRAP_PENALTY, Race, judge, rules_of, search_all
from wayscope.search.driver import Budget
from wayscope.search.node_pool import POOL
from wayscope.search.result import Result
from wayscope.search.solver import find_route
from wayscope.ui.panels.solver_form import as_watched
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.playhead import INSTANT, Playhead
from wayscope.ui.workspaces.workspace import has_same_parts
from wayscope.world.map import Map

Rules = tuple[float, float]  # the think rate and the trap penalty


@dataclass(frozen=True, eq=False)
class RaceRecording:
    race: Race
    runners: list[Runner]
    differences: list[Difference]

    def fits(self, entrants: Sequence[Entrant]) -> bool:
        """Whether this outdated race can stay on screen until the one for `entrants` is ready."""
        if len(entrants) != len(self.runners):
            return False
        pairs = zip(self.race.line_up, entrants, strict=False)
        if not all(has_same_parts(racer.entrant.method, as_watched(entrant.method)) for racer, entrant in pairs):
            return False
        own, world = self.race.line_up[0].entrant.world, entrants[0].world
        return own.kinds.shape == world.kinds.shape and own.geometry == world.geometry

    def under(self, rules: Rules) -> "RaceRecording":
        """The same searches, timed by other rules."""
        if rules == (self.race.think_rate, self.race.trap_penalty):
            return self
        racers = self.race.line_up
        race = judge([racer.entrant for racer in racers], [racer.result for racer in racers], *rules)
        return RaceRecording(race, runners_of(race, [runner.replay for runner in self.runners]), self.differences)


def record(
    entrants: Sequence[Entrant], rules: Rules, time: float, budget: Budget, seed: int, progress: Progress
) -> RaceRecording:
    """Run and record a race, and seek to `time`. Seeking is done here as it is too slow for a frame on a large map."""
    watched = [replace(entrant, method=as_watched(entrant.method)) for entrant in entrants]
    race = judge(watched, search_all(watched, progress.watching(budget), seed, True, _search), *rules)
    POOL.release_after(max(racer.expanded for racer in race.racers))
    runners = runners_of(race)
    for runner in runners:
        runner.go_to(time)
    return RaceRecording(race, runners, differences(race))


def _search(*question: Any, **more: Any) -> Result:
    try:
        result = find_route(*question, **more)
    except SearchFault as fault:  # the racer is out, and the others go on
        result = fault.result
    return replace(result, trace=result.trace and replace(result.trace, lists=None))  # a race draws no open list


CLOCK_SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 64, 256, 1024, 4096, INSTANT)
STEP_SPEEDS = (1, 2, 5, 10, 20, 50, 200, 2000, 50_000, INSTANT)
USUAL_CLOCK_SPEED = 4
USUAL_RULES: Rules = THINK_RATE.default, TRAP_PENALTY.default


def _needs_new_searches(old: Map, new: Map) -> bool:
    """Whether the map has changed in more than the race's rules, which only change the timing."""
    names = [one.name for one in fields(Map) if one.name != "settings"]
    return old.settings.racers != new.settings.racers or any(getattr(old, n) is not getattr(new, n) for n in names)


class RaceSession:
    """The race that is shown. Its timeline counts ticks, or expansions while two searches are compared."""

    def __init__(self) -> None:
        self.background: BackgroundValue[RaceRecording] = BackgroundValue()
        self.clock = Playhead("tick", CLOCK_SPEEDS, USUAL_CLOCK_SPEED, glides=True)
        self.steps = Playhead("expansion", STEP_SPEEDS, 5)
        self.rules = USUAL_RULES
        self.entrants: tuple[Entrant, ...] = ()
        self.recording: RaceRecording | None = None
        self.refusal = ""
        self.chosen = 0  # the racer that is being set up, or followed on the one map
        self.compared: tuple[int, int] | None = None
        self.editing = self.one_map = False
        self._asked: Map | None = None

    @property
    def playhead(self) -> Playhead:
        return self.steps if self.compared else self.clock

    @property
    def time(self) -> float:
        return int(self.steps.position) / self.rules[0] if self.compared else self.clock.position

    @property
    def on_stage(self) -> list[int]:
        """The indices of the racers that are shown."""
        return list(self.compared or range(len(self.entrants)))

    @property
    def difference(self) -> Difference | None:
        found = self.recording.differences if self.recording else []
        return next((one for one in found if one.pair == self.compared), None)

    def runner(self, index: int) -> Runner | None:
        """A racer's runner, or None until its first search is ready."""
        return self.recording.runners[index] if self.recording and index < len(self.entrants) else None

    def agent_of(self, world: Map, index: int) -> int:
        """The agent whose start and goal a racer uses."""
        return index if races_its_agents(world) else 0

    def reset(self) -> None:
        self.rules = USUAL_RULES
        self.background.clear()
        self.recording = self.compared = self._asked = None
        self.entrants = ()
        self.refusal = ""
        self.chosen = 0
        self.editing = False
        self.clock.seek(0)
        self.clock.set_end(0)

    def follow(self, state: AppState) -> None:
        self.rules = rules_of(state.world)
        asked = self._asked
        try:
            if asked is None or _needs_new_searches(asked, state.world):
                self._request(state)
            fresh = self.background.collect() or self.recording
        except WayscopeError as error:
            self.background.clear()
            fresh = None
            self.refusal = str(error)
            self.compared = None
        fresh = fresh.under(self.rules) if fresh and fresh.fits(self.entrants) else None
        if fresh and fresh is not self.recording:
            self._show(fresh)
        self.recording = fresh
        state.selection.select_agent(self.agent_of(state.world, self.chosen))
        for runner in fresh.runners if fresh else []:
            runner.go_to(self.time, search_only=self.compared is not None)

    def drop_if_large(self, state: AppState) -> None:
        """It is made again when it is next shown."""
        traces = [racer.result.trace for racer in self.recording.race.line_up] if self.recording else []
        if state.is_too_large_to_keep(sum(trace.nbytes for trace in traces if trace)):
            self.background.clear()
            self.recording = self._asked = None

    def compare(self, difference: Difference) -> None:
        self.compared = difference.pair
        self.editing = False
        self.clock.playing = False
        self.chosen = self.chosen if self.chosen in difference.pair else difference.pair[0]
        self._measure_steps()
        self.steps.seek(difference.step)

    def stop_comparing(self) -> None:
        self.clock.seek(self.time)
        self.compared = None

    def step_by_expansion(self, direction: int) -> None:
        if self.compared:
            self.steps.step(direction)
        else:
            done = round(self.clock.position * self.rules[0], 6)
            self.clock.seek((math.floor(done) + 1 if direction > 0 else math.ceil(done) - 1) / self.rules[0])

    def _request(self, state: AppState) -> None:
        self.drop_if_large(state)
        world = self._asked = state.world
        count = len(self.entrants)
        self.entrants = ()
        if not world.agents:
            raise WayscopeError("there is no start or goal yet: choose the Agent tool, and drag from one to the other")
        self.entrants = line_up(
            world.changed(agents=world.agents[:MOST_SHOWN], racers=world.settings.racers[:MOST_SHOWN])
        )
        if len(self.entrants) != count:
            self.chosen = min(self.chosen, len(self.entrants) - 1)
            self.compared = None
        time = math.inf if self.playhead.end and self.playhead.at_end else self.time
        self.background.submit(partial(record, self.entrants, self.rules, time, state.budget, state.seed))

    def _show(self, recording: RaceRecording) -> None:
        if not self.clock.end:  # the first race on this map
            self.clock.choose_speed(recording.race.duration, USUAL_CLOCK_SPEED)
        at_difference = self.difference is not None and self.difference.step == self.steps.position
        self.recording = recording
        self.refusal = ""
        self.clock.set_end(recording.race.duration)
        self._measure_steps()
        if at_difference and self.difference:
            self.steps.seek(self.difference.step)

    def _measure_steps(self) -> None:
        runners = filter(None, map(self.runner, self.on_stage))
        self.steps.set_end(max((runner.racer.expanded for runner in runners), default=0))
