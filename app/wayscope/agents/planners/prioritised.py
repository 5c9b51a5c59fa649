"""Prioritised planning: each agent in turn takes a route round those before it, and reserves it."""

from collections.abc import Callable

from wayscope.agents.context import GaveUp, Route, Solution
from wayscope.agents.planners.prioritised_narration import TurnStage
from wayscope.agents.reservation_table import Reservations
from wayscope.base.errors import some_names


def plan_in_turn(
    reservations: Reservations,
    route_of: Callable[[int], Route | None],
    stage: TurnStage | None,
    failure: str,
    tries: int = 1,
) -> Solution:
    """In each further try, those for whom `route_of` found nothing go first. `failure` has a place for their names."""
    instance = reservations.context.instance
    order: list[int] = instance.order.tolist()
    routes: dict[int, Route] = {}
    try:
        for _ in range(tries):
            while routes:
                reservations.release(*routes.popitem())
            reservations.horizon = 0
            if stage is not None:
                stage.begin_round()
            for agent in order:
                route = route_of(agent)
                if stage is not None:
                    stage.note_turn(reservations, agent, route)
                if route is not None:
                    reservations.reserve(agent, route)
                    routes[agent] = route
            if not (stuck := [agent for agent in order if agent not in routes]):
                return Solution([routes[agent] for agent in range(len(instance))])
            order = stuck + list(routes)
        names = some_names([instance.name(agent) for agent in stuck])
        raise GaveUp(f"{failure.format(names)}: change the priorities, or use auto")
    except GaveUp as error:
        so_far = [routes.get(agent) for agent in range(len(instance))]
        return Solution(so_far, "gave_up", str(error), stop_reason=error.stop_reason)
