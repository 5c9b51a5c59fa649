"""The row of large figures at the foot of the inspector."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import Rect

from wayscope.base.prose import figure
from wayscope.ui.widgets.caching import cached_panel
from wayscope.ui.widgets.gui import Gui

COUNTERS_HEIGHT = 72


class Counter(NamedTuple):
    label: str
    value: str
    before: str = ""
    tip: str = ""


def brief(count: float) -> str:
    """A count in at most six characters."""
    return f"{count:,.0f}" if count < 1e5 else f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.3g}M"


def brief_cost(cost: float, decimals: int = 2) -> str:
    if cost < 1000:
        return figure(cost, decimals if cost < 100 else 1)
    return brief(cost) if cost < 1e9 else f"{cost:.0e}"


def duration(milliseconds: float) -> str:
    if milliseconds >= 999.5:
        return f"{milliseconds / 1000:.1f} s"
    return f"{milliseconds:.{2 if milliseconds < 1 else 1 if milliseconds < 10 else 0}f} ms"


def counters(gui: Gui, inspector: Rect, shows: object, figures: Callable[[], Sequence[Counter]]) -> Rect:
    """Draw the counters, and return what is left of the inspector. They are cached until `shows` changes."""
    rect = Rect(inspector.x, inspector.bottom - COUNTERS_HEIGHT, inspector.width, COUNTERS_HEIGHT)
    cached_panel(gui, "counters", rect, shows, lambda: _draw(gui, rect, figures()))
    return Rect(inspector.topleft, (inspector.width, inspector.height - COUNTERS_HEIGHT))


def _draw(gui: Gui, rect: Rect, figures: Sequence[Counter]) -> None:
    painter, theme, top = gui.painter, gui.theme, rect.y
    painter.rule(rect.x, top, rect.width)
    width = (rect.width - 24) // len(figures)
    for place, counter in enumerate(figures):
        x = rect.x + 16 + place * width
        gui.touch(f"counter.{counter.label.lower()}", Rect(x, top, width, COUNTERS_HEIGHT), counter.tip)
        painter.text(counter.label, (x, top + 17), theme.faint, 11)
        painter.number(counter.value, (x, top + 37), size=16, bold=True, align="left")
        if counter.before:
            painter.number(f"was {counter.before}", (x, top + 57), theme.faint, 10, align="left")


def in_one_line(figures: Sequence[Counter]) -> str:
    """For a presentation, which has no room for the row."""
    return " · ".join(f"{one.label} {one.value}" for one in figures if one.value != "–")
