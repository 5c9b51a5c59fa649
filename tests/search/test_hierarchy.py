"""The hierarchies find a route whenever one exists, and a mended one answers as a fresh one does."""

import random
import threading
import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, problems, shape_name
from tests.support.reference import Board, least_costs
from wayscope.search.algorithms.hpa import abstract_graph as graph
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig
from wayscope.world.ground import Ground
from wayscope.world.traps import Traps

NAMES = ("hpa", "hpt", "mod-hpt")
SIZES = st.integers(2, 7)


def hierarchy(world, size):
    return graph.abstract_graph_of(world, size, Budget(), time.perf_counter())


def tables(world, size):
    built = hierarchy(world, size)
    return [array.tolist() for array in (*built.crossings, *built.links)]


def assert_complete(world, start, goal, size):
    board = board_of(world)
    least = least_costs(board, start).get(goal)
    for name in NAMES:
        result = ws.solve(world, start, goal, name, cluster=size)
        assert result.status == ("no_path" if least is None else "found")
        if least is not None:
            assert (tuple(result.path[0]), tuple(result.path[-1])) == (start, goal)
            assert board.route_cost(result.path) >= least * (1 - 1e-9)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=12)
@given(data=st.data(), size=SIZES, seed=st.integers(0, 2**32))
@pytest.mark.sampled
def test_a_route_is_found_whenever_one_exists_before_and_after_edits(shape, data, size, seed):
    problem, dice = data.draw(problems((shape,), longest_side=20)), random.Random(seed)
    world = map_of(problem.board)
    ends = {world.number(problem.start), world.number(problem.goal)}
    kinds = [int(np.argmax(world.legend.costs)), *np.unique(world.kinds).tolist()]
    for _ in range(3):
        assert_complete(world, problem.start, problem.goal, size)
        old, old_tables = world, tables(world, size)
        for _ in range(dice.randint(1, 2)):
            cells = {dice.randrange(world.kinds.size) for _ in range(dice.choice((1, 1, 8)))} - ends
            world = world.with_kinds(np.array(sorted(cells), np.int64), dice.choice(kinds))
        assert tables(world, size) == tables(ws.Map(Ground(world.kinds, world.legend, world.geometry)), size)
        assert tables(old, size) == old_tables


@settings(max_examples=40)
@given(problems(), SIZES)
def test_a_link_costs_the_least_that_its_cluster_allows_in_that_direction(problem, size):
    board, world = problem.board, map_of(problem.board)
    if board.corners != "always" and board.layout and board.moves == 8:
        board = Board(board.costs, board.grid, board.layout, 8, "always", board.diagonal)
        world = map_of(board)  # or walling off the other clusters would forbid diagonals that pass them
    for source, target, cost in hierarchy(world, size).links.rows.tolist()[::5]:
        (x, y), own = world.cell(source), np.full(world.costs.shape, np.inf)
        block = np.s_[y - y % size : y - y % size + size, x - x % size : x - x % size + size]
        own[block] = world.costs[block]
        alone = Board(tuple(map(tuple, own)), board.grid, board.layout, board.moves, board.corners, board.diagonal)
        assert cost == pytest.approx(least_costs(alone, (x, y))[world.cell(target)])


@pytest.mark.parametrize("name", NAMES)
def test_the_only_crossing_may_be_a_diagonal_between_the_corners_of_clusters(name):
    world = ws.Map.from_array(np.eye(8), corners="always")
    assert ws.solve(world, (0, 0), (7, 7), name, cluster=2).path.tolist() == [[step, step] for step in range(8)]


def test_an_edit_rebuilds_only_its_cluster_and_those_that_share_its_crossings(monkeypatch):
    world, rebuilt, real = ws.Map.from_array(np.ones((49, 49))), [], graph.crossings_from
    monkeypatch.setattr(graph, "crossings_from", lambda *given: (rebuilt.extend(given[2].tolist()), real(*given))[1])
    hierarchy(world, 10)
    hierarchy(world.with_kinds(np.array([world.number((5, 5))]), int(np.argmax(world.legend.costs))), 10)
    assert rebuilt == [*range(25), 0, 1, 5, 6]


def test_building_can_be_cancelled_and_is_not_counted():
    world, cancel = ws.Map.from_array(np.ones((60, 60))), threading.Event()
    cancel.set()
    stopped = find_route(world, (0, 0), (59, 59), SolverConfig("hpa"), Budget(cancel=cancel))
    assert (stopped.status, stopped.reason, stopped.expanded, stopped.search_ms) == ("gave_up", "cancelled", 0, 0)
    first, second = (ws.solve(world, (0, 0), (59, 59), "hpa") for _ in range(2))
    assert first.status == "found" and first.expanded == second.expanded < 600


@pytest.mark.parametrize("name", NAMES)
def test_a_cluster_below_two_is_refused(name):
    with pytest.raises(ws.WayscopeError, match="cluster must be a whole number from 2"):
        ws.solve(ws.Map.from_array(np.ones((3, 3))), (0, 0), (2, 2), name, cluster=1)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25)
@given(problems(longest_side=14), SIZES)
def test_the_replay_of_many_legs_ends_in_the_result(name, problem, size):
    result = problem.solve(SolverConfig(name, params={"cluster": size}), record=True)
    replay, lens = Replay(result.trace), result.trace.view
    replay.go_to_step(result.expanded)
    assert replay.at_end and lens.counts(replay) == (result.expanded, result.generated)
    if result.status == "found":
        route = lens.route_so_far(replay, replay.current_event)
        assert map_of(problem.board).cells(route).tolist() == result.waypoints.tolist()


def test_the_tick_is_carried_from_leg_to_leg():
    world = ws.Map.from_array(np.ones((5, 40)), moves=4)
    blind = ws.solve(world, (0, 2), (39, 2), "hpt", cluster=5)
    traps = Traps()
    for tick in range(5, 40, 10):  # midway along each leg
        traps = traps.with_timings(np.array([world.number(blind.path[tick])]), np.array([100, tick, 20]))
    world = world.changed(traps=traps)
    hits = [ws.solve(world, (0, 2), (39, 2), name, cluster=5).trap_hits for name in ("hpt", "mod-hpt")]
    assert hits == [4, 0]
