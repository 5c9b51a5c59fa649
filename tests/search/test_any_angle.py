"""Lines of sight and the Theta* family, judged by clipping against the cells' polygons."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, Problem, map_of, problems, random_problem, shape_name
from tests.support.geometry import line_cost, touched_cells
from tests.support.reference import least_costs
from wayscope.base.prose import plain
from wayscope.formats.native.read import map_from_text
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.algorithms.hpa.search import StraightLegsTask
from wayscope.search.algorithms.theta.search import LINE_CLEAR, LINE_TRAPPED, LINE_WALLED
from wayscope.search.config import can_overestimate
from wayscope.search.driver import FOUND, Budget, drive
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import SearchProblem
from wayscope.search.solver import find_route
from wayscope.search.trace.recorder import new_recorder
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig
from wayscope.world.line_of_sight import walk_along
from wayscope.world.scorer import score, trap_hit_ticks
from wayscope.world.traps import Traps

FAMILY = ("theta", "lazy-theta", "mod-theta")
TWO_LANES = "{terrain: ['.....', '.....'], traps: [{at: [3, 0], period: 3}]}"


def trapped_map(problem: Problem, seed: int) -> ws.Map:
    dice, world = random.Random(seed), map_of(problem.board)
    cells = [world.number(cell) for cell in problem.board.free_cells if dice.random() < 0.3]
    timings = [(period := dice.randint(1, 4), dice.randint(-3, 3), dice.randint(1, period)) for _ in cells]
    return world.changed(traps=Traps(np.array(cells, np.int64), np.array(timings, np.int64).reshape(-1, 3)))


def replay_of(text: str, goal: tuple[int, int], algorithm: str) -> Replay:
    return Replay(find_route(map_from_text(text, "test"), (0, 0), goal, SolverConfig(algorithm), record=True).trace)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_a_line_is_clear_exactly_when_the_polygons_say_so_and_costs_what_they_say(shape):
    verdicts = set()
    for seed in range(20):
        problem = random_problem(shape, seed, 8)
        board, world, origin = problem.board, map_of(problem.board), problem.start
        for target in board.free_cells:
            ends, expected = [world.number(origin), world.number(target)], line_cost(board, origin, target)
            verdicts.add(expected < math.inf)
            if expected == math.inf:
                with pytest.raises(ws.WayscopeError, match="is not clear"):
                    walk_along(world, ends)
                continue
            walk, cost = walk_along(world, ends)
            assert cost == pytest.approx(expected)
            assert set(map(world.cell, walk)) <= touched_cells(board, origin, target).keys()
            assert score(world, world.cells(walk)).cost == pytest.approx(board.route_cost(world.cells(walk)))
    assert verdicts == {True, False}


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=15)
@given(data=st.data(), tie=st.sampled_from(["low-h", "fifo"]), open_list=st.sampled_from(OPEN_LISTS.names))
@pytest.mark.sampled
@pytest.mark.usefixtures("compiled_with_all")
def test_there_is_a_route_whenever_one_exists_and_its_lines_cost_what_is_reported(shape, data, tie, open_list):
    problem = data.draw(problems((shape,), 12))
    board, world = problem.board, trapped_map(problem, 1)
    for name in FAMILY:
        result = find_route(world, problem.start, problem.goal, SolverConfig(name, None, open_list, {"tie": tie}))
        assert (result.status == "found") == (problem.goal in least_costs(board, problem.start))
        if result.status == "found":
            corners = list(map(tuple, result.waypoints.tolist()))
            assert (corners[0], corners[-1]) == (problem.start, problem.goal)
            assert result.cost == pytest.approx(sum(line_cost(board, *line) for line in pairwise(corners)))
            assert result.weighted_cost == pytest.approx(board.route_cost(result.path))


@pytest.mark.parametrize("name", FAMILY)
@pytest.mark.parametrize(("grid", "length"), [("square", math.hypot(9, 4)), ("hex", math.hypot(9, 2 * math.sqrt(3)))])
def test_open_ground_is_crossed_in_one_line(name, grid, length):
    result = ws.solve(ws.Map.from_array(np.ones((9, 14)), grid), (2, 2), (11, 6), algorithm=name)
    assert (result.waypoints.tolist(), result.cost) == ([[2, 2], [11, 6]], pytest.approx(length))


@given(problems(), st.sampled_from(FAMILY))
def test_auto_is_the_straight_line(problem, name):
    auto, straight = (problem.solve(SolverConfig(name, heuristic)) for heuristic in ("auto", "euclidean"))
    assert (auto.expanded, auto.cost) == (straight.expanded, straight.cost)


@given(problems(), st.integers(0, 99))
def test_the_goals_g_is_the_cost_and_a_penalty_for_each_hit_that_the_scorer_counts(problem, seed):
    world = trapped_map(problem, seed)
    for name, penalty in zip(FAMILY, (0, 0, 10), strict=True):
        result = find_route(world, problem.start, problem.goal, SolverConfig(name), record=True)
        if result.status == "found":
            assert result.trace.g[-1] == pytest.approx(result.cost + penalty * result.trap_hits)


@given(problems(), st.integers(0, 99))
def test_every_line_is_judged_at_the_ticks_of_the_scorers_walk(problem, seed):
    world = trapped_map(problem, seed)
    trace = find_route(world, problem.start, problem.goal, SolverConfig("mod-theta"), record=True).trace
    replay = Replay(trace)
    replay.go_to_step(trace.steps)
    for event in np.flatnonzero(np.isin(trace.kinds, (LINE_CLEAR, LINE_TRAPPED, LINE_WALLED))):
        if trace.kinds[event] == LINE_WALLED:
            assert not world.is_free(world.cell(trace.notes[event]))
            continue
        if trace.kinds[event] == LINE_TRAPPED:
            assert world.traps.at(trace.notes[event]).is_armed(trace.h[event])
            if line_cost(problem.board, world.cell(trace.parents[event]), world.cell(trace.states[event])) == math.inf:
                continue  # there is a wall behind the trap
        before = replay.route_to(int(trace.parents[event]))
        walk, _ = walk_along(world, [*before, trace.states[event]])
        hits = trap_hit_ticks(world, world.cells(walk))
        on_the_line = hits[hits >= len(walk_along(world, before)[0])].tolist()
        assert walk[int(trace.h[event])] == trace.notes[event]
        assert on_the_line[:1] == ([trace.h[event]] if trace.kinds[event] == LINE_TRAPPED else [])


def test_the_penalty_steers_round_a_trap_and_a_corridor_is_still_walked():
    world = map_from_text(TWO_LANES, "test")
    settings = ({"algorithm": "theta"}, {"algorithm": "mod-theta", "trap_penalty": 0}, {"algorithm": "mod-theta"})
    assert [ws.solve(world, (0, 0), (4, 0), **one).trap_hits for one in settings] == [1, 1, 0]
    corridor = map_from_text(TWO_LANES.replace(", '.....'", ""), "test")
    result = ws.solve(corridor, (0, 0), (4, 0), algorithm="mod-theta")
    assert (result.trap_hits, result.cost) == (1, 4)


def test_a_changed_trap_is_heeded():
    world = map_from_text(TWO_LANES, "test")
    assert ws.solve(world, (0, 0), (4, 0), algorithm="mod-theta").cost > 4
    later = world.changed(traps=Traps(np.array([3]), np.array([[3, 1, 1]])))
    assert ws.solve(later, (0, 0), (4, 0), algorithm="mod-theta").cost == 4


def test_legs_keep_to_their_box_carry_the_tick_and_share_a_recorder():
    world = map_from_text(TWO_LANES, "test")
    query = SearchProblem(
        world, (0, 0), (4, 0), HEURISTICS["auto"], Supply(OPEN_LISTS["auto"], {}, 0), {}, Budget(), True, 0
    )
    lane = (0, 0, 5, 1)
    legs = np.array([(1, 0, *lane, *lane), (0, 4, *lane, *lane)])
    task = StraightLegsTask(replace(query, start=(1, 0)), None, legs, new_recorder(1), trap_penalty=10)
    assert drive(task, query.budget).stop == FOUND
    assert task.refined()[1].tolist() == [1, 0, 4]  # one tick late, it finds the trap idle
    assert task.relaxation.ticks[4] == 5
    recorder = task.search.recorder
    assert recorder.states[: recorder.size[0]].max() == 4
    assert task.work_done() == 7 < recorder.size[0]


@pytest.mark.parametrize(
    ("text", "goal", "name", "obstacle", "cell"),
    [
        ("terrain: ['..', '#.']", (1, 1), "theta", "the wall at (0, 1)", 2),
        ("terrain: ['..', '#.']", (1, 1), "lazy-theta", "the wall at (0, 1)", 2),
        (TWO_LANES, (4, 0), "mod-theta", "the trap at (3, 0), armed at tick 3", 3),
    ],
)
def test_a_refused_line_is_drawn_and_told_with_its_obstacle(text, goal, name, obstacle, cell):
    replay = replay_of(text, goal, name)
    while obstacle not in plain(narrate(replay)):
        assert not replay.at_end
        replay.move_by_line(1)
    figures = replay.trace.view.figures(replay)
    assert figures.badges == [(cell, "x", "trap")]
    assert [len(lines.ends) for lines in figures.lines if lines.tone == "trap"] == [1]
    replay.go_to_step(replay.step)
    assert obstacle in plain(narrate(replay))


@pytest.mark.parametrize(
    ("grid", "too_high"),
    [("square", {"manhattan", "octile", "hex"}), ("hex", {"manhattan", "octile", "hex", "chebyshev"})],
)
def test_a_heuristic_for_lines_is_judged_against_lines(grid, too_high):
    geometry, too_high = ws.Map.from_array([[1]], grid, diagonal=1.4).geometry, too_high | {"alt", "alt-best"}
    assert {one.name for one in HEURISTICS if can_overestimate(ALGORITHMS["theta"], one, geometry)} == too_high


@pytest.mark.parametrize("name", [*FAMILY, "hpt", "mod-hpt"])
@pytest.mark.parametrize("goal", [(9, 4), (4, 9), (9, 8), (9, 1), (7, 7)])
def test_the_walk_takes_diagonals_where_they_are_legal(name, goal):
    for start, end in (((0, 0), goal), (goal, (0, 0))):
        assert ws.solve(ws.Map.from_array(np.ones((10, 10))), start, end, name).steps == max(goal)
        assert ws.solve(ws.Map.from_array(np.ones((10, 10)), moves=4), start, end, name).steps == sum(goal)


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape[2] == 8], ids=shape_name)
@pytest.mark.sampled
def test_no_walk_along_a_line_goes_round_a_corner_that_it_may_cut(shape):
    for seed in range(20):
        problem = random_problem(shape, seed, 9)
        board, world = problem.board, map_of(problem.board)
        for target in board.free_cells:
            if line_cost(board, problem.start, target) < math.inf:
                walk = [world.cell(cell) for cell in walk_along(world, map_numbers(world, problem.start, target))[0]]
                assert not any(after in board.neighbours[cell] for cell, after in zip(walk, walk[2:], strict=False))


def map_numbers(world, *cells):
    return [world.number(cell) for cell in cells]
