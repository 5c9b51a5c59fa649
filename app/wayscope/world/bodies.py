"""Agents that cover several cells.

Such an agent searches a ground of its own, on which it is a point again. There a cell is a wall where the agent does
not fit, and otherwise has the most expensive terrain that it covers. So no algorithm needs to know of size.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_SIZE
from wayscope.base.parameters import as_number
from wayscope.world.grid import Cell, Grid
from wayscope.world.ground import Ground
from wayscope.world.moves import across, legal_on
from wayscope.world.terrain import WALL_COST, Terrain

NO_ROOM = Terrain("█", WALL_COST)


def read_size(given: object) -> int:
    if (size := as_number(given)) not in range(1, MAX_SIZE + 1):
        raise WayscopeError(f"size must be a whole number from 1 to {MAX_SIZE}, not {quoted(given)}", ("size",))
    return int(size)


def covered_cells(grid: Grid, size: int, cell: Cell) -> list[Cell]:
    """Some may be off the map."""
    q, r = grid.to_axial(*cell)
    return [grid.from_axial(q + dq, r + dr) for dq, dr in grid.footprint(size)]


def sized_ground(ground: Ground, size: int) -> Ground:
    def build() -> Ground:
        grid, legal = ground.geometry, legal_on(ground)
        legend = ground.legend
        if not any(terrain.is_wall for terrain in legend.terrains):
            legend = legend.with_terrains([NO_ROOM])
        kinds, fits = ground.kinds, np.ones(ground.kinds.shape, bool)
        for offset, inner_moves in _inner_moves(grid, size).items():
            fits &= across(legal, grid, offset) & inner_moves == inner_moves
            covered = across(ground.kinds, grid, offset)
            kinds = np.where(legend.costs[covered] > legend.costs[kinds], covered, kinds)
        kinds[~fits] = next(kind for kind, terrain in enumerate(legend.terrains) if terrain.is_wall)
        return replace(ground, kinds=kinds, legend=legend, size=size, unsized=ground)

    return ground.cache.get(("sized", size), build) if size > 1 else ground


def why_no_fit(ground: Ground, size: int, cell: Cell) -> str:
    """A clause such as "it would cover the wall at (3, 4)"; or "" if an agent of this size fits at `cell`."""
    grid, (height, width) = ground.geometry, ground.kinds.shape
    covered = covered_cells(grid, size, cell)
    if not all(0 <= x < width and 0 <= y < height for x, y in covered):
        return "it would reach off the map"
    for x, y in covered:
        if ground.legend.costs[ground.kinds[y, x]] == WALL_COST:
            return f"it would cover the wall at {(x, y)}"
    for one, inner_moves in zip(covered, _inner_moves(grid, size).values(), strict=True):
        for move, (dx, dy) in enumerate(grid.offsets[grid.parity(*one)].tolist()):
            other = one[0] + dx, one[1] + dy
            if inner_moves >> move & 1 and (obstacle := ground.level.obstacle_between(one, other)):
                return f"it would straddle {obstacle} between {one} and {other}"
    return ""


@cache
def _inner_moves(grid: Grid, size: int) -> dict[Cell, int]:
    """For each cell of the footprint, a bit for each move across an edge to another of them."""
    footprint, steps = grid.footprint(size), grid.steps[: grid.sides]
    return {
        (q, r): sum(1 << move for move, (dq, dr) in enumerate(steps) if (q + dq, r + dr) in footprint)
        for q, r in footprint
    }
