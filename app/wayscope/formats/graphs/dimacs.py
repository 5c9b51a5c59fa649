"""The shortest-path files of the ninth DIMACS challenge: arcs in `x.gr`, and the nodes' coordinates in `x.co`."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.files import is_file
from wayscope.base.limits import MAX_EDGES, MAX_NODES
from wayscope.formats.format import Format, Reading, ReadOptions, Target, Writing, left_out_of_graph
from wayscope.formats.native.scalars import as_decimal
from wayscope.formats.parsing.source import Source
from wayscope.world.graphs.graph import GraphBuilder
from wayscope.world.map import Map

ARC = re.compile(r"^(p sp [0-9]+ [0-9]+|a [0-9]+ [0-9]+ [0-9.]+)[ \t]*$", re.MULTILINE)


def read_dimacs(source: Source, options: ReadOptions) -> Reading:
    stated: tuple[int, int] | None = None
    arcs = []
    for line, kind, fields in _records(source, "pa"):
        if kind == "p":
            stated = _number(source, line, fields[1]), _number(source, line, fields[2])
            if stated[0] > MAX_NODES or stated[1] > MAX_EDGES:
                raise source.error(f"the graph is past the limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges", line)
        else:
            ends = _number(source, line, fields[0]), _number(source, line, fields[1])
            if stated and max(ends) > stated[0]:
                raise source.error(f"there is no node {max(ends)}: the line 'p' gives {stated[0]:,}", line)
            arcs.append(ends)
    if stated and stated[1] != len(arcs):
        raise source.error(
            f"the line 'p' gives {stated[1]:,} arcs, and the file has {len(arcs):,}: it may be cut short"
        )
    used = np.unique(arcs).tolist()
    first = 0 if used[:1] == [0] else 1
    builder = GraphBuilder()
    costs = ((line, fields[2]) for line, kind, fields in _records(source, "pa") if kind == "a")
    line = 1
    try:
        for number in range(first, first + stated[0]) if stated else used:
            builder.add_node(number)
        for (tail, head), (line, cost) in zip(arcs, costs, strict=True):  # noqa: B007  # an error names the line
            builder.add_edge(str(tail), str(head), cost, one_way=True)
    except WayscopeError as error:
        raise source.error(str(error), line) from None
    if not builder.number_of:
        raise source.error("there are no arcs in this file: each is a line such as 'a 1 2 30'")
    companions = tuple(filter(is_file, [source.path.with_suffix(".co")]))
    for file in companions:
        _read_coordinates(file, builder)
    return Reading(builder.built(name=source.stem), options=options, companions=companions)


def _read_coordinates(file: Path, builder: GraphBuilder) -> None:
    """They have y upward, as on a chart, and we have it downward."""
    source = Source.from_file(file)
    for line, kind, (name, x, y, *_) in _records(source, "pv"):
        try:
            if kind == "v" and name in builder.number_of:
                builder.place(builder.number_of[name], (x, y[1:] if y.startswith("-") else f"-{y}"))
        except WayscopeError as error:
            raise source.error(str(error), line) from None


def _records(source: Source, kinds: str) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(source.lines, 1):
        kind, *fields = line.split() or ["c"]
        if kind != "c":
            if kind not in list(kinds) or len(fields) < 3 or (len(fields) > 3 and kind != "p"):
                raise source.error(f"expected '{kinds[1]}' and three numbers, not {quoted(line)}", number)
            yield number, kind, fields


def _number(source: Source, line: int, text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 18):
        raise source.error(f"expected a whole number from 0, not {quoted(text)}", line)
    return int(text)


def write_dimacs(world: Map, target: Target) -> Writing:
    network = world.network
    assert network
    arcs = network.space.outgoing
    rows = zip(network.arc_tails.tolist(), arcs.heads.tolist(), arcs.weights.tolist(), strict=True)
    lines = [f"p sp {len(network.names)} {len(arcs.heads)}\n"]
    lines += [f"a {tail + 1} {head + 1} {as_decimal(cost)}\n" for tail, head, cost in rows]
    held = ["lone nodes"]
    if network.names == tuple(str(number + 1) for number in range(len(network.names))):
        held.append("names")
    name = target.path.with_suffix(".co").name
    beside = {}
    if network.is_placed:
        places = (
            f"v {node} {as_decimal(x)} {as_decimal(0.0 - y)}\n"
            for node, (x, y) in enumerate(network.positions.tolist(), 1)
        )
        beside[name] = "".join([f"p aux sp co {len(network.names)}\n", *places]).encode()
        held.append("positions")
    elif is_file(target.path.with_name(name)):
        raise WayscopeError(f"{name} is beside it, and would be taken for this graph's: choose another name")
    return Writing("".join(lines).encode(), left_out_of_graph(world, *held), beside)


DIMACS = Format(
    name="dimacs",
    title="DIMACS graph",
    summary="Arcs with costs, and a .co file of coordinates beside them",
    extensions=(".gr",),
    recognises=lambda source: source.head.lstrip()[:2] in ("c ", "c\n", "p ", "a ") and bool(ARC.search(source.head)),
    read=read_dimacs,
    write=write_dimacs,
    writes=(".gr",),
    holds=("graph",),
)
