"""The cells that a tool covers, as sorted cell numbers. Whatever is off the map is left out."""

import numpy as np

from wayscope.world.grid import Cell, Grid, Ints
from wayscope.world.map import Map
from wayscope.world.regions import regions


def line(world: Map, start: Cell, end: Cell, size: int = 1) -> Ints:
    """A line in which each cell shares an edge with the next, so that no diagonal move can slip through it."""
    grid = world.geometry
    a, b = np.array(grid.to_axial(*start)), np.array(grid.to_axial(*end))
    trace = _hex_line if grid.kind == "hex" else _stepped_line
    spine = trace(a, b, 1)
    # Along a jagged edge of the map the line runs between two cells, of which only one is there.
    if grid.layout and not (inside := _inside(world, *grid.from_axial(*spine.T))).all():
        spine = np.where(inside[:, None], spine, trace(a, b, -1))
    q, r = (spine[:, None] + _brush_offsets(grid, size)).reshape(-1, 2).T
    return _on_map(world, *grid.from_axial(q, r))


def rectangle(world: Map, corner: Cell, opposite: Cell, hollow: bool = False) -> Ints:
    """A rectangle. On a staggered grid its sides follow the diamonds' edges, as on a plain isometric one."""
    grid = world.geometry
    x, y = np.arange(world.width)[None, :], np.arange(world.height)[:, None]
    if grid.staggered:
        (x, y) = grid.to_axial(x, y)
        corner = grid.to_axial(*corner)
        opposite = grid.to_axial(*opposite)
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    covered = ((x >= left) & (x <= right)) & ((y >= top) & (y <= bottom))
    if hollow:
        covered &= ((x == left) | (x == right)) | ((y == top) | (y == bottom))
    return np.flatnonzero(covered)


def flood(world: Map, cell: Cell) -> Ints:
    """The connected region round `cell` that has the same terrain, height and charges, and has traps if it has one."""
    if not world.contains(cell):
        return np.empty(0, np.int64)
    trapped = np.zeros(world.kinds.shape, bool)
    trapped.ravel()[world.traps.cells] = True
    at = cell[1], cell[0]
    alike = (world.kinds == world.kinds[at]) & (trapped == trapped[at]) & (world.heights == world.heights[at])
    for resource in world.resources:
        alike &= resource.cells == resource.cells[at]
    numbers = regions(alike, world.geometry)
    return np.flatnonzero(numbers == numbers[at])


def _stepped_line(a: Ints, b: Ints, lean: int) -> Ints:
    """`lean`, 1 or -1, chooses between two cells that are equally near the line."""
    across, down = np.abs(b - a)
    steps = np.arange(across + down + 1)
    taken_across = (4 * steps * across + 2 * (across + down) + lean) // max(4 * (across + down), 1)
    cells: Ints = a + np.sign(b - a) * np.stack([taken_across, steps - taken_across], axis=1)
    return cells


def _hex_line(a: Ints, b: Ints, lean: int) -> Ints:
    count = max(*np.abs(b - a), abs((b - a).sum())) + 1
    points = np.linspace(a, b, count) + lean * np.array([1e-6, 2e-6])  # off the edges between hexes
    cube = np.column_stack([points, -points.sum(axis=1)])
    nearest = cube.round().astype(np.int64)
    nearest[np.arange(count), np.abs(nearest - cube).argmax(axis=1)] -= nearest.sum(axis=1)
    return nearest[:, :2]


def _brush_offsets(grid: Grid, size: int) -> Ints:
    """The axial offsets that a brush covers: a square `size` cells wide, or a hexagon with `size` cells a side."""
    return np.asarray(np.array(grid.footprint(size)) - (0 if grid.kind == "hex" else (size - 1) // 2))


def _inside(world: Map, x: Ints, y: Ints) -> Ints:
    return (x >= 0) & (x < world.width) & (y >= 0) & (y < world.height)


def _on_map(world: Map, x: Ints, y: Ints) -> Ints:
    return np.unique((y * world.width + x)[_inside(world, x, y)])
