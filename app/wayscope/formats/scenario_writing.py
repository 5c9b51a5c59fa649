"""Writing a map's agents as a Moving AI scenario, with the map beside it."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file
from wayscope.formats.format import Target, Writing
from wayscope.formats.movingai import read_movingai_map, write_movingai_map
from wayscope.formats.omissions import agent_names
from wayscope.formats.parsing.source import Source
from wayscope.search.solver import find_route
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.map import Map

BUCKET_LENGTH = 4  # the benchmarks put a row in bucket floor(length / 4)


def write_scenario(world: Map, target: Target) -> Writing:
    if not world.agents:
        raise WayscopeError("a scenario's rows are the map's agents, and it has none: write a .map instead")
    name = "_".join(target.path.stem.removesuffix(".map").split()) + ".map"  # other readers split a row at blanks
    written = write_movingai_map(world, "agents")
    plain = read_movingai_map(Source(name, written.data))  # the lengths are for the map as it will be read
    beside = {} if _is_there(plain, target.path.with_name(name)) else {name: written.data}
    lines = ["version 1"]
    for agent in world.agents:
        length = _length(plain, agent)
        row = (int(length // BUCKET_LENGTH), name, world.width, world.height, *agent.start, *agent.goal)
        lines.append("\t".join([*map(str, row), f"{length:.8f}"]))
    data = "\n".join([*lines, ""]).encode(errors="replace")
    return Writing(data, (*written.left_out, *agent_names(world)), beside)


def _is_there(plain: Map, file: Path) -> bool:
    """Whether `file` already holds this map. Other scenarios may depend on it, so it is never replaced."""
    if not is_file(file):
        return False
    with suppress(WayscopeError):
        if np.array_equal(read_movingai_map(Source.from_file(file)).costs, plain.costs):
            return True
    raise WayscopeError(f"a different {file.name} is beside it: choose another name, or write that map first")


def _length(plain: Map, agent: Agent) -> float:
    """Of the best route, or 0 if there is none."""
    try:
        result = find_route(plain, agent.start, agent.goal, SolverConfig())
    except WayscopeError as error:
        raise WayscopeError(f"agent '{agent.name}', without its own costs: {error}") from None
    if result.status == "gave_up":
        raise WayscopeError(f"the search for agent '{agent.name}' gave up: {result.reason}")
    return result.cost or 0.0
