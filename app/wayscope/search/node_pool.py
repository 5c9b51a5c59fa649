"""Working arrays, one set a thread, reused so that a short search on a huge map allocates and clears nothing."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from wayscope.search.open_lists.entry import Frontier

# Side by side, so that looking at a cell touches one line of the processor's cache.
NODE = np.dtype([("g", np.float64), ("parent", np.int32), ("stamp", np.int32)], align=True)
Nodes = NDArray[Any]

MOST_KEPT_NODES = 1 << 21
LAST_STAMP = 2**31 - 2


class NodePool(threading.local):
    def __init__(self) -> None:
        self.nodes: Nodes = np.zeros(0, NODE)
        self.stamp = 0
        self.frontiers: dict[tuple[Callable[[], Frontier], int], Frontier] = {}
        self.kept: dict[Any, Any] = {}  # whatever else an algorithm reuses
        self.arrays: dict[Hashable, NDArray[Any]] = {}

    def fresh_nodes(self, count: int, searches: int = 1) -> tuple[Nodes, int]:
        """Nodes, and the stamp that means "open" in this search. One more means closed, and less means unseen.

        Each further one of the `searches` may use the next two stamps.
        """
        if len(self.nodes) < count or self.stamp + 2 * searches > LAST_STAMP:
            self.nodes, self.stamp = np.zeros(count, NODE), 0
        first, self.stamp = self.stamp + 2, self.stamp + 2 * searches
        return self.nodes[:count], first

    def spare(self, purpose: Hashable, count: int, dtype: DTypeLike) -> NDArray[Any]:
        """An array that is left as the last search had it, and is zeros at first."""
        array = self.arrays.get(purpose)
        if array is None or len(array) < count:
            array = self.arrays[purpose] = np.zeros(count, dtype)
        return array[:count]

    def release_after(self, expansions: int) -> None:
        """Give the memory back if a search has used much of it. Taking it again is then little of the work."""
        if expansions > MOST_KEPT_NODES:
            self.release()

    def release(self) -> None:
        NodePool.__init__(self)

    def empty_frontier(self, make: Callable[[], Frontier], f_spread: float, slot: int = 0) -> Frontier:
        frontier = self.frontiers.get((make, slot)) or self.frontiers.setdefault((make, slot), make())
        frontier.clear(f_spread)
        return frontier


POOL = NodePool()
