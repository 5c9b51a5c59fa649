"""A grid as a search space: its states are the cells, numbered row by row."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, lowest_bit, part, read_only, u, wide
from wayscope.world.grid import FIRST_DIAGONAL, Floats, Grid, Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

MOST_MOVES = 8
NO_SUCH_MOVE = -1


@part
class GridSpace(NamedTuple):
    """It serves square, isometric and hex grids alike. They differ only in their `strides`."""

    state_count: int
    most_edges: int
    width: int
    legal: Ints  # for each cell, a bit for each legal move
    strides: Ints  # what each move adds to the number of an even cell, and then of an odd one
    shifts_rows: bool
    shifts_columns: bool
    first_move: int  # 0, or FIRST_DIAGONAL to list the diagonals before the straight moves
    lengths: Floats  # of each move
    costs: Floats  # for each cell, or a single entry when all cost the same

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.list_moves(state, states, costs, False)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        """Every legal move on a grid has an opposite of the same length. Only the cell that is paid for differs."""
        return self.list_moves(state, states, costs, True)

    def list_moves(self, cell: int, states: Ints, costs: Floats, backward: bool) -> int:
        row = self.first_stride(cell)
        moves = self.moves_from(cell)
        moves = (moves >> self.first_move | moves << MOST_MOVES - self.first_move) & 0xFF  # rotated to begin there
        count = 0
        while moves:
            move = lowest_bit(moves) ^ self.first_move
            moves &= moves - 1
            neighbour = cell + self.strides[u(row + move)]
            states[u(count)] = neighbour
            costs[u(count)] = self.lengths[u(move)] * self.cost_of(cell if backward else neighbour)
            count += 1
        return count

    # The rest is the grid's geometry, for what `needs_grid`.

    def coordinates(self, cell: int) -> tuple[int, int]:
        return coordinates_of(cell, self.width)

    def moves_from(self, cell: int) -> int:
        return wide(self.legal[u(cell)])

    def cost_of(self, cell: int) -> float:
        cost: float = self.costs[u(cell if len(self.costs) > 1 else 0)]
        return cost

    def first_stride(self, cell: int) -> int:
        if self.shifts_rows or self.shifts_columns:
            x, y = self.coordinates(cell)
            return MOST_MOVES * ((x if self.shifts_columns else y) & 1)
        return 0

    def neighbour(self, cell: int, move: int) -> int:
        return cell + wide(self.strides[u(self.first_stride(cell) + move)])

    def move_between(self, cell: int, other: int) -> int:
        row = self.first_stride(cell)
        for move in range(len(self.lengths)):
            if cell + self.strides[u(row + move)] == other and self.moves_from(cell) >> move & 1:
                return move
        return NO_SUCH_MOVE


@helper
def coordinates_of(cell: int, width: int) -> tuple[int, int]:
    y = wide(np.uint32(cell) // np.uint32(width))  # dividing 32 bits is far quicker than dividing 64
    return cell - y * width, y


def grid_space_of(world: Map) -> GridSpace:
    def build() -> GridSpace:
        grid = world.geometry
        strides = np.zeros((2, MOST_MOVES), np.int64)
        strides[:, : grid.moves] = grid.offsets @ (1, world.width)
        cheapest, highest = world.cost_range
        return GridSpace(
            state_count=world.kinds.size,
            most_edges=MOST_MOVES,
            width=world.width,
            legal=legal_moves(world).ravel(),
            strides=strides.ravel(),
            shifts_rows=grid.shifts_rows,
            shifts_columns=grid.shifts_columns,
            first_move=0,
            lengths=grid.lengths,
            costs=world.costs.ravel() if cheapest < highest else read_only(np.full(1, cheapest)),
        )

    return world.cache.get("grid space", build)


def empty_grid_of(world: Map) -> GridSpace:
    """The same grid with no walls. All maps of one shape share it, so it must not be written to."""
    return _empty_grid(world.geometry, *world.kinds.shape)


@lru_cache(maxsize=2)
def _empty_grid(geometry: Grid, height: int, width: int) -> GridSpace:
    return grid_space_of(Map(Ground(np.zeros((height, width), np.uint8), geometry=geometry)))


def first_move_for_lifo(grid: Grid) -> int:
    """The neighbour that is opened last wins a tie. It must not be a diagonal of length 1, or routes would zigzag."""
    return FIRST_DIAGONAL if grid.has_short_diagonals else 0
