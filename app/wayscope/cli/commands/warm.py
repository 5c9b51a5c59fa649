"""`wayscope warm`: compile every algorithm and planner now, so that no large map waits for the compiler later."""

import tempfile
import time
from argparse import Namespace

from wayscope.agents.planners import PLANNERS
from wayscope.base.compiled.cache import code_folder
from wayscope.base.errors import listed
from wayscope.base.files import writing_to
from wayscope.base.settings import Settings
from wayscope.cli.command import Report
from wayscope.cli.waiting import OnProgress, wait_for
from wayscope.search.algorithms import ALGORITHMS
from wayscope.warming import warming_tasks


def run(_flags: Namespace, _settings: Settings) -> Report:
    folder = code_folder()
    with writing_to(folder):  # before the minutes of work that could not be kept
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(b"room")
    algorithms = [entry.name for entry in ALGORITHMS if not entry.plugin]
    planners = [entry.name for entry in PLANNERS if not entry.plugin]
    tasks = warming_tasks(for_window=True)

    def work(on_progress: OnProgress) -> None:
        for done, task in enumerate(tasks, 1):
            task()
            on_progress(done)

    began = time.perf_counter()
    wait_for(work, "Compiling", "algorithms and planners", total=len(tasks))
    seconds = time.perf_counter() - began
    text = f"{listed(algorithms + planners, 'and')} are ready, after {seconds:.1f} s.\nThe compiled code is in {folder}"
    ready = {"algorithms": algorithms, "planners": planners}
    return Report(text, {**ready, "folder": str(folder), "warm_ms": 1000 * seconds})
