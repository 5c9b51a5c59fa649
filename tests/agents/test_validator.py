"""The validator finds the same conflicts as a plain check of every pair, and stops a planner that cheats."""

import random
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, shape_name
from tests.support.referee import conflicts_of
from tests.support.reference import Board
from wayscope.agents import runner, validator
from wayscope.agents.context import Solution
from wayscope.agents.plan import Tracks
from wayscope.agents.planners import PLANNERS


def wander(board, dice):
    path = [dice.choice(board.free_cells)]
    for _ in range(dice.randrange(8)):
        path.append(dice.choice([path[-1], *board.neighbours[path[-1]]]))
    return path


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.parametrize("entries_at_once", [validator.ENTRIES_AT_ONCE, 10])
@pytest.mark.sampled
def test_random_walks_have_the_conflicts_that_a_plain_check_finds(shape, entries_at_once, monkeypatch):
    monkeypatch.setattr(validator, "ENTRIES_AT_ONCE", entries_at_once)
    board, dice = Board(((1.0,) * 3,) * 3, *shape), random.Random(1)
    grid = map_of(board).geometry
    for _ in range(30):
        paths = [wander(board, dice) for _ in range(dice.randint(1, 6))]
        leaves = [dice.random() < 0.5 for _ in paths]
        found = validator.find_conflicts(
            ws.Map.from_array([[1]]).changed(geometry=grid), Tracks(list(map(np.array, paths)), np.array(leaves))
        )
        expected = conflicts_of(board, paths, leaves)
        assert found.count == len(expected)
        assert set(map(tuple, found.listed.tolist())) <= set(expected)
        assert set(found.listed[:, 0].tolist()) == {tick for tick, _, _ in expected}


@pytest.mark.parametrize(
    ("routes", "fault"),
    [
        ([[0, 1, 2], [2, 1, 0]], "collide at tick 1"),
        ([[0, 1, 2], [2, 2, 1, 0]], "collide at tick 2"),
        ([[0, 1, 2], [2, 5]], "not every agent arrives"),
        ([[1, 2], [2, 5, 4, 3, 0]], "does not begin on its start"),
    ],
)
def test_a_plan_that_breaks_the_rules_is_never_shown(routes, fault, monkeypatch):
    cheat = replace(PLANNERS["wait"], plan=lambda _: Solution(list(map(np.array, routes))))
    monkeypatch.setattr(runner, "planner_of", lambda _: cheat)
    with pytest.raises(runner.InvalidPlan, match=fault):
        ws.run(ws.Map.from_array(np.ones((2, 3)), moves=4), [((0, 0), (2, 0)), ((2, 0), (0, 0))])
