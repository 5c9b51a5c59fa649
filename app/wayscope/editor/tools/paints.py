"""What the palette holds, and what painting with it does to a map."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import figure
from wayscope.editor.edits.level_edits import LevelPaint, with_heights, without_edges, without_portals
from wayscope.editor.edits.resource_edits import ChargePaint, charged
from wayscope.world.generators.terrain import STOCK
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.terrain import BUILT_IN, GROUND, SPARE_SYMBOLS, SYMBOL_SLOTS, WALL, WALL_COST, Legend, Terrain
from wayscope.world.traps import Trap

Paint = Terrain | Trap | ChargePaint | LevelPaint | None  # None erases

WALL_PAINT = BUILT_IN[WALL]
NO_TRAP = np.zeros(3, np.int64)
MOST_CELLS_TO_UPDATE = 200_000


def terrains_on_offer(world: Map) -> list[Terrain]:
    """The map's own terrains, cheapest first and named walls last, with the stock ones that it lacks."""
    terrains, used = world.legend.terrains, world.kind_counts
    own = [one for kind, one in enumerate(terrains) if kind == GROUND or used[kind] or one not in BUILT_IN]
    names = {one.name.lower() for one in terrains}
    offered = [one for one in own if one.name or not one.is_wall] + [one for one in STOCK if one.name not in names]
    return sorted(offered, key=lambda terrain: terrain.cost)


def title_of(terrain: Terrain) -> str:
    if terrain.name:
        return terrain.name[0].upper() + terrain.name[1:]
    return "Wall" if terrain.is_wall else "Ground" if terrain.symbol == "." else f"Cost {figure(terrain.cost)}"


def eraser_for(paint: Paint) -> Paint:
    """The paint that erases. For a charge or a part of the level it erases only that, and otherwise the whole cell."""
    if isinstance(paint, LevelPaint):
        return replace(paint, erases=True)
    return ChargePaint(paint.resource, 0) if isinstance(paint, ChargePaint) else None


def erases(paint: Paint) -> bool:
    return paint == eraser_for(paint)


def is_same_paint(a: Paint, b: Paint) -> bool:
    """Whether the palette shows them as one. A stock terrain may have been given another symbol."""
    if isinstance(a, Terrain) and isinstance(b, Terrain):
        return a == b or (bool(a.name) and (a.name, a.cost) == (b.name, b.cost))
    return type(a) is type(b)


def painted(world: Map, cells: Ints, paint: Terrain | Trap | ChargePaint | None) -> Map:
    """The map with `cells` painted, or `world` itself if nothing changes. A trap and a wall replace each other."""
    if isinstance(paint, ChargePaint):
        return charged(world, cells[~are_walls(world, cells)] if paint.number else cells, paint)
    for resource in world.resources if paint is None else ():
        world = charged(world, cells, ChargePaint(resource.name, 0))
    if paint is None and not world.level.is_plain:
        world = without_portals(without_edges(world, cells, both_ends=True), cells)
    if isinstance(paint, Trap):
        world = _with_terrain(world, cells[are_walls(world, cells)], ground_of(world.legend))
        timing = np.array([paint.period, paint.phase, paint.active])
        cells = cells[(world.traps.timings_at(cells) != timing).any(axis=1)]
        traps = world.traps.with_timings(cells, timing)
    else:
        world = _with_terrain(world, cells, paint or ground_of(world.legend))
        traps = world.traps.with_timings(cells if paint is None else cells[are_walls(world, cells)], NO_TRAP)
    return world if traps is world.traps else world.changed(traps=traps)


def emptied(world: Map, cells: Ints) -> Map:
    """With nothing left on `cells`, not even their height."""
    return with_heights(painted(world, cells, None), cells, 0)


def are_walls(world: Map, cells: Ints) -> Ints:
    walls: Ints = world.legend.costs[world.kinds.take(cells)] == WALL_COST
    return walls


def repainted(world: Map, cells: Ints, kinds: Ints | int) -> Map:
    """As `Map.with_kinds`, but after a very large edit the cached data is dropped, as updating it would be slower."""
    edited = world.with_kinds(cells, kinds)
    return edited if len(cells) <= MOST_CELLS_TO_UPDATE else world.changed(kinds=edited.kinds)


def ground_of(legend: Legend) -> Terrain:
    return Terrain(".", 1.0, "ground") if legend.terrains[GROUND].is_wall else legend.terrains[GROUND]


def _with_terrain(world: Map, cells: Ints, terrain: Terrain) -> Map:
    legend, kind = legend_with(world.legend, terrain)
    extended = world if legend is world.legend else world.changed(legend=legend)
    cells = cells[world.kinds.take(cells) != kind]
    if len(cells):
        cells = cells[~np.isin(cells, _ends_to_keep_free(extended, kind))]
    return repainted(extended, cells, kind) if len(cells) else world


def _ends_to_keep_free(world: Map, kind: int) -> list[int]:
    """The starts and goals of the agents for which `kind` is a wall. A map with one in a wall could not be saved."""
    for_all = world.legend.costs[kind] == WALL_COST
    barred = [
        agent
        for agent in world.agents
        if (world.as_seen_by(agent, sized=False).legend.costs[kind] == WALL_COST if agent.costs else for_all)
    ]
    width = world.width
    return [y * width + x for agent in barred for x, y in (agent.start, *agent.goals)]


def legend_with(legend: Legend, terrain: Terrain) -> tuple[Legend, int]:
    """A legend that has `terrain`, under another symbol if its own is taken, and its kind there."""
    if terrain in legend.terrains:
        return legend, legend.terrains.index(terrain)
    for kind, known in enumerate(legend.terrains):
        if is_same_paint(known, terrain) or (known.is_wall and terrain.is_wall and not terrain.name):
            return legend, kind
    return legend.with_terrains([with_spare_symbol(legend, terrain)]), len(legend.terrains)


def with_spare_symbol(legend: Legend, terrain: Terrain) -> Terrain:
    """`terrain` with a symbol that the legend does not use: its own, if that is free."""
    taken = {known.symbol for known in legend.terrains}
    symbol = next((one for one in terrain.symbol + SPARE_SYMBOLS + "$&+=^_" if one not in taken), None)
    if symbol is None or len(taken) >= SYMBOL_SLOTS:
        raise WayscopeError(f"the map's legend has no symbol left for {title_of(terrain).lower()}")
    return replace(terrain, symbol=symbol)


def paints_at(world: Map, cell: Cell, hidden: Collection[str] = ()) -> list[Paint]:
    """What the picker can take from a cell, from the top down: trap, charges, terrain. Hidden layers are skipped."""
    x, y = cell
    terrain = world.legend.terrain(int(world.kinds[y, x]))
    if not terrain.symbol:  # a cost with no legend entry needs a name before it can be added as one
        terrain = replace(terrain, name="wall" if terrain.is_wall else f"cost {figure(terrain.cost)}")
    if terrain.is_wall:
        return [terrain]
    trap = None if "traps" in hidden else world.traps.at(world.number(cell))
    resources = () if "resources" in hidden else world.resources
    charges = [ChargePaint(one.name, int(one.cells[y, x])) for one in resources if one.cells[y, x]]
    return [*filter(None, [trap]), *charges, terrain]
