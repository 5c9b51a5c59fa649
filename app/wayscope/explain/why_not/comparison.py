"""Two routes between the same ends, compared: by how much one loses, on what, and where."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from wayscope.explain.why_not.measures import Aim, Breakdown, Cause, Criterion, by_move, lines_breakdown
from wayscope.search.result import Result
from wayscope.world.grid import Ints
from wayscope.world.map import Map

TIED_WITHIN, ROUNDING = 1e-9, 1e-12


@dataclass(frozen=True)
class Stretch:
    """A part of the drawn route, between two ticks at which it is on a cell of the found route."""

    first: int
    last: int
    difference: float
    apart: bool  # if False, the routes share these cells, but differ in timing or in what was spent earlier


@dataclass(frozen=True)
class Comparison:
    """Each difference is the drawn route's value minus the found route's, so above 0 the drawn route is worse."""

    measure: Criterion  # the first criterion on which they differ, or else the last
    drawn: float
    found: float
    parts: dict[Cause, float]  # the largest first
    stretches: list[Stretch]  # their differences add up to the total, as the parts do
    expensive_ticks: Ints  # at which the drawn route pays for a cell, in a stretch that it loses

    @property
    def difference(self) -> float:
        return _minus(self.drawn, self.found)


def compare(world: Map, aim: Aim, path: Ints, result: Result) -> Comparison:
    """Compare the drawn `path` with the route of `result`, by the first criterion on which they differ."""
    for measure in aim.measures:
        if aim.any_angle:
            found, is_centred = lines_breakdown(world, result.path, result.waypoints)
        else:
            found = measure.breakdown(world, result.path)
            is_centred = np.ones(len(result.path), bool)
        drawn = measure.breakdown(world, path)
        meetings = _meetings(world, path, result.path, is_centred)
        mine, theirs = by_move(drawn, path), by_move(found, result.path)
        stretches = _stretches(meetings, mine.tolist(), theirs.tolist())
        totals = float(mine.sum()), float(theirs.sum())
        comparison = Comparison(
            measure, *totals, _parts(drawn, found), stretches, _expensive_ticks(drawn, path, stretches)
        )
        if comparison.difference:
            break
    return comparison


def _minus(one: float, other: float) -> float:
    """`one` minus `other`, or 0 if they differ only by rounding."""
    return 0.0 if math.isclose(one, other, rel_tol=TIED_WITHIN, abs_tol=ROUNDING) else one - other


def _parts(drawn: Breakdown, found: Breakdown) -> dict[Cause, float]:
    parts = {cause: _minus(_sum(drawn, cause), _sum(found, cause)) for cause in drawn | found}
    return {cause: parts[cause] for cause in sorted(parts, key=lambda cause: -abs(parts[cause])) if parts[cause]}


def _stretches(meetings: list[tuple[int, int]], mine: list[float], theirs: list[float]) -> list[Stretch]:
    gaps, stretches = [], []
    for (first, their_first), (last, their_last) in pairwise(meetings):
        difference = _minus(math.fsum(mine[first:last]), math.fsum(theirs[their_first:their_last]))
        gaps.append(Stretch(first, last, difference, not last - first == their_last - their_first == 1))
    for apart, group in groupby(gaps, lambda gap: gap.apart):
        telling = [gap for gap in group if apart or gap.difference]
        if apart:
            stretches += telling
        elif difference := _minus(math.fsum(gap.difference for gap in telling), 0):
            stretches.append(Stretch(telling[0].first, telling[-1].last, difference, False))
    return stretches


def _expensive_ticks(drawn: Breakdown, path: Ints, stretches: list[Stretch]) -> Ints:
    losing = np.zeros(len(path) - 1, bool)
    for stretch in stretches:
        losing[stretch.first : stretch.last] = stretch.difference > 0
    paid = by_move({cause: amounts for cause, amounts in drawn.items() if cause.is_of_cells}, path) > 0
    return np.flatnonzero(paid & losing) + 1


def _sum(breakdown: Breakdown, cause: Cause) -> float:
    return float(np.sum(breakdown.get(cause, 0)))


def _meetings(world: Map, drawn: Ints, found: Ints, is_centred: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The pairs of ticks at which the routes share a cell: the longest sequence that goes forward along both."""
    mine, theirs = ((path @ np.array([1, world.width])).tolist() for path in (drawn, found))
    their_ticks: dict[int, list[int]] = {}
    for tick in range(len(theirs) - 2, 0, -1):  # the latest first, so that a chain takes only one of them at a time
        if is_centred[tick]:
            their_ticks.setdefault(theirs[tick], []).append(tick)
    links, tails, tail_ticks = [(0, 0, -1)], [0], [0]  # tails[n] is the link that ends the earliest chain of n + 1
    for tick in range(1, len(mine) - 1):
        for their_tick in their_ticks.get(mine[tick], ()):
            length = bisect_left(tail_ticks, their_tick)
            if tail_ticks[length : length + 1] != [their_tick]:
                links.append((tick, their_tick, tails[length - 1]))
                tails[length : length + 1], tail_ticks[length : length + 1] = [len(links) - 1], [their_tick]
    chain = [(len(mine) - 1, len(theirs) - 1)]
    link = tails[-1]
    while link >= 0:
        tick, their_tick, link = links[link]
        chain.append((tick, their_tick))
    return chain[::-1] if len(mine) + len(theirs) > 2 else []
