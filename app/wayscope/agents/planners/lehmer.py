"""Lehmer's random numbers: small enough to run inside a kernel, and the same on every machine."""

import numpy as np

from wayscope.base.compiled import helper, wide
from wayscope.world.grid import Ints

PRIME, MULTIPLIER = 2**31 - 1, 48271


def seeded_dice(seed: int) -> Ints:
    """The state is an array of one element, so that a kernel can change it."""
    return np.random.default_rng(seed).integers(1, PRIME, 1)


@helper
def roll(dice: Ints, sides: int) -> int:
    dice[0] = dice[0] * MULTIPLIER % PRIME
    return wide(dice[0] % sides)
