"""Where an imported map came from, so that it can be imported again, shown beneath the grid, and written back."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import Cell, Ints
from wayscope.world.level import Edge
from wayscope.world.terrain import SYMBOL_SLOTS, Legend, Terrain

Extent = tuple[int, int, int, int]  # left, top, width and height, in the source's own coordinates


@dataclass(frozen=True, eq=False, repr=False)
class SourceTerrain:
    """The terrain as it was imported. The map's edits are the cells in which it differs from this."""

    kinds: Ints  # [y, x], cut to the map's edges: `Origin.corner` says where that is in the source
    palette: tuple[Terrain, ...]  # for each kind
    extent: Extent  # of the whole source, which tells a map that was enlarged from a source that has shrunk

    def edited_in(self, kinds: Ints, legend: Legend) -> NDArray[np.bool_]:
        """[y, x]: whether a map with this terrain has another symbol or cost there."""
        return self._differs_from(kinds, palette_of(legend))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SourceTerrain):
            return NotImplemented
        if (self.extent, self.kinds.shape) != (other.extent, other.kinds.shape):
            return False
        return self is other or not self._differs_from(other.kinds, other.palette).any()

    def _differs_from(self, kinds: Ints, palette: tuple[Terrain, ...]) -> NDArray[np.bool_]:
        number_of = {terrain: number for number, terrain in enumerate({*self.palette, *palette})}
        number_type = np.min_scalar_type(len(number_of))
        ours = np.array([number_of[terrain] for terrain in self.palette], number_type)
        theirs = np.array([number_of[terrain] for terrain in palette], number_type)
        return np.asarray(ours[self.kinds] != theirs[kinds])


def palette_of(legend: Legend) -> tuple[Terrain, ...]:
    """The terrain of each kind, without its name: to rename a terrain is not to paint its cells."""
    symbols = [terrain.symbol for terrain in legend.terrains]
    if len(legend.bare_costs):
        symbols += [""] * (SYMBOL_SLOTS - len(symbols) + len(legend.bare_costs))
    return tuple(map(Terrain, symbols, legend.costs.tolist()))


@dataclass(frozen=True)
class Origin:
    file: Path  # absolute. A map file has it relative to its own folder
    walls: tuple[str, ...] = ()
    costs: tuple[str, ...] = ()
    corner: Cell = (0, 0)  # the source's own coordinates of our cell (0, 0)
    terrain: SourceTerrain | None = field(default=None, hash=False)  # the first map to have this origin fills it in
    edits_unknown: bool = False  # the map's file had no true record of them, so there is no `terrain`
    barred: frozenset[Edge] = frozenset()  # the moves that the source barred, in its own coordinates

    def with_barred(self, moves: Iterable[Edge]) -> "Origin":
        """`moves` are in our coordinates."""
        return replace(self, barred=_shifted(moves, *self.corner))

    @property
    def barred_here(self) -> frozenset[Edge]:
        """`barred`, in our coordinates. Some may be off the map."""
        return _shifted(self.barred, -self.corner[0], -self.corner[1])

    def fitted_to(self, kinds: Ints, legend: Legend) -> "Origin":
        """This origin for a map with that terrain. If it has no `terrain` yet, that map is the import itself."""
        if self.terrain is None and not self.edits_unknown:
            height, width = kinds.shape
            return replace(self, terrain=SourceTerrain(kinds, palette_of(legend), (*self.corner, width, height)))
        if self.terrain and self.terrain.kinds.shape != kinds.shape:  # its cells can no longer be compared
            return replace(self, terrain=None, edits_unknown=True)
        return self


def _shifted(moves: Iterable[Edge], dx: int, dy: int) -> frozenset[Edge]:
    return frozenset(((x + dx, y + dy), (other_x + dx, other_y + dy)) for (x, y), (other_x, other_y) in moves)
