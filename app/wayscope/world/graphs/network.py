"""The nodes and edges of a graph, as arrays."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, some_names, unknown
from wayscope.world.graphs.layout import MOST_LAID_OUT, laid_out
from wayscope.world.graphs.space import GraphSpace, graph_space
from wayscope.world.grid import Cell, Floats, Ints

NO_NODE = -1
MOST_TO_SUGGEST_FROM = 20_000


class Node(tuple[int, int]):
    """The cell (n, 0) that stands for node n. It prints as the node's name."""

    name: str

    def __new__(cls, number: int, name: str) -> Self:
        node = super().__new__(cls, (number, 0))
        node.name = name
        return node

    def __getnewargs__(self) -> tuple[int, str]:
        return self[0], self.name

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, eq=False)
class Network:
    names: tuple[str, ...]
    positions: Floats  # [node, xy], NaN for a node with none
    h: Floats  # the table of estimates, likewise
    ends: Ints  # [edge, from and to]
    costs: Floats
    one_way: Ints
    table_goal: int = NO_NODE  # the goal that `h` is for
    unit: float = field(default=1.0)  # the length in `positions` that is drawn as large as a cell

    def has_same_parts(self, other: "Network") -> bool:
        arrays = ("positions", "h", "ends", "costs", "one_way")
        is_alike = (self.names, self.table_goal) == (other.names, other.table_goal)
        return is_alike and all(
            np.array_equal(getattr(self, one), getattr(other, one), equal_nan=True) for one in arrays
        )

    def __getstate__(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

    def node(self, number: int) -> Node:
        return Node(number, self.names[number])

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def node_called(self, given: object, role: str) -> Node:
        number = self.number_of.get(name_of(given, role))
        if number is None:
            cause = unknown("node", str(given), self.names[:MOST_TO_SUGGEST_FROM])
            is_long_list = len(self.names) > 12 and not cause.endswith("?")
            advice = (
                f"unknown node {quoted(str(given))}: the nodes are {some_names(self.names, 3)}"
                if is_long_list
                else cause
            )
            raise WayscopeError(f"{role} is an {advice}")
        return self.node(number)

    @cached_property
    def space(self) -> GraphSpace:
        return graph_space(len(self.names), self.ends, self.costs, self.one_way)

    @cached_property
    def arc_tails(self) -> Ints:
        """The node that each of the outgoing arcs leaves."""
        return np.repeat(np.arange(len(self.names)), np.diff(self.space.outgoing.firsts))

    @cached_property
    def _arc_index(self) -> tuple[Ints, Ints]:
        pairs = self.arc_tails * len(self.names) + self.space.outgoing.heads
        order = np.argsort(pairs)
        return np.append(pairs[order], np.iinfo(np.int64).max), np.append(self.space.outgoing.edge_numbers[order], 0)

    def edges_along(self, nodes: Ints) -> Ints:
        """The edge of each move of a route. For a wait, or where there is none, it is the number after the last."""
        pairs, edges = self._arc_index
        wanted = nodes[:-1].astype(np.int64) * len(self.names) + nodes[1:]
        places = np.searchsorted(pairs, wanted)
        return np.where(pairs[places] == wanted, edges[places], len(self.ends))

    @cached_property
    def costs_or_inf(self) -> Floats:
        """For what `edges_along` gives."""
        return np.append(self.costs, np.inf)

    @cached_property
    def is_placed(self) -> bool:
        return not np.isnan(self.positions).any()

    @cached_property
    def has_table(self) -> bool:
        return self.table_goal != NO_NODE and not np.isnan(self.h).all()

    @cached_property
    def table(self) -> Floats:
        """`h`, with 0 for a node that has none."""
        return np.nan_to_num(self.h)

    @cached_property
    def highest_h(self) -> float:
        return float(self.table.max(initial=0))

    @cached_property
    def lengths(self) -> Floats:
        """Of each edge, between its nodes' positions."""
        return np.asarray(np.hypot(*(self.positions[self.ends[:, 0]] - self.positions[self.ends[:, 1]]).T))

    @cached_property
    def cost_per_length(self) -> float:
        """The least of any edge. At this rate a straight line never overestimates."""
        is_long = self.lengths > 0
        return float((self.costs[is_long] / self.lengths[is_long]).min()) if is_long.any() else 0.0

    @property
    def why_not_drawn(self) -> str:
        if self.is_placed or len(self.names) <= MOST_LAID_OUT:
            return ""
        count = f"{np.isnan(self.positions[:, 0]).sum():,} of its {len(self.names):,} nodes have no position"
        return f"this graph is not drawn: {count}, and only a graph of up to {MOST_LAID_OUT} is laid out"

    @cached_property
    def points(self) -> Floats:
        """Where each node is drawn, in cells."""
        points = self.positions / self.unit
        return (
            points if self.is_placed else np.zeros_like(points) if self.why_not_drawn else laid_out(points, self.ends)
        )

    @cached_property
    def bounds(self) -> Floats:
        """The corners of the box round `points`."""
        return np.array([self.points.min(axis=0), self.points.max(axis=0)])


def name_of(given: object, role: str = "a node") -> str:
    """Names are text, so 1 and "1" are one node."""
    if isinstance(given, float | np.floating) and float(given).is_integer():
        given = int(given)
    if given is None or not (name := " ".join(str(given).split())) or isinstance(given, list | dict | np.ndarray):
        raise WayscopeError(f"{role} must be a name, not {quoted(given)}")
    return name


def as_typed(cell: Cell) -> str:
    """As a flag gives it: a name, or x,y."""
    return cell.name if isinstance(cell, Node) else f"{cell[0]},{cell[1]}"


def as_given(cell: Cell) -> Any:
    """As a program gives it: a name, or (x, y)."""
    return cell.name if isinstance(cell, Node) else cell
