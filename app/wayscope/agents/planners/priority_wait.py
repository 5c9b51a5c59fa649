"""MacGregor's cooperative scheme: each agent keeps its own route, and inserts waits to clear those ahead of it."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Planner, PlanningContext, Route, Solution
from wayscope.agents.graph import NOBODY, AgentGraph
from wayscope.agents.planners.prioritised import plan_in_turn
from wayscope.agents.planners.prioritised_narration import WAITING_PSEUDOCODE, TurnStage
from wayscope.agents.reservation_table import NEVER, Reservations, ReservationTable
from wayscope.base.compiled import kernel
from wayscope.world.grid import Ints

TRIES_AT_ONCE = 100_000
NO_WAY = -1


class WaitSchedule(NamedTuple):
    route: Route
    stays_until: Ints  # for each step of the route, the latest tick that has been tried there
    earliest_finish: int
    horizon: int  # after this tick, waiting changes nothing


def plan(context: PlanningContext) -> Solution:
    reservations, stage = Reservations(context), TurnStage(context, WAITING_PSEUDOCODE)
    failure = "no waiting gets {} past those of higher priority"
    return plan_in_turn(reservations, lambda agent: _with_waits(context, reservations, agent), stage, failure)


def _with_waits(context: PlanningContext, reservations: Reservations, agent: int) -> Route | None:
    route, finish = context.own_route(agent), reservations.earliest_finish(agent)
    if finish == NEVER:
        return None
    walk = WaitSchedule(route, np.zeros(len(route), np.int64), finish, reservations.horizon)
    step = 0
    while NO_WAY < step < len(route):
        step = _walk_on(context.graph, reservations.table, walk, step)
        context.checkpoint(reservations.bytes_held())
    return None if step == NO_WAY else np.repeat(route, np.diff(walk.stays_until, prepend=-1))


@kernel
def _walk_on(graph: AgentGraph, table: ReservationTable, walk: WaitSchedule, step: int) -> int:
    """Depth-first: go on if possible, or else wait, or else go back a step and wait there.

    So each wait comes as late as it can, and no other choice of waits arrives sooner. Returns the step to resume from,
    which is one past the last when the agent has arrived.
    """
    route, stays_until = walk.route, walk.stays_until
    for _ in range(TRIES_AT_ONCE):
        cell, tick = route[step], stays_until[step]
        goes_on = False
        if step == len(route) - 1:
            if tick >= walk.earliest_finish:
                return len(route)
        elif tick >= stays_until[step + 1]:  # any sooner, it would only run into a dead end that it has tried
            goes_on = table.agent_in_way(graph, cell, route[step + 1], tick) == NOBODY
        if goes_on:
            step += 1
            stays_until[step] = tick + 1
        elif tick < walk.horizon and table.visitor(cell, tick + 1) == NOBODY:
            stays_until[step] += 1
        elif (step := step - 1) == NO_WAY:
            break
    return step


PRIORITY_WAIT = Planner(
    name="priority-wait",
    title="Priority and wait",
    summary="Own routes, with waits put in beforehand to let those of higher priority pass",
    scheme="cooperative",
    guarantee="no conflicts; each keeps its own route, with the fewest waits; gives up where one must step aside",
    source="MacGregor 2009",
    plan=plan,
    is_recorded=True,
    uses_own_routes=True,
)
