"""Caves: the hollows of a random landscape, joined by tunnels."""

import numpy as np

from wayscope.world.generators.generator import Density, Generator, Mask, Site, walled
from wayscope.world.generators.noise import hills, lowest
from wayscope.world.grid import Ints
from wayscope.world.regions import regions

CAVE = 4  # cells across, about
GROWTH = 20
BAND, NEIGHBOURS = 48, 12  # how widely a cave looks for another: in cells, and in caves each way
SMALLEST_CAVE = 6  # cells; a smaller one is not worth a tunnel


def _caves(site: Site) -> Ints:
    # In more rock the caves lie further apart. Were they not also fewer, the map would be mostly tunnels.
    heights = hills(site, CAVE + round(GROWTH * max(site.density - 0.5, 0)))
    if min(site.width, site.height) > 3 * CAVE:  # the ground rises toward the border, which closes the caves there
        rise = int(np.ptp(heights)) // 8
        for depth in (1, 1, 1, 1, 1, 2, 3):
            for strip in (np.s_[:depth], np.s_[-depth:], np.s_[:, :depth], np.s_[:, -depth:]):
                heights[strip] += rise
    free = lowest(heights, max(round((1 - site.density) * heights.size), min(2, heights.size)))
    return walled(free | _tunnels(site, free))


def _tunnels(site: Site, free: Mask) -> Mask:
    """Caves are ranked by distance from the middle. Each digs until it meets an earlier one, so all are joined."""
    numbers = regions(free, site.grid)
    mouths = _mouths(site, numbers)
    ranks = np.full(numbers.max() + 1, len(mouths))
    ranks[numbers.take(mouths)] = rank = np.arange(len(mouths))
    y, x = np.divmod(mouths, site.width)
    aims = _aims(x, y)
    to_x, to_y, dug = x[aims], y[aims], np.zeros_like(free)
    while len(x):
        for dx, dy in ((0, 0), (1, 0), (0, 1), (1, 1)):  # two by two cells hold together on every grid
            dug[np.maximum(y - dy, 0), np.maximum(x - dx, 0)] = True
        going = (rank > 0) & (ranks[numbers[y, x]] >= rank)
        x, y, to_x, to_y, rank = x[going], y[going], to_x[going], to_y[going], rank[going]
        sideways = site.dice.below(abs(to_x - x) + abs(to_y - y), len(x)) < abs(to_x - x)
        x, y = x + np.sign(to_x - x) * sideways, y + np.sign(to_y - y) * ~sideways
    return dug


def _mouths(site: Site, numbers: Ints) -> Ints:
    """Each cave's cell that is nearest the middle of the map, the nearest first."""
    sizes = np.bincount(numbers.ravel())
    sizes[0] = 0
    is_cave = sizes >= min(SMALLEST_CAVE, sizes.max())
    cells = np.flatnonzero(is_cave[numbers])
    distances = abs(cells % site.width - site.width // 2) + abs(cells // site.width - site.height // 2)
    nearest = np.full(len(sizes), np.iinfo(np.int64).max)
    np.minimum.at(nearest, numbers.take(cells), distances * numbers.size + cells)
    mouths: Ints = np.sort(nearest[is_cave]) % numbers.size
    return mouths


def _aims(x: Ints, y: Ints) -> Ints:
    """For each point an earlier one that is close, found among its neighbours in bands of rows and of columns."""
    own = np.arange(len(x))
    aims = np.zeros_like(own)
    for order in (np.lexsort((x, y // BAND)), np.lexsort((y, x // BAND))):
        for shift in range(-NEIGHBOURS, NEIGHBOURS + 1):
            other = np.empty_like(own)
            other[order] = np.roll(order, shift)
            is_closer = abs(x[other] - x) + abs(y[other] - y) < abs(x[aims] - x) + abs(y[aims] - y)
            aims = np.where(is_closer & (other < own), other, aims)
    return aims


CAVES = Generator(
    name="caves",
    title="Caves",
    summary="Rounded caverns, joined by tunnels",
    lay_out=_caves,
    density=Density("the share of rock, before tunnels are dug", 0.48, 0.9),
)
