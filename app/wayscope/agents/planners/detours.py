"""A* for one agent from where it stands, round the agents in its way, with noise and the traffic's flow if given."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.distance_table import FAR
from wayscope.agents.graph import NOWHERE, Graph
from wayscope.agents.planners.lehmer import PRIME, roll, seeded_dice
from wayscope.base.compiled import helper, kernel, lowest_bit, u, wide
from wayscope.search.heuristics.geometric import Distance, distance_to, tightest
from wayscope.search.open_lists.lazy_heap import LazyHeap, empty_heap
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Floats, Grid, Ints

# A direction map: for each cell, a vector that has learnt which way agents move through it.

LEARNING_RATE = 0.5


class Flow(NamedTuple):
    weight: float  # with 0 the flow costs nothing, and no headings are needed
    headings: Floats  # [cell]: (x, y), no longer than 1
    directions: Floats  # [move]: (x, y), of length 1


def blank_flow(grid: Grid, cells: int, weight: float) -> Flow:
    slant = np.exp(1j * np.pi / 3) if grid.kind == "hex" else 1j  # where the second axial coordinate points
    directions = np.array([q + r * slant for q, r in grid.steps])
    directions /= abs(directions)
    return Flow(float(weight), np.zeros((cells, 2)), np.column_stack([directions.real, directions.imag]))


@helper
def cost_factor(flow: Flow, cell: int, move: int, entered: int) -> float:
    """From 1, with the flow of both cells, to 1 + weight, against it."""
    if flow.weight == 0:
        return 1.0
    agreement = 0.0
    for axis in range(2):
        agreement += (flow.headings[u(cell), axis] + flow.headings[u(entered), axis]) * flow.directions[u(move), axis]
    return 1 + flow.weight * (2 - agreement) / 4


@kernel
def learn(graph: Graph, flow: Flow, views: Ints, cells: Ints, entered: Ints) -> None:
    """Each move turns the headings of the cell left and the cell entered toward its own direction."""
    for place in range(len(cells)):
        move = NOWHERE if cells[place] == NOWHERE else graph.move_between(views[place], cells[place], entered[place])
        if move != NOWHERE:
            for cell in (cells[place], entered[place]):
                for axis in range(2):
                    flow.headings[cell, axis] += LEARNING_RATE * (
                        flow.directions[move, axis] - flow.headings[cell, axis]
                    )


# A* for one agent from where it stands, round the agents in its way, with noise and the traffic's flow if given.

VACANT, PASSING, PARKED = range(3)
SLICE = 20_000
CLOSED = -1  # as a cost, so that nothing improves on it
NUDGE = 1.001  # of routes that tie, try the one nearest the goal first


class DetourArrays(NamedTuple):
    width: int
    occupancy: Ints  # for each cell, VACANT, PASSING or PARKED
    stamps: Ints  # for each cell, the last search that met it. Its cost and parent are that search's
    costs: Ints
    parents: Ints
    dice: Ints


class Detour(NamedTuple):
    stamp: int
    view_number: int
    start: int
    goal: int
    distance: Distance
    noise: float  # the most that is added to an estimate


class Detours:
    """An agent goes round those beside it and those parked. The rest will have moved by the time that it gets there."""

    def __init__(self, context: PlanningContext, flow: Flow) -> None:
        self.context, self.flow, self.heap, self.searches = context, flow, empty_heap(), 0
        cells = len(context.graph.kinds)
        self.bytes_held = 17 * cells + flow.headings.nbytes
        context.checkpoint(self.bytes_held)
        self.space = DetourArrays(
            context.instance.world.width,
            occupancy=np.zeros(cells, np.int8),
            stamps=np.zeros(cells, np.int32),
            costs=np.empty(cells, np.int64),
            parents=np.empty(cells, np.int32),
            dice=seeded_dice(context.seed),
        )

    def mark(self, cells: Ints, occupancy: int) -> None:
        self.space.occupancy[cells[cells != NOWHERE]] = occupancy

    def find(self, agent: int, start: int, noise: float) -> Route | None:
        """`noise` is in steps over the cheapest terrain."""
        graph, instance = self.context.graph, self.context.instance
        world, goal = instance.world_of(agent), int(instance.goals[agent])
        if self.space.occupancy[goal] == PARKED:
            return None
        step = float(world.cost_range[0] * graph.wait_cost)
        distance = distance_to(world.cell(goal), tightest(world.geometry), world.geometry, NUDGE * step)
        distance = distance._replace(diagonal=max(distance.diagonal, NUDGE))  # a straight run goes before a zigzag
        self.searches += 1
        trip = Detour(self.searches, int(instance.view_of[agent]), start, goal, distance, noise * step)
        self.space.stamps[start], self.space.costs[start] = trip.stamp, 0
        self.heap.size[0] = 0
        self.heap.push((0, start))
        while not self.heap.is_empty():
            if not self.heap.has_room(MOST_MOVES):
                self.heap = self.heap.grown()
            steps, expanded = _search(graph, self.flow, self.space, self.heap, trip)
            self.context.checkpoint(self.bytes_held + self.heap.bytes_held(), work=expanded)
            if steps != NOWHERE:
                route = np.empty(steps + 1, np.int64)
                _trace_back(self.space.parents, goal, route)
                return route
        return None


@kernel
def _search(graph: Graph, flow: Flow, space: DetourArrays, heap: LazyHeap, trip: Detour) -> tuple[int, int]:
    """Gives the number of steps to the goal, or NOWHERE if it has not been reached yet, and the cells expanded."""
    expanded = 0
    while expanded < SLICE and not heap.is_empty() and heap.has_room(MOST_MOVES):
        cell = heap.pop()
        if cell == trip.goal:
            steps = 0
            while cell != trip.start:
                cell, steps = wide(space.parents[u(cell)]), steps + 1
            return steps, expanded
        cost, space.costs[u(cell)] = space.costs[u(cell)], CLOSED
        moves = 0 if cost == CLOSED else graph.moves_of(trip.view_number, cell)
        expanded += cost != CLOSED
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            other = graph.neighbour(cell, move)
            further = cost + int(graph.move_cost(trip.view_number, move, other) * cost_factor(flow, cell, move, other))
            is_better = space.stamps[u(other)] != trip.stamp or further < space.costs[u(other)]
            if is_better and not _is_barred(graph, space, trip, cell, other):
                space.stamps[u(other)], space.costs[u(other)], space.parents[u(other)] = trip.stamp, further, cell
                y, x = divmod(other, space.width)
                estimate = trip.distance.estimate(x, y) + trip.noise * roll(space.dice, PRIME) / PRIME
                heap.push((further + int(min(estimate, FAR)), other))
    return NOWHERE, expanded


@helper
def _is_barred(graph: Graph, space: DetourArrays, trip: Detour, cell: int, other: int) -> bool:
    """A neighbour who is passing over the goal bars only the direct step onto it."""
    if space.occupancy[u(other)] != PASSING:
        return bool(space.occupancy[u(other)] == PARKED)
    if other == trip.goal:
        return cell == trip.start
    return graph.move_between(trip.view_number, trip.start, other) != NOWHERE


@kernel
def _trace_back(parents: Ints, cell: int, route: Route) -> None:
    for place in range(len(route) - 1, -1, -1):
        route[place] = cell
        cell = wide(parents[cell])
