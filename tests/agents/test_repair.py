"""Local repair, and the lanes that a direction map adds to it."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, shape_name
from tests.support.traffic import crowd_on, paths_of, planned, with_trips
from wayscope.agents.plan import Plan

BOTH = pytest.mark.parametrize("planner", ["repair", "direction-map"])
HEAD_ON = [((0, 0), (5, 0)), ((5, 0), (0, 0))]


def two_way_traffic(seed: int, **rules: object) -> ws.Map:
    """Two halls, joined by a passage four cells wide. The agents in each cross to the other, and leave."""
    free = np.ones((12, 50), bool)
    free[:4, 10:40] = free[8:, 10:40] = False
    dice = random.Random(seed)
    west, east = (dice.sample([(x, y) for x in xs for y in range(12)], 40) for xs in (range(8), range(42, 50)))
    trips = [*zip(west[:20], east[:20], strict=True), *zip(east[20:], west[20:], strict=True)]
    return with_trips(ws.Map.from_array(free, **rules), trips).changed(at_goal="leave")


def share_with_the_flow(plan: Plan) -> float:
    """Of the moves along the passage, those that go the way that most do through their cell."""
    steps = [step for path in paths_of(plan) for step in pairwise(path) if 10 <= step[0][0] < 40]
    east, west = (Counter(cell for cell, after in steps if after[0] - cell[0] == way) for way in (1, -1))
    return (east | west).total() / (east + west).total()


@pytest.mark.parametrize("patience", [1, 3, 7])
def test_an_agent_plans_round_another_when_its_patience_ends(patience):
    world = crowd_on("...... ......", HEAD_ON)
    plan = planned(world, "repair", patience=patience)
    assert planned(world, "wait").status == "deadlock"
    assert plan.status == "solved"
    assert [agent.hits for agent in plan.agents] == [patience, patience]
    assert plan.agents[0].steps == 5 + patience  # the lower priority gave way


@BOTH
@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_agents_get_past_each_other_on_open_ground(planner, shape):
    grid, layout, moves = shape
    dice = random.Random(1)
    world = ws.Map.from_array([dice.choices((1, 1, 3), k=9) for _ in range(9)], grid, layout=layout, moves=moves)
    ends = dice.sample([(x, y) for x in range(2, 7) for y in range(2, 7)], 12)
    trips = [*zip(ends[:6], ends[6:], strict=True), *zip(ends[6:], ends[:6], strict=True)]
    plan, neighbours = planned(with_trips(world, trips).changed(at_goal="leave"), planner), board_of(world).neighbours
    assert plan.status == "solved"
    assert all(after in (cell, *neighbours[cell]) for path in paths_of(plan) for cell, after in pairwise(path))


def test_a_detour_round_a_parked_agent_avoids_dear_terrain():
    plan = planned(crowd_on(".999. ..... .....", [((0, 1), (4, 1)), ((2, 1), (2, 1))]), "repair")
    assert (2, 2) in paths_of(plan)[0]
    assert plan.agents[0].cost == 6 + 3


@BOTH
def test_with_no_way_round_it_is_a_deadlock(planner):
    plan = planned(crowd_on("......", HEAD_ON), planner)
    assert plan.status == "deadlock"
    assert "A0" in plan.reason and "A1" in plan.reason


@BOTH
def test_repairs_that_lead_nowhere_end_by_count_and_alike_every_time(planner):
    trips = [((x, y), (10 - x, y)) for x in (0, 1, 2, 8, 9, 10) for y in range(3)]
    world = crowd_on("...#####... ........... ...#####...", trips[1:-1])
    plan, again = planned(world, planner), planned(world, planner)
    assert plan.status == "gave_up" and "repairs in a row" in plan.reason
    assert paths_of(plan) == paths_of(again)


@pytest.mark.parametrize("rules", [{"moves": 4}, {"moves": 8}, {"grid": "hex"}], ids=str)
def test_lanes_form_in_two_way_traffic_and_hits_fall(rules):
    worlds = [two_way_traffic(seed, **rules) for seed in range(3)]
    blind, in_lanes = ([planned(world, planner) for world in worlds] for planner in ("repair", "direction-map"))
    assert all(plan.status == "solved" for plan in in_lanes)
    assert min(map(share_with_the_flow, in_lanes)) > max(0.9, *map(share_with_the_flow, blind))
    assert sum(plan.hits for plan in in_lanes) < sum(plan.hits for plan in blind) / 2
