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
from wayscope.agents.planners.cbs.router import LowLevelSolver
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
    """The agents have the map to themselves. So if they cannot all arrive, no plan exists for the whole crew."""

    def __init__(self, router: LowLevelSolver, agents: Sequence[int]) -> None:
        self.router, self.agents, self.instance = router, agents, router.context.instance
        self._steps: dict[tuple[int, Position], list[JointMove]] = {}
        self._best: dict[State, tuple[int, State | None]] = {}  # its cost, and the state before it
        self._frontier: list[tuple[int, int, State]] = []

    def best_routes(self, most_work: int) -> list[Route] | None:
        """None if there are none. Raises TooLong if it cannot tell."""
        last_work = self.router.work + most_work
        try:
            return self._search(last_work)
        finally:
            self.router.bytes_held -= BYTES_A_STATE * len(self._best)

    def _search(self, last_work: int) -> list[Route] | None:
        choices = [self._spots_on(agent, int(self.instance.starts[agent])) for agent in self.agents]
        for start in product(*choices):
            self._reach(start, 0, None)
        while self._frontier:
            _, minus_cost, state = heapq.heappop(self._frontier)
            if all(spot.arrived for spot in state):
                return self._routes_to(state)
            if -minus_cost == self._best[state][0]:
                for after, cost in self._ticks_from(state, (), -minus_cost):
                    self._reach(after, cost, state)
                    if self.router.work > last_work:
                        raise TooLong
        return None

    def _reach(self, state: State, cost: int, before: State | None) -> None:
        is_new = state not in self._best
        if is_new or cost < self._best[state][0]:
            self._best[state] = cost, before
            walking = ((agent, spot) for agent, spot in zip(self.agents, state, strict=True) if not spot.arrived)
            left = sum(int(self.router.distances.to_goal(agent, spot.cell)) for agent, spot in walking)
            heapq.heappush(self._frontier, (cost + left, -cost, state))
            self.router.spend(WORK_A_TRY, BYTES_A_STATE * is_new)

    def _ticks_from(self, state: State, chosen: State, cost: int) -> Iterator[tuple[State, int]]:
        """Every conflict-free way to add the other agents' steps to those already chosen."""
        if len(chosen) == len(state):
            yield chosen, cost
            return
        self.router.spend(WORK_A_TRY)
        spot = state[len(chosen)]
        made = {(old.cell, new.cell) for old, new in zip(state, chosen, strict=False) if new != GONE}
        taken = {cell for _, cell in made}
        for to, price, (left, right) in self._steps_from(self.agents[len(chosen)], spot):
            if to.cell not in taken and made.isdisjoint(((to.cell, spot.cell), (left, right), (right, left))):
                yield from self._ticks_from(state, (*chosen, to), cost + price)

    def _steps_from(self, agent: int, spot: Position) -> list[JointMove]:
        if spot.arrived:
            return [JointMove(GONE if self.router.leaves[agent] else spot)]
        if (agent, spot) not in self._steps:
            graph, view = self.router.graph, self.router.views[agent]
            steps = self._steps[agent, spot] = [JointMove(spot, graph.wait_cost)]
            for cell, cost in edges_from(graph.space_for(view), spot.cell):
                crosses = graph.crossed_by(spot.cell, cell)
                steps += [JointMove(to, int(cost), crosses) for to in self._spots_on(agent, cell)]
        return self._steps[agent, spot]

    def _spots_on(self, agent: int, cell: int) -> list[Position]:
        if cell != self.instance.goals[agent]:
            return [Position(cell, False)]
        return [Position(cell, True)] if self.router.leaves[agent] else [Position(cell, True), Position(cell, False)]

    def _routes_to(self, last: State) -> list[Route]:
        states = [last]
        while before := self._best[states[-1]][1]:
            states.append(before)
        tracks = zip(*reversed(states), strict=True)
        return [np.array([spot.cell for spot in track if spot != GONE], np.int64) for track in tracks]
