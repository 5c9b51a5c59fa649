"""One run from end to end: check the agents, plan, execute what failed, validate, and score."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wayscope.agents.context import GaveUp, Planner, PlanningContext, Route, Solution
from wayscope.agents.executor import execute
from wayscope.agents.instance import Flags, Instance, instance_of, leavers, with_one_goal_each
from wayscope.agents.live.run import LiveRun
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, agent_plan, totals
from wayscope.agents.planners import PLANNERS
from wayscope.agents.planners.auto.auto import stepping_planner
from wayscope.agents.planners.wait import WAIT
from wayscope.agents.planning_trace import PlanningTrace
from wayscope.agents.schemes import COOPERATIVE, SCHEMES, is_planned_by_plugin, planner_of
from wayscope.agents.unused_settings import unused_settings
from wayscope.agents.validator import find_conflicts
from wayscope.base.compiled.clock import EXCUSED, work_clock
from wayscope.base.errors import WayscopeError, some_names
from wayscope.search.driver import Budget, StopReason
from wayscope.search.solver import DEFAULT_BUDGET
from wayscope.world.map import Map
from wayscope.world.scorer import score

OnPlan = Callable[[Plan], None]


class InvalidPlan(Exception):
    """A planner broke the rules. That is a fault in the planner, never in the input."""


def run_agents(
    world: Map,
    budget: Budget = DEFAULT_BUDGET,
    seed: int = 0,
    on_first_plan: OnPlan | None = None,
    record: bool = False,
) -> Plan:
    """Run the map's own agents under its own scheme, planner and parameters.

    A planner that improves on its first plan gives that one to `on_first_plan`. With `record`, the plan's log has a
    trace of the planning, if the planner makes one.
    """
    if world.is_live:
        world = with_one_goal_each(world, budget)
        return run_live(world, leavers(world.agents, world.settings.at_goal or "auto"), budget, seed)
    instance = instance_of(world, world.settings.at_goal or "auto", budget)
    return run_instance(instance, budget, seed, on_first_plan, record)


def run_live(world: Map, leaves: Flags, budget: Budget, seed: int) -> Plan:
    """Plan a tick at a time, for a map whose agents have been checked."""
    if refusal := planner_of(world).refusal(world):
        raise WayscopeError(refusal)
    planner, interpreted_before = stepping_planner(planner_of(world), world), EXCUSED.interpreting
    params = {one.name: one.default for one in planner.parameters} | dict(world.settings.params)
    try:
        plan = LiveRun(world, planner, params, leaves, budget, seed).run()
    except GaveUp as error:  # before the first tick
        raise WayscopeError(str(error)) from None
    if plan.conflicts and not SCHEMES[planner.scheme].allows_conflicts:
        raise InvalidPlan(f"{planner.name} lets agents collide at tick {plan.log.conflicts[0, 0]}")
    interpreting = EXCUSED.interpreting - interpreted_before
    interpreted, notes = bool(interpreting) or is_planned_by_plugin(world), unused_settings(world, planner)
    return replace(plan, plan_ms=plan.plan_ms + 1000 * interpreting, interpreted=interpreted, notes=notes)


def run_instance(
    instance: Instance, budget: Budget, seed: int, on_first_plan: OnPlan | None = None, record: bool = False
) -> Plan:
    world, planner = instance.world, planner_of(instance.world)
    if refusal := planner.refusal(world):
        raise WayscopeError(refusal)
    params = {one.name: one.default for one in planner.parameters} | dict(world.settings.params)
    context = PlanningContext(instance, params, budget, seed, weighs_resources=planner.scheme == COOPERATIVE.name)
    context.trace = PlanningTrace(budget.trace_memory) if record and planner.is_recorded else None
    interpreted_before = EXCUSED.interpreting

    def plan_from(solution: Solution) -> Plan:
        interpreting = EXCUSED.interpreting - interpreted_before
        seconds = work_clock() - context.began + interpreting
        plan = _plan_of(context, solution, PLANNERS[solution.planner or planner.name], seconds)
        notes = unused_settings(world, PLANNERS[plan.planner])
        return replace(plan, interpreted=bool(interpreting) or is_planned_by_plugin(world), notes=notes)

    if on_first_plan:
        context.on_first_plan = lambda first: on_first_plan(plan_from(first))
    solution = _attempt(context, planner)
    if solution.status != "solved" and solution.hits is None:
        solution = _finished_anyway(context, solution, SCHEMES[planner.scheme].allows_conflicts)
    plan = plan_from(solution)
    if plan.status == "gave_up" and plan.makespan is not None and plan.stop_reason is not StopReason.CANCELLED:
        plan = _solved_anyway(plan, planner)
    return replace(plan, log=replace(plan.log, trace=context.trace))


def _attempt(context: PlanningContext, planner: Planner) -> Solution:
    instance = context.instance
    stayers = Counter(instance.goals[~instance.leaves].tolist())
    if planner.scheme == COOPERATIVE.name and (shared := [cell for cell, count in stayers.items() if count > 1]):
        first, second = (
            instance.name(agent) for agent in np.flatnonzero((instance.goals == shared[0]) & ~instance.leaves)[:2]
        )
        reason = f"'{first}' and '{second}' cannot both stay on {instance.world.cell(shared[0])}"
        return Solution(status="no_path", reason=reason)
    try:
        return planner.plan(context)
    except GaveUp as error:
        return Solution(status="gave_up", reason=str(error), stop_reason=error.stop_reason)


def _finished_anyway(context: PlanningContext, solution: Solution, allows_conflicts: bool) -> Solution:
    """Agents that were given no route follow their own, so that there is something to show."""
    context.grant_grace()
    routes: list[Route] = []
    for agent, route in enumerate(solution.routes or [None] * len(context.instance)):
        with suppress(GaveUp):
            route = context.own_route(agent) if route is None else route
        routes.append(context.instance.starts[agent : agent + 1] if route is None else route)
    if allows_conflicts:
        return replace(solution, routes=routes)
    context.grant_grace()
    executed = execute(context, routes)
    return replace(solution, routes=executed.routes, hits=executed.hits)


def _solved_anyway(plan: Plan, planner: Planner) -> Plan:
    """Everyone arrived when the failed attempt was executed. So it is a plan, but none with the planner's guarantee."""
    if planner.scheme != COOPERATIVE.name:
        return replace(plan, status="solved", reason=None)
    note = f"{planner.title} gave up ({plan.reason}), so the agents set off anyway, and waited when they were blocked"
    return replace(plan, status="solved", reason=None, planner=WAIT.name, notes=[note], failure=plan.reason)


def _plan_of(context: PlanningContext, solution: Solution, planner: Planner, seconds: float) -> Plan:
    instance = context.instance
    hits = np.empty((0, 3), np.int64) if solution.hits is None else solution.hits
    hit_counts, places = np.bincount(hits[:, 1], minlength=len(instance)).tolist(), np.argsort(instance.order).tolist()
    agents = tuple(
        _agent_plan(instance, agent, route, places[agent] + 1, hit_counts[agent])
        for agent, route in enumerate(solution.routes)
    )
    arrived = np.array([agent.arrived for agent in agents])
    if len(agents) != len(instance) or (solution.status == "solved" and not (arrived | instance.stranded).all()):
        raise InvalidPlan(f"{planner.name} says solved, but not every agent arrives")
    tracks = Tracks([agent.path for agent in agents], instance.leaves & arrived)
    conflicts = find_conflicts(instance.world, tracks)
    if conflicts.count and not SCHEMES[planner.scheme].allows_conflicts:
        tick, first, second = conflicts.listed[0].tolist()
        raise InvalidPlan(
            f"{planner.name} lets '{instance.name(first)}' and '{instance.name(second)}' collide at tick {tick}"
        )
    status = "no_path" if instance.stranded.any() else solution.status
    reason = "; ".join(filter(None, (_stranded_words(instance), solution.reason))) or None
    stranded, budget = np.flatnonzero(instance.stranded), replace(context.budget, on_progress=None)
    log = Log(instance.world, tracks, hits, conflicts.listed, stranded, context.work_done, budget)
    figures = *totals(agents), conflicts.count, len(hits), 1000 * seconds
    return Plan(status, reason, planner.scheme, planner.name, *figures, agents, log, stop_reason=solution.stop_reason)


def _agent_plan(instance: Instance, agent: int, route: Route | None, priority: int, hits: int) -> AgentPlan:
    if route is None or route[0] != instance.starts[agent]:
        raise InvalidPlan(f"the route of '{instance.name(agent)}' does not begin on its start")
    route = instance.until_arrival(agent, route)
    arrived = bool(route[-1] == instance.goals[agent] and not instance.stranded[agent])
    path = instance.world.cells(route)
    return agent_plan(instance.name(agent), priority, arrived, path, hits, score(instance.world_of(agent), path))


def _stranded_words(instance: Instance) -> str:
    stranded = [instance.world.agents[agent] for agent in np.flatnonzero(instance.stranded).tolist()]
    if not stranded:
        return ""
    goals = "their goals" if len(stranded) > 1 else "its goal"
    obstacles = instance.world_of(int(instance.stranded.argmax())).ground.obstacles
    words = f"{obstacles} cut {some_names([agent.name for agent in stranded])} off from {goals}"
    own_walls = next((agent.own_walls for agent in stranded if agent.own_walls), "")
    return f"{words}, and {own_walls}" if own_walls else words
