"""The trap hits that nobody can avoid between each cell and the goal.

Without this bound, a search for the fewest hits would try every way of waiting before it accepted one. An agent can
wait for as long as it likes on a cell with no trap, so only on traps does the bound depend on the tick.
"""

import math
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import Space

CUT_OFF = -1
MOST_TRAP_STATES = 1 << 22


@part
class HitsAhead(NamedTuple):
    """A trap whose period does not divide `phases` is taken for harmless, which keeps the bound a bound."""

    trap_of: Ints  # for each cell, 1 + its row of `timings`, or 0
    timings: Ints
    phases: int
    fewest: Ints  # for each cell, and then for each trap and phase

    def is_armed(self, cell: int, tick: int) -> bool:
        row = wide(self.trap_of[u(cell)]) - 1
        return bool(row >= 0 and (tick - self.timings[row, 1]) % self.timings[row, 0] < self.timings[row, 2])

    def is_counted(self, cell: int) -> bool:
        row = wide(self.trap_of[u(cell)]) - 1
        return bool(row >= 0 and self.phases % self.timings[row, 0] == 0)

    def entry_of(self, cell: int, tick: int) -> int:
        if self.is_counted(cell):
            return len(self.trap_of) + (wide(self.trap_of[u(cell)]) - 1) * self.phases + tick % self.phases
        return cell

    def after(self, cell: int, tick: int) -> int:
        """The fewest hits after this tick, or CUT_OFF if the goal cannot be reached at all."""
        return wide(self.fewest[u(self.entry_of(cell, tick))]) if len(self.timings) else 0


def all_after(bound: HitsAhead, cells: Ints, ticks: Ints) -> Ints:
    """`HitsAhead.after`, for many states at once."""
    if not len(bound.timings):
        return np.zeros(len(cells), np.int64)
    rows = bound.trap_of[cells].astype(np.int64) - 1
    counted = (rows >= 0) & (bound.phases % bound.timings[rows, 0] == 0)
    return bound.fewest.take(np.where(counted, len(bound.trap_of) + rows * bound.phases + ticks % bound.phases, cells))


def periods_of(world: Map) -> Ints:
    """A trap that is always armed repeats at every tick, whatever its period."""
    period, _, active = world.traps.timings.T
    return np.where(active == period, 1, period)


def blank_bound(world: Map) -> HitsAhead:
    traps, periods, phases = world.traps, periods_of(world), 1
    for period in np.unique(periods).tolist():
        if math.lcm(phases, period) * len(traps) <= MOST_TRAP_STATES:
            phases = math.lcm(phases, period)
    trap_of = np.zeros(world.kinds.size, np.int32)
    trap_of[traps.cells] = np.arange(1, len(traps) + 1)
    timings = np.column_stack([periods, traps.timings[:, 1:]]).astype(np.int64)
    return HitsAhead(
        trap_of, timings, phases, np.full((len(trap_of) + len(traps) * phases) * bool(len(traps)), CUT_OFF, np.int32)
    )


@kernel(steps=lambda bound, *_: MOST_MOVES * len(bound.fewest))
def fill_bound(bound: HitsAhead, space: Space, goal: int, ring: Ints, states: Ints, costs: Floats) -> None:
    """Breadth-first from the goal, backward in time. Only an armed trap goes to the back of the queue."""
    first, end = _reach(bound, ring, 0, 0, goal, -1, 0)
    while first < end:
        cell, phase = divmod(ring[first % len(ring)], bound.phases)
        first += 1
        timed = bound.is_counted(cell)
        hits, before = bound.after(cell, phase) + (timed and bound.is_armed(cell, phase)), -1
        if timed:
            before = (phase + bound.phases - 1) % bound.phases
            first, end = _reach(bound, ring, first, end, cell, before, hits)
        for edge in range(space.predecessors(cell, states, costs)):
            first, end = _reach(bound, ring, first, end, states[edge], before, hits)


@helper
def _reach(bound: HitsAhead, ring: Ints, first: int, end: int, cell: int, phase: int, hits: int) -> tuple[int, int]:
    """Give `hits` to a cell at one phase, or at all of them if `phase` is -1, and return the queue's new ends."""
    timed = bound.is_counted(cell)
    for tick in range(max(phase, 0), bound.phases if timed and phase < 0 else max(phase, 0) + 1):
        entry = bound.entry_of(cell, tick)
        if bound.fewest[entry] == CUT_OFF:
            bound.fewest[entry] = hits
            if timed and bound.is_armed(cell, tick):
                ring[end % len(ring)], end = cell * bound.phases + tick, end + 1
            else:
                ring[(first - 1) % len(ring)], first = cell * bound.phases + tick, first - 1
    return first, end
