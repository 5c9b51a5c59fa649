"""Reading and writing a map file's nodes and edges."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.formats.native.level import ONE_WAY
from wayscope.formats.native.resources import as_charge, read_charge, read_settings, setting_entries
from wayscope.formats.native.scalars import as_decimal, as_mapping, as_text
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, YamlNode
from wayscope.world.graphs.graph import Graph, GraphBuilder, charges_by_edge
from wayscope.world.graphs.network import name_of
from wayscope.world.map import Map

GRAPH_KEYS = ("nodes", "edges", "goal")
EDGE_KEYS = ("from", "to", "cost", "one_way", "resources")
MOST_TO_SUGGEST_FROM = 2000


def read_graph(root: YamlNode, given: Mapping[str, YamlNode]) -> Graph:
    """An edge may bring a node that `nodes` does not list, unless its name looks like a slip for one that it does."""
    builder = GraphBuilder()
    if nodes := given.get("nodes"):
        _read_nodes(nodes, builder)
    for key, node in given["resources"].entries("resources", str.lower) if "resources" in given else ():
        with key.blamed():
            fields = {} if node.is_blank else node.fields(f"the resource {quoted(key.typed)}", ("rate", "dependent"))
            builder.add_resource(key.typed, **read_settings(fields))
    lines: list[YamlNode] = []
    known = list(builder.number_of)[:MOST_TO_SUGGEST_FROM]
    for item in given["edges"].items("edges") if "edges" in given else ():
        _read_edge(item, builder, known)
        lines += [item] * (builder.edge_count - len(lines))
    first_agent = next(iter(given["agents"].items("agents")), None) if "agents" in given else None
    goal = given.get("goal") or (first_agent and first_agent.child("goal"))
    goal = next(iter(goal.children), None) if goal and goal.kind == LIST else goal
    try:
        graph = builder.built(goal.text("the goal") if goal else None)
    except WayscopeError as error:
        place = lines[int(error.key[1])] if error.key[:1] == ("edges",) else goal or root
        raise place.error(str(error).replace("the goal of h", "the goal")) from None
    if goal is None and nodes and not np.isnan(graph.own_network.h).all():
        raise nodes.error("h estimates the cost to one node: add an agent, or name that node with the key 'goal'")
    return graph


def _read_nodes(nodes: YamlNode, builder: GraphBuilder) -> None:
    pairs = [(one, None) for one in nodes.children] if nodes.kind == LIST else nodes.entries("nodes", str.strip)
    for key, node in pairs:
        fields = {} if node is None or node.is_blank else node.fields("a node", ("at", "h"))
        with key.blamed():
            number = builder.add_node(key.text("a node"))
            if at := fields.get("at"):
                builder.place(number, [one.typed for one in at.children] or at.typed.strip("()").split(","))
            if "h" in fields:
                builder.estimate(number, fields["h"].text("h"))


def _read_edge(item: YamlNode, builder: GraphBuilder, known: list[str]) -> None:
    if item.kind == MAPPING:
        fields = item.fields("an edge", EDGE_KEYS, required=("from", "to"))
    elif item.kind == LIST and len(item.children) in (2, 3):
        fields = dict(zip(EDGE_KEYS, item.children, strict=False))
    else:
        raise item.error("an edge must be written as - [A, B, 3], or as - {from: A, to: B, cost: 3}")
    listed = fields["resources"].entries("resources", str.lower) if "resources" in fields else ()
    charges = {key.typed: read_charge(node) for key, node in listed}
    with item.blamed():
        ends = [name_of(fields[key].text(key)) for key in ("from", "to")]
        for name in ends:
            if known and name not in builder.number_of and (cause := unknown("node", name, known)).endswith("?"):
                raise WayscopeError(f"{cause} If it is another, add it to 'nodes'")
        one_way = "one_way" in fields and bool(ONE_WAY.read(fields["one_way"].text("one_way")))
        builder.add_edge(ends[0], ends[1], fields["cost"].text("cost") if "cost" in fields else None, charges, one_way)


def graph_lines(world: Map) -> Iterator[str]:
    network = world.network
    assert network
    names = list(map(as_text, network.names))
    yield "nodes:" if names else "nodes: {}"
    for name, (x, y), h in zip(names, network.positions.tolist(), network.h.tolist(), strict=True):
        entries = {} if math.isnan(x) else {"at": f"[{as_decimal(x)}, {as_decimal(y)}]"}
        entries |= {"h": as_decimal(h)} if network.has_table and not math.isnan(h) else {}
        yield f"  {name}: {as_mapping(entries)}"
    yield "edges:" if len(network.ends) else "edges: []"
    charges = {resource.name: charges_by_edge(resource) for resource in world.resources}
    for edge, ((first, second), cost) in enumerate(zip(network.ends.tolist(), network.costs.tolist(), strict=True)):
        more = {"one_way": "true"} if network.one_way[edge] else {}
        if own := {name: as_charge(by_edge[edge]) for name, by_edge in charges.items() if edge in by_edge}:
            more["resources"] = as_mapping(own)
        parts = names[first], names[second], as_decimal(cost)
        yield (
            f"  - {as_mapping(dict(zip(EDGE_KEYS, parts, strict=False)) | more)}"
            if more
            else f"  - [{', '.join(parts)}]"
        )
    if network.has_table and not (world.agents and world.agents[0].goal[0] == network.table_goal):
        yield f"goal: {names[network.table_goal]}"
    if world.resources:
        yield "resources:"
        yield from (f"  {as_text(one.name)}: {as_mapping(setting_entries(one))}" for one in world.resources)
