"""Bidirectional A*: one search from the start and one from the goal, which go on for a while after they meet."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel, u
from wayscope.base.prose import figure
from wayscope.search.best_first import (
    COUNTS,
    EXPANDED,
    EXPANSIONS,
    GENERATED,
    NO_PARENT,
    NO_STATE,
    OPEN_NOW,
    OPENED,
    PUSHES,
    REOPENED,
    STARTED,
    Search,
)
from wayscope.search.best_first_task import NO_ROUTE, f_spread, route_to, with_room
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.geometric import MANHATTAN, ZERO, Distance, distance_to
from wayscope.search.node_pool import POOL, Nodes
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, LIFO, REOPEN, TIE, lowest_first
from wayscope.search.trace.best_first_narration import OPENED_TALLY, reopened_kind
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.replay import OPEN, Replay
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import Figures, Lines, TraceView
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import Space, edge_arrays

# More kinds of event. MET holds the route's cost as g, and STOPPED the bound as h. Every event notes its side.
MET, STOPPED, RAN_DRY = range(REOPENED + 1, REOPENED + 4)
FROM_START, FROM_GOAL = range(2)

BEST = 2  # in `Meeting.costs`, after each side's lowest f
JOINT, WIDEST = range(2)  # in `Meeting.counts`: the cell where the best route joins, and the most open at once


class Meeting(NamedTuple):
    costs: Floats
    counts: Ints
    straightness: Distance  # where diagonals are as short as straight moves, it is 1 for the latter only


@kernel(sliced=True)
def bidirectional_astar(sides: tuple[Search, Search], meeting: Meeting, space: Space, max_expansions: int) -> int:
    """Two searches take turns, until neither can improve on the best route that joins them. Call it again to go on."""
    costs, recorder = meeting.costs, sides[FROM_START].recorder
    if sides[FROM_START].counts[PUSHES] == 0:
        for number in range(2):
            sides[number].open_start()
            recorder.annotate(number)
            costs[number] = _lowest_f(sides[number])

    for _ in range(max_expansions):
        ahead = sides[FROM_START].counts[OPEN_NOW]
        behind = sides[FROM_GOAL].counts[OPEN_NOW]
        meeting.counts[WIDEST] = max(meeting.counts[WIDEST], ahead + behind)
        turn = FROM_START if ahead <= behind else FROM_GOAL
        side = sides[turn]
        if not side.has_room(space.most_edges):
            return NEEDS_ROOM

        # A better route would have to pass through both open lists, so it would cost at least the lowest f of each.
        bound = max(costs[FROM_START], costs[FROM_GOAL])
        if costs[BEST] * CHEAPER <= bound:
            found = costs[BEST] < math.inf
            state = meeting.counts[JOINT] if found else side.start
            recorder.note(STOPPED if bound < math.inf else RAN_DRY, state, NO_PARENT, costs[BEST], bound)
            recorder.annotate(turn)
            return FOUND if found else EXHAUSTED
        _expand(side, turn, sides[1 - turn].nodes, meeting, space)
        costs[turn] = _lowest_f(side)
    return PAUSED


@helper
def _expand(side: Search, turn: int, others: Nodes, meeting: Meeting, space: Space) -> None:
    current = side.frontier.pop()
    side.close(current)
    side.recorder.annotate(turn)
    if turn == FROM_START:
        count = space.successors(current, side.states, side.costs)
    else:
        count = space.predecessors(current, side.states, side.costs)
    for edge in range(count):
        state = side.states[edge]
        g = side.nodes[u(current)]["g"] + side.costs[edge]
        if side.is_improved_by(state, g):
            side.open(state, current, g, side.heuristic.estimate(state))
            side.recorder.annotate(turn)
            if others[u(state)]["stamp"] >= side.open_stamp:
                _meet(side, meeting, current, state, g, others[u(state)]["g"])
        else:
            side.reject(state, current, g)
        side.recorder.annotate(turn)


@helper
def _meet(side: Search, meeting: Meeting, parent: int, state: int, near: float, far: float) -> None:
    """Both sides have reached `state`. A straight move wins a tie with the best meeting, so that no route zigzags."""
    is_straight = meeting.straightness.aimed_at(parent).estimate(state) == 1
    best = meeting.costs[BEST]
    if near + far < (best / CHEAPER if is_straight else best * CHEAPER):
        meeting.costs[BEST] = near + far
        meeting.counts[JOINT] = state
        side.recorder.note(MET, state, parent, near + far, near)


@helper
def _lowest_f(side: Search) -> float:
    """It also drops outdated copies from the top of the list, so the next pop gives an open state."""
    while not side.frontier.is_empty():
        state = side.frontier.peek()
        if not side.is_closed(state):
            f: float = side.nodes[u(state)]["g"] + side.heuristic.estimate(state)
            return f
        side.frontier.pop()
    return math.inf


# The words and the figures of bidirectional A*.

ENDS = ("start", "goal")
GOAL_TONE = "accent_text"

WHY = "it has that side's lowest <b>{f_sum}</b>."
LOOK = PseudocodeStep(4, "Looking at <b>{cell}</b>: by way of {parent}, its g from the {end} is <b>{g}</b>.")
STOP = "The best route costs <b>{g}</b>, and any other at least <b>{h}</b>. <path>So the search stops.</path>"
DRY = "The side of the {end} has no open cell left, so {verdict}."
JOIN = "<path>Both sides have reached {cell}</path>: {near} + {far} = <b>{g}</b>, the best route so far."

NARRATION = Narration(
    pseudocode=(
        "while best > each side's lowest f:",
        "    side = the one with fewer open",
        "    n = pop its lowest f; close n",
        "    for each neighbour m of n:",
        "        if cheaper: open m via n",
        "        if both reach m: update best",
        "return the best route",
    ),
    kinds=(
        EventKind("started", Mark.OPEN, (PseudocodeStep(1, "Each side's open list holds only its own end: {ends}."),)),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (
                PseudocodeStep(1, "{why_go_on}."),
                PseudocodeStep(2, "The side of the <b>{end}</b> goes next, with {turn} open cells."),
                PseudocodeStep(3, "Took <b>{cell}</b> and closed it: " + WHY),
            ),
            step_sentence="From the <b>{end}</b>, expanded <b>{cell}:</b> " + WHY,
        ),
        EventKind("arrived", Mark.CLOSED, (LOOK,)),  # never recorded: neither side has a goal of its own
        EventKind(
            "opened",
            Mark.OPEN,
            (LOOK, PseudocodeStep(5, "<open>Opened {cell}</open> with g = {g}, and {parent} as its parent.")),
            tally=OPENED_TALLY,
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (LOOK, PseudocodeStep(5, "<b>Improved {cell}</b> to g = {g}. Its parent is now {parent}.")),
            tally="<b>{count} improved</b>",
        ),
        EventKind("kept", Mark.UNCHANGED, (LOOK, PseudocodeStep(5, "<b>{g}</b> is no less than the {h} that it has."))),
        EventKind(
            "passed",
            Mark.UNCHANGED,
            (LOOK, PseudocodeStep(5, "This side has closed <b>{cell}</b>, so it is left alone.")),
        ),
        reopened_kind(LOOK, line=5),
        EventKind(
            "met", Mark.UNCHANGED, (PseudocodeStep(6, JOIN),), tally="<path>a new best route joins the sides</path>"
        ),
        EventKind("stopped", Mark.UNCHANGED, (PseudocodeStep(7, STOP),), STOP),
        EventKind("ran dry", Mark.UNCHANGED, (PseudocodeStep(7, DRY),), DRY),
    ),
    order="each side's best first",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(
        ("square-dot", GOAL_TONE, "Open from the goal"),
        ("link", "path", "Best meeting"),
        ("unlink", "muted", "First"),
    ),
)


class BidirectionalView(TraceView):
    """A cell can be open on one side and closed on the other, so the lists are read from the events, not the marks."""

    trace: Trace

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace, side = self.trace, int(self.trace.notes[event])
        values = {"end": ENDS[side], "ends": f"{self._name(FROM_START)} and {self._name(FROM_GOAL)}"}
        if trace.kinds[event] == EXPANDED:
            best, bound, sizes = self._best(event), self._bound(event), [len(one) for one in self._lists(event)]
            beatable = f"The best route costs {figure(best)}, but another may cost as little as {figure(bound)}"
            values["why_go_on"] = beatable if best < math.inf else "The sides have not met yet"
            values["turn"] = f"{sizes[side]:,} against {sizes[1 - side]:,}"
        elif trace.kinds[event] == MET:
            values |= {"near": figure(trace.h[event]), "far": figure(trace.g[event] - trace.h[event])}
        return values | {"verdict": "the best route stands" if trace.g[event] < math.inf else "there is no route"}

    def figures(self, replay: Replay) -> Figures:
        ahead, behind = (self.trace.states[events].astype(np.int64) for events in self._lists(replay.events_done))
        covered = ahead[replay.shades.ravel()[ahead] != OPEN]  # the other side has closed them since
        figures = Figures(outlines=[(covered, "open"), (behind, GOAL_TONE)], pips=[(behind, GOAL_TONE)])
        if len(meetings := self._meetings_before(replay.events_done)):
            first, best = self.trace.states[meetings[[0, -1]]].tolist()
            figures.badges = [(first, "unlink", "muted")] * (first != best) + [(best, "link", "path")]
            if not replay.at_end:
                routes = (self._route(side, best, meetings[-1]) for side in (FROM_START, FROM_GOAL))
                links = np.concatenate([np.column_stack([route[:-1], route[1:]]) for route in routes])
                figures.lines.append(Lines(links, "path", 3.0, dotted=True))
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        trace, meetings = self.trace, self._meetings_before(replay.events_done)
        # Within a step the lists lack the neighbours to come, so the bound is the one that the step began with.
        best = self._best(replay.events_done)
        bound = self._bound(int(trace.step_ends[max(replay.step - 1, 0)]) if replay.line_step else replay.events_done)
        first = "not yet"
        if len(meetings):
            first = (
                f"{figure(trace.g[meetings[0]])}, at step {np.searchsorted(trace.step_ends, meetings[0], 'right'):,}"
            )
        return [
            ("First meeting", first),
            ("Best route so far", figure(best) if best < math.inf else "none"),
            ("Any other costs at least", figure(bound) if bound < math.inf else "there is none"),
        ]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        if self.trace.kinds[event] != EXPANDED:
            return np.empty(0, np.int64)
        return self._route(int(self.trace.notes[event]), int(self.trace.states[event]), event)

    def nodes_of(self, trace: Trace) -> Ints:
        """A cell has a state on each side."""
        return np.asarray(2 * trace.states.astype(np.int64) + trace.notes % 2)

    def side_of(self, event: int) -> str:
        return ENDS[int(self.trace.notes[event])]

    def aim(self, replay: Replay, goal: int) -> tuple[int, bool]:
        backward = bool(self.trace.notes[replay.current_event] == FROM_GOAL)
        return int(self.trace.states[FROM_START]) if backward else goal, backward

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        """The two lists in alternate rows, beginning with the side whose turn it is."""
        trace, lists = self.trace, sorted(self._lists(replay.events_done), key=len)
        heads = [
            events[lowest_first(trace.ranking, trace.g[events], trace.h[events], trace.states[events], events, count)]
            for events in lists
        ]
        rows = np.argsort(np.concatenate([np.arange(len(head)) for head in heads]), kind="stable")
        return sum(map(len, lists)), np.concatenate(heads)[rows[:count]]

    def candidates(self, replay: Replay, taken: int, count: int) -> Ints:
        entries = self.open_list(replay, 2 * count)[1]
        of_its_side: Ints = entries[self.trace.notes[entries] == self.trace.notes[taken]]
        return of_its_side[:count]

    def row_label(self, trace: Trace, event: int) -> str:
        return f"{'SG'[trace.notes[event]]} {self._name(event)}"

    def counts(self, replay: Replay) -> tuple[int, int]:
        counts = np.bincount(self.trace.kinds[: replay.events_done], minlength=REOPENED + 1)
        return int(counts[EXPANDED]), int(counts[STARTED] + counts[OPENED] + counts[REOPENED])

    def _name(self, event: int) -> str:
        return super().row_label(self.trace, event)

    def _lists(self, done: int) -> tuple[Ints, Ints]:
        """The events that opened what each side has open, when `done` events have happened."""
        opened, until = self._entries
        so_far = np.searchsorted(opened, done)
        live = opened[:so_far][until[:so_far] >= done]
        return live[self.trace.notes[live] == FROM_START], live[self.trace.notes[live] == FROM_GOAL]

    def _bound(self, done: int) -> float:
        return max(float(self.trace.ranks(events).min(initial=math.inf)) for events in self._lists(max(done, 2)))

    def _best(self, done: int) -> float:
        if len(meetings := self._meetings_before(done)):
            return float(self.trace.g[meetings[-1]])
        return 0.0 if self.trace.states[FROM_START] == self.trace.states[FROM_GOAL] else math.inf

    def _meetings_before(self, done: int) -> Ints:
        return self._meetings[self._meetings < done]

    def _route(self, side: int, cell: int, event: int) -> Ints:
        """From the side's end to `cell`, by the parents that it had given up to `event`."""
        (keys, events), cells = self._by_cell, []
        while cell != NO_PARENT:
            cells.append(cell)
            place = keys.searchsorted((2 * cell + side) * len(self.trace) + event, "right") - 1
            cell = int(self.trace.parents[events[place]])
        return np.array(cells[::-1])

    @cached_property
    def _meetings(self) -> Ints:
        return np.flatnonzero(self.trace.kinds == MET)

    @cached_property
    def _by_cell(self) -> tuple[Ints, Ints]:
        """The events that mark a cell, sorted by cell, then side, then time: their keys, and themselves."""
        trace = self.trace
        events = np.flatnonzero(trace.marks(slice(None)))
        keys = np.sort((2 * trace.states[events].astype(np.int64) + trace.notes[events]) * len(trace) + events)
        return keys, keys % len(trace)

    @cached_property
    def _entries(self) -> tuple[Ints, Ints]:
        """The events that put a cell in a list, and for each the event that took that entry out or replaced it."""
        (keys, events), until = self._by_cell, np.full(len(self.trace), len(self.trace))
        same = np.diff(keys // len(self.trace)) == 0
        until[events[:-1][same]] = events[1:][same]
        opened = np.flatnonzero(self.trace.marks(slice(None)) == Mark.OPEN)
        return opened, until[opened]


@dataclass
class BidirectionalTask:
    sides: tuple[Search, Search]
    meeting: Meeting
    space: Space
    problem: SearchProblem

    def advance(self, max_expansions: int) -> int:
        return bidirectional_astar(self.sides, self.meeting, self.space, max_expansions)

    def make_room(self) -> None:
        ahead = with_room(self.sides[FROM_START], self.space.most_edges, self.problem)
        behind = self.sides[FROM_GOAL]._replace(recorder=ahead.recorder)
        self.sides = ahead, with_room(behind, self.space.most_edges, self.problem)

    def bytes_held(self) -> int:
        return sum(side.nodes.nbytes + side.frontier.bytes_held() for side in self.sides)

    def work_done(self) -> int:
        return self.total(EXPANSIONS)

    def total(self, place: int) -> int:
        return sum(int(side.counts[place]) for side in self.sides)

    def route(self) -> Ints:
        joint = int(self.meeting.counts[JOINT])
        first, second = (route_to(side.nodes, joint, side.counts[EXPANSIONS] + 1) for side in self.sides)
        return np.concatenate([first, second[-2::-1]])


def run(problem: SearchProblem) -> SearchOutcome:
    world, ranking, recorder = problem.world, problem.ranking(), problem.new_recorder()
    space = problem.in_tie_order(problem.space)
    size = space.state_count
    nodes, open_stamp = POOL.fresh_nodes(2 * size)

    def side(title: str, end: int, own_nodes: Nodes, heuristic: Estimator) -> Search:
        frontier = problem.lists.take(ranking, size, f_spread(world, ranking), recorder, title=title)
        arrays = np.zeros(COUNTS, np.int64), *edge_arrays(space.most_edges)
        return Search(end, NO_STATE, own_nodes, open_stamp, ranking, heuristic, frontier, recorder, True, *arrays)

    start, goal = problem.start_state, problem.goal_state
    sides = (
        side("From the start", start, nodes[:size], problem.heuristic.toward(world, problem.goal)),
        side("From the goal", goal, nodes[size:], problem.heuristic.away_from(world, problem.start)),
    )
    could_zigzag = world.geometry.has_short_diagonals and ranking.tie == LIFO
    meeting = Meeting(
        costs=np.array([0, 0, 0.0 if start == goal else math.inf]),
        counts=np.array([start, 0], np.int64),
        straightness=distance_to(world, problem.start, MANHATTAN if could_zigzag else ZERO, 1.0),
    )
    task = BidirectionalTask(sides, meeting, space, problem)
    ending = drive(task, problem.budget)
    trace = None
    if problem.record:
        view = BidirectionalView()
        trace = view.trace = trace_of(task.sides[FROM_START].recorder, NARRATION, ranking, world.kinds.shape, view)
    route = task.route() if ending.stop == FOUND else NO_ROUTE
    most_open = int(meeting.counts[WIDEST])
    return SearchOutcome(ending, route, task.total(EXPANSIONS), task.total(GENERATED), most_open, trace)


def refusal_of_parts(_: Heuristic, open_list: OpenList) -> str:
    if open_list.exact:
        return ""
    cause = f"bidirectional stops by the lowest f of each open list, which {open_list.name} cannot promise"
    return f"{cause}: use an exact one, such as binary-heap, or use astar"


BIDIRECTIONAL = Algorithm(
    name="bidirectional",
    title="Bidirectional A*",
    summary="A* from both ends, until no route can beat the best one that joins them",
    group="Least cost",
    guarantee="least cost with an admissible heuristic",
    source="Pohl 1971",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    parameters=(TIE, REOPEN),
    uses_heuristic=True,
    refusal_of_parts=refusal_of_parts,
    bidirectional=True,
    heuristic_caveat="This is the h of the search from the start. The one from the goal aims the other way.",
)
