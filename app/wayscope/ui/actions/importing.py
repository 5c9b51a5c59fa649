"""Importing a map's Tiled source again, and noticing when that source changes."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from wayscope.base.prose import Span, prose
from wayscope.editor.document import Document
from wayscope.editor.files.reimport import merged, saved_rules
from wayscope.editor.files.watch import POLL_SECONDS, Stamp, stamp_of
from wayscope.formats.format import Reading
from wayscope.formats.loading import Opened
from wayscope.formats.native.origin import anchored
from wayscope.formats.tiled.entry import TILED
from wayscope.ui.dialogs.importing.dialog import ImportDialog
from wayscope.ui.dialogs.question import Answer, Question
from wayscope.ui.state.app_state import AppState

OUTCOME = "What you painted stays, with your traps, resources and agents, and Undo goes back."


def has_origin(state: AppState) -> bool:
    return state.world.origin is not None


def is_its_own_origin(document: Document) -> bool:
    """Whether the Tiled file itself is open, and not a YAML that was saved from it."""
    return bool(document.source and document.world.origin and anchored(document.source) == document.world.origin.file)


def import_again(state: AppState, at_once: bool = True) -> None:
    document = state.document
    document.commit()
    world = document.world
    if world.origin is None:
        return

    def merge(opened: Opened) -> Opened:
        reading = merged(world, Reading(opened.world, opened.notes, opened.options))
        return replace(opened, world=reading.world, notes=(*reading.notes, OUTCOME))

    def take(opened: Opened) -> None:
        if is_its_own_origin(document):
            document.keywords = document.keywords | opened.keywords
            document.digest = opened.digest
            document.file_differs = False
        document.amend("importing again", opened.world)
        document.commit()
        state.follow_size()
        lead = prose("Imported <b>{name}</b> again. ", name=opened.path.name)
        state.notices.show((*lead, Span(" ".join(opened.notes)[:560])), None)

    state.dialog = ImportDialog(world.origin.file, TILED, saved_rules(world.origin), merge, take, at_once)


def ask_for_settings(state: AppState) -> None:
    import_again(state, at_once=False)


class OriginWatch:
    """Offers to import again when the source of a saved map changes."""

    def __init__(self) -> None:
        self._subject: tuple[Document, Path] | None = None
        self._known: Stamp = ()
        self._polled: Stamp = ()
        self._polled_at = 0.0

    @property
    def is_stirring(self) -> bool:
        return self._subject is not None and stamp_of(self._subject[1]) not in (self._known, ())

    def poll(self, state: AppState, now: float) -> None:
        if now < self._polled_at + POLL_SECONDS:
            return
        document = state.document
        origin = state.world.origin
        self._polled_at = now
        if origin is None or is_its_own_origin(document):
            self._subject = None
            return
        before = self._polled
        self._polled = stamp_of(origin.file)
        if self._subject != (document, origin.file):
            self._subject = (document, origin.file)
            self._known = self._polled
        elif before == self._polled and self._polled not in (self._known, ()):  # a writer may be halfway until then
            self._known = self._polled
            answers = Answer("cancel", "Not now"), Answer("import-again", "Import again", partial(import_again, state))
            text = f"This map was imported from {origin.file}, which has changed.\n{OUTCOME}"
            state.dialog = Question("Import the Tiled map again?", text, answers)
