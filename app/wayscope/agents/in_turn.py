"""Prioritised planning: each agent in turn takes a route round those before it, and reserves it."""

from collections.abc import Callable

from wayscope.agents.job import Attempt, GaveUp, Route
from wayscope.agents.reservations import Reservations
from wayscope.base.errors import some_names


def plan_in_turn(reservations: Reservations, route_of: Callable[[int], Route | None], failure: str) -> Attempt:
    """`failure` is the reason to give, with a place for the names of those for whom `route_of` finds nothing."""
    crew = reservations.job.crew
    routes: list[Route | None] = [None] * len(crew)
    try:
        for agent in crew.order.tolist():
            routes[agent] = route = route_of(agent)
            if route is not None:
                reservations.reserve(agent, route)
    except GaveUp as error:
        return Attempt(routes, "gave_up", str(error))
    if stuck := [crew.name(agent) for agent, route in enumerate(routes) if route is None]:
        return Attempt(routes, "gave_up", f"{failure.format(some_names(stuck))}: change the priorities, or use auto")
    return Attempt(routes)
