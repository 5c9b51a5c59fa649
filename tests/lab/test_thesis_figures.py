"""Figures and tables for a thesis, held against the rows that they were made from."""

import csv
import statistics
from math import comb
from pathlib import Path

import pytest

from tests.support.commands import wayscope
from wayscope.lab.report.findings import Pairs

STUDY = """
study: 1
maps: [{generate: random, size: 20, density: 0.15}]
queries: 9
settings: {memory: true}
cross:
  way: [{name: Plain & 100%, algorithm: astar}, {name: Jumps, algorithm: jps}]
charts:
  - {title: Heading one, y: expanded, series: way, against: Plain & 100%}
  - {title: Heading two, y: expanded, x: steps, series: way}
tables: [{title: Work, by: [way], show: [expanded], average: mean}]
"""


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_figures_and_tables_are_those_of_the_rows(tmp_path):
    (tmp_path / "study.yaml").write_text(STUDY)
    figures = tmp_path / "figures"
    assert wayscope("study", tmp_path / "study.yaml", "-o", tmp_path / "out", "--figures", figures).status == 0
    rows = rows_of(tmp_path / "out" / "results.csv")
    plain, jumps = ([int(row["expanded"]) for row in rows if row["way"] == way] for way in ("Plain & 100%", "Jumps"))
    assert all(int(row["peak_kb"]) > 0 and bool(row["scanned"]) == (row["way"] == "Jumps") for row in rows)

    line = rows_of(figures / "table-1-work.csv")[0]
    assert [float(line[f"Expanded: {name}"]) for name in ("mean", "SD", "Least", "Most")] == pytest.approx(
        [statistics.mean(plain), statistics.stdev(plain), min(plain), max(plain)]
    )
    assert r"Plain \& 100\% & " in (figures / "table-1-work.tex").read_text()

    lower = sum(one < other for one, other in zip(jumps, plain, strict=True))
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert f"On the same 9 queries, <strong>Jumps</strong> is below Plain &amp; 100% in <strong>{lower}<" in report

    assert [path.read_bytes()[:4] for path in figures.glob("*.pdf")] == [b"%PDF"] * 2
    for path in figures.glob("*.svg"):
        assert "Expanded" in path.read_text("utf-8") and "Heading" not in path.read_text("utf-8")


@pytest.mark.parametrize(("lower", "higher"), [(0, 6), (4, 11), (10, 10), (700, 620), (1, 0)])
def test_the_sign_test_sums_every_outcome_that_is_as_uneven(lower, higher):
    count = lower + higher
    ways = sum(comb(count, wins) for wins in range(count + 1) if abs(2 * wins - count) >= abs(lower - higher))
    assert Pairs(lower, 3, higher).p_value == pytest.approx(ways / 2**count)


def test_a_scatter_against_a_series_has_no_x(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("study.yaml").write_text(STUDY.replace("against:", "x: steps, against:"))
    assert "leave x out" in wayscope("study", "study.yaml", "-o", "out").refusal
