"""Which state of a cell is shown, in a search that has several for each: one a tick, or one for each trade-off.

A cell shows the state that was last opened or closed on it. But a cell of the route that is drawn shows the route's
own state, which is closed.
"""

from typing import Protocol

import numpy as np

from wayscope.search.trace.replay import LATEST_CLOSED, OPEN, Replay
from wayscope.search.trace.trace import NO_EVENT
from wayscope.world.grid import Ints


class Ending(Protocol):
    """What drawing needs of a search's `Result`."""

    @property
    def status(self) -> str: ...
    @property
    def path(self) -> Ints: ...
    @property
    def waypoints(self) -> Ints: ...


class ShownStates:
    def __init__(self, replay: Replay, result: Ending) -> None:
        self.replay = replay
        backward = _route_events(replay, result)[::-1]  # where the route waits, its last tick on the cell is shown
        self._cells, places = np.unique(replay.trace.states[backward], return_index=True)
        self._events = backward[places]

    def events(self, cells: Ints) -> Ints:
        """The event whose values each cell shows, or NO_EVENT."""
        events = self.replay.latest(cells)
        on_route = np.isin(cells, self._cells)
        events[on_route] = self._events[np.searchsorted(self._cells, cells[on_route])]
        return events

    def shades(self) -> Ints:
        """As `Replay.shades`, with the route's cells closed."""
        replay = self.replay
        is_open = replay.shades.take(self._cells) == OPEN
        if not is_open.any():
            return replay.shades
        shades, closed_at = replay.shades.copy(), self._events[is_open] / len(replay.trace)
        shades.flat[self._cells[is_open]] = 1 + closed_at * (LATEST_CLOSED - 1)
        return shades


def _route_events(replay: Replay, result: Ending) -> Ints:
    """The events that closed the states of the route found, or of the route so far."""
    trace, event = replay.trace, replay.current_event
    if event == NO_EVENT:
        return np.empty(0, np.int64)
    if replay.at_end:
        if result.status != "found" or not trace.complete:
            return np.empty(0, np.int64)
        route = result.path @ np.array([1, trace.shape[1]])
        event = trace.view.arrival_of(replay, route)
    return trace.view.route_events(event)
