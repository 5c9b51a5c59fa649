"""Making one run, and turning what came of it into a row."""

import threading
import tracemalloc
from collections.abc import Callable
from dataclasses import replace

from wayscope.agents.context import PLANNING_SHARE
from wayscope.agents.plan import Plan
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import planner_of
from wayscope.base.compiled.clock import EXCUSED
from wayscope.base.compiled.tiers import COMPILED, using_tier
from wayscope.base.errors import PluginError, WayscopeError
from wayscope.base.version import __version__
from wayscope.lab.run.cases import AGENTS, RACE, SEARCH, Case
from wayscope.lab.run.schedule import Run
from wayscope.lab.run.staging import staged
from wayscope.lab.spec.measures import FAILED, REFUSED, Row
from wayscope.races.line_up import line_up
from wayscope.races.race import THINK_RATE, run_race
from wayscope.search.config import algorithm_of
from wayscope.search.driver import Budget, StopReason
from wayscope.search.goals import aimed
from wayscope.search.node_pool import POOL
from wayscope.search.result import Result
from wayscope.search.solver import find_route, least_cost
from wayscope.world.agent import Agent
from wayscope.world.graphs.network import as_typed
from wayscope.world.map import Map

MOST_TRIES = 3
MS_DECIMALS = 4
AGENTS_LISTED = 12
RENAMED_COUNTS = {"moves": "element_moves", "discards": "discarded"}


def measure(run: Run, cancel: threading.Event | None = None) -> Row:
    """Make a run and return its row, which records any error. If a kernel was compiled or loaded, it is repeated."""
    case = run.case
    budget = Budget(case.number("time_limit", 0), cancel=cancel)
    try:
        for _ in range(MOST_TRIES):
            before = EXCUSED.compiling
            with using_tier(COMPILED):
                measures = MEASURERS[case.kind](case, staged(run), budget)
            if EXCUSED.compiling == before:
                break
        if case.settings.get("memory") and not case.plugins:
            measures["peak_kb"] = _peak_kilobytes(case, staged(run), budget)
    except PluginError as error:
        return without_result(run, FAILED, str(error))
    except WayscopeError as error:
        return without_result(run, REFUSED, str(error))
    except Exception as error:
        return without_result(run, FAILED, f"{type(error).__name__}: {error}")
    return run.row({**measures, "version": __version__})


def _peak_kilobytes(case: Case, world: Map, budget: Budget) -> int:
    """The most that is allocated at once by a second run, which begins with nothing kept from any other."""
    world = replace(world, ground=replace(world.ground))
    agent = world.agents[0]
    POOL.release()
    tracemalloc.start()
    try:
        with using_tier(COMPILED):
            if case.kind == AGENTS:
                run_agents(world, budget, case.seed)
            else:
                one = line_up(world)[(case.racer or 1) - 1] if case.kind == RACE else None
                seen, ends = (one.world, one) if one else (world.as_seen_by(agent), aimed(agent, world, budget))
                find_route(seen, ends.start, ends.goal, ends.method, budget, seed=case.seed)
        return tracemalloc.get_traced_memory()[1] // 1024
    finally:
        tracemalloc.stop()


def without_result(run: Run, status: str, reason: str) -> Row:
    success = None if status == REFUSED else False  # a run that was refused has not failed
    told: Row = {"status": status, "reason": reason, "success": success, "stopped_by_clock": False}
    return run.row(told | {"version": __version__})


def _of_search(case: Case, world: Map, budget: Budget) -> Row:
    agent = world.agents[0]
    world = world.as_seen_by(agent)
    agent = aimed(agent, world, budget)
    result = find_route(world, agent.start, agent.goal, agent.method, budget, seed=case.seed)
    row = _of_result(result, agent)
    if result.cost is not None:
        is_cheapest = result.optimal and algorithm_of(agent.method).minimises_cost
        least = result.cost if is_cheapest else least_cost(world, agent.start, agent.goal).cost
        row["excess"] = None if least is None else round(result.cost / least - 1, 6) + 0.0 if least else 0.0
    if (counts := result.operation_counts) and not algorithm_of(agent.method).plugin:
        row |= {RENAMED_COUNTS.get(name, name): count for name, count in counts.items()}
        row["operations_with_scans"] = (result.operations or 0) + counts["membership_scans"]
    return row


def _of_result(result: Result, agent: Agent) -> Row:
    shared = ("optimal", "cost", "steps", "trap_hits", "weighted_cost", "risk", "expanded", "generated", "max_open")
    return {
        **_of_ending(result, result.status == "found"),
        **{name: getattr(result, name) for name in (*shared, "operations", "discarded", "retried", "scanned")},
        "start": as_typed(agent.start),
        "goal": as_typed(agent.goal),
        "time_ms": round(result.search_ms, MS_DECIMALS),
        "expanded_with_build": result.expanded + result.build_expanded,
        "first_resource": next(iter(result.resources.values()), None),
    }


def _of_agents(case: Case, world: Map, budget: Budget) -> Row:
    # A copy has an empty cache, so no planner gains from the tables that the one before it made.
    plan = run_agents(replace(world, ground=replace(world.ground)), budget, case.seed)
    steps, expanded = [agent.steps for agent in plan.agents], plan.log.expanded
    row = _of_ending(plan, plan.status == "solved")
    if plan.failure:  # a study judges the planner, and not the luck of agents that set off without its plan
        row |= {"status": "gave_up", "reason": plan.failure, "success": False}
    # A planner that is improving its plan when time runs out still has one to give.
    row["stopped_by_clock"] = row["stopped_by_clock"] or plan.plan_ms >= 1000 * PLANNING_SHARE * budget.seconds
    arrivals = [tick for tick, agent in zip(steps, world.agents, strict=True) if not agent.patrols]
    if arrivals and None not in arrivals:
        row["steps"] = walking = sum(filter(None, arrivals)) / len(arrivals)
        row["finish"] = expanded / len(steps) / case.number(THINK_RATE.name, THINK_RATE.default) + walking
    if len(steps) <= AGENTS_LISTED:
        row["agent_steps"] = ", ".join("none" if one is None else str(one) for one in steps)
    return row | {
        **{
            name: getattr(plan, name)
            for name in ("sum_of_costs", "makespan", "hits", "conflicts", "trap_hits", "goals_reached")
        },
        "planner_used": planner_of(world).name if plan.failure else plan.planner,
        "time_ms": round(plan.plan_ms, MS_DECIMALS),
        "expanded": expanded,
        "weighted_cost": plan.weighted_cost,
        "first_resource": next(iter(plan.resources.values()), None),
    }


def _of_racer(case: Case, world: Map, budget: Budget) -> Row:
    race = run_race(world, budget=budget, seed=case.seed)
    index = (case.racer or 1) - 1
    racer = race.line_up[index]
    return _of_result(racer.result, world.agents[index]) | {
        "stopped_by_clock": any(_ran_out(one.result) for one in race.racers),  # a rival's time decides its place
        **{name: getattr(racer, name) for name in ("place", "finish", "thinking")},
    }


def _of_ending(answer: Result | Plan, success: bool) -> Row:
    return {"status": answer.status, "reason": answer.reason, "success": success, "stopped_by_clock": _ran_out(answer)}


def _ran_out(answer: Result | Plan) -> bool:
    return answer.stop_reason is StopReason.TIME_LIMIT


MEASURERS: dict[str, Callable[[Case, Map, Budget], Row]] = {SEARCH: _of_search, AGENTS: _of_agents, RACE: _of_racer}
