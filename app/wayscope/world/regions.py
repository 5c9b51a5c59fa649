"""Regions: groups of cells that are joined across their edges."""

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.moves import REACH, across, legal_on
from wayscope.world.space import Space, reachable
from wayscope.world.terrain import WALL_COST


def regions(mask: NDArray[np.bool_], grid: Grid, squeezing: bool = False) -> Ints:
    """A number for each cell: the same within a region of `mask`, and 0 outside it.

    With `squeezing`, cells that meet at a corner are joined too, if the grid lets a move pass between two walls.
    """
    begins_run = mask.copy()
    if not grid.staggered:  # there, the cells of a row meet only at their corners
        begins_run[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(begins_run, dtype=np.int32).reshape(mask.shape) * mask
    leaders = np.arange(int(runs.max()) + 1, dtype=np.int32)
    first, second = _touching_runs(runs, grid, grid.moves if squeezing and grid.squeezes else grid.sides)
    while len(first):
        leaders[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(higher := leaders[leaders], leaders):
            leaders = higher
        first, second = leaders[first], leaders[second]
        first, second = first[first != second], second[first != second]
    numbers: Ints = leaders[runs]
    return numbers


def largest_free_region(world: Map, squeezing: bool = False) -> Ints:
    """The numbers of its cells, in order. Without `squeezing`, it is one region under any rules of movement.

    Cells beside a cliff, a fence or a one-way edge are left out, so that each of the rest can reach every other.
    """
    if world.ground.space:
        return _largest_strong_part(world.ground.space)
    grid, free = world.geometry, (world.legend.costs < WALL_COST)[world.kinds]
    if not world.level.is_plain:
        both_ways = legal_on(world.ground) & legal_on(world.ground, backward=True)
        steps = enumerate(grid.steps[: grid.sides])
        is_hindered = np.logical_or.reduce(
            [across(free, grid, step) & (both_ways >> move & 1 == 0) for move, step in steps]
        )
        free = free & ~is_hindered if (free & ~is_hindered).any() else free
    numbers = regions(free, grid, squeezing and world.level.is_plain).ravel()
    sizes = np.bincount(numbers)[1:]
    return np.flatnonzero(numbers == sizes.argmax() + 1) if len(sizes) else np.empty(0, np.int64)


def _largest_strong_part(space: Space) -> Ints:
    """The most states that can all reach each other."""
    largest: set[int] = set()
    unseen = set(range(space.state_count))
    for root in range(space.state_count):
        if root in unseen and len(unseen) > len(largest):
            part = reachable(space, root, backward=True, within=reachable(space, root, backward=False, within=unseen))
            largest = max(largest, part, key=len)
            unseen -= part
    return np.array(sorted(largest), np.int64)


def _touching_runs(runs: Ints, grid: Grid, moves: int) -> tuple[Ints, Ints]:
    (height, width), padded = runs.shape, np.pad(runs, REACH)
    firsts, seconds = [], []
    for parity in (0, 1):
        part = np.s_[:, parity::2] if grid.shifts_columns else np.s_[parity::2]
        for dx, dy in grid.offsets[parity, :moves].tolist():
            if (dy, dx) > (0, 0):
                here = runs[part].ravel()
                there = padded[REACH + dy : REACH + dy + height, REACH + dx : REACH + dx + width][part].ravel()
                touching = (here > 0) & (there > 0) & (here != there)
                touching[1:] &= (here[1:] != here[:-1]) | (there[1:] != there[:-1])
                firsts.append(here[touching])
                seconds.append(there[touching])
    return np.concatenate(firsts), np.concatenate(seconds)
