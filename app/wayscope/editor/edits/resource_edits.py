"""Adding, changing, painting and deleting resources and their charges."""

import itertools
import string
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import MAX_RESOURCES
from wayscope.search.config_objectives import with_valid_objectives
from wayscope.world.grid import Ints
from wayscope.world.layer_copies import edited_copy
from wayscope.world.map import Map
from wayscope.world.resources.arrays import as_layer
from wayscope.world.resources.charges import Charge, Charges, Outcome
from wayscope.world.resources.mentions import with_mentions_moved
from wayscope.world.resources.resource import Resource, resource_called

STOCK_NAMES = ("fuel", "health", "toll", "ammunition")
SYMBOLS = string.ascii_lowercase + string.ascii_uppercase + string.digits
FIRST_CHARGE = (Outcome((3.0,)),)


@dataclass(frozen=True)
class ChargePaint:
    resource: str
    number: int  # 0 erases


def can_paint(world: Map, paint: ChargePaint) -> bool:
    return any(one.name == paint.resource and paint.number < len(one.charges) for one in world.resources)


def charged(world: Map, cells: Ints, paint: ChargePaint) -> Map:
    layer = resource_called(world.resources, paint.resource).cells
    if (layer.take(cells) == paint.number).all():
        return world
    return with_resource_changed(world, paint.resource, cells=edited_copy(layer, cells, paint.number))


def with_resource_changed(world: Map, called: str, **changes: Any) -> Map:
    world = world.changed(
        resources=tuple(replace(one, **changes) if one.name == called else one for one in world.resources)
    )
    return with_valid_objectives(world) if changes.keys() & {"rate", "charges", "dependent"} else world


def with_new_resource(world: Map) -> Map:
    if len(world.resources) >= MAX_RESOURCES:
        raise WayscopeError(f"a map is limited to {MAX_RESOURCES} resources")
    taken = {one.name.lower() for one in world.resources}
    names = itertools.chain(STOCK_NAMES, (f"resource {number}" for number in itertools.count(len(STOCK_NAMES) + 1)))
    name = next(name for name in names if name not in taken)
    cells = np.zeros(world.kinds.shape, np.uint8)
    return world.changed(resources=(*world.resources, Resource(name, cells, Charges.of([FIRST_CHARGE]), ".a")))


def with_resource_renamed(world: Map, old: str, new: str) -> Map:
    new = " ".join(new.split())
    if not new or new.lower() in ("cost", "risk") or set(new) & set(",+"):
        raise WayscopeError("a resource needs a name with no comma or plus in it, other than cost and risk")
    if any(one.name.lower() == new.lower() for one in world.resources if one.name != old):
        raise WayscopeError(f"there is a resource called '{new}' already")
    return with_mentions_moved(with_resource_changed(world, old, name=new), {old: new})


def without_resource(world: Map, name: str) -> Map:
    others = tuple(one for one in world.resources if one.name != name)
    return with_valid_objectives(with_mentions_moved(world.changed(resources=others), {name: None}))


def with_charge(world: Map, name: str, number: int, charge: Charge) -> Map:
    charges = resource_called(world.resources, name).charges
    return with_resource_changed(world, name, charges=charges.spliced(number, number + 1, [charge]))


def with_new_charge(world: Map, name: str, charge: Charge) -> Map:
    """Add a charge to a resource, after the last one that has a symbol."""
    old = resource_called(world.resources, name)
    symbol = next((one for one in SYMBOLS if one not in old.symbols), None)
    number = len(old.symbols)
    if symbol is None:
        raise WayscopeError(f"the legend of '{name}' has no symbol left for another charge")
    charges = old.charges.spliced(number, number, [charge])
    cells = as_layer(old.cells.astype(np.uint32) + (old.cells >= number), charges)
    return with_resource_changed(world, name, charges=charges, cells=cells, symbols=old.symbols + symbol)


def without_charge(world: Map, name: str, number: int) -> Map:
    old = resource_called(world.resources, name)
    charges = old.charges.spliced(number, number + 1, [])
    symbols = old.symbols[:number] + old.symbols[number + 1 :]
    cells = as_layer((old.cells - (old.cells > number)) * (old.cells != number), charges)
    return with_resource_changed(world, name, charges=charges, cells=cells, symbols=symbols)
