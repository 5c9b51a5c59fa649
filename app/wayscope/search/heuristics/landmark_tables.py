"""Chooses a map's landmarks, and measures the least cost between each of them and every cell.

Every region that walls cut off has landmarks of its own. No route joins two regions, so they share the tables.
"""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import kernel, lowest_bit
from wayscope.base.limits import MEGABYTE
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED, SLICE, Budget, Unfinished, interruption, over_memory
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.space.grid import Lattice, lattice_of
from wayscope.search.sweeps import NO_TOLLS, sweep
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

# The passes over a whole map that placing landmarks takes.

NO_REGION = -1

# The places in `flood`'s counts.
SCANNED, HEAD, TAIL, REGIONS, PLACES = range(5)


@kernel(sliced=True)
def flood(lattice: Lattice, regions: Ints, queue: Ints, last_cells: Ints, counts: Ints, max_expansions: int) -> int:
    """Number the regions breadth first, and note the cell that each reaches last. Call it again to go on."""
    for _ in range(max_expansions):
        if counts[HEAD] < counts[TAIL]:
            cell = queue[counts[HEAD]]
            counts[HEAD] += 1
            last_cells[regions[cell]] = cell
            x, y = lattice.place(cell)
            moves = lattice.moves_from(cell)
            while moves:
                neighbour = lattice.step(x, y, lowest_bit(moves))[0]
                moves &= moves - 1
                if regions[neighbour] == NO_REGION:
                    regions[neighbour], queue[counts[TAIL]] = regions[cell], neighbour
                    counts[TAIL] += 1
        elif counts[SCANNED] < len(regions):
            first = counts[SCANNED]
            counts[SCANNED] += 1
            if regions[first] == NO_REGION and lattice.moves_from(first):
                regions[first], queue[counts[TAIL]] = counts[REGIONS], first
                counts[TAIL] += 1
                counts[REGIONS] += 1
        else:
            return EXHAUSTED
    return PAUSED


def measure(lattice: Lattice, backward: bool, costs: Floats, heap: LazyHeap, max_expansions: int) -> int:
    """Spread the least `costs` from the cells in `heap`. Call it again to go on."""
    return sweep(lattice, NO_TOLLS, backward, costs, heap, np.zeros(1, np.int64), max_expansions)


@kernel(steps=lambda _, regions, *rest: len(regions))
def find_farthest(distances: Floats, regions: Ints, farthest: Ints) -> None:
    """Move each region's entry in `farthest` to its cell of the greatest distance."""
    for cell in range(len(regions)):
        if regions[cell] != NO_REGION and distances[cell] > distances[farthest[regions[cell]]]:
            farthest[regions[cell]] = cell


# Chooses a map's landmarks, and measures the least cost between each of them and every cell.

WORKING_BYTES = 32  # for each cell, beside the tables. A search needs no more than that later


class LandmarkTables(NamedTuple):
    regions: Ints  # for each cell; NO_REGION if no move leaves it
    landmarks: Ints  # [landmark, region] is a cell's number
    outward: Floats  # [cell, landmark] is the least cost from the landmark to the cell
    inward: Floats  # and from the cell to the landmark


@dataclass
class Shelf:
    """Holds a map's largest survey. Its first landmarks are those that a smaller one would choose."""

    survey: LandmarkTables | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


def landmark_tables_of(world: Map, count: int, budget: Budget, began: float) -> LandmarkTables:
    """With at least `count` landmarks. Raises `Unfinished` if the budget does not allow it."""

    def checkpoint() -> None:
        if reason := interruption(budget, began):
            raise reason

    shelf = world.cache.get("landmarks", Shelf)
    with shelf.lock:
        if shelf.survey is None or len(shelf.survey.landmarks) < count:
            _check_room(lattice_of(world), count, budget)
            shelf.survey = None  # so that two are never held at once
            shelf.survey = _surveyed(lattice_of(world), count, checkpoint)
        return shelf.survey


def _check_room(lattice: Lattice, count: int, budget: Budget) -> None:
    size = len(lattice.legal)
    each = 8 * size * (2 if lattice.varied else 1)
    if reason := over_memory(needed := count * each + WORKING_BYTES * size, budget):
        fitting = (budget.memory - WORKING_BYTES * size) // each
        advice = f"set landmarks to {fitting}" if fitting > 0 else "use the heuristic auto"
        raise Unfinished(
            f"{reason}: the landmarks need {math.ceil(needed / MEGABYTE):,} MB, so {advice}", reason.stop_reason
        )


def _surveyed(lattice: Lattice, count: int, checkpoint: Callable[[], None]) -> LandmarkTables:
    """Each landmark is the cell farthest from those before it."""
    size = len(lattice.legal)
    regions, farthest = _regions(lattice, checkpoint)
    landmarks, outward = np.empty((count, len(farthest)), np.int32), np.empty((size, count))
    inward = np.empty((size, count)) if lattice.varied else outward  # on even ground, the way back costs the same
    nearest, costs = np.full(size, math.inf), np.empty(size)
    for landmark in range(count):
        landmarks[landmark] = farthest
        for table, backward in [(inward, True)] * lattice.varied + [(outward, False)]:
            costs[:] = np.where(regions == NO_REGION, 0.0, math.inf)
            measure_from(farthest, backward, lattice, costs, checkpoint)
            table[:, landmark] = costs
        np.minimum(nearest, costs, out=nearest)
        find_farthest(nearest, regions, farthest)
    return LandmarkTables(regions, landmarks, outward, inward)


def _regions(lattice: Lattice, checkpoint: Callable[[], None]) -> tuple[Ints, Ints]:
    """Each cell's region, and for each region the cell that is the most steps from its first."""
    size = len(lattice.legal)
    regions, counts = np.full(size, NO_REGION, np.int32), np.zeros(PLACES, np.int64)
    queue, last_cells = np.empty(size, np.int32), np.empty(size, np.int32)
    while flood(lattice, regions, queue, last_cells, counts, 10 * SLICE) == PAUSED:
        checkpoint()
    return regions, last_cells[: counts[REGIONS]].copy()


def measure_from(
    sources: Ints, backward: bool, lattice: Lattice, costs: Floats, checkpoint: Callable[[], None]
) -> None:
    room = len(sources) + 4096
    heap = LazyHeap(np.zeros(room, np.int64), np.zeros(room, np.int64), np.array([len(sources)], np.int64))
    heap.minors[1 : len(sources) + 1], costs[sources] = np.sort(sources), 0.0  # sorted is a heap
    checkpoint()
    while (stop := measure(lattice, backward, costs, heap, SLICE)) in (PAUSED, NEEDS_ROOM):
        heap = heap.grown() if stop == NEEDS_ROOM else heap
        checkpoint()
