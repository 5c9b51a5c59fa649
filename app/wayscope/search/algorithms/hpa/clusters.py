"""How a map is cut into square clusters of its own coordinates, numbered row by row."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import part, u, wide
from wayscope.search.space.grid import coordinates_of
from wayscope.search.space.wrappers import Box
from wayscope.world.grid import Ints
from wayscope.world.moves import REACH


@part
class Clusters(NamedTuple):
    size: int
    width: int  # of the map
    height: int
    columns: int
    rows: int

    def cluster_at(self, x: int, y: int) -> int:
        size = np.uint32(self.size)
        return wide(np.uint32(y) // size) * self.columns + wide(np.uint32(x) // size)

    def cluster_of(self, cell: int) -> int:
        x, y = coordinates_of(cell, self.width)
        return self.cluster_at(x, y)

    def box_of(self, cluster: int) -> Box:
        left, top = cluster % self.columns * self.size, cluster // self.columns * self.size
        return left, top, min(left + self.size, self.width), min(top + self.size, self.height)


def cut_into(size: int, width: int, height: int) -> Clusters:
    return Clusters(size, width, height, -(-width // size), -(-height // size))


def clusters_of(clusters: Clusters, cells: Ints) -> Ints:
    y, x = np.divmod(cells, clusters.width)
    numbers: Ints = y // clusters.size * clusters.columns + x // clusters.size
    return numbers


def touched_by(clusters: Clusters, cells: Ints) -> Ints:
    """The clusters in which a change to `cells` can alter a move."""
    touched = np.zeros((clusters.rows, clusters.columns), bool)
    y, x = np.divmod(cells, clusters.width)
    for dx in (-REACH, 0, REACH):
        for dy in (-REACH, 0, REACH):
            near_x, near_y = (x + dx).clip(0, clusters.width - 1), (y + dy).clip(0, clusters.height - 1)
            touched[near_y // clusters.size, near_x // clusters.size] = True
    return np.flatnonzero(touched)


def with_neighbours(clusters: Clusters, numbers: Ints) -> Ints:
    near = np.zeros((clusters.rows + 2, clusters.columns + 2), bool)
    row, column = np.divmod(numbers, clusters.columns)
    for dy, dx in np.ndindex(3, 3):
        near[row + dy, column + dx] = True
    return np.flatnonzero(near[1:-1, 1:-1])


# A table of the abstract graph's edges, in order of their source's cluster and then of their source.

EDGE = np.dtype([("source", np.int32), ("target", np.int32), ("cost", np.float64)], align=True)
Rows = NDArray[Any]  # of EDGE


@part
class Edges(NamedTuple):
    first: Ints  # each cluster's first row, and at the end the number of rows
    rows: Rows

    def leaving(self, cluster: int, cell: int) -> tuple[int, int]:
        """The first row whose source is `cell`, and one past the last."""
        begin = end = wide(self.first[u(cluster)])
        # A cluster has few rows, and counting them all has no branch for the processor to guess wrong.
        for row in range(begin, self.first[u(cluster + 1)]):
            source = self.rows[u(row)]["source"]
            begin, end = begin + (source < cell), end + (source <= cell)
        return begin, end


def no_edges(clusters: Clusters) -> Edges:
    return Edges(np.zeros(clusters.columns * clusters.rows + 1, np.int64), np.empty(0, EDGE))


def sorted_rows(clusters: Clusters, sources: Ints, targets: Ints, costs: NDArray[np.float64] | float) -> Rows:
    rows = np.empty(len(sources), EDGE)
    rows["source"], rows["target"], rows["cost"] = sources, targets, costs
    return rows.take(np.lexsort((targets, sources, clusters_of(clusters, sources))))


def spliced(old: Edges, clusters: Clusters, numbers: Ints, rows: Rows) -> Edges:
    """A new table in which the clusters `numbers` have `rows`, and all others keep theirs."""
    counts = np.diff(old.first)
    counts[numbers] = np.bincount(clusters_of(clusters, rows["source"]), minlength=len(counts))[numbers]
    first = np.append(0, np.cumsum(counts))
    table = np.empty(first[-1], EDGE)
    # NumPy copies records field by field, and plain numbers of the same size many times faster.
    new, kept, fresh = (array.view(np.complex128) for array in (table, old.rows, rows))
    done = taken = 0
    for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if len(numbers) else []:
        begin, end = first[run[0]], first[run[-1] + 1]
        new[first[done] : begin] = kept[old.first[done] : old.first[run[0]]]
        new[begin:end] = fresh[taken : taken + end - begin]
        done, taken = run[-1] + 1, taken + end - begin
    new[first[done] :] = kept[old.first[done] :]
    return Edges(first, table)
