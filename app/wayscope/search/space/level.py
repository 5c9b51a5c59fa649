"""A grid with heights, barred edges or portals as a search space; and `space_of`, which gives any map's space."""

from collections import Counter
from typing import NamedTuple, cast

import numpy as np

from wayscope.base.compiled import part, read_only, u, wide
from wayscope.search.space.grid import MOST_MOVES, GridSpace, first_move_for_lifo, grid_space_of
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_on
from wayscope.world.space import Space


@part
class Jumps(NamedTuple):
    """The moves through portals, in the order of the cells that they leave."""

    sources: Ints
    targets: Ints
    prices: Floats

    def add_jumps(self, state: int, count: int, states: Ints, costs: Floats) -> int:
        """Add to the `count` edges that are listed. Where a step joins the same cells, the cheaper counts."""
        jump = self.first_jump(state)
        while jump < len(self.sources) and self.sources[jump] == state:
            edge = 0
            while edge < count and states[edge] != self.targets[jump]:
                edge += 1
            if edge == count or self.prices[jump] < costs[edge]:
                states[edge] = self.targets[jump]
                costs[edge] = self.prices[jump]
            count = max(count, edge + 1)
            jump += 1
        return count

    def first_jump(self, state: int) -> int:
        low, high = 0, len(self.sources)
        while low < high:
            middle = (low + high) // 2
            if self.sources[u(middle)] < state:
                low = middle + 1
            else:
                high = middle
        return low


@part
class LevelSpace(NamedTuple):
    """A move here need not have an opposite, so there is a grid and a list of jumps for each direction."""

    state_count: int
    most_edges: int
    outgoing: GridSpace
    incoming: GridSpace  # a legal move of it is the opposite of one that enters the cell
    heights: Ints  # empty if climbing costs nothing
    climb_cost: float
    jumps: Jumps
    jumps_back: Jumps

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.outgoing.successors(state, states, costs)
        for edge in range(count if len(self.heights) else 0):
            costs[edge] += self.cost_of_climb(state, states[edge])
        return self.jumps.add_jumps(state, count, states, costs)

    def predecessors(self, state: int, states: Ints, costs: Floats) -> int:
        count = self.incoming.predecessors(state, states, costs)
        for edge in range(count if len(self.heights) else 0):
            costs[edge] += self.cost_of_climb(states[edge], state)
        return self.jumps_back.add_jumps(state, count, states, costs)

    def cost_of_climb(self, cell: int, other: int) -> float:
        return self.climb_cost * max(wide(self.heights[u(other)]) - wide(self.heights[u(cell)]), 0)


def space_of(world: Map) -> Space:
    return world.ground.space or (grid_space_of(world) if world.ground.is_plain else level_space_of(world))


def level_space_of(world: Map) -> LevelSpace:
    def build() -> LevelSpace:
        level, grid = world.level, grid_space_of(world)
        jumps = [(world.number(source), world.number(target), cost) for (source, target), cost in level.jumps.items()]
        most_jumps = max((n for end in (0, 1) for n in Counter(jump[end] for jump in jumps).values()), default=0)
        usable = [jump for jump in jumps if world.is_free(world.cell(jump[0])) and world.is_free(world.cell(jump[1]))]
        return LevelSpace(
            state_count=grid.state_count,
            most_edges=MOST_MOVES + most_jumps,
            outgoing=grid,
            incoming=grid._replace(legal=legal_on(world.ground, backward=True).ravel()),
            heights=read_only(level.heights.ravel()[: grid.state_count if level.climbing.cost else 0]),
            climb_cost=level.climbing.cost,
            jumps=_in_order(usable),
            jumps_back=_in_order([(target, source, cost) for source, target, cost in usable]),
        )

    return world.cache.get("level space", build)


def _in_order(jumps: list[tuple[int, int, float]]) -> Jumps:
    sources, targets, prices = np.array(sorted(jumps), float).reshape(-1, 3).T
    return Jumps(sources.astype(np.int64), targets.astype(np.int64), prices.copy())


def ordered_for_lifo(space: Space, grid: Grid) -> Space:
    if not (first_move := first_move_for_lifo(grid)):
        return space
    if isinstance(space, LevelSpace):
        outgoing, incoming = (one._replace(first_move=first_move) for one in (space.outgoing, space.incoming))
        return space._replace(outgoing=outgoing, incoming=incoming)
    return cast(GridSpace, space)._replace(first_move=first_move)
