"""The borders between square blocks of a map's own coordinates, and the gates through them."""

import numpy as np
import pygame

from wayscope.draw.map.routes import MOST_SEGMENTS, draw_dots, draw_segments
from wayscope.draw.map.scene import Segments
from wayscope.draw.map.view import View, axial_points
from wayscope.draw.primitives.theme import Theme, mix
from wayscope.search.trace.view import Blocks
from wayscope.world.grid import HEX_STEPS, SQUARE_STEPS, Floats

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
        (left, top, right, bottom), (y, x) = view.window(), np.divmod(blocks.gates[:, 0], view.width)
        gates = blocks.gates[(left <= x) & (x < right) & (top <= y) & (y < bottom)]
        colour = theme.tone(blocks.gate_tone)
        if projection.close_up and len(gates) <= MOST_SEGMENTS:
            starts, ends = (axial_points(view.grid, cells % view.width, cells // view.width) for cells in gates.T)
            draw_segments(surface, view, Segments(starts, ends, colour, 1))
        draw_dots(surface, view, gates.ravel(), colour)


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
    grid, (y, x) = view.grid, np.divmod(view.visible_cells()[0], view.width)
    steps = np.array(HEX_STEPS if grid.kind == "hex" else SQUARE_STEPS[:4])
    share = 3 if grid.kind == "hex" else 2  # a corner lies this far toward two neighbours that are side by side
    (q, r), starts, ends = grid.to_axial(x, y), [], []
    for side, step in enumerate(steps[: len(steps) // 2]):
        next_x, next_y = grid.from_axial(q + step[0], r + step[1])
        on_map = (next_x >= 0) & (next_x < view.width) & (next_y >= 0) & (next_y < view.height)
        divides = on_map & ((next_x // size != x // size) | (next_y // size != y // size))
        centres = axial_points(grid, x[divides], y[divides])
        starts.append(centres + (step + steps[side - 1]) / share)
        ends.append(centres + (step + steps[side + 1]) / share)
    return np.concatenate(starts), np.concatenate(ends)
