"""The objectives of a Pareto search: which a map allows, and what a move adds to each."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.base.errors import WayscopeError, unknown
from wayscope.base.parameters import Names, Value
from wayscope.world.graphs.space import Arcs
from wayscope.world.grid import Floats
from wayscope.world.map import Map
from wayscope.world.resources.resource import Resource, resource_called

COST = "cost"
OBJECTIVES = Names("objectives", "What to trade off, of cost and the resources. auto is cost and the first", 2, 3)


def is_steady(resource: Resource) -> bool:
    """Whether a cell takes the same of it whenever, and however, a route arrives."""
    return not (resource.dependent or resource.periods)


def allowed_objectives(world: Map) -> list[str]:
    return [COST, *(resource.name for resource in world.resources if is_steady(resource))]


def objectives_named(world: Map, params: Mapping[str, Value]) -> list[str]:
    """As they were given, or else the default. A map without resources has only its cost."""
    given = OBJECTIVES.split(params.get(OBJECTIVES.name, OBJECTIVES.default))
    return given or [COST, *(resource.name for resource in world.resources[:1])]


def checked_objectives(world: Map, params: Mapping[str, Value]) -> list[str]:
    """The objectives as the map spells them."""
    known = {name.lower(): name for name in (COST, *(resource.name for resource in world.resources))}
    names, key = objectives_named(world, params), ("params", OBJECTIVES.name)
    for name in names:
        if name.lower() not in known:
            raise WayscopeError(unknown("objective", name, known.values()), key)
        if name.lower() != COST and not is_steady(resource := resource_called(world.resources, name)):
            raise WayscopeError(_why_not(resource) + ": choose other objectives, or use multi-objective", key)
    return [known[name.lower()] for name in names]


def needs_steady_resource(_: str, world: Map) -> str:
    if not world.resources or any(map(is_steady, world.resources)):
        return ""
    return _why_not(world.resources[0]) + ": use multi-objective"


def _why_not(resource: Resource) -> str:
    fault = "dependent" if resource.dependent else "timed"
    return f"pareto needs constant, independent resources, and '{resource.name}' is {fault}"


@part
class Tolls(NamedTuple):
    cost_place: int  # of the cost among the objectives, or -1
    amounts: Floats  # [objective, site]
    sites: Arcs

    def added(self, objective: int, cost: float, site: int) -> float:
        if objective == self.cost_place:
            return cost
        return self.amounts[u(objective), u(site)] if objective < len(self.amounts) else 0.0


def tolls_of(world: Map, names: list[str]) -> Tolls:
    amounts = np.zeros((len(names), world.site_count))
    for place, name in enumerate(names):
        if name != COST:
            resource = resource_called(world.resources, name)
            amounts[place] = resource.expected(0)[resource.cells.ravel()]
    return Tolls(names.index(COST) if COST in names else -1, amounts, world.sites)
