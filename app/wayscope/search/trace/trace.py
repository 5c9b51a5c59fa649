"""A search's recording, indexed so that it can be replayed in either direction."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.search.open_lists.supply import Supply
from wayscope.search.ranking import Ranking
from wayscope.search.trace.narration import REOPENING, EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import DISCARDED, EVENT_BYTES, Recorder
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Cell, Floats, Grid, Ints

NO_EVENT = -1
PLAIN = TraceView()
DISCARD = "discarded"  # the name of that kind of event


@dataclass(frozen=True, eq=False)
class Trace:
    narration: Narration
    view: TraceView
    ranking: Ranking
    shape: tuple[int, int]  # the map's height and width
    complete: bool  # False if recording stopped at its budget
    # One entry an event. A state is a cell's number.
    kinds: Ints
    states: Ints
    parents: Ints
    g: Floats
    h: Floats
    notes: Ints  # only of the events that the kernel annotated
    previous: Ints  # the event that last marked the same cell
    # `step_ends[k]` events have happened when k steps have.
    step_ends: Ints
    lists: Supply | None = None  # the open lists that it used, with their journals
    last_words: str = ""  # for the end, where the answer is not simply the route that was recorded
    grid: Grid = field(default_factory=Grid)  # which names its cells

    def cell(self, number: int) -> Cell:
        y, x = divmod(int(number), self.shape[1])
        return self.grid.cell_at(x, y)

    def __len__(self) -> int:
        return len(self.kinds)

    @property
    def nbytes(self) -> int:
        return len(self) * EVENT_BYTES

    @property
    def steps(self) -> int:
        return len(self.step_ends) - 1

    @cached_property
    def discards(self) -> Ints:
        """The events at which the open list threw an entry away."""
        return self._events_called(DISCARD)

    @cached_property
    def reopenings(self) -> Ints:
        """The events at which a closed cell was opened again."""
        return self._events_called(REOPENING)

    def _events_called(self, name: str) -> Ints:
        """A frame may ask this of millions of events, and comparing them is far quicker than looking each one up."""
        names = [kind.name for kind in self.narration.kinds]
        return np.flatnonzero(self.kinds == names.index(name)) if name in names else np.empty(0, np.int64)

    def marks(self, events: Ints | slice) -> Ints:
        return _mark_of_kind(self.narration)[self.kinds[events]]  # `take` would first widen every index

    def lines(self, events: Ints | slice) -> Ints:
        """The line of pseudocode on which each event ends."""
        return np.array([kind.line_steps[-1].line for kind in self.narration.kinds]).take(self.kinds[events])

    def ranks(self, events: Ints) -> Floats:
        return self.view.ranks(self, events)


def trace_of(
    recorder: Recorder, narration: Narration, ranking: Ranking, shape: tuple[int, int], view: TraceView = PLAIN
) -> Trace:
    size = int(recorder.size[0])
    kinds, states, parents = recorder.kinds[:size], recorder.states[:size], recorder.parents[:size]
    g, h, notes = recorder.g[:size], recorder.h[:size], recorder.notes[:size]
    if (discards := kinds == DISCARDED).any():
        kinds[discards], narration = len(narration.kinds), _with_discards(narration)
    previous = np.empty(size, np.int32)
    _link_events(_mark_of_kind(narration)[kinds], states, np.zeros(shape[0] * shape[1], np.int32), previous)
    begins_step = np.array([bool(kind.step_sentence) for kind in narration.kinds])
    step_ends = np.append(np.flatnonzero(begins_step[kinds]), size)
    return Trace(narration, view, ranking, shape, recorder.on, kinds, states, parents, g, h, notes, previous, step_ends)


def _with_discards(narration: Narration) -> Narration:
    line = max(kind.line_steps[-1].line for kind in narration.kinds if kind.mark == Mark.OPEN)
    line_step = PseudocodeStep(line, "The open list is full, so it <b>threw away {cell}</b>, its worst entry.")
    kind = EventKind(DISCARD, Mark.CLEARED, (line_step,), tally="<b>{count} thrown away</b>")
    return replace(narration, kinds=(*narration.kinds, kind))


def _mark_of_kind(narration: Narration) -> Ints:
    return np.array([kind.mark for kind in narration.kinds], np.uint8)


@kernel(steps=lambda marks, *_: len(marks))
def _link_events(marks: Ints, states: Ints, after_latest: Ints, previous: Ints) -> None:
    for event in range(len(states)):
        previous[event] = after_latest[states[event]] - 1
        if marks[event]:
            after_latest[states[event]] = event + 1
