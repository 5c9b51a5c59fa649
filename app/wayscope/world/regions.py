"""Regions: groups of cells that are joined across their edges."""

import numpy as np
from numpy.typing import NDArray

from wayscope.world.grid import Grid, Ints
from wayscope.world.map import Map
from wayscope.world.moves import REACH
from wayscope.world.terrain import WALL_COST


def regions(mask: NDArray[np.bool_], grid: Grid) -> Ints:
    """A number for each cell: the same within a region of `mask`, and 0 outside it."""
    begins_run = mask.copy()
    if not grid.staggered:  # there, the cells of a row meet only at their corners
        begins_run[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(begins_run, dtype=np.int32).reshape(mask.shape) * mask
    leaders = np.arange(int(runs.max()) + 1, dtype=np.int32)
    first, second = _touching_runs(runs, grid)
    while len(first):
        leaders[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(higher := leaders[leaders], leaders):
            leaders = higher
        first, second = leaders[first], leaders[second]
        first, second = first[first != second], second[first != second]
    numbers: Ints = leaders[runs]
    return numbers


def largest_free_region(world: Map) -> Ints:
    """The numbers of its cells, in order. Each can be reached from each other, whatever the rules of movement."""
    numbers = regions((world.legend.costs < WALL_COST)[world.kinds], world.geometry).ravel()
    sizes = np.bincount(numbers)[1:]
    return np.flatnonzero(numbers == sizes.argmax() + 1) if len(sizes) else np.empty(0, np.int64)


def _touching_runs(runs: Ints, grid: Grid) -> tuple[Ints, Ints]:
    (height, width), padded = runs.shape, np.pad(runs, REACH)
    firsts, seconds = [], []
    for parity in (0, 1):
        part = np.s_[:, parity::2] if grid.shifts_columns else np.s_[parity::2]
        for dx, dy in grid.offsets[parity, : 6 if grid.kind == "hex" else 4].tolist():
            if (dy, dx) > (0, 0):
                here = runs[part].ravel()
                there = padded[REACH + dy : REACH + dy + height, REACH + dx : REACH + dx + width][part].ravel()
                touching = (here > 0) & (there > 0) & (here != there)
                touching[1:] &= (here[1:] != here[:-1]) | (there[1:] != there[:-1])
                firsts.append(here[touching])
                seconds.append(there[touching])
    return np.concatenate(firsts), np.concatenate(seconds)
