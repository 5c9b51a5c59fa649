"""Estimates that are looked up: how a plug-in's heuristic reaches the compiled loops."""

from typing import NamedTuple

from wayscope.base.compiled import part, u
from wayscope.world.grid import Cell, Floats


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
