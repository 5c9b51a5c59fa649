"""Darwin's claim: Mod HPT* takes up to 90% fewer trap hits than HPT*, within 5% of its time and 8% of its steps."""

from pathlib import Path
from typing import Any

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import Row, read_scenario

PERIODS, CLUSTER, REPEATS = (2, 3, 5), 10, 7
RUNS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("hpt", {}),
    ("mod-hpt", {"trap_penalty": 10}),
    ("mod-hpt", {"trap_penalty": 0}),
)


def run(data: Path) -> None:
    scenario = read_scenario(data / "movingai" / "arena.map.scen")
    print(f"The {len(scenario.rows)} queries of arena as hexes, with its trees as traps and clusters of {CLUSTER}.")
    print(f"Hits are summed. Steps and search_ms are means, each query at its best of {REPEATS}.")
    print(f"{'period':<8}{'':<26}{'hits':>6}{'':>8}{'steps':>8}{'':>8}{'ms':>8}")
    for period in PERIODS:
        world = ws.load(scenario.find_map(), grid="hex", traps=f"T:{period}")
        # The three take turns, so that a busy moment of the machine falls on all.
        figures = np.array([[_figures(world, row) for row in scenario.rows] for _ in range(REPEATS)]).min(axis=0)
        totals = figures.sum(axis=0) / (1, len(scenario.rows), len(scenario.rows))
        for (name, params), (hits, steps, ms), change in zip(RUNS, totals, totals / totals[0] - 1, strict=True):
            label = " ".join([name, *(f"{key}={value}" for key, value in params.items())])
            print(f"{period:<8}{label:<26}{hits:>6.0f}{change[0]:>+8.0%}", end="")
            print(f"{steps:>8.2f}{change[1]:>+8.1%}{ms:>8.3f}{change[2]:>+8.1%}")


def _figures(world: ws.Map, row: Row) -> list[tuple[int | None, int | None, float]]:
    results = [ws.solve(world, row.start, row.goal, name, cluster=CLUSTER, **params) for name, params in RUNS]
    return [(result.trap_hits, result.steps, result.search_ms) for result in results]
