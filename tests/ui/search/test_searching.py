"""Watching a search: the timeline, searching again, the walk, and the settings."""

import threading
from dataclasses import replace

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.window import GOAL, START, blank_map
from wayscope.editor.background import Progress
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.trace.replay import OPEN


def closed_count(window):
    shades = window.session.recording.replay.shades
    return np.count_nonzero((shades > 0) & (shades != OPEN))


def looks(window):
    return [window.pixels(id) for id in ("map", "counter.expanded", "counter.generated")]


def test_stepping_forward_and_back(window):
    world, seen = window.world, [looks(window)]
    for step, key in enumerate(("Right", "PageDown", "Right"), 1):
        window.press(key)
        assert closed_count(window) == step
        assert all(now != before for now, before in zip(looks(window), seen[-1], strict=True))
        seen.append(looks(window))
    for step in (2, 1, 0, 0):
        window.press("Left")
        assert closed_count(window) == step
        assert looks(window) == seen[step]
    assert (window.world, window.state.document.modified) == (world, False)


def test_shift_steps_through_the_pseudocode(window):
    window.press("Right")
    replay = window.session.recording.replay
    line_steps, lines = [replay.current_line_step], set()
    for _ in range(5):
        window.press("Shift+Right")
        line_steps.append(replay.current_line_step)
        lines.add(replay.line)
    assert line_steps == sorted(set(line_steps))
    assert (replay.step, len(lines) > 2) == (2, True)
    window.press("Shift+Left")
    assert replay.current_line_step == line_steps[-2]
    window.press("Right")
    assert (replay.step, replay.line_step) == (2, None)


def test_scrubbing_both_ways(window):
    replay = window.session.recording.replay
    window.down("timeline")
    window.frame()
    assert replay.step == pytest.approx(replay.trace.steps / 2, abs=1)
    window.move("speed")
    window.frame()
    assert replay.at_end
    window.move("to-start")
    window.up()
    assert closed_count(window) == 0


def test_play_pause_and_speed(window):
    replay = window.session.recording.replay
    window.press("-", "Space")
    window.wait(0.3)
    window.press("Space")
    paused_at = replay.step
    window.wait(0.2)
    assert replay.step == paused_at == 3
    window.click("speed", "speed.200", "play")
    window.wait(0.3)
    assert (replay.at_end, window.session.steps.playing) == (True, False)
    window.press("Home")
    assert replay.step == 0


def test_a_finished_search_stays_finished_while_a_wall_is_dragged(window):
    window.press("End")
    first = window.session.recording.result
    window.down((6, 0))
    for y in (3, 6, 8):
        window.move((6, y))
        window.settle()
        recording = window.session.recording
        assert recording.replay.at_end
        assert recording.result.cost == pytest.approx(ws.solve(window.world, START, GOAL).cost)
    window.up()
    assert recording.result.cost > first.cost
    assert window.session.previous is first


def test_a_paused_search_keeps_its_step_when_a_wall_is_painted(square):
    square.press("Right", "Right")
    square.click((6, 4))
    square.settle()
    assert (square.session.recording.world, closed_count(square)) == (square.world, 2)


def test_with_no_route_there_is_nothing_to_walk(square):
    square.drag((6, 0), (6, 9))
    square.settle()
    square.press("End", "W")
    assert (square.session.recording.result.status, square.session.walking) == ("no_path", False)


def test_the_walk(window):
    window.press("End", "W")
    at_start = window.pixels("map")
    window.wait(0.5)
    assert window.session.ticks.position == pytest.approx(2, abs=0.3)
    assert window.pixels("map") != at_start
    window.press("End")
    assert window.session.ticks.position == window.session.recording.result.steps
    window.click("walk")
    assert (window.session.walking, window.session.recording.replay.at_end) == (False, True)


@pytest.mark.parametrize("algorithm", ["bfs", "dfs", "dijkstra", "greedy"])
def test_a_change_of_algorithm_is_undone(square, algorithm):
    square.click("method.algorithm", f"method.algorithm.{algorithm}")
    square.settle()
    square.press("Right", "Shift+Right", "End")
    assert square.session.recording.result.algorithm == ALGORITHMS[algorithm].name
    square.press("Ctrl+Z")
    square.settle()
    assert (square.session.recording.result.algorithm, square.state.document.modified) == ("astar", False)


def test_a_weight_is_typed_or_dragged_and_undone(square):
    square.click("method.weight.text")
    square.enter("2,5")
    square.settle()
    assert square.state.agent.method.params == {"weight": 2.5}
    assert not square.session.recording.result.optimal
    square.drag("method.weight", "method.weight.text")
    assert square.state.agent.method.params["weight"] > 2.5
    square.press("Ctrl+Z")
    assert square.state.agent.method.params == {"weight": 2.5}


@pytest.mark.parametrize("weight", ["nan", "-1", "heavy"])
def test_a_bad_weight_is_refused(square, weight):
    square.click("method.weight.text")
    square.enter(weight)
    assert "weight" in square.state.dialog.text
    square.click("dialog.ok")
    assert (square.state.dialog, square.state.document.modified) == (None, False)


def test_a_change_of_grid_keeps_the_cells_and_is_undone(window):
    window.click((6, 4))
    before, other = window.world, {"square": "iso", "iso": "hex", "hex": "square"}[window.world.grid]
    window.click(f"grid.{other}")
    window.settle()
    assert (window.session.recording.world.grid, window.walls) == (other, {(6, 4)})
    window.press("Ctrl+Z")
    window.settle()
    assert window.session.recording.world == before


@pytest.mark.parametrize("by_key", [True, False])
@pytest.mark.sampled
def test_a_long_search_shows_progress_and_is_cancelled_with_what_it_had(show, monkeypatch, by_key):
    window, watching, stalled = show(blank_map(width=700, height=700)), Progress.watching, threading.Event()

    def stalling(progress, budget):
        """The search stands still at its first report, so that it is long on any machine."""
        watched = watching(progress, budget)

        def report(done):
            watched.on_progress(done)
            progress.began -= 1
            stalled.set()
            progress.cancel.wait(120)

        return replace(watched, on_progress=report)

    window.click("method.algorithm", "method.algorithm.dijkstra")
    window.settle()
    monkeypatch.setattr(Progress, "watching", stalling)
    window.click("tool.goal", (650, 650))
    assert stalled.wait(120)
    window.send(pygame.Event(pygame.WINDOWLEAVE))
    assert "cancel" in window.gui.rects
    window.press("Esc") if by_key else window.click("cancel")
    window.settle()
    recording = window.session.recording
    assert (recording.result.status, recording.replay.at_end) == ("gave_up", True)
    assert closed_count(window) > 0
