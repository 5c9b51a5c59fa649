"""Decides whether the quick loop can take a query, and runs it."""

from typing import Any

import numpy as np

from wayscope.base.registers import new_registers
from wayscope.search.driver import drive
from wayscope.search.lattice import MOST_MOVES
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.query import Outcome, Query
from wayscope.search.quick.bands import Bands, bands
from wayscope.search.quick.board import Scaled, scaled
from wayscope.search.quick.loop import (
    EXPANSIONS,
    FLOOR,
    G_SHIFT,
    GENERATED,
    HIGHEST_G,
    MOST_OPEN,
    ROUTE_CELLS,
    quick_astar,
)
from wayscope.search.quick.two_stacks import TwoStacks, two_stacks
from wayscope.search.ranking import IF_CHEAPER, LIFO, TIE, Ranking
from wayscope.search.recorder import Recorder, new_recorder, with_more_room
from wayscope.search.scratch import SCRATCH
from wayscope.search.script import Script
from wayscope.search.trace import Trace, trace_of
from wayscope.world.grid import Floats
from wayscope.world.map import Map

TIGHTEST = {4: "manhattan", 8: "octile"}

_ready: set[tuple[Any, ...]] = set()  # the combinations of parts whose kernel is in memory


def is_quick(query: Query) -> bool:
    """Its order among ties is its own, and it relies on an h that is consistent and quick to work out."""
    grid = query.world.geometry
    if query.lists.open_list is not AUTO or TIE.name in query.given or grid.layout:
        return False
    return query.heuristic.name in ("auto", "zero", TIGHTEST[grid.moves])


def terrain_board(world: Map, with_h: bool) -> Scaled | None:
    def build() -> Scaled | None:
        cheapest, dearest = world.cost_range
        costs: Floats = world.costs.ravel() if cheapest < dearest else np.array([cheapest])
        return scaled(world, lambda length: length * costs, lambda length: length * cheapest * with_h)

    return world.derived.get(("quick board", with_h), build)


class Workbench:
    """One thread's arrays for the quick loop, on maps of up to `cells` cells. It is the `Task` of each search."""

    def __init__(self, cells: int, label_type: type[np.int32 | np.int64]) -> None:
        self.cells, self.highest_floor = cells, np.iinfo(label_type).max // 2
        self.labels, self.route, self.tally = np.zeros(cells, label_type), np.empty(cells, np.int64), new_registers()
        self.frontiers: list[Bands | TwoStacks] = [bands(), two_stacks(cells)]
        self.f_spread = 0

    def aim(self, query: Query, board: Scaled) -> None:
        *_, floor, highest_g = self.tally[: HIGHEST_G + 1].tolist()
        floor += (highest_g + self.f_spread + 1) << G_SHIFT
        if floor > self.highest_floor:
            self.labels.fill(0)
            floor = 1 << G_SHIFT
        self.tally.fill(0)
        self.tally[FLOOR] = floor
        self.board, self.f_spread, self.two_levels, self.kind = (
            board.board,
            board.f_spread,
            board.two_levels,
            board.kind,
        )
        (start_x, start_y), (goal_x, goal_y), width = query.start, query.goal, board.board.width
        self.start, self.goal = start_y * width + start_x, goal_y * width + goal_x
        self.recorder: Recorder | None = new_recorder() if query.record else None
        self.trace_memory = query.budget.trace_memory

    def prepare(self) -> None:
        parts = self.kind, self.recorder is None
        if parts not in _ready:
            self.advance(0)
            _ready.add(parts)

    def advance(self, allowance: int) -> int:
        frontier, trip = self.frontiers[self.two_levels], (self.start, self.goal, self.f_spread)
        return quick_astar(self.board, frontier, self.labels, self.tally, self.route, *trip, self.recorder, allowance)

    def make_room(self) -> None:
        if not self.frontiers[self.two_levels].has_room(MOST_MOVES):
            self.frontiers[self.two_levels] = self.frontiers[self.two_levels].grown()
        if self.recorder and not self.recorder.has_room(MOST_MOVES + 1):
            self.recorder = with_more_room(self.recorder, self.trace_memory)

    def bytes_held(self) -> int:
        return len(self.board.legal) * self.labels.itemsize + self.frontiers[0].bytes_held()

    def work_done(self) -> int:
        return int(self.tally[EXPANSIONS])


def run_quick(query: Query, script: Script, board: Scaled) -> Outcome:
    cells, key = len(board.board.legal), ("quick", board.label_type)
    bench = SCRATCH.kept.get(key)
    if bench is None or bench.cells < cells:
        bench = SCRATCH.kept[key] = Workbench(cells, board.label_type)
    bench.aim(query, board)
    ending = drive(bench, query.budget)
    counts = bench.tally.tolist()
    route = bench.route[bench.cells - counts[ROUTE_CELLS] :].copy()
    trace = _trace(bench.recorder, script, board, query.world) if bench.recorder else None
    bench.board = bench.recorder = None  # or this thread would keep them in memory
    return Outcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


def _trace(recorder: Recorder, script: Script, board: Scaled, world: Map) -> Trace:
    for column in (recorder.g, recorder.h):
        column[: recorder.size[0]] *= board.unit
    return trace_of(recorder, script, Ranking(1.0, 1.0, LIFO, IF_CHEAPER), (world.height, world.width))
