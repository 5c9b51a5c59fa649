"""Passes over a map with no heuristic and no trace, which other searches make to learn what lies ahead."""

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.space.grid import MOST_MOVES, Lattice
from wayscope.world.grid import Floats, Ints

NO_TOLLS = np.empty(0)


@kernel(sliced=True)
def sweep(
    lattice: Lattice, tolls: Floats, backward: bool, least: Floats, heap: LazyHeap, settled: Ints, max_expansions: int
) -> int:
    """Dijkstra with no goal: fill in the `least` cost from the cells in `heap` to every other, or `backward` to them.

    A move costs the toll of the cell that it enters or, with NO_TOLLS, what the lattice says. `settled` counts cells.
    """
    for _ in range(max_expansions):
        if heap.is_empty():
            return EXHAUSTED
        if not heap.has_room(MOST_MOVES):
            return NEEDS_ROOM
        pushed_at, cell = heap.entry(1)[0], heap.pop()
        cost = least[u(cell)]
        if pushed_at != _exact_key(cost):  # a better way was found since
            continue
        settled[0] += 1
        x, y = lattice.place(cell)
        moves = lattice.moves_from(cell)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            neighbour = lattice.step(x, y, move)[0]
            entered = cell if backward else neighbour  # the move back is as legal and as long
            offer = cost + (tolls[u(entered)] if len(tolls) else lattice.cost(move, entered))
            if offer < least[u(neighbour)]:
                least[u(neighbour)] = offer
                heap.push((_exact_key(offer), neighbour))
    return PAUSED


@helper
def _exact_key(cost: float) -> int:
    """Its bits, which order as it does. These costs serve as bounds, and a rounded tie could make one too high."""
    return np.float64(cost).view(np.int64)  # type: ignore[return-value]


@kernel(steps=lambda lattice, *_: MOST_MOVES * len(lattice.legal))
def are_joined(lattice: Lattice, start: int, goal: int, seen: Ints, pending: Ints) -> bool:
    """Whether any route leads from `start` to `goal`. `seen` begins as all 0."""
    seen[start], pending[0], count = 1, start, 1
    while count and not seen[goal]:
        count -= 1
        moves = lattice.moves_from(pending[count])
        x, y = lattice.place(pending[count])
        while moves:
            neighbour = lattice.step(x, y, lowest_bit(moves))[0]
            moves &= moves - 1
            if not seen[neighbour]:
                seen[neighbour], pending[count] = 1, neighbour
                count += 1
    return bool(seen[goal])
