"""Reads the objects that mark agents, traps and our own fences in a Tiled map."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, some_names
from wayscope.base.limits import MAX_AGENTS
from wayscope.base.parameters import as_number
from wayscope.formats.tiled.edges import moves_across
from wayscope.formats.tiled.model import Layer, MapObject, TiledMap
from wayscope.formats.tiled.names import AGENTS, FENCE, FENCES, TRAPS
from wayscope.formats.tiled.shapes import outline
from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Cell
from wayscope.world.level import Edge
from wayscope.world.map import Map
from wayscope.world.traps import Trap, Traps

ROLE_FIRST = re.compile(r"(?P<role>start|goal)(?![a-z])[\s_:#.-]*(?P<label>.*)", re.IGNORECASE)
ROLE_LAST = re.compile(r"(?P<label>.*)[\s_:.-](?P<role>start|goal)", re.IGNORECASE)


class Marker(NamedTuple):
    role: str
    label: str  # a start and a goal with the same label make one agent
    layer: Layer
    one: MapObject


def read_agents(tiled: TiledMap, world: Map) -> tuple[tuple[Agent, ...], list[str]]:
    markers = list(_markers(tiled))
    starts = [marker for marker in markers if marker.role == "start"]
    if len(starts) > MAX_AGENTS:
        raise tiled.source.error(f"{len(starts):,} agents are past the limit of {MAX_AGENTS:,}")
    goals: dict[str, list[Marker]] = {}
    for marker in reversed(markers):
        if marker.role == "goal":
            goals.setdefault(marker.label.lower(), []).append(marker)
    agents: dict[str, Agent] = {}
    alone, blocked = [], []
    for start in starts:
        if not goals.get(start.label.lower()):
            alone.append(start)
            continue
        goal = goals[start.label.lower()].pop()
        cells = _cell_of(tiled, start.layer, start.one), _cell_of(tiled, goal.layer, goal.one)
        name = start.label
        number = len(agents)
        if name.isdecimal() and start.layer.name != AGENTS:
            name = f"Agent {name}"
        while not name or name in agents:
            name = default_name(number := number + 1)
        priority = as_number(start.one.properties.get("priority"))
        if all(map(world.is_free, cells)):
            is_rank = 1 <= priority < 2**31 and priority.is_integer()
            agents[name] = Agent(name, *cells, priority=int(priority) if is_rank else None)
        else:
            blocked.append(name)
    alone += [marker for some in goals.values() for marker in some]
    notes = []
    if alone:
        names = some_names([marker.one.name or marker.role for marker in alone])
        notes.append(f"No agent is made of {names}: each start needs a goal of the same number or name.")
    if blocked:
        notes.append(f"Left out, for a start or goal in a wall or off the map: {some_names(blocked)}.")
    return tuple(agents.values()), notes


def _markers(tiled: TiledMap) -> Iterator[Marker]:
    for layer, one in _objects(tiled, AGENTS):
        role = tiled.kind_of(one).strip().lower()
        name = one.name.strip()
        named = (ROLE_FIRST.fullmatch(name) or ROLE_LAST.fullmatch(name)) if len(name) < 200 else None
        if role in ("start", "goal"):
            yield Marker(role, named["label"].strip() if named and layer.name != AGENTS else name, layer, one)
        elif named and one.shape != "text":
            yield Marker(named["role"].lower(), named["label"].strip(), layer, one)


def read_traps(tiled: TiledMap, world: Map) -> tuple[Traps, list[str]]:
    timings = {}
    outside = 0
    for layer, one in _objects(tiled, TRAPS):
        properties = tiled.properties_of(one)
        if tiled.kind_of(one).lower() != "trap" or "period" not in properties:
            continue
        cell = _cell_of(tiled, layer, one)
        given = {key: as_number(properties[key]) for key in ("period", "phase", "active") if key in properties}
        try:
            if not all(number.is_integer() for number in given.values()):
                raise WayscopeError("its period, phase and active ticks must be whole numbers")
            trap = Trap(**{key: int(number) for key, number in given.items()})
        except WayscopeError as error:
            if layer.name != TRAPS:  # a game's own trap, timed in its own way
                continue
            raise tiled.source.error(f"layer {quoted(layer.name)}: the trap at {cell}: {error}") from None
        if world.contains(cell):
            timings[world.number(cell)] = trap.period, trap.phase, trap.active
        else:
            outside += 1
    rows = np.array(list(timings.values()), np.int64).reshape(-1, 3)
    notes = [f"Traps that lie off the map are left out: {outside:,}."] if outside else []
    return Traps().with_timings(np.array(list(timings), np.int64), rows), notes


def read_our_fences(tiled: TiledMap) -> set[Edge] | None:
    """The moves that our own layer bars, if there is one. Each of its lines joins the centres of two cells."""
    layers = [layer for layer in tiled.layers if layer.name == FENCES]
    lines = [(layer, one) for layer in layers for one in layer.objects if len(one.points) == 2]
    barred = set()
    for is_fence in (True, False):
        ends = [outline(tiled, layer, one)[::-1] for layer, one in lines if (one.kind == FENCE) == is_fence]
        barred |= moves_across(tiled, tiled.frame.cells_at(np.reshape(ends, (-1, 2))).reshape(-1, 4), is_fence)
    return barred if layers else None


def _objects(tiled: TiledMap, our_layer: str) -> list[tuple[Layer, MapObject]]:
    """The objects to look through. If the map has our own layer, only that: it already includes those of the others."""
    layers = [layer for layer in tiled.layers if layer.name == our_layer] or tiled.layers
    return [(layer, one) for layer in layers for one in layer.objects]


def _cell_of(tiled: TiledMap, layer: Layer, one: MapObject) -> Cell:
    x, y = tiled.frame.cells_at(outline(tiled, layer, one).mean(axis=0)).tolist()
    return x, y
