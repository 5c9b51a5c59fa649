"""Real-time adaptive A*: the agent sets off after a short search, and learns its way out of dead ends."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel
from wayscope.base.parameters import Number
from wayscope.base.prose import counted, figure
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import Ranking, next_move
from wayscope.search.space.fog import (
    SIGHT,
    Fog,
    Walk,
    bytes_of,
    effort_of_a_move,
    fog_over,
    look_around,
    walk_from,
    walked,
    with_room_to_go_on,
)
from wayscope.search.space.grid import MOST_MOVES, Lattice
from wayscope.search.sweeps import are_joined
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace, trace_of
from wayscope.search.trace.view import Figures
from wayscope.search.trace.walk_view import PLAN_KEY, WalkView, plan_lines
from wayscope.world.grid import Floats, Ints

# The loop of RTAA*: search a little with A*, learn a better h for what was expanded, move, and begin again.

# The kinds of event.
BEGAN, EXPANDED, OPENED, IMPROVED, CHOSE, LEARNED, SET_ASIDE, DROPPED, MOVED, SURPRISED = range(10)

# More places in `Rounds.counts`. STAMP means "open in this round", and one more means closed.
PHASE, STAMP, CLOSED, REACHED, BEST, PUSHES, MOVES_LEFT = range(4, 11)
BEGINNING, SEARCHING, LEARNING, MOVING = range(4)

NODE = np.dtype([("g", np.float64), ("learned", np.float64), ("parent", np.int64), ("stamp", np.int64)])


class Rounds(NamedTuple):
    goal: int
    lookahead: int
    ranking: Ranking
    nodes: Nodes
    frontier: LazyHeap  # large enough for any round
    reached: Ints  # the cells that this round has opened
    plan: Ints  # the moves still to make, the next one last
    counts: Ints


@kernel(sliced=True)
def real_time(
    rounds: Rounds,
    lattice: Lattice,
    heuristic: Estimator,
    fog: Fog,
    walk: Walk,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Go on for about `max_expansions` expansions, and say why it stopped."""
    counts = rounds.counts
    while walk.stands_on() != rounds.goal:
        if max_expansions <= 0:
            return PAUSED
        if not (walk.can_go_on() and recorder.has_room(MOST_MOVES + 1)):
            return NEEDS_ROOM
        if counts[PHASE] == BEGINNING:
            rounds.frontier.size[0] = counts[CLOSED] = 0
            counts[PHASE], counts[STAMP] = SEARCHING, counts[STAMP] + 2
            _open(rounds, lattice, heuristic, recorder, walk.stands_on(), NO_PARENT, 0.0)
        elif counts[PHASE] == SEARCHING:
            if rounds.frontier.is_empty():
                return EXHAUSTED
            max_expansions -= 1
            _search(rounds, lattice, heuristic, recorder)
        elif counts[PHASE] == LEARNING:
            _learn(rounds, lattice, heuristic, recorder)
        else:
            max_expansions -= effort_of_a_move(fog)
            counts[MOVES_LEFT] -= 1
            walk.go_to(rounds.plan[counts[MOVES_LEFT]])
            surprises = look_around(fog, lattice, walk)
            recorder.note(SURPRISED if surprises else MOVED, walk.stands_on(), counts[BEST], 0.0, 0.0)
            recorder.annotate(surprises)
            if surprises or counts[MOVES_LEFT] == 0:
                counts[PHASE] = BEGINNING
    return FOUND


@helper
def _search(rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder) -> None:
    """One step of A*. The cell that it would have expanded next is where the agent will head."""
    nodes, counts, cell = rounds.nodes, rounds.counts, rounds.frontier.pop()
    node, closed_stamp = nodes[cell], counts[STAMP] + 1
    if node["stamp"] == closed_stamp:
        return
    is_last = cell == rounds.goal or counts[CLOSED] == rounds.lookahead
    recorder.note(CHOSE if is_last else EXPANDED, cell, node["parent"], node["g"], _h(rounds, lattice, heuristic, cell))
    if is_last:
        counts[PHASE], counts[BEST], counts[MOVES_LEFT] = LEARNING, cell, 0
        while nodes[cell]["parent"] != NO_PARENT:
            rounds.plan[counts[MOVES_LEFT]] = cell
            counts[MOVES_LEFT], cell = counts[MOVES_LEFT] + 1, nodes[cell]["parent"]
        return
    node["stamp"] = closed_stamp
    counts[CLOSED] += 1
    counts[EXPANSIONS] += 1
    x, y = lattice.place(cell)
    moves = lattice.moves_from(cell)
    while moves:
        move = next_move(moves, rounds.ranking.first_move)
        moves ^= 1 << move
        neighbour = lattice.step(x, y, move)[0]
        other, g = nodes[neighbour], node["g"] + lattice.cost(move, neighbour)
        if other["stamp"] < counts[STAMP] or (other["stamp"] != closed_stamp and rounds.ranking.prefers(g, other["g"])):
            _open(rounds, lattice, heuristic, recorder, neighbour, cell, g)


@helper
def _open(
    rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder, cell: int, parent: int, g: float
) -> None:
    node, counts, h = rounds.nodes[cell], rounds.counts, _h(rounds, lattice, heuristic, cell)
    is_new = node["stamp"] < counts[STAMP]
    node["g"], node["parent"], node["stamp"] = g, parent, counts[STAMP]
    rounds.frontier.push(rounds.ranking.key(g, h, cell, counts[PUSHES]))
    counts[PUSHES] += 1
    recorder.note(OPENED if is_new else IMPROVED, cell, parent, g, h)
    if is_new:
        rounds.reached[counts[REACHED]] = cell
        counts[REACHED] += 1
        counts[GENERATED] += 1
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[REACHED] - counts[CLOSED])


@helper
def _learn(rounds: Rounds, lattice: Lattice, heuristic: Estimator, recorder: Recorder) -> None:
    """No route from the agent costs less than f(best), so none from a closed cell costs less than f(best) - g."""
    counts = rounds.counts
    counts[REACHED] -= 1
    cell = rounds.reached[counts[REACHED]]
    node, h = rounds.nodes[cell], _h(rounds, lattice, heuristic, cell)
    if node["stamp"] > counts[STAMP]:
        best_f = rounds.nodes[counts[BEST]]["g"] + _h(rounds, lattice, heuristic, counts[BEST])
        node["learned"] = max(h, best_f - node["g"])
        recorder.note(LEARNED, cell, node["parent"], node["g"], node["learned"])
    else:
        recorder.note(SET_ASIDE if node["learned"] else DROPPED, cell, node["parent"], node["g"], h)
    if counts[REACHED] == 0:
        counts[PHASE] = MOVING


@helper
def _h(rounds: Rounds, lattice: Lattice, heuristic: Estimator, cell: int) -> float:
    x, y = lattice.place(cell)
    h: float = max(rounds.nodes[cell]["learned"], heuristic.estimate(x, y))
    return h


# Real-time adaptive A*: the agent sets off after a short search, and learns its way out of dead ends.

LOOKAHEAD = Number(
    "lookahead", "How many cells it expands before it moves", 32, 1, 100_000, slider_most=100, whole=True
)

EXPAND = "Expanded <b>{cell}:</b> it has the lowest <b>f = {sum}</b> (g {g} + h {h})."
CHOOSE = "The search stops. <b>{cell}</b> is the best open cell, with <b>f = {sum}</b>."
MOVE = "Moved to <b>{cell}</b>, heading for {parent}."
SURPRISE = "Moved to <b>{cell}</b> and saw <trap>{surprises}</trap> that it did not expect, so it searches again."

NARRATION = Narration(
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
        EventKind(
            "began", Mark.UNCHANGED, (PseudocodeStep(1, "The agent is on <b>{cell}</b>, and has learned nothing yet."),)
        ),
        EventKind("expanded", Mark.CLOSED, (PseudocodeStep(3, EXPAND),), EXPAND),
        EventKind(
            "opened",
            Mark.OPEN,
            (PseudocodeStep(4, "<open>Opened {cell}</open> with g = {g} and h = {h}."),),
            tally="<open>{count} opened</open>",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (PseudocodeStep(4, "<b>Improved {cell}</b> to g = {g}."),),
            tally="<b>{count} improved</b>",
        ),
        EventKind("chosen", Mark.UNCHANGED, (PseudocodeStep(5, CHOOSE),), CHOOSE),
        EventKind(
            "learned",
            Mark.CLOSED,
            (PseudocodeStep(6, "<b>{cell}</b> has g = {g}, so its <b>h is {h}</b> from now on."),),
            tally="<b>h learned for {count}</b>",
        ),
        EventKind(
            "set aside", Mark.CLOSED, (PseudocodeStep(6, "<b>{cell}</b> was only open. It keeps its learned h, {h}."),)
        ),
        EventKind("dropped", Mark.CLEARED, (PseudocodeStep(6, "<b>{cell}</b> was only open, so it learns nothing."),)),
        EventKind("moved", Mark.UNCHANGED, (PseudocodeStep(7, MOVE),), MOVE),
        EventKind("surprised", Mark.UNCHANGED, (PseudocodeStep(7, SURPRISE),), SURPRISE),
    ),
    order="lowest g + h first",
    rank="h",
    shows_g=True,
    shows_h=False,
    keys=(PLAN_KEY,),
)


class RtaaView(WalkView):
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

    def advance(self, max_expansions: int) -> int:
        """Cut off from its goal, RTAA* would wander for ever. So, ever more rarely, it checks the map that it knows."""
        stop = self._go_on(min(max_expansions, self.next_check - self.work_done()))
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

    def _go_on(self, max_expansions: int) -> int:
        return real_time(self.rounds, self.lattice, self.heuristic, self.fog, self.walk, self.recorder, max_expansions)


def run(problem: SearchProblem) -> SearchOutcome:
    world, lookahead, ranking = problem.world, int(problem.params[LOOKAHEAD.name]), problem.ranking()
    size, most_opened = world.kinds.size, MOST_MOVES * lookahead + 2
    reached, plan, counts = (np.zeros(length, np.int64) for length in (most_opened, lookahead, MOVES_LEFT + 1))
    nodes, frontier = np.zeros(size, NODE), empty_heap(most_opened)
    rounds = Rounds(world.number(problem.goal), lookahead, ranking, nodes, frontier, reached, plan, counts)
    (fog, lattice), walk = fog_over(world, int(problem.params[SIGHT.name])), walk_from(world.number(problem.start))
    look_around(fog, lattice, walk)
    recorder = new_recorder() if problem.record else NOT_RECORDING
    recorder.note(BEGAN, walk.stands_on(), NO_PARENT, 0.0, 0.0)
    heuristic = problem.heuristic.toward(world, problem.goal)
    task = RealTimeTask(rounds, lattice, heuristic, fog, walk, recorder, problem.budget.trace_memory, next_check=size)
    ending, trace = drive(task, problem.budget), None
    if problem.record:
        view = RtaaView(walked(task.walk), fog.seen_at)
        trace = view.trace = trace_of(task.recorder, NARRATION, ranking, (world.height, world.width), view)
    route = walked(task.walk) if ending.stop == FOUND else np.empty(0, np.int64)
    return SearchOutcome(ending, route, int(counts[EXPANSIONS]), int(counts[GENERATED]), int(counts[MOST_OPEN]), trace)


RTAA = Algorithm(
    name="rtaa",
    title="RTAA*",
    summary="Searches a little, learns a better h, moves, and searches again",
    aliases=("real-time",),
    group="Replanning",
    guarantee="a route if there is one",
    source="Koenig and Likhachev 2006",
    narration=NARRATION,
    run=run,
    is_optimal=lambda _: False,
    parameters=(LOOKAHEAD, SIGHT),
    uses_heuristic=True,
    uses_open_list=False,
    why_suboptimal="It moves after looking only a little way ahead, and every wrong turn is part of its route.",
    heuristic_caveat="This is h before any learning. The agent raises it on the cells that it searches.",
)
