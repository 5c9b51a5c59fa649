"""Cuts a grid's free ground into convex polygons: triangles first, merged by Hertel and Mehlhorn's method (1983).

Points are axial coordinates times `SCALE`, so every corner of a square or a hex is a pair of whole numbers, and no
rounding decides what can be seen. A polygon's edges run clockwise on the screen. A portal is an edge that two share.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from wayscope.base.compiled import helper, kernel
from wayscope.search.driver import Unfinished
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import across
from wayscope.world.terrain import WALL_COST

SCALE = 6
NO_EDGE = NO_CELL = -1
MOST_WALL_SIDES = 1_000_000
# The time to triangulate grows with the square of the walls, so ground with more than this is first cut into tiles.
MOST_UNTILED_SIDES, TILE = 60_000, 64
QUARTER_TURNS = [np.linalg.matrix_power([[0, 1], [-1, 0]], turns) for turns in range(4)]
ROUND_A_POINT = np.array([[(0, 0)], [(1, 0)], [(0, 1)], [(1, 1)]])


@dataclass(frozen=True, eq=False)
class Mesh:
    """The edges of polygon p are those from `firsts[p]` up to `firsts[p + 1]`, in order round it."""

    vertices: Ints  # (n, 2)
    firsts: Ints
    starts: Ints  # the vertex at which each edge starts
    ends: Ints
    twins: Ints  # the same edge in the polygon beyond, or NO_EDGE at a wall
    owners: Ints  # the polygon of each edge
    is_hexagonal: bool

    def __len__(self) -> int:
        return len(self.firsts) - 1

    def outline(self, polygon: int) -> Ints:
        return self.vertices[self.starts[self.firsts[polygon] : self.firsts[polygon + 1]]]

    def true_to_scale(self, points: Floats) -> Floats:
        """In cells, on axes at right angles, where lengths can be measured."""
        return points @ (np.array([[1, 0], [0.5, 0.75**0.5]]) if self.is_hexagonal else np.eye(2)) / SCALE

    @cached_property
    def _boxes(self) -> Ints:
        points = self.vertices[self.starts].T.astype(np.int32)
        return np.vstack([pick.reduceat(points, self.firsts[:-1], axis=1) for pick in (np.minimum, np.maximum)])

    def polygons_at(self, point: tuple[int, int]) -> list[int]:
        """Those that hold a free cell's centre: one, or two if it lies on a portal."""
        (left, top, right, bottom), (q, r) = self._boxes, point

        def holds(corners: list[Any]) -> bool:
            return all(turn(corners[place - 1], corners[place], point) >= 0 for place in range(len(corners)))

        near = np.flatnonzero((left <= q) & (q <= right) & (top <= r) & (r <= bottom))
        return [polygon for polygon in near.tolist() if holds(self.outline(polygon).tolist())]


@helper
def turn(origin: Any, first: Any, second: Any) -> int:
    """Seen from `origin`: above 0 if `second` is to the right of `first`, below 0 if to the left, and 0 if in line."""
    area: int = (first[0] - origin[0]) * (second[1] - origin[1]) - (first[1] - origin[1]) * (second[0] - origin[0])
    return area


def mesh_of(world: Map, checkpoint: Callable[[], None]) -> Mesh:
    """It is kept with the map. `checkpoint` is called now and then, and may raise."""
    return world.cache.get("mesh", lambda: _merged(_triangles(world, checkpoint), world.grid == "hex"))


def free_cells_under(world: Map, points: Floats) -> Ints:
    """The number of the cell that holds each point, or NO_CELL if that is not free."""
    around = np.floor(points / SCALE).astype(np.int64) + ROUND_A_POINT
    dq, dr = np.moveaxis(around - points / SCALE, 2, 0)
    nearest = (dq * dq + dr * dr + (world.grid == "hex") * dq * dr).argmin(axis=0)
    cells = cells_at(world, around[nearest, np.arange(len(points))])
    return np.where(world.legend.costs[world.kinds.take(cells)] < WALL_COST, cells, NO_CELL)


def cells_at(world: Map, axial: Ints) -> Ints:
    """The numbers of cells, or NO_CELL for those that are off the map."""
    x, y = world.geometry.from_axial(axial[..., 0], axial[..., 1])
    return np.where((x >= 0) & (x < world.width) & (y >= 0) & (y < world.height), y * world.width + x, NO_CELL)


def _borders(world: Map, zones: Ints) -> Ints:
    """The cells' sides that lie between two zones, as [side, end, axis]. Walls, and all beyond the map, are zone 0."""
    grid = world.geometry
    steps = np.array(grid.steps[: grid.sides])
    corners = (steps + np.roll(steps, 1, axis=0)) * 2 * SCALE // grid.sides  # side k runs from corner k to the next
    masks = [zones > across(zones, grid, step) for step in grid.steps[: grid.sides]]
    if (count := sum(map(np.count_nonzero, masks))) > MOST_WALL_SIDES:
        raise Unfinished(f"the walls have {count:,} sides, and a mesh is built for {MOST_WALL_SIDES:,}: use theta")
    borders = []
    for side, mask in enumerate(masks):
        y, x = np.nonzero(mask)
        borders.append(np.column_stack(grid.to_axial(x, y))[:, None] * SCALE + corners[[side, side + 1 - grid.sides]])
    return np.concatenate(borders)


def _triangles(world: Map, checkpoint: Callable[[], None]) -> Ints:
    """[triangle, corner, axis], each clockwise."""
    import shapely

    free = (world.legend.costs < WALL_COST).view(np.uint8)[world.kinds]
    borders = _borders(world, free)
    if len(borders) > MOST_UNTILED_SIDES:
        rows, columns = ((axis // TILE % 2).astype(np.uint8) for axis in np.ogrid[: world.height, : world.width])
        borders = _borders(world, free * (1 + columns + 2 * rows))
    checkpoint()
    outlines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(shapely.linestrings(borders))))
    checkpoint()
    faces = shapely.get_parts(shapely.polygonize(shapely.simplify(outlines, 0, preserve_topology=False)))
    faces = faces[free_cells_under(world, shapely.get_coordinates(shapely.point_on_surface(faces))) != NO_CELL]
    rings = []
    for face in faces:
        checkpoint()
        rings.append(_triangulated(face))
    triangles = np.concatenate(rings).astype(np.int64).reshape(-1, 4, 2)[:, :3]
    is_clockwise = np.asarray(turn(*triangles.transpose(1, 2, 0))) > 0
    return np.where(is_clockwise[:, None, None], triangles, triangles[:, ::-1])


def _triangulated(face: Any) -> Floats:
    """Now and then GEOS fails on holes that touch. It joins them from one side, so the face is then turned."""
    import shapely

    for turning in QUARTER_TURNS:
        with suppress(shapely.errors.GEOSException):
            turned = shapely.transform(face, partial(np.dot, b=turning))
            return np.asarray(shapely.get_coordinates(shapely.constrained_delaunay_triangles(turned)) @ turning.T)
    raise Unfinished("the free ground could not be cut into triangles: use theta")


def _merged(triangles: Ints, is_hexagonal: bool) -> Mesh:
    points = triangles.reshape(-1, 2)
    _, places, starts = np.unique(points @ (1, 1 << 32), return_index=True, return_inverse=True)
    edges = np.arange(len(points))
    following, preceding = (np.roll(edges.reshape(-1, 3), shift, axis=1).ravel() for shift in (-1, 1))
    ends = starts[following]
    twins = _twins(starts, ends)
    portals = np.flatnonzero(twins > edges)
    lengths = np.hypot(*(points[portals] - points[following[portals]]).T)
    owners, order = np.full(len(edges), NO_EDGE), np.empty(len(edges), np.int64)
    count = _merge(points, twins, following, preceding, portals[np.argsort(-lengths, kind="stable")], owners, order)
    starts, ends, owners = (column[order[:count]] for column in (starts, ends, owners))
    firsts = np.searchsorted(owners, np.arange(owners[-1] + 2))
    return Mesh(points[places], firsts, starts, ends, _twins(starts, ends), owners, is_hexagonal)


def _twins(starts: Ints, ends: Ints) -> Ints:
    forward, backward = starts << 32 | ends, ends << 32 | starts
    order = np.argsort(forward)
    found = order.take(np.searchsorted(forward[order], backward), mode="clip")
    return np.where(forward[found] == backward, found, NO_EDGE)


@kernel(steps=lambda points, *_: 3 * len(points))
def _merge(
    points: Ints, twins: Ints, following: Ints, preceding: Ints, portals: Ints, owners: Ints, order: Ints
) -> int:
    """Take out each portal that leaves a convex polygon. Then list the edges by polygon in `order`, and count them."""
    for edge in portals:
        twin = twins[edge]
        joins = (preceding[edge], following[twin]), (preceding[twin], following[edge])
        if _is_convex(points, twins, following, joins[0]) and _is_convex(points, twins, following, joins[1]):
            for before, after in joins:
                following[before] = after
                preceding[after] = before
            following[edge] = following[twin] = NO_EDGE
    count = polygon = 0
    for first in range(len(points)):
        if following[first] != NO_EDGE and owners[first] == NO_EDGE:
            edge = first
            while owners[edge] == NO_EDGE:
                owners[edge] = polygon
                order[count] = edge
                count += 1
                edge = following[edge]
            polygon += 1
    return count


@helper
def _is_convex(points: Ints, twins: Ints, following: Ints, join: tuple[int, int]) -> bool:
    """Whether one edge may lead to the other. Two portals in line may not, or two polygons could share both."""
    before, after = join
    bend = turn(points[before], points[after], points[following[after]])
    return bool(bend > 0 or (bend == 0 and min(twins[before], twins[after]) == NO_EDGE))
