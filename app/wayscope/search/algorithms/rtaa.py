"""Real-time adaptive A*: the agent sets off after a short search, and learns its way out of dead ends."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.base.parameters import Number
from wayscope.base.prose import counted, figure
from wayscope.search.best_first import (
    ARRIVED,
    EXPANDED,
    EXPANSIONS,
    IMPROVED,
    MOST_OPEN,
    NO_PARENT,
    NO_STATE,
    OPEN_NOW,
    OPENED,
    STARTED,
    Search,
    most_events,
)
from wayscope.search.best_first_task import NO_ROUTE, search_for, totals_of
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import NODE
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.space.fog import (
    SIGHT,
    Fog,
    Walk,
    bytes_of,
    effort_of_a_move,
    fog_over,
    look_around,
    needs_grid_for_sight,
    walk_from,
    walked,
    with_room_to_go_on,
)
from wayscope.search.space.grid import GridSpace
from wayscope.search.sweeps import are_joined
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace, trace_of
from wayscope.search.trace.view import Figures
from wayscope.search.trace.walk_view import PLAN_KEY, WalkView, plan_lines
from wayscope.world.grid import Floats, Ints
from wayscope.world.requirements import needs_costs_above_zero, needs_no_dead_ends
from wayscope.world.space import Space

# The kinds of event. It shares EXPANDED, OPENED and IMPROVED with the best-first loop.
BEGAN, CHOSE = STARTED, ARRIVED
LEARNED, SET_ASIDE, DROPPED, MOVED, SURPRISED = range(IMPROVED + 1, IMPROVED + 6)
# The places in `Rounds.counts`. STAMP means "open in this round", and one more means closed.
PHASE, STAMP, CLOSED, REACHED, BEST, MOVES_LEFT = range(6)

BEGINNING, SEARCHING, LEARNING, MOVING = range(4)


@part
class LearnedEstimate(NamedTuple):
    """The heuristic, raised wherever the agent has learned better."""

    first: Estimator
    learned: Floats

    def estimate(self, state: int) -> float:
        h: float = max(self.learned[u(state)], self.first.estimate(state))
        return h

    def aimed_at(self, goal: int) -> "LearnedEstimate":
        return self


class Rounds(NamedTuple):
    goal: int
    lookahead: int
    learned: Floats
    reached: Ints  # the states that this round has opened
    plan: Ints  # the moves still to make, the next one last
    counts: Ints


@kernel(sliced=True)
def rtaa(
    rounds: Rounds, first: Search, space: Space, fog: Fog, grid: GridSpace, walk: Walk, max_expansions: int
) -> int:
    """Search a little with A*, learn a better h for what was expanded, move, and begin again. Call it again to go on.

    Under fog, `space` is the `grid` that the agent believes in.
    """
    counts, recorder = rounds.counts, first.recorder
    while walk.stands_on() != rounds.goal:
        if max_expansions <= 0:
            return PAUSED
        if not (walk.can_go_on() and recorder.has_room(most_events(space.most_edges))):
            return NEEDS_ROOM
        if counts[PHASE] == BEGINNING:
            counts[STAMP] += 2
        search = first.again(walk.stands_on(), NO_STATE, counts[STAMP], first.heuristic)

        if counts[PHASE] == BEGINNING:
            _begin_round(rounds, search)
        elif counts[PHASE] == SEARCHING:
            if search.frontier.is_empty():
                return EXHAUSTED
            max_expansions -= 1
            _look_ahead(rounds, search, space)
        elif counts[PHASE] == LEARNING:
            _learn(rounds, search)
        else:
            max_expansions -= effort_of_a_move(fog)
            counts[MOVES_LEFT] -= 1
            walk.go_to(rounds.plan[counts[MOVES_LEFT]])
            surprises = look_around(fog, grid, walk)
            recorder.note(SURPRISED if surprises else MOVED, walk.stands_on(), counts[BEST], 0.0, 0.0)
            recorder.annotate(surprises)
            if surprises or counts[MOVES_LEFT] == 0:
                counts[PHASE] = BEGINNING
    return FOUND


@helper
def _begin_round(rounds: Rounds, search: Search) -> None:
    search.frontier.clear(0.0)
    search.counts[OPEN_NOW] = 0
    search.open_start()
    if search.recorder.on:  # only the whole walk has a start
        search.recorder.kinds[search.recorder.size[0] - 1] = OPENED
    rounds.reached[0] = search.start
    rounds.counts[REACHED] = 1
    rounds.counts[CLOSED] = 0
    rounds.counts[PHASE] = SEARCHING


@helper
def _look_ahead(rounds: Rounds, search: Search, space: Space) -> None:
    """One expansion of A*, unless the lookahead is used up."""
    counts = rounds.counts
    current = search.frontier.pop()
    if search.is_closed(current):
        return
    if current == rounds.goal or counts[CLOSED] == rounds.lookahead:
        _head_for(rounds, search, current)
        return
    search.close(current)
    counts[CLOSED] += 1
    for edge in range(space.successors(current, search.states, search.costs)):
        successor = search.states[edge]
        g = search.nodes[u(current)]["g"] + search.costs[edge]
        if search.is_unseen(successor):
            rounds.reached[counts[REACHED]] = successor
            counts[REACHED] += 1
        if search.is_improved_by(successor, g):
            search.open(successor, current, g, search.heuristic.estimate(successor))


@helper
def _head_for(rounds: Rounds, search: Search, best: int) -> None:
    """The state that A* would have expanded next is where the agent will go."""
    nodes, counts = search.nodes, rounds.counts
    search.counts[MOST_OPEN] = max(search.counts[MOST_OPEN], search.counts[OPEN_NOW])
    search.recorder.note(CHOSE, best, nodes[best]["parent"], nodes[best]["g"], search.heuristic.estimate(best))
    counts[PHASE] = LEARNING
    counts[BEST] = state = best
    counts[MOVES_LEFT] = 0
    while nodes[state]["parent"] != NO_PARENT:
        rounds.plan[counts[MOVES_LEFT]] = state
        counts[MOVES_LEFT] += 1
        state = wide(nodes[state]["parent"])


@helper
def _learn(rounds: Rounds, search: Search) -> None:
    """No route from the agent costs less than f(best), so none from a closed state costs less than f(best) - g."""
    counts = rounds.counts
    counts[REACHED] -= 1
    state = rounds.reached[counts[REACHED]]
    node = search.nodes[state]
    h = search.heuristic.estimate(state)
    if search.is_closed(state):
        best_f = search.nodes[counts[BEST]]["g"] + search.heuristic.estimate(counts[BEST])
        rounds.learned[state] = max(h, best_f - node["g"])
        search.recorder.note(LEARNED, state, node["parent"], node["g"], rounds.learned[state])
    else:
        search.recorder.note(SET_ASIDE if rounds.learned[state] else DROPPED, state, node["parent"], node["g"], h)
    if counts[REACHED] == 0:
        counts[PHASE] = MOVING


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
        "    for lookahead expansions of A*:",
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
        EventKind("chosen", Mark.UNCHANGED, (PseudocodeStep(5, CHOOSE),), CHOOSE),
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
class RtaaTask:
    rounds: Rounds
    search: Search
    space: Space
    fog: Fog
    grid: GridSpace
    walk: Walk
    problem: SearchProblem
    next_check: int  # in expansions

    def advance(self, max_expansions: int) -> int:
        """Cut off from its goal, RTAA* would wander for ever. So, ever more rarely, it checks the map that it knows."""
        max_expansions = min(max_expansions, self.next_check - self.work_done())
        stop = rtaa(self.rounds, self.search, self.space, self.fog, self.grid, self.walk, max_expansions)
        if stop == PAUSED and self.work_done() == self.next_check:
            self.next_check *= 2
            if not are_joined(self.space, int(self.walk.stands_on()), self.rounds.goal):
                return EXHAUSTED
        return stop

    def make_room(self) -> None:
        self.walk = with_room_to_go_on(self.walk)
        events = most_events(self.space.most_edges)
        recorder = with_room_for(self.search.recorder, events, self.problem.budget.trace_memory)
        self.search = self.search._replace(recorder=recorder)

    def bytes_held(self) -> int:
        by_state = self.search.nodes.nbytes + self.rounds.learned.nbytes
        return by_state + self.search.frontier.bytes_held() + bytes_of(self.fog, self.walk)

    def work_done(self) -> int:
        return int(self.search.counts[EXPANSIONS])


def run(problem: SearchProblem) -> SearchOutcome:
    world, ranking = problem.world, problem.ranking()
    lookahead, sight = int(problem.params[LOOKAHEAD.name]), int(problem.params[SIGHT.name])
    fog, grid = fog_over(world, sight)
    space = problem.in_tie_order(grid if sight else problem.space)
    walk = walk_from(problem.start_state)
    look_around(fog, grid, walk)

    most_opened = space.most_edges * lookahead + 2  # in any one round
    rounds = Rounds(
        goal=problem.goal_state,
        lookahead=lookahead,
        learned=np.zeros(space.state_count),
        reached=np.zeros(most_opened, np.int64),
        plan=np.zeros(lookahead, np.int64),
        counts=np.zeros(MOVES_LEFT + 1, np.int64),
    )
    heuristic = LearnedEstimate(problem.heuristic.toward(world, problem.goal), rounds.learned)
    search = search_for(problem, space.most_edges, ranking, heuristic, empty_heap(most_opened))
    search = search._replace(nodes=np.zeros(space.state_count, NODE))  # its own, as each round takes new stamps
    search.recorder.note(BEGAN, walk.stands_on(), NO_PARENT, 0.0, 0.0)

    task = RtaaTask(rounds, search, space, fog, grid, walk, problem, next_check=space.state_count)
    ending = drive(task, problem.budget)
    trace = None
    if problem.record:
        view = RtaaView(walked(task.walk), fog.seen_at)
        trace = view.trace = trace_of(task.search.recorder, NARRATION, ranking, world.kinds.shape, view)
    return SearchOutcome(ending, walked(task.walk) if ending.stop == FOUND else NO_ROUTE, *totals_of(search), trace)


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
    requires=(needs_no_dead_ends, needs_costs_above_zero),
    also_requires=needs_grid_for_sight,
    why_suboptimal="It moves after looking only a little way ahead, and every wrong turn is part of its route.",
    heuristic_caveat="This is h before any learning. The agent raises it on the cells that it searches.",
)
