"""What a graph has in place of a grid: names for its cells, and the points at which they are drawn."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.world.graphs.network import Network
from wayscope.world.grid import Cell, Grid, Ints

ONLY_FOR_GRIDS = "{} is for a grid, and this map is a graph"


@dataclass(frozen=True, kw_only=True)
class GraphGeometry(Grid):
    network: Network
    kind: str = "graph"
    chosen_moves: int | None = 4  # none of which is ever legal

    def changed(
        self,
        grid: object = None,
        layout: object = None,
        moves: object = None,
        corners: object = None,
        diagonal: object = None,
    ) -> "Grid":
        given = {"grid": grid, "layout": layout, "moves": moves, "corners": corners, "diagonal": diagonal}
        for key, value in given.items():
            if value is not None:
                raise WayscopeError(f"{ONLY_FOR_GRIDS.format(key)}: leave it out", (key,))
        return self

    @cached_property
    def offsets(self) -> Ints:
        return Grid(chosen_moves=4).offsets

    def to_axial(self, x: Any, y: Any) -> tuple[Any, Any]:
        points = self.network.points
        return points[x, 0], points[x, 1]

    def straight_distance(self, a: Cell, b: Cell) -> float:
        """Between two nodes' own positions, or 0 if they have none."""
        return float(np.nan_to_num(math.dist(self.network.positions[a[0]], self.network.positions[b[0]])))

    def describe(self) -> str:
        return f"{counted(len(self.network.names), 'node')} · {counted(len(self.network.ends), 'edge')}"

    def cell_at(self, x: int, y: int) -> Cell:
        return self.network.node(x) if 0 <= x < len(self.network.names) else (x, y)

    def spelled(self, path: Any) -> list[Any]:
        return path if isinstance(path, list) else [self.network.names[number] for number in path[:, 0].tolist()]
