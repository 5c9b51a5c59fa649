"""Resources as planners see them: a toll for each tick that an agent ends on a cell, at that agent's rates.

A dependent resource is planned as if it were independent, since a planner's state does not hold the route so far.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.search.space.tariff import INDEPENDENT, Tariff, tariff_of
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.resources.charges import Charges, Series
from wayscope.world.resources.resource import Resource, periods_in

HIGHEST_MOVE = 2**36  # in a planner's units, and a toll likewise. A float adds 130,000 of them exactly
LEAST, MEAN, MOST = "least", "mean", "most"  # what stands for a list by tick


@part
class Tolls(NamedTuple):
    """What a search over ticks pays beyond the costs of its space, which hold each cell's least toll already."""

    least: Floats  # in the graph's units, for each site; empty if the map has no resources
    is_timed: bool
    tariff: Tariff
    units: float

    def surcharge(self, origin: int, cell: int, tick: int) -> float:
        """For a move or a wait that ends on `cell` at `tick`. A wait is no edge of the space, so it pays all."""
        if not len(self.least):
            return 0.0
        toll: float = self.least[u(self.tariff.sites.site_of(origin, cell))]
        paid = 0.0 if origin == cell else toll
        if self.is_timed:
            self.tariff.set_tick(tick)
            toll = max(toll, min(np.rint(self.tariff.weight_at(origin, cell, self.least) * self.units), HIGHEST_MOVE))
        return toll - paid


def tolls_of(view: Map, least: Floats, units: float) -> Tolls:
    if not any(periods_in(view.resources)):
        return Tolls(least, False, NO_TARIFF._replace(sites=view.sites), units)
    tariff = tariff_of(view)
    return Tolls(least, True, tariff._replace(slots=np.full(len(tariff.slots), INDEPENDENT)), units)


def toll_of_each_cell(view: Map, which: str) -> Floats:
    """With the LEAST, the MEAN or the MOST of each timed amount, chance and rate."""
    tolls = np.zeros(view.site_count)
    for one in view.resources:
        steady = Charges(one.charges.firsts, _steady(one.charges.amounts, which), _steady(one.charges.chances, which))
        rate = _steady(Series.of([one.rate]), which).values[0]
        tolls += (rate * replace(one, charges=steady).expected(0)).take(one.cells.ravel())
    return tolls


def tolls_in_units(view: Map, which: str, units: float) -> Floats:
    return np.rint(units * toll_of_each_cell(view, which)).clip(max=HIGHEST_MOVE)


def _steady(series: Series, which: str) -> Series:
    """One number in place of each list."""
    combine = {LEAST: np.minimum, MEAN: np.add, MOST: np.maximum}[which]
    values = combine.reduceat(series.values, series.starts[:-1])
    return Series(np.arange(len(series.starts)), values / np.diff(series.starts) if which == MEAN else values)


# Of the same types as any other, so that one compiled kernel serves maps with and without timed resources.
NO_TARIFF = tariff_of(Map.from_array([[1]]).changed(resources=(Resource("none", np.zeros((1, 1), np.uint8)),)))
