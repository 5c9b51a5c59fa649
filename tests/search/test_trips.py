"""The solver that is set up once for a map gives what a search from nothing gives."""

import numpy as np
import pytest

import wayscope as ws
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trips import trip_solver
from wayscope.world.agent import SolverConfig

FREE = np.random.default_rng(0).random((180, 190)) > 0.3
WORLD = ws.Map.from_array(FREE)
CELLS = [(x, y) for y, x in np.argwhere(FREE).tolist()]


def figures(result):
    return result.to_json() | {"search_ms": 0}


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "jps"])
def test_singly_and_in_batches_it_agrees_with_find_route(algorithm):
    trips = [(CELLS[0], CELLS[0]), *zip(CELLS[::157], CELLS[::-149], strict=False)]
    expected = [find_route(WORLD, *trip, SolverConfig(algorithm)) for trip in trips]
    assert trip_solver(WORLD, SolverConfig(algorithm), Budget(), None)
    assert {result.status for result in expected} == {"found", "no_path"}
    singly = [ws.solve(WORLD, *trip, algorithm) for trip in trips]
    for results in (singly, *(ws.solve_many(WORLD, trips, algorithm, jobs=jobs) for jobs in (1, 2))):
        assert list(map(figures, results)) == list(map(figures, expected))


def test_a_batch_may_write_more_cells_than_one_call_holds():
    lane = ws.Map.from_array(np.ones((3, 9000)))
    results = ws.solve_many(lane, [((x, 1), (8999, 1)) for x in range(400)], "jps", jobs=1)
    assert all(result.path[:, 0].tolist() == list(range(x, 9000)) for x, result in enumerate(results))


@pytest.mark.parametrize("cell", [(-1, 0), (0, 180), (1.5, 0), "ab", (10**30, 0), tuple(np.argwhere(~FREE)[0, ::-1])])
def test_a_second_call_checks_its_cells_too(cell):
    ws.solve(WORLD, CELLS[0], CELLS[1])
    with pytest.raises(ws.WayscopeError, match="the start"):
        ws.solve(WORLD, cell, CELLS[1])
    with pytest.raises(ws.WayscopeError, match=r"queries\[1\]: its goal"):
        ws.solve_many(WORLD, [(CELLS[0], CELLS[1]), (CELLS[0], cell)])


def test_a_second_call_heeds_other_settings_and_another_map():
    world = ws.Map.from_array([[1, 1, 1]])
    assert ws.solve(world, (0, 0), (2, 0)).algorithm == "astar"
    assert ws.solve(world, (0, 0), (2, 0), "dijkstra").algorithm == "dijkstra"
    assert ws.solve(world.with_costs({(1, 0): 4}), (0, 0), (2, 0), "dijkstra").cost == 5


@pytest.mark.parametrize("algorithm", ["astar", "multi-objective", "strategic", "survivability"])
def test_the_time_limit_covers_preparing_the_map(algorithm):
    costs = np.random.default_rng(0).uniform(1, 4, (300, 300))
    world = ws.Map.from_array(costs).with_resource("fuel", costs.round())
    result = ws.solve(world, (0, 0), (1, 0), algorithm, time_limit=1e-9)
    assert (result.status, result.expanded) == ("gave_up", 0) and "time limit" in result.reason
