"""Compiling ahead of need: here, or in a child process so that the window stays smooth meanwhile."""

import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import product

import numpy as np

from wayscope.base.child import start_python
from wayscope.base.compiled import folder_for
from wayscope.base.errors import WayscopeError
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.heuristics.table import BLANK_TABLE
from wayscope.search.method import algorithm_of, heuristic_of, open_list_of
from wayscope.search.open_lists.auto import AUTO
from wayscope.search.open_lists.binary_heap import BINARY_HEAP
from wayscope.search.open_lists.switch import SWITCHED
from wayscope.search.replay import Replay
from wayscope.search.solver import find_route
from wayscope.world.agent import Method
from wayscope.world.charges import Charges, Outcome
from wayscope.world.map import Map
from wayscope.world.resources import Resource

POLL_SECONDS = 0.05
HEX_MOVES = 6
WITH_ALL_LISTS = "-with-all-lists"  # ends a name to warm


def name_to_warm(method: Method) -> str:
    """Its algorithm, and those of its parts that are of a less usual type, and so need kernels of their own."""
    algorithm, heuristic, open_list = algorithm_of(method), heuristic_of(method), open_list_of(method)
    if algorithm.plugin:  # it needs only the kernels that score and replay
        return DEFAULT_ALGORITHM
    name = algorithm.name + f"+{(BLANK_TABLE if heuristic.plugin else heuristic).name}" * heuristic.knows_map
    return name + WITH_ALL_LISTS * (open_list in SWITCHED)


def warm_algorithm(name: str) -> None:
    """Run a tiny search as the window does and replay it, which compiles the kernels that it needs, or loads them."""
    title, _, heuristic = name.removesuffix(WITH_ALL_LISTS).partition("+")
    lists = [AUTO, BINARY_HEAP, *SWITCHED[:1] * name.endswith(WITH_ALL_LISTS)]  # one of each type
    methods = [Method(title, heuristic or None, open_list.name) for open_list in lists]
    for world, method in product(_tiny_maps(title), methods):
        with suppress(WayscopeError):  # it may refuse one of these maps
            if trace := find_route(world, (0, 0), (1, 1), method, record=True).trace:
                Replay(trace).route_to(0)
    for covered in {name, name.removesuffix(WITH_ALL_LISTS)}:
        mark_warm(warm_algorithm, covered)


def warm_unwatched(name: str) -> None:
    """The commands and the API leave ties to `auto`, which then has a kernel for each kind of grid and of costs."""
    for moves, grid in ((8, "square"), (4, "square"), (6, "hex")):
        for world in _tiny_maps(name, grid, moves):
            with suppress(WayscopeError):
                find_route(world, (0, 0), (1, 1), Method(name))


def own_ties_to_warm(method: Method, moves: int, has_terrain: bool) -> str:
    return f"{algorithm_of(method).name}+{heuristic_of(method).name}+{moves}+{1 + has_terrain}"


def warm_own_ties(name: str) -> None:
    """Left to break ties its own way, `auto` has a kernel for each kind of grid and of costs."""
    algorithm, heuristic, moves, dearest = name.split("+")
    grid = "hex" if int(moves) == HEX_MOVES else "square"
    world = Map.from_array(np.array([[1, int(dearest)], [1, 1]]), grid, moves=int(moves))
    with suppress(WayscopeError):  # it may refuse this map
        find_route(world, (0, 0), (1, 1), Method(algorithm, heuristic, AUTO.name), record=True)
    mark_warm(warm_own_ties, name)


def _tiny_maps(algorithm: str, grid: str = "square", moves: int = 8) -> list[Map]:
    # A map of many different costs stores its cells in a wider type.
    costs = (
        np.ones((2, 2)),
        np.array([[1, 2], [3, 4]]),
        np.array([[1, 99], [1, 1]]),
        np.linspace(1, 2, 64).reshape(8, 8),
    )
    worlds = [Map.from_array(one, grid, moves=moves) for one in costs]
    tide = Resource("tide", np.ones((2, 2), np.uint8), Charges.of([(Outcome((1, 2), (0.5, 1)),)]), ".a")
    toll = Resource("toll", tide.cells, Charges.of([(Outcome((1,)),)]), ".a")
    return (
        worlds + [worlds[0].changed(resources=(one,)) for one in (tide, toll)] * ALGORITHMS[algorithm].reads_resources
    )


def is_warm(warm: Callable[[str], None], name: str) -> bool:
    """Whether `warm(name)` has left its kernels on disk. With nowhere to keep them, a child process is no help."""
    folder = folder_for(warm)
    return folder is None or (folder / f"{warm.__name__}-{name}").exists()


def mark_warm(warm: Callable[[str], None], name: str) -> None:
    if folder := folder_for(warm):
        (folder / f"{warm.__name__}-{name}").touch()


def warm_in_child(warm: Callable[[str], None], names: list[str], cancel: threading.Event) -> None:
    """Wait while another process calls `warm` on each name. If it fails, the kernels compile where they are used."""
    code = f"from {warm.__module__} import {warm.__name__} as warm\nfor name in {names!r}: warm(name)"
    quiet = subprocess.DEVNULL
    with start_python("-c", code, stdin=quiet, stdout=quiet, stderr=quiet) as child:
        while child.poll() is None:
            if cancel.wait(POLL_SECONDS):
                child.kill()
