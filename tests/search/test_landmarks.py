"""The landmark heuristics: their bounds, every algorithm with them, edits, limits, and what they show."""

import math
import random
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import map_of, problems
from tests.support.reference import least_costs
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.driver import Budget
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.problem import RepairMemory
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

ALT, AUTO = HEURISTICS["alt"], HEURISTICS["auto"]
BOTH = st.sampled_from(["alt", "alt-best"])
ROUNDING = 1 + 1e-9


def hairpin() -> ws.Map:
    """(0, 0) and (0, 8) are 8 apart, with a wall between them that is open only at the far end."""
    free = np.ones((9, 20), bool)
    free[4, :-1] = False
    return ws.Map.from_array(free)


@settings(max_examples=60)
@given(problems())
def test_it_is_admissible_and_consistent_both_ways_and_no_lower_than_the_distance(problem):
    board, world, end = problem.board, map_of(problem.board), problem.goal
    toward, away, distance = ALT.toward(world, end), ALT.away_from(world, end), AUTO.toward(world, end)
    assert toward.estimate(world.number(end)) == away.estimate(world.number(end)) == 0
    for cell, least in least_costs(board, end).items():
        assert distance.estimate(world.number(cell)) <= away.estimate(world.number(cell)) <= least * ROUNDING
        assert distance.estimate(world.number(cell)) <= toward.estimate(world.number(cell))
        for other in board.neighbours[cell]:
            move = board.route_cost([cell, other])
            assert toward.estimate(world.number(cell)) <= (move + toward.estimate(world.number(other))) * ROUNDING
            assert away.estimate(world.number(other)) <= (move + away.estimate(world.number(cell))) * ROUNDING


def test_each_region_has_landmarks_of_its_own():
    world = ws.Map.from_array([[1, 5, 2, 7], [0, 0, 0, 0], [3, 1, 9, 4]])
    assert ALT.toward(world, (3, 0)).estimate(0) == pytest.approx(14)
    assert ALT.toward(world, (0, 2)).estimate(world.number((3, 2))) == pytest.approx(13)
    assert ws.solve(world, (0, 0), (3, 2), heuristic="alt-best").status == "no_path"


@pytest.mark.parametrize("algorithm", ["astar", "bidirectional", "idastar", "dstar-lite", "hpa"])
@settings(max_examples=40)
@given(problem=problems(longest_side=12), heuristic=BOTH, count=st.sampled_from([1, 3, 64]))
@pytest.mark.sampled
@pytest.mark.usefixtures("compiled_with_all")
@pytest.mark.slow
def test_searches_keep_their_guarantees(algorithm, problem, heuristic, count):
    least = least_costs(problem.board, problem.start).get(problem.goal)
    params = {"landmarks": count} | ({"cluster": 3} if algorithm == "hpa" else {})
    result = problem.solve(SolverConfig(algorithm, heuristic, params=params))
    assert result.status == ("no_path" if least is None else "found")
    assert result.optimal == (least is not None and algorithm != "hpa")
    assert not result.optimal or result.cost == pytest.approx(least)


@pytest.mark.parametrize("algorithm", [one.name for one in ALGORITHMS if one.repairs])
@settings(max_examples=30)
@given(problem=problems(longest_side=8), heuristic=BOTH, seed=st.integers(0, 2**32))
@pytest.mark.usefixtures("compiled_with_all")
@pytest.mark.sampled
@pytest.mark.slow
def test_a_repair_is_right_after_the_landmarks_have_moved(algorithm, problem, heuristic, seed):
    memory, dice, costs = RepairMemory(), random.Random(seed), [list(row) for row in problem.board.costs]
    for edit in range(6):
        result = find_route(
            map_of(problem.board), problem.start, problem.goal, SolverConfig(algorithm, heuristic), memory=memory
        )
        assert result.cost == pytest.approx(least_costs(problem.board, problem.start).get(problem.goal))
        assert memory.was_used == (edit > 0)
        if ALGORITHMS[algorithm].follows_agent:
            problem = replace(problem, start=dice.choice(problem.board.free_cells))
        for x, y in [(dice.randrange(len(costs[0])), dice.randrange(len(costs))) for _ in range(dice.randrange(5))]:
            if (x, y) not in (problem.start, problem.goal):
                costs[y][x] = dice.choice((math.inf, 1.0, 7.0, 0.3))
        problem = replace(problem, board=replace(problem.board, costs=tuple(map(tuple, costs))))


def test_they_save_work_behind_a_wall_and_are_dropped_with_it():
    world = hairpin()
    plain, guided = (ws.solve(world, (0, 0), (0, 8), heuristic=name) for name in ("auto", "alt"))
    assert guided.cost == pytest.approx(plain.cost) and guided.expanded < plain.expanded / 2
    opened = world.with_kinds(np.array([world.number((0, 4))]), world.kinds[0, 0])
    assert ALT.toward(opened, (0, 8)).estimate(0) == 8


def test_the_answer_does_not_depend_on_what_was_asked_before():
    def expanded(world, count):
        return ws.solve(world, (5, 1), (9, 7), heuristic="alt", landmarks=count).expanded

    world = hairpin()
    assert [expanded(world, count) for count in (2, 16, 1, 2)] == [expanded(hairpin(), n) for n in (2, 16, 1, 2)]


def test_placing_them_keeps_to_the_budget():
    world, cancel = ws.Map.from_array(np.ones((128, 128))), threading.Event()
    cancel.set()
    reasons = [
        find_route(world, (0, 0), (1, 1), SolverConfig(heuristic="alt"), budget).reason
        for budget in (Budget(memory=1 << 20), Budget(seconds=1e-9), Budget(cancel=cancel))
    ]
    assert reasons == [
        "the memory budget of 1 MB ran out: the landmarks need 2 MB, so set landmarks to 4",
        "the time limit of 1e-09 s ran out",
        "cancelled",
    ]
    assert find_route(
        world, (0, 0), (1, 1), SolverConfig(None, "alt", None, {"landmarks": 4}), Budget(memory=1 << 20)
    ).optimal


@pytest.mark.parametrize(
    ("algorithm", "settings", "message"),
    [
        ("dstar-lite", {"heuristic": "alt", "sight": 2}, "which fog hides: use the heuristic auto"),
        ("rtaa", {"heuristic": "alt-best", "sight": 2}, "which fog hides: use the heuristic auto"),
        ("astar", {"heuristic": "alt", "landmarks": 65}, "landmarks .* 1 to 64"),
        ("astar", {"landmarks": 4}, "landmarks is a parameter of the heuristic alt"),
    ],
)
def test_what_cannot_work_is_refused(algorithm, settings, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.solve(hairpin(), (0, 0), (0, 8), algorithm, **settings)


@pytest.mark.parametrize("algorithm", ["astar", "bidirectional"])
@pytest.mark.parametrize(("heuristic", "shown"), [("alt", 3), ("alt-best", 1)])
@pytest.mark.usefixtures("compiled_with_all")
def test_the_landmark_that_gives_h_stands_out(algorithm, heuristic, shown):
    world = hairpin()
    trace = find_route(
        world, (0, 0), (0, 8), SolverConfig(algorithm, heuristic, params={"landmarks": 3}), record=True
    ).trace
    replay = Replay(trace)
    for step in (1, 2):  # one from each end, if it has two
        replay.go_to_step(step)
        badges, (label, value) = trace.view.figures(replay).badges, trace.view.facts(replay)[-1]
        assert [icon for _, icon, _ in badges] == ["map-pin"] * (shown - 1) + ["star"]
        assert label == f"h by landmark {world.cell(badges[-1][0])}"
        assert float(value.partition(",")[0]) == pytest.approx(trace.h[replay.current_event], abs=0.01)


@pytest.mark.parametrize(
    ("algorithm", "heuristic"),
    [("bidirectional", "auto"), ("idastar", "auto"), ("astar", "alt"), ("astar", "alt-best")],
)
def test_published_lengths(shared_data, algorithm, heuristic):
    world = ws.load(shared_data / "movingai" / "arena.map")
    rows = [line.split() for line in (shared_data / "movingai" / "arena.map.scen").read_text().splitlines()[1::8]]
    for *_, x, y, goal_x, goal_y, length in rows:
        result = ws.solve(world, (int(x), int(y)), (int(goal_x), int(goal_y)), algorithm, heuristic=heuristic)
        assert result.cost == pytest.approx(float(length), abs=1e-3)
