"""Spreads a colour for each block of cells over the pixels of a view.

No pixel is projected on its own. Each row is a stretched or shifted copy of a one-dimensional table, which is
quick enough to do again at every frame of a pan.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wayscope.draw.map.view import View
from wayscope.world.grid import Cell, Floats, Ints

SMALLEST_STAGGERED_DIAMOND = 4  # in pixels; a smaller one passes for a brick
STRIP = 32  # rows of pixels whose places fit in the processor's cache


@dataclass(frozen=True)
class ColourBlocks:
    colours: Ints  # [y, x], with a border of background one block wide
    corner: Cell  # the first block inside the border
    levels: tuple[int, int]  # a block is 2^level cells wide, and high


def levels_for(view: View) -> tuple[int, int]:
    """The smallest blocks that no pixel can step over."""
    wide, high = (0.6 * view.projection.size,) * 2 if view.is_slanted else _pitch(view)
    return max(0, math.ceil(-math.log2(wide))), max(0, math.ceil(-math.log2(high)))


def pixels_of(view: View, blocks: ColourBlocks) -> Ints:
    if view.is_slanted:
        return _diamonds(view, blocks)
    if view.grid.staggered and view.projection.size >= SMALLEST_STAGGERED_DIAMOND:
        return _staggered_diamonds(view, blocks)
    return _bricks(view, blocks)


def _pitch(view: View) -> tuple[float, float]:
    """The pixels from one column to the next, and from one row to the next."""
    x, y = view.centre((0, 0))
    far_x, far_y = view.centre((2, 2))
    return (far_x - x) / 2, (far_y - y) / 2


def _from_origin(view: View) -> tuple[Floats, Floats]:
    """The middles of the view's columns and rows of pixels."""
    rect = view.rect
    x, y = view.origin
    return np.arange(rect.left, rect.right) + 0.5 - x, np.arange(rect.top, rect.bottom) + 0.5 - y


def _nearest(coordinates: Floats) -> Ints:
    return np.floor(coordinates + 0.5).astype(np.intp)


def _places(blocks: ColourBlocks, axis: int, cells: Ints) -> Ints:
    """Where some columns (axis 0) or rows (axis 1) of the map are in `blocks.colours`."""
    places: Ints = (cells >> blocks.levels[axis]) - blocks.corner[axis] + 1
    return places.clip(0, blocks.colours.shape[1 - axis] - 1)


def _bricks(view: View, blocks: ColourBlocks) -> Ints:
    """Squares, and hexagons of a few pixels, which look like bricks."""
    xs, ys = _from_origin(view)
    wide, high = _pitch(view)
    grid = view.grid
    colours = blocks.colours
    shift = 0 if any(blocks.levels) else -0.5 if grid.shifts_even else 0.5  # of odd lines, in cells
    columns, rows = _places(blocks, 0, _nearest(xs / wide)), _places(blocks, 1, _nearest(ys / high))
    if shift and grid.shifts_columns:
        odd = np.s_[blocks.corner[0] % 2 :: 2]
        tall = colours.take(rows, axis=0)
        tall[:, odd] = colours[:, odd].take(_places(blocks, 1, _nearest(ys / high - shift)), axis=0)
        return tall.take(columns, axis=1, mode="clip")
    stretched = colours.take(columns, axis=1, mode="clip")
    if shift and grid.shifts_rows:
        odd = np.s_[blocks.corner[1] % 2 :: 2]
        stretched[odd] = colours[odd].take(_places(blocks, 0, _nearest(xs / wide - shift)), axis=1, mode="clip")
    return stretched.take(rows, axis=0)


def _axial_tables(view: View) -> tuple[Ints, Ints, Ints]:
    """Tables of q and of r along a long row, and where each row of the view starts in the first."""
    xs, ys = _from_origin(view)
    wide, high = view.projection.across
    slides = _nearest(ys * wide / high)
    along = xs[0] + np.arange(len(xs) + slides[-1] - slides[0])
    return _nearest((slides[0] + along) / wide / 2), _nearest((slides[-1] - along) / wide / 2), slides - slides[0]


def _slid(colours: Ints, by_q: Ints, by_r: Ints, starts: Ints) -> Ints:
    """A pixel's place in `colours` is the sum of two tables, which slide opposite ways from row to row."""
    width = len(by_q) - starts[-1]
    q_rows = sliding_window_view(by_q, width)
    r_rows = sliding_window_view(by_r, width)[::-1]
    pixels = np.empty((len(starts), width), colours.dtype)
    for top in range(0, len(starts), STRIP):
        strip = starts[top : top + STRIP]
        places = q_rows[strip]
        places += r_rows[strip]
        colours.take(places, out=pixels[top : top + STRIP], mode="clip")
    return pixels


def _diamonds(view: View, blocks: ColourBlocks) -> Ints:
    q, r, starts = _axial_tables(view)
    return _slid(blocks.colours, _places(blocks, 0, q), _places(blocks, 1, r) * blocks.colours.shape[1], starts)


def _staggered_diamonds(view: View, blocks: ColourBlocks) -> Ints:
    """Counted in half cells, a diamond is q - r across and q + r down, so the colours are laid out that way."""
    q, r, starts = _axial_tables(view)
    xs, ys = _from_origin(view)
    wide, high = view.projection.across
    grid = view.grid
    across = np.arange(math.floor(xs[0] / wide) - 2, math.ceil(xs[-1] / wide) + 3)
    down = np.arange(math.floor(ys[0] / high) - 2, math.ceil(ys[-1] / high) + 3)
    columns = (across + grid.shifts_even) >> 1 if grid.shifts_rows else across
    rows = (down + grid.shifts_even) >> 1 if grid.shifts_columns else down
    halves = blocks.colours.take(_places(blocks, 0, columns), axis=1).take(_places(blocks, 1, rows), axis=0)
    width = len(across)
    return _slid(halves, q * (width + 1) - down[0] * width - across[0], r * (width - 1), starts)
