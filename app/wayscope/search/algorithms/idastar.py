"""IDA*: depth-first rounds within a bound on f. Each round's bound is the least f that the one before cut off.

The nodes are a table of each state's best g and its parent, kept from round to round. A round enters a state only by
its best known way, so it cannot go in circles, and does not try the many other ways to the same state.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.base.prose import figure
from wayscope.search.best_first import COUNTS, EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, OPEN_NOW
from wayscope.search.best_first_task import route_to
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, IF_CHEAPER, LOW_H, Ranking
from wayscope.search.sweeps import are_joined
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import Recorder, with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import Figures, KeyPart, TraceView, step_joined
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import Space, edge_arrays

# The kinds of event. STARTED and RAISED hold the bound as h.
STARTED, EXPANDED, ARRIVED, STACKED, CUT_OFF, RAISED, WIPED, RESTARTED = range(8)

HEIGHT = OPEN_NOW  # of the stack: a place in `Round.counts`
BOUND, LEAST_CUT = range(2)  # in `Round.bounds`

ENTRY = np.dtype([("h", np.float64), ("cell", np.int32), ("parent", np.int32)], align=True)


class Round(NamedTuple):
    goal: int
    nodes: Nodes
    stamp: int
    stack: Nodes  # of ENTRY: the branches that wait their turn
    bounds: Floats
    counts: Ints
    states: Ints  # where the space lists successors,
    costs: Floats  # and the costs of their edges


@kernel(sliced=True)
def deepen(search: Round, space: Space, heuristic: Estimator, recorder: Recorder, max_expansions: int) -> int:
    """Expand up to `max_expansions` cells, and say why it stopped. EXHAUSTED ends the round."""
    nodes, stack, bounds, counts = search.nodes, search.stack, search.bounds, search.counts
    while counts[HEIGHT]:
        if max_expansions == 0:
            return PAUSED
        if counts[HEIGHT] + space.most_edges > len(stack) or not recorder.has_room(space.most_edges + 1):
            return NEEDS_ROOM

        counts[HEIGHT] -= 1
        siblings = counts[HEIGHT]  # where this cell's children will begin
        top = stack[u(siblings)]
        current = wide(top["cell"])
        node = nodes[u(current)]
        if node["parent"] != top["parent"]:  # a better way to it was found while it waited
            continue
        counts[EXPANSIONS] += 1
        max_expansions -= 1
        recorder.note(ARRIVED if current == search.goal else EXPANDED, current, node["parent"], node["g"], top["h"])
        if current == search.goal:
            return FOUND

        for edge in range(space.successors(current, search.states, search.costs)):
            neighbour = search.states[edge]
            other = nodes[u(neighbour)]
            new_g = node["g"] + search.costs[edge]
            if other["stamp"] == search.stamp and other["parent"] != current and new_g >= other["g"] * CHEAPER:
                continue
            other["g"], other["parent"], other["stamp"] = new_g, current, search.stamp
            counts[GENERATED] += 1
            h = heuristic.estimate(neighbour)
            if (new_g + h) * CHEAPER > bounds[BOUND]:
                bounds[LEAST_CUT] = min(bounds[LEAST_CUT], new_g + h)
                recorder.note(CUT_OFF, neighbour, current, new_g, h)
            else:
                _stack_up(search, siblings, neighbour, current, h)
                recorder.note(STACKED, neighbour, current, new_g, h)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[HEIGHT])
    return EXHAUSTED


@helper
def _stack_up(search: Round, siblings: int, cell: int, parent: int, h: float) -> None:
    """Of a cell's children, the one with the lowest h goes on top, so that the last round heads for the goal."""
    stack, place = search.stack, search.counts[HEIGHT]
    while place > siblings and stack[u(place - 1)]["h"] <= h:
        stack[u(place)] = stack[u(place - 1)]
        place -= 1
    entry = stack[u(place)]
    entry["h"], entry["cell"], entry["parent"] = h, cell, parent
    search.counts[HEIGHT] += 1


# The words and the figures of IDA*.

WITHIN = "its <b>{f_sum}</b> is within the bound of {bound}."
POP = PseudocodeStep(3, "Took <b>{cell}</b> from the top of the stack: " + WITHIN, acts=True)
LOOK = PseudocodeStep(5, "The table has no better way to <b>{cell}</b> than by {parent}, for g = {g}.")
RAISE = "The stack is empty. <b>Round {round}</b> raises the bound to <b>{bound}</b>, the least f that was cut off."

NARRATION = Narration(
    pseudocode=(
        "each round: stack = [start]",
        "    while the stack is not empty:",
        "        n = pop the top",
        "        if n is the goal: return path",
        "        for each m best reached by n:",
        "            if f(m) > bound: cut m off",
        "            else: push m",
        "    bound = the least f cut off",
    ),
    kinds=(
        EventKind(
            "started", Mark.OPEN, (PseudocodeStep(1, "The first bound is <b>{bound}</b>, the h of the start, {cell}."),)
        ),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (PseudocodeStep(2, "The stack is not empty."), POP, PseudocodeStep(4, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell}:</b> " + WITHIN,
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (PseudocodeStep(2, "The stack is not empty."), POP, PseudocodeStep(4, "<b>{cell}</b> is the goal.")),
            step_sentence="Took <b>{cell}:</b> " + WITHIN + " <path>It is the goal.</path>",
        ),
        EventKind(
            "stacked",
            Mark.OPEN,
            (LOOK, PseudocodeStep(7, "<open>Pushed {cell}:</open> " + WITHIN)),
            tally="<open>{neighbours} pushed</open>",
        ),
        EventKind(
            "cut off",
            Mark.OPEN,
            (LOOK, PseudocodeStep(6, "<trap>Cut off {cell}:</trap> its <b>{f_sum}</b> is above the bound of {bound}.")),
            tally="<trap>{count} cut off</trap>",
            counts_as="",
        ),
        EventKind("raised", Mark.UNCHANGED, (PseudocodeStep(8, RAISE),), RAISE),
        EventKind("wiped", Mark.CLEARED, (PseudocodeStep(8, "Of <b>{cell}</b>, only the table's g = {g} is kept."),)),
        EventKind(
            "started again",
            Mark.OPEN,
            (PseudocodeStep(1, "Round {round} begins with only the start, <b>{cell}</b>, on the stack."),),
            tally="It starts again",
        ),
    ),
    order="top of the stack first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("square-dot", "trap", "Cut off"),),
)


class IdaStarView(TraceView):
    """A cell that is cut off is marked as open, so that it shows its f, but it is not on the stack."""

    trace: Trace

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        number, bound = self._round_of(event)
        return {"round": f"{number:,}", "bound": figure(bound)}

    def figures(self, replay: Replay) -> Figures:
        cells = self.trace.states[self._waiting(replay, cut_off=True)].astype(np.int64)
        return Figures(outlines=[(cells, "trap")], pips=[(cells, "trap")])

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        (number, bound), cut = self._round_of(replay.current_line_step[0]), self._waiting(replay, cut_off=True)
        least = f"{len(cut):,}, least f {figure(self.trace.ranks(cut).min())}" if len(cut) else "none"
        return [("Round", f"{number:,}"), ("Bound on f", figure(bound)), ("Cut off", least)]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return np.empty(0, np.int64) if self.trace.kinds[event] == RAISED else super().route_so_far(replay, event)

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        trace, events = self.trace, self._waiting(replay, cut_off=False)
        steps = np.searchsorted(trace.step_ends, events, "right")
        return len(events), events[np.lexsort((events, trace.h[events], -steps))[:count]]

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        return [step_joined(self.trace, events, newest_first=True), KeyPart("h", self.trace.h[events])]

    def why_not_in_open_list(self) -> str:
        return "was cut off: its f is above this round's bound, so it is not on the stack."

    def counts(self, replay: Replay) -> tuple[int, int]:
        expanded, generated = (int(np.searchsorted(events, replay.events_done)) for events in self._counted)
        return expanded, generated

    def _waiting(self, replay: Replay, cut_off: bool) -> Ints:
        events = replay.latest(replay.open_cells())
        chosen: Ints = events[(self.trace.kinds[events] == CUT_OFF) == cut_off]
        return chosen

    def _round_of(self, event: int) -> tuple[int, float]:
        """Its number from 1, and its bound."""
        number = int(np.searchsorted(self._round_starts, event, "right"))
        return number, float(self.trace.h[self._round_starts[number - 1]])

    @cached_property
    def _round_starts(self) -> Ints:
        return np.flatnonzero(np.isin(self.trace.kinds, (STARTED, RAISED)))

    @cached_property
    def _counted(self) -> list[Ints]:
        groups = (EXPANDED, ARRIVED), (STARTED, RESTARTED, STACKED, CUT_OFF)
        return [np.flatnonzero(np.isin(self.trace.kinds, kinds)) for kinds in groups]


FIRST_STACK = 1024
PATIENCE = 100_000  # expansions


class IdaStarTask:
    def __init__(self, problem: SearchProblem) -> None:
        self.space = problem.space
        self.heuristic = problem.heuristic.toward(problem.world, problem.goal)
        self.start = problem.start_state
        self.first_bound = float(self.heuristic.estimate(self.start))
        self.recorder = problem.new_recorder()
        self.trace_memory = problem.budget.trace_memory
        nodes, stamp = POOL.fresh_nodes(self.space.state_count)
        nodes[self.start] = 0.0, NO_PARENT, stamp
        counts = np.zeros(COUNTS, np.int64)
        counts[MOST_OPEN] = 1
        stack = np.empty(FIRST_STACK, ENTRY)
        edges = edge_arrays(self.space.most_edges)
        self.round = Round(problem.goal_state, nodes, stamp, stack, np.empty(2), counts, *edges)
        self.check_after = float(max(len(nodes), PATIENCE))
        self._begin_round(self.first_bound, STARTED)

    def advance(self, max_expansions: int) -> int:
        stop = deepen(self.round, self.space, self.heuristic, self.recorder, max_expansions)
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
        if self.round.counts[HEIGHT] + self.space.most_edges > len(self.round.stack):
            self.round = self.round._replace(stack=np.tile(self.round.stack, 2))
        self._make_room_to_record(self.space.most_edges + 1)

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
        self.check_after = math.inf
        return not are_joined(self.space, self.start, self.round.goal)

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


def run(problem: SearchProblem) -> SearchOutcome:
    task, shape = IdaStarTask(problem), (problem.world.height, problem.world.width)
    ending, trace = drive(task, problem.budget), None
    if problem.record:
        view = IdaStarView()
        trace = view.trace = trace_of(task.recorder, NARRATION, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), shape, view)
    route, counts = task.route() if ending.stop == FOUND else np.empty(0, np.int64), task.round.counts.tolist()
    return SearchOutcome(ending, route, counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


IDASTAR = Algorithm(
    name="idastar",
    title="IDA*",
    summary="Depth first within a bound on f, again and again as the bound rises",
    aliases=("iterative-deepening",),
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Korf 1985",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    uses_heuristic=True,
    uses_open_list=False,
)
