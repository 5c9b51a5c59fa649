"""The Lab's state: its studies, the one in view, and the one that is running."""

import threading
from concurrent.futures import wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wayscope.base.errors import WayscopeError
from wayscope.editor.background import TaskQueue
from wayscope.lab.run.overwrite_guard import AS_RUN
from wayscope.lab.spec.reading import bundled_studies, load_study, whole_path
from wayscope.lab.spec.study import MapEntry, Study
from wayscope.lab.spec.writing import study_to_text
from wayscope.plugins.catalogue import loaded
from wayscope.ui.workspaces.lab.history import LastRun, folder_for, last_runs
from wayscope.ui.workspaces.lab.job import StudyJob
from wayscope.ui.workspaces.lab.page import (
    AS_LAST_RUN,
    Page,
    RunCounts,
    StudyChoices,
    StudyPreview,
    forms_of,
    plan_of,
    tally_in,
)


class LabSession:
    def __init__(self) -> None:
        self.pages: dict[Path, Page] = {}  # by folder
        self.page: Page | None = None
        self.job: StudyJob | None = None  # only one at a time, or they would disturb each other's timings
        self.last_runs: dict[Path, LastRun] = {}
        self.tasks = TaskQueue()
        self._closing = threading.Event()
        self._plugins = loaded()

    @property
    def own_job(self) -> StudyJob | None:
        """The job, if it is that of the study in view."""
        return self.job if self.job and self.job.page is self.page else None

    def open(self) -> None:
        """Load the bundled studies and the recent runs, the first time that the Lab is shown."""
        if not (self.pages or self.tasks.busy):
            self.tasks.send(last_runs, self.last_runs.update)
            for path in bundled_studies():
                self.tasks.send(partial(load_study, path), partial(self._list, path))

    def follow(self) -> None:
        """Take in what the threads have finished. It raises what they raised."""
        self.tasks.collect()
        if (plugins := loaded()) != self._plugins:  # so the rows that they gave are out of date
            self._plugins = plugins
            for page in self.pages.values():
                if page.was_opened:
                    self._plan(page)
        if self.page is None and self.pages:
            self.show(next(iter(self.pages.values())))
        if job := self.job:
            job.page.tally = job.tally or job.page.tally
            if job.future.done():
                self._end(job)

    def show(self, page: Page) -> None:
        self.page = page
        if not page.was_opened:
            page.was_opened = True
            self._plan(page)
            self._read_results(page)

    def open_study(self, path: Path) -> None:
        """Open a study file. It is read each time, so that it can be edited and opened again."""
        self.tasks.send(partial(load_study, path), lambda study: self.show(self._list(path, study)))

    def open_recent(self, folder: Path) -> None:
        """Show a folder's results, with the set-up that gave them."""

        def take(study: Study) -> None:
            page = self.pages.get(folder) or Page(folder, {AS_LAST_RUN: study}, choices=StudyChoices(AS_LAST_RUN))
            self.pages[folder], text = page, study_to_text(study)
            form = next((name for name, one in page.forms.items() if study_to_text(one) == text), AS_LAST_RUN)
            if form == AS_LAST_RUN:
                page.forms[form] = study
            self.show(page)
            self.choose(page, StudyChoices(form))

        self.tasks.send(partial(load_study, folder / AS_RUN), take)

    def use_maps(self, page: Page, paths: list[Path], besides: tuple[MapEntry, ...] = ()) -> None:
        entries = [MapEntry(whole_path(path, Path())) for path in paths]
        self.change(page, maps=(*(one for one in besides if one not in entries), *entries))

    def change(self, page: Page, **changes: Any) -> None:
        self.choose(page, replace(page.choices, **changes))

    def choose(self, page: Page, choices: StudyChoices) -> None:
        page.choose(choices)
        self._plan(page)

    def run(self, afresh: bool = False) -> None:
        if self.page and not self.job:
            self.page.trouble = ""
            self.job = StudyJob(self.page, self._closing, afresh)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel.set()

    def close(self) -> None:
        self._closing.set()
        self.cancel()
        self.tasks.close()
        if self.job:
            wait([self.job.future])
        for page in self.pages.values():
            page.view.close()

    def _list(self, path: Path, study: Study) -> Page:
        folder = folder_for(path)
        if page := self.pages.get(folder):
            page.forms = forms_of(study)
            page.source = path
            page.plan = None
            self.choose(page, StudyChoices())
        else:
            page = self.pages[folder] = Page(folder, forms_of(study), path)
        return page

    def _plan(self, page: Page) -> None:
        choices = page.choices

        def take(plan: StudyPreview) -> None:
            page.trouble = ""
            page.plan = plan

        def go_back(error: WayscopeError) -> None:
            if page.choices is not choices:
                return
            if page.plan is None or page.plan.choices.form not in page.forms:
                page.trouble = str(error)
                return
            page.choose(page.plan.choices)
            raise error

        self.tasks.send(partial(plan_of, choices, page.study), take, go_back)

    def _read_results(self, page: Page) -> None:
        def take(tally: RunCounts | None) -> None:
            page.tally = page.tally or tally

        def explain(error: WayscopeError) -> None:
            page.trouble = f"The last results cannot be shown: {error}"

        self.tasks.send(partial(tally_in, page.folder, self._closing), take, explain)

    def _end(self, job: StudyJob) -> None:
        page = job.page
        self.job = None
        if error := job.future.exception():
            page.tally = None  # read back whatever reached the disk
            self._read_results(page)
            self.tasks.send(last_runs, self.last_runs.update)
            raise error
        page.tally = job.tally
        if not page.shows_its_set_up:  # a map's file may have changed since the plan was made
            self._plan(page)
        if run := job.last_run:
            self.last_runs[page.folder] = run
