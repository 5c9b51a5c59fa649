"""The words and the figures of IDA*."""

from functools import cached_property

import numpy as np

from wayscope.base.prose import figure
from wayscope.search.deepening import ARRIVED, CUT_OFF, EXPANDED, RAISED, RESTARTED, STACKED, STARTED
from wayscope.search.lens import Figures, Lens
from wayscope.search.replay import Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.trace import Trace
from wayscope.world.grid import Ints

WITHIN = "its <b>{f_sum}</b> is within the bound of {bound}."
POP = Beat(3, "Took <b>{cell}</b> from the top of the stack: " + WITHIN, acts=True)
LOOK = Beat(5, "The table has no better way to <b>{cell}</b> than by {parent}, for g = {g}.")
RAISE = "The stack is empty. <b>Round {round}</b> raises the bound to <b>{bound}</b>, the least f that was cut off."

SCRIPT = Script(
    pseudocode=(
        "each round: stack = [start]",
        "    while the stack is not empty:",
        "        n = pop the top",
        "        if n is the goal: return path",
        "        for each m best reached by n:",
        "            if f(m) > bound: cut m off",
        "            else: push m",
        "    bound = the least f cut off",
    ),
    kinds=(
        EventKind("started", Mark.OPEN, (Beat(1, "The first bound is <b>{bound}</b>, the h of the start, {cell}."),)),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (Beat(2, "The stack is not empty."), POP, Beat(4, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell}:</b> " + WITHIN,
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (Beat(2, "The stack is not empty."), POP, Beat(4, "<b>{cell}</b> is the goal.")),
            step_sentence="Took <b>{cell}:</b> " + WITHIN + " <path>It is the goal.</path>",
        ),
        EventKind(
            "stacked",
            Mark.OPEN,
            (LOOK, Beat(7, "<open>Pushed {cell}:</open> " + WITHIN)),
            tally="<open>{neighbours} pushed</open>",
        ),
        EventKind(
            "cut off",
            Mark.OPEN,
            (LOOK, Beat(6, "<trap>Cut off {cell}:</trap> its <b>{f_sum}</b> is above the bound of {bound}.")),
            tally="<trap>{count} cut off</trap>",
        ),
        EventKind("raised", Mark.UNCHANGED, (Beat(8, RAISE),), RAISE),
        EventKind("wiped", Mark.CLEARED, (Beat(8, "Of <b>{cell}</b>, only the table's g = {g} is kept."),)),
        EventKind(
            "started again",
            Mark.OPEN,
            (Beat(1, "Round {round} begins with only the start, <b>{cell}</b>, on the stack."),),
            tally="It starts again",
        ),
    ),
    order="top of the stack first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("square-dot", "trap", "Cut off"),),
)


class RoundsLens(Lens):
    """A cell that is cut off is marked as open, so that it shows its f, but it is not on the stack."""

    trace: Trace

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        number, bound = self._round_of(event)
        return {"round": f"{number:,}", "bound": figure(bound)}

    def figures(self, replay: Replay) -> Figures:
        cells = self.trace.states[self._waiting(replay, cut_off=True)].astype(np.int64)
        return Figures(outlines=[(cells, "trap")], pips=[(cells, "trap")])

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        (number, bound), cut = self._round_of(replay.current_beat[0]), self._waiting(replay, cut_off=True)
        least = f"{len(cut):,}, least f {figure(self.trace.ranks(cut).min())}" if len(cut) else "none"
        return [("Round", f"{number:,}"), ("Bound on f", figure(bound)), ("Cut off", least)]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return np.empty(0, np.int64) if self.trace.kinds[event] == RAISED else super().route_so_far(replay, event)

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        trace, events = self.trace, self._waiting(replay, cut_off=False)
        steps = np.searchsorted(trace.step_ends, events, "right")
        return len(events), events[np.lexsort((events, trace.h[events], -steps))[:count]]

    def counts(self, replay: Replay) -> tuple[int, int]:
        expanded, generated = (int(np.searchsorted(events, replay.events_done)) for events in self._counted)
        return expanded, generated

    def _waiting(self, replay: Replay, cut_off: bool) -> Ints:
        events = replay.latest(replay.open_cells())
        chosen: Ints = events[(self.trace.kinds[events] == CUT_OFF) == cut_off]
        return chosen

    def _round_of(self, event: int) -> tuple[int, float]:
        """Its number from 1, and its bound."""
        number = int(np.searchsorted(self._round_starts, event, "right"))
        return number, float(self.trace.h[self._round_starts[number - 1]])

    @cached_property
    def _round_starts(self) -> Ints:
        return np.flatnonzero(np.isin(self.trace.kinds, (STARTED, RAISED)))

    @cached_property
    def _counted(self) -> list[Ints]:
        groups = (EXPANDED, ARRIVED), (STARTED, RESTARTED, STACKED, CUT_OFF)
        return [np.flatnonzero(np.isin(self.trace.kinds, kinds)) for kinds in groups]
