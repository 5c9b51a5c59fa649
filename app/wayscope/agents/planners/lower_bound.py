"""What an agent still has before it, at the least: trap hits that it cannot avoid, and cost."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext
from wayscope.agents.distance_table import TableFiller
from wayscope.agents.graph import Graph
from wayscope.base.compiled import helper, kernel, lowest_bit, part, u, wide
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Ints

NO_COSTS, NO_HITS = np.empty(0, np.uint32), np.empty(0, np.int32)
UNSEEN = -1


@part
class LowerBound(NamedTuple):
    """No route to the goal has fewer hits, and none with so few costs less."""

    hits: Ints  # for each cell; empty if no trap is always armed
    costs: Ints  # a table as in `Distances`; empty to go by `geometric`
    dropped_bits: int
    geometric: Distance
    width: int

    def hits_left(self, cell: int) -> int:
        return wide(self.hits[u(cell)]) if len(self.hits) else 0

    def cost_left(self, cell: int) -> int:
        if len(self.costs):
            return wide(self.costs[u(cell)]) << self.dropped_bits
        return wide(self.geometric.estimate(cell % self.width, cell // self.width) + 0.5)


class LowerBounds:
    """Each agent's guide, made when it is first asked for."""

    def __init__(self, context: PlanningContext, true_distances: bool) -> None:
        timings = context.instance.world.traps.timings
        self.context, self.true_distances = context, true_distances
        self.bytes_held = 0
        self._has_lasting_traps = bool((timings[:, 0] == timings[:, 2]).any())
        self._made: dict[tuple[int, int], LowerBound] = {}

    def __getitem__(self, agent: int) -> LowerBound:
        target = int(self.context.instance.view_of[agent]), int(self.context.instance.goals[agent])
        if target not in self._made:
            self._made[target] = self._make(agent, *target)
        return self._made[target]

    def _make(self, agent: int, view: int, goal: int) -> LowerBound:
        context, world = self.context, self.context.instance.world
        straight, diagonal = cheapest_moves(context, view)
        geometric = distance_to(world.cell(goal), tightest(world.geometry), world.geometry, float(straight))
        guide = LowerBound(NO_HITS, NO_COSTS, 0, geometric._replace(diagonal=diagonal / straight), world.width)
        if self._has_lasting_traps:
            return self._round_lasting_traps(guide, view, goal)
        if not self.true_distances:
            return guide
        table = context.distances.table_of[agent]
        return guide._replace(
            costs=context.distances.tables[table], dropped_bits=int(context.distances.dropped_bits[table])
        )

    def _round_lasting_traps(self, guide: LowerBound, view: int, goal: int) -> LowerBound:
        graph, cells = self.context.graph, self.context.instance.world.kinds.size
        self.bytes_held += cells * (8 if self.true_distances else 4)
        self.context.checkpoint(self.bytes_held + 17 * cells)
        hits, safest = np.full(cells, UNSEEN, np.int32), np.zeros((1, cells), np.uint8)
        _count_hits(graph, view, goal, np.empty(cells, np.int64), hits, safest[0])
        if not self.true_distances:
            return guide._replace(hits=hits)
        costs = np.empty(cells, np.uint32)
        safest_graph = graph._replace(legal=safest, move_costs=graph.move_costs[view : view + 1])
        bits = TableFiller(safest_graph).fill(costs, 0, goal, self.context.instance.views[view])
        return guide._replace(hits=hits, costs=costs, dropped_bits=bits)


def cheapest_moves(context: PlanningContext, view: int) -> tuple[int, int]:
    """The cost of a straight move and of a diagonal one onto the view's cheapest terrain."""
    world = context.instance.views[view]
    kind = np.where(world.kind_counts > 0, world.legend.costs, np.inf).argmin()
    straight, diagonal = context.graph.move_costs[view, kind].tolist()
    return straight, diagonal


@kernel(steps=lambda graph, *_: MOST_MOVES * len(graph.kinds))
def _count_hits(graph: Graph, view: int, goal: int, ring: Ints, hits: Ints, safest: Ints) -> None:
    """Breadth-first from the goal, where only a trap goes to the back of the queue.

    `safest` gets each cell's moves to those neighbours for which it is on a way with the fewest hits.
    """
    hits[goal], ring[0], first, end = 0, goal, 0, 1
    while first < end:
        cell = ring[first % len(ring)]
        first += 1
        moves, further = graph.moves_of(view, cell), hits[cell] + _is_always_armed(graph, cell)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            other = graph.neighbour(cell, move)
            if hits[other] == UNSEEN:
                hits[other] = further
                if _is_always_armed(graph, other):
                    ring[end % len(ring)] = other
                    end += 1
                else:
                    first -= 1
                    ring[first % len(ring)] = other
            if hits[other] == further:
                safest[cell] |= 1 << move


@helper
def _is_always_armed(graph: Graph, cell: int) -> bool:
    row = graph.trap_of[cell]
    return bool(graph.timings[row, 0] == graph.timings[row, 2])
