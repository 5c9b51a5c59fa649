"""A table of the abstract graph's edges, in order of their source's cluster and then of their source."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import part, u, wide
from wayscope.search.hierarchy.clusters import Clusters, clusters_of
from wayscope.world.grid import Ints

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
