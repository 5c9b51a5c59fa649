"""Resources given as arrays, and rates given to `solve`."""

import pickle

import numpy as np
import pytest

import wayscope as ws
from wayscope.formats.loading import map_from_text, map_to_text

LANE = ws.Map.from_array([[1, 1, 1]])


def along(world, **keywords):
    return ws.solve(world, (0, 0), (world.width - 1, 0), **keywords)


@pytest.mark.parametrize("dependent", [False, True])
@pytest.mark.parametrize("length", [6, 200])
def test_a_route_spends_what_the_arrays_say(length, dependent):
    random = np.random.default_rng(length)
    amounts = random.integers(1, 9, (1, length, 3, 4)) * (random.random((1, length, 3, 1)) < 0.6)
    chances = random.random((1, length, 3, 5)) / 10
    world = ws.Map.from_array(np.ones((1, length))).with_resource("fuel", amounts, chances, dependent=dependent)
    spent, still_to_come = 0, [1, 1, 1]
    for tick in range(1, length):
        for outcome in range(3):
            amount, chance = amounts[0, tick, outcome], chances[0, tick, outcome, tick % 5]
            spent += amount[tick % 4] * chance * still_to_come[outcome]
            if dependent and amount.any():
                still_to_come[outcome] *= 1 - chance
    assert along(world).resources == {"fuel": pytest.approx(spent)}
    assert map_from_text(map_to_text(world)) == world == pickle.loads(pickle.dumps(world))


def test_a_few_different_charges_get_symbols_and_are_written_simply():
    steady, timed, none = [[2, 2], [0, 0]], [[1, 3], [0, 0]], [[0, 0], [0, 0]]
    world = ws.Map.from_array(np.ones((1, 4))).with_resource("toll", [[steady, none, timed, steady]])
    assert map_to_text(world).endswith("      a: {amount: [1, 3]}\n      b: 2\n    cells: |\n      b.ab\n")


def test_a_layer_is_copied_and_replaces_one_of_its_name():
    amounts = np.ones((1, 3))
    world = LANE.with_resource("fuel", 5).with_resource("toll", 0).with_resource("Fuel", amounts)
    amounts *= 9
    assert along(world).resources == {"Fuel": 2, "toll": 0}
    assert along(LANE).resources == {}


def test_rates_override_those_of_the_agent_and_the_map():
    text = map_to_text(LANE.with_resource("fuel", 1, rate=7).with_resource("toll", 10, rate=7))
    world = map_from_text(text + "agents: [{start: [0, 0], goal: [2, 0], rates: {fuel: 2, toll: 3}}]")
    assert ws.solve(world).weighted_cost == 2 + 2 * 2 + 20 * 3
    assert ws.solve(world, rates={"FUEL": [0, 5]}).weighted_cost == 2 + 5 + 20 * 3


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"amounts": [[0, 0, -1]]}, "resource 'fuel': the amount of cell (2, 0) is -1"),
        ({"amounts": [[0, np.inf, 0]]}, "cell (1, 0) is inf"),
        ({"chances": [[[0, 0], [0, np.nan], [0, 0]]]}, "the chance of cell (1, 0), outcome 1 is nan"),
        ({"chances": 30}, "from 0 to 1, not 30"),
        ({"amounts": np.ones((3, 1))}, "for 1 x 3 cells, and the map is 3 x 1"),
        ({"amounts": [1, 2, 3]}, "shaped (3,)"),
        ({"amounts": [[1], [2, 3]]}, "differ in length"),
        ({"amounts": None}, "of numbers"),
        ({"amounts": np.ones((1, 3, 2)), "chances": np.ones((1, 3, 3))}, "2 outcomes, and the chances have 3"),
        ({"amounts": np.ones((1, 3, 65))}, "limit of 64"),
        ({"rate": -1}, "rate must be"),
        ({"rate": [1, [2, 3]]}, "rate must be"),
        ({"dependent": "no"}, "True or False"),
        ({"name": "cost"}, "cannot be called"),
        ({"name": 3}, "must be text"),
    ],
)
def test_a_bad_layer_is_refused_with_its_cause(changes, cause):
    with pytest.raises(ws.WayscopeError) as caught:
        LANE.with_resource(**{"name": "fuel", "amounts": 1} | changes)
    assert cause in str(caught.value)


def test_a_seventeenth_resource_is_refused():
    world = LANE
    for number in range(16):
        world = world.with_resource(f"r{number}", 1)
    with pytest.raises(ws.WayscopeError, match="limit of 16"):
        world.with_resource("one more", 1)


@pytest.mark.parametrize(
    ("rates", "cause"), [({"fule": 1}, "did you mean 'fuel'"), ({"fuel": -1}, "'fuel': rate must"), (2, "a dict")]
)
def test_bad_rates_are_refused(rates, cause):
    with pytest.raises(ws.WayscopeError, match=cause):
        along(LANE.with_resource("fuel", 1), rates=rates)
