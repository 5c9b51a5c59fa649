"""The three projections. In each, a cell's centre is q · across + r · down, for its axial (q, r)."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from wayscope.draw.primitives.shapes import Point
from wayscope.world.grid import Cell, Grid

FULL_SIZE = 36  # a square cell at 100%, in logical units
HEX_ACROSS = 42 / FULL_SIZE
ISO_WIDTH, ISO_HEIGHT = 64 / FULL_SIZE, 34 / FULL_SIZE
ISO_RISE, ISO_STEP = 24 / FULL_SIZE, 10 / FULL_SIZE
SMALLEST_SPRITE = 12  # below this size, in logical units, cells are drawn by pixel


@dataclass(frozen=True)
class Projection:
    kind: str
    size: float  # in pixels: the side of the square cell of the same zoom
    scale: float  # pixels in a logical unit
    across: Point
    down: Point
    outline: tuple[Point, ...]  # a cell's corners, from its centre
    rise: int = 0  # the height of a wall
    step: int = 0  # and of one level of ground

    @property
    def zoom(self) -> float:
        """The size in logical units."""
        return self.size / self.scale

    @property
    def close_up(self) -> bool:
        return self.size >= SMALLEST_SPRITE * self.scale

    @property
    def extent(self) -> Point:
        """A cell's width and height."""
        return 2 * max(x for x, _ in self.outline), 2 * max(y for _, y in self.outline)

    @cached_property
    def inverse(self) -> tuple[Point, Point]:
        """How q, and then r, change with a pixel's x and y."""
        ax, ay = self.across
        dx, dy = self.down
        area = ax * dy - ay * dx
        return (dy / area, -dx / area), (-ay / area, ax / area)

    def to_pixels(self, q: Any, r: Any) -> Point:
        return q * self.across[0] + r * self.down[0], q * self.across[1] + r * self.down[1]

    def to_axial(self, x: float, y: float) -> Point:
        (qx, qy), (rx, ry) = self.inverse
        return qx * x + qy * y, rx * x + ry * y

    def nearest(self, q: float, r: float) -> Cell:
        """The axial cell that holds a point."""
        if self.kind != "hex":
            return math.floor(q + 0.5), math.floor(r + 0.5)
        corners = [(math.floor(q) + dq, math.floor(r) + dr) for dq in (0, 1) for dr in (0, 1)]
        return min(corners, key=lambda cell: math.hypot(*self.to_pixels(cell[0] - q, cell[1] - r)))


def projection_of(grid: Grid, size: float, scale: float) -> Projection:
    """Close up, lengths are whole pixels, so that the gaps between cells are even. A graph lies on a square grid."""
    return _projection_of(Grid() if grid.kind == "graph" else grid, size, scale)


@lru_cache(maxsize=64)
def _projection_of(grid: Grid, size: float, scale: float) -> Projection:

    def length(share: float) -> float:
        return math.floor(share * size + 1e-6) if size >= SMALLEST_SPRITE * scale else share * size

    if grid.kind == "square":
        side = length(1)
        corners = tuple((x * side / 2, y * side / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        return Projection("square", side, scale, (side, 0), (0, side), corners)
    if grid.kind == "iso":
        wide, high = length(ISO_WIDTH / 2), length(ISO_HEIGHT / 2)
        corners = ((0, -high), (wide, 0), (0, high), (-wide, 0))
        heights = int(ISO_RISE * size), int(ISO_STEP * size)
        return Projection("iso", wide * 2 / ISO_WIDTH, scale, (wide, high), (-wide, high), corners, *heights)
    half = length(HEX_ACROSS / 2)
    pitch = length(HEX_ACROSS * math.sqrt(3) / 2)
    tip = 2 * pitch / 3
    shoulder = pitch / 3
    corners = ((0, -tip), (half, -shoulder), (half, shoulder), (0, tip), (-half, shoulder), (-half, -shoulder))
    if grid.shifts_columns:
        flat = tuple((y, x) for x, y in corners)
        return Projection("hex", half * 2 / HEX_ACROSS, scale, (pitch, half), (0, 2 * half), flat)
    return Projection("hex", half * 2 / HEX_ACROSS, scale, (2 * half, 0), (half, pitch), corners)
