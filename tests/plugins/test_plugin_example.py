"""The shipped example and the manual's, held to the references."""

import csv
import json
import pickle
import re
import shlex

import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem
from tests.support.commands import REPOSITORY, wayscope
from tests.support.plugins import EXAMPLE, written
from tests.support.referee import judge, random_crowd
from tests.support.reference import least_costs
from wayscope.lab.run.batching import rows_of
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study
from wayscope.plugins.catalogue import unload_all
from wayscope.search.algorithms import ALGORITHMS

pytestmark = pytest.mark.slow


def test_the_example_is_right_on_every_grid():
    ws.load_plugin(EXAMPLE)
    solved = 0
    for shape in SHAPES:
        for seed in range(4):
            problem = random_problem(shape, seed, 9)
            least = least_costs(problem.board, problem.start).get(problem.goal)
            for algorithm, heuristic in (("my-astar", "auto"), ("my-astar", "rings"), ("astar", "rings")):
                result = ws.solve(map_of(problem.board), problem.start, problem.goal, algorithm, heuristic=heuristic)
                assert (result.cost, result.optimal) == (pytest.approx(least), False)
                assert least is None or problem.board.route_cost(result.path) == pytest.approx(least)
        world = random_crowd(shape, 1)
        plan = ws.run(world, planner="one-by-one")
        judge(world, plan)
        solved += plan.status == "solved"
    assert solved


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manual = (REPOSITORY / "docs" / "plugins.md").read_text(encoding="utf-8")
    (tmp_path / "beam.py").write_text(re.search("```python\n(.*?)```", manual, re.DOTALL)[1])
    solved, raced = (wayscope(*shlex.split(line)) for line in re.findall("^wayscope ([a-z].*)", manual, re.MULTILINE))
    assert (solved.status, raced.status) == (0, 0)
    assert "Beam, width=4" in solved.out
    assert "interpreted" in solved.out
    assert "interpreted for Beam" in raced.out
    (tmp_path / "beam.yaml").write_text(re.search("```yaml\n(.*?)```", manual, re.DOTALL)[1])
    assert len(schedule_of(load_study(tmp_path / "beam.yaml"))) == 60


def test_the_config_loads_it_and_a_map_does_not(tmp_path):
    written(tmp_path / "steps.py", "STEP = 1")
    code = """
        from steps import STEP
        @ws.algorithm("east")
        def east(search):
            print("on my way")
            return [(x, 0) for x in range(0, 3, STEP)]
    """
    written(tmp_path / "mine.py", code)
    (tmp_path / "config.yaml").write_text("plugins: [mine.py]")
    (tmp_path / "m.yaml").write_text("terrain: |\n  ...\nagents:\n- {start: [0, 0], goal: [2, 0], algorithm: east}")
    assert "--plugin" in wayscope("solve", tmp_path / "m.yaml").err
    assert (
        json.loads(wayscope("solve", tmp_path / "m.yaml", "--json", "--config", tmp_path / "config.yaml").out)["cost"]
        == 2
    )
    assert "east" in wayscope("solve", "--help").out
    unload_all()
    assert ALGORITHMS.get("east") is None


def test_a_studys_workers_need_no_file_and_its_keys_follow_the_text(tmp_path):
    def keys():
        return {run.case.method.algorithm: run.key for run in schedule_of(load_study(study))}

    code = """
        from helping import fail
        @ws.algorithm("broken")
        def broken(search, weight=0):
            fail()
        @ws.algorithm("sized")
        def sized(search, size=3): ...
    """
    helping, study = written(tmp_path / "helping.py", "def fail(): 1 / 0"), tmp_path / "study.yaml"
    study.write_text("maps: [castle-road]\nqueries: 1\ncross:\n  algorithm: [astar]\n")
    without = keys()
    ws.load_plugin(file := written(tmp_path / "mine.py", code))
    study.write_text(study.read_text().replace("astar", "astar, broken"))
    first = keys()
    written(helping, "def fail(): raise KeyError(7)")
    ws.load_plugin(file)
    assert keys()["astar"] == first["astar"] == without["astar"]
    assert keys()["broken"] != first["broken"]

    sent = pickle.dumps(list(schedule_of(load_study(study)))[1:])
    study.write_text(study.read_text().replace("broken", "sized"))
    with pytest.raises(ws.WayscopeError, match="'size' of 'sized' is a study's setting"):
        keys()
    unload_all()
    file.unlink()
    helping.unlink()
    (row,) = rows_of(pickle.loads(sent))
    assert (row["status"], row["reason"], row["interpreted"]) == ("failed", "helping.py, line 2: KeyError: 7", True)


def test_a_studys_results_and_report_mark_its_times(tmp_path):
    (tmp_path / "study.yaml").write_text("maps: [castle-road]\nqueries: 1\ncross:\n  algorithm: [astar, my-astar]\n")
    ran = wayscope("study", tmp_path / "study.yaml", "--plugin", EXAMPLE, "--jobs", 1, "-o", tmp_path / "out")
    assert ran.status == 0, ran.err
    own, plugin = csv.DictReader((tmp_path / "out" / "results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (own["interpreted"], plugin["interpreted"].lower(), plugin["cost"]) == ("", "true", own["cost"])
    assert "interpreted Python" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
