"""The map as planners see it: a space for each agent, with costs as whole numbers, and the traps.

Whole numbers make sums exact, so two routes that cost the same always tie. A move's cost is off by at most half a
millionth of the cheapest move. Agents with the same terrain costs share a *view*, which is a place in `Instance.views`.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.agents.instance import Instance
from wayscope.base.compiled import part, read_only, u, wide
from wayscope.search.space.grid import MOST_MOVES, NO_SUCH_MOVE, GridSpace, empty_grid_of, grid_space_of
from wayscope.world.grid import FIRST_DIAGONAL, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves
from wayscope.world.scorer import WAIT_COST
from wayscope.world.space import Space, edge_arrays

NOWHERE = NOBODY = -1
NO_EDGE = -1  # as a cost
CHEAPEST_MOVE, HIGHEST_MOVE = 2**20, 2**36  # in units. A float adds 130,000 of the highest exactly


@part
class AgentSpace(NamedTuple):
    """One view of the map. The views lie one after another in `inner`, so that one kernel can move all agents."""

    state_count: int
    most_edges: int
    inner: Space
    offset: int  # of this view in `inner`
    units: float  # in a cost of 1; or 0 if the costs of `inner` are in units already

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.in_units(self.inner.successors(state + self.offset, states, costs), states, costs)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        return self.in_units(self.inner.predecessors(state + self.offset, states, costs), states, costs)

    def in_units(self, count: int, states: Ints, costs: Floats) -> int:
        if self.units:
            for edge in range(count):
                states[edge] -= self.offset
                costs[edge] = max(np.rint(costs[edge] * self.units), 1.0)
        return count


@part
class Graph(NamedTuple):
    cell_count: int
    most_edges: int
    views: Space
    view_size: int  # from one view to the next in `views`
    units: float  # in a cost of 1
    is_in_units: bool  # whether the costs of `views` are
    wait_cost: int
    trap_of: Ints  # for each cell, a row of `timings`. Row 0 is never armed
    timings: Ints  # (period, phase, active)
    # The geometry of a grid. Without one, neither has any move.
    empty_grid: GridSpace
    legal: Ints  # for each cell of each view, a bit for each legal move
    # Where this part's own methods list edges.
    states: Ints
    costs: Floats

    def space_for(self, view: int) -> AgentSpace:
        units = 0.0 if self.is_in_units else self.units
        return AgentSpace(self.cell_count, self.most_edges, self.views, view * self.view_size, units)

    def edge_count(self, view: int, cell: int) -> int:
        return self.views.successors(view * self.view_size + cell, self.states, self.costs)

    def edge_cost(self, view: int, cell: int, other: int) -> int:
        """Of the cheapest move from `cell` to `other`, or NO_EDGE."""
        best = NO_EDGE
        for edge in range(self.space_for(view).successors(cell, self.states, self.costs)):
            if self.states[edge] == other and (best == NO_EDGE or self.costs[edge] < best):
                best = wide(self.costs[edge])
        return best

    def crossed_by(self, cell: int, other: int) -> tuple[int, int]:
        """The ends of the other diagonal, which this move crosses. Both are NOWHERE if there is none."""
        grid = self.empty_grid
        move = grid.move_between(cell, other) if len(grid.lengths) == MOST_MOVES else NO_SUCH_MOVE
        if move >= FIRST_DIAGONAL:
            left, right = move - FIRST_DIAGONAL, (move + 1) % FIRST_DIAGONAL
            if grid.moves_from(cell) >> left & grid.moves_from(cell) >> right & 1:
                return grid.neighbour(cell, left), grid.neighbour(cell, right)
        return NOWHERE, NOWHERE

    def straight_on(self, view: int, cell: int, move: int) -> int:
        """The cell that a move of the grid leads to, or NOWHERE if that move is not legal."""
        is_legal = wide(self.legal[u(view * self.view_size + cell)]) >> move & 1
        return self.empty_grid.neighbour(cell, move) if is_legal else NOWHERE

    def is_armed(self, cell: int, tick: int) -> bool:
        row = u(self.trap_of[u(cell)])
        return bool(row > 0 and (tick - self.timings[row, 1]) % self.timings[row, 0] < self.timings[row, 2])


def graph_of(instance: Instance) -> Graph:
    world = instance.world
    cheapest = min(WAIT_COST, *(view.cost_range[0] for view in instance.views))
    highest = max(WAIT_COST, *(view.cost_range[1] for view in instance.views))
    units = min(CHEAPEST_MOVE / cheapest, HIGHEST_MOVE / (2 * highest))
    trap_of = np.zeros(world.kinds.size, np.int32)
    trap_of[world.traps.cells] = np.arange(1, len(world.traps) + 1)

    empty_grid = empty_grid_of(world.changed(geometry=replace(world.geometry, corners="always")))
    is_in_units = False
    if world.ground.space:
        views, legal = world.ground.space, np.zeros(world.kinds.size, np.uint8)
        empty_grid = empty_grid._replace(legal=legal)
    else:
        views = stacked = _stacked(instance.views)
        if is_in_units := len(stacked.costs) == 1 and len(instance.views) == 1:  # then round once, and not at each edge
            lengths = np.array([float(whole_cost(length * stacked.costs[0], units)) for length in stacked.lengths])
            views = stacked._replace(lengths=lengths, costs=read_only(np.ones(1)))
        legal = stacked.legal
    return Graph(
        world.kinds.size,
        views.most_edges,
        views,
        views.state_count // len(instance.views),
        units,
        is_in_units,
        whole_cost(WAIT_COST, units),
        trap_of,
        np.vstack([(1, 0, 0), world.traps.timings]).astype(np.int64),
        empty_grid,
        legal,
        *edge_arrays(views.most_edges),
    )


def whole_cost(cost: float, units: float) -> int:
    return max(round(cost * units), 1)


def _stacked(views: tuple[Map, ...]) -> GridSpace:
    """One grid below another. Each has an even number of rows, so that every cell keeps its parity."""
    first = grid_space_of(views[0])
    if len(views) == 1:
        return first
    padding = (0, views[0].height % 2), (0, 0)
    legal = np.concatenate([np.pad(legal_moves(view), padding).ravel() for view in views])
    costs = np.concatenate([np.pad(view.costs, padding).ravel() for view in views])
    return first._replace(state_count=len(legal), legal=legal, costs=read_only(costs))
