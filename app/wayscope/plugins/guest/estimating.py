"""Turning what a plug-in's heuristic returns into an array."""

from numbers import Real
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.world.grid import Floats
from wayscope.world.map import Map


def estimates_from(given: Any, world: Map) -> Floats:
    """A function is asked about every free cell."""
    if callable(given):
        table = np.zeros(world.kinds.shape)
        for y, row in enumerate(np.isfinite(world.costs)):
            for x in np.flatnonzero(row).tolist():
                if not isinstance(h := given((x, y)), float | Real):
                    raise WayscopeError(f"its estimate for ({x}, {y}) must be a number, not {quoted(h)}")
                table[y, x] = h
        return table
    array = np.asarray(given)
    if array.shape != world.kinds.shape or array.dtype.kind not in "biuf":
        found = f"one of {array.dtype} with the shape {array.shape}" if array.ndim else quoted(given)
        wanted = f"a function of a cell, or an array [y, x] of numbers with the shape {world.kinds.shape}"
        raise WayscopeError(f"it must return {wanted}, not {found}")
    return array.astype(np.float64)
