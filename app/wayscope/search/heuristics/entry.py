"""What a heuristic declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, Self

from wayscope.base.parameters import Parameter, Value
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
    parameters: tuple[Parameter, ...] = ()
    # The heuristic as one search uses it, given the parameters and the start.
    set_up: "Callable[[Mapping[str, Value], Cell], Heuristic] | None" = None
