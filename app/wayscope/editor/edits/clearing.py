"""Counting and clearing what a map holds, layer by layer."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from wayscope.editor.tools.paints import ground_of, painted
from wayscope.world.grid import Ints
from wayscope.world.level import Level
from wayscope.world.map import Map
from wayscope.world.terrain import GROUND, WALL_COST
from wayscope.world.traps import Traps

# Each layer, and the noun for counting its contents.
LAYERS = {"walls": "wall", "terrain": "terrain cell", "traps": "trap", "resources": "charge"}
LAYERS |= {"heights": "raised cell", "edges": "barred edge", "portals": "portal", "agents": "agent"}


def contents(world: Map) -> dict[str, int]:
    counts = {layer: int(world.kind_counts[kinds].sum()) for layer, kinds in _kinds_by_layer(world).items()}
    charges = sum(int(np.count_nonzero(one.cells)) for one in world.resources)
    level = world.level
    counts |= {"heights": int(np.count_nonzero(level.heights)), "edges": len(level.fences) + len(level.one_way)}
    return counts | {
        "portals": len(level.portals),
        "traps": len(world.traps),
        "resources": charges,
        "agents": len(world.agents),
    }


def cleared(world: Map, layers: Collection[str]) -> Map:
    """The map with these layers emptied. Its terrains, resources and charges stay in the palette."""
    if "agents" in layers:
        world = world.changed(agents=())
    for layer, part in (("heights", "heights"), ("edges", "barred"), ("portals", "portals")):
        if layer in layers and len(getattr(world.level, part)):
            world = world.changed(level=replace(world.level, **{part: getattr(Level(), part)}))
    if "traps" in layers:
        world = world.changed(traps=Traps())
    if "resources" in layers:
        world = world.changed(resources=tuple(replace(one, cells=np.zeros_like(one.cells)) for one in world.resources))
    for layer, kinds in _kinds_by_layer(world).items():
        if layer in layers:
            world = painted(world, np.flatnonzero(kinds[world.kinds]), ground_of(world.legend))
    return world


def _kinds_by_layer(world: Map) -> dict[str, Ints]:
    walls = world.legend.costs == WALL_COST
    return {"walls": walls, "terrain": ~walls & (np.arange(len(walls)) != GROUND)}
