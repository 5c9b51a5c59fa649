"""What resources cost a search."""

import subprocess
import sys
from pathlib import Path

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import ScenarioRow, read_scenario
from wayscope.world.resources.random import refined

LARGE, REPEATS = "orz701d", 7


def run(data: Path) -> None:
    _expansions(data)
    subprocess.run([sys.executable, "-m", "benchmarks.resources", str(data)], check=True)  # for a peak of its own


def _longest(data: Path, name: str, count: int) -> tuple[ws.Map, list[ScenarioRow]]:
    scenario = read_scenario(data / "movingai" / f"{name}.map.scen")
    return ws.load(scenario.find_map()), sorted(scenario.rows, key=lambda row: row.length)[-count:]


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
    world = refined(world, resources=7, outcomes=3, dependent=True, timed=True)
    results = [ws.solve(world, row.start, row.goal, "multi-objective") for row in rows]
    assert all(result.status == "found" for result in results)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    slowest = max(results, key=lambda result: result.search_ms)
    print(f"7 dependent, timed: at most {slowest.search_ms / 1000:.2f} s for {slowest.expanded:,}, {peak:.0f} MB")


if __name__ == "__main__":
    _hardest(Path(sys.argv[1]))
