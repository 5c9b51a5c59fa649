"""Holding a search method against the published lengths of a Moving AI scenario."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wayscope.formats.scenario import Row
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.world.agent import Method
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
class Verdict:
    """The same fields as the JSON of `wayscope check`."""

    rows: int
    mismatches: list[Mismatch]
    expanded: int
    search_ms: float


def check_rows(
    world: Map, rows: Sequence[Row], method: Method, budget: Budget, seed: int, on_progress: Callable[[int], None]
) -> Verdict:
    """Search for every row. The budget is each search's own."""
    mismatches, expanded, search_ms = [], 0, 0.0
    for done, row in enumerate(rows, 1):
        result = find_route(world, row.start, row.goal, method, budget, seed=seed)
        expanded, search_ms = expanded + result.expanded, search_ms + result.search_ms
        # A search that gave up has no cost either, but it has not shown that there is no route.
        if result.status == "gave_up" or not row.agrees_with(result.cost):
            expected = row.length if row.has_route else None
            mismatches.append(
                Mismatch(row.line, row.start, row.goal, expected, result.cost, result.status, result.reason)
            )
        on_progress(done)
    return Verdict(len(rows), mismatches, expanded, search_ms)
