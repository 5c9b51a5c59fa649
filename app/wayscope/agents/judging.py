"""Checks and scores a given plan, with the validator and the scorer that judge our own planners."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from wayscope.agents.crew import Flags, leavers, priority_order
from wayscope.agents.faults import Fault, called, conflict_fault, route_faults
from wayscope.agents.given import GivenPlan
from wayscope.agents.plan import AgentPlan, Log, Plan, totals
from wayscope.agents.schemes import COOPERATIVE
from wayscope.agents.tracks import Tracks
from wayscope.agents.validator import find_conflicts
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.world.agent import Agent
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.scorer import score, trap_hit_ticks

MOST_FAULTS = 100
SWAPPED = "x and y look swapped: with the two numbers of each cell exchanged, the plan fits far better"
MAY_LEAVE = "there is no conflict if agents leave the map at their goals (at_goal: leave)"

Found = list[tuple[str, int, str]]  # what `route_faults` gives for one agent


@dataclass(frozen=True, eq=False)
class ImportedPlan(Plan):
    file: Path
    faults: tuple[Fault, ...]  # the first MOST_FAULTS: those of routes, and then conflicts by tick
    hint: str | None

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"file": str(self.file), "faults": [asdict(fault) for fault in self.faults]}


def judge_plan(world: Map, given: GivenPlan) -> ImportedPlan:
    """The plan's paths are those of the map's agents, in order. Its status is solved or invalid."""
    cast = given.cast_on(world)
    found, places = _faults_of_routes(cast, given), np.argsort(priority_order(cast)).tolist()
    paths = [*given.paths, *[None] * len(cast.agents)]
    agents = tuple(
        _agent_plan(cast, agent, paths[at], places[at] + 1, at < len(found) and not found[at])
        for at, agent in enumerate(cast.agents)
    )
    # One with no route, or whose route runs off the map, is in nobody's way.
    absent = np.array([path is None or not _on_map(cast, path).all() for path in paths[: len(agents)]])
    arrived, shown = np.array([agent.arrived for agent in agents]), [agent.path for agent in agents]
    tracks = Tracks(shown, absent | (leavers(cast.agents, cast.at_goal or "auto") & arrived))
    conflicts = find_conflicts(cast.geometry, tracks)
    meetings = (row for row in conflicts.listed[:MOST_FAULTS].tolist() if max(row[1:]) < len(given.paths))
    every_fault = chain(_named(cast, given, found), (conflict_fault(cast, given, tracks, *row) for row in meetings))
    faults, hint = tuple(islice(every_fault, MOST_FAULTS)), None
    if any(found):
        hint = SWAPPED if _looks_swapped(world, given, found) else None
    elif conflicts.count and not find_conflicts(cast.geometry, Tracks(shown, arrived)).count:
        hint = MAY_LEAVE
    status, reason = ("invalid", "; ".join(filter(None, (str(faults[0]), hint)))) if faults else ("solved", None)
    log = Log(cast, tracks, np.empty((0, 3), np.int64), conflicts.listed, np.empty(0, np.int64))
    figures = *totals(agents), conflicts.count, 0, 0.0
    return ImportedPlan(status, reason, COOPERATIVE.name, "imported", *figures, agents, log, given.file, faults, hint)


def editable_cast(world: Map, given: GivenPlan) -> Map:
    """As `GivenPlan.cast_on`, for a map that may be saved, and so can have no agent in a wall."""
    cast = given.cast_on(world)
    try:
        cast.check_agents()
    except WayscopeError:
        raise WayscopeError(f"{given.file} does not fit this map: {judge_plan(world, given).reason}") from None
    return cast


def _faults_of_routes(world: Map, given: GivenPlan) -> list[Found]:
    return [
        list(route_faults(world.as_seen_by(agent), path, agent.start, agent.goal))
        for agent, path in zip(world.agents, given.paths, strict=False)
    ]


def _named(world: Map, given: GivenPlan, found: list[Found]) -> Iterator[Fault]:
    has, needs = len(given.paths), len(world.agents)
    if has != needs:
        words = f"the plan is for {counted(has, 'agent')}, and there {'is' if needs == 1 else 'are'} {needs:,}"
        yield Fault("agents", None, None, None, words + f": --agents {has} takes only the first" * (has < needs))
    for agent, faults in enumerate(found):
        for kind, tick, words in faults:
            message = f"{called(world, given, agent)} {words}"
            yield Fault(kind, world.agents[agent].name, tick, given.line_of(agent, tick), message)


def _looks_swapped(world: Map, given: GivenPlan, found: list[Found]) -> bool:
    swapped = given.transposed()
    return 4 * sum(map(len, _faults_of_routes(swapped.cast_on(world), swapped))) < sum(map(len, found))


def _agent_plan(world: Map, agent: Agent, path: Ints | None, priority: int, is_right: bool) -> AgentPlan:
    """A wrong route has no cost. It is kept for as long as it is on the map, so that it can be watched."""
    if path is not None:
        path = path[np.logical_and.accumulate(_on_map(world, path))]
    if path is None or not len(path):
        path = np.array([agent.start])
    moves = (path[1:] != path[:-1]).any(axis=1)
    if is_right:  # waits on the goal after the last move are not paid for
        path = path[: np.flatnonzero(moves).max(initial=-1) + 2]
    steps, cost = (len(path) - 1, score(world.as_seen_by(agent), path).cost) if is_right else (None, None)
    waits = len(path) - 1 - int(moves.sum())
    return AgentPlan(agent.name, priority, is_right, path, steps, cost, waits, 0, len(trap_hit_ticks(world, path)))


def _on_map(world: Map, path: Ints) -> Flags:
    return np.asarray(((path >= 0) & (path < (world.width, world.height))).all(axis=1))
