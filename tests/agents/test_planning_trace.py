"""The recording of a planning: it ends in the plan, changes nothing, and tells the truth."""

import numpy as np
import pytest

import wayscope as ws
from tests.agents.test_auto import crowd
from tests.agents.test_reserving import drawn
from tests.agents.test_weights import CASES
from tests.support.boards import SHAPES
from tests.support.referee import random_crowd, run_briefly
from tests.support.traffic import crowd_on, paths_of
from wayscope.agents.groups import groups_of
from wayscope.agents.instance import instance_of
from wayscope.agents.planners import PLANNERS
from wayscope.agents.planning_trace import Tree
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.base.prose import plain
from wayscope.search.driver import Budget
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate

RECORDED = [planner.name for planner in PLANNERS if planner.is_recorded]


def recorded(world, planner, budget=None, **params):
    return run_agents(with_planning(world, planner=planner, params=params), budget or Budget(), record=True)


def sentences(plan):
    return [plain(plan.log.trace.step(index).sentence) for index in range(len(plan.log.trace))]


def assert_ends_in_the_plan(plan):
    trace, world = plan.log.trace, plan.log.world
    instance = instance_of(world, "auto", Budget())
    routes = trace.picture(len(trace) - 1).routes
    for agent, own in enumerate(plan.agents):
        cells = world.cells(routes[agent])
        assert np.array_equal(cells[: len(own.path)], own.path) and (cells[len(own.path) :] == own.path[-1]).all()
    assert trace.step(len(trace) - 1).cost in (None, pytest.approx(plan.weighted_cost)) or len(groups_of(instance)) > 1


def assert_searches_give_the_routes(plan):
    trace, count = plan.log.trace, 0
    for agent, own in enumerate(plan.agents):
        if not trace.why_no_search(agent):
            search = trace.search_of(agent, Budget())
            walked = 9 if plan.planner == "whca" else len(own.path)  # of a window, only half is walked
            cells = plan.log.world.cells(search.route)[:walked]
            assert np.array_equal(cells, own.path[: len(cells)]) and (len(cells) == walked or plan.planner == "whca")
            replay = Replay(search.trace)
            replay.go_to_step(search.trace.steps)
            assert plain(narrate(replay)).startswith("Took")
            count += 1
    return count


@pytest.mark.parametrize("planner", RECORDED)
@pytest.mark.sampled
def test_replaying_ends_in_the_plan_and_recording_does_not_change_it(planner):
    solved = searches = 0
    for world in (random_crowd(shape, seed) for shape in SHAPES for seed in range(4)):
        unrecorded = run_briefly(world, planner)
        if (unrecorded.status, unrecorded.hits) != ("solved", 0) or not unrecorded.makespan or unrecorded.failure:
            continue
        plan = recorded(world, planner)
        assert paths_of(plan) == paths_of(unrecorded)
        assert_ends_in_the_plan(plan)
        searches += assert_searches_give_the_routes(plan)
        for index in [*range(len(plan.log.trace))][:40][::-1]:
            step = plan.log.trace.step(index)
            assert step.agents and plain(step.sentence).endswith(".")
            assert 1 <= step.line <= len(plan.log.trace.stage_at(index).pseudocode)
            assert set(plan.log.trace.picture(index).routes) <= set(range(len(world.agents)))
        solved += 1
    assert solved > 10 and (searches > solved) == (planner not in ("priority-wait", "pibt", "lacam"))


@pytest.mark.parametrize("rules", [{"moves": 4}, {"moves": 8}, {"grid": "hex"}], ids=str)
def test_each_improvement_lowers_the_cost_toward_the_bound(rules):
    plan = recorded(crowd(70, **rules), "auto", effort=0.2)
    steps = [plan.log.trace.step(index) for index in range(len(plan.log.trace))]
    costs = [step.cost for step in steps]
    assert len(costs) > 10 and costs == sorted(set(costs), reverse=True)
    assert (costs[-1], steps[0].counters["Bound"]) == pytest.approx((plan.weighted_cost, plan.lower_bound))
    assert_ends_in_the_plan(plan)
    assert assert_searches_give_the_routes(plan) > 20


def test_groups_that_are_planned_apart_end_in_one_plan():
    world = crowd_on("..#.. ..#..", [((3, 0), (4, 1)), ((0, 0), (1, 0)), ((4, 1), (3, 0)), ((1, 0), (0, 0))])
    for planner in ("cbs", "lacam"):
        plan = recorded(world, planner)
        assert_ends_in_the_plan(plan)
        assert set(plan.log.trace.step(0).agents) <= {1, 3} and set(
            plan.log.trace.step(len(plan.log.trace) - 1).agents
        ) <= {0, 2}
    assert assert_searches_give_the_routes(recorded(world, "cbs")) == 4


def test_plain_cbs_shows_why_the_doorway_costs_21():
    world = ws.load(CASES / "doorway.yaml")
    plan = recorded(world.changed(agents=world.agents[:2]), "cbs", plain=True)
    trace, told = plan.log.trace, sentences(plan)
    assert [trace.step(index).cost for index in range(len(trace))] == [18, 19, 19, 20, 20, 20, 20, 21]
    assert "Red and Blue have a vertex conflict on (5, 3) at tick 4" in told[0]
    assert "Node 2: Red may not be on (5, 3) at tick 4, which costs 19" in told[0]
    assert "a swap conflict" in told[1] and "so it is the best plan" in told[-1]
    assert told[-1].endswith("turns aside and waits 1 tick, for 3 more.")
    assert "with Blue not on (5, 3) at tick 4." in told[1]
    first, last = trace.picture(0), trace.picture(len(trace) - 1).diagram
    assert [(world.cell(mark.cell), mark.agent) for mark in first.marks] == [((5, 3), None), ((5, 3), 0), ((5, 3), 1)]
    assert isinstance(last, Tree) and {node.label for node in last.nodes if node.state == "open"} == {"21"}


@pytest.mark.parametrize("planner", ["priority-wait", "ca", "hca", "whca"])
def test_a_turn_says_who_made_the_agent_wait(planner):
    world = drawn(["##.##", "##.##", ".....", "##.##"], ((2, 0), (2, 3)), ((0, 2), (4, 2)))
    first, second = sentences(recorded(world, planner))[:2]
    assert first.endswith("Nobody is in its way.")
    assert second.endswith("would have a vertex conflict on (2, 2) at tick 2 with A1, so it waits 1 tick.")


def test_a_search_is_among_the_reservations_and_not_alone():
    world = drawn(["##.##", "##.##", ".....", "##.##"], ((2, 0), (2, 3)), ((0, 2), (4, 2)))
    search = recorded(world, "hca").log.trace.search_of(1, Budget())
    assert list(search.others) == [0] and len(search.route) == 6


def test_pibt_tells_of_pushing_and_backtracking():
    world = drawn(["...", ".##"], ((1, 0), (2, 0)), ((2, 0), (0, 0)))
    told = " ".join(sentences(recorded(world, "pibt")))
    assert "pushes" in told or "follows" in told
    stuck = sentences(recorded(drawn([".."], ((0, 0), (1, 0)), ((1, 0), (0, 0))), "lacam"))
    assert "A1 wants (1, 0), its best move, and pushes A2" in stuck[0]
    assert stuck[1] == "A2 has no move left, and stays. A1 backtracks to its next choice."
    assert any("LaCAM dictates" in sentence for sentence in stuck)


@pytest.mark.parametrize("planner", RECORDED)
def test_past_its_budget_the_recording_stops_and_the_plan_goes_on(planner):
    world = crowd({"auto": 50, "lacam": 30, "pibt": 30, "cbs": 24}.get(planner, 16), moves=4)
    params = {"effort": 0.05} if planner == "auto" else {}
    whole = recorded(world, planner, **params)
    cut = recorded(
        world,
        planner,
        Budget(trace_memory={"auto": 45_000, "lacam": 12_000, "pibt": 12_000}.get(planner, 7000)),
        **params,
    )
    assert paths_of(cut) == paths_of(whole) and whole.log.trace.complete and not cut.log.trace.complete
    assert 0 < len(cut.log.trace) < len(whole.log.trace)
    assert sentences(cut) == sentences(whole)[: len(cut.log.trace)]


@pytest.mark.parametrize("planner", RECORDED)
def test_an_agent_with_no_route_is_not_told_as_arriving(planner):
    plan = recorded(crowd_on("...#.", [((0, 0), (1, 0)), ((2, 0), (4, 0))]), planner)
    told = " ".join(sentences(plan))
    assert "No route leads A1 to a goal" in told and "best plan" not in told and "Routed A1" not in told
    assert plan.log.trace.why_no_search(1) == "It has no route to its goal."
