"""The sprites at one zoom: the floors, walls, traps and outlines of single cells."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame

from wayscope.draw.map.gradient import APART, hatch_colour, level_colour
from wayscope.draw.map.ground import JUST_OPENED, OPENED, floor_colour, look_of, shade_of
from wayscope.draw.map.heatmap import heat_strength, hues_in
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.shapes import (
    Point,
    Supersampled,
    blit_centred,
    box_sprite,
    disc_sprite,
    tinted,
    zoomed_icon,
)
from wayscope.draw.primitives.text import number_sprite
from wayscope.draw.primitives.theme import BLACK, WHITE, Colour, Theme, legible_on, mix
from wayscope.world.grid import Grid

NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8  # the sides on which a wall meets another

# Strokes, in a cell that runs from -1 to 1.
PATTERNS: dict[str, list[list[Point]]] = {
    "dots": [[(-0.45, -0.4)], [(0.3, -0.5)], [(0.05, 0.05)], [(-0.35, 0.45)], [(0.5, 0.4)]],
    "dashes": [[(x - 0.1, y + 0.06), (x + 0.1, y - 0.06)] for x, y in ((-0.35, -0.3), (0.4, -0.15), (-0.1, 0.4))],
    "waves": [[(x / 10, y + 0.07 * math.sin(x * 1.05)) for x in range(-6, 7)] for y in (-0.25, 0.25)],
    "lanes": [[(-0.5, 0), (-0.2, 0)], [(0.2, 0), (0.5, 0)]],
    "trees": [[(x - 0.17, y + 0.17), (x, y - 0.17), (x + 0.17, y + 0.17)] for x, y in ((-0.3, -0.25), (0.3, 0.25))],
}
SMALLEST_PATTERN, SMALLEST_TRAP_TEXT, SMALLEST_TRAP_ICON = 16, 16, 32
SMALLEST_CELL_VALUES = 26


class Tiles:
    """Every sprite is as large as `self.size`, with the cell's centre at `self.anchor`."""

    def __init__(self, projection: Projection, theme: Theme) -> None:
        self.projection = projection
        self.theme = theme
        wide, high = projection.extent
        self.size = (int(wide), int(high)) if projection.kind == "square" else (_even(wide), _even(high))
        self.anchor = self.size[0] // 2, self.size[1] // 2
        self.zoom = projection.zoom
        self.gap = round(projection.scale) if self.zoom >= 14 else 0.5 * projection.scale
        self._made: dict[Hashable, pygame.Surface] = {}

    def floor(self, style: int, touch: int) -> pygame.Surface:
        def make() -> pygame.Surface:
            colour = floor_colour(style, touch, self.theme)
            look = look_of(style, self.theme)
            sprite = tinted(self._mask(), colour)
            if look.pattern and self.zoom >= SMALLEST_PATTERN:
                ink = mix(colour, mix(look.colour, self.theme.text, 0.4), 0.3 if touch else 0.6)
                pattern = _pattern(look.pattern, stepped(self.projection.size), self.projection.kind == "iso")
                blit_centred(sprite, tinted(pattern, ink), *self.anchor)
            if touch >= OPENED:
                fresh = touch == JUST_OPENED
                sprite.blit(self.outline(mix(colour, self.theme.open, 1 if fresh else 0.7), 2 if fresh else 1))
            return sprite

        return self._once(("floor", style, touch), make)

    def outline(self, colour: Colour, width: float = 2) -> pygame.Surface:
        return self._once(("outline", colour, width), lambda: tinted(self._mask(width * self.projection.scale), colour))

    def cross(self) -> pygame.Surface:
        """On a cell that the open list threw away."""

        def make() -> pygame.Surface:
            sketch = Supersampled(*self.size, edge=self.theme.trap)
            wide, high = self.size
            reach = 0.17 * wide, (0.2 if self.projection.kind == "iso" else 0.17) * min(wide, high)
            for side in (-1, 1):
                ends = [(-reach[0], side * reach[1]), (reach[0], -side * reach[1])]
                sketch.stroke(self.theme.trap, ends, max(1.2 * self.projection.scale, self.projection.size / 20))
            return sketch.finish()

        return self._once("cross", make)

    def heat(self, level: int, hues: int, searched: bool) -> pygame.Surface:
        """With a stripe for each resource. It is thinner over a search's marks, so that both show."""
        alpha = round(255 * heat_strength(level) * (0.7 if searched else 1))

        def make() -> pygame.Surface:
            sprite, colours = self._mask().copy(), hues_in(hues, self.theme)
            whole = sprite.get_bounding_rect()
            edges = np.linspace(whole.left, whole.right, len(colours) + 1).round().astype(int).tolist()
            for colour, (left, right) in zip(colours, pairwise(edges), strict=True):
                sprite.fill((*colour, alpha), (left, 0, right - left, sprite.height), pygame.BLEND_RGBA_MULT)
            return sprite

        return self._once(("heat", alpha, hues), make)

    def level(self, level: int) -> pygame.Surface:
        """A cell of a gradient. One that is set apart is hollow."""

        def make() -> pygame.Surface:
            sprite = tinted(self._mask(), level_colour(level, self.theme))
            if level == APART:
                sprite.blit(self.outline(mix(self.theme.canvas, self.theme.faint, 0.5), 1))
            return sprite

        return self._once(("level", level), make)

    def hatch(self) -> pygame.Surface:
        """The stripes leave the middle to a number, once there is room for one."""

        def make() -> pygame.Surface:
            ink = hatch_colour(self.theme)
            wide, high = self.size
            size = self.projection.size
            sketch = Supersampled(wide, high, edge=ink)
            pitch = max(size / 4, 5 * self.projection.scale)
            for x in (pitch * line for line in range(-8, 9)):
                sketch.stroke(ink, [(x - high, high), (x + high, -high)], max(self.projection.scale, size / 28))
            if self.zoom >= SMALLEST_CELL_VALUES:
                sketch.box(sketch.clear, (-0.42 * size, -0.19 * size), (0.84 * size, 0.38 * size), [size / 8] * 4)
            sprite = sketch.finish()
            sprite.blit(tinted(self._mask(), WHITE), special_flags=pygame.BLEND_RGBA_MULT)
            return sprite

        return self._once("hatch", make)

    def closed_dot(self) -> pygame.Surface:
        """Marks a closed cell whose colour says something else."""

        def make() -> pygame.Surface:
            sprite = pygame.Surface(self.size, pygame.SRCALPHA)
            size = self.projection.size
            below = 0.31 * size * (self.zoom >= SMALLEST_CELL_VALUES)
            dot = disc_sprite(round(max(size / 7, 3)), self.theme.text, None, 0)
            blit_centred(sprite, dot, self.anchor[0], self.anchor[1] + below)
            return sprite

        return self._once("closed dot", make)

    def trap(self, period: int, armed: bool) -> pygame.Surface:
        def make() -> pygame.Surface:
            theme = self.theme
            sprite = tinted(self._mask(), theme.trap if armed else theme.trap_idle)
            sprite.blit(self.outline(theme.trap if armed else mix(theme.trap_idle, theme.trap, 0.55), 1))
            if self.zoom >= SMALLEST_TRAP_TEXT:
                blit_centred(sprite, self._trap_label(period, armed), *self.anchor)
            return sprite

        return self._once(("trap", period, armed), make)

    def trap_tag(self, period: int) -> pygame.Surface:
        """A trap's label on a pill, to go over a route that would hide it."""

        def make() -> pygame.Surface:
            sprite = pygame.Surface(self.size, pygame.SRCALPHA)
            label = self._trap_label(period, True)
            high = label.height + 2 * self.gap
            pill = box_sprite(round(label.width + high / 2), round(high), round(high / 2), self.theme.trap)
            for layer in (pill, label):
                blit_centred(sprite, layer, *self.anchor)
            return sprite

        return self._once(("trap tag", period), make)

    def _trap_label(self, period: int, armed: bool) -> pygame.Surface:
        size = stepped(min(max(0.35 * self.zoom, 10), 20) * self.projection.scale)
        return _trap_label(period, armed, size, self.zoom >= SMALLEST_TRAP_ICON and period < 100, self.theme)

    def wall(self, joins: int) -> pygame.Surface:
        make = self._square_wall if self.projection.kind == "square" else self._hex_wall
        return self._once(("wall", joins), lambda: make(joins))

    def shading(self, height: int) -> pygame.Surface:
        return self._once(
            ("shading", height), lambda: tinted(self._mask(), self.theme.upland, round(255 * shade_of(height)))
        )

    def cliff_line(self, grid: Grid, side: int, is_steep: int) -> pygame.Surface:
        """Inside the cell, along its side toward a lower one."""

        def make() -> pygame.Surface:
            toward, outline = self.projection.to_pixels(*grid.steps[side]), self.projection.outline
            nearest = sorted(range(len(outline)), key=lambda corner: math.dist(outline[corner], toward))[:2]
            colour = self.theme.rock if is_steep else mix(self.theme.rock, self.theme.upland, 0.4)
            inner = self._inset(max(self.projection.size / 7, 2.5) if is_steep else 1.6 * self.projection.scale)
            sketch = Supersampled(*self.size, edge=colour)
            sketch.polygon(colour, [outline[nearest[0]], outline[nearest[1]], inner[nearest[1]], inner[nearest[0]]])
            return sketch.finish()

        return self._once(("cliff line", side, is_steep), make)

    def _square_wall(self, joins: int) -> pygame.Surface:
        side = self.size[0]
        half = self.size[0] // 2
        if joins:  # a lone wall, with its middle stretched to each side that is joined
            sprite = self.wall(0).copy()
            row = 0, half, side, 1
            column = half, 0, 1, side
            for join, middle, part in (
                (NORTH, row, (0, 0, side, half)),
                (SOUTH, row, (0, half, side, side - half)),
                (WEST, column, (0, 0, half, side)),
                (EAST, column, (half, 0, side - half, side)),
            ):
                if joins & join:
                    pygame.transform.scale(sprite.subsurface(middle).copy(), part[2:], sprite.subsurface(part))
            return sprite
        sketch = Supersampled(*self.size, edge=self.theme.wall)
        corner = -side / 2, -side / 2
        length = side - self.gap
        sketch.box(mix(self.theme.wall, BLACK, 0.28), corner, (length, length), [side / 6] * 4)
        sketch.box(self.theme.wall, corner, (length, length - side / 9), [side / 6] * 4)
        return sketch.finish()

    def _hex_wall(self, _: int) -> pygame.Surface:
        sketch = Supersampled(*self.size, edge=self.theme.wall)
        corners = self._inset(self.gap * 0.85)
        sketch.polygon(mix(self.theme.wall, BLACK, 0.28), corners)
        lip = self.projection.size / 11
        sketch.polygon(self.theme.wall, [(x, y - lip if y > 0 else y) for x, y in corners])
        return sketch.finish()

    def _mask(self, stroke: float = 0) -> pygame.Surface:
        """The cell in white: filled, or only its edge."""

        def make() -> pygame.Surface:
            sketch = Supersampled(*self.size)
            side = self.size[0]
            for colour, inset in [(WHITE, 0.0), (sketch.clear, stroke)][: 2 if stroke else 1]:
                if self.projection.kind == "square":
                    corner = inset - side / 2
                    length = side - self.gap - 2 * inset
                    sketch.box(colour, (corner, corner), (length, length), [max(side / 12 - inset, 0)] * 4)
                else:
                    sketch.polygon(colour, self._inset(self.gap * 0.8 + inset))
            return sketch.finish()

        return self._once(("mask", stroke), make)

    def _inset(self, distance: float) -> list[Point]:
        (ax, ay), (bx, by) = self.projection.outline[:2]
        share = 1 - distance * math.hypot(bx - ax, by - ay) / abs(ax * by - ay * bx)
        return [(x * share, y * share) for x, y in self.projection.outline]

    def _once(self, key: Hashable, make: Callable[[], pygame.Surface]) -> pygame.Surface:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]


def stepped(length: float) -> int:
    """Rounded down to one of three lengths for each doubling, so that a zoom mostly finds its sprites cached."""
    return round(math.pow(2, math.floor(3 * math.log2(length)) / 3))


@lru_cache(maxsize=256)
def _pattern(name: str, size: int, slanted: bool) -> pygame.Surface:
    across, down = (0.68 * size, 0.36 * size) if slanted else (0.55 * size, 0.55 * size)
    sketch = Supersampled(_even(1.3 * across + 2), _even(1.2 * down + 2))
    for stroke in PATTERNS[name]:
        width = max(1.0, size / 30) * (2 if len(stroke) == 1 else 1)
        sketch.stroke(WHITE, [(x * across, y * down) for x, y in stroke], width)
    return sketch.finish()


@lru_cache(maxsize=256)
def _trap_label(period: int, armed: bool, size: int, with_icon: bool, theme: Theme) -> pygame.Surface:
    ink = legible_on(theme.trap) if armed else mix(theme.trap, theme.text, 0.3)
    if period == 0:  # a countdown that has run out
        return zoomed_icon("zap", round(1.3 * size), ink, True)
    text = number_sprite(str(period) if period < 1000 else "1k+", size, ink, True)
    if not with_icon:
        return text
    label = pygame.Surface((size + 1 + text.width, text.height), pygame.SRCALPHA)
    label.blit(zoomed_icon("zap", size, ink if armed else theme.trap, True), (0, (text.height - size) // 2))
    label.blit(text, (size + 1, 0))
    return label


def _even(length: float) -> int:
    return 2 * math.ceil(length / 2)


@lru_cache(maxsize=48)
def tiles_for(projection: Projection, theme: Theme) -> Tiles:
    return Tiles(projection, theme)
