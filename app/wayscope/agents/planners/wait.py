"""The plainest competitive planner: each plans as if alone, and an agent that is blocked waits and tries again."""

from wayscope.agents.context import Planner, PlanningContext, Solution
from wayscope.agents.executor import execute
from wayscope.agents.live.own_routes import OwnRoutes


def plan(context: PlanningContext) -> Solution:
    return execute(context, [context.own_route(agent) for agent in range(len(context.instance))])


WAIT = Planner(
    name="wait",
    title="Wait",
    summary="Own routes. Whoever is stopped waits, so two that meet head-on are stuck",
    scheme="competitive",
    guarantee="no conflicts; may deadlock",
    source="MacGregor 2009",
    plan=plan,
    stepper=OwnRoutes,
    uses_own_routes=True,
)
