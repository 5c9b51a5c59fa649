"""The example maps for many agents and for races show what their descriptions say."""

from dataclasses import replace

import pytest

import wayscope as ws
from tests.support.boards import board_of
from tests.support.referee import conflicts_of, judge
from tests.support.reference import least_costs
from wayscope.world.agent import SolverConfig


def run(name, **choices):
    plan = ws.run(ws.load(name), **choices)
    judge(plan.log.world, plan)
    return plan


def cells(walker):
    return [tuple(cell) for cell in walker.path.tolist()]


def steps(plan):
    return [agent.steps for agent in plan.agents]


def is_in_the_pocket(cell):
    return 6 <= cell[0] <= 12 and 2 <= cell[1] <= 9


@pytest.mark.parametrize("scheme", ["competitive", "cooperative"])
def test_in_the_open_field_one_arrives_a_tick_late(scheme):
    assert steps(run("macgregor-open-field", scheme="non-cooperative")) == [24, 25, 25]
    assert sorted(steps(run("macgregor-open-field", scheme=scheme))) == [24, 25, 26]


def test_the_pocket_lures_greedy_search_in():
    world = ws.load("macgregor-pocket")
    lured = world.changed(
        agents=(replace(world.agents[0], method=SolverConfig("greedy", params={"tie": "low-h"})), *world.agents[1:])
    )
    greedy, astar = (ws.run(one, planner="independent").agents[0] for one in (lured, world))
    assert any(map(is_in_the_pocket, cells(greedy))) and greedy.steps > astar.steps
    assert not any(map(is_in_the_pocket, cells(astar)))


def test_all_take_the_one_way_round_the_closed_pocket():
    assert all((6, 11) in cells(agent) for agent in run("macgregor-closed-pocket").agents)


def test_at_the_gap_only_competing_stops_anyone():
    competing, cooperating = run("macgregor-one-gap", planner="wait"), run("macgregor-one-gap")
    assert all((8, 6) in cells(agent) for agent in competing.agents + cooperating.agents)
    assert ([agent.hits for agent in competing.agents], cooperating.hits) == ([0, 0, 1], 0)


def test_macgregors_race_is_decided_by_thinking_and_lost_by_greed():
    world = ws.load("macgregor-race")
    assert {least_costs(board_of(world), agent.start)[agent.goal] for agent in world.agents} == {12}
    *careful, last = ws.race(world).racers
    assert [(racer.place, racer.travel) for racer in careful] == [(1, 12), (2, 12), (3, 12)]
    assert last.algorithm == "greedy" and last.travel > 12 and last.thinking < careful[0].thinking


def test_the_corridor_is_a_deadlock_until_one_steps_into_the_bay():
    stuck, cooperating = run("corridor"), run("corridor", scheme="cooperative")
    assert (stuck.planner, stuck.status) == ("wait", "deadlock") and "'Red' and 'Blue'" in stuck.reason
    assert cooperating.status == "solved"
    assert sum((8, 2) in cells(agent) for agent in cooperating.agents) == 1


def test_all_six_reach_the_middle_of_the_crossroads_together():
    blind = run("crossroads")
    assert blind.scheme == "non-cooperative" and [cells(agent)[4] for agent in blind.agents] == [(8, 6)] * 6
    for scheme in ("competitive", "cooperative"):
        assert run("crossroads", scheme=scheme).sum_of_costs > blind.sum_of_costs


def test_the_warehouse_flows_with_cooperation_and_jams_without():
    world = ws.load("warehouse")
    docks = {0, 1, world.width - 2, world.width - 1}
    ways = [(agent.start[0] in docks, agent.goal[0] in docks) for agent in world.agents]
    assert ways == [(True, False)] * 30 + [(False, True)] * 30
    plan = ws.run(world)
    assert plan.status == "solved"
    assert not conflicts_of(board_of(world), list(map(cells, plan.agents)), [False] * 60)
    assert ws.run(world, planner="wait").status == "deadlock"


def test_the_marsh_race_is_won_and_lost_for_its_reasons():
    world = ws.load("marsh-race")
    astar, dijkstra, greedy = racers = ws.race(world).racers
    assert [racer.algorithm for racer in racers] == ["astar", "dijkstra", "greedy"]
    assert greedy.thinking < astar.thinking < dijkstra.thinking / 4
    assert astar.travel == dijkstra.travel == least_costs(board_of(world), cells(astar)[0])[cells(astar)[-1]]
    assert dijkstra.expanded > 0.75 * len(board_of(world).free_cells)
    assert [any(world.cost_at(cell) == 4 for cell in cells(racer)) for racer in racers] == [False, False, True]
