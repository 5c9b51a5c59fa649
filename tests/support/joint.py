"""The least sum of costs by brute force: Dijkstra's algorithm over where all the agents stand at once."""

import cmath
import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product

from tests.support.reference import Board, Cell

WALKING, PARKED, GONE = range(3)

Standing = tuple[Cell, int]


@dataclass(frozen=True)
class Walker:
    board: Board  # with its own costs
    start: Cell
    goal: Cell
    leaves: bool
    distance_rate: float = 1.0
    tolls: dict[Cell, float] = field(default_factory=dict)  # for each tick that ends on a cell, at its own rates

    def standings_on(self, cell: Cell) -> list[Standing]:
        """On its goal, one that stays may park for good, and pay nothing more."""
        if cell != self.goal:
            return [(cell, WALKING)]
        return [(cell, GONE)] if self.leaves else [(cell, WALKING), (cell, PARKED)]

    def steps_from(self, standing: Standing) -> list[tuple[Standing, float]]:
        cell, status = standing
        if status != WALKING:
            return [(standing, 0.0)]
        moves = {cell: 1.0, **self.board.neighbours[cell]}
        weights = {other: self.distance_rate * cost + self.tolls.get(other, 0) for other, cost in moves.items()}
        return [(after, weight) for other, weight in weights.items() for after in self.standings_on(other)]


def least_sum_of_costs(walkers: Sequence[Walker]) -> float | None:
    """None if they cannot all arrive."""
    best = dict.fromkeys(product(*(walker.standings_on(walker.start) for walker in walkers)), 0.0)
    frontier = sorted((0.0, state) for state in best)
    while frontier:
        cost, state = heapq.heappop(frontier)
        if all(status != WALKING for _, status in state):
            return cost
        if cost == best[state]:
            for after, price in _ticks_from(walkers, state, cost, best):
                best[after] = price
                heapq.heappush(frontier, (price, after))
    return None


def _ticks_from(walkers: Sequence[Walker], state: tuple, cost: float, best: dict) -> Iterator[tuple[tuple, float]]:
    """The legal ticks that lead somewhere more cheaply than `best` knows."""
    for steps in product(*(walker.steps_from(standing) for walker, standing in zip(walkers, state, strict=True))):
        after, prices = zip(*steps, strict=True)
        price = cost + sum(prices)
        if after not in best or price < best[after]:
            moves = [(old, new) for (old, status), (new, _) in zip(state, after, strict=True) if status != GONE]
            if not any(_collide(walkers[0].board, *pair) for pair in combinations(moves, 2)):
                yield after, price


def _collide(board: Board, one: tuple[Cell, Cell], other: tuple[Cell, Cell]) -> bool:
    """They end on one cell, or are at one point half way."""
    middles = (sum(map(board.centre, move)) for move in (one, other))
    return one[1] == other[1] or cmath.isclose(*middles, abs_tol=1e-9)
