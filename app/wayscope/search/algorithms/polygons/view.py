"""Shows a search whose states are corners or polygons. Each has its f, g and h written in a cell beside it."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from wayscope.base.prose import counted, figure
from wayscope.search.algorithms.polygons.mesh import SCALE, free_cells_under
from wayscope.search.best_first import ARRIVED, EXPANDED, NO_PARENT, OPENED, STARTED
from wayscope.search.best_first_task import BestFirstTask
from wayscope.search.driver import Termination
from wayscope.search.problem import SearchOutcome
from wayscope.search.ranking import lowest_first
from wayscope.search.trace.narration import Mark, Narration
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.trace import Trace
from wayscope.search.trace.view import Strokes, TraceView
from wayscope.world.grid import Floats, Ints


class PolygonView(TraceView, ABC):
    def __init__(self, points: Floats, inner_points: Floats) -> None:
        """Each state's point, and a point inside its cell; in the mesh's units."""
        self.points = points / SCALE
        self._inner_points = inner_points
        self.parents: Ints
        self.trace: Trace

    def outcome_of(self, task: BestFirstTask, ending: Termination, narration: Narration) -> SearchOutcome:
        """With cells in place of the recording's states, which move to its notes."""
        assert task.problem
        recorder, cells = task.search.recorder, free_cells_under(task.problem.world, self._inner_points)
        states, parents = recorder.states[: recorder.size[0]], recorder.parents[: recorder.size[0]]
        recorder.notes[: len(states)], self.parents = states, parents.copy()
        states[:], parents[:] = cells[states], np.where(parents == NO_PARENT, NO_PARENT, cells[parents])
        outcome = task.outcome(ending, narration, self)
        if outcome.trace:
            self.trace = outcome.trace = replace(outcome.trace, grid=task.problem.world.geometry)
        return outcome

    @abstractmethod
    def name_of(self, state: int, cell: int) -> str: ...

    @cached_property
    def _outdated_at(self) -> Ints:
        """For each event that marks a state, the next that does; and 0 for any other."""
        marking = np.flatnonzero(self.trace.marks(slice(None)))
        marking = marking[np.argsort(self.trace.notes[marking], kind="stable")]
        outdated = np.zeros(len(self.trace), np.int64)
        is_last = np.diff(self.trace.notes[marking], append=-1) != 0
        outdated[marking] = np.where(is_last, len(self.trace), np.roll(marking, -1))
        return outdated

    def latest(self, done: int, mark: Mark) -> Ints:
        """The last events of the states that have this mark, after so many events."""
        events = np.flatnonzero(self._outdated_at[:done] >= max(done, 1))
        marked: Ints = events[self.trace.marks(events) == mark]
        return marked

    def lineage(self, event: int) -> list[int]:
        """The states from the start to the one that `event` closes."""
        closings = self.latest(event + 1, Mark.CLOSED)
        parent_of = dict(zip(self.trace.notes[closings].tolist(), self.parents[closings].tolist(), strict=True))
        states = [int(self.trace.notes[event])]
        while (parent := parent_of[states[-1]]) != NO_PARENT:
            states.append(parent)
        return states[::-1]

    def values(self, replay: Replay, event: int) -> dict[str, str]:
        trace, state = replay.trace, replay.trace.notes[event]
        earlier = np.flatnonzero((trace.notes[:event] == state) & (self._outdated_at[:event] > 0))
        return {
            "cell": self.name_of(state, trace.states[event]),
            "parent": self.name_of(self.parents[event], trace.parents[event]),
            "old_g": figure(trace.g[earlier[-1]]) if len(earlier) else "∞",
            "open_cells": counted(len(self.latest(event, Mark.OPEN)), f"open {self.noun}"),
        }

    def route_so_far(self, replay: Replay, event: int) -> Ints:
        """It is among the figures, as it joins no cells."""
        return np.empty(0, np.int64)

    def open_list(self, replay: Replay, count: int) -> tuple[int, Ints]:
        trace, events = replay.trace, self.latest(replay.events_done, Mark.OPEN)
        order = lowest_first(trace.ranking, trace.g[events], trace.h[events], trace.notes[events], events, count)
        return len(events), events[order]

    def nodes_of(self, trace: Trace) -> Ints:
        return trace.notes

    def counts(self, replay: Replay) -> tuple[int, int]:
        kinds = np.bincount(replay.trace.kinds[: replay.events_done], minlength=OPENED + 1).tolist()
        return kinds[EXPANDED] + kinds[ARRIVED], kinds[STARTED] + kinds[OPENED]


def polyline(points: Floats, tone: str, width: float, dotted: bool = False) -> Strokes:
    return Strokes(points[:-1], points[1:], tone, width, dotted)
