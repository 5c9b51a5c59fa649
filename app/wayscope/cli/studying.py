"""The work of `wayscope study`: choose the workers, show progress, and summarise the results."""

import math
import os
import time
from argparse import Namespace
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.base.settings import Settings
from wayscope.cli.command import DONE, UNSOLVED, Report
from wayscope.cli.console import columns, complain
from wayscope.cli.flags import map_keywords, whole_number
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.formats.loading import as_path
from wayscope.lab.report.endings import Endings
from wayscope.lab.report.gaps import gaps_in
from wayscope.lab.report.page import Written, write_figures, write_report
from wayscope.lab.run.cluster import dask_cluster
from wayscope.lab.run.pool import local_pool
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.running import Finished, Watcher, Workforce, run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.measures import FAILED, REFUSED
from wayscope.lab.spec.reading import load_study, whole_path
from wayscope.lab.spec.study import IMPORTING, MapEntry, Setting, Study
from wayscope.lab.spec.vocabulary import GEOMETRY, readers


def run_study_command(flags: Namespace, settings: Settings) -> Report:
    workers = _workers_from(flags)
    folder = as_path(flags.output)
    schedule = schedule_of(_study_from(flags, settings))
    pace = _Pace(len(schedule))

    def work(on_progress: OnProgress) -> tuple[Finished, Written]:
        watcher = Watcher(
            on_kept=lambda _: on_progress(pace.count(is_made=False)),
            on_made=lambda _: on_progress(pace.count(is_made=True)),
        )
        finished = run_study(schedule, folder, workers, watcher)
        if flags.figures is not None:
            write_figures(finished.summary, as_path(flags.figures))
        return finished, write_report(schedule, finished.summary, folder)

    try:
        finished, written = wait_for(work, "Running", "runs", pace.total, pace.time_left)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"the rows so far are kept in {folder}, and the same command resumes") from None
    for gap in gaps_in(schedule, finished.summary):
        complain(gap)
    return _report(finished, written, folder)


@dataclass
class _Pace:
    total: int
    done: int = 0
    first_made: tuple[int, float] | None = None  # kept rows and the first compiling say nothing of the pace

    def count(self, is_made: bool) -> int:
        self.done += 1
        if is_made and not self.first_made:
            self.first_made = self.done, time.monotonic()
        return self.done

    def time_left(self) -> str:
        if self.done == self.total:
            return "writing the report"
        done_then, then = self.first_made or (self.total, 0)
        if self.done <= done_then:
            return ""
        seconds = (time.monotonic() - then) / (self.done - done_then) * (self.total - self.done)
        return f"about {timedelta(seconds=math.ceil(seconds))} left"


def _workers_from(flags: Namespace) -> Workforce | None:
    if flags.scheduler is not None:
        if flags.jobs is not None:
            raise WayscopeError("--jobs runs on this machine and --scheduler on a cluster: give only one")
        return dask_cluster(flags.scheduler)
    if flags.jobs is None:
        return None
    jobs = whole_number("--jobs", flags.jobs, least=1)
    cores = os.cpu_count() or 1
    if jobs > cores:
        complain(f"using {counted(cores, 'job')}, one for each core: more would only spoil the timings")
    return local_pool(min(jobs, cores))


def _study_from(flags: Namespace, settings: Settings) -> Study:
    """The study as the flags change it. The user's config does not, so that a study gives everyone the same rows."""
    study = load_study(flags.study)
    study = study.quick if flags.quick and study.quick else study
    given = {name: value for name, value in map_keywords(flags).items() if value is not None}
    importing = {name: tuple(one) if isinstance(one, list) else one for name, one in given.items() if name in IMPORTING}
    if importing and not flags.map:
        flag = next(iter(importing))
        in_study = f"write {{file: ..., {flag}: ...}} under the study's maps"
        raise WayscopeError(f"--{flag} says how to read a file: give the file to --map, or {in_study}")
    if flags.map:
        study = study.on_maps(tuple(MapEntry(whole_path(file, Path()), importing=importing) for file in flags.map))
    changes: dict[str, Setting] = {name: readers()[name](given[name]) for name in GEOMETRY if name in given}
    if flags.time_limit is not None:
        changes["time_limit"] = settings.search.time_limit
    return replace(study.with_settings(changes), seed=study.seed if flags.seed is None else settings.search.seed)


def _report(finished: Finished, written: Written, folder: Path) -> Report:
    summary = finished.summary
    kept = finished.summary.rows - finished.made
    troubles = [status for status in (FAILED, REFUSED) if summary.statuses[status]]
    endings = Endings(read_rows(folder / RESULTS) if troubles else ())
    commonest = {status: reason for status in troubles for reason in endings.commonest(status)[:1]}
    details = [("rows", ", ".join(f"{count:,} {status}" for status, count in summary.statuses.most_common()))]
    for status, (reason, count) in commonest.items():
        details.append((status, f"{reason} ({count:,} of {summary.statuses[status]:,})"))
    files = [("results", folder / RESULTS), ("report", written.report), *(("chart", one) for one in written.charts)]
    # A path is never wrapped, so that it can be copied.
    lines = [columns((name.ljust(7), text) for name, text in details), *(f"  {name:<9}{path}" for name, path in files)]
    text = f"{summary.study.name}: {counted(summary.rows, 'run')}"
    if kept:
        text += f", {kept:,} of them kept from before"
    data = {
        "study": summary.study.name,
        "rows": summary.rows,
        "made": finished.made,
        "statuses": dict(summary.statuses),
        "commonest_reasons": {status: reason for status, (reason, _) in commonest.items()},
        "stopped_by_clock": summary.stopped_by_clock,
        "results": str(folder / RESULTS),
        "report": str(written.report),
        "charts": list(map(str, written.charts)),
    }
    went_wrong = summary.statuses[FAILED] or summary.statuses[REFUSED] == summary.rows
    return Report("\n".join([f"{text}.", *lines]), data, UNSOLVED if went_wrong else DONE)
