"""An agent that walks as it searches: where it has been, and the map as it believes it to be."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, read_only
from wayscope.base.parameters import Number, Value
from wayscope.search.space.grid import MOST_MOVES, GridSpace, empty_grid_of, grid_space_of
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.grid_names import CORNERS
from wayscope.world.map import Map
from wayscope.world.moves import REACH
from wayscope.world.requirements import Requirement, needs_plain_grid
from wayscope.world.terrain import WALL_COST

SIGHT = Number("sight", "How far the agent sees. At 0 it knows the whole map", 0, 0, 100, slider_most=12, whole=True)

NEVER = 2**31 - 1
LOOKS_PER_EXPANSION = 32  # looking at this many cells takes about as long as expanding one


@part
class Walk(NamedTuple):
    cells: Ints
    ticks: Ints  # one element, so that a kernel can change it

    def stands_on(self) -> int:
        cell: int = self.cells[self.ticks[0]]
        return cell

    def go_to(self, cell: int) -> None:
        self.ticks[0] += 1
        self.cells[self.ticks[0]] = cell

    def can_go_on(self) -> bool:
        return bool(self.ticks[0] + 1 < len(self.cells))


def walk_from(cell: int) -> Walk:
    return Walk(np.full(1024, cell, np.int64), np.zeros(1, np.int64))


def with_room_to_go_on(walk: Walk) -> Walk:
    return walk if walk.can_go_on() else Walk(np.tile(walk.cells, 2), walk.ticks)


def walked(walk: Walk) -> Ints:
    return walk.cells[: walk.ticks[0] + 1]


class Fog(NamedTuple):
    true_costs: Floats
    believed_costs: Floats  # the same memory as the costs of the agent's space
    seen_at: Ints  # for each cell, the tick at which it came into sight
    disc: Ints  # disc[parity, k] is the (dx, dy) of a cell in sight
    offsets: Ints  # offsets[parity, move] is that move's (dx, dy)
    free_sides: int  # that a diagonal needs
    surprises: Ints  # the cells that the last look found to be other than believed


def needs_grid_for_sight(params: Mapping[str, Value]) -> tuple[Requirement, ...]:
    return (lambda name, world: needs_plain_grid(f"{name} with sight", world),) if params[SIGHT.name] else ()


def fog_over(world: Map, sight: int) -> tuple[Fog, GridSpace]:
    """The fog, and the grid that the agent believes in. It takes the unknown for the cheapest ground."""
    size = world.kinds.size if sight else 0
    disc = _disc(world.geometry, sight) if sight else np.empty((2, 0, 2), np.int64)
    believed = np.full(size, world.cost_range[0])
    fog = Fog(
        true_costs=read_only(world.costs.ravel() if sight else believed.view()),
        believed_costs=believed,
        seen_at=np.full(size, NEVER, np.int32),
        disc=disc,
        offsets=world.geometry.offsets,
        free_sides=2 - CORNERS.index(world.corners),
        surprises=np.empty(disc.shape[1], np.int64),
    )
    if not sight:
        return fog, grid_space_of(world)
    empty = empty_grid_of(world)
    return fog, empty._replace(
        legal=empty.legal.copy(), costs=read_only(believed.view())
    )  # it closes moves as it looks


def bytes_of(fog: Fog, walk: Walk) -> int:
    return fog.believed_costs.nbytes + fog.seen_at.nbytes + walk.cells.nbytes


@helper
def look_around(fog: Fog, grid: GridSpace, walk: Walk) -> int:
    """Bring the agent's grid up to date with what it sees, and count the surprises."""
    x, y = grid.coordinates(walk.stands_on())
    parity, count = (x if grid.shifts_columns else y) & 1, 0
    for place in range(fog.disc.shape[1]):
        seen_x, seen_y = x + fog.disc[parity, place, 0], y + fog.disc[parity, place, 1]
        cell = seen_y * grid.width + seen_x
        if _is_on_map(grid, seen_x, seen_y) and fog.seen_at[cell] == NEVER:
            fog.seen_at[cell] = walk.ticks[0]
            if fog.believed_costs[cell] != fog.true_costs[cell]:
                fog.believed_costs[cell], fog.surprises[count] = fog.true_costs[cell], cell
                count += 1
                if fog.true_costs[cell] == WALL_COST:
                    _close_moves_round(fog, grid, seen_x, seen_y)
    return count


@helper
def effort_of_a_move(fog: Fog) -> int:
    return int(1 + fog.disc.shape[1] // LOOKS_PER_EXPANSION)


@helper
def _is_on_map(grid: GridSpace, x: int, y: int) -> bool:
    return 0 <= x < grid.width and 0 <= y * grid.width < len(grid.legal)


@helper
def _close_moves_round(fog: Fog, grid: GridSpace, x: int, y: int) -> None:
    grid.legal[y * grid.width + x] = 0
    for move in range(len(grid.lengths)):
        neighbour, next_x, next_y = _after_move(fog, grid, x, y, move)
        if _is_on_map(grid, next_x, next_y):
            grid.legal[neighbour] &= _open_moves(fog, grid, next_x, next_y)


@helper
def _open_moves(fog: Fog, grid: GridSpace, x: int, y: int) -> int:
    moves = 0
    for move in range(len(grid.lengths)):
        neighbour, next_x, next_y = _after_move(fog, grid, x, y, move)
        is_open = _is_on_map(grid, next_x, next_y) and fog.believed_costs[neighbour] < WALL_COST
        if is_open and len(grid.lengths) == MOST_MOVES and move >= 4:  # diagonal 4 + k lies between k and k + 1
            is_open = (moves >> (move - 4) & 1) + (moves >> ((move - 3) % 4) & 1) >= fog.free_sides
        if is_open:
            moves |= 1 << move
    return moves


@helper
def _after_move(fog: Fog, grid: GridSpace, x: int, y: int, move: int) -> tuple[int, int, int]:
    """The number, x and y of the cell that a move leads to, even if that is off the map."""
    parity = (x if grid.shifts_columns else y) & 1
    x, y = x + fog.offsets[parity, move, 0], y + fog.offsets[parity, move, 1]
    return y * grid.width + x, x, y


def _disc(grid: Grid, sight: int) -> Ints:
    """Every neighbour is in sight, so the next move is always known to be legal."""
    span = np.arange(-REACH * sight, REACH * sight + 1)
    dx, dy = (axis.ravel() for axis in np.meshgrid(span, span))
    discs = []
    for parity in (0, 1):
        (q, r), (own_q, own_r) = grid.to_axial(dx + parity, dy + parity), grid.to_axial(parity, parity)
        dq, dr = q - own_q, r - own_r
        within = dq * dq + dr * dr + (grid.kind == "hex") * dq * dr <= max(sight**2, 1 + (grid.moves == MOST_MOVES))
        discs.append(np.column_stack([dx[within], dy[within]]))
    return np.array(discs, np.int64)
