"""One tie rule, whoever asks; straight runs; and the sentence that tells of a tie."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, shape_name
from tests.support.commands import wayscope
from wayscope.agents.planners import PLANNERS
from wayscope.base.prose import plain
from wayscope.explain.ties import step_sentence
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.driver import Budget
from wayscope.search.fast_astar.task import terrain_board
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

TERRAINS = [(1,), (1, 2, 3, 5), (0.1, 0.2, 0.3), (1, 1.1, 1.2), (0.1, 1, 12.5), (1 / 3, 2 / 3, 1), (1, 1.5, 2.5)]
RUNS = [((0, 7), (14, 7)), ((14, 7), (0, 7)), ((7, 0), (7, 14)), ((7, 14), (7, 0)), ((2, 0), (12, 0))]


def search_of(result):
    return result.expanded, result.generated, result.max_open, result.path.tolist()


def rough_map(terrain, seed, **rules):
    dice = np.random.default_rng(seed)
    costs = dice.choice(terrain, (70, 70)) * (dice.random((70, 70)) > 0.2)
    costs[0, 0] = costs[-1, -1] = terrain[0]
    return ws.Map.from_array(costs, **rules)


@pytest.mark.parametrize("terrain", TERRAINS, ids=str)
@pytest.mark.parametrize(("moves", "diagonal"), [(4, 2**0.5), (8, 2**0.5), (8, 1), (8, 1.4), (8, 1.5), (8, 2)])
def test_the_fast_path_makes_the_same_search_as_the_binary_heap(terrain, moves, diagonal):
    for seed in range(4):
        world = rough_map(terrain, seed, moves=moves, diagonal=diagonal)
        assert terrain_board(world, True, Budget()) is not None
        for algorithm in ("astar", "dijkstra"):
            fast = ws.solve(world, (0, 0), (69, 69), algorithm)
            assert search_of(fast) == search_of(ws.solve(world, (0, 0), (69, 69), algorithm, open_list="binary-heap"))


@pytest.mark.parametrize("terrain", [(1,), (1, 2, 5)], ids=str)
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape[1]], ids=shape_name)
@pytest.mark.sampled
def test_so_it_does_on_hexes_and_staggered_grids(terrain, shape, interpreted):
    world = rough_map(terrain, 1, grid=shape[0], layout=shape[1], moves=shape[2])
    assert terrain_board(world, True, Budget()) is not None
    for trip in (((0, 0), (69, 69)), ((69, 69), (0, 0))):
        assert search_of(ws.solve(world, *trip)) == search_of(ws.solve(world, *trip, open_list="binary-heap"))


def test_a_few_costs_with_no_common_quantum_are_not_rounded():
    assert terrain_board(rough_map((1, 2, 3, np.pi), 0), True, Budget()) is None


@pytest.mark.parametrize("algorithm", [one.name for one in ALGORITHMS if one.uses_open_list])
@pytest.mark.parametrize("grid", ["square", "hex"])
def test_the_open_list_and_stating_the_default_change_nothing(algorithm, grid):
    world = rough_map((1,), 1, grid=grid)
    if ALGORITHMS[algorithm].refusal(world):
        pytest.skip("it refuses this grid")
    stated = {one.name: one.default for one in ALGORITHMS[algorithm].parameters}
    searches = [
        search_of(ws.solve(world, (0, 0), (69, 69), algorithm, **keywords))
        for keywords in ({}, {"open_list": "binary-heap"}, stated)
    ]
    assert searches[0] == searches[1] == searches[2]


def is_straight(path):
    return len(set(path[:, 0])) == 1 or len(set(path[:, 1])) == 1


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS.names if name != "dfs"])
@pytest.mark.parametrize("diagonal", [1, 2**0.5, 2])
def test_a_run_along_a_row_or_column_is_straight(algorithm, diagonal):
    world = ws.Map.from_array(np.ones((15, 15)), diagonal=diagonal)
    assert all(is_straight(ws.solve(world, *run, algorithm).path) for run in RUNS)


@pytest.mark.parametrize(
    "planner", [name for name in PLANNERS.names if name not in ("pibt", "lacam")]
)  # they draw lots
def test_an_agent_alone_runs_straight(planner):
    world = ws.Map.from_array(np.ones((15, 15)), diagonal=1)
    assert all(is_straight(ws.run(world, [run], planner=planner).agents[0].path) for run in RUNS)


def recorded(method, goal=(3, 2)):
    return find_route(ws.Map.from_array(np.ones((3, 4)), moves=4), (0, 0), goal, method, record=True).trace


def sentences(method, goal=(3, 2)):
    replay = Replay(recorded(method, goal))
    told = []
    for step in range(1, replay.trace.steps + 1):
        replay.go_to_step(step)
        before = replay.shades.copy()
        told.append(plain(step_sentence(replay)))
        assert replay.step == step and np.array_equal(replay.shades, before)
    return told


@pytest.mark.parametrize(
    ("tie", "cell", "rule"),
    [("lifo", "(0, 1)", "the newest goes first (lifo)"), ("fifo", "(1, 0)", "the oldest goes first (fifo)")],
)
def test_the_sentence_adds_f_up_and_says_which_rule_chose(tie, cell, rule):
    first, second, *_ = sentences(SolverConfig(params={"tie": tie}))
    assert "f = g + h = 0 + 5 = 5" in first and "tied" not in first
    assert second.startswith(f"Expanded {cell}: it has the lowest f = g + h = 1 + 4 = 5 of 2 open cells.")
    assert second.endswith(f"It tied with 1 other, and {rule}.")


def test_the_sentence_shows_the_weight():
    assert "f = g + 2 × h = 0 + 2 × 5 = 10" in sentences(SolverConfig(params={"weight": 2}))[0]


@pytest.mark.parametrize("algorithm", ALGORITHMS.names)
def test_every_search_by_a_key_tells_of_its_ties(algorithm):
    if algorithm == "jps" or ALGORITHMS[algorithm].any_angle:
        pytest.skip("it has no ties on this map")
    trace = recorded(SolverConfig(algorithm))
    has_key = not trace.view.sort_key(Replay(trace), np.array([0]))[0].is_step_joined
    assert any("It tied with" in sentence for sentence in sentences(SolverConfig(algorithm))) == has_key


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "auto (octile), times 0.5, the cost of the cheapest terrain"),
        (["--moves", "4"], "auto (manhattan), times 0.5"),
        (["--grid", "hex"], "auto (hex), times 0.5"),
        (["-a", "theta"], "auto (euclidean), times 0.5"),
        (["--heuristic", "zero"], "zero\n"),
    ],
)
def test_the_report_says_what_the_heuristic_is(tmp_path, flags, words):
    ws.save(ws.Map.from_array([[1, 0.5, 1]]), tmp_path / "road.yaml")
    assert words in wayscope("solve", tmp_path / "road.yaml", "--from", "0,0", "--to", "2,0", *flags).out
