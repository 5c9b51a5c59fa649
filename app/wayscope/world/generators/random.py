"""Walls scattered at random, in an exact number."""

from wayscope.world.generators.generator import Density, Generator, Site, walled
from wayscope.world.generators.noise import lowest
from wayscope.world.grid import Ints


def _scatter(site: Site) -> Ints:
    lots = site.dice.below(1 << 38, site.height, site.width)
    return walled(~lowest(lots, round(site.density * lots.size)))


RANDOM = Generator(
    name="random",
    title="Random",
    summary="Walls scattered one by one, which may cut some cells off",
    lay_out=_scatter,
    density=Density("the exact share of cells that are walls", 0.25),
    connected=False,
)
