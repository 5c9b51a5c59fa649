"""The narration of a search over (cell, tick) states. Its view gives `also`, which follows the g of a new way."""

from dataclasses import replace

from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep


def ticking_narration(pop: str, price: str, why: str, order: str, waits: bool) -> Narration:
    loop, taken = (
        PseudocodeStep(1, "The open list is not empty."),
        PseudocodeStep(2, "Took <b>{cell} at tick {tick}:</b> " + why + ".", True),
    )
    priced = PseudocodeStep(5, "By this way, <b>{cell} at tick {tick}</b> has g = <b>{g}</b>{also}.")

    def offer(name: str, mark: Mark, how: str, verdict: str, tally: str) -> EventKind:
        return EventKind(name, mark, (PseudocodeStep(4, how), priced, PseudocodeStep(6, verdict)), tally=tally)

    step, opened = "A move reaches <b>{cell}</b> at tick {tick}.", "It is new, so it is <open>opened</open>."
    return Narration(
        pseudocode=(
            "while open is not empty:",
            f"    n, t = pop the {pop}",
            "    if n is the goal: return path",
            "    for each neighbour m" + (", and n too:" if waits else " of n:"),
            f"        {price}",
            "        if new or better: open m via n",
        ),
        kinds=(
            EventKind("started", Mark.OPEN, (PseudocodeStep(1, "The open list holds only the start, <b>{cell}</b>."),)),
            EventKind(
                "expanded",
                Mark.CLOSED,
                (loop, taken, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
                "Expanded <b>{cell} at tick {tick}:</b> " + why + ".",
            ),
            EventKind(
                "arrived",
                Mark.CLOSED,
                (loop, taken, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
                "Took <b>{cell} at tick {tick}</b>. <path>It is the goal.</path>",
            ),
            offer("opened", Mark.OPEN, step, opened, "<open>{neighbours} opened</open>"),
            replace(
                offer(
                    "waited on",
                    Mark.UNCHANGED,
                    "It can wait on <b>{cell}</b>.",
                    opened,
                    "<open>{count} wait opened</open>",
                ),
                counts_as="opened",
            ),
            offer("improved", Mark.OPEN, step, "That beats the way known, and replaces it.", "<b>{count} improved</b>"),
        ),
        order=order,
        rank="f",
        shows_g=True,
        shows_h=True,
    )
