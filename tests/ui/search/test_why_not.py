"""The search tool "Why not this way?", used as a person would."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.support.window import GOAL, START
from wayscope.base.prose import plain
from wayscope.editor.edits.agents import with_new_agent
from wayscope.ui.input import RIGHT


def opened(show, column_cost, rows=slice(None), grid="square", own=None):
    costs = np.ones((10, 14))
    costs[rows, 6:8] = column_cost
    world = with_new_agent(ws.Map.from_array(costs, grid), START, GOAL)
    return show(world.changed(agents=(replace(world.agents[0], costs=own or {}),)), size=(1440, 900))


def answer(window):
    window.settle()
    return window.state.workspace.search_tools.current.answer


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_a_drawn_route_is_judged_follows_edits_and_is_cleared(show, grid):
    window = opened(show, 2, slice(3, 6), grid, {"2": 9})
    before = window.world
    window.press("Y")
    window.drag((3, 4), (10, 4))
    judgement = answer(window)
    assert window.session.steps.at_end and window.world is before
    assert judgement.score.cost == 11 + 2 * 8
    assert "Yours loses" in plain(judgement.sentences[0])
    window.drag((6, 4), (7, 4), button=RIGHT)
    assert answer(window).comparison.difference == 0
    window.press("Home")
    window.click((2, 8))
    assert answer(window).score.steps > 11 and window.session.recording.replay.at_end
    window.click("why.clear")
    assert answer(window) is None


@pytest.mark.parametrize(("cost", "own"), [(0, None), (3, {"3": math.inf})])
def test_no_route_offers_the_walls_to_remove_as_one_undo_step(show, cost, own):
    window = opened(show, cost, own=own)
    before = window.world
    window.press("End")
    window.click("why.offer")
    assert answer(window).breach.reached_count == 60
    window.click("why.remove")
    window.settle()
    assert window.session.recording.result.status == "found"
    assert (window.world.kinds != before.kinds).sum() == 2
    window.press("Ctrl+Z")
    assert window.world == before
    assert len(answer(window).breach.walls) == 2


def test_a_search_that_gave_up_is_not_explained_as_having_no_route(show):
    window = opened(show, 0)
    recording = window.session.recording
    window.session.background.value = replace(recording, result=replace(recording.result, status="gave_up"))
    window.press("Y")
    assert answer(window) is None
    assert "why.remove" not in window.gui.rects


def test_a_route_drawn_before_the_search_is_ready_paints_nothing_and_is_judged(show):
    window, ready = opened(show, 2), threading.Event()
    before = window.world
    window.session.reset()
    window.session.background.submit(lambda _: ready.wait(60) and None)  # as when it waits for the compiler
    window.press("Y")
    window.drag((3, 1), (10, 1))
    assert window.session.recording is None
    ready.set()
    assert window.world is before
    assert "Yours loses" in plain(answer(window).sentences[0])
