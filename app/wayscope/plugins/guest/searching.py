"""The `search` that a plug-in's algorithm is given."""

import math
import sys
from array import array
from collections.abc import Iterable
from numbers import Real
from types import CodeType, FrameType

from wayscope.base.errors import WayscopeError, quoted
from wayscope.plugins.guest.ground import PluginMap
from wayscope.plugins.messages import BEGAN, CLOSED, EVENT_COLUMNS, IMPROVED, OPENED, STARTED, EventCounts
from wayscope.search.estimator import Estimator
from wayscope.world.grid import Cell
from wayscope.world.map import Map


class Search:
    def __init__(
        self, code: CodeType, world: Map, start: Cell, goal: Cell, estimator: Estimator, most_events: int
    ) -> None:
        self.map, self.start, self.goal = world, start, goal
        self.neighbours = PluginMap(world).neighbours
        self._code, self._estimator, self._room = code, estimator, most_events * EVENT_COLUMNS
        self._ways: dict[Cell, tuple[Cell | None, float]] = {}  # the parent and g of each cell that has been opened
        self._open: set[Cell] = set()
        self._expanded = self._max_open = 0
        self._events, self._used_h, self._closed_goal = array("d"), False, False
        self._note(BEGAN, start, None, 0.0)

    def h(self, cell: Cell) -> float:
        """The chosen heuristic's estimate of the cost from `cell` to the goal."""
        self._used_h = True
        return float(self._estimator.estimate(self.map.number(self.map.cell_on_map(cell, "the cell"))))

    def open(self, cell: Cell, parent: Cell | None = None, g: float = 0.0) -> None:
        """Note that `cell` has been reached from `parent`, at a cost of `g` from the start."""
        cell = self.map.cell_on_map(cell, "the cell")
        parent = None if parent is None else self.map.cell_on_map(parent, "the parent")
        if not (isinstance(g, float | Real) and 0 <= float(g) < math.inf):
            raise WayscopeError(f"g must be a finite number from 0, not {quoted(g)}")
        self._note(STARTED if parent is None else IMPROVED if cell in self._ways else OPENED, cell, parent, g)
        self._ways[cell] = parent, g
        self._open.add(cell)
        self._max_open = max(self._max_open, len(self._open))

    def close(self, cell: Cell) -> None:
        """Note that `cell` is being expanded. Each call is one step."""
        cell = self.map.cell_on_map(cell, "the cell")
        self._note(CLOSED, cell, *self._ways.setdefault(cell, (None, 0.0)))
        self._open.discard(cell)
        self._expanded += 1
        self._closed_goal |= cell == self.goal

    def route_to(self, cell: Cell) -> list[Cell]:
        """The cells from the start to `cell`, by the parents that `open` was last given."""
        route = [self.map.cell_on_map(cell, "the cell")]
        while route[-1] != self.start:
            parent = self._ways.get(route[-1], (None, 0.0))[0]
            if parent is None:
                raise WayscopeError(f"no way leads back from {route[-1]}: it has not been opened with a parent")
            if len(route) > len(self._ways):
                raise WayscopeError(f"the parents of {route[0]} go round in a circle, through {parent}")
            route.append(parent)
        return route[::-1]

    def _note(self, action: int, cell: Cell, parent: Cell | None, g: float) -> None:
        if len(self._events) < self._room:
            frame: FrameType | None = sys._getframe()
            while frame and frame.f_code is not self._code:  # a call from a helper lights the line that called that
                frame = frame.f_back
            number = self.map.number
            line = frame.f_lineno if frame else 0
            self._events.extend((action, line, number(cell), number(parent) if parent else -1, float(g)))


def tally_of(search: Search, frames: Iterable[tuple[FrameType, int]]) -> EventCounts:
    """It may be asked while the search runs, by another thread. `frames` are where it stopped, innermost first."""
    events, complete = search._events.tobytes(), len(search._events) < search._room
    counts = search._expanded, len(search._ways), search._max_open
    last_line = next((line for frame, line in frames if frame.f_code is search._code), 0)
    return EventCounts(*counts, events, complete, search._used_h, search._closed_goal, last_line)


def expanded_by(search: Search) -> int:
    return search._expanded
