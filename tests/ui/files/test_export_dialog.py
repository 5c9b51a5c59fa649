"""Exporting from the window."""

import json
from pathlib import Path

import pygame
from PIL import Image

from tests.support.tiled_maps import layer, saved, tmx
from tests.support.window import GOAL, START
from wayscope.draw.scenes.race_panes import FOOT, HEAD
from wayscope.formats.loading import open_map
from wayscope.ui.dialogs.files import FileDialog


def ask_for_name(window, name=None):
    window.press("Ctrl+E")
    if name:
        window.click(f"export.{name}")
    window.settle()
    left_out = window.state.dialog.left_out
    window.press("Enter")
    assert isinstance(window.state.dialog, FileDialog)
    return left_out


def test_what_is_left_out_is_told_first_and_replacing_is_asked_about(square):
    Path("out.map").write_text("old")
    square.click((6, 8))
    assert "1 agent" in ask_for_name(square, "movingai")
    square.enter("out")
    assert Path("out.map").read_text() == "old"
    square.click("dialog.replace")
    square.settle()
    assert not open_map("out.map").world.is_free((6, 8))
    assert (square.state.dialog, square.state.document.modified) == (None, True)


def test_the_json_has_the_route(square):
    ask_for_name(square, "json")
    square.press("Enter")
    square.settle()
    route = json.loads(Path("field.json").read_text())["agents"][0]["route"]
    assert (tuple(route[0]), tuple(route[-1]), len(route)) == (START, GOAL, 12)


def test_the_picture_is_of_the_view(square):
    view = square.pixels("map")
    ask_for_name(square, "view")
    square.press("Enter")
    square.settle()
    with Image.open("field-view.png") as image:
        assert image.convert("RGB").tobytes() == view


def test_a_bad_name_or_a_failed_write_stays_in_the_file_dialog(square):
    ask_for_name(square, "text")
    for name, cause in (("out.png", "must end in"), ("missing/out.csv", "cannot write")):
        square.press("Ctrl+A")
        square.enter(name)
        square.settle()
        assert cause in square.state.dialog.error


def test_a_tiled_map_goes_back_as_a_copy_and_never_over_its_source(launch, tmp_path):
    source = saved(tmp_path, tmx(layer("Ground", "1111 1111 1111")))
    before, window = source.read_bytes(), launch(source)
    window.click((1, 0))
    ask_for_name(window)
    assert window.state.dialog.name == "level-paths.tmx"
    window.enter("level.tmx")
    assert "never replaces" in window.state.dialog.error
    window.press("Ctrl+A")
    window.enter("copy")
    window.settle()
    assert source.read_bytes() == before
    assert 'name="Ground"' in Path("copy.tmx").read_text()
    assert not open_map("copy.tmx").world.is_free((1, 0))


def test_the_picture_of_a_ros_map_is_safe_even_after_saving(launch):
    pygame.image.save(pygame.Surface((4, 4)), "room.png")
    Path("ros.yaml").write_text(
        "image: room.png\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 1\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    )
    window = launch("ros.yaml")
    window.press("Ctrl+S")
    window.enter("mine")
    ask_for_name(window, "picture")
    window.enter("room.png")
    assert "never replaces" in window.state.dialog.error


def test_the_picture_of_a_race_has_each_racers_name_and_counts(square):
    square.press("Ctrl+2")
    square.settle()
    first, *others = (rect for id, rect in square.app.gui.wheel_areas.items() if id.startswith("pane."))
    ask_for_name(square, "view")
    square.press("Enter")
    square.settle()
    with Image.open("field-view.png") as image:
        assert image.height == first.unionall(others).height + HEAD + FOOT
