"""The loop of Theta*: A* in which a cell may take its parent's parent, if a straight line from there is clear."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search.best_first import (
    ARRIVED,
    COUNTS,
    EXPANDED,
    EXPANSIONS,
    GENERATED,
    IMPROVED,
    KEPT,
    MOST_OPEN,
    NO_PARENT,
    OPENED,
    PASSED_CLOSED,
    PUSHES,
    count_open,
    enlist,
    forget_discard,
    open_start,
    route_to,
)
from wayscope.search.best_first_task import f_spread
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Ints
from wayscope.world.line_of_sight import NO_HAZARDS, Hazards, Sight, follow_line, hazards_of, sight_of, walk_along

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
    max_expansions: int,
) -> int:
    """Do about `max_expansions` expansions' worth of work, and say why it stopped. Call it again to go on."""
    nodes, counts, closed_stamp = leg.nodes, leg.counts, leg.open_stamp + 1
    if counts[PUSHES] == 0:
        if not recorder.has_room(1):
            return NEEDS_ROOM
        leg.ticks[u(leg.start)] = leg.first_tick
        h = heuristic.estimate(leg.start % sight.width, leg.start // sight.width)
        open_start(leg, h, ranking, frontier, recorder)

    while not frontier.is_empty():
        if max_expansions <= 0:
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
        max_expansions -= 1 + line_cells * (1 if leg.lazy else MOST_MOVES) // CELLS_PER_EXPANSION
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


# Runs Theta* for a query: once, or leg after leg, as the refinement of a hierarchy does.
#
# `run_any_angle` is a whole search. For many legs, make one `AnyAngleTask` and call it from a `Task` of your own:
#
#     task = AnyAngleTask(query, recorder, trap_penalty=10.0)  # None ignores traps
#     task.aim(start, goal, (left, top, right, bottom), first_tick)  # for each leg; nothing is cleared
#     stop = task.advance(allowance)  # on NEEDS_ROOM call `make_room`, which may replace `task.recorder`
#     task.waypoints(), task.arrival_tick()  # once it is FOUND
#
# `world.sight.walk_along` turns all the legs' waypoints into `SearchOutcome.route`, and `totals` counts over all legs.
# Events are appended to `task.recorder`, with the kinds below `loop.KINDS`; `algorithms/theta_script.py` has their
# words and their lens. Only waypoints keep to the box: on shifted grids a line may graze the cells beside it.
# A leg uses this thread's scratch nodes and open list, so read another search's route before you aim.


class AnyAngleTask:
    """It starts out aimed from the query's start to its goal, over the whole map. Cells are numbers."""

    def __init__(
        self, problem: SearchProblem, recorder: Recorder, trap_penalty: float | None = None, lazy: bool = False
    ) -> None:
        world = problem.world
        self.problem, self.recorder, self.lazy, self.trap_penalty = problem, recorder, lazy, float(trap_penalty or 0)
        self.sight, self.hazards = sight_of(world), NO_HAZARDS if trap_penalty is None else hazards_of(world)
        self.ranking = problem.ranking()
        # The distances that are tightest for moves on the grid overestimate a straight line.
        self._toward = (HEURISTICS["euclidean"] if problem.heuristic.name == "auto" else problem.heuristic).toward
        self._f_spread = f_spread(world, self.ranking)
        self.frontier = problem.lists.take(self.ranking, world.kinds.size, self._f_spread, recorder)
        self._earlier, self._counts = (0, 0, 0), np.zeros(COUNTS, np.int64)
        self.aim(world.number(problem.start), world.number(problem.goal), (0, 0, world.width, world.height))

    def aim(self, start: int, goal: int, box: Box, first_tick: int = 0) -> None:
        """Begin a leg between two free cells of `box`, whose right and bottom lie just outside it."""
        world, (left, top, right, bottom) = self.problem.world, map(int, box)
        self._earlier = self.totals()
        self._counts.fill(0)
        nodes, stamp = POOL.fresh_nodes(world.kinds.size)
        trip = int(start), int(goal), (left, top, right, bottom), int(first_tick)
        ticks = POOL.spare("ticks", len(nodes), np.int64)
        self.leg = Leg(*trip, self.lazy, self.trap_penalty, nodes, ticks, stamp, self._counts)
        self.heuristic = self._toward(world, world.cell(goal))
        if self._earlier[1]:
            empty_out(self.frontier, self._f_spread)

    def advance(self, max_expansions: int) -> int:
        parts = self.sight, self.hazards, self.ranking, self.heuristic, self.frontier
        return theta_star(self.leg, *parts, self.recorder, max_expansions)

    def make_room(self) -> None:
        self.frontier = self.problem.lists.with_room_for(self.frontier, MOST_MOVES)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.problem.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.leg.nodes.nbytes + self.leg.ticks.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return self.totals()[0]

    def totals(self) -> tuple[int, int, int]:
        """Over all legs so far: the cells expanded, those generated, and the most that were open at once."""
        (expanded, generated, most_open), counts = self._earlier, self._counts.tolist()
        return expanded + counts[EXPANSIONS], generated + counts[GENERATED], max(most_open, counts[MOST_OPEN])

    def waypoints(self) -> Ints:
        return route_to(self.leg.nodes, self.leg.goal, self._counts[EXPANSIONS]).copy()

    def arrival_tick(self) -> int:
        return int(self.leg.ticks[self.leg.goal])


def run_any_angle(
    problem: SearchProblem, narration: Narration, view: TraceView, trap_penalty: float | None = None, lazy: bool = False
) -> SearchOutcome:
    world = problem.world
    task = AnyAngleTask(problem, new_recorder() if problem.record else NOT_RECORDING, trap_penalty, lazy)
    ending = drive(task, problem.budget)
    route = waypoints = np.empty(0, np.int64)
    if ending.stop == FOUND:
        waypoints = task.waypoints()
        route, _ = walk_along(world, waypoints)
    recorded = problem.record and task.recorder.size[0]
    trace = trace_of(task.recorder, narration, task.ranking, world.kinds.shape, view) if recorded else None
    return SearchOutcome(ending, route, *task.totals(), trace, waypoints)
