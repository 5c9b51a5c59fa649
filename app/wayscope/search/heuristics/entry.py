"""What a heuristic declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

from wayscope.base.registry import Entry
from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map


class Estimator(Protocol):
    """The part that the compiled loop calls."""

    def estimate(self, x: int, y: int) -> float: ...
    def aimed_at(self, goal: Cell) -> Self: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Heuristic(Entry):
    toward: Callable[[Map, Cell], Estimator]
    is_admissible: Callable[[Grid], bool]
