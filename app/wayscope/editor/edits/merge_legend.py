"""Before pasting, giving a map the terrains, resources and charges that the pasted piece uses."""

from dataclasses import replace

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_RESOURCES
from wayscope.editor.edits.resource_edits import SYMBOLS
from wayscope.editor.tools.area import Mask
from wayscope.editor.tools.paints import with_spare_symbol
from wayscope.search.config_objectives import with_valid_objectives
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.resources.arrays import as_layer
from wayscope.world.resources.charges import Charge
from wayscope.world.resources.resource import Resource
from wayscope.world.terrain import SYMBOL_SLOTS, Legend, Terrain


def merged_legends(world: Map, piece: Map, mask: Mask) -> tuple[Map, Map]:
    """Return `world` with all that the piece's cells under `mask` use, and `piece` renumbered to match it.

    The renumbered piece has a layer for each of the map's resources.
    """
    kinds = piece.kinds
    if piece.legend != world.legend:
        legend, table = _merged_terrains(world.legend, piece.legend, _used(kinds, mask))
        if legend != world.legend:
            wide_enough = world.kinds.astype(np.uint32) if len(legend.bare_costs) else world.kinds
            world = world.changed(legend=legend, kinds=wide_enough)
        kinds = table.astype(world.kinds.dtype)[kinds]
    own = {one.name.lower(): one for one in world.resources}
    layers = {name: np.zeros(mask.shape, np.uint8) for name in own}
    for theirs in piece.resources:
        name = theirs.name.lower()
        if theirs.cells.any(where=mask):
            blank = replace(theirs, cells=np.zeros(world.kinds.shape, theirs.cells.dtype))
            own[name], layers[name] = _merged_charges(own.get(name, blank), theirs, mask)
    if len(own) > MAX_RESOURCES:
        needs = f"what is pasted would give the map {len(own)} resources, past the limit of {MAX_RESOURCES}"
        raise WayscopeError(f"{needs}: delete some first")
    if (resources := tuple(own.values())) != world.resources:
        world = with_valid_objectives(world.changed(resources=resources))
    renumbered = tuple(replace(one, cells=layers[name]) for name, one in own.items())
    return world, piece.changed(kinds=kinds, legend=world.legend, resources=renumbered)


def _used(layer: Ints, mask: Mask) -> Ints:
    return np.flatnonzero(np.bincount(layer[mask]))


def _merged_terrains(legend: Legend, theirs: Legend, used: Ints) -> tuple[Legend, Ints]:
    """The legend with their `used` terrains added, and a table from their kinds to its own."""
    table = np.zeros(len(theirs.costs), np.int64)
    for kind in used[used < SYMBOL_SLOTS].tolist():
        terrain = theirs.terrains[kind]
        if (match := _matching_terrain(legend, terrain)) is None:
            legend, match = legend.with_terrains([with_spare_symbol(legend, terrain)]), len(legend.terrains)
        table[kind] = match
    if len(bare := used[used >= SYMBOL_SLOTS]):
        costs = np.append(legend.bare_costs, np.setdiff1d(theirs.costs[bare], legend.bare_costs))
        order = np.argsort(costs)
        table[bare] = SYMBOL_SLOTS + order[np.searchsorted(costs, theirs.costs[bare], sorter=order)]
        legend = replace(legend, bare_costs=costs)
    return legend, table


def _matching_terrain(legend: Legend, terrain: Terrain) -> int | None:
    """The kind in `legend` with the same name as `terrain`, or with the same cost if it has no name."""
    name, known = terrain.name.lower(), legend.terrains
    alike = [kind for kind, one in enumerate(known) if (one.name.lower() == name if name else one.cost == terrain.cost)]
    return min(
        alike, key=lambda kind: (known[kind].cost != terrain.cost, known[kind].symbol != terrain.symbol), default=None
    )


def _merged_charges(own: Resource, theirs: Resource, mask: Mask) -> tuple[Resource, Ints]:
    """`own` with the charges that it lacks added, and their layer renumbered to match it."""
    if own.charges == theirs.charges:
        return own, theirs.cells
    count, table = len(own.charges), np.zeros(len(theirs.charges), np.int64)
    numbers = {own.charges[number]: number for number in reversed(range(count))}
    lacking: list[Charge] = []
    for number in _used(theirs.cells, mask).tolist():
        if (charge := theirs.charges[number]) not in numbers:
            numbers[charge] = count + len(lacking)
            lacking.append(charge)
        table[number] = numbers[charge]
    if lacking:
        charges = own.charges.spliced(count, count, lacking)
        spare = [one for one in SYMBOLS if one not in own.symbols]
        symbols = own.symbols + "".join(spare[: len(lacking)] if len(own.symbols) == count else [])
        own = replace(own, charges=charges, symbols=symbols, cells=as_layer(own.cells, charges))
    return own, as_layer(table, own.charges)[theirs.cells]
