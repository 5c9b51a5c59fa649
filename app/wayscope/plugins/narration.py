"""Turns a plug-in's events into a trace, which shows the plug-in's own source as its pseudocode."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np

from wayscope.base.errors import PluginError
from wayscope.plugins.messages import (
    BEGAN,
    CLOSED,
    EVENT_COLUMNS,
    IMPROVED,
    OPENED,
    STARTED,
    Declared,
    Reply,
)
from wayscope.search.estimator import Estimator
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.trace.best_first_narration import OPENED_TALLY
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import Recorder
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import TraceView
from wayscope.world.map import Map

ACTIONS = 5


@dataclass(frozen=True)
class SourceNarration(Narration):
    numbers: tuple[int, ...] = ()  # of its lines, in the file
    last_line: int = 0
    traceback: str = ""


class SourceView(TraceView):
    """Shows the variables and the counts that the plug-in asked to."""

    def __init__(self, shown: Sequence[tuple[int, str, str]]) -> None:
        self._history: dict[str, list[tuple[int, str]]] = {}
        for events, name, value in shown:
            self._history.setdefault(name, []).append((events, value))

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        counts = (
            (name, bisect_right(own, replay.events_done, key=itemgetter(0))) for name, own in self._history.items()
        )
        return [(name, self._history[name][count - 1][1]) for name, count in counts if count]


def traceback_of(source: Narration | Exception | None) -> str:
    """That of the plug-in that failed, or ""."""
    return source.traceback if isinstance(source, SourceNarration | PluginError) else ""


def line_numbers(narration: Narration) -> Sequence[int]:
    """The numbers to show beside the pseudocode. A plug-in's are those of its file, as in its error messages."""
    return narration.numbers if isinstance(narration, SourceNarration) else range(1, len(narration.pseudocode) + 1)


def last_line(narration: Narration) -> int:
    """Which line of the pseudocode, from 1, a plug-in failed or was stopped on. It is 0 if there is none."""
    return narration.last_line if isinstance(narration, SourceNarration) else 0


def lit_line(replay: Replay) -> tuple[int, bool]:
    """The number of the line to highlight, from 1, and whether a plug-in failed or was stopped there."""
    last = last_line(replay.trace.narration) if replay.at_end else 0
    return last or replay.line, bool(last)


def narration_of(
    declared: Declared, calls: list[tuple[int, int]], uses_h: bool, stopped_at: int = 0, traceback: str = ""
) -> Narration:
    """The narration of a plug-in. Each of `calls`, a line of its file with an action, becomes a kind of event."""
    shown = declared.lines or ((0, declared.place),)
    places = {number: place for place, (number, _) in enumerate(shown, 1)}
    return SourceNarration(
        pseudocode=tuple(text for _, text in shown),
        kinds=tuple(_kind(action, places.get(line, 1), uses_h) for line, action in calls),
        order="sorted for reading",
        rank="f" if uses_h else "g",
        shows_g=uses_h,
        shows_h=uses_h,
        knows_order=False,
        numbers=tuple(places),
        last_line=places.get(stopped_at, 0) if stopped_at else 0,
        traceback=traceback,
    )


def trace_from(declared: Declared, reply: Reply, world: Map, start: int, estimator: Estimator) -> Trace:
    tally = reply.tally
    events = np.frombuffer(tally.events).reshape(-1, EVENT_COLUMNS)
    if not len(events):  # its process was lost, and its recording with it
        events = np.array([[BEGAN, 0, start, -1, 0]], float)
    actions, lines, states, parents = (events[:, column].astype(np.int32) for column in range(4))
    if len(np.unique(lines)) * ACTIONS > np.iinfo(np.uint8).max:  # a kind is one byte
        lines[:] = 0
    calls, kinds = np.unique(lines * ACTIONS + actions, return_inverse=True)
    # Kernels check no bounds, and these numbers come from the process that the plug-in runs in.
    states, parents = states.clip(0, world.kinds.size - 1), parents.clip(-1, world.kinds.size - 1)
    h = np.zeros(len(events))
    if tally.used_h:
        cells, places = np.unique(states, return_inverse=True)
        h = np.array([estimator.estimate(cell) for cell in cells.tolist()], float)[places]
    columns = kinds.astype(np.uint8), states, parents, events[:, 4].copy(), h, np.zeros(len(events), np.int32)
    narration = narration_of(
        declared, [divmod(call, ACTIONS) for call in calls.tolist()], tally.used_h, tally.last_line, reply.traceback
    )
    ranking = Ranking(1.0, float(tally.used_h), LOW_H, IF_CHEAPER)
    recorder = Recorder(tally.complete, np.array([len(events)]), *columns)
    return replace(
        trace_of(recorder, narration, ranking, (world.height, world.width), SourceView(tally.shown)),
        grid=world.geometry,
    )


def _kind(action: int, line: int, uses_h: bool) -> EventKind:
    expanded = "Expanded <b>{cell}</b>, which has " + ("g = {g} and h = {h}." if uses_h else "g = {g}.")
    name, mark, sentence, tally = {
        BEGAN: ("began", Mark.UNCHANGED, "The search begins at <b>{cell}</b>.", ""),
        STARTED: ("started", Mark.OPEN, "<open>Opened {cell}</open> with g = {g}, and no parent.", ""),
        OPENED: (
            "opened",
            Mark.OPEN,
            "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.",
            OPENED_TALLY,
        ),
        IMPROVED: (
            "improved",
            Mark.OPEN,
            "<b>Opened {cell} again,</b> with g = {g} in place of {old_g}. Its parent is now {parent}.",
            "<b>{count} improved</b>",
        ),
        CLOSED: ("expanded", Mark.CLOSED, expanded, ""),
    }[action]
    return EventKind(name, mark, (PseudocodeStep(line, sentence),), sentence if action == CLOSED else "", tally)
