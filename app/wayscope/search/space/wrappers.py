"""Spaces that are made of another one."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, u
from wayscope.search.space.grid import GridSpace
from wayscope.world.graphs.space import GraphSpace, with_edge_costs
from wayscope.world.grid import Floats, Ints
from wayscope.world.moves import REACH
from wayscope.world.space import Space


@part
class Reversed(NamedTuple):
    """Every edge turned round. A search of it from a goal finds the costs to that goal."""

    state_count: int
    most_edges: int
    inner: Space

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.inner.predecessors(state, states, costs)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.inner.successors(state, states, costs)


def reversed_space(space: Space) -> Reversed:
    return Reversed(space.state_count, space.most_edges, space)


@part
class Repriced(NamedTuple):
    """An edge costs its own cost times the rate of the state that it enters, plus that state's toll."""

    state_count: int
    most_edges: int
    inner: Space
    rates: Floats  # for each state, or a single entry for all
    tolls: Floats  # likewise

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.inner.successors(state, states, costs)
        for edge in range(count):
            costs[edge] = self.repriced(costs[edge], states[edge])
        return count

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.inner.predecessors(state, states, costs)
        for edge in range(count):
            costs[edge] = self.repriced(costs[edge], state)
        return count

    def repriced(self, cost: float, entered: int) -> float:
        rate: float = self.rates[u(entered if len(self.rates) > 1 else 0)]
        toll: float = self.tolls[u(entered if len(self.tolls) > 1 else 0)]
        return rate * cost + toll


def repriced_space(space: Space, rates: Floats | float, tolls: Floats | float) -> Space:
    """`rates` and `tolls` are by site (`Map.site_count`), or one for all."""
    if isinstance(space, GraphSpace):
        return with_edge_costs(space, rates, tolls)
    arrays = (np.atleast_1d(np.asarray(values, float)) for values in (rates, tolls))
    return Repriced(space.state_count, space.most_edges, space, *arrays)


def with_unit_costs(space: Space) -> Space:
    """For searches that count moves."""
    return repriced_space(space, rates=0.0, tolls=1.0)


Box = tuple[int, int, int, int]  # left, top, right and bottom. The last two are just outside it


@helper
def in_box(box: Box, x: int, y: int) -> bool:
    return (box[0] <= x) & (x < box[2]) & (box[1] <= y) & (y < box[3])


@part
class Boxed(NamedTuple):
    """The part of a grid that lies in two boxes, which may be the same."""

    state_count: int
    most_edges: int
    grid: GridSpace
    box: Box
    other_box: Box

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.keep_inside(state, self.grid.successors(state, states, costs), states, costs)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.keep_inside(state, self.grid.predecessors(state, states, costs), states, costs)

    def holds(self, cell: int) -> bool:
        x, y = self.grid.coordinates(cell)
        return in_box(self.box, x, y) | in_box(self.other_box, x, y)

    def keep_inside(self, cell: int, count: int, states: Ints, costs: Floats) -> int:
        x, y = self.grid.coordinates(cell)
        reach = REACH if self.grid.shifts_rows or self.grid.shifts_columns else 1
        if in_box(self.box, x - reach, y - reach) & in_box(self.box, x + reach, y + reach):
            return count
        kept = 0
        for edge in range(count):
            states[u(kept)] = states[edge]
            costs[u(kept)] = costs[edge]
            kept += self.holds(states[edge])
        return kept


@helper
def boxed(grid: GridSpace, box: Box, other_box: Box) -> Boxed:
    return Boxed(grid.state_count, grid.most_edges, grid, box, other_box)
