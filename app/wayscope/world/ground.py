"""The ground of a map: its places, the moves between them, and what each move costs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayscope.base.compiled import read_only
from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_COST, MIN_COST, check_map_size
from wayscope.world.cache import MapCache, recycled_copy
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.space import Space, edges_from
from wayscope.world.terrain import WALL_COST, Legend, kinds_for_costs


@dataclass(frozen=True, eq=False)
class Ground:
    """Terrain on a grid; or else the states of a `space`, which then count as one row of free cells."""

    kinds: Ints  # kinds[y, x], which the legend explains
    legend: Legend = field(default_factory=Legend)
    geometry: Grid = field(default_factory=Grid)
    space: Space | None = None
    cache: MapCache = field(default_factory=MapCache, init=False)

    def __post_init__(self) -> None:
        self.kinds.flags.writeable = False

    @classmethod
    def from_costs(cls, costs: ArrayLike, geometry: Grid) -> "Ground":
        return cls(*kinds_for_costs(_checked_costs(costs)), geometry)

    @classmethod
    def from_space(cls, space: Space) -> "Ground":
        return cls(np.zeros((1, space.state_count), np.uint8), geometry=Grid(chosen_moves=4), space=space)

    @property
    def costs(self) -> Floats:
        """`costs[y, x]`, read-only, with inf for walls."""

        def update(old: Floats, changed: Ints) -> Floats:
            costs = recycled_copy(old)
            costs.ravel()[changed] = self.legend.costs[self.kinds.take(changed)]
            return read_only(costs)

        return self.cache.get("costs", lambda: read_only(self.legend.costs[self.kinds]), update)

    @property
    def cost_range(self) -> tuple[float, float]:
        """The cheapest and the most expensive free cell; or, in a space, edge."""
        return self.cache.get("cost range", self._find_cost_range)

    @property
    def kind_counts(self) -> Ints:
        """How many cells are of each kind."""

        def counted(kinds: Ints) -> Ints:
            return np.bincount(kinds.ravel(), minlength=len(self.legend.costs))

        def update(old: tuple[Ints, Ints], changed: Ints) -> tuple[Ints, Ints]:
            (kinds, counts), cells = old, np.unique(changed)
            return self.kinds, counts - counted(kinds.take(cells)) + counted(self.kinds.take(cells))

        return self.cache.get("kind counts", lambda: (self.kinds, counted(self.kinds)), update)[1]

    def _find_cost_range(self) -> tuple[float, float]:
        costs = self.legend.costs[self.kind_counts.astype(bool) & (self.legend.costs < WALL_COST)]
        if self.space:
            costs = np.array([cost for state in range(self.kinds.size) for _, cost in edges_from(self.space, state)])
        return (float(costs.min()), float(costs.max())) if len(costs) else (1.0, 1.0)

    def repainted(self, cells: Ints, kinds: Ints | int) -> "Ground":
        """What is in the cache is updated from `cells` when it is next asked for."""
        painted = recycled_copy(self.kinds)
        painted.ravel()[cells] = kinds
        successor = replace(self, kinds=painted)
        object.__setattr__(successor, "cache", self.cache.after_edit(cells))
        return successor

    def with_own_costs(self, costs: Mapping[str, float]) -> "Ground":
        """With other costs for some terrains, by name. Agents with the same costs share one."""
        own = tuple(replace(old, cost=cost) for name, cost in costs.items() for old in self.legend.called(name))
        return self.cache.get(own, lambda: replace(self, legend=self.legend.with_terrains(own)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ground):
            return NotImplemented
        is_alike = (self.legend, self.geometry) == (other.legend, other.geometry) and self.space is other.space
        return is_alike and np.array_equal(self.kinds, other.kinds)


def _checked_costs(given: ArrayLike) -> Floats:
    try:
        array: NDArray[Any] = np.asarray(given)
    except ValueError:
        raise WayscopeError("costs must be a 2-D array, and its rows differ in length") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise WayscopeError(f"costs must be a 2-D array of numbers, not a {array.ndim}-D one of {array.dtype}")
    check_map_size(array.shape[1], array.shape[0])
    costs = np.array(array, np.float64, order="C")
    costs[costs == 0] = WALL_COST
    bad = ~(((costs >= MIN_COST) & (costs <= MAX_COST)) | (costs == WALL_COST))
    if bad.any():
        y, x = np.unravel_index(np.argmax(bad), bad.shape)
        cost = costs[y, x]
        fault = "NaN" if math.isnan(cost) else f"negative ({cost:g})" if cost < 0 else f"out of range ({cost:g})"
        span = f"use a number from {MIN_COST:g} to {MAX_COST:g}, or 0 or inf for a wall"
        raise WayscopeError(f"the cost of cell ({x}, {y}) is {fault}: {span}")
    return costs
