"""Jump point search, judged by the plain Dijkstra and by published lengths."""

import math
import random
import threading
from itertools import product

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, shape_name
from tests.support.reference import ROOT_2, Board, least_costs
from wayscope.base.prose import plain
from wayscope.search.config import refusal_of
from wayscope.search.driver import Budget
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig

EIGHT_WAY = [shape for shape in SHAPES if shape[2] == 8]
CORNERS = ("never", "one", "always")
DIAGONALS = (ROOT_2, 1.0, 2.0, 1.1, 1.9)


def random_board(dice, size, shape, corners, walls, diagonal=ROOT_2):
    cost = dice.choice((1.0, 0.3, 7.0))
    costs = [[math.inf if dice.random() < walls else cost for _ in range(size[0])] for _ in range(size[1])]
    costs[0][0] = cost
    return Board(tuple(map(tuple, costs)), *shape, corners, diagonal)


def assert_least(board, dice, goals, world=None):
    world, start = world or map_of(board), dice.choice(board.free_cells)
    least = least_costs(board, start)
    for goal in dice.choices(board.free_cells, k=goals):
        result = ws.solve(world, start, goal, "jps", tie=dice.choice(("low-h", "fifo", "lifo")))
        if goal in least:
            assert result.optimal and (tuple(result.path[0]), tuple(result.path[-1])) == (start, goal)
            assert board.route_cost(result.path) == pytest.approx(least[goal])
        else:
            assert result.status == "no_path"


def drawn(*rows, **rules):
    return ws.Map.from_array([[cell != "#" for cell in row] for row in rows], **rules)


@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize("shape", EIGHT_WAY, ids=shape_name)
@pytest.mark.sampled
def test_it_finds_the_least_cost(shape, corners):
    dice = random.Random(f"{shape} {corners}")
    for diagonal, walls in product(DIAGONALS, (0.1, 0.35)):
        size = dice.randint(1, 10), dice.randint(1, 10)
        assert_least(random_board(dice, size, shape, corners, walls, diagonal), dice, goals=20)


@pytest.mark.parametrize("side", [60, 61, 63, 64, 65, 125, 128])
@pytest.mark.sampled
def test_lines_that_end_near_the_end_of_a_word(side):
    dice = random.Random(side)
    for size, corners in product([(side, 3), (3, side)], CORNERS):
        assert_least(random_board(dice, size, EIGHT_WAY[0], corners, 0.01), dice, goals=15)


@pytest.mark.parametrize("corners", CORNERS)
def test_a_turn_is_seen_at_every_distance(corners):
    for gap in range(1, 135):
        world = drawn("." * 136, "#" * gap + "." + "#" * (135 - gap), "." * 136, corners=corners)
        expected = 2 * gap + 2 if corners == "never" else 2 * (gap - 1 + ROOT_2)
        assert ws.solve(world, (0, 0), (0, 2), "jps").cost == pytest.approx(expected)


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.usefixtures("compiled_with_all")
@pytest.mark.slow
def test_staggered_maps_whose_lines_span_words_match_dijkstra(layout):
    dice = np.random.default_rng(3)
    for shape in [(60, 30), (30, 60), (61, 61), (70, 140), (2, 300)]:
        world = ws.Map.from_array(dice.random(shape) > 0.01, "iso", layout=layout, moves=8)
        for ends in dice.choice(np.argwhere(np.isfinite(world.costs))[:, ::-1], (3, 2)):
            assert ws.solve(world, *ends, "jps").cost == pytest.approx(ws.solve(world, *ends, "dijkstra").cost)


def test_four_tied_ways_that_meet_in_a_pinwheel_do_not_all_pass_its_centre():
    """With a diagonal of 2, the usual pruning has each leave the centre to the next, and finds no route."""
    world = drawn(
        "#######........",
        "######..######.",
        "#####..#######.",
        "####..########.",
        "###..###.......",
        "###.###..####.#",
        "#...###.#####..",
        "#.#####.######.",
        "#.#####..#####.",
        "..#####........",
        ".#####......###",
        ".##.......#####",
        ".##.####..#####",
        ".##.#####.#####",
        ".##.#####.#####",
        "..#..#....#####",
        "#.##.#.########",
        "#......########",
        diagonal=2,
    )
    least = least_costs(board_of(world), (3, 4))[8, 10]
    assert ws.solve(world, (3, 4), (8, 10), "jps", heuristic="zero").cost == pytest.approx(least)


@pytest.mark.parametrize("name", ["arena2", "den520d", "Berlin_0_256", "maze512-32-9", "random512-10-0"])
def test_published_lengths(shared_data, name):
    path = shared_data / "movingai" / f"{name}.map"
    world, lines = ws.load(path), path.with_suffix(".map.scen").read_text(encoding="utf-8").strip().splitlines()
    for row in (line.split() for line in lines[1::40]):
        result = ws.solve(world, tuple(map(int, row[4:6])), tuple(map(int, row[6:8])), "jps")
        assert result.cost == pytest.approx(float(row[8]), rel=1e-5)


@pytest.mark.parametrize("shape", EIGHT_WAY, ids=shape_name)
def test_it_sees_edits_and_the_old_snapshot_does_not(shape):
    dice = random.Random(str(shape))
    first = world = map_of(random_board(dice, (9, 8), shape, "never", 0.3))
    for _ in range(6):
        assert_least(board_of(world), dice, 8, world)
        world = world.with_kinds(np.array(dice.sample(range(1, 72), 4)), dice.choice(np.unique(first.kinds)))
    assert_least(board_of(first), dice, 8, first)


@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.usefixtures("compiled_with_all")
def test_no_open_list_or_heuristic_loses_the_route(corners):
    board = random_board(random.Random(corners), (14, 14), EIGHT_WAY[0], corners, 0.25, 1.0)
    world, start = map_of(board), board.free_cells[70]
    least = least_costs(board, start)
    for open_list, heuristic in product(OPEN_LISTS, ("auto", "manhattan")):
        method = SolverConfig("jps", heuristic, open_list.name, {"depth": 2} if open_list.loses_entries else {})
        for goal in [] if refusal_of(method, world) else board.free_cells[::20]:
            result = find_route(world, start, goal, method)
            assert result.status == ("found" if goal in least else "no_path")
            assert not result.optimal or result.cost == pytest.approx(least[goal])


def test_it_refuses_the_one_pair_that_could_miss_a_route():
    with pytest.raises(ws.WayscopeError, match="partial-heap and manhattan, which can overestimate: use"):
        ws.solve(drawn("..", ".."), (0, 0), (1, 1), "jps", heuristic="manhattan", open_list="partial-heap")


@pytest.mark.parametrize(
    ("world", "words"),
    [
        (drawn("..", "..", grid="hex"), "hexes lack: use astar"),
        (drawn("..", "..", grid="iso"), "has 4: set moves to 8"),
        (ws.Map.from_array([[1, 3], [1, 1]]), "costs 1 to 3: use astar"),
    ],
)
def test_it_refuses_with_a_reason_and_an_alternative(world, words):
    with pytest.raises(ws.WayscopeError, match=words):
        ws.solve(world, (0, 0), (1, 1), "jps")


def test_open_ground_is_scanned_once_and_not_expanded():
    result = ws.solve(drawn(*["." * 9] * 9), (4, 4), (8, 8), "jps")
    assert (result.expanded, result.scanned, len(result.path)) == (2, 80, 5)


def test_scanning_alone_uses_up_a_slice_so_it_can_be_cancelled():
    cancel = threading.Event()
    cancel.set()
    world = ws.Map.from_array(np.ones((2048, 2048), bool))
    result = find_route(world, (0, 0), (2047, 2047), SolverConfig("jps"), Budget(cancel=cancel))
    assert (result.status, result.reason, result.expanded) == ("gave_up", "cancelled", 1)


def test_a_forced_neighbour_is_shown_with_its_wall():
    world = drawn(".....", "###..", ".....")
    result = find_route(world, (0, 0), (0, 2), SolverConfig("jps"), record=True)
    replay, lens = Replay(result.trace), result.trace.view
    replay.go_to_step(2)
    assert "The wall at (2, 1) forces (3, 1). 3 jumps scanned 5 cells. 1 opened." in plain(narrate(replay))
    figures = lens.figures(replay)
    assert figures.outlines[0][0].tolist() == [world.number((3, 1))]
    assert [badge[0] for badge in figures.badges] == [world.number((2, 1))]
    replay.go_to_step(result.trace.steps)
    assert lens.facts(replay) == [("Cells scanned", str(result.scanned))]
