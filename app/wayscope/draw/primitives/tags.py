"""Short words on the map, which keep their size at any zoom."""

import numpy as np
import pygame

from wayscope.draw.map.scene import Tag
from wayscope.draw.map.view import View, within
from wayscope.draw.primitives.text import text_sprite
from wayscope.draw.primitives.theme import Theme

TEXT_SIZE = 12


def draw_tags(surface: pygame.Surface, view: View, tags: list[Tag], theme: Theme) -> None:
    """Each hangs below its point. One that would cover an earlier one is left out."""
    scale, taken = view.projection.scale, list[pygame.Rect]()
    points = view.points(np.array([tag.at for tag in tags], float).reshape(-1, 2))
    for place in np.flatnonzero(within(points, view.rect)).tolist():
        tag, (x, y) = tags[place], points[place]
        text = text_sprite(tag.text, round(TEXT_SIZE * scale), tag.colour, True)
        top = x, y + max(0.3 * view.projection.size, 6 * scale)
        rect = text.get_rect().inflate(10 * scale, 3 * scale).move_to(midtop=top).clamp(view.rect)
        if rect.collidelist(taken) < 0:
            taken.append(rect)
            pygame.draw.rect(surface, theme.panel, rect, border_radius=round(5 * scale))
            pygame.draw.rect(surface, tag.colour, rect, max(1, round(scale)), round(5 * scale))
            surface.blit(text, text.get_rect(center=rect.center))
