"""The command palette: type a few letters of anything that the window can do, and press Enter."""

from collections.abc import Sequence

from pygame import Rect

from wayscope.draw.primitives.theme import mix
from wayscope.ui.actions.commands import PaletteCommand, matching
from wayscope.ui.dialogs.frame import dim_window
from wayscope.ui.input import shown_chord
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import scroll_to, scrolling
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui

WIDTH, HEAD, ROW, MOST_ROWS, GROUP_COLUMN = 680, 56, 30, 14, 92
FIELD = "commands.text"
STEPS = {"Down": 1, "Up": -1, "PageDown": MOST_ROWS - 1, "PageUp": 1 - MOST_ROWS}


class CommandPalette:
    def __init__(self, commands: Sequence[PaletteCommand]) -> None:
        self.commands = commands
        self.found = list(commands)
        self.typed = ""
        self.lit = 0
        self._is_new = True

    def draw(self, gui: Gui, state: AppState) -> None:
        painter, outside = gui.painter, dim_window(gui)
        if self._is_new:
            self._filter(gui, "")
        if gui.focus != FIELD:
            focus_on(gui, FIELD, self.typed)
        rows = min(max(len(self.found), 1), MOST_ROWS)
        card = Rect(0, 0, WIDTH, HEAD + rows * ROW + 8).move_to(midtop=(painter.bounds.centerx, 72))
        painter.floating_card(card)
        gui.cover("commands.card", card)
        chosen = self._read_keys(gui, rows * ROW)
        field = Rect(card.x + 12, card.y + 12, card.width - 24, 32)
        if (typed := text_field(gui, FIELD, field, self.typed, live=True)) is not None:
            self._filter(gui, typed)
        if not self.typed:
            hint = "Type an action, a tool, a grid, an algorithm or an example"
            painter.text(hint, (field.x + 12, field.centery), gui.theme.faint)
        chosen = self._list(gui, Rect(card.x, card.y + HEAD, card.width, rows * ROW)) or chosen
        if gui.take("Esc", "Ctrl+Shift+P") or outside.clicked:
            state.dialog = None
            gui.focus = ""
        elif chosen and chosen.item.enabled and chosen.item.run:
            state.dialog = None
            gui.focus = ""
            chosen.item.run()

    def _filter(self, gui: Gui, typed: str) -> None:
        self.typed = typed
        self.found = matching(self.commands, typed)
        self.lit = 0
        self._is_new = False
        gui.scrolls.pop("commands", None)

    def _read_keys(self, gui: Gui, height: int) -> PaletteCommand | None:
        if not self.found:
            return None
        if step := STEPS.get(gui.input.chord, 0):
            place = self.lit + step
            self.lit = place % len(self.found) if abs(step) == 1 else min(max(place, 0), len(self.found) - 1)
            scroll_to(gui, "commands", self.lit * ROW, (self.lit + 1) * ROW, height)
        return self.found[self.lit] if gui.take("Enter") else None

    def _list(self, gui: Gui, rect: Rect) -> PaletteCommand | None:
        clicked = None
        if not self.found:
            gui.painter.text("Nothing matches", rect.center, gui.theme.faint, align="centre")
        with scrolling(gui, "commands", rect, 12) as column:
            for place, row in column.rows(len(self.found), ROW):
                command = self.found[place]
                touch = gui.touch(command.id, row, command.item.detail)
                self.lit = place if touch.hovered and gui.input.trail else self.lit
                clicked = command if touch.clicked else clicked
                _draw_row(gui, row, command, place == self.lit)
        return clicked


def _draw_row(gui: Gui, row: Rect, command: PaletteCommand, lit: bool) -> None:
    painter, theme, item, middle = gui.painter, gui.theme, command.item, row.centery
    painter.box(row, (mix(theme.panel, theme.accent, 0.2) if item.enabled else theme.control) if lit else None)
    grey = mix(theme.panel, theme.faint, 0.75)
    painter.text(command.group, (row.x + 10, middle), theme.faint, 11, room=GROUP_COLUMN - 20)
    x = row.x + GROUP_COLUMN
    if item.checked:
        painter.icon("check", (x - 2, middle), 13, theme.accent_text)
    keys = shown_chord(item.keys)
    right = row.right - 10
    right -= painter.text(keys, (right, middle), theme.accent_text if item.enabled else grey, align="right")
    x += 24 + painter.text(item.label, (x + 12, middle), theme.text if item.enabled else grey, 13, room=right - x - 24)
    painter.text(item.detail, (x, middle), theme.faint, 11, room=right - x)
