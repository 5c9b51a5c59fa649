"""The part that writes a search's events into columns as the kernel runs."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.world.grid import Floats, Ints

EVENT_BYTES = 33  # the six columns, and the trace's index
FIRST_CAPACITY = 1 << 14

DISCARDED = 255  # a kind of event that any loop may record: its open list threw the state away

# Events that change nothing are most of a trace, and nobody steps line by line through more than this many.
DETAILED_EVENTS = 200_000


@part
class Recorder(NamedTuple):
    on: bool
    size: Ints  # one element, so that a kernel can change it
    kinds: Ints
    states: Ints
    parents: Ints
    g: Floats
    h: Floats
    notes: Ints

    def note(self, kind: int, state: int, parent: int, g: float, h: float) -> None:
        if self.on:
            event = u(self.size[0])
            self.kinds[event], self.states[event], self.parents[event] = kind, state, parent
            self.g[event], self.h[event] = g, h
            self.size[0] += 1

    def annotate(self, value: int) -> None:
        """Keep one more number with the last event, such as a tick or the cell that was in the way."""
        if self.on:
            self.notes[u(self.size[0] - 1)] = value

    def wants_detail(self) -> bool:
        return bool(self.on and self.size[0] < DETAILED_EVENTS)

    def has_room(self, count: int) -> bool:
        return bool(not self.on or self.size[0] + count <= len(self.kinds))


def new_recorder(capacity: int = FIRST_CAPACITY) -> Recorder:
    kinds, g, h = np.empty(capacity, np.uint8), np.empty(capacity), np.empty(capacity)
    states, parents, notes = (np.empty(capacity, np.int32) for _ in range(3))
    return Recorder(capacity > 0, np.zeros(1, np.int64), kinds, states, parents, g, h, notes)


NOT_RECORDING = new_recorder(0)


def with_room_for(recorder: Recorder, events: int, most_bytes: int) -> Recorder:
    while not recorder.has_room(events):
        recorder = _with_more_room(recorder, most_bytes)
    return recorder


def _with_more_room(recorder: Recorder, most_bytes: int) -> Recorder:
    """A larger recorder holding the same events; or, past the budget, the same one turned off."""
    capacity, size = min(4 * len(recorder.kinds), most_bytes // EVENT_BYTES), recorder.size[0]
    if capacity <= len(recorder.kinds):
        return recorder._replace(on=False)
    larger = new_recorder(capacity)._replace(size=recorder.size)
    for old, new in zip(recorder[2:], larger[2:], strict=True):
        new[:size] = old[:size]
    return larger
