"""The open list for 4 moves of one cost. Only two values of f can be open at once, and each has a stack."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.base.compiled.registers import Registers, new_registers
from wayscope.search.ranking import Key
from wayscope.world.grid import Ints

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
