"""Which moves are legal from each cell: one byte a cell, one bit a move."""

import numpy as np
from numpy.typing import NDArray

from wayscope.world.cache import recycled_copy
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

Bits = NDArray[np.uint8]

NO_MOVE = 8  # a grid's own moves are 0 to 7, so this one is never legal
REACH = 2  # on a staggered grid a diagonal crosses two rows or columns


def legal_moves(world: Map) -> Bits:
    """`legal[y, x]`, in which bit k stands for the grid's k-th move."""
    return world.cache.get("legal moves", lambda: _build(world), lambda old, changed: _update(world, old, changed))


def _build(world: Map) -> Bits:
    return _legal_in((world.legend.costs < WALL_COST)[world.kinds], world.geometry)


def _update(world: Map, old: Bits, changed: Ints) -> Bits:
    if not len(changed):
        return old
    cells = world.cells(changed)
    low, high = np.maximum(cells.min(axis=0) - REACH, 0), cells.max(axis=0) + REACH + 1
    corner = np.maximum(low - REACH, 0) & ~1  # an even corner keeps each cell's parity
    window = world.kinds[corner[1] : high[1] + REACH, corner[0] : high[0] + REACH]
    fresh = _legal_in((world.legend.costs < WALL_COST)[window], world.geometry)
    (left, top), (right, bottom) = low - corner, high - corner
    legal = recycled_copy(old)
    legal[low[1] : high[1], low[0] : high[0]] = fresh[top:bottom, left:right]
    return legal


def _legal_in(free: NDArray[np.bool_], grid: Grid) -> Bits:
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
