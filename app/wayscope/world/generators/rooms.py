"""A dungeon: the map is cut into plots, each gets a room, and corridors join them as in a maze with a few loops."""

import math
from dataclasses import replace

import numpy as np

from wayscope.world.generators.generator import Density, Generator, Mask, Site, walled
from wayscope.world.generators.maze import passages
from wayscope.world.grid import Grid, Ints

PLOT = 10  # cells across, about
LOOP_PERCENT = 20  # of the pairs of plots that the maze keeps apart
CORRIDOR_SHARE = 0.04  # of the map, about


def _dungeon(site: Site) -> Ints:
    grid = site.grid
    # On a staggered grid the cells of a shifted line meet only at their corners, so it takes two to make a corridor.
    thick_x, thick_y = 1 + (grid.staggered and grid.shifts_columns), 1 + (grid.staggered and grid.shifts_rows)
    rows, columns = max(round(site.height / PLOT / thick_y), 1), max(round(site.width / PLOT / thick_x), 1)
    left, right, x = _spans(site, site.width, columns, rows, thick_x)
    top, bottom, y = (part.T for part in _spans(site, site.height, rows, columns, thick_y))
    boxes = [(left.ravel(), top.ravel(), right.ravel(), bottom.ravel())]
    across, down = _links(site, rows, columns)
    for linked, here, there in ((across, np.s_[:, :-1], np.s_[:, 1:]), (down, np.s_[:-1], np.s_[1:])):
        x0, y0, x1, y1 = x[here][linked], y[here][linked], x[there][linked], y[there][linked]
        boxes.append((np.minimum(x0, x1), y0, np.maximum(x0, x1) + thick_x, y0 + thick_y))
        boxes.append((x1, np.minimum(y0, y1), x1 + thick_x, np.maximum(y0, y1) + thick_y))
    return walled(_covered(site, *map(np.concatenate, zip(*boxes, strict=True))))


def _spans(site: Site, length: int, plots: int, lines: int, thick: int) -> tuple[Ints, Ints, Ints]:
    """Along one axis, for [line, plot]: where the room begins and ends, and where its corridors meet."""
    border = thick * (length > 4 * thick)
    edges = border + np.arange(plots + 1) * (length + thick - 2 * border) // plots
    most = np.diff(edges) - thick
    usual = math.sqrt(max(1 - site.density - CORRIDOR_SHARE, 0)) * length / plots
    size = np.clip(np.rint(usual * (70 + site.dice.below(61, lines, plots)) / 100).astype(np.int64), 2 * thick, most)
    begin = edges[:-1] + site.dice.below(most - size + 1, lines, plots)
    return begin, begin + size, begin + np.maximum(size - thick, 0) // 2


def _links(site: Site, rows: int, columns: int) -> tuple[Mask, Mask]:
    """Which plots have a corridor to the one on their right, and which to the one below."""
    if min(rows, columns) == 1:
        return np.ones((rows, columns - 1), bool), np.ones((rows - 1, columns), bool)
    maze = passages(replace(site, width=2 * columns + 1, height=2 * rows + 1, grid=Grid()))
    maze |= site.dice.below(100, *maze.shape) < LOOP_PERCENT
    return maze[1::2, 2:-1:2], maze[2:-1:2, 1::2]


def _covered(site: Site, left: Ints, top: Ints, right: Ints, bottom: Ints) -> Mask:
    """The cells in any box. Marking the corners and summing along both axes fills all the boxes at once."""
    marks = np.zeros((site.height + 2, site.width + 2), np.int16)
    for y, x, sign in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
        np.add.at(marks, (y, x), sign)
    return marks.cumsum(axis=0, dtype=np.int16).cumsum(axis=1, dtype=np.int16)[:-2, :-2] > 0


ROOMS = Generator(
    name="rooms",
    title="Rooms",
    summary="Rooms joined by corridors, with a few loops",
    lay_out=_dungeon,
    density=Density("roughly the share of walls, though rooms always stay apart", 0.55, 0.9),
)
