"""The command palette and the gallery, by keyboard and by mouse."""

import pygame
import pytest

from tests.support.window import key_event
from wayscope.formats.loading import bundled_maps
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.ui.actions.commands import matching
from wayscope.ui.actions.table import actions_of
from wayscope.ui.dialogs import gallery
from wayscope.ui.dialogs.frame import Question


def command(window, words):
    window.press("Ctrl+Shift+P")
    window.enter(words)


def test_it_offers_every_action_and_every_choice(square):
    square.press("Ctrl+Shift+P")
    commands = square.state.dialog.commands
    expected = {action.name for action in actions_of(square.state)} - {"commands", "escape"}
    expected |= {*ALGORITHMS.names, *HEURISTICS.names, *OPEN_LISTS.names, *(path.stem for path in bundled_maps())}
    assert expected <= {one.item.name for one in commands}
    assert len({one.id for one in commands}) == len(commands)


def test_matching_forgives(square):
    square.press("Ctrl+Shift+P")
    commands = square.state.dialog.commands
    meant = {
        "a*": "A*",
        "astar": "A*",
        "DIJK": "Dijkstra",
        "djikstra": "Dijkstra",
        "heap fib": "Fibonacci heap",
        "grid hex": "Hexagonal",
        "rctngl": "Rectangle",
        "f5": "Presentation",
        "scale 150": "Interface scale 150%",
    }
    assert {typed: matching(commands, typed)[0].item.label for typed in meant} == meant
    assert matching(commands, "zzqq") == matching(commands, "\\(") == []


def test_enter_runs_the_lit_command_and_typing_presses_no_keys(square):
    command(square, "hexagonal")
    command(square, "manhattan")
    assert (square.world.grid, square.state.agent.method.heuristic) == ("hex", "manhattan")
    square.press("Ctrl+Shift+P")
    square.type("interface scal")
    square.send(key_event(pygame.KEYDOWN, pygame.K_e, 0, "e"), pygame.Event(pygame.TEXTINPUT, text="e"))
    assert square.state.dialog.typed == "interface scale"
    second = square.state.dialog.found[1].item.label
    square.press("Down", "Down", "Up", "Enter")
    assert second == f"Interface scale {square.state.look.ui_scale:.0%}"
    assert square.state.tools.current.name == "brush" and square.state.dialog is None


@pytest.mark.parametrize("words", ["undo", "zzqq"])
def test_what_cannot_be_done_leaves_it_open(square, words):
    command(square, words)
    assert square.state.dialog.typed == words
    square.press("Esc", "E")
    assert square.state.dialog is None and square.state.tools.current.name == "eraser"


def test_a_click_runs_a_command(square):
    square.press("Ctrl+Shift+P")
    square.type("quarry")
    square.click("commands.example.old-quarry")
    assert square.world.name == "Old quarry"


@pytest.mark.usefixtures("compiled_with_all")
def test_the_gallery_opens_a_card_by_click_or_by_keys(square):
    square.click("menu.examples", "gallery.romania")
    assert square.world.name == "Romania"
    square.click("menu.examples")
    square.press("End")
    assert square.gui.rects["gallery.macgregor-chase"].height > gallery.TEXT_TOP
    square.press("Home", "Down", "Right", "Right", "Enter")
    assert square.state.document.source.stem == "reopening"


def test_the_gallery_asks_before_it_drops_work(square):
    square.click((3, 1), "menu.examples", "gallery.romania")
    assert isinstance(square.state.dialog, Question) and square.walls == {(3, 1)}


def test_thumbnails_are_drawn_a_few_a_frame_and_once_for_a_theme(square, monkeypatch):
    drawn, thumbnail = [], gallery.thumbnail

    def counting(world, size, scale, theme):
        drawn.append((square.gui.now, world.name, theme.name))
        return thumbnail(world, size, scale, theme)

    monkeypatch.setattr(gallery, "thumbnail", counting)
    monkeypatch.setattr(gallery, "_pictures", {})
    for clicks in (["menu.examples"], ["menu.examples"], ["theme", "menu.examples"]):
        square.click(*clicks)
        square.wait(0.3)
        square.press("Esc")
    frames = [one[0] for one in drawn]
    assert max(map(frames.count, frames)) == gallery.PICTURES_A_FRAME
    assert [one[2] for one in drawn] == ["dark"] * 7 + ["light"] * 7


def test_choosing_an_open_list_shows_its_picture_from_any_workspace(square):
    panel = square.state.workspace.list_panel
    command(square, "manhattan")
    assert not panel.shown
    square.press("Ctrl+3")
    command(square, "binary heap")
    assert panel.shown and square.state.workspace.name == "search"
