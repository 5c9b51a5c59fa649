"""The timeline of the planning, and the search that made an agent's route, driven as a user would."""

import csv

import pytest

import wayscope as ws
from tests.agents.test_planning_trace import RECORDED
from tests.agents.test_weights import CASES
from wayscope.agents.schemes import with_planning
from wayscope.base.prose import plain
from wayscope.draw.export.animation import Staging
from wayscope.editor.background import Progress
from wayscope.world.grid_names import GRIDS


@pytest.fixture
def doorway(show):
    def open_window(planner, grid="square", agents=2, **params):
        world = ws.load(CASES / "doorway.yaml", grid=grid)
        return show(
            with_planning(world.changed(agents=world.agents[:agents]), planner=planner, params=params), size=(1440, 900)
        )

    return open_window


def step_on_screen(window):
    workspace = window.state.workspace
    return workspace.planning.moment(workspace._moment(window.state))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("planner", RECORDED)
@pytest.mark.sampled
def test_the_planning_is_stepped_both_ways(doorway, planner, grid):
    window = doorway(planner, grid)
    window.click("timelines.planning")
    looks = []
    for key in ("Right", "Right", "Left", "End", "Home"):
        window.press(key)
        looks.append(window.surface.get_buffer().raw)
    assert looks[0] == looks[2] and len({looks[0], looks[1], looks[4]}) == 3
    assert window.state.workspace.playhead.end == len(window.session.plan.log.trace)
    window.press("T", "End")
    assert window.session.ticks.position == window.session.plan.log.tracks.end


def test_the_reservation_table_is_shown_at_any_tick(doorway):
    window = doorway("hca")
    window.press("T", "End")
    assert step_on_screen(window).tick == 4  # that of the conflict which it avoided
    window.click("planning.tick")
    assert step_on_screen(window).tick == 6


def test_its_search_is_the_one_among_the_reservations(doorway):
    window = doorway("hca")
    window.click("roster.1")
    window.settle()
    window.click("agent.search")
    window.settle()
    workspace = window.state.workspace
    search = workspace.its_search.search
    assert workspace.name == "agents" and list(search.others) == [0]
    assert search.result.path.tolist() == window.session.plan.agents[1].path.tolist()
    window.press("Right", "Right")
    assert search.replay.step == 2
    window.press("Esc")
    assert workspace.playhead is window.session.ticks and "agent.search" in window.gui.rects


def test_a_route_that_no_search_made_has_no_button(doorway):
    window = doorway("pibt")
    window.click("roster.1")
    window.settle()
    assert "agent.name" in window.gui.rects and "agent.search" not in window.gui.rects


@pytest.mark.parametrize(
    ("planner", "greyed"), [("cbs", {"Priority", "Algorithm"}), ("hca", {"Algorithm"}), ("independent", {"Priority"})]
)
def test_a_setting_that_is_not_used_is_greyed(doorway, planner, greyed):
    window = doorway(planner)
    window.click("roster.0")
    window.settle()
    assert {id.rpartition(".")[2] for id in window.gui.rects if ".unused." in id} == greyed
    assert ("agent.priority" in window.gui.rects) == ("Priority" not in greyed)


def test_a_planner_with_no_planning_says_so(doorway):
    window = doorway("wait")
    window.press("T", "Right")
    sentence = window.state.workspace.planning.sentence(step_on_screen(window), False)
    assert "no planning to step through" in plain(sentence)


def test_painting_while_the_planning_is_shown_plans_again(doorway):
    window = doorway("cbs", plain=True)
    window.press("T", "End")
    assert step_on_screen(window).step.cost == 21
    window.press("E")
    window.click((5, 2))
    window.settle()
    assert step_on_screen(window).step.cost == window.session.plan.sum_of_costs == 20


def test_the_planning_is_exported(doorway, tmp_path):
    window = doorway("cbs", plain=True)
    window.press("T", "Right")
    subject = window.state.workspace.export_subject(window.state, Staging())
    assert (subject.animation.subject, subject.animation.length, subject.moment) == ("planning", 8, 1)
    subject.handouts[0].write(tmp_path / "steps.csv", Progress())
    assert len(list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))) == 8
