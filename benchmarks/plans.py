"""How good the plans of `auto` are against the best that are known, and how it copes with size."""

import csv
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import wayscope as ws
from wayscope.base.limits import MEGABYTE
from wayscope.formats.scenario import read_scenario

EFFORTS = (1, 10)
WAREHOUSE = "warehouse-20-40-10-2-2"
# A map's name or side, its moves, the agents, and how far a goal may be from its start.
LARGE = ((WAREHOUSE, 4, 10_000, None), (1024, 4, 600, None), (1024, 8, 600, None), (4096, 8, 2000, 10), (4096, 8, 2, 5))


def run(data: Path) -> None:
    folder = data / "mapf"
    if not (folder / "best_known.csv").is_file():
        raise SystemExit(f"there is no {folder / 'best_known.csv'}: see docs/performance.md")
    with (folder / "best_known.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    crowds = [_scenario(folder, row["map"], row["scen"], int(row["agents"])) for row in rows]
    ws.run(crowds[1], effort=0.5)  # to compile

    print("auto's sum of costs over the best known, and seconds of processor time")
    print(f"{'':<44}" + "".join(f"{f'effort {effort}':>16}" for effort in EFFORTS))
    ratios = []
    for row, crowd in zip(rows, crowds, strict=True):
        results = [_planned(crowd, effort=effort) for effort in EFFORTS]
        ratios.append([cost / int(row["best_sum_of_costs"]) for cost, _ in results])
        cells = (f"{ratio:>9.3f}{seconds:>6.1f}s" for ratio, (_, seconds) in zip(ratios[-1], results, strict=True))
        print(f"{row['scen']:<38}{row['agents']:>6}{''.join(cells)}", flush=True)
    print("geometric mean".ljust(44) + "".join(f"{geometric_mean(one):>9.3f}{'':7}" for one in np.transpose(ratios)))

    print("\nThe same maps and numbers of agents, with random ends: what auto saves of its first plan's excess")
    for row, crowd in zip(rows, crowds, strict=True):
        other = _random_pairs(crowd, len(crowd.agents), None)
        shares = [_share_saved(crowd, None), _share_saved(crowd, other)]
        print(
            f"{row['scen']:<38}{row['agents']:>6}{shares[0]:>9.0%} as published{shares[1]:>7.0%} at random", flush=True
        )

    print("\nLarge problems, each in a process of its own, with the default limits")
    for case in LARGE:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            fresh.submit(_measure_large, folder, *case).result()


def _scenario(folder: Path, name: str, scenario: str, agents: int) -> ws.Map:
    world = ws.load(folder / name, moves=4)
    return world.changed(agents=read_scenario(folder / scenario).agents_on(world, agents))


def _random_pairs(world: ws.Map, count: int, reach: int | None) -> np.ndarray:
    """With a `reach`, the map must have no walls."""
    dice, free = np.random.default_rng(1), np.flatnonzero(np.isfinite(world.costs))
    starts, goals = (world.cells(dice.choice(free, count, replace=False)) for _ in range(2))
    if reach:
        goals = np.clip(starts + dice.integers(-reach, reach + 1, starts.shape), 0, world.width - 1)
    return np.stack([starts, goals], axis=1)


def _planned(world: ws.Map, effort: float) -> tuple[float, float]:
    began = time.process_time()
    plan = ws.run(world, effort=effort, time_limit=120)
    if plan.sum_of_costs is None:
        raise SystemExit(f"auto found no plan: {plan.reason}")
    return plan.sum_of_costs, time.process_time() - began


def _share_saved(world: ws.Map, pairs: np.ndarray | None) -> float:
    """The excess is the cost above the lower bound."""
    first, improved = ws.run(world, pairs, effort=0), ws.run(world, pairs)
    assert first.sum_of_costs and improved.sum_of_costs and first.lower_bound
    return (first.sum_of_costs - improved.sum_of_costs) / (first.sum_of_costs - first.lower_bound)


def _measure_large(folder: Path, ground: str | int, moves: int, agents: int, reach: int | None) -> None:
    if isinstance(ground, str):
        world = ws.load(folder / f"{ground}.map", moves=moves)
    else:
        world = ws.Map.from_array(np.ones((ground, ground), bool), moves=moves)
    pairs = _random_pairs(world, agents, reach)
    ws.run(
        ws.Map.from_array(np.ones((80, 80)), moves=moves), _random_pairs(ws.Map.from_array(np.ones((80, 80))), 60, None)
    )
    plan = ws.run(world, pairs)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    label = f"{ground}, {moves} moves, {agents:,} agents" + (f" within {reach} of their goals" if reach else "")
    print(f"{label:<60}{plan.status:>8} by {plan.planner:<6}{plan.plan_ms / 1000:>6.1f} s{peak:>7,.0f} MB", flush=True)
