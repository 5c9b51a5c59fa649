"""Fields: the least cost between some cells and every other cell, from one sweep of Dijkstra's algorithm."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from wayscope.base.compiled import kernel, read_only, u, wide
from wayscope.base.errors import WayscopeError
from wayscope.search.algorithms.dijkstra import NARRATION
from wayscope.search.best_first import NO_PARENT, NO_STATE
from wayscope.search.best_first_task import BestFirstTask, search_for
from wayscope.search.driver import EXHAUSTED, GAVE_UP, PAUSED, Budget, Task, drive
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.bucket_ring import ring_for
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import SearchProblem
from wayscope.search.space.grid import coordinates_of
from wayscope.search.space.level import space_of
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import costs_of, sweep_from
from wayscope.search.trace.trace import Trace
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import ForwardSpace, Space, edge_arrays

SAME_COST = 1 + 1e-12  # sums that differ only by rounding


@dataclass(frozen=True, eq=False)
class FlowField:
    """For every cell, the least cost to the nearest goal, and the move that begins such a route."""

    cost: Floats = field(repr=False)  # [y, x]; inf where there is no route
    next: Ints = field(repr=False)  # [y, x] is the (x, y) to step to; or the cell itself, on a goal or with no route
    world: Map  # not public

    def route(self, cell: object) -> Ints:
        """An (n, 2) array from `cell` to its goal. It is empty if there is no route."""
        x, y = self.world.cell_on_map(cell, "the cell")
        cells = [(x, y)] if self.cost[y, x] < math.inf else []
        while cells and self.cost[y, x] > 0:
            x, y = self.next[y, x].tolist()
            cells.append((x, y))
        return np.array(cells, np.int64).reshape(-1, 2)


def flow_field_to(world: Map, goals: list[Cell], budget: Budget) -> FlowField:
    space = space_of(world)
    sweep = _sweep(world, reversed_space(space), goals)
    _finish(sweep, budget)
    cost, onward = np.empty(space.state_count), np.empty((space.state_count, 2), np.int32)
    nodes, closed_stamp = sweep.search.nodes, sweep.search.open_stamp + 1
    _point_downhill(space, nodes, closed_stamp, world.width, cost, onward, *edge_arrays(space.most_edges))
    shape = world.kinds.shape
    return FlowField(read_only(cost.reshape(shape)), read_only(onward.reshape(*shape, 2)), world)


def costs_from(world: Map, start: Cell, most: float, budget: Budget) -> Floats:
    """[y, x], with inf for the cells that cost more than `most`. The sweep goes no further than it must."""
    sweep = _sweep(world, space_of(world), [start])
    # The ring's buckets are in no order, so one must be wholly past `most`.
    _finish(sweep if most == math.inf else SweepWithin(sweep, most * SAME_COST + world.ground.move_costs[0]), budget)
    costs = costs_of(sweep).reshape(world.kinds.shape)
    costs[costs > most * SAME_COST] = math.inf
    return costs


def _sweep(world: Map, space: ForwardSpace, sources: list[Cell]) -> BestFirstTask:
    numbers = np.unique([world.number(cell) for cell in sources])
    return sweep_from(space, numbers, ring_for(*world.ground.move_costs, numbers))


def _finish(task: Task, budget: Budget) -> None:
    if (ending := drive(task, budget)).stop == GAVE_UP:
        raise WayscopeError(f"the sweep was not finished: {ending.reason}")


class SweepWithin(BestFirstTask):
    """It ends once the next state to close costs more than `most`. Short slices keep it from going far past that."""

    def __init__(self, sweep: BestFirstTask, most: float) -> None:
        super().__init__(sweep.search, sweep.space)
        self.most = most

    def advance(self, max_expansions: int) -> int:
        stop = super().advance(min(max_expansions, self.work_done() // 4 + 64))
        if stop == PAUSED and self.search.nodes[self.search.frontier.peek()]["g"] > self.most:
            return EXHAUSTED
        return stop


@kernel(steps=lambda space, *_: 4 * space.state_count)
def _point_downhill(
    space: Space, nodes: Nodes, closed_stamp: int, width: int, cost: Floats, onward: Ints, states: Ints, costs: Floats
) -> None:
    """Each cell points along its first move that is on a best route, whatever the sweep's order was."""
    for cell in range(space.state_count):
        node, best = nodes[u(cell)], cell
        own = cost[u(cell)] = node["g"] if node["stamp"] == closed_stamp else math.inf
        if 0 < own < math.inf:
            best = wide(node["parent"])  # for a move so cheap that rounding hides it
            for edge in range(space.successors(cell, states, costs)):
                other = nodes[u(states[edge])]
                if (
                    (other["stamp"] == closed_stamp)
                    & (other["g"] < own)
                    & (other["g"] + costs[edge] <= own * SAME_COST)
                ):
                    best = states[edge]
                    break
        onward[u(cell), 0], onward[u(cell), 1] = coordinates_of(best, width)


# The same sweep as a recording, to step through.


def recorded_sweep(world: Map, sources: list[Cell], backward: bool, steps: int, budget: Budget) -> Trace:
    """Of its first `steps` expansions."""
    problem = SearchProblem(world, sources[0], sources[0], HEURISTICS["zero"], Supply(AUTO, {}, 0), {}, budget, True, 0)
    space = reversed_space(problem.space) if backward else problem.space
    search = search_for(problem, space.most_edges, problem.ranking(h_weight=0.0))
    task = CountedSweep(search._replace(start=NO_STATE, goal=NO_STATE), space, problem)
    task.steps = steps
    for source in dict.fromkeys(map(world.number, sources)):
        task.make_room()
        task.search.open(source, NO_PARENT, 0.0, 0.0)
    ending = drive(task, budget)
    trace = task.outcome(ending, BACKWARD_NARRATION if backward else FORWARD_NARRATION).trace
    assert trace
    return trace


class CountedSweep(BestFirstTask):
    steps = 0

    def advance(self, max_expansions: int) -> int:
        left = self.steps - self.work_done()
        return super().advance(min(max_expansions, left)) if left and self.search.recorder.on else EXHAUSTED


def _pseudocode(third: str, each: str, cost: str) -> tuple[str, ...]:
    lines = NARRATION.pseudocode
    return *lines[:2], f"    {third}", f"    for each {each}:", f"        new = g(n) + {cost}", *lines[5:]


FORWARD_NARRATION = replace(
    NARRATION, pseudocode=_pseudocode("if g(n) > range: stop", "neighbour m of n", "cost(n, m)")
)
BACKWARD_NARRATION = replace(
    NARRATION, pseudocode=_pseudocode("n's arrow points to its parent", "m with a move to n", "cost(m, n)")
)
