"""The passes over a whole map that placing landmarks takes."""

import numpy as np

from wayscope.base.compiled import kernel, lowest_bit, u
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.world.grid import Floats, Ints

NO_REGION = -1

# The places in `flood`'s counts.
SCANNED, HEAD, TAIL, REGIONS, PLACES = range(5)


@kernel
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


@kernel
def measure(lattice: Lattice, backward: bool, costs: Floats, heap: LazyHeap, allowance: int) -> int:
    """Dijkstra with no goal. Its keys are the costs' own bits: a tie that was rounded would make a bound too high."""
    for _ in range(allowance):
        if heap.is_empty():
            return EXHAUSTED
        if not heap.has_room(MOST_MOVES):
            return NEEDS_ROOM
        bits, cell = heap.entry(1)[0], heap.pop()
        cost = costs[u(cell)]
        if bits != np.float64(cost).view(np.int64):  # an outdated copy
            continue
        x, y = lattice.place(cell)
        moves = lattice.moves_from(cell)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            neighbour = lattice.step(x, y, move)[0]
            offer = cost + lattice.cost(move, cell if backward else neighbour)
            if offer < costs[u(neighbour)]:
                costs[u(neighbour)] = offer
                heap.push((np.float64(offer).view(np.int64), neighbour))  # type: ignore[arg-type]
    return PAUSED


@kernel
def find_farthest(distances: Floats, regions: Ints, farthest: Ints) -> None:
    """Move each region's entry in `farthest` to its cell of the greatest distance."""
    for cell in range(len(regions)):
        if regions[cell] != NO_REGION and distances[cell] > distances[farthest[regions[cell]]]:
            farthest[regions[cell]] = cell
