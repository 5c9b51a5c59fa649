"""The map as planners see it: a space for each agent, with costs as whole numbers, and the traps.

A cost here is a weighted cost: the terrain's at the distance rate, plus the toll of the cell that is entered.
Whole numbers make sums exact, so two routes that cost the same always tie. A move's cost is off by about a millionth of
the cheapest move, or by more if the costs span a huge range. Those past four million times the cheapest may count as
equal. Agents with the same terrain costs and rates share a *view*, which is a place in `Instance.views`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.agents.instance import Instance
from wayscope.agents.tolls import HIGHEST_MOVE, MOST, toll_of_each_cell, tolls_in_units
from wayscope.base.compiled import part, read_only, u, wide
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.search.space.grid import MOST_MOVES, NO_SUCH_MOVE, GridSpace, empty_grid_of, grid_space_of
from wayscope.search.space.level import Jumps, LevelSpace, level_space_of
from wayscope.world.graphs.network import Network
from wayscope.world.graphs.space import GraphSpace, side_by_side, with_edge_costs
from wayscope.world.grid import FIRST_DIAGONAL, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves, legal_on
from wayscope.world.scorer import WAIT_COST
from wayscope.world.space import Space, edge_arrays
from wayscope.world.terrain import WALL_COST

NOWHERE = NOBODY = -1
NO_EDGE = -1  # as a cost
CHEAPEST_MOVE = 2**20  # in units
LEAST_CHEAPEST_MOVE = 2**14  # however high the highest is
HIT_BITS = 43  # where a distance counts trap hits, each is 1 << HIT_BITS,
HIGHEST_MOVE_AMONG_TRAPS = 2**28  # and so more than 65,000 of the highest moves


@part
class AgentSpace(NamedTuple):
    """One view of the map. The views lie one after another in `inner`, so that one kernel can move all agents."""

    state_count: int
    most_edges: int
    inner: Space
    offset: int  # of this view in `inner`
    units: float  # in a cost of 1 in `inner`; or 0 if its costs are in units already
    tolls: Floats  # as in `AgentGraph`
    first_toll: int  # of this view

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.in_units(self.inner.successors(state + self.offset, states, costs), states, costs)
        for edge in range(count if len(self.tolls) else 0):
            costs[edge] += self.tolls[u(self.first_toll + states[edge])]
        return count

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.in_units(self.inner.predecessors(state + self.offset, states, costs), states, costs)
        for edge in range(count if len(self.tolls) else 0):
            costs[edge] += self.tolls[u(self.first_toll + state)]
        return count

    def in_units(self, count: int, states: Ints, costs: Floats) -> int:
        if self.units:
            for edge in range(count):
                states[edge] -= self.offset
                costs[edge] = min(max(np.rint(costs[edge] * self.units), 1.0), HIGHEST_MOVE)
        return count


@part
class AgentGraph(NamedTuple):
    cell_count: int
    most_edges: int
    views: Space
    view_size: int  # from one view to the next in `views`; 0 if they all have the same terrain costs
    units: float  # in a weighted cost of 1
    terrain_units: float  # in a cost of 1 in `views`; or 0 if its costs are in units already
    wait_cost: int  # without the toll
    tolls: Floats  # in units, for each cell of each view; empty if the map has no resources
    move_costs: Ints  # for each view: the least for a straight move, the least for a diagonal, and the most for any
    trap_of: Ints  # for each cell, a row of `timings`. Row 0 is never armed
    timings: Ints  # (period, phase, active)
    # The geometry of a grid. Without one, neither has any move.
    empty_grid: GridSpace
    legal: Ints  # for each cell of each view, a bit for each legal move
    # Where this part's own methods list edges.
    states: Ints
    costs: Floats

    def space_for(self, view: int) -> AgentSpace:
        offset, first_toll = view * self.view_size, view * self.cell_count
        return AgentSpace(
            self.cell_count, self.most_edges, self.views, offset, self.terrain_units, self.tolls, first_toll
        )

    def wait_cost_on(self, view: int, cell: int) -> int:
        return self.wait_cost + (wide(self.tolls[u(view * self.cell_count + cell)]) if len(self.tolls) else 0)

    def cheapest_tick_in(self, view: int) -> int:
        """No move or wait costs less."""
        return min(wide(self.move_costs[view, 0]), self.wait_cost)

    def edge_count(self, view: int, cell: int) -> int:
        return self.views.successors(view * self.view_size + cell, self.states, self.costs)

    def edge_cost(self, view: int, cell: int, other: int) -> int:
        """Of the cheapest move from `cell` to `other`, or NO_EDGE."""
        best = NO_EDGE
        for edge in range(self.space_for(view).successors(cell, self.states, self.costs)):
            if self.states[edge] == other and (best == NO_EDGE or self.costs[edge] < best):
                best = wide(self.costs[edge])
        return best

    def step_cost(self, view: int, cell: int, other: int) -> int:
        """Of a legal move, or of a wait."""
        return self.wait_cost_on(view, cell) if other == cell else self.edge_cost(view, cell, other)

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


def graph_of(instance: Instance, which_tolls: str) -> AgentGraph:
    """`which_tolls` says what stands for a toll that changes with the tick."""
    world, rate = instance.world, instance.world.distance_rate
    units = _units_of(instance)
    terrain_units = max(units * rate, np.finfo(float).tiny)
    tolls = [tolls_in_units(view, which_tolls, units) for view in instance.views if world.resources]
    move_costs = [_move_costs(view, terrain_units) for view in instance.views]
    for costs, view, own in zip(move_costs, instance.views, tolls, strict=False):
        free = own if world.network else own[view.costs.ravel() < WALL_COST]
        costs += np.array([free.min(), free.min(), free.max()], np.int64)
    trap_of = np.zeros(world.kinds.size, np.int32)
    trap_of[world.traps.cells] = np.arange(1, len(world.traps) + 1)

    wait_cost = whole_cost(WAIT_COST, terrain_units)
    empty_grid = empty_grid_of(world.changed(geometry=replace(world.geometry, corners="always")))
    view_size = 0
    if world.ground.space:
        views, legal = world.ground.space, np.zeros(world.kinds.size, np.uint8)
        empty_grid = empty_grid._replace(legal=legal)
        if world.network and tolls:  # they lie on the edges, so each view has them in its costs
            views = side_by_side([_with_tolls(world.network, terrain_units, own) for own in tolls])
            view_size, terrain_units, tolls = world.width, 1.0, []
            legal = np.zeros(views.state_count, np.uint8)
    elif not all(view.ground.is_plain for view in instance.views):
        is_shared = all(view.cache is instance.views[0].cache for view in instance.views)
        views = level = level_space_of(instance.views[0]) if is_shared else _stacked_levels(instance.views)
        legal, view_size = level.outgoing.legal, 0 if is_shared else level.state_count // len(instance.views)
    elif any(view.cache is not instance.views[0].cache for view in instance.views):
        views = grid = _stacked(instance.views)
        legal, view_size = grid.legal, grid.state_count // len(instance.views)
    else:
        views = grid = grid_space_of(instance.views[0])
        legal = grid.legal
        if len(grid.costs) == 1:  # then round once, and not at each edge
            lengths = np.array([float(whole_cost(length * grid.costs[0], terrain_units)) for length in grid.lengths])
            views, terrain_units = grid._replace(lengths=lengths, costs=read_only(np.ones(1))), 0.0
    return AgentGraph(
        world.kinds.size,
        views.most_edges,
        views,
        view_size,
        units,
        float(terrain_units),
        wait_cost,
        np.concatenate(tolls or [np.empty(0)]),
        np.array(move_costs),
        trap_of,
        np.vstack([(1, 0, 0), world.traps.timings]).astype(np.int64),
        empty_grid,
        legal,
        *edge_arrays(views.most_edges),
    )


def _with_tolls(network: Network, terrain_units: float, tolls: Floats) -> GraphSpace:
    whole = np.rint(network.costs * terrain_units).clip(1, HIGHEST_MOVE)
    return with_edge_costs(network.space, 0.0, np.append(whole, 0) + tolls)


def straight_line(world: Map, goal: int, straight: int, diagonal: int) -> Distance:
    """The distance on an empty map, where the two kinds of move have these costs."""
    line = distance_to(world, world.cell(goal), tightest(world), straight)
    return line._replace(diagonal=min(diagonal / straight, 2.0))


def whole_cost(cost: float, units: float) -> int:
    return max(round(min(cost * units, HIGHEST_MOVE)), 1)


def _units_of(instance: Instance) -> float:
    world, rate = instance.world, instance.world.distance_rate
    cheapest = rate * min(WAIT_COST, *map(_least_cost_above_zero, instance.views))
    highest = rate * max(WAIT_COST, *map(_highest_cost, instance.views))
    if world.resources:
        tolls = np.concatenate([toll_of_each_cell(view, MOST) for view in instance.views])
        cheapest = cheapest or float(tolls.min(initial=np.inf, where=tolls > 0))
        highest += float(tolls.max())
    if not highest:  # nothing costs anything, so a move is 1, and the plan is the quickest
        return 1.0
    most = HIGHEST_MOVE_AMONG_TRAPS if len(world.traps.lasting_cells) else HIGHEST_MOVE
    return max(min(CHEAPEST_MOVE / cheapest, most / (2 * highest)), LEAST_CHEAPEST_MOVE / cheapest)


def _least_cost_above_zero(view: Map) -> float:
    costs = view.network.costs if view.network else None
    return view.ground.move_costs[0] if costs is None else float(costs.min(initial=WAIT_COST, where=costs > 0))


def _highest_cost(view: Map) -> float:
    """No move costs more than twice this."""
    return view.cost_range[1] if view.level.is_plain else view.ground.move_costs[1]


def _move_costs(view: Map, terrain_units: float) -> Ints:
    cheapest, highest = view.ground.move_costs[0], _highest_cost(view)
    longest = view.diagonal if view.moves == MOST_MOVES else 1.0
    costs = cheapest, cheapest * view.diagonal, max(highest, WAIT_COST) * longest
    return np.array([whole_cost(cost, terrain_units) for cost in costs])


def _stacked(views: tuple[Map, ...]) -> GridSpace:
    """One grid below another."""
    legal, costs = _one_below_another(map(legal_moves, views)), _one_below_another(view.costs for view in views)
    return grid_space_of(views[0])._replace(state_count=len(legal), legal=legal, costs=read_only(costs))


def _stacked_levels(views: tuple[Map, ...]) -> LevelSpace:
    spaces, outgoing = [level_space_of(view) for view in views], _stacked(views)
    first, view_size = spaces[0], outgoing.state_count // len(views)

    def joined(parts: list[Jumps]) -> Jumps:
        offsets = np.repeat(view_size * np.arange(len(parts)), [len(one.sources) for one in parts])
        sources, targets, prices = map(np.concatenate, zip(*parts, strict=True))
        return Jumps(sources + offsets, targets + offsets, prices)

    return first._replace(
        state_count=outgoing.state_count,
        outgoing=outgoing,
        incoming=outgoing._replace(legal=_one_below_another(legal_on(view.ground, backward=True) for view in views)),
        heights=read_only(_one_below_another(view.heights for view in views)) if len(first.heights) else first.heights,
        jumps=joined([space.jumps for space in spaces]),
        jumps_back=joined([space.jumps_back for space in spaces]),
    )


def _one_below_another(layers: Iterable[Ints]) -> Ints:
    """Each gets an even number of rows, so that every cell keeps its parity."""
    return np.concatenate([np.pad(layer, ((0, len(layer) % 2), (0, 0))).ravel() for layer in layers])
