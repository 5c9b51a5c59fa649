"""One round of IDA*: depth first, through every cell whose f is within the bound.

The nodes are a table of each cell's best g and its parent, kept from round to round. A round enters a cell only by its
best known way, so it cannot go in circles, and does not try the many other ways to the same cell.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.ranking import CHEAPER
from wayscope.search.recorder import Recorder
from wayscope.search.scratch import Nodes
from wayscope.world.grid import Floats, Ints

# The kinds of event. STARTED and RAISED hold the bound as h.
STARTED, EXPANDED, ARRIVED, STACKED, CUT_OFF, RAISED, WIPED, RESTARTED = range(8)

HEIGHT = 4  # of the stack: one more place in `Round.counts`
BOUND, LEAST_CUT = range(2)  # in `Round.bounds`
MOST_EVENTS = MOST_MOVES + 1  # of one expansion

ENTRY = np.dtype([("h", np.float64), ("cell", np.int32), ("parent", np.int32)], align=True)


class Round(NamedTuple):
    goal: int
    nodes: Nodes
    stamp: int
    stack: Nodes  # of ENTRY: the branches that wait their turn
    bounds: Floats
    counts: Ints


@kernel(sliced=True)
def deepen(search: Round, lattice: Lattice, heuristic: Estimator, recorder: Recorder, allowance: int) -> int:
    """Expand up to `allowance` cells, and say why it stopped. EXHAUSTED ends the round."""
    nodes, stack, bounds, counts = search.nodes, search.stack, search.bounds, search.counts
    while counts[HEIGHT]:
        if allowance == 0:
            return PAUSED
        if counts[HEIGHT] + MOST_MOVES > len(stack) or not recorder.has_room(MOST_EVENTS):
            return NEEDS_ROOM

        counts[HEIGHT] -= 1
        siblings = counts[HEIGHT]  # where this cell's children will begin
        top = stack[u(siblings)]
        current = top["cell"]
        node = nodes[u(current)]
        if node["parent"] != top["parent"]:  # a better way to it was found while it waited
            continue
        counts[EXPANSIONS] += 1
        allowance -= 1
        recorder.note(ARRIVED if current == search.goal else EXPANDED, current, node["parent"], node["g"], top["h"])
        if current == search.goal:
            return FOUND

        x, y = lattice.place(current)
        moves = lattice.moves_from(current)
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            neighbour, next_x, next_y = lattice.step(x, y, move)
            other, new_g = nodes[u(neighbour)], node["g"] + lattice.cost(move, neighbour)
            if other["stamp"] == search.stamp and other["parent"] != current and new_g >= other["g"] * CHEAPER:
                continue
            other["g"], other["parent"], other["stamp"] = new_g, current, search.stamp
            counts[GENERATED] += 1
            h = heuristic.estimate(next_x, next_y)
            if (new_g + h) * CHEAPER > bounds[BOUND]:
                bounds[LEAST_CUT] = min(bounds[LEAST_CUT], new_g + h)
                recorder.note(CUT_OFF, neighbour, current, new_g, h)
            else:
                _stack_up(search, siblings, neighbour, current, h)
                recorder.note(STACKED, neighbour, current, new_g, h)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[HEIGHT])
    return EXHAUSTED


@helper
def _stack_up(search: Round, siblings: int, cell: int, parent: int, h: float) -> None:
    """Of a cell's children, the one with the lowest h goes on top, so that the last round heads for the goal."""
    stack, place = search.stack, search.counts[HEIGHT]
    while place > siblings and stack[u(place - 1)]["h"] <= h:
        stack[u(place)] = stack[u(place - 1)]
        place -= 1
    entry = stack[u(place)]
    entry["h"], entry["cell"], entry["parent"] = h, cell, parent
    search.counts[HEIGHT] += 1
