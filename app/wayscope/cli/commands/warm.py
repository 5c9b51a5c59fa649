"""`wayscope warm`: compile every algorithm and planner now, so that nothing later waits for the compiler."""

import time
from argparse import Namespace
from collections.abc import Iterable
from itertools import product

from wayscope.agents.planners import PLANNERS
from wayscope.agents.warm import warm_planner
from wayscope.base.compiled import compiled_code_folder
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.folders import cache_folder
from wayscope.base.registry import Entry
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.explain.breach import warm_breach
from wayscope.explain.estimates import warm_estimates
from wayscope.search.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.warm import (
    HEX_MOVES,
    WITH_ALL_LISTS,
    name_to_warm,
    own_ties_to_warm,
    warm_algorithm,
    warm_own_ties,
    warm_unwatched,
)
from wayscope.search.warm_playback import playback_to_warm, warm_playback
from wayscope.world.agent import Method


def run(_flags: Namespace, _settings: Settings) -> Report:
    folder = compiled_code_folder()
    if folder is None:
        raise WayscopeError(f"compiled code cannot be kept, because {cache_folder()} cannot be written")
    algorithms, planners = _built_in(ALGORITHMS), _built_in(PLANNERS)
    names = algorithms + planners
    began = time.perf_counter()
    wait_for(_warm_all, "Compiling", "algorithms and planners", total=len(names))
    seconds = time.perf_counter() - began
    text = f"{listed(names, 'and')} are ready, after {seconds:.1f} s.\nThe compiled code is in {folder}"
    ready = {"algorithms": algorithms, "planners": planners}
    return Report(text, {**ready, "folder": str(folder), "warm_ms": 1000 * seconds})


def _built_in(entries: Iterable[Entry]) -> list[str]:
    return [entry.name for entry in entries if not entry.plugin]


def _warm_all(on_progress: OnProgress) -> None:
    jobs = [(_warm_search, name) for name in _built_in(ALGORITHMS)]
    jobs += [(warm_planner, name) for name in _built_in(PLANNERS)]
    for done, (warm, name) in enumerate(jobs, 1):
        warm(name)
        on_progress(done)


def _warm_search(name: str) -> None:
    warm_algorithm(name + WITH_ALL_LISTS)
    warm_unwatched(name)
    if name == DEFAULT_ALGORITHM:  # with any other, landmarks take a few seconds to compile when first used
        for heuristic in _built_in(HEURISTICS):
            warm_algorithm(name_to_warm(Method(name, heuristic)))
            warm_estimates(heuristic)
        for open_list in {playback_to_warm(one) for one in OPEN_LISTS if one.picture_of}:
            warm_playback(open_list)
        for moves, has_terrain in product((4, HEX_MOVES, 8), (False, True)):
            warm_own_ties(own_ties_to_warm(Method(name), moves, has_terrain))
        warm_breach()


WARM = Command(name="warm", summary="Compile everything now: before a lecture, or in a lab's image", run=run)
