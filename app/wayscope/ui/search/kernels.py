"""Having a recorded search's kernels compiled by a child process, so that the window stays smooth meanwhile."""

from wayscope.search.method import algorithm_of, heuristic_of
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.ranking import TIE
from wayscope.search.warm import HEX_MOVES, name_to_warm, own_ties_to_warm, warm_algorithm, warm_own_ties
from wayscope.ui.worker import Progress
from wayscope.world.agent import Method
from wayscope.world.map import Map


def load_kernels(progress: Progress, method: Method, world: Map) -> None:
    progress.load(warm_algorithm, name_to_warm(method))
    algorithm, (cheapest, dearest) = algorithm_of(method), world.cost_range
    if heuristic_of(method).plugin:  # the kernels for auto's own ties take only the built-in estimates
        return
    if method.open_list == AUTO.name and TIE in algorithm.parameters:
        moves = HEX_MOVES if world.geometry.layout else world.geometry.moves
        progress.load(warm_own_ties, own_ties_to_warm(method, moves, cheapest < dearest))
