"""Importing a map again: the terrain is the source's as it is now, and all else stays as it was painted."""

from dataclasses import replace

import numpy as np

from wayscope.base.errors import some_names
from wayscope.base.prose import counted
from wayscope.editor.area import Box
from wayscope.editor.resizing import ground_within, nearest_free
from wayscope.formats.format import Reading
from wayscope.formats.tiled.costs import with_terrain
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import SYMBOL_SLOTS, Legend


def merged(world: Map, reading: Reading, earlier: Map | None = None) -> Reading:
    """`world` on the terrain of a new reading of its source. Cells that differ from the `earlier` reading stay."""
    fresh = reading.world
    assert world.origin and fresh.origin
    left, top = (new - old for new, old in zip(fresh.origin.corner, world.origin.corner, strict=True))
    kept = ground_within(world, Box(left, top, fresh.width, fresh.height))
    notes = []
    if (left, top, fresh.width, fresh.height) != (0, 0, world.width, world.height):
        shift = f", and what was painted moved by ({-left}, {-top}) with its tiles" * bool(left or top)
        notes.append(f"The map is now {fresh.width} x {fresh.height}{shift}.")
    if (kept.grid, kept.layout) != (fresh.grid, fresh.layout):
        notes.append(f"The grid is now the source's: {fresh.grid} {fresh.layout or ''}".strip() + ".")
    if lost := len(world.traps) - len(kept.traps):
        notes.append(f"Dropped {counted(lost, 'trap')} beyond the new edges.")
    for old, new in zip(world.resources, kept.resources, strict=True):
        if lost := int(np.count_nonzero(old.cells) - np.count_nonzero(new.cells)):
            notes.append(f"Dropped {counted(lost, 'cell')} of '{old.name}' beyond the new edges.")
    kinds, legend = _in_legend(fresh, world.legend)
    if earlier and (painted := _painted(world, earlier)).any():
        inside = Box(left, top, fresh.width, fresh.height).cut_from(painted)
        kinds, count = np.where(inside, kept.kinds.astype(kinds.dtype), kinds), int(np.count_nonzero(inside))
        notes += [f"Kept {counted(count, 'cell')} of wall or terrain painted by hand."] * bool(count)
        if lost := int(np.count_nonzero(painted)) - count:
            notes.append(f"Dropped {counted(lost, 'painted cell')} beyond the new edges.")
    geometry = world.geometry.changed(fresh.grid, fresh.layout or "none")
    kept = kept.changed(kinds=kinds, legend=legend, geometry=geometry, origin=fresh.origin)
    if buried := _traps_in_walls(kept):
        notes.append(f"Kept {counted(buried, 'trap')} where there are now walls.")
    agents, on_agents = _placed(world.agents, kept, (left, top))
    names = {agent.name for agent in world.agents}
    if unused := [agent.name for agent in fresh.agents if agent.name not in names]:
        on_agents.append(f"The agents stay as they were: to have the source's {some_names(unused)}, open it afresh.")
    return Reading(kept.changed(agents=agents), (*notes, *on_agents, *reading.notes), reading.options)


def can_tell_painted(world: Map, earlier: Map) -> bool:
    """Not after a resize, when the cells no longer match."""
    corners = {one.origin and one.origin.corner for one in (world, earlier)}
    return world.kinds.shape == earlier.kinds.shape and len(corners) == 1


def _traps_in_walls(world: Map) -> int:
    return int(np.count_nonzero(np.isinf(world.legend.costs[world.kinds.ravel()[world.traps.cells]])))


def _painted(world: Map, earlier: Map) -> Ints:
    """Only terrains with a symbol can be painted, and they keep their kinds in the merged legend."""
    differs = world.legend.costs[world.kinds] != earlier.legend.costs[earlier.kinds]
    return np.asarray(differs & (world.kinds < len(world.legend.terrains)))


def _in_legend(fresh: Map, old: Legend) -> tuple[Ints, Legend]:
    """The old terrains stay, as they may have been named since, and agents may have their own costs for them."""
    legend, bare = Legend(old.terrains), list[float]()
    table = np.zeros(len(fresh.legend.costs), np.uint32)
    for kind in np.flatnonzero(fresh.kind_counts).tolist():
        terrain = fresh.legend.terrain(kind)
        renamed = (one for one in old.terrains if (one.symbol, one.cost) == (terrain.symbol, terrain.cost))
        legend, found = with_terrain(legend, terrain if terrain.name in _names(old) else next(renamed, terrain))
        if found is None:
            bare.append(terrain.cost)
        table[kind] = SYMBOL_SLOTS + len(bare) - 1 if found is None else found
    return table.astype(np.uint32 if bare else np.uint8)[fresh.kinds], Legend(legend.terrains, np.array(bare, float))


def _names(legend: Legend) -> set[str]:
    return {terrain.name for terrain in legend.terrains if terrain.name}


def _placed(agents: tuple[Agent, ...], ground: Map, corner: Cell) -> tuple[tuple[Agent, ...], list[str]]:
    """An end that is now in a wall or off the map moves to the nearest free cell. With both off, the agent goes."""
    ends = [[(x - corner[0], y - corner[1]) for x, y in (agent.start, agent.goal)] for agent in agents]
    taken = {start for start, _ in ends}, {goal for _, goal in ends}
    placed, moved, dropped = [], [], []
    for agent, cells in zip(agents, ends, strict=True):
        seen = ground.as_seen_by(agent)
        pairs = zip(cells, taken, strict=True)
        start, goal = (cell if seen.is_free(cell) else nearest_free(seen, cell, used) for cell, used in pairs)
        if start is None or goal is None or not any(map(ground.contains, cells)):
            dropped.append(agent.name)
            continue
        taken[0].add(start)
        taken[1].add(goal)
        placed.append(replace(agent, start=start, goal=goal))
        moved += [agent.name] * ([start, goal] != cells)
    notes = [f"Moved to the nearest free cell, from a wall or from off the map: {some_names(moved)}."] * bool(moved)
    notes += [f"Dropped, with nowhere left to stand: {some_names(dropped)}."] * bool(dropped)
    return tuple(placed), notes
