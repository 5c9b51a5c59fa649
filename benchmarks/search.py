"""Whole `wayscope.solve` calls against other libraries', on the same queries, with the costs checked equal."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

import wayscope as ws
from benchmarks import peers
from benchmarks.peers import Rival
from wayscope.formats.scenario import ScenarioRow, read_scenario
from wayscope.world.grid import Floats

TERRAINS: dict[str, Callable[[np.random.Generator, tuple[int, ...]], Any]] = {
    "one cost": lambda dice, shape: 1,
    "costs 1 to 9": lambda dice, shape: dice.integers(1, 10, shape),
    "all costs different": lambda dice, shape: dice.uniform(1, 9, shape).astype(np.float32),
}


@dataclass(frozen=True)
class Contest:
    package: str
    rival_for: Callable[[ws.Map], Rival]
    moves: int
    terrain: str
    goal: float | None  # how many times as fast Wayscope aims to be
    queries: int = 50  # a map, spread evenly from its shortest to its longest
    repeats: int = 5


CONTESTS = (
    Contest("w9-pathfinding", peers.w9_pathfinding, 8, "one cost", 4),
    Contest("pathfinding", peers.pathfinding, 8, "one cost", 100, queries=6, repeats=1),
    Contest("pyastar2d", peers.pyastar2d, 4, "one cost", 6),
    Contest("pyastar2d", peers.pyastar2d, 4, "costs 1 to 9", 3, repeats=3),
    Contest("pyastar2d", peers.pyastar2d, 4, "all costs different", 3, queries=20, repeats=3),
    Contest("tcod", peers.tcod, 4, "costs 1 to 9", None, queries=10, repeats=2),
    Contest("scikit-image", peers.scikit_image, 4, "costs 1 to 9", None, queries=10, repeats=2),
)


def run(data: Path) -> None:
    try:
        versions = {contest.package: version(contest.package) for contest in CONTESTS}
    except PackageNotFoundError as error:
        raise SystemExit(f'{error.name} is missing: use make bench, or pip install -e ".[peers]"') from None
    print("A*, in ms a call: the mean over the queries of each one's best time.")
    for contest in CONTESTS:
        heading = f"{contest.moves} moves, {contest.terrain}"
        print(f"\n{heading:<30}{'Wayscope':>10}{f'{contest.package} {versions[contest.package]}':>24}{'ratio':>9}")
        ratios = []
        for file, rows in benchmark_maps(data, contest.queries):
            ground = ws.load(file).costs
            terrain = TERRAINS[contest.terrain](np.random.default_rng(0), ground.shape)
            world = ws.Map.from_array(ground * terrain, moves=contest.moves, name=file.stem)
            ours, theirs = compare(world, rows, our_side(world), contest.rival_for(world), contest.repeats)
            ratios.append(theirs / ours)
            print(f"{file.stem:<30}{ours:>10.3f}{theirs:>24.3f}{ratios[-1]:>8.2f}x", flush=True)
        mean = geometric_mean(ratios)
        print(f"{'geometric mean':<64}{mean:>8.2f}x{verdict(mean, contest.goal)}")


def verdict(ratio: float, goal: float | None) -> str:
    return "" if goal is None else f"   goal {goal:g}x: {'met' if ratio >= goal else 'MISSED'}"


def benchmark_maps(data: Path, queries: int) -> Iterator[tuple[Path, list[ScenarioRow]]]:
    for path in sorted((data / "movingai").glob("*.map.scen")):
        scenario = read_scenario(path)
        rows = sorted((row for row in scenario.rows if row.length > 0), key=lambda row: row.length)
        yield scenario.find_map(), [rows[n] for n in np.linspace(0, len(rows) - 1, min(queries, len(rows)), dtype=int)]


def our_side(world: ws.Map, algorithm: str | None = None, **settings: Any) -> Rival:
    return Rival(lambda start, goal: ws.solve(world, start, goal, algorithm, **settings), lambda result: result.path)


def compare(
    world: ws.Map, rows: Sequence[ScenarioRow], first: Rival, second: Rival, repeats: int
) -> tuple[float, float]:
    """Each side's milliseconds a call."""
    for side in (first, second):  # so that both have compiled, and built what they keep for a map
        side.solve(rows[0].start, rows[0].goal)
    # The two take turns, so that a busy moment of the machine falls on both.
    rounds = np.array([[_one_round(world, rows, side) for side in (first, second)] for _ in range(repeats)])
    for row, one, other in zip(rows, *rounds[0, :, :, 1], strict=True):
        if not math.isclose(one, other, rel_tol=1e-6):
            raise SystemExit(f"{world.name}, line {row.line}: the two sides found costs of {one} and {other}")
    first_time, second_time = rounds[..., 0].min(axis=0).mean(axis=1)
    return first_time, second_time


def _one_round(world: ws.Map, rows: Sequence[ScenarioRow], side: Rival) -> Floats:
    """Each query's milliseconds, and the cost of its route."""
    timings, routes = [], []
    for row in rows:
        side.tidy()
        began = time.perf_counter()
        routes.append(side.solve(row.start, row.goal))
        timings.append(1000 * (time.perf_counter() - began))
    return np.column_stack([timings, [_cost(world, side.cells(route)) for route in routes]])


def _cost(world: ws.Map, cells: Any) -> float:
    return float((np.hypot(*np.diff(cells, axis=0).T) * world.costs[cells[1:, 1], cells[1:, 0]]).sum())
