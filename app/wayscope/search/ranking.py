"""The order of the open list: by f, then by the tie rule, as a key of two integers.

    major = f (41 bits), the tie's upper 22 bits        minor = the tie's lower 19 bits, the state (32 bits)

The bits of a float that is not negative order as the float does. Dropping the last 22 makes values within about
a relative 1e-9 equal, so rounding noise never decides which cell goes first.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part
from wayscope.base.parameters import AutoFlag, Choice
from wayscope.world.grid import Floats, Ints

Key = tuple[int, int]

NOISE_BITS = 22
TIE_BITS = 41
LOWER_TIE_BITS = TIE_BITS - NOISE_BITS
STATE_BITS = 32
LAST_KEY = (2**63 - 2, 0)  # comes after every real one

LOW_H, FIFO, LIFO = range(3)
TIE = Choice("tie", "Which of two cells with the same f goes first", "lifo", ("low-h", "fifo", "lifo"))
TIE_WORDS = {
    LOW_H: "the lowest h goes first, then the first in reading order (low-h)",
    FIFO: "the oldest goes first (fifo)",
    LIFO: "the newest goes first (lifo)",
}
REOPEN = AutoFlag(
    "reopen", "Open a closed cell again if a cheaper way turns up; auto does where the guarantee needs it"
)

# What to do on meeting a cell that is already open.
IF_CHEAPER, NEVER, ALWAYS = range(3)
CHEAPER = 1 - 1e-9


@helper
def rounded(value: float) -> int:
    return (np.float64(value).view(np.int64) + (1 << (NOISE_BITS - 1))) >> NOISE_BITS  # type: ignore[return-value]


@helper
def comes_before(a: Key, b: Key) -> bool:
    """`a < b`, without a branch for the processor to guess wrong."""
    return a[0] < b[0] + (a[1] < b[1])


@helper
def key_of(f: float, tie: int, state: int) -> Key:
    return rounded(f) << NOISE_BITS | tie >> LOWER_TIE_BITS, (tie & ((1 << LOWER_TIE_BITS) - 1)) << STATE_BITS | state


@helper
def f_of(key: Key) -> float:
    return np.int64(key[0] >> NOISE_BITS << NOISE_BITS).view(np.float64)


@helper
def state_of(key: Key) -> int:
    return key[1] & ((1 << STATE_BITS) - 1)


@part
class Ranking(NamedTuple):
    """f = g_weight · g + h_weight · h. These values are all that tells the best-first algorithms apart."""

    g_weight: float
    h_weight: float
    tie: int
    takes_new_parent: int
    reopens: bool = False

    def key(self, g: float, h: float, state: int, pushes: int) -> Key:
        tie = rounded(h) if self.tie == LOW_H else pushes if self.tie == FIFO else (1 << TIE_BITS) - 1 - pushes
        return key_of(self.g_weight * g + self.h_weight * h, tie, state)

    def prefers(self, new_g: float, old_g: float) -> bool:
        if self.takes_new_parent == IF_CHEAPER:
            return new_g < old_g * CHEAPER
        return self.takes_new_parent == ALWAYS


@part
class ExactRanking(NamedTuple):
    """By g + h with no rounding, and then by state. For costs that serve as bounds, or that are whole numbers."""

    reopens: bool = False

    def key(self, g: float, h: float, state: int, pushes: int) -> Key:
        return np.float64(g + h).view(np.int64), state  # type: ignore[return-value]

    def prefers(self, new_g: float, old_g: float) -> bool:
        return new_g < old_g


def all_rounded(values: Floats) -> Ints:
    return (values.view(np.int64) + (1 << (NOISE_BITS - 1))) >> NOISE_BITS


def lowest_first(ranking: Ranking, g: Floats, h: Floats, states: Ints, when: Ints, count: int) -> Ints:
    """The places of the `count` entries that the open list would give next. `when` orders their pushes."""
    f = all_rounded(ranking.g_weight * g + ranking.h_weight * h)
    tie = all_rounded(h) if ranking.tie == LOW_H else when if ranking.tie == FIFO else -when
    places = np.arange(len(f))
    if len(f) > count:  # sorting a huge open list whole would cost a frame
        last = np.partition(f, count)[count]
        level = places[f == last]
        if len(level) > count:
            level = level[tie[level] <= np.partition(tie[level], count)[count]]
        places = np.concatenate([places[f < last], level])
    return places[np.lexsort((states[places], tie[places], f[places]))][:count]
