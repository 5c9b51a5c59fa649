"""The loop of Theta*: A* in which a cell may take its parent's parent, if a straight line from there is clear."""

from typing import NamedTuple

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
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
    count_open,
    enlist,
    forget_discard,
    open_start,
)
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.ranking import CHEAPER, Ranking
from wayscope.search.recorder import Recorder
from wayscope.search.scratch import Nodes
from wayscope.world.grid import Ints
from wayscope.world.sight import Hazards, Sight, follow_line

# More kinds of event, after PASSED_CLOSED. The first three follow the order of a line's verdicts. They run from the
# event's parent to its state, note the last cell looked at, and hold that cell's tick in place of h.
LINE_CLEAR, LINE_WALLED, LINE_TRAPPED, PENALISED, SETTLED, GOAL_TESTED = range(7, 13)
KINDS = 13

MOST_EVENTS = 4 * MOST_MOVES + 4  # of one expansion
CELLS_PER_EXPANSION = 16  # following a line through so many takes about as long as an expansion

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two lie just outside
Way = tuple[int, float, int]  # to a cell: its parent, its g and its tick


class Leg(NamedTuple):
    start: int
    goal: int
    box: Box
    first_tick: int
    lazy: bool
    trap_penalty: float
    nodes: Nodes
    ticks: Ints  # at which each cell that has been opened is reached
    open_stamp: int
    counts: Ints


@kernel(sliced=True)
def theta_star(
    leg: Leg,
    sight: Sight,
    hazards: Hazards,
    ranking: Ranking,
    heuristic: Estimator,
    frontier: Frontier,
    recorder: Recorder,
    allowance: int,
) -> int:
    """Do about `allowance` expansions' worth of work, and say why it stopped. Call it again to go on."""
    nodes, counts, closed_stamp = leg.nodes, leg.counts, leg.open_stamp + 1
    if counts[PUSHES] == 0:
        if not recorder.has_room(1):
            return NEEDS_ROOM
        leg.ticks[u(leg.start)] = leg.first_tick
        h = heuristic.estimate(leg.start % sight.width, leg.start // sight.width)
        open_start(leg, h, ranking, frontier, recorder)

    while not frontier.is_empty():
        if allowance <= 0:
            return PAUSED
        if not (frontier.has_room(MOST_MOVES) and recorder.has_room(MOST_EVENTS)):
            return NEEDS_ROOM

        current = frontier.pop()
        node = nodes[u(current)]
        if node["stamp"] == closed_stamp:  # an outdated copy of a cell that was improved
            continue
        node["stamp"] = closed_stamp
        counts[EXPANSIONS] += 1
        x, y = current % sight.width, current // sight.width
        h = heuristic.estimate(x, y)
        recorder.note(ARRIVED if current == leg.goal else EXPANDED, current, node["parent"], node["g"], h)
        if leg.lazy:
            if current != leg.start:
                _settle(leg, sight, hazards, recorder, current, h)
            recorder.note(GOAL_TESTED, current, node["parent"], node["g"], h)
            recorder.annotate(current == leg.goal)
        if current == leg.goal:
            return FOUND

        parent = wide(node["parent"])
        line_cells = 0 if parent == NO_PARENT else leg.ticks[u(current)] - leg.ticks[u(parent)]
        allowance -= 1 + line_cells * (1 if leg.lazy else MOST_MOVES) // CELLS_PER_EXPANSION
        moves = wide(sight.legal[u(current)])
        while moves:
            next_x, next_y = sight.beyond(x, y, lowest_bit(moves))
            moves &= moves - 1
            if not (leg.box[0] <= next_x < leg.box[2] and leg.box[1] <= next_y < leg.box[3]):
                continue
            neighbour = next_y * sight.width + next_x
            other = nodes[u(neighbour)]
            if other["stamp"] == closed_stamp:
                if recorder.wants_detail():
                    recorder.note(PASSED_CLOSED, neighbour, current, other["g"], 0.0)
                continue

            frontier.count_lookup()
            via, g, tick = _best_way(leg, sight, hazards, recorder, current, neighbour)
            unseen = other["stamp"] < leg.open_stamp
            if unseen or ranking.prefers(g, other["g"]):
                _take(leg, neighbour, (via, g, tick), leg.open_stamp)
                h = heuristic.estimate(next_x, next_y)
                enlist(frontier, ranking.key(g, h, neighbour, counts[PUSHES]), unseen, counts)
                recorder.note(OPENED if unseen else IMPROVED, neighbour, via, g, h)
                forget_discard(frontier, nodes, counts, recorder)
            elif recorder.wants_detail():
                recorder.note(KEPT, neighbour, via, g, 0.0)
        count_open(counts)
    return EXHAUSTED


@kernel
def empty_out(frontier: Frontier, f_spread: float) -> None:
    frontier.clear(f_spread)


@helper
def _best_way(leg: Leg, sight: Sight, hazards: Hazards, recorder: Recorder, current: int, neighbour: int) -> Way:
    """A line from the parent of `current`, unless a step from `current` is cheaper, as it can be over terrain."""
    parent, step = wide(leg.nodes[u(current)]["parent"]), _by_step(leg, sight, hazards, current, neighbour)
    if parent != NO_PARENT:
        if leg.lazy:  # trust that the line is clear, and that its ground is like that of the way through `current`
            parent_g, detour = leg.nodes[u(parent)]["g"], sight.span(parent, current) + sight.span(current, neighbour)
            return parent, parent_g + (step[1] - parent_g) * sight.span(parent, neighbour) / detour, step[2]
        line = _by_line(leg, sight, hazards, recorder, parent, neighbour)
        if line[1] * CHEAPER <= step[1]:
            return line
    if recorder.on and hazards.bites(neighbour, step[2]):
        recorder.note(PENALISED, neighbour, current, leg.trap_penalty, step[2])
    return step


@helper
def _settle(leg: Leg, sight: Sight, hazards: Hazards, recorder: Recorder, cell: int, h: float) -> None:
    """Try the line taken on trust. If it is refused or dearer, a step from a closed neighbour may do better."""
    node, closed_stamp = leg.nodes[u(cell)], leg.open_stamp + 1
    trusted_g = node["g"]
    best = _by_line(leg, sight, hazards, recorder, wide(node["parent"]), cell)
    moves = wide(sight.legal[u(cell)]) if best[1] * CHEAPER > trusted_g else 0
    while moves:
        x, y = sight.beyond(cell % sight.width, cell // sight.width, lowest_bit(moves))
        moves &= moves - 1
        if leg.nodes[u(y * sight.width + x)]["stamp"] == closed_stamp:
            step = _by_step(leg, sight, hazards, y * sight.width + x, cell)
            if step[1] < best[1] * CHEAPER:
                best = step
    if best[0] != node["parent"] or min(best[1], trusted_g) < max(best[1], trusted_g) * CHEAPER:
        recorder.note(SETTLED, cell, best[0], best[1], h)
    _take(leg, cell, best, closed_stamp)


@helper
def _by_line(leg: Leg, sight: Sight, hazards: Hazards, recorder: Recorder, origin: int, target: int) -> Way:
    verdict, cost, last, tick = follow_line(sight, origin, target, leg.ticks[u(origin)], hazards, leg.ticks[:0])
    g = leg.nodes[u(origin)]["g"]
    recorder.note(LINE_CLEAR + verdict, target, origin, g if verdict else g + cost, tick)
    recorder.annotate(last)
    return origin, g + cost, tick


@helper
def _by_step(leg: Leg, sight: Sight, hazards: Hazards, origin: int, target: int) -> Way:
    """A step is a short line, half of it in each cell. A trap does not stop it."""
    tick = leg.ticks[u(origin)] + 1
    cost = sight.span(origin, target) * (sight.cost_in(origin) + sight.cost_in(target)) / 2
    return origin, leg.nodes[u(origin)]["g"] + cost + leg.trap_penalty * hazards.bites(target, tick), tick


@helper
def _take(leg: Leg, cell: int, way: Way, stamp: int) -> None:
    node = leg.nodes[u(cell)]
    node["parent"], node["g"], node["stamp"], leg.ticks[u(cell)] = way[0], way[1], stamp, way[2]
