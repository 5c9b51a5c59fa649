"""Space-time A*: the exact answer to traps. A state is a cell at a tick, and waiting is a move."""

from dataclasses import dataclass

import numpy as np

from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.base.prose import counted
from wayscope.search.algorithms.spacetime.hits_ahead import HitsAhead, all_after, blank_bound, fill_bound, periods_of
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED, drive
from wayscope.search.heuristics.entry import Estimator
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.problem import Algorithm, Objective, SearchOutcome, SearchProblem
from wayscope.search.ranking import CHEAPER, IF_CHEAPER, LOW_H, STATE_BITS, Ranking, all_rounded, rounded
from wayscope.search.space.grid import Lattice, lattice_of
from wayscope.search.timed_best_first import (
    IMPROVED,
    LAST_NODE,
    NONE,
    OPENED,
    STARTED,
    WAIT,
    WAITED,
    TimedStates,
    Trip,
    common_cycle,
    lineage,
    no_states,
    note_expansion,
)
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.recorder import NOT_RECORDING, Recorder, new_recorder, with_room_for
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.timed_view import MOST_BADGES, TimedView
from wayscope.search.trace.trace import Trace, trace_of
from wayscope.search.trace.view import Figures, KeyPart
from wayscope.world.grid import Floats, Ints
from wayscope.world.scorer import WAIT_COST

# A* over (cell, tick) states, with waits: the fewest trap hits, and of those routes the cheapest.

HIT_BITS = 22


@kernel(sliced=True)
def fewest_hits(
    trip: Trip,
    lattice: Lattice,
    hazards: HitsAhead,
    heuristic: Estimator,
    states: TimedStates,
    frontier: LazyHeap,
    recorder: Recorder,
    max_expansions: int,
) -> int:
    """Expand up to `max_expansions` states, and say why it stopped. Call it again to go on."""
    counts = trip.counts
    if counts[GENERATED] == 0:
        x, y = lattice.place(trip.start)
        h, ahead = heuristic.estimate(x, y), hazards.after(trip.start, 0)
        start = states.store(states.slot_of(trip.start, 0), trip.start, 0, NONE, 0.0, 0.0)
        counts[GENERATED] = counts[MOST_OPEN] = 1
        recorder.note(STARTED, trip.start, NONE, 0.0, h)
        recorder.annotate(start)
        if ahead >= 0:
            frontier.push(_key(ahead, 0.0, h, start))

    while not frontier.is_empty():
        if max_expansions == 0:
            return PAUSED
        if not (states.has_room(WAIT + 1) and frontier.has_room(WAIT + 1) and recorder.has_room(WAIT + 2)):
            return NEEDS_ROOM
        current = frontier.pop()
        node = states.nodes[u(current)]
        if node["replaced_by"] != NONE:
            continue
        cell, tick = wide(node["cell"]), wide(node["tick"]) + 1
        x, y = lattice.place(cell)
        note_expansion(trip, states, recorder, current, heuristic.estimate(x, y))
        max_expansions -= 1
        if cell == trip.goal:
            return FOUND

        moves = lattice.moves_from(cell) | 1 << WAIT
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            there, next_x, next_y = (cell, x, y) if move == WAIT else lattice.step(x, y, move)
            g = node["g"] + (WAIT_COST if move == WAIT else lattice.cost(move, there))
            hits, slot = node["first"] + hazards.is_armed(there, tick), states.slot_of(there, tick)
            known = wide(states.slots[u(slot)])
            if known == NONE or (hits, g) < (states.nodes[known]["first"], states.nodes[known]["g"] * CHEAPER):
                h, child = heuristic.estimate(next_x, next_y), states.store(slot, there, tick, current, hits, g)
                frontier.push(_key(wide(hits) + hazards.after(there, tick), g, h, child))
                counts[GENERATED] += known == NONE
                kind = IMPROVED if known != NONE else WAITED if move == WAIT else OPENED
                recorder.note(kind, there, NONE if move == WAIT else cell, g, h)
                recorder.annotate(child)
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[GENERATED] - counts[EXPANSIONS])
    return EXHAUSTED


@helper
def _key(hits: int, g: float, h: float, node: int) -> tuple[int, int]:
    """By hits, then f, then h, then age."""
    return min(hits, (1 << HIT_BITS) - 1) << (63 - HIT_BITS) | rounded(g + h), rounded(h) >> 10 << STATE_BITS | node


def order_of(hits: Ints, g: Floats, h: Floats, nodes: Ints) -> Ints:
    """The order in which the open list would give these entries."""
    return np.lexsort((nodes, all_rounded(h) >> 10, all_rounded(g + h), hits))


@dataclass
class TimedTask:
    trip: Trip
    lattice: Lattice
    hazards: HitsAhead
    heuristic: Estimator
    states: TimedStates
    frontier: LazyHeap
    recorder: Recorder
    trace_memory: int

    def advance(self, max_expansions: int) -> int:
        if not self.trip.counts[GENERATED] and len(self.hazards.timings):
            fill_bound(self.hazards, self.lattice, self.trip.goal, np.empty(len(self.hazards.fewest), np.int64))
        parts = self.lattice, self.hazards, self.heuristic, self.states, self.frontier, self.recorder
        return fewest_hits(self.trip, *parts, max_expansions)

    def make_room(self) -> None:
        if not self.states.has_room(WAIT + 1):
            self.states = self.states.grown()
        if not self.frontier.has_room(WAIT + 1):
            self.frontier = self.frontier.grown()
        self.recorder = with_room_for(self.recorder, WAIT + 2, self.trace_memory)

    def bytes_held(self) -> int:
        """With what the next growth would take, so that the budget holds even then."""
        return 3 * self.states.bytes_held() + self.frontier.bytes_held() + 3 * self.hazards.fewest.nbytes

    def work_done(self) -> int:
        return int(self.trip.counts[EXPANSIONS])


# Space-time A*: the exact answer to traps. A state is a cell at a tick, and waiting is a move.

WHY = "with {hits} so far and {ahead} unavoidable, it has the lowest <b>{f_sum}</b>"
LOOP = PseudocodeStep(1, "The open list still holds states.")
POP = PseudocodeStep(2, "Took <b>{cell} at tick {tick}:</b> " + WHY + ".", acts=True)
MOVE = PseudocodeStep(4, "From {parent}, a move reaches <b>{cell}</b> at tick {tick}.")
COUNT = PseudocodeStep(5, "{hazard}")

NARRATION = Narration(
    pseudocode=(
        "while open is not empty:",
        "    n, t = pop fewest hits, lowest f",
        "    if n is the goal: return path",
        "    for each neighbour m, and n too:",
        "        if m is armed at t + 1: one hit",
        "        if (m, t + 1) is new or better:",
        "            open (m, t + 1) via (n, t)",
    ),
    kinds=(
        EventKind(
            "started", Mark.OPEN, (PseudocodeStep(1, "The open list holds only the start, <b>{cell} at tick 0</b>."),)
        ),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (LOOP, POP, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell} at tick {tick}:</b> " + WHY + ".",
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (LOOP, POP, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
            step_sentence="Took <b>{cell} at tick {tick}</b>, with {hits}. <path>It is the goal.</path>",
        ),
        EventKind(
            "opened",
            Mark.OPEN,
            (
                MOVE,
                COUNT,
                PseudocodeStep(6, "No route has been there then."),
                PseudocodeStep(7, "<open>Opened it</open> with g = {g}."),
            ),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "waited on",
            Mark.UNCHANGED,  # the cell stays drawn as closed: only a later tick of it is open
            (
                PseudocodeStep(4, "It can also wait on <b>{cell}</b> until tick {tick}."),
                COUNT,
                PseudocodeStep(6, "No route has been there then."),
                PseudocodeStep(7, "<open>Opened the wait</open> with g = {g}."),
            ),
            tally="<open>{count} wait opened</open>",
            counts_as="opened",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (
                PseudocodeStep(4, "Another way reaches <b>{cell}</b> at tick {tick}."),
                COUNT,
                PseudocodeStep(
                    6, "It has fewer hits or costs less than the way known, with the traps in the same state."
                ),
                PseudocodeStep(7, "<b>Improved it</b> to {hits} and g = {g}."),
            ),
            tally="<b>{count} improved</b>",
        ),
    ),
    order="fewest hits, then f",
    rank="f",
    shows_g=True,
    shows_h=True,
    keys=(("hourglass", "accent_text", "Wait"),),
    quiet_step=" Nothing new was opened.",
)


class SpaceTimeView(TimedView):
    def __init__(self, states: TimedStates, bound: HitsAhead) -> None:
        super().__init__(states)
        self.bound = bound

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        node = self.nodes[replay.trace.notes[event]]
        cell, tick = int(node["cell"]), int(node["tick"])
        hazard = "The trap there is idle then." if self.bound.trap_of[cell] else "There is no trap there."
        return super().values(replay, event) | {
            "hits": counted(int(node["first"]), "hit"),
            "ahead": f"{ahead:,} more" if (ahead := self.bound.after(cell, tick)) else "none",
            "hazard": "The trap there is armed then: one more hit." if self.bound.is_armed(cell, tick) else hazard,
        }

    def figures(self, replay: Replay) -> Figures:
        figures, route = super().figures(replay), self.current_route(replay)
        hit = route["cell"][1:][np.diff(route["first"]) > 0]
        figures.badges += [(cell, "x", "trap") for cell in hit[:MOST_BADGES].tolist()]
        return figures

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        nodes = self.nodes[replay.trace.notes[events]]
        hits = nodes["first"] + all_after(self.bound, nodes["cell"], nodes["tick"])
        return [KeyPart("trap hits at best", hits.astype(float)), *super().sort_key(replay, events)]

    def tie_rule(self, trace: Trace) -> str:
        return "the lowest h goes first, then the oldest"

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        nodes = self.nodes[numbers]
        return order_of(nodes["first"] + all_after(self.bound, nodes["cell"], nodes["tick"]), g, h, numbers)


def run(problem: SearchProblem) -> SearchOutcome:
    world = problem.world
    trip = Trip(world.number(problem.start), world.number(problem.goal), np.zeros(4, np.int64))
    task = TimedTask(
        trip,
        lattice_of(world),
        blank_bound(world),
        problem.heuristic.toward(world, problem.goal),
        no_states(common_cycle(np.unique(periods_of(world)).tolist())),
        empty_heap(),
        new_recorder() if problem.record else NOT_RECORDING,
        problem.budget.trace_memory,
    )
    ending, counts, trace = drive(task, problem.budget), trip.counts.tolist(), None
    route = task.states.nodes["cell"][lineage(task.states, counts[LAST_NODE]) if ending.stop == FOUND else []]
    if problem.record and counts[GENERATED]:
        view = SpaceTimeView(task.states, task.hazards)
        trace = view.trace = trace_of(
            task.recorder, NARRATION, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), (world.height, world.width), view
        )
    return SearchOutcome(
        ending, route.astype(np.int64), counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace
    )


SPACETIME = Algorithm(
    name="spacetime",
    title="Space-time A*",
    summary="Times its route, and waits, so as to take the fewest trap hits",
    aliases=("space-time",),
    group="Round traps",
    guarantee="fewest trap hits, and then least cost with an admissible heuristic",
    source="after Silver 2005",
    narration=NARRATION,
    run=run,
    is_optimal=lambda problem: problem.heuristic.is_admissible(problem.world.geometry),
    uses_heuristic=True,
    uses_open_list=False,
    minimises_cost=False,
    objective=Objective.TRAP_HITS,
    heuristic_caveat="The true cost is of terrain alone. Waiting for a trap, or going round it, adds to that.",
)
