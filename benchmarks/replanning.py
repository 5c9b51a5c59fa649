"""How much D* Lite searches again after a wall is painted just ahead of the agent, against a fresh A*."""

from pathlib import Path
from statistics import median

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import ScenarioRow, read_scenario

QUERIES = 20  # a map, spread evenly from its shortest to its longest
SHORTEST = 20
STOPS = (0.25, 0.5, 0.75)  # how far along its first route the agent is when a wall appears
AHEAD = 2
TARGET = 0.1


def run(data: Path) -> None:
    print(f"D* Lite's expansions over a fresh A*'s, after a wall {AHEAD} moves ahead. Costs are compared.")
    print(f"{'':<18}{'repairs':>8}{'median':>9}{'9 in 10':>9}")
    everywhere: list[float] = []
    for scenario in map(read_scenario, sorted((data / "movingai").glob("*.map.scen"))):
        world = ws.load(scenario.find_map())
        rows = sorted((row for row in scenario.rows if row.length >= SHORTEST), key=lambda row: row.length)
        places = np.linspace(0, len(rows) - 1, min(QUERIES, len(rows)), dtype=int)
        if shares := [share for place in places for share in _shares(world, rows[place])]:
            print(_line(scenario.find_map().stem, shares), flush=True)
            everywhere += shares
    print(f"{_line('all', everywhere)}   target {TARGET}: {'met' if median(everywhere) < TARGET else 'MISSED'}")


def _line(name: str, shares: list[float]) -> str:
    return f"{name:<18}{len(shares):>8}{median(shares):>9.3f}{np.quantile(shares, 0.9):>9.3f}"


def _shares(world: ws.Map, row: ScenarioRow) -> list[float]:
    planner, costs, shares = ws.Replanner(world, row.start, row.goal), world.costs.copy(), []
    path = planner.solve().path
    stops = [int(stop * len(path)) for stop in STOPS]
    for moves in np.diff(stops, prepend=0):
        if moves + AHEAD >= len(path) - 1:
            break
        here, (x, y) = path[moves], path[moves + AHEAD]
        planner.move_to(here)
        planner.set_costs({(x, y): 0})
        costs[y, x] = 0
        repaired, fresh = planner.solve(), ws.solve(ws.Map.from_array(costs), here, row.goal)
        if not np.isclose(repaired.cost or 0, fresh.cost or 0, rtol=1e-9):
            raise SystemExit(f"{world.name}, line {row.line}: D* Lite found {repaired.cost}, and A* {fresh.cost}")
        shares.append(repaired.expanded / fresh.expanded)
        path = repaired.path
    return shares
