"""What the agents would pay if each had the map to itself, which is a lower bound for any plan."""

from wayscope.base.compiled.clock import work_clock
from wayscope.search.algorithms.resources.multi_objective import MULTI_OBJECTIVE
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map


def least_weighted_costs(world: Map, budget: Budget) -> float | None:
    """Their sum; or None if an agent has no route, or the budget runs out.

    A dependent resource is left out, since what it takes can dwindle to nothing along a route.
    """
    total, began = 0.0, work_clock()
    for agent in world.agents:
        seen = world.as_seen_by(agent)
        if any(resource.dependent for resource in seen.resources):
            seen = seen.changed(resources=tuple(resource for resource in seen.resources if not resource.dependent))
        spent = work_clock() - began
        if spent > budget.seconds or not (seen.is_free(agent.start) and seen.is_free(agent.goal)):
            return None
        method = SolverConfig(MULTI_OBJECTIVE.name if seen.resources else None)
        result = find_route(seen, agent.start, agent.goal, method, budget.after(spent))
        if result.weighted_cost is None:
            return None
        total += result.weighted_cost
    return total
