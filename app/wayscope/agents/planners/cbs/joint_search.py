"""A* over where a few agents all stand at once, for the tight spots in which the tree is weakest.

The tree can never show that a puzzle is impossible, as there is always a later tick to try. This search tells ticks
apart only as far as traps and tolls do, so it ends.
"""

import heapq
import math
from collections.abc import Hashable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Route
from wayscope.agents.graph import HIT_BITS, NOWHERE
from wayscope.agents.planners.cbs.low_level_solver import LowLevelSolver
from wayscope.search.timed_nodes import common_cycle
from wayscope.world.space import edges_from

FIRST_HIT = 1 << HIT_BITS  # more than any route costs
WORK_AN_EXPANSION, WORK_A_STATE, BYTES_A_STATE = 30, 15, 400


class TooLong(Exception):
    """The search has had its share of the work."""


# An agent's position is twice its cell, plus 1 once it has arrived for good: it is parked, or leaves after this tick.
ARRIVED, GONE = 1, -1

State = tuple[int, ...]  # the tick within the map's cycle, and then each agent's position


class Move(NamedTuple):
    position: tuple[int]
    cost: int
    claims: int  # a bit for the cell that it ends on, and one for its midpoint. Two moves that share a bit conflict


class JointSearch:
    """The agents have the map to themselves. So if they cannot all arrive, no plan exists for all agents."""

    def __init__(
        self, low_level: LowLevelSolver, agents: Sequence[int], hit_cost: int, ceiling: float = math.inf
    ) -> None:
        """A trap hit costs nothing, or TIE_HIT, or FIRST_HIT. Only a plan that costs less than `ceiling` is of use."""
        context = low_level.context
        self.low_level, self.agents, self.instance = low_level, agents, context.instance
        tables = context.distance_tables(low_level.graph, counts_hits=hit_cost == FIRST_HIT)
        tables.cover_all(self.instance.starts)
        self._distances, self._hit_cost, self._ceiling = tables.distances, hit_cost, ceiling
        whole_cycle = common_cycle([context.toll_cycle, *self.instance.world.traps.periods])
        self._cycle = {0: context.toll_cycle, FIRST_HIT: whole_cycle}.get(hit_cost, low_level.cycle)
        self._moves: dict[tuple[int, int, int], list[Move]] = {}
        self._bits: dict[Hashable, int] = {}
        self._left: list[dict[int, int]] = [{} for _ in agents]  # each agent's distance from a position
        self._costs: dict[State, int] = {}
        self._parents: dict[State, State | None] = {}
        self._frontier: list[tuple[int, int, State]] = []

    def best_routes(self, most_work: int) -> list[Route] | None:
        """None if there are none. Raises TooLong if it cannot tell."""
        try:
            return self._search(self.low_level.work + most_work)
        finally:
            self.low_level.bytes_held -= BYTES_A_STATE * len(self._costs)

    def _search(self, last_work: int) -> list[Route] | None:
        for start in product(
            [0], *(self._positions_on(agent, self.instance.starts.item(agent)) for agent in self.agents)
        ):
            self._reach(start, 0, None)
        while self._frontier:
            _, minus_cost, state = heapq.heappop(self._frontier)
            if all(position & ARRIVED for position in state[1:]):
                return self._routes_to(state)
            if -minus_cost == self._costs[state]:
                self._expand(state, last_work)
        return None

    def _expand(self, state: State, last_work: int) -> None:
        phase = (state[0] + 1) % self._cycle
        ways: list[tuple[State, int, int]] = [((phase,), self._costs[state], 0)]
        work = WORK_AN_EXPANSION
        for agent, position in zip(self.agents, state[1:], strict=True):
            moves = self._moves_from(agent, position, phase)
            work += len(ways) * len(moves)
            if self.low_level.work + work > last_work:
                raise TooLong
            ways = [
                (positions + to, cost + more, claims | claim)
                for positions, cost, claims in ways
                for to, more, claim in moves
                if not claims & claim
            ]
        known = len(self._costs)
        for after, cost, _ in ways:
            if cost < self._costs.get(after, math.inf):
                self._reach(after, cost, state)
                work += WORK_A_STATE
        self.low_level.spend(work, BYTES_A_STATE * (len(self._costs) - known))

    def _reach(self, state: State, cost: int, parent: State | None) -> None:
        self._costs[state], self._parents[state] = cost, parent
        f = cost
        for agent, left, position in zip(self.agents, self._left, state[1:], strict=True):
            if position not in left:
                left[position] = 0 if position & ARRIVED else self._distances.to_goal(agent, position >> 1)
            f += left[position]
        if f < self._ceiling:
            heapq.heappush(self._frontier, (f, -cost, state))

    def _moves_from(self, agent: int, position: int, tick: int) -> list[Move]:
        """Those that end at `tick`."""
        if (agent, position, tick) not in self._moves:
            cell = position >> 1
            if not position & ARRIVED:
                moves = self._walking_moves(agent, cell, tick)
            elif self.low_level.leaves[agent]:
                moves = [Move((GONE,), 0, 0)]
            else:
                moves = [Move((position,), 0, self._bit(cell))]
            self._moves[agent, position, tick] = moves
        return self._moves[agent, position, tick]

    def _walking_moves(self, agent: int, cell: int, tick: int) -> list[Move]:
        graph, view = self.low_level.graph, self.low_level.views[agent]
        moves = []
        for other, cost in [(cell, graph.wait_cost), *edges_from(graph.space_for(view), cell)]:
            cost += self.low_level.context.tolls[view].surcharge(cell, other, tick)
            price = int(cost) + self._hit_cost * graph.is_armed(other, tick)
            ends = {cell, other, *(graph.crossed_by(cell, other) if other != cell else ())} - {NOWHERE}
            claims = self._bit(other) | self._bit(frozenset(ends))
            positions = [2 * cell] if other == cell else self._positions_on(agent, other)
            moves += [Move((position,), price, claims) for position in positions]
        return moves

    def _bit(self, claim: Hashable) -> int:
        return 1 << self._bits.setdefault(claim, len(self._bits))

    def _positions_on(self, agent: int, cell: int) -> list[int]:
        if cell != self.instance.goals[agent]:
            return [2 * cell]
        return [2 * cell + ARRIVED] if self.low_level.leaves[agent] else [2 * cell + ARRIVED, 2 * cell]

    def _routes_to(self, last: State) -> list[Route]:
        states = [last]
        while before := self._parents[states[-1]]:
            states.append(before)
        _, *tracks = zip(*reversed(states), strict=True)
        return [np.array([position >> 1 for position in track if position != GONE], np.int64) for track in tracks]
