"""The ledger of an any-angle route, whose cost is that of its straight lines and not of the walk along them."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from wayscope.explain.measures import Ledger, joined, travel_ledger
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map

ON_THE_LINE = 1e-9


def lines_ledger(world: Map, path: Ints, waypoints: Ints) -> tuple[Ledger, NDArray[np.bool_]]:
    """By step of the walk; and for each tick, whether the lines pass through that cell's centre."""
    q, r = world.geometry.to_axial(path[:, 0], path[:, 1])
    centres = q + r * (np.exp(1j * np.pi / 3) if world.grid == "hex" else 1j)
    leaving, entering, is_centred = np.zeros(len(path) - 1), np.zeros(len(path) - 1), np.ones(len(path), bool)
    cells, ticks = path.tolist(), [0]
    for waypoint in waypoints[1:].tolist():
        ticks.append(cells.index(waypoint, ticks[-1]))
    for first, last in pairwise(ticks):
        if last > first:
            line = centres[last] - centres[first]
            turned = (centres[first : last + 1] - centres[first]) * abs(line) / line  # so the line is the real axis
            leaving[first:last], entering[first:last] = _halves(turned)
            is_centred[first : last + 1] = abs(turned.imag) < ON_THE_LINE
    return joined(travel_ledger(world, path[:-1], leaving), travel_ledger(world, path[1:], entering)), is_centred


def _halves(centres: NDArray[np.complex128]) -> tuple[Floats, Floats]:
    """Of each step, the line's length in the cell left and in the one entered."""
    borders = np.diff(abs(centres) ** 2) / (2 * np.diff(centres.real))  # where it is as far from one as from the next
    middles = np.clip(centres.real, np.append(0, borders), np.append(borders, np.inf))
    return borders - middles[:-1], middles[1:] - borders
