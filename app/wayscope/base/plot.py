"""A chart as plain data, with its scales and ticks. The window and the report both draw their charts from this."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

COLOURS = 6  # as many as a theme has for agents
MARKERS = ("circle", "square", "triangle", "diamond", "triangle-down", "cross")
DASHES: tuple[tuple[int, ...], ...] = ((), (4, 2), (1, 2), (5, 2, 1, 2))  # drawn and skipped, in line widths
ZERO_DECADES = 0.4  # on a log scale, how far zero is below the next tick
LOG_X_SPAN = 16  # x values that span this factor, most of them small, get a log scale


class SeriesStyle(NamedTuple):
    colour: int
    marker: str
    dash: tuple[int, ...]


def series_style(number: int) -> SeriesStyle:
    """Each six take the next dash, with colours and markers shifted, so no two of 24 differ by colour alone."""
    lap, place = divmod(number, COLOURS)
    return SeriesStyle((place - lap) % COLOURS, MARKERS[(place + lap) % len(MARKERS)], DASHES[lap % len(DASHES)])


class PlotPoint(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class PlotSeries:
    name: str
    style: int  # for `series_style`
    points: dict[int, PlotPoint]  # by index along the x axis


@dataclass(frozen=True)
class Plot:
    series: list[PlotSeries]
    x_names: list[str]
    x_values: list[float]  # empty for bars
    x_title: str
    y_title: str
    format_y: Callable[[float], str]
    log: bool = False
    is_percentage: bool = False  # so its ticks may be fractions, even if every value is 0 or 1
    y_limit: float = math.inf  # the most that a value can be
    pending: frozenset[int] = frozenset()  # the indices along x that have not been run yet

    @property
    def x_is_log(self) -> bool:
        xs = self.x_values
        return xs[0] > 0 and xs[-1] >= LOG_X_SPAN * xs[0] and xs[len(xs) // 2] < xs[-1] / 3

    @property
    def x_fractions(self) -> list[float]:
        """How far along the x axis each of `x_values` is, from 0 to 1."""
        xs = [math.log(x) for x in self.x_values] if self.x_is_log else self.x_values
        return [(x - xs[0]) / (xs[-1] - xs[0]) for x in xs]


@dataclass(frozen=True)
class Scatter:
    """Dots, as one plot of their x values and one of their y values. Each axis takes its scale from its plot."""

    across: Plot
    up: Plot
    has_diagonal: bool  # both axes show one measure, so the line of equal values means something

    def scales(self, most_ticks: int) -> "tuple[Scale, Scale]":
        if self.has_diagonal:
            both = value_scale(replace(self.up, series=[*self.across.series, *self.up.series]), most_ticks)
            return both, both
        return value_scale(self.across, most_ticks), value_scale(self.up, most_ticks)

    def dots(self) -> Iterator[tuple[PlotSeries, list[float], list[float]]]:
        for xs, ys in zip(self.across.series, self.up.series, strict=True):
            yield ys, [one.value for one in xs.points.values()], [one.value for one in ys.points.values()]


@dataclass(frozen=True)
class Scale:
    """The axis of the values. A log scale may begin with zero, and is then linear up to its next tick."""

    ticks: list[float]  # the first and the last are its ends
    log: bool

    def fraction(self, value: float) -> float:
        """How far along it `value` is, from 0 to 1. One that is out of its range is at its end."""
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        return (self._position(value) - self._position(low)) / (self._position(high) - self._position(low))

    def _position(self, value: float) -> float:
        if not self.log:
            return value
        ratio = value / (self.ticks[0] or self.ticks[1])
        return math.log10(ratio) if ratio >= 1 else ZERO_DECADES * (ratio - 1)


def value_scale(plot: Plot, most_ticks: int) -> Scale:
    """Round ticks that cover every point and its spread. A log scale needs a value above zero, and none below."""
    most_ticks = max(most_ticks, 3)
    points = [point for series in plot.series for point in series.points.values()]
    values = [value for point in points for value in point if math.isfinite(value)]
    has_negatives = any(point.value < 0 for point in points)
    if not has_negatives:
        values = [max(value, 0) for value in values]  # a standard error may reach past what is possible
    if plot.log and any(values) and not has_negatives:
        ticks = _log_ticks(min(filter(None, values)), max(values), most_ticks)
        return Scale(ticks if all(values) else [0, *ticks], log=True)
    low = min([0, *values])
    high = min(max([0, *values]), plot.y_limit)
    is_whole = not plot.is_percentage and all(value % 1 == 0 for value in values)
    return Scale(_linear_ticks(low, high if high > low else 1, most_ticks, is_whole), log=False)


def _linear_ticks(low: float, high: float, most: int, is_whole: bool) -> list[float]:
    rough = (high - low) / (most - 1)
    if is_whole:
        rough = max(rough, 1)
    power = 10 ** math.floor(math.log10(rough))
    steps = [power * factor for factor in (1, 2, 2.5, 5, 10)]
    step = next(step for step in steps if step >= rough * 0.999 and (step % 1 == 0 or not is_whole))
    counts = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return [round(count * step, 12) for count in counts]


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    powers = range(math.floor(math.log10(low)) - 1, math.floor(math.log10(high)) + 2)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        candidates = [factor * 10.0**power for power in powers for factor in factors]
        start = max(one for one in candidates if one < low)  # so that the shortest bar has a length
        end = min(one for one in candidates if one >= high)
        ticks = [one for one in candidates if start <= one <= end]
        if len(ticks) <= most:
            return ticks
    stride = math.ceil((len(ticks) - 1) / (most - 1))
    return [start * 10.0**power for power in range(0, len(ticks) - 1 + stride, stride)]
