"""A selected area, tinted and outlined. The work follows the pixels in view, not the cells selected."""

from functools import lru_cache

import numpy as np
import pygame

from wayscope.draw.map.sampling import ColourBlocks, levels_for, pixels_of
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import Theme
from wayscope.world.grid import Ints

TINT_ALPHA = 56


class Outline:
    """Keeps its pictures while the mask and the views stay the same. A race has four views."""

    def __init__(self, mask: Ints) -> None:
        self.mask = mask
        self._picture = lru_cache(maxsize=4)(lambda view, theme: _picture(mask, view, theme))
        self._heights: Ints | None = None  # which two views that are equal need not share

    def draw(self, surface: pygame.Surface, view: View, theme: Theme) -> None:
        if view.heights is not self._heights:
            self._heights = view.heights
            self._picture.cache_clear()
        if view.rect:
            picture, used = self._picture(view, theme)
            surface.blit(picture, used.move(view.rect.topleft), used)


def _picture(mask: Ints, view: View, theme: Theme) -> tuple[pygame.Surface, pygame.Rect]:
    picture = (_near if view.projection.close_up else _far)(mask, view, theme)
    return picture, picture.get_bounding_rect()


def _near(mask: Ints, view: View, theme: Theme) -> pygame.Surface:
    picture = pygame.Surface(view.rect.size, pygame.SRCALPHA)
    projection = view.projection
    grid = view.grid
    numbers, centres = view.visible_cells()
    chosen = mask.take(numbers)
    numbers = numbers[chosen]
    centres = centres[chosen] - view.rect.topleft
    corners = np.array(projection.outline)
    middle = np.ceil(corners.max(axis=0))
    tint = pygame.Surface((2 * middle + 1).tolist(), pygame.SRCALPHA)
    pygame.draw.polygon(tint, (*theme.accent, TINT_ALPHA), (corners + middle).tolist())
    picture.fblits([(tint, corner) for corner in (centres - middle).tolist()], pygame.BLEND_RGBA_MAX)
    q, r = grid.to_axial(numbers % view.width, numbers // view.width)
    edges = []
    for edge in np.stack([corners, np.roll(corners, 1, axis=0)], axis=1):
        dq, dr = map(
            round, projection.to_axial(*edge.sum(axis=0))
        )  # the neighbour is twice as far as the edge's middle
        x, y = grid.from_axial(q + dq, r + dr)
        inner = (x >= 0) & (x < view.width) & (y >= 0) & (y < view.height) & mask.take(y * view.width + x, mode="clip")
        edges += (centres[~inner, None] + edge).tolist()
    for colour, width in ((theme.canvas, 4), (theme.text, 2)):  # one of the two shows on any terrain
        for start, end in edges:
            pygame.draw.line(picture, colour, start, end, round(width * projection.scale))
    return picture


def _far(mask: Ints, view: View, theme: Theme) -> pygame.Surface:
    across, down = levels_for(view)
    left, top, right, bottom = view.window()
    left, top = left >> across, top >> down
    blocks = _pooled(_pooled(mask[top << down : bottom, left << across : right], down).T, across).T
    inside = pixels_of(view, ColourBlocks(np.pad(blocks, 1), (left, top), (across, down)))
    shades = inside.astype(np.uint8)
    grown = inside
    for shade in (2, 2, 3):  # rings outside it, so that the smallest area shows
        for _ in range(round(view.projection.scale)):
            inner = grown
            grown = widened(grown)
            shades += (grown ^ inner) * np.uint8(shade)
    colours = np.array([(0, 0, 0, 0), (*theme.accent, TINT_ALPHA), (*theme.text, 255), (*theme.canvas, 255)], np.uint8)
    pixels = colours[:, [2, 1, 0, 3]].copy().view(np.uint32).take(shades)
    return pygame.image.frombuffer(pixels.data, view.rect.size, "BGRA")


def _pooled(mask: Ints, level: int) -> Ints:
    """One row for every 2^level, set wherever any of them is."""
    pooled = mask[:: 1 << level].copy()
    for first in range(1, min(1 << level, len(mask))):
        rows = mask[first :: 1 << level]
        pooled[: len(rows)] |= rows
    return pooled


def widened(inside: Ints) -> Ints:
    tall = inside.copy()
    tall[1:] |= inside[:-1]
    tall[:-1] |= inside[1:]
    grown = tall.copy()
    grown[:, 1:] |= tall[:, :-1]
    grown[:, :-1] |= tall[:, 1:]
    return grown
