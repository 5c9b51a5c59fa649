"""Changes to the line-up. They go to the map's racers, or to its agents where those are what race."""

from dataclasses import replace

from wayscope.base.errors import WayscopeError
from wayscope.editor.edits.agents import unused_names, with_agent_changed
from wayscope.races.line_up import USUAL_RIVALS, map_methods, races_its_agents
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, method_text, parameters_of
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

FARTHEST_NEW_START = 8


def with_method(world: Map, index: int, method: SolverConfig) -> Map:
    if races_its_agents(world):
        return with_agent_changed(world, index, method=method)
    texts = _texts(world)
    texts[index] = method_text(_trimmed(method))
    return world.changed(racers=tuple(texts))


def with_another_racer(world: Map) -> Map:
    """It runs an algorithm that is not yet in the race, if there is one."""
    agents, first = races_its_agents(world), world.agents[0]
    taken = {algorithm_of(one).name for one in ([a.method for a in world.agents] if agents else map_methods(world))}
    names = (*USUAL_RIVALS, *(algorithm.name for algorithm in ALGORITHMS))
    name = next((name for name in names if name not in taken and not ALGORITHMS[name].refusal(world)), names[0])
    if not agents:
        return world.changed(racers=(*_texts(world), name))
    newcomer = replace(first, name=unused_names(world, 1)[0], start=_spare_start(world), method=SolverConfig(name))
    return world.changed(agents=(*world.agents, replace(newcomer, priority=None)))


def without_racer(world: Map, index: int) -> Map:
    if races_its_agents(world):
        return world.changed(agents=world.agents[:index] + world.agents[index + 1 :])
    texts = _texts(world)
    return world.changed(racers=(*texts[:index], *texts[index + 1 :]))


def with_agents_racing(world: Map, agents_race: bool) -> Map:
    return world.changed(racers=() if agents_race else tuple(_texts(world)))


def _texts(world: Map) -> list[str]:
    return [method_text(method) for method in map_methods(world)]


def _trimmed(method: SolverConfig) -> SolverConfig:
    """Without the settings that change nothing, which would only lengthen the racer's name."""
    algorithm = algorithm_of(method)
    defaults = {parameter.name: parameter.default for parameter in parameters_of(method)}
    return SolverConfig(
        algorithm.name,
        method.heuristic if algorithm.uses_heuristic and method.heuristic != "auto" else None,
        method.open_list if algorithm.uses_open_list else None,
        {name: value for name, value in method.params.items() if value != defaults.get(name)},
    )


def _spare_start(world: Map) -> Cell:
    """The free cell nearest to the first agent's start. Agents may not share one."""
    first, reach = world.agents[0], range(-FARTHEST_NEW_START, FARTHEST_NEW_START + 1)
    seen = world.as_seen_by(first)
    taken = {cell for agent in world.agents for cell in (agent.start, agent.goal)}
    near = [(first.start[0] + dx, first.start[1] + dy) for dy in reach for dx in reach]
    if spare := [cell for cell in near if seen.is_free(cell) and cell not in taken]:
        return min(spare, key=lambda cell: world.geometry.straight_distance(first.start, cell))
    raise WayscopeError(f"there is no free cell near {first.start} for another racer to start on")
