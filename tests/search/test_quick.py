"""The whole-number loop that the open list `auto` uses, against the plain Dijkstra and the general loop."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import board_of
from tests.support.reference import least_costs
from wayscope.search.driver import Budget
from wayscope.search.fast_astar.loop import FLOOR
from wayscope.search.fast_astar.task import terrain_board
from wayscope.search.node_pool import POOL
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig

TERRAINS = {
    "even": lambda dice, shape: np.full(shape, 0.1),
    "whole": lambda dice, shape: dice.integers(1, 10, shape),
    "whole and large": lambda dice, shape: dice.integers(1, 256, shape),
    "all different": lambda dice, shape: dice.uniform(1, 9, shape),
    "crowded into one band": lambda dice, shape: np.where(dice.random(shape) < 0.01, 200, dice.uniform(1, 1.01, shape)),
    "far apart": lambda dice, shape: dice.choice([1, 2, 2**29], shape),
}


def random_world(terrain, moves):
    dice, shape = np.random.default_rng(moves), (37, 61)
    costs = TERRAINS[terrain](dice, shape) * (dice.random(shape) > 0.25)
    return ws.Map.from_array(costs, moves=moves), [(x, y) for y, x in np.argwhere(costs).tolist()]


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("terrain", TERRAINS)
@pytest.mark.sampled
def test_costs_are_the_least_and_f_never_falls(terrain, moves):
    world, free = random_world(terrain, moves)
    assert (terrain_board(world, True, Budget()) is None) == (terrain == "far apart" and moves == 8)
    start = free[len(free) // 2]
    least = least_costs(board_of(world), start)
    for goal in free[::41]:
        for algorithm in ("astar", "dijkstra"):
            result = ws.solve(world, start, goal, algorithm)
            assert result.cost == pytest.approx(least.get(goal))
    watched = find_route(world, start, goal, SolverConfig(), record=True)
    assert watched.to_json() | {"search_ms": 0} == ws.solve(world, start, goal).to_json() | {"search_ms": 0}
    f = watched.trace.ranks(watched.trace.step_ends[:-1])
    assert (np.diff(f) >= -1e-9 * f[1:]).all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 70_001), (70_001, 1), (3, 4099)])
def test_maps_of_any_shape(shape):
    result = ws.solve(ws.Map.from_array(np.ones(shape), moves=4), (shape[1] - 1, 0), (0, shape[0] - 1))
    assert result.cost == sum(shape) - 2 == result.expanded - 1


@pytest.mark.parametrize(("moves", "label_type"), [(4, np.int32), (8, np.int64)])
def test_labels_are_cleared_before_they_overflow(moves, label_type):
    world, free = random_world("whole", moves)
    trips = list(zip(free[::97], free[::-89], strict=False))
    expected = [ws.solve(world, *trip, tie="fifo").cost for trip in trips]
    ws.solve(world, *trips[0])
    bench = POOL.kept[label_type]
    bench.tally[FLOOR] = bench.highest_floor + 1 - 1024
    assert [ws.solve(world, *trip).cost for trip in trips] == pytest.approx(expected)
    assert bench.tally[FLOOR] < bench.highest_floor // 2


@pytest.mark.parametrize("terrain", ["whole", "all different"])
def test_the_stacks_grow_with_the_frontier(terrain):
    world = ws.Map.from_array(TERRAINS[terrain](np.random.default_rng(0), (1200, 1200)), moves=4)
    quick, general = (ws.solve(world, (600, 600), (0, 0), "dijkstra", **tie) for tie in ({}, {"tie": "fifo"}))
    assert quick.max_open > 4096 and quick.cost == pytest.approx(general.cost)


def test_a_search_that_gave_up_leaves_nothing_behind():
    world, trip = ws.Map.from_array(np.random.default_rng(0).uniform(1, 9, (400, 400))), ((399, 0), (0, 399))
    assert ws.solve(world, (0, 0), (399, 399), time_limit=1e-9).status == "gave_up"
    assert ws.solve(world, *trip).cost == pytest.approx(ws.solve(world, *trip, tie="fifo").cost)
