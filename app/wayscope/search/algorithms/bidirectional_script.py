"""The words and the figures of bidirectional A*."""

import math
from functools import cached_property

import numpy as np

from wayscope.base.prose import figure
from wayscope.search.algorithms.best_first_script import OPENED_TALLY, reopened_kind
from wayscope.search.best_first import NO_PARENT
from wayscope.search.lens import Figures, Lens, Lines
from wayscope.search.ranking import lowest_first
from wayscope.search.replay import OPEN, Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.trace import Trace
from wayscope.search.two_ends import EXPANDED, FROM_GOAL, FROM_START, MET, OPENED, REOPENED, STARTED
from wayscope.world.grid import Ints

ENDS = ("start", "goal")
GOAL_TONE = "accent_text"

WHY = "it has that side's lowest <b>{f_sum}</b>."
LOOK = Beat(4, "Looking at <b>{cell}</b>: by way of {parent}, its g from the {end} is <b>{g}</b>.")
STOP = "The best route costs <b>{g}</b>, and any other at least <b>{h}</b>. <path>So the search stops.</path>"
DRY = "The side of the {end} has no open cell left, so {verdict}."
JOIN = "<path>Both sides have reached {cell}</path>: {near} + {far} = <b>{g}</b>, the best route so far."

SCRIPT = Script(
    pseudocode=(
        "while best > each side's lowest f:",
        "    side = the one with fewer open",
        "    n = pop its lowest f; close n",
        "    for each neighbour m of n:",
        "        if cheaper: open m via n",
        "        if both reach m: update best",
        "return the best route",
    ),
    kinds=(
        EventKind("started", Mark.OPEN, (Beat(1, "Each side's open list holds only its own end: {ends}."),)),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (
                Beat(1, "{why_go_on}."),
                Beat(2, "The side of the <b>{end}</b> goes next, with {turn} open cells."),
                Beat(3, "Took <b>{cell}</b> and closed it: " + WHY),
            ),
            step_sentence="From the <b>{end}</b>, expanded <b>{cell}:</b> " + WHY,
        ),
        EventKind(
            "opened",
            Mark.OPEN,
            (LOOK, Beat(5, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")),
            tally=OPENED_TALLY,
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (LOOK, Beat(5, "<b>Improved {cell}</b> to g = {g}. Its parent is now {parent}.")),
            tally="<b>{count} improved</b>",
        ),
        EventKind("kept", Mark.UNCHANGED, (LOOK, Beat(5, "<b>{g}</b> is no less than the {h} that it has."))),
        EventKind(
            "passed", Mark.UNCHANGED, (LOOK, Beat(5, "This side has closed <b>{cell}</b>, so it is left alone."))
        ),
        EventKind("met", Mark.UNCHANGED, (Beat(6, JOIN),), tally="<path>a new best route joins the sides</path>"),
        EventKind("stopped", Mark.UNCHANGED, (Beat(7, STOP),), STOP),
        EventKind("ran dry", Mark.UNCHANGED, (Beat(7, DRY),), DRY),
        reopened_kind(LOOK, line=5),
    ),
    order="each side's best first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(
        ("square-dot", GOAL_TONE, "Open from the goal"),
        ("link", "path", "Best meeting"),
        ("unlink", "muted", "First"),
    ),
)


class TwoEndsLens(Lens):
    """A cell can be open on one side and closed on the other, so the lists are read from the events, not the marks."""

    trace: Trace

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace, side = self.trace, int(self.trace.notes[event])
        values = {"end": ENDS[side], "ends": f"{self._name(FROM_START)} and {self._name(FROM_GOAL)}"}
        if trace.kinds[event] == EXPANDED:
            best, bound, sizes = self._best(event), self._bound(event), [len(one) for one in self._lists(event)]
            beatable = f"The best route costs {figure(best)}, but another may cost as little as {figure(bound)}"
            values["why_go_on"] = beatable if best < math.inf else "The sides have not met yet"
            values["turn"] = f"{sizes[side]:,} against {sizes[1 - side]:,}"
        elif trace.kinds[event] == MET:
            values |= {"near": figure(trace.h[event]), "far": figure(trace.g[event] - trace.h[event])}
        return values | {"verdict": "the best route stands" if trace.g[event] < math.inf else "there is no route"}

    def figures(self, replay: Replay) -> Figures:
        ahead, behind = (self.trace.states[events].astype(np.int64) for events in self._lists(replay.events_done))
        covered = ahead[replay.shades.ravel()[ahead] != OPEN]  # the other side has closed them since
        figures = Figures(outlines=[(covered, "open"), (behind, GOAL_TONE)], pips=[(behind, GOAL_TONE)])
        if len(meetings := self._meetings_before(replay.events_done)):
            first, best = self.trace.states[meetings[[0, -1]]].tolist()
            figures.badges = [(first, "unlink", "muted")] * (first != best) + [(best, "link", "path")]
            if not replay.at_end:
                routes = (self._route(side, best, meetings[-1]) for side in (FROM_START, FROM_GOAL))
                links = np.concatenate([np.column_stack([route[:-1], route[1:]]) for route in routes])
                figures.lines.append(Lines(links, "path", 3.0, dotted=True))
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        trace, meetings = self.trace, self._meetings_before(replay.events_done)
        # Within a step the lists lack the neighbours to come, so the bound is the one that the step began with.
        best = self._best(replay.events_done)
        bound = self._bound(int(trace.step_ends[max(replay.step - 1, 0)]) if replay.beat else replay.events_done)
        first = "not yet"
        if len(meetings):
            first = (
                f"{figure(trace.g[meetings[0]])}, at step {np.searchsorted(trace.step_ends, meetings[0], 'right'):,}"
            )
        return [
            ("First meeting", first),
            ("Best route so far", figure(best) if best < math.inf else "none"),
            ("Any other costs at least", figure(bound) if bound < math.inf else "there is none"),
        ]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        if self.trace.kinds[event] != EXPANDED:
            return np.empty(0, np.int64)
        return self._route(int(self.trace.notes[event]), int(self.trace.states[event]), event)

    def aim(self, replay: Replay, goal: int) -> tuple[int, bool]:
        backward = bool(self.trace.notes[replay.current_event] == FROM_GOAL)
        return int(self.trace.states[FROM_START]) if backward else goal, backward

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        """The two lists in alternate rows, beginning with the side whose turn it is."""
        trace, lists = self.trace, sorted(self._lists(replay.events_done), key=len)
        heads = [
            events[lowest_first(trace.ranking, trace.g[events], trace.h[events], trace.states[events], events, count)]
            for events in lists
        ]
        rows = np.argsort(np.concatenate([np.arange(len(head)) for head in heads]), kind="stable")
        return sum(map(len, lists)), np.concatenate(heads)[rows[:count]]

    def candidates(self, replay: Replay, taken: int, count: int) -> Ints:
        entries = self.open_list(replay, 2 * count)[1]
        of_its_side: Ints = entries[self.trace.notes[entries] == self.trace.notes[taken]]
        return of_its_side[:count]

    def row_label(self, trace: Trace, event: int) -> str:
        return f"{'SG'[trace.notes[event]]} {self._name(event)}"

    def counts(self, replay: Replay) -> tuple[int, int]:
        counts = np.bincount(self.trace.kinds[: replay.events_done], minlength=REOPENED + 1)
        return int(counts[EXPANDED]), int(counts[STARTED] + counts[OPENED] + counts[REOPENED])

    def _name(self, event: int) -> str:
        return super().row_label(self.trace, event)

    def _lists(self, done: int) -> tuple[Ints, Ints]:
        """The events that opened what each side has open, when `done` events have happened."""
        opened, until = self._entries
        so_far = np.searchsorted(opened, done)
        live = opened[:so_far][until[:so_far] >= done]
        return live[self.trace.notes[live] == FROM_START], live[self.trace.notes[live] == FROM_GOAL]

    def _bound(self, done: int) -> float:
        return max(float(self.trace.ranks(events).min(initial=math.inf)) for events in self._lists(max(done, 2)))

    def _best(self, done: int) -> float:
        if len(meetings := self._meetings_before(done)):
            return float(self.trace.g[meetings[-1]])
        return 0.0 if self.trace.states[FROM_START] == self.trace.states[FROM_GOAL] else math.inf

    def _meetings_before(self, done: int) -> Ints:
        return self._meetings[self._meetings < done]

    def _route(self, side: int, cell: int, event: int) -> Ints:
        """From the side's end to `cell`, by the parents that it had given up to `event`."""
        (keys, events), cells = self._by_cell, []
        while cell != NO_PARENT:
            cells.append(cell)
            place = keys.searchsorted((2 * cell + side) * len(self.trace) + event, "right") - 1
            cell = int(self.trace.parents[events[place]])
        return np.array(cells[::-1])

    @cached_property
    def _meetings(self) -> Ints:
        return np.flatnonzero(self.trace.kinds == MET)

    @cached_property
    def _by_cell(self) -> tuple[Ints, Ints]:
        """The events that mark a cell, sorted by cell, then side, then time: their keys, and themselves."""
        trace = self.trace
        events = np.flatnonzero(trace.marks(slice(None)))
        keys = np.sort((2 * trace.states[events].astype(np.int64) + trace.notes[events]) * len(trace) + events)
        return keys, keys % len(trace)

    @cached_property
    def _entries(self) -> tuple[Ints, Ints]:
        """The events that put a cell in a list, and for each the event that took that entry out or replaced it."""
        (keys, events), until = self._by_cell, np.full(len(self.trace), len(self.trace))
        same = np.diff(keys // len(self.trace)) == 0
        until[events[:-1][same]] = events[1:][same]
        opened = np.flatnonzero(self.trace.marks(slice(None)) == Mark.OPEN)
        return opened, until[opened]
