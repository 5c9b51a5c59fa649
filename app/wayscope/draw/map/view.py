"""What part of a map a rectangle of pixels shows, and the camera that chooses it."""

import math
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
from pygame import Rect

from wayscope.base.limits import MAX_HEIGHT
from wayscope.draw.map.projection import FULL_SIZE, ISO_STEP, Projection, projection_of
from wayscope.draw.primitives.shapes import Point
from wayscope.world.graphs.geometry import GraphGeometry
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Cell, Floats, Grid, Ints
from wayscope.world.map import Map

CORNERS = np.array([[(0, 0)], [(1, 0)], [(0, 1)], [(1, 1)]])
LARGEST_SIZE = 4 * FULL_SIZE
LARGEST_FITTED_SIZE = 2 * FULL_SIZE
NODE_HEIGHT, WIDEST_NODE, NODE_MARGIN = 0.72, 2.6, np.array([1.5, 1.1])  # in cells
LEGIBLE_NODE, MOST_GROWTH = (
    35,
    1.3,
)  # a node that would be drawn at a smaller zoom than the first grows by up to the second
PIECE_ON_NODE = 0.62  # the size of a piece that stands on a node
EMPTY_GRAPH = np.array([[0.0, 0.0], [18.0, 9.0]])  # the area that is shown of it
NO_NODE = -1, -1


@dataclass(frozen=True)
class View:
    grid: Grid
    width: int
    height: int
    projection: Projection
    area: tuple[int, int, int, int]
    origin: tuple[int, int]  # the pixel at the centre of axial (0, 0), at height 0
    heights: Ints | None = field(default=None, compare=False)  # if they lift the cells, as in 2.5D from close up

    def over(self, world: Map) -> "View":
        """The same view, with the cells lifted by this map's heights."""
        heights, is_solid = world.level.heights, self.projection.step and self.projection.close_up
        return replace(self, heights=heights if is_solid and heights.shape == (self.height, self.width) else None)

    @property
    def flat(self) -> "View":
        return self if self.heights is None else replace(self, heights=None)

    def lifts(self, numbers: Ints) -> Ints:
        """By how many pixels each of these cells is lifted."""
        if self.heights is None:
            return np.zeros(len(numbers), np.int64)
        return self.heights.take(numbers).astype(np.int64) * self.projection.step

    def lifts_at(self, axial: Floats) -> Floats:
        """As `lifts`, for (n, 2) axial points. Between two cells it slopes, so that a pawn climbs."""
        if self.heights is None:
            return np.zeros(len(axial))
        low = np.floor(axial).astype(np.int64)
        corners = low + (CORNERS[:1] if (low == axial).all() else CORNERS)  # [corner, point, axis]
        x, y = self.grid.from_axial(corners[..., 0], corners[..., 1])
        heights = self.heights[
            np.minimum(np.maximum(y, 0), self.height - 1), np.minimum(np.maximum(x, 0), self.width - 1)
        ]
        shares = 1 - abs(corners - axial)
        lifts: Floats = (shares[..., 0] * shares[..., 1] * heights).sum(axis=0) * self.projection.step
        return lifts

    @property
    def highest_lift(self) -> int:
        return 0 if self.heights is None else MAX_HEIGHT * self.projection.step

    @property
    def rect(self) -> Rect:
        return Rect(self.area)

    @property
    def is_slanted(self) -> bool:
        """Whether the map's rows and columns run diagonally across the screen."""
        return self.grid.kind == "iso" and not self.grid.staggered

    def centre(self, cell: Cell) -> Point:
        x, y = self.projection.to_pixels(*self.grid.to_axial(*cell))
        if self.heights is not None and self._holds(cell):
            y -= self.heights.item(cell[1], cell[0]) * self.projection.step
        return self.origin[0] + x, self.origin[1] + y

    def _holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def points(self, axial: Floats) -> Floats:
        """The pixel of each of (n, 2) axial points."""
        ax, ay = self.projection.across
        dx, dy = self.projection.down
        q = axial[:, 0]
        r = axial[:, 1]
        points = np.stack([self.origin[0] + q * ax + r * dx, self.origin[1] + q * ay + r * dy], axis=1)
        return points if self.heights is None else points - self.lifts_at(axial)[:, None] * (0, 1)

    def centres(self, numbers: Ints) -> Floats:
        return self.points(axial_points(self.grid, numbers % self.width, numbers // self.width))

    def axial_at(self, x: float, y: float) -> Point:
        return self.projection.to_axial(x - self.origin[0], y - self.origin[1])

    def cell_at(self, x: float, y: float) -> Cell:
        """The cell under a pixel. It may be off the map. A cliff's face belongs to the cell above it."""
        if isinstance(self.grid, GraphGeometry):
            return self._node_at(self.grid.network, x, y)
        step, heights = self.projection.step, self.heights
        for lift in range(self.highest_lift, 0, -max(step // 2, 1)):
            cell = self._flat_cell_at(x, y + lift)
            if heights is not None and self._holds(cell) and heights.item(cell[1], cell[0]) * step >= lift:
                return cell
        return self._flat_cell_at(x, y)

    def _node_at(self, network: Network, x: float, y: float) -> Cell:
        if network.why_not_drawn or not network.names:
            return NO_NODE
        across, down = (network.points[:, axis] - at for axis, at in enumerate(self.axial_at(x, y)))
        node = int((across * across + 4 * down * down).argmin())
        reach = np.maximum((node_width(network.names[node]) / 2, NODE_HEIGHT / 2), 6 / self.projection.zoom)
        reach *= node_scale(self) / self.projection.size
        return network.node(node) if abs(across[node]) <= reach[0] and abs(down[node]) <= reach[1] else NO_NODE

    def _flat_cell_at(self, x: float, y: float) -> Cell:
        return self.grid.from_axial(*self.projection.nearest(*self.axial_at(x, y)))

    def window(self) -> tuple[int, int, int, int]:
        """The left, top, right and bottom of a block of the map's cells that holds all those in view."""
        rect = self.rect.inflate(0, 4 * self.projection.rise)
        corners = product((rect.left, rect.right), (rect.top, rect.bottom + self.highest_lift))
        xs, ys = zip(*(self._flat_cell_at(x, y) for x, y in corners), strict=True)
        left, top = min(max(min(xs) - 2, 0), self.width), min(max(min(ys) - 2, 0), self.height)
        return left, top, max(left, min(max(xs) + 3, self.width)), max(top, min(max(ys) + 3, self.height))

    def visible_cells(self) -> tuple[Ints, Ints]:
        """The numbers of the cells in view, in order, and their centres as (n, 2) pixels. Only for a close-up."""
        left, top, right, bottom = self.window()
        columns, rows = np.arange(left, right)[None, :], np.arange(top, bottom)[:, None]
        (ax, ay), (dx, dy) = np.array([self.projection.across, self.projection.down], np.int64)
        q, r = self.grid.to_axial(columns, rows)
        x, y = self.origin[0] + q * ax + r * dx, self.origin[1] + q * ay + r * dy
        wide, high = self.projection.extent
        rect = self.rect.inflate(wide + 2, high + 4 * self.projection.rise + 2)
        shown = (x >= rect.left) & (x < rect.right) & (y >= rect.top)
        if self.heights is not None:
            y = y - self.heights[top:bottom, left:right].astype(np.int64) * self.projection.step
        shown &= y < rect.bottom
        return (rows * self.width + columns)[shown], np.stack([x[shown], y[shown]], axis=1)


def node_width(name: str) -> float:
    """In cells. A short name has a circle."""
    return min(max(0.36 + 0.18 * len(name), NODE_HEIGHT), WIDEST_NODE)


def node_scale(view: View) -> float:
    """The pixels in a cell, as far as nodes and their words go."""
    size = view.projection.size
    return max(size, min(MOST_GROWTH * size, LEGIBLE_NODE * view.projection.scale))


def piece_lift(view: View) -> int:
    """In pixels. On a graph a piece stands on top of its node, so that the name can be read."""
    return round(PIECE_ON_NODE * node_scale(view)) if view.grid.kind == "graph" and view.projection.close_up else 0


def axial_points(grid: Grid, x: Ints, y: Ints) -> Floats:
    return np.stack(grid.to_axial(x, y), axis=-1).astype(np.float64)


def within(points: Floats | Ints, rect: Rect) -> Ints:
    x, y = points[:, 0], points[:, 1]
    inside: Ints = (x >= rect.left) & (x < rect.right) & (y >= rect.top) & (y < rect.bottom)
    return inside


class Camera:
    """It keeps the whole map in view until it is panned or zoomed."""

    def __init__(self, largest_fitted: float = LARGEST_FITTED_SIZE) -> None:
        self.fitted = True
        self._largest_fitted = largest_fitted
        self.size = float(FULL_SIZE)  # in logical units
        self.target: Point = (0.0, 0.0)  # the axial point in the middle
        self._smallest = 0.0

    def view(self, world: Map, rect: Rect, scale: float, margin: int = 0) -> View:
        """`margin` is the room, in pixels, that a fitted map leaves on each side."""
        unit = projection_of(world.geometry, 1.0, 1.0)
        low, high = bounds_of(world, unit)
        margin = 0 if world.network else margin  # it has no rulers
        room = max(rect.width - 2 * margin, 1), max(rect.height - 2 * margin, 1)
        fitting = min(room[0] / (high[0] - low[0]) / scale, room[1] / (high[1] - low[1]) / scale, self._largest_fitted)
        self._smallest = min(fitting / 2, FULL_SIZE / 4)
        if self.fitted:
            self.size = fitting
            self.target = unit.to_axial((low[0] + high[0]) / 2, (low[1] + high[1]) / 2)
        else:  # the map cannot be lost off the edge
            x, y = unit.to_pixels(*self.target)
            reach = [0.4 * side / (self.size * scale) for side in rect.size]
            x, y = (
                min(max(x, low[0] - reach[0]), high[0] + reach[0]),
                min(max(y, low[1] - reach[1]), high[1] + reach[1]),
            )
            self.target = unit.to_axial(x, y)
        projection = projection_of(world.geometry, self.size * scale, scale)
        x, y = projection.to_pixels(*self.target)
        origin = round(rect.centerx - x), round(rect.centery - y)
        return View(world.geometry, world.width, world.height, projection, (rect.x, rect.y, *rect.size), origin).over(
            world
        )

    def pan(self, view: View, dx: float, dy: float) -> None:
        q, r = view.projection.to_axial(dx, dy)
        self.fitted = False
        self.target = self.target[0] - q, self.target[1] - r

    def zoom(self, view: View, factor: float, pixel: Point | None = None) -> None:
        """Zoom so that the point under `pixel` stays there."""
        middle = view.rect.center
        scale = view.projection.scale
        offset = (pixel[0] - middle[0], pixel[1] - middle[1]) if pixel else (0, 0)
        before = view.projection.to_axial(*offset)
        self.fitted = False
        self.size = min(max(self.size * factor, self._smallest), LARGEST_SIZE)
        after = projection_of(view.grid, self.size * scale, scale).to_axial(*offset)
        self.target = self.target[0] + before[0] - after[0], self.target[1] + before[1] - after[1]

    @property
    def percent(self) -> str:
        percent = 100 * self.size / FULL_SIZE
        return f"{percent:.0f}%" if percent >= 3 else f"{percent:.{max(1, -math.floor(math.log10(percent)))}f}%"


def bounds_of(world: Map, unit: Projection) -> tuple[Point, Point]:
    """The corners of the box round the whole map, for cells of size 1."""
    if network := world.network:
        low, high = network.bounds if network.names and not network.why_not_drawn else EMPTY_GRAPH
        return tuple(low - NODE_MARGIN), tuple(high + NODE_MARGIN)
    columns = {0, min(1, world.width - 1), max(world.width - 2, 0), world.width - 1}
    rows = {0, min(1, world.height - 1), max(world.height - 2, 0), world.height - 1}
    xs, ys = zip(*(unit.to_pixels(*world.geometry.to_axial(x, y)) for x in columns for y in rows), strict=True)
    wide, high = unit.extent
    headroom = 0.6 if unit.kind == "iso" else 0.0  # for walls above and the slab below
    terraces = 4 * ISO_STEP if headroom and world.level.has_heights else 0.0
    return (min(xs) - wide / 2, min(ys) - high / 2 - headroom - terraces), (
        max(xs) + wide / 2,
        max(ys) + high / 2 + headroom / 2,
    )
