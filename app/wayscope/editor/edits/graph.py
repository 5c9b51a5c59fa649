"""Adding, changing and deleting a graph's nodes and edges."""

import itertools
import math
import string
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_RESOURCES
from wayscope.formats.native.resources import as_charge, read_charge
from wayscope.formats.native.scalars import as_text
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import parse_yaml
from wayscope.world.graphs.graph import charges_by_edge, check_parallel_edges, ground_of, read_edge_cost, with_charges
from wayscope.world.graphs.network import NO_NODE, Network, name_of
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.resources.arrays import checked_name
from wayscope.world.resources.charges import Charge
from wayscope.world.resources.resource import Resource

Point = tuple[float, float]  # as drawn, in cells


def network_of(world: Map) -> Network:
    assert world.network
    return world.network


def _changed(world: Map, edges: Ints | None = None, **changes: Any) -> Map:
    """With other values for some fields of its network. `edges` has the old number of each edge, or the next if new."""
    network = replace(network_of(world), **changes)
    resources = world.resources
    if edges is not None:
        resources = tuple(replace(one, cells=one.cells[:, np.append(edges, -1)]) for one in resources)
    check_parallel_edges(network, resources)
    return replace(world, ground=ground_of(network), resources=resources)


def _with_agents_at(world: Map, number_of: Callable[[int], int]) -> Map:
    """An agent's cells carry their nodes' names and numbers, so they are made again when either changes."""
    node = network_of(world).node
    agents = []
    for agent in world.agents:
        goals = [node(number) for goal in agent.goals if (number := number_of(goal[0])) != NO_NODE]
        if goals and (start := number_of(agent.start[0])) != NO_NODE:
            agents.append(replace(agent, start=node(start), goal=goals[0], other_goals=tuple(goals[1:])))
    return world.changed(agents=tuple(agents))


def _positions_with(network: Network, node: int, point: Point) -> np.ndarray:
    """Nodes that were laid out keep their places from now on, so that an edit moves only what it is meant to."""
    positions = np.where(np.isnan(network.positions), (network.points * network.unit).round(6), network.positions)
    positions = np.resize(positions, (max(len(positions), node + 1), 2)) if len(positions) else np.zeros((1, 2))
    positions[node] = np.round(np.round(point, 1) * network.unit, 6)
    return positions


def with_node(world: Map, point: Point) -> Map:
    network = network_of(world)
    names = itertools.chain(string.ascii_uppercase, (f"N{number}" for number in itertools.count(1)))
    name = next(name for name in names if name not in network.number_of)
    positions = _positions_with(network, len(network.names), point)
    return _changed(world, names=(*network.names, name), positions=positions, h=np.append(network.h, np.nan))


def with_node_moved(world: Map, node: int, point: Point) -> Map:
    return _changed(world, positions=_positions_with(network_of(world), node, point))


def with_name(world: Map, node: int, typed: str) -> Map:
    names, name = list(network_of(world).names), name_of(typed)
    if name != names[node] and name in names:
        raise WayscopeError(f"there is a node called {quoted(name)} already")
    names[node] = name
    return _with_agents_at(_changed(world, names=tuple(names)), int)


def with_h(world: Map, node: int, typed: str) -> Map:
    """A new table is for the first agent's goal. Later, a node that is the only one to be given 0 becomes its goal."""
    network = network_of(world)
    h, goal = network.h.copy(), network.table_goal
    h[node] = read_edge_cost(typed, "h") if typed.strip() else np.nan
    if not network.has_table:
        goal = world.agents[0].goal[0] if world.agents else len(h) - 1
    if h[node] == 0 and h[goal] != 0:
        goal = node
    return _changed(world, h=h, table_goal=NO_NODE if np.isnan(h).all() else goal)


def with_table_for(world: Map, goal: int) -> Map:
    return _changed(world, table_goal=goal)


def without_node(world: Map, node: int) -> Map:
    """Its edges go too, and any agent that starts there or has no other goal. So does a table that is for it."""
    network = network_of(world)
    edges = np.flatnonzero((network.ends != node).all(axis=1))

    def number_of(old: int) -> int:
        return NO_NODE if old == node else old - (old > node)

    goal, h = number_of(network.table_goal), np.delete(network.h, node)
    is_table_kept = goal != NO_NODE and not np.isnan(h).all()
    changed = _changed(
        world,
        edges,
        names=network.names[:node] + network.names[node + 1 :],
        positions=np.delete(network.positions, node, axis=0),
        h=h if is_table_kept else np.full_like(h, np.nan),
        table_goal=goal if is_table_kept else NO_NODE,
        ends=network.ends[edges] - (network.ends[edges] > node),
        costs=network.costs[edges],
        one_way=network.one_way[edges],
    )
    return _with_agents_at(changed, number_of)


def edge_from(network: Network, first: int, second: int) -> int | None:
    edge = int(network.edges_along(np.array([first, second]))[0])
    return edge if edge < len(network.ends) else None


def with_edge(world: Map, first: int, second: int, one_way: bool) -> Map:
    """It costs its length, as a whole number. Beside an edge that leads only the other way, it is one-way."""
    network = network_of(world)
    length = math.dist(network.positions[first], network.positions[second])
    return _changed(
        world,
        np.arange(len(network.ends) + 1),
        ends=np.vstack([network.ends, (first, second)]).astype(np.int32),
        costs=np.append(network.costs, max(round(length), 1) if length > 0 else 1),
        one_way=np.append(network.one_way, one_way or edge_from(network, second, first) is not None),
    )


def with_cost(world: Map, edge: int, typed: str) -> Map:
    costs = network_of(world).costs.copy()
    costs[edge] = read_edge_cost(typed)
    return _changed(world, costs=costs)


def with_next_direction(world: Map, edge: int) -> Map:
    """Both ways, then one way, then the other, and then both again."""
    network = network_of(world)
    ends, one_way = network.ends.copy(), network.one_way.copy()
    if one_way[edge] and ends[edge, 0] > ends[edge, 1]:
        one_way[edge] = False
    else:
        ends[edge] = ends[edge, ::-1] if one_way[edge] else np.sort(ends[edge])
        one_way[edge] = True
    return _changed(world, ends=ends, one_way=one_way)


def without_edge(world: Map, edge: int) -> Map:
    network = network_of(world)
    edges = np.delete(np.arange(len(network.ends)), edge)
    return _changed(world, edges, ends=network.ends[edges], costs=network.costs[edges], one_way=network.one_way[edges])


def charges_text(world: Map, edge: int) -> str:
    """An edge's resources, as its line in a map file has them."""
    taken = ((one, one.cells.item(0, edge)) for one in world.resources)
    return ", ".join(f"{as_text(one.name)}: {as_charge(one.charges[number])}" for one, number in taken if number)


def with_charges_typed(world: Map, edge: int, typed: str) -> Map:
    """The reverse of `charges_text`. A resource that the map lacks is added."""
    try:
        entries = parse_yaml(Source.from_text(f"{{{typed}}}", "the field")).entries("resources", str.lower)
        charges: Mapping[str, Charge] = {checked_name(key.typed): read_charge(node) for key, node in entries}
    except WayscopeError:
        raise WayscopeError(f"write an edge's resources as fuel: 3, toll: 2, and not as {quoted(typed)}") from None
    network, by_name = network_of(world), {name.lower(): charge for name, charge in charges.items()}
    known = {one.name.lower() for one in world.resources}
    new = [Resource(name, np.zeros((1, 0), np.uint8)) for name in charges if name.lower() not in known]
    resources = tuple(
        with_charges(one, charges_by_edge(one) | {edge: by_name.get(one.name.lower(), ())}, len(network.ends))
        for one in (*world.resources, *new)
    )
    if len(resources) > MAX_RESOURCES:
        raise WayscopeError(f"a map has at most {MAX_RESOURCES} resources")
    check_parallel_edges(network, resources)
    return world.changed(resources=resources)
