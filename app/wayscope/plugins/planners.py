"""A plug-in's planner as an entry of the registry. Its plan is checked before anything else sees it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Solution
from wayscope.agents.executor import execute
from wayscope.agents.imported_plan import GivenPlan, conflict_fault
from wayscope.agents.instance import Instance
from wayscope.agents.plan import Tracks
from wayscope.agents.schemes import COMPETITIVE, COOPERATIVE
from wayscope.agents.validator import find_conflicts
from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import PluginError
from wayscope.base.parameters import Parameter
from wayscope.plugins.algorithms import wrong_move
from wayscope.plugins.entries import GUARANTEE, arguments_for, naming
from wayscope.plugins.host import host_for
from wayscope.plugins.messages import Declared, Plugin, Request
from wayscope.world.graphs.network import as_given
from wayscope.world.grid import Ints
from wayscope.world.requirements import needs_agents_of_one_cell


def planner_entry(plugin: Plugin, declared: Declared, former: tuple[Parameter, ...]) -> Planner:
    return Planner(
        **naming(plugin, declared),
        requires=(needs_agents_of_one_cell,),
        scheme=declared.scheme,
        guarantee=GUARANTEE,
        source=plugin.name,
        plan=partial(_plan, plugin, declared),
        parameters=declared.parameters,
        former_parameters=former,
        uses_own_routes=True,
    )


def _plan(plugin: Plugin, declared: Declared, context: PlanningContext) -> Solution:
    instance = context.instance
    world = context.instance.world
    order = context.instance.order.tolist()
    agents = [
        (
            instance.name(i),
            as_given(world.cell(instance.starts[i])),
            as_given(world.cell(instance.goals[i])),
            bool(instance.leaves[i]),
        )
        for i in order
    ]
    views = [instance.views[instance.view_of[agent]] for agent in order]
    params = arguments_for(plugin, declared, context.params)
    call = Request(declared.kind, declared.name, (world, agents, views), params, seed=context.seed)
    asked_at = work_clock()
    with host_for(plugin) as host:
        context.began += work_clock() - asked_at  # starting a process is not part of the plan's time
        budget = replace(context.budget, on_progress=None).after(work_clock() - context.began)
        reply = host.call(
            call, budget, declared.place, lambda at: world.geometry.spelled(world.cells(context.own_route(order[at])))
        )
    if reply.fault:
        raise PluginError(reply.fault, reply.traceback)
    if reply.value is None:
        raise GaveUp(reply.stopped or f"the plug-in '{declared.name}' returned no plan", reply.stop_reason)
    paths = [_until_gone(instance, agent, reply.value[at]) for agent, at in enumerate(np.argsort(order).tolist())]
    if wrong := _wrong_route(instance, paths) or (declared.scheme == COOPERATIVE.name and _conflict(instance, paths)):
        raise PluginError(f"{declared.place}: the plan of '{declared.name}' is illegal: {wrong}")
    routes = [path @ np.array([1, world.width]) for path in paths]
    return execute(context, routes) if declared.scheme == COMPETITIVE.name else Solution(routes)


def _until_gone(instance: Instance, agent: int, path: Ints) -> Ints:
    """Cut the path at its first arrival, if the agent leaves the map at its goal."""
    on_goal = (path == instance.world.cell(instance.goals[agent])).all(axis=1)
    return path[: on_goal.argmax() + 1] if instance.leaves[agent] and on_goal.any() else path


def _wrong_route(instance: Instance, paths: list[Ints]) -> str:
    for agent, path in enumerate(paths):
        ends = instance.world.cell(instance.starts[agent]), instance.world.cell(instance.goals[agent])
        if wrong := wrong_move(instance.world_of(agent), path, *ends):
            return f"for '{instance.name(agent)}', {wrong}"
    return ""


def _conflict(instance: Instance, paths: list[Ints]) -> str:
    tracks = Tracks(paths, instance.leaves)
    conflicts = find_conflicts(instance.world, tracks)
    if not conflicts.count:
        return ""
    fault = conflict_fault(
        instance.world, GivenPlan(Path(), paths, lambda *_: 0), tracks, *conflicts.listed[0].tolist()
    )
    return f"at tick {fault.tick:,}, {fault.message}"
