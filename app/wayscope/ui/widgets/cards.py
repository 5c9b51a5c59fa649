"""A card's title, which may be a menu, and what an empty card says."""

from collections.abc import Callable, Sequence

from pygame import Rect

from wayscope.draw.primitives.theme import mix
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import open_menu

HEAD = 44


def card_title(
    gui: Gui, id: str, card: Rect, right: int, title: str, items: Callable[[], Sequence[Item]], tip: str
) -> int:
    """Draw a card's title, which is a menu if it has a `tip`. It ends before `right`. Returns the x after it."""
    painter, theme, arrow = gui.painter, gui.theme, 20 * bool(tip)
    rect = Rect(card.x + 8, card.y + 8, min(painter.width_of(title, 13, True) + 18 + arrow, right - card.x - 8), 28)
    if tip:
        touch = gui.touch(id, rect, tip)
        painter.box(rect, theme.hover if touch.hovered else theme.control, theme.border)
        painter.icon("chevron-down", (rect.right - 14, rect.centery), 14, theme.muted)
        if touch.pressed:
            open_menu(gui, id, rect, items())
    painter.text(title, (rect.x + 8, rect.centery), size=13, bold=True, room=rect.width - 16 - arrow)
    return rect.right + 10


def say_empty(gui: Gui, rect: Rect, icon: str, title: str, advice: str) -> None:
    painter, theme = gui.painter, gui.theme
    has_icon = rect.height > 130
    x, y = rect.centerx, rect.centery + (20 if has_icon else -10)
    if has_icon:
        painter.box(Rect(x - 22, y - 66, 44, 44), mix(theme.panel, theme.accent, 0.18), radius=12)
        painter.icon(icon, (x, y - 44), 22, theme.accent_text)
    painter.text(title, (x, y), size=14, bold=True, align="centre")
    painter.text(advice, (x, y + 22), theme.muted, align="centre", room=rect.width - 24)
