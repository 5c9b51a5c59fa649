"""Direction maps: cells learn which way traffic flows, and moving against it costs more, so lanes form."""

from functools import partial

from wayscope.agents.context import Planner, PlanningContext, Solution
from wayscope.agents.planners.detours import Detours, blank_flow, learn
from wayscope.agents.planners.repair import PATIENCE, execute_with_repairs
from wayscope.base.parameters import Number
from wayscope.world.requirements import needs_agents_of_one_cell, needs_grid

FLOW_WEIGHT = Number(
    "flow_weight", "What a move against the flow costs extra, as a multiple of its cost", 3, 0, 100, 10
)


def plan(context: PlanningContext) -> Solution:
    """The map learns from each first route as it is planned, or nobody would know the lanes before setting off."""
    instance, graph = context.instance, context.graph
    context.checkpoint(16 * graph.cell_count)
    flow = blank_flow(instance.world.geometry, graph.cell_count, float(context.params[FLOW_WEIGHT.name]))
    detours, routes = Detours(context, flow), list(instance.starts[:, None])
    for agent in instance.order.tolist():
        route = detours.find(agent, int(instance.starts[agent]), noise=0.0)
        assert route is not None  # nobody is in the way yet, and a stranded agent's goal is its start
        learn(graph, flow, route[:-1], route[1:])
        routes[agent] = route
    return execute_with_repairs(context, routes, detours, partial(learn, graph, flow))


DIRECTION_MAP = Planner(
    name="direction-map",
    title="Direction map",
    summary="Cells learn which way traffic flows, and going against it costs more, so lanes form",
    scheme="cooperative",
    guarantee="no conflicts; may deadlock or give up where a plan exists",
    source="Jansen and Sturtevant 2008",
    plan=plan,
    requires=(partial(needs_grid, other="repair"), needs_agents_of_one_cell),
    parameters=(FLOW_WEIGHT, PATIENCE),
)
