"""The ground of a map: its places, the moves between them, and what each move costs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayscope.base.compiled import read_only
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.limits import MAX_COST, MIN_COST, check_map_size
from wayscope.world.cache import MapCache
from wayscope.world.graphs.geometry import GraphGeometry
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.layer_copies import edited_copy
from wayscope.world.level import Climbing, Level
from wayscope.world.space import Space, edges_from
from wayscope.world.terrain import SYMBOL_SLOTS, WALL_COST, Legend, kinds_for_costs


@dataclass(frozen=True, eq=False)
class Ground:
    """Terrain on a grid; or else the states of a `space`, which then count as one row of free cells."""

    kinds: Ints  # kinds[y, x], which the legend explains
    legend: Legend = field(default_factory=Legend)
    geometry: Grid = field(default_factory=Grid)
    space: Space | None = None
    level: Level = field(default_factory=Level)
    # For the ground as a large agent sees it (`bodies.py`): that agent's size, and the ground that this was made from.
    size: int = 1
    unsized: "Ground | None" = None
    cache: MapCache = field(default_factory=MapCache, init=False)

    def __post_init__(self) -> None:
        self.kinds.flags.writeable = False

    @cached_property
    def is_plain(self) -> bool:
        """Whether its terrain alone says which moves there are, and what they cost."""
        return self.level.is_plain and self.size == 1

    @cached_property
    def network(self) -> Network | None:
        """The nodes and edges, if it is a graph."""
        return self.geometry.network if isinstance(self.geometry, GraphGeometry) else None

    @property
    def obstacles(self) -> str:
        """What may stand in the way here, such as "walls and cliffs"."""
        if self.network:
            return "missing or one-way edges" if self.network.one_way.any() else "missing edges"
        level = self.level
        kinds = {"cliffs": level.has_heights, "fences": level.fences, "one-way edges": level.one_way}
        kinds["narrow gaps"] = self.size > 1
        return listed(["walls", *(name for name, is_here in kinds.items() if is_here)], "and")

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
            return read_only(edited_copy(old, changed, self.legend.costs[self.kinds.take(changed)]))

        return self.cache.get("costs", lambda: read_only(self.legend.costs[self.kinds]), update)

    @property
    def cost_range(self) -> tuple[float, float]:
        """The cheapest and the most expensive free cell; or, in a space, edge."""
        return self.cache.get("cost range", self._find_cost_range)

    @property
    def move_costs(self) -> tuple[float, float]:
        """No move costs less than the first, or more than the second."""
        (cheapest, highest), level = self.cost_range, self.level
        if self.geometry.moves == 8:
            highest *= self.geometry.diagonal
        if level.is_plain:
            return cheapest, highest
        jumps = level.jumps.values()
        return min([cheapest, *jumps]), max([highest + level.highest_climb_cost, *jumps])

    @property
    def kind_counts(self) -> Ints:
        """How many cells are of each kind."""

        def counted(kinds: Ints) -> Ints:
            return np.bincount(kinds.ravel(), minlength=len(self.legend.costs))

        def update(old: tuple[Ints, Ints], changed: Ints) -> tuple[Ints, Ints]:
            (kinds, counts), cells = old, np.unique(changed)
            counts = np.pad(counts, (0, len(self.legend.costs) - len(counts)))
            return self.kinds, counts - counted(kinds.take(cells)) + counted(self.kinds.take(cells))

        return self.cache.get("kind counts", lambda: (self.kinds, counted(self.kinds)), update)[1]

    def _find_cost_range(self) -> tuple[float, float]:
        costs = self.legend.costs[self.kind_counts.astype(bool) & (self.legend.costs < WALL_COST)]
        if self.network:
            costs = self.network.space.outgoing.weights
        elif self.space:
            costs = np.array([cost for state in range(self.kinds.size) for _, cost in edges_from(self.space, state)])
        return (float(costs.min()), float(costs.max())) if len(costs) else (1.0, 1.0)

    def repainted(self, cells: Ints, kinds: Ints | int) -> "Ground":
        """What is in the cache is updated from `cells` when it is next asked for."""
        return self.edited(cells, kinds=edited_copy(self.kinds, cells, kinds))

    def edited(self, cells: Ints, **changes: Any) -> "Ground":
        """With other values for some fields, which alter only `cells` and the moves that touch them."""
        successor = replace(self, **changes)
        object.__setattr__(successor, "cache", self.cache.after_edit(cells))
        return successor

    def with_costs(self, cells: Ints, costs: Floats) -> "Ground":
        """A cell takes a terrain that has its cost, or else a bare cost. Every kind keeps its number."""
        legend = self.legend
        usable = np.append(np.arange(len(legend.terrains)), np.arange(SYMBOL_SLOTS, len(legend.costs)))
        if len(new := np.setdiff1d(costs, legend.costs[usable])):
            usable = np.append(usable, len(legend.costs) + np.arange(len(new)))
            legend = replace(legend, bare_costs=np.append(legend.bare_costs, new))
        known, first = np.unique(legend.costs[usable], return_index=True)
        layer = self.kinds.astype(np.uint32, copy=False) if len(new) else self.kinds
        kinds = edited_copy(layer, cells, usable[first[np.searchsorted(known, costs)]])
        return self.edited(cells, kinds=kinds, legend=legend)

    def with_climbing(self, climbing: Climbing) -> "Ground":
        """Agents that climb alike share one."""
        if climbing == self.level.climbing or not self.level.has_heights:
            return self
        return self.cache.get(climbing, lambda: replace(self, level=replace(self.level, climbing=climbing)))

    def with_own_costs(self, costs: Mapping[str, float]) -> "Ground":
        """With other costs for some terrains, by name. Agents with the same costs share one."""
        own = tuple(replace(old, cost=cost) for name, cost in costs.items() for old in self.legend.called(name))
        return self.cache.get(own, lambda: replace(self, legend=self.legend.with_terrains(own)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ground):
            return NotImplemented
        if self.network and other.network:
            return self.network.has_same_parts(other.network)
        is_alike = (self.legend, self.geometry, self.level) == (other.legend, other.geometry, other.level)
        return (
            is_alike
            and self.space is other.space
            and self.size == other.size
            and np.array_equal(self.kinds, other.kinds)
        )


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
