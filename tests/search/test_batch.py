"""Many queries in one call."""

import threading

import numpy as np
import pytest

import wayscope as ws
from wayscope.search.batch import find_routes
from wayscope.search.driver import Budget
from wayscope.world.agent import SolverConfig

DICE = np.random.default_rng(3)
COSTS = DICE.integers(0, 6, (150, 150))
WORLD = ws.Map.from_array(COSTS)
QUERIES = DICE.choice(np.argwhere(COSTS)[:, ::-1], (60, 2))
TRIPS = [(tuple(start), tuple(goal)) for start, goal in QUERIES.tolist()]


def without_time(result):
    return result.to_json() | {"search_ms": 0}


@pytest.mark.parametrize("settings", [{}, {"algorithm": "greedy"}, {"open_list": "binary-heap", "count": True}])
@pytest.mark.parametrize("jobs", [None, 1, 3])
def test_each_result_is_that_of_a_single_call(settings, jobs):
    singly = [without_time(ws.solve(WORLD, start, goal, **settings)) for start, goal in QUERIES]
    assert [without_time(result) for result in ws.solve_many(WORLD, QUERIES, jobs=jobs, **settings)] == singly


def test_long_searches_are_shared_among_threads():
    both, seen = threading.Barrier(2, timeout=20), set()

    def meet(place, result):
        if threading.current_thread() is not threading.main_thread() and threading.get_ident() not in seen:
            seen.add(threading.get_ident())
            both.wait()

    find_routes(WORLD, TRIPS, SolverConfig("dijkstra"), Budget(), 0, meet, jobs=2)
    assert len(seen) == 2


def test_an_error_in_one_thread_stops_the_others():
    done = []

    def fail_midway(place, result):
        done.append(place)
        if place == 30:
            raise KeyError(place)

    with pytest.raises(KeyError):
        find_routes(WORLD, TRIPS * 500, SolverConfig("dijkstra"), Budget(), 0, fail_midway, jobs=2)
    assert len(done) < len(TRIPS) * 250


def test_no_queries_give_no_results():
    assert ws.solve_many(WORLD, iter([])) == []


@pytest.mark.parametrize(
    ("queries", "settings", "message"),
    [
        (5, {}, "queries must be a list of pairs"),
        ([TRIPS[0], (1, 2, 3)], {}, r"queries\[1\] must be a pair"),
        ([(TRIPS[0][0], (150, 0))], {}, r"queries\[0\]: its goal \(150, 0\) is off the map"),
        ([], {"jobs": 0}, "jobs must be a whole number from 1"),
        ([], {"wieght": 2}, "unknown parameter 'wieght'"),
    ],
)
def test_bad_input_is_named(queries, settings, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.solve_many(WORLD, queries, **settings)
