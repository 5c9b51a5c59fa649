"""Choosing what a file's values mean, in the import dialog."""

from pathlib import Path

import msgspec
import numpy as np

from tests.formats.test_families import FAMILIES, layer, project
from tests.support.tiled_maps import walls_of
from tests.support.window import Window
from tests.ui.files.test_import_dialog import confirm, drop, previewed
from wayscope.editor.files.recent import recent_files
from wayscope.editor.files.recovery import Label
from wayscope.formats.loading import open_map

CODES = "2,0,1\n1,0,0\n1,1,3\n"


def dropped(window, text):
    Path("grid.csv").write_text(text)
    return drop(window, "grid.csv")


def give(window, value, meaning):
    window.click(f"import.value.{value}", f"import.value.{value}.{meaning}")
    window.settle()


def test_an_ambiguous_grid_is_asked_about(square):
    dialog = dropped(square, CODES)
    assert (len(dialog.values.readings), walls_of(previewed(square))) == (4, "..# #.. ##.")
    square.click("import.reading.1")
    confirm(square)
    assert walls_of(square.world) == ".#. .## ..."
    assert [(agent.start, agent.goal) for agent in square.world.agents] == [((0, 0), (2, 2))]


def test_changing_one_value_leaves_the_others(square):
    dropped(square, "1,0,5\n5,0,1\n")
    give(square, 5, "wall")
    assert walls_of(previewed(square)) == ".## ##."
    give(square, 5, "automatic")
    assert walls_of(previewed(square)) == ".#. .#."


def test_a_cost_is_typed_and_a_slip_holds_the_import(square):
    dialog = dropped(square, "~..\n.~#\n")
    assert "'~' is not a cell" in dialog.error
    give(square, "~", "cost")
    square.type("0")
    confirm(square)
    assert "above 0" in square.state.dialog.values.remark
    square.type(".5")
    confirm(square)
    assert square.world.costs.tolist() == [[0.5, 1, 1], [1, 0.5, np.inf]]


def test_only_the_rows_in_view_are_drawn_and_all_others_can_be_set(square):
    dropped(square, "\n".join(",".join(str(2 + x * 7 + y * 700) for x in range(100)) for y in range(100)))
    assert 5 < sum(id.startswith("import.value.") for id in square.gui.rects) < 40
    give(square, 2, "ground")
    give(square, "*", "wall")
    assert np.isinf(previewed(square).costs).sum() == 9999


def test_a_file_is_reopened_with_the_same_legend(square):
    dropped(square, "1,0,0\n0,0,1\n")
    square.click("import.reading.1")
    confirm(square)
    assert walls_of(Window().world) == ".## ##."

    label = msgspec.json.decode(msgspec.json.encode(Label.of(square.state.document)), type=Label)
    assert walls_of(open_map(label.path, **label.keywords).world) == ".## ##."

    Path("grid.csv").write_text("1,1,0\n0,0,1\n")
    square.look_at_disk()
    assert walls_of(square.world) == "..# ##."

    square.press("Ctrl+N", "Enter")
    square.click("menu.file", "menu.file.recent-0")
    square.settle()
    assert (walls_of(square.world), square.state.dialog) == ("..# ##.", None)


def test_a_remembered_value_that_is_gone_can_be_taken_back(square):
    dropped(square, CODES)
    confirm(square)
    square.press("Ctrl+N", "Enter")
    dialog = dropped(square, CODES.replace("3", "0"))
    assert "names '3'" in dialog.error
    give(square, 3, "automatic")
    confirm(square)
    assert walls_of(square.world) == "..# #.. ##."


def test_the_rules_of_movement_are_chosen_and_remembered(square):
    dropped(square, "S.#\n..G\n")
    square.click("import.moves.4")
    assert previewed(square).moves == 4
    square.click("import.grid.hex")
    confirm(square)
    assert (square.world.grid, recent_files()[Path("grid.csv").absolute()]["grid"]) == ("hex", "hex")


def test_an_ldtk_level_is_chosen(square):
    Path("a.ldtk").write_text(project(layer("Walls", 1, 8, ["100", "000"])))
    drop(square, "a.ldtk").levels.wait()
    square.settle()
    square.click("import.level", "import.level.Town")
    confirm(square)
    assert (square.world.name, walls_of(square.world)) == ("Town", "#.. ...")


def test_a_picture_has_a_legend_and_a_size_of_cell(square):
    drop(square, FAMILIES / "margin.png")
    give(square, "margin", "wall")
    square.click("import.cell.more")
    confirm(square)
    assert (square.world.width, square.world.is_free((0, 0))) == (24, False)


def test_a_movingai_map_with_a_strange_letter_is_asked_about(square):
    Path("a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n.x.\n")
    drop(square, "a.map")
    give(square, "x", "wall")
    confirm(square)
    assert walls_of(square.world) == ".#."
