"""What D* Lite expands after a wall is painted just ahead of the agent, against a fresh A* from the same place."""

from pathlib import Path

import numpy as np

import wayscope as ws
from wayscope.formats.scenario import Row, read_scenario
from wayscope.world.terrain import WALL

MAPS = ("arena2", "den520d", "Berlin_0_256", "8room_000", "AR0011SR", "random512-10-0")
QUERIES, AHEAD, SHARES_WALKED = 10, 2, (0.25, 0.5)


def run(data: Path) -> None:
    print("Expanded by a repair, as a share of a fresh A*'s. Target: a median under 10%.")
    print(f"\n{'':<18}{'median':>9}{'worst':>9}")
    everything = []
    for name in MAPS:
        scenario = read_scenario(data / "movingai" / f"{name}.map.scen")
        world, rows = ws.load(scenario.find_map()), sorted(scenario.rows, key=lambda row: row.length)
        chosen = [rows[place] for place in np.linspace(len(rows) // 2, len(rows) - 1, QUERIES, dtype=int)]
        shares = [_share(world, row, walked) for row in chosen for walked in SHARES_WALKED]
        everything += shares
        print(f"{name:<18}{np.median(shares):>9.1%}{max(shares):>9.0%}")
    print(f"{'all':<18}{np.median(everything):>9.1%}{max(everything):>9.0%}")


def _share(world: ws.Map, row: Row, walked: float) -> float:
    trip = ws.Replanner(world, row.start, row.goal)
    path = [(x, y) for x, y in trip.solve().path.tolist()]
    here, wall = (path[int(walked * len(path)) + ahead] for ahead in (0, AHEAD))
    trip.move_to(here)
    trip.set_costs({wall: 0})
    repair, fresh = trip.solve(), ws.solve(world.with_kinds(np.array([world.number(wall)]), WALL), here, row.goal)
    assert repair.status == fresh.status and np.isclose(repair.cost or 0, fresh.cost or 0), "the costs differ"
    return repair.expanded / fresh.expanded
