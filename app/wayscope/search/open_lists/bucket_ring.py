"""A ring of buckets for Dijkstra's algorithm (Dial 1969; Dinitz 1978). It sorts nothing.

A bucket is narrower than the cheapest edge, so no state in it can improve another, and they may leave in any order.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.search.open_lists.entry import NOTHING
from wayscope.search.ranking import Key, state_of
from wayscope.world.grid import Ints

JUST_UNDER = 0.99  # of the cheapest edge, which leaves room for rounding
MOST_BUCKETS = 256
ENTRIES, CURRENT = range(2)  # the places in `counts`


@part
class BucketRing(NamedTuple):
    """Its keys are those of `ExactRanking`. Like the heap, it leaves an improved entry's old copy."""

    buckets: Ints  # [bucket, place] is a state
    sizes: Ints  # of the buckets, whose number is a power of two
    counts: Ints
    buckets_a_cost: float

    def push(self, key: Key) -> None:
        bucket = u(wide(np.int64(key[0]).view(np.float64) * self.buckets_a_cost) & len(self.sizes) - 1)
        self.buckets[bucket, u(self.sizes[bucket])] = state_of(key)
        self.sizes[bucket] += 1
        self.counts[ENTRIES] += 1

    def improve(self, key: Key) -> None:
        self.push(key)

    def peek(self) -> int:
        bucket = self.counts[CURRENT]
        while not self.sizes[u(bucket)]:
            bucket = bucket + 1 & len(self.sizes) - 1
        self.counts[CURRENT] = bucket
        return wide(self.buckets[u(bucket), u(self.sizes[u(bucket)] - 1)])

    def pop(self) -> int:
        state = self.peek()
        self.sizes[u(self.counts[CURRENT])] -= 1
        self.counts[ENTRIES] -= 1
        return state

    def is_empty(self) -> bool:
        return bool(self.counts[ENTRIES] == 0)

    def has_room(self, count: int) -> bool:
        return bool(self.counts[ENTRIES] + count <= self.buckets.shape[1])

    def discarded(self) -> int:
        return NOTHING

    def count_lookup(self) -> None:
        """It counts nothing."""

    def clear(self, f_spread: float) -> None:
        self.sizes[:] = 0
        self.counts[:] = 0

    def grown(self, states: int = 0) -> "BucketRing":
        return self._replace(buckets=np.tile(self.buckets, 2))

    def bytes_held(self) -> int:
        return self.buckets.nbytes


def ring_for(cheapest: float, highest: float, sources: Ints) -> BucketRing | None:
    """For edges with costs in this range, holding the `sources`; or None if the range is too wide."""
    width = JUST_UNDER * cheapest
    if highest / width + 2 >= MOST_BUCKETS:
        return None
    count = 1 << int(highest / width + 2).bit_length()
    ring = BucketRing(
        np.empty((count, len(sources) + 4096), np.int32), np.zeros(count, np.int64), np.zeros(2, np.int64), 1 / width
    )
    ring.buckets[0, : len(sources)] = sources
    ring.sizes[0] = ring.counts[ENTRIES] = len(sources)
    return ring
