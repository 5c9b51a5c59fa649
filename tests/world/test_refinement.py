"""Random resources keep to the thesis's ranges, in each of its scenarios."""

from dataclasses import replace

import numpy as np
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.world.agent import Agent
from wayscope.world.map import Map
from wayscope.world.resources.random import SCENARIOS, refined, with_new_rates

FREE = np.random.default_rng(1).random((9, 12)) < 0.7
PLAIN = Map.from_array(FREE)


def charges_of(resource):
    return [resource.charges[number] for number in range(1, len(resource.charges))]


@pytest.mark.parametrize("number", range(1, 13))
def test_a_scenario_is_what_the_thesis_calls_it(number):
    world = refined(PLAIN, **SCENARIOS[number], seed=number)
    assert len(world.resources) == (1 if number % 2 else 3)
    assert world.changed(resources=()) == PLAIN
    for resource in world.resources:
        assert np.array_equal(resource.cells > 0, FREE)
        assert resource.dependent == (number in (5, 6, 11, 12))
        assert resource.periods == ({4} if number >= 7 else set())
        assert 0.1 <= resource.rate[0] <= 1
        for charge in charges_of(resource):
            amounts, chances = (np.array(side) for side in zip(*charge, strict=True))
            assert set(amounts.ravel()) <= set(range(1, 11))
            assert (chances > 0).all() and (chances.sum(axis=0) <= 1).all()
            assert (chances == 1).all() == (number in (1, 2, 7, 8))


@pytest.mark.parametrize("recipe", [{"outcomes": 64}, {"dependent": True}, {"risk": True}])
def test_what_implies_chances(recipe):
    for charge in charges_of(refined(PLAIN, **recipe).resources[0]):
        assert len(charge) == recipe.get("outcomes", 1)
        assert 0 < sum(outcome.chance[0] for outcome in charge) < 1


def test_the_seed_decides():
    assert refined(PLAIN, seed=3) == refined(PLAIN, seed=3) != refined(PLAIN, seed=4)


def test_a_map_of_walls_gets_no_charges():
    assert not refined(Map.from_array([[0, 0]])).resources[0].cells.any()


def test_own_rates_go_with_their_resources():
    world = refined(Map.from_array([[1, 1]]), resources=2)
    world = world.changed(agents=(Agent("Ada", (0, 0), (1, 0), rates={"R1": (2.0,), "r2": (3.0,)}),))
    assert refined(world).agents[0].rates == {"R1": (2.0,)}


def test_new_rates_change_nothing_else():
    first, second = refined(PLAIN, resources=2).resources
    world = PLAIN.changed(resources=(first, replace(second, rate=(5.0, 7.0))))
    drawn = with_new_rates(world, 9)
    assert drawn == with_new_rates(world, 9) != with_new_rates(world, 10)
    for old, new in zip(world.resources, drawn.resources, strict=True):
        assert replace(new, rate=old.rate) == old
        assert len(new.rate) == len(old.rate) and all(0.1 <= rate <= 1 for rate in new.rate)


@pytest.mark.parametrize(("what", "count"), [("resources", 0), ("resources", 17), ("outcomes", 0), ("outcomes", 65)])
def test_counts_out_of_range_are_refused(what, count):
    with pytest.raises(WayscopeError, match=f"the number of {what} must be from 1 to .*, not {count}"):
        refined(PLAIN, **{what: count})
