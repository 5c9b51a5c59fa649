"""What every dialog has: a card over a dimmed window, a title, and a row of buttons."""

from collections.abc import Sequence
from functools import lru_cache

import pygame
from pygame import Rect

from wayscope.base.prose import Prose, Span
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui, Touch

MARGIN, TITLE_HEIGHT, BUTTONS_HEIGHT = 20, 52, 64


def dim_window(gui: Gui) -> Touch:
    gui.painter.surface.blit(_veil(gui.painter.surface.size))
    return gui.cover("dialog", gui.painter.bounds)


def dialog_card(gui: Gui, title: str, width: int, body_height: int) -> Rect:
    """Draw the card, and give the place of its body."""
    painter = gui.painter
    dim_window(gui)
    height = min(body_height + TITLE_HEIGHT + BUTTONS_HEIGHT, painter.bounds.height - 16)
    card = Rect(0, 0, min(width + 2 * MARGIN, painter.bounds.width - 16), height).move_to(center=painter.bounds.center)
    painter.floating_card(card)
    painter.text(title, (card.x + MARGIN, card.y + 28), size=15, bold=True, room=width)
    return Rect(card.x + MARGIN, card.y + TITLE_HEIGHT, card.width - 2 * MARGIN, height - TITLE_HEIGHT - BUTTONS_HEIGHT)


def button_width(gui: Gui, label: str) -> int:
    return max(84, gui.painter.width_of(label, bold=True) + 28)


def dialog_buttons(gui: Gui, body: Rect, buttons: Sequence[tuple[str, str]]) -> str:
    """The name of the one chosen. The last is also Enter's; Esc is `cancel`, or the only one."""
    right, chosen = body.right, ""
    for place, (name, label) in enumerate(reversed(buttons)):
        width = button_width(gui, label)
        rect = Rect(right - width, body.bottom + 16, width, 30)
        keys = ["Enter"] * (place == 0) + ["Esc"] * (name == "cancel" or len(buttons) == 1)
        if button(gui, f"dialog.{name}", rect, label, primary=place == 0) or (not gui.input.repeat and gui.take(*keys)):
            chosen = name
        right -= width + 8
    return chosen


def as_sentence(message: str, tone: str = "") -> Prose:
    return (Span(message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message, tone),)


@lru_cache(maxsize=1)
def _veil(size: tuple[int, int]) -> pygame.Surface:
    veil = pygame.Surface(size, pygame.SRCALPHA)
    veil.fill((5, 6, 10, 130))
    return veil
