"""What a lecture needs of a presentation: legible figures, a steady map, and a clicker that is always heard."""

import threading

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.window import GOAL, START, Window, blank_map
from wayscope.draw.export.animation import new_picture
from wayscope.draw.export.search import MapAnimation
from wayscope.draw.map.view import LARGEST_FITTED_SIZE
from wayscope.editor.edits.agents import with_new_agent
from wayscope.ui.workspaces.search import session

PROJECTOR = 1024, 768
TRAPPED = """wayscope: 1
terrain: |
  ......
  ......
  ......
traps:
  - {at: [2, 1], period: 3}
agents:
  - {start: [1, 1], goal: [5, 1]}
"""


@pytest.fixture
def present(tmp_path):
    windows = []

    def present(world):
        path = tmp_path / "lesson.yaml"
        path.write_text(world) if isinstance(world, str) else ws.save(world, path)
        windows.append(window := Window(path, PROJECTOR))
        window.press("F5")
        window.settle()
        return window

    yield present
    for window in windows:
        window.app.close()


def green_pixels(window, cell):
    side = round(window.state.viewport.view.projection.size * 0.8)
    area = pygame.Rect(0, 0, side, side).move_to(center=window.state.viewport.view.centre(cell))
    return (pygame.surfarray.array3d(window.surface.subsurface(area)) == window.gui.theme.open[:3]).all(axis=2).sum()


def test_a_trap_shows_its_rank_only_while_it_is_open(present):
    window = present(TRAPPED)
    assert not green_pixels(window, (2, 1))
    window.press("PageDown")
    window.settle()
    assert green_pixels(window, (2, 1)) > 50


def test_a_presented_quiz_reads_out_keys_finely_enough_to_tell_them_apart(present, monkeypatch):
    costs = np.ones((3, 4))
    costs[0, 1], costs[1, 0] = 200.001, 200.003
    window = present(with_new_agent(ws.Map.from_array(costs, moves=4), (0, 0), (3, 2)))
    window.press("PageDown", "Q")
    painter, written = type(window.gui.painter), []
    write = painter.text
    monkeypatch.setattr(painter, "text", lambda self, text, *a, **k: written.append(text) or write(self, text, *a, **k))
    for cell in ((1, 0), (0, 1)):
        window.move(cell)
    assert len({text.split(" has f = ")[1] for text in written if " has f = " in text}) == 2


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_why_not_has_the_whole_map_and_keeps_it_still(present, grid):
    window = present(blank_map(grid))
    near = window.state.viewport.camera.size
    window.press("Y")
    window.settle()
    view = window.state.viewport.view
    assert all(view.rect.collidepoint(view.centre(cell)) for cell in (START, GOAL))
    window.click((6, 0))
    window.settle()
    assert window.state.workspace.search_tools.current.answer
    assert window.state.viewport.view == view
    window.press("Y", "Home")
    window.settle()
    assert window.state.viewport.camera.size == near


@pytest.mark.parametrize(("presses", "step"), [("PageDown PageDown PageDown PageUp", 2), ("End Home PageDown", 1)])
def test_presses_made_before_the_first_search_is_ready_are_kept(present, monkeypatch, presses, step):
    window, ready, record = present(blank_map()), threading.Event(), session.record
    monkeypatch.setattr(session, "record", lambda *a, **k: ready.wait(60) and record(*a, **k))
    window.state.workspace.reset()
    window.press(*presses.split())
    assert window.session.recording is None
    ready.set()
    window.settle()
    assert window.session.recording.replay.step == step


def test_a_presented_difference_is_close_and_holds_both_cells(present):
    window = present(blank_map().changed(racers=("astar", "astar:heuristic=zero")))
    far = window.state.viewport.camera.size
    window.press("D")
    window.settle()
    view = window.state.workspace.panes.first_view
    assert window.state.viewport.camera.size > 1.5 * far
    assert all(view.rect.collidepoint(view.centre(window.world.cell(one))) for one in window.session.difference.cells)


def test_a_small_map_fills_a_slide():
    animation = MapAnimation(ws.Map.from_array(np.ones((6, 9))))
    painter = new_picture((1440, 900), "light")
    assert animation._view(painter, painter.bounds).projection.size > 1.5 * LARGEST_FITTED_SIZE
