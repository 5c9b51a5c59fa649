"""Executing routes tick by tick: assume that everyone moves, then cancel moves until none conflicts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import GaveUp, PlanningContext, Route, Solution
from wayscope.agents.graph import NOBODY, NOWHERE, AgentGraph
from wayscope.base.compiled import helper, kernel
from wayscope.base.errors import some_names
from wayscope.search.driver import StopReason
from wayscope.world.grid import Ints

BYTES_PER_STEP, BYTES_PER_HIT = 12, 48  # as recorded, and again in the attempt


class TickState(NamedTuple):
    here: Ints  # for each agent; NOWHERE once it has left
    first_wish: Ints
    wish: Ints  # becomes `here` if its move is cancelled
    blocker: Ints  # who cancelled it, or NOBODY
    standing: Ints  # for each cell, the agent on it, or NOBODY
    claimant: Ints  # for each cell, one of the agents that first wished for it, or NOBODY
    next_claimant: Ints  # for each agent, the next of those
    stayers: Ints  # a stack of the agents whose followers have yet to be stopped


class Execution:
    """An agent whose move is cancelled tries it again at the next tick, unless it is given another route."""

    def __init__(
        self,
        context: PlanningContext,
        routes: Sequence[Route],
        allows_conflicts: bool = False,
        keeps_history: bool = True,
    ) -> None:
        self.context, self.instance = context, context.instance
        self.allows_conflicts, self.keeps_history = allows_conflicts, keeps_history
        self.tick = 0
        self.here = self.instance.starts.copy()  # NOWHERE once it has left
        self.hits_in_a_row = np.zeros(len(routes), np.int64)
        self.blockers = np.full(len(routes), NOBODY)  # who stopped each agent in the last tick
        self._flat = np.concatenate(routes)
        self._last = np.cumsum([len(route) for route in routes]) - 1
        self._cursor = np.append(0, self._last[:-1] + 1)
        self._used = len(self._flat)
        self._by_cell = np.full((2, self.instance.world.kinds.size), NOBODY, np.int32)
        self._by_agent = np.empty((2, len(routes)), np.int64)
        self._hit_count = 0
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
        tick = TickState(self.here, wish.copy(), wish, np.full(len(wish), NOBODY), *self._by_cell, *self._by_agent)
        if not self.allows_conflicts:
            _settle(self.context.graph, self.instance.order, tick)
        blocked = tick.blocker != NOBODY
        self.tick, self.here, self.blockers = self.tick + 1, wish, tick.blocker
        self._cursor += going & ~blocked
        self.hits_in_a_row = (self.hits_in_a_row + 1) * blocked
        if self.keeps_history:
            if len(agents := np.flatnonzero(blocked)):
                self._hits.append(np.column_stack([np.full(len(agents), self.tick), agents, tick.blocker[agents]]))
            self._hit_count += len(agents)
            self._history.append(wish.astype(np.int32))
        self._leave()
        recorded = BYTES_PER_STEP * len(wish) * len(self._history) + BYTES_PER_HIT * self._hit_count
        self.context.checkpoint(recorded + self._flat.nbytes)
        return bool((going & ~blocked).any())

    def reroute(self, agent: int, route: Route) -> None:
        """`route` begins where the agent is."""
        if self._used + len(route) > len(self._flat):
            ahead = [self._flat[first : last + 1] for first, last in zip(self._cursor, self._last, strict=True)]
            self._last = np.cumsum([len(one) for one in ahead]) - 1
            self._cursor, self._used = np.append(0, self._last[:-1] + 1), self._last.item(-1) + 1
            self._flat = np.resize(np.concatenate(ahead), 2 * (self._used + len(route)))
        self._flat[self._used : self._used + len(route)] = route
        self._cursor[agent], self._used = self._used, self._used + len(route)
        self._last[agent] = self._used - 1

    def solution(self, status: str = "solved", reason: str = "", stop_reason: StopReason | None = None) -> Solution:
        walked = np.array(self._history).T
        routes = [cells[cells != NOWHERE].astype(np.int64) for cells in walked]
        return Solution(routes, status, reason, self.hits, stop_reason=stop_reason)

    def deadlock(self) -> Solution:
        names = [self.instance.name(agent) for agent in self.under_way.tolist()]
        stuck = f"{some_names(names)} {'is' if len(names) == 1 else 'are'} stuck"
        return self.solution("deadlock", f"nobody can move at tick {self.tick:,}: {stuck}")

    def _leave(self) -> None:
        gone = self.instance.leaves & (self.here == self.instance.goals)
        self.here[gone], self._cursor[gone] = NOWHERE, self._last[gone]


def execute(context: PlanningContext, routes: Sequence[Route]) -> Solution:
    """Follow the routes until all have ended, or nobody can move."""
    execution = Execution(context, routes)
    try:
        while len(execution.under_way):
            if not execution.advance():
                return execution.deadlock()
    except GaveUp as error:
        return execution.solution("gave_up", str(error), error.stop_reason)
    return execution.solution()


@kernel
def _settle(graph: AgentGraph, order: Ints, tick: TickState) -> None:
    """Moves that are lost anyway are cancelled first, so that none of them costs another agent its turn."""
    here, wish, standing = tick.here, tick.wish, tick.standing
    for agent in order:
        if here[agent] != NOWHERE:
            standing[here[agent]] = agent
            tick.next_claimant[agent], tick.claimant[wish[agent]] = tick.claimant[wish[agent]], agent
    for agent in order:
        if _moves(tick, agent):
            ahead = standing[wish[agent]]
            if ahead != NOBODY and wish[ahead] == here[agent]:  # a swap
                _cancel(tick, agent, ahead)
                _cancel(tick, ahead, agent)
    for agent in order:
        if here[agent] != NOWHERE and not _moves(tick, agent):
            _cancel_queue_behind(tick, agent)
    for agent in order:
        if _moves(tick, agent):
            _cancel_rivals(graph, agent, tick)
    for agent in order:
        if here[agent] != NOWHERE:
            standing[here[agent]] = tick.claimant[tick.first_wish[agent]] = NOBODY


@helper
def _moves(tick: TickState, agent: int) -> bool:
    return bool(tick.wish[agent] != tick.here[agent])


@helper
def _cancel(tick: TickState, agent: int, blocker: int) -> None:
    tick.wish[agent], tick.blocker[agent] = tick.here[agent], blocker


@helper
def _cancel_queue_behind(tick: TickState, stayer: int) -> None:
    """Cancel the moves into its cell, then the moves into those agents' cells, and so on."""
    tick.stayers[0], count = stayer, 1
    while count:
        count -= 1
        ahead = tick.stayers[count]
        behind = tick.claimant[tick.here[ahead]]
        while behind != NOBODY:
            if _moves(tick, behind):
                _cancel(tick, behind, ahead)
                tick.stayers[count] = behind
                count += 1
            behind = tick.next_claimant[behind]


@helper
def _cancel_rivals(graph: AgentGraph, agent: int, tick: TickState) -> None:
    """Cancel whoever claims the same cell or crosses this move. Any that came earlier would have cancelled it."""
    target = tick.wish[agent]
    left, right = graph.crossed_by(tick.here[agent], target)
    for source, claimed in ((NOWHERE, target), (left, right), (right, left)):
        rival = NOBODY if claimed == NOWHERE else tick.claimant[claimed]
        while rival != NOBODY and _moves(tick, agent):
            if rival != agent and _moves(tick, rival) and (claimed == target or tick.here[rival] == source):
                _cancel(tick, rival, agent)
                _cancel_queue_behind(tick, rival)
            rival = tick.next_claimant[rival]
