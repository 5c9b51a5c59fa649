"""Text as cached sprites. Sizes are in pixels; a sprite's vertical middle is the middle of its capitals."""

import math
from functools import cache, lru_cache

import fontpkg_inter
import pygame
import pygame.freetype

from wayscope.draw.primitives.theme import Colour

OVERSAMPLE = 4  # at its own size, hinting spaces Inter's letters unevenly
SEMIBOLD = 6 << 16  # a named instance of the variable font
CAPITAL_HEIGHT = 0.727
LONGEST = 400  # letters; no line of the window is as wide


@cache
def _font(bold: bool) -> pygame.freetype.Font:
    pygame.freetype.init()
    file = next((fontpkg_inter.ROOT / "files").glob("Inter[[]*.ttf"))
    font = pygame.freetype.Font(file, font_index=SEMIBOLD if bold else 0)
    font.origin = True
    return font


@lru_cache(maxsize=1 << 14)
def _advance(letter: str, size: int, bold: bool) -> float:
    metrics = _font(bold).get_metrics(_printable(letter), size=size * OVERSAMPLE)[0]
    return float(metrics[4]) / OVERSAMPLE if metrics else 0.66 * size


@lru_cache(maxsize=1 << 13)
def text_width(text: str, size: int, bold: bool = False) -> float:
    return sum(_advance(letter, size, bold) for letter in text[:LONGEST])


@lru_cache(maxsize=1 << 12)
def text_sprite(text: str, size: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    capital = round(CAPITAL_HEIGHT * size)
    margin = math.ceil(0.3 * size)
    width, height = math.ceil(text_width(text, size, bold)) + 1, capital + 2 * margin
    large = pygame.Surface((width * OVERSAMPLE, height * OVERSAMPLE), pygame.SRCALPHA)
    if text.strip():
        baseline = (0, (margin + capital) * OVERSAMPLE)
        _font(bold).render_to(large, baseline, _printable(text[:LONGEST]), colour, size=size * OVERSAMPLE)
    large.fill((*colour, 0), special_flags=pygame.BLEND_RGBA_MAX)  # or the edges would blend with black
    return pygame.transform.smoothscale(large, (width, height))


@lru_cache(maxsize=1 << 13)
def number_sprite(text: str, size: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    """Set from cached glyphs, which is quick for values that change every frame. Digits are all as wide."""
    digit = round(_advance("0", size, bold))
    advances = [digit if letter.isdigit() else round(_advance(letter, size, bold)) for letter in text]
    sprite = pygame.Surface((sum(advances) + 1, text_sprite("0", size, colour, bold).height), pygame.SRCALPHA)
    x = 0
    for letter, advance in zip(text, advances, strict=True):
        inset = round((advance - _advance(letter, size, bold)) / 2)
        sprite.blit(text_sprite(letter, size, colour, bold), (x + inset, 0), special_flags=pygame.BLEND_RGBA_MAX)
        x += advance
    return sprite


@lru_cache(maxsize=1 << 10)
def shortened(text: str, size: int, bold: bool, room: float) -> str:
    if text_width(text, size, bold) <= room:
        return text
    room -= _advance("…", size, bold)
    for count, letter in enumerate(text):
        room -= _advance(letter, size, bold)
        if room < 0:
            return text[:count].rstrip() + "…"
    return text


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)
