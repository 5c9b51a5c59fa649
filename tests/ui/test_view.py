"""Panning, zooming, and fitting into the smallest window."""

import itertools

import pygame
import pytest

from tests.support.window import key_event
from wayscope.ui.input import MIDDLE

CELL = (9, 7)


def test_scrolling_pans_and_ctrl_0_fits(window):
    window.move(CELL)
    x, y = window.point(CELL)
    window.scroll(2, across=1)
    assert window.point(CELL) == pytest.approx((x - 40, y + 80), abs=1)
    window.press("Ctrl+0")
    assert window.point(CELL) == (x, y)


def test_zoom_keeps_the_cell_under_the_pointer(window):
    window.move(CELL)
    pointer, size = window.point(CELL), window.state.viewport.camera.size
    window.hold("Ctrl")
    window.scroll(3)
    assert window.state.viewport.camera.size > 1.5 * size
    assert window.point(CELL) == pytest.approx(pointer, abs=2)
    window.scroll(-3)
    assert window.state.viewport.camera.size == pytest.approx(size)


@pytest.mark.parametrize("with_space", [True, False])
def test_a_drag_with_space_or_the_middle_button_only_pans(window, with_space):
    target = window.point((7, 6))
    if with_space:
        window.send(key_event(pygame.KEYDOWN, pygame.K_SPACE, 0, " "))
        window.drag(CELL, (7, 6))
        window.send(key_event(pygame.KEYUP, pygame.K_SPACE, 0))
    else:
        window.drag(CELL, (7, 6), button=MIDDLE)
    assert window.point(CELL) == pytest.approx(target, abs=1)
    assert (window.walls, window.session.steps.playing) == (set(), False)


def test_the_smallest_window_has_room_for_every_control(launch):
    window = launch(size=(1024, 640))
    rects, bars = window.gui.rects, ("menu.", "grid.", "tool.", "paint.", "show.", "counter.", "method.")
    ids = [id for id in rects if id.startswith(bars)] + ["undo", "theme", "play", "timeline", "speed", "fit", "map"]
    below = [f"paint.{name}" for name in ("raise", "lower", "level", "fence", "one-way", "portal")]
    ids = [id for id in ids if id not in below]
    assert [id for id in ids if min(rects[id].size) < 16] == []
    assert [(a, b) for a, b in itertools.combinations(ids, 2) if rects[a].colliderect(rects[b])] == []
    window.move("paint.wall")
    window.scroll(-20)
    window.click("level.more")
    window.scroll(-20)
    window.frame()
    assert all(min(window.gui.rects[id].size) >= 16 for id in below)
    for chord in ("Ctrl+N", "Ctrl+O", "?"):
        window.press(chord)
        buttons = [rect for id, rect in window.gui.rects.items() if id.startswith("dialog.")]
        assert min(rect.height for rect in buttons) >= 28
        window.press("Esc")
        assert window.state.dialog is None
