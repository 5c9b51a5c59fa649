"""How a hierarchical search is shown: clusters and entrances, the abstract search, and then the legs."""

import numpy as np

from wayscope.search.algorithms.hpa.abstract_graph import AbstractGraph
from wayscope.search.algorithms.hpa.legs import GOAL
from wayscope.search.best_first import STARTED
from wayscope.search.trace.narration import EventKind, Mark, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT
from wayscope.search.trace.view import Blocks, Figures, Lines, TraceView
from wayscope.world.grid import Ints

MOST_TREE_EVENTS = 3000

ABSTRACT_LINES = (
    "while open is not empty:",
    "    n = pop the lowest f; close n",
    "    if n is the goal: break",
    "    for each edge from n to m:",
    "        open m via n, if cheaper",
    "for each leg of that route:",
)
KEYS = (("circle-small", "text", "Entrance"), ("line", "muted", "Edge"), ("dots", "path", "Plan"))

WHY = "it has the lowest <b>{f_sum}</b>"
POP = PseudocodeStep(2, "Took <b>{cell}</b> and closed it: " + WHY + ".", acts=True)
EDGE = PseudocodeStep(4, "From {parent}, {edge} reaches <b>{cell}</b> with g = {g}.")


def dropped(line: int) -> EventKind:
    return EventKind(
        "dropped", Mark.CLEARED, (PseudocodeStep(line, "<b>{cell}</b> was still open, and is not needed now."),)
    )


ABSTRACT_KINDS = (
    EventKind(
        "started",
        Mark.OPEN,
        (
            PseudocodeStep(
                1, "From <b>{cell}</b> it searches cells in the first and last cluster, and only entrances between."
            ),
        ),
    ),
    EventKind(
        "expanded",
        Mark.CLOSED,
        (POP, PseudocodeStep(3, "<b>{cell}</b> is not the goal.")),
        step_sentence="Expanded {what} <b>{cell}:</b> " + WHY + ".",
    ),
    EventKind(
        "arrived",
        Mark.CLOSED,
        (POP, PseudocodeStep(3, "<b>{cell}</b> is the goal. Its parents are the plan, which is now refined.")),
        step_sentence="Took <b>{cell}</b>. <path>It is the goal.</path> The plan is now refined, leg by leg.",
    ),
    EventKind(
        "opened",
        Mark.OPEN,
        (EDGE, PseudocodeStep(5, "<open>Opened {cell}</open>.")),
        tally="<open>{count} opened</open>",
    ),
    EventKind(
        "improved",
        Mark.OPEN,
        (EDGE, PseudocodeStep(5, "<b>Improved {cell}</b>, which had g = {old_g}.")),
        tally="<b>{count} improved</b>",
    ),
    dropped(6),
)
LEG_STARTED = EventKind(
    "began a leg", Mark.OPEN, (PseudocodeStep(6, "Leg {leg} runs from <b>{cell}</b> to {leg_end}."),)
)
TAKE = PseudocodeStep(7, POP.sentence, acts=True)
LEG_ENDED = EventKind(
    "ended a leg",
    Mark.CLOSED,
    (TAKE, PseudocodeStep(8, "<b>{cell}</b> ends leg {leg}, which joins the path.")),
    step_sentence="Took <b>{cell}</b>, with g = {g}. <path>It ends leg {leg}.</path>",
)


class HpaView(TraceView):
    """`leg_view` shows the search within a leg."""

    def __init__(self, graph: AbstractGraph, plan: Ints, legs: Ints, kinds: Ints, leg_view: TraceView) -> None:
        self.clusters, self.plan, self.legs, self.leg_view = graph.clusters, plan, legs, leg_view
        rows = graph.crossings.rows
        once = rows["source"] < rows["target"]
        gates = np.stack([rows["source"][once], rows["target"][once]], axis=1)
        self.entrances, self.blocks = np.unique(gates), Blocks(graph.clusters.size, "accent_text", gates, "text")
        self.leg_starts = np.flatnonzero(kinds == STARTED)
        self.refining_from = int(self.leg_starts[0]) if len(self.leg_starts) else len(kinds)
        self._finished: list[Ints] = []

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace = replay.trace
        if event >= self.refining_from:
            leg = self._leg_of(event)
            y, x = divmod(int(self.legs[leg, GOAL]), self.clusters.width)
            return {"leg": f"{leg + 1:,}", "leg_end": f"({x}, {y})"} | self.leg_view.values(replay, event)
        cell, ends = int(trace.states[event]), {self._cluster(end) for end in (trace.states[0], self.legs[-1, GOAL])}
        here, before = self._cluster(cell), self._cluster(max(trace.parents[event], 0))
        edge = "a link through the cluster" if here == before else "a crossing into the next cluster"
        return {"what": "cell" if here in ends else "entrance", "edge": "a move" if {here, before} <= ends else edge}

    def figures(self, replay: Replay) -> Figures:
        event = replay.current_event
        if event >= self.refining_from:
            figures = self.leg_view.figures(replay)
            if not replay.at_end:
                figures.outlines.append((self.legs[self._leg_of(event), GOAL : GOAL + 1], "path"))
                figures.lines.insert(0, Lines(np.stack([self.plan[:-1], self.plan[1:]], axis=1), "path", dotted=True))
        else:
            figures = Figures(lines=[self._edges(replay, self._tree(replay), "muted", 1)])
            if event != NO_EVENT:
                figures.lines.append(self._edges(replay, replay.events_of_step(), "open", 2))
        figures.blocks = self.blocks
        return figures

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        event, clusters = replay.current_event, self.clusters
        refining = event >= self.refining_from
        stage = f"Leg {self._leg_of(event) + 1:,} of {len(self.legs):,}" if refining else "Abstract search"
        sizes = f"{clusters.columns * clusters.rows:,}, {len(self.entrances):,}"
        return [("Stage", stage), ("Clusters, entrances", sizes)]

    def aim(self, replay: Replay, goal: int) -> tuple[int, bool]:
        event = replay.current_event
        return int(self.legs[self._leg_of(event), GOAL]) if event >= self.refining_from else goal, False

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        """The cells of earlier legs may have been opened again since, so their routes are read from the trace."""
        if event < self.refining_from:
            return replay.route_to(int(replay.trace.states[event]))
        leg, starts = self._leg_of(event), self.leg_starts
        for earlier in range(len(self._finished), leg):
            ends = replay.trace.step_ends
            arrival = int(ends[np.searchsorted(ends, starts[earlier + 1]) - 1])
            self._finished.append(self._route(replay, starts[earlier], arrival)[:-1])
        return np.concatenate([*self._finished[:leg], self._route(replay, starts[leg], event)])

    def counts(self, replay: Replay) -> tuple[int, int]:
        trace, done = replay.trace, slice(replay.events_done)
        events = np.flatnonzero(trace.marks(done) == Mark.OPEN)
        previous = trace.previous[events]
        return replay.step, int(np.count_nonzero((previous == NO_EVENT) | (trace.marks(previous) != Mark.OPEN)))

    def _route(self, replay: Replay, first: int, last: int) -> Ints:
        """The route of the search that began at event `first`, to the cell that event `last` closes."""
        trace = replay.trace
        closed = first + np.flatnonzero(trace.marks(slice(first, last + 1)) == Mark.CLOSED)
        parent_of = dict(zip(trace.states[closed].tolist(), trace.parents[closed].tolist(), strict=True))
        cells = [int(trace.states[last])]
        while cells[-1] != trace.states[first]:
            cells.append(parent_of[cells[-1]])
        return np.array(cells[::-1])

    def _tree(self, replay: Replay) -> Ints:
        """The latest events that gave a cell the parent that it has now."""
        events = np.arange(max(replay.events_done - MOST_TREE_EVENTS, 0), replay.events_done)
        tree: Ints = events[replay.latest(replay.trace.states[events]) == events]
        return tree

    def _edges(self, replay: Replay, events: Ints, tone: str, width: float) -> Lines:
        trace = replay.trace
        events = events[(trace.parents[events] >= 0) & (trace.marks(events) != Mark.CLEARED)]
        return Lines(np.stack([trace.parents[events], trace.states[events]], axis=1), tone, width)

    def _leg_of(self, event: int) -> int:
        return int(np.searchsorted(self.leg_starts, event, "right")) - 1

    def _cluster(self, cell: int) -> int:
        y, x = divmod(int(cell), self.clusters.width)
        return int(self.clusters.cluster_at(x, y))
