"""Shows a search over (cell, tick) states: the map is at the tick being expanded."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from wayscope.search.node_pool import Nodes
from wayscope.search.timed_best_first import OPENED, STARTED, WAITED
from wayscope.search.timed_nodes import NO_NODE, TimedNodes, lineage
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import NO_EVENT, Trace
from wayscope.search.trace.view import Figures, TraceView
from wayscope.world.grid import Floats, Ints

MOST_BADGES = 200


class TimedView(TraceView, ABC):
    """Each event is annotated with its node."""

    def __init__(self, states: TimedNodes) -> None:
        self.states, self.nodes = states, states.nodes
        self.trace: Trace

    @abstractmethod
    def order(self, numbers: Ints, g: Floats, h: Floats) -> Ints:
        """The order in which the open list would give these nodes."""

    def current_route(self, replay: Replay) -> Nodes:
        event = replay.current_event
        return self.nodes[:0] if event == NO_EVENT else self.nodes[lineage(self.states, int(replay.trace.notes[event]))]

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        return {"tick": f"{self.nodes[replay.trace.notes[event]]['tick']:,}"}

    def figures(self, replay: Replay) -> Figures:
        cells = self.current_route(replay)["cell"]
        waits = np.unique(cells[1:][cells[1:] == cells[:-1]])[:MOST_BADGES].tolist()
        tick = None if replay.at_end or not len(cells) else len(cells) - 1
        return Figures(badges=[(cell, "hourglass", "accent_text") for cell in waits], tick=tick)

    def facts(self, replay: Replay) -> list[tuple[str, str]]:
        cells = self.current_route(replay)["cell"]
        return [("Waits on this route", f"{np.count_nonzero(cells[1:] == cells[:-1]):,}")]

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        return self.nodes["cell"][lineage(self.states, int(replay.trace.notes[event]))].astype(np.int64)

    def route_events(self, event: int) -> Ints:
        """The events that closed the states from the start to the one that `event` closes."""
        _, ended = self._lives
        return ended[lineage(self.states, int(self.trace.notes[event]))]

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        opened, ended = self._lives
        numbers = np.flatnonzero((opened < replay.events_done) & (ended >= replay.events_done))
        events, trace = opened[numbers], replay.trace
        return len(numbers), events[self.order(numbers, trace.g[events], trace.h[events])[:count]]

    def tick_of(self, event: int) -> int:
        return int(self.nodes["tick"][self.trace.notes[event]])

    def row_label(self, trace: Trace, event: int) -> str:
        return f"{super().row_label(trace, event)} t{self.nodes[trace.notes[event]]['tick']}"

    def nodes_of(self, trace: Trace) -> Ints:
        return trace.notes

    def counts(self, replay: Replay) -> tuple[int, int]:
        kinds = replay.trace.kinds[: replay.events_done]
        return replay.step, int(np.count_nonzero(np.isin(kinds, (STARTED, OPENED, WAITED))))

    @cached_property
    def _lives(self) -> tuple[Ints, Ints]:
        """For each node: the event that opens it, and the one that expands, replaces or discards it."""
        trace = self.trace
        closes = np.isin(trace.marks(slice(None)), (Mark.CLOSED, Mark.CLEARED))
        opened = np.flatnonzero(~closes)
        successors = self.nodes["replaced_by"][: len(opened)]
        replaced, ended = (successors != NO_NODE) & (successors < len(opened)), np.full(len(opened), len(trace))
        ended[replaced] = opened[successors[replaced]]
        ended[trace.notes[closes]] = np.flatnonzero(closes)
        return opened, ended
