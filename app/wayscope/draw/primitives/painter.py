"""Drawing in logical units, which one scale turns into pixels, so that everything is sharp on any display."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Literal

import pygame
from pygame import Rect

from wayscope.base.prose import Prose
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.shapes import Point, blit_centred, box_sprite, disc_sprite
from wayscope.draw.primitives.text import number_sprite, shortened, text_sprite, text_width
from wayscope.draw.primitives.theme import BLACK, Colour, Theme

Align = Literal["left", "centre", "right"]
SHARE_BEFORE = {"left": 0.0, "centre": 0.5, "right": 1.0}
LINE_HEIGHT = 20


class Painter:
    def __init__(self, surface: pygame.Surface, scale: float, theme: Theme) -> None:
        self.surface = surface
        self.scale = scale
        self.theme = theme
        self.bounds = Rect(0, 0, round(surface.width / scale), round(surface.height / scale))

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def pixels(self, rect: Rect) -> Rect:
        left, top = self.px(rect.left), self.px(rect.top)
        return Rect(left, top, self.px(rect.right) - left, self.px(rect.bottom) - top)

    @contextmanager
    def clipped(self, rect: Rect) -> Iterator[None]:
        outer = self.surface.get_clip()
        self.surface.set_clip(outer.clip(self.pixels(rect)))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    def fill(self, rect: Rect, colour: Colour) -> None:
        self.surface.fill(colour, self.pixels(rect).clip(self.surface.get_clip()))

    def rule(self, x: int, y: int, width: int = 1, height: int = 1) -> None:
        self.fill(Rect(x, y, width, height), self.theme.border)

    def box(self, rect: Rect, fill: Colour | None, border: Colour | None = None, radius: float = 6) -> None:
        area = self.pixels(rect)
        if area.width > 0 and area.height > 0 and (fill or border):
            self.surface.blit(box_sprite(*area.size, self.px(radius), fill, border, max(1, self.px(1))), area)

    def floating_card(self, rect: Rect, radius: float = 10) -> None:
        for spread in (10, 6, 3):
            area = self.pixels(rect.inflate(2 * spread, 2 * spread).move(0, 3))
            self.surface.blit(_shadow(area.size, self.px(radius + spread)), area)
        self.box(rect, self.theme.panel, self.theme.hover, radius)

    def disc(self, centre: Point, across: float, fill: Colour | None, border: Colour | None = None) -> None:
        self.sprite(disc_sprite(self.px(across), fill, border, 1.75 * self.scale), centre)

    def icon(self, name: str, centre: Point, size: float, colour: Colour, filled: bool = False) -> None:
        self.sprite(icon_sprite(name, self.px(size), colour, filled), centre)

    def sprite(self, sprite: pygame.Surface, centre: Point) -> None:
        blit_centred(self.surface, sprite, centre[0] * self.scale, centre[1] * self.scale)

    def width_of(self, text: str, size: float = 12, bold: bool = False) -> int:
        return round(text_width(text, self.px(size), bold) / self.scale)

    def text(
        self,
        text: str,
        at: Point,
        colour: Colour | None = None,
        size: float = 12,
        bold: bool = False,
        align: Align = "left",
        room: float | None = None,
    ) -> int:
        """Draw one line, whose middle is at the height of `at`, and return its width. Past `room` it is cut."""
        if room is not None:
            text = shortened(text, self.px(size), bold, room * self.scale + 1)
        return self._line(text_sprite(text, self.px(size), colour or self.theme.text, bold), at, align)

    def number(
        self,
        text: str,
        at: Point,
        colour: Colour | None = None,
        size: float = 12,
        bold: bool = False,
        align: Align = "right",
    ) -> int:
        return self._line(number_sprite(text, self.px(size), colour or self.theme.text, bold), at, align)

    def prose(self, sentence: Prose, rect: Rect, size: float = 13, pitch: int = LINE_HEIGHT) -> int:
        """Draw wrapped text from the top of `rect`, and return its height."""
        for word, tone, x, line in _wrapped(sentence, self.px(size), self.px(rect.width)):
            sprite = text_sprite(word, self.px(size), self.theme.tone(tone), bool(tone))
            self._line(sprite, (rect.x + x / self.scale, rect.y + (line + 0.5) * pitch), "left")
        return self.prose_height(sentence, rect.width, size, pitch)

    def prose_height(self, sentence: Prose, width: int, size: float = 13, pitch: int = LINE_HEIGHT) -> int:
        words = _wrapped(sentence, self.px(size), self.px(width))
        return (words[-1][3] + 1) * pitch if words else 0

    def _line(self, sprite: pygame.Surface, at: Point, align: Align) -> int:
        width = sprite.width - 1
        x = round(at[0] * self.scale - SHARE_BEFORE[align] * width)
        self.surface.blit(sprite, (x, self.px(at[1]) - sprite.height // 2))
        return round(width / self.scale)


@lru_cache(maxsize=256)
def _wrapped(sentence: Prose, size: int, room: int) -> list[tuple[str, str, float, int]]:
    """Each word with its tone, x and line. A cell such as "(3, 4)" is one word, and so are "f = 2" and "5 cells"."""
    words = []
    x = 0.0
    line = 0
    for span in sentence:
        for word in re.findall(r"\(\d+, \d+\)\S*|\w = \S+|\d+ \w+\S*|\S+|\s", span.text):
            bold = bool(span.tone)
            if word == "\n" or (x and word not in " .,;:" and x + text_width(word, size, bold) > room):
                x = 0.0
                line = line + 1
            while text_width(word, size, bold) > room and len(word) > 1:  # such as a long path
                fits = max(1, len(shortened(word, size, bold, room)) - 1)
                words.append((word[:fits], span.tone, 0.0, line))
                word = word[fits:]
                line = line + 1
            if word.strip():
                words.append((word, span.tone, x, line))
            if word != "\n":
                x += text_width(word, size, bold)
    return words


@lru_cache(maxsize=32)
def _shadow(size: tuple[int, int], radius: int) -> pygame.Surface:
    shadow = box_sprite(*size, radius, BLACK).copy()
    shadow.set_alpha(18)
    return shadow
