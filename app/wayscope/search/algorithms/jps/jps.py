"""Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn."""

from dataclasses import dataclass

import numpy as np

from wayscope.search.algorithms.jps.bitmap import Bitmap, bitmap_of
from wayscope.search.algorithms.jps.narration import NARRATION, JumpView
from wayscope.search.algorithms.jps.space import COUNTS, MOST_EVENTS, SCANNED, JumpSearch, fill_in, jump_point_search
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics.entry import Estimator, Heuristic
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.entry import Frontier, OpenList
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import REOPEN, TIE, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map

# Sets up jump point search for a query, drives it, and collects what it found.


@dataclass(slots=True)
class JumpTask:
    search: JumpSearch
    bitmap: Bitmap
    ranking: Ranking
    heuristic: Estimator
    frontier: Frontier
    recorder: Recorder
    problem: SearchProblem

    def advance(self, max_expansions: int) -> int:
        parts = self.search, self.bitmap, self.ranking, self.heuristic, self.frontier, self.recorder
        return jump_point_search.call_as((type(self.heuristic), type(self.frontier)), *parts, max_expansions)

    def make_room(self) -> None:
        self.frontier = self.problem.lists.with_room_for(self.frontier, MOST_MOVES)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.problem.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.search.nodes.nbytes + self.bitmap.words.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])

    def route(self) -> Ints:
        nodes, goal = self.search.nodes, self.search.goal
        cells = np.empty(int(nodes.item(goal)[0] / self.search.straight_cost) + 2, np.int64)  # no move costs less
        return cells[fill_in.call_as(None, self.bitmap, nodes, goal, cells) :]


def run_jumps(problem: SearchProblem) -> SearchOutcome:
    world = problem.world
    bitmap, cost, shape = bitmap_of(world), world.cost_range[0], world.kinds.shape
    diagonal_cost = cost * world.diagonal
    nodes, stamp = POOL.fresh_nodes(world.kinds.size)
    start, goal = world.number(problem.start), world.number(problem.goal)
    search = JumpSearch(start, goal, nodes, stamp, np.zeros(COUNTS, np.int64), cost, diagonal_cost)
    # What is pruned depends on the parent. So a jump point that was closed by a more expensive way has to be opened
    # again, or a route could be missed. That happens with an inexact open list, or a heuristic that overestimates.
    ranking = problem.ranking()
    if problem.params[REOPEN.name] == "auto" and not problem.open_list.loses_entries:
        ranking = ranking._replace(reopens=True)
    recorder = new_recorder() if problem.record else NOT_RECORDING
    frontier = problem.lists.take(ranking, len(nodes), 2 * diagonal_cost * max(shape), recorder)
    task = JumpTask(search, bitmap, ranking, problem.heuristic.toward(world, problem.goal), frontier, recorder, problem)
    ending = drive(task, problem.budget)
    route = task.route() if ending.stop == FOUND else np.empty(0, np.int64)
    trace = trace_of(task.recorder, NARRATION, ranking, shape, JumpView(world, goal)) if problem.record else None
    counts = search.counts.tolist()
    effort = counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN]
    return SearchOutcome(ending, route, *effort, trace, scanned=counts[SCANNED])


# Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn.


def refusal(world: Map) -> str:
    if world.grid == "hex":
        return "jps jumps along rows, columns and diagonals, which hexes lack: use astar"
    if world.moves != 8:
        return "jps needs diagonal moves, and this map has 4: set moves to 8, or use astar"
    cheapest, highest = world.cost_range
    if cheapest < highest:
        return f"jps needs all ground to cost the same, and here it costs {cheapest:g} to {highest:g}: use astar"
    return ""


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
    run=run_jumps,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    needs_reopening=True,
    refusal=refusal,
    refusal_of_parts=refusal_of_parts,
)
