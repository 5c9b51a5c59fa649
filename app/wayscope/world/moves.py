"""Which moves are legal from each cell: one byte a cell, one bit a move."""

from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import FIRST_DIAGONAL, Cell, Grid, Ints
from wayscope.world.ground import Ground
from wayscope.world.layer_copies import edited_copy
from wayscope.world.terrain import WALL_COST

if TYPE_CHECKING:
    from wayscope.world.map import Map

Window = tuple[slice, slice]
Bits = NDArray[np.uint8]

NO_MOVE = 8  # a grid's own moves are 0 to 7, so this one is never legal
REACH = 2  # on a staggered grid a diagonal crosses two rows or columns


def legal_moves(world: "Map") -> Bits:
    """`legal[y, x]`, in which bit k stands for the grid's k-th move. Portals are no part of it."""
    return legal_on(world.ground)


def legal_on(ground: Ground, backward: bool = False) -> Bits:
    """`backward`, bit k says whether the move from the k-th neighbour to the cell is legal."""
    key, unsized = ("legal moves", backward), ground.unsized
    if unsized:
        return ground.cache.get(key, lambda: _legal_for_body(ground, legal_on(unsized, backward)))
    return ground.cache.get(
        key, lambda: _legal_within(ground, backward, np.s_[:, :]), partial(_update, ground, backward)
    )


def across(layer: Ints, grid: Grid, step: Cell, off_map: int = 0) -> Ints:
    """For each cell, the value of the cell that is an axial `step` away."""
    (height, width), result = layer.shape, np.full_like(layer, off_map)
    for parity in (0, 1) if grid.layout else (0,):
        q, r = grid.to_axial(parity, parity)
        dx, dy = (axis - parity for axis in grid.from_axial(q + step[0], r + step[1]))
        rows, other_rows = _lines_apart(height, dy, parity if grid.shifts_rows else None)
        columns, other_columns = _lines_apart(width, dx, parity if grid.shifts_columns else None)
        result[rows, columns] = layer[other_rows, other_columns]
    return result


def _lines_apart(count: int, shift: int, parity: int | None) -> tuple[slice, slice]:
    """The rows or columns, of one parity or of both, that have another `shift` further on; and those others."""
    first = max(0, -shift)
    first += 0 if parity is None else (first + parity) % 2
    end, stride = max(first, min(count, count - shift)), 1 if parity is None else 2
    return slice(first, end, stride), slice(first + shift, end + shift, stride)


def _update(ground: Ground, backward: bool, old: Bits, changed: Ints) -> Bits:
    if not len(changed):
        return old
    cells = np.column_stack(np.divmod(changed, old.shape[1])[::-1])
    low, high = np.maximum(cells.min(axis=0) - REACH, 0), cells.max(axis=0) + REACH + 1
    corner = np.maximum(low - REACH, 0) & ~1  # an even corner keeps each cell's parity
    fresh = _legal_within(ground, backward, np.s_[corner[1] : high[1] + REACH, corner[0] : high[0] + REACH])
    (left, top), (right, bottom) = low - corner, high - corner
    return edited_copy(old, np.s_[low[1] : high[1], low[0] : high[0]], fresh[top:bottom, left:right])


def _legal_within(ground: Ground, backward: bool, window: Window) -> Bits:
    grid, level = ground.geometry, ground.level
    legal = _legal_in((ground.legend.costs < WALL_COST)[ground.kinds[window]], grid)
    if not (level.has_heights or level.barred):
        return legal
    barred = _barred_bits(ground, backward)[window]
    legal &= ~barred
    if level.has_heights:
        heights, limits = level.heights[window].view(np.int8), (level.climbing.climb, level.climbing.drop)
        most_up, most_down = limits[::-1] if backward else limits
        for move, step in enumerate(grid.steps):
            rise = across(heights, grid, step) - heights
            legal &= ~(((rise > most_up) | (rise < -most_down)) * np.uint8(1 << move))
    if grid.moves == 8:
        _bar_diagonals(legal, barred if grid.squeezes else ~legal, grid)
    return legal


def _barred_bits(ground: Ground, backward: bool) -> Bits:
    rows, moves = ground.level.barred_moves(ground.geometry)
    sides, barred = ground.geometry.sides, np.zeros(ground.kinds.shape, np.uint8)
    x, y = rows.T[2:] if backward else rows.T[:2]
    np.bitwise_or.at(barred, (y, x), (1 << (moves + backward * sides // 2) % sides).astype(np.uint8))
    return barred


def _bar_diagonals(legal: Bits, shut: Bits, grid: Grid) -> None:
    """A diagonal has two sides, the two-move ways round it. `shut` has a bit for each move that closes a side."""
    shut_beyond = [across(shut, grid, step) for step in grid.steps[:FIRST_DIAGONAL]]
    for left in range(FIRST_DIAGONAL):
        right = (left + 1) % FIRST_DIAGONAL
        one, other = (shut >> a | shut_beyond[a] >> b for a, b in ((left, right), (right, left)))
        is_barred = (one | other if grid.corners == "never" else one & other) & 1
        legal &= ~(is_barred << FIRST_DIAGONAL + left)


def _legal_for_body(ground: Ground, of_cells: Bits) -> Bits:
    """A large agent's move must be legal for each cell that it covers, and it must fit at both ends."""
    grid, fits = ground.geometry, (ground.legend.costs < WALL_COST)[ground.kinds]
    legal: Bits = reduce(np.bitwise_and, (across(of_cells, grid, offset) for offset in grid.footprint(ground.size)))
    for move, step in enumerate(grid.steps):
        legal &= ~(~(fits & across(fits, grid, step)) * np.uint8(1 << move))
    return legal


def _legal_in(free: NDArray[np.bool_], grid: Grid) -> Bits:
    """As far as walls go."""
    height, width = free.shape
    padded = np.pad(free, REACH).view(np.uint8)
    legal = np.zeros(free.shape, np.uint8)
    for parity in (0, 1):
        part = np.s_[:, parity::2] if grid.shifts_columns else np.s_[parity::2]
        free_at = {
            step: padded[REACH + dy : REACH + dy + height, REACH + dx : REACH + dx + width][part]
            for step, (dx, dy) in zip(grid.steps, grid.offsets[parity], strict=True)
        }
        for move, (dq, dr) in enumerate(grid.steps):
            allowed = free_at[dq, dr]
            if grid.moves == 8 and dq and dr and grid.corners != "always":
                beside = free_at[dq, 0], free_at[0, dr]
                allowed = allowed & (beside[0] & beside[1] if grid.corners == "never" else beside[0] | beside[1])
            legal[part] |= allowed * np.uint8(1 << move)
    legal *= free
    return legal
