"""The default planner, and its improving of a plan."""

import random
import threading

import numpy as np
import pytest

import wayscope as ws
from tests.agents.test_cbs import random_world
from tests.agents.test_reserving import drawn, planned, random_crowd, with_traps
from tests.support.boards import SHAPES, board_of, shape_name
from tests.support.joint import least_sum_of_costs
from tests.support.reference import least_costs
from wayscope.agents.planners.auto import auto
from wayscope.agents.runner import run_agents
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent
from wayscope.world.traps import Traps


def crowd(size, **rules):
    """On 16 x 16 cells with pillars."""
    dice, free = random.Random(1), np.ones((16, 16), bool)
    free[1::3, 1::3] = False
    cells = [(x, y) for y, x in np.argwhere(free).tolist()]
    ends = zip(dice.sample(cells, size), dice.sample(cells, size), strict=True)
    agents = tuple(Agent(f"A{place}", *pair) for place, pair in enumerate(ends))
    return ws.Map.from_array(free, **rules).changed(agents=agents)


def price(plan):
    return sum(agent.trap_hits for agent in plan.agents), round(plan.sum_of_costs, 3)


def paths(plan):
    return [agent.path.tolist() for agent in plan.agents]


def test_it_is_the_default_and_gives_a_few_agents_the_best_plan():
    plan = run_agents(drawn([".....", "#.###"], ((0, 0), (4, 0)), ((4, 0), (0, 0))))
    assert (plan.planner, plan.sum_of_costs) == ("cbs", 11)


def test_it_proves_that_there_is_no_way_past():
    assert run_agents(drawn(["...."], ((0, 0), (3, 0)), ((3, 0), (0, 0)))).status == "no_path"


def test_it_goes_on_to_lacam_when_cbs_has_used_its_work(monkeypatch):
    monkeypatch.setattr(auto, "CBS_WORK", 10)
    plan = run_agents(crowd(20, moves=4))
    assert (plan.status, plan.planner) == ("solved", "lacam")


@pytest.mark.parametrize("rules", [{"moves": 4}, {"moves": 8}, {"grid": "hex"}], ids=str)
def test_a_crowd_gets_back_half_of_what_lacam_loses(rules):
    world = crowd(50, **rules)
    board = board_of(world)
    least = sum(least_costs(board, agent.start)[agent.goal] for agent in world.agents)
    assert run_agents(world).sum_of_costs - least < (planned(world, "lacam").sum_of_costs - least) / 2


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_improving_never_makes_a_plan_worse(shape, monkeypatch):
    monkeypatch.setattr(auto, "FEW_AGENTS", 0)
    for seed in range(6):
        world, _ = random_crowd(shape, 10 * SHAPES.index(shape) + seed)
        firsts = []
        better = run_agents(world, on_first_plan=firsts.append)
        assert better.status == planned(world, "lacam").status
        if better.status == "solved":
            assert price(better) <= price(firsts[0])


@pytest.mark.parametrize("timing", [(1, 0, 1), (2, 0, 1)], ids=["always", "timed"])
def test_it_pays_to_avoid_a_trap_and_then_does_not_claim_to_be_cbs(timing):
    world = drawn([".....", "....."], ((0, 0), (4, 0)), traps={(2, 0): timing})
    assert price(planned(world, "cbs")) == (1, 4)
    plan = run_agents(world)
    assert (plan.planner, price(plan)) == ("auto", (0, 6 if timing[0] == 1 else 5))


def test_a_crowd_avoids_traps():
    world = with_traps(crowd(50, moves=4), {(x, 8): (3, x, 2) for x in range(16)})
    assert price(run_agents(world))[0] < price(planned(world, "lacam"))[0] / 4


def test_the_plan_is_the_same_whatever_the_time_limit():
    world = crowd(50, moves=4)
    assert paths(run_agents(world, Budget(seconds=20))) == paths(run_agents(world, Budget(seconds=2000)))


def test_a_cancel_during_the_improving_leaves_the_plan_so_far():
    world, cancel, work = crowd(50, moves=4), threading.Event(), []
    first, best = planned(world, "auto", effort=0), planned(world, "auto", Budget(on_progress=work.append))
    cut = run_agents(world, Budget(cancel=cancel, on_progress=lambda done: done > work[-1] // 4 and cancel.set()))
    assert cut.status == "solved"
    assert best.sum_of_costs < cut.sum_of_costs < first.sum_of_costs


def test_more_effort_gives_a_better_plan():
    costs = [planned(crowd(90, moves=4), "auto", effort=effort).sum_of_costs for effort in (0, 0.03, 0.5)]
    assert costs[0] > costs[1] > costs[2]


@pytest.mark.parametrize(
    ("planner", "params"), [("auto", {"effort": -1}), ("auto", {"effort": 1e6}), ("hca", {"plain": True})]
)
def test_a_wrong_parameter_is_named(planner, params):
    with pytest.raises(ws.WayscopeError, match=next(iter(params))):
        ws.run(crowd(2), planner=planner, **params)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
def test_three_agents_on_a_few_cells_get_the_best_plan_even_if_cbs_cannot_find_it(shape, monkeypatch):
    monkeypatch.setattr(auto, "CBS_WORK", 1000)
    for seed in range(3):
        world, walkers = random_world(shape, seed, 3, 3, 2)
        if all(walker.goal in least_costs(walker.board, walker.start) for walker in walkers):
            assert run_agents(world).sum_of_costs == pytest.approx(least_sum_of_costs(walkers))


@pytest.mark.parametrize("period", [1, 3])
def test_among_many_traps_it_takes_no_more_hits_than_hca(period):
    dice = np.random.default_rng(period)
    cells = np.sort(dice.choice(np.arange(1, 96 * 96), 1800, replace=False))
    timings = np.column_stack([np.full(len(cells), period), dice.integers(0, 3, len(cells)), np.ones(len(cells), int)])
    ground = ws.Map.from_array(np.ones((96, 96)), moves=4).changed(traps=Traps(cells, timings))
    for count in (1, 45):
        pairs = [((0, 2 * row), (95, 95 - 2 * row)) for row in range(count)]
        own, hca = (ws.run(ground, pairs, planner=name) for name in ("auto", "hca"))
        assert own.trap_hits <= hca.trap_hits < ws.run(ground, pairs, planner="independent").trap_hits / 4


def test_traps_with_a_long_common_period_are_still_avoided():
    world = drawn(["....."], ((0, 0), (4, 0)), traps={(1, 0): (7, 1, 1), (2, 0): (10, 2, 1)})
    assert (planned(world, "cbs").trap_hits, run_agents(world).trap_hits) == (2, 0)


@pytest.mark.parametrize("planner", ["auto", "cbs", "hca"])
def test_one_huge_cost_does_not_blur_the_others(planner):
    world = with_traps(ws.Map.from_array([[1, 3.6, 3.6, 1, 1e9], [1, 1, 1, 1, 1]], moves=4), {(4, 1): (1, 0, 1)})
    assert ws.run(world, [((0, 0), (3, 0))], planner=planner).sum_of_costs == 5
