"""`wayscope study`: run an experiment into a folder, or go on with one that was begun there."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.prose import counted
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.console import columns
from wayscope.cli.flags import add_map_flags, map_keywords
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.formats.loading import as_path
from wayscope.lab.measures import Row
from wayscope.lab.reading import BUNDLED_ORDER, IMPORTING, load_study, whole_path
from wayscope.lab.results import RESULTS
from wayscope.lab.running import Finished, Watcher, run_study
from wayscope.lab.schedule import schedule_of
from wayscope.lab.study import MapEntry, Setting, Study
from wayscope.lab.vocabulary import GEOMETRY, readers


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", metavar="NAME|FILE", help=f"a study's YAML file, or a bundled one: {listed(BUNDLED_ORDER)}")
    add("-o", "--output", metavar="DIR", required=True, help="the folder for the results, the charts and the report")
    add("--quick", action="store_true", help="run a small form of the study")
    add("--map", metavar="FILE", action="append", help="use this map, with its .scen if it has one; may be repeated")
    add_map_flags(parser)


def run(flags: Namespace, settings: Settings) -> Report:
    schedule, folder = schedule_of(_study_from(flags, settings)), as_path(flags.output)

    def work(on_progress: OnProgress) -> Finished:
        done = 0

        def count(_: Row) -> None:
            nonlocal done
            on_progress(done := done + 1)

        return run_study(schedule, folder, None, Watcher(on_kept=count, on_made=count))

    finished = wait_for(work, "Running", "runs", total=len(schedule))
    return _report(finished, folder)


def _study_from(flags: Namespace, settings: Settings) -> Study:
    """A study gives the same rows for everyone, so only flags change it, and the user's config does not."""
    study = load_study(flags.study)
    study = study.quick if flags.quick and study.quick else study
    said = {name: value for name, value in map_keywords(flags).items() if value is not None}
    importing = {name: tuple(one) if isinstance(one, list) else one for name, one in said.items() if name in IMPORTING}
    if importing and not flags.map:
        raise WayscopeError(f"--{next(iter(importing))} says how to read a file: give the file to --map")
    if flags.map:
        study = study.on_maps(tuple(MapEntry(whole_path(file, Path()), importing=importing) for file in flags.map))
    changes: dict[str, Setting] = {name: readers()[name](said[name]) for name in GEOMETRY if name in said}
    if flags.time_limit is not None:
        changes["time_limit"] = settings.search.time_limit
    return replace(study.with_settings(changes), seed=study.seed if flags.seed is None else settings.search.seed)


def _report(finished: Finished, folder: Path) -> Report:
    summary, kept = finished.summary, finished.summary.rows - finished.made
    statuses = ", ".join(f"{count:,} {status}" for status, count in summary.statuses.most_common())
    details = [("rows", statuses), ("results", str(folder / RESULTS))]
    text = f"{summary.study.name}: {counted(summary.rows, 'run')}" + f", {kept:,} of them kept from before" * bool(kept)
    data = {
        "study": summary.study.name,
        "rows": summary.rows,
        "made": finished.made,
        "statuses": dict(summary.statuses),
        "stopped_by_clock": summary.stopped_by_clock,
        "results": str(folder / RESULTS),
    }
    return Report(f"{text}.\n{columns(details)}", data)


STUDY = Command(
    name="study",
    summary="Run an experiment, and write its results, charts and report",
    usage="NAME|FILE -o DIR [flags]",
    add_flags=add_flags,
    run=run,
)
