"""A search's h and the true cost that it estimates, for every cell of a map."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from wayscope.base.compiled import kernel
from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import WayscopeError
from wayscope.search.algorithms.astar import WEIGHT
from wayscope.search.config import ResolvedConfig, resolved_config
from wayscope.search.driver import EXHAUSTED, SLICE, Budget, Termination, Unfinished, interruption, over_memory
from wayscope.search.estimator import Estimator
from wayscope.search.goals import aimed
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.on_graphs import ROUNDING, heuristic_on
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.search.space.level import space_of
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import least_costs
from wayscope.world.agent import Agent
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.space import Space, edge_arrays

BYTES_FOR_A_CELL = 48  # the two tables, and what comparing them takes


@dataclass(frozen=True, eq=False)
class Estimates:
    world: Map  # as the agent sees it
    algorithm: Algorithm
    heuristic: Heuristic
    weight: float
    backward: bool  # the search runs from the goal, so h estimates the cost from the start
    end: Cell  # where both tables are 0
    h: Floats  # [y, x], times the weight
    true: Floats  # inf on walls, and where no route joins the cell to the end
    inconsistent_count: int  # of the edges along which h falls by more than they cost

    def inconsistent_edges(self, cells: Ints, most: int) -> Ints:
        """Up to `most` of those that leave these cells, as rows of (from, to)."""
        space, found = _space_toward_end(self.world, self.backward), np.empty((most, 2), np.int64)
        return found[: find_inconsistent(space, self.h.ravel(), cells, *edge_arrays(space.most_edges), found)]


def _space_toward_end(world: Map, backward: bool) -> Space:
    return reversed_space(space_of(world)) if backward else space_of(world)


@kernel(steps=lambda space, _, cells, *arrays: space.most_edges * len(cells))
def find_inconsistent(space: Space, h: Floats, cells: Ints, states: Ints, costs: Floats, found: Ints) -> int:
    """Count the edges from `cells` on which h(from) > cost + h(to), and list as many as `found` has room for."""
    count = 0
    for cell in cells:
        for edge in range(space.successors(cell, states, costs)):
            if h[cell] > (costs[edge] + h[states[edge]]) * ROUNDING:
                if count < len(found):
                    found[count, 0], found[count, 1] = cell, states[edge]
                count += 1
    return count


@kernel(steps=lambda _, table, *rows: table.size)
def fill_rows(estimator: Estimator, table: Floats, first: int, end: int) -> None:
    for y in range(first, end):
        for x in range(table.shape[1]):
            table[y, x] = estimator.estimate(y * table.shape[1] + x)


def estimates_for(world: Map, agent: Agent, budget: Budget, earlier: Estimates | None = None) -> Estimates:
    """Compute h and the true cost for every cell.

    The true costs are reused from `earlier` if they still hold. Raises `Unfinished` if the budget runs out.
    """
    world = world.as_seen_by(agent)
    agent = aimed(agent, world, budget)
    config = resolved_config(agent.method)
    began = work_clock()
    slices = count(1)

    def checkpoint() -> None:
        if reason := interruption(budget, began) or over_memory(BYTES_FOR_A_CELL * world.kinds.size, budget):
            raise reason

    def after_a_slice() -> None:
        checkpoint()
        if budget.on_progress:
            budget.on_progress(next(slices) * SLICE)

    checkpoint()
    heuristic = _as_prepared(world, agent, config, budget)
    backward = config.algorithm.follows_agent
    is_weighted = WEIGHT.name in config.params and not config.algorithm.plugin  # a plug-in's weight may differ
    end = agent.start if backward else agent.goal
    weight = float(config.params[WEIGHT.name] if is_weighted else 1)
    h = _table_of((heuristic.away_from if backward else heuristic.toward)(world, end), world, checkpoint)
    h *= weight
    if earlier and (earlier.end, earlier.backward) == (end, backward) and earlier.world.cache is world.cache:
        true = earlier.true
    else:
        space = _space_toward_end(world, not backward)
        true = least_costs(space, np.array([world.number(end)]), after_a_slice).reshape(world.kinds.shape)
    space, inconsistent = _space_toward_end(world, backward), 0
    for cells in np.array_split(np.arange(h.size), 1 + h.size // (10 * SLICE)):
        inconsistent += find_inconsistent(
            space, h.ravel(), cells, *edge_arrays(space.most_edges), np.empty((0, 2), np.int64)
        )
        checkpoint()
    return Estimates(world, config.algorithm, heuristic, weight, backward, end, h, true, inconsistent)


def _as_prepared(world: Map, agent: Agent, config: ResolvedConfig, budget: Budget) -> Heuristic:
    """The heuristic as the search would receive it.

    ALT picks its landmarks only when it runs a search, so this runs a dummy algorithm that records its heuristic.
    """
    algorithm = config.algorithm
    handed = list[Heuristic]()
    if refusal := config.refusal or config.heuristic.refusal(world):
        raise WayscopeError(refusal)
    if algorithm.any_angle and config.heuristic.is_automatic and not algorithm.hierarchical:
        return HEURISTICS["euclidean"]

    def note(problem: SearchProblem) -> SearchOutcome:
        handed.append(problem.heuristic)
        return SearchOutcome(Termination(EXHAUSTED, "", 0.0), np.empty(0, np.int64), 0, 0, 0, None)

    ends = world.free_cell(agent.start, "the start"), world.free_cell(agent.goal, "the goal")
    lists = Supply(config.open_list, config.params, 0)
    heuristic = heuristic_on(world, config.heuristic, algorithm, ends[1])
    problem = SearchProblem(world, *ends, heuristic, lists, config.params, budget, False, 0)
    outcome = heuristic.run(replace(algorithm, run=note), problem)
    if not handed:
        raise Unfinished(outcome.ending.reason, outcome.ending.stop_reason)
    return handed[0]


def _table_of(estimator: Estimator, world: Map, checkpoint: Callable[[], None]) -> Floats:
    table = np.empty(world.kinds.shape)
    rows = max(10 * SLICE // world.width, 1)
    for first in range(0, world.height, rows):
        fill_rows(estimator, table, first, min(first + rows, world.height))
        checkpoint()
    return table
