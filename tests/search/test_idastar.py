"""IDA*: its routes, its rounds, and how it ends where there is no route."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

import wayscope as ws
from tests.support.boards import map_of, problems
from tests.support.reference import least_costs
from wayscope.search.algorithms.idastar import ARRIVED, CUT_OFF, EXPANDED, RAISED
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

IDASTAR = SolverConfig("idastar")


@settings(max_examples=100)
@given(problems(longest_side=12))
def test_it_finds_the_least_cost(problem):
    least, result = least_costs(problem.board, problem.start).get(problem.goal), problem.solve(IDASTAR)
    assert (result.cost, result.optimal) == (pytest.approx(least), least is not None)


@settings(max_examples=40)
@given(problems(longest_side=7))
def test_a_round_expands_just_the_cells_within_its_bound_and_the_next_bound_is_the_least_cut_off(problem):
    trace, world = problem.solve(IDASTAR, record=True).trace, map_of(problem.board)
    f = trace.g + trace.h
    true_f = {
        world.number(cell): g + problem.board.open_ground_cost(cell, problem.goal)
        for cell, g in least_costs(problem.board, problem.start).items()
    }
    for first, end in pairwise([0, *np.flatnonzero(trace.kinds == RAISED)]):
        events, bound = np.arange(first, end), trace.h[first]
        expanded = trace.states[events[trace.kinds[events] == EXPANDED]]
        assert sorted(expanded) == sorted(cell for cell, least in true_f.items() if least <= bound * (1 + 1e-9))
        assert bound < trace.h[end] == f[events[trace.kinds[events] == CUT_OFF]].min()


@settings(max_examples=25)
@given(problems(longest_side=6))
def test_the_table_shows_the_stack(problem):
    result = problem.solve(IDASTAR, record=True)
    trace, replay, sizes = result.trace, Replay(result.trace), []
    for step, event in enumerate(trace.step_ends[:-1]):
        replay.go_to_step(step)
        size, rows = trace.view.open_list(replay, 3)
        sizes.append(size)
        assert trace.states[rows[:1]].tolist() == [trace.states[event]] * (trace.kinds[event] in (EXPANDED, ARRIVED))
    assert max(sizes) == result.max_open


def test_a_new_round_shows_its_bound_and_starts_from_nothing():
    world = ws.Map.from_array([[1, 0, 1], [1, 1, 1]], moves=4)
    trace = find_route(world, (0, 0), (2, 0), IDASTAR, record=True).trace
    replay = Replay(trace)
    replay.go_to_step(1)
    assert trace.view.facts(replay) == [("Round", "1"), ("Bound on f", "2"), ("Cut off", "1, least f 4")]
    replay.go_to_step(2)
    assert trace.view.facts(replay) == [("Round", "2"), ("Bound on f", "4"), ("Cut off", "none")]
    assert replay.generated_count() == 1


def test_the_table_ends_it_where_there_is_no_route():
    world = ws.Map.from_array([[1, 1, 1, 0, 1]] * 3)
    assert ws.solve(world, (0, 0), (4, 0), "idastar").status == "no_path"


def test_a_route_far_longer_than_the_recursion_limit_takes_one_round():
    result = ws.solve(ws.Map.from_array(np.ones((700, 2500)), moves=4), (0, 0), (2499, 699), "idastar")
    assert (result.cost, result.expanded) == (3198, 3199)
    assert result.max_open > 2000
