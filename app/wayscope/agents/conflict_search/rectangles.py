"""Rectangle reasoning (Li et al. 2019), for square cells and four moves.

Two agents that cross a rectangle in step, one from side to side and one from top to bottom, meet somewhere in it
whichever routes they take. So one of them must not reach its far side on time. Splitting on single cells would try
every pair of routes. The argument counts ticks, so it holds whatever the moves cost.
"""

import numpy as np

from wayscope.agents.conflict_search.constraints import Ban
from wayscope.agents.job import Route
from wayscope.world.grid import Ints
from wayscope.world.map import Map


def barriers(world: Map, first: Route, second: Route, tick: int) -> tuple[list[Ban], list[Ban]] | None:
    """The far side for each of two routes that meet at `tick`, if both have come straight from their starts."""
    if world.moves != 4 or world.layout is not None:
        return None
    meeting = world.cell(first[tick])
    offsets = [np.subtract(meeting, world.cell(route[0])) for route in (first, second)]
    if any(abs(x) + abs(y) != tick for x, y in offsets) or (offsets[0] * offsets[1] < 0).any():
        return None
    heading = np.where(offsets[0] + offsets[1] < 0, -1, 1)
    runs = [_straight_run(world.cells(route) * heading) for route in (first, second)]  # mirrored, so x and y only grow
    near, far = np.maximum(runs[0][0], runs[1][0]), np.minimum(runs[0][-1], runs[1][-1])
    sides = []
    for run, other in (runs, runs[::-1]):
        along = int(run[0, 0] > other[0, 0])  # the axis on which it crosses the rectangle
        across = 1 - along
        if not ((run[:, along] == far[along]) & (run[:, across] <= far[across])).any():
            return None
        side = np.tile(far, (far[across] - near[across] + 1, 1))
        side[:, across] = np.arange(near[across], far[across] + 1)
        cells, ticks = (side * heading) @ (1, world.width), (side - run[0]).sum(axis=1)
        sides.append([Ban(cell, due, due) for cell, due in zip(cells.tolist(), ticks.tolist(), strict=True)])
    return sides[0], sides[1]


def _straight_run(points: Ints) -> Ints:
    """The route up to its first wait or step back."""
    run: Ints = points[points.sum(axis=1) - points[0].sum() == np.arange(len(points))]
    return run
