"""Checks and scores a given plan, with the validator and the scorer that judge our own planners."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from wayscope.agents.instance import Flags, leavers, priority_order
from wayscope.agents.plan import AgentPlan, Log, Plan, Tracks, agent_plan, totals
from wayscope.agents.schemes import COOPERATIVE
from wayscope.agents.validator import conflict_kind, find_conflicts
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.world.agent import Agent, default_name
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import Score, score, trap_hit_ticks

# A plan as another solver's file gives it, before anything in it has been checked.


@dataclass(frozen=True, eq=False)
class GivenPlan:
    file: Path
    paths: Sequence[Ints]  # each (n, 2): one (x, y) a tick, from tick 0
    line_of: Callable[[int, int], int]  # the file's line for an agent and a tick of its path
    names: Sequence[str] = ()  # if the file has any
    goals: Ints | None = None  # if the file states them
    at_goal: str | None = None  # if its format has a rule

    def transposed(self) -> "GivenPlan":
        goals = None if self.goals is None else self.goals[:, ::-1]
        return replace(self, paths=[path[:, ::-1] for path in self.paths], goals=goals)

    def cast_on(self, world: Map) -> Map:
        """A map that has no agents gets the plan's. An end that is off the map is put on its edge."""
        if world.is_live:
            raise WayscopeError("an imported plan is checked against fixed goals, and this map has patrols or chases")
        if any(agent.other_goals for agent in world.agents):  # each may end on any of its goals
            last_cells = dict(enumerate(_cell(world, path[-1]) for path in self.paths))
            chosen = (
                replace(agent, goal=last_cells[place], other_goals=())
                if last_cells.get(place) in agent.goals
                else agent
                for place, agent in enumerate(world.agents)
            )
            return world.changed(agents=tuple(chosen))
        if world.agents:
            return world
        goals = [path[-1] for path in self.paths] if self.goals is None else list(self.goals)
        ends = np.clip([[path[0] for path in self.paths], goals], 0, (world.width - 1, world.height - 1)).tolist()
        can_name = len(set(filter(None, self.names))) == len(self.paths)
        agents = (
            Agent(self.names[place] if can_name else default_name(place + 1), tuple(start), tuple(goal))
            for place, (start, goal) in enumerate(zip(*ends, strict=True))
        )
        return world.changed(agents=tuple(agents), at_goal=world.settings.at_goal or self.at_goal)


# What is wrong with a given plan, in words that name the agent, the tick and the file's line.


@dataclass(frozen=True)
class Fault:
    kind: str  # agents, start, off_map, wall, move, goal or conflict
    agent: str | None
    tick: int | None
    line: int | None
    message: str

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}, tick {self.tick}: {self.message}"


def route_faults(world: Map, path: Ints, start: Cell, goal: Cell) -> Iterator[tuple[str, int, str]]:
    """The kind, tick and words of a wrong start, the first wrong step, and a wrong end."""
    first, last = _cell(world, path[0]), _cell(world, path[-1])
    if not world.is_free(first):
        yield _wrong_step(world, path, 0)
    else:
        if first != start:
            yield "start", 0, f"begins on {first}, and its start is {start}"
        if not _can_be_walked(world, path):
            tick = bisect_left(range(len(path)), True, key=lambda end: not _can_be_walked(world, path[: end + 1]))
            yield _wrong_step(world, path, tick)
    if last != goal and world.contains(last):
        yield "goal", len(path) - 1, f"ends on {last}, and its goal is {goal}"


def conflict_fault(world: Map, given: GivenPlan, tracks: Tracks, tick: int, one: int, other: int) -> Fault:
    if tick > tracks.last_ticks[one]:  # the one that is still under way has the line to look at
        one, other = other, one
    now, before = tracks.cells_at(tick), tracks.cells_at(tick - 1)
    here, came_from = _cell(world, now[one]), _cell(world, before[one])
    line, other_line = (given.line_of(agent, min(tick, len(given.paths[agent]) - 1)) for agent in (one, other))
    pair = f"{called(world, given, one)} and {called(world, given, other)}"
    words = {
        "vertex": f"{pair} are both on {here}",
        "swap": f"{pair} swap {came_from} and {here}",
        "cross": f"{pair} cross between {came_from} and {here}",
        "overlap": f"{pair} cover the same cell, from {here} and {_cell(world, now[other])}",
    }[conflict_kind(world, tracks, tick, one, other)]
    see_also = f"; see line {other_line} too" * (other_line != line)
    return Fault("conflict", world.agents[one].name, tick, line, words + see_also)


def called(world: Map, given: GivenPlan, agent: int) -> str:
    """Its name, with the file's if that is another: EECBS counts from 0."""
    name, in_file = world.agents[agent].name, given.names[agent] if given.names else ""
    return f"'{name}'" + f" (the file's '{in_file}')" * (in_file not in ("", name))


def _wrong_step(world: Map, path: Ints, tick: int) -> tuple[str, int, str]:
    cell = _cell(world, path[tick])
    if not world.contains(cell):
        return "off_map", tick, f"is on {cell}, off the map, which is {world.width} x {world.height}"
    if not world.is_free(cell):
        return "wall", tick, f"is on {cell}, which is a wall"
    return "move", tick, f"goes from {_cell(world, path[tick - 1])} to {cell}, which is not a legal move"


def _can_be_walked(world: Map, path: Ints) -> bool:
    try:
        score(world, path)
    except WayscopeError:
        return False
    return True


def _cell(world: Map, row: Ints) -> Cell:
    return world.geometry.cell_at(int(row[0]), int(row[1]))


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
    world.check_is_grid("a plan from a file")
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
    tracks = Tracks(shown, absent | (leavers(cast.agents, cast.settings.at_goal or "auto") & arrived))
    conflicts = find_conflicts(cast, tracks)
    meetings = (row for row in conflicts.listed[:MOST_FAULTS].tolist() if max(row[1:]) < len(given.paths))
    every_fault = chain(_named(cast, given, found), (conflict_fault(cast, given, tracks, *row) for row in meetings))
    faults, hint = tuple(islice(every_fault, MOST_FAULTS)), None
    if any(found):
        hint = SWAPPED if _looks_swapped(world, given, found) else None
    elif conflicts.count and not find_conflicts(cast, Tracks(shown, arrived)).count:
        hint = MAY_LEAVE
    status, reason = ("invalid", "; ".join(filter(None, (str(faults[0]), hint)))) if faults else ("solved", None)
    log = Log(cast, tracks, np.empty((0, 3), np.int64), conflicts.listed, np.empty(0, np.int64))
    figures = *totals(agents), conflicts.count, 0, 0.0
    return ImportedPlan(status, reason, COOPERATIVE.name, "imported", *figures, agents, log, given.file, faults, hint)


def editable_cast(world: Map, given: GivenPlan) -> Map:
    """As `GivenPlan.cast_on`, for a map that may be saved, and so can have no agent in a wall."""
    world.check_is_grid("a plan from a file")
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
    seen = world.as_seen_by(agent)
    scored = score(seen, path) if is_right else Score(0.0, 0, len(trap_hit_ticks(world, path)), {}, 0.0, 0.0)
    return agent_plan(agent.name, priority, is_right, path, 0, scored)


def _on_map(world: Map, path: Ints) -> Flags:
    return np.asarray(((path >= 0) & (path < (world.width, world.height))).all(axis=1))
