"""Terraced hills, with lakes between them, woods, and cliffs that can be jumped down but not climbed."""

import math

import numpy as np

from wayscope.base.limits import MAX_HEIGHT
from wayscope.world.generators.generator import Density, Generator, Site
from wayscope.world.generators.noise import hills, lowest
from wayscope.world.generators.terrain import LEGEND, SAND, WATER
from wayscope.world.grid import Ints
from wayscope.world.ground import Ground
from wayscope.world.level import Climbing, Level
from wayscope.world.moves import across
from wayscope.world.terrain import GROUND, Terrain

WOODED = LEGEND.with_terrains([Terrain("^", 3.0, "forest")])
FOREST = len(LEGEND.terrains)
TERRACE_SHARES = (0.1, 0.34, 0.56, 0.74, 0.88, 0.96)  # of the cells, below each terrace
LAKE_SHARE, SHORE_SHARE, FOREST_SHARE = 0.1, 0.18, 0.12
CLIFF = 2  # in levels


def _terraces(site: Site) -> Ground:
    patch = max(10, math.isqrt(4 * max(site.width, site.height)))
    land, rock, damp = (hills(site, across) for across in (patch, patch, patch // 2))
    heights = np.zeros(land.shape, np.uint8)
    for share in TERRACE_SHARES:
        heights += ~lowest(land, round(share * land.size))
    shore = lowest(land, round(SHORE_SHARE * land.size))
    is_crag = lowest(rock, round(site.density * land.size)) & ~shore
    heights = _with_gentle_slopes(site, heights) + is_crag * np.uint8(CLIFF)

    kinds = np.where(lowest(damp, round(FOREST_SHARE * land.size)), np.uint8(FOREST), np.uint8(GROUND))
    kinds[shore] = SAND
    kinds[lowest(land, round(LAKE_SHARE * land.size))] = WATER
    level = Level(climbing=Climbing(chosen_drop=CLIFF + 1, cost=0.5)).with_heights(heights)
    return Ground(kinds, WOODED, site.grid, level=level)


def _with_gentle_slopes(site: Site, heights: Ints) -> Ints:
    """Lowered until no cell is more than one level above a neighbour."""
    for step in site.grid.steps[: site.grid.sides] * len(TERRACE_SHARES):
        heights = np.minimum(heights, across(heights, site.grid, step, MAX_HEIGHT) + 1)
    return heights


HILLS = Generator(
    name="hills",
    title="Hills",
    summary="Terraces with lakes and woods, and cliffs that can only be jumped down",
    lay_out=_terraces,
    density=Density("the share of cells that are raised on cliffs", 0.2),
)
