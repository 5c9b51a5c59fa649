"""The abstract graph of a map: built once for each cluster size, and updated after an edit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, wide
from wayscope.search.algorithms.hpa.clusters import (
    EDGE,
    Clusters,
    Edges,
    Rows,
    cut_into,
    no_edges,
    sorted_rows,
    spliced,
    touched_by,
    with_neighbours,
)
from wayscope.search.best_first import ALONG_EDGE, EXPANSIONS, NO_STATE, WORK_LEFT, Search, best_first
from wayscope.search.best_first_task import exact_search, with_room
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, SLICE, Budget, interruption, over_memory
from wayscope.search.estimator import NoEstimate
from wayscope.search.space.grid import MOST_MOVES, GridSpace, grid_space_of
from wayscope.search.space.wrappers import boxed, in_box
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import REACH
from wayscope.world.space import edge_arrays

# Where a route may pass from one cluster to the next.
#
# Walls divide a cluster into *pieces*, within which every cell can reach every other. Wherever a move joins two pieces,
# one such move is kept as their *crossing*, and its two cells are *entrances*. So no route is lost.

NO_PIECE = -1
STRAIGHT_MOVES = 4  # of a grid with 8. Diagonal 4 + k lies between the straight moves k and k + 1


@kernel(steps=lambda _, clusters, numbers, *rest: MOST_MOVES * len(numbers) * clusters.size**2)
def label_pieces(
    grid: GridSpace, clusters: Clusters, numbers: Ints, pieces: Ints, stack: Ints, states: Ints, costs: Floats
) -> None:
    """Give each cell of these clusters the number of its piece's first cell, by flood fill."""
    for cluster in numbers:
        box = left, top, right, bottom = clusters.box_of(cluster)
        inside = boxed(grid, box, box)
        for row in range(top, bottom):
            for cell in range(row * grid.width + left, row * grid.width + right):
                pieces[cell] = NO_PIECE
        for row in range(top, bottom):
            for seed in range(row * grid.width + left, row * grid.width + right):
                if pieces[seed] != NO_PIECE:
                    continue
                pieces[seed] = stack[0] = seed
                height = 1
                while height:
                    height -= 1
                    for edge in range(inside.successors(wide(stack[height]), states, costs)):
                        if pieces[states[edge]] == NO_PIECE:
                            pieces[states[edge]] = seed
                            stack[height] = states[edge]
                            height += 1


def crossings_from(grid: GridSpace, clusters: Clusters, numbers: Ints, pieces: Ints) -> tuple[Ints, Ints, Ints]:
    """The cell left, the cell entered and the move, for each crossing out of these clusters.

    Of the moves between two pieces it is the cheapest, and then the most central. Both sides choose the same one.
    """
    exits = np.empty((3, len(numbers) * 4 * REACH * clusters.size * MOST_MOVES), np.int64)
    here, there, moves = exits[:, : _list_exits(grid, clusters, numbers, exits)]
    _, group, sizes = np.unique(
        pieces[here].astype(np.int64) * len(pieces) + pieces[there], return_inverse=True, return_counts=True
    )
    off_centre = np.zeros(len(here))
    for along in np.add(np.divmod(here, grid.width), np.divmod(there, grid.width)):
        off_centre += np.abs(along * sizes[group] - np.bincount(group, along)[group])
    cost = _costs_at(grid, here) + _costs_at(grid, there)
    order = np.lexsort((np.maximum(here, there), np.minimum(here, there), off_centre, cost, group))
    chosen = order[np.cumsum(sizes) - sizes]
    return here[chosen], there[chosen], moves[chosen]


@kernel(steps=lambda _grid, _clusters, _numbers, exits: exits.shape[1])
def _list_exits(grid: GridSpace, clusters: Clusters, numbers: Ints, exits: Ints) -> int:
    count = 0
    for cluster in numbers:
        box = left, top, right, bottom = clusters.box_of(cluster)
        for y in range(top, bottom):
            for x in range(left, right):
                cell = y * grid.width + x
                moves = _needed_moves(grid, cell)
                while moves:
                    move = lowest_bit(moves)
                    moves &= moves - 1
                    neighbour = grid.neighbour(cell, move)
                    next_x, next_y = grid.coordinates(neighbour)
                    if not in_box(box, next_x, next_y):
                        exits[0, count], exits[1, count], exits[2, count] = cell, neighbour, move
                        count += 1
    return count


@helper
def _needed_moves(grid: GridSpace, cell: int) -> int:
    """The legal moves, less the diagonals that two straight moves can stand in for."""
    moves = grid.moves_from(cell)
    if len(grid.lengths) == MOST_MOVES:
        for side in range(STRAIGHT_MOVES):
            if (moves >> side | moves >> (side + 1) % STRAIGHT_MOVES) & 1:
                moves &= ~(1 << (STRAIGHT_MOVES + side))
    return moves


# The links within a cluster: the least cost from each entrance to each other one of its piece.

ROW, STAMP = range(2)  # the places in a cursor
WORKING_COPIES = 4  # of the rows, while they are sorted


def links_between(
    grid: GridSpace, clusters: Clusters, entrances: Ints, pieces: Ints, checkpoint: Callable[[int], None]
) -> tuple[Rows, int]:
    """The links, and the cells expanded to measure them.

    `checkpoint` is told every few milliseconds how many bytes this needs, and may raise to stop it.
    """
    entrances = entrances[np.argsort(pieces[entrances], kind="stable")]
    _, firsts, piece, sizes = np.unique(pieces[entrances], True, True, True)
    partners = sizes[piece]
    needed = WORKING_COPIES * EDGE.itemsize * int(partners.sum())
    checkpoint(needed)
    sources = np.repeat(entrances, partners)
    targets = entrances[np.arange(len(sources)) + np.repeat(firsts[piece] - np.cumsum(partners) + partners, partners)]
    rows = sorted_rows(clusters, sources[sources != targets], targets[sources != targets], 0.0)

    search = exact_search(grid, NO_STATE, NO_STATE, NoEstimate(), searches=len(entrances) + 1)
    cursor = np.array([0, search.open_stamp], np.int64)
    while (stop := _measure(search, grid, clusters, rows, cursor, SLICE)) != EXHAUSTED:
        if stop == NEEDS_ROOM:
            search = with_room(search, grid.most_edges, None)
        checkpoint(needed + search.nodes.nbytes + search.frontier.bytes_held())
    return rows, int(search.counts[EXPANSIONS])


@kernel(sliced=True)
def _measure(first: Search, grid: GridSpace, clusters: Clusters, rows: Rows, cursor: Ints, max_expansions: int) -> int:
    """Fill in the costs, by one sweep of its cluster from each source. A link and its reverse may differ."""
    first.counts[WORK_LEFT] = max_expansions
    while cursor[ROW] < len(rows):
        source = wide(rows[cursor[ROW]]["source"])
        search = first.again(source, NO_STATE, cursor[STAMP], first.heuristic)
        if search.is_unseen(source):
            search.open_start()
        box = clusters.box_of(clusters.cluster_of(source))
        stop = best_first(search, boxed(grid, box, box), ALONG_EDGE)
        if stop != EXHAUSTED:
            return stop
        while cursor[ROW] < len(rows) and rows[cursor[ROW]]["source"] == source:
            rows[cursor[ROW]]["cost"] = search.nodes[rows[cursor[ROW]]["target"]]["g"]
            cursor[ROW] += 1
        cursor[STAMP] += 2
    return EXHAUSTED


BATCH_CELLS = 20_000  # a few milliseconds' work


class AbstractGraph(NamedTuple):
    clusters: Clusters
    crossings: Edges  # single moves, from one cluster to another
    links: Edges  # between the entrances of one cluster
    most_edges: int  # no cell has more, its moves included
    expanded: int = 0  # the cells that building or updating it expanded


def abstract_graph_of(world: Map, size: int, budget: Budget, began: float) -> AbstractGraph:
    def build() -> AbstractGraph:
        clusters = cut_into(size, world.width, world.height)
        blank = AbstractGraph(clusters, no_edges(clusters), no_edges(clusters), 0)
        return _rebuilt(world, blank, np.arange(clusters.columns * clusters.rows), budget, began)

    def update(old: AbstractGraph, changed: Ints) -> AbstractGraph:
        # A cluster shares its crossings with its neighbours, so their entrances may move too.
        return _rebuilt(world, old, with_neighbours(old.clusters, touched_by(old.clusters, changed)), budget, began)

    return world.cache.get(("hierarchy", size), build, update)


def _rebuilt(world: Map, old: AbstractGraph, numbers: Ints, budget: Budget, began: float) -> AbstractGraph:
    grid, clusters = grid_space_of(world), old.clusters
    pieces = np.empty(world.kinds.size, np.int32)  # only the clusters that are labelled are ever read
    stack = np.empty(min(clusters.size**2, len(pieces)), np.int32)
    held = pieces.nbytes + stack.nbytes

    def checkpoint(more_bytes: int = 0) -> None:
        if reason := over_memory(held + more_bytes, budget) or interruption(budget, began):
            raise reason

    for batch in _batches(clusters, with_neighbours(clusters, numbers)):
        checkpoint()
        label_pieces(grid, clusters, batch, pieces, stack, *edge_arrays(grid.most_edges))

    crossings, links, most_links = [np.empty(0, EDGE)], [np.empty(0, EDGE)], 0
    expanded = 0
    for batch in _batches(clusters, numbers):
        here, there, moves = crossings_from(grid, clusters, batch, pieces)
        costs = grid.lengths[moves] * _costs_at(grid, there)
        crossings.append(sorted_rows(clusters, here, there, costs))
        rows, work = links_between(grid, clusters, np.unique(here), pieces, checkpoint)
        links.append(rows)
        expanded += work
        most_links = max(most_links, int(np.unique(links[-1]["source"], return_counts=True)[1].max(initial=0)))
        held += 3 * (crossings[-1].nbytes + links[-1].nbytes)  # they are copied twice on their way into the tables
    checkpoint()
    return AbstractGraph(
        clusters,
        spliced(old.crossings, clusters, numbers, np.concatenate(crossings)),
        spliced(old.links, clusters, numbers, np.concatenate(links)),
        max(old.most_edges, most_links + 2 * MOST_MOVES),
        expanded,
    )


def _costs_at(grid: GridSpace, cells: Ints) -> Floats:
    return grid.costs.take(cells, mode="clip")  # a single entry stands for all


def _batches(clusters: Clusters, numbers: Ints) -> list[Ints]:
    length = max(1, BATCH_CELLS // clusters.size**2)
    return [numbers[begin : begin + length] for begin in range(0, len(numbers), length)]
