"""`hpa` against our own A* on long queries, and the time to build and mend its hierarchy."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import ScenarioRow, read_scenario
from wayscope.search.algorithms.hpa.abstract_graph import abstract_graph_of
from wayscope.search.driver import Budget

SIDE, CLUSTER, REPEATS, EDITS, QUERIES = 512, 10, 3, 200, 50
TARGET_RATIO, TARGET_EXCESS, TARGET_MEND_MS = 5, 0.06, 5


def run(data: Path) -> None:
    ws.warm("hpa", "astar")
    for cluster in (CLUSTER, 2 * CLUSTER):
        _against_astar(data, cluster)
    _mend(ws.load(data / "movingai" / "Berlin_0_1024.map"))


def _against_astar(data: Path, cluster: int) -> None:
    print(f"Clusters of {cluster}, the longest tenth of the queries: ms of processor time, at the best of {REPEATS}")
    print(f"{'':<18}{'queries':>8}{'build':>8}{'A*':>8}{'hpa':>8}{'ratio':>8}{'excess':>8}")
    ratios, excesses = [], []
    for path in sorted((data / "movingai").glob("*.map.scen")):
        scenario = read_scenario(path)
        world = ws.load(scenario.find_map())
        if (world.width, world.height) == (SIDE, SIDE):
            rows = sorted(scenario.rows, key=lambda row: row.length)[-(len(scenario.rows) // 10) :]
            rows = rows[:: -(-len(rows) // QUERIES)]
            building = _milliseconds(partial(_prepare, world, cluster))
            flat, layered, excess = _compare(world, rows, cluster)
            ratios.append(flat / layered)
            excesses.append(excess)
            times = f"{building:>8.0f}{flat:>8.2f}{layered:>8.2f}"
            print(f"{path.name.split('.')[0]:<18}{len(rows):>8}{times}{ratios[-1]:>7.1f}x{excess:>8.1%}", flush=True)
    ratio, excess = geometric_mean(ratios), float(np.mean(excesses))
    print(f"Geometric mean {ratio:.1f}x, target {TARGET_RATIO}x: {_verdict(ratio >= TARGET_RATIO)}")
    print(f"Mean excess {excess:.1%}, target {TARGET_EXCESS:.0%}: {_verdict(excess <= TARGET_EXCESS)}\n")


def _compare(world: ws.Map, rows: Sequence[ScenarioRow], cluster: int) -> tuple[float, float, float]:
    """The two times, and by what share of the published length the routes of `hpa` are longer."""
    sides = partial(ws.solve, world), partial(ws.solve, world, algorithm="hpa", cluster=cluster)
    excess = np.mean([(sides[1](row.start, row.goal).cost or np.inf) / row.length - 1 for row in rows])
    calls = [[partial(side, row.start, row.goal) for row in rows] for side in sides]
    timings = np.array([[list(map(_milliseconds, side)) for side in calls] for _ in range(REPEATS)])
    flat, layered = timings.min(axis=0).mean(axis=1)
    return flat, layered, float(excess)


def _mend(world: ws.Map) -> None:
    building, timings = _milliseconds(partial(_prepare, world)), []
    wall = int(np.argmax(world.legend.costs))
    for cell in np.random.default_rng(0).choice(np.flatnonzero(np.isfinite(world.costs)), EDITS, replace=False):
        world = world.with_kinds(np.array([cell]), wall)
        timings.append(_milliseconds(partial(_prepare, world)))
    print(f"Berlin_0_1024: built in {building:.0f} ms. Mended after each of {EDITS} walls in a median of", end=" ")
    print(f"{np.median(timings):.1f} ms, at most {max(timings):.1f}, target {TARGET_MEND_MS}:", end=" ")
    print(_verdict(np.median(timings) < TARGET_MEND_MS))


def _prepare(world: ws.Map, cluster: int = CLUSTER) -> None:
    abstract_graph_of(world, cluster, Budget(), time.perf_counter())


def _milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def _verdict(met: object) -> str:
    return "met" if met else "MISSED"
