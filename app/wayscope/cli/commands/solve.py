"""`wayscope solve`: one search, and its figures."""

import logging
import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from wayscope.api import SolveRequest
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import drafting, is_file, writing_to
from wayscope.base.prose import counted, figure
from wayscope.base.settings import Settings
from wayscope.cli.command import DONE, UNSOLVED, Report
from wayscope.cli.console import columns
from wayscope.cli.describing import describe_agent, describe_map, describe_method, describe_parameters, describe_time
from wayscope.cli.flags import FILE_HELP, add_map_flags
from wayscope.cli.map_files import open_with_flags
from wayscope.cli.search_flags import add_route_flags, add_search_flags, question_from
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.explain.steps_table import write_steps
from wayscope.formats.loading import as_path
from wayscope.formats.posthoc import POSTHOC, write_posthoc
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.driver import Budget
from wayscope.search.result import Result
from wayscope.world.graphs.network import as_typed
from wayscope.world.grid import Ints
from wayscope.world.map import Map

CELLS_SHOWN = 12  # of a long route; --json has them all
ROUTES_SHOWN = 12  # of a large front, likewise
EXTENSIONS = {"steps": ".csv", "trace": POSTHOC.writes[0]}  # of the file that each flag writes


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("--steps", metavar="OUT.csv", help="write a worked exercise, with a row for each expansion")
    parser.add_argument("--trace", metavar="OUT.trace.json", help="write the search as a trace for Posthoc")
    parser.add_argument("--closest", action="store_true", help="if the goal cannot be reached, go as near as can be")
    add_route_flags(parser)
    add_search_flags(parser)
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    opened = open_with_flags(flags.file, flags)
    question = replace(question_from(opened.world, flags), closest=flags.closest)
    if outputs := {flag: as_path(name) for flag in EXTENSIONS if (name := getattr(flags, flag)) is not None}:
        if "trace" in outputs:
            question.world.check_is_grid("a Posthoc trace")
        _check_outputs(outputs, opened.path)
        return _solve_and_write(question, settings, outputs)
    return report_on(question, answer(question, settings))


def _check_outputs(outputs: dict[str, Path], source: Path) -> None:
    for flag, path in outputs.items():
        if is_file(path) and is_file(source) and path.samefile(source):
            raise WayscopeError(f"--{flag} would write over the map, {path}: give another name")
        if not path.name.lower().endswith(EXTENSIONS[flag]):
            raise WayscopeError(f"--{flag} needs a name that ends in {EXTENSIONS[flag]}, not {path}")
    if len({os.path.realpath(path) for path in outputs.values()}) < len(outputs):
        raise WayscopeError(f"--steps and --trace both lead to {outputs['steps']}: give each its own file")


def _solve_and_write(question: SolveRequest, settings: Settings, outputs: dict[str, Path]) -> Report:
    world = question.world
    with ExitStack() as drafts:  # opened first, so that a bad name costs no search
        files = {flag: drafts.enter_context(drafting(path)) for flag, path in outputs.items()}
        result = answer(question, settings, record=True)
        if (trace := result.trace) is None:
            raise WayscopeError(f"there is nothing to write: {result.reason or 'the search recorded nothing'}")
        ends = question.ends(result)
        for flag, file in files.items():
            with writing_to(outputs[flag]):
                if flag == "steps":
                    notes = wait_for(partial(write_steps, file, trace), "Writing", "rows")
                else:
                    notes = wait_for(partial(write_posthoc, file, world, ends, result, trace), "Writing", "events")
            if result.retried:
                notes.append("it is the second search, with a full heap")
            for note in notes:
                logging.getLogger("wayscope").warning("%s: %s", outputs[flag], note)
    report = report_on(question, result)
    return replace(report, text="\n".join([report.text, *(f"Wrote {path}" for path in outputs.values())]))


def answer(question: SolveRequest, settings: Settings, record: bool = False) -> Result:
    def search(on_progress: OnProgress) -> Result:
        budget = replace(Budget.from_settings(settings.search), on_progress=on_progress)
        return question.answer(budget, record, settings.search.seed)

    return wait_for(search, "Searching", "expanded")


def report_on(question: SolveRequest, result: Result) -> Report:
    rows = [("map", describe_map(question.world)), *describe_agent(question.agent)]
    rows += describe_method(
        question.method, question.world, question.ends(result)[1] if question.world.network else None
    )
    if result.cost is None:
        headline = f"{'No route' if result.status == 'no_path' else 'Gave up'}: {result.reason}."
    else:
        promise = "optimal" if result.optimal else "not guaranteed optimal"
        algorithm = ALGORITHMS[result.algorithm]
        if result.optimal and not algorithm.minimises_cost:
            promise = "optimal by its own measure"
            rows.append(("guarantee", algorithm.guarantee))
        headline = f"Found a route of cost {figure(result.cost, 4)} in {counted(result.steps or 0, 'move')}: {promise}."
        if result.status == "partial":
            headline = f"Found only a partial route, of cost {figure(result.cost, 4)}: {result.reason}."
        rows.append(("route", _shortened(question.world, result.path)))
        if len(question.world.traps):
            rows.append(("trap hits", f"{result.trap_hits:,}"))
        if question.world.resources:
            rows += _spending_rows(result)
    if result.front and question.world.resources:
        rows += _front_rows(result.front, bool(len(question.world.traps)))
    effort = f"{result.expanded:,} expanded, {result.generated:,} generated, at most {result.max_open:,} open"
    effort += "" if result.scanned is None else f", {result.scanned:,} cells scanned"
    rows += [("search", f"{effort}, {describe_time(result.search_ms, result.interpreted)}"), *_open_list_rows(result)]
    return Report(f"{headline}\n{columns(rows)}", result.to_json(), DONE if result.status == "found" else UNSOLVED)


def _open_list_rows(result: Result) -> list[tuple[str, str]]:
    rows = []
    if result.discarded:
        retry = "; it became empty, so the search was done again with a full heap" if result.retried else ""
        rows.append(("thrown away", counted(result.discarded, "cell") + retry))
    if result.operation_counts:
        counts = [f"{count:,} {name.replace('_', ' ')}" for name, count in result.operation_counts.items()]
        is_sum_of_all = result.operations == sum(result.operation_counts.values())  # as a plug-in's own counts are
        summed = len(counts) if is_sum_of_all else 2  # an open list's are its comparisons and moves
        rows.append(("operations", f"{result.operations:,}: {listed(counts[:summed], 'and')}"))
        rows += [("", ", ".join(counts[summed:]))] if counts[summed:] else []
    return rows


def _spending_rows(result: Result) -> list[tuple[str, str]]:
    return [
        ("spends", ", ".join(f"{name} {figure(amount, 4)}" for name, amount in result.resources.items())),
        ("weighted cost", figure(result.weighted_cost or 0, 4)),
        ("risk", f"{figure(100 * (result.risk or 0))}%"),
    ]


def _front_rows(front: list[Result], has_traps: bool) -> list[tuple[str, str]]:
    count = counted(len(front), "non-dominated route")
    rows = [("front", f"{count}; the first {ROUTES_SHOWN}:" if len(front) > ROUTES_SHOWN else count)]
    for one in front[:ROUTES_SHOWN]:
        paid = {"cost": one.cost or 0, **one.resources} | ({"trap hits": one.trap_hits or 0} if has_traps else {})
        rows.append(("", ", ".join(f"{name} {figure(amount, 4)}" for name, amount in paid.items())))
    return rows


def _shortened(world: Map, path: Ints) -> str:
    def spelled(cells: Ints) -> str:
        return (", " if world.network else " ").join(as_typed(world.geometry.cell_at(x, y)) for x, y in cells.tolist())

    half = CELLS_SHOWN // 2
    return spelled(path) if len(path) <= CELLS_SHOWN else f"{spelled(path[:half])} ... {spelled(path[-half:])}"


def epilogue() -> str:
    return describe_parameters()
