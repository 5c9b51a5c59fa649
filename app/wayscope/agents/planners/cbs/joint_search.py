"""A* over where a few agents all stand at once, for the tight spots in which the tree is weakest.

The tree can never show that a puzzle is impossible, as there is always a later tick to try. This search has no ticks,
so it ends.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Route
from wayscope.agents.graph import NOWHERE
from wayscope.agents.planners.cbs.low_level_solver import LowLevelSolver
from wayscope.world.space import edges_from

WORK_A_TRY, BYTES_A_STATE = 30, 600


class TooLong(Exception):
    """The search has had its share of the work."""


class Position(NamedTuple):
    cell: int
    arrived: bool  # for good: it is parked, or leaves after this tick


class JointMove(NamedTuple):
    to: Position
    cost: int = 0
    crosses: tuple[int, int] = (NOWHERE, NOWHERE)  # the ends of the other diagonal


State = tuple[Position, ...]
GONE = Position(NOWHERE, True)


class JointSearch:
    """The agents have the map to themselves. So if they cannot all arrive, no plan exists for all agents."""

    def __init__(self, low_level: LowLevelSolver, agents: Sequence[int]) -> None:
        self.low_level, self.agents, self.instance = low_level, agents, low_level.context.instance
        self._steps: dict[tuple[int, Position], list[JointMove]] = {}
        self._best: dict[State, tuple[int, State | None]] = {}  # its cost, and the state before it
        self._frontier: list[tuple[int, int, State]] = []

    def best_routes(self, most_work: int) -> list[Route] | None:
        """None if there are none. Raises TooLong if it cannot tell."""
        last_work = self.low_level.work + most_work
        try:
            return self._search(last_work)
        finally:
            self.low_level.bytes_held -= BYTES_A_STATE * len(self._best)

    def _search(self, last_work: int) -> list[Route] | None:
        choices = [self._positions_on(agent, int(self.instance.starts[agent])) for agent in self.agents]
        for start in product(*choices):
            self._reach(start, 0, None)
        while self._frontier:
            _, minus_cost, state = heapq.heappop(self._frontier)
            if all(position.arrived for position in state):
                return self._routes_to(state)
            if -minus_cost == self._best[state][0]:
                for after, cost in self._ticks_from(state, (), -minus_cost):
                    self._reach(after, cost, state)
                    if self.low_level.work > last_work:
                        raise TooLong
        return None

    def _reach(self, state: State, cost: int, before: State | None) -> None:
        is_new = state not in self._best
        if is_new or cost < self._best[state][0]:
            self._best[state] = cost, before
            walking = (
                (agent, position) for agent, position in zip(self.agents, state, strict=True) if not position.arrived
            )
            left = sum(int(self.low_level.distances.to_goal(agent, position.cell)) for agent, position in walking)
            heapq.heappush(self._frontier, (cost + left, -cost, state))
            self.low_level.spend(WORK_A_TRY, BYTES_A_STATE * is_new)

    def _ticks_from(self, state: State, chosen: State, cost: int) -> Iterator[tuple[State, int]]:
        """Every conflict-free way to add the other agents' steps to those already chosen."""
        if len(chosen) == len(state):
            yield chosen, cost
            return
        self.low_level.spend(WORK_A_TRY)
        position = state[len(chosen)]
        made = {(old.cell, new.cell) for old, new in zip(state, chosen, strict=False) if new != GONE}
        taken = {cell for _, cell in made}
        for to, price, (left, right) in self._steps_from(self.agents[len(chosen)], position):
            if to.cell not in taken and made.isdisjoint(((to.cell, position.cell), (left, right), (right, left))):
                yield from self._ticks_from(state, (*chosen, to), cost + price)

    def _steps_from(self, agent: int, position: Position) -> list[JointMove]:
        if position.arrived:
            return [JointMove(GONE if self.low_level.leaves[agent] else position)]
        if (agent, position) not in self._steps:
            graph, view = self.low_level.graph, self.low_level.views[agent]
            steps = self._steps[agent, position] = [JointMove(position, graph.wait_cost)]
            for cell, cost in edges_from(graph.space_for(view), position.cell):
                crosses = graph.crossed_by(position.cell, cell)
                steps += [JointMove(to, int(cost), crosses) for to in self._positions_on(agent, cell)]
        return self._steps[agent, position]

    def _positions_on(self, agent: int, cell: int) -> list[Position]:
        if cell != self.instance.goals[agent]:
            return [Position(cell, False)]
        return [Position(cell, True)] if self.low_level.leaves[agent] else [Position(cell, True), Position(cell, False)]

    def _routes_to(self, last: State) -> list[Route]:
        states = [last]
        while before := self._best[states[-1]][1]:
            states.append(before)
        tracks = zip(*reversed(states), strict=True)
        return [np.array([position.cell for position in track if position != GONE], np.int64) for track in tracks]
