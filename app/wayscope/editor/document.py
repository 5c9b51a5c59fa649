"""The open map, its file, and its undo history."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wayscope.base.folders import bundled
from wayscope.editor.patch import Patch
from wayscope.formats.loading import Opened, save_map
from wayscope.world.map import Map


@dataclass(frozen=True)
class Step:
    label: str
    revision: int  # that it leads to
    patch: Patch


class Document:
    """An edit is any number of calls to `amend` and then one to `commit`, so a whole drag is one undo."""

    def __init__(self, world: Map, source: Path | None = None, native: bool = False) -> None:
        self.world = world
        self.base = world  # as it was before the edit under way
        self.source = source
        self.native = native  # whether saving may go back to `source`
        self._label = ""
        self._undo: list[Step] = []
        self._redo: list[Step] = []
        self._revision = self._saved_revision = self._latest_revision = 0

    @classmethod
    def of(cls, opened: Opened, world: Map) -> Self:
        """Neither an imported file nor a bundled example is ever overwritten by a plain save."""
        path = opened.path.absolute()
        return cls(world, path, opened.native and path.resolve().parent != bundled("maps").resolve())

    @property
    def name(self) -> str:
        return self.world.name or (self.source.stem if self.source else "Untitled")

    @property
    def is_editing(self) -> bool:
        return self.world is not self.base

    @property
    def modified(self) -> bool:
        return self.is_editing or self._revision != self._saved_revision

    @property
    def undo_label(self) -> str:
        return self._undo[-1].label if self._undo else ""

    @property
    def redo_label(self) -> str:
        return self._redo[-1].label if self._redo else ""

    def amend(self, label: str, world: Map) -> None:
        self._label, self.world = label, world

    def commit(self) -> None:
        if self.is_editing and not (patch := Patch.between(self.world, self.base)).is_empty:
            self._undo.append(Step(self._label, self._revision, patch))
            self._redo.clear()
            self._revision = self._latest_revision = self._latest_revision + 1
        self.base = self.world

    def abandon(self) -> None:
        self.world = self.base

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def save(self, path: Path) -> None:
        self.commit()
        save_map(self.world, path)
        self.source, self.native, self._saved_revision = path.absolute(), True, self._revision

    def _travel(self, source: list[Step], other: list[Step]) -> None:
        self.commit()
        if source:
            step, here = source.pop(), self.world
            self.world = self.base = step.patch.applied_to(here)
            other.append(Step(step.label, self._revision, Patch.between(self.world, here)))
            self._revision = step.revision
