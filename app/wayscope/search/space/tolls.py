"""Resources boiled down to a number a cell, for the searches in which a step's price does not depend on the route."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from wayscope.base.compiled import part
from wayscope.search.driver import Budget, blocks_of
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.geometric import CHEBYSHEV, Distance, distance_to, tightest
from wayscope.search.problem import SearchProblem
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.resources.resource import periods_in
from wayscope.world.terrain import WALL_COST

T = TypeVar("T")

MOST_TICKS_TO_TRY = 64


@part
class LeastWeight(NamedTuple):
    """The distance at its rate, and the least toll for each of the fewest moves."""

    distance: Estimator
    distance_rate: float
    steps: Distance  # scaled by the least toll

    def estimate(self, state: int) -> float:
        return self.distance_rate * self.distance.estimate(state) + self.steps.estimate(state)

    def aimed_at(self, goal: int) -> "LeastWeight":
        return LeastWeight(self.distance.aimed_at(goal), self.distance_rate, self.steps.aimed_at(goal))


def estimate_for(problem: SearchProblem, distance_rate: float, least_toll: float) -> LeastWeight:
    world = problem.world
    has_diagonals = world.moves == MOST_MOVES and not world.level.portals
    steps = distance_to(world, problem.goal, CHEBYSHEV if has_diagonals else tightest(world), least_toll)
    return LeastWeight(problem.heuristic.toward(world, problem.goal), float(distance_rate), steps)


def kept_for_resources(world: Map, key: str, build: Callable[[], T]) -> T:
    """A map's `cache` follows only its ground, so this also checks that the resources are the same."""
    slot: dict[str, Any] = world.cache.get(("resources", key), dict)
    resources, value = slot.get("kept", (None, None))
    if resources != world.resources:
        value = build()
        slot["kept"] = world.resources, value
    found: T = value
    return found


def tolls_at(world: Map, tick: int, budget: Budget) -> Floats:
    """The weight of each cell's independent charges."""
    tolls = np.zeros(world.site_count)
    for one in world.resources:
        weights, cells = one.expected(tick) * one.rate_at(tick), one.cells.ravel()
        for block in () if one.dependent else blocks_of(len(tolls), budget):
            tolls[block] += weights.take(cells[block])
    return tolls


def constant_tolls(world: Map, budget: Budget) -> Floats:
    return kept_for_resources(world, "tolls", lambda: tolls_at(world, 0, budget))


def least_toll(world: Map, budget: Budget) -> float:
    """Of any free cell at any tick. A dependent charge can dwindle to nothing, so it adds nothing to this."""

    def find() -> float:
        if world.network:  # nor does a wait on a node
            return 0.0
        cycle, free = math.lcm(*periods_in(world.resources)), (world.legend.costs < WALL_COST)[world.kinds].ravel()
        ticks = range(cycle if cycle <= MOST_TICKS_TO_TRY else 0)
        tolls = (tolls_at(world, tick, budget) if cycle > 1 else constant_tolls(world, budget) for tick in ticks)
        return min((float(one.min(where=free, initial=math.inf)) for one in tolls), default=0.0)

    return kept_for_resources(world, "least toll", find)


def has_timed_risk(world: Map) -> bool:
    def find() -> bool:
        cycles = ((one, math.lcm(*one.charges.periods)) for one in world.resources)
        return any(
            cycle > MOST_TICKS_TO_TRY or any((one.risks(tick) != one.risks(0)).any() for tick in range(1, cycle))
            for one, cycle in cycles
        )

    return kept_for_resources(world, "timed risk", find)


def constant_risks(world: Map, budget: Budget) -> Floats:
    risks = np.zeros(world.site_count)
    for one in world.resources:
        by_charge, cells = one.risks(0), one.cells.ravel()
        for block in blocks_of(len(risks), budget):
            np.maximum(risks[block], by_charge.take(cells[block]), out=risks[block])
    return risks
