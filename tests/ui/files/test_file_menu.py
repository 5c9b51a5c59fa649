"""New, open, save and quit: no work is lost, and no file is overwritten by surprise."""

import shutil
from pathlib import Path

import pygame
import pytest

from tests.support.window import blank_map
from wayscope.base.folders import bundled
from wayscope.editor import document
from wayscope.formats.loading import open_map
from wayscope.formats.saving import save_map
from wayscope.ui.actions.file import FIRST_MAP
from wayscope.world.grid_names import GRIDS

WALL = (6, 8)
MOVING_AI = "type octile\nheight 3\nwidth 6\nmap\n......\n......\n......\n"


def begin(window, action):
    if action == "new":
        window.press("Ctrl+N", "Enter")
    elif action == "open":
        save_map(blank_map().changed(name="Other"), "other.yaml")
        window.press("Ctrl+O")
        window.enter("other.yaml")
    else:
        window.send(pygame.Event(pygame.QUIT))


@pytest.mark.parametrize("grid", GRIDS)
def test_a_new_map_is_painted_saved_and_opened_again(square, grid):
    square.press("Ctrl+N")
    for text in ("My Level", 9, 7):
        square.type(text)
        square.press("Tab")
    square.click(f"new.grid.{grid}", "dialog.create")
    assert (square.world.grid, square.world.width, square.world.height) == (grid, 9, 7)
    square.drag((2, 6), (4, 6))
    square.press("Ctrl+S", "Enter", "Ctrl+N", "Enter", "Ctrl+O")
    assert square.walls == set()
    square.click("files.my-level.yaml", "dialog.accept")
    assert (square.walls, square.app.title) == ({(2, 6), (3, 6), (4, 6)}, "My Level - Wayscope")


@pytest.mark.parametrize("width", ["0", "2.5", "wide", "1e9", "inf"])
def test_a_bad_size_is_refused(square, width):
    before = square.state.document
    square.press("Ctrl+N", "Tab")
    square.enter(width)
    assert square.state.dialog.error
    square.press("Esc")
    assert (square.state.dialog, square.state.document) == (None, before)


@pytest.mark.parametrize("answer", ["save", "discard", "cancel"])
@pytest.mark.parametrize("action", ["new", "open", "quit"])
@pytest.mark.sampled
def test_unsaved_work_is_asked_about(square, action, answer):
    square.click(WALL)
    begin(square, action)
    assert (square.walls, square.state.closed) == ({WALL}, False)
    square.click(f"dialog.{answer}")
    went_on = square.state.closed if action == "quit" else square.world.name != "Field"
    assert (went_on, square.state.dialog) == (answer != "cancel", None)
    assert open_map("field.yaml").world.is_free(WALL) == (answer != "save")


def test_with_nothing_unsaved_nothing_is_asked(square):
    square.click(WALL)
    square.press("Ctrl+Z", "Ctrl+Q")
    assert square.state.closed


def test_quitting_waits_for_an_untitled_map_to_be_named(square):
    square.press("Ctrl+N", "Enter")
    square.click(WALL)
    square.press("Ctrl+Q", "Enter", "Esc")
    assert (square.state.closed, square.state.document.modified) == (False, True)
    square.press("Ctrl+Q", "Enter")
    square.enter("named")
    assert square.state.closed
    assert not open_map("named.yaml").world.is_free(WALL)


@pytest.mark.parametrize(
    "content", [None, b"", b"\x00\xff\xfe\x01", b"wayscope: 1\nmap: [", b"type octile\nheight 9\n"]
)
def test_a_bad_file_leaves_the_document_as_it_was(square, content):
    if content is not None:
        Path("bad.yaml").write_bytes(content)
    square.click(WALL)
    square.press("Ctrl+O")
    square.enter("bad.yaml")
    assert "bad.yaml" in square.state.dialog.error
    square.press("Esc")
    square.send(pygame.Event(pygame.DROPFILE, file="bad.yaml"))
    assert "bad.yaml" in square.state.dialog.text
    assert (square.walls, square.app.title) == ({WALL}, "Field* - Wayscope")


@pytest.mark.parametrize("keys", [["Ctrl+S"], ["Ctrl+Q", "Enter"]])
def test_a_failed_save_says_why_and_keeps_the_document(square, keys):
    square.click(WALL)
    Path("field.yaml").unlink()
    Path("field.yaml").mkdir()
    square.press(*keys)
    assert "field.yaml" in square.state.dialog.text
    assert (square.walls, square.app.title, square.state.closed) == ({WALL}, "Field* - Wayscope", False)


def test_another_file_is_replaced_only_after_asking(square):
    Path("taken.yaml").write_text("precious")
    square.press("Ctrl+Shift+S")
    square.enter("taken")
    square.click("dialog.cancel")
    assert Path("taken.yaml").read_text() == "precious"
    square.click("dialog.accept", "dialog.replace")
    assert (open_map("taken.yaml").world, square.state.dialog) == (square.world, None)


def test_an_imported_map_is_never_overwritten(launch):
    Path("level.map").write_text(MOVING_AI)
    window = launch("level.map")
    window.click((2, 2))
    window.press("Ctrl+S")
    assert window.state.dialog.name == "level.yaml"
    window.enter("level.map")
    window.press("Enter")
    assert "another format" in window.state.dialog.error
    window.press("Ctrl+A")
    window.enter("level")
    assert Path("level.map").read_text() == MOVING_AI
    assert not open_map("level.yaml").world.is_free((2, 2))


def test_a_bundled_example_is_never_overwritten(launch, tmp_path, monkeypatch):
    install = tmp_path / "install"  # a copy, so that a failure cannot harm the real ones
    shutil.copytree(bundled("maps"), install / "maps")
    monkeypatch.setattr(document, "bundled", install.joinpath)
    monkeypatch.setattr("wayscope.ui.actions.file.bundled", install.joinpath)
    window, example = launch(), install / "maps" / FIRST_MAP
    original = example.read_bytes()
    window.click("grid.hex")
    window.press("Ctrl+S", "Enter")
    assert example.read_bytes() == original
    assert open_map(tmp_path / FIRST_MAP).world == window.world


def test_the_next_start_reopens_the_last_file_or_else_the_example(launch):
    first = launch()
    example = first.world
    first.click("grid.hex")
    first.press("Ctrl+S")
    first.enter("mine")
    assert launch().world == first.world != example
    Path("mine.yaml").write_text("map: [")
    broken = launch()
    assert broken.world == example
    assert "mine.yaml" in broken.state.notices.current.sentence[0].text
    Path("mine.yaml").unlink()
    assert launch().world == example
