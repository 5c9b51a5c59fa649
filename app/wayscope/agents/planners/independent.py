"""Non-cooperative: every agent follows its own route, and passes through the others."""

from functools import partial

from wayscope.agents.context import Planner, PlanningContext, Solution
from wayscope.agents.live.own_routes import OwnRoutes


def plan(context: PlanningContext) -> Solution:
    return Solution([context.own_route(agent) for agent in range(len(context.instance))])


INDEPENDENT = Planner(
    name="independent",
    title="Independent",
    summary="Own routes. Conflicts are counted, not avoided",
    scheme="non-cooperative",
    guarantee="each route is as good as its own algorithm makes it",
    source="MacGregor 2009",
    plan=plan,
    stepper=partial(OwnRoutes, allows_conflicts=True),
    requires=(),
    uses_own_routes=True,
    ignores_priority="lets the agents pass through each other",
)
