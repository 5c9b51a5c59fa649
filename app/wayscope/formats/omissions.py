"""What a map has that a format cannot hold, in words."""

from collections.abc import Callable

from wayscope.base.prose import counted
from wayscope.world.agent import SolverConfig, default_name
from wayscope.world.grid import Grid
from wayscope.world.map import Map


def _rules_of(world: Map) -> str:
    usual = Grid().changed(world.grid, world.layout)
    rules = {"moves": world.moves, "corners": world.corners, "diagonal": world.diagonal}
    unusual = [f"{name} {value}" for name, value in rules.items() if value != getattr(usual, name)]
    return f"the rules of movement ({', '.join(unusual)})" * bool(unusual)


def _has_own_settings(world: Map) -> bool:
    return any(one.method != SolverConfig() or one.priority or one.costs or one.rates for one in world.agents)


def _has_set_up(world: Map) -> bool:
    planning = world.settings.scheme, world.settings.planner, world.settings.at_goal, world.settings.params
    return any((*planning, world.settings.racers, world.settings.race_rules, world.distance_rate != 1))


PARTS: dict[str, Callable[[Map], str]] = {
    "grid": lambda world: f"the {world.grid} grid" * (world.grid != "square"),
    "rules": _rules_of,
    "costs": lambda world: "the terrain costs" * (world.cost_range != (1.0, 1.0)),
    "terrain names": lambda world: "the names of terrains" * any(one.name for one in world.legend.terrains),
    "traps": lambda world: counted(len(world.traps), "trap") * bool(len(world.traps)),
    "resources": lambda world: counted(len(world.resources), "resource") * bool(world.resources),
    "agents": lambda world: counted(len(world.agents), "agent") * bool(world.agents),
    "agent settings": lambda world: "the agents' own settings" * _has_own_settings(world),
    "set-up": lambda world: "the set-up of planning and racing" * _has_set_up(world),
    "description": lambda world: "the description" * bool(world.description),
}


def agent_names(world: Map) -> tuple[str, ...]:
    """For a format that holds agents, but only numbers them."""
    named = any(agent.name != default_name(number) for number, agent in enumerate(world.agents, 1))
    return ("the agents' names",) * named


def left_out(world: Map, *held: str) -> tuple[str, ...]:
    """`held` names the PARTS that the format does hold, or that it has its own words for."""
    wanted = [name for name in PARTS if name not in held and (name != "agent settings" or "agents" in held)]
    return tuple(words for name in wanted if (words := PARTS[name](world)))
