"""What a chart draws for its figures: lines with bands, or bars with whiskers."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from wayscope.lab.report.display import COLOURS, label_named, look_of, shown
from wayscope.lab.report.plots.lettering import SMALL, fitted, style
from wayscope.lab.report.plots.scales import Scale
from wayscope.lab.report.summary import ChartSeries, Panel
from wayscope.lab.spec.measures import MEASURES

# The light theme's, since a chart may be printed. The series' colours are after Okabe and Ito.
PAPER, INK, MUTED, RULE = "#FFFFFF", "#14171F", "#4A5264", "#E3E6ED"
PALETTE = ("#D55E00", "#0072B2", "#9A8700", "#009E73", "#CC79A7", "#14171F")
SYMBOLS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "triangle-down": "v", "cross": "X"}
SLIGHT = ("triangle", "triangle-down", "cross")  # these look smaller than they are
LONGEST_LABEL = 2.6  # inches
BAR_FILL, GROUP_GAP = 0.82, 0.7  # in slots: a bar has one


class Slots:
    """Where the bars stand along their axis. A series that has no figure at some x leaves no hole there."""

    def __init__(self, panel: Panel) -> None:
        self.places: dict[tuple[int, object], float] = {}  # by the series' style and x
        self.middles: list[float] = []  # of each x's group
        groups = [[one for one in panel.series if x in one.points] for x in panel.xs]
        self.is_grouped = any(len(group) > 1 for group in groups)
        gap = GROUP_GAP if self.is_grouped else 0.25
        start = gap / 2
        for x, group in zip(panel.xs, groups, strict=True):
            self.places |= {(one.style, x): start + place + 0.5 for place, one in enumerate(group)}
            self.middles.append(start + len(group) / 2)
            start += len(group) + gap
        self.length = start - gap / 2


def pen_of(series: ChartSeries, has_line: bool) -> dict[str, Any]:
    look = look_of(series.style)
    size = 7.5 if look.marker in SLIGHT else 6
    line = {"linestyle": (0, look.dash) if look.dash else "solid"} if has_line else {"linestyle": "none"}
    marker = {"marker": SYMBOLS[look.marker], "markersize": size, "markeredgecolor": PAPER, "markeredgewidth": 0.6}
    return {"color": PALETTE[look.colour], "linewidth": 1.6, **line, **marker}


def draw_lines(axes: Axes, panel: Panel, scale: Scale) -> None:
    opacity = 0.15 if len(panel.series) <= COLOURS else 0.07
    for series in panel.series:
        xs, pen = np.array(list(series.points), float), pen_of(series, has_line=True)
        lows, values, highs = _figures(series, scale)
        if len(xs) > 1:
            axes.fill_between(xs, lows, highs, color=pen["color"], alpha=opacity, linewidth=0, zorder=2)
        else:
            axes.vlines(xs, lows, highs, color=pen["color"], alpha=0.3, linewidth=6, zorder=2)
        axes.plot(xs, values, **pen, clip_on=False, zorder=3)


def draw_bars(axes: Axes, panel: Panel, scale: Scale, slots: Slots, is_lying: bool) -> None:
    turn = slice(None, None, -1 if is_lying else 1)  # points are written as (place, value)
    base = max(scale.low, 0)
    for series in panel.series:
        pen = pen_of(series, has_line=False)
        places = np.array([slots.places[series.style, x] for x in series.points])
        lows, values, highs = _figures(series, scale)
        sides = places - BAR_FILL / 2, places + BAR_FILL / 2
        corners: list[tuple[Any, ...]] = [(sides[0], base), (sides[0], values), (sides[1], values), (sides[1], base)]
        bars = np.array([np.broadcast_arrays(*corner[turn]) for corner in corners]).transpose(2, 0, 1)
        whiskers = np.array([(places, lows)[turn], (places, highs)[turn]]).transpose(2, 0, 1)
        axes.add_collection(PolyCollection(list(bars), facecolor=pen["color"], alpha=0.5, linewidth=0, zorder=2))
        axes.add_collection(LineCollection(list(whiskers), color=INK, linewidth=1.1, zorder=3))
        axes.plot(*(places, values)[turn], **pen, clip_on=False, zorder=4)


def bar_notes(panel: Panel, is_named: bool) -> dict[tuple[int, object], str]:
    """What is written at the end of each bar."""
    kind = MEASURES[panel.chart.y].kind
    return {
        (series.style, x): shown(point.value, kind)
        + f"  ·  {fitted(label_named(series.label, panel.chart.series), LONGEST_LABEL)}" * is_named
        for series in panel.series
        for x, point in series.points.items()
    }


def write_notes(
    axes: Axes, panel: Panel, scale: Scale, slots: Slots, notes: dict[tuple[int, object], str], is_lying: bool
) -> None:
    beside = {"xytext": (7, 0), "va": "center"} if is_lying else {"xytext": (0, 6), "ha": "center"}
    lettering: dict[str, Any] = (
        style(SMALL - 1, MUTED) | beside | {"textcoords": "offset points", "annotation_clip": False}
    )
    for series in panel.series:
        for x, end in zip(series.points, _figures(series, scale)[2], strict=True):
            place, end = slots.places[series.style, x], max(end, 0)
            axes.annotate(notes[series.style, x], (end, place) if is_lying else (place, end), **lettering)


def _figures(series: ChartSeries, scale: Scale) -> Any:
    """Its lows, values and highs."""
    figures = [(point.low, point.value, point.high) for point in series.points.values()]
    return np.clip(figures, scale.low, scale.high).T
