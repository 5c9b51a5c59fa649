"""One search from end to end: check the question, run the algorithm, score its route."""

from dataclasses import replace
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.search.config import resolved_config
from wayscope.search.driver import EXHAUSTED, FOUND, GAVE_UP, Budget, Unfinished
from wayscope.search.heuristics.on_graphs import heuristic_on
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.open_lists.entry import COUNT, RETRY
from wayscope.search.open_lists.supply import Supply, added
from wayscope.search.problem import Algorithm, RepairMemory, SearchOutcome, SearchProblem
from wayscope.search.ranking import REOPEN
from wayscope.search.result import Result
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.scorer import path_of, score

STATUSES = {FOUND: "found", EXHAUSTED: "no_path", GAVE_UP: "gave_up"}
DEFAULT_BUDGET = Budget()


def find_route(
    world: Map,
    start: object,
    goal: object,
    method: SolverConfig,
    budget: Budget = DEFAULT_BUDGET,
    record: bool = False,
    seed: int = 0,
    memory: RepairMemory | None = None,
    agent: Agent | None = None,
) -> Result:
    """With an `agent`, `world` must be the map as that agent sees it."""
    config = resolved_config(method)
    algorithm, params = config.algorithm, config.params
    if refusal := config.refusal_on(world):
        raise WayscopeError(refusal)
    origin, target = free_cell_for(agent, world, start, "the start"), free_cell_for(agent, world, goal, "the goal")
    lists = Supply(config.open_list, params, seed)
    heuristic = heuristic_on(world, config.heuristic, algorithm, target)
    problem = SearchProblem(world, origin, target, heuristic, lists, params, budget.from_now(), record, seed, memory)
    try:
        outcome, exact, about_lists = _run(algorithm, problem)
    except Unfinished as error:  # while it prepared the map
        outcome = SearchOutcome(error.termination(), np.empty(0, np.int64), 0, 0, 0, None)
        exact, about_lists = False, {}

    ending, path = outcome.ending, path_of(world, outcome.route)
    waypoints = outcome.points if outcome.waypoints is None else path_of(world, outcome.waypoints)
    found = ending.stop == FOUND
    result = Result.of(
        {
            "status": STATUSES[ending.stop],
            "reason": None if found else ending.reason or why_cut_off(world, origin, target, agent),
            "stop_reason": ending.stop_reason,
            "agent": agent.name if agent else None,
            "grid": world.geometry,
            "algorithm": algorithm.name,
            "optimal": found and exact and algorithm.is_optimal(problem) and not _may_be_misled(problem),
            "path": path,
            "waypoints": path if waypoints is None else waypoints,
            "expanded": outcome.expanded,
            "generated": outcome.generated,
            "max_open": outcome.max_open,
            "search_ms": 1000 * (ending.seconds + ending.interpreting),
            "interpreted": bool(ending.interpreting or algorithm.plugin or config.heuristic.plugin),
            "scanned": outcome.scanned,
            "trace": outcome.trace and replace(outcome.trace, grid=world.geometry),
            "build_expanded": outcome.build_expanded,
            **about_lists,
            **(vars(score(world, path, waypoints)) if found else {"resources": {}}),
        }
    )
    if outcome.front is None:
        return result
    return replace(result, front=[_with_route(result, world, world.cells(route)) for route in outcome.front])


def _may_be_misled(problem: SearchProblem) -> bool:
    """By a plug-in's heuristic, of which nothing is known, or by an inconsistent one that closes a state for good."""
    heuristic = problem.heuristic
    never_reopens = heuristic.may_be_inconsistent and REOPEN.name in problem.params and not problem.ranking().reopens
    return bool(heuristic.plugin or never_reopens)


def least_cost(world: Map, start: Cell, goal: Cell, budget: Budget = DEFAULT_BUDGET) -> Result:
    """A search that is sure to be optimal. A graph's own table may overestimate."""
    method = SolverConfig("dijkstra") if world.network and world.network.has_table else SolverConfig()
    return find_route(world, start, goal, method, budget)


def free_cell_for(agent: Agent | None, world: Map, given: object, role: str) -> Cell:
    """As `Map.free_cell`, but the message says so if the cell is a wall to this agent alone."""
    if agent and agent.own_walls:
        x, y = cell = world.cell_on_map(given, role)
        terrain = world.legend.terrain(int(world.unsized.kinds[y, x]))
        if not world.unsized.is_free(cell) and any(terrain.is_called(name) for name in agent.costs):
            raise WayscopeError(f"{role} {cell} is in a wall: {agent.own_walls}")
    return world.free_cell(given, role)


def why_cut_off(world: Map, start: Cell, goal: Cell, agent: Agent | None) -> str:
    reason = f"{world.ground.obstacles} cut the goal {goal} off from the start {start}"
    return f"{reason}, and {agent.own_walls}" if agent and agent.own_walls else reason


def _run(algorithm: Algorithm, problem: SearchProblem) -> tuple[SearchOutcome, bool, dict[str, Any]]:
    """The outcome, whether its open list was exact, and the result's fields that tell of the open list."""
    outcome, open_list = problem.heuristic.run(algorithm, problem), problem.lists.open_list
    if outcome.trace:
        outcome.trace = replace(outcome.trace, lists=problem.lists)
    if own := outcome.own_counts:
        return outcome, open_list.exact, {"operations": sum(own.values()), "operation_counts": own}
    if not (open_list.loses_entries or problem.params.get(COUNT.name)):
        return outcome, open_list.exact, {}

    counts, exact, facts = problem.lists.counts(), open_list.exact, dict[str, Any]()
    if open_list.loses_entries:
        ran_dry, exact = outcome.ending.stop == EXHAUSTED and counts.discards > 0, counts.discards == 0
        facts = {"discarded": counts.discards, "retried": ran_dry and bool(problem.params[RETRY.name])}
        if facts["retried"]:
            again = _with_full_heap(problem, outcome.ending.seconds)
            outcome, counts = _after(outcome, _run(algorithm, again)[0]), added(counts, again.lists.counts())
        elif ran_dry:
            reason = (
                f"the {open_list.title.lower()} became empty after throwing away {counted(counts.discards, 'cell')}"
            )
            outcome.ending = replace(
                outcome.ending, stop=GAVE_UP, reason=f"{reason}: raise its depth, or turn retry on"
            )
    if problem.params.get(COUNT.name):
        facts |= {"operations": counts.comparisons + counts.moves, "operation_counts": counts._asdict()}
    return outcome, exact, facts


def _with_full_heap(problem: SearchProblem, spent: float) -> SearchProblem:
    return replace(problem, lists=Supply(BINARY_HEAP, problem.params, problem.seed), budget=problem.budget.after(spent))


def _after(first: SearchOutcome, second: SearchOutcome) -> SearchOutcome:
    """The second search's answer and recording, for the work of both."""
    return replace(
        second,
        ending=second.ending.after(first.ending),
        expanded=first.expanded + second.expanded,
        generated=first.generated + second.generated,
        max_open=max(first.max_open, second.max_open),
        scanned=None if second.scanned is None else second.scanned + (first.scanned or 0),
    )


def _with_route(result: Result, world: Map, path: Ints) -> Result:
    """One route of a front. The time and the recording stay with the result that holds them all."""
    return replace(result, path=path, waypoints=path, search_ms=0.0, trace=None, **vars(score(world, path)))
