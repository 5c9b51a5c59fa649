"""Running a study again in the same folder."""

import pytest
from filelock import FileLock

from tests.support.studies import rows_in, rows_of, run_text, study_of, untimed
from wayscope import WayscopeError
from wayscope.lab.run.results import read_rows
from wayscope.lab.run.running import Watcher, run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study

STUDY = """\
maps: [{generate: random, size: 12}]
queries: 4
cross:
  way: [{name: One, weight: 1}, {name: Two, weight: 2}]
"""


@pytest.mark.parametrize(
    ("old", "new", "made"),
    [
        ("", "", 0),
        ("Two", "Deux", 0),
        ("size: 12", "size: 12, name: Mine", 0),
        ("queries: 4", "queries: 6", 4),
        ("queries: 4", "queries: 4\nrepeats: 2", 8),
        ("weight: 2", "weight: 3", 4),
        ("weight: 2", "weight: 1", 4),
        ("queries: 4", "queries: 4\nseed: 1", 8),
        ("queries: 4", "queries: 4\nsettings: {depth: 5}", 0),
    ],
)
@pytest.mark.sampled
def test_only_rows_whose_settings_changed_are_made_again(tmp_path, old, new, made):
    run_text(STUDY, tmp_path)
    assert run_text(STUDY.replace(old, new), tmp_path).made == made
    (tmp_path / "fresh").mkdir()
    assert untimed(rows_in(tmp_path)) == untimed(rows_of(STUDY.replace(old, new), tmp_path / "fresh"))


def test_a_changed_map_file_is_run_again_and_its_old_rows_no_longer_open(tmp_path):
    (tmp_path / "m.yaml").write_text("terrain: ['....']\n")
    run_text("maps: [m.yaml]\n", tmp_path)
    old = next(read_rows(tmp_path / "out" / "results.csv"))
    assert schedule_of(load_study(tmp_path / "out" / "as-run.yaml")).find(old).key == old["run"]
    (tmp_path / "m.yaml").write_text("terrain: ['..3.']\n")
    assert run_text("maps: [m.yaml]\n", tmp_path).made == 10
    with pytest.raises(WayscopeError, match="have changed since it ran"):
        schedule_of(load_study(tmp_path / "mine.yaml")).find(old)


def test_a_smaller_study_loses_none_of_a_larger_ones_rows(tmp_path):
    whole = rows_of(STUDY, tmp_path)
    assert len(rows_of(STUDY.replace("queries: 4", "queries: 1"), tmp_path)) == 2
    assert len(rows_in(tmp_path, "earlier.csv")) == 6
    assert rows_of(STUDY, tmp_path) == whole
    assert not (tmp_path / "out" / "earlier.csv").exists()


def test_starting_afresh_makes_its_own_rows_again_and_keeps_the_others(tmp_path):
    run_text(STUDY, tmp_path)
    smaller = schedule_of(study_of(STUDY.replace("queries: 4", "queries: 1"), tmp_path))
    assert run_study(smaller, tmp_path / "out", afresh=True).made == 2
    assert run_text(STUDY, tmp_path).made == 0


@pytest.mark.parametrize("cut", [1, 2, 40, 400])
def test_a_row_that_was_cut_short_is_made_again(tmp_path, cut):
    whole, file = rows_of(STUDY, tmp_path), tmp_path / "out" / "results.csv"
    file.write_bytes(file.read_bytes()[:-cut])
    assert run_text(STUDY, tmp_path).made in (1, 2, 3)
    assert untimed(rows_in(tmp_path)) == untimed(whole)


def test_results_that_a_spreadsheet_saved_again_still_count(tmp_path):
    whole, file = rows_of(STUDY, tmp_path), tmp_path / "out" / "results.csv"
    head, *lines = file.read_text().replace("true", "TRUE").replace('"found"', "found").splitlines()
    file.write_bytes("\r\n".join([head, *sorted(lines)[1:], ""]).encode("utf-8-sig"))
    assert run_text(STUDY, tmp_path).made == 1
    assert untimed(rows_in(tmp_path)) == untimed(whole)


def test_a_cancelled_study_keeps_its_rows(tmp_path):
    watcher = Watcher(on_made=lambda row: row["query"] == 2 and watcher.cancel.set())
    assert run_study(schedule_of(study_of(STUDY, tmp_path)), tmp_path / "out", None, watcher).made == 3
    kept = rows_in(tmp_path)
    assert rows_of(STUDY, tmp_path)[:3] == kept


def test_someone_elses_results_are_not_overwritten(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "results.csv").write_text("name,mark\nAda,9\n")
    with pytest.raises(WayscopeError, match="would be overwritten"):
        run_text(STUDY, tmp_path)
    assert rows_in(tmp_path) == [{"name": "Ada", "mark": "9"}]


def test_a_folder_takes_one_study_at_a_time_and_a_file_is_no_folder(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(WayscopeError, match="out: it is a file"):
        run_text(STUDY, tmp_path)
    (tmp_path / "out").unlink()
    with FileLock(tmp_path / "out" / ".lock"), pytest.raises(WayscopeError, match="another study is running"):
        run_text(STUDY, tmp_path)
