"""The words that the algorithms of the best-first loop share."""

from dataclasses import replace
from functools import cache

from wayscope.search.best_first import PASSED_CLOSED
from wayscope.search.trace.narration import REOPENING, EventKind, Mark, Narration, PseudocodeStep

OPENED_TALLY = "<open>{neighbours} opened</open>"
EACH_NEIGHBOUR = PseudocodeStep(4, "Looking at <b>{cell}</b>, a neighbour of {parent}.")


def expansion_kinds(why: str, ending: str = "") -> tuple[EventKind, ...]:
    """STARTED, EXPANDED and ARRIVED. `why` says why the open list gave this cell; `ending` follows that."""
    loop = PseudocodeStep(1, "The open list still holds {open_cells}.")
    pop = PseudocodeStep(2, "Took <b>{cell}</b> and closed it: " + why + ".", acts=True)
    return (
        EventKind("started", Mark.OPEN, (PseudocodeStep(1, "The open list holds only the start, <b>{cell}</b>."),)),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (loop, pop, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell}:</b> " + why + "." + ending,
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (loop, pop, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
            step_sentence="Took <b>{cell}:</b> " + why + "." + ending + " <path>It is the goal.</path>",
        ),
    )


RELAXING_LINES = (
    "    if n is the goal: return path",
    "    for each neighbour m of n:",
    "        new = g(n) + cost(n, m)",
    "        if m not closed and new < g(m):",
    "            g(m) = new; open m via n",
)


def relaxing_kinds() -> tuple[EventKind, ...]:
    """OPENED, IMPROVED, KEPT and PASSED_CLOSED, for a search that keeps the cheapest way to each cell."""
    measure = (EACH_NEIGHBOUR, PseudocodeStep(5, "By way of {parent}, <b>{cell}</b> costs <b>{g}</b>."))
    unseen = PseudocodeStep(6, "<b>{cell}</b> has not been reached before, so any cost is better.")
    opened = PseudocodeStep(7, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")
    cheaper = PseudocodeStep(6, "<b>{g}</b> is less than the {old_g} that {cell} had.")
    improved = PseudocodeStep(7, "<b>Improved {cell}</b> to g = {g}. Its parent is now {parent}.")
    return (
        EventKind("opened", Mark.OPEN, (*measure, unseen, opened), tally=OPENED_TALLY),
        EventKind("improved", Mark.OPEN, (*measure, cheaper, improved), tally="<b>{count} improved</b>"),
        EventKind(
            "kept", Mark.UNCHANGED, (*measure, PseudocodeStep(6, "<b>{g}</b> is no less than the {old_g} that it has."))
        ),
        EventKind(
            "passed", Mark.UNCHANGED, (*measure, PseudocodeStep(6, "<b>{cell}</b> is closed, so it is left alone."))
        ),
    )


def reopened_kind(*before: PseudocodeStep, line: int) -> EventKind:
    sentence = "<path>Reopened {cell}:</path> it was closed, but g = {g} by way of {parent} is cheaper."
    return EventKind(
        REOPENING, Mark.OPEN, (*before, PseudocodeStep(line, sentence)), tally="<path>{count} reopened</path>"
    )


@cache
def with_reopening(narration: Narration) -> Narration:
    """A narration of `relaxing_kinds`, for a search in which closed cells are tested as open ones are."""
    passed = narration.kinds[PASSED_CLOSED]
    *measure, _ = passed.line_steps
    stays = PseudocodeStep(6, "<b>{g}</b> is no less than the {old_g} that {cell} was closed with.")
    cheaper = PseudocodeStep(6, "<b>{g}</b> is less than the {old_g} that {cell} was closed with.")
    kinds = replace(passed, line_steps=(*measure, stays)), reopened_kind(*measure, cheaper, line=7)
    lines = tuple(line.replace("m not closed and ", "") for line in narration.pseudocode)
    return replace(narration, pseudocode=lines, kinds=(*narration.kinds[:PASSED_CLOSED], *kinds))


def visiting_kinds(opened: str) -> tuple[EventKind, ...]:
    """The same four, for a search that compares no costs. `opened` says where a new cell goes."""
    unseen = PseudocodeStep(5, "<b>{cell}</b> has not been seen before.")
    again = (
        PseudocodeStep(5, "<b>{cell}</b> is open, but not closed."),
        PseudocodeStep(6, "Put <b>{cell}</b> " + opened + " again."),
    )
    return (
        EventKind(
            "opened",
            Mark.OPEN,
            (
                EACH_NEIGHBOUR,
                unseen,
                PseudocodeStep(6, "<open>Put {cell}</open> " + opened + ", with {parent} as its parent."),
            ),
            tally=OPENED_TALLY,
        ),
        EventKind(
            "moved up", Mark.OPEN, (EACH_NEIGHBOUR, *again), tally="<b>{count} moved up</b>", counts_as="improved"
        ),
        EventKind("kept", Mark.UNCHANGED, (EACH_NEIGHBOUR, PseudocodeStep(5, "<b>{cell}</b> is already open."))),
        EventKind(
            "passed",
            Mark.UNCHANGED,
            (EACH_NEIGHBOUR, PseudocodeStep(5, "<b>{cell}</b> is closed, so it is left alone.")),
        ),
    )
