"""The ledger of an any-angle route, whose cost is that of its straight lines and not of the walk along them."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wayscope.explain.why_not.measures import Ledger, joined, travel_ledger
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

ON_THE_LINE = 1e-9

Points = NDArray[np.complex128]


def lines_ledger(world: Map, path: Ints, waypoints: Ints) -> tuple[Ledger, NDArray[np.bool_]]:
    """By step of the walk; and for each tick, whether the lines pass through that cell's centre.

    In one step a line crosses the cell left, the cell entered and, beside a diagonal, a cell that the walk skips.
    """
    lengths = np.zeros((3, len(path) - 1))
    skipped = path[:-1].copy()
    is_centred = np.ones(len(path), bool)
    cells, ticks = path.tolist(), [0]
    for waypoint in waypoints[1:].tolist():
        ticks.append(cells.index(waypoint, ticks[-1]))
    for first, last in pairwise(ticks):
        if last > first:
            walk = path[first : last + 1]
            centres = _along(world, walk, walk)
            skipped[first:last] = _skipped_cells(world, walk)
            lengths[:, first:last] = _lengths(centres, _along(world, walk, skipped[first:last]))
            is_centred[first : last + 1] = abs(centres.imag) < ON_THE_LINE
    ledger: Ledger = {}
    for crossed, length in zip((path[:-1], skipped, path[1:]), lengths, strict=True):
        ledger = joined(ledger, travel_ledger(world, crossed, length))
    return ledger, is_centred


def _along(world: Map, walk: Ints, cells: Ints) -> Points:
    """The centres of `cells`, turned so that the line between the ends of `walk` runs along the real axis from 0."""
    q, r = world.geometry.to_axial(*np.vstack([walk[0], walk[-1], cells]).T)
    centres = q + r * (np.exp(1j * np.pi / 3) if world.grid == "hex" else 1j)
    line = centres[1] - centres[0]
    return np.asarray((centres[2:] - centres[0]) * abs(line) / line)


def _skipped_cells(world: Map, walk: Ints) -> Ints:
    """For each step, the cell beside it that the line crosses; or the cell left, if there is none."""
    if world.moves != 8:
        return walk[:-1]
    q, r = world.geometry.to_axial(*walk.T)
    one, other = (np.column_stack(world.geometry.from_axial(*side)) for side in ((q[1:], r[:-1]), (q[:-1], r[1:])))
    nearer_by = abs(_along(world, walk, other).imag) - abs(_along(world, walk, one).imag)
    skips = (np.diff(q) != 0) & (np.diff(r) != 0) & (abs(nearer_by) > ON_THE_LINE)  # a tie is a line through the corner
    return np.where(skips[:, None], np.where(nearer_by[:, None] > 0, one, other), walk[:-1])


def _lengths(centres: Points, skipped: Points) -> tuple[Floats, Floats, Floats]:
    """Of each step, the line's length in the cell left, in the one skipped and in the one entered."""
    enters = _border(skipped, centres[1:])
    skips = skipped != centres[:-1]
    leaves = enters.copy()
    leaves[skips] = _border(centres[:-1][skips], skipped[skips])
    middles = np.clip(centres.real, np.append(0, enters), np.append(leaves, np.inf))
    return leaves - middles[:-1], enters - leaves, middles[1:] - enters


def _border(one: Points, other: Points) -> Floats:
    """Where the line is as far from one centre as from the other."""
    return np.asarray((abs(other) ** 2 - abs(one) ** 2) / (2 * (other.real - one.real)))
