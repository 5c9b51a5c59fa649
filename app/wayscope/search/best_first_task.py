"""Sets up the best-first loop for a problem, runs it in slices, and collects what it found."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.search.best_first import (
    ALONG_EDGE,
    COUNTS,
    EXPANSIONS,
    GENERATED,
    MOST_OPEN,
    NO_PARENT,
    NO_STATE,
    OPEN_NOW,
    WORK_LEFT,
    Relaxation,
    Search,
    best_first,
    most_events,
)
from wayscope.search.driver import FOUND, NEEDS_ROOM, Termination, drive
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import ExactRanking, Ranking
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.best_first_narration import with_reopening
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, with_room_for
from wayscope.search.trace.trace import PLAIN, trace_of
from wayscope.search.trace.view import TraceView
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.space import ForwardSpace, Space, edge_arrays

NO_ROUTE = np.empty(0, np.int64)


def run_best_first(
    problem: SearchProblem,
    narration: Narration,
    ranking: Ranking,
    space: Space | None = None,
    make_frontier: Callable[[], Frontier] | None = None,
    heuristic: Estimator | None = None,
) -> SearchOutcome:
    """The last three stand in for the problem's own space, open list and heuristic."""
    space = space or problem.in_tie_order(problem.space)
    frontier = POOL.empty_frontier(make_frontier, 0.0) if make_frontier else None
    task = BestFirstTask(search_for(problem, space.most_edges, ranking, heuristic, frontier), space, problem)
    ending = drive(task, problem.budget)
    return task.outcome(ending, with_reopening(narration) if ranking.reopens else narration)


def search_for(
    problem: SearchProblem,
    most_edges: int,
    ranking: Ranking,
    heuristic: Estimator | None = None,
    frontier: Frontier | None = None,
    recorder: Recorder | None = None,
    spread: float | None = None,
    searches: int = 1,
) -> Search:
    """From the problem's start to its goal. Whatever is not given is the problem's own."""
    world = problem.world
    nodes, open_stamp = POOL.fresh_nodes(world.kinds.size, searches)
    recorder = recorder or problem.new_recorder()
    return Search(
        problem.start_state,
        problem.goal_state,
        nodes,
        open_stamp,
        ranking,
        heuristic or problem.heuristic.toward(world, problem.goal),
        frontier or problem.lists.take(ranking, len(nodes), spread or f_spread(world, ranking), recorder),
        recorder,
        True,
        np.zeros(COUNTS, np.int64),
        *edge_arrays(most_edges),
    )


def exact_search(space: ForwardSpace, start: int, goal: int, heuristic: Estimator, searches: int = 1) -> Search:
    """An unrecorded search that other work makes for its own use."""
    nodes, open_stamp = POOL.fresh_nodes(space.state_count, searches)
    heap = POOL.empty_frontier(empty_heap, 0.0, slot=-1)  # apart from those of any search that is under way
    counts = np.zeros(COUNTS, np.int64)
    edges = edge_arrays(space.most_edges)
    return Search(start, goal, nodes, open_stamp, ExactRanking(), heuristic, heap, NOT_RECORDING, False, counts, *edges)


def f_spread(world: Map, ranking: Ranking) -> float:
    """The most that one move can add to f, if the heuristic is admissible."""
    if network := world.network:  # where all may be free, and a table may be out of all proportion to the costs
        return (ranking.g_weight + ranking.h_weight) * max(world.cost_range[1], network.highest_h * 1e-9) or 1.0
    longest_move = world.diagonal if world.moves == MOST_MOVES else 1.0
    return ranking.g_weight * world.ground.move_costs[1] + ranking.h_weight * longest_move * world.cost_range[0]


@dataclass(slots=True)
class BestFirstTask:
    search: Search
    space: ForwardSpace
    problem: SearchProblem | None = None  # whose open list and recorder it uses
    relaxation: Relaxation = ALONG_EDGE

    def advance(self, max_expansions: int) -> int:
        return best_first_slice(self.search, self.space, self.relaxation, max_expansions)

    def make_room(self) -> None:
        self.search = with_room(self.search, self.space.most_edges, self.problem)

    def bytes_held(self) -> int:
        return self.search.nodes.nbytes + self.search.frontier.bytes_held()

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])

    def route(self) -> Ints:
        return route_to(self.search.nodes, self.search.goal, self.work_done())

    def outcome(self, ending: Termination, narration: Narration, view: TraceView = PLAIN) -> SearchOutcome:
        search, trace = self.search, None
        if self.problem and search.recorder.size[0]:
            shape = self.problem.world.kinds.shape
            trace = trace_of(search.recorder, narration, cast(Ranking, search.ranking), shape, view)
        return SearchOutcome(ending, self.route() if ending.stop == FOUND else NO_ROUTE, *totals_of(search), trace)


@kernel(sliced=True)
def best_first_slice(search: Search, space: ForwardSpace, relaxation: Relaxation, max_expansions: int) -> int:
    if search.start != NO_STATE and search.is_unseen(search.start):
        if not search.has_room(1):
            return NEEDS_ROOM
        search.open_start()
    search.counts[WORK_LEFT] = max_expansions
    return best_first(search, space, relaxation)


def with_room(search: Search, most_edges: int, problem: SearchProblem | None) -> Search:
    """The same search, with an open list and a recorder that can take one more expansion."""
    if problem is None:
        return search._replace(frontier=search.frontier.grown())
    return search._replace(
        frontier=problem.lists.with_room_for(search.frontier, most_edges),
        recorder=with_room_for(search.recorder, most_events(most_edges), problem.budget.trace_memory),
    )


def totals_of(search: Search) -> tuple[int, int, int]:
    """The states expanded, those generated, and the most that were open at once."""
    counts = search.counts.tolist()
    return counts[EXPANSIONS], counts[GENERATED], max(counts[MOST_OPEN], counts[OPEN_NOW])


def route_to(nodes: Nodes, goal: int, longest: int) -> Ints:
    """The states from the start to `goal`. The number of expansions will do for `longest`."""
    backwards = np.empty(min(longest, len(nodes)), np.int64)
    return backwards[: walk_back(nodes, goal, backwards)][::-1]


@kernel(steps=lambda _nodes, _goal, route: len(route) // 4)
def walk_back(nodes: Nodes, goal: int, route: Ints) -> int:
    """Write the states from `goal` back to the start into `route`, and count them."""
    count = 0
    state = goal
    while state != NO_PARENT:
        route[count] = state
        state = nodes[state]["parent"]
        count += 1
    return count
