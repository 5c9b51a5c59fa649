"""Detours for agents that were blocked: A* round the agents in the way, with noise, and with the traffic's flow."""

from typing import NamedTuple

import numpy as np

from wayscope.agents.context import PlanningContext, Route
from wayscope.agents.distance_table import FAR
from wayscope.agents.graph import NO_EDGE, NOWHERE, AgentGraph, straight_line
from wayscope.agents.planners.lehmer import PRIME, roll, seeded_dice
from wayscope.base.compiled import helper, kernel, part, u, wide
from wayscope.search.best_first_task import BestFirstTask, exact_search
from wayscope.search.driver import FOUND, NEEDS_ROOM, PAUSED, SLICE
from wayscope.search.estimator import Estimator
from wayscope.search.heuristics.geometric import Distance
from wayscope.search.space.grid import NO_SUCH_MOVE
from wayscope.world.grid import Floats, Grid, Ints
from wayscope.world.space import ForwardSpace

# A direction map: for each cell, a vector that has learned which way agents move through it.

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
def cost_factor(graph: AgentGraph, flow: Flow, cell: int, entered: int) -> float:
    """From 1, with the flow of both cells, to 1 + weight, against it."""
    if flow.weight == 0:
        return 1.0
    move = graph.empty_grid.move_between(cell, entered)
    agreement = 0.0
    for axis in range(0 if move == NO_SUCH_MOVE else 2):  # a portal has no direction
        agreement += (flow.headings[u(cell), axis] + flow.headings[u(entered), axis]) * flow.directions[u(move), axis]
    return 1 + flow.weight * (2 - agreement) / 4


@kernel
def learn(graph: AgentGraph, flow: Flow, cells: Ints, entered: Ints) -> None:
    """Each move turns the headings of the cell left and the cell entered toward its own direction."""
    for place in range(len(cells)):
        if cells[place] != NOWHERE and entered[place] != NOWHERE and cells[place] != entered[place]:
            move = graph.empty_grid.move_between(cells[place], entered[place])
            for cell in (cells[place], entered[place]):
                for axis in range(0 if move == NO_SUCH_MOVE else 2):
                    flow.headings[cell, axis] += LEARNING_RATE * (
                        flow.directions[move, axis] - flow.headings[cell, axis]
                    )


VACANT, PASSING, PARKED = range(3)
NUDGE = 1.001  # of routes that tie, try the one nearest the goal first


@part
class DetourSpace(NamedTuple):
    """An agent goes round those beside it and those parked. The rest will have moved by the time that it gets there."""

    state_count: int
    most_edges: int
    graph: AgentGraph
    own_view: int
    start: int
    goal: int
    occupancy: Ints  # for each cell, VACANT, PASSING or PARKED
    flow: Flow

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        kept = 0
        for edge in range(self.graph.space_for(self.own_view).successors(state, states, costs)):
            other = states[edge]
            if not self.is_barred(state, other):
                states[kept] = other
                costs[kept] = wide(costs[edge] * cost_factor(self.graph, self.flow, state, other))
                kept += 1
        return kept

    def is_barred(self, cell: int, other: int) -> bool:
        """A neighbour who is passing over the goal bars only the direct move onto it."""
        if self.occupancy[u(other)] != PASSING:
            return bool(self.occupancy[u(other)] == PARKED)
        if other == self.goal:
            return cell == self.start
        return self.graph.edge_cost(self.own_view, self.start, other) != NO_EDGE


@part
class NoisyDistance(NamedTuple):
    """Noise makes an agent that is stopped again and again try other routes."""

    distance: Distance
    start: int
    noise: float  # the most that is added
    dice: Ints

    def estimate(self, state: int) -> float:
        if state == self.start:
            return 0.0
        return float(wide(min(self.distance.estimate(state) + self.noise * roll(self.dice, PRIME) / PRIME, FAR)))

    def aimed_at(self, goal: int) -> "NoisyDistance":
        return NoisyDistance(self.distance.aimed_at(goal), self.start, self.noise, self.dice)


class Detours:
    """A* for one agent from where it stands, round the agents in its way."""

    def __init__(self, context: PlanningContext, flow: Flow) -> None:
        self.context = context
        self.flow = flow
        self.bytes_held = 17 * context.graph.cell_count + flow.headings.nbytes
        context.checkpoint(self.bytes_held)
        self.occupancy = np.zeros(context.graph.cell_count, np.int8)
        self.dice = seeded_dice(context.seed)

    def mark(self, cells: Ints, occupancy: int) -> None:
        self.occupancy[cells[cells != NOWHERE]] = occupancy

    def find(self, agent: int, start: int, noise: float) -> Route | None:
        """`noise` is in moves over the cheapest terrain."""
        graph, instance = self.context.graph, self.context.instance
        view, goal = int(instance.view_of[agent]), int(instance.goals[agent])
        if self.occupancy[goal] == PARKED:
            return None
        world = instance.views[view]
        move_cost = float(graph.move_costs[view, 0])
        distance = straight_line(world, goal, *graph.move_costs[view, :2].tolist())
        # Of routes that tie, a straight run goes before a zigzag.
        distance = distance._replace(scale=NUDGE * move_cost, diagonal=max(distance.diagonal, NUDGE))
        space = DetourSpace(graph.cell_count, graph.most_edges, graph, view, start, goal, self.occupancy, self.flow)
        heuristic = NoisyDistance(distance, start, noise * move_cost, self.dice)
        return cheapest_route(self.context, space, start, goal, heuristic, self.bytes_held)


def cheapest_route(
    context: PlanningContext, space: ForwardSpace, start: int, goal: int, heuristic: Estimator, bytes_held: int = 0
) -> Route | None:
    """A* within the limits of a planning."""
    task = BestFirstTask(exact_search(space, start, goal, heuristic), space)
    while True:
        done = task.work_done()
        stop = task.advance(SLICE)
        work = task.work_done() - done - (stop == FOUND)  # taking the goal is no work
        context.checkpoint(bytes_held + task.search.frontier.bytes_held(), work)
        if stop == NEEDS_ROOM:
            task.make_room()
        elif stop != PAUSED:
            return task.route().copy() if stop == FOUND else None
