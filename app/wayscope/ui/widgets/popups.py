"""What floats above everything else: the open menu and the tooltip."""

from collections.abc import Callable, Sequence

from pygame import Rect

from wayscope.base.prose import Span
from wayscope.draw.primitives.theme import mix
from wayscope.ui.input import shown_chord
from wayscope.ui.widgets.column import scroll_to, scrolling
from wayscope.ui.widgets.gui import Gui, Item, Menu

TIP_DELAY_SECONDS = 0.45
WIDEST_TIP, WIDEST_MENU = 280, 460
LABEL_COLUMN = 120  # where a long menu has each detail beside its label
DIVIDER = Item()


def dropdown(
    gui: Gui, id: str, rect: Rect, label: str, items: Callable[[], Sequence[Item]], tip: str = "", enabled: bool = True
) -> None:
    touch, painter, theme = gui.touch(id, rect, tip), gui.painter, gui.theme
    is_open = gui.menu is not None and gui.menu.owner == id
    fill = theme.hover if touch.hovered and enabled else theme.control
    painter.box(rect, fill if enabled else None, theme.accent_text if is_open else theme.border)
    painter.text(label, (rect.x + 10, rect.centery), theme.text if enabled else theme.faint, room=rect.width - 32)
    if enabled:
        painter.icon("chevron-down", (rect.right - 14, rect.centery), 14, theme.faint)
        if touch.pressed:
            open_menu(gui, id, rect, items())


def open_menu(gui: Gui, owner: str, anchor: Rect, items: Sequence[Item]) -> None:
    room = max(gui.painter.bounds.bottom - anchor.bottom, anchor.top) - 24
    gui.menu = Menu(owner, anchor, items, compact=sum(_height(item, False) for item in items) > room)
    gui.scrolls.pop("menu", None)


def read_menu_keys(gui: Gui) -> None:
    """Handle the keys for an open menu, which consumes them all."""
    menu = gui.menu
    if menu is None:
        return
    chord = gui.input.chord
    gui.input.chord = ""
    choices = [place for place, item in enumerate(menu.items) if item.run and item.enabled]
    if chord in ("Down", "Up") and choices:
        before, after = [one for one in choices if one < menu.lit], [one for one in choices if one > menu.lit]
        menu.lit = (after or choices)[0] if chord == "Down" else (before or choices)[-1]
        top = sum(_height(item, menu.compact) for item in menu.items[: menu.lit])
        scroll_to(
            gui, "menu", top, top + _height(menu.items[menu.lit], menu.compact), _menu_rect(gui, menu).height - 12
        )
    elif chord == "Enter" and menu.lit in choices:
        _choose(gui, menu.items[menu.lit])
    elif chord == "Esc":
        gui.menu = None


def draw_menu(gui: Gui) -> None:
    menu, frame = gui.menu, gui.input
    if menu is None:
        return
    if gui.cover("menu.outside", gui.painter.bounds).held and frame.pressed:
        gui.menu = None
        return
    rect = _menu_rect(gui, menu)
    gui.painter.floating_card(rect, 8)
    gui.cover("menu.card", rect)
    with scrolling(gui, "menu", rect.inflate(0, -12), 6) as column:
        for place, item in enumerate(menu.items):
            row = column.take(_height(item, menu.compact))
            id = f"{menu.owner}.{item.name or place}"
            if item.run and item.enabled:
                gui.touch(id, row)
                menu.lit = place if gui.hot == id and frame.trail else menu.lit
                if gui.hot == id and frame.released:  # also when the press was the one that opened the menu
                    _choose(gui, item)
            elif item.run:  # its reason may be too long for the row
                gui.touch(f"{menu.owner}.why-not.{place}", row, item.detail)
            if gui.shows(row):
                _draw_item(gui, row, item, place == menu.lit)


def draw_tip(gui: Gui) -> None:
    tip, painter = gui.tip, gui.painter
    if tip is None or gui.input.held:
        return
    if (wait := gui.hot_since + TIP_DELAY_SECONDS - gui.now) > 0:
        gui.wake_in(wait)
        return
    keys = f"   {shown_chord(tip.keys)}" if tip.keys else ""
    sentence = Span(tip.text), Span(keys, "accent_text")
    width = min(painter.width_of(tip.text) + painter.width_of(keys, bold=True) + 4, WIDEST_TIP)
    rect = Rect(0, 0, width + 18, painter.prose_height(sentence, width, 12, 17) + 12)
    if tip.rect.right < 50:  # beside the tool strip, so that the next tool stays in view
        rect.midleft = tip.rect.right + 8, tip.rect.centery
    else:
        below = tip.rect.bottom + rect.height + 36 < painter.bounds.bottom
        rect.midtop = tip.rect.centerx, tip.rect.bottom + 6 if below else tip.rect.top - rect.height - 6
    rect.clamp_ip(painter.bounds.inflate(-8, -8))
    painter.floating_card(rect, 6)
    painter.prose(sentence, rect.inflate(-18, -12), 12, 17)


def _choose(gui: Gui, item: Item) -> None:
    gui.menu = None
    if item.run:
        item.run()


def _height(item: Item, compact: bool) -> int:
    return (24 if compact else 44 if item.detail else 28) if item.run else 22 if item.label else 9


def _menu_rect(gui: Gui, menu: Menu) -> Rect:
    width_of, screen = gui.painter.width_of, gui.painter.bounds.inflate(-12, -12)
    widest = max(max(width_of(i.label) + width_of(i.keys) + 24, width_of(i.detail, 11)) for i in menu.items) + 56
    width = min(max(widest, menu.anchor.width), WIDEST_MENU)
    width += LABEL_COLUMN * (menu.compact and any(item.detail for item in menu.items))
    height = sum(_height(item, menu.compact) for item in menu.items) + 12
    below, above = screen.bottom - menu.anchor.bottom - 4, menu.anchor.top - screen.top - 4
    if height <= below or below >= above:
        rect = Rect(menu.anchor.x, menu.anchor.bottom + 4, width, min(height, below))
    else:
        rect = Rect(menu.anchor.x, menu.anchor.top - 4 - min(height, above), width, min(height, above))
    return rect.clamp(screen)


def _draw_item(gui: Gui, row: Rect, item: Item, lit: bool) -> None:
    painter, theme = gui.painter, gui.theme
    if not item.run:
        if item.label:
            painter.text(item.label.upper(), (row.x + 8, row.centery + 1), theme.faint, 10, True)
        else:
            painter.rule(row.x + 4, row.centery, row.width - 8)
        return
    painter.box(row, theme.hover if lit else None, radius=5)
    ink = theme.text if item.enabled else mix(theme.panel, theme.faint, 0.75)
    middle = row.y + min(row.height // 2, 14)
    if item.checked:
        painter.icon("check", (row.x + 15, middle), 13, theme.accent_text)
    width = painter.text(item.label, (row.x + 28, middle), ink, room=row.width - 36)
    painter.text(shown_chord(item.keys), (row.right - 10, middle), theme.faint, 11, align="right")
    left, middle = (28, middle + 17) if row.height > 28 else (28 + max(LABEL_COLUMN, width + 12), middle)
    painter.text(item.detail, (row.x + left, middle), theme.faint, 11, room=row.width - left - 8)
