"""A chart's axes: how far each reaches, and where its ticks are."""

import math
from dataclasses import dataclass, field
from typing import Any

from matplotlib.ticker import MaxNLocator

from wayscope.lab.report.display import label_shown, shown
from wayscope.lab.report.summary import Panel
from wayscope.lab.spec.measures import MEASURES

UNBOUNDED = ("excess",)  # shares that may pass 100%
MOST_TICKS = 12
MARGIN = 0.03
HEADROOM = 2.5  # a log scale ends at a tick, unless that is further above the figures than this
DOUBLING_SPAN = 16  # x values that span this factor, most of them small, are spaced by ratio


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: dict[float, str]
    name: str = "linear"  # as matplotlib has it
    options: dict[str, Any] = field(default_factory=dict)


def value_scale(panel: Panel, log: bool) -> Scale:
    """A log scale needs something above zero and nothing below. It gives zero a place of its own."""
    points = [point for series in panel.series for point in series.points.values()]
    kind, is_signed = MEASURES[panel.chart.y].kind, any(point.value < 0 for point in points)
    # A standard error may reach past what is possible.
    ends = [one if is_signed else max(one, 0) for point in points for one in (point.low, point.value, point.high)]
    ends = list(filter(math.isfinite, ends))
    if log and not is_signed and any(ends):
        ticks = _by_ratio(min(filter(None, ends)), max(ends), is_floor_needed=not panel.has_lines)
        top = min(ticks[-1], HEADROOM * max(ends))
        ticks = [tick for tick in ticks if tick <= top]
        if all(ends):
            return Scale(ticks[0], top, _labelled(ticks, kind), "log")
        return Scale(0, top, _labelled([0, *ticks], kind), "symlog", {"linthresh": ticks[0], "linscale": 0.4})
    low, high = min([0, *ends]), max([0, *ends])
    if kind == "share" and panel.chart.y not in UNBOUNDED:
        high = min(high, 1)
    ticks = _evenly(low, high if high > low else 1, is_whole=kind == "number" and all(one % 1 == 0 for one in ends))
    return Scale(ticks[0], ticks[-1], _labelled(ticks, kind))


def line_scale(panel: Panel) -> Scale:
    xs = [float(x) for x in panel.xs]
    low, high = xs[0], xs[-1]
    is_log = low > 0 and high >= DOUBLING_SPAN * low and xs[len(xs) // 2] < high / 3
    places = [math.log(x) if is_log else x for x in xs]
    span, ticks, last = places[-1] - places[0], dict[float, str](), -math.inf
    for x, place in zip(xs, places, strict=True):
        if place - last >= span / (MOST_TICKS + 2):
            ticks[x], last = label_shown(x, panel.chart.x), place
    if is_log:
        return Scale(low / math.exp(MARGIN * span), high * math.exp(MARGIN * span), ticks, "log")
    return Scale(low - MARGIN * span, high + MARGIN * span, ticks)


def _evenly(low: float, high: float, is_whole: bool) -> list[float]:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_whole).tick_values(low, high)
    return [round(float(tick), 12) for tick in ticks]


def _by_ratio(low: float, high: float, is_floor_needed: bool) -> list[float]:
    """A bar needs the scale to begin below its value, or it would have no length."""
    low *= 0.8 if is_floor_needed or low == high else 1
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 2, 5) if len(powers) <= 4 else (1,)
    ticks = [step * 10.0**power for power in powers for step in steps]
    first = max((tick for tick in ticks if tick <= low), default=ticks[0])
    last = min((tick for tick in ticks if tick >= high), default=ticks[-1])
    return [tick for tick in ticks if first <= tick <= last]


def _labelled(ticks: list[float], kind: str) -> dict[float, str]:
    return {tick: shown(tick, kind) for tick in ticks}
