"""Resources (Whiston 2018): named layers of charges, each with a rate that turns it into a common weight."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np

from wayscope.base.errors import WayscopeError, unknown
from wayscope.world.grid import Floats, Ints
from wayscope.world.resources.charges import Charges, Timed, risks_of


@dataclass(frozen=True, eq=False)
class Resource:
    name: str
    cells: Ints  # cells[y, x] is a number in `charges`: uint8 for up to 256 of them, and else uint32
    charges: Charges = field(default_factory=Charges.of)
    symbols: str = "."  # of the first charges, in a map file's rows. Those beyond have none
    rate: Timed = (1.0,)
    dependent: bool = False  # each outcome can happen only once on a route

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Resource):
            return NotImplemented
        same_cells = self.cells is other.cells or np.array_equal(self.cells, other.cells)
        return same_cells and all(
            getattr(self, f.name) == getattr(other, f.name) for f in fields(self) if f.name != "cells"
        )

    @cached_property
    def periods(self) -> frozenset[int]:
        """Those above 1, of its rate and its charges. With none, it is constant."""
        return (self.charges.periods | {len(self.rate)}) - {1}

    def rate_at(self, ticks: Ints | int) -> Floats:
        rates: Floats = np.take(self.rate, ticks % len(self.rate))
        return rates

    def later_by(self, ticks: int) -> "Resource":
        old = self.charges
        charges = Charges(old.firsts, old.amounts.later_by(ticks), old.chances.later_by(ticks))
        return replace(self, charges=charges, rate=later_by(self.rate, ticks))

    def expected(self, tick: int) -> Floats:
        """What each charge takes at this tick, on average, of a route that has met none before."""
        amounts, chances = self.charges.outcomes_at(np.arange(len(self.charges)), tick)
        totals: Floats = (amounts * chances).sum(axis=1)
        return totals

    def risks(self, tick: int) -> Floats:
        """The risk of each charge at this tick."""
        return risks_of(*self.charges.outcomes_at(np.arange(len(self.charges)), tick))


@dataclass(frozen=True)
class Spending:
    """What each step of a route takes. Step 0 is the arrival at tick 1."""

    amounts: dict[str, Floats]
    weights: Floats  # of the resources alone, at their rates
    risks: Floats

    @property
    def risk(self) -> float:
        return float(-np.expm1(np.log1p(-self.risks).sum())) + 0.0


def spending(resources: Sequence[Resource], sites: Ints) -> Spending:
    """Walk a route, given as `Map.sites_along` it."""
    ticks = np.arange(1, len(sites) + 1)
    spent, weights, risks = {}, np.zeros(len(ticks)), np.zeros(len(ticks))
    for resource in resources:
        amounts, chances = resource.charges.outcomes_at(resource.cells.take(sites), ticks)
        expected = amounts * chances
        if resource.dependent:
            expected[1:] *= np.cumprod(1 - chances[:-1], axis=0)
        spent[resource.name] = expected.sum(axis=1)
        weights += resource.rate_at(ticks) * spent[resource.name]
        risks = np.maximum(risks, risks_of(amounts, chances))
    return Spending(spent, weights, risks)


def later_by(values: Timed, ticks: int) -> Timed:
    return values[ticks % len(values) :] + values[: ticks % len(values)]


def resource_called(resources: Sequence[Resource], name: str) -> Resource:
    """In any letter case."""
    found = next((resource for resource in resources if resource.name.lower() == name.lower()), None)
    if found is None:
        raise WayscopeError(unknown("resource", name, [resource.name for resource in resources]))
    return found


def periods_in(resources: Sequence[Resource]) -> Iterator[int]:
    for resource in resources:
        yield from resource.periods
