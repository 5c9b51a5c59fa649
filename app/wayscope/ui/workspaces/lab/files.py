"""The Lab's files: opening studies and maps, and saving what came of them."""

import codecs
import re
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from wayscope.base.browser import open_in_browser
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import drafting, is_file, write_atomically
from wayscope.base.folders import state_folder
from wayscope.base.prose import prose
from wayscope.base.spreadsheets import csv_for_excel
from wayscope.formats.loading import digest_of, is_scenario
from wayscope.formats.native.write import map_to_text
from wayscope.formats.parsing.source import HEAD_BYTES, Source
from wayscope.formats.registry import FORMATS
from wayscope.formats.saving import save_map
from wayscope.lab.report.summary import Summary
from wayscope.lab.report.table_files import table_file
from wayscope.lab.run.overwrite_guard import REPORT
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.schedule import Schedule
from wayscope.lab.spec.study import MapEntry
from wayscope.lab.spec.writing import study_to_text
from wayscope.ui.actions.file import folder_of, stem_of
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.notices import Notice
from wayscope.ui.workspaces.lab.page import Page
from wayscope.ui.workspaces.lab.session import LabSession

YAML = (".yaml", ".yml")
CHARTS = (".png", ".pdf", ".svg")
TABLES = (".csv",)
STUDY_KEY = re.compile(r"^(study|maps|parts|cross) *:", re.MULTILINE | re.IGNORECASE)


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


def save_table(session: LabSession, page: Page, state: AppState) -> None:
    listing = page.view.table.listing

    def write(path: Path) -> None:
        assert listing
        write_atomically(path, table_file(*listing.to_save(), path.suffix.lower()))

    _ask_where(session, state, "table", f"{_stem(page)}-table", (".csv", ".tex"), write)


def use_open_map(session: LabSession, page: Page, state: AppState) -> None:
    """A study reads files, so a map that is not in one as it stands is saved among the Lab's own."""
    document = state.document
    path = document.source if document.native and not document.modified else None
    if path is None:
        folder = state_folder() / "lab-maps" / digest_of(map_to_text(state.world).encode(errors="replace"))[:12]
        path = folder / f"{stem_of(document)}.yaml"
        with suppress(OSError):  # saving then says why
            folder.mkdir(parents=True, exist_ok=True)
        save_map(state.world, path)
    session.use_maps(page, [path])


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
        open_in_browser(path, "report")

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
    dialog.formats = () if extensions is YAML else extensions
