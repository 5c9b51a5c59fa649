"""`wayscope run`: many agents under one scheme, and who waited for whom."""

import logging
import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from wayscope.agents.imported_plan import MOST_FAULTS, GivenPlan, ImportedPlan, judge_plan
from wayscope.agents.instance import AT_GOAL
from wayscope.agents.plan import AgentPlan, Plan
from wayscope.agents.planners import PLANNERS
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import SCHEMES, planner_of, with_planning
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import drafting, write_atomically, writing_to
from wayscope.base.prose import counted, figure
from wayscope.base.settings import Settings
from wayscope.cli.command import DONE, UNSOLVED, Report
from wayscope.cli.console import columns, table
from wayscope.cli.describing import describe_map, describe_planner_parameters, describe_settings, describe_time
from wayscope.cli.flags import FILE_HELP, add_map_flags, whole_number
from wayscope.cli.map_files import open_with_flags
from wayscope.cli.search_flags import add_parameter_flag
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.explain.planning_table import write_planning
from wayscope.formats.loading import as_path, is_scenario, locate
from wayscope.formats.plans import plan_writer, read_plan
from wayscope.formats.scenario import read_scenario
from wayscope.search.config import read_assignments
from wayscope.search.driver import Budget
from wayscope.world.map import USUAL_TICKS, Map

AGENTS_SHOWN = FAULTS_SHOWN = 12  # --json has them all
HEADINGS = ("agent", "priority", "arrival", "cost", "waits", "blocked moves", "trap hits")
FAILURES = {"deadlock": "Deadlock", "no_path": "No plan exists", "gave_up": "Gave up"}
PLANNER_FLAGS = {"scheme": "--scheme", "planner": "--planner", "ticks": "--ticks", "param": "-p"}
SCEN_HELP = "take the agents from a Moving AI scenario. They have 4 moves, unless --moves or the map says otherwise"
PLAN_HELP = "check a plan from a file, and make none: ours, mapf-visualizer's or EECBS's"


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{FILE_HELP}; or a scenario that has its map beside it")
    parser.add_argument("-o", "--output", metavar="PLAN.csv|json", help="write the plan to this file too")
    parser.add_argument("--steps", metavar="OUT.csv", help="write a row for each step of the planning")
    add_parameter_flag(parser, "the planner")
    add_planning_flags(parser)
    add_map_flags(parser)


def add_planning_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("agents, by default as the map has them").add_argument
    add("--scen", metavar="SCEN", help=SCEN_HELP)
    add("--agents", metavar="N", help="only the first N of the scenario's rows, or of the map's agents")
    add("--scheme", metavar="S", help=f"{listed(SCHEMES.names)} (default: the planner's, or cooperative)")
    add("--planner", metavar="P", help=f"{listed(PLANNERS.names)} (default: the scheme's own)")
    add("--at-goal", metavar="G", help=f"{listed(AT_GOAL)}. With auto, those who share a goal leave")
    add("--ticks", metavar="N", help=f"the most that a run with patrols or chases lasts (default: {USUAL_TICKS})")
    add("--plan", metavar="PLAN", help=PLAN_HELP)


def run(flags: Namespace, settings: Settings) -> Report:
    write = None if flags.output is None else plan_writer(flags.output)
    outputs = _checked_outputs(flags)
    with ExitStack() as drafts:  # opened first, so that a bad name costs no planning
        steps = None if flags.steps is None else drafts.enter_context(drafting(outputs[-1]))
        world, plan = planned(flags, settings, recorded_for=None if steps is None else "--steps")
        if steps is not None:
            with writing_to(outputs[-1]):
                for note in wait_for(partial(write_planning, plan, steps), "Writing", "rows"):
                    logging.getLogger("wayscope").warning("%s: %s", outputs[-1], note)
    report = report_on(world, plan)
    if write:
        write_atomically(flags.output, write(plan))
    written = [f"Wrote {name}." for name in (flags.output, flags.steps) if name is not None]
    return replace(report, text="\n".join([report.text, "", *written])) if written else report


def _checked_outputs(flags: Namespace) -> list[Path]:
    outputs = [as_path(name) for name in (flags.output, flags.steps) if name is not None]
    if flags.steps is None:
        return outputs
    if outputs[-1].suffix.lower() != ".csv":
        raise WayscopeError(f"--steps needs a name that ends in .csv, not {outputs[-1]}")
    others = {"the map": locate(flags.file), "the plan of -o": flags.output}
    for what, other in others.items():
        if other is not None and os.path.realpath(as_path(other)) == os.path.realpath(outputs[-1]):
            raise WayscopeError(f"--steps would write over {what}, {outputs[-1]}: give another name")
    return outputs


def planned(
    flags: Namespace, settings: Settings, opened: Map | None = None, recorded_for: str | None = None
) -> tuple[Map, Plan]:
    """The map with the agents, the scheme and the planner that the flags ask for, and the plan for it.

    `recorded_for` is the flag that needs a trace of the planning, if any.
    """
    if flags.plan is None:
        params = read_assignments(flags.param or [])
        world = with_planning(
            with_agents(flags, None, opened), flags.scheme, flags.planner, flags.at_goal, params, flags.ticks
        )
        if recorded_for and world.is_live:
            raise WayscopeError(
                f"patrols and chases are planned as they go, with no steps of planning for {recorded_for}"
            )
        if recorded_for and not planner_of(world).is_recorded:
            others = listed(planner.name for planner in PLANNERS if planner.is_recorded)
            raise WayscopeError(f"{planner_of(world).name} has no steps of planning for {recorded_for}: use {others}")
        return world, answer(world, settings, record=bool(recorded_for))
    given_flags = [flag for key, flag in PLANNER_FLAGS.items() if getattr(flags, key) is not None]
    for flag in filter(None, (*given_flags, recorded_for)):
        raise WayscopeError(f"{flag} is for making a plan, and --plan checks one that is made: give only one")
    given = read_plan(flags.plan)
    world = with_planning(with_agents(flags, given, opened), at_goal=flags.at_goal)
    plan = wait_for(lambda _: _with_lower_bound(judge_plan(world, given)), "Checking", "agents")
    return plan.log.world, plan


def answer(world: Map, settings: Settings, record: bool = False) -> Plan:
    def plan(on_progress: OnProgress) -> Plan:
        budget = replace(Budget.from_settings(settings.search), on_progress=on_progress)
        return _with_lower_bound(run_agents(world, budget, settings.search.seed, record=record))

    return wait_for(plan, "Planning", "nodes")


def _with_lower_bound(plan: Plan) -> Plan:
    """Have it worked out now, while the progress is shown."""
    _ = plan.lower_bound
    return plan


def report_on(world: Map, plan: Plan) -> Report:
    details = [
        ("map", describe_map(world)),
        *_planner_rows(world, plan),
        ("meetings", f"{counted(plan.conflicts, 'conflict')}, {counted(plan.hits, 'blocked move')}"),
        *_cost_rows(world, plan),
        *(("note", note) for note in plan.notes),
    ]
    text = f"{_headline(plan)}\n{columns(details)}\n\n{_agents_table(world, plan.agents)}"
    return Report(text, plan.to_json(), DONE if plan.status == "solved" else UNSOLVED)


def with_agents(flags: Namespace, given: GivenPlan | None = None, opened: Map | None = None) -> Map:
    """The map with the agents that the flags ask for.

    With a `given` plan, a scenario gives as many rows as the plan has agents, and a map with none is left as it is.
    `opened` is the map of `flags.file`, if that has been read already.
    """
    count = None if flags.agents is None else whole_number("--agents", flags.agents, least=1)
    file = locate(flags.file)
    if is_scenario(file):
        if flags.scen is not None:
            raise WayscopeError(f"{file} is a scenario: give the map first, as in 'wayscope run MAP --scen SCEN'")
        scenario = read_scenario(file)
        file = scenario.find_map()
        opened = None
    elif flags.scen is not None:
        scenario = read_scenario(flags.scen)
    else:
        world = opened or open_with_flags(file, flags).world
        if given and not world.agents and count == len(given.paths):
            return world
        if count is not None and count > len(world.agents):
            has = f"{file} has {counted(len(world.agents), 'agent')}"
            raise WayscopeError(f"--agents asks for {count:,}, and {has}: take them from a scenario, with --scen")
        return world.changed(agents=world.agents[:count])
    world = opened or open_with_flags(file, flags).world
    rows = min(len(scenario.rows), len(given.paths)) if given else len(scenario.rows)
    return scenario.crowd_on(world, count or rows)


def _planner_rows(world: Map, plan: Plan) -> list[tuple[str, str]]:
    if isinstance(plan, ImportedPlan):
        return [("plan", f"imported from {plan.file}")]
    asked = planner_of(world)
    used = [] if asked.name == plan.planner else [f"which used {plan.planner}"]
    planner = ", ".join(
        [asked.name, *describe_settings(world.settings.params), *used, describe_time(plan.plan_ms, plan.interpreted)]
    )
    return [("scheme", plan.scheme), ("planner", planner)]


def _cost_rows(world: Map, plan: Plan) -> list[tuple[str, str]]:
    rows = [("traps", counted(plan.trap_hits, "trap hit"))] if len(world.traps) else []
    if plan.resources:
        rows.append(("spent", ", ".join(f"{name} {figure(amount, 4)}" for name, amount in plan.resources.items())))
    if plan.weighted_cost is not None and _has_weights(world):
        rows.append(("weighted cost", figure(plan.weighted_cost, 4)))
    if world.is_live:
        rows.append(("goals reached", f"{plan.goals_reached:,} in {counted(plan.log.tracks.end, 'tick')}"))
    if plan.lower_bound is not None:
        rows.append(("lower bound", f"{figure(plan.lower_bound, 4)}, if nobody were in the way"))
    return rows


def _has_weights(world: Map) -> bool:
    return bool(world.resources) or world.distance_rate != 1


def _faults(plan: ImportedPlan) -> str:
    count = counted(len(plan.faults), "fault") + (" or more" if len(plan.faults) == MOST_FAULTS else "")
    lines = [f"Invalid: the plan has {count}.", *(f"  {fault}" for fault in plan.faults[:FAULTS_SHOWN])]
    if len(plan.faults) > FAULTS_SHOWN:
        lines.append(f"  and more: --json lists up to {MOST_FAULTS}")
    if plan.hint:
        lines.append(f"Hint: {plan.hint}.")
    if plan.sum_of_costs is not None:
        lines.append(f"As it stands: {_totals(plan)}.")
    return "\n".join(lines) + "\n"


def _totals(plan: Plan) -> str:
    return f"sum of costs {figure(plan.sum_of_costs or 0, 4)}, makespan {plan.makespan:,}"


def _headline(plan: Plan) -> str:
    if isinstance(plan, ImportedPlan) and plan.faults:
        return _faults(plan)
    if plan.status != "solved":
        arrivals = sum(agent.arrived for agent in plan.agents)
        if not (
            bound_for_goals := sum(not agent.patrols for agent in plan.log.world.agents)
            or len(plan.agents) * (not plan.log.world.is_live)
        ):
            return f"{FAILURES[plan.status]}: {plan.reason}."
        return f"{FAILURES[plan.status]}: {plan.reason}. {arrivals:,} of {counted(bound_for_goals, 'agent')} arrived."
    return f"Solved for {counted(len(plan.agents), 'agent')}: {_totals(plan)}."


def _agents_table(world: Map, agents: tuple[AgentPlan, ...]) -> str:
    """If only some agents fit, those that did not arrive come first."""
    shown = agents if len(agents) <= AGENTS_SHOWN else sorted(agents, key=lambda one: one.arrived)[:AGENTS_SHOWN]
    rows: list[list[str | float | None]] = [
        [one.name, one.priority, one.steps, one.cost, one.waits, one.hits, one.trap_hits] for one in shown
    ]
    names = [resource.name for resource in world.resources]
    headings = [*HEADINGS, "weighted cost", *names] if _has_weights(world) else HEADINGS
    for row, one in zip(rows, shown if _has_weights(world) else (), strict=False):
        row += [one.weighted_cost, *map(one.resources.get, names)]
    more = f"\n  and {len(agents) - len(shown):,} more, which --json lists" if len(shown) < len(agents) else ""
    return table(headings, rows) + more


def epilogue() -> str:
    return describe_planner_parameters()
