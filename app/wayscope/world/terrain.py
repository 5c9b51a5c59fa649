"""Kinds of terrain, and the legend that numbers them."""

import math
import string
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.base.parameters import as_number
from wayscope.world.grid import Floats, Ints

WALL_COST = math.inf
SYMBOL_SLOTS = 256  # kinds below this have a symbol; those from it on are bare costs
SPARE_SYMBOLS = string.ascii_lowercase + string.ascii_uppercase


@dataclass(frozen=True)
class Terrain:
    symbol: str
    cost: float
    name: str = ""

    @property
    def is_wall(self) -> bool:
        return self.cost == WALL_COST

    def is_called(self, name: str) -> bool:
        return name == self.symbol or name.lower() == self.name.lower()


BUILT_IN = (Terrain(".", 1.0), Terrain("#", WALL_COST), *(Terrain(str(cost), float(cost)) for cost in range(1, 10)))
GROUND, WALL = 0, 1  # the kinds of `.` and `#`


def read_cost(given: object) -> float:
    """A terrain's cost: a number above 0, or `wall`."""
    cost = WALL_COST if isinstance(given, str) and given.strip().lower() == "wall" else as_number(given)
    if not cost > 0:
        raise WayscopeError(f"a cost must be a number above 0 or 'wall', not {quoted(given)}")
    if cost != WALL_COST and not MIN_COST <= cost <= MAX_COST:
        raise WayscopeError(f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {quoted(given)}")
    return cost


@dataclass(frozen=True, eq=False)
class Legend:
    """Says what each *kind* of cell is. A kind is a place in `terrains`, or `SYMBOL_SLOTS` + one in `bare_costs`."""

    terrains: tuple[Terrain, ...] = BUILT_IN
    bare_costs: Floats = field(default_factory=lambda: np.empty(0))

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Legend) and self.terrains == other.terrains
        return same and isinstance(other, Legend) and np.array_equal(self.bare_costs, other.bare_costs)

    def with_terrains(self, terrains: Iterable[Terrain]) -> "Legend":
        """Add terrains, or override those of the same symbol. Every kind keeps its number."""
        by_symbol = {terrain.symbol: terrain for terrain in (*self.terrains, *terrains)}
        if len(by_symbol) > SYMBOL_SLOTS:
            raise WayscopeError(f"a legend is limited to {SYMBOL_SLOTS} symbols, the built-in ones too", ("legend",))
        return replace(self, terrains=tuple(by_symbol.values()))

    @cached_property
    def costs(self) -> Floats:
        """The cost of each kind."""
        named = np.full(SYMBOL_SLOTS, WALL_COST)
        named[: len(self.terrains)] = [terrain.cost for terrain in self.terrains]
        return np.concatenate([named, self.bare_costs])

    def terrain(self, kind: int) -> Terrain:
        return self.terrains[kind] if kind < SYMBOL_SLOTS else Terrain("", float(self.costs[kind]))

    def called(self, name: str) -> list[Terrain]:
        """The terrains of this name, in any letter case, or else the one with this symbol."""
        found = [terrain for terrain in self.terrains if terrain.name and terrain.name.lower() == name.lower()]
        found = found or [terrain for terrain in self.terrains if terrain.symbol == name]
        if not found:
            raise WayscopeError(unknown("terrain", name, dict.fromkeys(t.name for t in self.terrains if t.name)))
        return found


def kinds_for_costs(costs: Floats) -> tuple[Ints, Legend]:
    """Number the different values of `costs`, giving them symbols if they are few."""
    values = np.unique(costs)
    built_in = {terrain.cost: kind for kind, terrain in reversed(list(enumerate(BUILT_IN)))}
    if len(values) > len(SPARE_SYMBOLS):
        places = np.unique(costs, return_inverse=True)[1].reshape(costs.shape)
        return (places + SYMBOL_SLOTS).astype(np.uint32), Legend(bare_costs=values)
    others = [cost for cost in values.tolist() if cost not in built_in]
    legend = Legend().with_terrains(map(Terrain, SPARE_SYMBOLS, others))
    kind_of = built_in | {cost: len(BUILT_IN) + place for place, cost in enumerate(others)}
    kinds = np.zeros(costs.shape, np.uint8)
    for cost in values.tolist():
        kinds[costs == cost] = kind_of[cost]
    return kinds, legend
