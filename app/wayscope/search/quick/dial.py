"""The open list for small whole costs (Dial 1969): a ring of stacks, one for each value that f can have just now."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.base.compiled.registers import Registers, new_registers
from wayscope.search.ranking import Key
from wayscope.world.grid import Ints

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
