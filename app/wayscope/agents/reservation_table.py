"""The reservation table: who will be on which cell at which tick. It grows with the routes, not with cells x ticks."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.graph import NOBODY, NOWHERE, Graph
from wayscope.base.compiled import kernel, part, u, wide
from wayscope.world.grid import Ints

NEVER = 2**31 - 1
EMPTY = -1
CELL_BITS = 24  # enough for the largest map
SLOTS_PER_VISIT = 3  # at least, so that most look-ups end at their first slot


@part
class ReservationTable(NamedTuple):
    """A hash table of visits. One whose slot is taken goes in the next slot that is empty."""

    visits: Ints  # a tick and a cell in one number, or EMPTY
    visitors: Ints
    parked_from: Ints  # for each cell, the tick from which somebody stays on it for good, or NEVER

    def home_slot(self, visit: int) -> int:
        scattered = (visit >> CELL_BITS) * 2246822519 + (visit & (1 << CELL_BITS) - 1) * 2654435761
        return (scattered >> 7 ^ scattered >> 23) & len(self.visits) - 1

    def visit_slot(self, visit: int) -> int:
        """The slot that holds the visit, or else the empty one where it would go."""
        slot = self.home_slot(visit)
        while self.visits[u(slot)] != visit and self.visits[u(slot)] != EMPTY:
            slot = slot + 1 & len(self.visits) - 1
        return slot

    def visitor(self, cell: int, tick: int) -> int:
        """The agent whose route has it there then, or NOBODY. A route ends where its agent parks."""
        slot = u(self.visit_slot(tick << CELL_BITS | cell))
        return NOBODY if self.visits[slot] == EMPTY else wide(self.visitors[slot])

    def is_vacant(self, cell: int, tick: int) -> bool:
        return bool(tick < self.parked_from[u(cell)] and self.visitor(cell, tick) == NOBODY)

    def is_walked(self, source: int, target: int, tick: int) -> bool:
        """Whether somebody steps from `source` at `tick` to `target`."""
        agent = self.visitor(target, tick + 1)
        return agent != NOBODY and agent == self.visitor(source, tick)

    def allows_move(self, graph: Graph, cell: int, other: int, tick: int) -> bool:
        """Whether a move or a wait that sets off at `tick` meets nobody, swaps with nobody and crosses nobody."""
        if not self.is_vacant(other, tick + 1):
            return False
        if other == cell:
            return True
        if self.is_walked(other, cell, tick):
            return False
        left, right = graph.crossed_by(cell, other)
        return left == NOWHERE or not (self.is_walked(left, right, tick) or self.is_walked(right, left, tick))


class Reservations:
    def __init__(self, context: PlanningContext) -> None:
        cells = context.instance.world.kinds.size
        context.checkpoint(4 * cells)
        self.context, self.table = context, _empty_table(1024, np.full(cells, NEVER, np.int32))
        self.horizon = 0  # nobody moves after this tick
        self._visit_count = 0

    def reserve(self, agent: int, route: Route, first_tick: int = 0) -> None:
        """Unless the agent leaves the map, it keeps the last cell for good."""
        self._visit_count += len(route)
        if (needed := SLOTS_PER_VISIT * self._visit_count) > len(self.table.visits):
            self.context.checkpoint(self.bytes_held() + 24 * needed)
            old, self.table = self.table, _empty_table(1 << needed.bit_length(), self.table.parked_from)
            _copy_visits(old, self.table)
        _add_visits(self.table, agent, route, first_tick)
        last_tick = first_tick + len(route) - 1
        self.horizon = max(self.horizon, last_tick)
        if self._parks(agent, route):
            self.table.parked_from[route[-1]] = last_tick

    def release(self, agent: int, route: Route, first_tick: int = 0) -> None:
        self._visit_count -= len(route)
        _remove_visits(self.table, route, first_tick)
        if self._parks(agent, route):
            self.table.parked_from[route[-1]] = NEVER

    def earliest_finish(self, agent: int, first_tick: int = 0) -> int:
        """The tick from which nobody else needs the agent's goal, or NEVER. One that leaves need not wait for it."""
        instance = self.context.instance
        return (
            0
            if instance.leaves[agent]
            else _vacant_from(self.table, int(instance.goals[agent]), first_tick, self.horizon)
        )

    def bytes_held(self) -> int:
        return sum(column.nbytes for column in self.table)

    def _parks(self, agent: int, route: Route) -> bool:
        return not (self.context.instance.leaves[agent] and route[-1] == self.context.instance.goals[agent])


def _empty_table(slots: int, parked_from: Ints) -> ReservationTable:
    return ReservationTable(np.full(slots, EMPTY, np.int64), np.empty(slots, np.int32), parked_from)


@kernel
def _add_visits(table: ReservationTable, agent: int, route: Route, first_tick: int) -> None:
    for step in range(len(route)):
        visit = first_tick + step << CELL_BITS | route[step]
        slot = table.visit_slot(visit)
        table.visits[slot], table.visitors[slot] = visit, agent


@kernel(steps=lambda old, _: len(old.visits))
def _copy_visits(old: ReservationTable, new: ReservationTable) -> None:
    for old_slot in range(len(old.visits)):
        if old.visits[old_slot] != EMPTY:
            slot = new.visit_slot(old.visits[old_slot])
            new.visits[slot], new.visitors[slot] = old.visits[old_slot], old.visitors[old_slot]


@kernel
def _remove_visits(table: ReservationTable, route: Route, first_tick: int) -> None:
    """A look-up stops at an empty slot, so the visits that had to pass over this one are moved back."""
    mask = len(table.visits) - 1
    for step in range(len(route)):
        hole = table.visit_slot(first_tick + step << CELL_BITS | route[step])
        slot = hole + 1 & mask
        while table.visits[slot] != EMPTY:
            if slot - table.home_slot(table.visits[slot]) & mask >= slot - hole & mask:
                table.visits[hole], table.visitors[hole] = table.visits[slot], table.visitors[slot]
                hole = slot
            slot = slot + 1 & mask
        table.visits[hole] = EMPTY


@kernel
def _vacant_from(table: ReservationTable, cell: int, first_tick: int, horizon: int) -> int:
    if table.parked_from[cell] != NEVER:
        return NEVER
    tick = horizon
    while tick >= first_tick and table.visitor(cell, tick) == NOBODY:
        tick -= 1
    return tick + 1
