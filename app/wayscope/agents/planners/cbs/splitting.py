"""Choosing a conflict, and splitting it into two branches of which every conflict-free plan obeys at least one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wayscope.agents.context import Route
from wayscope.agents.graph import NOWHERE, AgentGraph
from wayscope.agents.planners.cbs.constraints import ANYWHERE, NEVER, AgentConstraints, Constraint
from wayscope.agents.planners.cbs.low_level_solver import AgentPath, Conflict, LowLevelSolver
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.space import edges_from

# Corridor reasoning (Li et al. 2020).
#
# Two agents that meet head-on in a corridor cannot pass. So one of them reaches its exit only after the other has come
# through, or by another way. Splitting on single cells would find that delay a tick at a time. The argument counts
# ticks, so it holds whatever the moves cost.

WORK_A_CELL = 20


def delays(low_level: LowLevelSolver, paths: Sequence[AgentPath], tick: int) -> list[list[Constraint]] | None:
    """For two paths that meet head-on in a corridor at `tick`, a constraint on the exit of each."""
    agents, routes = [path.constraints.agent for path in paths], [path.route.tolist() for path in paths]
    views = [low_level.views[agent] for agent in agents]
    corridor = _corridor(low_level.graph, views, routes[0][tick]) or _corridor(
        low_level.graph, views, routes[0][tick - 1]
    )
    if not corridor or any(route[0] in corridor[1:-1] for route in routes):
        return None
    ends = corridor[0], corridor[-1]
    low_level.spend(WORK_A_CELL * len(corridor))
    for exits in (ends, ends[::-1]):
        if all(end in route[tick:] for end, route in zip(exits, routes, strict=True)):
            soonest = [low_level.fewest_ticks(agent, end, NOWHERE) for agent, end in zip(agents, exits, strict=True)]
            forbidden = []
            for agent, end, route, others_soonest in zip(agents, exits, routes, soonest[::-1], strict=True):
                last = min(others_soonest + len(corridor) - 1, low_level.fewest_ticks(agent, end, corridor[1]) - 1)
                if route.index(end) <= last:
                    forbidden.append([Constraint(end, 0, last)])
            if len(forbidden) == len(paths):
                return forbidden
    return None


def _corridor(graph: AgentGraph, views: Sequence[int], cell: int) -> list[int]:
    """The run of cells with two neighbours that holds `cell`, and one more at each end. Empty if there is none."""
    arms = []
    for ahead in _two_neighbours(graph, views, cell):
        arm = [cell, ahead]
        while arm[-1] != cell and (both := _two_neighbours(graph, views, arm[-1])):
            arm.append(sum(both) - arm[-2])
        arms.append(arm)
    return arms[0][::-1] + arms[1][1:] if arms and arms[0][-1] != arms[1][-1] else []


def _two_neighbours(graph: AgentGraph, views: Sequence[int], cell: int) -> list[int]:
    """Empty unless it has exactly two, which are the same both ways and for both agents."""
    if graph.edge_count(views[0], cell) != 2:
        return []
    first, *others = (
        [state for state, _ in edges_from(graph.space_for(view), cell, backward)]
        for view in dict.fromkeys(views)
        for backward in (False, True)
    )
    return first if first[0] != first[1] and all(sorted(one) == sorted(first) for one in others) else []


# Rectangle reasoning (Li et al. 2019), for square cells and four moves.
#
# Two agents that cross a rectangle in step, one from side to side and one from top to bottom, meet somewhere in it
# whichever routes they take. So one of them must not reach its far side on time. Splitting on single cells would try
# every pair of routes. The argument counts ticks, so it holds whatever the moves cost.


def barriers(world: Map, first: Route, second: Route, tick: int) -> tuple[list[Constraint], list[Constraint]] | None:
    """The far side for each of two routes that meet at `tick`, if both have come straight from their starts."""
    if not world.has_grid or world.moves != 4 or world.layout is not None or world.level.portals:
        return None
    meeting = world.cell(first[tick])
    offsets = [np.subtract(meeting, world.cell(route[0])) for route in (first, second)]
    if any(abs(x) + abs(y) != tick for x, y in offsets) or (offsets[0] * offsets[1] < 0).any():
        return None
    heading = np.where(offsets[0] + offsets[1] < 0, -1, 1)
    runs = [_straight_run(world.cells(route) * heading) for route in (first, second)]  # mirrored, so x and y only grow
    near, far = np.maximum(runs[0][0], runs[1][0]), np.minimum(runs[0][-1], runs[1][-1])
    sides = []
    for run, other in (runs, runs[::-1]):
        along = int(run[0, 0] > other[0, 0])  # the axis on which it crosses the rectangle
        across = 1 - along
        if not ((run[:, along] == far[along]) & (run[:, across] <= far[across])).any():
            return None
        side = np.tile(far, (far[across] - near[across] + 1, 1))
        side[:, across] = np.arange(near[across], far[across] + 1)
        cells, ticks = (side * heading) @ (1, world.width), (side - run[0]).sum(axis=1)
        sides.append([Constraint(cell, due, due) for cell, due in zip(cells.tolist(), ticks.tolist(), strict=True)])
    return sides[0], sides[1]


def _straight_run(points: Ints) -> Ints:
    """The route up to its first wait or step back."""
    run: Ints = points[points.sum(axis=1) - points[0].sum() == np.arange(len(points))]
    return run


class Branch(NamedTuple):
    place: int  # of the path that breaks the new constraints, and needs another route
    constraints: AgentConstraints
    deadline: tuple[int, int] | None = None  # the place of another path, and the tick by which it must have arrived
    reasoning: str = ""  # corridor, rectangle or target, if it forbids more than the conflict itself


def choose_conflict(low_level: LowLevelSolver, paths: Sequence[AgentPath], conflicts: Sequence[Conflict]) -> Conflict:
    """Cardinal conflicts first: those that neither agent can avoid at no cost. Then those on a goal, then the early."""

    def rank(conflict: Conflict) -> tuple[int, bool, Conflict]:
        parked = _parked(low_level, paths, conflict)
        return -_cardinal_sides(low_level, paths, conflict, parked), parked is None, conflict

    return min(conflicts, key=rank)


def split(low_level: LowLevelSolver, paths: Sequence[AgentPath], conflict: Conflict) -> list[Branch]:
    tick, *places = conflict
    parked = _parked(low_level, paths, conflict)
    if parked is not None:
        return _split_on_goal(paths, tick, parked, sum(places) - parked)
    pair = [paths[place] for place in places]
    swaps_or_crosses = pair[0].route[tick] != pair[1].route[tick]
    forbidden: Sequence[list[Constraint]] | None = delays(low_level, pair, tick)
    reasoning = "corridor"
    if not forbidden and not swaps_or_crosses and _cardinal_sides(low_level, paths, conflict, parked) < 2:
        forbidden = barriers(low_level.context.instance.world, pair[0].route, pair[1].route, tick)
        reasoning = "rectangle"
    if not forbidden:
        return split_plainly(paths, conflict)
    return [
        Branch(place, paths[place].constraints.with_more(own), None, reasoning)
        for place, own in zip(places, forbidden, strict=True)
    ]


def split_plainly(paths: Sequence[AgentPath], conflict: Conflict) -> list[Branch]:
    """The split of the 2015 paper: each branch forbids one of the two its own part in the conflict."""
    tick, *places = conflict
    is_on_one_cell = _at(paths[places[0]], tick) == _at(paths[places[1]], tick)
    branches = []
    for place in places:
        origin = ANYWHERE if is_on_one_cell else _at(paths[place], tick - 1)
        constraint = Constraint(_at(paths[place], tick), tick, tick, origin)
        branches.append(Branch(place, paths[place].constraints.with_more([constraint])))
    return branches


def _split_on_goal(paths: Sequence[AgentPath], tick: int, parked: int, passer: int) -> list[Branch]:
    """Target reasoning: either the one arrives for good after this tick, or the other keeps off its goal from now."""
    keep_off = Constraint(int(paths[parked].route[-1]), tick, NEVER)
    return [
        Branch(parked, paths[parked].constraints._replace(earliest=tick + 1), None, "target"),
        Branch(passer, paths[passer].constraints.with_more([keep_off]), (parked, tick), "target"),
    ]


def _parked(low_level: LowLevelSolver, paths: Sequence[AgentPath], conflict: Conflict) -> int | None:
    """The one of the two that has arrived for good, if the other is on its goal."""
    tick, first, second = conflict
    for place, other in ((first, second), (second, first)):
        constraints, route, *_ = paths[place]
        if tick >= len(route) - 1 and not low_level.leaves[constraints.agent] and _at(paths[other], tick) == route[-1]:
            return place
    return None


def _at(path: AgentPath, tick: int) -> int:
    return int(path.route[min(tick, len(path.route) - 1)])


def _cardinal_sides(
    low_level: LowLevelSolver, paths: Sequence[AgentPath], conflict: Conflict, parked: int | None
) -> int:
    """For how many of the two it is certain that giving way costs more."""
    tick, first, second = conflict
    if parked is not None:
        own, passers = low_level.bottlenecks(paths[parked]), low_level.bottlenecks(paths[first + second - parked])
        return (len(own) - 1 <= tick) + (_at(paths[parked], tick) in passers[tick:])
    since = tick if paths[first].route[tick] == paths[second].route[tick] else tick - 1
    return sum(min(low_level.bottlenecks(paths[place])[since : tick + 1]) >= 0 for place in (first, second))
