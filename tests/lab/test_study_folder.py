"""A study loses nothing that someone else has put in its folder."""

import os

import pytest

from tests.support.studies import rows_in, rows_of, run_text, study_of, untimed
from wayscope import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.lab.report.page import chart_names, signature_of
from wayscope.lab.run.running import Watcher, run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study

STUDY = """\
maps: [{generate: random, size: 12}]
queries: 2
cross:
  way: [{name: One, weight: 1}, {name: Two, weight: 2}]
"""
SMALLER = STUDY.replace("queries: 2", "queries: 1")
EDITS = {
    "a column": lambda text: text.replace(b"\n", b',"note"\n'),
    "a column in the middle": lambda text: text.replace(b'"map",', b'"map","note",').replace(b'"Random",', b"1,2,"),
    "a heading alone": lambda text: text.replace(b"\n", b",note\n", 1),
    "a cell with no heading": lambda text: text[:-1] + b",caf\xe9\n",
    "a line": lambda text: text + b"Total,4\n",
    "a line that is not ended": lambda text: text + b"Total,4",
    "saved by a spreadsheet": lambda text: text.replace(b'"', b"").replace(b"\n", b"\r\n"),
}


def copies_in(folder):
    return [path.read_bytes() for path in sorted((folder / "out").glob("*-edited*"))]


@pytest.mark.parametrize("edit", EDITS.values(), ids=list(EDITS))
def test_results_edited_by_hand_are_kept_whole_and_once(tmp_path, caplog, edit):
    whole, file = rows_of(STUDY, tmp_path), tmp_path / "out" / "results.csv"
    file.write_bytes(edited := edit(file.read_bytes()))
    for _ in range(2):
        assert untimed(rows_of(STUDY, tmp_path)) == untimed(whole)
    assert copies_in(tmp_path) == [edited]
    assert caplog.text.count("results-edited.csv") == 1


def test_each_edit_gets_a_copy_of_its_own(tmp_path):
    run_text(STUDY, tmp_path)
    run_text(SMALLER, tmp_path)
    edited = set()
    for name, note in (("results.csv", b",a\n"), ("results.csv", b",b\n"), ("earlier.csv", b",c\n")):
        file = tmp_path / "out" / name
        file.write_bytes(file.read_bytes().replace(b"\n", note))
        edited.add(file.read_bytes())
        run_text(SMALLER, tmp_path)
    assert set(copies_in(tmp_path)) == edited


def test_the_studys_own_changes_are_no_edits(tmp_path):
    file = tmp_path / "out" / "results.csv"
    for text in (STUDY, STUDY.replace("way", "=road"), "maps: [{generate: maze, size: 9}]\nqueries: 1\n", STUDY):
        run_text(text, tmp_path)
        file.write_bytes(file.read_bytes()[:-9])  # as a crash leaves it
    assert copies_in(tmp_path) == []


@pytest.mark.parametrize("is_edited", [False, True])
def test_someones_own_as_run_stops_the_study(tmp_path, is_edited):
    file = tmp_path / "out" / "as-run.yaml"
    run_text(STUDY, tmp_path)
    file.write_text(text := file.read_text() + "# a note\n" if is_edited else "shopping: [milk]\n")
    with pytest.raises(WayscopeError, match=r"as-run\.yaml is not as a study wrote it"):
        run_text(SMALLER, tmp_path)
    assert (file.read_text(), len(rows_in(tmp_path))) == (text, 4)


def test_an_edited_as_run_can_itself_be_run_and_stays_as_typed(tmp_path):
    file = tmp_path / "out" / "as-run.yaml"
    run_text(STUDY, tmp_path)
    file.write_text(text := file.read_text().replace("queries: 2", "queries: 3  # more"))
    assert run_study(schedule_of(load_study(file)), file.parent).made == 2
    assert file.read_text() == text


def test_other_line_ends_do_not_make_as_run_someones_own(tmp_path):
    file = tmp_path / "out" / "as-run.yaml"
    run_text(STUDY, tmp_path)
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    run_text(SMALLER, tmp_path)
    assert load_study(file).parts[0].queries == 1


def test_a_chart_does_not_take_the_name_of_someones_picture(tmp_path):
    (tmp_path / "chart-time.png").write_bytes(b"drawn by hand")
    (tmp_path / "chart-cost.png").write_text(signature_of("chart-cost.png"))
    assert chart_names(["Time", "Cost"], tmp_path) == ["chart-time_2.png", "chart-cost.png"]


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced there")
def test_a_study_stops_rather_than_write_to_results_that_were_saved_over(tmp_path):
    file = tmp_path / "out" / "results.csv"
    watcher = Watcher(on_made=lambda _: write_atomically(file, file.read_bytes()))
    with pytest.raises(WayscopeError, match="replaced or deleted while the study ran"):
        run_study(schedule_of(study_of(STUDY, tmp_path)), file.parent, None, watcher)
    assert run_text(STUDY, tmp_path).made == 3
