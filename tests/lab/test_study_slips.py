"""A beginner's slips with a study: each is understood or explained, and costs no file."""

import pytest

from tests.support.studies import rows_of, run_text
from wayscope import WayscopeError
from wayscope.cli.main import main
from wayscope.ui.workspaces.lab.files import is_study
from wayscope.ui.workspaces.lab.inspector import worst_ending

STUDY = "maps: [old-quarry]\nqueries: 1\n"
NO_CHARTS = "charts: []\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("results.csv", '"run";"status";"version"\n"r1";"found";"1"\n'),
        ("results.csv", "\nname,mark\nAda,9\n"),
        ("report.html", "<title>My report</title>"),
    ],
)
def test_a_file_that_no_study_wrote_is_not_overwritten(tmp_path, name, text):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text(text)
    with pytest.raises(WayscopeError, match=f"{name} is not as a study wrote it"):
        run_text(STUDY, tmp_path)
    assert (tmp_path / "out" / name).read_text() == text


def test_a_path_written_on_windows_is_found(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps" / "m.yaml").write_text("terrain: ['....']\n")
    assert [row["status"] for row in rows_of("maps: [.\\maps\\m.yaml]\nqueries: 1\n", tmp_path)] == ["found"]


def test_advice_to_give_a_flag_also_names_the_key_that_works(tmp_path):
    (tmp_path / "g.csv").write_text("0,0,0\n0,1,0\n")
    with pytest.raises(WayscopeError, match=r"\{file: g.csv, legend: ...\}"):
        run_text("maps: [g.csv]\n", tmp_path)
    assert run_text("maps: [{file: g.csv, wall: 1}]\n", tmp_path).made == 10


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (NO_CHARTS + "cross: {weight: [1, 2]}\ntables: [{by: weight, show: cost, against: {weight: 1}}]", ""),
        (NO_CHARTS + "cross: {size: [10, 20]}", "settings: 'size'"),
        (NO_CHARTS + "cross: {weight: [1, 2]}\nsettings: {algorithm: dijkstra}", "settings: 'weight'"),
        ("charts: [{title: Mine, y: makespan, x: map}]", "'where': 'Mine'"),
        (NO_CHARTS + "tables: [{title: Mine, by: map, show: cost, where: {map: Nope}}]", "'where': 'Mine'"),
        (NO_CHARTS + "cross: {weight: [1, 2]}\ntables: [{by: weight, show: cost, against: {weight: 5}}]", "baseline"),
    ],
)
@pytest.mark.sampled
def test_the_command_warns_of_what_no_run_fills(tmp_path, capsys, text, warning):
    (tmp_path / "s.yaml").write_text(STUDY + text)
    for _ in ("run", "resume"):
        assert main(["study", str(tmp_path / "s.yaml"), "-o", str(tmp_path / "out")]) == 0
        said = capsys.readouterr().err
        assert warning in said
        assert len(said.splitlines()) == bool(warning)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_window_knows_a_study_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "s.yaml").write_text("Maps: [old-quarry]\n", encoding=encoding)
    (tmp_path / "m.yaml").write_text("terrain: ['....']\n", encoding=encoding)
    assert is_study(tmp_path / "s.yaml")
    assert not is_study(tmp_path / "m.yaml")


def test_a_refused_run_is_not_counted_as_failed():
    assert worst_ending({"found": 9, "refused": 5}).label == "Refused"
    assert worst_ending({"found": 9}).label == "Failed"
    both = worst_ending({"refused": 5, "failed": 1})
    assert (both.label, both.value) == ("Failed", "1")
    assert "5 refused" in both.tip
