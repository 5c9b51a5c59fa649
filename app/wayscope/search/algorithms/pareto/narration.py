"""How a Pareto search is watched: its pseudocode, its sentences, and its labels in place of cells."""

from functools import cached_property

import numpy as np

from wayscope.base.prose import figure
from wayscope.search.algorithms.pareto.labels import ORDER, Labels, route_of
from wayscope.search.algorithms.pareto.loop import ARRIVED, DROPPED, EXPANDED, OPENED, STARTED
from wayscope.search.trace.narration import EventKind, Mark, Narration, PseudocodeStep
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import KeyPart, TraceView
from wayscope.world.grid import Floats, Ints

LOOP = PseudocodeStep(1, "The open list still holds routes.")
POP = PseudocodeStep(2, "Took a route to <b>{cell}</b> with {paid}. At best it ends with <b>{at_best}</b>.", acts=True)
UNDOMINATED = PseudocodeStep(3, "No route to <b>{cell}</b> or to the goal is as good on every objective.")
MOVE = PseudocodeStep(6, "From {parent}, a move reaches <b>{cell}</b>.")
DOMINATED = "a known route is as good on every objective"

NARRATION = Narration(
    pseudocode=(
        "while open may add to the front:",
        "    r = pop lowest f, in order",
        "    if r is dominated: drop it",
        "    else if r is at the goal:",
        "        add r to the front",
        "    else for each neighbour m:",
        "        if r + m is undominated: open it",
    ),
    kinds=(
        EventKind(
            "started",
            Mark.OPEN,
            (
                PseudocodeStep(
                    1,
                    "The open list holds only the start, <b>{cell}</b>. No route can do better than <b>{at_best}</b>.",
                ),
            ),
        ),
        EventKind(
            "expanded",
            Mark.CLOSED,
            (LOOP, POP, UNDOMINATED, PseudocodeStep(4, "<b>{cell}</b> is not the goal.")),
            step_sentence="Expanded a route to <b>{cell}</b> with {paid}: at best it ends with <b>{at_best}</b>.",
        ),
        EventKind(
            "arrived",
            Mark.CLOSED,
            (
                LOOP,
                POP,
                UNDOMINATED,
                PseudocodeStep(4, "<b>{cell}</b> is the goal."),
                PseudocodeStep(5, "<path>It joins the front.</path>"),
            ),
            step_sentence="A route reached the goal with <b>{paid}</b>. <path>It joins the front.</path>",
        ),
        EventKind(
            "dropped",
            Mark.CLOSED,
            (LOOP, POP, PseudocodeStep(3, f"Dropped it: {DOMINATED}.")),
            step_sentence="Dropped a route to <b>{cell}</b> with {paid}: " + DOMINATED + ".",
            counts_as="",
        ),
        EventKind(
            "opened",
            Mark.OPEN,
            (MOVE, PseudocodeStep(7, "No closed route dominates it. <open>Opened it</open> with {paid}.")),
            tally="<open>{neighbours} opened</open>",
        ),
        EventKind(
            "passed over",
            Mark.UNCHANGED,
            (MOVE, PseudocodeStep(7, f"Passed it over: {DOMINATED}.")),
            tally="{count} dominated",
        ),
    ),
    order="lowest f, by objective",
    rank="f",
    shows_g=True,
    shows_h=True,
)


class ParetoView(TraceView):
    """A cell shows the first objective of its latest label, or of the label of the route that is drawn."""

    def __init__(self, names: list[str], labels: Labels, least: Floats, swept: int) -> None:
        self.names, self.least, self.swept = names, least, swept
        self.nodes, self.furthest_first = labels.nodes, labels.furthest_first
        self.trace: Trace
        self._arrivals: dict[bytes, int] = {}  # by route, since it is asked for in every frame

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        node = self.nodes[replay.trace.notes[event]]
        paid = np.array([node["g1"], node["g2"], node["g3"]])[: len(self.names)]
        return {"paid": self._in_words(paid), "at_best": self._in_words(paid + self.least[:, node["cell"]])}

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        arrivals = np.searchsorted(self._events_of[ARRIVED], replay.events_done)
        return [("Routes at the goal", f"{arrivals:,}"), ("Expanded beforehand, to find h", f"{self.swept:,}")]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return route_of(self.nodes, int(replay.trace.notes[event]))

    def route_events(self, event: int) -> Ints:
        """The events that took the labels from the start to the one that `event` takes."""
        labels, parents = [int(self.trace.notes[event])], self.nodes["parent"]
        for _ in range(self.nodes["steps"][labels[0]]):
            labels.append(parents[labels[-1]])
        _, taken = self._lives
        return taken[labels[::-1]]

    def arrival_of(self, replay: Replay, route: Ints) -> int:
        """The event at which a route of the front reached the goal."""
        key = route.tobytes()
        if key not in self._arrivals:
            arrivals = self._events_of[ARRIVED].tolist()
            self._arrivals[key] = next(one for one in arrivals if np.array_equal(self.route_so_far(replay, one), route))
        return self._arrivals[key]

    def sort_key(self, replay: Replay, events: Ints) -> list[KeyPart]:
        labels = self.nodes[replay.trace.notes[events]]
        return [
            KeyPart(f"{name} at best", labels[f"g{place + 1}"] + self.least[place, labels["cell"]])
            for place, name in enumerate(self.names)
        ]

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        opened, taken = self._lives
        labels = np.flatnonzero((opened < replay.events_done) & (taken >= replay.events_done))
        order = np.lexsort([self.nodes[name][labels] for name in reversed(ORDER)])
        return len(labels), opened[labels[order[:count]]]

    def tie_rule(self, trace: Trace) -> str:
        first = "furthest" if self.furthest_first else "least"
        return f"the one that has walked {first} goes first, then the oldest"

    def nodes_of(self, trace: Trace) -> Ints:
        return trace.notes

    def counts(self, replay: Replay) -> tuple[int, int]:
        so_far = {kind: int(np.searchsorted(events, replay.events_done)) for kind, events in self._events_of.items()}
        return self.swept + so_far[EXPANDED] + so_far[ARRIVED], self.swept + so_far[STARTED] + so_far[OPENED]

    def _in_words(self, vector: Floats) -> str:
        return ", ".join(f"{name} {figure(value)}" for name, value in zip(self.names, vector, strict=True))

    @cached_property
    def _events_of(self) -> dict[int, Ints]:
        return {kind: np.flatnonzero(self.trace.kinds == kind) for kind in (STARTED, EXPANDED, ARRIVED, OPENED)}

    @cached_property
    def _lives(self) -> tuple[Ints, Ints]:
        """For each label: the event that opens it, and the one that takes it from the open list."""
        trace = self.trace
        opened = np.flatnonzero(np.isin(trace.kinds, (STARTED, OPENED)))
        takings = np.flatnonzero(np.isin(trace.kinds, (EXPANDED, ARRIVED, DROPPED)))
        taken = np.full(len(opened), len(trace))
        taken[trace.notes[takings]] = takings
        return opened, taken
