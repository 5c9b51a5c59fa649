"""Sets up the best-first loop for a query, drives it, and collects what it found."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wayscope.search.best_first import (
    COUNTS,
    EXPANSIONS,
    GENERATED,
    MOST_EVENTS,
    MOST_OPEN,
    Search,
    best_first,
    route_to,
)
from wayscope.search.driver import FOUND, drive
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import Ranking
from wayscope.search.space.grid import MOST_MOVES, Lattice, lattice_of
from wayscope.search.trace.best_first_narration import with_reopening
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import trace_of
from wayscope.world.map import Map


@dataclass
class BestFirstTask:
    search: Search
    lattice: Lattice
    ranking: Ranking
    heuristic: Estimator
    frontier: Frontier
    recorder: Recorder
    problem: SearchProblem

    def advance(self, max_expansions: int) -> int:
        return best_first(
            self.search, self.lattice, self.ranking, self.heuristic, self.frontier, self.recorder, max_expansions
        )

    def make_room(self) -> None:
        self.frontier = self.problem.lists.with_room_for(self.frontier, MOST_MOVES)
        self.recorder = with_room_for(self.recorder, MOST_EVENTS, self.problem.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.search.nodes.nbytes + self.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])


def run_best_first(
    problem: SearchProblem,
    narration: Narration,
    ranking: Ranking,
    lattice: Lattice | None = None,
    make_frontier: Callable[[], Frontier] | None = None,
    heuristic: Estimator | None = None,
) -> SearchOutcome:
    """The last three stand in for the map's own costs, and for the query's open list and heuristic."""
    world = problem.world
    nodes, open_stamp = POOL.fresh_nodes(world.kinds.size)
    search = Search(
        world.number(problem.start), world.number(problem.goal), nodes, open_stamp, np.zeros(COUNTS, np.int64)
    )
    recorder, spread = new_recorder() if problem.record else NOT_RECORDING, f_spread(world, ranking)
    if make_frontier:
        frontier = POOL.empty_frontier(make_frontier, spread)
    else:
        frontier = problem.lists.take(ranking, len(nodes), spread, recorder)
    heuristic = heuristic or problem.heuristic.toward(world, problem.goal)
    task = BestFirstTask(search, lattice or lattice_of(world), ranking, heuristic, frontier, recorder, problem)
    ending = drive(task, problem.budget)
    route = route_to(nodes, search.goal, task.work_done()) if ending.stop == FOUND else np.empty(0, np.int64)
    narration = with_reopening(narration) if ranking.reopens else narration
    trace = trace_of(task.recorder, narration, ranking, (world.height, world.width)) if problem.record else None
    counts = search.counts.tolist()
    return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def f_spread(world: Map, ranking: Ranking) -> float:
    """The most that one move can add to f, if the heuristic is admissible."""
    cheapest, highest = world.cost_range
    longest_move = world.diagonal if world.moves == MOST_MOVES else 1.0
    return longest_move * (ranking.g_weight * highest + ranking.h_weight * cheapest)
