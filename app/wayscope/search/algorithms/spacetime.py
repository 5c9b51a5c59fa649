"""Space-time A*: the exact answer to traps. A state is a cell at a tick, and waiting is a move."""

import numpy as np

from wayscope.base.prose import counted
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.lattice import lattice_of
from wayscope.search.lens import Figures
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.recorder import NOT_RECORDING, new_recorder
from wayscope.search.replay import Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.timed.fewest_hits import TimedTask, order_of
from wayscope.search.timed.hits_ahead import HitsAhead, all_after, blank_bound, periods_of
from wayscope.search.timed.lens import MOST_BADGES, TimedLens
from wayscope.search.timed.states import TimedStates, common_cycle, lineage, no_states
from wayscope.search.timed.trip import LAST_NODE, Trip
from wayscope.search.trace import Trace, trace_of
from wayscope.world.grid import Floats, Ints

WHY = "with {hits} so far and {ahead} unavoidable, it has the lowest <b>{f_sum}</b>"
LOOP = Beat(1, "The open list still holds states.")
POP = Beat(2, "Took <b>{cell} at tick {tick}:</b> " + WHY + ".", acts=True)
MOVE = Beat(4, "From {parent}, a move reaches <b>{cell}</b> at tick {tick}.")
COUNT = Beat(5, "{hazard}")

SCRIPT = Script(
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
        EventKind("started", Mark.OPEN, (Beat(1, "The open list holds only the start, <b>{cell} at tick 0</b>."),)),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (LOOP, POP, Beat(3, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded <b>{cell} at tick {tick}:</b> " + WHY + ".",
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (LOOP, POP, Beat(3, "<b>{cell}</b> is the goal. Its parents lead back to the start.")),
            step_sentence="Took <b>{cell} at tick {tick}</b>, with {hits}. <path>It is the goal.</path>",
        ),
        EventKind(
            "opened",
            Mark.OPEN,
            (MOVE, COUNT, Beat(6, "No route has been there then."), Beat(7, "<open>Opened it</open> with g = {g}.")),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "waited on",
            Mark.UNCHANGED,  # the cell stays drawn as closed: only a later tick of it is open
            (
                Beat(4, "It can also wait on <b>{cell}</b> until tick {tick}."),
                COUNT,
                Beat(6, "No route has been there then."),
                Beat(7, "<open>Opened the wait</open> with g = {g}."),
            ),
            tally="<open>{count} wait opened</open>",
        ),
        EventKind(
            "improved",
            Mark.OPEN,
            (
                Beat(4, "Another way reaches <b>{cell}</b> at tick {tick}."),
                COUNT,
                Beat(6, "It has fewer hits or costs less than the way known, with the traps in the same state."),
                Beat(7, "<b>Improved it</b> to {hits} and g = {g}."),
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


class TrapLens(TimedLens):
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

    def tie_rule(self, trace: Trace) -> str:
        return "the lowest h goes first, then the oldest"

    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        nodes = self.nodes[numbers]
        return order_of(nodes["first"] + all_after(self.bound, nodes["cell"], nodes["tick"]), g, h, numbers)


def run(query: Query) -> Outcome:
    world = query.world
    trip = Trip(world.number(query.start), world.number(query.goal), np.zeros(4, np.int64))
    task = TimedTask(
        trip,
        lattice_of(world),
        blank_bound(world),
        query.heuristic.toward(world, query.goal),
        no_states(common_cycle(np.unique(periods_of(world)).tolist())),
        empty_heap(),
        new_recorder() if query.record else NOT_RECORDING,
        query.budget.trace_memory,
    )
    ending, counts, trace = drive(task, query.budget), trip.counts.tolist(), None
    route = task.states.nodes["cell"][lineage(task.states, counts[LAST_NODE]) if ending.stop == FOUND else []]
    if query.record and counts[GENERATED]:
        lens = TrapLens(task.states, task.hazards)
        trace = lens.trace = trace_of(
            task.recorder, SCRIPT, Ranking(1.0, 1.0, LOW_H, IF_CHEAPER), (world.height, world.width), lens
        )
    return Outcome(ending, route.astype(np.int64), counts[EXPANSIONS], counts[GENERATED], counts[MOST_OPEN], trace)


SPACETIME = Algorithm(
    name="spacetime",
    title="Space-time A*",
    summary="Times its route, and waits, so as to take the fewest trap hits",
    aliases=("space-time",),
    group="Round traps",
    guarantee="fewest trap hits, and then least cost with an admissible heuristic",
    source="after Silver 2005",
    script=SCRIPT,
    run=run,
    is_optimal=lambda query: query.heuristic.is_admissible(query.world.geometry),
    uses_heuristic=True,
    uses_open_list=False,
    minimises_cost=False,
)
