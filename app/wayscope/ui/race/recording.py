"""One recorded race, made off the frame loop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from wayscope.agents.line_up import Entrant
from wayscope.agents.race import Race, judge, search_all
from wayscope.agents.race_difference import Difference, differences
from wayscope.draw.race_scene import Runner, runners_of
from wayscope.plugins.algorithms import SearchFault
from wayscope.search.driver import Budget
from wayscope.search.result import Result
from wayscope.search.solver import find_route
from wayscope.ui.method_form import as_watched
from wayscope.ui.standing_in import has_same_parts
from wayscope.ui.worker import Progress

Rules = tuple[float, float]  # the think rate and the trap penalty


@dataclass(frozen=True, eq=False)
class Recording:
    race: Race
    runners: list[Runner]
    differences: list[Difference]

    def fits(self, entrants: Sequence[Entrant]) -> bool:
        """Whether it can stand in, for the moment, for a recording of `entrants`."""
        if len(entrants) != len(self.runners):
            return False
        pairs = zip(self.race.line_up, entrants, strict=False)
        if not all(has_same_parts(racer.entrant.method, as_watched(entrant.method)) for racer, entrant in pairs):
            return False
        own, world = self.race.line_up[0].entrant.world, entrants[0].world
        return own.kinds.shape == world.kinds.shape and own.geometry == world.geometry

    def under(self, rules: Rules) -> "Recording":
        """The same searches, timed by other rules."""
        if rules == (self.race.think_rate, self.race.trap_penalty):
            return self
        racers = self.race.line_up
        race = judge([racer.entrant for racer in racers], [racer.result for racer in racers], *rules)
        return Recording(race, runners_of(race, [runner.replay for runner in self.runners]), self.differences)


def record(
    entrants: Sequence[Entrant], rules: Rules, time: float, budget: Budget, seed: int, progress: Progress
) -> Recording:
    """The runners are already at `time`: seeking far on a large map would cost the window a frame."""
    watched = [replace(entrant, method=as_watched(entrant.method)) for entrant in entrants]
    race = judge(watched, search_all(watched, progress.watching(budget), seed, True, _search), *rules)
    runners = runners_of(race)
    for runner in runners:
        runner.go_to(time)
    return Recording(race, runners, differences(race))


def _search(*question: Any, **more: Any) -> Result:
    try:
        return find_route(*question, **more)
    except SearchFault as fault:  # the racer is out, and the others go on
        return fault.result
