"""Reading and writing a map file's heights, fences, one-way edges and portals."""

from collections.abc import Iterator

from wayscope.base.limits import MAX_HEIGHT
from wayscope.base.parameters import Flag
from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.scalars import as_cell, as_decimal, as_mapping
from wayscope.formats.native.terrain import read_rows
from wayscope.formats.parsing.rows import text_from_kinds
from wayscope.formats.parsing.yaml_tree import LIST, YamlNode
from wayscope.world.grid import Cell, Ints
from wayscope.world.level import NO_HEIGHTS, Climbing, Edge, Level, Portal, check_edge
from wayscope.world.map import Map

CLIMBING_KEYS = ("climb", "drop", "climb_cost")
LEVEL_KEYS = ("heights", *CLIMBING_KEYS, "fences", "one_way", "portals")
DIGITS = "".join(map(str, range(MAX_HEIGHT + 1)))
ONE_WAY = Flag("one_way", "Whether the portal leads only from `from` to `to`", False)


def read_level(root: YamlNode, given: dict[str, YamlNode], world: Map) -> Level:
    """`given` holds the values of `root` by key, and `world` is the map without its level."""
    level = Level(
        climbing=Climbing().changed(*(given[key].text(key) if key in given else None for key in CLIMBING_KEYS)),
        portals=tuple(_read_portal(item, world) for item in _items(given, "portals")),
    )
    lines: dict[frozenset[Cell], int] = {}
    fences = [_read_edge(item, world, "fence", lines) for item in _items(given, "fences")]
    one_way = [_read_edge(item, world, "one-way edge", lines) for item in _items(given, "one_way")]
    level = level.with_edges(fences, forward=False, back=False).with_edges(one_way, forward=True, back=False)
    return level.with_heights(_read_heights(root, given["heights"], world) if "heights" in given else NO_HEIGHTS)


def _items(given: dict[str, YamlNode], key: str) -> list[YamlNode]:
    return given[key].items(key) if key in given else []


def _read_heights(root: YamlNode, node: YamlNode, world: Map) -> Ints:
    heights = read_rows(root, node, DIGITS, "heights", world.width)
    if len(heights) != world.height:
        raise node.error(
            f"heights must have a row for each of the terrain's {world.height:,}, and has {len(heights):,}"
        )
    return heights


def _read_edge(node: YamlNode, world: Map, noun: str, lines: dict[frozenset[Cell], int]) -> Edge:
    """`lines` has the edges that were read before."""
    if node.kind != LIST or len(node.children) != 2 or any(one.typed.strip().isdecimal() for one in node.children):
        raise node.error(f"a {noun} must be two cells, as in - [[0, 0], [0, 1]]")
    with node.blamed():
        first, second = (
            world.cell_on_map(read_cell(one, f"an end of a {noun}"), f"the {noun}'s end") for one in node.children
        )
        check_edge(world.geometry, (first, second), noun)
    if line := lines.get(frozenset((first, second))):
        raise node.error(f"the edge between {first} and {second} is given already, on line {line}")
    lines[frozenset((first, second))] = node.line
    return first, second


def _read_portal(node: YamlNode, world: Map) -> Portal:
    given = node.fields("a portal", ("from", "to", "cost", "one_way"), required=("from", "to"))
    ends = []
    for key in ("from", "to"):
        with given[key].blamed():
            ends.append(world.free_cell(read_cell(given[key], key), "the portal's end"))
    with node.blamed():
        cost = given["cost"].number("a portal's cost") if "cost" in given else 1.0
        return Portal(
            ends[0], ends[1], cost, "one_way" in given and bool(ONE_WAY.read(given["one_way"].text("one_way")))
        )


def level_lines(level: Level) -> Iterator[str]:
    if level.has_heights:
        yield "heights: |"
        yield text_from_kinds(level.heights, DIGITS, indent="  ")
    climbing = level.climbing
    if climbing.climb != Climbing().climb:
        yield f"climb: {climbing.climb}"
    if climbing.chosen_drop is not None:
        yield f"drop: {climbing.chosen_drop}"
    if climbing.cost:
        yield f"climb_cost: {as_decimal(climbing.cost)}"
    for key, items in (
        ("fences", [_edge(edge) for edge in level.fences]),
        ("one_way", [_edge(edge) for edge in level.one_way]),
        ("portals", [_portal(portal) for portal in level.portals]),
    ):
        if items:
            yield f"{key}:"
            yield from (f"  - {item}" for item in items)


def _edge(edge: Edge) -> str:
    return f"[{as_cell(edge[0])}, {as_cell(edge[1])}]"


def _portal(portal: Portal) -> str:
    entries = {"from": as_cell(portal.source), "to": as_cell(portal.target)}
    if portal.cost != 1:
        entries["cost"] = as_decimal(portal.cost)
    if portal.one_way:
        entries["one_way"] = "true"
    return as_mapping(entries)
