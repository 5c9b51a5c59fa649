"""What a heuristic declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

from wayscope.base.compiled import part, u
from wayscope.base.parameters import Parameter, Value
from wayscope.base.registry import Entry
from wayscope.world.grid import Cell, Floats, Grid
from wayscope.world.map import Map

if TYPE_CHECKING:
    from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem


class Estimator(Protocol):
    """The part that the compiled loop calls."""

    def estimate(self, x: int, y: int) -> float: ...
    def aimed_at(self, goal: Cell) -> Self: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Heuristic(Entry):
    toward: Callable[[Map, Cell], Estimator]
    away_from: Callable[[Map, Cell], Estimator]  # for a search that runs backward: the way there may cost more or less
    is_admissible: Callable[[Grid], bool]
    parameters: tuple[Parameter, ...] = ()
    knows_map: bool = False  # it goes by the costs of real routes, so an edit anywhere may change any estimate
    may_be_inconsistent: bool = False  # even where it is admissible
    # Runs a search that uses it, and is the place to build what it needs first.
    run: "Callable[[Algorithm, SearchProblem], SearchOutcome]" = lambda algorithm, problem: algorithm.run(problem)
    refusal: Callable[[Mapping[str, Value]], str] = lambda _: ""  # why it cannot go with these parameters
    refusal_of_algorithm: "Callable[[Algorithm], str]" = lambda _: ""  # or with this algorithm
    keys: tuple[tuple[str, str, str], ...] = ()  # its entries in the legend, as in a `Script`


# Estimates that are looked up: how a plug-in's heuristic reaches the compiled loops.


@part
class EstimateTable(NamedTuple):
    values: Floats  # by cell number; each finite, and not negative
    width: int

    def estimate(self, x: int, y: int) -> float:
        h: float = self.values[u(y * self.width + x)]
        return h

    def aimed_at(self, goal: Cell) -> "EstimateTable":
        """It knows only its own goal, so the searches that aim elsewhere are refused."""
        return self
