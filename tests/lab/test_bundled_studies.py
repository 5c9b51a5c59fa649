"""The bundled studies that compare everything of a kind: open lists, algorithms with their heuristics, and planners."""

from collections import defaultdict
from functools import cache

import pytest

from tests.support.commands import wayscope
from wayscope.agents.planners import PLANNERS
from wayscope.lab.report.summary import Summary
from wayscope.lab.run.results import RESULTS, read_rows
from wayscope.lab.spec.reading import load_study
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS

pytestmark = pytest.mark.slow

STUDIES = ("open-lists", "algorithms", "crowds")


@pytest.fixture(scope="module")
def quick_rows(tmp_path_factory):
    @cache
    def rows_of(name):
        folder = tmp_path_factory.mktemp(name)
        ran = wayscope("study", name, "--quick", "-o", folder)
        assert ran.status == 0, ran
        return list(read_rows(folder / RESULTS))

    return rows_of


def grouped(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    assert groups
    return groups.values()


@pytest.mark.parametrize(
    ("name", "setting", "expected"),
    [
        ("open-lists", "open_list", set(OPEN_LISTS.names) - {"auto"}),  # when it counts, auto is the binary heap
        ("algorithms", "algorithm", set(ALGORITHMS.names)),
        ("algorithms", "heuristic", set(HEURISTICS.names) - {"table"}),  # which only a graph has
        ("crowds", "planner", set(PLANNERS.names)),
    ],
)
def test_a_study_names_all_that_is_registered(name, setting, expected):
    study = load_study(name)
    for form in (study, study.quick):
        assert {settings[setting] for settings in form.all_settings() if setting in settings} == expected


@pytest.mark.parametrize("name", STUDIES)
def test_the_quick_form_ends_cleanly_and_fills_every_chart_and_table(name, quick_rows):
    rows, summary = quick_rows(name), Summary(load_study(name).quick)
    assert [row for row in rows if row["status"] == "failed" or row["stopped_by_clock"]] == []
    refused = {(row["algorithm"], row["map"]) for row in rows if row["status"] == "refused"}
    assert refused == (
        {(one, "Terrain") for one in ("jps", "visibility-graph", "navmesh")} if name == "algorithms" else set()
    )
    for row in rows:
        summary.add(row)
    assert {panel.chart.title for panel in summary.panels()} == {chart.title for chart in summary.study.charts}
    assert len(summary.sheets()) == len(summary.study.tables)


def test_exact_lists_agree_on_cost(quick_rows):
    exact = [row for row in quick_rows("open-lists") if OPEN_LISTS[row["open_list"]].exact]
    for rivals in grouped(exact, "size", "density", "query"):
        assert len(rivals) > 1
        assert [row["cost"] for row in rivals] == pytest.approx([rivals[0]["cost"]] * len(rivals))


def test_the_switched_heap_does_the_same_work_as_the_binary_heap(quick_rows):
    heaps = [row for row in quick_rows("open-lists") if row["list"] in ("Binary heap", "Switched heap")]
    work = ("expanded", "max_open", "comparisons", "element_moves")
    for one, other in grouped(heaps, "size", "density", "query"):
        assert [one[name] for name in work] == [other[name] for name in work]


def test_no_plan_costs_less_than_independent_routes_or_beats_cbs(quick_rows):
    for rivals in grouped(quick_rows("crowds"), "agents", "query"):
        costs = {row["planner"]: row["sum_of_costs"] for row in rivals if row["success"]}
        assert costs.pop("independent") <= costs["cbs"] == min(costs.values())
