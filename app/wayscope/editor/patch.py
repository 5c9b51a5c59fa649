"""The difference between two revisions of a map, for undo. Only what differs is kept, as one layer may take 16 MB."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from wayscope.world.grid import Ints
from wayscope.world.layer_copies import edited_copy
from wayscope.world.level import Edge, Level
from wayscope.world.map import Map
from wayscope.world.resources.resource import Resource
from wayscope.world.traps import Traps

# The parts of a map that are small enough for a patch to hold whole.
SETTINGS = (
    "legend",
    "geometry",
    *(one.name for one in fields(Map) if one.name not in ("ground", "traps", "resources")),
)
NO_CELLS = np.empty(0, np.int32)
WORD = np.dtype(np.uint64)
BYTES_OF_A_NUMBER = NO_CELLS.itemsize


@dataclass(frozen=True)
class LayerPatch:
    """The cells of one layer that change, and their new values."""

    cells: Ints | None  # None if `values` is the whole layer
    values: Ints

    @classmethod
    def between(cls, here: Ints, there: Ints) -> "LayerPatch":
        if here is there or here.size == there.size == 0:
            return cls(NO_CELLS, there.take(NO_CELLS))
        if (here.shape, here.dtype) != (there.shape, there.dtype):
            return cls(None, there)
        cells = _differing_cells(here.ravel(), there.ravel())
        if len(cells) * (BYTES_OF_A_NUMBER + there.itemsize) > there.nbytes:
            return cls(None, there)
        return cls(cells.astype(np.int32), there.take(cells))

    @property
    def is_empty(self) -> bool:
        return self.cells is not None and not len(self.cells)

    def applied_to(self, layer: Ints) -> Ints:
        if self.cells is None or self.is_empty:
            return self.values if self.cells is None else layer
        return edited_copy(layer, self.cells, self.values)


@dataclass(frozen=True)
class ResourcePatch:
    bare: Resource  # all but its cells
    base: int  # the place of the resource whose cells are patched
    cells: LayerPatch

    @classmethod
    def toward(cls, there: Resource, place: int, here: tuple[Resource, ...]) -> "ResourcePatch":
        base = next((number for number, one in enumerate(here) if one.cells is there.cells), place)
        cells = LayerPatch.between(here[base].cells if base < len(here) else NO_CELLS, there.cells)
        return cls(replace(there, cells=NO_CELLS), base, cells)

    def applied_to(self, here: tuple[Resource, ...]) -> Resource:
        layer = here[self.base].cells if self.base < len(here) else NO_CELLS
        return replace(self.bare, cells=self.cells.applied_to(layer))


@dataclass(frozen=True)
class LevelPatch:
    bare: Level  # all but its heights and barred moves
    heights: LayerPatch
    toggled: frozenset[Edge]  # the moves that are barred in only one of the two

    @classmethod
    def between(cls, here: Level, there: Level) -> "LevelPatch | None":
        if here is there or here == there:
            return None
        bare = Level(climbing=there.climbing, portals=there.portals)
        return cls(bare, LayerPatch.between(here.heights, there.heights), here.barred ^ there.barred)

    def applied_to(self, level: Level) -> Level:
        return replace(self.bare, heights=self.heights.applied_to(level.heights), barred=level.barred ^ self.toggled)


@dataclass(frozen=True)
class Patch:
    """What turns one revision of a map into another."""

    kinds: LayerPatch
    trap_cells: Ints
    trap_timings: Ints
    resources: tuple[ResourcePatch, ...] | None  # None if they are the same
    level: LevelPatch | None  # likewise
    settings: dict[str, Any]

    @classmethod
    def between(cls, here: Map, there: Map) -> "Patch":
        settings = {name: getattr(there, name) for name in SETTINGS if getattr(here, name) != getattr(there, name)}
        resources = None
        if here.resources != there.resources:
            resources = tuple(ResourcePatch.toward(one, n, here.resources) for n, one in enumerate(there.resources))
        trap_cells = _differing_traps(here.traps, there.traps)
        kinds = LayerPatch.between(here.kinds, there.kinds)
        level = LevelPatch.between(here.level, there.level)
        return cls(kinds, trap_cells, there.traps.timings_at(trap_cells), resources, level, settings)

    @property
    def is_empty(self) -> bool:
        return (
            self.kinds.is_empty and not (len(self.trap_cells) or self.settings or self.level) and self.resources is None
        )

    def applied_to(self, world: Map) -> Map:
        changes = dict(self.settings)
        if self.kinds.cells is None:
            changes["kinds"] = self.kinds.values
        elif not self.kinds.is_empty:
            world = world.with_kinds(self.kinds.cells, self.kinds.values)
        if len(self.trap_cells):
            changes["traps"] = world.traps.with_timings(self.trap_cells, self.trap_timings)
        if self.resources is not None:
            changes["resources"] = tuple(one.applied_to(world.resources) for one in self.resources)
        if self.level:
            changes["level"] = self.level.applied_to(world.level)
        return world.changed(**changes)


@dataclass(frozen=True)
class WholePatch:
    """For a graph, whose unchanged arrays its revisions share anyway."""

    world: Map
    is_empty: bool

    def applied_to(self, _: Map) -> Map:
        return self.world


def patch_between(here: Map, there: Map) -> Patch | WholePatch:
    return WholePatch(there, here == there) if here.network or there.network else Patch.between(here, there)


def _differing_cells(here: Ints, there: Ints) -> Ints:
    """The numbers of the cells that differ. It compares eight bytes at a time, as it runs within a frame."""
    per_word = WORD.itemsize // here.itemsize
    whole = len(here) - len(here) % per_word
    words = np.flatnonzero(here[:whole].view(WORD) != there[:whole].view(WORD))
    if len(words) * per_word > whole // 8:
        return np.flatnonzero(here != there)
    cells = np.append(words[:, None] * per_word + np.arange(per_word), np.arange(whole, len(here)))
    differing: Ints = cells[here[cells] != there[cells]]
    return differing


def _differing_traps(here: Traps, there: Traps) -> Ints:
    cells = NO_CELLS if here is there else np.union1d(here.cells, there.cells)
    differing: Ints = cells[(here.timings_at(cells) != there.timings_at(cells)).any(axis=1)]
    return differing
