"""The engine's own binary heap. It counts nothing, and leaves an improved entry's old copy for the loop to skip."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.search.open_lists.entry import NOTHING
from wayscope.search.ranking import Key, comes_before, state_of
from wayscope.world.grid import Ints


@part
class LazyHeap(NamedTuple):
    """The root is entry 1, and the children of entry i are 2i and 2i + 1."""

    majors: Ints
    minors: Ints
    size: Ints  # one element, so that a kernel can change it

    def push(self, key: Key) -> None:
        self.size[0] += 1
        self.rise(self.size[0], key)

    def improve(self, key: Key) -> None:
        """A second copy is quicker than keeping track of where the first one is."""
        self.push(key)

    def peek(self) -> int:
        return state_of(self.entry(1))

    def pop(self) -> int:
        best, last = self.peek(), self.size[0]
        self.size[0] = last - 1
        # The last entry nearly always belongs near the bottom: sink the hole to a leaf first, then let it rise.
        hole = 1
        while 2 * hole < last:
            child = 2 * hole + comes_before(self.entry(2 * hole + 1), self.entry(2 * hole))
            self.put(hole, self.entry(child))
            hole = child
        self.rise(hole, self.entry(last))
        return best

    def rise(self, hole: int, key: Key) -> None:
        while hole > 1 and comes_before(key, self.entry(hole >> 1)):
            self.put(hole, self.entry(hole >> 1))
            hole >>= 1
        self.put(hole, key)

    def entry(self, place: int) -> Key:
        return self.majors[u(place)], self.minors[u(place)]

    def put(self, place: int, key: Key) -> None:
        self.majors[u(place)], self.minors[u(place)] = key

    def is_empty(self) -> bool:
        return bool(self.size[0] == 0)

    def has_room(self, count: int) -> bool:
        return bool(self.size[0] + count < len(self.majors))

    def discarded(self) -> int:
        return NOTHING

    def count_lookup(self) -> None:
        """It counts nothing."""

    def clear(self, f_spread: float) -> None:
        self.size[0] = 0

    def grown(self, states: int = 0) -> "LazyHeap":
        return LazyHeap(np.tile(self.majors, 2), np.tile(self.minors, 2), self.size)

    def bytes_held(self) -> int:
        return self.majors.nbytes + self.minors.nbytes


def empty_heap(capacity: int = 4096) -> LazyHeap:
    return LazyHeap(np.empty(capacity, np.int64), np.empty(capacity, np.int64), np.zeros(1, np.int64))
