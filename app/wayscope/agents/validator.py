"""Finds a plan's conflicts from its coordinates alone. It shares no code with the planners.

Two moves swap or cross exactly when their midpoints coincide, so one test serves both, on every grid.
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
        meeting, passers = _equal_pairs(now + before if world.has_grid else _edge_numbers(now, before), moving)
        if meeting:  # two who make the very same move are on one cell too, and count once
            meeting -= _equal_pairs(now + 1j * before, moving)[0]
            passers = passers[now[passers[:, 0], passers[:, 1]] != now[passers[:, 0], passers[:, 2]]]
        count += on_one_cell + meeting
        if sum(map(len, listed)) < MOST_LISTED:
            listed.append(np.unique(np.vstack([sharers, passers]), axis=0) + np.array([first, 0, 0]))
    return Conflicts(count, np.vstack(listed))


def _point_numbers(grid: Grid, cells: Ints) -> Ints:
    """One number for a point, such that adding the numbers adds the points."""
    q, r = grid.to_axial(cells[..., 0], cells[..., 1])
    numbers: Ints = q * (1 << 27) + r
    return numbers


def _edge_numbers(ends: Ints, other_ends: Ints) -> Ints:
    """Where there is no grid, moves have no midpoints. They meet only if they join the same two cells."""
    numbers: Ints = np.maximum(ends, other_ends) + (np.minimum(ends, other_ends) >> 27)
    return numbers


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


# Tells apart the three ways in which two agents can be in conflict.

# They are on one cell; they exchange cells; or their diagonal moves cross between cells.
ConflictKind = Literal["vertex", "swap", "cross"]


def conflict_kind(tracks: Tracks, tick: int, one: int, other: int) -> ConflictKind:
    """For two agents that the validator found in conflict at `tick`."""
    now, before = tracks.cells_at(tick), tracks.cells_at(tick - 1)
    if (now[one] == now[other]).all():
        return "vertex"
    return "swap" if (now[one] == before[other]).all() else "cross"
