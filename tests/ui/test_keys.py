"""Every key and gesture of the window does its job, and the sheet of keys lists it."""

import pygame
import pytest

from tests.support.window import key_event
from wayscope.formats.loading import open_map
from wayscope.ui.actions.table import actions_of
from wayscope.ui.dialogs.command_palette import CommandPalette
from wayscope.ui.dialogs.exporting.dialog import ExportDialog
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.keys import KeySheet
from wayscope.ui.dialogs.new_map import NewMapDialog
from wayscope.ui.input import MIDDLE, RIGHT

STROKE = {(3, 1), (4, 1), (5, 1)}


def paint(window):
    window.drag((3, 1), (5, 1))


def erase(window):
    window.drag((3, 1), (4, 1), button=RIGHT)


def shift_click(window):
    window.hold("Shift")
    window.click((5, 2))


def paste(window):
    window.press("Ctrl+V")
    window.click((4, 7))


def scroll(window, *mods):
    window.move((6, 6))
    window.hold(*mods)
    window.scroll(2)


def space_drag(window):
    window.send(key_event(pygame.KEYDOWN, pygame.K_SPACE, 0))
    paint(window)
    window.send(key_event(pygame.KEYUP, pygame.K_SPACE, 0))


def tool(window):
    return window.state.tools.current.name


def walls(window):
    return window.walls


def dialog(window):
    return type(window.state.dialog)


def position(window):
    return window.session.steps.position


def playing(window):
    return window.session.steps.playing


def workspace(window):
    return window.state.workspace.name


def view(window):
    return window.state.viewport.view.projection.size, window.state.viewport.view.origin


def speed(window):
    return window.session.steps.speed


def panned(before, after):
    return before[0] == after[0] and before[1] != after[1]


TOOL_KEYS = {"V": "select", "E": "eraser", "L": "line", "R": "rectangle", "F": "fill", "A": "agent", "G": "goal"}
# What is done first, the key or gesture, what to look at, and what it becomes or how it changes.
KEYS = [
    *(([], key, tool, name) for key, name in TOOL_KEYS.items()),
    (["E"], "B", tool, "brush"),
    ([], "I", tool, "picker"),
    ([paint, "V", paint], "Ctrl+X", walls, set()),
    ([paint, "V", paint], "Ctrl+C", lambda window: window.state.selection.clip is not None, True),
    ([paint, "V", paint, "Ctrl+C"], paste, walls, STROKE | {(3, 7), (4, 7), (5, 7)}),
    ([], paint, walls, STROKE),
    ([paint], erase, walls, {(5, 1)}),
    ([lambda window: window.click((5, 0))], shift_click, walls, {(5, 0), (5, 1), (5, 2)}),
    ([], lambda window: scroll(window, "Ctrl"), view, lambda before, after: after[0] > before[0]),
    ([], scroll, view, panned),
    ([], lambda window: window.drag((3, 1), (5, 1), button=MIDDLE), view, panned),
    ([], space_drag, view, panned),
    ([scroll], "Ctrl+0", lambda window: window.state.viewport.camera.fitted, True),
    ([], "Space", playing, True),
    (["Space"], "Space", playing, False),
    *(([], key, position, 1) for key in ("Right", "PageDown")),
    *((["Right", "Right"], key, position, 1) for key in ("Left", "PageUp")),
    (["Right"], "Home", position, 0),
    ([], "End", lambda window: window.session.steps.at_end, True),
    ([], "+", speed, lambda before, after: after > before),
    ([], "-", speed, lambda before, after: after < before),
    ([paint], "Ctrl+Z", walls, set()),
    *(([paint, "Ctrl+Z"], key, walls, STROKE) for key in ("Ctrl+Y", "Ctrl+Shift+Z")),
    ([], "Ctrl+N", dialog, NewMapDialog),
    ([], "Ctrl+O", dialog, FileDialog),
    ([paint], "Ctrl+S", lambda _: open_map("field.yaml").world.is_free((4, 1)), False),
    ([], "Ctrl+Shift+S", dialog, FileDialog),
    ([], "Ctrl+E", dialog, ExportDialog),
    ([], "Ctrl+Q", lambda window: window.state.closed, True),
    (["Ctrl+2"], "Ctrl+1", workspace, "search"),
    ([], "Ctrl+2", workspace, "race"),
    ([], "Ctrl+3", workspace, "agents"),
    ([], "Ctrl+4", workspace, "lab"),
    (["Ctrl+4"], "Ctrl+Shift+O", dialog, FileDialog),
    ([], "Ctrl+Shift+P", dialog, CommandPalette),
    ([], "F5", lambda window: window.state.presenting, True),
    *((["F5"], key, lambda window: window.state.presenting, False) for key in ("F5", "Esc")),
    ([lambda window: window.down((3, 1))], "Esc", walls, set()),
    ([], "?", dialog, KeySheet),
]


@pytest.mark.parametrize(
    ("first", "key", "look", "outcome"), KEYS, ids=[getattr(row[1], "__name__", row[1]) for row in KEYS]
)
@pytest.mark.sampled
def test_a_key_does_its_job(square, first, key, look, outcome):
    def do(step):
        square.press(step) if isinstance(step, str) else step(square)

    for step in first:
        do(step)
    before = look(square)
    do(key)
    after = look(square)
    assert after != before
    assert outcome(before, after) if callable(outcome) and not isinstance(outcome, type) else after == outcome


def test_the_sheet_has_the_keys_of_every_workspace_and_scrolls_to_its_end(square):
    square.press("?")
    listed = {title for _, rows in square.state.dialog.sections(square.state) for title, _ in rows}
    actions = [*actions_of(square.state), *(action for one in square.state.workspaces for action in one.actions)]
    assert {action.title for action in actions if action.keys} <= listed
    square.press("End")
    offset, content = square.gui.scrolls["keys"]
    assert offset + square.gui.wheel_areas["keys"].height == content


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+4"])
def test_every_menu_fits_the_smallest_window(square, key):
    square.press(key)
    for menu in ("file", "edit", "map", "grid", "view", "help"):
        square.click(f"menu.{menu}")
        assert square.gui.menu and "menu.bar" not in square.gui.rects, menu
        square.press("Esc")
