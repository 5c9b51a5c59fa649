"""The Lab's files: opening studies and maps, and saving what came of them."""

import codecs
import re
import shutil
import threading
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import drafting, is_file, write_atomically
from wayscope.base.prose import prose
from wayscope.base.spreadsheets import csv_for_excel
from wayscope.formats.loading import is_scenario
from wayscope.formats.parsing.source import HEAD_BYTES, Source
from wayscope.formats.registry import FORMATS
from wayscope.lab.report.summary import Summary
from wayscope.lab.run.overwrite_guard import REPORT
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.study import MapEntry
from wayscope.lab.spec.writing import study_to_text
from wayscope.ui.actions.file import folder_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.notices import Notice
from wayscope.ui.workspaces.lab.page import Page
from wayscope.ui.workspaces.lab.session import LabSession

YAML = (".yaml", ".yml")
CHARTS = (".png", ".pdf", ".svg")
TABLES = (".csv",)
STUDY_KEY = re.compile(r"^(study|maps|parts|cross) *:", re.MULTILINE | re.IGNORECASE)
BROWSER_PATIENCE_SECONDS = 2


def is_study(path: Path) -> bool:
    """Whether a file looks like a study. It is not parsed, so that a broken study still gets a study's errors."""
    if path.suffix.lower() in YAML and is_file(path):
        with suppress(OSError), path.open("rb") as file:
            return bool(STUDY_KEY.search(Source(str(path), file.read(HEAD_BYTES)).head))
    return False


def maps_among(paths: Sequence[Path]) -> list[Path]:
    """`paths` without the maps that belong to one of the scenarios among them."""
    scenarios = [path for path in paths if is_scenario(path)]
    return [path for path in paths if path in scenarios or not any(_goes_with(one, path) for one in scenarios)]


def _goes_with(scenario: Path, path: Path) -> bool:
    return scenario.name.startswith((f"{path.stem}.", f"{path.stem}-random-", f"{path.stem}-even-"))


def ask_for_study(session: LabSession, state: AppState) -> None:
    def accept(path: Path) -> None:
        state.dialog = None
        session.open_study(path)

    state.dialog = FileDialog(folder_of(state.document), accept, noun="study file", extensions=YAML)


def ask_for_map(session: LabSession, page: Page, state: AppState, besides: tuple[MapEntry, ...] = ()) -> None:
    def accept(path: Path) -> None:
        if is_study(path):
            session.open_study(path)
        else:
            session.use_maps(page, [path], besides)
        state.dialog = None

    extensions = (".scen", *(extension for entry in FORMATS for extension in entry.extensions))
    state.dialog = FileDialog(folder_of(state.document), accept, noun="benchmark file", extensions=extensions)


def save_chart(session: LabSession, page: Page, state: AppState) -> None:
    panel, log = page.panel_in_view, page.view.log

    def write(path: Path) -> None:
        from wayscope.lab.report.plots.charts import chart_file  # matplotlib is slow to import

        assert panel
        write_atomically(path, chart_file(panel, log, path.suffix.lower().removeprefix(".")))

    _ask_where(session, state, "chart", f"{_stem(page)}-chart", CHARTS, write)


def export_rows(session: LabSession, page: Page, state: AppState) -> None:
    def write(path: Path) -> None:
        try:
            results = (page.folder / RESULTS).open("rb")
        except OSError as error:
            raise WayscopeError(f"cannot read {page.folder / RESULTS}: {error.strerror}") from None
        with results, drafting(path) as file, csv_for_excel(file) as text:
            text.write(results.readline().removeprefix(codecs.BOM_UTF8))
            shutil.copyfileobj(results, text)

    _ask_where(session, state, "table", f"{_stem(page)}-results", TABLES, write)


def save_study(session: LabSession, page: Page, state: AppState) -> None:
    study = page.study

    def write(path: Path) -> None:
        write_atomically(path, study_to_text(study, path.parent).encode(errors="replace"))

    _ask_where(session, state, "study file", f"{_stem(page)}-study", YAML, write)


def open_report(session: LabSession, page: Page, _: AppState) -> None:
    path, tally = page.folder / REPORT, page.tally

    def browse() -> None:
        if tally and not is_file(path):  # the window was closed while the study ran
            _write_report(tally.outcome.schedule, page.folder)
        started: list[bool] = []
        # With some browsers the call lasts until they are closed.
        opening = threading.Thread(target=lambda: started.append(webbrowser.open(path.as_uri())), daemon=True)
        opening.start()
        opening.join(BROWSER_PATIENCE_SECONDS)
        if not (opening.is_alive() or any(started)):
            raise WayscopeError(f"no web browser could be started. The report is {path}")

    session.tasks.send(browse, lambda _: None)


def _write_report(schedule: Schedule, folder: Path) -> None:
    from wayscope.lab.report.page import write_report  # matplotlib is slow to import

    summary = Summary(schedule.study)
    for row in read_rows(folder / RESULTS):
        summary.add(row)
    write_report(schedule, summary, folder)


def _stem(page: Page) -> str:
    return page.source.stem if page.source else page.folder.name


def _ask_where(
    session: LabSession,
    state: AppState,
    noun: str,
    stem: str,
    extensions: tuple[str, ...],
    write: Callable[[Path], None],
) -> None:
    """Ask where to save a file, and then write it. Its name must end in one of `extensions`."""

    def check(path: Path) -> None:
        if path.suffix.lower() not in extensions:
            raise WayscopeError(f"a {noun} cannot be saved as {path.suffix}: end its name in {listed(extensions)}")
        if path == state.document.source:
            raise WayscopeError(f"{path.name} is the open map: choose another name")

    def accept(path: Path) -> None:
        notice = Notice(prose("Saved <b>{path}</b>", path=path), icon="check")
        session.tasks.send(lambda: write(path), lambda _: state.notices.post(notice))
        state.dialog = None

    dialog = state.dialog = FileDialog(folder_of(state.document), accept, stem + extensions[0], noun, extensions)
    dialog.check = check
