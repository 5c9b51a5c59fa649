"""The map as a plug-in walks it, and the checking of the cells that it gives back."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.world.grid import Cell, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

FAR = 1 << 30  # no map is this large


class PluginMap:
    def __init__(self, world: Map) -> None:
        grid = world.geometry
        self._world, self._legal, self._costs = world, legal_moves(world), world.costs
        self._moves = [list(zip(offsets, grid.lengths.tolist(), strict=True)) for offsets in grid.offsets.tolist()]

    def neighbours(self, cell: Cell) -> list[tuple[Cell, float]]:
        x, y = self._world.cell_on_map(cell, "the cell")
        legal, cost_at = self._legal.item(y, x), self._costs.item
        return [
            ((x + dx, y + dy), length * cost_at(y + dy, x + dx))
            for move, ((dx, dy), length) in enumerate(self._moves[self._world.geometry.parity(x, y)])
            if legal >> move & 1
        ]


def route_from(given: Any, what: str) -> Ints:
    """An (n, 2) array of whole numbers. Whether it can be walked is for the scorer to say."""
    cells = list(given) if isinstance(given, Iterable) else []
    try:
        route = np.array(cells)
    except ValueError:
        route = np.empty(0)
    if route.shape[1:] != (2,) or route.dtype.kind not in "iu" or np.abs(route).max() > FAR:
        raise WayscopeError(f"{what} must be a list of cells (x, y) of whole numbers, not {quoted(given)}")
    return route.astype(np.int64)
