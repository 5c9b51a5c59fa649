"""What an algorithm minimises, and a breakdown of that for any route: what each move adds, and for what cause."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayscope.search.algorithms.resources.strategic import CAUTION
from wayscope.search.config import algorithm_of
from wayscope.search.problem import Objective
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Floats, Ints
from wayscope.world.map import Map
from wayscope.world.resources.resource import spending
from wayscope.world.scorer import WAIT_COST, climb_costs, grid_step_costs, jump_costs, score, trap_hit_ticks
from wayscope.world.terrain import SYMBOL_SLOTS


class Cause(NamedTuple):
    name: str
    is_of_cells: bool = False  # whether it comes from particular cells, which can then be marked


Breakdown = dict[Cause, Floats]  # for each cause, what each move of a route adds
LENGTH, WAITS, TRAPS = Cause("Length"), Cause("Waits"), Cause("Traps", True)
CLIMBING, PORTALS = Cause("Climbing", True), Cause("Portals", True)


@dataclass(frozen=True)
class Criterion:
    """One thing that a route is judged by, such as its cost or its trap hits."""

    name: str
    breakdown: Callable[[Map, Ints], Breakdown]
    meaning: str = ""


@dataclass(frozen=True)
class Aim:
    """How the routes of one algorithm are judged."""

    measures: tuple[Criterion, ...]  # a later one only breaks ties
    best_by: SolverConfig  # a search that minimises them
    any_angle: bool = False


def aim_of(method: SolverConfig) -> Aim:
    """How to judge a route by the objective of this solver's algorithm."""
    algorithm = algorithm_of(method)
    if algorithm.objective is Objective.RISK_SCALED_COST:
        caution = float(method.params.get(CAUTION.name, CAUTION.default))
        meaning = f"Each move counts its cost × (1 + {caution:g} × risk)."
        measure = Criterion("risk-scaled cost", partial(_risk_scaled, caution), meaning)
        return Aim((measure,), SolverConfig("strategic", params={CAUTION.name: caution}))
    measures, best_by = {
        Objective.COST: ((COST,), None),
        Objective.STEPS: ((STEPS,), "bfs"),
        Objective.TRAP_HITS: ((HITS, COST), "spacetime"),
        Objective.RISK: ((RISK, COST), "survivability"),
        Objective.WEIGHTED_COST: ((WEIGHTED,), "multi-objective"),
    }[algorithm.objective]
    return Aim(measures, SolverConfig(best_by), algorithm.any_angle)


def _lengths(world: Map, path: Ints) -> Floats:
    """The length of each move, which is 0 for a wait."""
    grid = world.geometry
    dq, dr = (np.diff(axis) != 0 for axis in grid.to_axial(path[:, 0], path[:, 1]))
    return np.where(dq & dr & (grid.moves == 8), grid.diagonal, dq | dr)


def _cost(world: Map, path: Ints) -> Breakdown:
    lengths = _lengths(world, path)
    waits = {WAITS: WAIT_COST * (lengths == 0)}
    if world.level.is_plain:
        return travel_breakdown(world, path[1:], lengths) | waits
    jumps = jump_costs(world, path)
    is_step = grid_step_costs(world, path) <= jumps
    of_level = {CLIMBING: climb_costs(world, path) * is_step, PORTALS: np.where(is_step, 0, jumps)}
    return travel_breakdown(world, path[1:], lengths * is_step) | waits | of_level


def travel_breakdown(world: Map, cells: Ints, lengths: Floats) -> Breakdown:
    """Split the cost of moves into their length, and what each terrain adds to that or saves."""
    kinds = world.kinds[cells[:, 1], cells[:, 0]].astype(np.int64)
    breakdown = {LENGTH: lengths}
    extra = lengths * (world.legend.costs[kinds] - 1)
    kinds = np.minimum(kinds, SYMBOL_SLOTS)  # bare costs may be millions, and have no names
    for kind in np.unique(kinds[extra != 0]).tolist():
        terrain = world.legend.terrain(kind)
        name = "Terrain" if kind == SYMBOL_SLOTS else _titled(terrain.name) or f"Terrain of cost {terrain.cost:g}"
        breakdown = joined(breakdown, {Cause(name, True): extra * (kinds == kind)})
    return breakdown


def _steps(world: Map, path: Ints) -> Breakdown:
    moves = np.minimum(_lengths(world, path), 1)
    return {Cause("Moves"): moves, WAITS: 1 - moves}


def _hits(world: Map, path: Ints) -> Breakdown:
    return {TRAPS: np.bincount(trap_hit_ticks(world, path) - 1, minlength=len(path) - 1).astype(float)}


def _weighted(world: Map, path: Ints) -> Breakdown:
    breakdown = {cause: world.distance_rate * amounts for cause, amounts in _cost(world, path).items()}
    return joined(
        breakdown,
        {Cause(_titled(one.name), True): spending([one], world.sites_along(path)).weights for one in world.resources},
    )


def _risks(world: Map, path: Ints) -> Breakdown:
    """The risk of each move, put down to the resource with the highest risk there."""
    risks = np.array([spending([one], world.sites_along(path)).risks for one in world.resources])
    return {
        Cause(f"Risk to {one.name}", True): risks[place] * (risks.argmax(axis=0) == place)
        for place, one in enumerate(world.resources)
    }


def _risk_score(world: Map, path: Ints) -> Breakdown:
    return {cause: -np.log1p(-risks) for cause, risks in _risks(world, path).items()}


def _risk_scaled(caution: float, world: Map, path: Ints) -> Breakdown:
    breakdown = _cost(world, path)
    costs = by_move(breakdown, path)
    return joined(breakdown, {cause: caution * risks * costs for cause, risks in _risks(world, path).items()})


def by_move(breakdown: Breakdown, path: Ints) -> Floats:
    return sum(breakdown.values(), np.zeros(len(path) - 1))


def joined(breakdown: Breakdown, more: Breakdown) -> Breakdown:
    return breakdown | {cause: amounts + breakdown.get(cause, 0) for cause, amounts in more.items()}


def _titled(name: str) -> str:
    return name[:1].upper() + name[1:]


COST, STEPS, HITS = Criterion("cost", _cost), Criterion("moves", _steps), Criterion("trap hits", _hits)
WEIGHTED = Criterion("weighted cost", _weighted)
RISK = Criterion("risk score", _risk_score, "The risk score adds up −log(1 − risk) over the moves.")


# An any-angle route costs what its straight lines cost, not what the walk along them does.

ON_THE_LINE = 1e-9

Points = NDArray[np.complex128]


def lines_breakdown(world: Map, path: Ints, waypoints: Ints) -> tuple[Breakdown, NDArray[np.bool_]]:
    """The breakdown of an any-angle route, and for each tick whether its line passes through the cell's centre.

    During one move a line crosses the cell left, the cell entered and, beside a diagonal, a cell that the walk skips.
    """
    if waypoints.dtype.kind == "f":  # its lines bend between cells, on ground of one cost
        total = score(world, path, waypoints).cost / world.cost_range[0]
        is_end = np.isin(np.arange(len(path)), (0, len(path) - 1))
        return travel_breakdown(world, path[1:], np.full(len(path) - 1, total / max(len(path) - 1, 1))), is_end
    lengths = np.zeros((3, len(path) - 1))
    skipped = path[:-1].copy()
    is_centred = np.ones(len(path), bool)
    cells = path.tolist()
    ticks = [0]
    for waypoint in waypoints[1:].tolist():
        ticks.append(cells.index(waypoint, ticks[-1]))
    for first, last in pairwise(ticks):
        if last > first:
            walk = path[first : last + 1]
            centres = _along(world, walk, walk)
            skipped[first:last] = _skipped_cells(world, walk)
            lengths[:, first:last] = _lengths_in_cells(centres, _along(world, walk, skipped[first:last]))
            is_centred[first : last + 1] = abs(centres.imag) < ON_THE_LINE
    breakdown: Breakdown = {}
    for crossed, length in zip((path[:-1], skipped, path[1:]), lengths, strict=True):
        breakdown = joined(breakdown, travel_breakdown(world, crossed, length))
    return breakdown, is_centred


def _along(world: Map, walk: Ints, cells: Ints) -> Points:
    """The centres of `cells`, turned so that the line between the ends of `walk` runs along the real axis from 0."""
    q, r = world.geometry.to_axial(*np.vstack([walk[0], walk[-1], cells]).T)
    centres = q + r * (np.exp(1j * np.pi / 3) if world.grid == "hex" else 1j)
    line = centres[1] - centres[0]
    return np.asarray((centres[2:] - centres[0]) * abs(line) / line)


def _skipped_cells(world: Map, walk: Ints) -> Ints:
    """For each step, the cell beside it that the line crosses; or the cell left, if there is none."""
    if world.moves != 8:
        return walk[:-1]
    q, r = world.geometry.to_axial(*walk.T)
    one, other = (np.column_stack(world.geometry.from_axial(*side)) for side in ((q[1:], r[:-1]), (q[:-1], r[1:])))
    nearer_by = abs(_along(world, walk, other).imag) - abs(_along(world, walk, one).imag)
    skips = (np.diff(q) != 0) & (np.diff(r) != 0) & (abs(nearer_by) > ON_THE_LINE)  # a tie is a line through the corner
    return np.where(skips[:, None], np.where(nearer_by[:, None] > 0, one, other), walk[:-1])


def _lengths_in_cells(centres: Points, skipped: Points) -> tuple[Floats, Floats, Floats]:
    """Of each step, the line's length in the cell left, in the one skipped and in the one entered."""
    enters = _border(skipped, centres[1:])
    skips = skipped != centres[:-1]
    leaves = enters.copy()
    leaves[skips] = _border(centres[:-1][skips], skipped[skips])
    middles = np.clip(centres.real, np.append(0, enters), np.append(leaves, np.inf))
    return leaves - middles[:-1], enters - leaves, middles[1:] - enters


def _border(one: Points, other: Points) -> Floats:
    """Where the line is as far from one centre as from the other."""
    return np.asarray((abs(other) ** 2 - abs(one) ** 2) / (2 * (other.real - one.real)))
