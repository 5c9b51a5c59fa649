"""What the window does differently with a large map: saving in the background, and dropping large recordings."""

import threading

import pytest

import wayscope as ws
from wayscope.editor.files.background_saver import BackgroundSaver

pytestmark = pytest.mark.usefixtures("interpreted")


@pytest.fixture
def gate(monkeypatch):
    """Every map counts as large, and its save waits until this is set."""
    gate, real = threading.Event(), BackgroundSaver.save
    monkeypatch.setattr("wayscope.ui.actions.file.is_slow_to_save", lambda world: True)
    monkeypatch.setattr(BackgroundSaver, "save", lambda *arguments: gate.wait(20) and real(*arguments))
    return gate


def test_an_edit_during_a_save_stays_unsaved(gate, square):
    square.click((5, 1))
    square.press("Ctrl+S")
    square.click((6, 1))
    gate.set()
    square.settle()
    square.look_at_disk()
    assert not ws.load("field.yaml").is_free((5, 1)) and ws.load("field.yaml").is_free((6, 1))
    assert square.state.document.modified and square.state.dialog is None and square.walls == {(5, 1), (6, 1)}
    square.press("Ctrl+Z")
    assert not square.state.document.modified


def test_quitting_waits_for_the_save_and_stays_if_it_fails(gate, square, tmp_path):
    square.click((5, 1))
    square.state.document.source = tmp_path / "field.yaml" / "a.yaml"
    square.press("Ctrl+S")
    threading.Timer(0.3, gate.set).start()
    square.press("Ctrl+Q")
    assert square.state.dialog.title == "The map was not saved" and not square.state.closed


def test_a_large_recording_goes_while_it_is_out_of_view(square, monkeypatch):
    monkeypatch.setattr("wayscope.ui.state.app_state.SMALL_RECORDINGS", 10**9)
    search = square.session
    search.steps.seek(5)
    square.press("Ctrl+2")
    square.settle()
    race = square.session
    assert search.recording is None and race.recording
    square.press("Ctrl+1")
    square.settle()
    assert race.recording is None and search.recording.replay.step == 5
