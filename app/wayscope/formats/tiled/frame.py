"""Converts between our cells, which count from `corner`, and the pixels of Tiled's picture."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from wayscope.world.grid import Cell, Floats, Grid, Ints

# An oblique map is an orthogonal one that Tiled shears as it draws, so its cells and objects are placed as in one.
GRID_OF = {"orthogonal": "square", "oblique": "square", "isometric": "iso", "staggered": "iso", "hexagonal": "hex"}


@dataclass(frozen=True)
class Frame:
    """The size and geometry of a Tiled map. Points and cells are arrays whose last axis is (x, y)."""

    orientation: str
    width: int
    height: int
    tile_size: tuple[int, int]
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    hex_side: int = 0
    corner: Cell = (0, 0)  # not (0, 0) only on an infinite map
    stated_height: int = 0  # the header's, which places an isometric picture even if the map is infinite

    @property
    def staggers(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @property
    def shifts_columns(self) -> bool:
        return self.staggers and self.stagger_axis == "x"

    @property
    def grid(self) -> Grid:
        layout = f"{'even' if self.shift_of(np.array(0)) else 'odd'}-{'q' if self.shifts_columns else 'r'}"
        return Grid().changed(GRID_OF[self.orientation], layout if self.staggers else None)

    def shift_of(self, lines: Ints) -> Floats:
        """How far these rows (or columns, if it is they that shift) are moved along themselves: 0 or half a cell."""
        first = self.corner[0 if self.shifts_columns else 1] + (self.stagger_index == "even")
        return np.asarray(((lines + first) & 1) * (0.5 * self.staggers))

    @cached_property
    def box(self) -> Floats:
        """The size of the box round a cell. Where it staggers, Tiled rounds it down so that the two tips are alike."""
        sides = (self.hex_side, 0) if self.shifts_columns else (0, self.hex_side)
        return np.asarray(self.tile_size - np.subtract(self.tile_size, sides) % 2 * self.staggers, float)

    def centres(self, cells: ArrayLike) -> Floats:
        """The pixel at the centre of each cell. A tile's picture stands on the bottom left of the `box` round it."""
        places = np.array(cells, float)
        along = int(self.shifts_columns)
        places[..., along] += self.shift_of(np.asarray(cells)[..., 1 - along])
        return np.asarray(places @ self._steps + self._first_centre)

    def places(self, pixels: Floats) -> Floats:
        """Pixels measured in cells, so that the centre of an unshifted cell is at its (x, y)."""
        return np.asarray((pixels - self._first_centre) @ self._per_pixel)

    def cells_at(self, pixels: Floats) -> Ints:
        """The cell that holds each pixel. It may be off the map."""
        places = self.places(pixels)
        if not self.staggers:
            return np.asarray(np.floor(places + 0.5), np.int64)
        along = int(self.shifts_columns)
        lines = np.floor(places[..., 1 - along]).astype(np.int64)
        before, after = (self._nearest_in(line, places[..., along]) for line in (lines, lines + 1))
        is_before = self._reach(pixels, before) < self._reach(pixels, after)
        return np.where(is_before[..., None], before, after)

    def contains(self, cells: Ints) -> Ints:
        return np.asarray(((cells >= 0) & (cells < (self.width, self.height))).all(axis=-1))

    def from_object(self, points: ArrayLike) -> Floats:
        """Objects' coordinates as pixels. On an isometric map they run along the diamonds' edges."""
        if self.orientation != "isometric":
            return np.array(points, float)
        return np.asarray(np.array(points, float) / self.box[1] @ self._steps + self._iso_top)

    def to_object(self, pixels: Floats) -> Floats:
        return (pixels - self._iso_top) @ self._per_pixel * self.box[1] if self.orientation == "isometric" else pixels

    @cached_property
    def _steps(self) -> Floats:
        """The pixels from a cell to the next in x, and to the next in y, apart from any shift."""
        wide, high = self.box
        if self.orientation == "isometric":
            return np.array([[wide / 2, high / 2], [-wide / 2, high / 2]])
        steps = np.asarray(np.diag(self.box), float)
        if self.staggers:
            across = 1 - self.shifts_columns
            steps[across, across] = self._point_length + self.hex_side
        return steps

    @cached_property
    def _per_pixel(self) -> Floats:
        return np.asarray(np.linalg.inv(self._steps), float)

    @property
    def _point_length(self) -> float:
        """From a hexagon's or a diamond's tip to where it is widest."""
        return float((self.box[1 - self.shifts_columns] - self.hex_side) // 2)

    @property
    def _iso_top(self) -> Floats:
        return np.array([self.stated_height * self.box[0] / 2, 0])

    @cached_property
    def _first_centre(self) -> Floats:
        zero = self._iso_top + np.array([0, self.box[1] / 2]) if self.orientation == "isometric" else self.box / 2
        return np.asarray(zero + np.array(self.corner) @ self._steps)

    def _nearest_in(self, lines: Ints, places: Floats) -> Ints:
        nearest = np.floor(places - self.shift_of(lines) + 0.5).astype(np.int64)
        return np.stack((lines, nearest) if self.shifts_columns else (nearest, lines), axis=-1)

    def _reach(self, pixels: Floats, cells: Ints) -> Floats:
        """How far a pixel is towards a cell's slanting edges: on them, it is half the box."""
        away = np.abs(pixels - self.centres(cells))
        along = int(self.shifts_columns)
        return np.asarray(away[..., 1 - along] + away[..., along] * 2 * self._point_length / self.box[along])
