"""The one scorer: every algorithm's route goes through it, so that results compare."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, wide
from wayscope.base.errors import WayscopeError
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.line_of_sight import walk_along
from wayscope.world.map import Map
from wayscope.world.moves import NO_MOVE, REACH, legal_moves
from wayscope.world.resources.resource import spending
from wayscope.world.space import Space, edges_from

WAIT_COST = 1.0


@dataclass
class Score:
    cost: float
    steps: int
    trap_hits: int
    resources: dict[str, float]
    weighted_cost: float
    risk: float


def path_of(world: Map, numbers: Ints) -> Ints:
    """As `Map.cells`, in a third of the time."""
    path = np.empty((len(numbers), 2), np.int64)
    _split(np.ascontiguousarray(numbers, np.int64), world.width, path)
    return path


@kernel(steps=lambda numbers, *_: len(numbers), keeps_gil=True)
def _split(numbers: Ints, width: int, path: Ints) -> None:
    for tick in range(len(numbers)):
        y = np.uint32(numbers[tick]) // np.uint32(width)
        path[tick, 0], path[tick, 1] = numbers[tick] - wide(y) * width, y


def score(world: Map, path: Ints, waypoints: Ints | None = None) -> Score:
    """Walk `path`, an (n, 2) array of one cell a tick. An illegal step is refused.

    An any-angle route has `waypoints` too. Its `cost` is that of their lines, and all else counts on the walk.
    """
    walked = cost = _cost_of(world, path)
    if waypoints is not None and waypoints.dtype.kind == "f":  # axial points, on ground of one cost
        dq, dr = np.diff(waypoints, axis=0).T
        cost = float(np.sqrt(dq * dq + dr * dr + (world.grid == "hex") * dq * dr).sum()) * world.cost_range[0]
    elif waypoints is not None:
        walk, cost = walk_along(world, waypoints[:, 1] * world.width + waypoints[:, 0])
        if not np.array_equal(world.cells(walk), path):
            raise WayscopeError("the route is not the walk along its waypoints")
    steps, weighted = len(path) - 1, world.distance_rate * walked
    hits = len(trap_hit_ticks(world, path)) if len(world.traps.cells) else 0
    if not world.resources:
        return Score(cost, steps, hits, {}, weighted, 0.0)
    spent = spending(world.resources, world.sites_along(path))
    totals = {name: float(amounts.sum()) for name, amounts in spent.amounts.items()}
    return Score(cost, steps, hits, totals, weighted + float(spent.weights.sum()), spent.risk)


def _cost_of(world: Map, path: Ints) -> float:
    cells = np.ascontiguousarray(path, np.int64)
    if world.network:
        tick, cost = _walk_level(world, cells)
    elif space := world.ground.space:
        tick, cost = _walk_space(space, cells[:, 0].tolist())
    elif not world.level.is_plain:
        tick, cost = _walk_level(world, cells)
    else:
        tick, cost = _walk(cells, plain_ground_of(world))
    if tick == len(cells):
        return float(cost)
    before, after = (world.geometry.cell_at(*cells[place].tolist()) for place in (tick - 1, tick))
    if not world.contains(after):
        raise WayscopeError("the route leaves the map")
    raise WayscopeError(f"the route's step {tick}, from {before} to {after}, is not a legal move")


class PlainGround(NamedTuple):
    """What it takes to score a route on a grid that is no level."""

    legal: Ints
    kinds: Ints
    costs: Floats
    move_of: Ints
    lengths: Floats
    parity_by_column: bool


def plain_ground_of(world: Map) -> PlainGround:
    def build() -> PlainGround:
        grid, terrain = world.geometry, (world.kinds, world.legend.costs)
        return PlainGround(legal_moves(world), *terrain, _move_table(grid), grid.lengths, grid.shifts_columns)

    return world.cache.get("ground to score", build)


@kernel(steps=lambda path, *_: 4 * len(path), keeps_gil=True)
def _walk(path: Ints, ground: PlainGround) -> tuple[int, float]:
    return walk_plain_ground(path, ground)


@helper
def walk_plain_ground(path: Ints, ground: PlainGround) -> tuple[int, float]:
    """How many of the cells can be walked, and at what cost."""
    legal, kinds, costs, move_of, lengths, parity_by_column = ground
    cost, (height, width) = 0.0, kinds.shape
    for tick in range(len(path)):
        x, y = path[tick, 0], path[tick, 1]
        if not (0 <= x < width and 0 <= y < height):
            return tick, cost
        if tick == 0:
            continue
        last_x, last_y = path[tick - 1, 0], path[tick - 1, 1]
        dx, dy = x - last_x, y - last_y
        if dx == dy == 0:
            cost += WAIT_COST
            continue
        parity = (last_x if parity_by_column else last_y) & 1
        move = move_of[parity, dx + REACH, dy + REACH] if max(abs(dx), abs(dy)) <= REACH else NO_MOVE
        if not legal[last_y, last_x] >> move & 1:
            return tick, cost
        cost += lengths[move] * costs[kinds[y, x]]
    return len(path), cost


def _walk_level(world: Map, path: Ints) -> tuple[int, float]:
    """As `_walk`, with climbing and portals, or on a graph."""
    on_map = int(np.logical_and.accumulate(((path >= 0) & (path < (world.width, world.height))).all(axis=1)).sum())
    totals = np.cumsum(np.append(0.0, step_costs(world, path[:on_map])))
    return min(int(np.isfinite(totals).sum()), on_map), totals[-1]


def step_costs(world: Map, path: Ints) -> Floats:
    """What each tick of a path on the map costs, or inf where it is not a legal move."""
    if network := world.network:
        return np.where(np.diff(path[:, 0]), network.costs_or_inf[network.edges_along(path[:, 0])], WAIT_COST)
    return np.minimum(grid_step_costs(world, path), jump_costs(world, path))


def grid_step_costs(world: Map, path: Ints) -> Floats:
    """Without the portals."""
    grid, (x, y), offsets = world.geometry, path.T, np.diff(path, axis=0)
    dx, dy = offsets.clip(-REACH, REACH).T + REACH
    moves = np.where((abs(offsets) <= REACH).all(axis=1), _move_table(grid)[grid.parity(x, y)[:-1], dx, dy], NO_MOVE)
    costs = grid.lengths.take(moves, mode="clip") * world.legend.costs[world.kinds[y[1:], x[1:]]] + climb_costs(
        world, path
    )
    is_legal = legal_moves(world)[y[:-1], x[:-1]] >> moves & 1
    return np.where(offsets.any(axis=1), np.where(is_legal, costs, np.inf), WAIT_COST)


def climb_costs(world: Map, path: Ints) -> Floats:
    rises = np.diff(world.heights[path[:, 1], path[:, 0]].astype(np.int64))
    return np.asarray(world.level.climbing.cost * rises.clip(0), float)


def jump_costs(world: Map, path: Ints) -> Floats:
    """By way of a portal, or inf."""
    costs = np.full(len(path[1:]), np.inf)
    if jumps := world.level.jumps:
        for tick, edge in enumerate(pairwise((x, y) for x, y in path.tolist())):
            if edge in jumps and all(map(world.is_free, edge)):
                costs[tick] = jumps[edge]
    return costs


def _walk_space(space: Space, states: list[int]) -> tuple[int, float]:
    """As `_walk`, where there is no grid. Of two edges between the same states, the cheaper counts."""
    total = 0.0
    for tick in range(1, len(states)):
        edges = [*edges_from(space, states[tick - 1]), (states[tick - 1], WAIT_COST)]
        costs = [cost for state, cost in edges if state == states[tick]]
        if not costs:
            return tick, total
        total += min(costs)
    return len(states), total


def trap_hit_ticks(world: Map, path: Ints) -> Ints:
    """The ticks after 0 at which `path` is on an armed trap."""
    if not len(world.traps):
        return np.empty(0, np.int64)
    ticks = np.arange(1, len(path))
    return ticks[world.traps.armed(path[1:, 1] * world.width + path[1:, 0], ticks)]


@cache
def _move_table(grid: Grid) -> Ints:
    """The move that each (parity, dx, dy) is."""
    move_of = np.full((2, 2 * REACH + 1, 2 * REACH + 1), NO_MOVE)
    for parity in (0, 1):
        dx, dy = grid.offsets[parity].T + REACH
        move_of[parity, dx, dy] = np.arange(grid.moves)
    return move_of
