"""Bidirectional A*, IDA* and the landmark heuristics against plain A*."""

import time
from collections.abc import Sequence
from pathlib import Path

import wayscope as ws
from wayscope.formats.scenario import ScenarioRow, read_scenario
from wayscope.search.config import parse_method
from wayscope.search.solver import find_route

MAPS = ("arena", "den520d", "maze512-32-9")
METHODS = ("astar", "bidirectional", "astar:heuristic=alt", "astar:heuristic=alt-best")
DEEPENING = ("idastar", "idastar:heuristic=alt")
QUERIES, MOST_CELLS_TO_DEEPEN = 25, 100_000


def run(data: Path) -> None:
    for text in (*METHODS, *DEEPENING):
        find_route(ws.Map.from_array([[1, 1]]), (0, 0), (1, 0), parse_method(text))  # compiles
    print(f"The mean of {QUERIES} queries, from the shortest to the longest: cells expanded, and ms of processor time")
    for name in MAPS:
        scenario = read_scenario(data / "movingai" / f"{name}.map.scen")
        world, rows = ws.load(scenario.find_map()), sorted(scenario.rows, key=lambda row: row.length)
        rows = [rows[place * (len(rows) - 1) // (QUERIES - 1)] for place in range(QUERIES)]
        print(f"{name}: the landmarks are placed in {_measure(world, rows[:1], 'astar:heuristic=alt')[1]:.0f} ms")
        for text in METHODS + DEEPENING * (world.kinds.size <= MOST_CELLS_TO_DEEPEN):
            expanded, milliseconds = _measure(world, rows, text)
            print(f"  {text:<26}{expanded:>12,.0f}{milliseconds:>10.2f}", flush=True)


def _measure(world: ws.Map, rows: Sequence[ScenarioRow], text: str) -> tuple[float, float]:
    method, began = parse_method(text), time.process_time()
    results = [find_route(world, row.start, row.goal, method) for row in rows]
    milliseconds = 1000 * (time.process_time() - began)
    for row, result in zip(rows, results, strict=True):
        if result.cost is None or abs(result.cost - row.length) > 0.01:
            raise SystemExit(f"{text} gave {result.cost} from {row.start} to {row.goal}, not {row.length}")
    return sum(result.expanded for result in results) / len(rows), milliseconds / len(rows)
