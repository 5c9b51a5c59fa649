"""Sets up jump point search for a query, drives it, and collects what it found."""

from dataclasses import dataclass

import numpy as np

from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.jumps.bitmap import Bitmap, bitmap_of
from wayscope.search.jumps.lens import JumpLens
from wayscope.search.jumps.loop import COUNTS, MOST_EVENTS, SCANNED, JumpSearch, fill_in, jump_point_search
from wayscope.search.jumps.script import SCRIPT
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.query import Outcome, Query
from wayscope.search.ranking import REOPEN, Ranking
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.scratch import SCRATCH
from wayscope.search.trace import trace_of
from wayscope.world.grid import Ints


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
