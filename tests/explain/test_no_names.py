"""Nothing goes by the name of an algorithm, or by the text of a message."""

import threading
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.explain.test_comparison import judged
from wayscope.agents.planners import PLANNERS
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.base.errors import WayscopeError, unknown_entry_behind
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import forget_resolved_configs
from wayscope.search.driver import Budget, StopReason
from wayscope.search.solver import find_route
from wayscope.world.agent import Agent, SolverConfig

CANCEL = threading.Event()
CANCEL.set()
BUDGETS = {
    StopReason.TIME_LIMIT: Budget(seconds=1e-9),
    StopReason.MEMORY: Budget(memory=1),
    StopReason.CANCELLED: Budget(cancel=CANCEL),
}


@pytest.fixture
def renamed_bfs():
    entry = replace(ALGORITHMS["bfs"], name="ripple", title="Ripple", aliases=())
    ALGORITHMS.add(entry)
    yield SolverConfig(entry.name)
    ALGORITHMS.remove(entry)
    forget_resolved_configs()


def test_bfs_under_another_name_is_judged_by_steps(renamed_bfs):
    world = ws.Map.from_array([[1, 9, 1], [1, 1, 1]], moves=4)
    round_the_swamp = [(0, 0), (0, 1), (2, 1), (2, 0)]  # it costs 4 against 10, but takes 4 steps against 2
    _, comparison, words = judged(world, (0, 0), (2, 0), renamed_bfs, round_the_swamp)
    assert (comparison.measure.name, comparison.drawn, comparison.found) == ("moves", 4, 2)
    assert "Yours loses by 2 on moves" in words


@pytest.mark.parametrize("stop_reason", BUDGETS)
@pytest.mark.parametrize("method", [SolverConfig("hpa"), SolverConfig(heuristic="alt"), SolverConfig("dijkstra")])
def test_a_search_says_what_stopped_it(method, stop_reason):
    result = find_route(ws.Map.from_array(np.ones((160, 160))), (0, 0), (159, 159), method, BUDGETS[stop_reason])
    assert (result.status, result.stop_reason) == ("gave_up", stop_reason)
    assert "stop_reason" not in result.to_json()


@pytest.mark.parametrize("stop_reason", BUDGETS)
@pytest.mark.parametrize("planner", PLANNERS.names)
def test_a_plan_says_what_stopped_it(planner, stop_reason):
    agents = Agent("Ada", (0, 0), (3, 0)), Agent("Bo", (3, 0), (0, 0))
    world = with_planning(ws.Map.from_array(np.ones((2, 4))).changed(agents=agents), planner=planner)
    plan = run_agents(world, BUDGETS[stop_reason])
    all_walk_there = [one.path[-1].tolist() for one in plan.agents] == [[3, 0], [0, 0]]
    assert (plan.status, plan.stop_reason) == (
        "solved" if all_walk_there and stop_reason is not StopReason.CANCELLED else "gave_up",
        stop_reason,
    )
    assert "stop_reason" not in plan.to_json()


def test_an_unknown_name_keeps_its_type_behind_the_line_of_a_file(tmp_path):
    file = tmp_path / "map.yaml"
    file.write_text("terrain: |\n  ..\nagents:\n  - {start: [0, 0], goal: [1, 0], algorithm: mine}\n")
    with pytest.raises(WayscopeError, match=r"line 4.*--plugin FILE") as raised:
        ws.load(file)
    unknown = unknown_entry_behind(raised.value)
    assert (unknown.kind, unknown.name) == ("algorithm", "mine")
