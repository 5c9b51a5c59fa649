"""Any-angle routes in the window: what is said of their cost, how they are drawn, and how they race."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.window import blank_map
from wayscope.base.prose import plain
from wayscope.draw.scenes.race import runners_of
from wayscope.editor.edits.agents import with_agent_changed
from wayscope.races.race import run_race
from wayscope.ui.workspaces.search.inspector import _outcome
from wayscope.world.agent import SolverConfig
from wayscope.world.traps import Traps


def crossing(goal, width=14):
    return with_agent_changed(blank_map(width=width), 0, goal=goal, method=SolverConfig("theta"))


@pytest.mark.parametrize(("goal", "verdict"), [((12, 8), "7.5% below the best route"), ((12, 4), "equals the best")])
def test_the_outcome_compares_the_lines_with_the_grids_best(show, goal, verdict):
    sentence = plain(_outcome(show(crossing(goal)).session.recording))
    assert "along 1 straight line" in sentence and verdict in sentence and "optimum" not in sentence


def test_a_line_is_drawn_when_both_its_ends_are_out_of_view(show):
    window = show(crossing((79, 4), width=81))
    window.press("End")
    window.click(*["zoom-in"] * 3)
    window.wait(1)
    assert not any(
        window.state.viewport.view.rect.collidepoint(window.state.viewport.view.centre(end))
        for end in ((1, 4), (79, 4))
    )
    assert window.colour_at((40, 4), (0.5, 0)) == pytest.approx(tuple(window.gui.theme.path)[:3], abs=40)


def test_a_racer_keeps_to_its_line_and_arrives_at_its_finish_time():
    world = ws.Map.from_array(np.ones((4, 8))).changed(traps=Traps(np.array([1]), np.array([[1, 0, 1]])))
    (runner,) = runners_of(run_race(world, (0, 0), (7, 2), ["theta"]))
    racer = runner.racer
    assert racer.finish == pytest.approx(racer.thinking + np.hypot(7, 2) + 10)
    assert runner.points[:, 1] == pytest.approx(runner.points[:, 0] * 2 / 7)
    nearly = runner.course.at(racer.finish - 1e-6)
    assert (nearly.phase, nearly.moves) == ("travelling", pytest.approx(len(racer.path) - 1, abs=1e-4))
    assert runner.course.at(racer.finish).phase == "arrived"
