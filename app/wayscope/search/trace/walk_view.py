"""Shows an agent that walks as it searches: where it stands, the way it came, and what it has not seen."""

from functools import cached_property

import numpy as np

from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import Figures, FogMask, Lines, TraceView
from wayscope.world.grid import Ints

PLAN_KEY = ("line", "accent_text", "Plan")
MOST_LINKS = 2000


def plan_lines(plan: Ints) -> list[Lines]:
    """The way that the agent means to go, from where it stands."""
    plan = plan[:MOST_LINKS]
    return [Lines(np.column_stack([plan[:-1], plan[1:]]), "accent_text", 2.5)] if len(plan) > 1 else []


class WalkView(TraceView):
    """The trace has an event of one of the kinds `moves` for each tick of `walk`."""

    expansions: tuple[int, ...]
    generations: tuple[int, ...]
    moves: tuple[int, ...]

    def __init__(self, walk: Ints, seen_at: Ints) -> None:
        self.walk, self.seen_at = walk, seen_at
        self.trace: Trace

    def tick(self, replay: Replay) -> int:
        return int(np.searchsorted(self._events[2], replay.events_done))

    def fog_mask(self, tick: int) -> FogMask | None:
        return FogMask(self.seen_at.reshape(self.trace.shape), tick) if len(self.seen_at) else None

    def figures(self, replay: Replay) -> Figures:
        tick = self.tick(replay)
        return Figures(walker=int(self.walk[tick]), fog_mask=self.fog_mask(tick))

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return self.walk[: self.tick(replay) + 1]

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return [("Moves made", f"{self.tick(replay):,}")]

    def counts(self, replay: Replay) -> tuple[int, int]:
        expanded, generated, _ = (int(np.searchsorted(events, replay.events_done)) for events in self._events)
        return expanded, generated

    @cached_property
    def _events(self) -> list[Ints]:
        groups = self.expansions, self.generations, self.moves
        return [np.flatnonzero(np.isin(self.trace.kinds, kinds)) for kinds in groups]
