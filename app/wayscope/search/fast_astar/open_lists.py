"""The fast path's open lists. A key is how far f has risen since the last pop, and the cell."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import lowest_bit, part, u, wide
from wayscope.base.compiled.helpers import Registers, new_registers
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.open_lists.stacked_heap import DEEPEST
from wayscope.search.ranking import STATE_BITS, Key
from wayscope.world.grid import Ints

# The open list for 4 moves of one cost. Only two values of f can be open at once, and each has a stack.

NOW, LATER = range(2)  # the places in `TwoStacks.marks` of the stacks' heights


@part
class TwoStacks(NamedTuple):
    now: Ints
    later: Ints
    marks: Registers

    def push(self, key: Key) -> None:
        rise, cell = key
        if rise == 0:
            self.now[u(self.marks[NOW])] = cell
            self.marks[NOW] += 1
        else:
            self.marks[LATER] += 1
            self.later[u(self.marks[LATER] - 1)] = cell

    def pop(self) -> int:
        if self.marks[NOW] == 0:
            for place in range(self.marks[LATER]):
                self.now[u(place)] = self.later[u(place)]
            self.marks[NOW], self.marks[LATER] = self.marks[LATER], 0
        self.marks[NOW] -= 1
        return wide(self.now[u(self.marks[NOW])])

    def is_empty(self) -> bool:
        return bool(self.marks[NOW] + self.marks[LATER] == 0)

    def has_room(self, count: int) -> bool:
        return True

    def clear(self, f_spread: int) -> None:
        self.marks.fill(0)

    def with_marks(self, marks: Registers) -> "TwoStacks":
        return TwoStacks(self.now, self.later, marks)

    def grown(self) -> "TwoStacks":
        return self

    def bytes_held(self) -> int:
        return int(self.marks[NOW] + self.marks[LATER]) * self.now.itemsize


def two_stacks(cells: int) -> TwoStacks:
    """No cell is pushed twice with one f, so the stacks never overflow. Memory that is not touched is not spent."""
    return TwoStacks(np.empty(cells, np.int32), np.empty(cells, np.int32), new_registers())


# The open list for small whole costs (Dial 1969): a ring of stacks, one for each value that f can have just now.

STACKS = 32
LOWEST, SIZE = range(2)  # the places in `Dial.marks`


@part
class Dial(NamedTuple):
    cells: Ints  # cells[stack, height]. Any one stack has room for all entries
    heights: Ints
    marks: Registers

    def push(self, key: Key) -> None:
        rise, cell = key
        stack = u((self.marks[LOWEST] + rise) & (STACKS - 1))
        height = self.heights[stack]
        self.cells[stack, u(height)], self.heights[stack] = cell, height + 1
        self.marks[SIZE] += 1

    def pop(self) -> int:
        while self.heights[u(self.marks[LOWEST])] == 0:
            self.marks[LOWEST] = (self.marks[LOWEST] + 1) & (STACKS - 1)
        stack = u(self.marks[LOWEST])
        height = self.heights[stack] = self.heights[stack] - 1
        self.marks[SIZE] -= 1
        return wide(self.cells[stack, u(height)])

    def is_empty(self) -> bool:
        return bool(self.marks[SIZE] == 0)

    def has_room(self, count: int) -> bool:
        return bool(self.marks[SIZE] + count <= self.cells.shape[1])

    def clear(self, f_spread: int) -> None:
        self.heights.fill(0)
        self.marks.fill(0)

    def with_marks(self, marks: Registers) -> "Dial":
        return Dial(self.cells, self.heights, marks)

    def grown(self) -> "Dial":
        return self._replace(cells=np.tile(self.cells, 2))

    def bytes_held(self) -> int:
        return self.cells.nbytes


def dial(_cells: int) -> Dial:
    # Stacks a power of two apart would crowd each other out of the processor's cache.
    return Dial(np.empty((STACKS, 4000), np.int32), np.zeros(STACKS, np.int64), new_registers())


# The open list for any whole costs: a ring of stacks, one for each thin band of f.
#
# A new f lies a little above the lowest, and most bands hold one value, so an entry nearly always comes before the top
# of its band's stack, and just goes on top. Others are slipped in a little lower, or else go into a heap. So the order
# is exact for all costs.
# Of entries with one f the newest comes first: those in the heap are newer than those in the stack.
#
# It is `open_lists/stacked_heap.py` over again for keys in whole numbers, and is kept apart for speed.

BANDS = 4096
WORD_BITS, WORD_MASK = 6, 63  # a word of `filled` stands for 64 bands
SLOT = np.dtype([("f", np.int64), ("cell", np.int32), ("below", np.int32)], align=True)
BOTTOM = 0  # the slot under every stack. Its f is above all others

# The places in `Bands.marks`.
LAST_F, SHIFT, STACKED, HEAPED, FREE_SLOT, EVER_HEAPED = range(6)
MOST_HEAPED = 2**30


@part
class Bands(NamedTuple):
    slots: NDArray[Any]  # of SLOT. The free ones form a stack too
    tops: Ints  # each band's top slot, at `band`
    filled: Ints  # a bit for each band that may have entries
    heap: LazyHeap
    marks: Registers

    def clear(self, f_spread: int) -> None:
        self.tops.fill(BOTTOM)
        self.filled.fill(0)
        self.marks.fill(0)
        self.heap.clear(f_spread)
        while f_spread >> self.marks[SHIFT] > BANDS - 2:
            self.marks[SHIFT] += 1

    def push(self, key: Key) -> None:
        f, cell = self.marks[LAST_F] + key[0], key[1]
        place = self.band_of(f)
        above, below, depth = BOTTOM, wide(self.tops[u(place)]), 0
        while f > self.slots[u(below)]["f"] and depth < DEEPEST:
            above, below, depth = below, wide(self.slots[u(below)]["below"]), depth + 1
        if depth == DEEPEST or self.may_tie_with_heap(f, place):
            self.marks[EVER_HEAPED] += 1
            self.heap.push((f, (MOST_HEAPED - self.marks[EVER_HEAPED]) << STATE_BITS | cell))
            self.marks[HEAPED] += 1
            return
        number = self.take_slot()
        slot = self.slots[u(number)]
        slot["f"], slot["cell"], slot["below"] = f, cell, below
        if depth:
            self.slots[u(above)]["below"] = number
        else:
            self.tops[u(place)] = number
        self.filled[u(place >> WORD_BITS)] |= np.int64(1) << (place & WORD_MASK)

    def pop(self) -> int:
        band = self.band_of(self.marks[LAST_F])
        while self.tops[u(band)] == BOTTOM and self.marks[STACKED]:
            word = u(band >> WORD_BITS)
            self.filled[word] &= ~(np.int64(1) << (band & WORD_MASK))
            later = self.filled[word] >> (band & WORD_MASK)
            band = (band + lowest_bit(later) if later else (band | WORD_MASK) + 1) & (BANDS - 1)
        top = wide(self.tops[u(band)])
        slot = self.slots[u(top)]
        if self.marks[HEAPED] and self.heap.entry(1)[0] <= slot["f"]:
            self.marks[LAST_F] = self.heap.entry(1)[0]
            self.marks[HEAPED] -= 1
            return self.heap.pop()
        self.tops[u(band)], slot["below"] = slot["below"], self.marks[FREE_SLOT]
        self.marks[LAST_F], self.marks[FREE_SLOT] = slot["f"], top
        self.marks[STACKED] -= 1
        return wide(slot["cell"])

    def may_tie_with_heap(self, f: int, band: int) -> bool:
        """In any band but the lowest, whatever sent an equal entry to the heap is still on the stack."""
        return bool(band == self.band_of(self.marks[LAST_F]) and self.marks[HEAPED] and self.heap.entry(1)[0] <= f)

    def band_of(self, f: int) -> int:
        return wide(f >> self.marks[SHIFT] & (BANDS - 1))

    def take_slot(self) -> int:
        self.marks[STACKED] += 1
        number: int = self.marks[FREE_SLOT]
        if number == BOTTOM:  # none was given back, so those in use are the first ones
            return wide(self.marks[STACKED])
        self.marks[FREE_SLOT] = self.slots[u(number)]["below"]
        return number

    def is_empty(self) -> bool:
        return bool(self.marks[STACKED] + self.marks[HEAPED] == 0)

    def has_room(self, count: int) -> bool:
        """The heap is as large as the slots."""
        return bool(self.marks[STACKED] + self.marks[HEAPED] + count < len(self.slots))

    def with_marks(self, marks: Registers) -> "Bands":
        return Bands(self.slots, self.tops, self.filled, self.heap, marks)

    def grown(self) -> "Bands":
        return self._replace(slots=np.tile(self.slots, 2), heap=self.heap.grown())

    def bytes_held(self) -> int:
        return self.slots.nbytes + self.heap.bytes_held()


def bands(_cells: int, capacity: int = 4096) -> Bands:
    slots = np.zeros(capacity, SLOT)
    slots[BOTTOM]["f"] = np.iinfo(np.int64).max
    tops, filled = np.zeros(BANDS, np.int32), np.zeros(BANDS >> WORD_BITS, np.int64)
    return Bands(slots, tops, filled, empty_heap(capacity), new_registers())


Stacks = TwoStacks | Dial | Bands
StackMaker = Callable[[int], Stacks]  # given the number of cells


def fastest_for(f_spread: int, two_levels: bool, narrow: bool) -> StackMaker:
    """With `two_levels`, a move adds to f either nothing or `f_spread`."""
    return two_stacks if two_levels else dial if narrow and f_spread < STACKS else bands
