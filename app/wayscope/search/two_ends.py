"""The loop of bidirectional A*: two searches take turns, until neither can better the best route that joins them."""

import math
from typing import NamedTuple

from wayscope.base.compiled import helper, kernel, u
from wayscope.search.best_first import EXPANSIONS, GENERATED, NO_PARENT, PUSHES, enlist
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.ranking import CHEAPER, Ranking, next_move
from wayscope.search.recorder import Recorder
from wayscope.search.scratch import Nodes
from wayscope.world.grid import Floats, Ints

# The kinds of event. Each is annotated with its side. MET holds the route's cost as g, and STOPPED the bound as h.
STARTED, EXPANDED, OPENED, IMPROVED, KEPT, PASSED_CLOSED, MET, STOPPED, RAN_DRY, REOPENED = range(10)
FROM_START, FROM_GOAL = range(2)

BEST = 2  # in `Meeting.costs`, after each side's lowest f
JOINT, WIDEST = range(2)  # in `Meeting.counts`: the cell where the best route joins, and the most open at once
MOST_EVENTS = 2 * MOST_MOVES + 1  # of one expansion


class Side(NamedTuple):
    number: int
    root: int
    nodes: Nodes
    heuristic: Estimator
    frontier: Frontier
    counts: Ints


class Meeting(NamedTuple):
    open_stamp: int
    costs: Floats
    counts: Ints


@kernel(sliced=True)
def two_ends(
    sides: tuple[Side, Side], meeting: Meeting, lattice: Lattice, ranking: Ranking, recorder: Recorder, allowance: int
) -> int:
    """Expand up to `allowance` cells, and say why it stopped. Call it again to go on."""
    costs, forward, backward = meeting.costs, sides[FROM_START].counts, sides[FROM_GOAL].counts
    if forward[PUSHES] == 0:
        for number in range(2):
            _open_root(sides[number], meeting, lattice, ranking, recorder)

    for _ in range(allowance):
        ahead, behind = forward[GENERATED] - forward[EXPANSIONS], backward[GENERATED] - backward[EXPANSIONS]
        meeting.counts[WIDEST] = max(meeting.counts[WIDEST], ahead + behind)
        turn = FROM_START if ahead <= behind else FROM_GOAL
        side = sides[turn]
        if not (side.frontier.has_room(MOST_MOVES) and recorder.has_room(MOST_EVENTS)):
            return NEEDS_ROOM

        # A better route would have to pass through both open lists, so it would cost at least the lowest f of each.
        bound = max(costs[FROM_START], costs[FROM_GOAL])
        if costs[BEST] * CHEAPER <= bound:
            found = costs[BEST] < math.inf
            cell = meeting.counts[JOINT] if found else side.root
            recorder.note(STOPPED if bound < math.inf else RAN_DRY, cell, NO_PARENT, costs[BEST], bound)
            recorder.annotate(turn)
            return FOUND if found else EXHAUSTED

        _expand(side, sides[1 - turn].nodes, meeting, lattice, ranking, recorder)
        costs[turn] = _lowest_f(side, meeting.open_stamp + 1, lattice)
    return PAUSED


@helper
def _expand(
    side: Side, others: Nodes, meeting: Meeting, lattice: Lattice, ranking: Ranking, recorder: Recorder
) -> None:
    open_stamp, closed_stamp = meeting.open_stamp, meeting.open_stamp + 1
    current = side.frontier.pop()
    node = side.nodes[u(current)]
    node["stamp"] = closed_stamp
    side.counts[EXPANSIONS] += 1
    x, y = lattice.place(current)
    if recorder.on:
        _note(recorder, side, EXPANDED, current, node["parent"], node["g"], side.heuristic.estimate(x, y))

    moves = lattice.moves_from(current)
    while moves:
        move = next_move(moves, ranking.first_move)
        moves ^= 1 << move
        neighbour, next_x, next_y = lattice.step(x, y, move)
        mine, theirs = side.nodes[u(neighbour)], others[u(neighbour)]
        # From the goal, moves are undone: the agent will go from the neighbour, and enter this cell.
        new_g = node["g"] + lattice.cost(move, current if side.number == FROM_GOAL else neighbour)
        unseen, closed = mine["stamp"] < open_stamp, mine["stamp"] == closed_stamp
        if not closed:
            side.frontier.count_lookup()
        if unseen or ((ranking.reopens or not closed) and ranking.prefers(new_g, mine["g"])):
            mine["g"], mine["parent"], mine["stamp"] = new_g, current, open_stamp
            h = side.heuristic.estimate(next_x, next_y)
            enlist(side.frontier, ranking.key(new_g, h, neighbour, side.counts[PUSHES]), unseen or closed, side.counts)
            kind = OPENED if unseen else REOPENED if closed else IMPROVED
            _note(recorder, side, kind, neighbour, current, new_g, h)
            # A straight move that is tried after the diagonals takes the place of a meeting that only ties with it.
            to_beat = meeting.costs[BEST] / CHEAPER if move < ranking.first_move else meeting.costs[BEST] * CHEAPER
            if theirs["stamp"] >= open_stamp and new_g + theirs["g"] < to_beat:
                meeting.costs[BEST], meeting.counts[JOINT] = new_g + theirs["g"], neighbour
                _note(recorder, side, MET, neighbour, current, meeting.costs[BEST], new_g)
        elif recorder.wants_detail():
            _note(recorder, side, PASSED_CLOSED if closed else KEPT, neighbour, current, new_g, mine["g"])


@helper
def _lowest_f(side: Side, closed_stamp: int, lattice: Lattice) -> float:
    """It also drops outdated copies from the top of the list, so the next pop gives an open cell."""
    while not side.frontier.is_empty():
        cell = side.frontier.peek()
        if side.nodes[u(cell)]["stamp"] != closed_stamp:
            x, y = lattice.place(cell)
            f: float = side.nodes[u(cell)]["g"] + side.heuristic.estimate(x, y)
            return f
        side.frontier.pop()
    return math.inf


@helper
def _open_root(side: Side, meeting: Meeting, lattice: Lattice, ranking: Ranking, recorder: Recorder) -> None:
    node = side.nodes[side.root]
    node["g"], node["parent"], node["stamp"] = 0.0, NO_PARENT, meeting.open_stamp
    x, y = lattice.place(side.root)
    h = meeting.costs[side.number] = side.heuristic.estimate(x, y)
    enlist(side.frontier, ranking.key(0.0, h, side.root, 0), True, side.counts)
    _note(recorder, side, STARTED, side.root, NO_PARENT, 0.0, h)


@helper
def _note(recorder: Recorder, side: Side, kind: int, cell: int, parent: int, g: float, h: float) -> None:
    recorder.note(kind, cell, parent, g, h)
    recorder.annotate(side.number)
