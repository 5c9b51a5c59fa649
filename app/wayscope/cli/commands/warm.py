"""`wayscope warm`: compile every algorithm now, so that no later search waits for the compiler."""

import time
from argparse import Namespace

from wayscope.base.compiled import compiled_code_folder
from wayscope.base.errors import WayscopeError, listed
from wayscope.base.folders import cache_folder
from wayscope.base.settings import Settings
from wayscope.cli.command import Command, Report
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.warm import warm_algorithm


def run(_flags: Namespace, _settings: Settings) -> Report:
    folder = compiled_code_folder()
    if folder is None:
        raise WayscopeError(f"compiled code cannot be kept, because {cache_folder()} cannot be written")
    began = time.perf_counter()
    wait_for(_warm_all, "Compiling", "algorithms", total=len(ALGORITHMS.names))
    seconds = time.perf_counter() - began
    text = f"{listed(ALGORITHMS.names, 'and')} are ready, after {seconds:.1f} s.\nThe compiled code is in {folder}"
    return Report(text, {"algorithms": ALGORITHMS.names, "folder": str(folder), "warm_ms": 1000 * seconds})


def _warm_all(on_progress: OnProgress) -> None:
    for done, name in enumerate(ALGORITHMS.names, 1):
        warm_algorithm(name)
        on_progress(done)


WARM = Command(name="warm", summary="Compile everything now: before a lecture, or in a lab's image", run=run)
