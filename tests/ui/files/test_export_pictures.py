"""Pictures, animations and a search's own files, from the export dialog."""

import gc
import json
from pathlib import Path

import pytest
from PIL import Image

from tests.support.commands import wayscope
from wayscope.ui.dialogs.exporting.dialog import ExportDialog
from wayscope.ui.dialogs.exporting.pictures import PictureProgress


def begin(window, entry, name, **typed):
    window.press("Ctrl+E")
    window.click(f"export.{entry}")
    for field, text in typed.items():
        window.click(f"picture.{field}")
        window.press("Ctrl+A")
        window.type(str(text))
    window.press("Enter")
    if name:
        window.press("Ctrl+A")
        window.enter(name)


def export(window, entry, name, **typed):
    begin(window, entry, name, **typed)
    while isinstance(window.state.dialog, PictureProgress):
        window.frame()
    window.settle()
    assert window.state.dialog is None


def pixels(name):
    with Image.open(name) as image:
        return image.size, image.tobytes()


def test_the_picture_is_this_moment_with_these_layers(square):
    square.session.steps.seek(5)
    square.frame()
    export(square, "still", "now.png", width=400, height=300)
    wayscope("render", "field.yaml", "-o", "same.png", "--size", "400x300", "--step", "5", "--open-list", "binary-heap")
    assert pixels("now.png") == pixels("same.png")
    square.state.workspace.shown.discard("open")
    export(square, "still", "fewer.png", width=400, height=300)
    assert pixels("fewer.png") != pixels("now.png")


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
@pytest.mark.sampled
def test_each_workspace_gives_an_animation_and_stays_where_it_was(square, key):
    square.press(key)
    square.settle()
    square.state.workspace.playhead.seek(2)
    export(square, "animation", "out", width=200, height=120, seconds=1, fps=8)
    with Image.open("out.gif") as image:
        assert (image.size, image.n_frames > 3) == ((200, 120), True)
    assert square.state.workspace.playhead.position == 2


@pytest.mark.parametrize("cancels", [True, False])
@pytest.mark.sampled
def test_an_animation_that_is_broken_off_leaves_the_old_file_and_no_draft(square, cancels):
    Path("out.gif").write_text("old")
    before = set(Path().iterdir())
    begin(square, "animation", "out.gif", width=2000, height=2000)
    square.click("dialog.replace")
    while set(Path().iterdir()) == before:
        square.frame()
    if cancels:
        square.press("Esc")
    else:  # as when another dialog takes its place
        square.state.dialog = None
        gc.collect()
    assert (set(Path().iterdir()), Path("out.gif").read_text()) == (before, "old")


def test_a_bad_size_is_told_and_goes_no_further(square):
    begin(square, "still", None, width=9000)
    dialog = square.state.dialog
    assert isinstance(dialog, ExportDialog)
    assert "the width must be a whole number from 64 to 8192" in dialog.panels[dialog.format].error


def test_a_failed_write_goes_back_to_the_file_dialog(square):
    begin(square, "animation", "missing/out.gif")
    square.frame()
    assert "its folder does not exist" in square.state.dialog.error


def test_a_search_gives_its_steps_and_its_trace(square):
    export(square, "steps", "work")
    export(square, "posthoc", "work")
    assert len(Path("work.csv").read_text(encoding="utf-8").splitlines()) > square.session.steps.end
    assert len(json.loads(Path("work.trace.json").read_text())["events"]) > square.session.steps.end
