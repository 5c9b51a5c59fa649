"""Reads a map file: its top-level keys, its agents and racers, and its traps."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from wayscope.agents.schemes import with_planning
from wayscope.base.errors import PLUGIN_KINDS, WayscopeError, quoted, unknown_entry_behind
from wayscope.base.limits import MAX_COST, MAX_TICKS
from wayscope.base.parameters import Names, Value
from wayscope.base.registry import spelling
from wayscope.formats.native.cells import read_cell, read_cells
from wayscope.formats.native.graph import GRAPH_KEYS, read_graph
from wayscope.formats.native.level import LEVEL_KEYS, read_level
from wayscope.formats.native.origin import read_origin
from wayscope.formats.native.outline import comments_of
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.native.resources import read_rates, read_resources
from wayscope.formats.native.terrain import cost_of, read_legend, read_terrain
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, SCALAR, YamlNode, key_identity, parse_yaml
from wayscope.races.race import RULES, with_rules
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import checked_method, parse_method
from wayscope.search.config_objectives import check_objectives
from wayscope.world.agent import Agent, SolverConfig, check_one_aim, default_name
from wayscope.world.bodies import read_size
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Cell, Grid
from wayscope.world.ground import Ground
from wayscope.world.level import read_levels
from wayscope.world.map import Map
from wayscope.world.traps import Trap, Traps

METHOD_KEYS = ("algorithm", "heuristic", "open_list")
AIM_KEYS = ("goal", "patrol", "chase")
AGENT_KEYS = ("name", "start", *AIM_KEYS, *METHOD_KEYS, "params", "priority", "costs", "rates", "size", "climb", "drop")


def read_agents(node: YamlNode | None, network: Network | None) -> tuple[Agent, ...]:
    items = node.items("agents") if node else []
    return tuple(_read_agent(item, default_name(number), network) for number, item in enumerate(items, 1))


def read_params(node: YamlNode | None) -> dict[str, Value]:
    entries = node.entries("params") if node else []
    for key, value in entries:
        if value.is_blank:
            raise key.error(f"the parameter {quoted(key.typed)} has no value: write it as 'weight: 1.5' is written")
    return {key.typed: _read_param(key.typed, value) for key, value in entries}


def _read_param(name: str, node: YamlNode) -> Value:
    """A parameter that takes several names may be written as a list."""
    if node.kind == LIST:
        for parameter in (one for algorithm in ALGORITHMS for one in algorithm.parameters):
            if isinstance(parameter, Names) and spelling(parameter.name) == spelling(name):
                with node.blamed():
                    return parameter.read([item.text(f"each of the {parameter.name}") for item in node.children])
    return node.value(name)


def read_racers(node: YamlNode | None) -> tuple[str, ...]:
    items = [] if node is None else [node] if node.kind == SCALAR else node.items("racers")
    for item in items:
        with item.blamed():
            parse_method(item.text("a racer"))
    return tuple(item.typed for item in items)


def _read_agent(node: YamlNode, usual_name: str, network: Network | None) -> Agent:
    given = node.fields("an agent", AGENT_KEYS, required=("start",))
    name = given["name"].text("name") if "name" in given else usual_name
    with node.blamed():
        check_one_aim(name, {key: given.get(key) for key in AIM_KEYS})
    algorithm, heuristic, open_list = (given[key].text(key) if key in given else None for key in METHOD_KEYS)
    with node.blamed():
        method = checked_method(SolverConfig(algorithm, heuristic, open_list, read_params(given.get("params"))))
    priority = given["priority"].whole("priority") if "priority" in given else None
    if priority is not None and priority < 1:
        raise given["priority"].mismatch("priority", "1 or more (1 goes first)")
    costs = given["costs"].entries("costs", key_identity) if "costs" in given else []
    key = next((key for key in ("goal", "patrol") if key in given), "start")  # a chaser's goal is set by its map
    if network:
        goals = given[key].children if given[key].kind == LIST and given[key].children else [given[key]]
        start, goal, *other_goals = (_read_node(one, network) for one in (given["start"], *goals))
    else:
        start = read_cell(given["start"], "start")
        goal, *other_goals = read_cells(given[key], f"the patrol of '{name}'" if key == "patrol" else key)
    with node.blamed():
        size = read_size(given["size"].text("size")) if "size" in given else 1
        climb, drop = (read_levels(key, given[key].text(key)) if key in given else None for key in ("climb", "drop"))
    return Agent(
        name=name,
        start=start,
        goal=goal,
        method=method,
        priority=priority,
        costs={terrain.typed: cost_of(cost) for terrain, cost in costs},
        rates=read_rates(given.get("rates")),
        size=size,
        climb=climb,
        drop=drop,
        other_goals=tuple(other_goals),
        patrols="patrol" in given,
        chase=given["chase"].text(f"the chase of '{name}'") if "chase" in given else None,
    )


def _read_node(node: YamlNode, network: Network) -> Cell:
    with node.blamed():
        return network.node_called(node.text("a node's name"), "this")


TIMING_KEYS = ("period", "phase", "active")
PACKED_TRAP_KEYS = ("count", "gaps", *TIMING_KEYS)


def read_traps(node: YamlNode | None, width: int, height: int, unpacker: Unpacker) -> Traps:
    if node is None:
        return Traps()
    if node.child("count") or node.child("gaps"):
        return _read_packed_traps(node, width * height, unpacker)
    found: dict[int, tuple[Trap, int]] = {}
    for item in node.items("traps"):
        given = item.fields("a trap", ("at", *TIMING_KEYS), required=("at", "period"))
        x, y = read_cell(given["at"], "at")
        if not (0 <= x < width and 0 <= y < height):
            span = f"x runs from 0 to {width - 1} and y from 0 to {height - 1}"
            raise given["at"].error(f"the trap at ({x}, {y}) is off the map: {span}")
        cell = y * width + x
        if cell in found:
            raise given["at"].error(f"({x}, {y}) has a trap already, from line {found[cell][1]}")
        with item.blamed():
            found[cell] = Trap(**{key: given[key].whole(key) for key in TIMING_KEYS if key in given}), item.line
    cells = sorted(found)
    timings = [(trap.period, trap.phase, trap.active) for trap, _ in map(found.__getitem__, cells)]
    return Traps(np.array(cells, np.int64), np.array(timings, np.int64).reshape(-1, 3))


def _read_packed_traps(node: YamlNode, cell_count: int, unpacker: Unpacker) -> Traps:
    given = node.fields("packed traps", PACKED_TRAP_KEYS, required=PACKED_TRAP_KEYS)
    count = given["count"].whole("count")
    if not 1 <= count <= cell_count:
        raise given["count"].mismatch("count", f"from 1 to the map's {cell_count:,} cells")
    gaps = unpacker.whole_numbers(given["gaps"], "gaps", count)
    cells = np.cumsum(gaps, dtype=np.int64)
    if cells[0] < 0 or cells[-1] >= cell_count or (gaps[1:] < 1).any():
        raise given["gaps"].error("the packed traps are not on different cells of the map, in order")
    timings = np.empty((count, 3), np.int64)
    for column, key in enumerate(TIMING_KEYS):
        timings[:, column] = unpacker.whole_numbers(given[key], key, count)
    period, phase, active = timings.T
    faulty = (active < 1) | (active > period) | (period > MAX_TICKS) | (np.abs(phase) > MAX_TICKS)
    if faulty.any():
        with node.blamed():
            Trap(*timings[faulty.argmax()].tolist())  # raises, and says what is wrong with it
    return Traps(cells, timings)


VERSION = 2  # format 1 is a subset of it

GRID_KEYS = ("grid", "layout", "moves", "corners", "diagonal")
RULE_KEYS = tuple(rule.name for rule in RULES)
ONLY_OF_GRIDS = (*GRID_KEYS, "legend", "terrain", *LEVEL_KEYS, "traps", "imported")
KEYS = (
    *("wayscope", "name", "description", *ONLY_OF_GRIDS, "distance_rate", "resources"),
    *("scheme", "planner", "at_goal", "ticks", "params", "agents", "racers", *RULE_KEYS, *GRAPH_KEYS),
)


def map_from_text(text: str, source: str = "<text>") -> Map:
    """The map that `text` describes. Errors call it `source`."""
    return read_map(Source.from_text(text, source))


def read_map(source: Source) -> Map:
    root = parse_yaml(source)
    world = map_from_tree(root)
    return world.changed(commented_text="\n".join(source.lines)) if comments_of(root) else world


def map_from_tree(root: YamlNode) -> Map:
    if root.kind != MAPPING:
        fault = "there is no map in this file" if root.is_blank else "this is not a Wayscope map"
        raise root.error(f"{fault}: one needs the line 'terrain: |', with its rows indented below")
    _check_version(root)  # first, as a newer file may well have keys that are unknown here
    given = root.fields("the map", KEYS)

    def texts(*keys: str) -> dict[str, str]:
        return {key: given[key].text(key) for key in keys if key in given}

    with advising_plugins(), root.blamed():
        is_graph = "terrain" not in given and ("edges" in given or "nodes" in given)
        for key in ONLY_OF_GRIDS if is_graph else GRAPH_KEYS:
            if key in given:
                own, other = ("graph", "grid") if is_graph else ("grid", "graph")
                raise given[key].error(f"'{key}' is for a {other}, and this map is a {own}: take it out")
        world = read_graph(root, given) if is_graph else _read_grid(root, given, Grid().changed(**texts(*GRID_KEYS)))
        world = world.changed(
            agents=read_agents(given.get("agents"), world.network),
            name=texts("name").get("name", ""),
            description=texts("description").get("description", ""),
            distance_rate=_read_distance_rate(given.get("distance_rate")),
            racers=read_racers(given.get("racers")),
        )
        world.check_agents()
        check_objectives(world)
        world = with_rules(world, texts(*RULE_KEYS))
        return with_planning(
            world, **texts("scheme", "planner", "at_goal", "ticks"), params=read_params(given.get("params"))
        )


def _read_grid(root: YamlNode, given: dict[str, YamlNode], geometry: Grid) -> Map:
    unpacker = Unpacker()
    kinds, legend = read_terrain(root, read_legend(root), unpacker)
    height, width = kinds.shape
    world = Map(
        Ground(kinds, legend, geometry),
        traps=read_traps(given.get("traps"), width, height, unpacker),
        resources=read_resources(given.get("resources"), width, height, unpacker),
        origin=read_origin(given.get("imported"), kinds, legend, unpacker),
    )
    return world.changed(level=read_level(root, given, world))


@contextmanager
def advising_plugins() -> Iterator[None]:
    """Add a hint about --plugin to an error about an unknown algorithm, heuristic or planner.

    A map or a study never loads a plug-in itself: opening one must not run its author's code.
    """
    try:
        yield
    except WayscopeError as error:
        if (unknown := unknown_entry_behind(error)) and unknown.kind in PLUGIN_KINDS:
            unknown.mentions_plugins = True
            error.args = (f"{error} (if it is a plug-in's, load that with --plugin FILE)",)
        raise


def _check_version(root: YamlNode) -> None:
    node = root.child("wayscope")
    if node is None:
        return
    version = node.number("the format version 'wayscope'")
    if version > VERSION:
        raise node.error(f"this map is in format {version:g}, and this program reads up to {VERSION}: update Wayscope")
    if version not in range(1, VERSION + 1):
        raise node.mismatch("the format version 'wayscope'", f"a whole number from 1 to {VERSION}")


def _read_distance_rate(node: YamlNode | None) -> float:
    if node is None:
        return 1.0
    rate = node.number("distance_rate")
    if not 0 <= rate <= MAX_COST:
        raise node.mismatch("distance_rate", f"from 0 to {MAX_COST:g}")
    return rate
