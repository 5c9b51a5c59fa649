"""Every charge of a map as one table that a kernel can read, at any tick and for any route so far."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.search.driver import NO_LIMIT, Budget, blocks_of
from wayscope.world.graphs.space import Arcs
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.resources.charges import Series

AMOUNT, CHANCE, INDEPENDENT = 0, 1, -1


@part
class Tariff(NamedTuple):
    """A list by tick is a row of `lists`: where its values start, and which of `periods` is its length."""

    charge_of: Ints  # [site, resource]
    firsts: Ints  # each charge's first outcome. Outcome k has lists 2k + AMOUNT and 2k + CHANCE
    lists: Ints  # after those of the outcomes, the rate of each resource
    values: Floats
    periods: Ints
    phases: Ints  # the tick in each period, which spares a division for each list
    slots: Ints  # where each resource's outcomes are in a route's chances of having been spared, or INDEPENDENT
    sites: Arcs

    def set_tick(self, tick: int) -> None:
        for place in range(len(self.periods)):
            self.phases[place] = tick % self.periods[place]

    def value_of(self, row: int) -> float:
        value: float = self.values[u(self.lists[u(row), 0] + self.phases[u(self.lists[u(row), 1])])]
        return value

    def weight_at(self, origin: int, cell: int, spared: Floats) -> float:
        site = self.sites.site_of(origin, cell)
        weight = 0.0
        for resource in range(len(self.slots)):
            charge, slot, taken = wide(self.charge_of[u(site), u(resource)]), self.slots[u(resource)], 0.0
            first = self.firsts[u(charge)]
            for outcome in range(first, self.firsts[u(charge + 1)]):
                expected = self.value_of(2 * outcome + AMOUNT) * self.value_of(2 * outcome + CHANCE)
                taken += expected if slot == INDEPENDENT else expected * spared[u(slot + outcome - first)]
            weight += taken * self.value_of(len(self.lists) - len(self.slots) + resource)
        return weight

    def risk_at(self, origin: int, cell: int) -> float:
        site = self.sites.site_of(origin, cell)
        risk = 0.0
        for resource in range(len(self.slots)):
            charge = wide(self.charge_of[u(site), u(resource)])
            for outcome in range(self.firsts[u(charge)], self.firsts[u(charge + 1)]):
                chance = self.value_of(2 * outcome + CHANCE)
                if risk < chance < 1 and self.value_of(2 * outcome + AMOUNT) > 0:
                    risk = chance
        return risk

    def take_chances(self, origin: int, cell: int, spared: Floats) -> None:
        """A route has entered `cell`: each dependent outcome there may now have happened."""
        site = self.sites.site_of(origin, cell)
        for resource in range(len(self.slots)):
            charge, slot = wide(self.charge_of[u(site), u(resource)]), self.slots[u(resource)]
            first = self.firsts[u(charge)]
            for outcome in range(first, first if slot == INDEPENDENT else self.firsts[u(charge + 1)]):
                spared[u(slot + outcome - first)] *= 1 - self.value_of(2 * outcome + CHANCE)


def dependent_outcomes(world: Map) -> Ints:
    return np.array([one.charges.most_outcomes * one.dependent for one in world.resources], np.int64)


def tariff_of(world: Map, budget: Budget = NO_LIMIT) -> Tariff:
    resources, counts = world.resources, dependent_outcomes(world)
    charge_of, firsts = np.empty((world.site_count, len(resources)), np.int32), [np.zeros(1, np.int64)]
    for one in resources:
        firsts.append(one.charges.firsts[1:] + firsts[-1][-1])
    first_charges = np.cumsum([len(one) for one in firsts[:-1]]) - 1
    for block in blocks_of(len(charge_of), budget):
        for place, one in enumerate(resources):
            charge_of[block, place] = one.cells.ravel()[block] + first_charges[place]
    amounts, chances = [one.charges.amounts for one in resources], [one.charges.chances for one in resources]
    series = reduce(Series.joined, [*amounts, *chances, Series.of([one.rate for one in resources])])
    outcomes = int(firsts[-1][-1])
    order = np.append(np.arange(2 * outcomes).reshape(2, outcomes).T, 2 * outcomes + np.arange(len(resources)))
    periods, period_of = np.unique(np.diff(series.starts), return_inverse=True)
    lists = np.ascontiguousarray(np.column_stack([series.starts[:-1], period_of])[order], np.int64)
    slots = np.where(counts > 0, np.cumsum(counts) - counts, INDEPENDENT)
    return Tariff(
        charge_of, np.concatenate(firsts), lists, series.values, periods, np.zeros_like(periods), slots, world.sites
    )
