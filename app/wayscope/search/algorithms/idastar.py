"""IDA*: depth-first rounds within a bound on f. Each round's bound is the least f that the one before cut off."""

import math

import numpy as np

from wayscope.search.algorithms.idastar_script import SCRIPT, RoundsLens
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, route_to
from wayscope.search.deepening import (
    BOUND,
    ENTRY,
    HEIGHT,
    LEAST_CUT,
    MOST_EVENTS,
    RAISED,
    RESTARTED,
    STARTED,
    WIPED,
    Round,
    deepen,
)
from wayscope.search.driver import EXHAUSTED, FOUND, PAUSED, drive
from wayscope.search.lattice import MOST_MOVES, lattice_of
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.recorder import NOT_RECORDING, new_recorder, with_room_for
from wayscope.search.scratch import SCRATCH
from wayscope.search.sweeps import are_joined
from wayscope.search.trace import trace_of
from wayscope.world.grid import Ints

FIRST_STACK = 1024
PATIENCE = 100_000  # expansions


class RoundsTask:
    def __init__(self, query: Query) -> None:
        world = query.world
        self.lattice, self.heuristic = lattice_of(world), query.heuristic.toward(world, query.goal)
        self.start, self.first_bound = world.number(query.start), float(self.heuristic.estimate(*query.start))
        self.recorder, self.trace_memory = new_recorder() if query.record else NOT_RECORDING, query.budget.trace_memory
        nodes, stamp = SCRATCH.fresh_nodes(world.kinds.size)
        nodes[self.start] = 0.0, NO_PARENT, stamp
        stack, counts = np.empty(FIRST_STACK, ENTRY), np.zeros(HEIGHT + 1, np.int64)
        self.round = Round(world.number(query.goal), nodes, stamp, stack, np.empty(2), counts)
        self.check_after = float(max(len(nodes), PATIENCE))
        counts[MOST_OPEN] = 1
        self._begin_round(self.first_bound, STARTED)

    def advance(self, allowance: int) -> int:
        stop = deepen(self.round, self.lattice, self.heuristic, self.recorder, allowance)
        if stop != EXHAUSTED:
            return stop
        bound = float(self.round.bounds[LEAST_CUT])
        if bound == math.inf or self._is_hopeless():
            return EXHAUSTED
        if self.recorder.on:
            self._record_new_bound(bound)
        self._begin_round(bound, RESTARTED)
        return PAUSED

    def make_room(self) -> None:
        if self.round.counts[HEIGHT] + MOST_MOVES > len(self.round.stack):
            self.round = self.round._replace(stack=np.tile(self.round.stack, 2))
        self._make_room_to_record(MOST_EVENTS)

    def bytes_held(self) -> int:
        return self.round.nodes.nbytes + self.round.stack.nbytes

    def work_done(self) -> int:
        return int(self.round.counts[EXPANSIONS])

    def route(self) -> Ints:
        return route_to(self.round.nodes, self.round.goal, self.work_done())

    def _begin_round(self, bound: float, kind: int) -> None:
        search, self.first_event = self.round, int(self.recorder.size[0])
        search.bounds[BOUND], search.bounds[LEAST_CUT] = bound, math.inf
        search.stack[0], search.counts[HEIGHT] = (self.first_bound, self.start, NO_PARENT), 1
        search.counts[GENERATED] += 1
        self.recorder.note(kind, self.start, NO_PARENT, 0.0, self.first_bound)

    def _is_hopeless(self) -> bool:
        """With no route, the rounds end only after every value of f. So a long search checks for one, once."""
        if self.work_done() < self.check_after:
            return False
        self.check_after, size = math.inf, len(self.round.nodes)
        return not are_joined(
            self.lattice, self.start, self.round.goal, np.zeros(size, np.uint8), np.empty(size, np.int32)
        )

    def _record_new_bound(self, bound: float) -> None:
        """The last round's cells are wiped from the picture, though not from the table."""
        cells = np.unique(self.recorder.states[self.first_event : self.recorder.size[0]])
        self._make_room_to_record(len(cells) + 2)
        recorder = self.recorder
        if recorder.on:
            recorder.note(RAISED, self.start, NO_PARENT, 0.0, bound)
            events = slice(recorder.size[0], recorder.size[0] + len(cells))
            recorder.kinds[events], recorder.states[events], recorder.parents[events] = WIPED, cells, NO_PARENT
            recorder.g[events], recorder.h[events] = self.round.nodes["g"][cells], 0.0
            recorder.size[0] += len(cells)

    def _make_room_to_record(self, count: int) -> None:
        self.recorder = with_room_for(self.recorder, count, self.trace_memory)


def run(query: Query) -> Outcome:
    task, shape = RoundsTask(query), (query.world.height, query.world.width)
    ending, trace = drive(task, query.budget), None
    if query.record:
        lens = RoundsLens()
        trace = lens.trace = trace_of(task.recorder, SCRIPT, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), shape, lens)
    route, counts = task.route() if ending.stop == FOUND else np.empty(0, np.int64), task.round.counts.tolist()
    return Outcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


IDASTAR = Algorithm(
    name="idastar",
    title="IDA*",
    summary="Depth first within a bound on f, again and again as the bound rises",
    aliases=("iterative-deepening",),
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Korf 1985",
    script=SCRIPT,
    run=run,
    is_optimal=lambda query: query.heuristic.is_admissible(query.world.geometry),
    uses_heuristic=True,
    uses_open_list=False,
)
