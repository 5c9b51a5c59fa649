"""Laying things out from top to bottom, in a panel that may scroll."""

from collections.abc import Iterator
from contextlib import contextmanager

from pygame import Rect

from wayscope.base.prose import Prose
from wayscope.draw.primitives.theme import mix
from wayscope.ui.widgets.controls import HEIGHT
from wayscope.ui.widgets.gui import Gui

PADDING = 16
LABEL_WIDTH = 88
WHEEL_STEP = 48


class Column:
    """Hands out rows of a panel, from top to bottom."""

    def __init__(self, gui: Gui, rect: Rect, padding: int = PADDING, offset: int = 0) -> None:
        self.gui, self.rect, self.padding = gui, rect, padding
        self.y = rect.y - offset

    @property
    def width(self) -> int:
        return self.rect.width - 2 * self.padding

    def take(self, height: int, gap: int = 0) -> Rect:
        self.y += height + gap
        return Rect(self.rect.x + self.padding, self.y - height - gap, self.width, height)

    def heading(self, title: str, note: str = "") -> Rect:
        self.y += 6
        rect, painter = self.take(30, 2), self.gui.painter
        noted = painter.text(note, rect.midright, self.gui.theme.faint, 11, align="right") if note else 0
        painter.text(title, rect.midleft, size=13, bold=True, room=rect.width - noted - 8)
        return rect

    def labelled(self, label: str) -> Rect:
        """Write a label, and return the place of its control."""
        rect = self.take(HEIGHT, 6)
        self.gui.painter.text(label, rect.midleft, self.gui.theme.muted, room=LABEL_WIDTH - 4)
        return Rect(rect.x + LABEL_WIDTH, rect.y, rect.width - LABEL_WIDTH, rect.height)

    def fact(self, label: str, value: str) -> None:
        rect, painter = self.take(24), self.gui.painter
        width = painter.text(label, rect.midleft, self.gui.theme.muted)
        painter.text(value, rect.midright, align="right", room=rect.width - width - 8)

    def prose(self, sentence: Prose, size: int = 13, least_lines: int = 0, gap: int = 6) -> None:
        pitch = size + 7 if size >= 13 else size + 5
        height = self.gui.painter.prose(sentence, Rect(self.take(0).topleft, (self.width, 0)), size, pitch)
        self.y += max(height, least_lines * pitch) + gap

    def divider(self, gap: int = 8) -> None:
        self.y += gap
        self.gui.painter.rule(self.rect.x, self.y, self.rect.width)

    def rows(self, count: int, height: int) -> Iterator[tuple[int, Rect]]:
        """Take room for `count` rows, and yield the index and place of those in view."""
        block = self.take(count * height)
        first = max(0, (self.rect.top - block.top) // height)
        for index in range(first, min(count, (self.rect.bottom - block.top) // height + 1)):
            yield index, Rect(block.x, block.y + index * height, block.width, height)


@contextmanager
def scrolling(gui: Gui, id: str, rect: Rect, padding: int = PADDING) -> Iterator[Column]:
    offset, content = gui.scrolls.get(id, (0.0, 0))
    offset -= gui.wheel(id, rect)[1] * WHEEL_STEP
    hidden = max(content - rect.height, 0)
    thumb = max(24, rect.height**2 // max(content, 1))
    if gui.active == f"{id}.bar":
        offset = hidden * (gui.input.mouse[1] - rect.y - thumb / 2) / max(rect.height - thumb, 1)
    offset = min(max(offset, 0), hidden)
    column = Column(gui, rect, padding, round(offset))
    with gui.clipped(rect):
        yield column
    gui.scrolls[id] = offset, column.y + round(offset) - rect.y
    if gui.scrolls[id][1] != content:
        gui.wake_in(0)
    if hidden:
        touch = gui.touch(f"{id}.bar", Rect(rect.right - 9, rect.y, 9, rect.height))
        bar = Rect(rect.right - 6, rect.y + round((rect.height - thumb) * offset / hidden) + 2, 4, thumb - 4)
        gui.painter.box(
            bar, mix(gui.theme.hover, gui.theme.faint, 1 if touch.hovered or touch.held else 0.35), radius=2
        )


def scroll_to(gui: Gui, id: str, top: int, bottom: int, height: int) -> None:
    """Bring a stretch of an area's content into its `height`."""
    offset, content = gui.scrolls.get(id, (0.0, 0))
    gui.scrolls[id] = min(max(offset, bottom - height), top), max(content, bottom)


def scroll_by_keys(gui: Gui, id: str, height: int) -> None:
    offset, content = gui.scrolls.get(id, (0.0, 0))
    steps = {"Down": WHEEL_STEP, "PageDown": height - WHEEL_STEP, "End": content}
    steps |= {"Up": -WHEEL_STEP, "PageUp": WHEEL_STEP - height, "Home": -content}
    gui.scrolls[id] = offset + steps.get(gui.input.chord, 0), content
