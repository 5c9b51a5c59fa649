"""What is wrong with a given plan, in words that name the agent, the tick and the file's line."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from wayscope.agents.conflict_kinds import conflict_kind
from wayscope.agents.given import GivenPlan
from wayscope.agents.tracks import Tracks
from wayscope.base.errors import WayscopeError
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import score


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
    first, last = _cell(path[0]), _cell(path[-1])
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
    here, came_from = _cell(now[one]), _cell(before[one])
    line, other_line = (given.line_of(agent, min(tick, len(given.paths[agent]) - 1)) for agent in (one, other))
    pair = f"{called(world, given, one)} and {called(world, given, other)}"
    words = {
        "vertex": f"{pair} are both on {here}",
        "swap": f"{pair} swap {came_from} and {here}",
        "cross": f"{pair} cross between {came_from} and {here}",
    }[conflict_kind(tracks, tick, one, other)]
    see_also = f"; see line {other_line} too" * (other_line != line)
    return Fault("conflict", world.agents[one].name, tick, line, words + see_also)


def called(world: Map, given: GivenPlan, agent: int) -> str:
    """Its name, with the file's if that is another: EECBS counts from 0."""
    name, in_file = world.agents[agent].name, given.names[agent] if given.names else ""
    return f"'{name}'" + f" (the file's '{in_file}')" * (in_file not in ("", name))


def _wrong_step(world: Map, path: Ints, tick: int) -> tuple[str, int, str]:
    cell = _cell(path[tick])
    if not world.contains(cell):
        return "off_map", tick, f"is on {cell}, off the map, which is {world.width} x {world.height}"
    if not world.is_free(cell):
        return "wall", tick, f"is on {cell}, which is a wall"
    return "move", tick, f"goes from {_cell(path[tick - 1])} to {cell}, which is not a legal move"


def _can_be_walked(world: Map, path: Ints) -> bool:
    try:
        score(world, path)
    except WayscopeError:
        return False
    return True


def _cell(row: Ints) -> Cell:
    return int(row[0]), int(row[1])
