"""Many searches on one map, shared among threads. Kernels release the GIL, so the threads run side by side."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import replace
from typing import TypeVar

import numpy as np

from wayscope.base.parameters import Number
from wayscope.search.driver import Budget
from wayscope.search.result import Result
from wayscope.search.solver import find_route
from wayscope.search.trips import trip_solver
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

T = TypeVar("T")

JOBS = Number("jobs", "How many threads search", 1, 1, 1024, slider_most=16, whole=True)
WORKING_BYTES_PER_CELL = 32  # roughly, for each thread
POLL_SECONDS = 0.1  # on Windows a wait with no end is deaf to Ctrl+C

# Handing the GIL to and fro takes longer than a very short search, so through those all threads but one rest.
SHORTEST_SHARED_MS, REST_SECONDS = 0.02, 0.002


SHARES_A_THREAD, LARGEST_SHARE = 16, 512  # of trips: enough of them that the threads end together


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def find_routes(
    world: Map,
    trips: Sequence[tuple[Cell, Cell]],
    method: SolverConfig,
    budget: Budget,
    seed: int,
    keep: Callable[[int, Result], T],
    jobs: int | None = None,
    agent: Agent | None = None,
) -> list[T]:
    """What `keep` makes of each trip's place and result, in order. The budget is each search's own."""
    stop, kept = threading.Event(), dict[int, T]()
    budget, recent_ms = replace(budget, cancel=stop), 2 * SHORTEST_SHARED_MS
    jobs = min(jobs or _default_jobs(world, budget), len(trips))
    has_solver = jobs and trip_solver(world, method, budget, agent)
    size = min(-(-len(trips) // (SHARES_A_THREAD * jobs)), LARGEST_SHARE) if has_solver else 1
    firsts = iter(range(0, len(trips), size))

    def work_in_batches(_: int) -> None:
        solver = trip_solver(world, method, budget, agent)
        assert solver
        for first in firsts:
            ends = np.asarray(trips[first : first + size], np.int64) @ (1, world.width)
            for place, result in enumerate(solver.solve_all(ends, budget), first):
                kept[place] = keep(place, result)

    def work_singly(worker: int) -> None:
        nonlocal recent_ms
        while len(kept) < len(trips) and not stop.is_set():
            if worker and recent_ms < SHORTEST_SHARED_MS:
                stop.wait(REST_SECONDS)
            elif (place := next(firsts, None)) is None:
                return
            else:
                result = find_route(world, *trips[place], method, budget, seed=seed, agent=agent)
                kept[place], recent_ms = keep(place, result), 0.9 * recent_ms + 0.1 * result.search_ms

    work = work_in_batches if has_solver else work_singly
    if jobs > 1:
        _in_threads(work, jobs, stop)
    else:
        work(0)
    return [kept[place] for place in range(len(trips))]


def _default_jobs(world: Map, budget: Budget) -> int:
    """Every core, unless the map is so large that their working arrays together would pass the budget."""
    return min(usable_cores(), max(2, budget.memory // (WORKING_BYTES_PER_CELL * world.kinds.size)))


def _in_threads(work: Callable[[int], None], jobs: int, stop: threading.Event) -> None:
    with ThreadPoolExecutor(jobs, "search") as pool:
        try:
            running = {pool.submit(copy_context().run, work, worker) for worker in range(jobs)}
            while running:
                ended, running = wait(running, POLL_SECONDS, FIRST_EXCEPTION)
                for future in ended:
                    future.result()
        except BaseException:
            stop.set()
            raise
