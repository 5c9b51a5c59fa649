"""Searches whose goal has yet to be chosen: the best of several, or the closest cell that can be reached."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from wayscope.base.compiled.clock import work_clock
from wayscope.base.errors import WayscopeError, quoted
from wayscope.search.best_first_task import route_to
from wayscope.search.config import algorithm_of
from wayscope.search.driver import FOUND, Budget, drive
from wayscope.search.fields import costs_from
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.problem import Objective
from wayscope.search.result import Result
from wayscope.search.solver import find_route, free_cell_for
from wayscope.search.space.level import space_of
from wayscope.search.space.wrappers import reversed_space
from wayscope.search.sweeps import sweep_from
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

# What an algorithm minimises, where that is not the cost and a result tells of it.
MEASURES: dict[Objective, Callable[[Result], tuple[Any, ...]]] = {
    Objective.STEPS: lambda result: (result.steps, result.cost),
    Objective.TRAP_HITS: lambda result: (result.trap_hits, result.cost),
    Objective.RISK: lambda result: (result.risk, result.cost),
    Objective.WEIGHTED_COST: lambda result: (result.weighted_cost,),
}


def listed_goals(given: Any) -> list[Any]:
    """The goals in `given`, which is one cell or a list of them. The cells are not checked."""
    if type(given) is tuple and given and type(given[0]) is int:
        return [given]
    if isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    if isinstance(given, str) or not isinstance(given, Sequence | np.ndarray) or getattr(given, "ndim", 1) == 0:
        return [given]
    if not len(given):
        raise WayscopeError(f"give at least one goal, not {quoted(given)}")
    is_cell = (
        not given[0].strip().lstrip("-").isdecimal()
        if isinstance(given[0], str)
        else isinstance(given[0], Sequence | np.ndarray)
    )
    return list(given) if is_cell else [given]


def best_goal(world: Map, start: Cell, goals: Sequence[Cell], method: SolverConfig, budget: Budget) -> Cell:
    """The cheapest to reach, or the best by the algorithm's own measure. If none can be reached, it is the first."""
    if len(goals) == 1:
        return goals[0]
    if measure := MEASURES.get(algorithm_of(method).objective):
        began = work_clock()
        results = {goal: find_route(world, start, goal, method, budget.after(work_clock() - began)) for goal in goals}
        found = [goal for goal in goals if results[goal].status == "found"]
        return min(found, key=lambda goal: measure(results[goal]), default=goals[0])
    return _cheapest_goal(world, start, goals, budget)


def _cheapest_goal(world: Map, start: Cell, goals: Sequence[Cell], budget: Budget) -> Cell:
    """One A* search, backward from all the goals at once."""
    task = sweep_from(reversed_space(space_of(world)), np.unique([world.number(goal) for goal in goals]))
    task.search = task.search._replace(goal=world.number(start), heuristic=HEURISTICS["auto"].away_from(world, start))
    if drive(task, budget).stop != FOUND:
        return goals[0]
    return world.cell(route_to(task.search.nodes, task.search.goal, task.work_done())[0])


def aimed(agent: Agent, world: Map, budget: Budget, method: SolverConfig | None = None) -> Agent:
    """The agent with only the best of its goals. `world` is the map as it sees it."""
    if not agent.other_goals:
        return agent
    if agent.patrols:  # its first leg
        return replace(agent, goal=next((one for one in agent.goals if one != agent.start), agent.goal), other_goals=())
    return replace(
        agent, goal=best_goal(world, agent.start, agent.goals, method or agent.method, budget), other_goals=()
    )


def find_route_to_any(
    world: Map,
    start: object,
    goals: Sequence[object],
    method: SolverConfig,
    budget: Budget,
    record: bool,
    seed: int,
    agent: Agent | None,
    closest: bool,
) -> Result:
    """The search to the best of the goals. With `closest`, if none can be reached, it goes as near to one as it can."""
    if closest:
        world.check_is_grid("closest")
    began, origin = work_clock(), free_cell_for(agent, world, start, "the start")
    cells = [
        world.cell_on_map(one, "the goal") if closest else free_cell_for(agent, world, one, "the goal") for one in goals
    ]

    def left() -> Budget:
        return budget.after(work_clock() - began)

    if free := [cell for cell in cells if world.is_free(cell)]:
        result = find_route(
            world, origin, best_goal(world, origin, free, method, left()), method, left(), record, seed, agent=agent
        )
        if len(set(free)) > 1:
            result = _as_one_of_several(result, method, world, origin, left())
        if not (closest and result.status == "no_path"):
            return result
    why = result.reason if free else f"the goal {cells[0]} is in a wall"
    nearest = closest_cell(world, origin, cells, left())
    result = find_route(world, origin, nearest, method, left(), record, seed, agent=agent)
    if result.status != "found":
        return result
    return replace(result, status="partial", reason=f"{why}, and {nearest} is the closest cell", optimal=False)


def _as_one_of_several(result: Result, method: SolverConfig, world: Map, start: Cell, left: Budget) -> Result:
    if result.status == "no_path":
        return replace(result, reason=f"{world.ground.obstacles} cut every goal off from the start {start}")
    was_cut_short = left.spent > left.seconds
    is_chosen_by_other_measure = algorithm_of(method).objective is Objective.RISK_SCALED_COST
    return replace(result, optimal=result.optimal and not (was_cut_short or is_chosen_by_other_measure))


def closest_cell(world: Map, start: Cell, goals: Sequence[Cell], budget: Budget) -> Cell:
    """Of the cells that can be reached, the one with the shortest straight line to a goal; then the cheapest."""
    costs, grid = costs_from(world, start, math.inf, budget).ravel(), world.geometry
    reached = np.flatnonzero(costs < math.inf)
    q, r = grid.to_axial(*world.cells(reached).T)
    squares = np.full(len(reached), np.iinfo(np.int64).max)
    for goal_q, goal_r in (grid.to_axial(*goal) for goal in goals):
        dq, dr = q - goal_q, r - goal_r
        np.minimum(squares, dq * dq + dr * dr + (grid.kind == "hex") * dq * dr, out=squares)
    nearest = reached[squares == squares.min()]
    return world.cell(nearest[costs[nearest].argmin()])
