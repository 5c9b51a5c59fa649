"""Writing a map file, laid out to be read and diffed, with its comments kept and other defaults left out."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.base.parameters import Value
from wayscope.formats.native.comments import with_comments
from wayscope.formats.native.graph import graph_lines
from wayscope.formats.native.level import level_lines
from wayscope.formats.native.origin import origin_lines
from wayscope.formats.native.packing import packed_lines
from wayscope.formats.native.read import METHOD_KEYS, TIMING_KEYS, VERSION, map_from_tree
from wayscope.formats.native.resources import as_timed, resource_lines
from wayscope.formats.native.scalars import (
    as_cell,
    as_cost,
    as_decimal,
    as_mapping,
    as_paragraph,
    as_text,
    as_value,
    in_quotes,
)
from wayscope.formats.native.terrain import is_symbol, symbols_of
from wayscope.formats.parsing.rows import text_from_kinds
from wayscope.formats.parsing.source import Source
from wayscope.formats.parsing.yaml_tree import MAX_VALUES, parse_yaml
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map
from wayscope.world.terrain import BUILT_IN, SYMBOL_SLOTS, Legend

MOST_TRAPS_TO_LIST = 1000


def map_to_text(world: Map) -> str:
    """The map's values alone, with no comments, for use on this computer."""
    return map_to_bytes(world.changed(commented_text="")).decode()


def map_to_bytes(world: Map, folder: Path | None = None) -> bytes:
    """The whole file. `folder` is where it will be saved: the path of an imported source is relative to that."""
    world.check_agents()
    world.check_level()
    data = _encoded([*_lines(world), *origin_lines(world, folder)])
    if world.network and 9 * (world.width + len(world.network.ends)) > MAX_VALUES:
        raise WayscopeError(
            f"this graph has too many nodes and edges for YAML, {MAX_VALUES // 9:,} in all: use .gr or .csv"
        )
    root = parse_yaml(Source("", data))
    read_back = map_from_tree(root)  # so that a file which would not load is never written
    if world.commented_text:
        data = _encoded(with_comments(root, read_back, world.commented_text))
        if map_from_tree(parse_yaml(Source("", data))) != read_back:
            raise WayscopeError("with its comments, the file would be read as another map")
    return data


def _encoded(lines: list[str]) -> bytes:
    data = "\n".join([*lines, ""]).encode()
    if len(data) > MAX_FILE_BYTES:
        raise WayscopeError(f"the file would be past {FILE_LIMIT}")
    return data


def _lines(world: Map) -> Iterator[str]:
    yield f"wayscope: {VERSION}"
    if world.name:
        yield f"name: {as_paragraph(world.name)}"
    if world.description:
        yield f"description: {as_paragraph(world.description)}"
    if world.network:
        yield from graph_lines(world)
    else:
        yield from _grid_lines(world.geometry)
        yield from _legend_lines(world.legend)
        yield from _terrain_lines(world)
        yield from level_lines(world.level)
        yield from _trap_lines(world)
    if world.distance_rate != 1:
        yield f"distance_rate: {as_decimal(world.distance_rate)}"
    yield from resource_lines(() if world.network else world.resources)
    for key, name in (
        ("scheme", world.settings.scheme),
        ("planner", world.settings.planner),
        ("at_goal", world.settings.at_goal),
    ):
        if name is not None:
            yield f"{key}: {as_text(name)}"
    if world.settings.ticks is not None:
        yield f"ticks: {world.settings.ticks}"
    if world.settings.params:
        yield f"params: {_params(world.settings.params)}"
    if world.agents:
        yield "agents:"
        yield from (f"  - {_agent(world, agent)}" for agent in world.agents)
    if world.settings.racers:
        yield f"racers: [{', '.join(map(in_quotes, world.settings.racers))}]"
    yield from (f"{name}: {as_decimal(value)}" for name, value in world.settings.race_rules.items())


def _grid_lines(grid: Grid) -> Iterator[str]:
    usual = Grid().changed(grid.kind)
    if grid.kind != Grid().kind:
        yield f"grid: {grid.kind}"
    if grid.layout != usual.layout:
        yield f"layout: {grid.layout}"
    if grid.chosen_moves is not None:
        yield f"moves: {grid.chosen_moves}"
    if grid.corners != usual.corners:
        yield f"corners: {grid.corners}"
    if grid.diagonal != usual.diagonal:
        yield f"diagonal: {as_decimal(grid.diagonal)}"


def _legend_lines(legend: Legend) -> Iterator[str]:
    own = [terrain for terrain in legend.terrains if terrain not in BUILT_IN]
    if own:
        yield "legend:"
    for terrain in own:
        if not is_symbol(terrain.symbol):
            raise WayscopeError(f"a legend's symbol must be one visible character, not {quoted(terrain.symbol)}")
        cost = as_cost(terrain.cost)
        meaning = as_mapping({"name": as_text(terrain.name), "cost": cost}) if terrain.name else cost
        yield f"  {in_quotes(terrain.symbol)}: {meaning}"


def _terrain_lines(world: Map) -> Iterator[str]:
    symbols = symbols_of(world.legend)
    costs = world.legend.bare_costs
    if not len(costs):
        yield "terrain: |"
        yield text_from_kinds(world.kinds, symbols, indent="  ")
        return
    yield from ("terrain:", f"  width: {world.width}", f"  height: {world.height}")
    yield from (f"  symbols: {in_quotes(symbols)}", f"  cost_count: {len(costs)}")
    yield from packed_lines("costs", costs)
    unused_slots = np.uint32(SYMBOL_SLOTS - len(symbols))
    yield from packed_lines("cells", world.kinds - (world.kinds >= SYMBOL_SLOTS) * unused_slots)


def _trap_lines(world: Map) -> Iterator[str]:
    traps = world.traps
    if len(traps):
        yield "traps:"
    if len(traps) > MOST_TRAPS_TO_LIST:
        yield f"  count: {len(traps)}"
        yield from packed_lines("gaps", np.diff(traps.cells, prepend=0))
        for key, column in zip(TIMING_KEYS, traps.timings.T, strict=True):
            yield from packed_lines(key, column)
        return
    for cell, (period, phase, active) in zip(traps.cells.tolist(), traps.timings.tolist(), strict=True):
        unusual = (f", phase: {phase}" if phase else "") + (f", active: {active}" if active != 1 else "")
        yield f"  - {{at: {as_cell(world.cell(cell))}, period: {period}{unusual}}}"


def _agent(world: Map, agent: Agent) -> str:
    def place(cell: Cell) -> str:
        return as_text(world.network.names[cell[0]]) if world.network else as_cell(cell)

    entries = {"name": as_text(agent.name), "start": place(agent.start)}
    if agent.chase is not None:
        entries["chase"] = as_text(agent.chase)
    elif agent.patrols or agent.other_goals:
        entries["patrol" if agent.patrols else "goal"] = f"[{', '.join(map(place, agent.goals))}]"
    else:
        entries["goal"] = place(agent.goal)
    entries |= {key: str(value) for key, value in agent.body.items()}
    entries |= {key: as_text(name) for key in METHOD_KEYS if (name := getattr(agent.method, key)) is not None}
    if agent.method.params:
        entries["params"] = _params(agent.method.params)
    if agent.priority is not None:
        entries["priority"] = str(agent.priority)
    if agent.costs:
        entries["costs"] = as_mapping({name: as_cost(cost) for name, cost in agent.costs.items()})
    if agent.rates:
        entries["rates"] = as_mapping({name: as_timed(rate) for name, rate in agent.rates.items()})
    return as_mapping(entries)


def _params(params: Mapping[str, Value]) -> str:
    return as_mapping({name: as_value(value) for name, value in params.items()})
