"""The loop of RTAA*: search a little with A*, learn a better h for what was expanded, move, and begin again."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.fog import Fog, Walk, effort_of_a_move, look_around
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.ranking import Ranking, next_move
from wayscope.search.recorder import Recorder
from wayscope.search.scratch import Nodes
from wayscope.world.grid import Ints

# The kinds of event.
BEGAN, EXPANDED, OPENED, IMPROVED, CHOSE, LEARNED, SET_ASIDE, DROPPED, MOVED, SURPRISED = range(10)

# More places in `Rounds.counts`. STAMP means "open in this round", and one more means closed.
PHASE, STAMP, CLOSED, REACHED, BEST, PUSHES, MOVES_LEFT = range(4, 11)
BEGINNING, SEARCHING, LEARNING, MOVING = range(4)

NODE = np.dtype([("g", np.float64), ("learned", np.float64), ("parent", np.int64), ("stamp", np.int64)])


class Rounds(NamedTuple):
    goal: int
    lookahead: int
    ranking: Ranking
    nodes: Nodes
    frontier: LazyHeap  # large enough for any round
    reached: Ints  # the cells that this round has opened
    plan: Ints  # the moves still to make, the next one last
    counts: Ints


@kernel(sliced=True)
def real_time(
    rounds: Rounds, lattice: Lattice, heuristic: Estimator, fog: Fog, walk: Walk, recorder: Recorder, allowance: int
) -> int:
    """Go on for about `allowance` expansions, and say why it stopped."""
    counts = rounds.counts
    while walk.stands_on() != rounds.goal:
        if allowance <= 0:
            return PAUSED
        if not (walk.can_go_on() and recorder.has_room(MOST_MOVES + 1)):
            return NEEDS_ROOM
        if counts[PHASE] == BEGINNING:
            rounds.frontier.size[0] = counts[CLOSED] = 0
            counts[PHASE], counts[STAMP] = SEARCHING, counts[STAMP] + 2
            _open(rounds, lattice, heuristic, recorder, walk.stands_on(), NO_PARENT, 0.0)
        elif counts[PHASE] == SEARCHING:
            if rounds.frontier.is_empty():
                return EXHAUSTED
            allowance -= 1
            _search(rounds, lattice, heuristic, recorder)
        elif counts[PHASE] == LEARNING:
            _learn(rounds, lattice, heuristic, recorder)
        else:
            allowance -= effort_of_a_move(fog)
            counts[MOVES_LEFT] -= 1
            walk.go_to(rounds.plan[counts[MOVES_LEFT]])
            surprises = look_around(fog, lattice, walk)
            recorder.note(SURPRISED if surprises else MOVED, walk.stands_on(), counts[BEST], 0.0, 0.0)
            recorder.annotate(surprises)
            if surprises or counts[MOVES_LEFT] == 0:
                counts[PHASE] = BEGINNING
    return FOUND


@helper
def _search(rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder) -> None:
    """One step of A*. The cell that it would have expanded next is where the agent will head."""
    nodes, counts, cell = rounds.nodes, rounds.counts, rounds.frontier.pop()
    node, closed_stamp = nodes[cell], counts[STAMP] + 1
    if node["stamp"] == closed_stamp:
        return
    is_last = cell == rounds.goal or counts[CLOSED] == rounds.lookahead
    recorder.note(CHOSE if is_last else EXPANDED, cell, node["parent"], node["g"], _h(rounds, lattice, heuristic, cell))
    if is_last:
        counts[PHASE], counts[BEST], counts[MOVES_LEFT] = LEARNING, cell, 0
        while nodes[cell]["parent"] != NO_PARENT:
            rounds.plan[counts[MOVES_LEFT]] = cell
            counts[MOVES_LEFT], cell = counts[MOVES_LEFT] + 1, nodes[cell]["parent"]
        return
    node["stamp"] = closed_stamp
    counts[CLOSED] += 1
    counts[EXPANSIONS] += 1
    x, y = lattice.place(cell)
    moves = lattice.moves_from(cell)
    while moves:
        move = next_move(moves, rounds.ranking.first_move)
        moves ^= 1 << move
        neighbour = lattice.step(x, y, move)[0]
        other, g = nodes[neighbour], node["g"] + lattice.cost(move, neighbour)
        if other["stamp"] < counts[STAMP] or (other["stamp"] != closed_stamp and rounds.ranking.prefers(g, other["g"])):
            _open(rounds, lattice, heuristic, recorder, neighbour, cell, g)


@helper
def _open(
    rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder, cell: int, parent: int, g: float
) -> None:
    node, counts, h = rounds.nodes[cell], rounds.counts, _h(rounds, lattice, heuristic, cell)
    is_new = node["stamp"] < counts[STAMP]
    node["g"], node["parent"], node["stamp"] = g, parent, counts[STAMP]
    rounds.frontier.push(rounds.ranking.key(g, h, cell, counts[PUSHES]))
    counts[PUSHES] += 1
    recorder.note(OPENED if is_new else IMPROVED, cell, parent, g, h)
    if is_new:
        rounds.reached[counts[REACHED]] = cell
        counts[REACHED] += 1
        counts[GENERATED] += 1
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[REACHED] - counts[CLOSED])


@helper
def _learn(rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder) -> None:
    """No route from the agent costs less than f(best), so none from a closed cell costs less than f(best) - g."""
    counts = rounds.counts
    counts[REACHED] -= 1
    cell = rounds.reached[counts[REACHED]]
    node, h = rounds.nodes[cell], _h(rounds, lattice, heuristic, cell)
    if node["stamp"] > counts[STAMP]:
        best_f = rounds.nodes[counts[BEST]]["g"] + _h(rounds, lattice, heuristic, counts[BEST])
        node["learned"] = max(h, best_f - node["g"])
        recorder.note(LEARNED, cell, node["parent"], node["g"], node["learned"])
    else:
        recorder.note(SET_ASIDE if node["learned"] else DROPPED, cell, node["parent"], node["g"], h)
    if counts[REACHED] == 0:
        counts[PHASE] = MOVING


@helper
def _h(rounds: Rounds, lattice: Lattice, heuristic: Estimator, cell: int) -> float:
    x, y = lattice.place(cell)
    h: float = max(rounds.nodes[cell]["learned"], heuristic.estimate(x, y))
    return h
