"""`wayscope.solve`: what it takes from a map's agents, and what it refuses."""

import math
import re
import sys

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import in_child
from wayscope.search.config import parse_method
from wayscope.world.agent import SolverConfig

FORD = """
moves: 4
legend: {"~": {name: water, cost: 2}}
terrain: |
  .~.
  .~.
  ...
agents:
  - {name: Boat, start: [0, 0], goal: [2, 0], params: {weight: 2}}
  - {name: Tank, start: [0, 0], goal: [2, 0], algorithm: dijkstra, costs: {water: wall}}
"""
WALLED = ws.Map.from_array([[1, 0, 1], [1, 1, 1]])


@pytest.fixture
def ford(tmp_path) -> ws.Map:
    (tmp_path / "ford.yaml").write_text(FORD)
    return ws.load(tmp_path / "ford.yaml")


def test_the_first_agent_fills_in_what_is_left_out(ford):
    result = ws.solve(ford)
    assert (result.cost, result.algorithm, result.optimal) == (3, "astar", False)
    assert ws.solve(ford, weight=1).optimal
    assert ws.solve(ford, goal=(0, 2)).cost == 2


def test_a_named_agent_brings_its_own_costs_and_algorithm(ford):
    result = ws.solve(ford, agent="tank")
    assert (result.cost, result.algorithm) == (6, "dijkstra")
    assert ws.solve(ford, agent="Boat").cost == 3
    with pytest.raises(ws.WayscopeError, match="unknown agent 'Tonk'"):
        ws.solve(ford, agent="Tonk")


def test_another_algorithm_drops_the_parameters_that_it_does_not_take(ford):
    assert ws.solve(ford, algorithm="bfs").steps == 2


@pytest.mark.parametrize("start", [(0, 1), [0, 1], "0, 1", np.array([0, 1], np.uint8), (0.0, 1.0)], ids=repr)
def test_a_cell_may_be_written_in_many_ways(start):
    assert ws.solve(WALLED, start, (2, 1), "A*").path.tolist() == [[0, 1], [1, 1], [2, 1]]


def test_a_result_is_not_changed_by_later_searches():
    first = ws.solve(WALLED, (0, 1), (2, 1))
    ws.solve(WALLED, (2, 0), (0, 0))
    assert first.path.tolist() == first.waypoints.tolist() == [[0, 1], [1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start": (1, 0)}, "the start (1, 0) is in a wall"),
        ({"goal": (3, 0)}, "the goal (3, 0) is off the map: x runs from 0 to 2 and y from 0 to 1"),
        ({"start": (-1, 0)}, "the start (-1, 0) is off the map"),
        ({"start": (0, 10**30)}, "is off the map"),
        *(
            ({"start": cell}, "the start must be a cell")
            for cell in (5, (0,), (0, 0, 0), (0.5, 0), (math.nan, 0), "a,b")
        ),
        ({"goal": None}, "give a goal"),
        ({"algorithm": "djikstra"}, "unknown algorithm 'djikstra': did you mean 'dijkstra'?"),
        ({"algorithm": ["astar"]}, "unknown algorithm ['astar']"),
        ({"heuristic": "manhatan"}, "did you mean 'manhattan'?"),
        ({"open_list": "pile"}, "unknown open list 'pile'"),
        ({"wieght": 2}, "unknown parameter 'wieght': did you mean 'weight'?"),
        ({"algorithm": "bfs", "weight": 2}, "unknown parameter 'weight' (bfs takes none)"),
        *(({"weight": weight}, "weight must be a number") for weight in (-1, math.nan, math.inf, "heavy", None, True)),
        ({"tie": "random"}, "use low-h, fifo or lifo"),
        *(({"time_limit": seconds}, "the time limit must be") for seconds in (0, -1, math.nan, "soon")),
        *(({"seed": seed}, "the seed must be") for seed in (-1, 0.5, "lucky")),
        ({"world": np.ones((2, 2))}, "expected a map from wayscope.load or Map.from_array"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises(ws.WayscopeError, match=re.escape(message)):
        ws.solve(**{"world": WALLED, "start": (0, 0), "goal": (2, 0)} | changes)


def test_a_method_can_be_written_on_one_line():
    expected = SolverConfig("astar", "octile", "binary-heap", {"weight": 2.0})
    assert parse_method("A*: heuristic=diagonal, open-list=heap, Weight=2") == expected
    with pytest.raises(ws.WayscopeError, match="KEY=VALUE"):
        parse_method("astar:weight")


def test_importing_loads_neither_pygame_nor_numba():
    program = "import sys; from wayscope import *; print({'pygame', 'numba'} & set(sys.modules))"
    ran = in_child(sys.executable, "-c", program)
    assert ran.out.strip() == "set()", ran.err
