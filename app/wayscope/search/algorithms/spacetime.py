"""Space-time A*: the exact answer to traps. A state is a cell at a tick, and waiting is a move."""

from functools import cached_property

import numpy as np

from wayscope.base.prose import counted
from wayscope.search.best_first import EXPANSIONS, GENERATED, MOST_OPEN
from wayscope.search.driver import FOUND, drive
from wayscope.search.hits_ahead import HitsAhead, all_after, blank_bound, periods_of
from wayscope.search.lattice import lattice_of
from wayscope.search.lens import Figures, Lens
from wayscope.search.open_lists.binary_heap import empty_heap
from wayscope.search.query import Algorithm, Outcome, Query
from wayscope.search.ranking import IF_CHEAPER, LOW_H, Ranking
from wayscope.search.recorder import NOT_RECORDING, new_recorder
from wayscope.search.replay import Replay
from wayscope.search.script import Beat, EventKind, Mark, Script
from wayscope.search.timed_search import ARRIVED, EXPANDED, IMPROVED, LAST_NODE, TimedTask, Trip, order_of
from wayscope.search.timed_states import NONE, TimedStates, common_cycle, lineage, no_states
from wayscope.search.trace import NO_EVENT, Trace, trace_of
from wayscope.world.grid import Ints

MOST_BADGES = 200

WHY = "with {hits} so far and {ahead} unavoidable, it has the lowest <b>f = {f}</b>"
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


class TimedLens(Lens):
    """A cell shows its latest state, and the traps are drawn as they are at the tick being expanded."""

    def __init__(self, states: TimedStates, bound: HitsAhead) -> None:
        self.states, self.nodes, self.bound = states, states.nodes, bound
        self.trace: Trace

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        node = self.nodes[replay.trace.notes[event]]
        cell, tick = int(node["cell"]), int(node["tick"])
        hazard = "The trap there is idle then." if self.bound.trap_of[cell] else "There is no trap there."
        return {
            "tick": f"{tick:,}",
            "hits": counted(int(node["first"]), "hit"),
            "ahead": f"{ahead:,} more" if (ahead := self.bound.after(cell, tick)) else "none",
            "hazard": "The trap there is armed then: one more hit." if self.bound.is_armed(cell, tick) else hazard,
        }

    def figures(self, replay: Replay) -> Figures:
        if replay.current_event == NO_EVENT:
            return Figures()
        route = self.nodes[lineage(self.states, int(replay.trace.notes[replay.current_event]))]
        cells, hit = route["cell"], np.diff(route["first"]) > 0
        waits = np.unique(cells[1:][cells[1:] == cells[:-1]])[:MOST_BADGES].tolist()
        badges = [(cell, "hourglass", "accent_text") for cell in waits]
        badges += [(cell, "x", "trap") for cell in cells[1:][hit][:MOST_BADGES].tolist()]
        return Figures(badges=badges, tick=None if replay.at_end else len(route) - 1)

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        cells = np.empty(0) if replay.current_event == NO_EVENT else self.route_so_far(replay, replay.current_event)
        return [("Waits on this route", f"{np.count_nonzero(cells[1:] == cells[:-1]):,}")]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return self.nodes["cell"][lineage(self.states, int(replay.trace.notes[event]))].astype(np.int64)

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        opened, ended, hits = self._lives
        nodes = np.flatnonzero((opened < replay.events_done) & (ended >= replay.events_done))
        events, trace = opened[nodes], replay.trace
        return len(nodes), events[order_of(hits[nodes], trace.g[events], trace.h[events], nodes)[:count]]

    def row_label(self, trace: Trace, event: int) -> str:
        return f"{super().row_label(trace, event)} t{self.nodes[trace.notes[event]]['tick']}"

    def counts(self, replay: Replay) -> tuple[int, int]:
        kinds = replay.trace.kinds[: replay.events_done]
        return replay.step, int(np.count_nonzero((kinds != EXPANDED) & (kinds != ARRIVED) & (kinds != IMPROVED)))

    @cached_property
    def _lives(self) -> tuple[Ints, Ints, Ints]:
        """For each node: the event that opens it, the one that expands or replaces it, and its least hits in all."""
        trace, bound = self.trace, self.bound
        closes = trace.marks(slice(None)) == Mark.CLOSED
        opened = np.flatnonzero(~closes)
        nodes = self.nodes[: len(opened)]
        replaced = (nodes["replaced_by"] != NONE) & (nodes["replaced_by"] < len(opened))
        ended = np.full(len(opened), len(trace))
        ended[replaced] = opened[nodes["replaced_by"][replaced]]
        ended[trace.notes[closes]] = np.flatnonzero(closes)
        return opened, ended, nodes["first"].astype(np.int64) + all_after(bound, nodes["cell"], nodes["tick"])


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
        lens = TimedLens(task.states, task.hazards)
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
