"""Whiston's way of making test maps: a plain map is refined into one with random resources."""

import itertools
import string
from dataclasses import replace
from typing import TypedDict

import numpy as np
from numpy.random import Generator

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_OUTCOMES, MAX_RESOURCES
from wayscope.world.map import Map
from wayscope.world.resources.charges import Charge, Charges, Outcome, Timed
from wayscope.world.resources.mentions import with_mentions_moved
from wayscope.world.resources.resource import Resource
from wayscope.world.terrain import WALL_COST

LARGEST_AMOUNT = 10
PERIOD = 4  # of what is timed
SYMBOLS = string.ascii_letters  # cells share one charge a letter, so that the saved file stays readable


class ResourceSpec(TypedDict):
    """The keywords of `refined`, but for the seed."""

    resources: int
    outcomes: int
    risk: bool
    dependent: bool
    timed: bool


# In the thesis's order: constant, then timed; within those certain, independent, dependent; one resource, then three.
SCENARIOS = {
    number: ResourceSpec(resources=resources, outcomes=3 if risk else 1, risk=risk, dependent=dependent, timed=timed)
    for number, (timed, (risk, dependent), resources) in enumerate(
        itertools.product((False, True), ((False, False), (True, False), (True, True)), (1, 3)), 1
    )
}


def refined(
    world: Map,
    *,
    resources: int = 1,
    outcomes: int = 1,
    risk: bool = False,
    dependent: bool = False,
    timed: bool = False,
    seed: int = 0,
) -> Map:
    """`world` with random resources r1, r2, ... in place of its own, and a charge of each on every free cell.

    Several outcomes imply `risk`, since their chances sum to at most 1, and so does `dependent`.
    """
    for what, count, most in (("resources", resources, MAX_RESOURCES), ("outcomes", outcomes, MAX_OUTCOMES)):
        if not 1 <= count <= most:
            raise WayscopeError(f"the number of {what} must be from 1 to {most}, not {count}")
    dice, free = np.random.default_rng(seed), world.costs < WALL_COST
    by_chance, ticks = risk or dependent or outcomes > 1, PERIOD if timed else 1
    draws = min(len(SYMBOLS), max(int(free.sum()), 1))

    def resource(name: str) -> Resource:
        charges = list(dict.fromkeys(_random_charge(dice, outcomes, by_chance, ticks) for _ in range(draws)))
        cells = dice.integers(1, len(charges) + 1, free.shape, np.uint8) * free
        symbols = "." + SYMBOLS[: len(charges)]
        return Resource(name, cells, Charges.of(charges), symbols, _random_rate(dice, 1), dependent)

    names = [f"r{number}" for number in range(1, resources + 1)]
    gone = {one.name: None for one in world.resources if one.name.lower() not in names}
    return with_mentions_moved(world.changed(resources=tuple(map(resource, names))), gone)


def with_new_rates(world: Map, seed: int) -> Map:
    """A timed rate keeps its period, and agents keep their own rates."""
    dice = np.random.default_rng(seed)
    return world.changed(
        resources=tuple(replace(one, rate=_random_rate(dice, len(one.rate))) for one in world.resources)
    )


def _random_charge(dice: Generator, outcomes: int, by_chance: bool, ticks: int) -> Charge:
    amounts = dice.integers(1, LARGEST_AMOUNT + 1, (outcomes, ticks)).astype(float).tolist()
    if not by_chance:
        return tuple(Outcome(tuple(amount)) for amount in amounts)
    chances = zip(*(_random_chances(dice, outcomes) for _ in range(ticks)), strict=True)
    return tuple(Outcome(tuple(amount), chance) for amount, chance in zip(amounts, chances, strict=True))


def _random_chances(dice: Generator, outcomes: int) -> list[float]:
    """Cut a hundred hundredths at random. The piece after the last cut is the chance that nothing happens."""
    cuts = np.sort(dice.choice(np.arange(1, 100), outcomes, replace=False))
    return [int(piece) / 100 for piece in np.diff(cuts, prepend=0)]


def _random_rate(dice: Generator, ticks: int) -> Timed:
    return tuple(int(hundredths) / 100 for hundredths in dice.integers(10, 101, ticks))
