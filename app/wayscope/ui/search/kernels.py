"""Having a recorded search's kernels compiled by a child process, so that the window stays smooth meanwhile."""

from contextlib import suppress

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.search.method import algorithm_of, heuristic_of
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.ranking import TIE
from wayscope.search.solver import find_route
from wayscope.search.warm import mark_warm, name_to_warm, warm_algorithm
from wayscope.ui.worker import Progress
from wayscope.world.agent import Method
from wayscope.world.map import Map

HEX_MOVES = 6


def load_kernels(progress: Progress, method: Method, world: Map) -> None:
    progress.load(warm_algorithm, name_to_warm(method))
    algorithm, (cheapest, dearest) = algorithm_of(method), world.cost_range
    if heuristic_of(method).plugin:  # the kernels for auto's own ties take only the built-in estimates
        return
    if method.open_list == AUTO.name and TIE in algorithm.parameters and TIE.name not in method.params:
        moves = HEX_MOVES if world.geometry.layout else world.geometry.moves
        progress.load(warm_own_ties, f"{algorithm.name}+{heuristic_of(method).name}+{moves}+{1 + (cheapest < dearest)}")


def warm_own_ties(name: str) -> None:
    """Left to break ties its own way, `auto` has a kernel for each kind of grid and of costs."""
    algorithm, heuristic, moves, dearest = name.split("+")
    grid = "hex" if int(moves) == HEX_MOVES else "square"
    world = Map.from_array(np.array([[1, int(dearest)], [1, 1]]), grid, moves=int(moves))
    with suppress(WayscopeError):  # it may refuse this map
        find_route(world, (0, 0), (1, 1), Method(algorithm, heuristic, AUTO.name), record=True)
    mark_warm(warm_own_ties, name)
