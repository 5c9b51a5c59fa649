"""Which tier runs: small work is interpreted, long work changes over, and what is timed is compiled."""

import csv
import json
import sys
import time

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import WAYSCOPE, in_child, wayscope
from wayscope.agents.runner import run_agents
from wayscope.base.compiled.tiers import AUTO, COMPILED, INTERPRETED, Kernel, using_tier
from wayscope.search.best_first_task import best_first_slice

pytestmark = pytest.mark.slow

# The search goes on, however slow this machine, until the child has compiled it.
LONG_SEARCH = """
import json, sys, time
import numpy as np
import wayscope as ws
from wayscope.base.compiled import tiers
from wayscope.base.compiled.background import BACKGROUND
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig

tiers.LONG_IN_ALL = 0
BACKGROUND.loads_too = sys.argv[1] == "window"
done = []

def note(expanded):
    done.append(expanded)
    while BACKGROUND._orders:
        time.sleep(0.01)

world = ws.Map.from_array(np.ones((300, 300)), moves=4)
result = find_route(world, (0, 0), (299, 299), SolverConfig("bfs"), Budget(seconds=500, on_progress=note))
print(json.dumps([result.cost, result.expanded, result.interpreted, np.diff([0, *done]).tolist()]))
"""


@pytest.fixture
def new_user(tmp_path):
    cache = str(tmp_path / "cache")
    return {"WAYSCOPE_KERNELS": AUTO, "XDG_CACHE_HOME": cache, "WIN_PD_OVERRIDE_LOCAL_APPDATA": cache}


@pytest.mark.parametrize("words", ["solve castle-road", "run crossroads", "race marsh-race"])
@pytest.mark.sampled
def test_small_work_never_imports_numba_and_says_that_it_was_interpreted(words, new_user):
    ran = in_child(*WAYSCOPE, *words.split(), PYTHONPROFILEIMPORTTIME="1", **new_user)
    assert "numba" not in {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert (ran.status, "interpreted" in ran.out) == (0, True)


@pytest.mark.parametrize("words", ["solve castle-road", "run crossroads", "race marsh-race"])
def test_a_compiled_time_is_not_marked(words):
    assert "interpreted" not in wayscope(*words.split()).out


@pytest.mark.parametrize("place", ["command", "window"])
@pytest.mark.sampled
def test_long_work_changes_over_between_slices_and_does_not_restart(place, new_user, tmp_path):
    if place == "window":  # with nowhere to store the code, so that it must come straight from the child
        (tmp_path / "cache").touch()
    ran = in_child(sys.executable, "-c", LONG_SEARCH, place, **new_user)
    cost, expanded, interpreted, slices = json.loads(ran.out)
    assert (cost, expanded, interpreted, ran.err) == (598, 300 * 300, True, "")
    assert min(slices) >= 0
    assert max(slices) > 20 * slices[0] > 0  # interpreted slices are far shorter


def test_interpreting_does_not_count_against_the_time_limit(monkeypatch):
    real = best_first_slice.function
    monkeypatch.setattr(best_first_slice, "function", lambda *arguments: time.sleep(1.5) or real(*arguments))
    world = ws.Map.from_array(np.ones((1, 300)))
    with using_tier(INTERPRETED):
        result = ws.solve(world, (0, 0), (299, 0), "bfs", time_limit=1)
    assert (result.status, result.interpreted) == ("found", True)
    assert result.search_ms > 1500


def test_compiling_does_not_count_against_the_time_limit(monkeypatch):
    real = Kernel._entry_point
    monkeypatch.setattr(best_first_slice, "_dispatcher", None)
    monkeypatch.setattr(best_first_slice, "_dispatched", set())
    monkeypatch.setattr(Kernel, "_entry_point", lambda *arguments: time.sleep(1.5) or real(*arguments))
    with using_tier(COMPILED):
        result = ws.solve(ws.Map.from_array(np.ones((1, 300))), (0, 0), (299, 0), "bfs", time_limit=1)
    assert (result.status, result.interpreted) == ("found", False)


def test_a_study_and_check_time_compiled_code(tmp_path):
    (tmp_path / "one.yaml").write_text("maps: [castle-road]\nqueries: 2\n")
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    (tmp_path / "a.map.scen").write_text("version 1\n0 a.map 3 1 0 0 2 0 2\n")
    loop = sys.modules["wayscope.search.fast_astar.task"].fast_slice
    before = loop.seconds
    with using_tier(INTERPRETED):
        assert wayscope("check", tmp_path / "a.map").status == 0
        assert wayscope("study", tmp_path / "one.yaml", "-o", tmp_path / "out").status == 0
        assert loop.seconds == before
        wayscope("solve", "castle-road")
    assert loop.seconds > before
    with (tmp_path / "out" / "results.csv").open() as file:
        assert [row["status"] for row in csv.DictReader(file)] == ["found"] * 2


def test_after_warming_a_game_is_never_interpreted():
    code = """
import wayscope as ws
world = ws.load("corridor")
before = ws.solve(world).interpreted
ws.warm("astar", "hca", world=world)
print(before, ws.solve(world).interpreted, ws.run(world, planner="hca").interpreted)
"""
    assert in_child(sys.executable, "-c", code, WAYSCOPE_KERNELS=AUTO).out.split() == ["True", "False", "False"]


def test_the_warm_command_prepares_every_algorithm_and_planner():
    told = wayscope("warm", "--json").json
    code = f"""
import wayscope as ws
from wayscope.base.compiled.variant import Variant
Variant.compile = None
for name in {told["algorithms"]}:
    ws.solve(ws.load("macgregor-pocket", moves=8), algorithm=name)
for name in {told["planners"]}:
    ws.run(ws.load("crossroads", grid="hex"), planner=name)
"""
    assert len(told["algorithms"]) > 20 and len(told["planners"]) > 10
    assert in_child(sys.executable, "-c", code).err == ""


@pytest.mark.parametrize(("name", "words"), [("astra", "did you mean 'astar'"), (3, "expected the name")])
def test_warm_refuses_what_it_does_not_know(name, words):
    with pytest.raises(ws.WayscopeError, match=words):
        ws.warm(name)


def test_a_wrong_tier_is_refused_by_name():
    assert "WAYSCOPE_KERNELS" in in_child(*WAYSCOPE, "solve", "castle-road", WAYSCOPE_KERNELS="fast").refusal


def test_a_crowd_has_a_first_plan_before_it_is_improved():
    firsts = []
    plan = run_agents(ws.load("warehouse"), on_first_plan=firsts.append)
    (first,) = firsts
    assert (first.status, first.conflicts) == ("solved", 0)
    assert first.sum_of_costs > plan.sum_of_costs == ws.run(ws.load("warehouse")).sum_of_costs
