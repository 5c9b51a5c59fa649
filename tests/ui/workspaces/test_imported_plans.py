"""Another solver's plan in the Agents workspace."""

import pytest

from tests.support.commands import wayscope

YARD = "moves: 4\nscheme: non-cooperative\nterrain: |\n  .....\n  .....\n  ....#\n"
AGENTS = "agents:\n- {name: Red, start: [0, 0], goal: [2, 0]}\n- {name: Blue, start: [2, 0], goal: [0, 0]}\n"
COLLISION = "0:(0,0),(2,0),\n1:(0,0),(2,0),\n2:(1,0),(1,0),\n3:(2,0),(0,0),\n"


@pytest.fixture
def with_plan(launch, tmp_path):
    def open_both(map_text, plan_text):
        (tmp_path / "yard.yaml").write_text(map_text)
        (tmp_path / "plan.txt").write_text(plan_text)
        window = launch(tmp_path / "yard.yaml")
        window.state.switch_to(next(one for one in window.state.workspaces if one.name == "agents"))
        next(action for action in window.state.workspace.actions if action.name == "open-plan").run(window.state)
        window.settle()
        window.click("files.plan.txt")
        window.press("Enter")
        window.settle()
        return window

    return open_both


def test_it_plays_with_its_conflicts_until_the_map_is_edited(with_plan):
    window = with_plan(YARD + AGENTS, COLLISION)
    plan = window.session.plan
    assert (plan.planner, plan.log.conflicts.tolist(), window.session.ticks.end) == ("imported", [[2, 0, 1]], 3)
    assert not window.state.document.modified
    window.click((3, 2))
    window.settle()
    assert (window.session.plan.planner, window.session.plan.makespan) == ("independent", 2)


@pytest.mark.parametrize("clicks", [("planner", "planner.independent"), ("scheme.non-cooperative",)])
def test_choosing_a_planner_plans_afresh(with_plan, clicks):
    window = with_plan(YARD + AGENTS, COLLISION)
    window.click(*clicks)
    window.settle()
    assert window.session.plan.planner == "independent"


def test_a_map_without_agents_takes_the_plans(with_plan):
    window = with_plan(YARD, COLLISION)
    assert [(agent.start, agent.goal) for agent in window.world.agents] == [((0, 0), (2, 0)), ((2, 0), (0, 0))]
    assert window.session.plan.sum_of_costs == 6


def test_a_plan_that_would_put_an_agent_in_a_wall_changes_nothing(with_plan):
    window = with_plan(YARD, "0:(4,2),(0,0),\n")
    assert "does not fit this map: line 1, tick 0" in window.state.dialog.error
    assert not window.state.document.modified


def test_the_command_line_opens_the_window_on_the_plan(launch, tmp_path, monkeypatch):
    def open_window(*, opened, prepare, **_):
        windows.append(launch(opened.path))
        prepare(windows[0].state)

    windows = []
    monkeypatch.setattr("wayscope.ui.launch.open_window", open_window)
    (tmp_path / "yard.yaml").write_text(YARD)
    (tmp_path / "plan.txt").write_text(COLLISION)
    assert wayscope(tmp_path / "yard.yaml", "--plan", tmp_path / "plan.txt").status == 0
    windows[0].settle()
    assert (windows[0].state.workspace.name, windows[0].session.plan.conflicts) == ("agents", 1)
