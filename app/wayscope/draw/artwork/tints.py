"""Cells that let artwork show through: a tint and an outline in place of each floor and wall."""

from functools import lru_cache

import pygame

from wayscope.draw.map.ground import FOG, OPENED, PLAIN, UNTOUCHED, WALL, vivid_colour
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.tiles import Tiles
from wayscope.draw.primitives.shapes import tinted
from wayscope.draw.primitives.theme import WHITE, Theme, mix

WALL_TINT = 225, 30, 60  # artwork has walls of its own in every natural colour
VIVID_SHARE = 180  # of 255: the pattern still shows through


def opacity_of(style: int, touch: int) -> int:
    """Of 255. A searched cell is covered most, as numbers are written on it."""
    if style == FOG:
        return 240
    if touch:
        return 185
    return {PLAIN: 0, WALL: 140}.get(style, 190)


def is_vivid(style: int, touch: int) -> bool:
    return style < WALL and style not in (PLAIN, FOG) and touch == UNTOUCHED


class Tints(Tiles):
    def floor(self, style: int, touch: int) -> pygame.Surface:
        def make() -> pygame.Surface:
            theme = self.theme
            if style == PLAIN and touch == UNTOUCHED:
                return tinted(self._mask(0.75 * self.projection.scale), theme.muted, 60)
            sprite = super(Tints, self).floor(style, touch).copy()
            if is_vivid(style, touch):
                sprite.blit(tinted(self._mask(), vivid_colour(style), VIVID_SHARE))
            sprite.fill((*WHITE, opacity_of(style, touch)), special_flags=pygame.BLEND_RGBA_MULT)
            if touch >= OPENED:
                sprite.blit(self.outline(theme.open, 1.5))
            elif style not in (PLAIN, FOG):
                sprite.blit(self.outline(mix(vivid_colour(style), WHITE, 0.35), 1))
            return sprite

        return self._once(("tinted floor", style, touch), make)

    def wall(self, joins: int) -> pygame.Surface:
        def make() -> pygame.Surface:
            sprite = tinted(self._mask(), WALL_TINT, opacity_of(WALL, UNTOUCHED))
            sprite.blit(self.outline(mix(WALL_TINT, WHITE, 0.6), 1.5 if self.zoom > 24 else 1))
            return sprite

        return self._once("flat wall", make)


@lru_cache(maxsize=48)
def tints_for(projection: Projection, theme: Theme) -> Tiles:
    return Tints(projection, theme)
