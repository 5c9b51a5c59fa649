"""The least of each objective that is left to pay from each cell: Dijkstra from the goal, an objective at a time."""

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, PAUSED
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.pareto.objectives import Tolls
from wayscope.world.grid import Floats, Ints


@kernel
def sweep_back(
    lattice: Lattice, tolls: Tolls, objective: int, least: Floats, frontier: LazyHeap, swept: Ints, allowance: int
) -> int:
    """Settle up to `allowance` cells of `least`, and say why it stopped."""
    for _ in range(allowance):
        if frontier.is_empty():
            return EXHAUSTED
        if not frontier.has_room(MOST_MOVES):
            return NEEDS_ROOM
        pushed_at, cell = frontier.entry(1)[0], frontier.pop()
        if pushed_at != _bits(least[u(cell)]):  # a better way was found since
            continue
        swept[0] += 1
        x, y = lattice.place(cell)
        moves = lattice.moves_from(cell)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            # The move back from there is as legal and as long, and it is this cell that it enters.
            there, through = lattice.step(x, y, move)[0], least[u(cell)] + tolls.added(objective, lattice, move, cell)
            if through < least[u(there)]:
                least[u(there)] = through
                frontier.push((_bits(through), there))
    return PAUSED


@helper
def _bits(value: float) -> int:
    """The bits of a float that is not negative order as the float does."""
    return np.float64(value).view(np.int64)  # type: ignore[return-value]
