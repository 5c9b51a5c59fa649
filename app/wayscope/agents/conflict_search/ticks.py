"""The fewest ticks in which an agent could get to a cell, whatever that costs."""

from wayscope.agents.conflict_search.constraints import NEVER
from wayscope.agents.graph import Graph
from wayscope.base.compiled import kernel, lowest_bit, u
from wayscope.search.lattice import MOST_MOVES
from wayscope.world.grid import Ints


@kernel
def count_ticks(
    graph: Graph, view: int, start: int, target: int, closed: int, seen: Ints, queue: Ints
) -> tuple[int, int]:
    """Breadth-first, never entering `closed`. If the queue fills, the ticks so far are a lower bound.

    Gives the ticks, or NEVER, and the number of cells seen. `seen` is all false before and after.
    """
    queue[0], seen[start] = start, True
    ticks, first, level_end, end = 0, 0, 1, 1
    while first < end and queue[first] != target and end + MOST_MOVES <= len(queue):
        cell, moves = queue[first], graph.moves_of(view, queue[first])
        while moves:
            other = graph.neighbour(cell, lowest_bit(moves))
            moves &= moves - 1
            if other != closed and not seen[u(other)]:
                queue[end], seen[u(other)] = other, True
                end += 1
        first += 1
        if first == level_end:
            ticks, level_end = ticks + 1, end
    for place in range(end):
        seen[queue[place]] = False
    return NEVER if first == end else ticks, end
