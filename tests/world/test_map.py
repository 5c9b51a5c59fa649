"""Maps made from arrays."""

import math
import pickle
import re

import numpy as np
import pytest

import wayscope as ws


def test_zero_inf_and_false_are_walls():
    assert ws.Map.from_array([[0, 2.5, math.inf]]).costs.tolist() == [[math.inf, 2.5, math.inf]]
    assert ws.Map.from_array([[True], [False]]).costs.tolist() == [[1], [math.inf]]


@pytest.mark.parametrize("different_costs", [3, 52, 53, 2000])
def test_costs_are_kept_exactly_however_many_differ(different_costs):
    costs = np.resize(np.random.default_rng(0).uniform(0.1, 9, different_costs), (40, 50)).T
    world = ws.Map.from_array(costs)
    assert (world.width, world.height) == (40, 50)
    assert np.array_equal(world.costs, costs)
    assert world.cost_range == (costs.min(), costs.max())


def test_a_map_cannot_be_changed_through_its_arrays():
    source = np.ones((2, 2))
    world = ws.Map.from_array(source)
    source[0, 0] = 5
    assert world.costs[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        world.costs[0, 0] = 5


@pytest.mark.usefixtures("compiled_with_all")
def test_a_map_that_was_searched_can_be_sent_to_another_process():
    world = ws.Map.from_array([[1, 2], [0, 3]], "hex")
    cost = ws.solve(world, (0, 0), (1, 1)).cost
    copy = pickle.loads(pickle.dumps(world))
    assert copy == world != ws.Map.from_array([[1, 2], [0, 4]], "hex")
    assert ws.solve(copy, (0, 0), (1, 1)).cost == cost


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([[1, 1, math.nan]], "cell (2, 0) is NaN"),
        ([[1], [-2]], "cell (0, 1) is negative (-2)"),
        ([[-math.inf]], "is negative"),
        ([[1e300]], "is out of range"),
        ([1, 2], "not a 1-D one"),
        ([["a"]], "array of numbers"),
        (None, "array of numbers"),
        ([[1, 2], [3]], "rows differ in length"),
        ([[]], "at least one cell"),
        (np.broadcast_to(1, (4097, 4096)), "past the limit of 16,777,216 cells"),
    ],
)
def test_bad_costs_are_named(costs, message):
    with pytest.raises(ws.WayscopeError, match=re.escape(message)):
        ws.Map.from_array(costs)
