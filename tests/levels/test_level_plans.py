"""Every planner keeps to a level's rules."""

import random
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

import wayscope as ws
from tests.support.levels import FEATURES, random_level
from tests.support.referee import run_briefly
from tests.support.reference import least_costs
from wayscope.agents.planners import PLANNERS

pytestmark = pytest.mark.usefixtures("interpreted")


def crowd_on(seed, features):
    """The third agent climbs in its own way, so each has a board of its own."""
    board, world = random_level(seed, features, side=5)
    boards = [board, board, replace(board, climb=2, drop=2, size=1) if seed % 3 else board]
    dice, starts, goals = random.Random(seed), [], []
    for own in boards:
        for ends in (starts, goals):
            ends.append(dice.choice(sorted(own.neighbours.keys() - ends)))
    for place, own in enumerate(boards):
        world = world.with_agent(
            f"N{place}", starts[place], goals[place], size=own.size, climb=own.climb, drop=own.drop
        )
    return boards, world


def conflicts_in(boards, routes):
    ticks = [[route[min(tick, len(route) - 1)] for route in routes] for tick in range(max(map(len, routes)))]
    board, count = boards[0], 0
    for before, now in [(ticks[0], ticks[0]), *pairwise(ticks)]:
        for a, b in combinations(range(len(routes)), 2):
            moves = [(board.centre(before[one]), board.centre(now[one])) for one in (a, b)]
            are_diagonal = board.moves == 8 and all(1.4 < abs(to - at) < 1.5 for at, to in moves)
            crosses = are_diagonal and abs(sum(moves[0]) - sum(moves[1])) < 1e-6
            swaps = (before[a], before[b]) == (now[b], now[a])
            count += bool(crosses or swaps or set(boards[a].covered(now[a])) & set(boards[b].covered(now[b])))
    return count


def routes_of(plan):
    return [list(map(tuple, agent.path.tolist())) for agent in plan.agents]


@pytest.mark.parametrize("planner", PLANNERS.names)
def test_every_planner_keeps_to_the_level(planner):
    solved = 0
    for seed in range(20):
        boards, world = crowd_on(seed, FEATURES[:-1] if seed >= 8 else FEATURES[seed % 4 :][:1])
        plan = run_briefly(world, planner)
        routes = routes_of(plan)
        costs = [board.route_cost(route) for board, route in zip(boards, routes, strict=True)]
        assert plan.conflicts == conflicts_in(boards, routes)
        assert not plan.conflicts or planner == "independent"
        alone = [least_costs(board, one.start).get(one.goal) for board, one in zip(boards, world.agents, strict=True)]
        assert None not in alone or plan.status == "no_path"
        if plan.status == "solved":
            solved += 1
            assert [route[-1] for route in routes] == [agent.goal for agent in world.agents]
            assert plan.sum_of_costs == pytest.approx(sum(costs))
            assert planner != "independent" or costs == pytest.approx(alone)
            if planner == "cbs" and (rival := run_briefly(world, "hca")).status == "solved":
                assert sum(alone) - 1e-9 <= plan.sum_of_costs <= rival.sum_of_costs + 1e-4
    assert solved >= 5


def test_large_agents_conflict_where_they_overlap_and_only_independent_takes_them():
    found = 0
    for seed in range(16):
        boards, world = crowd_on(seed, ("size", "portals"))
        plan = ws.run(world, planner="independent")
        assert plan.conflicts == conflicts_in(boards, routes_of(plan))
        found += plan.conflicts
    assert found
    for planner in set(PLANNERS.names) - {"independent"}:
        with pytest.raises(ws.WayscopeError, match=f"{planner} keeps apart only agents of size 1"):
            ws.run(world, planner=planner)


def test_a_swap_through_a_portal_is_a_conflict_and_two_jumps_over_one_point_are_not():
    world = ws.Map.from_array(np.ones((9, 9)), moves=4).with_portal((0, 0), (8, 8)).with_portal((0, 8), (8, 0))
    swapping, crossing = [((0, 0), (8, 8)), ((8, 8), (0, 0))], [((0, 0), (8, 8)), ((0, 8), (8, 0))]
    assert [ws.run(world, pairs, planner="independent").conflicts for pairs in (swapping, crossing)] == [1, 0]
    assert [ws.run(world, pairs, planner="cbs").sum_of_costs for pairs in (swapping, crossing)] == [6, 2]


def test_an_agent_with_several_goals_takes_the_nearest_everywhere():
    world = ws.load("tactics")
    best = ws.solve(world)
    assert best.cost == min(ws.solve(world, goal=goal).cost for goal in world.agents[0].goals)
    assert best.cost == ws.run(world).sum_of_costs == ws.race(world, algorithms=["astar", "dijkstra"]).racers[0].travel
