"""Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn."""

from typing import NamedTuple, cast

import numpy as np

from wayscope.base.compiled import kernel, part
from wayscope.search.algorithms.jps.bitmap import Bitmap, bitmap_of
from wayscope.search.algorithms.jps.narration import NARRATION, JumpView
from wayscope.search.algorithms.jps.space import JumpSpace, fill_in
from wayscope.search.best_first import (
    ALONG_EDGE,
    EXPANSIONS,
    GENERATED,
    MOST_OPEN,
    OPEN_NOW,
    SCANNED,
    WORK_LEFT,
    Search,
    best_first,
)
from wayscope.search.best_first_task import BestFirstTask, best_first_slice, search_for, with_room
from wayscope.search.driver import drive
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.node_pool import LAST_STAMP, NODE, POOL, Nodes
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, REOPEN, TIE, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.trace import PLAIN
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.requirements import needs_one_cost, needs_plain_grid


class JumpTask(BestFirstTask):
    """A call of jump point search is so short that working out its types would take as long, so it names them."""

    __slots__ = ()

    def advance(self, max_expansions: int) -> int:
        kind = JumpSpace, type(self.search.heuristic), type(self.search.frontier)
        return best_first_slice.call_as(kind, self.search, self.space, self.relaxation, max_expansions)

    def make_room(self) -> None:
        BestFirstTask.make_room(self)
        self.space = cast(JumpSpace, self.space)._replace(recorder=self.search.recorder)

    def route(self) -> Ints:
        space = cast(JumpSpace, self.space)
        cells = np.empty(int(space.nodes.item(space.goal)[0] / space.straight_cost) + 2, np.int64)  # no move costs less
        return cells[_fill_in.call_as(None, space.bitmap, space.nodes, space.goal, cells) :]


@kernel(steps=lambda _bitmap, _nodes, _goal, route: 4 * len(route), keeps_gil=True)
def _fill_in(bitmap: Bitmap, nodes: Nodes, goal: int, route: Ints) -> int:
    return fill_in(bitmap, nodes, goal, route)


@part
class JumpTrips(NamedTuple):
    """The same search as a `TripSearch`. Its nodes are its own, as other searches may run between its trips."""

    search: Search
    bitmap: Bitmap
    straight_cost: float
    diagonal_cost: float
    stamp: Ints  # one element
    route: Ints

    def begin_trip(self) -> None:
        if self.stamp[0] + 2 > LAST_STAMP:
            for state in range(len(self.search.nodes)):
                self.search.nodes[state]["stamp"] = 0
            self.stamp[0] = 0
        self.stamp[0] += 2
        self.search.counts.fill(0)
        self.search.frontier.clear(0.0)

    def proceed(self, start: int, goal: int, max_expansions: int) -> int:
        search = self.search.again(start, goal, self.stamp[0], self.search.heuristic.aimed_at(goal))
        ground = len(search.nodes), MOST_MOVES, self.bitmap, self.straight_cost, self.diagonal_cost
        space = JumpSpace(*ground, goal, search.nodes, search.counts, search.recorder)
        if search.is_unseen(start):
            search.open_start()
        search.counts[WORK_LEFT] = max_expansions
        return best_first(search, space, ALONG_EDGE)

    def totals(self) -> tuple[int, int, int, int]:
        counts = self.search.counts
        return counts[EXPANSIONS], counts[GENERATED], max(counts[MOST_OPEN], counts[OPEN_NOW]), counts[SCANNED]

    def write_route(self, goal: int) -> int:
        return fill_in(self.bitmap, self.search.nodes, goal, self.route)

    def with_more_room(self) -> "JumpTrips":
        return self._replace(search=with_room(self.search, MOST_MOVES, None))

    def memory_needed(self) -> int:
        return self.search.nodes.nbytes + self.search.frontier.bytes_held()


def trip_search(problem: SearchProblem) -> JumpTrips | None:
    if not (problem.open_list is AUTO and problem.heuristic.is_automatic):
        return None
    search, space = _search_and_space(problem)
    count = space.state_count
    nodes, stamp = POOL.spare("jump nodes", count, NODE), POOL.spare("jump stamp", 1, np.int64)
    search = search._replace(nodes=nodes, frontier=POOL.empty_frontier(empty_heap, 0.0, slot=-2))
    costs = space.straight_cost, space.diagonal_cost
    return JumpTrips(search, space.bitmap, *costs, stamp, POOL.spare("jump route", count, np.int64))


def run(problem: SearchProblem) -> SearchOutcome:
    search, space = _search_and_space(problem)
    task = JumpTask(search, space, problem)
    ending = drive(task, problem.budget)
    outcome = task.outcome(ending, NARRATION, JumpView(problem.world, search.goal) if problem.record else PLAIN)
    outcome.scanned = search.counts.item(SCANNED)
    return outcome


def _search_and_space(problem: SearchProblem) -> tuple[Search, JumpSpace]:
    world = problem.world
    cost = world.cost_range[0]
    diagonal_cost = cost * world.diagonal
    # What is pruned depends on the parent. So a jump point that was closed by a more expensive way has to be opened
    # again, or a route could be missed. That happens with an inexact open list, or a heuristic that overestimates.
    ranking = problem.ranking()
    if problem.params[REOPEN.name] == "auto" and not problem.open_list.loses_entries:
        ranking = Ranking(1.0, 1.0, ranking.tie, IF_CHEAPER, reopens=True)
    search = search_for(problem, MOST_MOVES, ranking, spread=2 * diagonal_cost * max(world.kinds.shape))
    shared = search.goal, search.nodes, search.counts, search.recorder
    return search, JumpSpace(world.kinds.size, MOST_MOVES, bitmap_of(world), cost, diagonal_cost, *shared)


def needs_eight_moves(name: str, world: Map) -> str:
    if world.grid == "hex":
        return f"{name} jumps along rows, columns and diagonals, which hexes lack: use astar"
    return "" if world.moves == 8 else f"{name} needs diagonal moves, and this map has 4: set moves to 8, or use astar"


def refusal_of_parts(heuristic: Heuristic, open_list: OpenList) -> str:
    """With such a list no jump point is opened again, which is safe only while they are closed in the right order."""
    if open_list.loses_entries and not heuristic.is_admissible(Grid(diagonal=1.0)):
        advice = "use the heuristic auto, or another open list"
        return f"jps could miss a route with {open_list.name} and {heuristic.name}, which can overestimate: {advice}"
    return ""


JPS = Algorithm(
    name="jps",
    title="Jump point",
    summary="A* that jumps over open ground, and opens only the cells where a route may turn",
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Harabor and Grastien 2011, 2012 and 2014",
    narration=NARRATION,
    run=run,
    trip_search=trip_search,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    needs_reopening=True,
    requires=(needs_plain_grid, needs_eight_moves, needs_one_cost),
    refusal_of_parts=refusal_of_parts,
)
