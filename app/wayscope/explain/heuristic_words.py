"""What a heuristic's name leaves unsaid: which formula `auto` stands for, and what a formula is multiplied by."""

from wayscope.search.config import algorithm_of, heuristic_of
from wayscope.search.heuristics.geometric import GEOMETRIC
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Grid
from wayscope.world.map import Map

TIGHTEST_BY_MOVES = {4: "Manhattan", 6: "Hex", 8: "Octile"}


def meaning_of_auto(method: SolverConfig, grid: Grid) -> str:
    """The title of the heuristic that `auto` is here; or "" if the method has another."""
    if heuristic_of(method).name != "auto":
        return ""
    algorithm, tightest = algorithm_of(method), TIGHTEST_BY_MOVES[grid.moves]
    if not algorithm.any_angle:
        return tightest
    return f"{tightest}, then Euclidean" if algorithm.hierarchical else "Euclidean"


def scale_of_heuristic(method: SolverConfig, world: Map) -> float:
    """A distance is multiplied by the cost of the cheapest terrain, so that it never overestimates."""
    heuristic = heuristic_of(method)
    return world.cost_range[0] if heuristic in GEOMETRIC and heuristic.name != "zero" else 1.0
