"""Lower bounds on the rest of an agent's route: the trap hits that it cannot avoid, and its cost."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext
from wayscope.agents.distance_table import fill_table
from wayscope.agents.graph import Graph
from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.world.grid import Floats, Ints

NO_COSTS, NO_HITS = np.empty(0, np.uint32), np.empty(0, np.int32)
UNSEEN = 2**30  # more hits than any route has


@part
class LowerBound(NamedTuple):
    """No route to the goal has fewer hits, and none with so few costs less."""

    hits: Ints  # for each cell; empty if no trap is always armed
    costs: Ints  # a table as in `Distances`; empty to go by `geometric`
    dropped_bits: int
    geometric: Distance

    def hits_left(self, cell: int) -> int:
        return wide(self.hits[u(cell)]) if len(self.hits) else 0

    def cost_left(self, cell: int) -> int:
        if len(self.costs):
            return wide(self.costs[u(cell)]) << self.dropped_bits
        return wide(self.geometric.estimate(cell) + 0.5)


class LowerBounds:
    """Each agent's lower bound, made when it is first asked for."""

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
        straight, diagonal, _ = context.move_costs(view)
        geometric = distance_to(world, world.cell(goal), tightest(world), straight)
        bound = LowerBound(NO_HITS, NO_COSTS, 0, geometric._replace(diagonal=diagonal / straight))
        if self._has_lasting_traps:
            return self._round_lasting_traps(bound, view, goal)
        if not self.true_distances:
            return bound
        table = context.distances.table_of[agent]
        return bound._replace(
            costs=context.distances.tables[table], dropped_bits=int(context.distances.dropped_bits[table])
        )

    def _round_lasting_traps(self, bound: LowerBound, view: int, goal: int) -> LowerBound:
        graph = self.context.graph
        cells = graph.cell_count
        self.bytes_held += cells * (8 if self.true_distances else 4)
        self.context.checkpoint(self.bytes_held + 24 * cells)
        hits = np.full(cells, UNSEEN, np.int32)
        _count_hits(graph, view, goal, np.empty(cells, np.int64), hits)
        if not self.true_distances:
            return bound._replace(hits=hits)
        costs = np.empty(cells, np.uint32)
        safest = SafestWaysBack(cells, graph.most_edges, graph, view, hits)
        bits = fill_table(costs, safest, goal, self.context.instance.views[view])
        return bound._replace(hits=hits, costs=costs, dropped_bits=bits)


@kernel(steps=lambda graph, *_: graph.most_edges * graph.cell_count)
def _count_hits(graph: Graph, view: int, goal: int, ring: Ints, hits: Ints) -> None:
    """Breadth first from the goal, where only a trap goes to the back of the queue."""
    space = graph.space_for(view)
    hits[goal] = 0
    ring[0] = goal
    head, tail = 0, 1
    while head < tail:
        cell = ring[head % len(ring)]
        head += 1
        further = hits[cell] + _is_always_armed(graph, cell)
        for other in graph.states[: space.predecessors(cell, graph.states, graph.costs)]:
            if hits[other] == UNSEEN:
                hits[other] = further
                if _is_always_armed(graph, other):
                    ring[tail % len(ring)] = other
                    tail += 1
                else:
                    head -= 1
                    ring[head % len(ring)] = other


@part
class SafestWaysBack(NamedTuple):
    """Reversed, and with only those edges that lie on a way with the fewest hits."""

    state_count: int
    most_edges: int
    graph: Graph
    own_view: int
    hits: Ints

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        further = self.hits[state] + _is_always_armed(self.graph, state)
        kept = 0
        for edge in range(self.graph.space_for(self.own_view).predecessors(state, states, costs)):
            if self.hits[states[edge]] == further:
                states[kept] = states[edge]
                costs[kept] = costs[edge]
                kept += 1
        return kept


@helper
def _is_always_armed(graph: Graph, cell: int) -> bool:
    row = graph.trap_of[cell]
    return bool(graph.timings[row, 0] == graph.timings[row, 2])
