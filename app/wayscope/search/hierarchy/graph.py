"""The abstract graph of a map: built once for each cluster size, and mended after an edit."""

from typing import NamedTuple

import numpy as np

from wayscope.search.driver import Budget, Unfinished, interruption, over_memory
from wayscope.search.hierarchy.clusters import Clusters, cut_into, touched_by, with_neighbours
from wayscope.search.hierarchy.edges import EDGE, Edges, no_edges, sorted_rows, spliced
from wayscope.search.hierarchy.entrances import crossings_from, label_pieces
from wayscope.search.hierarchy.links import links_between
from wayscope.search.lattice import MOST_MOVES, lattice_of
from wayscope.world.grid import Ints
from wayscope.world.map import Map

BATCH_CELLS = 20_000  # a few milliseconds' work


class Hierarchy(NamedTuple):
    clusters: Clusters
    crossings: Edges  # single moves, from one cluster to another
    links: Edges  # between the entrances of one cluster
    most_edges: int  # no cell has more, its moves included
    expanded: int = 0  # the cells that building or mending it expanded


def hierarchy_of(world: Map, size: int, budget: Budget, began: float) -> Hierarchy:
    def build() -> Hierarchy:
        clusters = cut_into(size, world.width, world.height)
        blank = Hierarchy(clusters, no_edges(clusters), no_edges(clusters), 0)
        return _rebuilt(world, blank, np.arange(clusters.columns * clusters.rows), budget, began)

    def mend(old: Hierarchy, changed: Ints) -> Hierarchy:
        # A cluster shares its crossings with its neighbours, so their entrances may move too.
        return _rebuilt(world, old, with_neighbours(old.clusters, touched_by(old.clusters, changed)), budget, began)

    return world.derived.get(("hierarchy", size), build, mend)


def _rebuilt(world: Map, old: Hierarchy, numbers: Ints, budget: Budget, began: float) -> Hierarchy:
    lattice, clusters = lattice_of(world), old.clusters
    pieces = np.empty(world.kinds.size, np.int32)  # only the clusters that are labelled are ever read
    stack = np.empty(min(clusters.size**2, len(pieces)), np.int32)
    held = pieces.nbytes + stack.nbytes

    def checkpoint(more_bytes: int = 0) -> None:
        if reason := over_memory(held + more_bytes, budget) or interruption(budget, began):
            raise Unfinished(reason)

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
    return Hierarchy(
        clusters,
        spliced(old.crossings, clusters, numbers, np.concatenate(crossings)),
        spliced(old.links, clusters, numbers, np.concatenate(links)),
        max(old.most_edges, most_links + 2 * MOST_MOVES),
        expanded,
    )


def _batches(clusters: Clusters, numbers: Ints) -> list[Ints]:
    length = max(1, BATCH_CELLS // clusters.size**2)
    return [numbers[begin : begin + length] for begin in range(0, len(numbers), length)]
