"""Sorts the events of any algorithm into three common kinds: a cell is opened, closed or improved."""

import numpy as np

from wayscope.search.trace.narration import EventKind, Mark
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Ints

OPENED, CLOSED, IMPROVED = "opened", "closed", "improved"


def happening_of(kind: EventKind) -> str:
    """OPENED, CLOSED or IMPROVED; or "" if this kind of event is none of them."""
    if kind.counts_as is not None:
        return kind.counts_as
    if kind.mark == Mark.OPEN:
        return IMPROVED if kind.name == IMPROVED else OPENED
    return CLOSED if kind.mark == Mark.CLOSED and kind.step_sentence else ""


def those_that(happening: str, trace: Trace, events: Ints) -> Ints:
    """Those of `events` that count as `happening`."""
    wanted = np.array([happening_of(kind) == happening for kind in trace.narration.kinds])
    chosen: Ints = events[wanted[trace.kinds[events]]]
    return chosen


def events_at(trace: Trace, cell: int, happening: str) -> Ints:
    return those_that(happening, trace, np.flatnonzero(trace.states == cell))


def expansions(trace: Trace) -> Ints:
    """The events that expand a cell. Each begins a step of the replay, but so may a move or a new round of IDA*."""
    return those_that(CLOSED, trace, trace.step_ends[:-1])


def steps_of(trace: Trace, events: Ints) -> Ints:
    """The step of the replay in which each event happens."""
    return np.searchsorted(trace.step_ends, events, "right")
