"""Space-time A* against known answers, and against a plain search over (cell, tick)."""

import heapq
import math
import random
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, map_of, problems, shape_name
from wayscope.base.prose import plain
from wayscope.formats.native.read import map_from_text
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig
from wayscope.world.traps import Traps

CASES = yaml.safe_load((Path(__file__).parent.parent / "cases" / "traps.yaml").read_text())
HUGE = (1009, 1013, 1019, 1021, 1031)


def with_traps(world, traps):
    cells = np.array([world.number(cell) for cell in traps], np.int64)
    return world.changed(traps=Traps().with_timings(cells, np.array([*traps.values()], np.int64).reshape(-1, 3)))


def random_traps(board, seed):
    dice, traps = random.Random(seed), {}
    share = dice.choice((0.2, 0.5, 0.9))
    for cell in board.free_cells:
        if dice.random() < share:
            period = dice.choice((1, 2, 2, 3, 4, 6))
            traps[cell] = period, dice.randint(-3, 7), dice.randint(1, period)
    return traps


def fewest_hits_then_cost(board, traps, start, goal):
    cycle, frontier, settled = math.lcm(*(period for period, _, _ in traps.values())), [(0, 0.0, start, 0)], set()
    while frontier:
        hits, cost, cell, tick = heapq.heappop(frontier)
        if cell == goal:
            return hits, cost
        if (cell, tick % cycle) not in settled:
            settled.add((cell, tick % cycle))
            for other, step in [*board.neighbours[cell].items(), (cell, 1)]:
                period, phase, active = traps.get(other, (1, 0, 0))
                heapq.heappush(frontier, (hits + ((tick + 1 - phase) % period < active), cost + step, other, tick + 1))
    return None, None


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_answers(case):
    world = map_from_text(yaml.safe_dump(case["map"]))
    for algorithm in {"astar", "spacetime"} & set(case):
        result = ws.solve(world, case["start"], case["goal"], algorithm)
        assert {key: getattr(result, key) for key in case[algorithm]} == pytest.approx(case[algorithm])


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=25)
@given(data=st.data(), seed=st.integers(0, 999))
@pytest.mark.sampled
def test_it_equals_a_plain_search(shape, data, seed):
    problem = data.draw(problems((shape,), 8))
    traps = random_traps(problem.board, seed)
    result = ws.solve(with_traps(map_of(problem.board), traps), problem.start, problem.goal, "spacetime")
    expected = fewest_hits_then_cost(problem.board, traps, problem.start, problem.goal)
    assert (result.trap_hits, result.cost) == pytest.approx(expected)
    assert (result.status, result.optimal) == (("no_path", False) if expected[0] is None else ("found", True))


@settings(max_examples=25)
@given(problems(longest_side=5), st.integers(0, 999))
def test_the_top_of_the_open_list_is_expanded_next(problem, seed):
    world = with_traps(map_of(problem.board), random_traps(problem.board, seed))
    trace = find_route(world, problem.start, problem.goal, SolverConfig("spacetime"), record=True).trace
    replay = Replay(trace)
    for step in range(trace.steps):
        replay.go_to_step(step)
        assert trace.notes[trace.view.open_list(replay, 1)[1][0]] == trace.notes[trace.step_ends[step]]
        assert "{" not in plain(narrate(replay))


@pytest.mark.parametrize(
    ("gate", "hits"),
    [([(1, 0, 1)], 1), ([(2, 0, 1), (2, 0, 1)], 1), ([(5, 0, 4)], 0), ([(1009, 0, 1009)], 1)],
    ids=["always armed", "a pair that cannot both be passed", "worth a wait", "armed for its whole period"],
)
def test_huge_periods_elsewhere_do_not_make_it_search_for_ever(gate, hits):
    costs = np.ones((9, 30))
    costs[:, 20:22], costs[4] = 0, 1
    traps = {(20 + place, 4): timing for place, timing in enumerate(gate)}
    traps |= {(place * 3, 0): (period, 0, 1) for place, period in enumerate(HUGE)}
    result = ws.solve(with_traps(ws.Map.from_array(costs), traps), (0, 4), (29, 4), "spacetime")
    assert result.trap_hits == hits and result.expanded < 5000


def test_a_goal_that_is_walled_off_is_found_out_at_once():
    world = with_traps(ws.Map.from_array([[1] * 5 + [0, 1]]), {(x, 0): (HUGE[x], 0, 1) for x in range(5)})
    result = ws.solve(world, (0, 0), (6, 0), "spacetime")
    assert (result.status, result.expanded) == ("no_path", 0)


def test_a_wait_too_long_for_the_memory_budget_gives_up():
    world = with_traps(ws.Map.from_array([[1, 1, 1]]), {(1, 0): (10**9, 0, 10**9 - 1)})
    result = find_route(world, (0, 0), (2, 0), SolverConfig("spacetime"), Budget(memory=8 << 20))
    assert (result.status, result.reason) == ("gave_up", "the memory budget of 8 MB ran out")
