"""Theta*: A* in which a cell may take its parent's parent, if a straight line from there is clear.

It runs the best-first loop, and differs only in how it relaxes an edge.
"""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, u, wide
from wayscope.search.best_first import NO_PARENT, WORK_LEFT, Search
from wayscope.search.best_first_task import BestFirstTask, search_for
from wayscope.search.driver import drive
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.node_pool import POOL
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER
from wayscope.search.space.grid import MOST_MOVES, GridSpace, grid_space_of
from wayscope.search.space.wrappers import boxed
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import Recorder
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Ints
from wayscope.world.line_of_sight import NO_HAZARDS, Hazards, Sight, follow_line, hazards_of, sight_of, walk_along

# More kinds of event, after PASSED_CLOSED. The first three follow the order of a line's verdicts. They run from the
# event's parent to its state, note the last cell looked at, and hold that cell's tick in place of h.
LINE_CLEAR, LINE_WALLED, LINE_TRAPPED, PENALISED, SETTLED, GOAL_TESTED = range(7, 13)
CELLS_PER_EXPANSION = 16  # following a line through so many takes about as long as an expansion

Way = tuple[int, float, int]  # to a cell: its parent, its g and its tick


@part
class AlongLines(NamedTuple):
    """The relaxation of Theta*. Lazy Theta* trusts each line at first, and tries it when its cell is closed."""

    grid: GridSpace
    sight: Sight
    hazards: Hazards
    trap_penalty: float
    lazy: bool
    ticks: Ints  # at which each cell that has been opened is reached

    def on_close(self, search: Search, state: int) -> None:
        node = search.nodes[u(state)]
        if self.lazy:
            h = search.heuristic.estimate(state)
            if state != search.start:
                _settle(self, search, state, h)
            search.recorder.note(GOAL_TESTED, state, node["parent"], node["g"], h)
            search.recorder.annotate(state == search.goal)
        if node["parent"] != NO_PARENT:
            line_cells = self.ticks[u(state)] - self.ticks[u(node["parent"])]
            search.counts[WORK_LEFT] -= line_cells * (1 if self.lazy else MOST_MOVES) // CELLS_PER_EXPANSION

    def way_to(self, search: Search, current: int, successor: int, cost: float) -> tuple[int, float]:
        known_g = search.nodes[u(successor)]["g"]
        if search.is_closed(successor):
            return current, known_g
        parent, g, tick = _best_way(self, search, current, successor)
        if search.is_unseen(successor) or search.ranking.prefers(g, known_g):
            self.ticks[u(successor)] = tick
        return parent, g


@helper
def _best_way(lines: AlongLines, search: Search, current: int, successor: int) -> Way:
    """A line from the parent of `current`, unless a move from `current` is cheaper, as it can be over terrain."""
    sight = lines.sight
    parent = wide(search.nodes[u(current)]["parent"])
    _, move_g, move_tick = move = _by_move(lines, search, current, successor)
    if parent != NO_PARENT:
        if lines.lazy:  # trust that the line is clear, and that its ground is like that of the way through `current`
            parent_g = search.nodes[u(parent)]["g"]
            detour = sight.span(parent, current) + sight.span(current, successor)
            return parent, parent_g + (move_g - parent_g) * sight.span(parent, successor) / detour, move_tick
        line = _by_line(lines, search, parent, successor)
        if line[1] * CHEAPER <= move_g:
            return line
    if search.recorder.on and lines.hazards.bites(successor, move_tick):
        search.recorder.note(PENALISED, successor, current, lines.trap_penalty, move_tick)
    return move


@helper
def _settle(lines: AlongLines, search: Search, cell: int, h: float) -> None:
    """Try the line that was trusted. If it is blocked or costs more, a move from a closed neighbour may do better."""
    node = search.nodes[u(cell)]
    trusted_g = node["g"]
    best = _by_line(lines, search, wide(node["parent"]), cell)
    if best[1] * CHEAPER > trusted_g:
        for edge in range(lines.grid.predecessors(cell, search.states, search.costs)):
            if search.is_closed(search.states[edge]):
                move = _by_move(lines, search, search.states[edge], cell)
                if move[1] < best[1] * CHEAPER:
                    best = move
    parent, g, tick = best
    if parent != node["parent"] or min(g, trusted_g) < max(g, trusted_g) * CHEAPER:
        search.recorder.note(SETTLED, cell, parent, g, h)
    node["parent"] = parent
    node["g"] = g
    lines.ticks[u(cell)] = tick


@helper
def _by_line(lines: AlongLines, search: Search, origin: int, target: int) -> Way:
    ticks = lines.ticks
    verdict, cost, last, tick = follow_line(lines.sight, origin, target, ticks[u(origin)], lines.hazards, ticks[:0])
    g = search.nodes[u(origin)]["g"]
    search.recorder.note(LINE_CLEAR + verdict, target, origin, g if verdict else g + cost, tick)
    search.recorder.annotate(last)
    return origin, g + cost, tick


@helper
def _by_move(lines: AlongLines, search: Search, origin: int, target: int) -> Way:
    """A move is a short line, half of it in each cell. A trap does not stop it."""
    sight = lines.sight
    tick = lines.ticks[u(origin)] + 1
    cost = sight.span(origin, target) * (sight.cost_in(origin) + sight.cost_in(target)) / 2
    penalty = lines.trap_penalty * lines.hazards.bites(target, tick)
    return origin, search.nodes[u(origin)]["g"] + cost + penalty, tick


def theta_task(
    problem: SearchProblem, trap_penalty: float | None, lazy: bool = False, recorder: Recorder | None = None
) -> BestFirstTask:
    """Over the whole map. With a `trap_penalty` of None it ignores traps."""
    world = problem.world
    grid = grid_space_of(world)
    hazards = NO_HAZARDS if trap_penalty is None else hazards_of(world)
    ticks = POOL.spare("ticks", grid.state_count, np.int64)
    ticks[problem.start_state] = 0
    lines = AlongLines(grid, sight_of(world), hazards, float(trap_penalty or 0), lazy, ticks)
    heuristic = straight_line_heuristic(problem).toward(world, problem.goal)
    search = search_for(problem, grid.most_edges, problem.ranking(), heuristic, recorder=recorder)
    whole_map = 0, 0, world.width, world.height
    return BestFirstTask(search, boxed(grid, whole_map, whole_map), problem, lines)


def straight_line_heuristic(problem: SearchProblem) -> Heuristic:
    """The distances that are tightest for moves on the grid overestimate a straight line."""
    return HEURISTICS["euclidean"] if problem.heuristic.is_automatic else problem.heuristic


def run_any_angle(
    problem: SearchProblem, narration: Narration, view: TraceView, trap_penalty: float | None = None, lazy: bool = False
) -> SearchOutcome:
    task = theta_task(problem, trap_penalty, lazy)
    outcome = task.outcome(drive(task, problem.budget), narration, view)
    outcome.waypoints = outcome.route.copy()
    if len(outcome.waypoints):
        outcome.route, _ = walk_along(problem.world, outcome.waypoints)
    return outcome
