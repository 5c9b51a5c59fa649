"""Working arrays, one set a thread, reused so that a short search on a huge map allocates and clears nothing."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.search.open_lists.entry import Frontier
from wayscope.world.grid import Ints

# Side by side, so that looking at a cell touches one line of the processor's cache.
NODE = np.dtype([("g", np.float64), ("parent", np.int32), ("stamp", np.int32)], align=True)
Nodes = NDArray[Any]

LAST_STAMP = 2**31 - 2


class Scratch(threading.local):
    def __init__(self) -> None:
        self.nodes: Nodes = np.zeros(0, NODE)
        self.stamp = 0
        self.ticks: Ints = np.zeros(0, np.int64)
        self.frontiers: dict[Callable[[], Frontier], Frontier] = {}

    def fresh_nodes(self, count: int, searches: int = 1) -> tuple[Nodes, int]:
        """Nodes, and the stamp that means "open" in this search. One more means closed, and less means unseen.

        Each further one of the `searches` may use the next two stamps.
        """
        if len(self.nodes) < count or self.stamp + 2 * searches > LAST_STAMP:
            self.nodes, self.stamp = np.zeros(count, NODE), 0
        first, self.stamp = self.stamp + 2, self.stamp + 2 * searches
        return self.nodes[:count], first

    def spare_ticks(self, count: int) -> Ints:
        """A number for each node, left as the last search had it."""
        if len(self.ticks) < count:
            self.ticks = np.zeros(count, np.int64)
        return self.ticks[:count]

    def empty_frontier(self, make: Callable[[], Frontier], f_spread: float) -> Frontier:
        frontier = self.frontiers.get(make) or self.frontiers.setdefault(make, make())
        frontier.clear(f_spread)
        return frontier


SCRATCH = Scratch()
