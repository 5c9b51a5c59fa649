"""The one scorer: every algorithm's route goes through it, so that results compare."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.map import Map
from wayscope.world.moves import REACH, legal_moves

WAIT_COST = 1.0
WAIT, NO_MOVE = 8, 9  # beside the grid's own moves, 0 to 7
SPAN = 2 * REACH + 3  # offsets from -3 to 3: anything further is clipped to 3, which is no move


@dataclass(frozen=True)
class Score:
    cost: float
    steps: int
    trap_hits: int
    resources: dict[str, float]
    weighted_cost: float
    risk: float


def score(world: Map, path: Ints) -> Score:
    """Walk `path`, an (n, 2) array of one cell a tick. An illegal step is refused."""
    cost = float(step_costs(world, path).sum())
    return Score(cost, len(path) - 1, len(trap_hit_ticks(world, path)), {}, world.distance_rate * cost, 0.0)


def step_costs(world: Map, path: Ints) -> Floats:
    """What each move or wait of `path` costs."""
    x, y = path[:, 0], path[:, 1]
    try:
        numbers = np.ravel_multi_index((y, x), world.kinds.shape)
    except ValueError:
        raise WayscopeError("the route leaves the map") from None
    move_of, lengths = _move_tables(world.geometry)
    offsets = np.minimum(np.maximum(path[1:] - path[:-1] + SPAN // 2, 0), SPAN - 1)
    moves = move_of[world.geometry.parity(x[:-1], y[:-1]), offsets[:, 0], offsets[:, 1]]
    legal = (legal_moves(world).take(numbers[:-1]) >> moves & 1) | (moves == WAIT)
    if not legal.all():
        tick = int(np.argmin(legal))
        cells = [tuple(cell) for cell in path[tick : tick + 2].tolist()]
        raise WayscopeError(f"the route's step {tick + 1}, from {cells[0]} to {cells[1]}, is not a legal move")
    costs: Floats = lengths[moves] * world.legend.costs.take(world.kinds.take(numbers[1:]))
    costs[moves == WAIT] = WAIT_COST
    return costs


def trap_hit_ticks(world: Map, path: Ints) -> Ints:
    """The ticks after 0 at which `path` is on an armed trap."""
    if not len(world.traps):
        return np.empty(0, np.int64)
    ticks = np.arange(1, len(path))
    return ticks[world.traps.armed(path[1:, 1] * world.width + path[1:, 0], ticks)]


@cache
def _move_tables(grid: Grid) -> tuple[Ints, Floats]:
    """The move that each (parity, dx, dy) is, and each move's length."""
    move_of = np.full((2, SPAN, SPAN), NO_MOVE)
    move_of[:, SPAN // 2, SPAN // 2] = WAIT
    for parity in (0, 1):
        dx, dy = grid.offsets[parity].T + SPAN // 2
        move_of[parity, dx, dy] = np.arange(grid.moves)
    lengths = np.ones(NO_MOVE + 1)
    lengths[: grid.moves] = grid.lengths
    return move_of, lengths
