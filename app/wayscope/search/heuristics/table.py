"""Estimates that are looked up: how a plug-in's heuristic reaches the compiled loops."""

from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.search.heuristics.entry import Heuristic
from wayscope.world.grid import Cell, Floats
from wayscope.world.map import Map


@part
class Table(NamedTuple):
    values: Floats  # by cell number; each finite, and not negative
    width: int

    def estimate(self, x: int, y: int) -> float:
        h: float = self.values[u(y * self.width + x)]
        return h

    def aimed_at(self, goal: Cell) -> "Table":
        """It knows only its own goal, so the searches that aim elsewhere are refused."""
        return self


def _blank(world: Map, _end: Cell) -> Table:
    return Table(np.zeros(world.kinds.size), world.width)


BLANK_TABLE = Heuristic(
    name="blank-table",
    title="Blank table",
    summary="Stands in for a plug-in's heuristic while kernels are compiled",
    toward=_blank,
    away_from=_blank,
    is_admissible=lambda _: True,
    knows_map=True,
)
