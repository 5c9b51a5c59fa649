"""Cooperative A*: in priority order, each agent searches space and time round the routes that are reserved.

`ca` and `hca` differ only in the heuristic. The second knows the walls, and so expands far fewer states.
"""

from functools import partial

from wayscope.agents.in_turn import plan_in_turn
from wayscope.agents.job import Attempt, Job, Planner, Route
from wayscope.agents.router import Router, warm_up_router

GUARANTEE = (
    "no conflicts; each route has the fewest trap hits and then the least cost round those of higher priority, "
    "unless the traps' periods give too many states to search; may give up on a solvable map"
)


def plan(job: Job, true_distances: bool) -> Attempt:
    router = Router(job, true_distances)

    def route_of(agent: int) -> Route | None:
        found = router.best_route(agent)
        return found.route if found else None

    return plan_in_turn(router.reservations, route_of, "those of higher priority leave no way for {}")


CA = Planner(
    name="ca",
    title="Cooperative A*",
    summary="In priority order, each searches space and time round the routes before it",
    scheme="cooperative",
    guarantee=GUARANTEE,
    source="Silver 2005",
    plan=partial(plan, true_distances=False),
    warm_up=warm_up_router,
)
HCA = Planner(
    name="hca",
    title="Hierarchical CA*",
    summary="Cooperative A*, guided by the true distances to each goal",
    scheme="cooperative",
    guarantee=GUARANTEE,
    source="Silver 2005",
    plan=partial(plan, true_distances=True),
    warm_up=warm_up_router,
)
