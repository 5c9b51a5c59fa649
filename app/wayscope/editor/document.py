"""The open map, its file, and its undo history."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from wayscope.base.folders import bundled
from wayscope.formats.loading import Opened, save_map
from wayscope.world.grid import Ints
from wayscope.world.map import Map

SETTINGS = tuple(one.name for one in fields(Map) if one.name not in ("kinds", "derived"))


@dataclass(frozen=True)
class Patch:
    """The way to another revision. It holds only what differs, since a whole map may take 16 MB."""

    label: str
    revision: int
    cells: Ints
    kinds: Ints
    settings: dict[str, Any]

    def applied_to(self, world: Map) -> Map:
        repainted = world.with_kinds(self.cells, self.kinds) if len(self.cells) else world
        return repainted.changed(**self.settings)


class Document:
    """An edit is any number of calls to `amend` and then one to `commit`, so a whole drag is one undo."""

    def __init__(self, world: Map, source: Path | None = None, native: bool = False) -> None:
        self.world = world
        self.base = world  # as it was before the edit under way
        self.source = source
        self.native = native  # whether saving may go back to `source`
        self._label = ""
        self._undo: list[Patch] = []
        self._redo: list[Patch] = []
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
        if self.is_editing and (patch := self._patch_back(self._label)):
            self._undo.append(patch)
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

    def _travel(self, source: list[Patch], other: list[Patch]) -> None:
        self.commit()
        if source:
            patch, here = source.pop(), self.world
            settings = {name: getattr(here, name) for name in patch.settings}
            other.append(Patch(patch.label, self._revision, patch.cells, here.kinds.take(patch.cells), settings))
            self.world = self.base = patch.applied_to(here)
            self._revision = patch.revision

    def _patch_back(self, label: str) -> Patch | None:
        old, new = self.base, self.world
        cells = np.empty(0, np.int32) if old.kinds is new.kinds else np.flatnonzero(old.kinds != new.kinds)
        settings = {name: getattr(old, name) for name in SETTINGS if getattr(old, name) != getattr(new, name)}
        if not len(cells) and not settings:
            return None
        return Patch(label, self._revision, cells.astype(np.int32), old.kinds.take(cells), settings)
