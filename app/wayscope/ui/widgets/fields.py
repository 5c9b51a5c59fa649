"""The text field."""

import contextlib
import re

import pygame
from pygame import Rect

from wayscope.draw.primitives.theme import mix
from wayscope.ui.widgets.gui import Gui, Touch
from wayscope.ui.widgets.text_buffer import TextBuffer

PADDING = 8


def leaves_field(chord: str) -> bool:
    """Whether a chord is a shortcut of the window's, such as F5 or Ctrl+S, and not one for editing text."""
    return bool(re.fullmatch(r"F\d+|Ctrl\+(Shift\+)?[^ACVXYZ]", chord))


def focus_on(gui: Gui, id: str, text: str) -> None:
    gui.focus = id
    gui.buffer = TextBuffer(text)
    gui.fields.append(id)


def text_field(gui: Gui, id: str, rect: Rect, text: str, live: bool = False, tip: str = "") -> str | None:
    """The new text, once it is entered or the field is left.

    A `live` field, as in a dialog, gives its text at every change, and leaves Enter, Esc and Tab to its owner.
    """
    touch, frame = gui.touch(id, rect, tip), gui.input
    gui.fields.append(id)
    if touch.hovered:
        gui.cursor = pygame.SYSTEM_CURSOR_IBEAM
    if touch.clicked and gui.focus != id:
        focus_on(gui, id, text)
    elif gui.focus == id:
        _edit(gui, rect, touch)
        typed = gui.buffer.text
        if not live and gui.take("Esc"):
            gui.focus = ""
        elif (frame.pressed and not touch.held) or (
            not live and (frame.leaves_field or gui.take("Enter", "Tab") or leaves_field(frame.chord))
        ):
            gui.focus = ""
            _draw(gui, rect, typed, False)
            return typed if typed != text else None
        elif live and typed != text:
            _draw(gui, rect, typed, True)
            return typed
    _draw(gui, rect, gui.buffer.text if gui.focus == id else text, gui.focus == id)
    return None


def _edit(gui: Gui, rect: Rect, touch: Touch) -> None:
    buffer, frame = gui.buffer, gui.input
    if touch.pressed and frame.double:
        buffer.press("Ctrl+A")
    elif touch.pressed or (touch.held and frame.trail and not frame.released):
        x = frame.mouse[0] - _left_of_text(gui, rect)
        place = min(range(len(buffer.text) + 1), key=lambda count: abs(gui.painter.width_of(buffer.text[:count]) - x))
        buffer.move_to(place, selecting=not touch.pressed or frame.shift)
    if frame.text:
        buffer.insert(frame.text)
    with contextlib.suppress(pygame.error):  # a system without a clipboard
        if frame.chord in ("Ctrl+C", "Ctrl+X") and buffer.selected:
            pygame.scrap.put_text(buffer.selected)
            if frame.chord == "Ctrl+X":
                buffer.insert("")
        elif frame.chord == "Ctrl+V":
            buffer.insert(pygame.scrap.get_text().strip())
    if frame.chord:
        buffer.press(frame.chord)


def _left_of_text(gui: Gui, rect: Rect) -> int:
    """The x at which the text starts. Long text slides left to keep the caret in view."""
    before_caret = gui.painter.width_of(gui.buffer.text[: gui.buffer.caret])
    return rect.x + PADDING - max(0, before_caret - rect.width + 2 * PADDING)


def _draw(gui: Gui, rect: Rect, text: str, focused: bool) -> None:
    painter, theme, buffer = gui.painter, gui.theme, gui.buffer
    painter.box(rect, theme.control, theme.accent_text if focused else theme.border)
    if not focused:
        painter.text(text, (rect.x + PADDING, rect.centery), room=rect.width - 2 * PADDING + 4)
        return
    left = _left_of_text(gui, rect)
    start, end, caret = (left + painter.width_of(text[:place]) for place in (*buffer.span, buffer.caret))
    with painter.clipped(rect.inflate(-6, 0)):
        painter.fill(Rect(start, rect.centery - 8, end - start, 16), mix(theme.control, theme.accent, 0.5))
        painter.text(text, (left, rect.centery))
        painter.fill(Rect(caret, rect.centery - 8, 1, 16), theme.text)
