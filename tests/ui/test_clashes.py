"""Where two features want the same key, or the same place on the screen."""

import threading

import pytest

from tests.support.window import blank_map
from wayscope.draw.primitives.painter import Painter
from wayscope.editor.edits.agents import with_new_agent
from wayscope.formats.loading import open_map
from wayscope.ui.actions.table import ACTIONS


def run(window, action):
    ACTIONS[action].run(window.state)
    window.send()
    window.send()


def select(window):
    window.click((5, 2))
    window.press("V")
    window.drag((4, 1), (7, 3))


@pytest.mark.parametrize("keys", [(), ("Ctrl+C", "Ctrl+V")])
def test_a_presentation_shows_no_selection_and_one_esc_leaves_it(square, keys):
    select(square)
    square.press(*keys, "F5")
    assert square.state.selection.outlined is None
    square.press("Esc")
    assert not square.state.presenting


def test_a_crop_leaves_nothing_selected_and_its_undo_selects_again(square):
    select(square)
    run(square, "crop")
    square.press("Delete")
    assert (square.state.selection.area, square.walls) == (None, {(1, 1)})
    square.press("Ctrl+Z")
    assert square.state.selection.area.box == (4, 1, 4, 3)


def test_a_generated_map_has_none_of_the_old_selection(square):
    select(square)
    square.press("Ctrl+G", "Enter")
    assert (square.state.document.undo_label, square.state.selection.area) == ("generating a map", None)


def test_the_generator_opens_as_it_was_last_used(square):
    square.press("Ctrl+G")
    square.click("generator.kind.caves", "generator.another", "dialog.generate")
    cave = square.world
    square.press("Ctrl+Z", "Ctrl+G", "Enter")
    assert square.world == cave


def test_a_key_of_the_window_enters_what_was_typed_and_then_acts(square):
    select(square)
    square.click("method.weight.text")
    square.press("Ctrl+A", "Delete", "Ctrl+Z")
    assert square.walls == {(5, 2)}
    square.type(3)
    square.press("Ctrl+S")
    assert open_map("field.yaml").world.agents[0].method.params == {"weight": 3}
    square.click("method.weight.text")
    square.press("F5")
    assert square.state.presenting


@pytest.fixture
def crowd(show):
    return show(with_new_agent(blank_map(), (2, 7), (10, 7)), size=(1440, 900))


def test_delete_means_the_agent_whose_row_was_clicked_last(crowd):
    select(crowd)
    crowd.click("roster.1")
    crowd.press("Delete")
    assert (len(crowd.world.agents), crowd.walls) == (1, {(5, 2)})


def test_delete_during_a_paste_spares_the_selected_agent(crowd):
    crowd.click("roster.1")
    select(crowd)
    crowd.press("Ctrl+C", "Ctrl+V", "Delete")
    assert (len(crowd.world.agents), crowd.walls) == (2, {(5, 2)})


def test_a_notice_is_shown_while_a_search_compiles_and_neither_is_cut_short(square, monkeypatch):
    select(square)
    square.settle()
    background, done, fits, text = square.session.background, threading.Event(), [], Painter.text

    def measured(painter, words, *place, **options):
        if "Compiling" in words:
            fits.append(painter.width_of(words) <= options["room"])
        return text(painter, words, *place, **options)

    monkeypatch.setattr(Painter, "text", measured)
    background.submit(lambda _: done.wait(10) and None)
    monkeypatch.setattr("wayscope.editor.background.is_compiling", lambda: True)
    background.progress.began, background.progress.done = 0, 12_345_678
    square.press("Ctrl+C")
    done.set()
    assert "notice.close" in square.gui.rects
    assert fits and all(fits)
