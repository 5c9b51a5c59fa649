"""The File menu: new, open, save and quit. None of them drops unsaved work without asking."""

import contextlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.folders import bundled
from wayscope.base.prose import Span, prose
from wayscope.base.settings import Settings
from wayscope.editor.document import Document, digest_of_file
from wayscope.editor.edits.agents import with_an_agent
from wayscope.editor.files.background_saver import is_slow_to_save
from wayscope.editor.files.import_draft import PREVIEWED, needs_preview
from wayscope.editor.files.recent import add_recent, recent_files
from wayscope.editor.files.reimport import with_known_edits
from wayscope.formats.legend.applying import LegendError
from wayscope.formats.loading import Keywords, Opened, locate, open_map
from wayscope.formats.native.origin import is_source_newer
from wayscope.formats.parsing.source import Source
from wayscope.formats.registry import FORMATS, format_of
from wayscope.ui.dialogs.files import FileDialog, is_folder
from wayscope.ui.dialogs.frame import Answer, Question, tell
from wayscope.ui.dialogs.importing.dialog import ImportDialog
from wayscope.ui.dialogs.new_map import NewMapDialog
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.notices import Notice
from wayscope.ui.widgets.gui import Item
from wayscope.world.map import Map

FIRST_MAP = "old-quarry.yaml"
FIRST_HINT = prose(" <b>Press Space to watch the search, and drag to paint walls.</b>")


def document_of(opened: Opened) -> Document:
    world = opened.world
    if world.origin and not is_source_newer(world.origin, opened.path):
        world = with_known_edits(world)  # now, before the source can change
    return Document.of(opened, with_an_agent(world))


def start_document(settings: Settings) -> tuple[Document, Notice | None]:
    """The file that was open last, or else the first example, with what to say about it."""
    trouble = None
    if settings.window.reopen_last and (last := next(iter(recent_files().items()), None)):
        try:
            opened = open_map(last[0], **last[1])
        except WayscopeError as error:
            trouble = Notice((Span(f"The last map was not reopened: {error}"),), None, "triangle-alert")
        else:
            document = document_of(opened)
            return document, description_of(document, opened.notes if opened.native else ())
    document = document_of(open_map(bundled("maps", FIRST_MAP)))
    return document, trouble or Notice((Span(document.world.description), *FIRST_HINT), None)


def description_of(document: Document, notes: Sequence[str] = ()) -> Notice | None:
    """The notice for a map that was just opened: the import's `notes`, and then the map's description."""
    text = " ".join(" ".join([*notes, document.world.description]).split())
    return Notice((Span(text),), None) if text else None


def remember(document: Document, opened: Opened | None = None) -> None:
    """Add the file to the recent files. Options that were guessed are not kept, as the file may change."""
    if document.source:
        add_recent(document.source, opened.given if opened and not opened.native else {})


def recent_items(state: AppState) -> list[Item]:
    """A section for a menu, with its heading."""
    items = [
        Item(
            path.name,
            partial(open_file, state, path, keywords, is_settled=True),
            f"recent-{place}",
            keys=path.parent.name[:24],
        )
        for place, (path, keywords) in enumerate(recent_files().items())
    ]
    return [Item("Recent files"), *items] if items else []


def ask_for_new_map(state: AppState) -> None:
    def create(world: Map) -> None:
        document = Document(world if state.workspace.starts_empty else with_an_agent(world))
        confirm_unsaved_changes(state, lambda: state.open_document(document))

    state.dialog = NewMapDialog(state.world.grid, create)


def ask_what_to_open(state: AppState) -> None:
    state.dialog = FileDialog(folder_of(state.document), lambda path: open_file(state, path))


def open_file(
    state: AppState, path: Path, keywords: Keywords | None = None, remark: str = "", is_settled: bool = False
) -> None:
    """Open a file, and add `remark` to its notice. It is read first, so a bad file changes nothing."""
    path, keywords = locate(path), keywords or {}
    if any(workspace.take_file(state, path) for workspace in state.workspaces):
        return
    entry = format_of(Source.from_file(path))
    if entry not in PREVIEWED:
        with contextlib.suppress(LegendError):  # the dialog can ask what its values mean
            _open_document(state, remark, open_map(path, **keywords))
            return
    at_once = is_settled or not needs_preview(entry, keywords)
    if not at_once:
        keywords = keywords | recent_files().get(path.absolute(), {})
    state.dialog = ImportDialog(path, entry, keywords, _with_an_agent, partial(_open_document, state, remark), at_once)


def _with_an_agent(opened: Opened) -> Opened:
    return replace(opened, world=with_an_agent(opened.world))


def _open_document(state: AppState, remark: str, opened: Opened) -> None:
    def open_document() -> None:
        is_outdated = digest_of_file(opened.path) not in (opened.digest, "")  # the user may just have saved over it
        latest = open_map(opened.path, **opened.given) if is_outdated else opened
        document = document_of(latest)
        state.open_document(document)
        state.notices.post(description_of(document, [remark, *latest.notes]))
        remember(document, latest)

    confirm_unsaved_changes(state, open_document)


def open_dropped(state: AppState, paths: Sequence[Path]) -> None:
    if state.dialog and not (isinstance(state.dialog, FileDialog) and not state.dialog.saving):
        tell(state, "One thing at a time", "Finish with the open dialog, and then drop the file again.")
    elif files := [path for path in paths if not is_folder(path)]:
        if any(workspace.take_dropped(state, files) for workspace in state.workspaces):
            return
        path = min(files, key=_rank_as_a_map)
        remark = f"A window holds one map: of the {len(paths)} files dropped, this is {path.name}."
        open_file(state, path, remark=remark if len(paths) > 1 else "")
    else:
        state.dialog = FileDialog(paths[0], partial(open_file, state))


def _rank_as_a_map(path: Path) -> tuple[bool, bool]:
    """A sort key that puts the likeliest map first, since a level is often dropped with its tileset and pictures."""
    readers = [entry for entry in FORMATS if path.suffix.lower() in entry.extensions]
    return not readers, all("threshold" in entry.options for entry in readers)


def save(state: AppState, then: Callable[[], None] | None = None) -> None:
    document = state.document
    if not finish_saving(state):
        return
    if document.native and document.source:
        _save_to(state, document.source, then)
    else:
        save_as(state, then)


def save_as(state: AppState, then: Callable[[], None] | None = None) -> None:
    document = state.document
    if not finish_saving(state):
        return
    state.dialog = FileDialog(
        folder_of(document), lambda path: _save_to(state, path, then), f"{stem_of(document)}.yaml"
    )


def stem_of(document: Document) -> str:
    return document.source.stem if document.source else re.sub(r"\W+", "-", document.name.lower()).strip("-") or "map"


def quit_safely(state: AppState) -> None:
    confirm_unsaved_changes(state, lambda: setattr(state, "closed", True))


def _save_to(state: AppState, path: Path, then: Callable[[], None] | None) -> None:
    document = state.document
    if document.native and path == document.source and digest_of_file(path) not in (document.digest, ""):
        answers = (
            Answer("overwrite", "Overwrite", partial(_write, state, path, then)),
            Answer("cancel", "Cancel"),
            Answer("save-as", "Save as…", partial(save_as, state, then)),
        )
        text = f"Another program has changed {path} since it was opened here. Overwriting it loses those changes."
        state.dialog = Question("The file has changed", text, answers)
    else:
        _write(state, path, then)


def _write(state: AppState, path: Path, then: Callable[[], None] | None) -> None:
    if is_slow_to_save(state.world) and not then:
        state.dialog = None
        state.saver.start(state.document, path)
        state.notices.show(prose("Saving <b>{path}</b>…", path=path), None)
    elif _has_saved(state, partial(state.document.save, path)) and then:
        then()


def finish_saving(state: AppState) -> bool:
    """Wait for a save that is under way. False if it failed, which the user is then told."""
    return not state.saver.busy or _has_saved(state, state.saver.finish)


def _has_saved(state: AppState, save_now: Callable[[], None]) -> bool:
    try:
        save_now()
    except WayscopeError as error:
        if isinstance(state.dialog, FileDialog):  # which shows it, and takes another name
            raise
        state.notices.clear()
        answers = Answer("cancel", "Cancel"), Answer("save-as", "Save as…", partial(save_as, state))
        state.dialog = Question("The map was not saved", f"{error}.\nYour map is still open here.", answers)
        return False
    state.dialog = None
    state.notices.show(prose("Saved <b>{path}</b>", path=state.document.source), icon="check")
    remember(state.document)
    return True


def confirm_unsaved_changes(state: AppState, then: Callable[[], None]) -> None:
    """Call `then`, after offering to save if the map has unsaved changes."""
    state.document.commit()
    state.dialog = None
    if not finish_saving(state):
        return
    if not state.document.modified:
        then()
        return
    answers = (
        Answer("discard", "Don't save", then),
        Answer("cancel", "Cancel"),
        Answer("save", "Save", lambda: save(state, then)),
    )
    state.dialog = Question("Save your changes?", f"{state.document.name} has changes that are not saved.", answers)


def folder_of(document: Document) -> Path:
    """The folder in which the file dialog starts. It is never the examples' folder, which is part of the install."""
    if document.source and document.source.parent.resolve() != bundled("maps").resolve():
        return document.source.parent
    with contextlib.suppress(OSError):
        return Path.cwd()
    return Path.home()
