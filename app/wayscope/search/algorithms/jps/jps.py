"""Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn."""

from dataclasses import dataclass

import numpy as np

from wayscope.search.algorithms.jps.bitmap import Bitmap, bitmap_of
from wayscope.search.algorithms.jps.narration import SCRIPT, JumpLens
from wayscope.search.algorithms.jps.space import COUNTS, MOST_EVENTS, SCANNED, JumpSearch, fill_in, jump_point_search
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics.entry import Estimator, Heuristic
from wayscope.search.node_pool import SCRATCH
from wayscope.search.open_lists.entry import Frontier, OpenList
from wayscope.search.problem import Algorithm, Outcome, Query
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
    query: Query

    def advance(self, allowance: int) -> int:
        parts = self.search, self.bitmap, self.ranking, self.heuristic, self.frontier, self.recorder
        return jump_point_search.call_as((type(self.heuristic), type(self.frontier)), *parts, allowance)

    def make_room(self) -> None:
        self.frontier = self.query.lists.with_room_for(self.frontier, MOST_MOVES)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.query.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.search.nodes.nbytes + self.bitmap.words.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])

    def route(self) -> Ints:
        nodes, goal = self.search.nodes, self.search.goal
        cells = np.empty(int(nodes.item(goal)[0] / self.search.straight_cost) + 2, np.int64)  # no move costs less
        return cells[fill_in.call_as(None, self.bitmap, nodes, goal, cells) :]


def run_jumps(query: Query) -> Outcome:
    world = query.world
    bitmap, cost, shape = bitmap_of(world), world.cost_range[0], world.kinds.shape
    diagonal_cost = cost * world.diagonal
    nodes, stamp = SCRATCH.fresh_nodes(world.kinds.size)
    start, goal = world.number(query.start), world.number(query.goal)
    search = JumpSearch(start, goal, nodes, stamp, np.zeros(COUNTS, np.int64), cost, diagonal_cost)
    # What is pruned depends on the parent. So a jump point that was closed by a more expensive way has to be opened
    # again, or a route could be missed. That happens with an inexact open list, or a heuristic that overestimates.
    ranking = query.ranking()
    if query.params[REOPEN.name] == "auto" and not query.open_list.loses_entries:
        ranking = ranking._replace(reopens=True)
    recorder = new_recorder() if query.record else NOT_RECORDING
    frontier = query.lists.take(ranking, len(nodes), 2 * diagonal_cost * max(shape), recorder)
    task = JumpTask(search, bitmap, ranking, query.heuristic.toward(world, query.goal), frontier, recorder, query)
    ending = drive(task, query.budget)
    route = task.route() if ending.stop == FOUND else np.empty(0, np.int64)
    trace = trace_of(task.recorder, SCRIPT, ranking, shape, JumpLens(world, goal)) if query.record else None
    counts = search.counts.tolist()
    effort = counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN]
    return Outcome(ending, route, *effort, trace, scanned=counts[SCANNED])


# Jump point search: A* that runs along straight and diagonal lines, and opens only where a route may turn.


def refusal(world: Map) -> str:
    if world.grid == "hex":
        return "jps jumps along rows, columns and diagonals, which hexes lack: use astar"
    if world.moves != 8:
        return "jps needs diagonal moves, and this map has 4: set moves to 8, or use astar"
    cheapest, dearest = world.cost_range
    if cheapest < dearest:
        return f"jps needs all ground to cost the same, and here it costs {cheapest:g} to {dearest:g}: use astar"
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
    script=SCRIPT,
    run=run_jumps,
    is_optimal=lambda query: query.heuristic.is_admissible(query.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    needs_reopening=True,
    refusal=refusal,
    refusal_of_parts=refusal_of_parts,
)
