"""The map as planners see it: numbered cells, each agent's own moves, and costs as whole numbers.

Whole numbers make sums exact, so two routes that cost the same always tie. A move's cost is off by at most half a
millionth of the cheapest step.
"""

from typing import NamedTuple

import numpy as np

from wayscope.agents.instance import Instance
from wayscope.base.compiled import part, u, wide
from wayscope.search.ranking import first_move_for_lifo
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import FIRST_DIAGONAL, Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves
from wayscope.world.scorer import WAIT_COST
from wayscope.world.terrain import WALL_COST

NOWHERE = NOBODY = -1
ODD = 1 << 7
CHEAPEST_STEP, DEAREST_STEP = 2**20, 2**36  # so that a route of a hundred million steps still fits in 63 bits


@part
class Graph(NamedTuple):
    """A `view` is a place in `Instance.views`. Every move that is legal has a legal opposite."""

    legal: Ints  # [view, cell]: a bit for each legal move
    borders: Ints  # for each cell, a bit for each of moves 0 to 3 that stays on the map, and ODD for its parity
    strides: Ints  # what each move adds to the number of an even cell, then of an odd one
    has_diagonals: bool
    first_move: int  # for the searches in which the newest of equal nodes goes first
    kinds: Ints
    move_costs: Ints  # [view, kind entered, whether diagonal]
    wait_cost: int
    trap_of: Ints  # for each cell, a row of `timings`. Row 0 is never armed
    timings: Ints  # (period, phase, active)

    def moves_of(self, view: int, cell: int) -> int:
        return wide(self.legal[u(view), u(cell)])

    def neighbour(self, cell: int, move: int) -> int:
        return cell + wide(self.strides[u(move + MOST_MOVES * (self.borders[u(cell)] >= ODD))])

    def move_cost(self, view: int, move: int, entered: int) -> int:
        is_diagonal = self.has_diagonals and move >= FIRST_DIAGONAL
        return wide(self.move_costs[u(view), u(self.kinds[u(entered)]), u(is_diagonal)])

    def move_between(self, view: int, cell: int, other: int) -> int:
        """The move from `cell` to `other`, or NOWHERE, as for a wait."""
        for move in range(MOST_MOVES):
            if self.moves_of(view, cell) >> move & 1 and self.neighbour(cell, move) == other:
                return move
        return NOWHERE

    def crossed_by(self, cell: int, move: int) -> tuple[int, int]:
        """The ends of the other diagonal, which this move crosses. Both are NOWHERE if there is none."""
        if self.has_diagonals and move >= FIRST_DIAGONAL:
            left, right, borders = move - FIRST_DIAGONAL, (move + 1) & 3, wide(self.borders[u(cell)])
            if borders >> left & borders >> right & 1:
                return self.neighbour(cell, left), self.neighbour(cell, right)
        return NOWHERE, NOWHERE

    def is_armed(self, cell: int, tick: int) -> bool:
        row = u(self.trap_of[u(cell)])
        return bool(row > 0 and (tick - self.timings[row, 1]) % self.timings[row, 0] < self.timings[row, 2])


def graph_of(instance: Instance) -> Graph:
    world, grid = instance.world, instance.world.geometry
    strides = np.zeros((2, MOST_MOVES), np.int64)
    strides[:, : grid.moves] = grid.offsets @ (1, world.width)
    costs = np.array([view.legend.costs for view in instance.views])
    costs[(costs == WALL_COST) | (world.kind_counts == 0)] = WAIT_COST  # never entered
    unit = max(min(costs.min(), WAIT_COST) / CHEAPEST_STEP, 2 * costs.max() / DEAREST_STEP)
    trap_of = np.zeros(world.kinds.size, np.int32)
    trap_of[world.traps.cells] = np.arange(1, len(world.traps) + 1)
    return Graph(
        np.stack([legal_moves(view).ravel() for view in instance.views]),
        _borders(world),
        strides.ravel(),
        grid.moves == MOST_MOVES,
        first_move_for_lifo(grid),
        world.kinds.astype(np.int32).ravel(),
        np.maximum(np.rint(costs[..., None] * (1, grid.diagonal) / unit), 1).astype(np.int64),
        max(round(WAIT_COST / unit), 1),
        trap_of,
        np.vstack([(1, 0, 0), world.traps.timings]).astype(np.int64),
    )


def _borders(world: Map) -> Ints:
    open_ground = Map(Ground(np.zeros(world.kinds.shape, np.uint8), geometry=world.geometry))
    parity = world.geometry.parity(np.arange(world.width)[None, :], np.arange(world.height)[:, None])
    borders: Ints = (legal_moves(open_ground) & 15 | (parity * ODD).astype(np.uint8)).ravel()
    return borders
