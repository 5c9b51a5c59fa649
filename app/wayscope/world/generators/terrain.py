"""Open country: lakes with sandy shores, and patches of mud."""

import math

import numpy as np

from wayscope.world.generators.generator import Density, Generator, Site
from wayscope.world.generators.noise import hills, lowest
from wayscope.world.grid import Ints
from wayscope.world.terrain import GROUND, Legend, Terrain

STOCK = (Terrain(":", 2.0, "sand"), Terrain("%", 5.0, "mud"), Terrain("~", 9.0, "water"))
LEGEND = Legend().with_terrains(STOCK)
SAND, MUD, WATER = map(LEGEND.terrains.index, STOCK)
WATER_SHARE, SAND_SHARE = 0.35, 0.35  # of all that is not plain ground; the rest is mud


def _country(site: Site) -> Ints:
    patch = max(6, math.isqrt(2 * max(site.width, site.height)))  # a larger map has both more patches and larger
    heights, dryness = hills(site, patch), hills(site, patch)
    rough = site.density * heights.size
    shore = lowest(heights, round(rough * (WATER_SHARE + SAND_SHARE)))
    kinds = np.where(shore, np.uint8(SAND), np.uint8(GROUND))
    kinds[lowest(heights, round(rough * WATER_SHARE))] = WATER
    dryness[shore] = dryness.max() + 1
    kinds[lowest(dryness, round(rough) - int(shore.sum()))] = MUD
    return kinds


TERRAIN = Generator(
    name="terrain",
    title="Terrain",
    summary="Lakes with sandy shores and patches of mud, on open ground",
    lay_out=_country,
    density=Density("the share of cells that are sand, mud or water", 0.5),
    legend=LEGEND,
)
