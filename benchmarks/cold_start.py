"""How long a new user waits. Every process here starts with empty user folders, and so with no compiled code."""

import compileall
import json
import os
import runpy
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
USER_FOLDERS = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
CROWD = "warehouse"
CITY = "Berlin_0_1024.map"


def run(data: Path) -> None:
    from wayscope.formats.loading import bundled_maps

    compileall.compile_dir(REPOSITORY / "app", quiet=1)
    maps = [path.stem for path in bundled_maps() if path.stem != CROWD]
    print(f"{'Seconds, with an empty cache':<44}{'median':>8}{'worst':>8}{'goal':>6}")
    for command in ("solve", "run", "race"):
        _print_row(f"{command}, on {len(maps)} bundled maps", {name: _command(command, name) for name in maps}, 2)
    _print_row("The window, to a search or a plan", {name: _window(name)["ready"] for name in maps}, 2.5)
    with _two_busy_processes():
        _print_row("The same, beside two busy processes", {name: _window(name)["ready"] for name in maps}, 6)
    choices = {f"{name} {one}": wait for name in maps for one, wait in _window(name, "choose")["choices"].items()}
    _print_row("Choosing another algorithm or planner", choices, 1)
    _print_row(f"{CROWD}, to a first plan", {CROWD: _window(CROWD)["ready"]}, 5)
    _print_long_search(data / "movingai" / CITY)


def _print_row(label: str, seconds: dict[str, float], goal: float) -> None:
    worst = max(seconds, key=seconds.__getitem__)
    missed = sum(one >= goal for one in seconds.values())
    verdict = f"MISSED by {missed} of {len(seconds)}" if missed else "met"
    figures = f"{statistics.median(seconds.values()):>8.2f}{seconds[worst]:>8.2f}{goal:>6g}"
    print(f"{label:<44}{figures}   {verdict}; the worst is {worst}", flush=True)


def _print_long_search(city: Path) -> None:
    from wayscope.formats.scenario import read_scenario

    row = max(read_scenario(f"{city}.scen").rows, key=lambda row: row.length)
    trip = ["--from", "{},{}".format(*row.start), "--to", "{},{}".format(*row.goal)]
    print(f"\n{f'The longest query of {city.stem}':<44}{'as is':>8}{'compiled first':>16}{'ratio':>8}")
    for algorithm in ("astar", "dijkstra", "jps", "theta", "hpa"):
        own, peer = (_command("solve", str(city), *trip, "-a", algorithm, tier=tier) for tier in ("auto", "compiled"))
        print(f"{algorithm:<44}{own:>8.2f}{peer:>16.2f}{own / peer:>8.2f}", flush=True)


def _as_new_user(arguments: Sequence[str], tier: str = "auto") -> bytes:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        settings = {"PYTHONPATH": str(REPOSITORY / "app"), "SDL_VIDEODRIVER": "dummy", "WAYSCOPE_KERNELS": tier}
        environment = os.environ | dict.fromkeys(USER_FOLDERS, home) | settings
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # Python's own bytecode is there, as pip leaves it
        ended = subprocess.run([sys.executable, *arguments], cwd=REPOSITORY, env=environment, capture_output=True)
    if ended.returncode > 1 or b"Traceback" in ended.stderr:  # 1 is an answer too: no route, or a deadlock
        raise RuntimeError(ended.stderr.decode())
    return ended.stdout


def _command(*words: str, tier: str = "auto") -> float:
    began = time.perf_counter()
    _as_new_user(["main.py", *words], tier)
    return time.perf_counter() - began


def _window(name: str, then: str = "") -> dict[str, Any]:
    output = _as_new_user(["-m", "benchmarks.cold_start", str(time.time()), name, then])
    report: dict[str, Any] = json.loads(output.splitlines()[-1])
    return report


@contextmanager
def _two_busy_processes() -> Iterator[None]:
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()


def _use_window(state: Any, began: float, then: str) -> Iterator[None]:
    """What the user does, with a frame at each `yield`."""
    session = state.workspace.session
    while not (getattr(session, "recording", None) or getattr(session, "plan", None)):
        yield
    report: dict[str, Any] = {"ready": time.time() - began, "choices": {}}
    for name, world in _choices_on(state.world, hasattr(session, "plan")) if then == "choose" else ():
        chosen_at = time.perf_counter()
        state.document.amend("the choice", world)
        yield
        while state.workspace.busy:
            yield
        report["choices"][name] = time.perf_counter() - chosen_at
    print(json.dumps(report))
    state.closed = True
    yield


def _choices_on(world: Any, of_planner: bool) -> Iterator[tuple[str, Any]]:
    from wayscope.agents.planners import PLANNERS
    from wayscope.agents.schemes import with_planning
    from wayscope.editor.edits.agents import with_agent_changed
    from wayscope.search.algorithms import ALGORITHMS
    from wayscope.world.agent import SolverConfig

    if of_planner:
        yield from ((name, with_planning(world, None, name, None, {})) for name in PLANNERS.names)
        return
    for name in [one.name for one in ALGORITHMS if not one.refusal(world)]:
        racers = (name, *world.settings.racers[1:]) if world.settings.racers else ()
        yield name, with_agent_changed(world, 0, method=SolverConfig(name)).changed(racers=racers)


def _be_launched(began: float, name: str, then: str) -> None:
    """Run main.py as a user does, with `_use_window` taking a turn after each frame."""
    from wayscope.ui.app import App

    frame = App.frame
    user: Iterator[None] | None = None

    def followed(app: App, surface: Any, events: Iterable[Any], *others: float) -> None:
        nonlocal user
        frame(app, surface, events, *others)
        user = user or _use_window(app.state, began, then)
        next(user, None)
        if not app.state.workspace.busy:
            app.gui.wake_in(0)

    App.frame = followed  # type: ignore[assignment, method-assign]
    sys.argv = ["main.py", name]
    runpy.run_path(str(REPOSITORY / "main.py"))["start"]()


if __name__ == "__main__":
    _be_launched(float(sys.argv[1]), *sys.argv[2:])
