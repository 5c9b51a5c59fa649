"""`wayscope check`: run a Moving AI scenario, and compare each cost with its published length."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, figure
from wayscope.base.settings import Settings
from wayscope.checking import Mismatch, ScenarioCheck, check_rows
from wayscope.cli.command import DONE, UNSOLVED, Report
from wayscope.cli.console import columns
from wayscope.cli.describing import describe_map, describe_method, describe_parameters
from wayscope.cli.flags import add_map_flags, whole_number
from wayscope.cli.map_files import open_with_flags
from wayscope.cli.search_flags import add_search_flags, method_from_flags
from wayscope.cli.waiting import wait_for
from wayscope.formats.loading import is_scenario, locate
from wayscope.formats.scenario import Scenario, read_scenario, scenario_beside
from wayscope.search.batch import JOBS
from wayscope.search.driver import Budget
from wayscope.world.grid import movement_of
from wayscope.world.map import Map

MISMATCHES_SHOWN = 10  # --json has them all


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="MAP", help="a map, or a scenario that has its map beside it")
    parser.add_argument("scenario", metavar="SCEN", nargs="?", help="a Moving AI scenario (default: MAP.scen)")
    parser.add_argument("--limit", metavar="N", help="check only the first N rows")
    parser.add_argument("--jobs", metavar="N", help="search in N threads (default: one for each core)")
    add_search_flags(parser)
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    limit = None if flags.limit is None else whole_number("--limit", flags.limit, least=1)
    jobs = None if flags.jobs is None else int(JOBS.read(flags.jobs))
    method = method_from_flags(flags)
    world, scenario = _map_and_scenario(flags)
    scenario.check_against(world, limit)
    rows = scenario.rows[:limit]
    budget = Budget.from_settings(settings.search)
    check = partial(check_rows, world, rows, method, budget, settings.search.seed, jobs=jobs)
    verdict = wait_for(check, "Checking", "rows", total=len(rows))
    details = [
        ("map", describe_map(world)),
        *describe_method(method, world),
        ("search", f"{verdict.expanded:,} expanded, {figure(verdict.search_ms)} ms"),
        *((f"line {one.line}", _explained(one)) for one in verdict.mismatches[:MISMATCHES_SHOWN]),
    ]
    if len(verdict.mismatches) > MISMATCHES_SHOWN:
        details.append(("...", f"and {len(verdict.mismatches) - MISMATCHES_SHOWN:,} more, which --json lists"))
    text = f"{_headline(verdict, scenario)}\n{columns(details)}"
    data = asdict(verdict) | {"movement": movement_of(world.geometry)}
    return Report(text, data, UNSOLVED if verdict.mismatches else DONE)


def _map_and_scenario(flags: Namespace) -> tuple[Map, Scenario]:
    first = locate(flags.file)
    second = flags.scenario
    if is_scenario(first):
        if second is not None:
            raise WayscopeError(f"{first} is a scenario: give the map first, as in 'wayscope check MAP SCEN'")
        scenario = read_scenario(first)
        return open_with_flags(scenario.find_map(), flags).world, scenario
    return open_with_flags(first, flags).world, read_scenario(_scenario_beside(first) if second is None else second)


def _scenario_beside(file: Path) -> Path:
    if beside := scenario_beside(file):
        return beside
    raise WayscopeError(f"there is no {file}.scen: name the scenario too, as in 'wayscope check MAP SCEN'")


def _headline(verdict: ScenarioCheck, scenario: Scenario) -> str:
    count = len(verdict.mismatches)
    finding = "no mismatch" if count == 0 else "1 mismatch" if count == 1 else f"{count:,} mismatches"
    return f"Checked {counted(verdict.rows, 'row')} of {scenario.path.name}: {finding}."


def _explained(mismatch: Mismatch) -> str:
    def length(cost: float | None) -> str:
        return "no route" if cost is None else figure(cost, 8)

    got = f"gave up: {mismatch.reason}" if mismatch.status == "gave_up" else f"found {length(mismatch.cost)}"
    return f"{mismatch.start} to {mismatch.goal}: expected {length(mismatch.expected)}, {got}"


def epilogue() -> str:
    return describe_parameters()
