"""Charges and numbers by tick, as the window writes and reads them."""

import re

from wayscope.base.prose import figure
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.resources.charges import Charge, Timed, read_timed


def timed_text(values: Timed) -> str:
    return ", ".join(f"{value:.10g}" for value in values)


def typed_values(what: str, text: str) -> Timed:
    """Numbers apart by commas or spaces. A chance may be a percentage."""
    words = [word for word in re.split(r"[\s,;\[\]]+", text.replace(" %", "%")) if word]
    percent = re.compile(r"(\d+\.?\d*)%")
    return read_timed(
        what, [float(m[1]) / 100 if what == "chance" and (m := percent.fullmatch(w)) else w for w in words]
    )


def charge_words(charge: Charge) -> str:
    """Such as "3", "1/3/3" by tick, or "6 at 40% + 1 at 15%"."""
    parts = []
    for amount, chance in charge:
        odds = "" if chance == (1,) else f" at {'/'.join(figure(100 * one, 1) for one in chance[:8])}%"
        parts.append("/".join(map(figure, amount[:8])) + "/…" * (len(amount) > 8) + odds)
    return " + ".join(parts) or "nothing"


def charges_on(world: Map, cell: Cell) -> list[str]:
    numbers = ((one, int(one.cells[cell[1], cell[0]])) for one in world.resources)
    return [f"{one.name}: {charge_words(one.charges[number])}" for one, number in numbers if number]
