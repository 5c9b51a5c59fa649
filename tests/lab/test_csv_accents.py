"""Excel reads a CSV as UTF-8 only if it begins with a byte-order mark. Ours do whenever that makes a difference."""

import codecs
import io

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.studies import run_text, study_of
from wayscope.base.spreadsheets import BLOCK_BYTES, csv_for_excel
from wayscope.formats.plans import read_plan
from wayscope.lab.run.results import read_rows
from wayscope.lab.run.running import Watcher, run_study
from wayscope.lab.run.schedule import schedule_of

STUDY = "maps: [{generate: random, size: 8, name: Forêt}]\nqueries: 2\n"
MAP = "terrain: |\n  ...\n  ...\nagents: [{name: Zoë, start: [0, 0], goal: [2, 1]}]\n"


def as_excel_reads(data):
    return data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "cp1252")


@pytest.mark.parametrize(("text", "encoding"), [("a,b\n", "ascii"), ("a" * BLOCK_BYTES + "é", "utf-8-sig")], ids="12")
def test_only_a_file_that_needs_the_mark_has_it(text, encoding):
    file = io.BytesIO()
    with csv_for_excel(file) as table:
        table.write(text.encode())
    assert file.getvalue() == text.encode(encoding)


def test_results_keep_their_accents_and_resume(tmp_path):
    out = tmp_path / "out"
    run_text(STUDY, tmp_path)
    run_text(STUDY.replace("queries: 2", "queries: 1"), tmp_path)
    for name in ("results.csv", "earlier.csv"):
        assert '"Forêt"' in as_excel_reads((out / name).read_bytes())
    assert run_text(STUDY, tmp_path).made == 0
    assert [row["map"] for row in read_rows(out / "results.csv")] == ["Forêt"] * 2
    assert not list(out.glob("*-edited*"))


def test_results_have_their_accents_while_the_study_runs(tmp_path):
    seen = []
    watcher = Watcher(on_made=lambda _: seen.append(as_excel_reads((tmp_path / "results.csv").read_bytes())))
    run_study(schedule_of(study_of(STUDY, tmp_path)), tmp_path, None, watcher)
    assert [text.count("Forêt") for text in seen] == [1, 2]


def test_a_plan_keeps_its_accents_and_is_read_back(tmp_path):
    (tmp_path / "map.yaml").write_text(MAP, encoding="utf-8")
    wayscope("run", tmp_path / "map.yaml", "-o", tmp_path / "plan.csv")
    assert '"Zoë"' in as_excel_reads((tmp_path / "plan.csv").read_bytes())
    assert read_plan(tmp_path / "plan.csv").names == ["Zoë"]
    assert wayscope("run", tmp_path / "map.yaml", "--plan", tmp_path / "plan.csv").status == 0


@pytest.mark.usefixtures("compiled_with_all")
def test_the_steps_of_a_search_keep_their_accents(tmp_path):
    ws.save(ws.Graph.from_edges([("Arad", "Timișoara")]), tmp_path / "map.yaml")
    wayscope("solve", tmp_path / "map.yaml", "--from", "Arad", "--to", "Timișoara", "--steps", tmp_path / "steps.csv")
    assert "Timișoara" in as_excel_reads((tmp_path / "steps.csv").read_bytes())
