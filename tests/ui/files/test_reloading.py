"""Files that other programs change, the recent files, and files dropped on the window."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pygame
import pytest

from tests.support.window import blank_map
from wayscope.base.folders import state_folder
from wayscope.base.prose import plain
from wayscope.cli.main import main
from wayscope.editor.files import recent
from wayscope.editor.files.recent import add_recent, recent_files
from wayscope.formats.loading import open_map
from wayscope.formats.saving import save_map
from wayscope.ui.actions.file import open_file

WALL = (6, 8)
THEIRS = blank_map(width=16).changed(name="Theirs")
ZEROS_AND_ONES = "0,0,1,1\n0,0,1,1\n"


def drop(window, *names):
    window.send(*(pygame.Event(pygame.DROPFILE, file=str(name)) for name in names))


def test_with_no_edits_it_is_reloaded_and_can_be_undone(square):
    square.press("Ctrl+=")
    mine, size = square.world, square.state.viewport.camera.size
    save_map(THEIRS, "field.yaml")
    assert square.app.guard.has_news
    square.look_at_disk()
    assert (square.world, square.app.title, square.state.viewport.camera.size) == (THEIRS, "Theirs - Wayscope", size)
    assert "Reloaded" in plain(square.state.notices.current.sentence)
    square.look_at_disk()
    assert not square.app.guard.has_news
    square.press("Ctrl+Z")
    assert (square.world, square.state.document.modified) == (mine, True)


@pytest.mark.parametrize("answer", ["reload", "cancel"])
def test_with_edits_it_asks_once(square, answer):
    square.click(WALL)
    save_map(THEIRS, "field.yaml")
    square.look_at_disk()
    square.click(f"dialog.{answer}")
    os.utime("field.yaml", (5, 5))
    square.look_at_disk()
    assert (square.state.dialog, square.walls) == (None, set() if answer == "reload" else {WALL})
    square.press("Ctrl+Z")
    assert (square.state.document.modified, square.walls) == (True, {WALL} if answer == "reload" else set())


def test_our_own_save_and_a_touch_are_no_change(square):
    square.click(WALL)
    square.press("Ctrl+S")
    square.click((2, 2))
    square.look_at_disk()
    os.utime("field.yaml", (5, 5))
    square.look_at_disk()
    square.press("Ctrl+S")
    assert (square.state.dialog, square.state.document.modified) == (None, False)


@pytest.mark.parametrize("left", [None, 0, 73])
@pytest.mark.parametrize("returns_changed", [False, True])
def test_a_broken_or_missing_file_leaves_the_map_unsaved_until_it_is_fixed(square, left, returns_changed):
    file, mine = Path("field.yaml"), square.world
    whole = file.read_bytes()
    file.unlink() if left is None else file.write_bytes(whole[:left])
    square.look_at_disk()
    assert (square.world, square.app.title) == (mine, "Field* - Wayscope")
    assert "field.yaml" in plain(square.state.notices.current.sentence)
    save_map(THEIRS, file) if returns_changed else file.write_bytes(whole)
    square.look_at_disk()
    assert (square.world, square.state.document.modified) == (THEIRS if returns_changed else mine, False)


@pytest.mark.parametrize("keys", [["Ctrl+S"], ["Ctrl+Shift+S", "Enter"], ["Ctrl+Q", "Enter"]])
def test_saving_over_a_changed_file_asks_first(square, keys):
    square.click(WALL)
    square.press(*keys[:-1])
    save_map(THEIRS, "field.yaml")
    square.press(keys[-1])
    assert (open_map("field.yaml").world, square.state.closed) == (THEIRS, False)
    square.click("dialog.overwrite")
    assert (open_map("field.yaml").world, square.state.closed) == (square.world, "Ctrl+Q" in keys)


def test_an_import_is_read_again_as_it_was_first(square):
    head = "type octile\nheight 2\nwidth 4\nmap\n....\n"
    Path("level.map").write_text(head + "..T.\n")
    open_file(square.state, Path("level.map"), {"grid": "hex", "traps": ["T:3"]})
    Path("level.map").write_text(head + ".T@.\n")
    square.look_at_disk()
    assert (square.world.grid, len(square.world.traps), square.walls) == ("hex", 1, {(2, 1)})


def test_recent_files_are_the_last_ten_that_exist(square, tmp_path, monkeypatch):
    monkeypatch.setattr(recent, "PATIENCE_SECONDS", 60)
    paths = [tmp_path / f"{number}.yaml" for number in range(12)]
    for path in paths:
        save_map(blank_map().changed(name=path.stem), path)
    with ThreadPoolExecutor(8) as windows:
        windows.map(lambda path: add_recent(path, {}), paths[:8])
    assert set(recent_files()) == set(paths[:8])
    for path in paths:
        add_recent(path, {})
    paths.pop().unlink()
    assert list(recent_files()) == paths[:1:-1]
    square.click("menu.file", "menu.file.recent-2")
    assert (square.world.name, next(iter(recent_files()))) == ("8", paths[8])


@pytest.mark.parametrize("listed", ["", "[1]", '{"a": 3}'])
def test_a_damaged_list_of_recent_files_is_started_afresh(tmp_path, listed):
    path = tmp_path / "theirs.yaml"
    save_map(THEIRS, path)
    state_folder().mkdir(parents=True)
    (state_folder() / "recent.json").write_text(listed)
    assert recent_files() == {}
    add_recent(path, {})
    assert list(recent_files()) == [path]


def test_of_several_dropped_files_the_map_opens_after_asking(square):
    save_map(THEIRS, "theirs.yaml")
    square.click(WALL)
    drop(square, "tiles.png", "theirs.yaml", "notes.doc")
    square.click("dialog.discard")
    assert square.world == THEIRS
    assert "3 files" in plain(square.state.notices.current.sentence)


def test_a_dropped_folder_is_browsed_and_another_dialog_is_not_disturbed(square, tmp_path):
    save_map(THEIRS, "theirs.yaml")
    square.press("Ctrl+N")
    dialog = square.state.dialog
    drop(square, "theirs.yaml")
    square.press("Enter")
    assert square.state.dialog is dialog
    square.press("Esc")
    drop(square, tmp_path)
    assert "files.theirs.yaml" in square.gui.rects
    drop(square, "theirs.yaml")
    assert (square.world, square.state.dialog) == (THEIRS, None)


def test_an_ambiguous_file_is_asked_about_and_the_answer_remembered(square, launch):
    Path("bits.csv").write_text(ZEROS_AND_ONES)
    halves = []
    by_rows = ("value.0", "value.0.ground", "value.1", "value.1.wall")
    for clicks in (("reading.1",), by_rows):
        drop(square, "bits.csv")
        square.settle()
        square.click(*(f"import.{id}" for id in clicks), "dialog.import")
        square.settle()
        halves.append(sorted({x for x, _ in square.walls}))
    assert sorted(halves) == [[0, 1], [2, 3]]
    assert launch().walls == square.walls


def test_an_ambiguous_file_on_the_command_line_is_asked_about(tmp_path, monkeypatch):
    (tmp_path / "bits.csv").write_text(ZEROS_AND_ONES)
    seen = []

    def answer(app, _):
        while not app.state.dialog.draft:
            app.frame(pygame.Surface((1024, 640), depth=32), [], 0)
        world = app.state.dialog.draft.opened.world
        seen.append((world.width, world.grid))

    monkeypatch.setattr("wayscope.ui.launch._run", answer)
    assert main([str(tmp_path / "bits.csv"), "--grid", "hex"]) == 0
    assert seen == [(4, "hex")]
