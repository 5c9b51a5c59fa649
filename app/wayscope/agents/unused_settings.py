"""The agents' settings that a planner does not use, so that none is ignored in silence."""

from wayscope.agents.context import Planner
from wayscope.agents.schemes import planner_of
from wayscope.base.errors import listed, some_names
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map


def why_no_own_search(planner: Planner) -> str:
    """Why an agent's algorithm, heuristic, open list and their parameters have no say; or "" if they have."""
    return "" if planner.uses_own_routes else f"{planner.title} makes the routes itself"


def why_no_priority(planner: Planner) -> str:
    return f"{planner.title} {planner.ignores_priority}" if planner.ignores_priority else ""


def unused_settings(world: Map, used: Planner) -> list[str]:
    """A clause for each kind of setting that some agent has, and that had no say in a plan by the planner `used`."""
    notes = []
    searchers = [agent for agent in world.agents if agent.method != SolverConfig()]
    if searchers and (why := why_no_own_search(planner_of(world))):
        settings = dict.fromkeys(name for agent in searchers for name in _settings_in(agent.method))
        names = some_names([agent.name for agent in searchers])
        notes.append(f"{why}, so it does not use the {listed(settings, 'and')} of {names}")
    ranked = [agent.name for agent in world.agents if agent.priority]
    if ranked and (why := why_no_priority(used)):
        notes.append(f"{why}, so it does not use the priority of {some_names(ranked)}")
    if world.settings.ticks is not None and not world.is_live:
        notes.append("ticks is not used, as no agent patrols or chases")
    if world.is_live and (unused := world.settings.params.keys() - {one.name for one in used.parameters}):
        notes.append(f"{listed(unused, 'and')} is not used, as patrols and chases are planned a tick at a time")
    return notes


def _settings_in(method: SolverConfig) -> list[str]:
    parts = {"algorithm": method.algorithm, "heuristic": method.heuristic, "open list": method.open_list}
    return [name for name, value in parts.items() if value] + list(method.params)
