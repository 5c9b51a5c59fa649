"""`wayscope.run` and `wayscope.race`, and the manual of planners."""

import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wayscope as ws
from tests.search.test_manuals import row, table_under
from wayscope.agents.planners import PLANNERS

BAY = ws.Map.from_array([[1, 1, 1, 1, 1], [0, 1, 0, 0, 0]], moves=4)
SWAP = [((0, 0), (4, 0)), ((4, 0), (0, 0))]


def test_a_plan_has_the_json_keys_as_attributes():
    plan = ws.run(BAY, agents=SWAP, scheme="cooperative", planner="cbs", time_limit=10)
    assert isinstance(plan, ws.Plan) and isinstance(plan.agents[0], ws.AgentPlan)
    assert (plan.status, plan.sum_of_costs, plan.agents[1].name) == ("solved", 11, "Agent 2")
    assert plan.agents[0].path.dtype.kind == "i" and plan.agents[0].path.shape == (plan.agents[0].steps + 1, 2)
    data = json.loads(json.dumps(plan.to_json(), allow_nan=False))
    assert all(getattr(plan, key) == value for key, value in data.items() if key != "agents")


@pytest.mark.parametrize("form", [np.array, iter, lambda pairs: np.array(pairs, float).tolist()])
def test_agents_may_be_any_sequence_of_pairs(form):
    assert ws.run(BAY, form(SWAP), "non-cooperative").sum_of_costs == 8


def test_keywords_are_the_planners_parameters():
    assert ws.run(BAY, SWAP, planner="whca", window=4).log.world.settings.params == {"window": 4}


def test_several_threads_may_plan_on_one_map():
    world = ws.load("crossroads")

    def paths(planner):
        return [agent.path.tolist() for agent in ws.run(world, planner=planner).agents]

    names = ["hca", "lacam", "repair", "whca"] * 2
    alone = list(map(paths, names))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(paths, names)) == alone


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "there are no agents"),
        ({"agents": []}, "there are no agents"),
        ({"agents": 2}, "a list of pairs"),
        ({"agents": [(0, 0), (4, 0)]}, "agent 'Agent 1': its start must be a cell"),
        ({"agents": [SWAP[0], [(1, 0)]]}, "agent 'Agent 2' must be a pair"),
        ({"agents": [SWAP[0], ((1, 0), (0, 1))]}, "agent 'Agent 2': its goal (0, 1) is in a wall"),
        ({"agents": [((5, 0), (0, 0))]}, "agent 'Agent 1': its start (5, 0) is off the map"),
        ({"agents": [*SWAP, SWAP[0]]}, "agents 'Agent 1' and 'Agent 3' both start on (0, 0)"),
        ({"agents": itertools.cycle(SWAP)}, "limit of 10,000"),
        ({"agents": SWAP, "scheme": "competitive", "planner": "cbs"}, "'cbs' is cooperative, not competitive"),
        ({"agents": SWAP, "planner": 3}, "unknown planner 3"),
        ({"agents": SWAP, "at_goal": "vanish"}, "use auto, stay or leave"),
        ({"agents": SWAP, "planner": "whca", "widow": 4}, "did you mean 'window'?"),
        ({"agents": SWAP, "time_limit": 0}, "the time limit must be"),
        ({"agents": SWAP, "seed": -1}, "the seed must be"),
    ],
)
def test_a_bad_run_is_refused(arguments, message):
    with pytest.raises(ws.WayscopeError) as refusal:
        ws.run(BAY, **arguments)
    assert message in str(refusal.value)


def test_a_race_charges_for_thinking():
    race = ws.race(BAY, (2, 0), (4, 0), algorithms=["bfs", "A*"], think_rate=2)
    assert isinstance(race, ws.Race) and isinstance(race.racers[0], ws.Racer)
    assert [(racer.algorithm, racer.place) for racer in race.racers] == [("astar", 1), ("bfs", 2)]
    assert race.racers[0].finish == 3 / 2 + 2


@pytest.mark.parametrize("function", [ws.run, ws.race])
def test_only_a_map_will_do(function):
    with pytest.raises(ws.WayscopeError, match="expected a map"):
        function("corridor")


def test_the_table_of_planners_is_the_registry():
    assert table_under("Planners", "agents.md") == [
        row(
            one.name,
            one.scheme,
            one.summary,
            one.guarantee,
            ", ".join(f"`{p.name}`" for p in one.parameters),
            one.source,
        )
        for one in PLANNERS
    ]
