"""The order of expansion, which a lecturer must be able to match with a textbook's."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, expansion_order, map_of, problems, random_problem, shape_name
from tests.support.reference import astar_order, depth_first_order
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig

EXACT_OPEN_LISTS = [open_list.name for open_list in OPEN_LISTS if open_list.exact]


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=15)
@given(data=st.data(), weight=st.sampled_from([1, 1, 0, 2]))
@pytest.mark.sampled
def test_astar_expands_what_the_textbook_does(shape, data, weight):
    problem = data.draw(problems((shape,)))
    for tie in ("low-h", "fifo", "lifo"):
        expected = astar_order(problem.board, problem.start, problem.goal, tie, weight)
        for open_list in EXACT_OPEN_LISTS:
            method = SolverConfig("astar", open_list=open_list, params={"tie": tie, "weight": weight})
            assert expansion_order(problem.solve(method, record=True)) == expected, (tie, open_list)


@given(problems())
def test_depth_first_is_the_order_of_the_recursion(problem):
    expected = depth_first_order(problem.board, problem.start, problem.goal)
    assert expansion_order(problem.solve(SolverConfig("dfs"), record=True)) == expected


def changed_cells(trace):
    """The fast path does not record the neighbours that it leaves alone."""
    return trace.states[trace.marks(slice(None)) > 0]


@pytest.mark.parametrize("seed", range(len(SHAPES)))
@pytest.mark.parametrize("tie", ["low-h", "lifo"])
@pytest.mark.sampled
def test_every_exact_open_list_expands_the_same_cells_on_large_maps(seed, tie):
    problem = random_problem(SHAPES[seed], seed, longest_side=200)
    world = map_of(problem.board)
    for algorithm, heuristic, params in [
        ("astar", "auto", {}),
        ("astar", "manhattan", {}),
        ("astar", "euclidean", {"weight": 1.2}),
        ("astar", "zero", {}),
        ("dijkstra", None, {}),
        ("greedy", "auto", {}),
    ]:
        methods = [SolverConfig(algorithm, heuristic, name, params | {"tie": tie}) for name in EXACT_OPEN_LISTS]
        first, *others = (find_route(world, problem.start, problem.goal, one, record=True) for one in methods)
        for other in others:
            assert np.array_equal(changed_cells(other.trace), changed_cells(first.trace)), (algorithm, heuristic)
            assert (other.generated, other.max_open) == (first.generated, first.max_open)


@given(problems())
@pytest.mark.slow
def test_with_no_tie_given_the_newest_goes_first(problem):
    expected = astar_order(problem.board, problem.start, problem.goal, "lifo", 1)
    for open_list in ("binary-heap", "auto"):
        assert expansion_order(problem.solve(SolverConfig(open_list=open_list), record=True)) == expected


@pytest.mark.parametrize("open_list", EXACT_OPEN_LISTS)
def test_rounding_noise_does_not_break_ties(open_list):
    result = ws.solve(ws.Map.from_array(np.ones((300, 500))), (0, 0), (499, 299), open_list=open_list)
    assert result.expanded == len(result.path) == 500
