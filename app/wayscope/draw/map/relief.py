"""A level's marks that need no third dimension: shading and cliff lines, fences, one-way arrows and portals."""

from functools import lru_cache

import numpy as np
import pygame

from wayscope.draw.map.near import Visible, stamps
from wayscope.draw.map.routes import draw_segments, scatter
from wayscope.draw.map.scene import Scene, Segments
from wayscope.draw.map.tiles import Tiles
from wayscope.draw.map.view import View, axial_points, within
from wayscope.draw.primitives.shapes import Supersampled
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.level import Level

HEIGHTS, FENCES, ONE_WAY, PORTALS = "heights", "fences", "one-way edges", "portals"  # the layers' names


def beside(view: View, numbers: Ints, dq: int, dr: int) -> tuple[Ints, Ints]:
    """The numbers of the cells at an axial offset, and whether each is on the map. One that is not is 0."""
    rows, columns = np.divmod(numbers, view.width)
    q, r = view.grid.to_axial(columns, rows)
    x, y = view.grid.from_axial(q + dq, r + dr)
    on_map = (x >= 0) & (x < view.width) & (y >= 0) & (y < view.height)
    return (y * view.width + x) * on_map, on_map


def draw_relief(surface: pygame.Surface, view: View, level: Level, cells: Visible, tiles: Tiles) -> None:
    """Higher ground is tinted more. A thin line is a step, and a thick one is too high to climb."""
    heights = level.heights.take(cells.numbers).astype(np.int64)
    raised = heights > 0
    numbers, heights, corners = cells.numbers[raised], heights[raised], cells.centres[raised] - tiles.anchor
    surface.fblits(stamps(heights, corners, tiles.shading))
    for side, step in enumerate(view.grid.steps[: view.grid.sides]):
        others, on_map = beside(view, numbers, *step)
        rise = (heights - level.heights.take(others)) * on_map
        keys = 2 * side + (rise > min(level.climbing.climb, level.climbing.drop))
        surface.fblits(
            stamps(keys[rise > 0], corners[rise > 0], lambda key: tiles.cliff_line(view.grid, *divmod(key, 2)))
        )


def barred_edges(view: View, scene: Scene, layer: str) -> tuple[Floats, Floats]:
    """The axial cells on the two sides of each fence, or each one-way edge, that is near the view."""
    level = scene.world.level
    rows = level.fence_rows if layer == FENCES else level.one_way_rows
    left, top, right, bottom = view.window()
    rows = rows[(rows[:, 0] >= left) & (rows[:, 0] < right) & (rows[:, 1] >= top) & (rows[:, 1] < bottom)]
    rows = rows[: 0 if layer in scene.hidden else None]
    return axial_points(view.grid, rows[:, 0], rows[:, 1]), axial_points(view.grid, rows[:, 2], rows[:, 3])


def ends_of_edges(grid: Grid, cells: Floats, others: Floats) -> tuple[Floats, Floats]:
    """The two corners of the edge between each pair of axial cells."""
    dq, dr = (others - cells).T
    along = np.column_stack([-dq - 2 * dr, 2 * dq + dr]) / 6 if grid.kind == "hex" else np.column_stack([-dr, dq]) / 2
    return (cells + others) / 2 - along, (cells + others) / 2 + along


def draw_fences(surface: pygame.Surface, view: View, scene: Scene, theme: Theme) -> None:
    starts, ends = ends_of_edges(view.grid, *barred_edges(view, scene, FENCES))
    width = min(max(view.projection.zoom / 9, 1), 7)
    if len(starts) and view.projection.close_up:
        draw_segments(surface, view, Segments(starts, ends, theme.canvas, width + 2))
    if len(starts):
        draw_segments(surface, view, Segments(starts, ends, theme.fence, width))
    if len(starts) and view.projection.close_up:
        post = _post(round(1.9 * width * view.projection.scale), theme)
        corners = view.points(np.vstack([starts, ends])) - post.width / 2
        surface.fblits([(post, corner) for corner in corners.round().tolist()])


def draw_ways(surface: pygame.Surface, view: View, scene: Scene, theme: Theme) -> None:
    """The one-way edges and the portals."""
    cells, others = barred_edges(view, scene, ONE_WAY)
    if len(cells):
        draw_segments(surface, view, Segments(*ends_of_edges(view.grid, cells, others), theme.accent_text, 1))
        _draw_arrowheads(surface, view, view.points((cells + others) / 2), others - cells, theme)
    portals = () if PORTALS in scene.hidden else scene.world.level.portals
    if not portals:
        return
    ends = np.array([portal.ends for portal in portals])
    sources, targets = (axial_points(view.grid, ends[:, end, 0], ends[:, end, 1]) for end in (0, 1))
    draw_segments(surface, view, Segments(sources, targets, mix(theme.canvas, theme.accent_text, 0.7), 1, dotted=True))
    points = view.points(np.vstack([sources, targets]))
    wide, high = (round(max(0.86 * side, 7 * view.projection.scale)) for side in view.projection.extent)
    ring = _portal(*((wide * 4 // 5, high * 4 // 5) if view.grid.kind == "iso" else (min(wide, high),) * 2), theme)
    corners = points[within(points, view.rect.inflate(wide, high))] - np.array(ring.size) / 2
    surface.fblits([(ring, corner) for corner in corners.round().tolist()])
    one_way = np.array([portal.one_way for portal in portals])
    toward = (targets - sources)[one_way]
    just_before = targets[one_way] - 0.55 * toward / np.hypot(*toward.T)[:, None]
    _draw_arrowheads(surface, view, view.points(just_before), toward, theme)


def _draw_arrowheads(surface: pygame.Surface, view: View, points: Floats, toward: Floats, theme: Theme) -> None:
    if not view.projection.close_up:
        scatter(surface, points, theme.accent_text, 2)
        return
    dx, dy = view.projection.to_pixels(*toward.T)
    degrees, across = np.degrees(np.arctan2(dy, dx)).round().astype(int), 2 * round(0.22 * view.projection.size)
    corners = points.round().astype(int) - across // 2
    surface.fblits(stamps(degrees, corners, lambda angle: _arrowhead(angle, across, theme.accent_text, theme.canvas)))


@lru_cache(maxsize=256)
def _arrowhead(degrees: int, across: int, colour: Colour, edge: Colour) -> pygame.Surface:
    sketch = Supersampled(across, across, edge=edge)
    for ink, share in ((edge, 0.5), (colour, 0.38)):
        corners = (
            pygame.Vector2(x, y).rotate(degrees) * share * across for x, y in ((1, 0), (-0.5, 0.85), (-0.5, -0.85))
        )
        sketch.polygon(ink, [(corner.x, corner.y) for corner in corners])
    return sketch.finish()


@lru_cache(maxsize=64)
def _post(across: int, theme: Theme) -> pygame.Surface:
    sketch = Supersampled(across, across, edge=theme.canvas)
    sketch.disc(theme.canvas, (0, 0), across / 2)
    sketch.disc(theme.fence, (0, 0), 0.4 * across)
    return sketch.finish()


@lru_cache(maxsize=64)
def _portal(wide: int, high: int, theme: Theme) -> pygame.Surface:
    sketch = Supersampled(wide, high, edge=theme.accent_text)
    for ink, share in ((theme.accent_text, 1.0), ((*theme.accent, 190), 0.82), ((*theme.accent, 90), 0.6)):
        sketch.ellipse(ink, (0, 0), share * wide / 2, share * high / 2)
    return sketch.finish()
