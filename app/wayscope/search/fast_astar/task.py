"""Decides whether the fast path can take a problem, and runs it."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.compiled.helpers import new_registers
from wayscope.search.driver import drive
from wayscope.search.fast_astar.board import Scaled, scaled
from wayscope.search.fast_astar.loop import (
    EXPANSIONS,
    FLOOR,
    G_SHIFT,
    GENERATED,
    HIGHEST_G,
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
from wayscope.world.map import Map

TIGHTEST_FOR_MOVES = {4: HEURISTICS["manhattan"], 8: HEURISTICS["octile"]}


def can_use_fast_path(problem: SearchProblem) -> bool:
    """It breaks ties by `lifo`, and relies on an h that is consistent and quick to work out."""
    grid = problem.world.geometry
    if problem.lists.open_list is not AUTO or problem.tie != LIFO or grid.layout or not problem.world.has_grid:
        return False
    if not problem.world.ground.is_plain:
        return False
    heuristic = problem.heuristic
    return heuristic.is_automatic or heuristic.is_zero or heuristic is TIGHTEST_FOR_MOVES[grid.moves]


def fast_path_for(problem: SearchProblem) -> Scaled | None:
    """The map's terrain in whole numbers, if the fast path can take this problem."""
    return terrain_board(problem.world, not problem.heuristic.is_zero) if can_use_fast_path(problem) else None


def terrain_board(world: Map, with_h: bool) -> Scaled | None:
    return world.cache.get(("fast board", with_h), lambda: scaled(world, 1.0, np.zeros(1), 0.0, with_h))


class FastArrays:
    """One thread's arrays for the fast path, on maps of up to `cells` cells."""

    def __init__(self, cells: int, label_type: type[np.int32 | np.int64]) -> None:
        self.labels, self.route, self.tally = np.zeros(cells, label_type), np.empty(cells, np.int64), new_registers()
        self.stacks: dict[StackMaker, Stacks] = {}
        self.highest_floor, self.f_spread = np.iinfo(label_type).max // 2, 0

    def raise_floor(self, f_spread: int) -> None:
        """Begin a search above all labels of the last one, however that ended."""
        floor = self.tally.item(FLOOR) + ((self.tally.item(HIGHEST_G) + self.f_spread + 1) << G_SHIFT)
        if floor > self.highest_floor:
            self.labels.fill(0)
            floor = 1 << G_SHIFT
        self.tally[FLOOR] = floor  # never lowered for a moment, in case Ctrl+C comes just then
        self.tally[:FLOOR], self.f_spread = 0, f_spread


@dataclass(slots=True)
class FastTask:
    bench: FastArrays
    board: Scaled
    stacks: Stacks
    start: int
    goal: int
    first_move: int
    recorder: Recorder | None
    trace_memory: int

    def advance(self, max_expansions: int) -> int:
        bench, board = self.bench, self.board
        arrays = board.board, self.stacks, bench.labels, bench.tally, bench.route
        numbers = self.start, self.goal, board.f_spread, self.first_move
        return fast_astar.call_as((board.kind, self.recorder is None), *arrays, *numbers, self.recorder, max_expansions)

    def make_room(self) -> None:
        if not self.stacks.has_room(MOST_MOVES):
            self.stacks = self.bench.stacks[self.board.make_stacks] = self.stacks.grown()
        if self.recorder:
            self.recorder = with_room_for(self.recorder, MOST_MOVES + 1, self.trace_memory)

    def bytes_held(self) -> int:
        return self.board.bytes_needed + self.stacks.bytes_held()

    def work_done(self) -> int:
        return int(self.bench.tally[EXPANSIONS])


def run_fast_astar(problem: SearchProblem, narration: Narration, board: Scaled) -> SearchOutcome:
    world, bench = problem.world, POOL.kept.get(board.label_type)
    if bench is None or len(bench.labels) < world.kinds.size:
        bench = POOL.kept[board.label_type] = FastArrays(world.kinds.size, board.label_type)
    bench.raise_floor(board.f_spread)
    ends, recorder = (
        (world.number(problem.start), world.number(problem.goal)),
        new_recorder() if problem.record else None,
    )
    make = board.make_stacks
    stacks = bench.stacks.get(make) or bench.stacks.setdefault(make, make(len(bench.labels)))
    task = FastTask(
        bench, board, stacks, *ends, first_move_for_lifo(world.geometry), recorder, problem.budget.trace_memory
    )
    ending, counts = drive(task, problem.budget), bench.tally.tolist()
    route = bench.route[len(bench.route) - counts[ROUTE_CELLS] :].copy()
    trace = _trace(task.recorder, narration, board, world) if task.recorder and counts[GENERATED] else None
    return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def _trace(recorder: Recorder, narration: Narration, board: Scaled, world: Map) -> Trace:
    for column in (recorder.g, recorder.h):
        column[: recorder.size[0]] *= board.unit
    return trace_of(recorder, narration, Ranking(1.0, 1.0, LIFO, IF_CHEAPER), (world.height, world.width))
