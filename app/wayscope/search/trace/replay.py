"""Any moment of a trace: what is open and closed, with which values and parents."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.search.ranking import lowest_first
from wayscope.search.trace.narration import EventKind, Mark
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.world.grid import Ints

# A cell's shade: unseen, open, or between them closed, the higher the later.
UNSEEN, OPEN = 0, 255
LATEST_CLOSED = 254


class Replay:
    """A cursor on a trace. It rests at the end of a step, or on a line of pseudocode within one."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.shades = np.zeros(trace.shape, np.uint8)
        self._after_latest = np.zeros(self.shades.size, np.int32)  # one past the cell's last event; 0 if it has none
        self.box = _box_round(trace)  # on a huge map, most cells need never be looked at
        self._marks = trace.marks(slice(None))
        self._applied = 0
        self._route = np.empty(1024, np.int64)
        self.step = 0
        self.line_step: tuple[int, int] | None = None  # an event, and a place among its lines
        self.go_to_step(0)

    def go_to_step(self, step: int) -> None:
        self.step, self.line_step = max(0, min(step, self.trace.steps)), None
        self._apply(int(self.trace.step_ends[self.step]))

    def move_by_line(self, direction: int) -> None:
        """Go one line of pseudocode forward (1) or back (-1)."""
        event, line_step = self.current_line_step
        line_step += direction
        if line_step < 0 and event > 0:
            event, line_step = event - 1, len(self.kind(event - 1).line_steps) - 1
        elif line_step >= len(self.kind(event).line_steps) and event + 1 < len(self.trace):
            event, line_step = event + 1, 0
        line_steps = self.kind(event).line_steps
        if 0 <= line_step < len(line_steps):
            self.step, self.line_step = int(np.searchsorted(self.trace.step_ends, event, "right")), (event, line_step)
            self._apply(event + (line_step >= self.acting_line_step(event)))

    def acting_line_step(self, event: int) -> int:
        """The place of the line on which the event marks its cell."""
        line_steps = self.kind(event).line_steps
        return next((place for place, one in enumerate(line_steps) if one.acts), len(line_steps) - 1)

    @contextmanager
    def at_step(self, step: int) -> Iterator[None]:
        """Look at another step, and come back."""
        before = self.step, self.line_step, self._applied
        self.go_to_step(step)
        try:
            yield
        finally:
            self.step, self.line_step, applied = before
            self._apply(applied)

    @property
    def current_line_step(self) -> tuple[int, int]:
        return self.line_step or (self._applied - 1, len(self.kind(self._applied - 1).line_steps) - 1)

    @property
    def events_done(self) -> int:
        return self._applied

    @property
    def at_end(self) -> bool:
        last = len(self.trace) - 1
        return self.current_line_step == (last, len(self.kind(last).line_steps) - 1)

    @property
    def line(self) -> int:
        """The lit line: between steps, that of the last event that changed something."""
        if self.line_step:
            return self.kind(self.line_step[0]).line_steps[self.line_step[1]].line
        events = self.events_of_step()
        # A step that only took its cell ends on its last test, and not on the `return` that it passed.
        changes = events[1:][self._marks[events[1:]] > 0]
        return int(self.trace.lines(changes if len(changes) else events)[-1])

    @property
    def current_event(self) -> int:
        """The event that closed the cell being expanded, or NO_EVENT."""
        first = int(self.trace.step_ends[self.step - 1]) if self.step else NO_EVENT
        return first if first < self._applied else NO_EVENT

    @property
    def latest_shade(self) -> int:
        return int(1 + self._applied * (LATEST_CLOSED - 1) // len(self.trace))

    def kind(self, event: int) -> EventKind:
        return self.trace.narration.kinds[int(self.trace.kinds[event])]

    def events_of_step(self) -> Ints:
        """The events of the current step that have happened."""
        return np.arange(self.trace.step_ends[self.step - 1] if self.step else 0, self._applied)

    def latest(self, cells: Ints) -> Ints:
        """The last event that marked each cell, or NO_EVENT."""
        return self._after_latest[cells] - 1

    def history(self, cell: int) -> list[int]:
        """The events that have marked `cell` so far, oldest first."""
        events = [int(self._after_latest[cell]) - 1]
        while events[-1] != NO_EVENT:
            events.append(int(self.trace.previous[events[-1]]))
        return events[-2::-1]

    def open_cells(self) -> Ints:
        (rows, columns), width = self.box, self.trace.shape[1]
        y, x = np.divmod(np.flatnonzero(self.shades[self.box] == OPEN), columns.stop - columns.start)
        cells: Ints = (y + rows.start) * width + x + columns.start
        return cells

    def open_count(self) -> int:
        return int(np.count_nonzero(self.shades[self.box] == OPEN))

    def generated_count(self) -> int:
        return int(np.count_nonzero(self.shades[self.box])) + len(self.discards()) + self.reopened_count()

    def reopened_count(self) -> int:
        return int(np.searchsorted(self.trace.reopenings, self._applied))

    def discards(self) -> Ints:
        """The events so far at which the open list threw an entry away."""
        return self.trace.discards[: np.searchsorted(self.trace.discards, self._applied)]

    def is_thrown_away(self, cells: Ints) -> Ints:
        """Whether the open list has thrown each cell away, and not been given it again."""
        latest, discards = self.latest(cells), self.discards()
        if not len(discards):
            return np.zeros(len(cells), bool)
        thrown: Ints = (latest != NO_EVENT) & (self.trace.kinds[latest] == self.trace.kinds[discards[0]])
        return thrown

    def next_open(self, count: int) -> Ints:
        """The last events of the `count` open cells that the open list would give next, in that order."""
        events = self.latest(self.open_cells())
        trace = self.trace
        order = lowest_first(trace.ranking, trace.g[events], trace.h[events], trace.states[events], events, count)
        return events[order]

    def route_to(self, cell: int) -> Ints:
        """The numbers of the cells from the start to `cell`, by the parents as they are now."""
        while (count := _follow_parents(self._after_latest, self.trace.parents, cell, self._route)) > len(self._route):
            self._route = np.empty(2 * count, np.int64)
        return self._route[:count][::-1].copy()

    def _apply(self, target: int) -> None:
        if target == self._applied:  # even an idle kernel lets go of the GIL, and a frame would wait to get it back
            return
        if target < self._applied - target:  # nearer to the beginning than to here
            self.shades[self.box], self._after_latest.reshape(self.trace.shape)[self.box], self._applied = UNSEEN, 0, 0
        trace = self.trace
        _seek(self._marks, trace.states, trace.previous, self._after_latest, self.shades.ravel(), self._applied, target)
        self._applied = target


def _box_round(trace: Trace) -> tuple[slice, slice]:
    """The rows and columns of the cells that are ever marked."""
    cells, width = trace.states[trace.marks(slice(None)) > 0], trace.shape[1]
    if not len(cells):
        return slice(0, 1), slice(0, 1)
    rows = slice(cells.min() // width, cells.max() // width + 1)
    cells %= width
    return rows, slice(cells.min(), cells.max() + 1)


@kernel(steps=lambda marks, *_: 10 * len(marks))
def _seek(marks: Ints, states: Ints, previous: Ints, after_latest: Ints, shades: Ints, now: int, target: int) -> None:
    """Redo or undo events until `target` of them have happened."""
    forward, per_event = target > now, (LATEST_CLOSED - 1) / len(marks)
    for count in range(abs(target - now)):
        event = now + count if forward else now - 1 - count
        if marks[event]:
            latest, cell = event if forward else previous[event], states[event]
            after_latest[cell] = latest + 1
            if latest == NO_EVENT or marks[latest] == Mark.CLEARED.value:
                shades[cell] = UNSEEN
            else:
                shades[cell] = OPEN if marks[latest] == Mark.OPEN.value else 1 + int(latest * per_event)


@kernel
def _follow_parents(after_latest: Ints, parents: Ints, cell: int, route: Ints) -> int:
    count = 0
    while cell >= 0 and after_latest[cell] and count < len(after_latest):  # parents may go round while being repaired
        if count < len(route):
            route[count] = cell
        count, cell = count + 1, parents[after_latest[cell] - 1]
    return count
