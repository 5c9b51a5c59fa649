"""The queue of breadth-first search and the stack of depth-first search. Neither looks at f."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.search.open_lists.entry import NOTHING
from wayscope.search.ranking import Key, state_of
from wayscope.world.grid import Ints

HEAD, TAIL = 0, 1


@part
class Deque(NamedTuple):
    states: Ints
    ends: Ints
    newest_first: bool

    def push(self, key: Key) -> None:
        self.states[u(self.ends[TAIL])] = state_of(key)
        self.ends[TAIL] += 1

    def improve(self, key: Key) -> None:
        self.push(key)

    def peek(self) -> int:
        place = self.ends[TAIL] - 1 if self.newest_first else self.ends[HEAD]
        return wide(self.states[u(place)])

    def pop(self) -> int:
        state = self.peek()
        if self.newest_first:
            self.ends[TAIL] -= 1
        else:
            self.ends[HEAD] += 1
        return state

    def is_empty(self) -> bool:
        return bool(self.ends[HEAD] == self.ends[TAIL])

    def has_room(self, count: int) -> bool:
        return bool(self.ends[TAIL] + count <= len(self.states))

    def discarded(self) -> int:
        return NOTHING

    def count_lookup(self) -> None:
        """It counts nothing."""

    def clear(self, f_spread: float) -> None:
        self.ends[:] = 0

    def grown(self, states: int = 0) -> "Deque":
        return Deque(np.tile(self.states, 2), self.ends, self.newest_first)

    def bytes_held(self) -> int:
        return self.states.nbytes


def empty_queue() -> Deque:
    return Deque(np.empty(4096, np.int32), np.zeros(2, np.int64), newest_first=False)


def empty_stack() -> Deque:
    return empty_queue()._replace(newest_first=True)
