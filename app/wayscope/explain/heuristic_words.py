"""Details of a heuristic to show beside its name: which formula `auto` stands for, and what it is multiplied by."""

from wayscope.search.config import algorithm_of, heuristic_of
from wayscope.search.heuristics.geometric import GEOMETRIC
from wayscope.search.heuristics.on_graphs import heuristic_on
from wayscope.world.agent import SolverConfig
from wayscope.world.grid import Cell
from wayscope.world.map import Map

TIGHTEST_BY_MOVES = {4: "Manhattan", 6: "Hex", 8: "Octile"}


def meaning_of_auto(method: SolverConfig, world: Map, goal: Cell | None = None) -> str:
    """The title of the heuristic that `auto` stands for on this map, or "" if another heuristic is chosen."""
    if not heuristic_of(method).is_automatic:
        return ""
    algorithm = algorithm_of(method)
    if world.network:
        used = heuristic_on(world, heuristic_of(method), algorithm, goal or (-1, 0))
        return "Table" if not used.is_automatic else "Euclidean" if world.network.is_placed else "Zero"
    tightest = TIGHTEST_BY_MOVES[world.moves]
    if not algorithm.any_angle:
        return tightest
    return f"{tightest}, then Euclidean" if algorithm.hierarchical else "Euclidean"


def heuristic_title(method: SolverConfig, world: Map, goal: Cell) -> str:
    """That of the heuristic in use, or "" if the algorithm takes none."""
    if not algorithm_of(method).uses_heuristic:
        return ""
    return meaning_of_auto(method, world, goal) or heuristic_of(method).title


def scale_of_heuristic(method: SolverConfig, world: Map) -> float:
    """The factor on a distance heuristic: the cost of the cheapest terrain, so that h never overestimates."""
    heuristic = heuristic_of(method)
    return world.cost_range[0] if world.has_grid and heuristic in GEOMETRIC and not heuristic.is_zero else 1.0
