"""The abstract graph of a map: built once for each cluster size, and mended after an edit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search.algorithms.hpa.clusters import (
    EDGE,
    Clusters,
    Edges,
    Rows,
    cut_into,
    in_box,
    no_edges,
    sorted_rows,
    spliced,
    touched_by,
    with_neighbours,
)
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED, SLICE, Budget, interruption, over_memory
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.ranking import rounded
from wayscope.search.space.grid import MOST_MOVES, Lattice, lattice_of
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.moves import REACH

# Where a route may pass from one cluster to the next.
#
# Walls divide a cluster into *pieces*, within which every cell can reach every other. Wherever a move joins two pieces,
# one such move is kept as their *crossing*, and its two cells are *entrances*. So no route is lost.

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


# The links within a cluster: the least cost from each entrance to each other one of its piece.

ROW, STAMP, EXPANDED = range(3)  # the places in a cursor
WORKING_COPIES = 4  # of the rows, while they are sorted


def links_between(
    lattice: Lattice, clusters: Clusters, entrances: Ints, pieces: Ints, checkpoint: Callable[[int], None]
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

    nodes, stamp = POOL.fresh_nodes(len(pieces), searches=len(entrances) + 1)
    cursor, heap = np.array([0, stamp, 0], np.int64), empty_heap()
    while (stop := _measure(lattice, clusters, rows, cursor, nodes, heap, SLICE)) != EXHAUSTED:
        heap = heap.grown() if stop == NEEDS_ROOM else heap
        checkpoint(needed + nodes.nbytes + heap.bytes_held())
    return rows, int(cursor[EXPANDED])


@kernel(sliced=True)
def _measure(
    lattice: Lattice, clusters: Clusters, rows: Rows, cursor: Ints, nodes: Nodes, heap: LazyHeap, max_expansions: int
) -> int:
    """Fill in the costs, by one Dijkstra from each source. A link and its reverse may differ."""
    while cursor[ROW] < len(rows):
        source, open_stamp = rows[cursor[ROW]]["source"], cursor[STAMP]
        x, y = lattice.place(source)
        box = clusters.box_of(clusters.cluster_at(x, y))
        if heap.is_empty():
            _reach(nodes, heap, source, 0.0, open_stamp)
        while not heap.is_empty():
            if max_expansions == 0:
                return PAUSED
            if not heap.has_room(MOST_MOVES):
                return NEEDS_ROOM
            max_expansions -= 1
            current = heap.pop()
            node = nodes[u(current)]
            if node["stamp"] > open_stamp:
                continue
            node["stamp"] = open_stamp + 1
            cursor[EXPANDED] += 1
            (x, y), moves = lattice.place(current), lattice.moves_from(current)
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                neighbour, next_x, next_y = lattice.step(x, y, move)
                other, g = nodes[u(neighbour)], node["g"] + lattice.cost(move, neighbour)
                is_better = other["stamp"] < open_stamp or (other["stamp"] == open_stamp and g < other["g"])
                if is_better and in_box(box, next_x, next_y):
                    _reach(nodes, heap, neighbour, g, open_stamp)
        while cursor[ROW] < len(rows) and rows[cursor[ROW]]["source"] == source:
            rows[cursor[ROW]]["cost"] = nodes[rows[cursor[ROW]]["target"]]["g"]
            cursor[ROW] += 1
        cursor[STAMP] += 2
    return EXHAUSTED


@helper
def _reach(nodes: Nodes, heap: LazyHeap, cell: int, g: float, open_stamp: int) -> None:
    node = nodes[u(cell)]
    node["g"], node["stamp"] = g, open_stamp
    heap.push((rounded(g), wide(cell)))


# The abstract graph of a map: built once for each cluster size, and mended after an edit.

BATCH_CELLS = 20_000  # a few milliseconds' work


class AbstractGraph(NamedTuple):
    clusters: Clusters
    crossings: Edges  # single moves, from one cluster to another
    links: Edges  # between the entrances of one cluster
    most_edges: int  # no cell has more, its moves included
    expanded: int = 0  # the cells that building or mending it expanded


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
    lattice, clusters = lattice_of(world), old.clusters
    pieces = np.empty(world.kinds.size, np.int32)  # only the clusters that are labelled are ever read
    stack = np.empty(min(clusters.size**2, len(pieces)), np.int32)
    held = pieces.nbytes + stack.nbytes

    def checkpoint(more_bytes: int = 0) -> None:
        if reason := over_memory(held + more_bytes, budget) or interruption(budget, began):
            raise reason

    for batch in _batches(clusters, with_neighbours(clusters, numbers)):
        checkpoint()
        label_pieces(lattice, clusters, batch, pieces, stack)

    crossings, links, most_links = [np.empty(0, EDGE)], [np.empty(0, EDGE)], 0
    expanded = 0
    for batch in _batches(clusters, numbers):
        here, there, moves = crossings_from(lattice, clusters, batch, pieces)
        costs = lattice.lengths[moves] * lattice.costs[there * lattice.varied]
        crossings.append(sorted_rows(clusters, here, there, costs))
        rows, work = links_between(lattice, clusters, np.unique(here), pieces, checkpoint)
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


def _batches(clusters: Clusters, numbers: Ints) -> list[Ints]:
    length = max(1, BATCH_CELLS // clusters.size**2)
    return [numbers[begin : begin + length] for begin in range(0, len(numbers), length)]
