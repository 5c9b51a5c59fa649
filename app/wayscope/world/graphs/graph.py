"""The public `Graph`, and the builder that every reader of a graph fills."""

import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MAX_EDGES, MAX_NODES, MAX_RESOURCES, MIN_COST
from wayscope.base.parameters import as_number
from wayscope.world.graphs.geometry import GraphGeometry
from wayscope.world.graphs.layout import EDGE_LENGTH
from wayscope.world.graphs.network import NO_NODE, Network, name_of
from wayscope.world.grid import Floats, Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.resources.arrays import as_layer, checked_name
from wayscope.world.resources.charges import Charge, Charges, Outcome, read_timed
from wayscope.world.resources.resource import Resource


class Graph(Map):
    """A map of named nodes and the edges between them. It goes wherever a `Map` does, with names for cells."""

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Sequence[Any]],
        directed: bool = False,
        positions: Mapping[Any, Sequence[float]] | None = None,
        h: Mapping[Any, float] | None = None,
        goal: object = None,
        *,
        name: str = "",
    ) -> "Graph":
        """Each edge is (from, to), (from, to, cost) or (from, to, cost, {resource: amount}).

        Without a cost it has its length, or 1. `h` is a table of estimates of the cost to `goal`.
        """
        if isinstance(edges, str | Mapping) or not isinstance(edges, Iterable):
            raise WayscopeError(f"edges must be a list of (from, to, cost), not {quoted(edges)}")
        builder = GraphBuilder()
        for place, edge in enumerate(edges):
            try:
                builder.add_edge(*_edge_parts(edge), one_way=bool(directed))
            except WayscopeError as error:
                raise WayscopeError(f"edges[{place}]: {error}") from None
        for node, position in _items("positions", positions):
            builder.place(builder.add_node(node), position)
        for node, estimate in _items("h", h):
            if name_of(node) not in builder.number_of:
                raise WayscopeError(f"h has {quoted(name_of(node))}, which is on no edge and has no position")
            builder.estimate(builder.add_node(node), estimate)
        if h and goal is None:
            raise WayscopeError("h estimates the cost to one node: name that with goal=")
        return builder.built(goal, str(name))

    @classmethod
    def from_networkx(cls, graph: Any, weight: str = "weight", *, goal: object = None) -> "Graph":
        """An edge with no `weight` costs 1, as in NetworkX. Nodes may have `pos` and, with a `goal`, `h`."""
        if not all(hasattr(graph, name) for name in ("is_directed", "nodes", "edges")):
            raise WayscopeError(f"expected a graph of NetworkX, not {quoted(graph)}")
        builder = GraphBuilder()
        for node, data in graph.nodes(data=True):
            if name_of(node) in builder.number_of:
                raise WayscopeError(f"two nodes have the name {quoted(name_of(node))}, as names are text")
            number = builder.add_node(node)
            if "pos" in data:
                builder.place(number, data["pos"])
            if "h" in data and goal is not None:
                builder.estimate(number, data["h"])
        for source, target, cost in graph.edges(data=weight, default=1):
            builder.add_edge(source, target, cost, one_way=graph.is_directed())
        return builder.built(goal, str(graph.name))

    @property
    def nodes(self) -> list[str]:
        return list(self.own_network.names)

    @property
    def own_network(self) -> Network:
        assert self.network
        return self.network

    def __repr__(self) -> str:
        return f"<Graph {self.name!r}: {self.geometry.describe().replace(' ·', ',')}, {len(self.agents)} agents>"


def _items(what: str, given: object) -> Iterable[tuple[object, Any]]:
    if not isinstance(given, Mapping | None):
        raise WayscopeError(f"{what} must be a dict by node, not {quoted(given)}")
    return (given or {}).items()


def _edge_parts(edge: Any) -> tuple[object, object, object, dict[str, Charge]]:
    parts = list(edge) if isinstance(edge, Sequence | np.ndarray) and not isinstance(edge, str) else []
    if not 2 <= len(parts) <= 4:
        raise WayscopeError(f"an edge must be (from, to, cost), not {quoted(edge)}")
    source, target, cost, amounts = (*parts, None, None)[:4]
    charges = {str(name): (Outcome(read_timed("amount", one)),) for name, one in _items("its resources", amounts)}
    return source, target, cost, dict(charges)


def ground_of(network: Network) -> Ground:
    return Ground(
        np.zeros((1, len(network.names)), np.uint8), geometry=GraphGeometry(network=network), space=network.space
    )


def read_edge_cost(given: object, what: str = "a cost") -> float:
    cost = as_number(given)
    if not cost >= 0:
        raise WayscopeError(f"{what} must be a number of 0 or more, such as 2.5, not {quoted(given)}")
    if not (cost == 0 or MIN_COST <= cost <= MAX_COST):
        raise WayscopeError(f"{what} must be 0, or a number from {MIN_COST:g} to {MAX_COST:g}, not {quoted(given)}")
    return cost + 0.0


class GraphBuilder:
    """Takes nodes and edges one at a time. It raises `WayscopeError`, to which a reader adds the place."""

    def __init__(self) -> None:
        self.number_of: dict[str, int] = {}
        self._positions: dict[int, tuple[float, float]] = {}
        self._h: dict[int, float] = {}
        self._ends, self._costs, self._one_way = array("i"), array("d"), array("b")
        self._resources: dict[str, Resource] = {}  # by name in lower case, with no cells yet
        self._charges: dict[int, dict[str, Charge]] = {}  # by edge

    @property
    def edge_count(self) -> int:
        return len(self._costs)

    def add_node(self, given: object) -> int:
        name = given if isinstance(given, str) and given in self.number_of else name_of(given)
        if name not in self.number_of and len(self.number_of) == MAX_NODES:
            raise WayscopeError(f"the graph is past the limit of {MAX_NODES:,} nodes")
        return self.number_of.setdefault(name, len(self.number_of))

    def place(self, node: int, given: Any) -> None:
        parts = (
            list(map(as_number, given))
            if isinstance(given, Sequence | np.ndarray) and not isinstance(given, str)
            else []
        )
        if len(parts) != 2 or not all(abs(part) <= MAX_COST for part in parts):
            raise WayscopeError(f"a position must be two numbers, x and y, not {quoted(given)}")
        self._positions[node] = parts[0], parts[1]

    def estimate(self, node: int, given: object) -> None:
        self._h[node] = read_edge_cost(given, "h")

    def add_resource(self, name: str, **settings: Any) -> str:
        if name.lower() not in self._resources:
            if len(self._resources) == MAX_RESOURCES:
                raise WayscopeError(f"resource {quoted(name)} is past the limit of {MAX_RESOURCES} resources")
            self._resources[name.lower()] = Resource(checked_name(name), np.zeros((1, 0), np.uint8), **settings)
        return name.lower()

    def add_edge(
        self,
        source: object,
        target: object,
        cost: object = None,
        charges: Mapping[str, Charge] | None = None,
        one_way: bool = False,
    ) -> None:
        """A loop adds only its node."""
        first, second = self.add_node(source), self.add_node(target)
        checked = math.nan if cost is None else read_edge_cost(cost)
        if first == second:
            return
        if self.edge_count == MAX_EDGES:
            raise WayscopeError(f"the graph is past the limit of {MAX_EDGES:,} edges")
        if charges:
            self._charges[self.edge_count] = {self.add_resource(name): one for name, one in charges.items()}
        self._ends.extend((first, second))
        self._costs.append(checked)
        self._one_way.append(one_way)

    def built(self, goal: object = None, name: str = "") -> Graph:
        """`goal` is the node that the table is for. An error about an edge has the key ("edges", its number)."""
        count = len(self.number_of)
        positions, h = np.full((count, 2), np.nan), np.full(count, np.nan)
        positions[list(self._positions)] = np.reshape(list(self._positions.values()), (-1, 2))
        h[list(self._h)] = list(self._h.values())
        ends = np.array(self._ends, np.int32).reshape(-1, 2)
        network = Network(
            tuple(self.number_of), positions, h, ends, np.array(self._costs), np.array(self._one_way, bool)
        )
        table_goal = NO_NODE if goal is None else network.node_called(goal, "the goal of h")[0]
        costs = np.where(np.isnan(network.costs), np.nan_to_num(network.lengths, nan=1.0), network.costs)
        unit = unit_of(network) / (2 if self._charges else 1)  # resources are written along the edges
        network = replace(network, costs=costs, table_goal=table_goal if self._h else NO_NODE, unit=unit)
        resources = tuple(self._resource(key) for key in self._resources)
        check_parallel_edges(network, resources)
        return Graph(ground_of(network), resources=resources, name=name)

    def _resource(self, key: str) -> Resource:
        return with_charges(
            self._resources[key], {edge: own[key] for edge, own in self._charges.items() if key in own}, self.edge_count
        )


def with_charges(resource: Resource, charges: Mapping[int, Charge], edge_count: int) -> Resource:
    """On a graph a resource has a "cell" for each edge, and one more, which charges nothing, for a wait."""
    number_of: dict[Charge, int] = {}
    numbers = np.zeros((1, edge_count + 1), np.uint32)
    for edge in sorted(charges):
        if charges[edge]:
            numbers[0, edge] = number_of.setdefault(charges[edge], len(number_of) + 1)
    table = Charges.of(list(number_of))
    return replace(resource, cells=as_layer(numbers, table), charges=table)


def charges_by_edge(resource: Resource) -> dict[int, Charge]:
    edges = np.flatnonzero(resource.cells[0])
    table = [resource.charges[number] for number in range(len(resource.charges))]
    return {edge: table[number] for edge, number in zip(edges.tolist(), resource.cells[0, edges].tolist(), strict=True)}


def check_parallel_edges(network: Network, resources: Sequence[Resource]) -> None:
    """A route is a list of nodes, so it could not say which of two such edges it takes."""
    for backward in (0, 1) if resources else ():
        edges = np.flatnonzero(~(network.one_way & bool(backward)))
        taken = network.edges_along(network.ends[edges][:, :: 1 - 2 * backward].ravel())[::2]
        differs = np.any([one.cells[0, edges] != one.cells[0, taken] for one in resources], axis=0)
        for edge in np.maximum(edges, taken)[differs][:1].tolist():
            first, second = (quoted(network.names[node]) for node in network.ends[edge])
            message = f"two edges from {first} to {second} have different resources: put a node on one of them"
            raise WayscopeError(message, ("edges", edge))


def unit_of(network: Network) -> float:
    """Chosen so that the shorter edges have room for their nodes and their costs."""
    lengths: Floats = network.lengths[network.lengths > 0]
    placed: Ints = network.positions[~np.isnan(network.positions[:, 0])]
    usual = float(np.quantile(lengths, 0.25)) if len(lengths) else float(np.ptp(placed)) / 3 if len(placed) else 0.0
    return float(f"{usual / (0.8 * EDGE_LENGTH):.2g}") or 1.0
