"""The sheet of keys and gestures."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from pygame import Rect

from wayscope.ui.dialogs.frame import dialog_buttons, dialog_card
from wayscope.ui.input import ON_MAC, shown_chord
from wayscope.ui.state.app_state import Action, AppState
from wayscope.ui.widgets.column import Column, scroll_by_keys, scrolling
from wayscope.ui.widgets.gui import Gui

COLUMNS, WIDTH, ROW, GAP = 3, 960, 21, 28
Section = tuple[str, list[tuple[str, str]]]  # a title, and rows of what is done and by which keys


class KeySheet:
    def __init__(self, groups: Sequence[tuple[str, Sequence[Action]]]) -> None:
        self.groups = groups

    def sections(self, state: AppState) -> list[Section]:
        keyed = [(title, [(one.title, _keys_of(one)) for one in group if one.keys]) for title, group in self.groups]
        return [("Pointer", _gestures(state)), *(section for section in keyed if section[1])]

    def draw(self, gui: Gui, state: AppState) -> None:
        columns = _in_columns(self.sections(state))
        height = ROW * (max(map(_lines, columns)) - 1)
        body = dialog_card(gui, "Keys and gestures", WIDTH, height)
        scroll_by_keys(gui, "keys", body.height)
        with scrolling(gui, "keys", body, 0) as area:
            top, pitch = area.take(height).y, (body.width + GAP - 14) // COLUMNS
            for place, sections in enumerate(columns):
                column = Column(gui, Rect(body.x + place * pitch, top, pitch - GAP, height), 0)
                for section in sections:
                    _draw_section(gui, column, section)
        hint = (
            "Scroll for more. " if height > body.height else ""
        ) + f"{shown_chord('Ctrl+Shift+P')} finds any action by its name."
        gui.painter.text(hint, (body.x, body.bottom + 31), gui.theme.faint)
        if dialog_buttons(gui, body, [("close", "Close")]) or gui.take("?", "F1"):
            state.dialog = None


def _draw_section(gui: Gui, column: Column, section: Section) -> None:
    painter, theme, heading = gui.painter, gui.theme, column.take(ROW)
    width = painter.text(section[0], heading.midleft, bold=True) + 10
    painter.rule(heading.x + width, heading.centery, heading.width - width)
    for title, keys in section[1]:
        row = column.take(ROW)
        width = painter.text(keys, row.midright, theme.accent_text, align="right")
        painter.text(title, row.midleft, theme.muted, room=row.width - width - 8)
    column.y += ROW


def _keys_of(action: Action) -> str:
    return shown_chord("  or  ".join(action.keys))


def _lines(sections: Sequence[Section]) -> int:
    return sum(len(rows) + 2 for _, rows in sections)


def _in_columns(sections: list[Section]) -> list[list[Section]]:
    """Split the sections into columns, in order, so that the longest column is as short as it can be."""
    cuts = combinations(range(1, len(sections)), COLUMNS - 1)
    ways = ([sections[start:end] for start, end in pairwise((0, *cut, len(sections)))] for cut in cuts)
    return min(ways, key=lambda columns: max(map(_lines, columns)))


def _gestures(state: AppState) -> list[tuple[str, str]]:
    scrolls = ["Scroll", shown_chord("Ctrl+scroll")]
    pan, zoom = scrolls if state.settings.window.scroll == "pan" else scrolls[::-1]
    return [
        ("Paint", "Drag"),
        ("Erase", "Right-drag  or  Control+drag" if ON_MAC else "Right-drag"),
        ("Line from the last point", "Shift+click"),
        ("Move a start or goal", "Drag it"),
        ("Inspect a cell", "Click with Select"),
        ("Add to the selection", "Shift+drag"),
        ("Take from the selection", shown_chord("Ctrl+drag")),
        ("Pick up a cell's paint", "Option+click" if ON_MAC else "Alt+click"),
        ("Pan", f"{pan}  or  Space+drag"),
        ("Pan with a mouse", "Middle-drag"),
        ("Zoom at the pointer", zoom),
        ("Open a file", "Drop it on the window"),
    ]
