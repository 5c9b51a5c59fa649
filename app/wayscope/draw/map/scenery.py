"""The sprites of the 2.5D world at one zoom: ground, cliff faces, walls, trees, fences and spikes.

The light comes from the upper left. Lengths are in `unit`s, of which a cell is 64 wide and 34 high.
"""

import random
from functools import lru_cache

import pygame

from wayscope.draw.map.ground import FOG, JUST_OPENED, LATEST, NAMES, OPENED, PLAIN, look_of
from wayscope.draw.map.projection import FULL_SIZE, Projection
from wayscope.draw.map.tiles import PATTERNS, SMALLEST_PATTERN, Tiles
from wayscope.draw.primitives.shapes import Point, Supersampled, tinted
from wayscope.draw.primitives.theme import BLACK, WHITE, Colour, Theme, mix, outdoors

WATER, FOREST = NAMES.index("water"), NAMES.index("forest")
VARIANTS = 3  # of each texture, so that the ground does not look like wallpaper
FADED_ALPHA = 80
TREE_HEIGHT, FENCE_HEIGHT, STUB_HEIGHT, TURF_HEIGHT, SPIKE_HEIGHT = 46, 15, 5, 3, 17


class Scenery(Tiles):
    """A sprite that stands on a cell is taller than `size`, and its bottom edge is that of the cell's own sprite."""

    def __init__(self, projection: Projection, theme: Theme) -> None:
        super().__init__(projection, outdoors(theme))
        self.unit = projection.size / FULL_SIZE

    def top(self, style: int, touch: int, height: int, variant: int, is_shaded: bool) -> pygame.Surface:
        """The search's colour leaves the rim of the cell bare, and lets its texture through."""

        def make() -> pygame.Surface:
            colour = self._colour_at(style, height)
            sprite = tinted(self._diamond(0), mix(colour, BLACK, 0.03 * variant * (style != WATER)))
            if touch:
                sprite.blit(self._mark(touch, style == PLAIN))
            if self.zoom >= SMALLEST_PATTERN and style != FOG and not (touch and style == PLAIN):
                ink = mix(colour, self.theme.text, 0.3 if style != WATER else 0.45)
                sprite.blit(
                    tinted(self._texture(look_of(style, self.theme).pattern, variant), ink, 110 if touch else 210)
                )
            if is_shaded:
                sprite.blit(self._shadow())
            return sprite

        return self._once(("top", style, touch, height, variant, is_shaded), make)

    def face(self, side: int, depth: int, style: int) -> pygame.Surface:
        """The cliff below a cell's left (-1) or right (1) side. It hangs from the cell's centre line."""

        def make() -> pygame.Surface:
            wide, high = self.anchor
            light = 0.08 if side < 0 else 0.34
            rock = mix(self.theme.rock, BLACK, light)
            sketch = Supersampled(wide, high + depth, edge=rock)

            def band(colour: Colour, first: float, last: float) -> None:
                outer, inner, top = side * wide / 2, -side * wide / 2, -(high + depth) / 2
                corners = [(outer, first), (inner, high + first), (inner, high + last), (outer, last)]
                sketch.polygon(colour, [(x, top + y) for x, y in corners])

            band(rock, 0, depth)
            for stratum, below in enumerate(range(0, depth, max(self.projection.step, 2))):
                band(mix(rock, BLACK, 0.1 * (stratum % 2) + min(0.03 * stratum, 0.2)), below, depth)
            band(mix(self._colour_at(style, 0), BLACK, light + 0.1), 0, min(TURF_HEIGHT * self.unit, depth))
            return sketch.finish()

        return self._once(("face", side, depth, style), make)

    def block(self, is_faded: bool) -> pygame.Surface:
        """A wall of stone. Faded, it is a solid stub under glass, so it still reads as a wall."""

        def make() -> pygame.Surface:
            rise = self.projection.rise
            if not is_faded:
                return self._masonry(rise)
            sprite = tinted(self._masonry(rise), WHITE, FADED_ALPHA // 2)
            stub = self._masonry(round(STUB_HEIGHT * self.unit))
            sprite.blit(stub, (0, sprite.height - stub.height))
            return sprite

        return self._once(("block", is_faded), make)

    def tree(self, variant: int) -> pygame.Surface:
        def make() -> pygame.Surface:
            leaves = mix(self.theme.leaves, self.theme.sand, 0.09 * variant)
            sketch = self._standing(TREE_HEIGHT, leaves)
            x, size = (-4, 3, 0)[variant], (1.0, 0.86, 0.94)[variant]

            def at(across: float, up: float) -> Point:
                return self._above_centre(sketch, x + across * size, up * size + 3)

            sketch.ellipse((*BLACK, 60), at(8, -3), 15 * size * self.unit, 6 * size * self.unit)
            sketch.polygon(mix(self.theme.fence, BLACK, 0.5), [at(-2.4, -1), at(2.4, -1), at(2, 12), at(-2, 12)])
            for base, half, tall in ((8, 15, 22), (18, 12, 20), (28, 8.5, 19)):
                tip, front = at(0, base + tall), at(1.5, base - 3)
                sketch.polygon(mix(leaves, WHITE, 0.004 * base), [tip, at(-half, base), front])
                sketch.polygon(mix(leaves, BLACK, 0.32), [tip, front, at(half, base)])
            return sketch.finish()

        return self._once(("tree", variant), make)

    def fence(self, side: int) -> pygame.Surface:
        """Along a cell's lower left (-1) or lower right (1) edge."""

        def make() -> pygame.Surface:
            wood, dark = self.theme.fence, mix(self.theme.fence, BLACK, 0.45)
            sketch = self._standing(FENCE_HEIGHT, dark)

            def at(along: float, up: float) -> Point:
                return self._above_centre(sketch, side * 32 * along, up - 17 * (1 - along))

            for ink, width in ((dark, 3.6), (wood, 2.0)):
                for up in (5, 11):
                    sketch.stroke(ink, [at(0, up), at(0.98, up)], max(width * self.unit, 1))
                for along in (0.04, 0.5, 0.93):
                    sketch.stroke(ink, [at(along, 1.5), at(along, FENCE_HEIGHT - 1)], max((width + 0.6) * self.unit, 1))
            return sketch.finish()

        return self._once(("fence", side), make)

    def spikes(self) -> pygame.Surface:
        """Of a trap that has sprung."""

        def make() -> pygame.Surface:
            steel = mix(self.theme.wall_top, WHITE, 0.7)
            sketch = self._standing(SPIKE_HEIGHT, steel)
            for x, y in ((0, 9), (-10, 4.5), (10, 4.5), (-19, 0), (19, 0), (-10, -5), (10, -5)):
                tip, foot = self._above_centre(sketch, x, y + SPIKE_HEIGHT), self._above_centre(sketch, x, y - 1.5)
                for ink, across in ((steel, -3.2), (mix(steel, BLACK, 0.45), 3.2)):
                    sketch.polygon(ink, [tip, foot, self._above_centre(sketch, x + across, y)])
            return sketch.finish()

        return self._once("spikes", make)

    def faded(self, sprite: pygame.Surface, is_faded: bool) -> pygame.Surface:
        return self._once(("faded", sprite), lambda: tinted(sprite, WHITE, FADED_ALPHA)) if is_faded else sprite

    def _colour_at(self, style: int, height: int) -> Colour:
        return mix(look_of(style, self.theme).colour, self.theme.upland, 0.045 * height)

    def _standing(self, height: float, edge: Colour) -> Supersampled:
        return Supersampled(self.size[0], self.size[1] + round(height * self.unit), edge)

    def _above_centre(self, sketch: Supersampled, across: float, up: float) -> Point:
        return across * self.unit, sketch.size[1] / 2 - self.anchor[1] - up * self.unit

    def _diamond(self, inset: float) -> pygame.Surface:
        def make() -> pygame.Surface:
            sketch = Supersampled(*self.size)
            sketch.polygon(WHITE, self._inset(inset or -0.25))
            return sketch.finish()

        return self._once(("diamond", inset), make)

    def _mark(self, touch: int, is_plain: bool) -> pygame.Surface:
        def make() -> pygame.Surface:
            theme, rim = self.theme, (1.2 if is_plain else 2.6) * self.unit
            if touch < OPENED:
                closed = mix(theme.closed_early, theme.closed_late, 0.15 + 0.85 * (touch / LATEST) ** 2)
                return tinted(self._diamond(rim), closed, 205 if is_plain else 105)
            sprite = tinted(self._diamond(rim), mix(theme.panel, theme.open, 0.15), 170 if is_plain else 90)
            sprite.blit(self.outline(theme.open, 2.5 if touch == JUST_OPENED else 1.4))
            return sprite

        return self._once(("mark", touch, is_plain), make)

    def _texture(self, pattern: str, variant: int) -> pygame.Surface:
        """In white: the terrain's pattern, and tufts of grass where it has none."""

        def make() -> pygame.Surface:
            sketch, dice, unit = Supersampled(*self.size), random.Random(variant), self.unit
            if pattern in ("", "trees"):
                for x, y in dice.sample([(-17, 1), (-7, -6), (4, 8), (15, -1), (-5, 6), (6, -5)], 2 + variant % 2):
                    for lean in (-1.8, 0, 1.8):
                        sketch.stroke(WHITE, [(x * unit, y * unit), ((x + lean) * unit, (y - 3) * unit)], 0.7 * unit)
            else:
                flip, slide = (1, -1, 1)[variant], (0, 0, 2)[variant]
                for stroke in PATTERNS[pattern]:
                    points = [((flip * x * 25 + slide) * unit, y * 14 * unit) for x, y in stroke]
                    sketch.stroke(WHITE, points, max(1.0, 1.1 * unit) * (2 if len(stroke) == 1 else 1))
            return sketch.finish()

        return self._once(("texture", pattern, variant), make)

    def _shadow(self) -> pygame.Surface:
        """Along a cell's upper left edge."""

        def make() -> pygame.Surface:
            sketch, (wide, high) = Supersampled(*self.size, edge=BLACK), self.anchor
            for alpha, reach in ((30, 0.55), (62, 0.42)):
                ends = [(-wide + reach * wide, reach * high), (reach * wide, -high + reach * high)]
                sketch.polygon((*BLACK, alpha), [(0, -high), (-wide, 0), *ends])
            return sketch.finish()

        return self._once("shadow", make)

    def _masonry(self, rise: int) -> pygame.Surface:
        theme = self.theme
        sketch = Supersampled(self.size[0], self.size[1] + rise, edge=theme.wall_left)
        north, east, south, west = ((x, y - rise / 2) for x, y in self.projection.outline)
        courses = round(rise / (8 * self.unit)) if self.zoom >= SMALLEST_PATTERN else 0
        for colour, corner in ((theme.wall_left, west), (theme.wall_right, east)):

            def at(along: float, down: float, corner: Point = corner) -> Point:
                return corner[0] * along, south[1] + (corner[1] - south[1]) * along + down * rise

            sketch.polygon(colour, [at(1, 0), at(0, 0), at(0, 1), at(1, 1)])
            mortar, width = mix(colour, BLACK, 0.22), 0.8 * self.unit
            for course in range(courses):
                top, bottom = course / courses, (course + 1) / courses
                sketch.stroke(mortar, [at(0, top), at(1, top)], width)
                for along in (0.5,) if course % 2 else (0.25, 0.75):
                    sketch.stroke(mortar, [at(along, top), at(along, bottom)], width)
        sketch.polygon(theme.wall_top, [north, east, south, west])
        sketch.stroke(mix(theme.wall_top, WHITE, 0.25), [west, south, east], self.gap * 0.8)
        return sketch.finish()


@lru_cache(maxsize=48)
def scenery_for(projection: Projection, theme: Theme) -> Scenery:
    return Scenery(projection, theme)
