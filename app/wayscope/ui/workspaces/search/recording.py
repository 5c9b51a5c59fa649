"""One recorded search, made in the background, and the files that it can be exported as."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.files import drafting
from wayscope.editor.background import Progress
from wayscope.explain.steps_table import write_steps
from wayscope.formats.format import Format
from wayscope.formats.posthoc import POSTHOC, write_posthoc
from wayscope.plugins.algorithms import SearchFault
from wayscope.search.config import algorithm_of
from wayscope.search.driver import Budget
from wayscope.search.goals import aimed
from wayscope.search.node_pool import POOL
from wayscope.search.problem import RepairMemory
from wayscope.search.result import Result
from wayscope.search.solver import find_route, least_cost
from wayscope.search.space.fog import SIGHT
from wayscope.search.trace.replay import Replay
from wayscope.ui.panels.solver_form import as_watched
from wayscope.ui.workspaces.workspace import Handout
from wayscope.world.agent import Agent
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.scorer import score


@dataclass(frozen=True)
class Recording:
    world: Map  # as the agent sees it
    agent: Agent
    result: Result
    replay: Replay
    optimum: float | None  # the least cost of any route, if that is known
    memory: RepairMemory  # for the next search to repair
    fresh_expanded: int | None = None  # by A* from nothing, if this search was a repair
    repaired_at: int = 0  # the tick of the walk from which it searched

    def fits(self, world: Map) -> bool:
        """Whether this outdated search can stay on screen until the one for `world` is ready."""
        if self.world.network and world.network:
            return self.world.network.names == world.network.names
        return self.world.kinds.shape == world.kinds.shape and self.world.geometry == world.geometry


def record(
    world: Map,
    agent: Agent,
    step: float,
    budget: Budget,
    seed: int,
    progress: Progress,
    earlier: Recording | None = None,
    tick: int = 0,
) -> Recording:
    """Run and record a search, and seek to `step`. Seeking is done here as it is too slow for a frame on a large map.

    If the algorithm can, it repairs the `earlier` search, from where the agent stands at `tick` of that route.
    """
    algorithm = algorithm_of(agent.method)
    world = world.as_seen_by(agent)
    budget = progress.watching(budget)
    agent = aimed(agent, world, budget)
    memory = RepairMemory()
    walked = np.array([agent.start])
    if earlier and algorithm.repairs and earlier.agent.method == agent.method:
        memory = earlier.memory.copy()
        if (
            earlier.agent == agent
            and repairs_while_walking(agent)
            and _is_walkable(world, earlier.result.path[: tick + 1])
        ):
            walked = earlier.result.path[: tick + 1]
    start = world.geometry.cell_at(*walked[-1].tolist())
    try:
        result = find_route(world, start, agent.goal, as_watched(agent.method), budget, True, seed, memory, agent)
    except SearchFault as fault:  # what a plug-in did before it went wrong can still be stepped
        result = fault.result
    POOL.release_after(result.expanded)
    if result.trace is None:
        raise WayscopeError(result.reason or f"{result.algorithm} recorded nothing to show")
    replay, optimum, fresh_expanded = Replay(result.trace), result.cost, None
    replay.go_to_step(int(min(step, result.trace.steps)))
    is_cheapest = result.optimal and algorithm.minimises_cost and not algorithm.any_angle
    if memory.was_used or (result.status == "found" and not is_cheapest):
        fresh = least_cost(world, start, agent.goal, budget)
        POOL.release_after(fresh.expanded)
        optimum, fresh_expanded = fresh.cost, fresh.expanded if memory.was_used else None
    if len(walked) > 1 and result.status == "found":
        path = np.vstack([walked, result.path[1:]])
        result = replace(result, path=path, waypoints=path, optimal=False, **vars(score(world, path)))
        optimum = None
    return Recording(world, agent, result, replay, optimum, memory, fresh_expanded, len(walked) - 1)


def repairs_while_walking(agent: Agent) -> bool:
    """Whether an edit during the walk starts a repair. Under fog it does not, as the whole walk is already recorded."""
    return algorithm_of(agent.method).follows_agent and not agent.method.params.get(SIGHT.name)


def _is_walkable(world: Map, path: Ints) -> bool:
    try:
        return bool(len(path) and score(world, path))
    except WayscopeError:
        return False


Writer = Callable[[BinaryIO, Callable[[int], None]], list[str]]

STEPS = Format(
    name="steps",
    title="worked exercise",
    summary="The search as a table of its steps, for a spreadsheet",
    extensions=(),
    writes=(".csv",),
)


def handouts_of(recording: Recording) -> list[Handout]:
    world, agent, result, trace = recording.world, recording.agent, recording.result, recording.replay.trace
    writers: dict[Format, Writer] = {
        STEPS: lambda file, note: write_steps(file, trace, note),
        POSTHOC: lambda file, note: write_posthoc(file, world, (agent.start, agent.goal), result, trace, note),
    }
    return [
        Handout(entry, partial(write_handout, writer))
        for entry, writer in writers.items()
        if entry is STEPS or not world.network
    ]


def write_handout(writer: Writer, path: Path, progress: Progress) -> tuple[str, ...]:
    def note(done: int) -> None:
        progress.done = done
        if progress.cancel.is_set():
            raise WayscopeError("the export was cancelled")

    with drafting(path) as file:
        notes = writer(file, note)
        note(progress.done)
    return tuple(notes)
