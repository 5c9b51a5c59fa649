"""A chart as plain data, its scales, and the marks that tell its series apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, pairwise
from typing import NamedTuple

import pygame

from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import Point, Supersampled
from wayscope.draw.primitives.theme import Colour

LINE_WIDTH = 2
SWATCH_WIDTH = 26
_ARM = 0.38
OUTLINES: dict[str, list[Point]] = {
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "triangle": [(0, -1.2), (1.15, 0.85), (-1.15, 0.85)],
    "triangle-down": [(0, 1.2), (1.15, -0.85), (-1.15, -0.85)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "cross": [
        (x * a - y * b, x * b + y * a)
        for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1))
        for x, y in ((1.15, -_ARM), (1.15, _ARM), (_ARM, _ARM))
    ],
}


class Pen(NamedTuple):
    colour: Colour
    marker: str  # one of OUTLINES, or else a disc
    dash: tuple[int, ...]  # drawn and skipped, in line widths


class PlotPoint(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class PlotSeries:
    name: str
    pen: Pen
    readings: dict[int, PlotPoint]  # by place along the x axis


@dataclass(frozen=True)
class Plot:
    traces: list[PlotSeries]
    x_names: list[str]
    x_values: list[float]  # empty for bars
    x_title: str
    y_title: str
    wording: Callable[[float], str]  # of a y value
    log: bool = False
    to_come: frozenset[int] = frozenset()  # the places that have not been run yet


class PlotSpot(NamedTuple):
    """Where a reading was drawn."""

    trace: int
    place: int
    at: Point
    area: pygame.Rect | None = None  # of a bar


@dataclass(frozen=True)
class PlotScale:
    ticks: list[float]  # the first and the last are its ends
    log: bool

    def share(self, value: float) -> float:
        """How far along it `value` is. What it cannot show, such as 0 on a log scale, is at its end."""
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        return math.log(value / low) / math.log(high / low) if self.log else (value - low) / (high - low)


def scale_of(plot: Plot, most_ticks: int) -> PlotScale:
    readings = (reading for trace in plot.traces for reading in trace.readings.values())
    values = [value for reading in readings for value in reading if math.isfinite(value)]
    if plot.log and (above := [value for value in values if value > 0]):
        return PlotScale(_log_ticks(min(above), max(above), max(most_ticks, 3)), True)
    low, high = min([0, *values]), max([0, *values])
    high += high == low
    rough = (high - low) / max(most_ticks - 1, 2)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough * 0.999)
    steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return PlotScale([round(count * step, 12) for count in steps], False)


def _log_ticks(low: float, high: float, most: int) -> list[float]:
    first, last = math.floor(math.log10(low)) - 1, math.floor(math.log10(high)) + 1
    for factors in ((1, 2, 5), (1, 3), (1,)):
        rounds = [factor * 10.0**power for power in range(first, last + 1) for factor in factors]
        start = max(one for one in rounds if one < low)  # so that the shortest bar has a length
        end = min(one for one in rounds if one >= high)
        ticks = [one for one in rounds if start <= one <= end]
        if len(ticks) <= most:
            return ticks
    stride = math.ceil((len(ticks) - 1) / (most - 1))
    return [start * 10.0**power for power in range(0, len(ticks) - 1 + stride, stride)]


def draw_marker(painter: Painter, centre: Point, pen: Pen, across: float = 8) -> None:
    painter.sprite(_marker_sprite(pen.marker, across * painter.scale, pen.colour), centre)


def draw_key(painter: Painter, centre: Point, pen: Pen) -> None:
    """A stretch of a series' line, with its marker."""
    (x, y), reach = map(round, centre), SWATCH_WIDTH // 2
    inks = [not turn % 2 for turn, length in enumerate(pen.dash or (1,)) for _ in range(length)]
    for inset, is_down in zip(range(reach), cycle(inks)):  # tighter than the line's, or the marker would hide them
        for left in (x - reach + inset, x + reach - inset - 1) if is_down else ():
            painter.fill(pygame.Rect(left, y - 1, 1, LINE_WIDTH), pen.colour)
    draw_marker(painter, centre, pen)


def draw_line(painter: Painter, points: Sequence[Point], pen: Pen) -> None:
    width, lengths, is_down = painter.px(LINE_WIDTH), cycle(pen.dash or (math.inf,)), True
    left = next(lengths) * width
    # To `aaline`, whole numbers are the middles of pixels.
    for here, end in pairwise(pygame.Vector2(point) * painter.scale - (0.5, 0.5) for point in points):
        while (rest := here.distance_to(end)) > 0.01:
            there = here.move_towards(end, min(left, rest))
            if is_down:
                pygame.draw.aaline(painter.surface, pen.colour, here, there, width)
            here, left = there, left - rest
            if left <= 0.01:
                left, is_down = next(lengths) * width + (1 if is_down else -1), not is_down  # `aaline` overshoots


@lru_cache(maxsize=256)
def _marker_sprite(marker: str, across: float, colour: Colour) -> pygame.Surface:
    side = 2 * math.ceil(across * 0.7)
    sketch, radius = Supersampled(side, side, colour), across / 2
    if marker in OUTLINES:
        sketch.polygon(colour, [(x * radius, y * radius) for x, y in OUTLINES[marker]])
    else:
        sketch.disc(colour, (0, 0), radius * 0.95)
    return sketch.finish()
