"""The map: an immutable snapshot, so that a search can read it while the editor goes on."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayscope.base.compiled import read_only
from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_AGENTS, MAX_COST, MAX_RESOURCES, MIN_COST, check_map_size
from wayscope.base.parameters import Value
from wayscope.world.agent import Agent
from wayscope.world.cache import MapCache, recycled_copy
from wayscope.world.grid import Cell, Floats, Grid, Ints
from wayscope.world.origin import Origin
from wayscope.world.resources.arrays import resource_from_arrays
from wayscope.world.resources.charges import Timed
from wayscope.world.resources.resource import Resource, later_by, resource_called
from wayscope.world.terrain import WALL_COST, Legend, kinds_for_costs
from wayscope.world.traps import Traps


@dataclass(frozen=True, eq=False, repr=False)
class Map:
    """A grid of terrain, with its traps and agents. Get one from `wayscope.load` or `Map.from_array`."""

    kinds: Ints  # kinds[y, x], which the legend explains
    legend: Legend = field(default_factory=Legend)
    geometry: Grid = field(default_factory=Grid)
    traps: Traps = field(default_factory=Traps)
    agents: tuple[Agent, ...] = ()
    name: str = ""
    description: str = ""
    distance_rate: float = 1.0
    scheme: str | None = None
    planner: str | None = None
    at_goal: str | None = None
    params: Mapping[str, Value] = field(default_factory=dict)  # the planner's
    racers: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    origin: Origin | None = None
    race_rules: Mapping[str, float] = field(default_factory=dict)  # by name; only those that are no defaults
    commented_text: str = ""  # of the YAML file that it was read from, if that has comments. No part of ==
    cache: MapCache = field(default_factory=MapCache, init=False)

    def __post_init__(self) -> None:
        self.kinds.flags.writeable = False
        if self.origin:
            object.__setattr__(self, "origin", self.origin.fitted_to(self.kinds, self.legend))

    @classmethod
    def from_array(
        cls,
        costs: ArrayLike,
        grid: str = "square",
        *,
        layout: str | None = None,
        moves: int | None = None,
        corners: str | None = None,
        diagonal: float | None = None,
        name: str = "",
    ) -> "Map":
        """A map of `costs[y, x]`, where 0 or inf is a wall. In a bool array, True is free."""
        geometry = Grid().changed(grid, layout, moves, corners, diagonal)
        kinds, legend = kinds_for_costs(_checked_costs(costs))
        return cls(kinds, legend, geometry, name=str(name))

    def with_resource(
        self,
        name: str,
        amounts: ArrayLike,
        chances: ArrayLike | None = None,
        *,
        rate: ArrayLike = 1,
        dependent: bool = False,
    ) -> "Map":
        """This map with one more resource, or with another in place of the one of that name.

        `amounts` and `chances` are each one number, or an array [y, x], [y, x, outcome] or [y, x, outcome, tick].
        """
        new = resource_from_arrays(name, self.kinds.shape, amounts, chances, rate, dependent)
        by_name = {resource.name.lower(): resource for resource in (*self.resources, new)}
        if len(by_name) > MAX_RESOURCES:
            raise WayscopeError(f"resource '{name}' is past the limit of {MAX_RESOURCES} resources")
        return self.changed(resources=tuple(by_name.values()))

    @cached_property
    def width(self) -> int:
        return int(self.kinds.shape[1])

    @cached_property
    def height(self) -> int:
        return int(self.kinds.shape[0])

    @property
    def grid(self) -> str:
        return self.geometry.kind

    @property
    def layout(self) -> str | None:
        return self.geometry.layout

    @property
    def moves(self) -> int:
        return self.geometry.moves

    @property
    def corners(self) -> str:
        return self.geometry.corners

    @property
    def diagonal(self) -> float:
        return self.geometry.diagonal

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
        """The cheapest and the dearest free cell."""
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
        return (float(costs.min()), float(costs.max())) if len(costs) else (1.0, 1.0)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def cost_at(self, cell: Cell) -> float:
        return float(self.legend.costs[self.kinds[cell[1], cell[0]]])

    def is_free(self, cell: Cell) -> bool:
        return self.contains(cell) and self.cost_at(cell) < WALL_COST

    def number(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def cell(self, number: int) -> Cell:
        return int(number) % self.width, int(number) // self.width

    def cells(self, numbers: Ints) -> Ints:
        """Cell numbers as an (n, 2) array of (x, y)."""
        cells = np.empty((len(numbers), 2), np.int64)
        np.divmod(numbers, self.width, out=(cells[:, 1], cells[:, 0]))
        return cells

    def free_cell(self, given: Any, role: str) -> Cell:
        """`given` as a cell that can be stood on. `role` names it in the message if it is not one."""
        cell = self.cell_on_map(given, role)
        if self.legend.costs.item(self.kinds.item(cell[1], cell[0])) == WALL_COST:
            raise WayscopeError(f"{role} {cell} is in a wall")
        return cell

    def cell_on_map(self, given: Any, role: str) -> Cell:
        try:
            x, y = given.split(",") if isinstance(given, str) else given
            if type(x) is not int or type(y) is not int:
                x, y = _whole(x), _whole(y)
        except (TypeError, ValueError):
            raise WayscopeError(f"{role} must be a cell (x, y) of two whole numbers, not {quoted(given)}") from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            span = f"x runs from 0 to {self.width - 1} and y from 0 to {self.height - 1}"
            raise WayscopeError(f"{role} ({x}, {y}) is off the map: {span}")
        return x, y

    def changed(self, **changes: Any) -> "Map":
        """A snapshot with other values for some fields. It shares what was derived, if the ground is the same."""
        successor = replace(self, **changes)
        if all(getattr(successor, name) is getattr(self, name) for name in ("kinds", "legend", "geometry")):
            object.__setattr__(successor, "cache", self.cache)
        return successor

    def with_kinds(self, cells: Ints, kinds: Ints | int) -> "Map":
        """A snapshot with some cells repainted. What was derived is mended from `cells` when next asked for."""
        painted = recycled_copy(self.kinds)
        painted.ravel()[cells] = kinds
        successor = replace(self, kinds=painted)
        object.__setattr__(successor, "cache", self.cache.after_edit(cells))
        return successor

    def as_seen_by(self, agent: Agent) -> "Map":
        """This map with the agent's own terrain costs and rates."""
        return self.with_rates(agent.rates)._with_own_costs(agent)

    def with_rates(self, rates: Mapping[str, Timed]) -> "Map":
        own = {resource_called(self.resources, name).name: rate for name, rate in rates.items()}
        resources = tuple(replace(one, rate=own[one.name]) if one.name in own else one for one in self.resources)
        return self.changed(resources=resources) if own else self

    def later_by(self, ticks: int) -> "Map":
        """This map for a clock that starts so many ticks later."""

        def shifted(agent: Agent) -> Agent:
            return replace(agent, rates={name: later_by(rate, ticks) for name, rate in agent.rates.items()})

        return self.changed(
            agents=tuple(map(shifted, self.agents)),
            traps=replace(self.traps, timings=self.traps.timings - np.array([0, ticks, 0])),
            resources=tuple(one.later_by(ticks) if one.periods else one for one in self.resources),
        )

    def _with_own_costs(self, agent: Agent) -> "Map":
        if not agent.costs:
            return self
        own = tuple(replace(old, cost=cost) for name, cost in agent.costs.items() for old in self.legend.called(name))
        ground = self.cache.get(own, lambda: Map(self.kinds, self.legend.with_terrains(own), self.geometry))
        seen = replace(self, legend=ground.legend)
        object.__setattr__(seen, "cache", ground.cache)
        return seen

    def check_agents(self) -> None:
        """Refuse agents that could not stand where they are put."""
        if len(self.agents) > MAX_AGENTS:
            raise WayscopeError(f"{len(self.agents):,} agents are past the limit of {MAX_AGENTS:,}", ("agents",))
        for place, agent in enumerate(self.agents):
            key = "rates"
            try:
                self.with_rates(agent.rates)
                key = "costs"
                seen = self.as_seen_by(agent)
                for key in ("start", "goal"):
                    seen.free_cell(getattr(agent, key), f"its {key}")
            except WayscopeError as error:
                raise WayscopeError(f"agent '{agent.name}': {error}", ("agents", place, key)) from None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Map):
            return NotImplemented
        names = [one.name for one in fields(self) if one.name not in ("kinds", "commented_text", "cache")]
        return np.array_equal(self.kinds, other.kinds) and all(getattr(self, n) == getattr(other, n) for n in names)

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {self.width} x {self.height} {self.grid}, {len(self.agents)} agents>"


def _whole(part: Any) -> int:
    if isinstance(part, str) or (isinstance(part, float | np.floating) and float(part).is_integer()):
        return int(part)
    return operator.index(part)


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
