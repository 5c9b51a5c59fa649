"""The result of a search, with the same fields as the JSON of `wayscope solve`."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from wayscope.base.parameters import Value
from wayscope.search.driver import StopReason
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Grid, Ints, movement_of

OCCASIONAL = ("front", "operations", "operation_counts", "discarded", "retried", "scanned")  # JSON omits them if None
PRIVATE = ("trace", "build_expanded", "grid", "stop_reason")


@dataclass(frozen=True, eq=False)
class Result:
    """Without a route, `path` and `waypoints` are empty and the route's figures are None."""

    status: str  # found, no_path or gave_up; or partial, with a route to the closest cell
    reason: str | None  # why there is no route
    algorithm: str
    optimal: bool
    path: Ints = field(repr=False)  # (n, 2): one (x, y) a tick, start and goal included
    waypoints: Ints = field(repr=False)  # joined by straight lines
    expanded: int
    generated: int
    max_open: int
    search_ms: float
    interpreted: bool = False  # some of that time was spent in plain Python, so it compares with no other
    cost: float | None = None
    steps: int | None = None
    trap_hits: int | None = None
    resources: dict[str, float] = field(default_factory=dict)
    weighted_cost: float | None = None
    risk: float | None = None
    agent: str | None = None  # the map's agent whose terrain costs and rates were used
    front: list["Result"] | None = field(default=None, repr=False)  # only from pareto
    operations: int | None = None  # with `count`: the open list's comparisons and element moves
    operation_counts: dict[str, int] | None = field(default=None, repr=False)  # and its work by kind
    discarded: int | None = None  # from an open list that can throw entries away
    retried: bool | None = None  # likewise
    scanned: int | None = None  # only from jps
    trace: Trace | None = field(default=None, repr=False)  # for the window; not public
    build_expanded: int = field(default=0, repr=False)  # for the Lab; not public
    grid: Grid = field(kw_only=True, repr=False)  # not public
    stop_reason: StopReason | None = field(default=None, kw_only=True, repr=False)  # not public

    @property
    def movement(self) -> dict[str, Value | None]:
        return movement_of(self.grid)

    @classmethod
    def of(cls, values: dict[str, Any]) -> "Result":
        """As `Result(**values)`, which sets two dozen frozen fields one by one: longer than a short search takes."""
        result = object.__new__(cls)
        object.__setattr__(result, "__dict__", values)
        return result

    def to_json(self) -> dict[str, Any]:
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.name not in PRIVATE}
        values = {name: value for name, value in values.items() if value is not None or name not in OCCASIONAL}
        values["movement"] = self.movement
        if self.front is not None:
            values["front"] = [result.to_json() for result in self.front]
        return values | {name: self.grid.spelled(values[name]) for name in ("path", "waypoints")}

    def with_names(self) -> "Result":
        """As the user gets it: on a graph, its routes are lists of names."""
        if self.grid.kind != "graph":
            return self
        route: Any = self.grid.spelled(self.path)
        return replace(self, path=route, waypoints=route, front=self.front and [one.with_names() for one in self.front])

    @property
    def bends(self) -> Ints:
        """The cells at the ends of its straight lines. Lines that bend between cells give the cells of the walk."""
        return self.path if self.waypoints.dtype.kind == "f" else self.waypoints
