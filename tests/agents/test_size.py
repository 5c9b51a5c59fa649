"""Large maps: distances only as far as they are needed, and groups that cannot meet planned apart."""

import random

import numpy as np
import pytest

import wayscope as ws
from tests.agents.test_weights import CASES
from tests.support.boards import SHAPES, board_of, map_of, random_problem, shape_name
from tests.support.referee import judge
from tests.support.reference import least_costs
from tests.support.traffic import planned, with_trips
from wayscope.agents import distance_table
from wayscope.agents.context import PlanningContext
from wayscope.agents.instance import instance_of
from wayscope.base.limits import MEGABYTE
from wayscope.search.driver import Budget


@pytest.fixture
def narrow_tables(monkeypatch):
    """Every map counts as large, and a table begins with next to nothing."""
    for name, value in {"SMALL_MAP": 0, "SMALL_UNIFORM_MAP": 0, "FIRST_MARGIN": 1}.items():
        monkeypatch.setattr(distance_table, name, value)


def pillars(seed, count, **rules):
    dice = np.random.default_rng(seed)
    costs = dice.choice((1, 1, 4) if seed % 2 else (1,), (14, 14)).astype(float)
    costs[1::3, 1::2] = 0
    cells = [(x, y) for y, x in np.argwhere(costs > 0).tolist() if y % 3 != 1]
    ends = zip(*(random.Random(seed + end).sample(cells, count) for end in (0, 1)), strict=True)
    return with_trips(ws.Map.from_array(costs, **rules), list(ends))


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
def test_a_table_is_exact_where_it_knows_and_never_too_high_elsewhere(shape, narrow_tables):
    unknown = 0
    for seed in range(6):
        problem = random_problem(shape, seed, 9)
        world = with_trips(map_of(problem.board), [(problem.start, problem.goal)])
        context = PlanningContext(instance_of(world, "stay", Budget()), {}, Budget(), 0)
        tables, goal = context.distance_tables(context.graph), world.cell(context.instance.goals[0])
        board = board_of(world)
        truth = {world.number(cell): least_costs(board, cell).get(goal, np.inf) for cell in board.free_cells}
        for covered in (problem.start, *random.Random(seed).choices(board.free_cells, k=2)):
            tables.cover(0, world.number(covered))
            assert tables.distances.knows(0, world.number(covered))
            for cell, cost in truth.items():
                found = tables.distances.to_goal(0, cell) / context.graph.units
                assert found <= cost * (1 + 1e-5)
                if not tables.distances.knows(0, cell):
                    unknown += 1
                elif cost < np.inf:
                    assert found == pytest.approx(cost, rel=1e-5)
    assert unknown


@pytest.mark.parametrize("rules", [{"moves": 4}, {"moves": 8}, {"grid": "hex"}], ids=str)
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.sampled
def test_narrow_tables_change_no_promise(rules, seed, request):
    few, many = pillars(seed, 5, **rules), pillars(seed, 45, **rules)
    best = planned(few, "cbs").sum_of_costs
    request.getfixturevalue("narrow_tables")
    assert planned(few, "cbs").sum_of_costs == pytest.approx(best)
    for world, planner, params in (
        (few, "whca", {}),
        (few, "pibt", {}),
        (many, "lacam", {}),
        (many, "auto", {"effort": 0.02}),
    ):
        plan = planned(world, planner, **params)
        assert plan.status == "solved" and not plan.notes
        judge(world, plan)


@pytest.mark.parametrize("planner", ["auto", "hca", "whca", "lacam"])
def test_near_goals_on_a_large_map_take_little_memory(planner):
    """A whole table for each of them would take 400 MB."""
    trips = [((10 * place, 7 * place), (10 * place + 5, 7 * place + 3)) for place in range(100)]
    world = with_trips(ws.Map.from_array(np.ones((1024, 1024))), trips)
    plan = planned(world, planner, budget=Budget(memory=32 * MEGABYTE))
    assert (plan.status, plan.notes) == ("solved", [])
    assert plan.sum_of_costs == pytest.approx(plan.lower_bound)


@pytest.mark.parametrize("planner", ["auto", "cbs", "lacam"])
def test_an_impossible_pair_is_named_whatever_the_others_do(planner):
    world = ws.load(CASES / "closet-crowd.yaml")
    plan = planned(world.changed(agents=world.agents[:14]) if planner == "cbs" else world, planner)
    assert plan.status == "no_path" and plan.reason.startswith("'Agent 1' and 'Agent 2' can")
    assert [agent.arrived for agent in plan.agents] == [False] * 2 + [True] * (len(plan.agents) - 2)


def test_if_everyone_arrives_the_plan_is_solved_and_says_how():
    world = with_trips(ws.Map.from_array(np.ones((40, 40))), [((0, 0), (5, 0)), ((0, 9), (5, 9))])
    plan = planned(world, "cbs", budget=Budget(memory=300_000))
    assert (plan.status, plan.reason, plan.planner, plan.sum_of_costs) == ("solved", None, "wait", 10)
    assert plan.notes[0].startswith("Conflict-based search gave up (the memory budget")
