"""A study from end to end: keep the rows that a folder has, make the others, and leave them all in order."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from wayscope.base.errors import WayscopeError
from wayscope.base.files import sweep_drafts, writing_to
from wayscope.lab.report.summary import Summary
from wayscope.lab.run.batching import Runner
from wayscope.lab.run.measuring import measure
from wayscope.lab.run.overwrite_guard import copy_edited_rows, refuse_others_files, write_as_run
from wayscope.lab.run.results import RESULTS, Ledger, appending
from wayscope.lab.run.schedule import Run, Schedule
from wayscope.lab.spec.measures import Row

# Entering it starts or reaches the workers, and leaving it lets them go.
Workforce = AbstractContextManager[Runner]


def run_here(runs: Iterator[Run], cancel: threading.Event) -> Iterator[Row]:
    for run in runs:
        row = measure(run, cancel)
        if cancel.is_set():
            return
        yield row


@dataclass
class Watcher:
    """How a caller follows a study and stops it."""

    cancel: threading.Event = field(default_factory=threading.Event)
    on_kept: Callable[[Row], None] = lambda _: None  # a row that the folder had already
    on_made: Callable[[Row], None] = lambda _: None


@dataclass(frozen=True)
class Finished:
    summary: Summary
    made: int  # the other rows were there already


def run_study(
    schedule: Schedule,
    folder: Path,
    workforce: Workforce | None = None,
    watcher: Watcher | None = None,
    afresh: bool = False,
) -> Finished:
    """With `afresh`, the schedule's rows are all made again. The folder's other rows are kept."""
    watcher = watcher or Watcher()
    made = 0
    with workforce or nullcontext(run_here) as runner, _locked(folder), closing(Ledger(folder)) as ledger:
        refuse_others_files(folder, schedule.study)
        copy_edited_rows(folder, schedule.study)
        sweep_drafts(folder)
        if afresh:
            ledger.forget(schedule)
        ledger.tidy(schedule, watcher.on_kept)
        write_as_run(folder, schedule.study)
        with appending(folder / RESULTS, schedule.columns) as append:
            for row in runner((run for run in schedule if not ledger.has(run)), watcher.cancel):
                append(row)
                watcher.on_made(row)
                made += 1
        summary = Summary(schedule.study)
        copy_edited_rows(folder, schedule.study)  # it may have been saved over meanwhile
        ledger.tidy(schedule, summary.add)
    return Finished(summary, made)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / ".lock", timeout=0)
    with writing_to(folder, ValueError):
        if folder.exists() and not folder.is_dir():
            raise WayscopeError("it is a file, and a study needs a folder")
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise WayscopeError("another study is running there") from None
    try:
        yield
    finally:
        lock.release()
