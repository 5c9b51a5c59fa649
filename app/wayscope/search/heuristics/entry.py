"""What a heuristic declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wayscope.base.parameters import Parameter, Value
from wayscope.search.estimator import Estimator
from wayscope.search.problem import Algorithm, SearchOutcome, SearchProblem
from wayscope.world.grid import Cell, Grid
from wayscope.world.map import Map
from wayscope.world.requirements import RestrictedEntry


@dataclass(frozen=True, kw_only=True, eq=False)
class Heuristic(RestrictedEntry):
    toward: Callable[[Map, Cell], Estimator]
    away_from: Callable[[Map, Cell], Estimator]  # for a search that runs backward: the way there may cost more or less
    is_admissible: Callable[[Grid], bool]
    parameters: tuple[Parameter, ...] = ()
    is_automatic: bool = False  # it stands for whichever distance suits the map and the algorithm
    is_zero: bool = False
    knows_map: bool = False  # it goes by the costs of real routes, so an edit anywhere may change any estimate
    may_be_inconsistent: bool = False  # even where it is admissible
    # Runs a search that uses it, and is the place to build what it needs first.
    run: Callable[[Algorithm, SearchProblem], SearchOutcome] = lambda algorithm, problem: algorithm.run(problem)
    refusal_of_params: Callable[[Mapping[str, Value]], str] = lambda _: ""  # why it cannot go with these
    refusal_of_algorithm: Callable[[Algorithm], str] = lambda _: ""  # or with this algorithm
    keys: tuple[tuple[str, str, str], ...] = ()  # its entries in the legend, as in a `Narration`
