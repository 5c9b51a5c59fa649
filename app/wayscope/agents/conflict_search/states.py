"""The (cell, tick) states that one agent's search has reached, in a hash table."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, u, wide
from wayscope.world.grid import Ints

NO_STATE = -1
CELL, TICK, ARRIVED, COST, PENALTY, PARENT, SLOT, KEY = range(8)
BYTES_A_STATE = 8 * (KEY + 1) + 8 + 16  # its row, its two slots, and its entry in the heap
SCATTER = 1_327_217_885  # 2^31 over the golden ratio


class States(NamedTuple):
    """A better way to a state gets a new row, and takes over the old one's slot."""

    rows: Ints
    slots: Ints  # a row or NO_STATE. Their number is a power of two
    used: Ints  # one element: how many of the rows


def empty_states(capacity: int) -> States:
    rows = np.empty((capacity, KEY + 1), np.int64)
    return States(rows, np.full(2 * capacity, NO_STATE, np.int32), np.zeros(1, np.int64))


@helper
def forget_states(states: States) -> None:
    for state in range(states.used[0]):
        states.slots[states.rows[state, SLOT]] = NO_STATE
    states.used[0] = 0


@helper
def state_key(cell: int, tick: int, arrived: bool) -> int:
    return tick << 32 | cell << 1 | wide(arrived)


@helper
def slot_of(states: States, key: int) -> int:
    """Where the state with this key is, or else where it would go."""
    mask = len(states.slots) - 1
    slot = ((key + (key >> 32) * SCATTER) % 2**31 * SCATTER >> 16) & mask
    while states.slots[u(slot)] != NO_STATE and states.rows[u(states.slots[u(slot)]), KEY] != key:
        slot = (slot + 1) & mask
    return slot
