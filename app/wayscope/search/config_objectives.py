"""The objectives that a map's agents and racers name: checking them, and keeping them valid as resources change."""

from dataclasses import replace

from wayscope.base.errors import KeyPath, WayscopeError
from wayscope.search.algorithms.pareto.objectives import (
    OBJECTIVES,
    allowed_objectives,
    checked_objectives,
    objectives_named,
)
from wayscope.search.config import algorithm_of, method_text, overridden, parse_method
from wayscope.world.agent import SolverConfig
from wayscope.world.map import Map

STAND_IN = SolverConfig("multi-objective")  # for a map that leaves nothing to trade off


def check_objectives(world: Map) -> None:
    for number, agent in enumerate(world.agents):
        key = ("params", OBJECTIVES.name) if OBJECTIVES.name in agent.method.params else ("algorithm",)
        _check(world, agent.method, f"agent '{agent.name}'", ("agents", number, *key))
    for number, text in enumerate(world.settings.racers):
        _check(world, parse_method(text), f"racer {number + 1}", ("racers", number))


def with_valid_objectives(world: Map) -> Map:
    """After an edit of its resources. A map file with invalid objectives could not be opened again."""

    def racer(text: str) -> str:
        method = parse_method(text)
        return text if (updated := fitted(world, method)) == method else method_text(updated)

    agents = tuple(replace(agent, method=fitted(world, agent.method)) for agent in world.agents)
    return world.changed(agents=agents, racers=tuple(map(racer, world.settings.racers)))


def fitted(world: Map, method: SolverConfig) -> SolverConfig:
    """`method` without the objectives that this map does not allow. If too few are left, it takes the first that do."""
    if OBJECTIVES not in algorithm_of(method).parameters:
        return method
    allowed, named = allowed_objectives(world), objectives_named(world, method.params)
    kept = [name for name in named if name.lower() in map(str.lower, allowed)]
    if kept == named:
        return method
    if len(allowed) < OBJECTIVES.fewest:
        return overridden(method, STAND_IN) if world.resources else replace(method, params={})
    chosen = kept if len(kept) >= OBJECTIVES.fewest else allowed[: OBJECTIVES.fewest]
    return replace(method, params={OBJECTIVES.name: OBJECTIVES.read(chosen)})


def _check(world: Map, method: SolverConfig, owner: str, key: KeyPath) -> None:
    if OBJECTIVES in algorithm_of(method).parameters:
        try:
            checked_objectives(world, method.params)
        except WayscopeError as error:
            raise WayscopeError(f"{owner}: {error}", key) from None
