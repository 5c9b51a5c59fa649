"""Cooperative A*: in priority order, each agent searches space and time round the routes that are reserved.

`ca` and `hca` differ only in the heuristic. The second knows the walls, and so expands far fewer states.
"""

from functools import partial

from wayscope.agents.context import Planner, PlanningContext, Route, Solution
from wayscope.agents.planners.prioritised import plan_in_turn
from wayscope.agents.planners.prioritised_narration import CA_PSEUDOCODE, SearchedTurnStage
from wayscope.agents.planners.spacetime.low_level import SpaceTimeAStar

TRIES = 3  # one that is left no way goes first in the next, unless the map itself sets priorities
GUARANTEE = (
    "no conflicts; each route has the fewest trap hits and then the least weighted cost round those planned before it, "
    "unless the map's periods give too many states to search; may give up on a solvable map"
)


def plan(context: PlanningContext, knows_walls: bool) -> Solution:
    low_level = SpaceTimeAStar(context, knows_walls)

    def route_of(agent: int) -> Route | None:
        found = low_level.best_route(agent)
        return found.route if found else None

    tries = 1 if any(agent.priority for agent in context.instance.world.agents) else TRIES
    stage = SearchedTurnStage(context, CA_PSEUDOCODE, knows_walls)
    return plan_in_turn(low_level.reservations, route_of, stage, "those who go first leave no way for {}", tries)


CA = Planner(
    name="ca",
    title="Cooperative A*",
    aliases=("CA*",),
    summary="In priority order, each searches space and time round the routes before it",
    scheme="cooperative",
    guarantee=GUARANTEE,
    source="Silver 2005",
    is_recorded=True,
    plan=partial(plan, knows_walls=False),
)
HCA = Planner(
    name="hca",
    title="Hierarchical CA*",
    aliases=("HCA*",),
    summary="Cooperative A*, guided by the true distances to each goal",
    scheme="cooperative",
    guarantee=GUARANTEE,
    source="Silver 2005",
    is_recorded=True,
    plan=partial(plan, knows_walls=True),
)
