"""New, open, save and quit, none of which drops unsaved work without asking."""

import contextlib
import re
from collections.abc import Callable
from pathlib import Path

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file, write_atomically
from wayscope.base.folders import bundled, state_folder
from wayscope.base.prose import Span, prose
from wayscope.base.settings import Settings
from wayscope.editor.document import Document
from wayscope.editor.roster import with_an_agent
from wayscope.formats.loading import Opened, open_map
from wayscope.ui.desk import Desk, Notice
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.new_map import NewMapDialog
from wayscope.ui.dialogs.question import Answer, Question
from wayscope.world.map import Map

FIRST_MAP = "old-quarry.yaml"
FIRST_HINT = prose(" <b>Press Space to watch the search, and drag to paint walls.</b>")


def document_of(opened: Opened) -> Document:
    return Document.of(opened, with_an_agent(opened.world))


def start_document(settings: Settings) -> tuple[Document, Notice | None]:
    """The file that was open last, or else the first example, with what to say about it."""
    trouble = None
    if settings.window.reopen_last and (last := _last_file()):
        try:
            document = document_of(open_map(last))
        except WayscopeError as error:
            trouble = Notice((Span(f"The last map was not reopened: {error}"),), None, "triangle-alert")
        else:
            return document, description_of(document)
    document = document_of(open_map(bundled("maps", FIRST_MAP)))
    return document, trouble or Notice((Span(document.world.description), *FIRST_HINT), None)


def description_of(document: Document) -> Notice | None:
    text = " ".join(document.world.description.split())
    return Notice((Span(text),), None) if text else None


def remember(document: Document) -> None:
    if document.source:
        with contextlib.suppress(OSError, WayscopeError):  # only a convenience is lost
            state_folder().mkdir(parents=True, exist_ok=True)
            write_atomically(state_folder() / "last-file", str(document.source).encode(errors="surrogateescape"))


def ask_for_new_map(desk: Desk) -> None:
    def create(world: Map) -> None:
        document = Document(world if desk.workspace.starts_empty else with_an_agent(world))
        _unless_work_is_lost(desk, lambda: desk.take_up(document))

    desk.dialog = NewMapDialog(desk.world.grid, create)


def ask_what_to_open(desk: Desk) -> None:
    desk.dialog = FileDialog(_folder_of(desk.document), lambda path: open_file(desk, path))


def open_file(desk: Desk, path: Path) -> None:
    """The file is read first: if it is bad, nothing is asked and nothing changes."""
    opened = open_map(path)

    def take_up() -> None:
        is_same_file = desk.document.source == opened.path.absolute()  # and the question may have saved it
        document = document_of(open_map(path) if is_same_file else opened)
        desk.take_up(document)
        desk.notice = description_of(document)
        remember(document)

    _unless_work_is_lost(desk, take_up)


def save(desk: Desk, then: Callable[[], None] | None = None) -> None:
    document = desk.document
    if document.native and document.source:
        _save_to(desk, document.source, then)
    else:
        save_as(desk, then)


def save_as(desk: Desk, then: Callable[[], None] | None = None) -> None:
    document = desk.document
    stem = document.source.stem if document.source else re.sub(r"\W+", "-", document.name.lower()).strip("-") or "map"
    desk.dialog = FileDialog(_folder_of(document), lambda path: _save_to(desk, path, then), f"{stem}.yaml")


def quit_safely(desk: Desk) -> None:
    _unless_work_is_lost(desk, lambda: setattr(desk, "closed", True))


def _save_to(desk: Desk, path: Path, then: Callable[[], None] | None) -> None:
    desk.document.save(path)
    desk.dialog, desk.notice = None, Notice(prose("Saved <b>{path}</b>", path=desk.document.source), icon="check")
    remember(desk.document)
    if then:
        then()


def _unless_work_is_lost(desk: Desk, then: Callable[[], None]) -> None:
    desk.document.commit()
    desk.dialog = None
    if not desk.document.modified:
        then()
        return
    answers = (
        Answer("discard", "Don't save", then),
        Answer("cancel", "Cancel"),
        Answer("save", "Save", lambda: save(desk, then)),
    )
    desk.dialog = Question("Save your changes?", f"{desk.document.name} has changes that are not saved.", answers)


def _folder_of(document: Document) -> Path:
    """Where the file dialog starts. The examples' folder is part of the install, and no place for anyone's maps."""
    if document.source and document.source.parent.resolve() != bundled("maps").resolve():
        return document.source.parent
    with contextlib.suppress(OSError):
        return Path.cwd()
    return Path.home()


def _last_file() -> Path | None:
    with contextlib.suppress(OSError, ValueError):
        path = Path((state_folder() / "last-file").read_bytes().decode(errors="surrogateescape"))
        return path if is_file(path) else None
    return None
