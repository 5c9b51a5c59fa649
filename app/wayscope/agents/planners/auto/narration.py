"""The recording of how `auto` improves a plan. The first step is the first plan, and each other an improvement."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.planners.spacetime.low_level import ENDLESS, Found, Price, SpaceTimeAStar
from wayscope.agents.planners.spacetime.watching import watched
from wayscope.agents.planning_trace import CostCurve, Picture, PlanningTrace, RouteSearch, Stage, Step
from wayscope.agents.route_words import weighted_cost_of
from wayscope.base.prose import Prose, counted, figure, prose
from wayscope.search.driver import Budget
from wayscope.world.grid import Floats

PSEUDOCODE = (
    "make a first plan, quickly",
    "try other ways to make a whole plan",
    "while there is effort left:",
    "    pick a group that is in its own way",
    "    route it again round the others",
    "    if that is better: keep the routes",
)
FIRST, WHOLE, GROUP = 1, 2, 6  # the lines, which are the kinds of step too
BYTES_A_ROUTE = 400


class Replanned(NamedTuple):
    agent: int
    found: Found
    most: Price | None = None  # what its search would have paid; None if no search of its own made the route
    most_work: int = ENDLESS


class Change(NamedTuple):
    kind: int
    routes: Sequence[Replanned]  # in the order in which they were made
    maker: str  # of a whole plan
    by_intervals: bool


class ImprovementStage(Stage):
    unit = "step"
    pseudocode = PSEUDOCODE

    def __init__(self, context: PlanningContext, first: Sequence[Found], maker: str, least: Price) -> None:
        self.context, self.instance, self.least = context, context.instance, least
        self._earlier: PlanningTrace | None = None
        self._changes: list[Change] = []
        self._histories: list[list[tuple[int, Found]]] = [[] for _ in first]  # each agent's routes, with their steps
        self._note(Change(FIRST, [Replanned(agent, one) for agent, one in enumerate(first)], maker, False))

    def add_to_trace(self) -> None:
        """In place of the stages that made the first plan."""
        if self.context.trace is not None:
            self._earlier = self.context.trace.take_stages()
            self.context.add_stage(self)

    def note_plan(self, routes: Sequence[Replanned], maker: str, by_intervals: bool = False) -> None:
        self._note(Change(WHOLE, routes, maker, by_intervals))

    def note_improvement(self, routes: Sequence[Replanned], by_intervals: bool) -> None:
        self._note(Change(GROUP, routes, "", by_intervals))

    def _note(self, change: Change) -> None:
        trace = self.context.trace
        if trace is not None and trace.has_room(sum(BYTES_A_ROUTE + one.found.route.nbytes for one in change.routes)):
            for one in change.routes:
                self._histories[one.agent].append((len(self._changes), one.found))
            self._changes.append(change)

    def __len__(self) -> int:
        return len(self._changes)

    def step(self, index: int) -> Step:
        change, (costs, hits) = self._changes[index], self._totals
        cost, bound = costs.item(index), self._lower_bound
        counters = {"Cost": cost, "Bound": bound, "Trap hits": hits.item(index), "Improved": index}
        agents = tuple(sorted(one.agent for one in change.routes))
        return Step(agents, self._sentence(index, agents), change.kind, cost, dict(counters))

    def picture(self, index: int) -> Picture:
        change = self._changes[index]
        former = {one.agent: self._found(one.agent, index - 1).route for one in change.routes if change.kind == GROUP}
        curve = CostCurve(self._totals[0][: index + 1], len(self), self._lower_bound)
        return Picture(self._routes_after(index), curve, former)

    def why_no_search(self, agent: int, index: int) -> str:
        change, place = self._maker_of(agent, index)[1:]
        if change.routes[place].most or (
            change.kind == FIRST and self._earlier and not self._earlier.why_no_search(agent)
        ):
            return ""
        return f"Its route is that of {change.maker}, which plans all the agents together."

    def search_of(self, agent: int, index: int, budget: Budget) -> RouteSearch:
        own_index, change, place = self._maker_of(agent, index)
        most = change.routes[place].most
        if most is None:
            assert self._earlier
            return self._earlier.search_of(agent, budget)
        group = {one.agent for one in change.routes}
        others = {other: route for other, route in self._routes_after(own_index).items() if other not in group}
        others |= {one.agent: one.found.route for one in change.routes[:place]}
        self.context.renew(budget)
        low_level = SpaceTimeAStar(self.context, may_miss=change.by_intervals)
        for other, route in others.items():
            low_level.reservations.reserve(other, route)
        low_level.record()
        return watched(low_level, low_level.best_route(agent, most, change.routes[place].most_work), others)

    def _found(self, agent: int, index: int) -> Found:
        return self._entry(agent, index)[1]

    def _entry(self, agent: int, index: int) -> tuple[int, Found]:
        history = self._histories[agent]
        return history[bisect_right(history, index, key=lambda entry: entry[0]) - 1]

    def _routes_after(self, index: int) -> dict[int, Route]:
        return {agent: self._found(agent, index).route for agent in range(len(self.instance))}

    def _maker_of(self, agent: int, index: int) -> tuple[int, Change, int]:
        """The step that made the route which the agent has after step `index`, its change, and its place in that."""
        own_index = self._entry(agent, index)[0]
        change = self._changes[own_index]
        return own_index, change, [one.agent for one in change.routes].index(agent)

    @property
    def _lower_bound(self) -> float:
        return round(self.least.cost / self.context.tick_graph.units, 4)

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        """The weighted cost and the trap hits of the plan after each step."""
        changes = np.zeros((2, len(self)))
        for agent, history in enumerate(self._histories):
            prices = [(weighted_cost_of(self.instance, agent, one.route), one.price.hits) for _, one in history]
            changes[:, [step for step, _ in history]] += np.diff(prices, axis=0, prepend=0).T
        costs, hits = changes.cumsum(axis=1)
        return costs, hits

    def _sentence(self, index: int, agents: tuple[int, ...]) -> Prose:
        change, (costs, hits) = self._changes[index], self._totals
        if change.kind == FIRST:
            words = "<b>The first plan</b>, from {maker}, costs {cost}{hits}. No plan can cost less than {bound}."
            and_hits = f" with {counted(int(hits[0]), 'trap hit')}" if hits[0] else ""
            return prose(
                words, maker=change.maker, cost=figure(costs[0]), hits=and_hits, bound=figure(self._lower_bound)
            )
        if change.kind == WHOLE:
            sentence = prose("<b>A whole new plan</b>, from {maker}, is better.", maker=change.maker)
        else:
            sentence = prose("<b>Routed {names} again</b>, round the others.", names=self.instance.names(agents))
        old, new = costs[index - 1 : index + 1]
        if hits[index] < hits[index - 1]:
            fewer = counted(int(hits[index - 1] - hits[index]), "trap hit")
            return sentence + prose(
                " That <open>saves {fewer}</open>, at a cost of {new}.", fewer=fewer, new=figure(new)
            )
        words = (
            " The cost <open>falls from {old} to {new}</open>." if new < old else " The cost goes from {old} to {new}."
        )
        return sentence + prose(words, old=figure(old), new=figure(new))
