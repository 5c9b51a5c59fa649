"""A binary heap behind a ring of stacks, one for each thin band of f.

In A* and Dijkstra a new f lies a little above the lowest, and many are tied. An entry that comes before the top of
its band's stack just goes on top, with no sifting. Others are slipped in a little lower, or else go into the heap. So
the order is exact for all costs.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import lowest_bit, part, u, wide
from wayscope.search.open_lists.entry import NOTHING
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.ranking import LAST_KEY, Key, comes_before, f_of, state_of
from wayscope.world.grid import Floats, Ints

BANDS = 1024
DEEPEST = 8  # an entry that would go under so many goes into the heap
WORD = 32  # bands to a word of `filled`
SLOT = np.dtype([("major", np.int64), ("minor", np.int64), ("below", np.int64)], align=True)
BOTTOM = 0  # the slot under every stack. It holds a key that all others come before

# The places in `StackedHeap.marks`.
LOWEST_BAND, STACKED, FREE_SLOT = range(3)


@part
class StackedHeap(NamedTuple):
    heap: LazyHeap
    slots: NDArray[Any]  # of SLOT. The free ones form a stack too
    tops: Ints  # each band's top slot, at `band % BANDS`
    filled: Ints  # a bit for each band that may have entries
    marks: Ints
    bands_per_f: Floats  # one element

    def push(self, key: Key) -> None:
        band = self.band_of(key)
        place = u(band % BANDS)
        above, below, depth = BOTTOM, self.tops[place], 0
        while comes_before(self.entry(below), key) and depth < DEEPEST:
            above, below, depth = below, self.slots[u(below)]["below"], depth + 1
        if depth == DEEPEST or not 0 <= band - self.marks[LOWEST_BAND] < BANDS:
            self.heap.push(key)
            return
        number = self.take_slot()
        slot = self.slots[u(number)]
        slot["major"], slot["minor"], slot["below"] = key[0], key[1], below
        self.marks[STACKED] += 1
        if depth:
            self.slots[u(above)]["below"] = number
        else:
            self.tops[place] = number
            self.filled[u(band % BANDS // WORD)] |= 1 << (band % WORD)

    def improve(self, key: Key) -> None:
        self.push(key)

    def peek(self) -> int:
        top = self.tops[u(self.first_band() % BANDS)]
        return self.heap.peek() if self.heap_leads(top) else state_of(self.entry(top))

    def pop(self) -> int:
        band = self.first_band()
        place = u(band % BANDS)
        top = self.tops[place]
        if self.heap_leads(top):
            self.marks[LOWEST_BAND] = max(self.marks[LOWEST_BAND], self.band_of(self.heap.entry(1)))
            return self.heap.pop()
        slot = self.slots[u(top)]
        self.tops[place], slot["below"], self.marks[FREE_SLOT] = slot["below"], self.marks[FREE_SLOT], top
        self.marks[LOWEST_BAND] = band
        self.marks[STACKED] -= 1
        return state_of(self.entry(top))

    def first_band(self) -> int:
        """The lowest band that has entries, if any has."""
        band: int = self.marks[LOWEST_BAND]
        while self.tops[u(band % BANDS)] == BOTTOM and self.marks[STACKED]:
            word = u(band % BANDS // WORD)
            self.filled[word] &= ~(1 << (band % WORD))
            later = self.filled[word] >> (band % WORD)
            band += lowest_bit(later) if later else WORD - band % WORD
        return band

    def heap_leads(self, slot: int) -> bool:
        return not self.heap.is_empty() and comes_before(self.heap.entry(1), self.entry(slot))

    def band_of(self, key: Key) -> int:
        return int(f_of(key) * self.bands_per_f[0])

    def entry(self, number: int) -> Key:
        return self.slots[u(number)]["major"], self.slots[u(number)]["minor"]

    def take_slot(self) -> int:
        number: int = self.marks[FREE_SLOT]
        if number == BOTTOM:  # none was given back, so those in use are the first ones
            return wide(self.marks[STACKED] + 1)
        self.marks[FREE_SLOT] = self.slots[u(number)]["below"]
        return number

    def is_empty(self) -> bool:
        return bool(self.marks[STACKED] == 0) and self.heap.is_empty()

    def has_room(self, count: int) -> bool:
        return bool(self.marks[STACKED] + count < len(self.slots)) and self.heap.has_room(count)

    def discarded(self) -> int:
        return NOTHING

    def count_lookup(self) -> None:
        """It counts nothing."""

    def clear(self, f_spread: float) -> None:
        self.heap.clear(f_spread)
        for array in (self.tops, self.filled, self.marks):
            array.fill(0)
        self.bands_per_f[0] = (BANDS - 2) / f_spread

    def grown(self, states: int = 0) -> "StackedHeap":
        return self._replace(heap=self.heap.grown(), slots=np.tile(self.slots, 2))

    def bytes_held(self) -> int:
        return self.heap.bytes_held() + self.slots.nbytes


def empty_stacked_heap(capacity: int = 4096) -> StackedHeap:
    slots = np.empty(capacity, SLOT)
    slots[BOTTOM] = *LAST_KEY, BOTTOM
    tops, filled, marks = (np.zeros(size, np.int64) for size in (BANDS, BANDS // WORD, 3))
    return StackedHeap(empty_heap(capacity), slots, tops, filled, marks, np.ones(1))
