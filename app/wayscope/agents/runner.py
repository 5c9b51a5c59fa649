"""One run from end to end: check the agents, plan, execute what failed, validate, and score."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wayscope.agents.context import Attempt, GaveUp, Job, Planner, Route
from wayscope.agents.executor import execute
from wayscope.agents.instance import Crew, crew_of
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, totals
from wayscope.agents.planners import PLANNERS
from wayscope.agents.schemes import COOPERATIVE, SCHEMES, is_planned_by_plugin, planner_of
from wayscope.agents.validator import find_conflicts
from wayscope.base.compiled.clock import EXCUSED, work_clock
from wayscope.base.errors import some_names
from wayscope.search.driver import Budget
from wayscope.search.solver import DEFAULT_BUDGET
from wayscope.world.map import Map
from wayscope.world.scorer import score

OnPlan = Callable[[Plan], None]


class InvalidPlan(Exception):
    """A planner broke the rules. That is a fault in the planner, never in the input."""


def run_agents(world: Map, budget: Budget = DEFAULT_BUDGET, seed: int = 0, on_first_plan: OnPlan | None = None) -> Plan:
    """Run the map's own agents under its own scheme, planner and parameters.

    A planner that improves on its first plan gives that one to `on_first_plan`.
    """
    return run_crew(crew_of(world, world.at_goal or "auto", budget), budget, seed, on_first_plan)


def run_crew(crew: Crew, budget: Budget, seed: int, on_first_plan: OnPlan | None = None) -> Plan:
    world, planner = crew.world, planner_of(crew.world)
    job = Job(crew, {one.name: one.default for one in planner.parameters} | dict(world.params), budget, seed)
    interpreted_before = EXCUSED.interpreting

    def plan_from(attempt: Attempt) -> Plan:
        interpreting = EXCUSED.interpreting - interpreted_before
        seconds = work_clock() - job.began + interpreting
        plan = _plan_of(job, attempt, PLANNERS[attempt.planner or planner.name], seconds)
        return replace(plan, interpreted=bool(interpreting) or is_planned_by_plugin(world))

    if on_first_plan:
        job.on_first_plan = lambda first: on_first_plan(plan_from(first))
    attempt = _attempt(job, planner)
    if attempt.status != "solved" and attempt.hits is None:
        attempt = _finished_anyway(job, attempt, SCHEMES[planner.scheme].allows_conflicts)
    return plan_from(attempt)


def _attempt(job: Job, planner: Planner) -> Attempt:
    crew = job.crew
    stayers = Counter(crew.goals[~crew.leaves].tolist())
    if planner.scheme == COOPERATIVE.name and (shared := [cell for cell, count in stayers.items() if count > 1]):
        first, second = (crew.name(agent) for agent in np.flatnonzero((crew.goals == shared[0]) & ~crew.leaves)[:2])
        reason = f"'{first}' and '{second}' cannot both stay on {crew.world.cell(shared[0])}"
        return Attempt(status="no_path", reason=reason)
    try:
        return planner.plan(job)
    except GaveUp as error:
        return Attempt(status="gave_up", reason=str(error))


def _finished_anyway(job: Job, attempt: Attempt, allows_conflicts: bool) -> Attempt:
    """Agents that were given no route follow their own, so that there is something to show."""
    job.grant_grace()
    routes: list[Route] = []
    for agent, route in enumerate(attempt.routes or [None] * len(job.crew)):
        with suppress(GaveUp):
            route = job.own_route(agent) if route is None else route
        routes.append(job.crew.starts[agent : agent + 1] if route is None else route)
    if allows_conflicts:
        return replace(attempt, routes=routes)
    job.grant_grace()
    executed = execute(job, routes)
    return replace(attempt, routes=executed.routes, hits=executed.hits)


def _plan_of(job: Job, attempt: Attempt, planner: Planner, seconds: float) -> Plan:
    crew = job.crew
    hits = np.empty((0, 3), np.int64) if attempt.hits is None else attempt.hits
    hit_counts, places = np.bincount(hits[:, 1], minlength=len(crew)).tolist(), np.argsort(crew.order).tolist()
    agents = tuple(
        _agent_plan(crew, agent, route, places[agent] + 1, hit_counts[agent])
        for agent, route in enumerate(attempt.routes)
    )
    arrived = np.array([agent.arrived for agent in agents])
    if len(agents) != len(crew) or (attempt.status == "solved" and not (arrived | crew.stranded).all()):
        raise InvalidPlan(f"{planner.name} says solved, but not every agent arrives")
    tracks = Tracks([agent.path for agent in agents], crew.leaves & arrived)
    conflicts = find_conflicts(crew.world.geometry, tracks)
    if conflicts.count and not SCHEMES[planner.scheme].allows_conflicts:
        tick, first, second = conflicts.listed[0].tolist()
        raise InvalidPlan(f"{planner.name} lets '{crew.name(first)}' and '{crew.name(second)}' collide at tick {tick}")
    status = "no_path" if crew.stranded.any() else attempt.status
    reason = "; ".join(filter(None, (_stranded_words(crew), attempt.reason))) or None
    log = Log(crew.world, tracks, hits, conflicts.listed, np.flatnonzero(crew.stranded), job.work_done)
    figures = *totals(agents), conflicts.count, len(hits), 1000 * seconds
    return Plan(status, reason, planner.scheme, planner.name, *figures, agents, log)


def _agent_plan(crew: Crew, agent: int, route: Route | None, priority: int, hits: int) -> AgentPlan:
    if route is None or route[0] != crew.starts[agent]:
        raise InvalidPlan(f"the route of '{crew.name(agent)}' does not begin on its start")
    on_goal = route == crew.goals[agent]
    if crew.leaves[agent] and on_goal.any():
        route = route[: on_goal.argmax() + 1]
    elif on_goal[-1]:
        route = route[: 1 if on_goal.all() else len(route) - on_goal[::-1].argmin() + 1]
    arrived = bool(route[-1] == crew.goals[agent] and not crew.stranded[agent])
    path = crew.world.cells(route)
    scored = score(crew.world_of(agent), path)
    steps, cost = (scored.steps, scored.cost) if arrived else (None, None)
    waits = int(np.count_nonzero(route[1:] == route[:-1]))
    return AgentPlan(crew.name(agent), priority, arrived, path, steps, cost, waits, hits, scored.trap_hits)


def _stranded_words(crew: Crew) -> str:
    stranded = [crew.world.agents[agent] for agent in np.flatnonzero(crew.stranded).tolist()]
    if not stranded:
        return ""
    goals = "their goals" if len(stranded) > 1 else "its goal"
    words = f"walls cut {some_names([agent.name for agent in stranded])} off from {goals}"
    own_walls = next((agent.own_walls for agent in stranded if agent.own_walls), "")
    return f"{words}, and {own_walls}" if own_walls else words
