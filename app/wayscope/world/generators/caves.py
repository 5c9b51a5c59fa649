"""Caves: the hollows of a random landscape, joined by tunnels."""

import numpy as np

from wayscope.world.generators.generator import Density, Generator, Mask, Site, walled
from wayscope.world.generators.noise import hills, lowest
from wayscope.world.grid import Ints
from wayscope.world.regions import regions

CAVE = 4  # cells across, about
GROWTH = 20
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
    """Each cave digs toward the middle of the map until it meets a nearer cave or tunnel, which does the same."""
    numbers, hub_x, hub_y = regions(free, site.grid), site.width // 2, site.height // 2
    sizes = np.bincount(numbers.ravel())
    sizes[0] = 0
    joined = (sizes >= min(SMALLEST_CAVE, sizes.max()))[numbers]
    cells = np.flatnonzero(joined)
    distances = abs(cells % site.width - hub_x) + abs(cells // site.width - hub_y)
    nearest = np.full(len(sizes), np.iinfo(np.int64).max)
    np.minimum.at(nearest, numbers.take(cells), distances * free.size + cells)
    y, x = np.divmod(nearest[nearest < np.iinfo(np.int64).max] % free.size, site.width)
    dug, going = np.zeros_like(free), np.ones(len(x), bool)
    while len(x):
        for dx, dy in ((0, 0), (1, 0), (0, 1), (1, 1)):  # two by two cells hold together on every grid
            dug[np.maximum(y - dy, 0), np.maximum(x - dx, 0)] = True
        going &= (x != hub_x) | (y != hub_y)
        x, y = x[going], y[going]
        sideways = site.dice.below(abs(hub_x - x) + abs(hub_y - y), len(x)) < abs(hub_x - x)
        x, y = x + np.sign(hub_x - x) * sideways, y + np.sign(hub_y - y) * ~sideways
        going = ~joined[y, x]
        joined[y, x] = True
    return dug


CAVES = Generator(
    name="caves",
    title="Caves",
    summary="Rounded caverns, joined by tunnels",
    lay_out=_caves,
    density=Density("the share of rock, before tunnels are dug", 0.48, 0.9),
)
