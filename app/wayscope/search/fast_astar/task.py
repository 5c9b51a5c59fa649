"""Decides whether the fast path can take a problem, and runs it."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import kernel, part, wide
from wayscope.base.compiled.helpers import Registers, new_registers
from wayscope.search.driver import Budget, drive
from wayscope.search.fast_astar.board import Board, Scaled, scaled
from wayscope.search.fast_astar.loop import (
    EXPANSIONS,
    FLOOR,
    G_SHIFT,
    GENERATED,
    HIGHEST_G,
    LAST_SPREAD,
    MOST_OPEN,
    ROUTE_CELLS,
    fast_astar,
)
from wayscope.search.fast_astar.open_lists import StackMaker, Stacks
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.ranking import IF_CHEAPER, LIFO, Ranking
from wayscope.search.space.grid import MOST_MOVES, first_move_for_lifo
from wayscope.search.trace.narration import Narration
from wayscope.search.trace.recorder import Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.world.grid import Ints
from wayscope.world.map import Map

TIGHTEST_FOR_MOVES = {4: HEURISTICS["manhattan"], 6: HEURISTICS["hex"], 8: HEURISTICS["octile"]}


def can_use_fast_path(problem: SearchProblem) -> bool:
    """It breaks ties by `lifo`, and relies on an h that is consistent and quick to work out."""
    grid = problem.world.geometry
    if problem.lists.open_list is not AUTO or problem.tie != LIFO or not problem.world.has_grid:
        return False
    if not problem.world.ground.is_plain:
        return False
    heuristic = problem.heuristic
    return heuristic.is_automatic or heuristic.is_zero or heuristic is TIGHTEST_FOR_MOVES[grid.moves]


def fast_path_for(problem: SearchProblem) -> Scaled | None:
    """The map's terrain in whole numbers, if the fast path can take this problem."""
    return (
        terrain_board(problem.world, not problem.heuristic.is_zero, problem.budget)
        if can_use_fast_path(problem)
        else None
    )


def terrain_board(world: Map, with_h: bool, budget: Budget) -> Scaled | None:
    return world.cache.get(("fast board", with_h), lambda: scaled(world, 1.0, np.zeros(1), 0.0, with_h, budget))


class FastArrays:
    """One thread's arrays for the fast path, on maps of up to `cells` cells."""

    def __init__(self, cells: int, label_type: type[np.int32 | np.int64]) -> None:
        self.labels, self.route, self.tally = np.zeros(cells, label_type), np.empty(cells, np.int64), new_registers()
        self.stacks: dict[StackMaker, Stacks] = {}
        self.highest_floor = int(np.iinfo(label_type).max // 2)


@part
class FastSearch(NamedTuple):
    """The fast path on one map, as a `TripSearch`."""

    board: Board
    stacks: Stacks
    labels: Ints
    tally: Registers
    route: Ints
    f_spread: int
    first_move: int
    highest_floor: int
    bytes_needed: int

    def begin_trip(self) -> None:
        """Begin above all labels of the last search, however that ended, and on whichever map it was."""
        tally = self.tally
        floor = tally[FLOOR] + ((tally[HIGHEST_G] + tally[LAST_SPREAD] + 1) << G_SHIFT)
        if floor > self.highest_floor:
            self.labels.fill(0)
            floor = 1 << G_SHIFT
        tally[FLOOR] = floor  # never lowered for a moment, in case Ctrl+C comes just then
        tally[:FLOOR] = 0
        tally[LAST_SPREAD] = self.f_spread

    def proceed(self, start: int, goal: int, max_expansions: int) -> int:
        return self.search_on(start, goal, None, max_expansions)

    def search_on(self, start: int, goal: int, recorder: Recorder | None, max_expansions: int) -> int:
        arrays = self.board, self.stacks, self.labels, self.tally, self.route
        return fast_astar(*arrays, start, goal, self.f_spread, self.first_move, recorder, max_expansions)

    def totals(self) -> tuple[int, int, int, int]:
        return self.tally[EXPANSIONS], self.tally[GENERATED], self.tally[MOST_OPEN], wide(-1)

    def write_route(self, goal: int) -> int:
        """The loop has written it already."""
        return wide(len(self.route) - self.tally[ROUTE_CELLS])

    def with_more_room(self) -> "FastSearch":
        if self.stacks.has_room(MOST_MOVES):
            return self
        stacks, kept = self.stacks.grown(), POOL.kept[self.labels.dtype.type].stacks
        kept |= {make: stacks for make, old in kept.items() if old is self.stacks}
        return self._replace(stacks=stacks)

    def memory_needed(self) -> int:
        return self.bytes_needed + self.stacks.bytes_held()


def fast_search(world: Map, board: Scaled) -> FastSearch:
    arrays = POOL.kept.get(board.label_type)
    if arrays is None or len(arrays.labels) < world.kinds.size:
        arrays = POOL.kept[board.label_type] = FastArrays(world.kinds.size, board.label_type)
    make = board.make_stacks
    stacks = arrays.stacks.get(make) or arrays.stacks.setdefault(make, make(len(arrays.labels)))
    numbers = board.f_spread, first_move_for_lifo(world.geometry), arrays.highest_floor, board.bytes_needed
    return FastSearch(board.board, stacks, arrays.labels, arrays.tally, arrays.route, *numbers)


def fast_trip_search(problem: SearchProblem) -> FastSearch | None:
    board = fast_path_for(problem)
    return board and fast_search(problem.world, board)


@kernel(sliced=True)
def fast_slice(search: FastSearch, start: int, goal: int, recorder: Recorder | None, max_expansions: int) -> int:
    return search.search_on(start, goal, recorder, max_expansions)


@dataclass(slots=True)
class FastTask:
    search: FastSearch
    kind: Hashable
    problem: SearchProblem
    recorder: Recorder | None

    def advance(self, max_expansions: int) -> int:
        ends = self.problem.start_state, self.problem.goal_state
        return fast_slice.call_as(self.kind, self.search, *ends, self.recorder, max_expansions)

    def make_room(self) -> None:
        self.search = self.search.with_more_room()
        if self.recorder:
            self.recorder = with_room_for(self.recorder, MOST_MOVES + 1, self.problem.budget.trace_memory)

    def bytes_held(self) -> int:
        return self.search.memory_needed()

    def work_done(self) -> int:
        return int(self.search.tally[EXPANSIONS])


def run_fast_astar(problem: SearchProblem, narration: Narration, board: Scaled) -> SearchOutcome:
    search = fast_search(problem.world, board)
    search.begin_trip()
    task = FastTask(search, (board.kind, problem.record), problem, new_recorder() if problem.record else None)
    ending, counts = drive(task, problem.budget), search.tally.tolist()
    route = search.route[search.write_route(problem.goal_state) :].copy()
    trace = _trace(task.recorder, narration, board, problem.world) if task.recorder and counts[GENERATED] else None
    return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def _trace(recorder: Recorder, narration: Narration, board: Scaled, world: Map) -> Trace:
    for column in (recorder.g, recorder.h):
        column[: recorder.size[0]] *= board.unit
    return trace_of(recorder, narration, Ranking(1.0, 1.0, LIFO, IF_CHEAPER), (world.height, world.width))
