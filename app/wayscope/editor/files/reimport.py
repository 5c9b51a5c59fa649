"""Importing a map again: it takes the source's current terrain, and keeps all that the user painted over it."""

from dataclasses import replace

import numpy as np

from wayscope.base.errors import WayscopeError, some_names
from wayscope.base.limits import check_map_size
from wayscope.base.prose import counted
from wayscope.editor.edits.level_edits import without_portals
from wayscope.editor.edits.resizing import ground_within, nearest_free
from wayscope.editor.tools.area import Box
from wayscope.formats.format import Reading
from wayscope.formats.loading import Keywords, Opened, open_map
from wayscope.formats.tiled.costs import with_terrain
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Ints
from wayscope.world.level import Edge
from wayscope.world.map import Map
from wayscope.world.origin import Origin, SourceTerrain, palette_of
from wayscope.world.terrain import SYMBOL_SLOTS, Legend


def saved_rules(origin: Origin) -> Keywords:
    """The keywords with which `open_map` reads the source as it was read before."""
    return {"walls": origin.walls or None, "costs": origin.costs or None}


def imported_again(world: Map, opened: Opened) -> Opened:
    """A new reading of the source of `world`, merged with it."""
    reading = merged(world, Reading(opened.world, opened.notes, opened.options))
    return replace(opened, world=reading.world, notes=reading.notes)


def merged(world: Map, reading: Reading) -> Reading:
    """`world` with the terrain of a new reading of its source, except in the cells that the user painted."""
    assert world.origin
    edits_were_unknown = world.origin.edits_unknown
    world = with_known_edits(world, otherwise=reading.world)
    edges = _new_edges(world, reading.world)
    box = _seen_from(world, edges)
    kept = ground_within(world, box)
    fresh = ground_within(reading.world, _seen_from(reading.world, edges))
    notes = _notes_on_edges(world, kept, box)
    if (kept.grid, kept.layout) != (fresh.grid, fresh.layout):
        notes.append(f"The grid is now the source's: {fresh.grid} {fresh.layout or ''}".strip() + ".")

    assert fresh.origin
    source_kinds, legend = _in_legend(fresh, world.legend)
    painted = _painted(world)
    inside = box.cut_from(painted)
    count = int(np.count_nonzero(inside))
    if count and edits_were_unknown:
        notes.append(_note_on_unknown_edits(count))
    elif count:
        notes.append(f"Kept {counted(count, 'cell')} of wall or terrain painted by hand.")
    if lost := int(np.count_nonzero(painted)) - count:
        notes.append(f"Dropped {counted(lost, 'painted cell')} beyond the new edges.")
    geometry = world.geometry.changed(fresh.grid, fresh.layout or "none")
    barred = _merged_barred(world, kept, fresh)
    fitting = frozenset(move for move in barred if geometry.share_an_edge(*move))
    if lost := len(set(map(frozenset, barred - fitting))):
        notes.append(f"Dropped {counted(lost, 'fence')} that the new grid has no edge for.")
    kept = kept.changed(
        level=replace(kept.level, barred=fitting),
        kinds=np.where(inside, kept.kinds.astype(source_kinds.dtype), source_kinds),
        legend=legend,
        geometry=geometry,
        origin=replace(fresh.origin, terrain=SourceTerrain(source_kinds, palette_of(legend), _edges(reading.world))),
    )

    if buried := _traps_in_walls(kept):
        notes.append(f"Kept {counted(buried, 'trap')} where there are now walls.")
    kept = without_portals(kept, np.flatnonzero(np.isinf(kept.costs))) if kept.level.portals else kept
    if lost := len(world.level.portals) - len(kept.level.portals):
        notes.append(f"Dropped {counted(lost, 'portal')} with an end in a wall or beyond the new edges.")
    agents, on_agents = _placed(world.agents, kept, (box.left, box.top))
    names = {agent.name for agent in world.agents}
    if unused := [agent.name for agent in reading.world.agents if agent.name not in names]:
        on_agents.append(f"The agents stay as they were: to have the source's {some_names(unused)}, open it afresh.")
    return Reading(kept.changed(agents=agents), (*notes, *on_agents, *reading.notes), reading.options)


def _merged_barred(world: Map, kept: Map, fresh: Map) -> frozenset[Edge]:
    """The moves that the source now bars, with those that the user barred, and without those that the user opened."""
    assert world.origin and kept.origin
    opened = {move for move in world.origin.barred_here - world.level.barred if all(map(world.contains, move))}
    opened_here = replace(world.origin.with_barred(opened), corner=kept.origin.corner).barred_here
    return (fresh.level.barred - opened_here) | (kept.level.barred - kept.origin.barred_here)


def with_known_edits(world: Map, otherwise: Map | None = None) -> Map:
    """If `world` has no record of its edits, they are taken to be all the cells that differ from its source now.

    `otherwise` stands for the source if that cannot be read by the saved rules.
    """
    origin = world.origin
    if origin is None or not origin.edits_unknown:
        return world
    try:
        source = open_map(origin.file, **saved_rules(origin)).world
    except WayscopeError:
        source = otherwise or world
    if source is world or source.origin is None:
        return world
    kinds, legend = _in_legend(source, world.legend)
    terrain = SourceTerrain(_seen_from(source, _edges(world)).cut_from(kinds), palette_of(legend), _edges(source))
    return world.changed(origin=replace(origin, terrain=terrain, edits_unknown=False))


def _note_on_unknown_edits(count: int) -> str:
    return (
        f"Kept {counted(count, 'cell')} unlike the source's, as the map's file has no record of which were painted: "
        "it is in format 1, or its terrain was changed in a text editor. To take all from the source, write "
        "'edits: []' under the file's 'imported', delete any 'checksum' there, and import again."
    )


def _edges(world: Map) -> Box:
    """The map's edges, in its source's coordinates."""
    assert world.origin
    return Box(*world.origin.corner, world.width, world.height)


def _seen_from(world: Map, edges: Box) -> Box:
    """A box of the source, in the map's own coordinates."""
    own = _edges(world)
    return Box(edges.left - own.left, edges.top - own.top, edges.width, edges.height)


def _new_edges(world: Map, fresh: Map) -> Box:
    """The source's new edges, except on sides where the user had enlarged the map past the source."""
    assert world.origin and world.origin.terrain
    own = _edges(world)
    old = Box(*world.origin.terrain.extent)
    new = _edges(fresh)
    left = min(own.left, new.left) if own.left < old.left else new.left
    top = min(own.top, new.top) if own.top < old.top else new.top
    right = max(own.right, new.right) if own.right > old.right else new.right
    bottom = max(own.bottom, new.bottom) if own.bottom > old.bottom else new.bottom
    check_map_size(right - left, bottom - top)
    return Box(left, top, right - left, bottom - top)


def _notes_on_edges(world: Map, kept: Map, box: Box) -> list[str]:
    notes = []
    size = f"The map is now {box.width} x {box.height}"
    if box.left or box.top:
        notes.append(f"{size}, and what was painted moved by ({-box.left}, {-box.top}) with its tiles.")
    elif kept.kinds.shape != world.kinds.shape:
        notes.append(f"{size}.")
    if lost := len(world.traps) - len(kept.traps):
        notes.append(f"Dropped {counted(lost, 'trap')} beyond the new edges.")
    for old, new in zip(world.resources, kept.resources, strict=True):
        if lost := int(np.count_nonzero(old.cells) - np.count_nonzero(new.cells)):
            notes.append(f"Dropped {counted(lost, 'cell')} of '{old.name}' beyond the new edges.")
    return notes


def _traps_in_walls(world: Map) -> int:
    return int(np.count_nonzero(np.isinf(world.legend.costs[world.kinds.ravel()[world.traps.cells]])))


def _painted(world: Map) -> Ints:
    assert world.origin and world.origin.terrain
    return world.origin.terrain.edited_in(world.kinds, world.legend)


def _in_legend(fresh: Map, old: Legend) -> tuple[Ints, Legend]:
    """The new terrain, renumbered for the old legend, and that legend with any new terrains added.

    Old kinds keep their numbers, since painted cells and agents' own costs refer to them.
    """
    legend = Legend(old.terrains)
    bare: list[float] = old.bare_costs.tolist()
    bare_kinds = {cost: SYMBOL_SLOTS + place for place, cost in enumerate(bare)}
    table = np.zeros(len(fresh.legend.costs), np.uint32)
    for kind in np.flatnonzero(fresh.kind_counts).tolist():
        terrain = fresh.legend.terrain(kind)
        renamed = (one for one in old.terrains if (one.symbol, one.cost) == (terrain.symbol, terrain.cost))
        legend, found = with_terrain(legend, terrain if terrain.name in _names(old) else next(renamed, terrain))
        if found is None and terrain.cost not in bare_kinds:
            bare_kinds[terrain.cost] = SYMBOL_SLOTS + len(bare)
            bare.append(terrain.cost)
        table[kind] = bare_kinds[terrain.cost] if found is None else found
    return table.astype(np.uint32 if bare else np.uint8)[fresh.kinds], Legend(legend.terrains, np.array(bare, float))


def _names(legend: Legend) -> set[str]:
    return {terrain.name for terrain in legend.terrains if terrain.name}


def _placed(agents: tuple[Agent, ...], ground: Map, corner: Cell) -> tuple[tuple[Agent, ...], list[str]]:
    """The agents on the new ground, and notes on what changed.

    A start or goal in a wall or off the map moves to the nearest free cell. An agent with both off the map is dropped.
    """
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
        others = tuple(filter(seen.is_free, ((x - corner[0], y - corner[1]) for x, y in agent.other_goals)))
        placed.append(replace(agent, start=start, goal=goal, other_goals=others))
        if [start, goal] != cells or len(others) < len(agent.other_goals):
            moved.append(agent.name)
    notes = [f"Moved to the nearest free cell, from a wall or from off the map: {some_names(moved)}."] if moved else []
    if dropped:
        notes.append(f"Dropped, with nowhere left to stand: {some_names(dropped)}.")
    return tuple(placed), notes
