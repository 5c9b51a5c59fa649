"""The public functions. The commands call them too."""

import logging
import math
import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np

from wayscope.agents.plan import Plan
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.base.errors import WayscopeError, listed, quoted, unknown
from wayscope.base.limits import MAX_AGENTS, TIME_LIMIT_SECONDS
from wayscope.base.parameters import as_number
from wayscope.base.prose import counted
from wayscope.formats.exporting import Exported, export_map
from wayscope.formats.loading import as_path, open_map
from wayscope.formats.saving import save_map
from wayscope.races.race import Race, run_race
from wayscope.search.batch import JOBS, find_routes
from wayscope.search.config import checked_method, overridden
from wayscope.search.driver import Budget, read_seed, read_time_limit
from wayscope.search.fields import FlowField, costs_from, flow_field_to
from wayscope.search.goals import aimed, find_route_to_any, listed_goals
from wayscope.search.result import Result
from wayscope.search.solver import DEFAULT_BUDGET, find_route, free_cell_for
from wayscope.search.trips import TripSolver, trip_solver
from wayscope.world.agent import Agent, SolverConfig, default_name
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.resources.arrays import checked_rates
from wayscope.world.terrain import WALL_COST

FileName = str | os.PathLike[str]


class _LastSolve(threading.local):
    """The map and settings of this thread's last `solve`, and the solver that is set up for them."""

    call: tuple[Map | None, object, TripSolver | None] = None, None, None


_LAST = _LastSolve()


def load(
    file: FileName,
    *,
    grid: str | None = None,
    layout: str | None = None,
    moves: int | None = None,
    corners: str | None = None,
    traps: str | Sequence[str] | Mapping[str, int] | None = None,
    legend: str | Mapping[Any, str | float] | None = None,
    wall: int | str | None = None,
    walls: str | Sequence[str] | None = None,
    costs: str | Sequence[str] | None = None,
    threshold: float | None = None,
    cell: int | None = None,
    level: str | None = None,
) -> Map:
    """Open a map file of any readable format, or a bundled map by name. The keywords override the file."""
    importing: dict[str, Any] = {"legend": legend, "wall": wall, "walls": walls, "costs": costs}
    importing |= {"threshold": threshold, "cell": cell, "level": level}
    opened = open_map(file, grid=grid, layout=layout, moves=moves, corners=corners, traps=traps, **importing)
    for note in opened.notes:
        logging.getLogger("wayscope").warning("%s: %s", opened.path, note)
    return opened.world


def save(world: Map, file: FileName) -> None:
    """Write a map as YAML. The old file stays whole until the new one is."""
    save_map(checked_map(world), file)


def export(world: Map, file: FileName) -> list[str]:
    """Write a map in the format that the file's extension names, and return what that leaves out of it."""
    return list(export_with_routes(checked_map(world), as_path(file), DEFAULT_BUDGET).left_out)


def solve(
    world: Map,
    start: object = None,
    goal: object = None,
    algorithm: str | None = None,
    *,
    heuristic: str | None = None,
    open_list: str | None = None,
    agent: str | None = None,
    rates: Mapping[str, float | Sequence[float]] | None = None,
    closest: bool = False,
    time_limit: float = TIME_LIMIT_SECONDS,
    seed: int = 0,
    **params: object,
) -> Result:
    """Search from `start` to `goal`, each an (x, y). Other keywords are the algorithm's parameters.

    What is not given comes from the map's first agent, or the one named. Without one, it is A*.
    `rates` override those of the resources that they name. `goal` may be a list of cells, of which the best is taken.
    With `closest`, a goal that cannot be reached gives the route to the closest cell that can.
    """
    budget = DEFAULT_BUDGET if time_limit is TIME_LIMIT_SECONDS else Budget(read_time_limit(time_limit))
    settings = algorithm, heuristic, open_list, agent, seed
    last_world, last_settings, solver = _LAST.call
    is_usual = rates is None and not (closest or params)
    is_as_before = is_usual and last_world is world and last_settings == settings
    if solver and is_as_before and (result := solver.solve_if_plain(start, goal, budget)):
        return result
    question = ask(checked_map(world), start, goal, SolverConfig(algorithm, heuristic, open_list, params), agent)
    question.world, question.closest = _at_rates(question.world, rates), bool(closest)
    seed, goals, budget = read_seed(seed), listed_goals(question.goal), budget.from_now()
    if not is_as_before:
        solver = None if closest else trip_solver(question.world, question.method, budget, question.agent)
        _LAST.call = (world, settings, solver) if solver and is_usual else (None, None, None)
    if solver and len(goals) == 1:
        start = free_cell_for(question.agent, question.world, question.start, "the start")
        goal = free_cell_for(question.agent, question.world, goals[0], "the goal")
        return cast(Result, solver.solve_if_plain(start, goal, budget))
    return question.answer(budget, seed=seed).with_names()


def solve_many(
    world: Map,
    queries: Iterable[Any],
    algorithm: str | None = None,
    *,
    heuristic: str | None = None,
    open_list: str | None = None,
    agent: str | None = None,
    rates: Mapping[str, float | Sequence[float]] | None = None,
    time_limit: float = TIME_LIMIT_SECONDS,
    seed: int = 0,
    jobs: int | None = None,
    **params: object,
) -> list[Result]:
    """What `solve` gives for each pair (start, goal), in order, from `jobs` threads: by default one for each core.

    All queries are checked before the first is searched. Each has the whole time limit.
    """
    question = ask(checked_map(world), (0, 0), (0, 0), SolverConfig(algorithm, heuristic, open_list, params), agent)
    seen = _at_rates(question.world, rates)
    if isinstance(queries, str | Mapping) or not isinstance(queries, Iterable):
        raise WayscopeError(f"queries must be a list of pairs (start, goal), not {quoted(queries)}")
    trips = _checked_trips(queries if isinstance(queries, np.ndarray) else list(queries), seen, question.agent)
    method, budget = checked_method(question.method), Budget(read_time_limit(time_limit))
    threads = None if jobs is None else int(JOBS.read(jobs))
    return find_routes(
        seen, trips, method, budget, read_seed(seed), lambda _, result: result.with_names(), threads, question.agent
    )


def flow_field(
    world: Map, goals: object = None, *, agent: str | None = None, time_limit: float = TIME_LIMIT_SECONDS
) -> FlowField:
    """The cheapest way from every cell to the nearest of `goals`, which is a cell or a list of cells.

    It has the costs, climbing and size of the map's first agent, or of the one named; and by default its goals.
    """
    checked_map(world).check_is_grid("a flow field")
    question = ask(world, (0, 0), goals, SolverConfig(), agent)
    cells = [free_cell_for(question.agent, question.world, goal, "the goal") for goal in listed_goals(question.goal)]
    return flow_field_to(question.world, cells, Budget(read_time_limit(time_limit)))


def reachable(
    world: Map,
    start: object = None,
    budget: float = math.inf,
    *,
    agent: str | None = None,
    time_limit: float = TIME_LIMIT_SECONDS,
) -> Floats:
    """`costs[y, x]` from `start`, with inf for the cells that cost more than `budget`. `agent` is as in `solve`."""
    checked_map(world).check_is_grid("reachable")
    question = ask(world, start, (0, 0), SolverConfig(), agent)
    if not as_number(budget) >= 0:
        raise WayscopeError(f"the budget must be a cost from 0, not {quoted(budget)}")
    origin = free_cell_for(question.agent, question.world, question.start, "the start")
    return costs_from(question.world, origin, as_number(budget), Budget(read_time_limit(time_limit)))


def run(
    world: Map,
    agents: Iterable[Any] | None = None,
    scheme: str | None = None,
    planner: str | None = None,
    *,
    at_goal: str | None = None,
    ticks: int | None = None,
    agent: str | None = None,
    time_limit: float = TIME_LIMIT_SECONDS,
    seed: int = 0,
    **params: object,
) -> Plan:
    """Move many agents at once, each a pair (start, goal). Other keywords are the planner's parameters.

    What is not given comes from the map. A planner implies its scheme, and with neither they cooperate.
    Pairs have the terrain costs and rates of the map's first agent, or of the one named, as in `solve`.
    """
    world = with_planning(checked_map(world), scheme, planner, at_goal, params, ticks)
    budget, seed = Budget(read_time_limit(time_limit)), read_seed(seed)
    if agents is None:
        if agent is not None:
            raise WayscopeError("agent says whose costs the pairs in agents have, and no pairs were given")
        return run_agents(world, budget, seed).with_names()
    model = agent_called(world, agent)
    plan = run_agents(world.changed(agents=agents_from(agents, world, model)), budget, seed)
    return replace(plan, agent=model.name if model else None).with_names()


def race(
    world: Map,
    start: object = None,
    goal: object = None,
    algorithms: Sequence[str] | None = None,
    *,
    think_rate: float | None = None,
    trap_penalty: float | None = None,
    time_limit: float = TIME_LIMIT_SECONDS,
    seed: int = 0,
) -> Race:
    """Race algorithms, each written as "astar" or "astar:weight=2", from `start` to `goal`.

    What is not given comes from the map: its rules, and its racers or else its agents.
    Each racer has the whole time limit.
    """
    world, budget = checked_map(world), Budget(read_time_limit(time_limit))
    return run_race(
        world, start, goal, algorithms, think_rate=think_rate, trap_penalty=trap_penalty, budget=budget, seed=seed
    ).with_names()


@dataclass(slots=True)
class SolveRequest:
    """A search with nothing left to default."""

    world: Map
    start: object
    goal: object  # a cell, or a list of them
    method: SolverConfig
    agent: Agent | None = None  # whose costs `world` has
    closest: bool = False

    def answer(self, budget: Budget, record: bool = False, seed: int = 0) -> Result:
        goals = listed_goals(self.goal)
        if len(goals) == 1 and not self.closest:
            return find_route(self.world, self.start, goals[0], self.method, budget, record, seed, agent=self.agent)
        return find_route_to_any(
            self.world, self.start, goals, self.method, budget, record, seed, self.agent, self.closest
        )

    def ends(self, result: Result | None = None) -> tuple[Cell, Cell]:
        """The start; and the cell where the result's route ends, or else the first goal."""
        goal = tuple(result.path[-1].tolist()) if result and len(result.path) else listed_goals(self.goal)[0]
        return self.world.free_cell(self.start, "the start"), self.world.free_cell(goal, "the goal")


def ask(world: Map, start: object, goal: object, method: SolverConfig, agent_name: str | None = None) -> SolveRequest:
    """Fill in what a search leaves out from one of the map's agents."""
    agent = agent_called(world, agent_name)
    if world.network and isinstance(goal, list | set | frozenset) and goal:
        goal = [
            world.cell_on_map(one, "the goal") for one in (goal if isinstance(goal, list) else sorted(goal, key=str))
        ]
    if agent is None:
        if start is None or goal is None:
            form = "NAME" if world.network else "X,Y"
            ends = {f"a start (--from {form})": start, f"a goal (--to {form})": goal}
            missing = [words for words, cell in ends.items() if cell is None]
            raise WayscopeError(f"give {listed(missing, 'and')}: the map has no agent of its own")
        return SolveRequest(world, start, goal, method)
    agent = aimed(agent, world, DEFAULT_BUDGET) if agent.patrols else agent
    start, goal = agent.start if start is None else start, agent.goals if goal is None else goal
    return SolveRequest(world.as_seen_by(agent), start, goal, overridden(agent.method, method), agent)


def export_with_routes(world: Map, path: Path, budget: Budget, seed: int = 0) -> Exported:
    """Routes are planned only if the format holds them. One that cannot be found counts as left out."""
    missing: list[str] = []

    def routes() -> list[Ints]:
        found, missing[:] = routes_on(world, budget, seed)
        return found

    exported = export_map(world, path, routes)
    return replace(exported, left_out=(*exported.left_out, *missing))


def routes_on(world: Map, budget: Budget, seed: int) -> tuple[list[Ints], list[str]]:
    """Each agent's route under the map's own set-up, and a phrase for those that fall short of their goals."""
    if len(world.agents) == 1 and not world.is_live:
        result = ask(world, None, None, SolverConfig()).answer(budget, seed=seed)
        routes, short, reason = [result.path], int(result.status != "found"), result.reason
    else:
        plan = run_agents(world, budget, seed)
        routes, reason = [one.path for one in plan.agents], plan.reason
        short = sum(one.cost is None for one in plan.agents)
    return routes, [f"a route to the goal for {counted(short, 'agent')} ({reason})"] * bool(short)


def checked_map(world: object) -> Map:
    if not isinstance(world, Map):
        raise WayscopeError(f"expected a map from wayscope.load or Map.from_array, not {quoted(world)}")
    return world


def _at_rates(world: Map, rates: object) -> Map:
    return world if rates is None else world.with_rates(checked_rates(rates, world.resources))


def agents_from(pairs: Iterable[Any], world: Map, model: Agent | None) -> tuple[Agent, ...]:
    if isinstance(pairs, str | Mapping) or not isinstance(pairs, Iterable):
        raise WayscopeError(f"agents must be a list of pairs (start, goal), not {quoted(pairs)}")
    given = list(islice(pairs, MAX_AGENTS + 1))
    if len(given) > MAX_AGENTS:
        raise WayscopeError(f"the agents are past the limit of {MAX_AGENTS:,}")
    seen = world.as_seen_by(model) if model else world
    return tuple(_agent_from(pair, default_name(number), seen, model) for number, pair in enumerate(given, 1))


def _agent_from(pair: Any, name: str, world: Map, model: Agent | None) -> Agent:
    agent = Agent(name, *_trip_from(pair, f"agent '{name}'", world, model))
    if model is None:
        return agent
    return replace(agent, costs=model.costs, rates=model.rates, size=model.size, climb=model.climb, drop=model.drop)


def _checked_trips(pairs: Any, world: Map, agent: Agent | None) -> Any:
    """Whole numbers that name free cells are checked all at once, and given as an array [trip, end, axis]."""
    with suppress(ValueError):
        ends = np.asarray(pairs)
        if world.has_grid and ends.dtype.kind == "i" and ends.shape[1:] == (2, 2):
            numbers = np.ravel_multi_index((ends[..., 1], ends[..., 0]), world.kinds.shape)
            if (world.legend.costs[world.kinds.take(numbers)] < WALL_COST).all():
                return ends
    return [_trip_from(pair, f"queries[{place}]", world, agent) for place, pair in enumerate(pairs)]


def _trip_from(pair: Any, owner: str, world: Map, agent: Agent | None) -> tuple[Cell, Cell]:
    try:
        start, goal = pair
    except (TypeError, ValueError):
        raise WayscopeError(f"{owner} must be a pair (start, goal) of cells, not {quoted(pair)}") from None
    start = free_cell_for(agent, world, start, f"{owner}: its start")
    return start, free_cell_for(agent, world, goal, f"{owner}: its goal")


def agent_called(world: Map, name: str | None) -> Agent | None:
    """Without a name it is the map's first, whose costs then hold for any start and goal."""
    if name is None:
        return world.agents[0] if world.agents else None
    matches = [agent for agent in world.agents if agent.name == name]
    matches = matches or [agent for agent in world.agents if agent.name.lower() == str(name).lower()]
    if not matches:
        raise WayscopeError(unknown("agent", name, [agent.name for agent in world.agents[:20]]))
    return matches[0]
