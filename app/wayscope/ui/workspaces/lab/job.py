"""A study being run: a thread that feeds worker processes, and then writes the report."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from wayscope.base.errors import WayscopeError
from wayscope.base.files import writing_to
from wayscope.lab.report.display import label_named
from wayscope.lab.run.overwrite_guard import REPORT
from wayscope.lab.run.pool import local_pool
from wayscope.lab.run.running import Watcher, run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.measures import Row
from wayscope.lab.spec.study import Study
from wayscope.lab.spec.vocabulary import OF_GROUND
from wayscope.ui.workspaces.lab.history import LastRun, note_run
from wayscope.ui.workspaces.lab.page import Page, RunCounts

SECONDS_TO_JUDGE_PACE = 1.0
SECONDS_BETWEEN_NOTES = 10.0


class StudyJob:
    def __init__(self, page: Page, closing: threading.Event, afresh: bool = False) -> None:
        """Start the study. With `afresh`, earlier results of this set-up are not reused."""
        self.page = page
        self.cancel = threading.Event()
        self._closing = closing
        self.tally: RunCounts | None = None
        self.last_run: LastRun | None = None
        self.is_reporting = False
        self._latest: Row | None = None
        self._made = 0
        self._began = self._first_row_at = time.monotonic()
        self._noted_at = float("-inf")
        thread = ThreadPoolExecutor(1, "wayscope-study")
        self.future = thread.submit(self._run, page.study, page.jobs, afresh)
        thread.shutdown(wait=False)

    @property
    def seconds(self) -> float:
        return self.last_run.seconds if self.is_reporting and self.last_run else time.monotonic() - self._began

    @property
    def share(self) -> float:
        return self.tally.done / max(self.tally.total, 1) if self.tally else 0.0

    @property
    def seconds_left(self) -> float | None:
        """An estimate of the time left. It ignores the wait for the first row, which is mostly compiling."""
        spent = time.monotonic() - self._first_row_at
        if not self.tally or self._made < 2 or spent < SECONDS_TO_JUDGE_PACE:
            return None
        return (self.tally.total - self.tally.done) * spent / (self._made - 1)

    @property
    def words(self) -> tuple[str, str]:
        """What it is doing, and to what."""
        row, tally = self._latest, self.tally
        if self.is_reporting:
            return "Writing", "the report"
        if self.cancel.is_set():
            return "Stopping", "the rows so far are kept"
        if tally is None:
            return "Reading", "the maps"
        if row is None:
            return "Compiling", "slow only the first time"
        lasting = (name for name in tally.study.axis_names if name in OF_GROUND)  # the others change with every run
        columns = (name for name in ("map", *lasting) if row.get(name) is not None)
        return "Running", ", ".join(label_named(row[name] or 0, name) for name in columns)

    def _run(self, study: Study, jobs: int, afresh: bool) -> None:
        folder, schedule = self.page.folder, schedule_of(study)
        tally = self.tally = RunCounts(schedule, folder)
        finished = run_study(schedule, folder, local_pool(jobs), Watcher(self.cancel, tally.add, self._add), afresh)
        self._note(tally)
        with writing_to(folder):
            (folder / REPORT).unlink(missing_ok=True)  # it describes the earlier rows
        if tally.done and not self._closing.is_set():
            self.is_reporting = True
            from wayscope.lab.report.page import write_report  # matplotlib is slow to import

            write_report(schedule, finished.summary, folder)

    def _add(self, row: Row) -> None:
        assert self.tally
        self.tally.add(row)
        if not self._made:
            self._first_row_at = time.monotonic()
        self._latest = row
        self._made = self._made + 1
        if time.monotonic() - self._noted_at > SECONDS_BETWEEN_NOTES:  # so that it is listed after a crash too
            self._note(self.tally)

    def _note(self, tally: RunCounts) -> None:
        self._noted_at = time.monotonic()
        self.last_run = LastRun(tally.study.name, tally.done, tally.total, self.seconds, time.time())
        with suppress(WayscopeError):  # no reason to stop a study
            note_run(self.page.folder, self.last_run)
