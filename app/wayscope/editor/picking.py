"""What the picker can take from a cell."""

from collections.abc import Collection
from dataclasses import replace

from wayscope.base.prose import figure
from wayscope.editor.charging import ChargePaint
from wayscope.editor.paints import Paint
from wayscope.world.grid import Cell
from wayscope.world.map import Map


def paints_at(world: Map, cell: Cell, hidden: Collection[str] = ()) -> list[Paint]:
    """From the top down: the trap, the charges, the terrain. It sees through hidden traps and resources."""
    x, y = cell
    terrain = world.legend.terrain(int(world.kinds[y, x]))
    if not terrain.symbol:  # a bare cost, which needs a name to be known again once it is in the legend
        terrain = replace(terrain, name="wall" if terrain.is_wall else f"cost {figure(terrain.cost)}")
    if terrain.is_wall:
        return [terrain]
    trap = None if "traps" in hidden else world.traps.at(world.number(cell))
    resources = () if "resources" in hidden else world.resources
    charges = [ChargePaint(one.name, int(one.cells[y, x])) for one in resources if one.cells[y, x]]
    return [*filter(None, [trap]), *charges, terrain]
