"""The sheet of keys and gestures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pygame import Rect

from wayscope.ui.desk import Action, Desk
from wayscope.ui.dialogs.frame import dialog_buttons, dialog_card
from wayscope.ui.input import ON_MAC, shown_chord
from wayscope.ui.widgets.column import scrolling
from wayscope.ui.widgets.gui import Gui

COLUMNS, ROW = 3, 22


@dataclass(frozen=True)
class KeySheet:
    groups: Mapping[str, Sequence[Action]]

    def draw(self, gui: Gui, desk: Desk) -> None:
        painter, theme = gui.painter, gui.theme
        sections = {"Pointer": _gestures(desk)} | {
            title: [(one.title, shown_chord("  or  ".join(one.keys[:2]))) for one in actions if one.keys]
            for title, actions in self.groups.items()
        }
        columns: list[list[tuple[str, str]]] = [[] for _ in range(COLUMNS)]
        for title, rows in sections.items():
            min(columns, key=len).extend([(title, ""), *rows, ("", "")] if rows else [])
        height = ROW * (max(map(len, columns)) - 1)
        body = dialog_card(gui, "Keys and gestures", 900, height)
        with scrolling(gui, "keys", body, 0) as area:
            top, width = area.take(height).y, (body.width + 20) // COLUMNS
            for place, rows in enumerate(columns):
                for line, (title, keys) in enumerate(rows):
                    row = Rect(body.x + place * width, top + line * ROW, width - 32, ROW)
                    painter.text(title, row.midleft, theme.muted if keys else theme.text, bold=not keys)
                    painter.text(keys, row.midright, theme.accent_text, align="right")
        if dialog_buttons(gui, body, [("close", "Close")]) or gui.take("?"):
            desk.dialog = None


def _gestures(desk: Desk) -> list[tuple[str, str]]:
    scrolls = ["Scroll", shown_chord("Ctrl+scroll")]
    pan, zoom = scrolls if desk.settings.window.scroll == "pan" else scrolls[::-1]
    return [
        ("Paint", "Drag"),
        ("Erase", "Right-drag  or  Control+drag" if ON_MAC else "Right-drag"),
        ("Line from the last point", "Shift+click"),
        ("Move a start or goal", "Drag it"),
        ("Pan", f"{pan}  or  Space+drag"),
        ("Zoom at the pointer", zoom),
    ]
