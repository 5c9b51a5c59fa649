"""Corridor reasoning (Li et al. 2020).

Two agents that meet head-on in a corridor cannot pass. So one of them reaches its exit only after the other has come
through, or by another way. Splitting on single cells would find that delay a tick at a time. The argument counts
ticks, so it holds whatever the moves cost.
"""

from collections.abc import Sequence

from wayscope.agents.conflict_search.constraints import Ban
from wayscope.agents.conflict_search.router import Leg, Router
from wayscope.agents.graph import NOWHERE, Graph
from wayscope.search.lattice import MOST_MOVES

WORK_A_CELL = 20


def delays(router: Router, legs: Sequence[Leg], tick: int) -> list[list[Ban]] | None:
    """A ban on its exit for each of two legs that meet at `tick`, if they pass through a corridor in opposite ways."""
    agents, routes = [leg.constraints.agent for leg in legs], [leg.route.tolist() for leg in legs]
    views = [router.views[agent] for agent in agents]
    corridor = _corridor(router.graph, views, routes[0][tick]) or _corridor(router.graph, views, routes[0][tick - 1])
    if not corridor or any(route[0] in corridor[1:-1] for route in routes):
        return None
    ends = corridor[0], corridor[-1]
    router.spend(WORK_A_CELL * len(corridor))
    for exits in (ends, ends[::-1]):
        if all(end in route[tick:] for end, route in zip(exits, routes, strict=True)):
            soonest = [router.fewest_ticks(agent, end, NOWHERE) for agent, end in zip(agents, exits, strict=True)]
            bans = []
            for agent, end, route, others_soonest in zip(agents, exits, routes, soonest[::-1], strict=True):
                last = min(others_soonest + len(corridor) - 1, router.fewest_ticks(agent, end, corridor[1]) - 1)
                if route.index(end) <= last:
                    bans.append([Ban(end, 0, last)])
            if len(bans) == len(legs):
                return bans
    return None


def _corridor(graph: Graph, views: Sequence[int], cell: int) -> list[int]:
    """The run of cells with two neighbours that holds `cell`, and one more at each end. Empty if there is none."""
    arms = []
    for ahead in _two_neighbours(graph, views, cell):
        arm = [cell, ahead]
        while arm[-1] != cell and (both := _two_neighbours(graph, views, arm[-1])):
            arm.append(sum(both) - arm[-2])
        arms.append(arm)
    return arms[0][::-1] + arms[1][1:] if arms and arms[0][-1] != arms[1][-1] else []


def _two_neighbours(graph: Graph, views: Sequence[int], cell: int) -> list[int]:
    """Empty unless it has exactly two, and the same two for both agents."""
    moves, others = (int(graph.moves_of(view, cell)) for view in views)
    if moves != others or moves.bit_count() != 2:
        return []
    return [int(graph.neighbour(cell, move)) for move in range(MOST_MOVES) if moves >> move & 1]
