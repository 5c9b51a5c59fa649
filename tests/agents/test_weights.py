"""Cooperative planners weigh resources at each agent's rates, and say which settings they do not use."""

import random
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.agents.test_cbs import random_world
from tests.support.boards import SHAPES, shape_name
from tests.support.commands import REPOSITORY
from tests.support.joint import least_sum_of_costs
from tests.support.reference import least_costs
from wayscope.agents.schemes import COOPERATIVE
from wayscope.world.agent import Agent, SolverConfig

CASES = REPOSITORY / "tests" / "cases" / "crowds"
every_cooperative_planner = pytest.mark.parametrize("planner", [one.name for one in COOPERATIVE.planners])


def charged_world(shape, seed, *size):
    """With two constant resources, a distance rate, and some agents' own rates. The walkers know their tolls."""
    world, walkers = random_world(shape, seed, *size)
    dice, cells = random.Random(seed), list(np.ndindex(world.width, world.height))
    amounts = {
        name: np.reshape(dice.choices((0, 0, 0.5, 3), k=len(cells)), world.kinds.shape) for name in ("fuel", "heat")
    }
    world = world.with_resource("fuel", amounts["fuel"], rate=2).with_resource("heat", amounts["heat"], 0.25)
    rates, distance_rate = [dice.choice((2, 2, 0, 0.7)) for _ in walkers], dice.choice((1, 1, 0.5, 3))
    agents = tuple(replace(agent, rates={"fuel": (rate,)}) for agent, rate in zip(world.agents, rates, strict=True))
    walkers = [
        replace(
            walker,
            distance_rate=distance_rate,
            tolls={(x, y): rate * amounts["fuel"][y, x] + 0.25 * amounts["heat"][y, x] for x, y in cells},
        )
        for walker, rate in zip(walkers, rates, strict=True)
    ]
    is_possible = all(walker.goal in least_costs(walker.board, walker.start) for walker in walkers)
    return world.changed(agents=agents, distance_rate=float(distance_rate)), walkers if is_possible else []


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_cbs_equals_brute_force_in_weighted_cost(shape):
    checked = 0
    for seed, size in enumerate([(2, 5, 2), (2, 4, 4), (3, 3, 2), (2, 3, 3)] * 2):
        world, walkers = charged_world(shape, seed, *size)
        if walkers:
            plan, least = ws.run(world, planner="cbs"), least_sum_of_costs(walkers)
            assert plan.weighted_cost == (None if least is None else pytest.approx(least, rel=1e-5))
            assert plan.lower_bound == pytest.approx(sum(least_sum_of_costs([walker]) for walker in walkers))
            checked += 1
    assert checked


@pytest.mark.parametrize("is_timed", [False, True], ids=["constant", "timed"])
@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_one_agent_equals_multi_objective(shape, is_timed):
    for seed in range(4):
        world, walkers = charged_world(shape, seed, 2, 7, 6)
        if is_timed:
            tides = np.random.default_rng(seed).choice((0, 0, 9), (6, 7, 1, 3))
            world = world.with_resource("tide", tides, rate=[1, 0.5])
        if walkers:
            alone = world.changed(agents=world.agents[:1])
            best = ws.solve(alone, algorithm="multi-objective").weighted_cost
            for planner in ("auto", "hca", "ca", "cbs", "priority-wait"):
                assert ws.run(alone, planner=planner).weighted_cost == pytest.approx(best, rel=1e-5), planner


@every_cooperative_planner
def test_each_agent_goes_by_its_own_rates(planner):
    fire = np.zeros((5, 5))
    fire[[0, 4], 2] = 100
    agents = Agent("Wary", (0, 0), (4, 0)), Agent("Fireproof", (0, 4), (4, 4), rates={"health": (0.0,)})
    world = ws.Map.from_array(np.ones((5, 5)), moves=4).with_resource("health", fire).changed(agents=agents)
    plan = ws.run(world, planner=planner)
    assert [agent.resources for agent in plan.agents] == [{"health": 0}, {"health": 100}]
    assert (plan.weighted_cost, plan.sum_of_costs, plan.lower_bound, plan.resources) == (10, 10, 10, {"health": 100})


@pytest.mark.parametrize(("planner", "weighted"), [("hca", 3), ("cbs", 3), ("whca", 3), ("lacam", 4), ("pibt", 4)])
def test_those_that_search_ticks_wait_for_the_tide_and_the_others_go_by_its_mean(planner, weighted):
    tide = np.zeros((2, 3, 1, 2))
    tide[0, 1, 0] = 0, 50
    world = ws.Map.from_array(np.ones((2, 3)), moves=4).with_resource("tide", tide)
    assert ws.run(world, [((0, 0), (2, 0))], planner=planner).weighted_cost == weighted


def test_a_dependent_resource_is_planned_as_independent_and_scored_as_it_is():
    world = ws.Map.from_array(np.ones((1, 4))).with_resource("mine", 8, 0.5, dependent=True)
    plan = ws.run(world, [((0, 0), (3, 0))])
    assert (plan.weighted_cost, plan.lower_bound) == (3 + 4 + 2 + 1, 3)


@every_cooperative_planner
def test_where_distance_is_free_only_the_tolls_count(planner):
    world = ws.Map.from_array(np.ones((3, 3)), moves=4).with_resource("toll", [[0, 5, 0], [0, 5, 0], [0, 0, 0]])
    assert ws.run(world.changed(distance_rate=0.0), [((0, 0), (2, 0))], planner=planner).weighted_cost == 0


def test_nobody_walks_through_the_fire():
    plan = ws.run(ws.load(CASES / "resources-ignored.yaml"))
    assert (plan.status, plan.resources) == ("solved", {"health": 0})


@pytest.mark.slow
def test_the_siege_keeps_off_the_traps_and_is_no_worse_than_under_hca():
    world = ws.load(CASES / "siege.yaml")
    plan, hca = ws.run(world, effort=0.1), ws.run(world, planner="hca")
    assert plan.trap_hits == 0 and plan.weighted_cost <= hca.weighted_cost <= 10_071


def test_three_that_must_change_their_order_get_the_best_plan():
    assert ws.run(ws.load(CASES / "reorder.yaml")).sum_of_costs == 33


@pytest.mark.parametrize(
    ("planner", "unused"),
    [
        ("cbs", ["algorithm and sight", "priority"]),
        ("hca", ["algorithm and sight"]),
        ("independent", ["priority"]),
        ("wait", []),
    ],
)
def test_a_setting_that_is_not_used_is_named_with_its_agent(planner, unused):
    scout = Agent("Scout", (0, 0), (2, 0), SolverConfig("dstar-lite", params={"sight": 2}), priority=1)
    notes = ws.run(ws.Map.from_array(np.ones((2, 3))).changed(agents=(scout,)), planner=planner).notes
    assert [note.partition("does not use the ")[2] for note in notes] == [f"{words} of 'Scout'" for words in unused]
