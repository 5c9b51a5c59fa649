"""Reading a map file: its keys, its grid and its set-up."""

from collections.abc import Iterator
from contextlib import contextmanager

from wayscope.agents.schemes import with_planning
from wayscope.base.errors import PLUGIN_KINDS, WayscopeError, unknown_entry_behind
from wayscope.base.limits import MAX_COST
from wayscope.formats.native.agents import read_agents, read_params, read_racers
from wayscope.formats.native.origin import read_origin
from wayscope.formats.native.outline import comments_of
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.native.resources import read_resources
from wayscope.formats.native.terrain import read_legend, read_terrain
from wayscope.formats.native.traps import read_traps
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import MAPPING, YamlNode, parse_yaml
from wayscope.races.race import RULES, with_rules
from wayscope.search.config_objectives import check_objectives
from wayscope.world.grid import Grid
from wayscope.world.ground import Ground
from wayscope.world.map import Map, RunSettings

VERSION = 2  # format 1 is a subset of it

GRID_KEYS = ("grid", "layout", "moves", "corners", "diagonal")
RULE_KEYS = tuple(rule.name for rule in RULES)
KEYS = (
    *("wayscope", "name", "description", *GRID_KEYS, "legend", "terrain", "traps", "distance_rate", "resources"),
    *("scheme", "planner", "at_goal", "params", "agents", "racers", *RULE_KEYS, "imported"),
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

    unpacker = Unpacker()
    with advising_plugins(), root.blamed():
        geometry = Grid().changed(**texts(*GRID_KEYS))
        kinds, legend = read_terrain(root, read_legend(root), unpacker)
        height, width = kinds.shape
        world = Map(
            Ground(kinds, legend, geometry),
            traps=read_traps(given.get("traps"), width, height, unpacker),
            agents=read_agents(given.get("agents")),
            name=texts("name").get("name", ""),
            description=texts("description").get("description", ""),
            distance_rate=_read_distance_rate(given.get("distance_rate")),
            settings=RunSettings(racers=read_racers(given.get("racers"))),
            resources=read_resources(given.get("resources"), width, height, unpacker),
            origin=read_origin(given.get("imported"), kinds, legend, unpacker),
        )
        world.check_agents()
        check_objectives(world)
        world = with_rules(world, texts(*RULE_KEYS))
        return with_planning(world, **texts("scheme", "planner", "at_goal"), params=read_params(given.get("params")))


@contextmanager
def advising_plugins() -> Iterator[None]:
    """A map or a study never loads a plug-in itself: opening one must not run its author's code."""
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
