"""Breakpoints and the quiz, in the window."""

from dataclasses import replace

import pytest

from tests.support.window import GOAL, START, blank_map
from wayscope.base.prose import plain
from wayscope.ui.state.playhead import INSTANT
from wayscope.ui.workspaces.search.tools.quiz import READABLE_SIZE

AHEAD = START[0] + 3, START[1]


def last_event(window):
    replay = window.session.recording.replay
    event = replay.events_done - 1
    return replay.kind(event).name, window.world.cell(int(replay.trace.states[event]))


def notice(window):
    return plain(window.state.notices.current.sentence)


def play_out(window):
    while window.session.steps.playing:
        window.wait(0.1)


def run_until(window, cell, key):
    window.move(cell)
    window.press(key)
    play_out(window)


@pytest.mark.parametrize("speed", [10, INSTANT])
def test_play_stops_on_the_very_event_and_then_goes_on(square, speed):
    square.press("Home")
    square.session.steps.speed = speed
    run_until(square, AHEAD, "K")
    assert last_event(square) == ("opened", AHEAD)
    assert f"opened {AHEAD}" in notice(square)
    run_until(square, GOAL, "K")
    assert last_event(square) == ("opened", GOAL)
    square.press("Space")
    play_out(square)
    assert square.session.steps.at_end


def test_the_card_sets_one_that_outlives_an_edit_until_it_is_cleared(square):
    square.press("Home", "V")
    square.session.steps.speed = INSTANT
    square.click(AHEAD, "until.opened")
    play_out(square)
    square.press("Esc", "B")
    square.click((0, 0))
    square.settle()
    square.press("Home", "Space")
    play_out(square)
    assert (square.walls, last_event(square)) == ({(0, 0)}, ("opened", AHEAD))
    square.press("Ctrl+Shift+K", "Home", "Space")
    play_out(square)
    assert square.session.steps.at_end


def test_it_says_when_the_event_is_past_or_never_comes(square):
    square.press("End")
    run_until(square, GOAL, "Shift+K")
    assert "which is past" in notice(square)
    run_until(square, START, "Ctrl+K")
    assert "is never improved" in notice(square)


@pytest.mark.sampled
def test_the_quiz_keeps_score_to_the_end_and_hides_the_open_list(window):
    window.press("Home", "Q")
    quiz, world = window.state.workspace.search_tools.current, window.world
    assert "open.0" not in window.gui.rects
    window.click(START, START)
    assert "is closed" in plain(quiz.said)
    window.click("quiz.show")
    while not window.session.steps.at_end:
        window.click(quiz.puzzle.cell)
    assert list(quiz.first_tries.values()) == [True, False] + [True] * (int(window.session.steps.end) - 2)
    assert window.world is world
    window.click("quiz.again")
    assert (quiz.first_tries, quiz.puzzle.cell) == ({}, START)


def test_the_quiz_pans_only_if_zooming_in_would_lose_the_search(show):
    for width, moves in ((27, False), (200, True)):
        world = blank_map(width=width, height=18)
        window = show(world.changed(agents=(replace(world.agents[0], start=(3, 9)),)), size=(1440, 900))
        before = window.state.viewport.camera.target
        window.press("Q")
        window.settle()
        assert window.state.viewport.camera.size >= READABLE_SIZE
        assert (window.state.viewport.camera.target != pytest.approx(before)) == moves
        assert window.state.viewport.view.rect.collidepoint(window.state.viewport.view.centre((3, 9)))
