"""Non-cooperative: every agent follows its own route, and passes through the others."""

from wayscope.agents.context import Attempt, Job, Planner


def plan(job: Job) -> Attempt:
    return Attempt([job.own_route(agent) for agent in range(len(job.crew))])


INDEPENDENT = Planner(
    name="independent",
    title="Independent",
    summary="Own routes. Conflicts are counted, not avoided",
    scheme="non-cooperative",
    guarantee="each route is as good as its own algorithm makes it",
    source="MacGregor 2009",
    plan=plan,
    uses_own_routes=True,
)
