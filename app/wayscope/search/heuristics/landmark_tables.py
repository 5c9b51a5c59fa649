"""Chooses a map's landmarks, and measures the least cost between each of them and every cell.

Every region that walls cut off has landmarks of its own. No route joins two regions, so they share the tables.
"""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel
from wayscope.base.limits import MEGABYTE
from wayscope.search.driver import EXHAUSTED, PAUSED, SLICE, Budget, Unfinished, interruption, over_memory
from wayscope.search.space.level import space_of
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import least_costs
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import Space, edge_arrays

NO_REGION = -1

# The places in `flood`'s counts.
VISITED, HEAD, TAIL, REGIONS, PLACES = range(5)


@kernel(sliced=True)
def flood(
    space: Space,
    is_directed: bool,
    regions: Ints,
    queue: Ints,
    last_states: Ints,
    counts: Ints,
    edges: tuple[Ints, Floats],
    most: int,
) -> int:
    """Number the regions breadth first, and note the state that each reaches last. Call it again to go on."""
    states, costs = edges
    for _ in range(most):
        if counts[HEAD] < counts[TAIL]:
            state = queue[counts[HEAD]]
            counts[HEAD] += 1
            last_states[regions[state]] = state
            _enqueue(states, space.successors(state, states, costs), regions[state], regions, queue, counts)
            if is_directed:
                _enqueue(states, space.predecessors(state, states, costs), regions[state], regions, queue, counts)
        elif counts[VISITED] < len(regions):
            state = counts[VISITED]
            counts[VISITED] += 1
            if regions[state] == NO_REGION and space.successors(state, states, costs):
                states[0] = state
                _enqueue(states, 1, counts[REGIONS], regions, queue, counts)
                counts[REGIONS] += 1
        else:
            return EXHAUSTED
    return PAUSED


@helper
def _enqueue(states: Ints, count: int, region: int, regions: Ints, queue: Ints, counts: Ints) -> None:
    for state in states[:count]:
        if regions[state] == NO_REGION:
            regions[state] = region
            queue[counts[TAIL]] = state
            counts[TAIL] += 1


@kernel(steps=lambda _, regions, *rest: len(regions))
def find_farthest(distances: Floats, regions: Ints, farthest: Ints) -> None:
    """Move each region's entry in `farthest` to its cell of the greatest distance."""
    for cell in range(len(regions)):
        if regions[cell] != NO_REGION and distances[cell] > distances[farthest[regions[cell]]]:
            farthest[regions[cell]] = cell


WORKING_BYTES = 32  # for each cell, beside the tables. A search needs no more than that later


class LandmarkTables(NamedTuple):
    regions: Ints  # for each cell; NO_REGION if no move enters or leaves it
    landmarks: Ints  # [landmark, region] is a cell's number
    outward: Floats  # [cell, landmark] is the least cost from the landmark to the cell
    inward: Floats  # and from the cell to the landmark


@dataclass
class CacheSlot:
    """Holds the largest tables made for a map. Their first landmarks are those that smaller ones would choose."""

    tables: LandmarkTables | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


def landmark_tables_of(world: Map, count: int, budget: Budget, began: float) -> LandmarkTables:
    """With at least `count` landmarks. Raises `Unfinished` if the budget does not allow it."""

    def checkpoint() -> None:
        if reason := interruption(budget, began):
            raise reason

    slot = world.cache.get("landmarks", CacheSlot)
    with slot.lock:
        if slot.tables is None or len(slot.tables.landmarks) < count:
            _check_room(world, count, budget)
            slot.tables = None  # so that two are never held at once
            slot.tables = _measured(world, count, checkpoint)
        return slot.tables


def _is_symmetric(world: Map) -> bool:
    """Whether the way back always costs the same, so that one table serves for both directions."""
    cheapest, highest = world.cost_range
    return world.has_grid and world.level.is_plain and cheapest == highest


def _check_room(world: Map, count: int, budget: Budget) -> None:
    size = world.kinds.size
    each = 8 * size * (1 if _is_symmetric(world) else 2)
    if reason := over_memory(needed := count * each + WORKING_BYTES * size, budget):
        fitting = (budget.memory - WORKING_BYTES * size) // each
        advice = f"set landmarks to {fitting}" if fitting > 0 else "use the heuristic auto"
        raise Unfinished(
            f"{reason}: the landmarks need {math.ceil(needed / MEGABYTE):,} MB, so {advice}", reason.stop_reason
        )


def _measured(world: Map, count: int, checkpoint: Callable[[], None]) -> LandmarkTables:
    """Each landmark is the state farthest from those before it."""
    space = space_of(world)
    regions, farthest = _regions(space, not world.has_grid or world.level.has_one_way_moves, checkpoint)
    landmarks = np.empty((count, len(farthest)), np.int32)
    outward = np.empty((space.state_count, count))
    inward = outward if _is_symmetric(world) else np.empty_like(outward)
    nearest = np.full(space.state_count, math.inf)
    for landmark in range(count):
        landmarks[landmark] = farthest
        if inward is not outward:
            inward[:, landmark] = _capped(least_costs(reversed_space(space), farthest, checkpoint))
        costs = least_costs(space, farthest, checkpoint)
        np.minimum(nearest, costs, out=nearest)
        outward[:, landmark] = _capped(costs)
        find_farthest(nearest, regions, farthest)
    return LandmarkTables(regions, landmarks, outward, inward)


def _capped(costs: Floats) -> Floats:
    """Where no route leads, the highest cost of any route stands in. The bounds stay consistent, and become finite."""
    np.minimum(costs, costs.max(where=np.isfinite(costs), initial=0.0), out=costs)
    return costs


def _regions(space: Space, is_directed: bool, checkpoint: Callable[[], None]) -> tuple[Ints, Ints]:
    """Each state's region, and for each region the state that is the most moves from its first."""
    regions = np.full(space.state_count, NO_REGION, np.int32)
    queue = np.empty_like(regions)
    last_states = np.empty_like(regions)
    counts = np.zeros(PLACES, np.int64)
    while (
        flood(space, is_directed, regions, queue, last_states, counts, edge_arrays(space.most_edges), 10 * SLICE)
        == PAUSED
    ):
        checkpoint()
    return regions, last_states[: counts[REGIONS]].copy()
