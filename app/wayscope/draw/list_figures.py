"""Draws an open list's figures once they are laid out, with a value in each entry that has room for one."""

from collections.abc import Mapping
from enum import Enum

import pygame
from pygame import Rect

from wayscope.draw.labels import cell_text
from wayscope.draw.list_layout import BIN_LABEL, EMPTY, NARROWEST_NODE, Layout
from wayscope.draw.painter import Painter
from wayscope.draw.theme import legible_on, mix


class Role(Enum):
    """What sets an entry apart just now. The value is its word in the legend."""

    WAITING = "Waiting"
    NEXT = "Next out"
    NEW = "New"
    IMPROVED = "Improved"
    THROWN_AWAY = "Thrown away"
    LONG_GONE = "Thrown away earlier"


def draw_layout(
    painter: Painter, layout: Layout, values: Mapping[int, float], roles: Mapping[int, Role], next_out: int
) -> None:
    """`values` and `roles` are by event."""
    theme, scale = painter.theme, painter.scale
    line = mix(theme.panel, theme.faint, 0.6)
    for parent, child in layout.links:
        ends = [(x * scale, y * scale) for x, y in (parent.center, child.midtop)]
        pygame.draw.aaline(painter.surface, line, ends[0], ends[1])
    for frame, label, more in layout.bins:
        painter.fill(frame, mix(theme.panel, theme.canvas, 0.6))
        for left in (frame.left, frame.right - 1):
            painter.fill(Rect(left, frame.y, 1, frame.height), line)
        painter.fill(Rect(frame.x, frame.bottom - 1, frame.width, 1), line)
        painter.number(label, (frame.centerx, frame.bottom + BIN_LABEL // 2 + 1), theme.muted, 10, align="centre")
        painter.number(more, (frame.centerx, frame.y + 9), theme.muted, 10, align="centre")
    for event, rect, is_round, marked in layout.spots:
        radius = 8 if is_round else 3
        if event == EMPTY:
            painter.box(rect, None, mix(theme.panel, theme.faint, 0.35), radius)
            continue
        draw_entry(painter, rect, roles.get(event, Role.WAITING), cell_text(values[event]), radius)
        if event == next_out:
            draw_entry(painter, rect, Role.NEXT, radius=radius)
        if marked:
            draw_mark(painter, (rect.right - 2, rect.top + 1))
    for rect, title, note in layout.captions:
        room = rect.width - min(painter.width_of(note, 11) + 6, rect.width // 2)
        width = painter.text(title, rect.midleft, theme.muted, 11, True, room=room) + 6 if title else 0
        painter.text(note, (rect.x + width, rect.centery), theme.faint, 11, room=rect.width - width)


def draw_entry(painter: Painter, rect: Rect, role: Role, text: str = "", radius: int = 8) -> None:
    """The next one out gets a ring, which goes around any of the others."""
    theme = painter.theme
    if role is Role.NEXT:
        for spread in (4, 6):
            painter.box(rect.inflate(spread, spread), None, theme.ring, radius + spread // 2)
        return
    fill, border = {
        Role.WAITING: (mix(theme.panel, theme.open, 0.12), mix(theme.panel, theme.open, 0.55)),
        Role.NEW: (theme.open, None),
        Role.IMPROVED: (theme.path, None),
        Role.THROWN_AWAY: (mix(theme.panel, theme.trap, 0.3), theme.trap),
        Role.LONG_GONE: (theme.panel, mix(theme.panel, theme.trap, 0.4)),
    }[role]
    painter.box(rect, fill, border, 0 if role is Role.IMPROVED else radius)  # so that hue is not all that differs
    if text and rect.width >= NARROWEST_NODE:
        painter.number(text, rect.center, theme.text if border else legible_on(fill), 10, not border, "centre")


def draw_mark(painter: Painter, centre: tuple[int, int]) -> None:
    """On a node of a forest that has lost a child."""
    painter.disc(centre, 6, painter.theme.text)
