"""Executing routes tick by tick: assume that everyone moves, then cancel moves until none conflicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wayscope.agents.graph import NOBODY, NOWHERE, Graph
from wayscope.agents.job import Attempt, GaveUp, Job, Route
from wayscope.base.compiled import helper, kernel
from wayscope.base.errors import some_names
from wayscope.world.grid import Ints


class Tick(NamedTuple):
    here: Ints  # for each agent; NOWHERE once it has left
    wish: Ints  # becomes `here` if its move is cancelled
    blocker: Ints  # who cancelled it, or NOBODY
    standing: Ints  # for each cell, 1 + the agent on it


class Execution:
    """An agent whose move is cancelled tries it again at the next tick, unless it is given another route."""

    def __init__(self, job: Job, routes: Sequence[Route]) -> None:
        self.job, self.crew, self.routes = job, job.crew, list(routes)
        self.tick = 0
        self.here = self.crew.starts.copy()  # NOWHERE once it has left
        self.hits_in_a_row = np.zeros(len(routes), np.int64)
        self._flat = np.concatenate(self.routes)
        self._last = np.cumsum([len(route) for route in routes]) - 1
        self._cursor = np.append(0, self._last[:-1] + 1)
        self._used = len(self._flat)
        self._standing = np.zeros(self.crew.world.kinds.size, np.int32)
        self._history = [self.here.astype(np.int32)]
        self._hits = [np.empty((0, 3), np.int64)]
        self._leave()

    @property
    def under_way(self) -> Ints:
        """The agents that have some of their route left."""
        return np.flatnonzero(self._cursor < self._last)

    @property
    def hits(self) -> Ints:
        """A row for each cancelled move: its tick, its agent, and the agent that was in the way."""
        return np.concatenate(self._hits)

    def advance(self) -> bool:
        """Run one tick, and say whether anyone got further along its route."""
        going = self._cursor < self._last
        wish = np.where(going, self._flat[self._cursor + going], self.here)
        tick = Tick(self.here, wish, np.full(len(wish), NOBODY), self._standing)
        _settle(self.job.graph, self.crew.order, self.crew.view_of, tick)
        blocked = tick.blocker != NOBODY
        self.tick, self.here = self.tick + 1, wish
        self._cursor += going & ~blocked
        self.hits_in_a_row = (self.hits_in_a_row + 1) * blocked
        if len(agents := np.flatnonzero(blocked)):
            self._hits.append(np.column_stack([np.full(len(agents), self.tick), agents, tick.blocker[agents]]))
        self._history.append(wish.astype(np.int32))
        self._leave()
        self.job.checkpoint(4 * len(wish) * self.tick + self._flat.nbytes)
        return bool((going & ~blocked).any())

    def reroute(self, agent: int, route: Route) -> None:
        """`route` begins where the agent is."""
        if self._used + len(route) > len(self._flat):
            self._flat = np.resize(self._flat, 2 * (self._used + len(route)))
        self._flat[self._used : self._used + len(route)] = self.routes[agent] = route
        self._cursor[agent], self._used = self._used, self._used + len(route)
        self._last[agent] = self._used - 1

    def attempt(self, status: str = "solved", reason: str = "") -> Attempt:
        walked = np.array(self._history, np.int64).T
        return Attempt([cells[cells != NOWHERE] for cells in walked], status, reason, self.hits)

    def deadlock(self) -> Attempt:
        names = [self.crew.name(agent) for agent in self.under_way.tolist()]
        stuck = f"{some_names(names)} {'is' if len(names) == 1 else 'are'} stuck"
        return self.attempt("deadlock", f"nobody can move at tick {self.tick:,}: {stuck}")

    def _leave(self) -> None:
        gone = self.crew.leaves & (self.here == self.crew.goals)
        self.here[gone], self._cursor[gone] = NOWHERE, self._last[gone]


def execute(job: Job, routes: Sequence[Route]) -> Attempt:
    """Follow the routes until all have ended, or nobody can move."""
    execution = Execution(job, routes)
    try:
        while len(execution.under_way):
            if not execution.advance():
                return execution.deadlock()
    except GaveUp as error:
        return execution.attempt("gave_up", str(error))
    return execution.attempt()


@kernel
def _settle(graph: Graph, order: Ints, view_of: Ints, tick: Tick) -> None:
    """Moves that are lost anyway are cancelled first, so that none of them costs another agent its turn."""
    here, wish, standing = tick.here, tick.wish, tick.standing
    for agent in order:
        if here[agent] != NOWHERE:
            standing[here[agent]] = agent + 1
    for agent in order:
        ahead = standing[wish[agent]] - 1 if wish[agent] != here[agent] else NOBODY
        if ahead != NOBODY and wish[ahead] == here[agent]:  # a swap
            _cancel(tick, agent, ahead)
            _cancel(tick, ahead, agent)
    _cancel_behind_those_who_stay(order, tick)
    for agent in order:
        if wish[agent] != here[agent] and _cancel_rivals(graph, view_of[agent], agent, tick):
            _cancel_behind_those_who_stay(order, tick)
    for agent in order:
        if here[agent] != NOWHERE:
            standing[here[agent]] = 0


@helper
def _cancel(tick: Tick, agent: int, blocker: int) -> None:
    tick.wish[agent], tick.blocker[agent] = tick.here[agent], blocker


@helper
def _cancel_behind_those_who_stay(order: Ints, tick: Tick) -> None:
    changed = True
    while changed:
        changed = False
        for agent in order:
            ahead = tick.standing[tick.wish[agent]] - 1 if tick.wish[agent] != tick.here[agent] else NOBODY
            if ahead != NOBODY and tick.wish[ahead] == tick.here[ahead]:
                _cancel(tick, agent, ahead)
                changed = True


@helper
def _cancel_rivals(graph: Graph, view: int, agent: int, tick: Tick) -> bool:
    """Cancel whoever claims the same cell or crosses this move. Any that came earlier would have cancelled it."""
    target, found = tick.wish[agent], False
    for move in range(8):
        beside = graph.neighbour(target, move)  # off the map's side it is some other cell, whose agent wishes otherwise
        rival = tick.standing[beside] - 1 if 0 <= beside < len(tick.standing) else NOBODY
        if rival != NOBODY and rival != agent and beside != target and tick.wish[rival] == target:
            _cancel(tick, rival, agent)
            found = True
    left, right = graph.crossed_by(tick.here[agent], graph.move_between(view, tick.here[agent], target))
    for one, other in ((left, right), (right, left)):
        if one != NOWHERE and tick.standing[one] and tick.wish[tick.standing[one] - 1] == other:
            _cancel(tick, tick.standing[one] - 1, agent)
            found = True
    return found
