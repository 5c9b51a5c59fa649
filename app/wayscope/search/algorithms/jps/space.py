"""A* whose successors are jump points, and the walk through every cell between them."""

from typing import NamedTuple

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search import best_first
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
from wayscope.search.best_first import (
    ARRIVED,
    EXPANDED,
    EXPANSIONS,
    IMPROVED,
    KEPT,
    NO_PARENT,
    OPENED,
    PASSED_CLOSED,
    PUSHES,
    REOPENED,
    count_open,
    enlist,
    forget_discard,
    open_start,
)
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.ranking import CHEAPER, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Ints

# Its own kinds of event. Each jump is one event from OPENED to DEAD_END, noted as cells scanned * 8 + its move.
DEAD_END, FORCED = REOPENED + 1, REOPENED + 2
MOST_EVENTS = 1 + len(SIDES) + 2 * MOST_MOVES

SCANNED, COUNTS = best_first.COUNTS, best_first.COUNTS + 1  # one more place in `counts`
CELLS_PER_EXPANSION = 128  # scanning so many uses as much of the allowance as an expansion


class JumpSearch(NamedTuple):
    start: int
    goal: int
    nodes: Nodes
    open_stamp: int
    counts: Ints
    straight_cost: float
    diagonal_cost: float


@kernel(sliced=True)
def jump_point_search(
    search: JumpSearch,
    bitmap: Bitmap,
    ranking: Ranking,
    heuristic: Estimator,
    frontier: Frontier,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Expand jump points until `max_expansions` is used, and say why it stopped. Call it again to go on."""
    nodes, counts, closed_stamp = search.nodes, search.counts, search.open_stamp + 1
    goal = bitmap.axial_of(search.goal)
    if counts[PUSHES] == 0:
        x, y = bitmap.place(search.start)
        open_start(search, heuristic.estimate(x, y), ranking, frontier, recorder)

    while not frontier.is_empty():
        if max_expansions <= 0:
            return PAUSED
        if not (frontier.has_room(MOST_MOVES) and recorder.has_room(MOST_EVENTS)):
            return NEEDS_ROOM

        current = frontier.pop()
        node = nodes[u(current)]
        if node["stamp"] == closed_stamp:  # an outdated copy of a jump point that was improved
            continue
        node["stamp"] = closed_stamp
        counts[EXPANSIONS] += 1
        g, scanned = node["g"], 0
        if recorder.on:
            x, y = bitmap.place(current)
            kind = ARRIVED if current == search.goal else EXPANDED
            recorder.note(kind, current, node["parent"], g, heuristic.estimate(x, y))
        if current == search.goal:
            return FOUND

        q, r = bitmap.axial_of(current)
        moves = EVERY_MOVE if current == search.start else _unpruned_moves(search, bitmap, current, q, r, recorder)
        while moves:
            move = u(lowest_bit(moves))
            moves &= moves - 1
            dq, dr = STEPS[move, 0], STEPS[move, 1]
            found, length, cells = jump(bitmap, q, r, dq, dr, goal)
            scanned += cells
            landing, x, y = bitmap.spot_of(q + length * dq, r + length * dr)
            new_g = g + length * (search.diagonal_cost if dq and dr else search.straight_cost)
            kind, h = DEAD_END, 0.0
            if found:
                other = nodes[u(landing)]
                is_open, is_closed = other["stamp"] == search.open_stamp, other["stamp"] == closed_stamp
                kind = PASSED_CLOSED if is_closed else KEPT
                if not is_closed:
                    frontier.count_lookup()
                if not (is_open or is_closed) or (new_g < other["g"] * CHEAPER and (is_open or ranking.reopens)):
                    other["g"], other["parent"], other["stamp"] = new_g, current, search.open_stamp
                    kind = IMPROVED if is_open else REOPENED if is_closed else OPENED
                    h = heuristic.estimate(x, y)
                    enlist(frontier, ranking.key(new_g, h, landing, counts[PUSHES]), not is_open, counts)
            if recorder.on:
                recorder.note(kind, landing, current, new_g, h)
                recorder.annotate(cells * MOST_MOVES + wide(move))
            if kind in (OPENED, IMPROVED, REOPENED):
                forget_discard(frontier, nodes, counts, recorder)
        count_open(counts)
        counts[SCANNED] += scanned
        max_expansions -= 1 + scanned // CELLS_PER_EXPANSION
    return EXHAUSTED


@helper
def _unpruned_moves(search: JumpSearch, bitmap: Bitmap, cell: int, q: int, r: int, recorder: Recorder) -> int:
    dq, dr = heading(bitmap.axial_of(search.nodes[u(cell)]["parent"]), (q, r))
    moves = natural_moves(dq, dr)
    for side in SIDES:
        forced = forced_moves(bitmap, q, r, dq, dr, side)
        moves |= forced
        if recorder.on and forced:
            turn = turn_toward(bitmap.corners, dq, dr, side)[1]
            recorder.note(FORCED, bitmap.spot_of(q + turn[0], r + turn[1])[0], cell, 0.0, 0.0)
            recorder.annotate(side)
    if search.diagonal_cost > 2 * search.straight_cost * (1 - 1e-4) and not (dq and dr):
        # A right-angled turn ties with a diagonal, so ways that meet could each leave a neighbour to the next.
        moves |= natural_moves(dq - dr, dr + dq) | natural_moves(dq + dr, dr - dq)
    return moves


@kernel(steps=lambda _bitmap, _nodes, _goal, route: 4 * len(route), keeps_gil=True)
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
