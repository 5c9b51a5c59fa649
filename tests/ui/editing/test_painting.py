"""The tools and the palette, on each grid."""

import itertools

import pygame
import pytest

from tests.support.window import GOAL, START, blank_map
from wayscope.ui.input import RIGHT
from wayscope.world.grid_names import GRIDS, LAYOUTS
from wayscope.world.traps import Trap


def row(left, right, y):
    return {(x, y) for x in range(left, right + 1)}


def block(left, top, right, bottom):
    return set(itertools.product(range(left, right + 1), range(top, bottom + 1)))


def test_a_fast_drag_is_saved_and_found_again(window, launch, tmp_path):
    ground = window.colour_at((6, 8))
    window.drag((2, 8), (11, 8))
    assert window.walls == row(2, 11, 8)
    assert window.colour_at((6, 8)) != ground
    assert window.app.title == "Field* - Wayscope"
    window.press("Ctrl+Shift+S")
    window.enter("walled")
    assert window.app.title == "Field - Wayscope"
    assert launch(tmp_path / "walled.yaml").walls == row(2, 11, 8)


def test_one_drag_is_one_undo_and_escape_abandons_it(window):
    window.drag((2, 1), (9, 1), (9, 2))
    painted = window.walls
    window.press("Ctrl+Z")
    assert (window.walls, window.state.document.modified) == (set(), False)
    window.click("redo")
    window.down((2, 8))
    window.move((6, 8))
    window.press("Ctrl+Z", "Esc")
    window.move((8, 8))
    window.up()
    assert window.walls == painted == row(2, 9, 1) | {(9, 2)}


def test_every_position_within_a_frame_is_painted(square):
    square.down((3, 1))
    square.send(*(pygame.Event(pygame.MOUSEMOTION, pos=square.point(cell)) for cell in ((5, 1), (5, 2))))
    square.up()
    assert square.walls == row(3, 5, 1) | {(5, 2)}


def test_shift_click_draws_a_line_and_both_erasers_take_it_away(window):
    window.click((2, 8))
    window.hold("Shift")
    window.click((10, 8))
    window.hold()
    assert window.walls == row(2, 10, 8)
    window.drag((2, 8), (4, 8), button=RIGHT)
    assert window.walls == row(5, 10, 8)
    window.press("E")
    window.drag((10, 8), (8, 8))
    assert window.walls == row(5, 7, 8)


def test_line_rectangle_and_fill(window):
    window.press("L")
    window.drag((3, 0), (7, 3), (9, 0))
    assert window.walls == row(3, 9, 0)
    window.press("Ctrl+Z", "R")
    window.drag((4, 2), (9, 8), (6, 3))
    assert window.walls == block(4, 2, 6, 3)
    window.press("Ctrl+Z")
    window.click("hollow")
    window.drag((4, 2), (9, 8))
    assert window.walls == block(4, 2, 9, 8) - block(5, 3, 8, 7)
    window.click("tool.fill", (6, 5))
    assert window.walls == block(4, 2, 9, 8)


def test_the_brush_has_a_size(window):
    window.press("]")
    window.click((6, 6))
    assert len(window.walls) == (7 if window.world.grid == "hex" else 4)


def test_terrain_and_traps(window):
    window.press("V")
    window.click("paint.mud")
    window.drag((3, 8), (5, 8))
    window.click("paint.trap", "trap.period.more", (7, 8))
    world = window.world
    assert world.costs[8, 2:8].tolist() == [1, 5, 5, 5, 1, 1]
    assert (len(world.traps), world.traps.at(world.number((7, 8)))) == (1, Trap(4))
    window.drag((3, 8), (7, 8), button=RIGHT)
    assert (window.world.costs.max(), len(window.world.traps)) == (1, 0)


def test_select_inspects_and_paints_nothing(window):
    window.press("V")
    window.click((6, 7))
    assert (window.state.selection.cell, window.state.document.modified) == ((6, 7), False)
    assert "cell-card" in window.gui.rects
    window.press("Esc")
    assert "cell-card" not in window.gui.rects


def test_the_start_and_goal_are_dragged_or_placed_but_never_into_a_wall(window):
    window.click((8, 8))
    window.drag(START, (3, 1))
    window.drag(GOAL, (10, 7), (8, 8))
    assert (window.state.agent.start, window.state.agent.goal, window.walls) == ((3, 1), (10, 7), {(8, 8)})
    window.click("tool.agent", (2, 7), "tool.goal", (11, 1), (8, 8))
    window.settle()
    assert window.session.recording.result.path[[0, -1]].tolist() == [[2, 7], [11, 1]]


def test_a_stroke_over_the_start_and_goal_spares_them(square):
    square.drag((0, 4), (13, 4))
    assert square.walls == row(0, 13, 4) - {START, GOAL}


@pytest.mark.parametrize(("grid", "layout"), list(itertools.product(("hex", "iso"), LAYOUTS)))
@pytest.mark.sampled
def test_a_click_lands_on_its_cell_in_every_layout(show, grid, layout):
    world = blank_map()
    window = show(world.changed(geometry=world.geometry.changed(grid, layout)))
    window.click((0, 0), (6, 7), (13, 9))
    assert window.walls == {(0, 0), (6, 7), (13, 9)}


@pytest.mark.parametrize("grid", GRIDS)
def test_a_dense_display_draws_larger_and_takes_the_same_input(show, grid):
    plain, dense = (show(blank_map(grid), density=density) for density in (1, 2))
    assert dense.gui.rects["map"] == plain.gui.rects["map"]
    assert dense.state.viewport.view.projection.size == pytest.approx(
        2 * plain.state.viewport.view.projection.size, rel=0.1
    )
    dense.click("tool.line")
    dense.drag((2, 8), (11, 8))
    assert dense.walls == row(2, 11, 8)


@pytest.mark.parametrize("key", "IG")
def test_the_picker_and_the_goal_tool_also_drag_the_start_and_the_goal(square, key):
    paint = square.state.tools.paint
    square.press(key)
    square.drag(START, (2, 2))
    square.drag(GOAL, (9, 7))
    assert (square.state.agent.start, square.state.agent.goal, square.state.tools.paint) == ((2, 2), (9, 7), paint)
