"""Finds a plan's conflicts from its coordinates alone. It shares no code with the planners.

Two moves swap or cross exactly when their midpoints coincide, so one test serves both, on every grid. A move through
a portal has no midpoint, and meets only the move back through it.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wayscope.agents.plan import Tracks
from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map

ENTRIES_AT_ONCE = 1 << 20
MOST_LISTED = 1 << 20


@dataclass(frozen=True)
class Conflicts:
    count: int  # pairs, tick by tick
    listed: Ints  # rows of (tick, agent, other), by tick. Three on one cell are listed as two pairs


def find_conflicts(world: Map, tracks: Tracks) -> Conflicts:
    listed: list[Ints] = []
    count, stride = 0, max(1, ENTRIES_AT_ONCE // len(tracks))
    for first in range(0, tracks.end + 1, stride):
        ticks = np.arange(first, min(first + stride, tracks.end + 1))[:, None]
        now, before = (_point_numbers(world.geometry, tracks.cells_at(at)) for at in (ticks, ticks - 1))
        present = tracks.present_at(ticks)
        moving = present & (now != before)
        on_one_cell, sharers = _equal_pairs(now, present)
        ways = now + before
        if world.level.portals or not world.has_grid:
            ways = np.where(_are_steps(world, now - before), ways, _edge_numbers(world, tracks, ticks))
        meeting, passers = _equal_pairs(ways, moving)
        if meeting:  # two who make the very same move are on one cell too, and count once
            meeting -= _equal_pairs(now + 1j * before, moving)[0]
            passers = passers[now[passers[:, 0], passers[:, 1]] != now[passers[:, 0], passers[:, 2]]]
        overlapping = _overlaps(world, tracks.cells_at(ticks), present, now, np.where(moving, ways, np.nan))
        count += on_one_cell + meeting + len(overlapping)
        if sum(map(len, listed)) < MOST_LISTED:
            listed.append(np.unique(np.vstack([sharers, passers, overlapping]), axis=0) + np.array([first, 0, 0]))
    return Conflicts(count, np.vstack(listed))


def _point_numbers(grid: Grid, cells: Ints) -> Ints:
    """One number for a point, such that adding the numbers adds the points."""
    q, r = (Grid() if grid.kind == "graph" else grid).to_axial(cells[..., 0], cells[..., 1])
    numbers: Ints = q * (1 << 27) + r
    return numbers


def _are_steps(world: Map, differences: Ints) -> Ints:
    return np.isin(differences, [q * (1 << 27) + r for q, r in world.geometry.steps if world.has_grid])


def _edge_numbers(world: Map, tracks: Tracks, ticks: Ints) -> Ints:
    """One number for a move and its opposite, which is no midpoint's."""
    ends, other_ends = (tracks.cells_at(at) @ np.array([1, world.width]) for at in (ticks, ticks - 1))
    numbers: Ints = (1 << 53) + (np.maximum(ends, other_ends) << 25) + 2 * np.minimum(ends, other_ends)
    return numbers


def _overlaps(world: Map, cells: Ints, present: Ints, points: Ints, ways: Ints) -> Ints:
    """(row, agent, other) where a large agent covers a cell with another, and they are in no other conflict."""
    found, sizes = [np.empty((0, 3), np.int64)], np.array([agent.size for agent in world.agents[: cells.shape[1]]])
    for agent in np.flatnonzero(sizes > 1).tolist():
        dq, dr = (axis - axis[:, [agent]] for axis in world.geometry.to_axial(cells[..., 0], cells[..., 1]))
        if world.grid == "hex":
            overlap = np.maximum.reduce([abs(dq), abs(dr), abs(dq + dr)]) <= sizes[agent] + sizes - 2
        else:
            overlap = (np.maximum(dq, dr) < sizes[agent]) & (np.minimum(dq, dr) > -sizes)
        overlap &= present & present[:, [agent]] & (points != points[:, [agent]]) & (ways != ways[:, [agent]])
        overlap &= (sizes == 1) | (np.arange(len(sizes)) > agent)
        rows, others = np.nonzero(overlap)
        found.append(np.column_stack([rows, np.minimum(others, agent), np.maximum(others, agent)]))
    return np.vstack(found)


def _equal_pairs(values: Ints, counted: Ints) -> tuple[int, Ints]:
    """Within each row, how many pairs of the counted values are equal, and (row, column, column) for some of them."""
    values = np.where(counted, values, (1 << 52) + np.arange(values.shape[1]))
    ordered = np.sort(values, axis=1)
    repeats = ordered[:, 1:] == ordered[:, :-1]
    if not repeats.any():
        return 0, np.empty((0, 3), np.int64)
    places = np.arange(1, values.shape[1])
    equal_before = places - np.maximum.accumulate(np.where(repeats, 0, places), axis=1)
    order, (rows, columns) = np.argsort(values, axis=1, kind="stable"), np.nonzero(repeats)
    return int(equal_before.sum()), np.column_stack([rows, order[rows, columns], order[rows, columns + 1]])


# Two agents are on one cell; they exchange cells; their diagonal moves cross; or one is large, and covers the other.
ConflictKind = Literal["vertex", "swap", "cross", "overlap"]


def conflict_kind(world: Map, tracks: Tracks, tick: int, one: int, other: int) -> ConflictKind:
    """For two agents that the validator found in conflict at `tick`."""
    now, before = (_point_numbers(world.geometry, tracks.cells_at(at)[[one, other]]) for at in (tick, tick - 1))
    if now[0] == now[1]:
        return "vertex"
    if (now == before[::-1]).all():
        return "swap"
    return "cross" if now[0] + before[0] == now[1] + before[1] and (now != before).all() else "overlap"
