"""Jump points as a search space. The successors of a cell are where the jumps from it stop."""

from typing import NamedTuple

from wayscope.base.compiled import helper, lowest_bit, part, u, wide
from wayscope.search.algorithms.jps.bitmap import Bitmap
from wayscope.search.algorithms.jps.jumping import (
    EVERY_MOVE,
    SIDES,
    STEPS,
    forced_moves,
    heading,
    jump,
    natural_moves,
    turn_toward,
)
from wayscope.search.best_first import NO_PARENT, REOPENED, SCANNED, WORK_LEFT
from wayscope.search.node_pool import Nodes
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Floats, Ints

# Its own kinds of event. A jump is JUMPED or a DEAD_END, noted as cells scanned * 8 + its move.
JUMPED, DEAD_END, FORCED = range(REOPENED + 1, REOPENED + 4)
CELLS_PER_EXPANSION = 128  # scanning so many takes about as long as an expansion


@part
class JumpSpace(NamedTuple):
    """Which jumps are made depends on the way that the search came, so it reads the search's own nodes."""

    state_count: int
    most_edges: int
    bitmap: Bitmap
    straight_cost: float
    diagonal_cost: float
    goal: int
    nodes: Nodes
    counts: Ints  # the search's
    recorder: Recorder

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        bitmap = self.bitmap
        q, r = bitmap.axial_of(state)
        goal = bitmap.axial_of(self.goal)
        moves = _unpruned_moves(self, state, q, r)
        count = scanned = 0
        while moves:
            move = u(lowest_bit(moves))
            moves &= moves - 1
            dq, dr = STEPS[move, 0], STEPS[move, 1]
            found, length, cells = jump(bitmap, q, r, dq, dr, goal)
            landing = bitmap.spot_of(q + length * dq, r + length * dr)[0]
            scanned += cells
            if found:
                states[u(count)] = landing
                costs[u(count)] = length * (self.diagonal_cost if dq and dr else self.straight_cost)
                count += 1
            self.recorder.note(JUMPED if found else DEAD_END, landing, state, 0.0, 0.0)
            self.recorder.annotate(cells * MOST_MOVES + wide(move))
        self.counts[SCANNED] += scanned
        self.counts[WORK_LEFT] -= scanned // CELLS_PER_EXPANSION
        return count


@helper
def _unpruned_moves(space: JumpSpace, cell: int, q: int, r: int) -> int:
    """A bit for each natural or forced move."""
    bitmap, recorder = space.bitmap, space.recorder
    parent = wide(space.nodes[u(cell)]["parent"])
    if parent == NO_PARENT:
        return EVERY_MOVE
    dq, dr = heading(bitmap.axial_of(parent), (q, r))
    moves = natural_moves(dq, dr)
    for side in SIDES:
        forced = forced_moves(bitmap, q, r, dq, dr, side)
        moves |= forced
        if recorder.on and forced:
            turn = turn_toward(bitmap.corners, dq, dr, side)[1]
            recorder.note(FORCED, bitmap.spot_of(q + turn[0], r + turn[1])[0], cell, 0.0, 0.0)
            recorder.annotate(side)
    if space.diagonal_cost > 2 * space.straight_cost * (1 - 1e-4) and not (dq and dr):
        # A right-angled turn ties with a diagonal, so ways that meet could each leave a neighbour to the next.
        moves |= natural_moves(dq - dr, dr + dq) | natural_moves(dq + dr, dr - dq)
    return moves


@helper
def fill_in(bitmap: Bitmap, nodes: Nodes, goal: int, route: Ints) -> int:
    """Write every cell from the start to `goal` at the end of `route`, and say where they begin."""
    place, point = len(route) - 1, wide(goal)
    route[place] = goal
    while nodes[u(point)]["parent"] != NO_PARENT:
        parent = wide(nodes[u(point)]["parent"])
        (q, r), end = bitmap.axial_of(point), bitmap.axial_of(parent)
        dq, dr = heading((q, r), end)
        while q != end[0] or r != end[1]:
            q, r, place = q + dq, r + dr, place - 1
            route[u(place)] = bitmap.spot_of(q, r)[0]
        point = parent
    return place
