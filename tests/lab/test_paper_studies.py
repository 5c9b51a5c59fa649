"""The bundled studies after MacGregor, Darwin and Whiston, run through the command."""

from collections import defaultdict
from itertools import product

import pytest

from tests.support.commands import wayscope
from tests.support.studies import rows_in
from wayscope.lab.run.running import run_study
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.spec.reading import load_study

pytestmark = pytest.mark.slow

SEARCHES = ("Dijkstra", "Greedy", "A* Manhattan", "A* Euclidean", "A* octile")
SCHEMES = ("Cooperative", "Non-cooperative", "Competitive")
SLACK = 1 + 1e-6


def run_quickly(name, folder, *flags):
    ran = wayscope("study", name, "--quick", "-o", folder / "out", *flags)
    assert ran.status == 0, ran
    return rows_in(folder)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {name: tmp_path_factory.mktemp(name) for name in ("schemes", "traps", "resources")}


@pytest.fixture(scope="module")
def schemes(folders):
    return run_quickly("schemes", folders["schemes"])


@pytest.fixture(scope="module")
def traps(folders):
    return run_quickly("traps", folders["traps"])


@pytest.fixture(scope="module")
def resources(folders):
    return run_quickly("resources", folders["resources"])


def grouped(rows, *columns):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups


def by_search(rows, measure):
    return {row["search"]: float(row[measure]) for row in rows}


def summary_of(name, folder):
    """Running it again keeps every row, and adds them up."""
    return run_study(schedule_of(load_study(name).quick), folder / "out").summary


@pytest.mark.parametrize("name", ["schemes", "traps", "resources"])
def test_every_run_succeeds_and_every_figure_has_something_to_show(name, folders, request):
    assert {row["status"] for row in request.getfixturevalue(name)} <= {"found", "solved"}
    summary = summary_of(name, folders[name])
    assert {panel.chart.title for panel in summary.panels()} == {chart.title for chart in summary.study.charts}
    assert len(summary.sheets()) == len(summary.study.tables)


def test_each_of_four_environments_has_the_23_tests(schemes):
    tests = {*product(["Alone"], SEARCHES), *product(SCHEMES, [*SEARCHES, "Mixed team"])}
    environments = grouped([row for row in schemes if row["part"] != "race"], "map")
    assert (len(environments), len(tests)) == (4, 23)
    for rows in environments.values():
        assert set(grouped(rows, "group", "method")) == tests


@pytest.mark.parametrize(
    ("group", "steps", "hits", "may_overlap"),
    [
        ("Alone", "24", "0", False),
        ("Cooperative", "24, 25, 26", "0", False),
        ("Non-cooperative", "24, 25, 25", "0", True),
        ("Competitive", "24, 25, 26", "1", False),
    ],
)
def test_optimal_searches_take_the_steps_of_the_thesis(schemes, group, steps, hits, may_overlap):
    rows = [row for row in schemes if row["group"] == group and row["method"] != "Greedy"]
    assert {(row["agent_steps"], row["hits"], row["conflicts"] != "0") for row in rows} == {(steps, hits, may_overlap)}


def test_both_line_ups_race_and_an_optimal_racer_takes_12_steps(schemes):
    races = grouped([row for row in schemes if row["part"] == "race" and row["repeat"] == "1"], "racers")
    manhattan, octile, euclidean = (f"astar:heuristic={name}" for name in ("manhattan", "octile", "euclidean"))
    assert {tuple(racers.split(" | ")): len(rows) for (racers,), rows in races.items()} == {
        (manhattan, "dijkstra", "greedy", euclidean): 4,
        (manhattan, octile, euclidean, manhattan): 4,
    }
    assert [row["steps"] for rows in races.values() for row in rows if row["optimal"] == "true"] == ["12"] * 7


def test_the_rank_tables_have_the_rows_of_tables_17_and_18(schemes, folders):
    ranks = [sheet for sheet in summary_of("schemes", folders["schemes"]).sheets() if sheet.totals]
    shapes = [(sheet.table.rank, len(sheet.lines)) for sheet in ranks]
    assert shapes == [("finish", 16), ("time_ms", 16), ("finish", 4), ("time_ms", 4)]
    # Only when NPCs pass through each other does nobody wait.
    assert ranks[2].totals == ["Total", 8, 4, 8]


def test_traps_compares_seven_algorithms_on_hexes_by_period(traps):
    algorithms = ("astar", "theta", "mod-theta", "hpa", "hpt", "mod-hpt", "spacetime")
    assert set(grouped(traps, "grid", "algorithm", "trap_period")) == set(product(["hex"], algorithms, "235"))
    for row in traps:
        assert (int(row["expanded_with_build"]) > int(row["expanded"])) == ("hp" in row["algorithm"])


def test_no_search_takes_fewer_hits_than_spacetime_or_fewer_steps_than_astar(traps):
    for rows in grouped(traps, "map", "trap_period", "query").values():
        hits, steps = by_search(rows, "trap_hits"), by_search(rows, "steps")
        assert hits["Space-time A*"] == min(hits.values())
        assert steps["A*"] == min(steps.values())


def test_the_papers_rule_saves_hits_and_the_penalty_saves_more(traps):
    hits = {name: sum(int(row["trap_hits"]) for row in rows) for (name,), rows in grouped(traps, "search").items()}
    assert hits["Mod HPT*"] < hits["Mod HPT* (paper)"] < hits["HPT*"]
    assert hits["Mod Theta*"] < hits["Mod Theta* (paper)"] < hits["Theta*"]


def test_resources_has_the_four_set_ups_with_four_moves(resources):
    strategic = [row for row in resources if row["algorithm"] == "strategic"]
    assert set(grouped(strategic, "moves", "resources", "outcomes", "risky", "dependent", "timed", "p")) == {
        ("4", "2", "", "", "", "", "0"),
        ("4", "5", "", "true", "", "", "0.8"),
        ("4", "7", "3", "true", "true", "", "0.8"),
        ("4", "7", "3", "true", "true", "true", "0.8"),
    }
    searches = {("dijkstra", ""), ("astar", ""), ("strategic", "zero"), *product(["multi-objective"], ["", "zero"])}
    for rows in grouped(resources, "set-up").values():
        assert set(grouped(rows, "algorithm", "heuristic")) == searches


def test_multi_objective_is_cheapest_with_independent_resources_whatever_its_heuristic(resources):
    queries = grouped([row for row in resources if not row["dependent"]], "map", "set-up", "query")
    costs = [by_search(rows, "weighted_cost") for rows in queries.values()]
    for cost in costs:
        assert max(cost["Multi-objective"], cost["Multi-objective (h zero)"]) <= min(cost.values()) * SLACK
    assert any(cost["Multi-objective"] * SLACK < cost["A*"] for cost in costs)


@pytest.mark.parametrize("name", ["schemes", "traps", "resources"])
@pytest.mark.sampled
def test_a_map_of_another_grid_with_one_agent_can_be_given(name, tmp_path):
    rows = run_quickly(name, tmp_path, "--map", "old-quarry" if name == "traps" else "river-delta")
    assert len(grouped(rows, "map")) == 1
    assert not {row["status"] for row in rows} & {"refused", "failed"}
