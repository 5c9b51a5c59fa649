"""The recording of a planner that routes one agent at a time round a reservation table. A step is one agent routed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.planners.spacetime.low_level import Found, SpaceTimeAStar
from wayscope.agents.planners.spacetime.watching import watched
from wayscope.agents.planning_trace import Picture, RouteSearch, Stage, Step, Timetable
from wayscope.agents.reservation_table import Reservations
from wayscope.agents.route_words import Meeting, detour_words, meeting_of, weighted_cost_of
from wayscope.base.prose import Prose, counted, prose
from wayscope.search.driver import Budget
from wayscope.world.grid import Ints

WAITING_PSEUDOCODE = (
    "for each agent, in order of priority:",
    "    take its own route, and add waits",
    "    if that works: reserve the route",
    "    else: it is stuck",
)
CA_PSEUDOCODE = (
    "for each agent, in order of priority:",
    "    search round the reservations",
    "    if it has a route: reserve it",
    "    else: it goes first in another try",
)
WHCA_PSEUDOCODE = (
    "for each agent, those on goals last:",
    "    search round the reservations",
    "    if it lasts the window: reserve it",
    "    else: it goes first in another try",
    "all walk half a window; plan again",
)
ROUTED, STUCK, WALKED = 3, 4, 5  # the lines
BYTES_A_TURN = 500


class Round(NamedTuple):
    """One try at routing everyone, with an empty table."""

    first_step: int
    tick: int
    strides: int  # how many pieces of the walk came before it
    standing: Mapping[int, Route]  # those that are kept still, before all the others
    is_retry: bool


class Turn(NamedTuple):
    """Its routes begin at its round's tick."""

    round: Round
    agent: int | None  # None if this step is the walk at the end of a window
    route: Route | None = None
    alone: Route | None = None  # what it would do with the map to itself,
    conflict: tuple[int, int] | None = None  # and the tick at which that would meet whom
    heeds_traps: bool = True


class TurnStage(Stage):
    """As it stands, it suits agents that keep their own routes."""

    unit = "step"

    def __init__(self, context: PlanningContext, pseudocode: tuple[str, ...], walked: Sequence[Ints] = ()) -> None:
        """A windowed planner keeps `walked` up to date: the pieces of the walk so far, each as [agent, tick]."""
        self.context, self.instance, self.pseudocode, self.walked = context, context.instance, pseudocode, walked
        self._turns: list[Turn] = []
        self._round: Round | None = None
        self._costs: list[float] = []  # of the round so far, after each step
        context.add_stage(self)

    def begin_round(self, tick: int = 0, standing: Mapping[int, Route] | None = None) -> None:
        is_retry = self._round is not None and self._round.tick == tick
        self._round = Round(len(self._turns), tick, len(self.walked), dict(standing or {}), is_retry)

    def note_turn(self, reservations: Reservations, agent: int, route: Route | None, heeds_traps: bool = True) -> None:
        """Call it before the route is reserved."""
        if self._has_room(0 if route is None else 2 * route.nbytes):
            assert self._round
            turn = Turn(self._round, agent, route, heeds_traps=heeds_traps)
            alone = self.route_alone(turn)
            conflict = None if alone is None else reservations.first_conflict(agent, alone, self._round.tick)
            self._turns.append(turn._replace(alone=alone, conflict=conflict))

    def note_walk(self) -> None:
        if self._has_room(self.walked[-1].nbytes):
            assert self._round
            self._turns.append(Turn(self._round._replace(strides=len(self.walked)), None))

    def route_alone(self, turn: Turn) -> Route | None:
        assert turn.agent is not None
        return self.context.own_route(turn.agent)

    def __len__(self) -> int:
        return len(self._turns)

    def step(self, index: int) -> Step:
        turn = self._turns[index]
        this_round = self._turns[turn.round.first_step : index + 1]
        routed = sum(one.route is not None for one in this_round)
        cost = None if self.walked else self._cost_after(index)
        counters: dict[str, float | None] = {
            "Routed": routed,
            "Gave way": sum(one.conflict is not None and one.route is not None for one in this_round),
            "Stuck": len(this_round) - routed - (turn.agent is None),
        }
        counters |= {"From tick": turn.round.tick} if self.walked else {"Cost": cost}
        if turn.agent is None:
            ticks = self.walked[turn.round.strides - 1].shape[1]
            words = prose("<b>Everyone walks {ticks}</b>, and the table is cleared.", ticks=counted(ticks, "tick"))
            return Step(tuple(range(len(self.instance))), words, WALKED, None, counters, turn.round.tick + ticks)
        tick = turn.conflict[0] if turn.conflict else turn.round.tick
        line = STUCK if turn.route is None else ROUTED
        return Step((turn.agent,), self._sentence(index, turn.agent), line, cost, counters, tick)

    def picture(self, index: int) -> Picture:
        turn = self._turns[index]
        timetable = Timetable(turn.round.tick)
        if turn.agent is None:
            return Picture(dict(enumerate(np.hstack(self.walked[: turn.round.strides]))), timetable)
        routes = self.from_start(turn.round, self.reserved_after(turn.round, index))
        if turn.conflict is None or turn.alone is None:
            return Picture(routes, timetable)
        former = self.from_start(turn.round, {turn.agent: turn.alone})
        return Picture(routes, timetable, former, [self._meeting(index).mark], in_the_way=turn.conflict[1])

    def why_no_search(self, agent: int, index: int) -> str:
        return "It keeps the route of its own search."

    def reserved_after(self, this_round: Round, index: int) -> dict[int, Route]:
        turns = self._turns[this_round.first_step : index + 1]
        routes = {turn.agent: turn.route for turn in turns if turn.agent is not None and turn.route is not None}
        return {**this_round.standing, **routes}

    def from_start(self, this_round: Round, routes: Mapping[int, Route]) -> dict[int, Route]:
        """With what each agent has walked before the round."""
        if not this_round.tick:
            return dict(routes)
        walked = np.hstack(self.walked[: this_round.strides])[:, : this_round.tick]
        return {agent: np.append(walked[agent], route) for agent, route in routes.items()}

    def _has_room(self, size: int) -> bool:
        return self.context.trace is not None and self.context.trace.has_room(BYTES_A_TURN + size)

    def _cost_after(self, index: int) -> float:
        for place in range(len(self._costs), index + 1):
            this_round, agent, route, *_ = self._turns[place]
            own = 0.0 if route is None or agent is None else weighted_cost_of(self.instance, agent, route)
            self._costs.append(own + (self._costs[-1] if place > this_round.first_step else 0.0))
        return self._costs[index]

    def _meeting(self, index: int) -> Meeting:
        this_round, agent, _, alone, conflict, _ = self._turns[index]
        assert conflict and alone is not None and agent is not None
        tick, other = conflict
        both = self.from_start(this_round, {agent: alone, other: self.reserved_after(this_round, index)[other]})
        return meeting_of(self.instance, both[agent], both[other], tick)

    def _sentence(self, index: int, agent: int) -> Prose:
        turn, name = self._turns[index], self.instance.name(agent)
        is_another_try = turn.round.is_retry and index == turn.round.first_step
        sentence = prose("Another try, with those who were stuck first. ") if is_another_try else ()
        if turn.route is not None and self.instance.stranded[agent]:
            return sentence + prose(
                "<trap>{name} has no route to its goal,</trap> so it keeps to its start.", name=name
            )
        if turn.route is None:
            sentence += prose("<trap>{name} is stuck.</trap>", name=name)
        else:
            is_home = turn.route[-1] == self.instance.goals[agent]
            end = "its goal" if is_home else self.instance.world.cell(turn.route[-1])
            tick = turn.round.tick + len(turn.route) - 1
            sentence += prose("<b>Routed {name}</b>, to reach {end} at tick {tick:,}.", name=name, end=end, tick=tick)
        if turn.conflict is None:
            return sentence + (() if turn.route is None else prose(" Nobody is in its way."))
        other, meeting = self.instance.name(turn.conflict[1]), self._meeting(index).words
        template = " Its best route alone would have {meeting} with <b>{other}</b>, {outcome}."
        return sentence + prose(template, meeting=meeting, other=other, outcome=_outcome(turn))


def _outcome(turn: Turn) -> str:
    if turn.route is None or turn.alone is None:
        return "and it finds no way past"
    return f"so it {detour_words(turn.route, turn.alone)}"


class SearchedTurnStage(TurnStage):
    """For the planners that search space and time. A search is recorded only when it is asked for, by repeating it."""

    def __init__(
        self,
        context: PlanningContext,
        pseudocode: tuple[str, ...],
        knows_walls: bool = True,
        window: int = 0,
        walked: Sequence[Ints] = (),
    ) -> None:
        super().__init__(context, pseudocode, walked)
        self.knows_walls, self.window = knows_walls, window

    def route_alone(self, turn: Turn) -> Route | None:
        found = self._search(self._unhindered, turn)
        return found.route if found else None

    def why_no_search(self, agent: int, index: int) -> str:
        return "It has not been routed yet." if self._last_turn_of(agent, index) is None else ""

    def search_of(self, agent: int, index: int, budget: Budget) -> RouteSearch:
        own_index = self._last_turn_of(agent, index)
        assert own_index is not None
        turn = self._turns[own_index]
        self.context.renew(budget)
        low_level, others = (
            SpaceTimeAStar(self.context, self.knows_walls),
            self.reserved_after(turn.round, own_index - 1),
        )
        for other, route in others.items():
            low_level.reservations.reserve(other, route, turn.round.tick)
        low_level.record()
        return watched(low_level, self._search(low_level, turn), self.from_start(turn.round, others))

    def step_that_plans(self, tick: int) -> int:
        return max(index for index, turn in enumerate(self._turns) if turn.round.tick <= tick)

    @cached_property
    def _unhindered(self) -> SpaceTimeAStar:
        return SpaceTimeAStar(self.context, self.knows_walls)

    def _search(self, low_level: SpaceTimeAStar, turn: Turn) -> Found | None:
        assert turn.agent is not None
        if not self.window:
            return low_level.best_route(turn.agent)
        start = self.walked[turn.round.strides - 1].item(turn.agent, -1)
        return low_level.best_in_window(turn.agent, start, turn.round.tick, self.window, turn.heeds_traps)

    def _last_turn_of(self, agent: int, index: int) -> int | None:
        return next((place for place in range(index, -1, -1) if self._turns[place].agent == agent), None)
