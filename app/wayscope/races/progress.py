"""Where a racer is at any time on the race's clock: thinking, moving, stunned, or done."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wayscope.races.race import Race, Racer
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import step_costs, trap_hit_ticks

Phase = Literal["thinking", "travelling", "stunned", "arrived", "out"]

SLACK = 1 + 1e-12  # a time worked out from a count of expansions must give that count back


@dataclass(frozen=True)
class RacerState:
    phase: Phase
    expanded: int
    moves: float = 0.0  # between two cells it has a fraction
    hits: int = 0
    stun_left: float = 0.0


@dataclass(frozen=True, eq=False)
class RacerTimeline:
    racer: Racer
    think_rate: float
    arrivals: Floats  # for each cell of the path, when the racer reaches it
    departures: Floats  # and when it can go on
    hit_moves: Ints

    @property
    def stuns(self) -> list[tuple[float, float]]:
        return list(zip(self.arrivals[self.hit_moves].tolist(), self.departures[self.hit_moves].tolist(), strict=True))

    def at(self, time: float) -> RacerState:
        racer, late = self.racer, time * SLACK
        if late < racer.thinking:
            return RacerState("thinking", int(late * self.think_rate))
        if racer.finish is None:
            return RacerState("out", racer.expanded)
        if late >= racer.finish:
            return RacerState("arrived", racer.expanded, len(racer.path) - 1, len(self.hit_moves))
        move = int(np.searchsorted(self.arrivals, late, "right")) - 1
        hits, left = int(np.searchsorted(self.hit_moves, move, "right")), float(self.departures[move])
        if late < left:
            return RacerState("stunned", racer.expanded, move, hits, left - time)
        share = max(time - left, 0) / float(self.arrivals[move + 1] - left)
        return RacerState("travelling", racer.expanded, move + share, hits)


def timeline_of(race: Race, racer: Racer) -> RacerTimeline:
    if racer.finish is None:
        return RacerTimeline(racer, race.think_rate, np.empty(0), np.empty(0), np.empty(0, np.int64))
    world, path = racer.entrant.world, racer.path
    moving, hit_moves = np.append(0.0, step_costs(world, path)), trap_hit_ticks(world, path)
    if racer.travel:  # an any-angle route costs less than the walk along it, so all its moves are quicker
        moving *= racer.travel / moving.sum()
    stunned = np.zeros(len(path))
    stunned[hit_moves] = race.trap_penalty
    departures = racer.thinking + np.cumsum(moving + stunned)
    departures[-1] = racer.finish  # exactly, whatever the sum's rounding
    return RacerTimeline(racer, race.think_rate, departures - stunned, departures, hit_moves)
