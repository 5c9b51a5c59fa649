"""Holding a search method against the published lengths of a Moving AI scenario."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from wayscope.base.compiled.tiers import COMPILED, using_tier
from wayscope.formats.scenario import ScenarioRow
from wayscope.search.batch import find_routes
from wayscope.search.driver import Budget
from wayscope.search.result import Result
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map


@dataclass(frozen=True)
class Mismatch:
    line: int
    start: Cell
    goal: Cell
    expected: float | None  # None where the scenario says that there is no route
    cost: float | None
    status: str
    reason: str | None


@dataclass(frozen=True)
class ScenarioCheck:
    """The same fields as the JSON of `wayscope check`."""

    rows: int
    mismatches: list[Mismatch]
    expanded: int
    search_ms: float


def check_rows(
    world: Map,
    rows: Sequence[ScenarioRow],
    method: SolverConfig,
    budget: Budget,
    seed: int,
    on_progress: Callable[[int], None],
    jobs: int | None = None,
) -> ScenarioCheck:
    """Search for every row. The budget is each search's own, and `search_ms` adds up the time of all threads."""
    done = count(1)

    def judged(place: int, result: Result) -> tuple[Mismatch | None, int, float]:
        on_progress(next(done))
        return _mismatch(rows[place], result), result.expanded, result.search_ms

    with using_tier(COMPILED):
        findings = find_routes(world, [(row.start, row.goal) for row in rows], method, budget, seed, judged, jobs)
    mismatches = [mismatch for mismatch, _, _ in findings if mismatch]
    return ScenarioCheck(len(rows), mismatches, sum(one[1] for one in findings), sum((one[2] for one in findings), 0.0))


def _mismatch(row: ScenarioRow, result: Result) -> Mismatch | None:
    # A search that gave up has no cost either, but it has not shown that there is no route.
    if result.status != "gave_up" and row.agrees_with(result.cost):
        return None
    expected = row.length if row.has_route else None
    return Mismatch(row.line, row.start, row.goal, expected, result.cost, result.status, result.reason)
