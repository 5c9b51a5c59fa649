"""Where a route may pass from one cluster to the next.

Walls divide a cluster into *pieces*, within which every cell can reach every other. Wherever a move joins two pieces,
one such move is kept as their *crossing*, and its two cells are *entrances*. So no route is lost.
"""

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit
from wayscope.search.hierarchy.clusters import Clusters, in_box
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.world.grid import Ints
from wayscope.world.moves import REACH

NO_PIECE = -1
STRAIGHT_MOVES = 4  # of a grid with 8. Diagonal 4 + k lies between the straight moves k and k + 1


@kernel(steps=lambda _, clusters, numbers, *rest: MOST_MOVES * len(numbers) * clusters.size**2)
def label_pieces(lattice: Lattice, clusters: Clusters, numbers: Ints, pieces: Ints, stack: Ints) -> None:
    """Give each cell of these clusters the number of its piece's first cell, by flood fill."""
    for cluster in numbers:
        box = left, top, right, bottom = clusters.box_of(cluster)
        for row in range(top, bottom):
            for cell in range(row * lattice.width + left, row * lattice.width + right):
                pieces[cell] = NO_PIECE
        for row in range(top, bottom):
            for seed in range(row * lattice.width + left, row * lattice.width + right):
                if pieces[seed] != NO_PIECE:
                    continue
                pieces[seed], stack[0], height = seed, seed, 1
                while height:
                    height -= 1
                    (x, y), moves = lattice.place(stack[height]), lattice.moves_from(stack[height])
                    while moves:
                        neighbour, next_x, next_y = lattice.step(x, y, lowest_bit(moves))
                        moves &= moves - 1
                        if in_box(box, next_x, next_y) and pieces[neighbour] == NO_PIECE:
                            pieces[neighbour], stack[height] = seed, neighbour
                            height += 1


def crossings_from(lattice: Lattice, clusters: Clusters, numbers: Ints, pieces: Ints) -> tuple[Ints, Ints, Ints]:
    """The cell left, the cell entered and the move, for each crossing out of these clusters.

    Of the moves between two pieces it is the cheapest, and then the most central. Both sides choose the same one.
    """
    exits = np.empty((3, len(numbers) * 4 * REACH * clusters.size * MOST_MOVES), np.int64)
    here, there, moves = exits[:, : _list_exits(lattice, clusters, numbers, exits)]
    _, group, sizes = np.unique(
        pieces[here].astype(np.int64) * len(pieces) + pieces[there], return_inverse=True, return_counts=True
    )
    off_centre = np.zeros(len(here))
    for along in np.add(np.divmod(here, lattice.width), np.divmod(there, lattice.width)):
        off_centre += np.abs(along * sizes[group] - np.bincount(group, along)[group])
    cost = lattice.costs[here * lattice.varied] + lattice.costs[there * lattice.varied]
    order = np.lexsort((np.maximum(here, there), np.minimum(here, there), off_centre, cost, group))
    chosen = order[np.cumsum(sizes) - sizes]
    return here[chosen], there[chosen], moves[chosen]


@kernel(steps=lambda _lattice, _clusters, _numbers, exits: exits.shape[1])
def _list_exits(lattice: Lattice, clusters: Clusters, numbers: Ints, exits: Ints) -> int:
    count = 0
    for cluster in numbers:
        box = left, top, right, bottom = clusters.box_of(cluster)
        for y in range(top, bottom):
            for x in range(left, right):
                cell = y * lattice.width + x
                moves = _needed_moves(lattice, cell)
                while moves:
                    move = lowest_bit(moves)
                    moves &= moves - 1
                    neighbour, next_x, next_y = lattice.step(x, y, move)
                    if not in_box(box, next_x, next_y):
                        exits[0, count], exits[1, count], exits[2, count] = cell, neighbour, move
                        count += 1
    return count


@helper
def _needed_moves(lattice: Lattice, cell: int) -> int:
    """The legal moves, less the diagonals that two straight moves can stand in for."""
    moves = lattice.moves_from(cell)
    if len(lattice.lengths) == MOST_MOVES:
        for side in range(STRAIGHT_MOVES):
            if (moves >> side | moves >> (side + 1) % STRAIGHT_MOVES) & 1:
                moves &= ~(1 << (STRAIGHT_MOVES + side))
    return moves
