"""The map: an immutable snapshot, so that a search can read it while the editor goes on."""

import operator
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_AGENTS, MAX_COST, MAX_RESOURCES, MIN_COST
from wayscope.base.parameters import Value, as_number
from wayscope.world.agent import Agent, check_one_aim, check_quarry, with_chases_aimed
from wayscope.world.bodies import read_size, sized_ground, why_no_fit
from wayscope.world.cache import MapCache
from wayscope.world.graphs.geometry import ONLY_FOR_GRIDS
from wayscope.world.graphs.network import Network
from wayscope.world.graphs.space import NO_ARCS, Arcs
from wayscope.world.grid import Cell, Floats, Grid, Ints
from wayscope.world.ground import Ground
from wayscope.world.level import Edge, Level, Portal, check_edge, checked_heights, read_levels
from wayscope.world.origin import Origin
from wayscope.world.resources.arrays import resource_from_arrays
from wayscope.world.resources.charges import Timed
from wayscope.world.resources.resource import Resource, later_by, resource_called
from wayscope.world.terrain import WALL_COST, Legend
from wayscope.world.traps import Traps


@dataclass(frozen=True)
class RunSettings:
    """How a map's agents are run and raced. What is None or missing takes its default."""

    scheme: str | None = None
    planner: str | None = None
    at_goal: str | None = None
    ticks: int | None = None  # the most that a run with patrols or chases lasts
    params: Mapping[str, Value] = field(default_factory=dict)  # the planner's
    racers: tuple[str, ...] = ()
    race_rules: Mapping[str, float] = field(default_factory=dict)  # by name; only those that differ from the default


USUAL_TICKS = 200
GROUND_FIELDS = ("kinds", "legend", "geometry", "level")
SETTING_FIELDS = tuple(one.name for one in fields(RunSettings))


@dataclass(frozen=True, repr=False)
class Map:
    """A grid of terrain, with its traps and agents. Get one from `wayscope.load` or `Map.from_array`."""

    ground: Ground
    traps: Traps = field(default_factory=Traps)
    resources: tuple[Resource, ...] = ()
    distance_rate: float = 1.0
    agents: tuple[Agent, ...] = ()
    settings: RunSettings = field(default_factory=RunSettings)
    name: str = ""
    description: str = ""
    origin: Origin | None = None
    commented_text: str = field(default="", compare=False)  # of the YAML file that it came from, if that has comments

    __hash__ = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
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
        return cls(Ground.from_costs(costs, geometry), name=str(name))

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
        self.check_is_grid("with_resource")
        new = resource_from_arrays(name, self.kinds.shape, amounts, chances, rate, dependent)
        by_name = {resource.name.lower(): resource for resource in (*self.resources, new)}
        if len(by_name) > MAX_RESOURCES:
            raise WayscopeError(f"resource '{name}' is past the limit of {MAX_RESOURCES} resources")
        return self.changed(resources=tuple(by_name.values()))

    def with_costs(self, costs: Mapping[Any, float]) -> "Map":
        """This map with other costs for some cells (x, y), where 0 or inf is a wall. All else is kept."""
        self.check_is_grid("changing the costs of cells")
        if not isinstance(costs, Mapping):
            raise WayscopeError(f"costs must be a dict from cells (x, y) to costs, not {quoted(costs)}")
        checked = {self.number(self.cell_on_map(cell, "the changed cell")): cost for cell, cost in costs.items()}
        values = np.array([self._checked_cost(cell, cost) for cell, cost in checked.items()])
        ground = self.unsized.ground.with_costs(np.array(list(checked), np.int64), values)
        return replace(self, ground=sized_ground(ground, self.ground.size))

    def _checked_cost(self, cell: int, given: object) -> float:
        cost = as_number(given) or WALL_COST
        if not (MIN_COST <= cost <= MAX_COST or cost == WALL_COST):
            span = f"a number from {MIN_COST:g} to {MAX_COST:g}, or 0 or inf for a wall"
            raise WayscopeError(f"the cost of cell {self.cell(cell)} must be {span}, not {quoted(given)}")
        return cost

    def with_heights(
        self, heights: ArrayLike, *, climb: int | None = None, drop: int | None = None, climb_cost: float | None = None
    ) -> "Map":
        """This map with `heights[y, x]`, each from 0 to 9. A keyword that is not given stays as it is."""
        self.check_is_grid("with_heights")
        level = replace(self.level, climbing=self.level.climbing.changed(climb, drop, climb_cost))
        return self.changed(level=level.with_heights(checked_heights(heights, self.kinds.shape)))

    def with_fences(self, edges: Iterable[Any]) -> "Map":
        """This map with a fence between each pair of cells."""
        return self.changed(level=self.level.with_edges(self._edges(edges, "fence"), forward=False, back=False))

    def with_one_way(self, edges: Iterable[Any]) -> "Map":
        """This map with the edge between each pair of cells open from the first to the second, and not back."""
        return self.changed(level=self.level.with_edges(self._edges(edges, "one-way edge"), forward=True, back=False))

    def _edges(self, given: Any, noun: str) -> list[Edge]:
        self.check_is_grid(f"a {noun} between cells")
        try:
            pairs = [(first, second) for first, second in given]
        except (TypeError, ValueError):
            raise WayscopeError(f"give a list with a pair of cells for each {noun}, not {quoted(given)}") from None
        edges = [(self.cell_on_map(a, f"a {noun}'s end"), self.cell_on_map(b, f"a {noun}'s end")) for a, b in pairs]
        for edge in edges:
            check_edge(self.geometry, edge, noun)
        return edges

    def with_portal(self, source: object, target: object, *, cost: float = 1, one_way: bool = False) -> "Map":
        """This map with one more portal."""
        self.check_is_grid("a portal")
        first, second = (self.free_cell(end, "the portal's end") for end in (source, target))
        portal = Portal(first, second, as_number(cost), bool(one_way))
        return self.changed(level=replace(self.level, portals=(*self.level.portals, portal)))

    def with_agent(
        self,
        name: str,
        start: object,
        goal: object = None,
        *,
        patrol: Iterable[Any] | None = None,
        chase: str | None = None,
        size: int = 1,
        climb: int | None = None,
        drop: int | None = None,
    ) -> "Map":
        """This map with one more agent, or with another in place of the one of that name."""
        own = {key: read_levels(key, given) for key, given in (("climb", climb), ("drop", drop)) if given is not None}
        check_one_aim(str(name), {"goal": goal, "patrol": patrol, "chase": chase})
        given = (
            [start if chase is not None else goal]
            if patrol is None
            else list(patrol)
            if isinstance(patrol, Iterable)
            else []
        )
        if not given:
            raise WayscopeError(f"agent '{name}': a patrol must be a list of cells, not {quoted(patrol)}")
        first, *others = (
            self.cell_on_map(one, "the goal" if patrol is None else f"agent '{name}': its patrol's cell")
            for one in given
        )
        agent = Agent(str(name), self.cell_on_map(start, "the start"), first, other_goals=tuple(others))
        agent = replace(agent, patrols=patrol is not None, chase=None if chase is None else str(chase))
        agent = replace(agent, size=read_size(size), climb=own.get("climb"), drop=own.get("drop"))
        agents = tuple(agent if one.name == agent.name else one for one in self.agents)
        world = self.changed(agents=agents if agent in agents else (*agents, agent))
        world.check_agents()
        return world

    @cached_property
    def level(self) -> Level:
        return self.ground.level

    @property
    def heights(self) -> Ints:
        """`heights[y, x]`, read-only."""
        return self.level.heights if self.level.has_heights else np.broadcast_to(np.uint8(0), self.kinds.shape)

    @property
    def unsized(self) -> "Map":
        """If this is a large agent's view, the same view for an agent of one cell."""
        return replace(self, ground=self.ground.unsized) if self.ground.unsized else self

    @cached_property
    def kinds(self) -> Ints:
        return self.ground.kinds

    @cached_property
    def legend(self) -> Legend:
        return self.ground.legend

    @cached_property
    def geometry(self) -> Grid:
        return self.ground.geometry

    @cached_property
    def cache(self) -> MapCache:
        return self.ground.cache

    @property
    def costs(self) -> Floats:
        """`costs[y, x]`, read-only, with inf for walls."""
        return self.ground.costs

    @property
    def cost_range(self) -> tuple[float, float]:
        return self.ground.cost_range

    @property
    def kind_counts(self) -> Ints:
        return self.ground.kind_counts

    @property
    def has_grid(self) -> bool:
        """False if its moves are those of a space of its own, and its cells only stand for that space's states."""
        return self.ground.space is None

    @cached_property
    def network(self) -> Network | None:
        """The nodes and edges, if it is a graph."""
        return self.ground.network

    def check_is_grid(self, what: str) -> None:
        if self.network:
            raise WayscopeError(ONLY_FOR_GRIDS.format(what))

    @property
    def site_count(self) -> int:
        """A site is where resources are charged: a grid's cell, or a graph's edge. A graph has one more, for waits."""
        return len(self.network.ends) + 1 if self.network else int(self.kinds.size)

    @property
    def sites(self) -> Arcs:
        """It tells a kernel the site of a move."""
        return self.network.space.outgoing if self.network else NO_ARCS

    def sites_along(self, path: Ints) -> Ints:
        """The site of each tick of a path after the first."""
        return self.network.edges_along(path[:, 0]) if self.network else path[1:, 1] * self.width + path[1:, 0]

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

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def cost_at(self, cell: Cell) -> float:
        return float(self.legend.costs[self.kinds[cell[1], cell[0]]])

    def is_free(self, cell: Cell) -> bool:
        return self.contains(cell) and self.cost_at(cell) < WALL_COST

    def number(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def cell(self, number: int) -> Cell:
        return self.geometry.cell_at(int(number) % self.width, int(number) // self.width)

    def cells(self, numbers: Ints) -> Ints:
        """Cell numbers as an (n, 2) array of (x, y)."""
        cells = np.empty((len(numbers), 2), np.int64)
        np.divmod(numbers, self.width, out=(cells[:, 1], cells[:, 0]))
        return cells

    def free_cell(self, given: Any, role: str) -> Cell:
        """`given` as a cell that can be stood on. `role` names it in the message if it is not one."""
        cell = self.cell_on_map(given, role)
        if self.legend.costs.item(self.kinds.item(cell[1], cell[0])) == WALL_COST:
            self.unsized.check_room(self.ground.size, cell, role)
        return cell

    def check_room(self, size: int, cell: Cell, role: str) -> None:
        if not self.is_free(cell):
            raise WayscopeError(f"{role} {cell} is in a wall")
        if size > 1 and (why := why_no_fit(self.ground, size, cell)):
            raise WayscopeError(f"{role} {cell} has no room for an agent of size {size}: {why}")

    def cell_on_map(self, given: Any, role: str) -> Cell:
        if network := self.network:
            is_inner = isinstance(given, tuple) and len(given) == 2 and given[1] == 0 and given[0] in range(self.width)
            is_name = type(given) is tuple and str(given) in network.number_of  # NetworkX's nodes may be tuples
            return network.node(int(given[0])) if is_inner and not is_name else network.node_called(given, role)
        try:
            x, y = given.strip(" ()[]").split(",") if isinstance(given, str) else given
            if type(x) is not int or type(y) is not int:
                x, y = _whole(x), _whole(y)
        except (TypeError, ValueError):
            raise WayscopeError(f"{role} must be a cell (x, y) of two whole numbers, not {quoted(given)}") from None
        if not (0 <= x < self.width and 0 <= y < self.height):
            span = f"x runs from 0 to {self.width - 1} and y from 0 to {self.height - 1}"
            raise WayscopeError(f"{role} ({x}, {y}) is off the map: {span}")
        return x, y

    def changed(self, **changes: Any) -> "Map":
        """A snapshot with other values for some fields, which may be those of its ground or its settings."""
        of_ground = {name: changes.pop(name) for name in GROUND_FIELDS if name in changes}
        if any(value is not getattr(self.ground, name) for name, value in of_ground.items()):
            changes["ground"] = replace(self.ground, **of_ground)
        if of_settings := {name: changes.pop(name) for name in SETTING_FIELDS if name in changes}:
            changes["settings"] = replace(self.settings, **of_settings)
        if "agents" in changes:
            changes["agents"] = with_chases_aimed(changes["agents"])
        return replace(self, **changes)

    @cached_property
    def is_live(self) -> bool:
        """Whether some agent patrols or chases, so that a run is planned a tick at a time."""
        return any(agent.patrols or agent.chase for agent in self.agents)

    def on_grid(self, grid: Grid) -> "Map":
        """The same cells, on another grid or with other rules of movement."""
        level = self.level
        if level.barred and (grid.kind, grid.layout) != (self.grid, self.layout):
            level = level.moved_to(grid, self.geometry, self.is_free)
        return self.changed(geometry=grid, level=level)

    def with_kinds(self, cells: Ints, kinds: Ints | int) -> "Map":
        """A snapshot with some cells repainted."""
        return replace(self, ground=self.ground.repainted(cells, kinds))

    def with_level(self, level: Level, cells: Ints) -> "Map":
        """A snapshot whose level differs only on `cells`, or along their edges."""
        return replace(self, ground=self.ground.edited(cells, level=level))

    def as_seen_by(self, agent: Agent, sized: bool = True) -> "Map":
        """This map with the agent's own terrain costs, rates, climbing and size."""
        seen = self.with_rates(agent.rates)
        if not (agent.costs or agent.has_own_body):
            return seen
        ground = self.unsized.ground
        ground = ground.with_own_costs(agent.costs) if agent.costs else ground
        ground = ground.with_climbing(ground.level.climbing.changed(agent.climb, agent.drop))
        return replace(seen, ground=sized_ground(ground, agent.size if sized else 1))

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

    def check_agents(self, only_large: bool = False) -> None:
        """Refuse agents that could not stand where they are put."""
        if len(self.agents) > MAX_AGENTS:
            raise WayscopeError(f"{len(self.agents):,} agents are past the limit of {MAX_AGENTS:,}", ("agents",))
        names = Counter(agent.name for agent in self.agents) if not only_large else Counter[str]()
        for place, agent in enumerate(self.agents):
            if only_large and agent.size == 1:
                continue
            key = "rates"
            try:
                self.with_rates(agent.rates)
                key = "costs"
                if agent.costs or agent.has_own_body:
                    key = next(iter(agent.body), "costs")
                    self.check_is_grid(f"an agent's own {key}")
                    key = "costs"
                seen = self.as_seen_by(agent, sized=False)
                aim, goals = "patrol" if agent.patrols else "goal", () if agent.chase else agent.goals
                for key, cell in (("start", agent.start), *((aim, goal) for goal in goals)):
                    role = "its patrol's cell" if key == "patrol" else f"its {key}"
                    seen.check_room(agent.size, seen.cell_on_map(cell, role), role)
                key = "chase"
                if agent.chase is not None and not only_large:
                    check_quarry(agent, names)
            except WayscopeError as error:
                raise WayscopeError(f"agent '{agent.name}': {error}", ("agents", place, key)) from None

    def check_level(self) -> None:
        """Refuse a portal in a wall, and a fence that the grid has no edge for."""
        for place, portal in enumerate(self.level.portals):
            for end in portal.ends:
                if not self.is_free(end):
                    raise WayscopeError(f"the portal's end {end} is in a wall", ("portals", place))
        if self.level.barred:
            self.level.barred_moves(self.geometry)

    def __getstate__(self) -> dict[str, Any]:
        """Only its fields: another thread may be adding cached properties while it is pickled."""
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def __repr__(self) -> str:
        return f"<Map {self.name!r}: {self.width} x {self.height} {self.grid}, {len(self.agents)} agents>"


def _whole(part: Any) -> int:
    if isinstance(part, str) or (isinstance(part, float | np.floating) and float(part).is_integer()):
        return int(part)
    return operator.index(part)
