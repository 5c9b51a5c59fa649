"""The window keeps the comments of a typed map."""

from pathlib import Path

import pytest

from tests.formats.test_comments import HOMEWORK, HOMEWORK_SAVED
from wayscope.editor.files import background_saver


@pytest.fixture
def homework(launch):
    Path("homework.yaml").write_text(HOMEWORK)
    window = launch("homework.yaml")
    window.click((2, 0))
    return window


def test_after_painting_and_undo(homework):
    homework.click((3, 1))
    homework.press("Ctrl+Z", "Ctrl+S")
    assert Path("homework.yaml").read_text() == HOMEWORK_SAVED


@pytest.mark.parametrize("most_cells_for_a_thread", [0, 1000])
@pytest.mark.sampled
@pytest.mark.slow
def test_after_a_crash(homework, launch, monkeypatch, most_cells_for_a_thread):
    monkeypatch.setattr(background_saver, "MOST_CELLS_FOR_A_THREAD", most_cells_for_a_thread)
    homework.app.close()
    window = launch()
    window.click("dialog.recover")
    window.press("Ctrl+S")
    window.settle()
    assert Path("homework.yaml").read_text() == HOMEWORK_SAVED


def test_a_comment_that_is_typed_while_the_map_is_open(homework):
    homework.press("Ctrl+S")
    Path("homework.yaml").write_text(f"# due Friday\n{HOMEWORK_SAVED}")
    homework.look_at_disk()
    homework.click((3, 1))
    homework.press("Ctrl+S")
    assert Path("homework.yaml").read_text().startswith("# due Friday\n# Week 3")
