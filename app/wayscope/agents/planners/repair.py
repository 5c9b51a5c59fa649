"""Local Repair A*: routes are planned as if alone, and an agent that keeps being stopped plans round the others."""

from collections.abc import Callable, Sequence

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Route, Solution
from wayscope.agents.executor import Execution
from wayscope.agents.graph import NOBODY
from wayscope.agents.instance import Flags
from wayscope.agents.live.own_routes import OwnRoutes
from wayscope.agents.live.situation import Situation, Stepper
from wayscope.agents.planners.detours import PARKED, PASSING, VACANT, Detours, blank_flow
from wayscope.agents.planners.lehmer import seeded_dice
from wayscope.base.errors import some_names
from wayscope.base.parameters import Number
from wayscope.search.best_first_task import NO_ROUTE
from wayscope.world.grid import Ints

PATIENCE = Number("patience", "How many blocked moves in a row make an agent plan again", 3, 1, 1000, 10, whole=True)
NOISE_PER_REPAIR = 0.5  # in moves
IDLE_REPAIRS = 100  # for each agent under way, since the last one arrived


def plan(context: PlanningContext) -> Solution:
    routes = [context.own_route(agent) for agent in range(len(context.instance))]
    return execute_with_repairs(context, routes, _plain_detours(context))


def execute_with_repairs(
    context: PlanningContext,
    routes: Sequence[Route],
    detours: Detours,
    on_moves: Callable[[Ints, Ints], None] | None = None,
) -> Solution:
    """`on_moves` is told after each tick where everyone was, and is."""
    execution, patience = Execution(context, routes), int(context.params[PATIENCE.name])
    repairs = np.zeros(len(routes), np.int64)
    cornered = np.zeros(len(routes), bool)  # it found no way round, and nobody has moved since
    idle_repairs = 0
    try:
        while len(going := execution.under_way):
            if cornered[going].all():
                return execution.deadlock()
            if idle_repairs > IDLE_REPAIRS * len(going):
                names = some_names([context.instance.name(agent) for agent in going.tolist()])
                raise GaveUp(f"{idle_repairs:,} repairs in a row brought nobody to a goal: {names} did not arrive")
            before = execution.here
            if execution.advance():
                cornered[:] = False
                if on_moves:
                    on_moves(before, execution.here)
            hits = execution.hits_in_a_row
            due = (hits > 0) & (hits % patience == 0) & ~cornered
            if len(execution.under_way) < len(going):
                idle_repairs = 0
            if due.any():
                idle_repairs += len(_repair(execution, detours, due, repairs, cornered))
    except GaveUp as error:
        return execution.solution("gave_up", str(error), error.stop_reason)
    return execution.solution()


def stepper(situation: Situation) -> Stepper:
    detours, patience = _plain_detours(situation.context), int(situation.context.params[PATIENCE.name])
    detours.dice = seeded_dice(situation.context.seed + situation.tick)
    repairs, cornered = np.zeros(len(situation.instance), np.int64), np.zeros(len(situation.instance), bool)

    def repair(execution: Execution) -> Ints:
        hits, bearings = execution.hits_in_a_row, situation.bearings
        repairs[execution.here == situation.instance.goals] = 0
        due, quarries = (hits > 0) & (hits % patience == 0), bearings.targets[bearings.quarries != NOBODY]
        return np.array(_repair(execution, detours, due, repairs, cornered, quarries) if due.any() else (), np.int64)

    return OwnRoutes(situation, repair=repair)


def _repair(
    execution: Execution, detours: Detours, due: Flags, repairs: Ints, cornered: Flags, chased: Ints = NO_ROUTE
) -> list[int]:
    """The lowest priority gives way first. Returns those that planned. A `chased` cell never counts as parked on."""
    here, last_first = execution.here, execution.instance.order[::-1]
    detours.mark(here, PARKED)
    detours.mark(here[execution.under_way], PASSING)
    detours.mark(chased[np.isin(chased, here)], PASSING)
    giving_way_to: dict[int, int] = {}
    planned = []
    for agent in last_first[due[last_first]].tolist():
        blocker = int(execution.blockers[agent])
        if giving_way_to.get(blocker) == agent:
            continue  # if both of a pair stepped aside, they would meet again in the next lane
        planned.append(agent)
        repairs[agent] += 1
        route = detours.find(agent, int(here[agent]), NOISE_PER_REPAIR * int(repairs[agent]))
        cornered[agent] = route is None
        if route is not None:
            execution.reroute(agent, route)
            giving_way_to[agent] = blocker
    detours.mark(here, VACANT)
    return planned


def _plain_detours(context: PlanningContext) -> Detours:
    return Detours(context, blank_flow(context.instance.world.geometry, cells=0, weight=0))


REPAIR = Planner(
    name="repair",
    title="Repair",
    aliases=("LRA*",),
    summary="Own routes. Whoever is stopped a few times in a row plans round the others",
    scheme="competitive",
    guarantee="no conflicts; may deadlock or give up where a plan exists",
    source="Local Repair A*: Stout 1996, Silver 2005",
    plan=plan,
    stepper=stepper,
    parameters=(PATIENCE,),
    uses_own_routes=True,
)
