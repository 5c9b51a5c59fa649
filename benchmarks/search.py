"""Whole `wayscope.solve` calls against two A* libraries written in C++, on the same queries."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import Row, read_scenario
from wayscope.world.grid import Cell

QUERIES = 50  # a map, spread evenly from its shortest to its longest
REPEATS = 5

Solver = Callable[[Cell, Cell], Any]


@dataclass(frozen=True)
class Peer:
    package: str
    moves: int
    target: float  # how many times as fast Wayscope aims to be
    solver_for: Callable[[ws.Map], Solver]  # its solver gives the cells of a route


def w9_solver(world: ws.Map) -> Solver:
    from w9_pathfinding import envs, pf

    grid = envs.Grid(
        np.where(np.isfinite(world.costs), 1, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    solver: Solver = pf.AStar(grid).find_path
    return solver


def pyastar2d_solver(world: ws.Map) -> Solver:
    from pyastar2d import astar_path

    weights = world.costs.astype(np.float32)
    return lambda start, goal: astar_path(weights, start[::-1], goal[::-1])


PEERS = (Peer("w9-pathfinding", 8, 2.5, w9_solver), Peer("pyastar2d", 4, 1.5, pyastar2d_solver))


def run(data: Path) -> None:
    try:
        versions = {peer: version(peer.package) for peer in PEERS}
    except PackageNotFoundError as error:
        raise SystemExit(f'{error.name} is missing: use make bench, or pip install -e ".[peers]"') from None
    scenarios = [read_scenario(path) for path in sorted((data / "movingai").glob("*.map.scen"))]
    print(f"A*, in ms a call: the mean of {QUERIES} queries a map, each at its best of {REPEATS}. Costs are compared.")
    for peer in PEERS:
        print(f"\n{f'{peer.moves} moves':<18}{'Wayscope':>10}{f'{peer.package} {versions[peer]}':>24}{'ratio':>8}")
        ratios = []
        for scenario in scenarios:
            file = scenario.find_map()
            ours, theirs = _compare(peer, ws.load(file, moves=peer.moves), _sample(scenario.rows))
            ratios.append(theirs / ours)
            print(f"{file.stem:<18}{ours:>10.3f}{theirs:>24.3f}{ratios[-1]:>7.2f}x", flush=True)
        mean = geometric_mean(ratios)
        verdict = "met" if mean >= peer.target else "MISSED"
        print(f"{'geometric mean':<52}{mean:>7.2f}x   target {peer.target}x: {verdict}")


def _sample(rows: Sequence[Row]) -> list[Row]:
    ordered = sorted((row for row in rows if row.length > 0), key=lambda row: row.length)
    return [ordered[place] for place in np.linspace(0, len(ordered) - 1, min(QUERIES, len(ordered)), dtype=int)]


def _compare(peer: Peer, world: ws.Map, rows: Sequence[Row]) -> tuple[float, float]:
    """Our milliseconds a call, and the peer's."""

    def ours(start: Cell, goal: Cell) -> ws.Result:
        return ws.solve(world, start, goal)

    theirs = peer.solver_for(world)
    for row in rows:  # this also lets both sides compile, and build what they keep for a map
        our_cost, their_cost = ours(row.start, row.goal).cost, _length(theirs(row.start, row.goal))
        if our_cost is None or not math.isclose(our_cost, their_cost, rel_tol=1e-9):
            raise SystemExit(f"{world.name}, line {row.line}: we found {our_cost}, and {peer.package} {their_cost}")
    # The two take turns, so that a busy moment of the machine falls on both.
    timings = np.array([[_milliseconds(solver, rows) for solver in (ours, theirs)] for _ in range(REPEATS)])
    our_time, their_time = timings.min(axis=0).mean(axis=1)
    return our_time, their_time


def _milliseconds(solver: Solver, rows: Sequence[Row]) -> list[float]:
    timings = []
    for row in rows:
        began = time.perf_counter()
        solver(row.start, row.goal)
        timings.append(1000 * (time.perf_counter() - began))
    return timings


def _length(route: Any) -> float:
    return float(np.hypot(*np.diff(route, axis=0).T).sum())
