"""The sprites at one zoom: the floors, walls, traps and outlines of single cells, and the pawns and flags on them."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache

import pygame

from wayscope.draw.map.gradient import APART, hatch_colour, level_colour
from wayscope.draw.map.ground import JUST_OPENED, OPENED, floor_colour, look_of
from wayscope.draw.map.heatmap import heat_strength
from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.shapes import (
    Point,
    Supersampled,
    blit_centred,
    box_sprite,
    disc_sprite,
    tinted,
    zoomed_icon,
)
from wayscope.draw.primitives.text import number_sprite, text_sprite
from wayscope.draw.primitives.theme import BLACK, WHITE, Colour, Theme, legible_on, mix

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
    """Every sprite is as large as `self.size`, with the cell's centre at `self.anchor`; iso walls reach higher."""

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

    def heat(self, level: int, searched: bool) -> pygame.Surface:
        """Thinner over a search's marks, so that both show."""
        alpha = round(255 * heat_strength(level) * (0.7 if searched else 1))
        return self._once(("heat", alpha), lambda: tinted(self._mask(), self.theme.heat, alpha))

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
        makers = {"square": self._square_wall, "hex": self._hex_wall, "iso": self._block}
        return self._once(("wall", joins), lambda: makers[self.projection.kind](joins))

    def slab(self, side: int) -> pygame.Surface:
        """The edge of the ground under an iso cell's left (-1) or right (1) side, placed half a cell lower."""

        def make() -> pygame.Surface:
            wide, high = self.size[0] / 2, self.size[1] / 2
            colour = mix(self.theme.canvas, self.theme.wall, 0.17 - 0.05 * side)
            depth = 0.7 * high
            sketch = Supersampled(*self.size, edge=colour)
            sketch.polygon(colour, [(side * wide, -high), (0, 0), (0, depth), (side * wide, depth - high)])
            return sketch.finish()

        return self._once(("slab", side), make)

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

    def _block(self, _: int) -> pygame.Surface:
        theme = self.theme
        rise = self.projection.rise
        sketch = Supersampled(self.size[0], self.size[1] + rise, edge=theme.wall_left)
        north, east, south, west = ((x, y - rise / 2) for x, y in self.projection.outline)
        for colour, corner in ((theme.wall_left, west), (theme.wall_right, east)):
            sketch.polygon(colour, [corner, south, (south[0], south[1] + rise), (corner[0], corner[1] + rise)])
        sketch.polygon(theme.wall_top, [north, east, south, west])
        sketch.stroke(mix(theme.wall_top, WHITE, 0.22), [west, south, east], self.gap * 0.8)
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


# Pawns and flags: round tokens on the flat grids, and standing figures in 2.5D.

SMALLEST_PIECE = 16  # in logical units: a piece stays findable however far the map is
SMALLEST_DOT = 4
SILHOUETTE_ALPHA = 110

Placed = tuple[pygame.Surface, tuple[int, int]]  # a sprite, and where on it the piece stands


def piece_sprite(shape: str, colour: Colour, letter: str, projection: Projection, theme: Theme) -> Placed:
    size = round(max(projection.size, SMALLEST_PIECE * projection.scale))
    if shape == "spot":
        return _spot(round(0.36 * size), None, colour)
    if projection.kind == "iso" and projection.close_up:
        return _standing_pawn(size, colour, letter) if shape == "pawn" else _standing_flag(size, colour, letter, theme)
    return _token(shape, round(0.86 * size), colour, letter, theme)


def small_piece_sprite(shape: str, colour: Colour, letter: str, projection: Projection, theme: Theme) -> Placed:
    """Far out, one of a crowd is a dot the size of its cell, so that it does not cover its neighbours."""
    if (
        projection.size >= (SMALLEST_PIECE if projection.kind != "iso" else 0) * projection.scale
        and projection.close_up
    ):
        return piece_sprite(shape, colour, letter, projection, theme)
    across = round(max(projection.size, SMALLEST_DOT * projection.scale))
    return _spot(across, colour, None) if shape == "pawn" else _spot(across, None, colour)


@lru_cache(maxsize=256)
def _spot(across: int, fill: Colour | None, border: Colour | None) -> Placed:
    return disc_sprite(across, fill, border, max(1.0, across / 7)), (across // 2, across // 2)


@lru_cache(maxsize=256)
def silhouette(sprite: pygame.Surface) -> pygame.Surface:
    """Drawn over the walls, so that a piece behind one is not lost."""
    faint = sprite.copy()
    faint.fill((*WHITE, SILHOUETTE_ALPHA), special_flags=pygame.BLEND_RGBA_MULT)
    return faint


@lru_cache(maxsize=1024)
def _token(shape: str, across: int, colour: Colour, letter: str, theme: Theme) -> Placed:
    stroke = max(1.5, across / 16)
    middle = across // 2
    if shape == "pawn":
        sprite = disc_sprite(across, colour, theme.canvas, stroke).copy()
        ink = legible_on(colour)
        face = zoomed_icon("chess-pawn", round(0.6 * across), ink)
    else:
        sprite = disc_sprite(across, theme.canvas, colour, stroke).copy()
        ink = colour
        face = zoomed_icon("flag", round(0.5 * across), ink, True)
    if letter:
        face = text_sprite(letter, round(across * (0.5 if len(letter) < 2 else 0.42)), ink, True)
    blit_centred(sprite, face, middle + bool(letter) / 2, middle)
    return sprite, (middle, middle)


@lru_cache(maxsize=512)
def _standing_pawn(size: int, colour: Colour, letter: str) -> Placed:
    unit = size / 36
    dark = mix(colour, BLACK, 0.28)
    light = mix(colour, WHITE, 0.4)
    sketch = Supersampled(round(32 * unit), round(52 * unit), edge=dark)

    def at(x: float, height: float) -> tuple[float, float]:
        return x * unit, (17 - height) * unit

    sketch.ellipse((*BLACK, 90), at(1, -1), 14 * unit, 7 * unit)
    sketch.ellipse(dark, at(0, 0), 11.5 * unit, 6 * unit)
    sketch.ellipse(colour, at(0, 2.5), 11.5 * unit, 6 * unit)
    flank = [(8.5, 3), (5.8, 9), (4.2, 15), (3.4, 23)]
    sketch.polygon(colour, [at(-x, y) for x, y in flank] + [at(x, y) for x, y in reversed(flank)])
    sketch.polygon(dark, [at(x * 0.35, y - 2) for x, y in flank] + [at(x, y) for x, y in reversed(flank)])
    sketch.ellipse(dark, at(0, 21.5), 7.5 * unit, 3.2 * unit)
    sketch.ellipse(mix(colour, WHITE, 0.15), at(0, 23), 7.5 * unit, 3 * unit)
    sketch.disc(dark, at(0, 32), 8.4 * unit)
    sketch.disc(colour, at(-0.8, 32.8), 7.2 * unit)
    if not letter:
        sketch.disc(light, at(-2.8, 35), 2.4 * unit)
    sprite = sketch.finish()
    foot = sprite.width // 2, round(sprite.height / 2 + 17 * unit)
    if letter and size >= 24:
        face = text_sprite(letter, round((10 if len(letter) < 2 else 8) * unit), legible_on(colour), True)
        blit_centred(sprite, face, foot[0], foot[1] - 32.4 * unit)
    return sprite, foot


@lru_cache(maxsize=512)
def _standing_flag(size: int, colour: Colour, letter: str, theme: Theme) -> Placed:
    unit = size / 36
    sketch = Supersampled(round(48 * unit), round(46 * unit), edge=colour)

    def at(x: float, height: float) -> tuple[float, float]:
        return x * unit, (13 - height) * unit

    sketch.ellipse(colour, at(0, 0), 15 * unit, 8 * unit)
    sketch.ellipse((*colour, 60), at(0, 0), 13.3 * unit, 6.6 * unit)
    sketch.polygon(colour, [at(0, 34), at(23, 34), at(18.5, 27), at(23, 20), at(0, 20)])
    sketch.stroke(theme.text, [at(0, 0), at(0, 34)], max(1.0, 1.8 * unit))
    sprite = sketch.finish()
    foot = sprite.width // 2, round(sprite.height / 2 + 13 * unit)
    if letter and size >= 24:
        face = text_sprite(letter, round(10 * unit), legible_on(colour), True)
        blit_centred(sprite, face, foot[0] + 10 * unit, foot[1] - 27 * unit)
    return sprite, foot


@lru_cache(maxsize=128)
def badge_sprite(icon: str, across: int, colour: Colour, theme: Theme) -> pygame.Surface:
    sprite = disc_sprite(across, colour, theme.canvas, across / 12).copy()
    blit_centred(sprite, icon_sprite(icon, round(0.62 * across), legible_on(colour)), across // 2, across // 2)
    return sprite
