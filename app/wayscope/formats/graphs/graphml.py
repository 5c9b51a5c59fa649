"""GraphML, as NetworkX, Gephi, OSMnx and yEd write it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, some_names
from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, left_out_of_graph
from wayscope.formats.native.scalars import as_decimal
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.xml_tree import parse_xml
from wayscope.world.graphs.graph import GraphBuilder
from wayscope.world.map import Map

NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
COST_KEYS = ("cost", "weight", "length", "distance", "label")  # the first that the edges have
USED_KEYS = ("x", "y", "h", "goal", "label", "name")
NUMBER = re.compile(r"-?[0-9.]+")


def read_graphml(source: Source, options: ReadOptions) -> Reading:
    root = parse_xml(source)
    graphs = root.findall("graph")
    if len(graphs) != 1 or root.find(".//hyperedge") is not None or graphs[0].find(".//graph") is not None:
        raise source.error("this GraphML must hold one graph, with no groups and no hyperedges")
    keys = Keys(root)
    nodes = {node: keys.data_of(node) for node in graphs[0].findall("node")}
    edges = {edge: keys.data_of(edge) for edge in graphs[0].findall("edge")}
    labels = [" ".join(data.get("label", data.get("name", "")).split()) for data in nodes.values()]
    has_labels = all(labels) and len(set(labels)) == len(labels)
    builder = GraphBuilder()
    name_of: dict[str | None, str | None] = {}
    for (node, data), label in zip(nodes.items(), labels, strict=True):
        with _blamed(source, node):
            if node.get("id") in name_of:
                raise WayscopeError(f"the node {quoted(node.get('id'))} is given twice")
            name_of[node.get("id")] = label if has_labels else node.get("id")
            number = builder.add_node(name_of[node.get("id")])
            if "x" in data and "y" in data:
                builder.place(number, (data["x"], data["y"]))
            if "h" in data:
                builder.estimate(number, data["h"])
    if not nodes:
        raise source.error("this graph has no nodes")
    present = {key for data in edges.values() for key in data}
    if not all(NUMBER.fullmatch(data["label"]) for data in edges.values() if "label" in data):
        present.discard("label")
    cost_key = next((key for key in COST_KEYS if key in present), "")
    is_directed = graphs[0].get("edgedefault") == "directed"
    for edge, data in edges.items():
        with _blamed(source, edge):
            for end in (edge.get("source"), edge.get("target")):
                if end not in name_of:
                    raise WayscopeError(f"this edge ends on {quoted(end)}, which is no node")
            ends = name_of[edge.get("source")], name_of[edge.get("target")]
            one_way = edge.get("directed", str(is_directed)).lower() in ("true", "1")
            for arrows in edge.iter("y:Arrows"):  # to yEd every edge is directed, and only its drawing says how
                backward, forward = (arrows.get(end, "none") != "none" for end in ("source", "target"))
                one_way = backward != forward
                ends = ends[::-1] if backward and one_way else ends
            builder.add_edge(*ends, data.get(cost_key, 1), None, one_way)
    goal = keys.data_of(graphs[0]).get("goal")
    notes = [
        f"The costs are the edges' {quoted(cost_key)}." if cost_key else "The edges have no weights, so each costs 1."
    ]
    if goal is None and any("h" in data for data in nodes.values()):
        notes.append("The nodes' h is not used, as the graph has no 'goal' to say what it is for.")
    if unused := sorted(present - {cost_key, *USED_KEYS}):
        notes.append(f"Did not use the edges' {some_names(unused)}.")
    with _blamed(source, graphs[0]):
        return Reading(builder.built(goal, source.stem), tuple(notes), options)


class Keys:
    """The declared attributes."""

    def __init__(self, root: Element) -> None:
        keys = root.findall("key")
        self._names = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in keys}
        self._defaults = [(key.get("for"), self._names[key.get("id")], key.findtext("default")) for key in keys]

    def data_of(self, element: Element) -> dict[str, str]:
        data = {name: text for owner, name, text in self._defaults if text and owner in (element.tag, "all")}
        for one in element.findall("data"):
            data[self._names.get(one.get("key"), "")] = one.text or ""
            for inner in one.iter():  # yEd keeps these in its drawing
                if inner.tag == "y:Geometry":
                    data |= {axis: inner.get(axis, "") for axis in "xy"}
                elif inner.tag in ("y:NodeLabel", "y:EdgeLabel"):
                    data["label"] = inner.text or ""
        return {name: text.strip() for name, text in data.items() if text.strip()}


@contextmanager
def _blamed(source: Source, element: Element) -> Iterator[None]:
    try:
        yield
    except WayscopeError as error:
        raise source.error(str(error), getattr(element, "line", None)) from None


def write_graphml(world: Map, _target: Target) -> Writing:
    """If any edge is one-way the whole graph is directed, as few programs read a mixture."""
    network = world.network
    assert network
    if not all(name.isprintable() for name in network.names):
        raise WayscopeError("a node's name has a character that XML cannot hold: rename it")
    root = Element("graphml", xmlns=NAMESPACE)
    for owner, name in (("node", "x"), ("node", "y"), ("node", "h"), ("edge", "weight"), ("graph", "goal")):
        kind = "string" if name == "goal" else "double"
        SubElement(root, "key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
    is_directed = bool(network.one_way.any())
    graph = SubElement(root, "graph", edgedefault="directed" if is_directed else "undirected")
    if network.has_table:
        SubElement(graph, "data", key="goal").text = network.names[network.table_goal]
    for name, values in zip(network.names, np.column_stack([network.positions, network.h]).tolist(), strict=True):
        node = SubElement(graph, "node", id=name)
        for key, value in zip("xyh", values, strict=True):
            if not np.isnan(value):
                SubElement(node, "data", key=key).text = as_decimal(value)
    for ends, cost, one_way in zip(network.ends.tolist(), network.costs.tolist(), network.one_way, strict=True):
        for first, second in [ends, ends[::-1]] if is_directed and not one_way else [ends]:
            edge = SubElement(graph, "edge", source=network.names[first], target=network.names[second])
            SubElement(edge, "data", key="weight").text = as_decimal(cost)
    indent(root)
    data = tostring(root, "utf-8", xml_declaration=True) + b"\n"
    return Writing(data, left_out_of_graph(world, "names", "lone nodes", "positions", "table"))


GRAPHML = Format(
    name="graphml",
    title="GraphML graph",
    summary="Nodes and edges, with their positions and weights",
    extensions=(".graphml",),
    recognises=lambda source: source.head.lstrip().startswith("<") and "<graphml" in source.head,
    read=read_graphml,
    write=write_graphml,
    writes=(".graphml",),
    holds=("graph",),
)
