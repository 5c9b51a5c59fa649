"""The tables of h and of the true cost, judged by the plain Dijkstra and by what searches record."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

from tests.support.boards import SHAPES, board_of
from tests.support.reference import least_costs
from wayscope.base.prose import plain
from wayscope.explain.estimates import estimates_for
from wayscope.explain.tightness import finding, meaning, tightness_of
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import parse_method
from wayscope.search.driver import Budget, Unfinished
from wayscope.search.solver import find_route
from wayscope.world.agent import Agent
from wayscope.world.map import Map

START, GOAL, WALLED_IN = (7, 0), (2, 5), (0, 0)


def rough_map(grid="square", layout=None, moves=8):
    costs = np.random.default_rng(3).choice([0.5, 0.5, 0.5, 0.5, 4, math.inf], (7, 8))
    costs[:3, :3] = math.inf
    for x, y in (START, GOAL, WALLED_IN):
        costs[y, x] = 2
    return Map.from_array(costs, grid, layout=layout, moves=moves)


def measured(world, method="astar"):
    return estimates_for(world, Agent("A", START, GOAL, parse_method(method)), Budget())


@pytest.mark.parametrize("shape", SHAPES)
def test_the_true_cost_is_the_references_and_auto_never_exceeds_it(shape):
    world = rough_map(*shape)
    board, estimates = board_of(world), measured(world)
    expected = {cell: least_costs(board, cell).get(GOAL, math.inf) for cell in board.free_cells}
    assert {(x, y): estimates.true[y, x] for x, y in expected} == pytest.approx(expected)
    tightness = tightness_of(estimates)
    assert (tightness.count, tightness.cut_off) == (0, list(expected.values()).count(math.inf))
    assert expected[WALLED_IN] == math.inf


def test_a_search_from_the_goal_is_shown_the_costs_from_the_start():
    world = rough_map()
    estimates, expected = measured(world, "dstar-lite"), least_costs(board_of(world), START)
    assert {(x, y): estimates.true[y, x] for x, y in expected} == pytest.approx(expected)
    assert estimates.h[START[::-1]] == 0 < estimates.h[GOAL[::-1]]


@pytest.mark.parametrize(
    "text",
    [
        "astar",
        "astar:heuristic=euclidean,weight=2.5",
        "astar:heuristic=alt,landmarks=2",
        "astar:heuristic=alt-best,landmarks=3",
        "theta",
    ],
)
def test_h_is_what_the_search_records(text):
    world, method = rough_map(), parse_method(text)
    trace = find_route(world, START, GOAL, method, record=True).trace
    marked = np.flatnonzero(trace.marks(np.arange(len(trace.states))))
    assert len(marked) > 10
    recorded = trace.h[marked] * method.params.get("weight", 1)
    assert measured(world, text).h.take(trace.states[marked]) == pytest.approx(recorded)


def test_manhattan_overestimates_wherever_a_diagonal_helps():
    estimates = measured(Map.from_array(np.ones((7, 8))), "astar:heuristic=manhattan")
    tightness, (y, x) = tightness_of(estimates), np.indices((7, 8))
    assert (tightness.over == ((x != GOAL[0]) & (y != GOAL[1]))).all()
    assert (tightness.worst, tightness.most_over) == (START, pytest.approx(10 - 5 * math.sqrt(2)))
    assert "in 42 of 56 cells" in plain(finding(estimates, tightness))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("astar", "No estimate could be tighter"),
        ("astar:weight=1.5", "The weight, 1.5, is what overestimates"),
        ("astar:weight=2,heuristic=manhattan", "would still overestimate in 42 cells"),
        ("greedy", "does not promise"),
        ("theta:heuristic=octile", "in unmarked cells too"),
    ],
)
def test_it_says_what_follows(text, words):
    estimates = measured(Map.from_array(np.ones((7, 8))), text)
    assert words in meaning(estimates, tightness_of(estimates))


def test_every_algorithm_has_its_tables_and_words():
    for algorithm in ALGORITHMS:
        estimates = measured(rough_map(), algorithm.name)
        assert estimates.h.any() == algorithm.uses_heuristic
        assert ("no heuristic" in plain(finding(estimates, tightness_of(estimates)))) != algorithm.uses_heuristic


def test_an_agents_own_costs_count_and_are_not_taken_from_another():
    world = Map.from_array(np.ones((7, 8)))
    usual, agent = measured(world), Agent("A", START, GOAL, costs={".": 3})
    own = estimates_for(world, agent, Budget(), usual)
    assert own.true == pytest.approx(3 * usual.true) and own.h == pytest.approx(3 * usual.h)
    assert estimates_for(world, replace(agent, method=parse_method("greedy")), Budget(), own).true is own.true


def test_it_can_be_cancelled():
    cancel = threading.Event()
    budget = Budget(cancel=cancel, on_progress=lambda _: cancel.set())
    with pytest.raises(Unfinished, match="cancelled"):
        estimates_for(Map.from_array(np.ones((200, 200))), Agent("A", START, GOAL), budget)
