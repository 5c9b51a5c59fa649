"""Limits, cancel, growing buffers, reused scratch and threads."""

import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import PLAIN
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.algorithms.hpa.search import CLUSTER
from wayscope.search.driver import Budget
from wayscope.search.node_pool import LAST_STAMP, POOL
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

SIDE = 400
CORNER = (SIDE - 1, SIDE - 1)


@pytest.fixture(scope="module")
def sealed() -> ws.Map:
    """Open ground with the far corner walled off, so that every search expands all the rest."""
    free = np.ones((SIDE, SIDE), bool)
    free[-2, -2:] = free[-2:, -2] = False
    return ws.Map.from_array(free)


def in_new_thread(work):
    """A new thread has scratch that no earlier search has grown."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def small_clusters(algorithm):
    """With its usual clusters, a hierarchy would finish this map before its first pause."""
    return {"cluster": 3} if CLUSTER in ALGORITHMS[algorithm].parameters else {}


def ends(algorithm):
    """A search that runs backward must have the open ground on its goal's side."""
    return (CORNER, (0, 0)) if ALGORITHMS[algorithm].follows_agent else ((0, 0), CORNER)


def recorded(result):
    """The expansions in its trace. A walk's moves are steps too, but no expansions."""
    replay = Replay(result.trace)
    replay.go_to_step(result.trace.steps)
    return result.trace.view.counts(replay)[0]


# The searches of polygons have too few states here. test_polygons.py holds them to their budgets.
@pytest.mark.parametrize(
    "algorithm", [name for name in ALGORITHMS.names if name not in ("visibility-graph", "navmesh")]
)
class TestEveryAlgorithm:
    @pytest.fixture
    def sealed(self, sealed, algorithm):
        """A search that scans would cross open ground in one step, so it gets pillars to stop at."""
        if algorithm == "bidirectional":  # it needs open ground at both ends
            return ws.Map.from_array(np.add.outer(range(SIDE), range(SIDE)) != SIDE)
        if ws.solve(sealed, (0, 0), (0, 0), algorithm).scanned is None:
            return sealed
        free, (y, x) = np.isfinite(sealed.costs), np.indices((SIDE, SIDE))
        return ws.Map.from_array(free & ((x + 3 * y) % 7 != 1))

    @pytest.mark.sampled
    def test_exhausts_a_large_map_while_its_buffers_grow(self, sealed, algorithm):
        result = in_new_thread(
            lambda: find_route(
                sealed, *ends(algorithm), SolverConfig(algorithm, params=small_clusters(algorithm)), record=True
            )
        )
        assert (result.status, recorded(result)) == ("no_path", result.expanded)
        assert result.expanded == SIDE**2 - 4 or (algorithm not in PLAIN and result.expanded > SIDE**2 / 4)

    def test_gives_up_at_the_time_limit(self, sealed, algorithm):
        result = ws.solve(sealed, *ends(algorithm), algorithm, time_limit=1e-9)
        assert (result.status, result.cost, result.optimal) == ("gave_up", None, False)
        assert "time limit of 1e-09 s" in result.reason

    def test_gives_up_past_the_memory_budget(self, sealed, algorithm):
        result = find_route(sealed, *ends(algorithm), SolverConfig(algorithm), Budget(memory=1 << 20))
        assert (result.status, result.reason) == ("gave_up", "the memory budget of 1 MB ran out")

    def test_can_be_cancelled_and_keeps_what_it_recorded(self, sealed, algorithm):
        cancel, reported = threading.Event(), []
        budget = Budget(cancel=cancel, on_progress=lambda done: (reported.append(done), cancel.set()))
        result = find_route(
            sealed, *ends(algorithm), SolverConfig(algorithm, params=small_clusters(algorithm)), budget, record=True
        )
        assert (result.status, result.reason) == ("gave_up", "cancelled")
        assert reported == [result.expanded] == [recorded(result)]
        assert 0 < result.expanded < SIDE**2 / 2


@pytest.mark.parametrize("open_list", ["auto", "binary-heap"])
def test_an_open_list_that_outgrows_its_first_buffer_loses_nothing(open_list):
    world = ws.Map.from_array(np.ones((3, 30_000)))
    result = in_new_thread(lambda: ws.solve(world, (0, 1), (29_999, 1), open_list=open_list))
    assert (result.cost, result.expanded) == (29_999, 30_000)
    assert result.max_open > 50_000


def test_the_memory_budget_counts_an_open_list_as_it_grows(sealed):
    result = in_new_thread(lambda: find_route(sealed, (0, 0), CORNER, SolverConfig("dfs"), Budget(memory=3 << 20)))
    assert (result.status, result.expanded > 0) == ("gave_up", True)


def test_an_earlier_search_does_not_count_against_the_memory_budget(sealed):
    def short_search_after_a_long_one():
        ws.solve(sealed, (0, 0), CORNER, "dfs")
        return find_route(sealed, (0, 0), (1, 1), SolverConfig("dfs"), Budget(memory=3 << 20))

    assert in_new_thread(short_search_after_a_long_one).status == "found"


def test_past_its_budget_recording_stops_and_the_search_goes_on(sealed):
    result = find_route(sealed, (0, 0), (390, 399), SolverConfig("dijkstra"), Budget(trace_memory=1 << 20), record=True)
    assert result.cost == pytest.approx(9 + 390 * 2**0.5)
    assert not result.trace.complete
    assert 0 < result.trace.steps < result.expanded
    replay = Replay(result.trace)
    replay.go_to_step(result.expanded)
    assert replay.generated_count() - replay.open_count() == result.trace.steps


@pytest.mark.slow
def test_threads_on_one_new_map_get_the_answers_of_one_thread():
    dice = np.random.default_rng(1)
    costs = dice.choice([0, 1, 1, 2, 5], (150, 150))
    names = [algorithm.name for algorithm in ALGORITHMS if not algorithm.refusal(ws.Map.from_array(costs))]
    cells = np.argwhere(costs)[:, ::-1]
    near = cells[cells.max(axis=1) < 25]  # on such ground, IDA* takes a round for nearly every cell
    queries = [(*dice.choice(near if name == "idastar" else cells, 2), name) for name in names for _ in range(20)]

    def answers(world, map_over):
        return list(map_over(lambda query: ws.solve(world, *query).to_json() | {"search_ms": 0}, queries))

    with ThreadPoolExecutor(6) as pool:
        assert answers(ws.Map.from_array(costs), pool.map) == answers(ws.Map.from_array(costs), map)


def test_a_short_search_on_a_huge_map_allocates_nothing_in_proportion():
    world = ws.Map.from_array(np.ones((2048, 2048), bool))
    ws.solve(world, (5, 5), (9, 9))
    tracemalloc.start()
    try:
        ws.solve(world, (1000, 1000), (1010, 1005))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2048 * 2048 / 20


def test_searches_stay_right_when_the_stamps_run_out():
    world = ws.Map.from_array(np.ones((5, 5)), moves=4)

    def costs_across_the_last_stamp():
        ws.solve(world, (0, 0), (4, 4))
        POOL.stamp = LAST_STAMP - 4
        return [ws.solve(world, (0, 0), (4, 4), "dijkstra").cost for _ in range(5)]

    assert in_new_thread(costs_across_the_last_stamp) == [8] * 5
