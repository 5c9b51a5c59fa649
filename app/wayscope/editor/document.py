"""The open map, its file, and its undo history."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wayscope.base.errors import WayscopeError
from wayscope.base.files import read_bytes, sweep_drafts
from wayscope.base.folders import bundled
from wayscope.editor.edits.agents import without_lost_chases
from wayscope.editor.edits.level_edits import check_edit
from wayscope.editor.patch import Patch, WholePatch, patch_between
from wayscope.formats.loading import Keywords, Opened, digest_of
from wayscope.formats.saving import save_map
from wayscope.world.map import Map


def digest_of_file(path: Path) -> str:
    """A hash of the file's bytes, or "" if it cannot be read."""
    try:
        return digest_of(read_bytes(path, may_be_empty=True))
    except WayscopeError:
        return ""


@dataclass(frozen=True)
class UndoStep:
    label: str
    revision: int  # the revision that applying it leads to
    patch: Patch | WholePatch


class Document:
    """The open map, with the file that it came from and its undo history.

    An edit is any number of calls to `amend` and then one to `commit`, so that a whole drag is undone at once.
    """

    def __init__(self, world: Map, source: Path | None = None, native: bool = False) -> None:
        self.world = world
        self.base = world  # as it was before the edit under way
        self.source = source
        self.native = native  # whether saving may go back to `source`
        self.keywords: Keywords = {}  # the options that `source` was read with
        self.imported_from: tuple[Path, ...] = ()  # kept after saving, as these must still never be overwritten
        self.digest = ""  # of `source`, when it was last read or written
        self.file_differs = False  # another program has changed or removed it since
        self._label = ""
        self._undo: list[UndoStep] = []
        self._redo: list[UndoStep] = []
        self._revision = self._saved_revision = self._latest_revision = 0

    @classmethod
    def of(cls, opened: Opened, world: Map) -> Self:
        """A document for a file that was just read. A plain save never overwrites an imported file or an example."""
        document = cls(world)
        document._set_source(opened)
        return document

    @property
    def name(self) -> str:
        return self.world.name or (self.source.stem if self.source else "Untitled")

    @property
    def is_editing(self) -> bool:
        return self.world is not self.base

    @property
    def modified(self) -> bool:
        return self.has_edits or self.file_differs

    @property
    def has_edits(self) -> bool:
        return self.is_editing or self._revision != self._saved_revision

    @property
    def revision(self) -> int:
        """A number for the current version. Each commit gets a new one, and undo and redo return to earlier ones."""
        return self._revision

    @property
    def undo_label(self) -> str:
        return self._undo[-1].label if self._undo else ""

    @property
    def redo_label(self) -> str:
        return self._redo[-1].label if self._redo else ""

    def amend(self, label: str, world: Map) -> None:
        """Replace the map, as part of the edit under way. `label` names the edit in the Undo menu.

        An edit that would bury a portal or pinch an agent is refused.
        """
        world = without_lost_chases(world)
        check_edit(world)
        self._label, self.world = label, world

    def commit(self) -> None:
        """End the edit under way, and add it to the undo history."""
        if not self.is_editing:
            return
        try:
            patch = patch_between(self.world, self.base)
        except Exception:  # the history is now unusable, but the map must still be safe to save
            self._undo = []
            self._redo = []
            self.base = self.world
            self.mark_edited()
            raise
        if not patch.is_empty:
            self._undo.append(UndoStep(self._label, self._revision, patch))
            self._redo.clear()
            self.mark_edited()
        self.base = self.world

    def renew(self) -> None:
        """Replace the map with an equal copy, so that all results are computed again. This is not an edit."""
        self.commit()
        self.world = self.base = self.world.changed()

    def mark_edited(self) -> None:
        self._revision = self._latest_revision = self._latest_revision + 1

    def abandon(self) -> None:
        """Throw away the edit under way."""
        self.world = self.base

    def undo(self) -> None:
        self._apply_history(self._undo, self._redo)

    def redo(self) -> None:
        self._apply_history(self._redo, self._undo)

    def save(self, path: Path) -> None:
        self.commit()
        save_map(self.world, path)
        self.note_saved(path, self._revision, digest_of_file(path))

    def note_saved(self, path: Path, revision: int, digest: str) -> None:
        """There may have been edits since that revision."""
        self.source = path.absolute()
        self.native = True
        self._saved_revision = revision
        self.keywords = {}
        self.digest = digest
        self.file_differs = False
        sweep_drafts(path.resolve().parent)

    def reload(self, opened: Opened) -> None:
        """Take what the file now holds, as a step that can be undone."""
        self.commit()
        self.amend("reloading", opened.world)
        self.commit()
        self._set_source(opened)

    def _set_source(self, opened: Opened) -> None:
        self.source = opened.path.absolute()
        if not opened.native:
            self.imported_from = self.source, *(file.absolute() for file in opened.companions)
        self.native = opened.native and self.source.resolve().parent != bundled("maps").resolve()
        self.keywords = opened.keywords
        self.digest = opened.digest
        self.file_differs = False
        self._saved_revision = self._revision

    def _apply_history(self, source: list[UndoStep], other: list[UndoStep]) -> None:
        self.commit()
        if source:
            step, here = source.pop(), self.world
            self.world = self.base = step.patch.applied_to(here)
            other.append(UndoStep(step.label, self._revision, patch_between(self.world, here)))
            self._revision = step.revision


class EditTracker:
    """Tells a new edit from one that is still going on, so that the "was" figures date from before a whole stroke."""

    def __init__(self) -> None:
        self._began_at: Map | None = None

    def is_new_edit(self, document: Document) -> bool:
        """Call this whenever the map changes. It is false if the change continues the edit of the last call."""
        last = self._began_at
        self._began_at = document.base if document.is_editing else None
        return last is None or last is not self._began_at
