"""Column and row numbers along a map's edges."""

import pygame

from wayscope.draw.shapes import Point, blit_centred
from wayscope.draw.text import number_sprite
from wayscope.draw.theme import Theme
from wayscope.draw.view import View
from wayscope.world.grid import Cell

RULER = 22  # the room that they need, in logical units
NEAREST_LABELS = 26


def round_stride(least: float) -> int:
    """The first of 1, 2, 5, 10, 20, 50 and so on that is at least `least`."""
    strides: list[int] = [step * 10**power for power in range(12) for step in (1, 2, 5)]
    return next(stride for stride in strides if stride >= least)


def draw_rulers(surface: pygame.Surface, view: View, theme: Theme, lit: Cell | None = None) -> None:
    """Straight rulers stay in view when the map's edge does not."""
    scale, (wide, high), rect = view.projection.scale, view.projection.extent, view.rect
    left, top, right, bottom = view.window()
    slanted = view.grid.kind == "iso" and not view.grid.staggered
    gap = 11 * scale

    def place(axis: int, number: int) -> Point:
        if slanted:
            x, y = view.centre((number, view.height - 1) if axis == 0 else (view.width - 1, number))
            return x + (wide / 4 + gap) * (2 * axis - 1), y + 0.6 * high + gap
        first = [view.centre(cell) for cell in ((0, 0), (1, 0), (0, 1))]
        if axis == 0:
            return view.centre((number, 0))[0], max(min(y for _, y in first) - high / 2 - gap, rect.top + gap)
        return max(min(x for x, _ in first) - wide / 2 - 1.2 * gap, rect.left + 1.2 * gap), view.centre((0, number))[1]

    for axis, numbers in enumerate((range(left, right), range(top, bottom))):
        spacing = pygame.Vector2(place(axis, 0)).distance_to(place(axis, 2)) / 2
        stride = round_stride((NEAREST_LABELS + 8 * (numbers.stop > 100)) * scale / spacing)
        for number in range(numbers.start + -numbers.start % stride, numbers.stop, stride):
            x, y = place(axis, number)
            is_lit = lit is not None and lit[axis] == number
            label = number_sprite(str(number), round(10 * scale), theme.text if is_lit else theme.faint, is_lit)
            if not slanted and (x, y)[1 - axis] <= rect.topleft[1 - axis] + 1.2 * gap:
                surface.fill(theme.canvas, label.get_rect(center=(round(x), round(y))).inflate(4, 0).clip(rect))
            blit_centred(surface, label, x, y)
