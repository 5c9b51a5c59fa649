"""Importing through the dialog, and importing again."""

import threading
import time
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from tests.support.tiled_maps import layer, objects, point, saved, tmx, walls_of
from tests.support.window import key_event
from wayscope.base.prose import plain
from wayscope.cli.main import main
from wayscope.editor.document import Document
from wayscope.editor.files import watch
from wayscope.editor.files.reimport import imported_again
from wayscope.formats.loading import open_map
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.importing.dialog import ImportDialog

GROUND = layer("Ground", "1111 1661 1117")
LEVEL = tmx(GROUND + layer("Collision", "0800 0000 0000"))
CHANGED = tmx(GROUND + layer("Collision", "0880 0000 0000"))


def drop(window, name):
    window.send(pygame.Event(pygame.DROPFILE, file=str(name)))
    window.settle()
    return window.state.dialog


def previewed(window):
    window.settle()
    return window.state.dialog.draft.opened.world


def confirm(window):
    window.press("Enter")
    window.settle()


def click_in_preview(window, cell):
    position = window.state.dialog.preview.view.centre(cell)
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=position))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        window.send(pygame.Event(kind, pos=position, button=1))


def choose(window, action):
    window.press("Ctrl+Shift+P")
    window.enter(action)
    window.settle()


@pytest.fixture
def level(square, tmp_path):
    """A window on a Tiled map, with a trap painted at (1, 1)."""
    drop(square, saved(tmp_path, LEVEL))
    confirm(square)
    square.state.choose_paint(square.state.tools.trap)
    square.click((1, 1))
    assert len(square.world.traps) == 1
    return square


def test_the_guess_is_shown_and_esc_changes_nothing(square, tmp_path):
    before, dialog = square.world, drop(square, saved(tmp_path, LEVEL))
    assert walls_of(previewed(square)) == ".#.. .... ...."
    assert dialog.notes[0] == "Guessed the walls from the layer “Collision”."
    square.click("import.walls.layer:Collision", "import.walls.layer:Ground")
    assert walls_of(previewed(square)) == "#### #### ####"
    square.press("Esc")
    assert (square.world, square.state.dialog) == (before, None)


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
@pytest.mark.sampled
@pytest.mark.slow
def test_clicked_tiles_become_walls_and_terrains(square, tmp_path, orientation):
    header = {"orientation": orientation, "staggeraxis": "y", "staggerindex": "odd", "hexsidelength": 16}
    drop(square, saved(tmp_path, tmx(layer("Ground", "1115 1661 8117"), **header)))
    click_in_preview(square, (2, 1))
    assert walls_of(previewed(square)) == ".... .##. ...."
    square.click("import.tile.8", "import.pen.water", "import.tile.7", "import.pen.cost")
    square.type("x")
    square.click("import.tile.5")
    assert "not changed" in square.state.dialog.tiles.remark
    square.click("import.pen.plain", "import.tile.8", "import.pen.cost")
    square.type("2.5")
    square.click("import.tile.5")
    confirm(square)
    assert square.world.costs.tolist() == [[1, 1, 1, 2.5], [1, np.inf, np.inf, 1], [1, 1, 1, 9]]
    assert square.world.legend.terrain(square.world.kinds[2, 3]).name == "water"
    choose(square, "Import settings")
    assert square.state.dialog.tiles.choices.tiles == {5: "2.5", 6: "wall", 7: "water"}


def test_a_tile_is_shown_by_its_own_picture(square, tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (128, 64), (0, 0, 250)).save("art/land.png")
    dialog = drop(square, saved(tmp_path, LEVEL))
    while dialog.tiles.art.background.busy:
        square.frame()
    assert square.surface.get_at(square.gui.rects["import.tile.6"].center)[:3] == (0, 0, 250)
    red, green, blue, _ = square.surface.get_at(dialog.preview.view.centre((1, 1)))
    assert blue > 3 * max(red, green)


def test_a_threshold_is_followed_and_then_settled(square):
    Image.fromarray(np.array([[0, 100, 200, 255]] * 2, np.uint8)).save("floor.png")
    drop(square, "floor.png")
    assert walls_of(previewed(square)) == "##.. ##.."
    square.press(*["Left"] * 11)
    confirm(square)
    assert walls_of(square.world) == "#... #..."
    square.press("Ctrl+N", "Enter")
    square.click("menu.file", "menu.file.recent-0")
    square.settle()
    assert (walls_of(square.world), square.state.dialog) == ("#... #...", None)


def test_an_error_stays_in_the_dialog_until_a_choice_mends_it(square):
    Path("mixed.csv").write_text("0,#,3\n1,1,1\n")
    dialog = drop(square, "mixed.csv")
    assert "0 is not a cost" in dialog.error
    assert "--" not in dialog.error
    square.press("Enter")
    square.click("import.value.0", "import.value.0.wall")
    confirm(square)
    assert walls_of(square.world) == "##. ..."


@pytest.mark.parametrize(("flags", "is_asked"), [([], True), (["--walls", "layer:Ground"], False)])
def test_flags_settle_an_import(tmp_path, monkeypatch, flags, is_asked):
    seen = []
    monkeypatch.setattr(
        "wayscope.ui.launch._run", lambda app, _: seen.append(isinstance(app.state.dialog, ImportDialog))
    )
    assert main([str(saved(tmp_path, LEVEL)), *flags]) == 0
    assert seen == [is_asked]


def test_new_settings_are_one_step_that_keeps_what_was_painted(level):
    before = level.world
    choose(level, "Import settings")
    level.click("import.tile.7")
    confirm(level)
    assert (walls_of(level.world), len(level.world.traps)) == (".#.. .... ...#", 1)
    level.press("Ctrl+Z")
    assert level.world == before


def test_when_tiled_saves_the_open_file_the_painting_stays_unsaved(level, tmp_path):
    saved(tmp_path, CHANGED)
    level.look_at_disk()
    level.settle()
    assert (walls_of(level.world), len(level.world.traps), level.state.dialog) == (".##. .... ....", 1, None)
    assert level.state.document.has_edits
    assert not level.state.document.file_differs


def test_walls_painted_by_hand_outlast_importing_again_and_undoing_it(level, tmp_path):
    level.click("paint.wall", (2, 2))
    saved(tmp_path, CHANGED)
    choose(level, "Import again")
    assert walls_of(level.world) == ".##. .... ..#."
    level.press("Ctrl+Z")
    choose(level, "Import again")
    assert walls_of(level.world) == ".##. .... ..#."
    saved(tmp_path, LEVEL)
    choose(level, "Import again")
    assert walls_of(level.world) == ".#.. .... ..#."
    assert "Kept 1 cell" in plain(level.state.notices.current.sentence)


def test_a_saved_map_follows_its_changed_source_and_tells_what_is_dropped(level, tmp_path):
    level.press("Ctrl+S")
    assert isinstance(level.state.dialog, FileDialog)
    level.press("Enter")
    level.look_at_disk()
    assert (open_map("level.yaml").world, level.state.dialog) == (level.world, None)
    time.sleep(0.01)
    saved(tmp_path, tmx(layer("Collision", "0800"), height=1))
    assert level.app.guard.has_news
    level.look_at_disk()
    level.settle()
    assert walls_of(level.world) == ".#.."
    assert "Dropped 1 trap" in plain(level.state.notices.current.sentence)


def test_paint_outlasts_a_crash_and_reopening(level, launch, tmp_path):
    level.click("paint.wall", (2, 2))
    level.app.close()
    window = launch()
    window.click("dialog.recover")
    saved(tmp_path, CHANGED)
    choose(window, "Import again")
    assert walls_of(window.world) == ".##. .... ..#."
    window.press("Ctrl+S", "Enter")
    window.app.close()
    saved(tmp_path, LEVEL)
    window = launch("level.yaml")
    choose(window, "Import again")
    assert walls_of(window.world) == ".#.. .... ..#."


def test_a_map_in_format_1_learns_its_edits_when_it_is_opened(launch, tmp_path):
    saved(tmp_path, LEVEL)
    imported = "imported: {file: level.tmx, walls: 'layer:Collision'}"
    window = launch(saved(tmp_path, f"terrain: |\n  .#..\n  ....\n  ..#.\n{imported}", "old.yaml"))
    assert not window.state.document.modified
    saved(tmp_path, CHANGED)
    choose(window, "Import again")
    assert walls_of(window.world) == ".##. .... ..#."


def test_a_source_that_is_gone_is_told_and_the_map_stays(level):
    before = level.world
    before.origin.file.unlink()
    choose(level, "Import again")
    assert "no such file" in level.state.dialog.error
    assert level.world is before


def test_a_layer_that_is_gone_can_be_unticked(level, tmp_path):
    saved(tmp_path, tmx(GROUND))
    choose(level, "Import again")
    assert "Collision" in level.state.dialog.error
    level.click("import.walls.layer:Collision")
    confirm(level)
    assert (level.walls, len(level.world.traps)) == (set(), 1)


def test_the_top_bar_names_a_map_that_arrives_after_the_last_click(square, tmp_path):
    def top_bar():
        return pygame.image.tobytes(
            square.app.gui.painter.surface.subsurface((0, 0, square.app.gui.painter.surface.width, 40)), "RGB"
        )

    square.settle()
    square.frame()
    before = top_bar()
    square.state.open_document(Document.of(opened := open_map(saved(tmp_path, LEVEL)), opened.world))
    square.frame()
    assert top_bar() != before


def test_a_rule_is_made_of_any_name(square, tmp_path):
    drop(square, saved(tmp_path, tmx(GROUND + objects("Things", point("statue", 0, 2), point("puddle", 1, 2)))))
    square.click("import.add-walls", "import.add-walls.name:statue")
    square.click("import.add-costs", "import.add-costs.name:puddle")
    confirm(square)
    assert square.world.costs[2].tolist() == [np.inf, 3, 1, 1]


def test_painting_goes_on_while_a_changed_source_is_read(level, tmp_path, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(watch, "imported_again", lambda *given: release.wait(60) and imported_again(*given))
    saved(tmp_path, CHANGED)
    while not level.app.guard._reimporter.background.busy:
        level.frame(seconds=1)
    level.click("paint.wall", (2, 2))
    assert (walls_of(level.world), level.state.dialog) == (".#.. .... ..#.", None)
    release.set()
    level.look_at_disk()
    assert walls_of(level.world) == ".##. .... ..#."


def test_fast_typing_in_the_file_dialog_is_taken_at_once(square):
    square.press("Ctrl+O")
    events = []
    for letter in "levels/a.tmx":
        events += [key_event(pygame.KEYDOWN, ord(letter), 0, letter), pygame.Event(pygame.TEXTINPUT, text=letter)]
        events.append(key_event(pygame.KEYUP, ord(letter), 0))
    square.frame(events)
    assert square.state.dialog.name == "levels/a.tmx"
