"""Breakpoints: cells at which play stops when they are opened, closed or improved."""

from typing import NamedTuple

import numpy as np

from wayscope.base.prose import Prose, prose
from wayscope.explain.happenings import CLOSED, events_at, steps_of
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import event_values
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Cell, Ints


class Breakpoint(NamedTuple):
    cell: Cell
    happening: str


class Breakpoints:
    """The breakpoints that are set. They refer to cells, not to events, so they still apply to the next search."""

    def __init__(self) -> None:
        self.all: list[Breakpoint] = []
        self._trace: Trace | None = None
        self._events: dict[Breakpoint, Ints] = {}

    def toggle(self, point: Breakpoint) -> bool:
        """Set or remove a breakpoint, and return whether it is now set."""
        was_set = point in self.all
        self.all = [one for one in self.all if one != point] if was_set else [*self.all, point]
        return not was_set

    def clear(self) -> None:
        self.all = []
        self._trace = None
        self._events = {}

    def events(self, trace: Trace, point: Breakpoint) -> Ints:
        """The events of `trace` that trigger this breakpoint."""
        if trace is not self._trace:
            self._trace = trace
            self._events = {}
        if point not in self._events:
            x, y = point.cell
            height, width = trace.shape
            is_on_map = x < width and y < height
            self._events[point] = events_at(trace, y * width + x, point.happening) if is_on_map else np.empty(0, int)
        return self._events[point]

    def first_between(self, trace: Trace, first: int, end: int) -> tuple[int, Breakpoint] | None:
        """The first event in `range(first, end)` that triggers a breakpoint, with that breakpoint."""
        ahead = ((self.events(trace, point), point) for point in self.all)
        hits = [(int(event), point) for events, point in ahead for event in events[events >= first][:1] if event < end]
        return min(hits, default=None)

    def why_unreachable(self, replay: Replay, point: Breakpoint) -> Prose:
        """Why playing on would never stop at this breakpoint. Empty if it would."""
        trace = replay.trace
        events = self.events(replay.trace, point)
        if len(events) and events[-1] >= replay.events_done:
            return ()
        if len(events):
            step = int(steps_of(trace, events)[-1])
            words = f"was {{what}} at expansion {step:,}, which is past."
            if step:
                words += " Go back and play to stop there."
        elif trace.complete:
            words = "is never {what} in this search. The breakpoint stays, in case an edit changes that."
        else:
            words = "is not {what} before the recording ends, where it outgrew trace_mb."
        return prose("<b>{cell}</b> " + words, cell=point.cell, what=point.happening)


def go_to_event(replay: Replay, event: int) -> None:
    """Move the replay to the last line of pseudocode that `event` runs."""
    replay.line_step = event, len(replay.kind(event).line_steps) - 2
    replay.move_by_line(1)


def why_stopped(replay: Replay, event: int, point: Breakpoint) -> Prose:
    values = event_values(replay, event)
    has_parent = replay.trace.parents[event] >= 0
    way = ", by way of {parent}" if has_parent and point.happening != CLOSED else ""
    words = "<b>Breakpoint:</b> expansion {step:,} {what} <b>{cell}</b>, with {rank} = {f}" + way + "."
    return prose(words, step=replay.step, what=point.happening, rank=replay.trace.narration.rank, **values)
