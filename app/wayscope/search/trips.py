"""Answers one trip, or a batch, in a single compiled call that searches, writes the route and scores it.

A search of a few dozen cells takes less time than the Python that sets it up. So the algorithms that games call most
can be set up once for a map, as a `TripSearch`. They make the same searches as they do through `find_route`.
"""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.base.compiled import kernel, u
from wayscope.base.compiled.clock import EXCUSED
from wayscope.base.compiled.signature import signature_of
from wayscope.search.config import resolved_config
from wayscope.search.driver import EXHAUSTED, FOUND, SLICE, Budget, Termination, Unfinished, drive, over_memory
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.supply import Supply
from wayscope.search.problem import SearchProblem, TripSearch
from wayscope.search.result import Result
from wayscope.search.solver import STATUSES, why_cut_off
from wayscope.search.space.grid import coordinates_of
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.scorer import PlainGround, plain_ground_of, walk_plain_ground
from wayscope.world.terrain import WALL_COST

# A trip and its answer. Its path is the rows of `paths` from `first` up to `end`.
FIGURES = ("start", "goal", "stop", "first", "end", "expanded", "generated", "max_open", "scanned")
TRIP = np.dtype([*((name, np.int64) for name in FIGURES), ("cost", np.float64)])
Trips = NDArray[Any]
MOST_PATH_CELLS = 1 << 16  # that one call writes before it pauses
_KINDS: dict[object, object] = {}  # a stand-in for each signature, which would be slow to hash at every call


@kernel(sliced=True)
def answer_trips(
    search: TripSearch, ground: PlainGround, trips: Trips, paths: Ints, resumes: bool, max_expansions: int
) -> tuple[int, int]:
    """Answer the trips in turn. Returns why it stopped, and how many are answered. The first may be under way."""
    stop = used = 0
    for place in range(len(trips)):
        trip = trips[place]
        if place or not resumes:
            search.begin_trip()
        before = search.totals()[0]
        stop = search.proceed(trip["start"], trip["goal"], max_expansions if used < MOST_PATH_CELLS else 0)
        trip["expanded"], trip["generated"], trip["max_open"], trip["scanned"] = search.totals()
        trip["stop"], trip["first"], trip["end"] = stop, used, used
        if stop == FOUND:
            for cell in search.route[search.write_route(trip["goal"]) :]:
                paths[u(used), 0], paths[u(used), 1] = coordinates_of(cell, ground.kinds.shape[1])
                used += 1
            trip["end"], trip["cost"] = used, walk_plain_ground(paths[trip["first"] : used], ground)[1]
        elif stop != EXHAUSTED:
            return stop, place
        max_expansions -= trip["expanded"] - before
    return stop, len(trips)


class TripSolver:
    """For one thread, and a map with no traps or resources. It is the `Task` of the trip that is under way."""

    def __init__(self, problem: SearchProblem, search: TripSearch, facts: dict[str, Any], agent: Agent | None) -> None:
        """`facts` are the fields that all its results share."""
        world = self.world = problem.world
        self._search, self._facts, self._agent = search, facts, agent
        self._ground = plain_ground_of(world)
        self._paths = POOL.spare("paths", 2 * (world.kinds.size + MOST_PATH_CELLS), np.int64).reshape(-1, 2)
        self._kind = _KINDS.setdefault(signature_of((search, self._ground)), object())
        self._one = self._current = np.zeros(1, TRIP)
        self._start, self._goal = self._one["start"], self._one["goal"]
        self._costs = world.legend.costs

    def solve_if_plain(self, start: Any, goal: Any, budget: Budget) -> Result | None:
        """None unless both are pairs of plain integers that name free cells."""
        try:
            (x, y), (goal_x, goal_y) = start, goal
            if not (type(x) is type(y) is type(goal_x) is type(goal_y) is int and x | y | goal_x | goal_y >= 0):
                return None
            kinds, costs = self._ground.kinds, self._costs
            if costs.item(kinds.item(y, x)) + costs.item(kinds.item(goal_y, goal_x)) == WALL_COST:
                return None
        except (TypeError, ValueError, IndexError, OverflowError):
            return None
        width, trips = self.world.width, self._one
        self._start[0], self._goal[0] = y * width + x, goal_y * width + goal_x
        answered, seconds, interpreting = self._first_slice(trips)
        if not answered:
            return self._finish(trips, budget, seconds, interpreting)
        trip: Any = trips.item(0)
        return self._result(trip, self._paths[: trip[4]].copy(), seconds, interpreting)

    def solve_all(self, ends: Ints, budget: Budget) -> Iterator[Result]:
        """`ends` has each trip's start and goal, as numbers. The time of a call is shared out by expansions."""
        trips = np.zeros(len(ends), TRIP)
        trips["start"], trips["goal"] = ends.T
        while len(trips) and not (budget.cancel and budget.cancel.is_set()):
            answered, seconds, interpreting = self._first_slice(trips)
            rows = trips[: answered + 1].tolist()
            share, paths = seconds / (sum(row[5] for row in rows) or 1), self._paths[: rows[-1][4]].copy()
            for row in rows[:answered]:
                yield self._result(row, paths[row[3] : row[4]], share * row[5], interpreting)
            if answered < len(trips):
                yield self._finish(trips[answered : answered + 1], budget, share * rows[-1][5], interpreting)
            trips = trips[answered + 1 :]

    def _first_slice(self, trips: Trips) -> tuple[int, float, bool]:
        """How many it answers, in how many seconds, and whether those were interpreted."""
        compiling, interpreting, began = EXCUSED.compiling, EXCUSED.interpreting, perf_counter()
        answered = answer_trips.call_as(self._kind, self._search, self._ground, trips, self._paths, False, SLICE)[1]
        return answered, perf_counter() - began - (EXCUSED.compiling - compiling), EXCUSED.interpreting > interpreting

    def _finish(self, trip: Trips, budget: Budget, seconds: float, interpreted: bool) -> Result:
        self._current = trip
        ending = drive(self, budget.after(0 if interpreted else seconds), trip["stop"].item())
        trip["stop"] = ending.stop
        row, seconds = trip.item(0), seconds + ending.seconds + ending.interpreting
        path = self._paths[row[3] : row[4]].copy()
        return self._result(row, path, seconds, interpreted or bool(ending.interpreting), ending)

    def _result(
        self, trip: tuple[Any, ...], path: Ints, seconds: float, interpreted: bool, ending: Termination | None = None
    ) -> Result:
        values = self._facts.copy()
        start, goal, stop, first, end, values["expanded"], values["generated"], values["max_open"], scanned, cost = trip
        values["path"] = values["waypoints"] = path
        values["search_ms"], values["interpreted"], values["resources"] = 1000 * seconds, interpreted, {}
        if scanned >= 0:
            values["scanned"] = scanned
        if stop == FOUND:
            values["cost"], values["steps"] = cost, end - first - 1
            values["weighted_cost"] = self.world.distance_rate * cost
        else:
            cut_off = why_cut_off(self.world, self.world.cell(start), self.world.cell(goal), self._agent)
            values |= {"status": STATUSES[stop], "reason": (ending and ending.reason) or cut_off, "optimal": False}
            values |= {"trap_hits": None, "risk": None, "stop_reason": ending and ending.stop_reason}
        return Result.of(values)

    def advance(self, max_expansions: int) -> int:
        arguments = self._search, self._ground, self._current, self._paths, True, max_expansions
        return answer_trips.call_as(self._kind, *arguments)[0]

    def make_room(self) -> None:
        self._search = self._search.with_more_room()

    def bytes_held(self) -> int:
        return self._search.memory_needed()

    def work_done(self) -> int:
        return int(self._current["expanded"][0])


def trip_solver(world: Map, method: SolverConfig, budget: Budget, agent: Agent | None) -> TripSolver | None:
    """None if the method has no `TripSearch` for this map, and must go through `find_route`."""
    config = resolved_config(method)
    algorithm, params = config.algorithm, config.params
    is_plain = world.has_grid and world.ground.is_plain and not (len(world.traps) or world.resources)
    if not (algorithm.trip_search and is_plain) or config.refusal_on(world):
        return None
    lists = Supply(config.open_list, params, 0)
    problem = SearchProblem(world, (0, 0), (0, 0), config.heuristic, lists, params, budget, False, 0)
    try:
        search = algorithm.trip_search(problem)
    except Unfinished:  # which `find_route` will report
        return None
    if search is None or over_memory(search.memory_needed(), budget):
        return None
    facts: dict[str, Any] = {"status": "found", "reason": None, "optimal": algorithm.is_optimal(problem), "risk": 0.0}
    facts |= {"algorithm": algorithm.name, "agent": agent and agent.name, "grid": world.geometry, "trap_hits": 0}
    return TripSolver(problem, search, facts, agent)
