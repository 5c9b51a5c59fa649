"""Importing a map's Tiled source again, keeping what has been painted over it."""

from functools import partial

from wayscope.base.prose import Span, prose
from wayscope.editor.document import Document
from wayscope.editor.files.reimport import imported_again, saved_rules
from wayscope.formats.loading import Opened
from wayscope.formats.native.origin import anchored
from wayscope.formats.tiled.entry import TILED
from wayscope.ui.dialogs.importing.dialog import ImportDialog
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

    merge, take = partial(imported_again, world), partial(take_import, state)
    state.dialog = ImportDialog(
        world.origin.file, TILED, saved_rules(world.origin), merge, take, at_once, sets_movement=False
    )


def take_import(state: AppState, opened: Opened) -> None:
    document = state.document
    if is_its_own_origin(document):
        document.keywords = document.keywords | opened.keywords
        document.digest = opened.digest
        document.file_differs = False
    document.amend("importing again", opened.world)
    document.commit()
    state.follow_size()
    lead = prose("Imported <b>{name}</b> again. ", name=opened.path.name)
    state.notices.show((*lead, Span(" ".join((*opened.notes, OUTCOME))[:560])), None)


def ask_for_settings(state: AppState) -> None:
    import_again(state, at_once=False)
