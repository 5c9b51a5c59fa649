"""Loading a plug-in from the menu, and showing its traceback."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

import pygame

from wayscope.base.errors import PluginError, listed
from wayscope.base.prose import Span, prose
from wayscope.plugins.catalogue import install, read_plugin
from wayscope.ui.actions.file import folder_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.frame import dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState, Dialog
from wayscope.ui.widgets.column import Column, scroll_by_keys, scrolling
from wayscope.ui.widgets.controls import button
from wayscope.ui.widgets.gui import Gui

WIDTH, PITCH, INDENT = 760, 17, 6


def ask_for_plugin(state: AppState) -> None:
    def load(path: Path) -> None:
        try:
            plugin = read_plugin(path)
        except PluginError as error:
            if not error.traceback:
                raise
            state.dialog = TracebackDialog(error.traceback, state.dialog)
            return
        install(plugin)
        state.document.renew()
        state.dialog = None
        added = listed((f"the {entry.kind} {entry.title}" for entry in plugin.entries), "and")
        words = "Loaded <b>{name}</b>, with {added}. It is loaded again whenever you save it."
        state.notices.show(prose(words, name=plugin.name, added=added), 10, "check")

    state.dialog = FileDialog(folder_of(state.document), load, noun="plug-in", extensions=(".py",))


def offer_traceback(gui: Gui, state: AppState, column: Column, traceback: str) -> None:
    if traceback and button(gui, "traceback", column.take(28, 12), "Show the traceback", "bug"):
        state.dialog = TracebackDialog(traceback)


@dataclass(frozen=True)
class TracebackDialog:
    text: str
    beneath: Dialog | None = None

    def draw(self, gui: Gui, state: AppState) -> None:
        lines = [line for line in self.text.splitlines() if line.strip(" ^~")]  # those marks need letters of one width
        body = dialog_card(gui, "The plug-in's traceback", WIDTH, min(PITCH * (len(lines) + 4), 480))
        scroll_by_keys(gui, "traceback", body.height)
        with scrolling(gui, "traceback", body, 0) as column:
            for line in lines:
                indent = len(line) - len(line.lstrip())
                words, left = (Span(line.strip(), "" if indent == 2 else "b"),), INDENT * indent
                row = column.take(gui.painter.prose_height(words, column.width - left, 12, PITCH))
                gui.painter.prose(words, row.move_to(x=row.x + left, w=row.width - left), 12, PITCH)
        chosen = dialog_buttons(gui, body, [("copy", "Copy"), ("cancel", "Close")])
        if chosen == "copy":
            with contextlib.suppress(pygame.error):  # a system without a clipboard
                pygame.scrap.put_text(self.text)
        elif chosen:
            state.dialog = self.beneath
