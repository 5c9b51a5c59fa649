"""Decides whether the quick loop can take a query, and runs it."""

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
    quick_astar,
)
from wayscope.search.fast_astar.open_lists import StackMaker, Stacks
from wayscope.search.node_pool import SCRATCH
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.problem import Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LIFO, Ranking, first_move_for_lifo
from wayscope.search.space.grid import MOST_MOVES
from wayscope.search.trace.narration import Script
from wayscope.search.trace.recorder import Recorder, new_recorder, with_room_for
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.world.map import Map

TIGHTEST = {4: "manhattan", 8: "octile"}


def is_quick(query: Query) -> bool:
    """It breaks ties by `lifo`, and relies on an h that is consistent and quick to work out."""
    grid = query.world.geometry
    if query.lists.open_list is not AUTO or query.tie != LIFO or grid.layout:
        return False
    return query.heuristic.name in ("auto", "zero", TIGHTEST[grid.moves])


def terrain_board(world: Map, with_h: bool) -> Scaled | None:
    return world.derived.get(("quick board", with_h), lambda: scaled(world, 1.0, np.zeros(1), 0.0, with_h))


class Workbench:
    """One thread's arrays for the quick loop, on maps of up to `cells` cells."""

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
class QuickTask:
    bench: Workbench
    board: Scaled
    stacks: Stacks
    start: int
    goal: int
    first_move: int
    recorder: Recorder | None
    trace_memory: int

    def advance(self, allowance: int) -> int:
        bench, board = self.bench, self.board
        arrays = board.board, self.stacks, bench.labels, bench.tally, bench.route
        numbers = self.start, self.goal, board.f_spread, self.first_move
        return quick_astar.call_as((board.kind, self.recorder is None), *arrays, *numbers, self.recorder, allowance)

    def make_room(self) -> None:
        if not self.stacks.has_room(MOST_MOVES):
            self.stacks = self.bench.stacks[self.board.make_stacks] = self.stacks.grown()
        if self.recorder:
            self.recorder = with_room_for(self.recorder, MOST_MOVES + 1, self.trace_memory)

    def bytes_held(self) -> int:
        return self.board.bytes_needed + self.stacks.bytes_held()

    def work_done(self) -> int:
        return int(self.bench.tally[EXPANSIONS])


def run_quick(query: Query, script: Script, board: Scaled) -> Outcome:
    world, bench = query.world, SCRATCH.kept.get(board.label_type)
    if bench is None or len(bench.labels) < world.kinds.size:
        bench = SCRATCH.kept[board.label_type] = Workbench(world.kinds.size, board.label_type)
    bench.raise_floor(board.f_spread)
    ends, recorder = (world.number(query.start), world.number(query.goal)), new_recorder() if query.record else None
    make = board.make_stacks
    stacks = bench.stacks.get(make) or bench.stacks.setdefault(make, make(len(bench.labels)))
    task = QuickTask(
        bench, board, stacks, *ends, first_move_for_lifo(world.geometry), recorder, query.budget.trace_memory
    )
    ending, counts = drive(task, query.budget), bench.tally.tolist()
    route = bench.route[len(bench.route) - counts[ROUTE_CELLS] :].copy()
    trace = _trace(task.recorder, script, board, world) if task.recorder and counts[GENERATED] else None
    return Outcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def _trace(recorder: Recorder, script: Script, board: Scaled, world: Map) -> Trace:
    for column in (recorder.g, recorder.h):
        column[: recorder.size[0]] *= board.unit
    return trace_of(recorder, script, Ranking(1.0, 1.0, LIFO, IF_CHEAPER), (world.height, world.width))
