"""The (cell, tick) states that a search has reached. Only those are stored, since there may be no end to the others."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.base.limits import MAX_TICKS
from wayscope.search.best_first import EXPANSIONS
from wayscope.search.node_pool import Nodes
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Ints

NONE = -1
SCATTER = 0x2545F491  # odd, and small enough that no product overflows

# `first` is what counts before the cost g, such as trap hits.
# A better way to a state is a new node, which replaces the old one.
TIMED_NODE = np.dtype(
    [
        ("first", np.float64),
        ("g", np.float64),
        *((name, np.int32) for name in ("cell", "tick", "parent", "replaced_by")),
    ],
    align=True,
)


@part
class TimedStates(NamedTuple):
    cycle: int  # ticks that are this far apart are the same state
    nodes: Nodes
    slots: Ints  # a hash table of nodes, never more than half full
    size: Ints  # one element, so that a kernel can change it

    def slot_of(self, cell: int, tick: int) -> int:
        """The slot that holds this state's node, or else the empty one where it belongs."""
        phase, mask = tick % self.cycle, len(self.slots) - 1
        slot = (((cell * SCATTER) ^ (phase * (SCATTER >> 3))) >> 9) & mask
        while self.slots[u(slot)] != NONE:
            node = self.nodes[u(self.slots[u(slot)])]
            if node["cell"] == cell and node["tick"] % self.cycle == phase:
                break
            slot = (slot + 1) & mask
        return slot

    def store(self, slot: int, cell: int, tick: int, parent: int, first: float, g: float) -> int:
        number = wide(self.size[0])
        node = self.nodes[u(number)]
        node["cell"], node["tick"], node["parent"], node["replaced_by"] = cell, tick, parent, NONE
        node["first"], node["g"] = first, g
        if self.slots[u(slot)] != NONE:
            self.nodes[u(self.slots[u(slot)])]["replaced_by"] = number
        self.slots[u(slot)] = number
        self.size[0] += 1
        return number

    def has_room(self, count: int) -> bool:
        return bool(self.size[0] + count <= len(self.nodes))

    def bytes_held(self) -> int:
        return self.nodes.nbytes + self.slots.nbytes

    def grown(self) -> "TimedStates":
        larger = no_states(self.cycle, 2 * len(self.nodes))._replace(size=self.size)
        larger.nodes[: len(self.nodes)] = self.nodes
        _fill_slots(larger)
        return larger


def no_states(cycle: int, capacity: int = 1024) -> TimedStates:
    return TimedStates(
        cycle, np.empty(capacity, TIMED_NODE), np.full(2 * capacity, NONE, np.int32), np.zeros(1, np.int64)
    )


def common_cycle(periods: Iterable[int]) -> int:
    """Their least common multiple; or, if that is huge, a tick that no search reaches."""
    cycle = 1
    for period in periods:
        if (cycle := math.lcm(cycle, period)) >= MAX_TICKS:
            return MAX_TICKS
    return cycle


def lineage(states: TimedStates, node: int) -> Ints:
    """The nodes from the start to `node`, one a tick."""
    numbers = np.empty(states.nodes[node]["tick"] + 1, np.int64)
    _follow_parents(states.nodes, node, numbers)
    return numbers


@kernel
def _follow_parents(nodes: Nodes, node: int, numbers: Ints) -> None:
    for tick in range(len(numbers) - 1, -1, -1):
        numbers[tick], node = node, wide(nodes[node]["parent"])


@kernel(steps=lambda states: 2 * len(states.nodes))
def _fill_slots(states: TimedStates) -> None:
    for number in range(states.size[0]):
        node = states.nodes[number]
        if node["replaced_by"] == NONE:
            states.slots[states.slot_of(wide(node["cell"]), wide(node["tick"]))] = number


# What the two loops over (cell, tick) states share: their question, their counts and their events.
#
# The loops themselves stay apart, so that the search round traps pays for no prices and no chances.

# The kinds of event. Each is annotated with its node.
STARTED, EXPANDED, ARRIVED, OPENED, WAITED, IMPROVED = range(6)

LAST_NODE = 2  # a place in `counts`, beside those of the best-first loop
WAIT = MOST_MOVES  # tried as one more move


class Trip(NamedTuple):
    start: int
    goal: int
    counts: Ints


@helper
def note_expansion(trip: Trip, states: TimedStates, recorder: Recorder, current: int, h: float) -> None:
    """Count it and record it. The event has no parent after a wait, as there is no move to draw."""
    trip.counts[EXPANSIONS] += 1
    trip.counts[LAST_NODE] = current
    node = states.nodes[u(current)]
    cell, parent = wide(node["cell"]), wide(node["parent"])
    came_from = cell if parent == NONE else wide(states.nodes[u(parent)]["cell"])
    kind = ARRIVED if cell == trip.goal else EXPANDED
    recorder.note(kind, cell, NONE if came_from == cell else came_from, node["g"], h)
    recorder.annotate(current)
