"""How many agents `cbs` plans within a time limit, against the CBS of a library written in C++."""

import csv
import time
from collections.abc import Callable
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import numpy as np

import wayscope as ws
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.formats.loading import open_map
from wayscope.search.driver import Budget
from wayscope.world.map import Map

SCENARIO = "random-32-32-20-random-1.scen"
PEER = "w9-pathfinding"
SECONDS, STRIDE = 10, 5

Solver = Callable[[Map], float | None]  # gives the sum of costs, or None if time ran out


def wayscope_sum(world: Map) -> float | None:
    return run_agents(with_planning(world, planner="cbs"), Budget(seconds=SECONDS)).sum_of_costs


def w9_sum(world: Map) -> float | None:
    from w9_pathfinding import envs, mapf

    solver = mapf.CBS(envs.Grid(np.where(np.isfinite(world.costs), 1, -1).tolist(), edge_collision=True), seed=0)
    starts, goals = [agent.start for agent in world.agents], [agent.goal for agent in world.agents]
    try:
        paths = solver.mapf(starts, goals, max_length=world.kinds.size, max_time=SECONDS)
    except RuntimeError:
        return None
    return sum(_final_arrival(path) for path in paths)


def _final_arrival(path: list[tuple[int, int]]) -> int:
    return max((tick + 1 for tick, cell in enumerate(path) if cell != path[-1]), default=0)


def run(data: Path) -> None:
    try:
        solvers = {"Wayscope": wayscope_sum, f"{PEER} {version(PEER)}": w9_sum}
    except PackageNotFoundError:
        raise SystemExit(f'{PEER} is missing: use make bench, or pip install -e ".[peers]"') from None
    scenario, sums = data / "mapf" / SCENARIO, data / "mapf" / "optimal_sum_of_costs.csv"
    if not (scenario.is_file() and sums.is_file()):
        raise SystemExit(f"{scenario} or {sums.name} beside it is missing: name another folder with --data")
    with sums.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["scen"] == SCENARIO]
    published = {int(row["agents"]): int(row["sum_of_costs"]) for row in rows if int(row["agents"]) % STRIDE == 0}
    ws.warm("cbs")
    print(f"CBS on {SCENARIO}, in seconds of CPU time, with {STRIDE} more agents each time until {SECONDS} s run out.")
    for name, solver in solvers.items():
        print(f"{name}: {_climb(solver, scenario, published)} agents")


def _climb(solver: Solver, scenario: Path, published: dict[int, int]) -> int:
    """The most agents that it solves before its first failure."""
    most = 0
    for count, least in sorted(published.items()):
        world = open_map(scenario, moves=4, agents=count).world
        began = time.process_time()
        found = solver(world)
        if found is None:
            break
        verdict = "as published" if found == least else f"NOT the published {least}"
        print(f"  {count:3} agents {time.process_time() - began:7.3f} s, sum of costs {found:g}, {verdict}")
        most = count
    return most
