"""Pawns and flags: round tokens on the flat grids, and standing figures in 2.5D."""

from functools import lru_cache

import pygame

from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.shapes import Supersampled, blit_centred, disc_sprite, zoomed_icon
from wayscope.draw.primitives.text import text_sprite
from wayscope.draw.primitives.theme import BLACK, WHITE, Colour, Theme, legible_on, mix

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
    stroke, middle = max(1.5, across / 16), across // 2
    if shape == "pawn":
        sprite, ink = disc_sprite(across, colour, theme.canvas, stroke).copy(), legible_on(colour)
        face = zoomed_icon("chess-pawn", round(0.6 * across), ink)
    else:
        sprite, ink = disc_sprite(across, theme.canvas, colour, stroke).copy(), colour
        face = zoomed_icon("flag", round(0.5 * across), ink, True)
    if letter:
        face = text_sprite(letter, round(across * (0.5 if len(letter) < 2 else 0.42)), ink, True)
    blit_centred(sprite, face, middle + bool(letter) / 2, middle)
    return sprite, (middle, middle)


@lru_cache(maxsize=512)
def _standing_pawn(size: int, colour: Colour, letter: str) -> Placed:
    unit, dark, light = size / 36, mix(colour, BLACK, 0.28), mix(colour, WHITE, 0.4)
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
