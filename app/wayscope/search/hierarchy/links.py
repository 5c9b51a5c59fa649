"""The links within a cluster: the least cost from each entrance to each other one of its piece."""

from collections.abc import Callable

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.hierarchy.clusters import Clusters, in_box
from wayscope.search.hierarchy.edges import EDGE, Rows, sorted_rows
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.ranking import rounded
from wayscope.search.scratch import SCRATCH, Nodes
from wayscope.world.grid import Ints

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

    nodes, stamp = SCRATCH.fresh_nodes(len(pieces), searches=len(entrances) + 1)
    cursor, heap = np.array([0, stamp, 0], np.int64), empty_heap()
    while (stop := _measure(lattice, clusters, rows, cursor, nodes, heap, SLICE)) != EXHAUSTED:
        heap = heap.grown() if stop == NEEDS_ROOM else heap
        checkpoint(needed + nodes.nbytes + heap.bytes_held())
    return rows, int(cursor[EXPANDED])


@kernel(sliced=True)
def _measure(
    lattice: Lattice, clusters: Clusters, rows: Rows, cursor: Ints, nodes: Nodes, heap: LazyHeap, allowance: int
) -> int:
    """Fill in the costs, by one Dijkstra from each source. A link and its reverse may differ."""
    while cursor[ROW] < len(rows):
        source, open_stamp = rows[cursor[ROW]]["source"], cursor[STAMP]
        x, y = lattice.place(source)
        box = clusters.box_of(clusters.cluster_at(x, y))
        if heap.is_empty():
            _reach(nodes, heap, source, 0.0, open_stamp)
        while not heap.is_empty():
            if allowance == 0:
                return PAUSED
            if not heap.has_room(MOST_MOVES):
                return NEEDS_ROOM
            allowance -= 1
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
