"""Buttons, segmented choices, checkboxes, sliders and tags."""

from collections.abc import Sequence
from typing import NamedTuple

from pygame import Rect

from wayscope.draw.primitives.theme import WHITE, Colour, mix
from wayscope.ui.widgets.gui import Gui

HEIGHT = 28


class Segment(NamedTuple):
    name: str
    label: str
    icon: str = ""
    tip: str = ""
    keys: str = ""


def button(
    gui: Gui, id: str, rect: Rect, label: str, icon: str = "", primary: bool = False, tip: str = "", keys: str = ""
) -> bool:
    touch, theme = gui.touch(id, rect, tip, keys), gui.theme
    if primary:
        gui.painter.box(rect, mix(theme.accent, WHITE, 0.12 * touch.hovered))
    else:
        gui.painter.box(rect, theme.hover if touch.hovered else theme.control, theme.border)
    ink = WHITE if primary else theme.text
    _labelled(gui, rect, label, icon, ink, ink, primary)
    return touch.clicked


def icon_button(
    gui: Gui,
    id: str,
    rect: Rect,
    icon: str,
    tip: str,
    keys: str = "",
    chosen: bool = False,
    enabled: bool = True,
    size: int = 16,
) -> bool:
    touch, theme = gui.touch(id, rect, tip, keys), gui.theme
    lit = touch.hovered and enabled
    gui.painter.box(rect, theme.accent if chosen else theme.hover if lit else None, radius=7)
    ink = WHITE if chosen else theme.text if lit else theme.muted if enabled else mix(theme.panel, theme.faint, 0.5)
    gui.painter.icon(icon, rect.center, size, ink)
    return touch.clicked and enabled


def segmented(gui: Gui, id: str, rect: Rect, segments: Sequence[Segment], chosen: str) -> str | None:
    """The name of the segment clicked, if it is not the chosen one."""
    painter, theme, clicked = gui.painter, gui.theme, None
    painter.box(rect, theme.canvas, theme.border, 8)
    widths = [painter.width_of(one.label) + 20 * bool(one.icon) for one in segments]
    spare, x = (rect.width - 4 - sum(widths)) / len(segments), rect.x + 2.0
    for segment, width in zip(segments, widths, strict=True):
        place = Rect(round(x), rect.y + 2, round(x + width + spare) - round(x), rect.height - 4)
        touch = gui.touch(f"{id}.{segment.name}", place, segment.tip, segment.keys)
        is_chosen = segment.name == chosen
        painter.box(place, (theme.hover if theme.name == "dark" else theme.panel) if is_chosen else None)
        ink = theme.text if is_chosen or touch.hovered else theme.muted
        _labelled(gui, place, segment.label, segment.icon, ink, theme.accent_text if is_chosen else ink)
        clicked = segment.name if touch.clicked and not is_chosen else clicked
        x += width + spare
    return clicked


def checkbox(gui: Gui, id: str, rect: Rect, label: str, checked: bool, tip: str = "") -> bool:
    """Whether it was clicked."""
    touch, painter, theme = gui.touch(id, rect, tip), gui.painter, gui.theme
    box = Rect(rect.x, rect.centery - 7, 14, 14)
    painter.box(box, theme.accent if checked else None, None if checked else theme.faint, 4)
    if checked:
        painter.icon("check", box.center, 11, WHITE)
    ink = theme.text if touch.hovered else theme.muted
    painter.text(label, (box.right + 8, rect.centery), ink, room=rect.width - 22)
    return touch.clicked


def slider(gui: Gui, id: str, rect: Rect, share: float, tip: str = "") -> float | None:
    """`share` runs from 0 to 1. While the slider is held, the share under the pointer."""
    touch = gui.touch(id, rect.inflate(14, 0), tip)
    painter = gui.painter
    theme = gui.theme
    if touch.held:
        share = (gui.input.mouse[0] - rect.x) / max(rect.width, 1)
    share = min(max(share, 0.0), 1.0)
    track = Rect(rect.x, rect.centery - 2, rect.width, 4)
    painter.box(track, theme.hover, radius=2)
    painter.fill(Rect(track.topleft, (round(share * rect.width), 4)), theme.accent)
    across = 15 if touch.hovered or touch.held else 13
    painter.disc((rect.x + share * rect.width, rect.centery), across, theme.text)
    return share if touch.held else None


def stepper(gui: Gui, id: str, rect: Rect, value: int, least: int, most: int, tip: str) -> int:
    gui.painter.box(rect, gui.theme.control, gui.theme.border)
    less, more = Rect(rect.topleft, (26, rect.height)), Rect(rect.right - 26, rect.y, 26, rect.height)
    value -= icon_button(gui, f"{id}.less", less.inflate(-4, -4), "minus", tip, enabled=value > least, size=13)
    value += icon_button(gui, f"{id}.more", more.inflate(-4, -4), "plus", tip, enabled=value < most, size=13)
    gui.painter.number(str(value), rect.center, align="centre")
    return value


def tag(gui: Gui, right: int, middle: int, label: str, colour: Colour | None = None) -> None:
    width = gui.painter.width_of(label, 11) + 16
    rect = Rect(right - width, middle - 10, width, 20)
    gui.painter.box(rect, mix(gui.theme.panel, colour, 0.16) if colour else gui.theme.hover, radius=5)
    gui.painter.text(label, rect.center, colour or gui.theme.muted, 11, align="centre")


def _labelled(gui: Gui, rect: Rect, label: str, icon: str, ink: Colour, icon_ink: Colour, bold: bool = False) -> None:
    lead = (20 if label else 14) * bool(icon)
    left = max(rect.centerx - (gui.painter.width_of(label, 12, bold) + lead) / 2, rect.x + 2)
    if icon:
        gui.painter.icon(icon, (left + 7, rect.centery), 14, icon_ink)
    gui.painter.text(label, (left + lead, rect.centery), ink, bold=bold, room=rect.width - lead - 2)
