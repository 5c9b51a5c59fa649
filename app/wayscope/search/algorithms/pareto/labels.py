"""Labels: each is one route to a cell, with what it has paid. A cell may have many, none better on all objectives."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.node_pool import Nodes
from wayscope.search.ranking import rounded
from wayscope.world.grid import Ints

Vector = tuple[float, float, float]  # an objective that is not asked for stays 0

NONE, NEVER_CLOSED = -1, -2
TIED = 1 + 1e-9
STORED, WAITING, COMPARED = range(3)  # places in `sizes`

# `walked` is the terrain cost, be it an objective or not. `rival` is the next closed label of the same cell.
LABEL = np.dtype(
    [
        *((name, np.float64) for name in ("g1", "g2", "g3", "walked")),
        *((name, np.int64) for name in ("key1", "key2", "key3", "tie")),
        *((name, np.int32) for name in ("cell", "steps", "parent", "rival")),
    ],
    align=True,
)
ORDER = ["key1", "key2", "key3", "tie"]


@part
class Labels(NamedTuple):
    """Labels are closed in order of their first objective, so only the other objectives need be compared."""

    nodes: Nodes
    heap: Ints  # the open labels. The root is entry 1, and the children of entry i are 2i and 2i + 1
    closed: Ints  # for each cell, the first of its closed labels that can still dominate another
    sizes: Ints
    furthest_first: bool  # among equals. If cost is no objective the shortest goes first, so that no route wanders

    def open_label(self, cell: int, parent: int, g: Vector, f: Vector, walked: float) -> int:
        label = wide(self.sizes[STORED])
        node = self.nodes[u(label)]
        node["cell"], node["parent"], node["rival"], node["walked"] = cell, parent, NEVER_CLOSED, walked
        node["steps"] = 0 if parent == NONE else self.nodes[u(parent)]["steps"] + 1
        node["g1"], node["g2"], node["g3"] = g
        node["key1"], node["key2"], node["key3"] = rounded(f[0]), rounded(f[1]), rounded(f[2])
        node["tie"] = -rounded(walked) if self.furthest_first else rounded(walked)
        self.sizes[STORED] += 1
        self.sizes[WAITING] += 1
        hole = self.sizes[WAITING]
        while hole > 1 and _goes_before(self.nodes, label, self.heap[hole >> 1]):
            self.heap[hole] = self.heap[hole >> 1]
            hole >>= 1
        self.heap[hole] = label
        return label

    def take_first(self) -> int:
        first, last, size = self.heap[1], self.heap[self.sizes[WAITING]], self.sizes[WAITING] - 1
        self.sizes[WAITING], hole = size, 1
        while 2 * hole <= size:
            child = 2 * hole
            if child < size and _goes_before(self.nodes, self.heap[child + 1], self.heap[child]):
                child += 1
            if not _goes_before(self.nodes, self.heap[child], last):
                break
            self.heap[hole], hole = self.heap[child], child
        self.heap[hole] = last
        return wide(first)

    def is_dominated(self, cell: int, vector: Vector) -> bool:
        """Whether a closed label of `cell` is at least as good on every objective."""
        rival = wide(self.closed[u(cell)])
        while rival != NONE:
            node = self.nodes[u(rival)]
            self.sizes[COMPARED] += 1
            if node["g2"] <= vector[1] * TIED and node["g3"] <= vector[2] * TIED:
                return True
            rival = wide(node["rival"])
        return False

    def close_label(self, label: int) -> None:
        """It replaces the cell's closed labels that it dominates on the later objectives. With two, that is all."""
        node = self.nodes[u(label)]
        kept, rival = label, wide(self.closed[u(node["cell"])])
        while rival != NONE:
            other = self.nodes[u(rival)]
            if other["g2"] < node["g2"] or other["g3"] < node["g3"]:
                self.nodes[u(kept)]["rival"], kept = rival, rival
            rival = wide(other["rival"])
        self.nodes[u(kept)]["rival"] = NONE
        self.closed[u(node["cell"])] = label

    def has_room(self, count: int) -> bool:
        return bool(self.sizes[STORED] + count < len(self.nodes))

    def grown(self) -> "Labels":
        nodes = np.empty(2 * len(self.nodes), LABEL)
        nodes.view(np.uint8)[: self.nodes.nbytes] = self.nodes.view(np.uint8)  # far quicker than field by field
        return self._replace(nodes=nodes, heap=np.tile(self.heap, 2))


@helper
def _goes_before(nodes: Nodes, label: int, other: int) -> bool:
    a, b = nodes[u(label)], nodes[u(other)]
    return (a["key1"], a["key2"], a["key3"], a["tie"], label) < (b["key1"], b["key2"], b["key3"], b["tie"], other)


def no_labels(cells: int, furthest_first: bool, capacity: int = 1024) -> Labels:
    nodes, heap, closed = np.empty(capacity, LABEL), np.empty(capacity, np.int64), np.full(cells, NONE, np.int32)
    return Labels(nodes, heap, closed, np.zeros(3, np.int64), furthest_first)


def route_of(nodes: Nodes, label: int) -> Ints:
    """The cells from the start to that of `label`."""
    cells = np.empty(nodes[label]["steps"] + 1, np.int64)
    _follow_parents(nodes, label, cells)
    return cells


@kernel
def _follow_parents(nodes: Nodes, label: int, cells: Ints) -> None:
    for step in range(len(cells) - 1, -1, -1):
        cells[step], label = nodes[label]["cell"], wide(nodes[label]["parent"])
