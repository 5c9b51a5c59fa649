"""The objects that a plug-in's functions are given, and the checks on what those functions return."""

import math
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.prose import figure
from wayscope.plugins.messages import BEGAN, CLOSED, EVENT_COLUMNS, IMPROVED, OPENED, STARTED, EventCounts
from wayscope.search.estimator import Estimator
from wayscope.search.space.level import space_of
from wayscope.world.graphs.network import as_given
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves
from wayscope.world.space import edges_from

MOST_SHOWN, LONGEST_VALUE = 1_000_000, 80
FAR = 1 << 30  # no map is this large


class PluginMap:
    """Lists the legal moves of a map in plain Python."""

    def __init__(self, world: Map) -> None:
        grid = world.geometry
        self._world = world
        self._legal = legal_moves(world)
        self._costs = world.costs
        self._moves = [list(zip(offsets, grid.lengths.tolist(), strict=True)) for offsets in grid.offsets.tolist()]

    def neighbours(self, cell: Cell) -> list[tuple[Cell, float]]:
        x, y = self._world.cell_on_map(cell, "the cell")
        world = self._world
        if not (world.has_grid and world.level.is_plain):
            return [
                (as_given(world.cell(state)), cost) for state, cost in edges_from(space_of(world), world.number((x, y)))
            ]
        legal = self._legal.item(y, x)
        cost_at = self._costs.item
        return [
            ((x + dx, y + dy), length * cost_at(y + dy, x + dx))
            for move, ((dx, dy), length) in enumerate(self._moves[self._world.geometry.parity(x, y)])
            if legal >> move & 1
        ]


def route_from(given: Any, what: str, world: Map) -> Ints:
    """Convert a returned route to an (n, 2) array of whole numbers. Whether it is legal is checked later."""
    cells = list(given) if isinstance(given, Iterable) else []
    if world.network and cells:
        cells = [world.cell_on_map(one, f"in {what}, this") for one in cells]
    try:
        route = np.array(cells)
    except ValueError:
        route = np.empty(0)
    if route.shape[1:] != (2,) or route.dtype.kind not in "iu" or np.abs(route).max() > FAR:
        raise WayscopeError(f"{what} must be a list of cells (x, y) of whole numbers, not {quoted(given)}")
    return route.astype(np.int64)


class Search:
    """The `search` that a plug-in's algorithm is given. It records the cells that the algorithm opens and closes."""

    def __init__(
        self, code: CodeType, world: Map, start: Cell, goal: Cell, estimator: Estimator, most_events: int
    ) -> None:
        self.map, self.start, self.goal = world, as_given(start), as_given(goal)
        self._ends = start, goal
        self.neighbours = PluginMap(world).neighbours
        self._code = code
        self._estimator = estimator
        self._room = most_events * EVENT_COLUMNS
        self._ways: dict[Cell, tuple[Cell | None, float]] = {}  # the parent and g of each cell that has been opened
        self._open: set[Cell] = set()
        self._expanded = self._max_open = 0
        self._events = array("d")
        self._used_h = False
        self._closed_goal = False
        self._shown: list[tuple[int, str, str]] = []
        self._counts: dict[str, int] = {}
        self._note(BEGAN, start, None, 0.0)

    def h(self, cell: Cell) -> float:
        """The chosen heuristic's estimate of the cost from `cell` to the goal."""
        self._used_h = True
        return float(self._estimator.estimate(self.map.number(self.map.cell_on_map(cell, "the cell"))))

    def open(self, cell: Cell, parent: Cell | None = None, g: float = 0.0) -> None:
        """Note that `cell` has been reached from `parent`, at a cost of `g` from the start."""
        cell = self.map.cell_on_map(cell, "the cell")
        parent = None if parent is None else self.map.cell_on_map(parent, "the parent")
        if not (isinstance(g, float | Real) and 0 <= float(g) < math.inf):
            raise WayscopeError(f"g must be a finite number from 0, not {quoted(g)}")
        self._note(STARTED if parent is None else IMPROVED if cell in self._ways else OPENED, cell, parent, g)
        self._ways[cell] = parent, g
        self._open.add(cell)
        self._max_open = max(self._max_open, len(self._open))

    def close(self, cell: Cell) -> None:
        """Note that `cell` is being expanded. Each call is one step."""
        cell = self.map.cell_on_map(cell, "the cell")
        self._note(CLOSED, cell, *self._ways.setdefault(cell, (None, 0.0)))
        self._open.discard(cell)
        self._expanded += 1
        self._closed_goal |= cell == self._ends[1]

    def show(self, **values: object) -> None:
        """Show some of your own variables beside the search, from this moment on."""
        if len(self._events) < self._room and len(self._shown) < MOST_SHOWN:
            for name, value in values.items():
                text = figure(float(value), 4) if isinstance(value, float) else " ".join(str(value).split())
                self._shown.append((len(self._events) // EVENT_COLUMNS, name, text[:LONGEST_VALUE]))

    def count(self, name: str, amount: int = 1) -> None:
        """Count your own kind of work, such as comparisons. The result has the totals."""
        if not (isinstance(name, str) and isinstance(amount, Integral)):
            raise WayscopeError(f"count takes a name and a whole number, not {quoted(name)} and {quoted(amount)}")
        self._counts[name] = self._counts.get(name, 0) + int(amount)
        moment = len(self._events) // EVENT_COLUMNS, name
        if self._shown and self._shown[-1][:2] == moment:
            self._shown.pop()
        self.show(**{name: f"{self._counts[name]:,}"})

    def route_to(self, cell: Cell) -> list[Cell]:
        """The cells from the start to `cell`, by the parents that `open` was last given."""
        route = [self.map.cell_on_map(cell, "the cell")]
        while route[-1] != self._ends[0]:
            parent = self._ways.get(route[-1], (None, 0.0))[0]
            if parent is None:
                raise WayscopeError(f"no way leads back from {route[-1]}: it has not been opened with a parent")
            if len(route) > len(self._ways):
                raise WayscopeError(f"the parents of {route[0]} go round in a circle, through {parent}")
            route.append(parent)
        return list(map(as_given, route[::-1]))

    def _note(self, action: int, cell: Cell, parent: Cell | None, g: float) -> None:
        if len(self._events) < self._room:
            frame: FrameType | None = sys._getframe()
            while frame and frame.f_code is not self._code:  # find the line in the registered function itself
                frame = frame.f_back
            number = self.map.number
            line = frame.f_lineno if frame else 0
            self._events.extend((action, line, number(cell), number(parent) if parent else -1, float(g)))


def tally_of(search: Search, frames: Iterable[tuple[FrameType, int]]) -> EventCounts:
    """What a search has recorded. Another thread may call this mid-search. `frames` are its stack, innermost first."""
    events = search._events.tobytes()
    complete = len(search._events) < search._room
    counts = search._expanded, len(search._ways), search._max_open
    last_line = next((line for frame, line in frames if frame.f_code is search._code), 0)
    own = tuple(search._shown), tuple(search._counts.copy().items())
    return EventCounts(*counts, events, complete, search._used_h, search._closed_goal, last_line, *own)


def expanded_by(search: Search) -> int:
    return search._expanded


class Traveller(NamedTuple):
    name: str
    start: Cell
    goal: Cell
    leaves: bool  # it is off the map from the tick after it reaches its goal


class Job:
    """The `job` that a plug-in's planner is given."""

    def __init__(
        self,
        world: Map,
        agents: Sequence[tuple[str, Cell, Cell, bool]],
        views: Sequence[Map],
        ask_route: Callable[[int], list[Cell]],
    ) -> None:
        self.map = world
        self.agents = [Traveller(*agent) for agent in agents]
        self._views = views
        self._grounds = dict[int, PluginMap]()
        self._places = {agent: place for place, agent in enumerate(self.agents)}
        self._ask_route = ask_route

    def neighbours(self, cell: Cell, agent: Traveller | None = None) -> list[tuple[Cell, float]]:
        """The legal moves and their costs: on the map as it is, or with an agent's own terrain costs."""
        world = self.map if agent is None else self._views[self._place_of(agent)]
        if id(world) not in self._grounds:
            self._grounds[id(world)] = PluginMap(world)
        return self._grounds[id(world)].neighbours(cell)

    def own_route(self, agent: Traveller) -> list[Cell]:
        """The route that the agent's own algorithm finds, ignoring the other agents."""
        return self._ask_route(self._place_of(agent))

    def _place_of(self, agent: object) -> int:
        if not isinstance(agent, Traveller) or agent not in self._places:
            raise WayscopeError(f"expected one of job.agents, not {quoted(agent)}")
        return self._places[agent]


def routes_from(given: Any, names: Sequence[str], world: Map) -> list[Ints]:
    if not isinstance(given, list | tuple) or len(given) != len(names):
        raise WayscopeError(
            f"it must return a list with a route for each of the {len(names):,} agents, not {quoted(given)}"
        )
    return [route_from(route, f"the route of '{name}'", world) for route, name in zip(given, names, strict=True)]


def estimates_from(given: Any, world: Map) -> Floats:
    """Convert what a heuristic returned to an array. If it returned a function, call that for each free cell."""
    if isinstance(given, Mapping) and world.network:
        given = given.get
    if callable(given):
        table = np.zeros(world.kinds.shape)
        for y, row in enumerate(np.isfinite(world.costs)):
            for x in np.flatnonzero(row).tolist():
                if not isinstance(h := given(as_given(cell := world.geometry.cell_at(x, y))), float | Real):
                    raise WayscopeError(f"its estimate for {cell} must be a number, not {quoted(h)}")
                table[y, x] = h
        return table
    array = np.asarray(given)
    if array.shape != world.kinds.shape or array.dtype.kind not in "biuf":
        found = f"one of {array.dtype} with the shape {array.shape}" if array.ndim else quoted(given)
        wanted = f"a function of a cell, or an array [y, x] of numbers with the shape {world.kinds.shape}"
        raise WayscopeError(f"it must return {wanted}, not {found}")
    return array.astype(np.float64)
