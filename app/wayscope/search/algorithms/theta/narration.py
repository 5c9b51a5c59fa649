"""The words and the figures that the any-angle algorithms share."""

import numpy as np

from wayscope.search.algorithms.theta.search import GOAL_TESTED, LINE_CLEAR, LINE_TRAPPED, LINE_WALLED, PENALISED
from wayscope.search.trace.best_first_narration import OPENED_TALLY, expansion_kinds
from wayscope.search.trace.narration import EventKind, Mark, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import Figures, Lines, TraceView
from wayscope.world.grid import Ints
from wayscope.world.line_of_sight import OFF_THE_MAP

WHY = "it has the lowest <b>{f_sum}</b> of {open_cells}"
KEYS = (("line", "open", "Clear line"), ("line", "trap", "Refused line"))

THETA_LINES = (
    "while open is not empty:",
    "    n = pop the lowest f; close n",
    "    if n is the goal: return path",
    "    for each unclosed neighbour m:",
    "        try a line: parent(n) to m",
    "        way = that or a step from n",
    "        if way is cheaper: open m by it",
)


def way_kinds(loop: int, choose: int, take: int, way: str) -> tuple[EventKind, ...]:
    """OPENED, IMPROVED, KEPT and PASSED_CLOSED, on these lines of the pseudocode."""
    chosen = PseudocodeStep(choose, way)
    opened = PseudocodeStep(take, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")
    improved = PseudocodeStep(take, "<b>Improved {cell}</b> from {old_g} to g = {g}. Its parent is {parent}.")
    return (
        EventKind("opened", Mark.OPEN, (chosen, opened), tally=OPENED_TALLY),
        EventKind("improved", Mark.OPEN, (chosen, improved), tally="<b>{count} improved</b>"),
        EventKind(
            "kept",
            Mark.UNCHANGED,
            (chosen, PseudocodeStep(take, "<b>{g}</b> is no less than the {old_g} that it has.")),
        ),
        EventKind("passed", Mark.UNCHANGED, (PseudocodeStep(loop, "<b>{cell}</b> is closed, so it is left alone."),)),
    )


def line_kinds(line: int) -> tuple[EventKind, ...]:
    """LINE_CLEAR, LINE_WALLED and LINE_TRAPPED."""
    the_line = "The line from {parent} to <b>{cell}</b> "
    refused = (PseudocodeStep(line, the_line + "is <trap>refused by {obstacle}</trap>."),)
    return (
        EventKind(
            "line clear", Mark.UNCHANGED, (PseudocodeStep(line, the_line + "<open>is clear</open>, for g = {g}."),)
        ),
        EventKind("line walled", Mark.UNCHANGED, refused),
        EventKind("line trapped", Mark.UNCHANGED, refused),
    )


def penalty_kind(line: int) -> EventKind:
    sentence = "A step from {parent} meets <trap>the trap at {cell}, armed at tick {tick}</trap>: that adds {g} to g."
    return EventKind("penalised", Mark.UNCHANGED, (PseudocodeStep(line, sentence),))


# Every kind of event but the last two, which only Lazy Theta* records.
THETA_KINDS = (
    *expansion_kinds(WHY, ending="{lines}"),
    *way_kinds(4, 6, 7, "The cheaper way to <b>{cell}</b> comes straight from {parent}, for <b>g = {g}</b>."),
    *line_kinds(5),
    penalty_kind(6),
)


class ThetaView(TraceView):
    """Shows the lines tried in the current step, and what refused them."""

    def __init__(self, heeds_traps: bool = False) -> None:
        self.heeds_traps = heeds_traps

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace = replay.trace
        kind = trace.kinds[event]
        if kind in (LINE_WALLED, LINE_TRAPPED):
            return {"obstacle": _obstacle(trace, event)}
        if kind == PENALISED:
            return {"tick": f"{int(trace.h[event]):,}"}
        if kind == GOAL_TESTED:
            return {
                "is_goal": "is the goal. Its parents lead back to the start"
                if trace.notes[event]
                else "is not the goal"
            }
        return {"lines": _summary(replay)}

    def figures(self, replay: Replay) -> Figures:
        if replay.at_end:
            return Figures()
        trace = replay.trace
        clear, refused = _tried(replay, LINE_CLEAR), _tried(replay, LINE_WALLED, LINE_TRAPPED)
        ends = [np.column_stack([trace.parents[events], trace.states[events]]) for events in (clear, refused)]
        obstacles = np.setdiff1d(trace.notes[refused], [OFF_THE_MAP])
        trapped = _tried(replay, LINE_TRAPPED, PENALISED)
        return Figures(
            lines=[Lines(ends[1], "trap", 2.0), Lines(ends[0], "open", 2.0)],
            badges=[(cell, "x", "trap") for cell in obstacles.tolist()],
            tick=int(trace.h[trapped[-1]]) if len(trapped) else None,
        )

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        counts = np.bincount(replay.trace.kinds[: replay.events_done], minlength=PENALISED)
        clear, walled, trapped = counts[LINE_CLEAR:PENALISED].tolist()
        facts = [("Lines clear", f"{clear:,} of {clear + walled + trapped:,}")]
        return facts + [("Refused by a trap", f"{trapped:,}")] * self.heeds_traps


def _tried(replay: Replay, *kinds: int) -> Ints:
    """The current step's events of these kinds."""
    events = replay.events_of_step()
    return events[np.isin(replay.trace.kinds[events], kinds)]


def _obstacle(trace: Trace, event: int) -> str:
    if trace.notes[event] == OFF_THE_MAP:
        return "the map's edge"
    y, x = divmod(int(trace.notes[event]), trace.shape[1])
    if trace.kinds[event] == LINE_WALLED:
        return f"the wall at ({x}, {y})"
    return f"the trap at ({x}, {y}), armed at tick {int(trace.h[event]):,}"


def _summary(replay: Replay) -> str:
    """A sentence on the step's lines. It names one obstacle: a trap if there is one."""
    trace, clear = replay.trace, _tried(replay, LINE_CLEAR)
    refused = np.concatenate([_tried(replay, LINE_TRAPPED), _tried(replay, LINE_WALLED)])
    tried = np.concatenate([clear, refused])
    if not len(tried):
        return ""
    y, x = divmod(int(trace.parents[tried[0]]), trace.shape[1])
    obstacles = [_obstacle(trace, event) for event in refused.tolist()]
    if len(tried) == 1:
        return f" The line from ({x}, {y}) is " + (f"refused by {obstacles[0]}." if obstacles else "clear.")
    if not obstacles:
        return f" All {len(tried)} lines from ({x}, {y}) are clear."
    alike = obstacles.count(obstacles[0])
    share = "" if alike == len(refused) else f", {alike} of them"
    return f" Lines from ({x}, {y}): {len(clear)} clear, {len(refused)} refused{share} by {obstacles[0]}."
