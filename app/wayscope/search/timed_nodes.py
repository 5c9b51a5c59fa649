"""The (cell, tick) states that a search has reached. They are hashed, since there may be no end to the others."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import kernel, part, u, wide
from wayscope.base.limits import MAX_TICKS
from wayscope.search.node_pool import Nodes
from wayscope.world.grid import Ints

NO_NODE = -1
SCATTER = 0x2545F491  # odd, and small enough that no product overflows

# A way to a state has two prices, and `first` counts before `g`: trap hits before cost, for example.
# A better way to a state is a new node, which replaces the old one. `expansion` is NO_NODE until it is expanded.
TIMED_NODE = np.dtype(
    [
        ("first", np.float64),
        ("g", np.float64),
        *((name, np.int32) for name in ("cell", "tick", "phase", "parent", "replaced_by", "slot", "expansion")),
    ],
    align=True,
)


@part
class TimedNodes(NamedTuple):
    horizon: int  # after this tick,
    cycle: int  # ticks that are this far apart are the same state. So a search with no route comes to an end
    nodes: Nodes
    slots: Ints  # a hash table of nodes, never more than half full
    size: Ints  # one element, so that a kernel can change it

    def phase_of(self, tick: int) -> int:
        """The first tick that is just like this one."""
        return tick if tick <= self.horizon else self.horizon + (tick - self.horizon) % self.cycle

    def slot_of(self, cell: int, phase: int) -> int:
        """The slot that holds this state's node, or else the empty one where it belongs."""
        mask = len(self.slots) - 1
        slot = ((cell * SCATTER >> 9) + phase) & mask  # the ticks of one cell lie side by side
        stride = (cell + phase) * SCATTER >> 7 | 1  # long, to get clear of them; and odd, to come to every slot
        while self.slots[u(slot)] != NO_NODE:
            node = self.nodes[u(self.slots[u(slot)])]
            if node["cell"] == cell and node["phase"] == phase:
                break
            slot = (slot + stride) & mask
        return slot

    def store(self, slot: int, cell: int, tick: int, phase: int, parent: int, first: float, g: float) -> int:
        number = wide(self.size[0])
        self.size[0] += 1
        node = self.nodes[u(number)]
        node["cell"], node["tick"], node["phase"] = cell, tick, phase
        node["first"], node["g"] = first, g
        node["parent"] = parent
        node["slot"] = slot
        node["replaced_by"] = node["expansion"] = NO_NODE
        if self.slots[u(slot)] != NO_NODE:
            self.nodes[u(self.slots[u(slot)])]["replaced_by"] = number
        self.slots[u(slot)] = number
        return number

    def forget_all(self) -> None:
        for number in range(self.size[0]):
            self.slots[u(self.nodes[number]["slot"])] = NO_NODE
        self.size[0] = 0

    def has_room(self, count: int) -> bool:
        return bool(self.size[0] + count <= len(self.nodes))

    def bytes_held(self) -> int:
        return self.nodes.nbytes + self.slots.nbytes

    def grown(self) -> "TimedNodes":
        larger = no_timed_nodes(self.cycle, 2 * len(self.nodes))._replace(horizon=self.horizon, size=self.size)
        larger.nodes.view(np.uint8)[: self.nodes.nbytes] = self.nodes.view(np.uint8)  # far quicker than field by field
        _fill_slots(larger)
        return larger


def no_timed_nodes(cycle: int, capacity: int = 1024) -> TimedNodes:
    slots = np.full(2 * capacity, NO_NODE, np.int32)
    return TimedNodes(0, cycle, np.empty(capacity, TIMED_NODE), slots, np.zeros(1, np.int64))


def common_cycle(periods: Iterable[int]) -> int:
    """Their least common multiple; or, if that is huge, a tick that no search reaches."""
    cycle = 1
    for period in periods:
        if (cycle := math.lcm(cycle, period)) >= MAX_TICKS:
            return MAX_TICKS
    return cycle


def lineage(pool: TimedNodes, node: int) -> Ints:
    """The nodes from the start to `node`, one for each tick. A node that was waited on is repeated."""
    numbers = np.empty(pool.nodes[node]["tick"] - pool.nodes[0]["tick"] + 1, np.int64)
    _follow_parents.call_as(None, pool.nodes, node, numbers)
    return numbers


@kernel(keeps_gil=True)
def _follow_parents(nodes: Nodes, node: int, numbers: Ints) -> None:
    for place in range(len(numbers) - 1, -1, -1):
        if nodes[node]["tick"] - nodes[0]["tick"] > place:
            node = wide(nodes[node]["parent"])
        numbers[place] = node


@kernel(steps=lambda pool: 2 * len(pool.nodes))
def _fill_slots(pool: TimedNodes) -> None:
    for number in range(pool.size[0]):  # a node that replaces another comes after it, and takes over its slot
        node = pool.nodes[number]
        node["slot"] = pool.slot_of(wide(node["cell"]), wide(node["phase"]))
        pool.slots[node["slot"]] = number
