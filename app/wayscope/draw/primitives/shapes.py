"""Smooth-edged shapes as sprites: drawn large, then scaled down."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import pygame

from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.theme import WHITE, Colour

Point = tuple[float, float]
MASTER_ICON = 96


class Supersampled:
    """A surface to draw on in a sprite's own pixels, measured from its centre."""

    def __init__(self, width: int, height: int, edge: Colour = WHITE) -> None:
        self.size = max(width, 1), max(height, 1)
        self.factor = 4 if max(self.size) <= 40 else 3 if max(self.size) <= 64 else 2
        self.surface = pygame.Surface((self.size[0] * self.factor, self.size[1] * self.factor), pygame.SRCALPHA)
        self.clear = (*edge, 0)  # scaling down blends edges with this, and black would leave a fringe
        self.surface.fill(self.clear, special_flags=pygame.BLEND_RGBA_MAX)  # a plain fill bypasses the CPU cache

    def _at(self, point: Point) -> Point:
        return (point[0] + self.size[0] / 2) * self.factor, (point[1] + self.size[1] / 2) * self.factor

    def polygon(self, colour: Sequence[int], points: Sequence[Point]) -> None:
        pygame.draw.polygon(self.surface, colour, [self._at(point) for point in points])

    def disc(self, colour: Sequence[int], centre: Point, radius: float) -> None:
        pygame.draw.circle(self.surface, colour, self._at(centre), radius * self.factor)

    def ellipse(self, colour: Sequence[int], centre: Point, across: float, down: float) -> None:
        corner = self._at((centre[0] - across, centre[1] - down))
        pygame.draw.ellipse(self.surface, colour, (corner, (2 * across * self.factor, 2 * down * self.factor)))

    def box(self, colour: Sequence[int], corner: Point, size: Point, radii: Sequence[float]) -> None:
        """`radii` are those of the top left, top right, bottom left and bottom right."""
        rect = self._at(corner), (size[0] * self.factor, size[1] * self.factor)
        pygame.draw.rect(self.surface, colour, rect, 0, 0, *(round(radius * self.factor) for radius in radii))

    def stroke(self, colour: Sequence[int], points: Sequence[Point], width: float) -> None:
        for (ax, ay), (bx, by) in pairwise(points):
            share = width / 2 / (math.hypot(bx - ax, by - ay) or 1)
            nx, ny = (ay - by) * share, (bx - ax) * share
            self.polygon(colour, [(ax + nx, ay + ny), (bx + nx, by + ny), (bx - nx, by - ny), (ax - nx, ay - ny)])
        for point in points:
            self.disc(colour, point, width / 2)

    def finish(self) -> pygame.Surface:
        return pygame.transform.smoothscale(self.surface, self.size)


def tinted(mask: pygame.Surface, colour: Colour, alpha: int = 255) -> pygame.Surface:
    sprite = mask.copy()
    sprite.fill((*colour, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return sprite


@lru_cache(maxsize=1024)
def box_sprite(
    width: int, height: int, radius: int, fill: Colour | None, border: Colour | None = None, stroke: float = 1
) -> pygame.Surface:
    """A rounded box. Only a small one is drawn, and its middle is stretched."""
    radius = min(radius, width // 2, height // 2)
    corner = max(radius, math.ceil(stroke))
    small = min(width, 2 * corner + 1), min(height, 2 * corner + 1)
    sketch = Supersampled(*small, edge=border or fill or WHITE)
    left, top = -small[0] / 2, -small[1] / 2
    sketch.box(border or fill or sketch.clear, (left, top), small, [radius] * 4)
    if border:
        inner = small[0] - 2 * stroke, small[1] - 2 * stroke
        sketch.box(fill or sketch.clear, (left + stroke, top + stroke), inner, [max(radius - stroke, 0)] * 4)
    return _stretched(_stretched(sketch.finish(), (width, small[1]), corner), (width, height), corner)


def _stretched(sprite: pygame.Surface, size: tuple[int, int], corner: int) -> pygame.Surface:
    """Lengthen a sprite along one axis by repeating its middle line."""
    if size[0] <= sprite.width and size[1] <= sprite.height:
        return sprite
    across = size[0] > sprite.width
    middle = (corner, 0, 1, sprite.height) if across else (0, corner, sprite.width, 1)
    result = pygame.transform.scale(sprite.subsurface(middle), size)
    end = pygame.Rect(0, 0, corner, sprite.height) if across else pygame.Rect(0, 0, sprite.width, corner)
    for source, target in (
        (end, end),
        (end.move_to(bottomright=sprite.size), end.move_to(bottomright=size)),
    ):
        result.fill((0, 0, 0, 0), target)
        result.blit(sprite, target, source, special_flags=pygame.BLEND_RGBA_MAX)
    return result


@lru_cache(maxsize=512)
def disc_sprite(across: int, fill: Colour | None, border: Colour | None = None, stroke: float = 1) -> pygame.Surface:
    sketch = Supersampled(across, across, edge=border or fill or WHITE)
    sketch.disc(border or fill or sketch.clear, (0, 0), across / 2)
    if border:
        sketch.disc(fill or sketch.clear, (0, 0), across / 2 - stroke)
    return sketch.finish()


@lru_cache(maxsize=1024)
def arrow_sprite(degrees: int, length: int, colour: Colour) -> pygame.Surface:
    return tinted(_arrow_mask(degrees, length), colour)


@lru_cache(maxsize=256)
def _arrow_mask(degrees: int, length: int) -> pygame.Surface:
    sketch = Supersampled(length + 4, length + 4)
    tip = pygame.Vector2(length / 2, 0).rotate(degrees)
    barbs = [tip - (tip * 0.85).rotate(turn) for turn in (45, -45)]
    width = max(0.9, length / 10)
    sketch.stroke(WHITE, [(-tip.x, -tip.y), (tip.x, tip.y)], width)
    sketch.stroke(WHITE, [(point.x, point.y) for point in (barbs[0], tip, barbs[1])], width)
    return sketch.finish()


def zoomed_icon(name: str, size: int, colour: Colour, filled: bool = False) -> pygame.Surface:
    """An icon whose size follows the zoom. Scaling one down is quicker than reading the SVG for each size."""
    master = icon_sprite(name, MASTER_ICON * math.ceil(size / MASTER_ICON), WHITE, filled).copy()
    master.fill((*WHITE, 0), special_flags=pygame.BLEND_RGBA_MAX)
    return tinted(pygame.transform.smoothscale(master, (size, size)), colour)


def blit_centred(surface: pygame.Surface, sprite: pygame.Surface, x: float, y: float) -> None:
    surface.blit(sprite, (round(x) - sprite.width // 2, round(y) - sprite.height // 2))
