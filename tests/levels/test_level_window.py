"""Painting a level, its fields and its explanations, in the window."""

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.window import Window, blank_map
from wayscope.base.prose import plain
from wayscope.editor.document import Document
from wayscope.editor.edits.resizing import resized
from wayscope.editor.tools.area import Box
from wayscope.ui.input import RIGHT

GRIDS = ("square", "iso", "hex")


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr("wayscope.base.compiled.tiers.Kernel.__call__", lambda kernel, *given: kernel.function(*given))
    windows = []

    def open_with(world):
        windows.append(Window("old-quarry"))
        windows[-1].state.open_document(Document(world))
        windows[-1].settle()
        return windows[-1]

    yield open_with
    for window in windows:
        window.app.close()


def drag_between(window, *pairs, button=pygame.BUTTON_LEFT):
    """Through points that are each 40% of the way from one cell to another."""
    points = [0.6 * np.array(window.point(a)) + 0.4 * np.array(window.point(b)) for a, b in pairs]
    window.frame(seconds=0.5)
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=tuple(points[0])))
    window.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=tuple(points[0]), button=button))
    for point in points[1:]:
        window.send(pygame.Event(pygame.MOUSEMOTION, pos=tuple(point)))
    window.up(button)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.sampled
@pytest.mark.slow
def test_a_level_is_painted_and_undone(opened, grid):
    window = opened(blank := blank_map(grid))
    window.click("level.more", "paint.raise")
    window.drag((3, 1), (6, 1), (3, 1))
    window.click((3, 1))
    window.click("paint.lower", (6, 1))
    assert window.world.heights[1, 2:8].tolist() == [0, 2, 1, 1, 0, 0]
    window.click("paint.level")
    window.drag((3, 1), (3, 0))
    assert window.world.heights[0, 3] == 2

    window.click("paint.wall", "paint.fence")
    drag_between(window, ((2, 7), (3, 7)))
    assert window.world.level.fences == [((2, 7), (3, 7))]
    window.click("paint.one-way")
    drag_between(window, ((9, 2), (8, 2)))
    assert window.world.level.one_way == [((9, 2), (8, 2))]
    window.click("paint.portal", (2, 4), (11, 4))
    window.settle()
    assert window.session.recording.result.cost == 3
    window.drag((2, 4), button=RIGHT)
    assert not window.world.level.portals

    window.press(*["Ctrl+Z"] * 8)
    assert window.world == blank


@pytest.mark.parametrize("grid", GRIDS)
def test_a_dragged_fence_has_no_gap(opened, grid):
    window = opened(blank_map(grid))
    window.click("level.more", "paint.fence", "zoom-out")
    drag_between(window, ((6, -1), (7, -1)), ((6, 10), (7, 10)))
    window.settle()
    assert window.session.recording.result.status == "no_path"
    window.press("Y")
    window.settle()
    (barrier,) = window.state.workspace.search_tools.current.answer.breach.barriers
    assert barrier.words.startswith("a fence between")


def test_an_edit_that_would_bury_a_portal_or_pinch_an_agent_says_so(opened):
    world = blank_map().with_portal((5, 1), (9, 8)).with_agent("Red", (1, 4), (11, 4), size=2)
    window = opened(world)
    for cell, words in (((5, 1), "bury a portal"), ((2, 5), "pinch an agent")):
        window.click(cell)
        assert words in plain(window.state.notices.current.sentence)
    assert window.world == world


def test_moving_and_cropping_take_the_level_along(opened):
    heights = np.zeros((10, 14))
    heights[1, 1] = 3
    world = blank_map().with_heights(heights).with_fences([((1, 1), (2, 1))]).with_portal((2, 2), (9, 9))
    window = opened(world)
    window.press("V")
    window.drag((0, 0), (3, 2))
    window.drag((1, 1), (6, 2))
    for moved, (x, y), far in ((window.world, (6, 2), (9, 9)), (resized(world, Box(1, 1, 13, 9)), (0, 0), (8, 8))):
        assert (np.argwhere(moved.heights).tolist(), moved.level.fences) == ([[y, x]], [((x, y), (x + 1, y))])
        assert [portal.ends for portal in moved.level.portals] == [((x + 1, y + 1), far)]


@pytest.mark.parametrize(
    ("name", "cells", "words"),
    [("terraces", [(1, 9), (1, 7)], "a cliff of 2 levels"), ("tank-gate", [(5, 3), (10, 3)], "too narrow")],
)
def test_why_not_names_what_is_in_the_way(opened, name, cells, words):
    window = opened(ws.load(name))
    window.press("Y")
    window.drag(*cells)
    window.settle()
    answer = window.state.workspace.search_tools.current.answer
    assert words in " ".join(map(plain, answer.sentences))
    assert answer.comparison.found == pytest.approx(window.session.recording.result.cost)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.sampled
def test_fields_follow_edits_and_can_be_stepped(opened, grid):
    window = opened(blank_map(grid))
    window.press("U")
    window.click((6, 4))
    window.settle()
    tool = window.state.workspace.search_tools.current
    assert (tool.field.flow.next == ws.flow_field(window.world).next).all()
    window.click("fields.range", "fields.budget")
    window.settle()
    assert (tool.field.costs == ws.reachable(window.world, budget=20)).all()
    window.click("fields.step")
    window.settle()
    window.press("Right", "Right")
    assert (tool.replay.step, tool.replay.trace.steps) == (2, tool.field.count)
    window.click("fields.clearance", "body.size.more")
    window.settle()
    assert tool.field.count == {"hex": 12 * 8 - 7}.get(grid, 13 * 9 - 4)


def test_a_wall_in_front_of_the_route_fades_and_others_do_not(opened):
    window = opened(blank_map("iso").with_costs({(6, 5): 0, (6, 8): 0}))
    tops = [window.colour_at(cell, (0, -0.7)) for cell in ((6, 5), (6, 8))]
    window.press("End")
    after = [window.colour_at(cell, (0, -0.7)) for cell in ((6, 5), (6, 8))]
    assert tops[0] == tops[1] == after[1] != after[0]
