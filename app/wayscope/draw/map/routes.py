"""Lines and dots on the map, which keep their width at any zoom: routes, and the borders of HPA*'s clusters."""

from dataclasses import replace

import numpy as np
import pygame

from wayscope.draw.map.scene import Route, Segments
from wayscope.draw.map.view import View, axial_points, within
from wayscope.draw.primitives.shapes import disc_sprite
from wayscope.draw.primitives.theme import Colour, Theme, mix
from wayscope.search.trace.view import Areas, Blocks
from wayscope.world.grid import HEX_STEPS, SQUARE_STEPS, Floats

MOST_SMOOTH_SEGMENTS = 250
MOST_SEGMENTS = 4000
MOST_RASTERISED = 400_000  # pixels. Past that, lines become dotted
MOST_AREAS = 3000
DOT_PITCH = 7


def draw_route_with_jumps(surface: pygame.Surface, view: View, route: Route, theme: Theme) -> None:
    """On a map with portals. What is no move of the grid is a jump, and is dotted."""
    dq, dr = np.diff(route.points, axis=0).T
    lengths = np.maximum.reduce([abs(dq), abs(dr), abs(dq + dr) * (view.grid.kind == "hex")])
    jumps = np.flatnonzero((abs(dq) + abs(dr) if view.grid.moves == 4 else lengths) > 1 + 1e-6)
    for points in np.split(route.points, jumps + 1):
        draw_route(surface, view, replace(route, points=points), theme)
    if len(jumps):
        draw_segments(surface, view, Segments(route.points[jumps], route.points[jumps + 1], route.colour, 3, True))


def draw_route(surface: pygame.Surface, view: View, route: Route, theme: Theme) -> None:
    if len(route.points) < 2:
        return
    projection = view.projection
    stride = max(1, int(1.5 / projection.size))  # turns within a pixel cannot be seen
    close_points = in_short_pieces(route.points)
    points = view.points(np.vstack([close_points[:-1:stride], close_points[-1:]]))
    points += route.lane * projection.size * np.array([0.7, 0.7 - 0.3 * bool(projection.rise)])
    zoom = projection.size / projection.scale
    width = max(1, round(projection.scale * route.width * min(max(zoom / 30, 0.65), 1.6)))
    shown = within(points, view.rect.inflate(6 * projection.size + 8, 6 * projection.size + 8))
    starts, ends = _straight_runs(points, shown)
    if len(starts) > MOST_SEGMENTS:
        scatter(surface, points[shown], route.colour)
    elif route.dotted:
        _dot(surface, starts, ends, DOT_PITCH * projection.scale, disc_sprite(max(width, 2), route.colour))
    else:
        segments = list(zip(starts.tolist(), ends.tolist(), strict=True))
        if len(segments) > MOST_SMOOTH_SEGMENTS:
            for start, end in segments:
                pygame.draw.line(surface, route.colour, start, end, width)
            return
        casing = mix(theme.canvas, route.colour, 0.1), width + 2 * round(projection.scale)
        # pygame measures a line's width along an axis, which would leave slanted ones thin.
        slants = (np.hypot(*(ends - starts).T) / np.abs(ends - starts).max(axis=1)).tolist()
        for colour, thickness in ([casing] if projection.close_up else []) + [(route.colour, width)]:
            for (start, end), slant in zip(segments, slants, strict=True):
                pygame.draw.aaline(surface, colour, start, end, round(thickness * slant))
            joint = disc_sprite(thickness, colour)
            surface.fblits([(joint, corner) for corner in (ends - (thickness - 1) / 2).round().tolist()])


def draw_segments(surface: pygame.Surface, view: View, segments: Segments) -> None:
    starts = view.points(segments.starts)
    ends = view.points(segments.ends)
    rect = view.rect
    scale = view.projection.scale
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    shown = np.flatnonzero(((high >= rect.topleft) & (low <= rect.bottomright)).all(axis=1))
    starts = starts[shown]
    ends = ends[shown]
    if len(shown) > MOST_SEGMENTS:
        rasterise(surface, starts, ends, segments.colour)
        return
    width = max(1, round(scale * segments.width))
    if segments.dotted and np.abs(ends - starts).sum() < MOST_SEGMENTS * DOT_PITCH * scale:
        _dot(surface, starts, ends, DOT_PITCH * scale, disc_sprite(max(width, 2), segments.colour))
        return
    draw = pygame.draw.aaline if len(shown) <= MOST_SMOOTH_SEGMENTS else pygame.draw.line
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        draw(surface, segments.colour, start, end, width)


def rasterise(surface: pygame.Surface, starts: Floats, ends: Floats, colour: Colour) -> None:
    """Thin lines, for when there are too many to draw one by one."""
    clip = surface.get_clip()
    (x, y), (across, down) = starts.T.astype(np.float32), (ends - starts).T.astype(np.float32)
    first, last = np.zeros(len(x), np.float32), np.ones(len(x), np.float32)  # the shares between which each is in view
    with np.errstate(all="ignore"):
        for origin, along, low, high in ((x, across, clip.left, clip.right), (y, down, clip.top, clip.bottom)):
            one, other = (low - origin) / along, (high - origin) / along
            first, last = np.fmax(first, np.minimum(one, other)), np.fmin(last, np.maximum(one, other))
        lengths = np.maximum(abs(across), abs(down)) * (last - first)
    lengths = np.where(last > first, lengths, 0)
    counts = np.ceil(lengths / max(lengths.sum() / MOST_RASTERISED, 1)).astype(np.int32)
    line = np.repeat(np.arange(len(x), dtype=np.int32), counts)
    places = (np.arange(len(line), dtype=np.int32) - (np.cumsum(counts, dtype=np.int32) - counts).take(line)).astype(
        np.float32
    )
    with np.errstate(all="ignore"):
        shares = first.take(line) + places * ((last - first) / counts.astype(np.float32)).take(line)
    columns = (x.take(line) + shares * across.take(line)).astype(np.int32).clip(clip.left, clip.right - 1)
    rows = (y.take(line) + shares * down.take(line)).astype(np.int32).clip(clip.top, clip.bottom - 1)
    pygame.surfarray.pixels2d(surface)[columns, rows] = np.int64(surface.map_rgb(colour)) & 0xFFFFFFFF


def draw_areas(surface: pygame.Surface, view: View, groups: list[Areas], theme: Theme) -> None:
    """Tints. Of very many polygons in view, only the largest get one."""
    tints = pygame.Surface(view.rect.size, pygame.SRCALPHA)
    points = view.points(groups[0].vertices)[groups[0].corners] - view.rect.topleft
    firsts = groups[0].firsts
    low, high = (pick.reduceat(points, firsts[:-1]) for pick in (np.minimum, np.maximum))
    sizes = np.where(((high >= 0) & (low <= view.rect.size)).all(axis=1), (high - low).prod(axis=1), 0)
    for group in groups:
        shown = group.chosen[sizes[group.chosen] > 0]
        colour = *theme.tone(group.tone), round(255 * group.strength)
        for polygon in shown[np.argsort(-sizes[shown])[:MOST_AREAS]].tolist():
            pygame.draw.polygon(tints, colour, points[firsts[polygon] : firsts[polygon + 1]].tolist())
    surface.blit(tints, view.rect)


def draw_dots(surface: pygame.Surface, view: View, points: Floats, colour: Colour) -> None:
    """On pixels."""
    across = round(0.26 * view.projection.size)
    points = points[within(points, view.rect)]
    if across < 3:
        scatter(surface, points, colour, 1 + (view.projection.size > 3))
    else:
        dot = disc_sprite(across, colour)
        surface.fblits([(dot, corner) for corner in (points - across / 2).round().tolist()])


def in_short_pieces(points: Floats) -> Floats:
    """Cuts up long lines, which would be lost when both their ends are out of view, or when points are skipped."""
    pieces = np.maximum(np.ceil(np.abs(np.diff(points, axis=0)).max(axis=1)), 1)
    if pieces.max() == 1:
        return points
    places = np.append(0, np.cumsum(pieces))
    return np.column_stack([np.interp(np.arange(places[-1] + 1), places, axis) for axis in points.T])


def _straight_runs(points: Floats, shown: Floats) -> tuple[Floats, Floats]:
    """The starts and ends of the segments in view, with those in line joined into one."""
    steps = np.diff(points, axis=0)
    drawn = np.logical_or(shown[:-1], shown[1:]) & steps.any(axis=1)
    goes_on = (np.abs(np.diff(steps, axis=0)) < 1e-6).all(axis=1) & drawn[:-1] & drawn[1:]
    return points[:-1][drawn & np.append(True, ~goes_on)], points[1:][drawn & np.append(~goes_on, True)]


def _dot(surface: pygame.Surface, starts: Floats, ends: Floats, pitch: float, dot: pygame.Surface) -> None:
    counts = np.maximum(np.hypot(*(ends - starts).T) // pitch, 1).astype(int)
    segment = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(segment)) - (np.cumsum(counts) - counts)[segment]) / counts[segment]
    corners = starts[segment] + (ends - starts)[segment] * shares[:, None] - dot.width / 2
    surface.fblits([(dot, corner) for corner in corners.round().tolist()])


def scatter(surface: pygame.Surface, points: Floats, colour: Colour, side: int = 1) -> None:
    """A square dot on each point, for when there are too many for sprites or lines."""
    clip = surface.get_clip()
    pixels = pygame.surfarray.pixels2d(surface)
    corners = points - side // 2
    x, y = corners[within(corners, clip.inflate(-2 * side, -2 * side))].astype(int).T
    for dx, dy in np.ndindex(side, side):
        pixels[x + dx, y + dy] = np.int64(surface.map_rgb(colour)) & 0xFFFFFFFF


# The borders between square blocks of a map's own coordinates, and the gates through them.

# The side of a block, in logical units.
SMALLEST_DRAWN, SMALLEST_WITH_GATES, FULL_STRENGTH = 5, 24, 100


def draw_blocks(surface: pygame.Surface, view: View, blocks: Blocks, theme: Theme) -> None:
    """Far out the borders fade and then go, so that they do not bury the map."""
    projection = view.projection
    side = blocks.size * projection.size / projection.scale
    if side < SMALLEST_DRAWN:
        return
    colour = theme.tone(blocks.tone)
    colour = colour if projection.close_up else mix(theme.grass, colour, min(0.2 + side / FULL_STRENGTH, 1))
    draw_segments(surface, view, Segments(*borders(view, blocks.size), colour, 2 if projection.close_up else 1))
    if side >= SMALLEST_WITH_GATES:
        left, top, right, bottom = view.window()
        y, x = np.divmod(blocks.gates[:, 0], view.width)
        gates = blocks.gates[(left <= x) & (x < right) & (top <= y) & (y < bottom)]
        colour = theme.tone(blocks.gate_tone)
        if projection.close_up and len(gates) <= MOST_SEGMENTS:
            starts, ends = (axial_points(view.grid, cells % view.width, cells // view.width) for cells in gates.T)
            draw_segments(surface, view, Segments(starts, ends, colour, 1))
        draw_dots(surface, view, view.centres(gates.ravel()), colour)


def borders(view: View, size: int) -> tuple[Floats, Floats]:
    """Their axial starts and ends. Where rows or columns are shifted they zigzag, if that can be seen."""
    if view.grid.layout and view.projection.close_up:
        starts, ends = _cell_sides(view, size)
        if len(starts) <= MOST_SEGMENTS:
            return starts, ends
    left, top, right, bottom = view.window()
    columns, rows = (np.arange(size * (low // size + 1), high, size) for low, high in ((left, right), (top, bottom)))

    def corners(across: int, down: int) -> Floats:
        x, y = np.append(columns, np.full_like(rows, across)), np.append(np.full_like(columns, down), rows)
        middles: Floats = np.mean([axial_points(view.grid, x - dx, y - dy) for dx, dy in np.ndindex(2, 2)], axis=0)
        return middles

    return corners(left, top), corners(right, bottom)


def _cell_sides(view: View, size: int) -> tuple[Floats, Floats]:
    grid = view.grid
    y, x = np.divmod(view.visible_cells()[0], view.width)
    steps = np.array(HEX_STEPS if grid.kind == "hex" else SQUARE_STEPS[:4])
    share = 3 if grid.kind == "hex" else 2  # a corner lies this far toward two neighbours that are side by side
    q, r = grid.to_axial(x, y)
    starts = []
    ends = []
    for side, step in enumerate(steps[: len(steps) // 2]):
        next_x, next_y = grid.from_axial(q + step[0], r + step[1])
        on_map = (next_x >= 0) & (next_x < view.width) & (next_y >= 0) & (next_y < view.height)
        divides = on_map & ((next_x // size != x // size) | (next_y // size != y // size))
        centres = axial_points(grid, x[divides], y[divides])
        starts.append(centres + (step + steps[side - 1]) / share)
        ends.append(centres + (step + steps[side + 1]) / share)
    return np.concatenate(starts), np.concatenate(ends)
