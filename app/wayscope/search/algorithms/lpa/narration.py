"""The words and figures that LPA* and D* Lite share."""

import math
from collections.abc import Callable

import numpy as np

from wayscope.base.prose import counted, figure
from wayscope.search.algorithms.lpa.loop import LOWERED, MOVED, QUEUED, RAISED, SURPRISED, Repair
from wayscope.search.estimator import Estimator
from wayscope.search.ranking import all_rounded
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.search.trace.view import Figures, KeyPart
from wayscope.search.trace.walk_view import PLAN_KEY, WalkView, plan_lines
from wayscope.world.grid import Floats, Ints

POP = PseudocodeStep(3, "Took <b>{cell}</b>, which has the lowest key: min(g, rhs) + h = <b>{key}</b>.", acts=True)
OFFER = PseudocodeStep(6, "The best that its neighbours offer <b>{cell}</b> is {offer}.")
LOWER = "its rhs, {rhs}, is below its g, so <b>g becomes {rhs}</b>."
RAISE = "its g, {g}, no longer holds, so <b>g is forgotten</b>."
MOVE = "Moved to <b>{cell}</b>"
SURPRISE = MOVE + " and saw <trap>{surprises}</trap> that it did not expect. The plan must be repaired."


def repair_narration(target: str, walks: bool) -> Narration:
    go_on = MOVE + ". By what it knows, {g} is left to go."
    walking = (
        EventKind("moved", Mark.UNCHANGED, (PseudocodeStep(8, go_on),), go_on),
        EventKind("surprised", Mark.UNCHANGED, (PseudocodeStep(8, SURPRISE),), SURPRISE),
    )
    return Narration(
        pseudocode=(
            "update the cells round each change",
            f"while the {target}'s g is in doubt:",
            "    n = pop the lowest key",
            "    if rhs(n) < g(n): g(n) = rhs(n)",
            "    else: g(n) = infinity",
            "    update rhs of n and its neighbours",
            "    queue those whose g is not rhs",
            *["walk; on seeing a change, repeat"] * walks,
        ),
        kinds=(
            EventKind("began", Mark.UNCHANGED, (PseudocodeStep(1, "{beginning}"),)),
            EventKind(
                "lowered",
                Mark.CLOSED,
                (POP, PseudocodeStep(4, "At {cell}, " + LOWER)),
                "Expanded <b>{cell}</b>, key {key}: " + LOWER,
            ),
            EventKind(
                "raised",
                Mark.CLOSED,
                (POP, PseudocodeStep(5, "At {cell}, " + RAISE)),
                "Expanded <b>{cell}</b>, key {key}: " + RAISE,
            ),
            EventKind(
                "queued",
                Mark.OPEN,
                (
                    OFFER,
                    PseudocodeStep(
                        7, "<open>Queued {cell}:</open> its g is {g} and its rhs {rhs}, so it is inconsistent."
                    ),
                ),
                tally="<open>{count} now inconsistent</open>",
            ),
            EventKind(
                "updated",
                Mark.OPEN,
                (OFFER, PseudocodeStep(7, "<b>{cell}</b> stays in the queue: its g is {g} and its rhs {rhs}.")),
                tally="<b>{count} updated</b>",
                counts_as="improved",
            ),
            EventKind(
                "settled",
                Mark.CLEARED,
                (OFFER, PseudocodeStep(7, "The g and rhs of <b>{cell}</b> agree, so it needs no expanding.")),
                tally="{count} settled",
            ),
            *walking * walks,
        ),
        order="lowest key first",
        rank="rhs",
        shows_g=True,
        shows_h=False,
        keys=(("outline", "trap", "g too low"), *[PLAN_KEY] * walks),
    )


class LpaView(WalkView):
    """Without fog, `walk` holds only the target. A repair shows only the cells that it touches."""

    expansions, generations, moves = (LOWERED, RAISED), (QUEUED,), (MOVED, SURPRISED)

    def __init__(
        self, walk: Ints, seen_at: Ints, toward: Callable[[int], Estimator], changes: int | None, search: Repair
    ) -> None:
        super().__init__(walk, seen_at)
        self.toward, self.changes, self.in_fog = toward, changes, bool(len(seen_at))
        self.backward, self.straightens = search.backward, search.straightens

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace = replay.trace
        g, rhs, parent = trace.g[event], trace.h[event], int(trace.parents[event])
        kept = f"The last search is kept, with {counted(self.changes or 0, 'cell')} changed since."
        return {
            "g": _words(g),
            "rhs": _words(rhs),
            "key": _words(min(g, rhs) + self._estimates(replay, np.array([event]))[0]),
            "offer": f"{figure(rhs)}, by way of {trace.cell(parent)}"
            if parent >= 0
            else "nothing"
            if rhs
            else "not needed: it is 0",
            "surprises": counted(int(trace.notes[event]), "cell") if trace.kinds[event] == SURPRISED else "",
            "beginning": "Nothing is kept yet, so every g is infinite." if self.changes is None else kept,
        }

    def figures(self, replay: Replay) -> Figures:
        trace, events = replay.trace, self._queued(replay)
        figures = super().figures(replay) if self.in_fog else Figures()
        figures.outlines.append((trace.states[events[trace.g[events] < trace.h[events]]].astype(np.int64), "trap"))
        if replay.current_event != NO_EVENT and trace.kinds[replay.current_event] == MOVED:
            figures.lines += plan_lines(replay.route_to(int(trace.states[replay.current_event]))[::-1])
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        return super().facts(replay) if self.in_fog else []

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return super().route_so_far(replay, event) if self.in_fog else replay.route_to(int(replay.trace.states[event]))

    def aim(self, replay: Replay, goal: int) -> tuple[int, bool]:
        return int(self.walk[self.tick(replay)]), self.backward

    def ranks(self, trace: Trace, events: Ints) -> Floats:
        return trace.h[events]

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        trace, events = replay.trace, self._queued(replay)
        g, rhs, h = trace.g[events], trace.h[events], self._estimates(replay, events)
        nearness = all_rounded(h)
        if self.straightens:
            y, x = np.divmod(trace.states[events], trace.shape[1])
            target_y, target_x = divmod(int(self.walk[self.tick(replay)]), trace.shape[1])
            nearness += np.minimum(abs(x - target_x), abs(y - target_y))
        ties = np.where(rhs < g, nearness, all_rounded(g))
        keys = all_rounded(np.minimum(g, rhs) + h), rhs < g, ties, trace.states[events]
        return len(events), events[np.lexsort(keys[::-1])[:count]]

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        g, rhs = replay.trace.g[events], replay.trace.h[events]
        key = np.minimum(g, rhs) + self._estimates(replay, events)
        return [KeyPart("key", key), KeyPart("too-low g", np.where(rhs < g, np.inf, g))]

    def tie_rule(self, trace: Trace) -> str:
        return "the nearest to the target goes first"

    def _queued(self, replay: Replay) -> Ints:
        return replay.latest(replay.open_cells())

    def _estimates(self, replay: Replay, events: Ints) -> Floats:
        heuristic = self.toward(int(self.walk[self.tick(replay)]))
        return np.array([heuristic.estimate(state) for state in replay.trace.states[events].tolist()], float)


def _words(cost: float) -> str:
    return "infinite" if cost == math.inf else figure(cost)
