"""What resources cost a search, and how the searches that read them compare on the thesis's measures."""

import subprocess
import sys
from pathlib import Path
from statistics import mean

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import Row, read_scenario
from wayscope.world.refinement import refined

LARGE, SMALL, REPEATS = "orz701d", "den520d", 7
SET_UPS = {
    "2 certain": {"resources": 2},
    "5 risky": {"resources": 5, "risk": True},
    "7 dependent": {"resources": 7, "outcomes": 3, "dependent": True},
    "7 dependent, timed": {"resources": 7, "outcomes": 3, "dependent": True, "timed": True},
}
ALGORITHMS = ("astar", "strategic", "survivability", "multi-objective")


def run(data: Path) -> None:
    _expansions(data)
    subprocess.run([sys.executable, "-m", "benchmarks.resources", str(data)], check=True)  # for a peak of its own
    _compared(data)


def _longest(data: Path, name: str, count: int, moves: int = 8) -> tuple[ws.Map, list[Row]]:
    scenario = read_scenario(data / "movingai" / f"{name}.map.scen")
    return ws.load(scenario.find_map(), moves=moves), sorted(scenario.rows, key=lambda row: row.length)[-count:]


def _refined(world: ws.Map, set_up: str) -> ws.Map:
    return refined(world, **SET_UPS[set_up])  # type: ignore[arg-type]


def _expansions(data: Path) -> None:
    """A* gets terrain as varied as the weights, so that the open list has as much to do for both."""
    world, rows = _longest(data, LARGE, 5)
    rough = ws.Map.from_array(world.costs * np.random.default_rng(0).uniform(1, 2, world.costs.shape))

    def nanoseconds(on: ws.Map, algorithm: str) -> float:
        runs = [[ws.solve(on, row.start, row.goal, algorithm) for _ in range(REPEATS)] for row in rows]
        return (
            1e6 * sum(min(one.search_ms for one in tries) for tries in runs) / sum(tries[0].expanded for tries in runs)
        )

    flat, varied = nanoseconds(world, "astar"), nanoseconds(rough, "astar")
    print(f"An expansion on {LARGE}: A* {flat:.0f} ns on its one terrain, and {varied:.0f} ns on varied terrain")
    for count in (1, 4, 16):
        own = nanoseconds(refined(world, resources=count), "multi-objective")
        print(
            f"  multi-objective, {count:>2} constant resources: {own:.0f} ns, {own / flat:.2f}x and {own / varied:.2f}x"
        )


def _hardest(data: Path) -> None:
    import resource  # not on Windows

    world, rows = _longest(data, LARGE, 5)
    world = _refined(world, "7 dependent, timed")
    results = [ws.solve(world, row.start, row.goal, "multi-objective") for row in rows]
    assert all(result.status == "found" for result in results)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    slowest = max(results, key=lambda result: result.search_ms)
    print(f"7 dependent, timed: at most {slowest.search_ms / 1000:.2f} s for {slowest.expanded:,}, {peak:.0f} MB")


def _compared(data: Path) -> None:
    world, rows = _longest(data, SMALL, 20, moves=4)
    print(f"\n{SMALL}, 4 moves, means{'':<14}{'steps':>8}{'ms':>8}{'first':>9}{'weighted':>10}")
    for set_up in SET_UPS:
        charged = _refined(world, set_up)
        has_front = not SET_UPS[set_up].get("dependent")
        for algorithm in (*ALGORITHMS, *["pareto"] * has_front):
            found = [ws.solve(charged, row.start, row.goal, algorithm) for row in rows]
            steps, took = mean(one.steps or 0 for one in found), mean(one.search_ms for one in found)
            first, weighted = mean(one.resources["r1"] for one in found), mean(one.weighted_cost or 0 for one in found)
            print(f"{set_up:<20}{algorithm:<17}{steps:>8.0f}{took:>8.1f}{first:>9.1f}{weighted:>10.1f}")


if __name__ == "__main__":
    _hardest(Path(sys.argv[1]))
