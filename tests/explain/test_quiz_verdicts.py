"""The quiz's questions and verdicts."""

import numpy as np
import pytest

import wayscope as ws
from wayscope.base.prose import plain
from wayscope.explain.happenings import expansions
from wayscope.explain.quiz import BY_CHANCE, NO_CHOICE, OVER, Puzzle, puzzle_at
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

ROWS = (".......", "..###..", "....#..", "..###..", ".......")
WORLD = ws.Map.from_array([[np.inf if letter == "#" else 1 for letter in row] for row in ROWS])


def replay_of(method, world=WORLD):
    return Replay(find_route(world, (0, 2), (6, 2), method, record=True).trace)


def puzzle_after(steps, method):
    replay = replay_of(method)
    replay.go_to_step(steps)
    return puzzle_at(WORLD, replay)


@pytest.mark.parametrize("name", [algorithm.name for algorithm in ALGORITHMS])
def test_the_next_cell_is_always_right_and_a_worse_one_is_not(name):
    world = WORLD.with_resource("fuel", np.arange(35).reshape(5, 7) % 3) if ALGORITHMS[name].reads_resources else WORLD
    replay, asked, refused = replay_of(SolverConfig(name), world), 0, 0
    trace = replay.trace
    for step in range(trace.steps):
        replay.go_to_step(step)
        if not isinstance(puzzle := puzzle_at(world, replay), Puzzle):
            assert puzzle == NO_CHOICE
            continue
        asked += 1
        assert puzzle.judge(world.cell(int(trace.states[trace.step_ends[step]]))).is_right
        keys = np.column_stack([-part.values if part.highest_first else part.values for part in puzzle.parts])
        keys, cells = [tuple(key) for key in keys.round(7).tolist()], trace.states[puzzle.entries].tolist()
        for cell in set(cells):
            is_best = any(key == min(keys) for key, one in zip(keys, cells, strict=True) if one == cell)
            assert puzzle.judge(world.cell(cell)).is_right == is_best
            refused += not is_best
    assert asked == len(expansions(trace))
    assert refused


@pytest.mark.parametrize(
    ("cell", "is_right", "words"),
    [
        ((1, 1), True, "f = 6.83, and nothing that is open beats that"),
        ((1, 3), True, "ties, with f = 6.83. The search took (1, 1), by its tie rule: the newest goes first"),
        ((0, 1), False, "is open with f = 7.41, but another has only 6.83"),
        ((2, 2), False, "is closed"),
        ((6, 0), False, "has not been opened"),
        ((4, 2), False, "is a wall"),
    ],
)
def test_a_verdict_says_why(cell, is_right, words):
    verdict = puzzle_after(4, SolverConfig(open_list="binary-heap")).judge(cell)
    assert verdict.is_right == is_right
    assert words in plain(verdict.why)


def test_a_queue_wants_its_oldest_and_a_stack_its_newest():
    queue, stack = puzzle_after(2, SolverConfig("bfs")), puzzle_after(2, SolverConfig("dfs"))
    assert queue.judge((0, 1)).is_right
    assert "joined at expansion 2, but one that joined at expansion 1" in plain(queue.judge((2, 2)).why)
    assert "joined at expansion 1, but one that joined at expansion 2" in plain(stack.judge((1, 3)).why)


def test_a_search_from_both_ends_says_whose_turn_it_is():
    puzzle = puzzle_after(1, SolverConfig("bidirectional"))
    assert "search from the goal" in plain(puzzle.rule)
    assert "open on the other side" in plain(puzzle.judge((1, 2)).why)


def test_it_says_when_no_fair_question_can_be_asked():
    assert puzzle_after(2, SolverConfig(open_list="multiqueue")) == BY_CHANCE
    assert puzzle_after(1000, SolverConfig()) == OVER
