"""The sprites of pawns and flags: round tokens on the flat grids, and standing figures in 2.5D."""

import math
from functools import lru_cache

import pygame

from wayscope.draw.map.projection import Projection
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.shapes import Supersampled, blit_centred, disc_sprite, tinted, zoomed_icon
from wayscope.draw.primitives.text import text_sprite
from wayscope.draw.primitives.theme import BLACK, INK, WHITE, Colour, Theme, legible_on, mix

SMALLEST_PIECE = 16  # in logical units: a piece stays findable however far the map is
SMALLEST_DOT = 4
FACINGS = 16  # the ways that a standing pawn can face, clockwise from the right

Placed = tuple[pygame.Surface, tuple[int, int]]  # a sprite, and where on it the piece stands


def piece_sprite(shape: str, colour: Colour, letter: str, projection: Projection, theme: Theme, facing: int) -> Placed:
    size = round(max(projection.size, SMALLEST_PIECE * projection.scale))
    if shape == "spot":
        return _spot(round(0.36 * size), None, colour)
    if projection.kind == "iso" and projection.close_up:
        return (
            _standing_pawn(size, colour, letter, facing)
            if shape == "pawn"
            else _standing_flag(size, colour, letter, theme)
        )
    return _token(shape, round(0.86 * size), colour, letter, theme)


def small_piece_sprite(
    shape: str, colour: Colour, letter: str, projection: Projection, theme: Theme, facing: int
) -> Placed:
    """Far out, one of a crowd is a dot the size of its cell, so that it does not cover its neighbours."""
    if (
        projection.size >= (SMALLEST_PIECE if projection.kind != "iso" else 0) * projection.scale
        and projection.close_up
    ):
        return piece_sprite(shape, colour, letter, projection, theme, facing)
    across = round(max(projection.size, SMALLEST_DOT * projection.scale))
    return _spot(across, colour, None) if shape == "pawn" else _spot(across, None, colour)


@lru_cache(maxsize=256)
def _spot(across: int, fill: Colour | None, border: Colour | None) -> Placed:
    return disc_sprite(across, fill, border, max(1.0, across / 7)), (across // 2, across // 2)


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


@lru_cache(maxsize=2048)
def _standing_pawn(size: int, colour: Colour, letter: str, facing: int) -> Placed:
    """Its visor and the wedge at its foot show the way that it faces. A dark edge sets it off from those behind."""
    unit, turn = size / 36, 2 * math.pi * facing / FACINGS
    dark, ahead = mix(colour, BLACK, 0.28), pygame.Vector2(math.cos(turn), math.sin(turn))
    shape = round(44 * unit), round(60 * unit)
    ground, sketch = Supersampled(*shape, edge=INK), Supersampled(*shape, edge=dark)

    def at(x: float, height: float) -> tuple[float, float]:
        return x * unit, (17 - height) * unit

    def wedge(reach: float, spread: float, height: float) -> list[tuple[float, float]]:
        """A triangle that lies level, and so is seen squashed."""
        forward = pygame.Vector2(ahead.x, ahead.y / 0.55).normalize()
        corners = forward * reach, forward.rotate(90) * spread, forward.rotate(-90) * spread
        return [at(corner.x, height - 0.55 * corner.y) for corner in corners]

    ground.ellipse((*BLACK, 80), at(3, -1.5), 15 * unit, 7 * unit)
    sketch.polygon(mix(colour, WHITE, 0.55), wedge(20, 10, 0))
    sketch.ellipse(dark, at(0, 0), 10.5 * unit, 5.6 * unit)
    sketch.ellipse(colour, at(0, 2.5), 10.5 * unit, 5.6 * unit)
    flank = [(8, 3), (5.6, 9), (4.2, 15), (3.4, 23)]
    sketch.polygon(colour, [at(-x, y) for x, y in flank] + [at(x, y) for x, y in reversed(flank)])
    sketch.polygon(dark, [at(x * 0.35, y - 2) for x, y in flank] + [at(x, y) for x, y in reversed(flank)])
    sketch.ellipse(dark, at(0, 21.5), 7.5 * unit, 3.2 * unit)
    sketch.ellipse(mix(colour, WHITE, 0.15), at(0, 23), 7.5 * unit, 3 * unit)
    sketch.polygon(dark, wedge(15, 7, 33))
    sketch.disc(dark, at(0, 32), 8.4 * unit)
    sketch.disc(colour, at(-0.8, 32.8), 7.2 * unit)
    if not letter and ahead.y > -0.1:
        for eye in (-2.6, 2.6):
            sketch.disc(legible_on(colour), at(3.6 * ahead.x + eye, 32.5 - 1.5 * ahead.y), 1.3 * unit)
    sprite, figure = ground.finish(), sketch.finish()
    edge, width = tinted(figure, INK), max(1, round(unit))
    sprite.fblits([*((edge, shift) for shift in ((width, 0), (-width, 0), (0, width), (0, -width))), (figure, (0, 0))])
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
