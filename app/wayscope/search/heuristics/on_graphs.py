"""The heuristics of a graph: its own table, and the straight line between its nodes' positions."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.base.errors import WayscopeError, quoted
from wayscope.search.estimator import EstimateTable, Estimator
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.problem import Algorithm
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import least_costs
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map

ROUNDING = 1 + 1e-9


@part
class StraightLine(NamedTuple):
    positions: Floats
    scale: float  # the least cost of any edge for its length
    goal: int

    def estimate(self, state: int) -> float:
        across = self.positions[u(state), 0] - self.positions[u(self.goal), 0]
        down = self.positions[u(state), 1] - self.positions[u(self.goal), 1]
        return self.scale * math.sqrt(across * across + down * down)

    def aimed_at(self, goal: int) -> "StraightLine":
        return StraightLine(self.positions, self.scale, goal)


def needs_positions(name: str, world: Map) -> str:
    """For the one distance that a graph has too."""
    if world.has_grid or (world.network and world.network.is_placed):
        return ""
    return f"{name} needs a position for every node: give each an 'at', or use the heuristic zero"


def _needs_table(name: str, world: Map) -> str:
    if world.network and world.network.has_table:
        return ""
    return f"{name} is the h that a graph gives its nodes, and this map has none: use the heuristic auto"


def _table_toward(world: Map, goal: Cell) -> Estimator:
    network = world.network
    assert network
    if goal[0] != network.table_goal:
        own, asked = (quoted(network.names[node]) for node in (network.table_goal, goal[0]))
        other = "euclidean" if network.is_placed else "zero"
        raise WayscopeError(
            f"the table estimates the cost to {own}, and the goal is {asked}: use the heuristic {other}"
        )
    return EstimateTable(network.table)


def _no_way_back(_world: Map, _start: Cell) -> Estimator:
    raise WayscopeError("the table estimates only the way to its goal")


def _refusal_of(algorithm: Algorithm) -> str:
    if algorithm.bidirectional or algorithm.follows_agent:
        return f"{algorithm.name} needs estimates from the start, and the table has only those to its goal: use auto"
    return ""


def is_table_consistent(network: Network) -> bool:
    """Whether h is 0 at its goal, and falls along no edge by more than that costs."""
    arcs, h = network.space.outgoing, network.table
    return not (h[network.table_goal] or (h[network.arc_tails] > (arcs.weights + h[arcs.heads]) * ROUNDING).any())


def _is_table_admissible(network: Network) -> bool:
    true = least_costs(reversed_space(network.space), np.array([network.table_goal]), lambda: None)
    return bool((network.table <= true * ROUNDING).all())


TABLE = Heuristic(
    name="table",
    title="Table",
    summary="The h that a graph gives each of its nodes",
    toward=_table_toward,
    away_from=_no_way_back,
    is_admissible=lambda _: True,  # until `checked_table` has looked at the graph
    requires=(_needs_table,),
    refusal_of_algorithm=_refusal_of,
)


def heuristic_on(world: Map, heuristic: Heuristic, algorithm: Algorithm, goal: Cell) -> Heuristic:
    """The heuristic that a search of this map uses. On a graph, `auto` is the table wherever that will do."""
    network = world.network
    if not (network and network.has_table and (heuristic is TABLE or heuristic.is_automatic)):
        return heuristic
    table = world.cache.get("checked table", lambda: _checked_table(network))
    refusal = ""
    if table.may_be_inconsistent and algorithm.repairs:
        refusal = f"{algorithm.name} needs a consistent heuristic, and this table is not: use the heuristic auto"
    if heuristic is not TABLE:
        return heuristic if refusal or _refusal_of(algorithm) or goal[0] != network.table_goal else table
    if refusal:
        raise WayscopeError(refusal)
    return table


def _checked_table(network: Network) -> Heuristic:
    is_consistent = is_table_consistent(network)
    is_admissible = is_consistent or _is_table_admissible(network)
    return replace(TABLE, is_admissible=lambda _: is_admissible, may_be_inconsistent=not is_consistent)
