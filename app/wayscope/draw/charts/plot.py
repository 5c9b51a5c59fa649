"""The markers and dashed lines that tell a chart's series apart."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle, pairwise
from typing import NamedTuple

import pygame

from wayscope.base.plot import series_style
from wayscope.draw.primitives.painter import Painter
from wayscope.draw.primitives.shapes import Point, Supersampled
from wayscope.draw.primitives.theme import Colour, Theme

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


def pen_of(theme: Theme, number: int) -> Pen:
    style = series_style(number)
    return Pen(list(theme.agents.values())[style.colour], style.marker, style.dash)


class PlotSpot(NamedTuple):
    """Where a point was drawn."""

    series: int
    place: int  # its index along the x axis
    at: Point
    area: pygame.Rect | None = None  # of a bar


def draw_marker(painter: Painter, centre: Point, pen: Pen, across: float = 8) -> None:
    painter.sprite(_marker_sprite(pen.marker, across * painter.scale, pen.colour), centre)


def draw_key(painter: Painter, centre: Point, pen: Pen) -> None:
    """A stretch of a series' line, with its marker."""
    x, y = map(round, centre)
    reach = SWATCH_WIDTH // 2
    inks = [not turn % 2 for turn, length in enumerate(pen.dash or (1,)) for _ in range(length)]
    for inset, is_down in zip(range(reach), cycle(inks)):  # tighter than the line's, or the marker would hide them
        for left in (x - reach + inset, x + reach - inset - 1) if is_down else ():
            painter.fill(pygame.Rect(left, y - 1, 1, LINE_WIDTH), pen.colour)
    draw_marker(painter, centre, pen)


def draw_line(painter: Painter, points: Sequence[Point], pen: Pen) -> None:
    width = painter.px(LINE_WIDTH)
    lengths = cycle(pen.dash or (math.inf,))
    is_down = True
    left = next(lengths) * width
    # To `aaline`, whole numbers are the middles of pixels.
    for here, end in pairwise(pygame.Vector2(point) * painter.scale - (0.5, 0.5) for point in points):
        while (rest := here.distance_to(end)) > 0.01:
            there = here.move_towards(end, min(left, rest))
            if is_down:
                pygame.draw.aaline(painter.surface, pen.colour, here, there, width)
            here = there
            left = left - rest
            if left <= 0.01:
                left, is_down = next(lengths) * width + (1 if is_down else -1), not is_down  # `aaline` overshoots


@lru_cache(maxsize=256)
def _marker_sprite(marker: str, across: float, colour: Colour) -> pygame.Surface:
    side = 2 * math.ceil(across * 0.7)
    sketch = Supersampled(side, side, colour)
    radius = across / 2
    if marker in OUTLINES:
        sketch.polygon(colour, [(x * radius, y * radius) for x, y in OUTLINES[marker]])
    else:
        sketch.disc(colour, (0, 0), radius * 0.95)
    return sketch.finish()
