"""Small maps whose answers come from exhaustive search, and the figures of MacGregor's thesis."""

from dataclasses import replace

import pytest
import yaml

import wayscope as ws
from tests.support.commands import REPOSITORY
from tests.support.referee import judge, run_briefly
from wayscope.agents.planners import PLANNERS
from wayscope.formats.native.read import map_from_text
from wayscope.world.agent import SolverConfig

CASES = yaml.safe_load((REPOSITORY / "tests" / "cases" / "agents.yaml").read_text(encoding="utf-8"))
ENVIRONMENTS = ("open-field", "pocket", "closed-pocket", "one-gap")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("planner", PLANNERS.names)
def test_known_answers(case, planner):
    world, least = map_from_text(yaml.safe_dump(case["map"])), case["least_sum_of_costs"]
    must_solve = least is not None and planner in ("cbs", "auto", "lacam", "independent")
    plan = ws.run(world, planner=planner) if must_solve else run_briefly(world, planner)
    judge(world, plan)
    if must_solve or planner == "independent":
        assert plan.status == "solved"
    elif least is None:
        assert plan.status != "solved"
    else:
        assert plan.status != "no_path"
    if planner == "wait":
        assert plan.status == case["competitive_wait"]
    if planner == "cbs" and least is not None:
        assert plan.sum_of_costs == pytest.approx(least)


@pytest.mark.parametrize("name", ENVIRONMENTS)
@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "bfs"])
@pytest.mark.parametrize(
    ("planner", "steps", "hits"),
    [
        ("independent", [24, 25, 25], [0, 0, 0]),
        ("wait", [24, 25, 26], [0, 0, 1]),
        ("priority-wait", [24, 25, 26], [0, 0, 0]),
    ],
)
def test_macgregors_environments(name, algorithm, planner, steps, hits):
    world = ws.load(f"macgregor-{name}")
    world = world.changed(agents=tuple(replace(agent, method=SolverConfig(algorithm)) for agent in world.agents))
    plan = ws.run(world, planner=planner)
    judge(world, plan)
    assert ([agent.steps for agent in plan.agents], [agent.hits for agent in plan.agents]) == (steps, hits)
    assert (plan.conflicts > 0) == (planner == "independent")
