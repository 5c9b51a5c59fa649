"""The default: the best plan where that is cheap to find, and else a quick one that is then improved.

It changes course by counted work, never by the clock, so the plan is the same on every machine.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Route, Solution
from wayscope.agents.groups import plan_apart
from wayscope.agents.instance import Instance, regions_of
from wayscope.agents.planners import lacam
from wayscope.agents.planners.auto.lns import LargeNeighbourhoodSearch, total
from wayscope.agents.planners.auto.narration import ImprovementStage, Replanned
from wayscope.agents.planners.ca import TRIES
from wayscope.agents.planners.cbs import cbs
from wayscope.agents.planners.cbs.joint_search import FIRST_HIT, JointSearch, TooLong
from wayscope.agents.planners.cbs.low_level_solver import LowLevelSolver
from wayscope.agents.planners.guides import guides_for
from wayscope.agents.planners.pibt import PIBT
from wayscope.agents.planners.prioritised import plan_in_turn
from wayscope.agents.planners.spacetime.low_level import ANY_PRICE, Price, SpaceTimeAStar
from wayscope.agents.planners.whca import WHCA
from wayscope.base.parameters import Number
from wayscope.world.map import Map
from wayscope.world.resources.resource import periods_in
from wayscope.world.scorer import trap_hit_ticks

EFFORT = Number(
    "effort", "How much work goes into improving a crowd's plan, as a multiple of the usual", 1, 0, 1000, 10
)

FEW_AGENTS = 40  # for whom CBS is tried
PUZZLE_AGENTS, PUZZLE_CELLS = 3, 40  # for whom the best plan is always found

# Work is counted in expansions, and a million of them take about a third of a second.
CBS_WORK = 300_000
IMPROVING_WORK_PER_AGENT, MOST_IMPROVING_WORK = 20_000, 2_500_000
WHOLE_PLAN_WORK = 1_000_000  # for each other way to make a whole plan
TRAP_WORK = 20_000_000  # for keeping off traps, whatever the effort
JOINT_WORK = 6_000_000  # likewise, for a few agents


def plan(context: PlanningContext) -> Solution:
    makers: set[Planner] = set()

    def first_plan(group: PlanningContext) -> Solution:
        if len(group.instance) <= FEW_AGENTS:
            best = cbs.search(group, CBS_WORK, ends_jointly=_is_puzzle(group.instance))
            if best.status != "gave_up":
                makers.add(cbs.CBS)
                return best
        makers.add(lacam.LACAM)
        return lacam.search(group, for_auto=True)

    first = plan_apart(context, first_plan)
    is_cheapest = makers == {cbs.CBS}
    maker = cbs.CBS if is_cheapest else lacam.LACAM
    first, routes = replace(first, planner=maker.name), cast(list[Route], first.routes)
    if first.status != "solved" or (is_cheapest and not _hits_a_trap(context.instance, routes)):
        return first
    if context.on_first_plan:
        context.on_first_plan(first)
    try:
        improver = Improver(context, routes, "CBS" if is_cheapest else "LaCAM")
    except GaveUp:
        return first
    with suppress(GaveUp):  # the best plan so far is the answer
        improver.run(float(context.params[EFFORT.name]))
    if is_cheapest and improver.price.hits == improver.first_price.hits:
        return first
    improver.stage.add_to_trace()
    # A plan that pays to avoid a trap is no longer CBS's, and does not say so.
    return Solution([one.route for one in improver.found], planner="" if is_cheapest else maker.name)


class Improver:
    """Holds the best plan so far: the one with the fewest trap hits, and then the least weighted cost."""

    def __init__(self, context: PlanningContext, routes: Sequence[Route], maker: str) -> None:
        self.context, self.low_level = context, SpaceTimeAStar(context, may_miss=True)
        self.found = [self.low_level.priced(agent, route) for agent, route in enumerate(routes)]
        self.first_price = self.price
        self.least = total(map(self.low_level.least_price, range(len(routes))))
        self.stage = ImprovementStage(context, self.found, maker, self.least)

    @property
    def price(self) -> Price:
        return total(one.price for one in self.found)

    def run(self, effort: float) -> None:
        context, first_work = self.context, self.context.work_done
        is_routed_in_turn = False
        if self.price.hits > self.least.hits:
            is_routed_in_turn = self.try_in_turn(SpaceTimeAStar(context), TRAP_WORK, TRIES)
        elif effort and self.price > self.least:
            is_routed_in_turn = self.try_in_turn(SpaceTimeAStar(context, may_miss=True), effort * WHOLE_PLAN_WORK, 1)
        if effort and self.price > self.least and not is_routed_in_turn:
            self.try_guides(effort * WHOLE_PLAN_WORK)
        spent = min(context.work_done - first_work, 2 * effort * WHOLE_PLAN_WORK)

        search = LargeNeighbourhoodSearch(context, self.low_level, self.found, self.stage)
        search.clear_of_traps(TRAP_WORK)
        work = effort * min(IMPROVING_WORK_PER_AGENT * len(self.found), MOST_IMPROVING_WORK)
        search.run(max(work - spent / 2, work / 2), effort)
        if _is_puzzle(context.instance) and self.price > self.least:
            self.try_joint_search()

    def try_joint_search(self) -> None:
        """If it ends, the plan is the best there is."""
        ceiling = self.price.hits * FIRST_HIT + self.price.cost
        search = JointSearch(LowLevelSolver(self.context, None), range(len(self.found)), FIRST_HIT, ceiling)
        with suppress(TooLong):
            if routes := search.best_routes(JOINT_WORK):
                self._keep_if_better(self._priced(routes), "a search of where the agents all stand")

    def try_in_turn(self, low_level: SpaceTimeAStar, most_work: float, tries: int) -> bool:
        """As `hca` does. Where there is room, that beats LaCAM by far. Says whether everyone got a route."""
        made: dict[int, Replanned] = {}

        def route_of(agent: int) -> Route | None:
            made.pop(agent, None)
            work_left = int(most_work) - low_level.expanded
            found = low_level.best_route(agent, ANY_PRICE, work_left) if work_left > 0 else None
            if found is None:
                low_level.expanded += work_left if tries == 1 else 0  # with no other try, the rest need not search
                return None
            made[agent] = Replanned(agent, found, ANY_PRICE)
            return found.route

        if plan_in_turn(low_level.reservations, route_of, None, "", tries).status != "solved":
            return False
        self._keep_if_better(list(made.values()), "routing the agents in turn", low_level.by_intervals)
        return True

    def try_guides(self, most_work: float) -> None:
        if guides := guides_for(self.context, most_work):
            guided = lacam.search(self.context, True, guides, most_work)
            if guided.status == "solved":
                self._keep_if_better(self._priced(cast(list[Route], guided.routes)), "LaCAM with guide routes")

    def _priced(self, routes: Sequence[Route]) -> list[Replanned]:
        return [Replanned(agent, self.low_level.priced(agent, route)) for agent, route in enumerate(routes)]

    def _keep_if_better(self, routes: Sequence[Replanned], maker: str, by_intervals: bool = False) -> None:
        if total(one.found.price for one in routes) < self.price:
            for one in routes:
                self.found[one.agent] = one.found
            self.stage.note_plan(routes, maker, by_intervals)


def _is_puzzle(instance: Instance) -> bool:
    """Whether there are so few agents, and so few cells for each, that a search of their joint states is quick."""
    if len(instance) > PUZZLE_AGENTS:
        return False
    if instance.world.kinds.size <= PUZZLE_CELLS or not instance.world.has_grid or instance.world.level.portals:
        return instance.world.kinds.size <= PUZZLE_CELLS
    numbers = (regions_of(instance.world_of(agent)).ravel() for agent in range(len(instance)))
    return all(
        np.count_nonzero(own == own[start]) <= PUZZLE_CELLS for own, start in zip(numbers, instance.starts, strict=True)
    )


def _hits_a_trap(instance: Instance, routes: Sequence[Route]) -> bool:
    walks = (instance.world.cells(instance.until_arrival(agent, route)) for agent, route in enumerate(routes))
    return any(len(trap_hit_ticks(instance.world, walk)) for walk in walks)


def stepping_planner(planner: Planner, world: Map) -> Planner:
    """Which moves the agents a tick at a time. For `auto`: PIBT, or with traps or tolls to time, windowed HCA*."""
    if planner is not AUTO:
        return planner
    return WHCA if len(world.traps) or any(period > 1 for period in periods_in(world.resources)) else PIBT


AUTO = Planner(
    name="auto",
    title="Automatic",
    summary="CBS for a few agents. For a crowd, LaCAM, improved by planning small groups again",
    scheme="cooperative",
    guarantee=(
        "finds a plan whenever one exists, given time and memory; the least weighted cost if it reports cbs; "
        "goes out of its way to avoid traps"
    ),
    source="Sharon et al. 2015; Okumura 2023; Li et al. 2021",
    plan=plan,
    stepper=PIBT.stepper,
    parameters=(EFFORT,),
    is_recorded=True,
)
