"""Plain JSON for a game to load: costs, traps, resources, and the agents with their routes."""

import json
from dataclasses import replace

import numpy as np

from wayscope.formats.format import LEVEL_PARTS, Format, Target, Writing, left_out
from wayscope.world.agent import Agent
from wayscope.world.level import Level
from wayscope.world.map import Map
from wayscope.world.resources.resource import Resource
from wayscope.world.terrain import WALL_COST

NAME = "wayscope-game"
VERSION = 1


def write_game_json(world: Map, target: Target) -> Writing:
    traps = zip(world.cells(world.traps.cells).tolist(), world.traps.timings.tolist(), strict=True)
    routes = target.routes() if world.agents else []
    document = {
        "format": NAME,
        "version": VERSION,
        "name": world.name,
        "description": world.description,
        **{key: getattr(world, key) for key in ("width", "height", "grid", "layout", "moves", "corners", "diagonal")},
        "costs": _costs(world),
        **_level(world.level),
        "traps": [{"at": at, "period": one[0], "phase": one[1], "active": one[2]} for at, one in traps],
        "resources": [_resource(resource) for resource in world.resources],
        "agents": [_agent(agent, route.tolist()) for agent, route in zip(world.agents, routes, strict=True)],
    }
    text = ",\n".join(f'  "{key}": {_with_an_item_a_line(value)}' for key, value in document.items())
    held = ("grid", "rules", "costs", "traps", "resources", "agents", "moving goals", "description")
    bare = tuple(replace(agent, size=1, climb=None, drop=None, other_goals=()) for agent in world.agents)
    return Writing(f"{{\n{text}\n}}\n".encode(), left_out(world.changed(agents=bare), *held, *LEVEL_PARTS))


def _level(level: Level) -> dict[str, object]:
    """Only the parts that the map has."""
    parts: dict[str, object] = {}
    if level.has_heights:
        climbing = level.climbing
        parts = {"heights": level.heights.tolist(), "climb": climbing.climb, "drop": climbing.drop}
        parts["climb_cost"] = climbing.cost
    portals = [
        {"from": one.source, "to": one.target, "cost": one.cost, "one_way": one.one_way} for one in level.portals
    ]
    lists = {"fences": level.fences, "one_way": level.one_way, "portals": portals}
    return parts | {key: items for key, items in lists.items() if items}


def _agent(agent: Agent, route: list[list[int]]) -> dict[str, object]:
    """Of several goals, `goal` is the one that the route ends on."""
    goal = next((goal for goal in agent.goals if [list(goal)] == route[-1:]), agent.goal)
    goals: dict[str, object] = (
        {"patrol" if agent.patrols else "goals": agent.goals} if agent.patrols or agent.other_goals else {}
    )
    goals |= {"chase": agent.chase} if agent.chase else {}
    return {"name": agent.name, "start": agent.start, "goal": goal, **goals, **agent.body, "route": route}


def _costs(world: Map) -> list[list[float | None]]:
    costs = [
        None if cost == WALL_COST else int(cost) if cost.is_integer() and cost < 1e9 else cost
        for cost in world.legend.costs.tolist()
    ]
    rows: list[list[float | None]] = np.array(costs, object)[world.kinds].tolist()
    return rows


def _resource(resource: Resource) -> dict[str, object]:
    charges = [[outcome._asdict() for outcome in resource.charges[number]] for number in range(len(resource.charges))]
    return {
        "name": resource.name,
        "rate": resource.rate,
        "dependent": resource.dependent,
        "charges": charges,
        "cells": resource.cells.tolist(),
    }


def _with_an_item_a_line(value: object) -> str:
    encode = json.JSONEncoder(allow_nan=False, separators=(",", ":")).encode
    if isinstance(value, list) and value:
        return "[\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
    return encode(value)


GAME_JSON = Format(
    name="json",
    title="JSON file for a game",
    summary="Costs, traps, resources and the agents' routes, as plain JSON",
    extensions=(".json",),
    recognises=lambda source: source.head.startswith(f'{{\n  "format": "{NAME}"'),
    write=write_game_json,
    writes=(".json",),
)
