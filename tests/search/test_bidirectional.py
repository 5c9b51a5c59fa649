"""Bidirectional A*: its routes, when it stops, and what it shows of its two sides."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import map_of, problems
from tests.support.reference import least_costs
from wayscope.base.prose import plain
from wayscope.search.best_first import EXPANDED
from wayscope.search.config import refusal_of
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig

TIES = st.sampled_from(["low-h", "fifo", "lifo"])


@settings(max_examples=150)
@given(problems(longest_side=14), st.sampled_from(["auto", "zero"]), st.sampled_from(["auto", "binary-heap"]), TIES)
def test_it_finds_the_least_cost(problem, heuristic, open_list, tie):
    least = least_costs(problem.board, problem.start).get(problem.goal)
    result = problem.solve(SolverConfig("bidirectional", heuristic, open_list, {"tie": tie}))
    assert (result.cost, result.optimal) == (pytest.approx(least), least is not None)
    if least is not None:
        assert problem.board.route_cost(result.path) == pytest.approx(least)


def test_the_first_meeting_is_not_the_answer():
    world = ws.Map.from_array([[1, 9, 1], [1, 0, 1], [1, 1, 1]], moves=4)
    result = find_route(world, (0, 0), (2, 0), SolverConfig("bidirectional"), record=True)
    replay = Replay(result.trace)
    replay.go_to_step(result.trace.steps)
    facts = dict(result.trace.view.facts(replay))
    assert (result.cost, facts["Best route so far"]) == (6, "6")
    assert facts["First meeting"].startswith("10, at step")
    assert plain(narrate(replay)) == "The best route costs 6, and any other at least 6. So the search stops."


def test_a_goal_that_is_walled_in_ends_it_at_once():
    free = np.ones((50, 50), bool)
    free[-2, -2:] = free[-2:, -2] = False
    result = ws.solve(ws.Map.from_array(free), (0, 0), (49, 49), "bidirectional")
    assert (result.status, result.expanded) == ("no_path", 2)


@settings(max_examples=40)
@given(problems(), TIES)
def test_the_table_leads_with_the_cell_that_is_expanded_next(problem, tie):
    result, world = (
        problem.solve(SolverConfig("bidirectional", params={"tie": tie}), record=True),
        map_of(problem.board),
    )
    trace, replay, sizes = result.trace, Replay(result.trace), []
    for step, event in enumerate(trace.step_ends[:-1]):
        replay.go_to_step(step)
        size, rows = trace.view.open_list(replay, 4)
        sizes.append(size)
        if trace.kinds[event] == EXPANDED:
            assert trace.view.row_label(trace, rows[0]) == trace.view.row_label(trace, event)
            route = world.cells(trace.view.route_so_far(replay, event))
            walked = route[::-1] if trace.notes[event] else route
            assert problem.board.route_cost(walked) == pytest.approx(trace.g[event])
    assert max(sizes) == result.max_open


@pytest.mark.parametrize("open_list", list(OPEN_LISTS), ids=lambda one: one.name)
def test_only_exact_open_lists_are_taken(open_list):
    refusal = refusal_of(SolverConfig("bidirectional", open_list=open_list.name), ws.Map.from_array([[1, 1]]))
    assert refusal == "" if open_list.exact else f"{open_list.name} cannot promise: use an exact one" in refusal
