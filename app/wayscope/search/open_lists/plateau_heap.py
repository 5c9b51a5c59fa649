"""A binary heap with a shortcut for the cells that are tied at the current f.

A* opens many cells with the same f as the one being expanded. They are nearer the goal, so with the `low-h` rule
they come out next: a small sorted stack serves them without sifting. The order is exactly the heap's.
"""

from typing import NamedTuple

import numpy as np

from wayscope.search.compiled import part
from wayscope.search.open_lists.binary_heap import BinaryHeap, empty_heap
from wayscope.search.ranking import NOISE_BITS, Key, comes_before, state_of
from wayscope.world.grid import Ints


@part
class PlateauHeap(NamedTuple):
    heap: BinaryHeap
    plateau: BinaryHeap  # used as a plain array: sorted, with the best entry last
    level: Ints  # one element: the f of the entry that last left the heap

    def push(self, key: Key) -> None:
        if key[0] >> NOISE_BITS != self.level[0]:
            self.heap.push(key)
            return
        self.plateau.size[0] += 1
        hole = self.plateau.size[0]
        while hole > 1 and comes_before(self.plateau.entry(hole - 1), key):
            self.plateau.put(hole, self.plateau.entry(hole - 1))
            hole -= 1
        self.plateau.put(hole, key)

    def improve(self, key: Key) -> None:
        self.push(key)

    def peek(self) -> int:
        return state_of(self.plateau.entry(self.plateau.size[0])) if self.plateau_leads() else self.heap.peek()

    def pop(self) -> int:
        if self.plateau_leads():
            self.plateau.size[0] -= 1
            return state_of(self.plateau.entry(self.plateau.size[0] + 1))
        self.level[0] = self.heap.entry(1)[0] >> NOISE_BITS
        return self.heap.pop()

    def plateau_leads(self) -> bool:
        last = self.plateau.size[0]
        return bool(last > 0 and (self.heap.is_empty() or comes_before(self.plateau.entry(last), self.heap.entry(1))))

    def is_empty(self) -> bool:
        return self.heap.is_empty() and self.plateau.is_empty()

    def has_room(self, count: int) -> bool:
        return self.heap.has_room(count) and self.plateau.has_room(count)

    def clear(self) -> None:
        self.heap.clear()
        self.plateau.clear()
        self.level[0] = -1

    def grown(self) -> "PlateauHeap":
        return PlateauHeap(self.heap.grown(), self.plateau.grown(), self.level)

    def bytes_held(self) -> int:
        return self.heap.bytes_held() + self.plateau.bytes_held()


def empty_plateau_heap() -> PlateauHeap:
    return PlateauHeap(empty_heap(), empty_heap(), np.full(1, -1))
