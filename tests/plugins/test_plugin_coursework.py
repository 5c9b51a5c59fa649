"""A student's faulty search in the window, and a study of it in the Lab and the report."""

import pytest

import wayscope as ws
from tests.support.plugins import written
from tests.support.window import Window
from wayscope.draw.primitives.text import text_width
from wayscope.editor.background import Progress
from wayscope.lab.report.display import label_named, label_shown
from wayscope.lab.report.page import write_report
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.run.running import run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study
from wayscope.plugins.narration import line_numbers
from wayscope.races.line_up import line_up
from wayscope.search.driver import Budget
from wayscope.ui.actions.file import open_file
from wayscope.ui.panels.solver_form import algorithm_menu
from wayscope.ui.workspaces.lab.page import RunCounts
from wayscope.ui.workspaces.race.session import record
from wayscope.ui.workspaces.search.code_card import lit_line, rows_of
from wayscope.world.agent import SolverConfig

CODE = """
    @ws.algorithm("mine", title="My search")
    def mine(search, slip=True):
        search.close(search.start)
        search.close(search.goal)
        if slip:
            return [][0]
"""
MAP = "terrain: |\n  ....\nagents:\n- {start: [0, 0], goal: [3, 0], algorithm: mine}"
STUDY = """
maps: [map.yaml]
queries: own
settings: {slip: false}
cross: {algorithm: [astar, mine], size: [8, 9]}
"""


@pytest.fixture
def world(tmp_path):
    ws.load_plugin(written(tmp_path / "my work.py", CODE))
    (tmp_path / "map.yaml").write_text(MAP)
    (tmp_path / "study.yaml").write_text(STUDY)
    return ws.load(tmp_path / "map.yaml")


def lab_showing(schedule, folder):
    window = Window(folder / "map.yaml")
    open_file(window.state, folder / "study.yaml")
    window.settle()
    page = window.session.page
    assert page.source == folder / "study.yaml"
    page.tally = RunCounts(schedule, folder / "out")
    for row in read_rows(folder / "out" / RESULTS):
        page.tally.add(row)
    window.frame()
    window.settle()
    return window


def test_the_faulty_line_is_lit_at_the_end(world, tmp_path):
    window = Window(tmp_path / "map.yaml")
    replay = window.session.recording.replay
    window.press("Home")
    assert not lit_line(replay)[1]
    window.press("End")
    place, is_fault = lit_line(replay)
    assert (line_numbers(replay.trace.narration)[place - 1], is_fault) == (7, True)
    assert algorithm_menu(world, SolverConfig(), print)[1].label == "My search"
    window.app.close()


def test_a_long_line_is_wrapped_and_loses_nothing():
    line = "heappush(heap, (g[m] + weight * search.h(m), m))"
    rows = rows_of(line, 12, 150, 10)
    assert "".join(rows).replace(" ", "") == line.replace(" ", "")
    assert max(text_width(row, 12, False) for row in rows) <= 150


def test_a_forgotten_return_is_suspected(world):
    assert "may lack `return" in ws.solve(world, (0, 0), (3, 0), "mine", slip=False).reason


def test_a_fault_puts_only_its_racer_out(world):
    entrants = line_up(world, None, None, ["mine", "astar"])
    winner, loser = record(entrants, (1, 1), 0, Budget(), 0, Progress()).race.racers
    assert (winner.algorithm, winner.place, loser.expanded) == ("astar", 1, 2)
    assert "line 7: IndexError" in loser.reason


def test_names_are_shown_as_titles(world):
    assert [label_shown(name, "algorithm") for name in ("astar", "mine", "Astar")] == ["A*", "My search", "Astar"]
    assert (label_named("cbs", "planner"), label_named("cbs", "map")) == ("Conflict-based search", "cbs")


def test_a_study_without_its_plugin_says_how_to_load_it(tmp_path):
    (tmp_path / "study.yaml").write_text("maps: [old-quarry]\ncross: {algorithm: [astar, my-astar]}")
    with pytest.raises(ws.WayscopeError, match="--plugin FILE"):
        load_study(tmp_path / "study.yaml")


def test_the_lab_opens_on_a_chart_that_is_not_flat(world, tmp_path):
    charts = "charts: [{y: trap_hits, x: query}, {y: expanded, x: algorithm}]"
    (tmp_path / "study.yaml").write_text(STUDY + charts)
    schedule = schedule_of(load_study(tmp_path / "study.yaml"))
    run_study(schedule, tmp_path / "out")
    window = lab_showing(schedule, tmp_path)
    assert window.session.page.view.panel.chart.y == "expanded"
    assert "'size'" in window.session.page.tally.outcome.gaps[0]
    window.app.close()


def test_the_report_warns_and_its_command_loads_the_plugin(world, tmp_path):
    schedule, folder = schedule_of(load_study(tmp_path / "study.yaml")), tmp_path / "out"
    page = write_report(schedule, run_study(schedule, folder).summary, folder).report.read_text(encoding="utf-8")
    assert "Not crossed" in page
    assert "-o . --plugin " in page
