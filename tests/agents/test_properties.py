"""What holds for every planner: on random small maps of every grid, and at its limits."""

import threading
from functools import cache

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES
from tests.support.referee import judge, random_crowd, run_briefly
from wayscope.agents.planners import PLANNERS
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.formats.native.read import map_from_text
from wayscope.search.driver import Budget, StopReason

CROWDS = [(shape, seed) for shape in SHAPES for seed in range(5)]
COLLIDING_NEVER = [planner.name for planner in PLANNERS if planner.scheme != "non-cooperative"]
COMPLETE = ("lacam", "auto")

every_planner = pytest.mark.parametrize("planner", PLANNERS.names)
crowd = cache(random_crowd)


@cache
def plan_for(shape, seed, planner):
    return run_briefly(crowd(shape, seed), planner)


def was_cut_short(plan):
    return plan.stop_reason is StopReason.CANCELLED


def without_time(plan):
    return plan.to_json() | {"plan_ms": None}


def test_the_crowds_are_of_every_kind():
    worlds = [crowd(*key) for key in CROWDS]
    blind = [plan_for(*key, "independent") for key in CROWDS]
    assert {world.settings.at_goal for world in worlds} == {"auto", "stay", "leave"}
    assert any(len({agent.goal for agent in world.agents}) < len(world.agents) for world in worlds)
    assert any(plan.status == "no_path" for plan in blind)
    assert any(agent.trap_hits for plan in blind for agent in plan.agents)
    assert sum(plan.conflicts > 0 for plan in blind) > len(CROWDS) / 3


@every_planner
@pytest.mark.sampled
def test_a_plan_is_legal_and_its_figures_are_true(planner):
    for key in CROWDS:
        judge(crowd(*key), plan_for(*key, planner))
    assert sum(plan_for(*key, planner).status == "solved" for key in CROWDS) > len(CROWDS) / 4


@every_planner
@pytest.mark.sampled
def test_the_plan_is_the_same_on_every_run(planner):
    for key in CROWDS[::3]:
        assert without_time(run_briefly(random_crowd(*key), planner)) == without_time(plan_for(*key, planner))


@pytest.mark.slow
def test_the_planners_bear_out_each_others_guarantees():
    for key in CROWDS:
        plans = {planner: plan_for(*key, planner) for planner in COLLIDING_NEVER}
        if costs := [plan.sum_of_costs for plan in plans.values() if plan.status == "solved"]:
            assert [name for name, plan in plans.items() if plan.status == "no_path"] == [], key
            for name in COMPLETE:
                whole = ws.run(crowd(*key), planner=name, time_limit=600) if was_cut_short(plans[name]) else plans[name]
                assert whole.status == "solved", (key, name)
            assert was_cut_short(plans["cbs"]) or plans["cbs"].sum_of_costs == pytest.approx(min(costs)), key


@every_planner
def test_an_agent_with_no_route_does_not_stop_the_others(planner):
    world = map_from_text("moves: 4\nterrain: ['....#.', '....#.', '....#.']")
    plan = ws.run(world, [((0, 0), (3, 0)), ((0, 2), (5, 2)), ((3, 1), (0, 1))], planner=planner)
    assert (plan.status, [agent.arrived for agent in plan.agents]) == ("no_path", [True, False, True])
    assert "'Agent 2'" in plan.reason


@pytest.mark.parametrize("planner", COLLIDING_NEVER)
@pytest.mark.sampled
def test_an_impossible_map_ends_and_says_why(planner):
    """The room gives a planner more arrangements to try than it has time for."""
    costs = np.ones((9, 12))
    costs[1], costs[0, 6:] = 0, 0
    in_the_room = [((x, 2), (11 - x, 8)) for x in range(12)]
    pairs = [((0, 0), (5, 0)), ((5, 0), (0, 0)), *in_the_room]
    plan = ws.run(ws.Map.from_array(costs, moves=4), pairs, planner=planner, time_limit=0.2)
    assert plan.status != "solved" and plan.reason
    judge(plan.log.world, plan)


@every_planner
@pytest.mark.parametrize("limit", ["cancel", "memory"])
@pytest.mark.sampled
def test_a_planner_gives_up_at_a_limit_with_a_legal_plan(planner, limit):
    cancel = threading.Event()
    cancel.set()
    budget = Budget(cancel=cancel) if limit == "cancel" else Budget(memory=16)
    world = with_planning(ws.load("crossroads"), planner=planner)
    plan = run_agents(world, budget)
    if plan.status == "solved":  # the agents set off anyway, and all arrived
        assert (limit, plan.planner) == ("memory", "wait") and limit in plan.notes[0]
    else:
        assert plan.status == "gave_up" and limit in plan.reason
    judge(world, plan)
