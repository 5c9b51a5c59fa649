"""An agent that walks as it searches: where it has been, and the map as it believes it to be."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, read_only
from wayscope.base.parameters import Number
from wayscope.search.space.grid import MOST_MOVES, Lattice, lattice_of
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.grid_names import CORNERS
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.moves import REACH, legal_moves
from wayscope.world.terrain import GROUND, WALL_COST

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
    believed_costs: Floats  # the memory behind the agent's lattice
    seen_at: Ints  # for each cell, the tick at which it came into sight
    disc: Ints  # disc[parity, k] is the (dx, dy) of a cell in sight
    free_sides: int  # that a diagonal needs
    surprises: Ints  # the cells that the last look found to be other than believed


def fog_over(world: Map, sight: int) -> tuple[Fog, Lattice]:
    """The fog, and the lattice that the agent believes in. The unknown is taken for the cheapest ground."""
    size = world.kinds.size if sight else 0
    disc = _disc(world.geometry, sight) if sight else np.empty((2, 0, 2), np.int64)
    believed, free_sides = np.full(size, world.cost_range[0]), 2 - CORNERS.index(world.corners)
    true_costs = read_only(world.costs.ravel() if sight else believed.view())
    fog = Fog(true_costs, believed, np.full(size, NEVER, np.int32), disc, free_sides, np.empty(disc.shape[1], np.int64))
    if not sight:
        return fog, lattice_of(world)
    legal = legal_moves(Map(Ground(np.full(world.kinds.shape, GROUND, np.uint8), geometry=world.geometry))).ravel()
    return fog, lattice_of(world)._replace(legal=legal, costs=read_only(believed.view()), varied=True)


def bytes_of(fog: Fog, walk: Walk) -> int:
    return fog.believed_costs.nbytes + fog.seen_at.nbytes + walk.cells.nbytes


@helper
def look_around(fog: Fog, lattice: Lattice, walk: Walk) -> int:
    """Bring the agent's lattice up to date with what it sees, and count the surprises."""
    x, y = lattice.place(walk.stands_on())
    parity, count = (x if lattice.parity_by_column else y) & 1, 0
    for place in range(fog.disc.shape[1]):
        seen_x, seen_y = x + fog.disc[parity, place, 0], y + fog.disc[parity, place, 1]
        cell = seen_y * lattice.width + seen_x
        if is_on_map(lattice, seen_x, seen_y) and fog.seen_at[cell] == NEVER:
            fog.seen_at[cell] = walk.ticks[0]
            if fog.believed_costs[cell] != fog.true_costs[cell]:
                fog.believed_costs[cell], fog.surprises[count] = fog.true_costs[cell], cell
                count += 1
                if fog.true_costs[cell] == WALL_COST:
                    _close_moves_round(fog, lattice, seen_x, seen_y)
    return count


@helper
def effort_of_a_move(fog: Fog) -> int:
    return int(1 + fog.disc.shape[1] // LOOKS_PER_EXPANSION)


@helper
def is_on_map(lattice: Lattice, x: int, y: int) -> bool:
    return 0 <= x < lattice.width and 0 <= y * lattice.width < len(lattice.legal)


@helper
def _close_moves_round(fog: Fog, lattice: Lattice, x: int, y: int) -> None:
    lattice.legal[y * lattice.width + x] = 0
    for move in range(len(lattice.lengths)):
        neighbour, next_x, next_y = lattice.step(x, y, move)
        if is_on_map(lattice, next_x, next_y):
            lattice.legal[neighbour] &= _open_moves(fog, lattice, next_x, next_y)


@helper
def _open_moves(fog: Fog, lattice: Lattice, x: int, y: int) -> int:
    moves = 0
    for move in range(len(lattice.lengths)):
        neighbour, next_x, next_y = lattice.step(x, y, move)
        is_open = is_on_map(lattice, next_x, next_y) and fog.believed_costs[neighbour] < WALL_COST
        if is_open and len(lattice.lengths) == MOST_MOVES and move >= 4:  # diagonal 4 + k lies between k and k + 1
            is_open = (moves >> (move - 4) & 1) + (moves >> ((move - 3) % 4) & 1) >= fog.free_sides
        if is_open:
            moves |= 1 << move
    return moves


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
