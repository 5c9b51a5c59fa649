"""What every picture made without a window has: a surface, a scale and a caption."""

import pygame
from pygame import Rect

from wayscope.draw.painter import Painter
from wayscope.draw.theme import theme_named
from wayscope.world.map import Map

CAPTION_HEIGHT = 40


def scale_for(size: tuple[int, int]) -> int:
    """A large picture is drawn at a larger scale, like a dense screen."""
    return max(1, min(size[0] // 1440, size[1] // 900))


def new_picture(size: tuple[int, int], theme: str, scale: float | None = None) -> Painter:
    painter = Painter(pygame.Surface(size, depth=32), scale or scale_for(size), theme_named(theme))
    painter.surface.fill(painter.theme.canvas)
    return painter


def draw_caption(painter: Painter, rect: Rect, title: str, details: str) -> None:
    width = painter.text(title, rect.midleft, size=13, bold=True, room=rect.width / 2)
    painter.text(details, (rect.x + width + 12, rect.centery), painter.theme.faint, room=rect.width - width - 12)


def describe_map(world: Map) -> str:
    return f"{world.width} × {world.height} · {world.geometry.describe()}"
