"""Recovery files: when they are written and removed, what the next start offers, and what a fault or a kill leaves."""

import errno
import itertools
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pygame
import pytest

from tests.support.window import blank_map
from wayscope.base.folders import state_folder
from wayscope.editor.document import Document
from wayscope.editor.files import background_saver, recovery
from wayscope.editor.patch import Patch
from wayscope.formats.loading import bundled_maps, open_map
from wayscope.formats.saving import save_map
from wayscope.ui import app

WALL, OTHER = (6, 8), (3, 2)


def files():
    return sorted(state_folder().glob("recovery/*/map.yaml"))


def kept(window):
    window.app.guard.recovery.flush()
    return [open_map(file).world for file in files()]


def eventually(look):
    deadline = time.monotonic() + 120
    while not look():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def crashed(square):
    square.click(WALL)
    square.app.close()
    return square


def full_disk(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_drag_under_way_is_written_without_another_frame(square, monkeypatch):
    monkeypatch.setattr(recovery, "PAUSE_SECONDS", 0.01)
    square.down(WALL)
    eventually(files)
    assert open_map(files()[0]).world == square.world
    assert square.state.document.is_editing


def test_edits_that_never_pause_are_written_too(square, monkeypatch):
    def edit_and_look():
        document.amend("renaming", document.world.changed(name=f"Take {next(numbers)}"))
        square.app.guard.update_recovery()
        return files()

    monkeypatch.setattr(recovery, "PAUSE_SECONDS", 1e6)
    monkeypatch.setattr(recovery, "LONGEST_WAIT_IN_PAUSES", 1e-7)
    document, numbers = square.state.document, itertools.count()
    eventually(edit_and_look)
    assert open_map(files()[0]).world.name.startswith("Take ")


@pytest.mark.parametrize("ending", ["Ctrl+S", "Ctrl+Z", "Ctrl+Q", "Ctrl+N Enter"])
def test_it_goes_when_nothing_is_unsaved(square, ending):
    square.click(WALL)
    assert kept(square) == [square.world]
    square.press(*ending.split())
    if square.state.dialog:
        square.click("dialog.discard")
    square.app.close()
    assert not list(state_folder().glob("recovery/*"))


def test_a_recovered_map_is_unsaved_protected_and_goes_back_to_its_file(crashed, launch):
    window = launch()
    assert "Field" in window.state.dialog.text
    assert str(Path("field.yaml").absolute()) in window.state.dialog.text
    window.click("dialog.recover")
    assert (window.app.title, kept(window)) == ("Field* - Wayscope", [crashed.world])
    window.press("Ctrl+S")
    assert (open_map("field.yaml").world, kept(window)) == (crashed.world, [])


def test_a_recovered_map_asks_before_replacing_a_newer_file(crashed, launch):
    save_map(blank_map("hex"), "field.yaml")
    window = launch("field.yaml")
    window.press("Enter")
    window.look_at_disk()
    window.press("Ctrl+S")
    assert open_map("field.yaml").world.grid == "hex"
    window.click("dialog.overwrite")
    assert open_map("field.yaml").world == crashed.world


def test_only_discard_discards(crashed, launch):
    launch().press("Esc")
    launch().click("dialog.cancel")
    quitting = launch()
    quitting.send(pygame.Event(pygame.QUIT))
    quitting.app.close()
    launch().click("dialog.discard")
    assert (files(), launch().state.dialog) == ([], None)


def test_two_windows_keep_to_their_own(square, launch):
    square.click(WALL)
    kept(square)
    second = launch("field.yaml")
    assert second.state.dialog is None
    second.click(OTHER)
    assert len(kept(second)) == 2
    second.press("Ctrl+Z")
    assert kept(second) == [square.world]
    second.click(OTHER)
    for window in (square, second):
        window.app.close()
    third = launch()
    third.press("Esc", "Enter")
    fourth = launch()
    fourth.press("Enter")
    assert sorted([*third.walls, *fourth.walls]) == [OTHER, WALL]


def test_a_damaged_file_is_said_to_be_and_a_damaged_label_is_no_loss(crashed, launch):
    (file,), whole = files(), files()[0].read_bytes()
    file.write_bytes(whole[:90])
    window = launch("field.yaml")
    window.press("Enter")
    assert "damaged" in window.state.dialog.title
    window.press("Esc")
    assert (window.state.dialog, window.walls) == (None, set())
    file.write_bytes(whole)
    file.with_name("label.json").write_text("[1")
    window = launch()
    window.press("Enter")
    assert (window.world, window.state.document.source) == (crashed.world, None)


def test_an_unwritable_state_folder_gets_one_message(show):
    state_folder().parent.mkdir(parents=True, exist_ok=True)
    state_folder().write_text("in the way")
    window = show(blank_map())
    for cell, is_told in ((WALL, True), (OTHER, False)):
        window.click(cell)
        window.app.guard.recovery.flush()
        window.send()
        assert bool(window.state.dialog) == is_told
        window.press("Esc")
    window.press("Ctrl+S")
    assert open_map("field.yaml").world == window.world


def test_a_full_disk_leaves_both_old_files_whole(square, monkeypatch):
    original = Path("field.yaml").read_bytes()
    square.click(WALL)
    before = kept(square)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        square.click(OTHER)
        assert kept(square) == before
        square.send()
        assert "no space" in square.state.dialog.text
        square.press("Esc", "Ctrl+Q", "Enter")
        assert "no space" in square.state.dialog.text
        assert (kept(square), Path("field.yaml").read_bytes()) == (before, original)
        assert not [*Path().glob(".wayscope-*"), *state_folder().rglob(".wayscope-*")]
    assert kept(square) == [square.world]  # it tried again, with no further edit
    square.click("dialog.save-as")
    square.enter("elsewhere")
    assert (open_map("elsewhere.yaml").world, square.state.closed) == (square.world, False)


def test_the_child_process_writes_what_a_save_would(tmp_path, monkeypatch):
    monkeypatch.setattr(background_saver, "MOST_CELLS_FOR_A_THREAD", 0)
    monkeypatch.setattr(background_saver, "save_map", None)  # there is no falling back
    writer = background_saver.BackgroundSaver()
    try:
        for example in bundled_maps():
            writer.save(world := open_map(example).world, tmp_path / "map.yaml")
            assert open_map(tmp_path / "map.yaml").world == world
        with pytest.raises(ValueError, match="folder does not exist"):
            writer.save(world, tmp_path / "nowhere" / "map.yaml")
    finally:
        writer.close()


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (Patch, "between"),
        (app.InputQueue, "next"),
        (app, "Painter"),
        (app, "status_line"),
        (app.FileGuard, "check_files"),
    ],
)
def test_a_fault_anywhere_in_a_frame_is_survived(show, monkeypatch, owner, name):
    monkeypatch.setattr(recovery, "PAUSE_SECONDS", 1e6)
    window = show(blank_map(), strict=False)
    window.down(WALL)
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, lambda *_: 1 / 0)
        window.frame([pygame.Event(pygame.MOUSEBUTTONUP, pos=window.point(WALL), button=1)])
        window.frame()
    assert "ZeroDivisionError" in window.state.dialog.text
    assert "ZeroDivisionError" in (state_folder() / "errors.log").read_text()
    eventually(files)
    window.up()
    window.press("Enter", "Ctrl+S")
    assert not open_map("field.yaml").world.is_free(WALL)


def test_a_dialog_that_cannot_be_drawn_does_not_keep_the_keys(show):
    window = show(blank_map(), strict=False)
    window.click(WALL)
    window.state.dialog = Document(window.world)  # which has no `draw`
    window.send()
    window.press("Enter", "Ctrl+S")
    assert not open_map("field.yaml").world.is_free(WALL)


# The real program, with a hand that begins a stroke. To be caught mid-save, it saves to a disk that never answers.
CHILD = """
import os, sys, threading, time, pygame
from pathlib import Path
from wayscope.cli.main import main
from wayscope.editor.files import recovery
from wayscope.ui import app, launch
from wayscope.ui.actions.file import save

moment, recovery.PAUSE_SECONDS, launch.SETTLING_SECONDS = sys.argv.pop(), float(sys.argv.pop()), 1e6
frame, fsync = app.App.frame, os.fsync

def hang(file):
    if threading.current_thread() is threading.main_thread():
        Path("ready").touch()
        time.sleep(600)
    fsync(file)

def with_a_hand(self, *given):
    frame(self, *given)
    if self.state.document.modified and moment == "save":
        os.fsync = hang
        save(self.state)
    elif self.state.document.modified:
        Path("ready").touch()
    elif not self.has_input:
        point = self.state.viewport.view.centre((6, 8))
        pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=point, button=1))

app.App.frame = with_a_hand
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize(
    ("moment", "way"), [("edit", "SIGKILL"), ("save", "SIGKILL"), ("edit", "SIGTERM"), ("edit", "SIGINT")]
)
@pytest.mark.sampled
@pytest.mark.slow
def test_a_killed_program_loses_nothing(square, launch, moment, way):
    original = Path("field.yaml").read_bytes()
    pause = "0.1" if way == "SIGKILL" else "1e6"  # the gentler ways must write the file themselves
    code = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n{CHILD}"
    with subprocess.Popen([sys.executable, "-c", code, "field.yaml", pause, moment]) as child:
        try:
            eventually(lambda: child.poll() is not None or (Path("ready").exists() and (files() or way != "SIGKILL")))
            assert launch("field.yaml").state.dialog is None  # while it lives, its work is its own
            child.send_signal(getattr(signal, way))
            child.wait(120)
        finally:
            child.kill()
    assert Path("field.yaml").read_bytes() == original
    drafts = list(Path().glob(".wayscope-*"))
    assert len(drafts) == (moment == "save")
    for draft in drafts:
        os.utime(draft, (0, 0))
    window = launch("field.yaml")
    window.press("Enter", "Ctrl+S")
    assert window.walls == {WALL}
    assert (open_map("field.yaml").world, list(Path().glob(".wayscope-*"))) == (window.world, [])
