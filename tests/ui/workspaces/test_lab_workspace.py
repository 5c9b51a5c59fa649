"""The Lab's frame: picking, setting up, running and saving studies, and leaving the map alone meanwhile."""

import itertools
import threading
from contextlib import nullcontext

import pygame
import pytest
from filelock import FileLock

import wayscope as ws
from tests.support.plugins import written
from tests.support.window import blank_map
from wayscope.formats.saving import save_map
from wayscope.lab.run.pool import local_pool
from wayscope.lab.run.results import read_rows
from wayscope.lab.run.running import run_here
from wayscope.lab.spec.reading import bundled_studies, load_study
from wayscope.lab.spec.writing import study_to_text
from wayscope.ui.actions.table import ACTIONS
from wayscope.ui.panels.status_line import news_of
from wayscope.ui.workspaces.lab.page import StudyChoices, is_runnable

pytestmark = pytest.mark.slow


@pytest.fixture
def open_lab(small_lab, show, monkeypatch):
    """Reports are slow to draw, so only the test that asks has one."""

    def open_window(reports=False):
        if not reports:
            monkeypatch.setattr("wayscope.lab.report.page.write_report", lambda *_: None)
        window = show(blank_map(), size=(1280, 900))
        act(window, "workspace.lab")
        return window

    return open_window


@pytest.fixture
def lab(open_lab):
    return open_lab()


@pytest.fixture
def stalling(small_lab, monkeypatch):
    """The next run makes one row and then waits to be cancelled. Later ones finish."""
    stalled = threading.Event()

    def runner(runs, cancel):
        if not stalled.is_set():
            yield from itertools.islice(run_here(runs, cancel), 1)
            stalled.set()
            assert cancel.wait(60)
        else:
            yield from run_here(runs, cancel)

    monkeypatch.setattr("wayscope.ui.workspaces.lab.job.local_pool", lambda jobs: nullcontext(runner))
    return stalled


def act(window, *ids):
    for id in ids:
        window.click(id)
        window.settle()


def fill_in(window, id, text):
    window.click(id)
    window.enter(text)
    window.settle()


def name_file(window, id, name):
    window.click(id)
    window.frame()
    window.enter(name)
    window.settle()


def drop(window, path):
    window.send(pygame.Event(pygame.DROPFILE, file=str(path)))
    window.settle()


def rows(window):
    return list(read_rows(window.session.page.folder / "results.csv"))


def test_a_study_runs_in_a_worker_process_and_its_results_can_be_saved(open_lab, small_lab, monkeypatch, tmp_path):
    monkeypatch.setattr("wayscope.ui.workspaces.lab.job.local_pool", local_pool)
    lab = open_lab(reports=True)
    assert "lab.csv" not in lab.gui.rects
    act(lab, "lab.run")
    assert [row["status"] for row in rows(lab)] == ["found"] * 4
    assert not small_lab
    act(lab, "lab.report")
    report = lab.session.page.folder / "report.html"
    assert small_lab == [report.as_uri()] and "Weights" in report.read_text(encoding="utf-8")
    name_file(lab, "lab.csv", "mine")
    name_file(lab, "lab.chart", "mine")
    assert list(read_rows(tmp_path / "mine.csv")) == rows(lab)
    assert pygame.image.load(tmp_path / "mine.png").width > 300
    lab.wait(1)
    assert lab.app.idle_seconds > 1


def test_the_set_up_decides_the_runs_and_only_new_ones_are_made(lab, tmp_path):
    act(lab, "lab.run")
    quick = rows(lab)
    act(lab, "lab.form.full")
    assert lab.session.page.plan.runs == 8
    act(lab, "lab.run")
    assert len(rows(lab)) == 8 and all(row in rows(lab) for row in quick)
    fill_in(lab, "lab.queries", 3)
    fill_in(lab, "lab.seed", 7)
    act(lab, "lab.compare.pace.Careful", "lab.compare.pace.Hasty", "lab.run")  # the last one cannot be unticked
    assert [(row["pace"], row["seed"]) for row in rows(lab)] == [("Hasty", 7)] * 3
    name_file(lab, "lab.yaml", "mine")
    assert study_to_text(load_study(tmp_path / "mine.yaml")) == study_to_text(lab.session.page.study)


@pytest.mark.parametrize(("field", "text"), [("repeats", "0"), ("seed", "²"), ("time_limit", "soon"), ("size", "big")])
def test_a_bad_value_is_refused(lab, field, text):
    fill_in(lab, f"lab.{field}", text)
    assert field.split("_")[0] in lab.state.dialog.text
    assert lab.session.page.choices == StudyChoices()


def test_a_study_goes_on_behind_search_and_resumes_after_esc(lab, stalling):
    lab.press("Space", "Ctrl+1")
    assert stalling.wait(120)
    lab.press("Esc")
    assert news_of(lab.gui, lab.state) == [("flask-conical", "Weights: 25% done, running in the background")]
    lab.press("Ctrl+4", "Esc")
    lab.settle()
    (first,) = rows(lab)
    act(lab, "lab.run")
    resumed = rows(lab)
    assert len(resumed) == 4 and first in resumed
    act(lab, "lab.run")
    lab.press("Enter")
    lab.settle()
    assert len(rows(lab)) == 4 and rows(lab) != resumed  # run again, so with other times


def test_closing_stops_a_study_and_the_next_window_offers_it(open_lab, stalling):
    first = open_lab()
    fill_in(first, "lab.seed", 5)
    first.press("Space")
    assert stalling.wait(120)
    first.app.close()
    second = open_lab()
    act(second, f"lab.recent.{second.session.page.folder.name}")
    page = second.session.page
    assert (page.tally.done, page.study.seed, page.shows_its_set_up) == (1, 5, True)
    act(second, "lab.run")
    assert len(rows(second)) == 4


def test_a_fault_while_running_is_one_message_and_keeps_the_results(lab):
    act(lab, "lab.run", "lab.form.full")
    with FileLock(lab.session.page.folder / ".lock"):
        act(lab, "lab.run")
    assert "another study is running" in lab.state.dialog.text and lab.state.dialog.beneath is None
    assert lab.session.page.tally.done == 4


def test_a_dropped_study_opens_in_the_lab_and_an_error_gives_its_line(lab, tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text("name: Mine\nmaps: [{generate: caves}]\nrepeats: many\n")
    lab.press("Ctrl+1")
    drop(lab, mine)
    assert "mine.yaml" in lab.state.dialog.text and "line 3" in lab.state.dialog.text
    lab.press("Enter")
    mine.write_text("name: Mine\nmaps: [{generate: caves}]\n")
    drop(lab, mine)
    assert lab.session.page.study.name == "Mine"


def test_a_study_runs_on_a_map_of_ones_own_and_a_bad_one_changes_nothing(lab, tmp_path):
    save_map(blank_map(), tmp_path / "own.yaml")
    (tmp_path / "bad.map").write_text("type octile\nheight 9\n")
    name_file(lab, "lab.benchmark", "own.yaml")
    drop(lab, tmp_path / "bad.map")
    assert "bad.map" in lab.state.dialog.text
    lab.press("Enter")
    act(lab, "lab.run")
    assert {row["map_source"] for row in rows(lab)} == {"own.yaml"}


def test_no_key_changes_the_unseen_map(lab):
    lab.press("Ctrl+1")
    lab.drag((3, 1), (5, 1))
    lab.press("Ctrl+A", "Ctrl+C", "Ctrl+4")
    world, tool = lab.world, lab.state.tools.current
    lab.press("Ctrl+Z", "Delete", "Ctrl+X", "Ctrl+V", "Ctrl+G", "Ctrl+E", "E", "Right", "F5", "Esc")
    assert (lab.world, lab.state.tools.current, lab.state.dialog, lab.state.presenting) == (world, tool, None, False)
    assert not any(id.startswith(("grid.", "tool.")) for id in lab.gui.rects)
    assert not ACTIONS["clear"].enabled(lab.state)
    lab.click("menu.grid")
    assert not any(item.run and item.enabled for item in lab.gui.menu.items)


def test_a_missing_report_is_written_when_it_is_asked_for(lab, small_lab, monkeypatch):
    act(lab, "lab.run")
    summed = []
    monkeypatch.setattr("wayscope.lab.report.page.write_report", lambda _, summary, __: summed.append(summary.rows))
    act(lab, "lab.report")
    assert (summed, len(small_lab)) == ([4], 1)


def test_the_smallest_window_still_names_its_map(square):
    assert "document" in square.gui.rects


def test_a_new_map_is_shown(lab):
    lab.press("Ctrl+N", "Enter")
    assert lab.state.workspace.name == "search"


@pytest.mark.parametrize("file", bundled_studies(), ids=lambda file: file.stem)
def test_a_bundled_study_with_options_unticked_can_be_read_back(file, tmp_path):
    study = load_study(file).quick
    choices = StudyChoices()
    for option in ((axis, label) for axis in study.axis_names for label in study.labels(axis)):
        fewer = StudyChoices(left_out=choices.left_out | {option})
        choices = fewer if is_runnable(fewer.applied_to(study)) else choices
    text = study_to_text(choices.applied_to(study))
    (tmp_path / "fewer.yaml").write_text(text, encoding="utf-8")
    assert choices.left_out and study_to_text(load_study(tmp_path / "fewer.yaml")) == text


def test_a_saved_file_is_what_its_extension_says(lab, tmp_path):
    act(lab, "lab.run")
    for name, opening in (("fig.pdf", b"%PDF"), ("fig.SVG", b"<svg"), ("fig.png", b"\x89PNG")):
        name_file(lab, "lab.chart", name)
        assert opening in (tmp_path / name).read_bytes()[:200]
    for id, name in (("lab.chart", "fig.docx"), ("lab.csv", "rows.xlsx"), ("lab.yaml", "study.json")):
        name_file(lab, id, name)
        assert f"cannot be saved as {(tmp_path / name).suffix}" in lab.state.dialog.error
        assert not (tmp_path / name).exists()
        act(lab, "dialog.cancel")


def test_what_is_saved_keeps_its_accents_and_names_no_folder(lab, tmp_path):
    save_map(blank_map().changed(name="Forêt"), tmp_path / "wood.yaml")
    drop(lab, tmp_path / "wood.yaml")
    act(lab, "lab.run")
    name_file(lab, "lab.csv", "mine")
    name_file(lab, "lab.yaml", "mine")
    exported = (tmp_path / "mine.csv").read_text(encoding="utf-8")
    assert exported.startswith('\ufeff"run"') and "Forêt" in exported
    assert "{file: wood.yaml}" in (tmp_path / "mine.yaml").read_text(encoding="utf-8")


def test_the_open_map_is_studied_with_its_unsaved_edits(open_lab):
    lab = open_lab()
    act(lab, "workspace.search")
    lab.click((6, 4))
    act(lab, "workspace.lab")
    lab.click("lab.maps", "lab.maps.open")
    (entry,) = lab.session.page.study.parts[0].maps
    assert ws.load(entry.file).costs.tolist() == lab.world.costs.tolist() and lab.walls == {(6, 4)}


def test_a_failing_plugin_is_shown_and_only_its_rows_are_run_again_once_it_is_fixed(lab, tmp_path):
    code = """
        @ws.algorithm("mine")
        def mine(search):
            return 1 / 0
    """
    ws.load_plugin(file := written(tmp_path / "mine.py", code))
    study = tmp_path / "mine.yaml"
    study.write_text("study: 1\nmaps: [first-steps]\nqueries: 2\ncross: {algorithm: [astar, mine]}\n")
    drop(lab, study)
    act(lab, "lab.run")
    before = [row for row in rows(lab) if row["algorithm"] == "astar"]
    assert "lab.failure" in lab.gui.rects and "ZeroDivisionError" in lab.session.page.tally.first_failure

    ws.load_plugin(written(file, code.replace("1 / 0", "None")))
    lab.settle()
    assert not lab.session.page.shows_its_set_up
    act(lab, "lab.run")
    assert lab.session.page.shows_its_set_up and "lab.failure" not in lab.gui.rects
    assert [row for row in rows(lab) if row["status"] != "no_path"] == before and len(rows(lab)) == 4


def test_the_format_of_a_table_is_chosen_by_a_click(lab, tmp_path):
    act(lab, "lab.run", "lab.save-table", "file.format..tex", "dialog.accept")
    text = (tmp_path / "weights-table.tex").read_text()
    assert r"Pace & \multicolumn{4}{c}{Expanded}" in text and r"\cmidrule(lr){2-5}" in text
