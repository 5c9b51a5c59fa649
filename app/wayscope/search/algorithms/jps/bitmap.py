"""The walls as one long string of bits, so that a single read looks along 64 cells.

The string holds the rows, then the columns, then all of that backward. So whichever way a scan runs on the map, it runs
up the string. Rows and columns are those of the axial coordinates (q, r), and all that is off the map is wall.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import helper, kernel, part, u, unsigned, wide
from wayscope.search.space.grid import coordinates_of
from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.grid_names import CORNERS
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

WORD = 64
GAP = 4  # walls between two lines. On a staggered map each line begins a cell before or after the last
NEVER, ONE, ALWAYS = range(len(CORNERS))

# A bitmap has the fields that these read, so kernels can use the grid's own methods.
_to_axial: Callable[..., Cell] = helper(Grid.to_axial)
_from_axial: Callable[..., Cell] = helper(Grid.from_axial)


@part
class Bitmap(NamedTuple):
    words: NDArray[np.uint64]
    row_origin: int  # the bit of (0, 0) among the rows
    row_stride: int  # bits from one row to the next: a whole number of words
    column_origin: int
    column_stride: int
    corners: int
    width: int
    shifts_rows: bool
    shifts_columns: bool
    shifts_even: bool
    staggered: bool

    def axial_of(self, cell: int) -> tuple[int, int]:
        x, y = coordinates_of(cell, self.width)
        return _to_axial(self, x, y)

    def spot_of(self, q: int, r: int) -> tuple[int, int, int]:
        """The cell's number, x and y."""
        x, y = _from_axial(self, q, r)
        return y * self.width + x, x, y

    def row_bit(self, q: int, r: int, dq: int) -> int:
        """Where the cell is in the row that runs the way of `dq`."""
        bit = self.row_origin + r * self.row_stride + q
        return bit if dq > 0 else len(self.words) * WORD - 1 - bit

    def column_bit(self, q: int, r: int, dr: int) -> int:
        bit = self.column_origin + q * self.column_stride + r
        return bit if dr > 0 else len(self.words) * WORD - 1 - bit

    def wall_bit(self, bit: int) -> int:
        return wide(self.words[u(bit >> 6)] >> u(bit & 63) & u(1))

    def wall_at(self, q: int, r: int) -> int:
        """1 or 0, for a cell of the map or one next to it."""
        return self.wall_bit(self.row_bit(q, r, 1))

    def walls_from(self, word: int, shift: int) -> np.uint64:
        """The 64 bits that begin `shift` bits into a word."""
        bits: np.uint64 = self.words[u(word)] >> u(shift) | self.words[u(word + 1)] << u(1) << u(63 - shift)
        return bits


def bitmap_of(world: Map) -> Bitmap:
    return world.cache.get("bitmap", lambda: _build(world), lambda old, changed: _update(world, old, changed))


def _build(world: Map) -> Bitmap:
    grid, width, height = world.geometry, world.width, world.height
    # q and r are at their least and greatest in the corners, or one cell in from them.
    xs, ys = (np.clip([0, 1, side - 2, side - 1], 0, side - 1) for side in (width, height))
    q, r = grid.to_axial(*np.meshgrid(xs, ys))
    longest_row, longest_column = width, height
    if grid.staggered:  # its lines run slantwise, so they are far shorter than the axial box of a narrow map
        longest_row = longest_column = min(2 * width, height) if grid.shifts_rows else min(width, 2 * height)
    row_origin, row_stride, end = _lay_out(q, r, longest_row, 0)
    column_origin, column_stride, end = _lay_out(r, q, longest_column, end)
    words = np.full(2 * (end // WORD + 1), ~unsigned(0))
    shifts, corners = (grid.shifts_rows, grid.shifts_columns, grid.shifts_even), CORNERS.index(grid.corners)
    bitmap = Bitmap(
        words, row_origin, row_stride, column_origin, column_stride, corners, width, *shifts, grid.staggered
    )
    _paint(bitmap, (world.legend.costs == WALL_COST)[world.kinds], 0, 0)
    return bitmap


def _lay_out(along: Ints, across: Ints, longest: int, first: int) -> tuple[int, int, int]:
    """The origin, stride and end of lines that begin at the bit `first`, with a margin for reads to run into."""
    stride = -(-(longest + GAP) // WORD) * WORD
    bits, margin = across * stride + along, 2 * stride + 2 * WORD
    origin = first + margin - int(bits.min())
    return origin, stride, origin + int(bits.max()) + margin


def _update(world: Map, old: Bitmap, changed: Ints) -> Bitmap:
    if not len(changed):
        return old
    cells, bitmap = world.cells(changed), old._replace(words=old.words.copy())
    (left, top), (right, bottom) = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
    _paint(bitmap, (world.legend.costs == WALL_COST)[world.kinds[top : bottom + 1, left : right + 1]], left, top)
    return bitmap


@kernel(steps=lambda _, walls, *corner: 8 * walls.size)
def _paint(bitmap: Bitmap, walls: NDArray[np.bool_], left: int, top: int) -> None:
    for y in range(walls.shape[0]):
        for x in range(walls.shape[1]):
            q, r = _to_axial(bitmap, left + x, top + y)
            if bitmap.wall_at(q, r) != walls[y, x]:
                for way in (1, -1):
                    for bit in (bitmap.row_bit(q, r, way), bitmap.column_bit(q, r, way)):
                        bitmap.words[u(bit >> 6)] ^= unsigned(1) << u(bit & 63)
