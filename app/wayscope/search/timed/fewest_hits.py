"""A* over (cell, tick) states, with waits: the fewest trap hits, and of those routes the cheapest."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.ranking import CHEAPER, STATE_BITS, all_rounded, rounded
from wayscope.search.recorder import Recorder, with_room_for
from wayscope.search.timed.hits_ahead import HitsAhead, fill_bound
from wayscope.search.timed.states import NONE, TimedStates
from wayscope.search.timed.trip import IMPROVED, OPENED, STARTED, WAIT, WAITED, Trip, note_expansion
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import WAIT_COST

HIT_BITS = 22


@kernel(sliced=True)
def fewest_hits(
    trip: Trip,
    lattice: Lattice,
    hazards: HitsAhead,
    heuristic: Estimator,
    states: TimedStates,
    frontier: LazyHeap,
    recorder: Recorder,
    allowance: int,
) -> int:
    """Expand up to `allowance` states, and say why it stopped. Call it again to go on."""
    counts = trip.counts
    if counts[GENERATED] == 0:
        x, y = lattice.place(trip.start)
        h, ahead = heuristic.estimate(x, y), hazards.after(trip.start, 0)
        start = states.store(states.slot_of(trip.start, 0), trip.start, 0, NONE, 0.0, 0.0)
        counts[GENERATED] = counts[MOST_OPEN] = 1
        recorder.note(STARTED, trip.start, NONE, 0.0, h)
        recorder.annotate(start)
        if ahead >= 0:
            frontier.push(_key(ahead, 0.0, h, start))

    while not frontier.is_empty():
        if allowance == 0:
            return PAUSED
        if not (states.has_room(WAIT + 1) and frontier.has_room(WAIT + 1) and recorder.has_room(WAIT + 2)):
            return NEEDS_ROOM
        current = frontier.pop()
        node = states.nodes[u(current)]
        if node["replaced_by"] != NONE:
            continue
        cell, tick = wide(node["cell"]), wide(node["tick"]) + 1
        x, y = lattice.place(cell)
        note_expansion(trip, states, recorder, current, heuristic.estimate(x, y))
        allowance -= 1
        if cell == trip.goal:
            return FOUND

        moves = lattice.moves_from(cell) | 1 << WAIT
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            there, next_x, next_y = (cell, x, y) if move == WAIT else lattice.step(x, y, move)
            g = node["g"] + (WAIT_COST if move == WAIT else lattice.cost(move, there))
            hits, slot = node["first"] + hazards.is_armed(there, tick), states.slot_of(there, tick)
            known = wide(states.slots[u(slot)])
            if known == NONE or (hits, g) < (states.nodes[known]["first"], states.nodes[known]["g"] * CHEAPER):
                h, child = heuristic.estimate(next_x, next_y), states.store(slot, there, tick, current, hits, g)
                frontier.push(_key(wide(hits) + hazards.after(there, tick), g, h, child))
                counts[GENERATED] += known == NONE
                kind = IMPROVED if known != NONE else WAITED if move == WAIT else OPENED
                recorder.note(kind, there, NONE if move == WAIT else cell, g, h)
                recorder.annotate(child)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[GENERATED] - counts[EXPANSIONS])
    return EXHAUSTED


@helper
def _key(hits: int, g: float, h: float, node: int) -> tuple[int, int]:
    """By hits, then f, then h, then age."""
    return min(hits, (1 << HIT_BITS) - 1) << (63 - HIT_BITS) | rounded(g + h), rounded(h) >> 10 << STATE_BITS | node


def order_of(hits: Ints, g: Floats, h: Floats, nodes: Ints) -> Ints:
    """The order in which the open list would give these entries."""
    return np.lexsort((nodes, all_rounded(h) >> 10, all_rounded(g + h), hits))


@dataclass
class TimedTask:
    trip: Trip
    lattice: Lattice
    hazards: HitsAhead
    heuristic: Estimator
    states: TimedStates
    frontier: LazyHeap
    recorder: Recorder
    trace_memory: int

    def advance(self, allowance: int) -> int:
        if not self.trip.counts[GENERATED] and len(self.hazards.timings):
            fill_bound(self.hazards, self.lattice, self.trip.goal, np.empty(len(self.hazards.fewest), np.int64))
        parts = self.lattice, self.hazards, self.heuristic, self.states, self.frontier, self.recorder
        return fewest_hits(self.trip, *parts, allowance)

    def make_room(self) -> None:
        if not self.states.has_room(WAIT + 1):
            self.states = self.states.grown()
        if not self.frontier.has_room(WAIT + 1):
            self.frontier = self.frontier.grown()
        self.recorder = with_room_for(self.recorder, WAIT + 2, self.trace_memory)

    def bytes_held(self) -> int:
        """With what the next growth would take, so that the budget holds even then."""
        return 3 * self.states.bytes_held() + self.frontier.bytes_held() + 3 * self.hazards.fewest.nbytes

    def work_done(self) -> int:
        return int(self.trip.counts[EXPANSIONS])
