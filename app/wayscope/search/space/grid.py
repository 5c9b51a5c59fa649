"""The map as the engine sees it: numbered cells and a table of moves, whatever the grid."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, read_only, u, wide
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

MOST_MOVES = 8


@part
class Lattice(NamedTuple):
    width: int
    legal: Ints  # for each cell, a bit for each legal move
    offsets: Ints  # (dx, dy) for each move from an even cell, then the same from an odd one
    parity_by_column: bool
    lengths: Floats
    costs: Floats  # for each cell, or a single entry when all cost the same
    varied: bool

    def place(self, cell: int) -> tuple[int, int]:
        y = wide(np.uint32(cell) // np.uint32(self.width))
        return cell - y * self.width, y

    def moves_from(self, cell: int) -> int:
        return wide(self.legal[u(cell)])

    def step(self, x: int, y: int, move: int) -> tuple[int, int, int]:
        """The number, x and y of the cell that `move` leads to."""
        row = u(2 * (((x if self.parity_by_column else y) & 1) * MOST_MOVES + move))
        x, y = x + self.offsets[row], y + self.offsets[row + u(1)]
        return y * self.width + x, x, y

    def cost(self, move: int, entered: int) -> float:
        cost: float = self.lengths[u(move)] * self.costs[u(entered if self.varied else 0)]
        return cost


def lattice_of(world: Map) -> Lattice:
    def build() -> Lattice:
        cheapest, highest = world.cost_range
        costs = world.costs.ravel() if cheapest < highest else read_only(np.full(1, cheapest))
        return step_lattice_of(world)._replace(lengths=world.geometry.lengths, costs=costs, varied=cheapest < highest)

    return world.cache.get("lattice", build)


def step_lattice_of(world: Map) -> Lattice:
    """The lattice on which every move costs 1, for searches that count steps."""

    def build() -> Lattice:
        grid = world.geometry
        offsets = np.zeros((2, MOST_MOVES, 2), np.int64)
        offsets[:, : grid.moves] = grid.offsets
        legal, ones, cost = legal_moves(world).ravel(), np.ones(grid.moves), read_only(np.ones(1))
        return Lattice(world.width, legal, offsets.ravel(), grid.shifts_columns, ones, cost, False)

    return world.cache.get("step lattice", build)
