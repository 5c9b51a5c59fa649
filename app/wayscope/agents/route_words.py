"""What the planners' narrations say of routes: how two of them conflict, and what one costs."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.instance import Instance
from wayscope.agents.planning_trace import CellMark, Route
from wayscope.base.prose import counted
from wayscope.world.scorer import score


class Meeting(NamedTuple):
    words: str  # such as "a swap conflict between (1, 0) and (2, 0) at tick 3"
    mark: CellMark


def meeting_of(instance: Instance, route: Route, other: Route, tick: int) -> Meeting:
    """Both routes begin at tick 0, and they conflict at `tick`."""
    cell, origin, others_cell, others_origin = (cell_at(one, at) for one in (route, other) for at in (tick, tick - 1))
    here, there = instance.world.cell(cell), instance.world.cell(origin)
    if cell == others_cell:
        return Meeting(f"a vertex conflict on {here} at tick {tick:,}", CellMark(cell, None, "x", None))
    kind = "swap" if cell == others_origin else "crossing"
    return Meeting(f"a {kind} conflict between {there} and {here} at tick {tick:,}", CellMark(cell, origin, "x", None))


def detour_words(route: Route, alone: Route) -> str:
    """How a route differs from the one that the agent would take alone, such as "turns aside and waits 1 tick"."""
    (cells, waits), (cells_alone, waits_alone) = _without_waits(route), _without_waits(alone)
    deeds = [] if np.array_equal(cells, cells_alone[: len(cells)]) else ["turns aside"]
    if waits > waits_alone:
        deeds.append(f"waits {counted(waits - waits_alone, 'tick')}")
    return " and ".join(deeds) or "waits elsewhere"


def _without_waits(route: Route) -> tuple[Route, int]:
    cells = route[np.append(True, route[1:] != route[:-1])]
    return cells, len(route) - len(cells)


def cell_at(route: Route, tick: int) -> int:
    return int(route[min(tick, len(route) - 1)])


def weighted_cost_of(instance: Instance, agent: int, route: Route) -> float:
    return score(instance.world_of(agent), instance.world.cells(instance.until_arrival(agent, route))).weighted_cost
