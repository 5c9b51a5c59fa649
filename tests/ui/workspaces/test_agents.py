"""The Agents workspace, driven as a user would."""

import pytest

import wayscope as ws
from wayscope.draw.primitives.theme import theme_named

FIELD = """
grid: {grid}
terrain: |
  ............
  ............
  ............
  ............
  ............
  ............
agents:
- {{name: Red, start: [0, 1], goal: [11, 1]}}
- {{name: Blue, start: [11, 4], goal: [0, 4]}}
"""
CORRIDOR = """
moves: 4
terrain: |
  .....
  #.###
agents:
- {name: Red, start: [0, 0], goal: [4, 0]}
- {name: Blue, start: [4, 0], goal: [0, 0]}
"""


@pytest.fixture
def opened(launch, tmp_path):
    def open_text(text, size=(1440, 900)):
        (tmp_path / "map.yaml").write_text(text)
        return launch(tmp_path / "map.yaml", size)

    return open_text


def plan_in(window):
    window.settle()
    return window.state.workspace.session.plan


def step_to(window, tick):
    window.press("Home", *["Right"] * tick)
    window.wait(1.5)
    assert window.state.workspace.playhead.position == tick


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
@pytest.mark.sampled
def test_three_agents_are_placed_on_an_empty_map_and_run_under_each_scheme(opened, grid):
    window = opened(FIELD.format(grid=grid))
    window.press("Ctrl+N")
    window.click("dialog.create")
    assert (window.world.grid, window.world.agents, window.state.tools.current.name) == (grid, (), "agent")
    window.drag((2, 8), (9, 8), (20, 8))
    window.drag((18, 8), (4, 8))
    window.click((10, 2))
    assert [(one.name, one.start, one.goal) for one in window.world.agents] == [
        ("Red", (2, 8), (20, 8)),
        ("Blue", (18, 8), (4, 8)),
        ("Yellow", (10, 2), (15, 15)),
    ]
    for scheme, collides, stops in (
        ("non-cooperative", True, False),
        ("competitive", False, True),
        ("cooperative", False, False),
    ):
        window.click(f"scheme.{scheme}")
        plan = plan_in(window)
        assert (plan.scheme, plan.status, plan.conflicts > 0, plan.hits > 0) == (scheme, "solved", collides, stops)
    assert {name: plan.scheme for name, plan in window.state.workspace.comparison.plans.items()} == {
        name: name for name in ("cooperative", "non-cooperative", "competitive")
    }


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_a_pawn_is_drawn_where_the_plan_has_it(opened, grid):
    window = opened(FIELD.format(grid=grid))
    window.click("show.routes", "show.names")
    red, body = theme_named("dark").agents["Red"], (-0.08, -0.15) if grid == "iso" else (-0.28, 0)
    cell = tuple(plan_in(window).agents[0].path[4].tolist())
    assert window.colour_at(cell, body) != red
    step_to(window, 4)
    assert window.colour_at(cell, body) == pytest.approx(red, abs=6)


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_a_wall_painted_mid_run_is_avoided_from_where_they_stand(opened, grid):
    window = opened(FIELD.format(grid=grid))
    before = plan_in(window).agents[0].path.tolist()
    step_to(window, 3)
    window.drag(tuple(before[5]), tuple(before[3]), tuple(before[2]))
    after = plan_in(window)
    assert [window.world.is_free(tuple(before[tick])) for tick in (2, 3, 4, 5)] == [False, True, False, False]
    assert after.status == "solved" and after.agents[0].path[:4].tolist() == before[:4]
    assert before[4] not in after.agents[0].path.tolist()
    window.press("Home")
    assert before[2] not in plan_in(window).agents[0].path.tolist()


def test_a_goal_dragged_mid_run_turns_the_agent_round(opened):
    window = opened(FIELD.format(grid="square"))
    step_to(window, 5)
    window.drag((11, 1), (2, 1))
    assert plan_in(window).agents[0].path[:, 0].tolist() == [0, 1, 2, 3, 4, 5, 4, 3, 2]


def test_an_agent_is_named_ranked_given_an_algorithm_saved_and_deleted(opened, tmp_path):
    window = opened(FIELD.format(grid="square"), size=(1440, 1300))
    window.click("scheme.competitive", "planner", "planner.wait", (11, 4))
    window.settle()
    assert window.state.workspace.its_search.searcher.name == "Blue"
    for field, text in (("agent.name", "Scout"), ("agent.priority", "1")):
        window.click(field)
        window.type(text)
        window.press("Enter")
    window.click("agent.algorithm", "agent.algorithm.dfs")
    scout = plan_in(window).agents[1]
    assert (scout.name, scout.priority) == ("Scout", 1) and scout.cost > 11
    window.press("Ctrl+S")
    saved = ws.load(tmp_path / "map.yaml")
    assert (saved.settings.scheme, saved.settings.planner, saved.agents[1].method.algorithm) == (
        "competitive",
        "wait",
        "dfs",
    )
    window.press("Delete")
    assert [one.name for one in plan_in(window).agents] == ["Red"]
    window.press("Ctrl+Z")
    assert window.world == saved


def test_scattering_adds_agents_or_says_why_not(opened):
    window = opened(FIELD.format(grid="hex"))
    window.click("scatter")
    assert len({one.start for one in window.world.agents}) == len({one.goal for one in window.world.agents}) == 12
    assert plan_in(window).status == "solved" and "lane.11" not in window.gui.rects
    window.move("lane.0")
    window.scroll(-20)
    assert "lane.11" in window.gui.rects
    window.click("scatter.count")
    window.type("61")
    window.click("scatter")
    assert window.state.dialog.text == "there is room for only 60 more agents, not 61"
    assert len(window.world.agents) == 12


def test_the_table_shows_a_deadlock_beside_a_solution(opened):
    window = opened(CORRIDOR + "planner: wait\n")
    assert plan_in(window).status == "deadlock"
    window.click("compare.cooperative")
    assert plan_in(window).sum_of_costs == 11
    assert window.state.workspace.comparison.plans["competitive"].planner == "wait"


def test_two_agents_on_one_start_are_named_until_one_is_dragged_off(opened):
    window = opened(FIELD.format(grid="square").replace("[11, 4]", "[0, 1]"))
    assert plan_in(window) is None and "'Red' and 'Blue'" in window.state.workspace.session.refusal
    window.drag((0, 1), (3, 3))
    assert plan_in(window).status == "solved"


def test_an_agent_that_is_walled_in_does_not_stop_the_other(opened):
    window = opened(FIELD.format(grid="square"), size=(1024, 640))
    window.drag((0, 0), (1, 0), (1, 2), (0, 2))
    plan = plan_in(window)
    assert (plan.status, [one.arrived for one in plan.agents]) == ("no_path", [False, True])


def test_all_agents_can_be_deleted_while_one_shows_its_rates(opened):
    fuel = "resources: {fuel: {legend: {a: 1}, cells: [" + ", ".join(["aaaaaaaaaaaa"] * 6) + "]}}\n"
    window = opened(FIELD.format(grid="square") + fuel + "planner: wait\n", size=(1440, 1300))
    window.click((11, 4))
    window.settle()
    assert window.gui.rects["agent.name"]
    window.click("agents.clear")
    assert window.world.agents == ()


def test_a_scheme_that_refuses_an_agents_algorithm_is_not_tried_for_ever(opened):
    window = opened(FIELD.format(grid="hex").replace("name: Red,", "name: Red, algorithm: jps,") + "planner: hca\n")
    comparison = window.state.workspace.comparison
    assert not comparison.wanted and list(comparison.plans) == ["cooperative"]
