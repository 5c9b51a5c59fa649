"""A sketched route is made legal, and its difference from the found one adds up, by cause and by stretch."""

import math
import random
from itertools import pairwise

import numpy as np
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

import wayscope as ws
from tests.support.boards import map_of, problems
from tests.support.charged import charged
from wayscope.base.prose import plain
from wayscope.explain.why_not.comparison import compare
from wayscope.explain.why_not.expected import Filler
from wayscope.explain.why_not.measures import LENGTH, WAITS, aim_of
from wayscope.explain.why_not.sketch import Sketch, legal_runs
from wayscope.explain.why_not.verdict import obstacles, overlooked, verdict
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig
from wayscope.world.scorer import score
from wayscope.world.traps import Traps


def sketched(world, *strokes):
    sketch = Sketch()
    for first, *others in strokes:
        sketch.begin(world.geometry, first)
        for cell in others:
            sketch.reach(cell)
    return sketch.strokes


def judged(world, start, goal, method, *strokes):
    aim, result = aim_of(method), find_route(world, start, goal, method)
    expected = Filler(world, start, goal, aim.best_by).complete(sketched(world, *strokes), Budget())
    comparison = compare(world, aim, expected.path, result)
    return expected, comparison, plain(verdict(world, method, aim, comparison, result))


@settings(max_examples=80)
@given(problems(longest_side=8), st.integers(0, 2**32))
def test_any_scribble_becomes_a_legal_route_whose_parts_add_up(problem, seed):
    dice, board, plainly = random.Random(seed), problem.board, charged(problem, seed, True, seed % 2 == 0)
    trapped = dice.choice(board.free_cells)
    world = plainly.world()
    world = world.changed(traps=Traps(np.array([world.number(trapped)]), np.array([[2, 0, 1]])))
    result = find_route(world, problem.start, problem.goal, SolverConfig())
    assume(result.status == "found")
    strokes = [
        [(dice.randint(-1, world.width), dice.randint(-1, world.height)) for _ in range(dice.randint(1, 4))]
        for _ in range(dice.randint(1, 3))
    ]
    path = Filler(world, problem.start, problem.goal, SolverConfig()).complete(sketched(world, *strokes), Budget()).path
    assert (tuple(path[0]), tuple(path[-1])) == (problem.start, problem.goal)
    path = np.vstack([path[:1]] * (seed % 3) + [path])  # with some waits

    def sums(route):
        cells = list(map(tuple, route.tolist()))
        steps = [(board.route_cost(pair), plainly.risk(pair[1], tick)) for tick, pair in enumerate(pairwise(cells), 1)]
        return {
            "cost": board.route_cost(cells),
            "moves": len(steps),
            "trap hits": cells[2::2].count(trapped),
            "weighted cost": plainly.weight_of(route),
            "risk score": sum(-math.log(1 - risk) for _, risk in steps),
            "risk-scaled cost": sum(cost * (1 + 0.8 * risk) for cost, risk in steps),
        }

    mine, theirs = sums(path), sums(result.path)
    for name in ("astar", "bfs", "spacetime", "survivability", "strategic", "multi-objective"):
        comparison = compare(world, aim_of(SolverConfig(name)), path, result)
        difference = approx(mine[comparison.measure.name] - theirs[comparison.measure.name], abs=1e-6)
        assert comparison.difference == difference
        assert sum(comparison.parts.values()) == difference
        assert sum(stretch.difference for stretch in comparison.stretches) == difference


def test_a_fast_drag_has_no_gaps_a_staircase_is_a_diagonal_and_going_back_rubs_out():
    world = ws.Map.from_array(np.ones((6, 6)))
    diagonal = [(0, 0), (1, 1), (2, 2), (3, 3)]
    for points in (
        [(0, 0), (3, 3)],
        [(0, 0), (1, 0), (1, 1), (1, 2), (2, 2), (3, 2), (3, 3)],
        [(0, 0), (5, 5), (4, 5), (3, 3)],
    ):
        assert legal_runs(world, *sketched(world, points))[0] == [diagonal]


def test_a_terrain_is_blamed_where_it_is_entered_whichever_way_the_strokes_were_drawn():
    world = ws.Map.from_array([[1, 1, 9, 1, 1], [1, 1, 1, 1, 1]], moves=4)
    for strokes in ([[(1, 0), (3, 0)]], [[(4, 0), (0, 0)]], [[(4, 0), (3, 0)], [(0, 0), (2, 0)]], [[(2, 0)]]):
        expected, comparison, words = judged(world, (0, 0), (4, 0), SolverConfig(), *strokes)
        assert {cause.name: part for cause, part in comparison.parts.items()} == {"Terrain of cost 9": 8, "Length": -2}
        assert expected.path[comparison.expensive_ticks].tolist() == [[2, 0]]
        assert "loses by 6 on cost: 12 against 6" in words


def test_walls_corners_and_pockets_are_named_and_never_scored():
    world = ws.Map.from_array([[1, 0, 1, 0, 1], [1, 1, 1, 0, 0], [1, 1, 1, 1, 1]])
    expected, comparison, _ = judged(world, (0, 0), (2, 0), SolverConfig(), [(0, 0), (1, 1), (2, 0), (4, 0)])
    notes = " ".join(map(plain, obstacles(world, expected)))
    assert all(words in notes for words in ("wall at (3, 0)", "corner of (1, 0)", "cannot reach (4, 0)"))
    assert comparison.drawn == 4


def test_ties_and_wins_are_owned_up_to():
    world = ws.Map.from_array(np.ones((3, 3)), moves=4)
    verdicts = [judged(world, (0, 0), (2, 2), SolverConfig(), [corner])[2] for corner in ((0, 2), (2, 0))]
    assert verdicts[0] == "That is the route found."
    assert "A tie on cost" in verdicts[1] and "tie rule" in verdicts[1]
    world = ws.Map.from_array([[1, 1, 4, 1, 1], [1, 1, 1, 1, 1]], moves=4)
    words = judged(world, (0, 0), (4, 0), SolverConfig(params={"weight": 5}), [(2, 1)])[2]
    assert "beats it by 1" in words and "weight of 5" in words


@settings(max_examples=80)
@given(problems(), st.integers(0, 99))
def test_an_any_angle_route_is_costed_along_its_lines(problem, place):
    result, board = problem.solve(SolverConfig("theta")), problem.board
    assume(result.status == "found")
    via = board.free_cells[place % len(board.free_cells)]
    expected, comparison, _ = judged(map_of(board), problem.start, problem.goal, SolverConfig("theta"), [via])
    difference = approx(board.route_cost(expected.path) - result.cost, abs=1e-6)
    assert sum(comparison.parts.values()) == difference
    assert sum(stretch.difference for stretch in comparison.stretches) == difference


def test_gaps_are_filled_by_the_algorithms_own_measure_from_the_tick_at_which_they_begin():
    world = ws.Map.from_array(np.ones((1, 5))).changed(traps=Traps(np.array([3]), np.array([[3, 0, 1]])))
    _, comparison, _ = judged(world, (0, 0), (4, 0), SolverConfig("spacetime"), [(0, 0), (1, 0)])
    assert (comparison.measure.name, comparison.difference) == ("cost", 0)
    _, comparison, words = judged(world, (0, 0), (4, 0), SolverConfig("spacetime"), [(0, 0), (4, 0)])
    assert "loses by 1 on trap hits" in words
    assert not {LENGTH, WAITS} & set(comparison.parts)


def test_a_merit_that_the_algorithm_does_not_look_for_is_named():
    world = ws.Map.from_array(np.ones((2, 3))).changed(traps=Traps(np.array([1]), np.array([[1, 0, 1]])))
    found, round_it = (
        find_route(world, (0, 0), (2, 0), SolverConfig()),
        score(world, np.array([(0, 0), (1, 1), (2, 0)])),
    )
    (note,) = overlooked(aim_of(SolverConfig()), round_it, found)
    assert plain(note) == "Yours is better on trap hits, but this search minimises cost."
    assert not overlooked(aim_of(SolverConfig("spacetime")), round_it, found)
