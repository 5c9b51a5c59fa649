"""`wayscope run`: many agents under one scheme, and who waited for whom."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from wayscope.agents.crew import AT_GOAL
from wayscope.agents.plan import AgentPlan, Plan
from wayscope.agents.planners import PLANNERS
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import SCHEMES, planner_of, with_planning
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import write_atomically
from wayscope.base.prose import counted, figure
from wayscope.base.settings import Settings
from wayscope.cli.command import DONE, UNSOLVED, Command, Report
from wayscope.cli.console import columns, table
from wayscope.cli.describing import describe_map, describe_planner_parameters, describe_settings
from wayscope.cli.flags import FILE_HELP, add_map_flags, add_parameter_flag, open_with_flags, whole_number
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.formats.loading import is_scenario, locate
from wayscope.formats.plans import plan_writer
from wayscope.formats.scenario import read_scenario
from wayscope.search.driver import Budget
from wayscope.search.method import read_assignments
from wayscope.world.map import Map

AGENTS_SHOWN = 12  # --json has them all
HEADINGS = ("agent", "priority", "steps", "cost", "waits", "hits", "trap hits")
FAILURES = {"deadlock": "Deadlock", "no_path": "No plan exists", "gave_up": "Gave up"}


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"{FILE_HELP}; or a scenario that has its map beside it")
    parser.add_argument("-o", "--output", metavar="PLAN.csv|json", help="write the plan to this file too")
    add_parameter_flag(parser, "the planner")
    add_planning_flags(parser)
    add_map_flags(parser)


def add_planning_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("agents, by default as the map has them").add_argument
    add(
        "--scen", metavar="SCEN", help="take the agents from a Moving AI scenario, with 4 moves unless --moves is given"
    )
    add("--agents", metavar="N", help="only the first N of the scenario's rows, or of the map's agents")
    add("--scheme", metavar="S", help=f"{listed(SCHEMES.names)} (default: the planner's, or cooperative)")
    add("--planner", metavar="P", help=f"{listed(PLANNERS.names)} (default: the scheme's own)")
    add("--at-goal", metavar="G", help=f"{listed(AT_GOAL)}. With auto, those who share a goal leave")


def run(flags: Namespace, settings: Settings) -> Report:
    write = None if flags.output is None else plan_writer(flags.output)
    world = world_from(flags)
    plan = answer(world, settings)
    report = report_on(world, plan)
    if write is None:
        return report
    write_atomically(flags.output, write(plan))
    return replace(report, text=f"{report.text}\n\nWrote {flags.output}.")


def world_from(flags: Namespace) -> Map:
    """The map with the agents, the scheme and the planner that the flags ask for."""
    params = read_assignments(flags.param or [])
    return with_planning(_with_agents(flags), flags.scheme, flags.planner, flags.at_goal, params)


def answer(world: Map, settings: Settings) -> Plan:
    def plan(on_progress: OnProgress) -> Plan:
        budget = replace(Budget.from_settings(settings.search), on_progress=on_progress)
        return run_agents(world, budget, settings.search.seed)

    return wait_for(plan, "Planning", "nodes")


def report_on(world: Map, plan: Plan) -> Report:
    asked = planner_of(world)
    used = [] if asked.name == plan.planner else [f"which used {plan.planner}"]
    details = [
        ("map", describe_map(world)),
        ("scheme", plan.scheme),
        ("planner", ", ".join([asked.name, *describe_settings(world.params), *used, f"{figure(plan.plan_ms)} ms"])),
        ("meetings", f"{counted(plan.conflicts, 'conflict')}, {counted(plan.hits, 'hit')}"),
    ]
    text = f"{_headline(plan)}\n{columns(details)}\n\n{_agents_table(plan.agents)}"
    return Report(text, plan.to_json(), DONE if plan.status == "solved" else UNSOLVED)


def _with_agents(flags: Namespace) -> Map:
    count = None if flags.agents is None else whole_number("--agents", flags.agents, least=1)
    file = locate(flags.file)
    if is_scenario(file):
        if flags.scen is not None:
            raise WayscopeError(f"{file} is a scenario: give the map first, as in 'wayscope run MAP --scen SCEN'")
        scenario = read_scenario(file)
        file = scenario.find_map()
    elif flags.scen is not None:
        scenario = read_scenario(flags.scen)
    else:
        world = open_with_flags(file, flags).world
        if count is not None and count > len(world.agents):
            has = f"{file} has {counted(len(world.agents), 'agent')}"
            raise WayscopeError(f"--agents asks for {count:,}, and {has}: take them from a scenario, with --scen")
        return world.changed(agents=world.agents[:count])
    world = open_with_flags(file, flags).world
    if flags.moves is None and world.moves == 8:
        world = world.changed(geometry=world.geometry.changed(moves=4))
    return world.changed(agents=scenario.agents_on(world, count or len(scenario.rows)))


def _headline(plan: Plan) -> str:
    if plan.status != "solved":
        arrivals = sum(agent.arrived for agent in plan.agents)
        return f"{FAILURES[plan.status]}: {plan.reason}. {arrivals:,} of {counted(len(plan.agents), 'agent')} arrived."
    totals = f"sum of costs {figure(plan.sum_of_costs or 0, 4)}, makespan {plan.makespan:,}"
    return f"Solved for {counted(len(plan.agents), 'agent')}: {totals}."


def _agents_table(agents: tuple[AgentPlan, ...]) -> str:
    """Of a crowd, those who did not arrive are shown before any other."""
    shown = agents if len(agents) <= AGENTS_SHOWN else sorted(agents, key=lambda one: one.arrived)[:AGENTS_SHOWN]
    rows = [(one.name, one.priority, one.steps, one.cost, one.waits, one.hits, one.trap_hits) for one in shown]
    more = f"\n  and {len(agents) - len(shown):,} more, which --json lists" if len(shown) < len(agents) else ""
    return table(HEADINGS, rows) + more


RUN = Command(
    name="run",
    summary="Move many agents at once: cooperative, non-cooperative or competitive",
    usage="FILE [--scen SCEN --agents N] [--scheme S] [--planner P] [flags]",
    add_flags=add_flags,
    run=run,
    epilogue=describe_planner_parameters,
)
