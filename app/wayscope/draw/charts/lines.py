"""A chart of lines, with markers and bands, and the series named at their ends or in a legend."""

import math
from itertools import groupby

import pygame
from pygame import Rect

from wayscope.base.plot import Plot, Scale, value_scale
from wayscope.draw.charts.plot import SWATCH_WIDTH, Pen, PlotSpot, draw_key, draw_line, draw_marker, pen_of
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import Point
from wayscope.draw.primitives.theme import mix

STILL_TO_RUN = "Still to run"
PITCH = 15  # of names, one under another
MOST_NAMED_AT_ENDS = 10
MOST_MARKED = 40  # x values
LEADER = 28


def draw_lines(painter: Painter, rect: Rect, plot: Plot) -> list[PlotSpot]:
    pens = [pen_of(painter.theme, series.style) for series in plot.series]
    at_ends = len(plot.series) <= min(MOST_NAMED_AT_ENDS, (rect.height - 50) // PITCH)
    widest = max(painter.width_of(series.name, 12 if at_ends else 11) for series in plot.series)
    margin = min(widest + 34, rect.width // 3) if at_ends else draw_legend(painter, rect, plot, widest) + 16
    area = Rect(rect.x, rect.y + 24, rect.width - max(margin, 20), rect.height - 62)
    scale = value_scale(plot, area.height // 32 + 1)
    area = draw_y_axis(painter, area, plot, scale)
    xs = [area.x + area.width * fraction for fraction in plot.x_fractions]
    _draw_x_axis(painter, area, plot, xs)

    def y_of(value: float) -> float:
        return area.bottom - scale.fraction(value) * area.height

    spots: list[PlotSpot] = []
    for number, series in enumerate(plot.series):
        points = sorted(series.points.items())
        band = [(xs[at], y_of(one.high)) for at, one in points]
        band += [(xs[at], y_of(one.low)) for at, one in reversed(points)]
        _draw_band(painter, band, (*pens[number].colour, min(110 // len(plot.series) + 3, 26)))
        spots += [PlotSpot(number, at, (xs[at], y_of(one.value))) for at, one in points]
    for number, own in groupby(spots, lambda spot: spot.series):
        draw_line(painter, [spot.at for spot in own], pens[number])
    for spot in spots:
        if len(xs) <= MOST_MARKED or len(plot.series[spot.series].points) == 1:
            draw_marker(painter, spot.at, pens[spot.series], 8 if at_ends else 6.5)
    if at_ends:
        _name_ends(painter, Rect(area.topleft, (rect.right - area.x, area.height)), plot, pens, spots)
    return spots


def draw_y_axis(painter: Painter, area: Rect, plot: Plot, scale: Scale) -> Rect:
    """Draw the axis, with its title above `area`. Returns the part of `area` that is left for the chart."""
    theme = painter.theme
    words = [plot.format_y(tick) for tick in scale.ticks]
    painter.text(plot.y_title, (area.x, area.y - 17), theme.muted, 11)
    gutter = max(painter.width_of(one, 11) for one in words) + 12
    area = Rect(area.x + gutter, area.y, area.width - gutter, area.height)
    for tick, text in zip(scale.ticks, words, strict=True):
        y = round(area.bottom - scale.fraction(tick) * area.height)
        ink = theme.hover if tick == scale.ticks[0] else mix(theme.panel, theme.border, 0.6)
        painter.fill(Rect(area.x, y, area.width, 1), ink)
        painter.text(text, (area.x - 10, y), theme.faint, 11, align="right")
    return area


def _draw_x_axis(painter: Painter, area: Rect, plot: Plot, xs: list[float]) -> None:
    theme = painter.theme
    taken = -math.inf
    last = max(place for place in range(len(xs)) if place not in plot.pending)
    if last < len(xs) - 1:
        _draw_band(
            painter, [(xs[last], area.y), area.topright, area.bottomright, (xs[last], area.bottom)], (*theme.faint, 16)
        )
        if area.right - xs[last] > painter.width_of(STILL_TO_RUN, 11):
            painter.text(STILL_TO_RUN, (area.right - 8, area.y + 12), theme.faint, 11, align="right")
    for x, name in zip(xs, plot.x_names, strict=True):
        half = painter.width_of(name, 11) / 2
        if x - half > taken:
            painter.text(name, (x, area.bottom + 14), theme.faint, 11, align="centre")
            taken = x + half + 10
    painter.text(plot.x_title, (area.centerx, area.bottom + 30), theme.muted, 11, align="centre")


def _draw_band(painter: Painter, outline: list[Point], colour: tuple[int, int, int, int]) -> None:
    xs, ys = ([painter.px(point[axis]) for point in outline] for axis in (0, 1))
    left, top = min(xs), min(ys)
    if len(outline) > 2 and max(ys) > top:
        layer = pygame.Surface((max(xs) - left + 1, max(ys) - top + 1), pygame.SRCALPHA)
        pygame.draw.polygon(layer, colour, [(x - left, y - top) for x, y in zip(xs, ys, strict=True)])
        painter.surface.blit(layer, (left, top))


def _name_ends(painter: Painter, area: Rect, plot: Plot, pens: list[Pen], spots: list[PlotSpot]) -> None:
    ends = sorted({spot.series: spot for spot in spots}.values(), key=lambda spot: spot.at[1])
    x = max(spot.at[0] for spot in ends) + LEADER
    for spot, y in zip(ends, spread_apart([spot.at[1] for spot in ends], area.bottom), strict=True):
        colour = pens[spot.series].colour
        leader = Pen(mix(painter.theme.panel, colour, 0.55), "", (1, 1))  # from the value to its name
        draw_line(painter, [(spot.at[0] + 6, spot.at[1]), (x - 4, y)], leader)
        painter.text(plot.series[spot.series].name, (x, y), colour, room=area.right - x)


def spread_apart(heights: list[float], lowest: float) -> list[float]:
    """Sorted heights, moved as little as need be to lie a line apart."""
    runs: list[list[float]] = []  # of names that touch. Each keeps where it would put the first of all the names
    for place, height in enumerate(heights):
        runs.append([height - place * PITCH])
        while len(runs) > 1 and sum(runs[-2]) / len(runs[-2]) > sum(runs[-1]) / len(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    tops = [min(max(sum(run) / len(run), PITCH), lowest - (len(heights) - 1) * PITCH) for run in runs for _ in run]
    return [top + place * PITCH for place, top in enumerate(tops)]


def draw_legend(painter: Painter, rect: Rect, plot: Plot, widest: int) -> int:
    """Draw it down the right of `rect`, and return its width."""
    rows = max(rect.height // PITCH, 1)
    room = rect.width * 0.45
    columns = min(math.ceil(len(plot.series) / rows), max(int(room // 130), 1))
    width = int(min(widest + SWATCH_WIDTH + 16, room / columns))
    rows = min(rows, math.ceil(len(plot.series) / columns))
    for number, series in enumerate(plot.series[: rows * columns]):
        x, y = rect.right - (columns - number // rows) * width, rect.y + (number % rows + 0.5) * PITCH
        if number == rows * columns - 1 < len(plot.series) - 1:
            painter.text(f"and {len(plot.series) - number} more", (x, y), painter.theme.faint, 11)
        else:
            draw_key(painter, (x + SWATCH_WIDTH / 2, y), pen_of(painter.theme, series.style))
            room = width - SWATCH_WIDTH - 10
            painter.text(series.name, (x + SWATCH_WIDTH + 6, y), painter.theme.muted, 11, room=room)
    return columns * width
