"""The passes over a whole map that placing landmarks takes."""

import numpy as np

from wayscope.base.compiled import kernel, lowest_bit
from wayscope.search.driver import EXHAUSTED, PAUSED
from wayscope.search.lattice import Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.sweeps import NO_TOLLS, sweep
from wayscope.world.grid import Floats, Ints

NO_REGION = -1

# The places in `flood`'s counts.
SCANNED, HEAD, TAIL, REGIONS, PLACES = range(5)


@kernel(sliced=True)
def flood(lattice: Lattice, regions: Ints, queue: Ints, last_cells: Ints, counts: Ints, allowance: int) -> int:
    """Number the regions breadth first, and note the cell that each reaches last. Call it again to go on."""
    for _ in range(allowance):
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


def measure(lattice: Lattice, backward: bool, costs: Floats, heap: LazyHeap, allowance: int) -> int:
    """Spread the least `costs` from the cells in `heap`. Call it again to go on."""
    return sweep(lattice, NO_TOLLS, backward, costs, heap, np.zeros(1, np.int64), allowance)


@kernel(steps=lambda _, regions, *rest: len(regions))
def find_farthest(distances: Floats, regions: Ints, farthest: Ints) -> None:
    """Move each region's entry in `farthest` to its cell of the greatest distance."""
    for cell in range(len(regions)):
        if regions[cell] != NO_REGION and distances[cell] > distances[farthest[regions[cell]]]:
            farthest[regions[cell]] = cell
