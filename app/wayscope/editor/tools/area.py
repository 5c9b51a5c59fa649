"""A selected part of the map."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import Cell, Ints

Mask = NDArray[np.bool_]
Combining = Literal["replace", "add", "subtract"]


class Box(NamedTuple):
    """A block of columns and rows. It may reach beyond the map."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def between(cls, corner: Cell, opposite: Cell) -> "Box":
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
        return cls(left, top, right - left + 1, bottom - top + 1)

    @property
    def right(self) -> int:
        """The first column past it."""
        return self.left + self.width

    @property
    def bottom(self) -> int:
        """The first row past it."""
        return self.top + self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The slices that cut this box out of a layer indexed [y, x]."""
        rows = slice(max(self.top, 0), max(self.top + self.height, 0))
        return rows, slice(max(self.left, 0), max(self.left + self.width, 0))

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.left < self.width and 0 <= cell[1] - self.top < self.height

    def cut_from(self, layer: Ints) -> Ints:
        """A copy of this part of a layer, with zeros where the layer has nothing."""
        block, part = np.zeros((self.height, self.width), layer.dtype), layer[self.slices]
        block[Box(max(-self.left, 0), max(-self.top, 0), part.shape[1], part.shape[0]).slices] = part
        return block


@dataclass(frozen=True, eq=False)
class Area:
    """A set of at least one cell. `Area.of` gives None for an empty mask."""

    mask: Mask  # [y, x], as large as the map

    @classmethod
    def of(cls, mask: Mask) -> "Area | None":
        return cls(mask) if mask.any() else None

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def box(self) -> Box:
        rows = np.flatnonzero(self.mask.any(axis=1))
        columns = np.flatnonzero(self.mask[rows[0] : rows[-1] + 1].any(axis=0))
        return Box.between((int(columns[0]), int(rows[0])), (int(columns[-1]), int(rows[-1])))

    @property
    def cells(self) -> Ints:
        return np.flatnonzero(self.mask)

    def contains(self, cell: Cell) -> bool:
        return self.box.contains(cell) and bool(self.mask[cell[1], cell[0]])


def combined(area: Area | None, box: Box, how: Combining, shape: tuple[int, ...]) -> Area | None:
    mask = area.mask.copy() if area and how != "replace" else np.zeros(shape, bool)
    mask[box.slices] = how != "subtract"
    return Area.of(mask)
