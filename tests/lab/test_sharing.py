"""A study's folder can be passed on: it holds no absolute path, and it still opens and resumes elsewhere."""

import html
import re
import shutil
import threading
from pathlib import Path

import pytest

from tests.support.commands import WAYSCOPE, in_child, wayscope
from tests.support.plugins import EXAMPLE, written
from tests.support.studies import rows_in, run_text
from wayscope.lab.run.redaction import without_folders
from wayscope.lab.spec.reading import load_study
from wayscope.plugins.catalogue import unload_all
from wayscope.ui.workspaces.lab.page import tally_in

pytestmark = pytest.mark.slow

STUDY = "maps: [maps/open.map]\ncross: {weight: [1, 2]}\ncharts: [{y: expanded, x: weight}]\n"
RELEASE_1 = Path(__file__).parent / "samples" / "release-1"


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my private folder"
    (folder / "maps").mkdir(parents=True)
    (folder / "maps" / "open.map").write_text("type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n")
    (folder / "maps" / "open.map.scen").write_text("version 1\n0\topen.map\t3\t3\t0\t0\t2\t2\t2.82842712\n")
    monkeypatch.chdir(tmp_path)
    yield folder
    unload_all()


def files_that_name(folder):
    return [path.name for path in (folder / "out").iterdir() if b"private folder" in path.read_bytes()]


@pytest.mark.parametrize(
    "entry", ["maps/open.map", "{file: 'HERE/maps/open.map', scenario: 'HERE/maps/open.map.scen'}"]
)
def test_a_folder_that_is_moved_with_its_maps_opens_and_resumes(project, tmp_path, entry):
    (project / "mine.yaml").write_text(STUDY.replace("maps/open.map", entry.replace("HERE", str(project))))
    assert wayscope("study", project / "mine.yaml", "-o", project / "out", "--json").json["made"] == 2
    assert files_that_name(project) == []
    assert {(row["map_source"], row["scenario"]) for row in rows_in(project)} == {("open.map", "open.map.scen")}
    out = project.rename(tmp_path / "elsewhere") / "out"
    assert tally_in(out, threading.Event()).done == 2
    resumed = wayscope("study", out / "as-run.yaml", "-o", out, "--json").json
    assert (resumed["rows"], resumed["made"]) == (2, 0)


def test_a_map_from_the_command_line_is_named_from_the_folder(project):
    (project / "mine.yaml").write_text("maps: [corridor]")
    wayscope("study", project / "mine.yaml", "--map", project / "maps" / "open.map.scen", "-o", project / "out")
    assert "{file: ../maps/open.map.scen}" in (project / "out" / "as-run.yaml").read_text()
    assert files_that_name(project) == []


def test_the_reports_command_finds_a_plugin_that_moved_with_it(project, tmp_path, monkeypatch):
    shutil.copy(EXAMPLE, project / "mine.py")
    (project / "mine.yaml").write_text("maps: [maps/open.map]\nsettings: {algorithm: my-astar}")
    wayscope("study", project / "mine.yaml", "--plugin", project / "mine.py", "-o", project / "out")
    assert files_that_name(project) == []
    unload_all()
    monkeypatch.chdir(project.rename(tmp_path / "elsewhere") / "out")
    command = html.unescape(re.search("<pre>wayscope (.*?)</pre>", Path("report.html").read_text("utf-8"))[1])
    resumed = wayscope(*command.replace('"', "").split(), "--json").json
    assert (resumed["statuses"], resumed["made"]) == ({"found": 1}, 0)


def test_a_plugins_error_names_no_folder(project):
    code = """
        @ws.algorithm("broken")
        def broken(search):
            open(__file__ + ".missing")
    """
    plugin = written(project / "mine.py", code)
    (project / "mine.yaml").write_text("maps: [maps/open.map]\nsettings: {algorithm: broken}")
    wayscope("study", project / "mine.yaml", "--plugin", plugin, "-o", project / "out")
    assert "'mine.py.missing'" in rows_in(project)[0]["reason"]
    assert files_that_name(project) == []


@pytest.mark.parametrize(
    ("reason", "shared"),
    [
        ("cannot read /home/ann/My Maps/a.map: no such file", "cannot read a.map: no such file"),
        (r"OSError: 'C:\\Users\\Ann Lee\\a.txt'", "OSError: 'a.txt'"),
        (r"in \\server\share\a.py, line 3", "in a.py, line 3"),
        ("from /a/b.py to /c/d.py", "from b.py to d.py"),
        ("3/4 of a / b / c, at tcp://host:8786/x", "3/4 of a / b / c, at tcp://host:8786/x"),
    ],
)
def test_a_reason_loses_its_folders_and_nothing_else(reason, shared):
    assert without_folders({"reason": reason}) == {"reason": shared}


@pytest.mark.parametrize("text", [STUDY, STUDY.replace("[1, 2]", "[1]")], ids=["kept", "set aside"])
def test_resuming_takes_the_folders_out_of_older_rows(project, text):
    run_text(STUDY, project)
    file = project / "out" / "results.csv"
    file.write_text(file.read_text().replace('"open.map', f'"{project}/maps/open.map'))
    assert run_text(text, project).made == 0
    assert files_that_name(project) == []


def test_a_study_saved_by_release_1_opens_whole_and_resumes(tmp_path):
    out = shutil.copytree(RELEASE_1, tmp_path / "out")
    before = rows_in(tmp_path)
    tally = tally_in(out, threading.Event())
    assert (tally.done, tally.total) == (16, 16)
    assert wayscope("study", out / "as-run.yaml", "-o", out, "--json").json["made"] == 0
    assert [{column: row[column] for column in before[0]} for row in rows_in(tmp_path)] == before
    assert load_study(out / "as-run.yaml") == load_study(RELEASE_1 / "as-run.yaml")
    assert not list(out.glob("*-edited*"))


@pytest.mark.parametrize("flags", [(), ("--jobs", "1")], ids=["alone", "with a worker"])
@pytest.mark.sampled
def test_a_study_draws_its_charts_under_jupyters_backend(project, flags):
    (project / "mine.yaml").write_text(STUDY)
    backend = "module://matplotlib_inline.backend_inline"
    ran = in_child(*WAYSCOPE, "study", "mine.yaml", "-o", "out", "--json", *flags, cwd=project, MPLBACKEND=backend)
    assert (ran.status, ran.json["statuses"]) == (0, {"found": 2})
    assert (project / ran.json["charts"][0]).read_bytes().startswith(b"\x89PNG")


def test_drawing_charts_leaves_the_callers_backend_in_force():
    code = "import os, wayscope.lab.report.plots, matplotlib; print(matplotlib.get_backend(), os.environ['MPLBACKEND'])"
    assert in_child(WAYSCOPE[0], "-c", code, MPLBACKEND="svg").out.split() == ["svg", "svg"]
