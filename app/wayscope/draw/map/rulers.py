"""Column and row numbers along a map's edges."""

from functools import lru_cache

import numpy as np
import pygame

from wayscope.draw.map.view import View, axial_points
from wayscope.draw.primitives.text import number_sprite
from wayscope.draw.primitives.theme import Theme
from wayscope.world.grid import Cell, Floats, Ints

RULER = 22  # the room that they need, in logical units
NEAREST_LABELS = 26
GAP = 11
STRIDES: list[int] = [step * 10**power for power in range(300) for step in (1, 2, 5)]


def round_stride(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is at least `least`."""
    return next(stride for stride in STRIDES if stride >= least)


def draw_rulers(surface: pygame.Surface, view: View, theme: Theme, lit: Cell | None = None) -> None:
    """Straight rulers stay in view when the map's edge does not."""
    if view.grid.kind == "graph":
        return
    size = round(10 * view.projection.scale)
    for axis in (0, 1):
        numbers, places, over_the_map = _ruler(view.flat, axis)
        blits = []
        for number, (x, y) in zip(numbers, places, strict=True):
            is_lit = lit is not None and lit[axis] == number
            label = number_sprite(str(number), size, theme.text if is_lit else theme.faint, is_lit)
            blits.append((label, label.get_rect(center=(x, y))))
        if over_the_map and blits:  # on a margin of its own, so that it is not taken for part of a cell
            margin, covered = view.rect, blits[0][1].unionall([rect for _, rect in blits]).inflate(6, 2)
            margin.size = (covered.right - margin.x, margin.h) if axis else (margin.w, covered.bottom - margin.y)
            surface.fill(theme.canvas, margin)
        surface.fblits(blits)


def ruler_labels(view: View) -> list[tuple[int, tuple[int, int]]]:
    """Each number of both rulers, with its pixel."""
    rulers = (_ruler(view, axis) for axis in (0, 1))
    return [(n, (x, y)) for numbers, places, _ in rulers for n, (x, y) in zip(numbers, places, strict=True)]


@lru_cache(maxsize=8)
def _ruler(view: View, axis: int) -> tuple[range, list[list[int]], bool]:
    first, stop = view.window()[axis::2]
    scale = view.projection.scale
    ends = _places(view, axis, np.array([0, 2]))
    stride = round_stride((NEAREST_LABELS + 8 * (stop > 100)) * scale * 2 / np.hypot(*(ends[1] - ends[0])))
    numbers = range(first + -first % stride, stop, stride)
    over_the_map = not view.is_slanted and ends[0, 1 - axis] <= view.area[1 - axis] + 1.2 * GAP * scale
    return numbers, _places(view, axis, np.array(numbers, np.int64)).round().astype(int).tolist(), over_the_map


def _places(view: View, axis: int, numbers: Ints) -> Floats:
    """Where the labels of these columns (axis 0) or rows go."""
    wide, high = view.projection.extent
    gap = GAP * view.projection.scale
    edge = np.full_like(numbers, (view.height, view.width)[axis] - 1 if view.is_slanted else 0)
    places = view.points(axial_points(view.grid, *((edge, numbers) if axis else (numbers, edge))))
    if view.is_slanted:
        places += (wide / 4 + gap) * (2 * axis - 1), 0.6 * high + gap
        return places
    left, top = map(min, zip(*(view.centre(cell) for cell in ((0, 0), (1, 0), (0, 1))), strict=True))
    if axis == 0:
        places[:, 1] = max(top - high / 2 - gap, view.rect.top + gap)
    else:
        places[:, 0] = max(left - wide / 2 - 1.2 * gap, view.rect.left + 1.2 * gap)
    return places
