"""Wayscope against itself: jump points, huge maps, batches, and the open lists."""

import multiprocessing
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np

import wayscope as ws
from benchmarks.search import benchmark_maps, compare, our_side, verdict
from wayscope.search.open_lists import OPEN_LISTS

ARTIFICIAL = ("8room", "maze", "random")  # all other maps are of games or cities
HUGE = 4096


def run(data: Path) -> None:
    for part in (jump_points, batches, open_lists):
        part(data)
        print()
    growth()
    with multiprocessing.get_context("spawn").Pool(1) as pool:  # so that the peak of memory is its own
        print(pool.apply(huge_map))


def jump_points(data: Path) -> None:
    print(f"{'jps, in ms a call':<18}{'astar':>10}{'jps':>10}{'ratio':>8}{'binary-heap':>14}{'ratio':>8}")
    ratios = []
    for file, rows in benchmark_maps(data, 50):
        world = ws.load(file)
        astar, jps = compare(world, rows, our_side(world), our_side(world, "jps"), 5)
        on_heap, again = compare(world, rows, our_side(world, open_list="binary-heap"), our_side(world, "jps"), 2)
        ratios += [] if file.stem.startswith(ARTIFICIAL) else [(astar / jps, on_heap / again)]
        print(f"{file.stem:<18}{astar:>10.3f}{jps:>10.3f}{astar / jps:>7.1f}x{on_heap:>14.3f}{on_heap / again:>7.1f}x")
    mean, against_heap = (geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"{'geometric mean, games and cities':<38}{mean:>7.1f}x{against_heap:>21.1f}x{verdict(mean, 10)}")


def batches(data: Path) -> None:
    print(f"{'1,000 queries, in ms':<20}{'1 thread':>10}{'2 threads':>11}{'ratio':>8}")
    ratios = []
    for file, rows in benchmark_maps(data, 1000):
        trips = ([(row.start, row.goal) for row in rows] * 1000)[:1000]
        batch = partial(ws.solve_many, ws.load(file), trips)
        one, two = np.min([[_milliseconds(partial(batch, jobs=jobs)) for jobs in (1, 2)] for _ in range(3)], axis=0)
        ratios.append(one / two)
        print(f"{file.stem:<20}{one:>10.0f}{two:>11.0f}{ratios[-1]:>7.2f}x", flush=True)
    print(f"{'geometric mean':<41}{geometric_mean(ratios):>7.2f}x{verdict(geometric_mean(ratios), 1.7)}")


def open_lists(data: Path) -> None:
    print(f"{'A*, 20 queries a map':<22}{'time, to binary-heap':>22}{'operations an expansion':>26}")
    maps = [(ws.load(file), [(row.start, row.goal) for row in rows]) for file, rows in benchmark_maps(data, 20)]
    for name in OPEN_LISTS.names:
        ratios, operations = [], []
        for world, trips in maps:
            batch = partial(ws.solve_many, world, trips, jobs=1)
            results = batch(open_list=name, count=True)
            operations.append(sum(one.operations or 0 for one in results) / sum(one.expanded for one in results))
            sides = [partial(batch, open_list=one) for one in (name, "binary-heap")]
            own, heap = np.min([[_milliseconds(side) for side in sides] for _ in range(2)], axis=0)
            ratios.append(own / heap)
        counted = "" if name == "auto" else f"{geometric_mean(operations):.1f}"
        print(f"{name:<22}{geometric_mean(ratios):>21.2f}x{counted:>26}", flush=True)


def growth() -> None:
    print("ns an expansion, between far corners of a map with 25% walls")
    for moves in (8, 4):
        small, large = (_nanoseconds_an_expansion(side, moves) for side in (256, 2048))
        finding = f"{large / small:.2f}x   goal under 2x: {'met' if large < 2 * small else 'MISSED'}"
        print(f"{moves} moves: {small:.0f} on 256², {large:.0f} on 2048²: {finding}")
    for grid, layout, moves in (("hex", "odd-r", 6), ("hex", "even-q", 6), ("iso", "odd-r", 8)):
        own, square = _nanoseconds_an_expansion(512, moves, grid, layout), _nanoseconds_an_expansion(512, 8)
        print(f"{grid} {layout}: {own:.0f} on 512², {own / square:.2f}x squares with 8 moves   goal under 1.2x")


def huge_map() -> str:
    """The longest query has its goal walled in, so every other cell is expanded."""
    costs = np.ones((HUGE, HUGE), np.uint8)
    costs[-2, -2:] = costs[-1, -2] = 0
    world = ws.Map.from_array(costs)
    short = partial(ws.solve, world, (2000, 2000), (2020, 2010))
    short()
    microseconds = 1000 * median(_milliseconds(short) for _ in range(1000))
    longest = ws.solve(world, (0, 0), (HUGE - 1, HUGE - 1))
    return (
        f"\n{HUGE}²: a 20-step query takes {microseconds:.0f} µs a call (goal: under 100). "
        f"Expanding {longest.expanded:,} cells takes {longest.search_ms / 1000:.1f} s, "
        f"and the whole process at most {peak_memory()} (goal: 2 GB)"
    )


def _nanoseconds_an_expansion(side: int, moves: int, grid: str = "square", layout: str | None = None) -> float:
    """The goal is walled in, so that both sizes are searched whole."""
    free = np.random.default_rng(0).random((side, side)) > 0.25
    free[:8, :8], free[-3:, -3:], free[-1, -1] = True, False, True
    world = ws.Map.from_array(free, grid, layout=layout, moves=moves)
    results = [ws.solve(world, (0, 0), (side - 1, side - 1)) for _ in range(5)]
    return min(1e6 * result.search_ms / result.expanded for result in results)


def peak_memory() -> str:
    if sys.platform == "win32":
        return "an amount that is not measured on Windows"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20:,.0f} MB"


def _milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)
