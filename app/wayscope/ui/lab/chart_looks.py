"""A study's chart as something to draw, and the words for a point of it."""

from collections.abc import Collection
from functools import partial

from wayscope.base.parameters import Value
from wayscope.base.prose import counted
from wayscope.draw.painter import Painter
from wayscope.draw.plot import Pen, Plot, Reading, Trace, draw_key
from wayscope.draw.shapes import Point
from wayscope.draw.theme import Theme
from wayscope.lab.display import label_named, label_shown, look_of, shown
from wayscope.lab.measures import MEASURES, title_of
from wayscope.lab.summary import Panel, Series


def pen_of(theme: Theme, style: int) -> Pen:
    look = look_of(style)
    return Pen(list(theme.agents.values())[look.colour], look.marker, look.dash)


def draw_swatch(painter: Painter, centre: Point, style: int) -> None:
    draw_key(painter, centre, pen_of(painter.theme, style))


def plot_of(panel: Panel, series: Collection[Series], xs: list[Value], log: bool, theme: Theme) -> Plot:
    """`xs` are the panel's own, with those that are still to run."""
    chart, places, kind = panel.chart, {x: place for place, x in enumerate(xs)}, MEASURES[panel.chart.y].kind
    traces = [
        Trace(
            label_named(one.label, chart.series) or "others" * (len(panel.series) > 1),
            pen_of(theme, one.style),
            {places[x]: Reading(spread.value, spread.low, spread.high) for x, spread in one.points.items()},
        )
        for one in series
    ]
    has_lines = len(xs) > 1 and not any(isinstance(x, str | bool) for x in xs)
    return Plot(
        traces,
        [(label_shown if has_lines else label_named)(x, chart.x) for x in xs],
        [float(x) for x in xs] if has_lines else [],
        title_of(chart.x),
        title_of(chart.y),
        partial(shown, kind=kind),
        log,
        frozenset(place for x, place in places.items() if x not in panel.xs),
    )


def words_for(panel: Panel, series: Series, x: Value) -> tuple[str, str]:
    """Who and how much; then where, the spread and the count."""
    chart, spread = panel.chart, series.points[x]
    value, low, high = (shown(one, MEASURES[chart.y].kind) for one in (spread.value, spread.low, spread.high))
    first = label_named(series.label, chart.series), value + " ms" * chart.y.endswith("_ms")
    second = label_named(x, chart.x), f"{low} to {high}" * (low != high), counted(spread.count, "run")
    return " · ".join(filter(None, first)), " · ".join(filter(None, second))
