"""The engine with bounds checked, with the compiler off, and with its cache."""

import sys
import threading

from tests.support.commands import REPOSITORY, in_child
from wayscope.base.compiled import compiled_code_folder
from wayscope.search.warm import is_warm, warm_algorithm, warm_in_child

PYTEST = (sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider")
ENGINE_TESTS = [f"tests/search/test_{name}.py" for name in ("routes", "order", "replay", "budgets")]
ENGINE_TESTS += ["tests/search/test_spacetime.py", "tests/world/test_scorer.py"]

OVERRUN = """
import numpy as np
from wayscope.search.best_first import NO_PARENT, walk_back
from wayscope.search.scratch import NODE

nodes = np.zeros(3, NODE)
nodes["parent"] = NO_PARENT, 0, 1
room_for_two = np.empty(8, np.int64)[:2]
print(walk_back(nodes, 2, room_for_two))
"""
SOLVE = "import wayscope as ws; print(ws.solve(ws.Map.from_array([[1, 1, 1]]), (0, 0), (2, 0), 'bfs').cost)"


def test_the_engine_stays_within_its_arrays():
    ran = in_child(*PYTEST, *ENGINE_TESTS, cwd=REPOSITORY, NUMBA_BOUNDSCHECK="1")
    assert ran.status == 0, ran.out


def test_the_planners_stay_within_their_arrays():
    tests = "tests/agents/test_properties.py", "tests/agents/test_cases.py"
    ran = in_child(*PYTEST, *tests, cwd=REPOSITORY, NUMBA_BOUNDSCHECK="1")
    assert ran.status == 0, ran.out


def test_checking_bounds_does_catch_an_overrun():
    assert in_child(sys.executable, "-c", OVERRUN).out.strip() == "3"  # so unchecked code is now in the cache
    assert "IndexError" in in_child(sys.executable, "-c", OVERRUN, NUMBA_BOUNDSCHECK="1").err


def test_the_engine_runs_as_plain_python():
    chosen = "known_answers or replay_ends or (textbook and (square or hex-odd-q))"
    ran = in_child(*PYTEST, *ENGINE_TESTS, "-W", "error", "-k", chosen, cwd=REPOSITORY, NUMBA_DISABLE_JIT="1")
    assert ran.status == 0, ran.out


def test_what_a_child_compiles_is_loaded_by_the_next_process():
    (compiled_code_folder() / "warm_algorithm-bfs").unlink(missing_ok=True)
    warm_in_child(warm_algorithm, ["bfs"], threading.Event())
    assert is_warm(warm_algorithm, "bfs")
    log = in_child(sys.executable, "-c", SOLVE, NUMBA_DEBUG_CACHE="1").out
    assert "data loaded" in log and "data saved" not in log


def test_a_search_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    blocked = str(tmp_path / "file" / "cache")
    ran = in_child(sys.executable, "-c", SOLVE, XDG_CACHE_HOME=blocked, WIN_PD_OVERRIDE_LOCAL_APPDATA=blocked)
    assert (ran.out.strip(), ran.err) == ("2.0", "")
