"""Paying for compiled code ahead of need, by making real searches and plans in the compiled tier."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from wayscope.agents.planners import PLANNERS
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.api import checked_map
from wayscope.base.compiled.tiers import COMPILED, using_tier
from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.formats.loading import bundled_maps, open_map
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import algorithm_of, parse_method, refusal_of
from wayscope.search.driver import Budget
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trips import trip_solver
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

BRIEF = Budget(seconds=1.0)  # for each call, since its answer is of no interest


def warm(*names: str, world: Map | None = None) -> None:
    """Compile or load these algorithms and planners now, or all of them, so that no later call stops to do it.

    An algorithm may have settings, as in "astar:weight=2". Searches are tried on `world`, or else on the bundled maps.
    """
    for task in warming_tasks(names, None if world is None else checked_map(world)):
        task()


def warming_tasks(
    names: tuple[str, ...] = (), world: Map | None = None, for_window: bool = False
) -> list[Callable[[], None]]:
    examples = [one for path in bundled_maps() if (one := open_map(path).world).ground.is_plain and one.has_grid]
    seen = world.as_seen_by(world.agents[0]) if world and world.agents else world
    grounds = [seen] if seen else examples
    if world and seen and world.agents and not (seen.ground.is_plain and seen.has_grid):  # it has code of its own
        examples.append(world)
    tasks: list[Callable[[], None]] = []
    for name in names or [entry.name for entry in (*ALGORITHMS, *PLANNERS) if not entry.plugin]:
        if not isinstance(name, str):
            raise WayscopeError(f"expected the name of an algorithm or a planner, not {quoted(name)}")
        if PLANNERS.get(name):
            tasks.append(partial(_plan_on, examples, name))
        elif ALGORITHMS.get(name.partition(":")[0]):
            method = parse_method(name)
            if names and world and (refusal := refusal_of(method, world)):
                raise WayscopeError(refusal)
            tasks.append(partial(_search_on, grounds, method, for_window))
        else:
            raise WayscopeError(unknown("algorithm or planner", name, [*ALGORITHMS.names, *PLANNERS.names]))
    return tasks


def _search_on(worlds: list[Map], method: SolverConfig, for_window: bool) -> None:
    with using_tier(COMPILED):
        for world in worlds:
            if refusal_of(method, world) or (trip := _trip_on(world)) is None:
                continue
            find_route(world, *trip, method, BRIEF)
            if solver := trip_solver(world, method, BRIEF, None):
                solver.solve_if_plain(*trip, BRIEF)
            for watched in _as_in_window(method) if for_window else ():
                if refusal_of(watched, world):
                    continue
                if trace := find_route(world, *trip, watched, BRIEF, record=True).trace:
                    Replay(trace).route_to(world.number(trip[0]))


def _as_in_window(method: SolverConfig) -> Iterator[SolverConfig]:
    """With the list that the window starts with. The default algorithm also gets every other list and heuristic."""
    watched = replace(method, open_list=BINARY_HEAP.name)
    yield watched
    if algorithm_of(method) is algorithm_of(SolverConfig()):
        yield from (replace(method, open_list=name) for name in OPEN_LISTS.names)
        yield from (replace(watched, heuristic=entry.name) for entry in HEURISTICS if not entry.plugin)


def _trip_on(world: Map) -> tuple[Cell, Cell] | None:
    """Its first agent's, or else a single move."""
    if world.agents and world.is_free(world.agents[0].start) and world.is_free(world.agents[0].goal):
        return world.agents[0].start, world.agents[0].goal
    if world.network:
        return next(((world.cell(a), world.cell(b)) for a, b in world.network.ends[:1].tolist()), None)
    legal = legal_moves(world)
    x, y = world.cell(int(np.argmax(legal > 0)))
    for move, (dx, dy) in enumerate(world.geometry.offsets[world.geometry.parity(x, y)].tolist()):
        if legal[y, x] >> move & 1:
            return (x, y), (x + dx, y + dy)
    return None


def _plan_on(worlds: list[Map], planner: str) -> None:
    with using_tier(COMPILED):
        for world in worlds:
            if not PLANNERS[planner].refusal(world):
                run_agents(with_planning(world, None, planner, None, {}), BRIEF)
