"""Adding, changing and deleting the terrains of a map's legend."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.editor.tools.paints import NO_TRAP, are_walls, ground_of, legend_with, title_of
from wayscope.formats.native.terrain import is_symbol
from wayscope.world.agent import Agent
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.terrain import BUILT_IN, GROUND, WALL_COST, Legend, Terrain, read_cost


def read_terrain(name: str, cost: str, symbol: str) -> Terrain:
    if not is_symbol(symbol.strip()):
        raise WayscopeError(f"the symbol must be one visible character, not {quoted(symbol)}")
    return Terrain(symbol.strip(), read_cost(cost), " ".join(name.split()))


def cost_text(cost: float) -> str:
    """A cost as the user would type it."""
    return "wall" if cost == WALL_COST else repr(float(cost)).removesuffix(".0")


def cost_for(world: Map, agent: Agent, terrain: Terrain) -> float:
    own = [cost for key, cost in agent.costs.items() if terrain in world.legend.called(key)]
    return own[-1] if own else terrain.cost


def with_own_costs(world: Map, indices: Iterable[int], terrain: Terrain, cost: float) -> Map:
    """Set what a terrain costs some agents. Setting the map's own cost removes their overrides."""
    agents = list(world.agents)
    for index in indices:
        agent = _with_costs_moved(agents[index], world.legend, terrain, None)
        if cost != cost_for(world, agent, terrain):
            has_own_name = terrain.name and world.legend.called(terrain.name) == [terrain]
            agent = replace(agent, costs={**agent.costs, terrain.name if has_own_name else terrain.symbol: cost})
        _check_ends_are_free(world, agent)
        agents[index] = agent
    return world if tuple(agents) == world.agents else world.changed(agents=tuple(agents))


def can_delete(world: Map, terrain: Terrain) -> bool:
    return terrain in world.legend.terrains[GROUND + 1 :]


def with_terrain(world: Map, old: Terrain | None, new: Terrain) -> Map:
    """Replace the terrain `old` with `new`, in the legend and on its cells. If the map has no `old`, add `new`."""
    legend = world.legend
    _check(legend, old, new)
    if old is None or old not in legend.terrains:
        return world.changed(legend=legend.with_terrains([new]))
    kind = legend.terrains.index(old)
    if kind < len(BUILT_IN) and new.symbol != old.symbol:  # a built-in symbol never leaves the legend
        changed = world.changed(legend=legend.with_terrains([BUILT_IN[kind], new]))
        changed = changed.with_kinds(np.flatnonzero(world.kinds == kind), len(legend.terrains))
    else:
        terrains = (*legend.terrains[:kind], new, *legend.terrains[kind + 1 :])
        changed = world.changed(legend=replace(legend, terrains=terrains))
    return world if new == old else _finish_change(changed, legend, old, new)


def without_terrain(world: Map, old: Terrain) -> Map:
    """Delete a terrain. Its cells become ground."""
    legend, ground = legend_with(world.legend, ground_of(world.legend))
    kind = legend.terrains.index(old)
    kinds = np.where(world.kinds == kind, world.kinds.dtype.type(ground), world.kinds)
    if kind >= len(BUILT_IN):
        kinds -= (kinds > kind) & (kinds < len(legend.terrains))
    terrains = (*legend.terrains[:kind], *BUILT_IN[kind : kind + 1], *legend.terrains[kind + 1 :])
    return _finish_change(world.changed(kinds=kinds, legend=replace(legend, terrains=terrains)), legend, old, None)


def _check(legend: Legend, old: Terrain | None, new: Terrain) -> None:
    if old == legend.terrains[GROUND] and (new.symbol != old.symbol or new.is_wall):
        raise WayscopeError(f"erasing leaves ground, so it keeps the symbol '{old.symbol}' and cannot be a wall")
    if not new.name and (old is None or old.name or new.is_wall):
        raise WayscopeError("a terrain needs a name")
    is_renamed = bool(new.name) and (old is None or new.name.lower() != old.name.lower())
    for other in (one for one in legend.terrains if one != old):
        if other.symbol == new.symbol:
            raise WayscopeError(f"the symbol {quoted(new.symbol)} stands for {title_of(other).lower()}: choose another")
        if is_renamed and other.name.lower() == new.name.lower():
            raise WayscopeError(f"there is a terrain called {quoted(other.name)} already")


def _finish_change(world: Map, before: Legend, old: Terrain, new: Terrain | None) -> Map:
    """Finish a change of terrain: update the agents' own costs, and remove traps that are now in walls.

    Raises if a start or a goal would be in a wall.
    """
    world = world.changed(agents=tuple(_with_costs_moved(agent, before, old, new) for agent in world.agents))
    for agent in world.agents:
        _check_ends_are_free(world, agent)
    buried: Ints = world.traps.cells[are_walls(world, world.traps.cells)]
    return world.changed(traps=world.traps.with_timings(buried, NO_TRAP)) if len(buried) else world


def _check_ends_are_free(world: Map, agent: Agent) -> None:
    seen = world.as_seen_by(agent, sized=False)
    for role, cell in (("start", agent.start), *(("goal", goal) for goal in agent.goals)):
        if seen.cost_at(cell) == WALL_COST:
            raise WayscopeError(f"the {role} of {agent.name}, at {cell}, would be in a wall: move it first")


def _with_costs_moved(agent: Agent, before: Legend, old: Terrain, new: Terrain | None) -> Agent:
    costs = {}
    for key, cost in agent.costs.items():
        meant = before.called(key)
        if meant != [old]:  # several terrains may share a name
            costs[key] = cost
        if new and old in meant:
            costs[new.name if key.lower() == old.name.lower() else new.symbol] = cost
    return replace(agent, costs=costs)
