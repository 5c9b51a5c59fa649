"""Real-time adaptive A*: the agent sets off after a short search, and learns its way out of dead ends."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.parameters import Number
from wayscope.base.prose import counted, figure
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT
from wayscope.search.driver import EXHAUSTED, FOUND, PAUSED, drive
from wayscope.search.fog import SIGHT, Fog, Walk, bytes_of, fog_over, look_around, walk_from, walked, with_room_to_go_on
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.lattice import MOST_MOVES, Lattice
from wayscope.search.lens import Figures
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.real_time import (
    BEGAN,
    EXPANDED,
    MOVED,
    MOVES_LEFT,
    NODE,
    OPENED,
    SURPRISED,
    Rounds,
    real_time,
)
from wayscope.search.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.replay import Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.sweeps import are_joined
from wayscope.search.trace import NO_EVENT, Trace, trace_of
from wayscope.search.walk_lens import PLAN_KEY, WalkLens, plan_lines
from wayscope.world.grid import Floats, Ints

LOOKAHEAD = Number(
    "lookahead", "How many cells it expands before it moves", 32, 1, 100_000, slider_most=100, whole=True
)

EXPAND = "Expanded <b>{cell}:</b> it has the lowest <b>f = {sum}</b> (g {g} + h {h})."
CHOOSE = "The search stops. <b>{cell}</b> is the best open cell, with <b>f = {sum}</b>."
MOVE = "Moved to <b>{cell}</b>, heading for {parent}."
SURPRISE = "Moved to <b>{cell}</b> and saw <trap>{surprises}</trap> that it did not expect, so it searches again."

SCRIPT = Script(
    pseudocode=(
        "while the agent is not at the goal:",
        "    for lookahead steps of A*:",
        "        close the lowest f = g + h",
        "        open its neighbours",
        "    best = the open cell of lowest f",
        "    for each closed n: h = f(best) - g",
        "    walk to best, or to a surprise",
    ),
    kinds=(
        EventKind("began", Mark.UNCHANGED, (Beat(1, "The agent is on <b>{cell}</b>, and has learned nothing yet."),)),
        EventKind("expanded", Mark.CLOSED, (Beat(3, EXPAND),), EXPAND),
        EventKind(
            "opened",
            Mark.OPEN,
            (Beat(4, "<open>Opened {cell}</open> with g = {g} and h = {h}."),),
            tally="<open>{count} opened</open>",
        ),
        EventKind(
            "improved", Mark.OPEN, (Beat(4, "<b>Improved {cell}</b> to g = {g}."),), tally="<b>{count} improved</b>"
        ),
        EventKind("chosen", Mark.UNCHANGED, (Beat(5, CHOOSE),), CHOOSE),
        EventKind(
            "learned",
            Mark.CLOSED,
            (Beat(6, "<b>{cell}</b> has g = {g}, so its <b>h is {h}</b> from now on."),),
            tally="<b>h learned for {count}</b>",
        ),
        EventKind("set aside", Mark.CLOSED, (Beat(6, "<b>{cell}</b> was only open. It keeps its learned h, {h}."),)),
        EventKind("dropped", Mark.CLEARED, (Beat(6, "<b>{cell}</b> was only open, so it learns nothing."),)),
        EventKind("moved", Mark.UNCHANGED, (Beat(7, MOVE),), MOVE),
        EventKind("surprised", Mark.UNCHANGED, (Beat(7, SURPRISE),), SURPRISE),
    ),
    order="lowest g + h first",
    rank="h",
    shows_g=True,
    shows_h=False,
    keys=(PLAN_KEY,),
)


class LearningLens(WalkLens):
    """A cell stays closed from round to round, and shows the h that it has learned."""

    expansions, generations, moves = (EXPANDED,), (OPENED,), (MOVED, SURPRISED)

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace = replay.trace
        surprises = counted(int(trace.notes[event]), "cell") if trace.kinds[event] == SURPRISED else ""
        return {"sum": figure(trace.g[event] + trace.h[event]), "surprises": surprises}

    def figures(self, replay: Replay) -> Figures:
        figures, trace, event = super().figures(replay), replay.trace, replay.current_event
        if event != NO_EVENT and trace.kinds[event] != SURPRISED:
            plan = replay.route_to(int((trace.parents if trace.kinds[event] == MOVED else trace.states)[event]))
            figures.lines += plan_lines(plan[np.argmax(plan == figures.walker) :] if len(plan) else plan)
        return figures

    def ranks(self, trace: Trace, events: Ints) -> Floats:
        return trace.h[events]


@dataclass
class RealTimeTask:
    rounds: Rounds
    lattice: Lattice
    heuristic: Estimator
    fog: Fog
    walk: Walk
    recorder: Recorder
    trace_memory: int
    next_check: int  # in expansions

    def advance(self, allowance: int) -> int:
        """Cut off from its goal, RTAA* would wander for ever. So, ever more rarely, it checks the map that it knows."""
        stop = self._go_on(min(allowance, self.next_check - self.work_done()))
        if stop == PAUSED and self.work_done() == self.next_check:
            self.next_check *= 2
            seen, pending = np.zeros(len(self.lattice.legal), np.uint8), np.empty(len(self.lattice.legal), np.int32)
            if not are_joined(self.lattice, int(self.walk.stands_on()), self.rounds.goal, seen, pending):
                return EXHAUSTED
        return stop

    def make_room(self) -> None:
        self.walk = with_room_to_go_on(self.walk)
        self.recorder = with_room_for(self.recorder, MOST_MOVES + 1, self.trace_memory)

    def bytes_held(self) -> int:
        return self.rounds.nodes.nbytes + self.rounds.frontier.bytes_held() + bytes_of(self.fog, self.walk)

    def work_done(self) -> int:
        return int(self.rounds.counts[EXPANSIONS])

    def _go_on(self, allowance: int) -> int:
        return real_time(self.rounds, self.lattice, self.heuristic, self.fog, self.walk, self.recorder, allowance)


def run(query: Query) -> Outcome:
    world, lookahead, ranking = query.world, int(query.params[LOOKAHEAD.name]), query.ranking()
    size, most_opened = world.kinds.size, MOST_MOVES * lookahead + 2
    reached, plan, counts = (np.zeros(length, np.int64) for length in (most_opened, lookahead, MOVES_LEFT + 1))
    nodes, frontier = np.zeros(size, NODE), empty_heap(most_opened)
    rounds = Rounds(world.number(query.goal), lookahead, ranking, nodes, frontier, reached, plan, counts)
    (fog, lattice), walk = fog_over(world, int(query.params[SIGHT.name])), walk_from(world.number(query.start))
    look_around(fog, lattice, walk)
    recorder = new_recorder() if query.record else NOT_RECORDING
    recorder.note(BEGAN, walk.stands_on(), NO_PARENT, 0.0, 0.0)
    heuristic = query.heuristic.toward(world, query.goal)
    task = RealTimeTask(rounds, lattice, heuristic, fog, walk, recorder, query.budget.trace_memory, next_check=size)
    ending, trace = drive(task, query.budget), None
    if query.record:
        lens = LearningLens(walked(task.walk), fog.seen_at)
        trace = lens.trace = trace_of(task.recorder, SCRIPT, ranking, (world.height, world.width), lens)
    route = walked(task.walk) if ending.stop == FOUND else np.empty(0, np.int64)
    return Outcome(ending, route, int(counts[EXPANSIONS]), int(counts[GENERATED]), int(counts[MOST_OPEN]), trace)


RTAA = Algorithm(
    name="rtaa",
    title="RTAA*",
    summary="Searches a little, learns a better h, moves, and searches again",
    aliases=("real-time",),
    group="Replanning",
    guarantee="a route if there is one",
    source="Koenig and Likhachev 2006",
    script=SCRIPT,
    run=run,
    is_optimal=lambda _: False,
    parameters=(LOOKAHEAD, SIGHT),
    uses_heuristic=True,
    uses_open_list=False,
)
