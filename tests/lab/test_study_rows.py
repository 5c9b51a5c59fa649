"""What a study runs, and what its rows say."""

import math
from collections import Counter

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.reference import Board, least_costs
from tests.support.studies import rows_in, rows_of, study_of
from wayscope.base.compiled.clock import EXCUSED
from wayscope.lab.run import measuring
from wayscope.lab.run.results import read_rows
from wayscope.lab.run.schedule import schedule_of
from wayscope.lab.run.staging import staged

RANDOM = "maps: [{generate: random, size: 16}]\n"


def cell(text):
    return tuple(map(int, text.split(",")))


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_a_row_can_be_repeated_from_its_columns_alone(tmp_path, grid):
    text = f"seed: 5\n{RANDOM}queries: 2\nsettings: {{grid: {grid}, density: 0.2, copy: 3}}\ncross: {{weight: [1, 3]}}"
    for row in rows_of(text, tmp_path):
        seed, size, file = int(row["seed"]) + int(row["copy"]) - 1, f"{row['size']}x{row['size']}", tmp_path / "m.yaml"
        flags = "--size", size, "--density", row["density"], "--seed", seed, "--grid", row["grid"]
        assert wayscope("generate", row["map_source"], "-o", file, *flags).status == 0
        again = ws.solve(ws.load(file), row["start"], row["goal"], row["algorithm"], weight=row["weight"])
        assert (again.cost, again.expanded) == (pytest.approx(float(row["cost"])), int(row["expanded"]))


def test_random_queries_have_a_route_even_where_it_squeezes_between_walls(tmp_path):
    text = "maps: [{generate: random, size: 40, density: 0.55}]\nqueries: 30\nsettings: {corners: always}\n"
    rows = rows_of(text, tmp_path)
    assert {row["status"] for row in rows} == {"found"}
    assert max(int(row["steps"]) for row in rows) > 25  # the regions that edges join are far smaller


def test_excess_is_measured_from_the_true_optimum(tmp_path):
    text = "maps: [{generate: terrain, size: 20}]\nqueries: 8\ncross: {algorithm: [astar, greedy]}\n"
    rows = rows_of(text, tmp_path)
    world = staged(next(iter(schedule_of(study_of(text, tmp_path)))))
    board = Board(world.costs.tolist())
    for row in rows:
        least = least_costs(board, cell(row["start"]))[cell(row["goal"])]
        assert float(row["excess"]) == pytest.approx(float(row["cost"]) / least - 1, abs=1e-5)
    assert max(float(row["excess"]) for row in rows) > 0


def test_an_axis_is_not_crossed_with_a_run_that_it_has_no_say_in(tmp_path):
    text = "maps: [old-quarry, {generate: random}]\nqueries: 1\n"
    rows = rows_of(text + "cross: {size: [8, 9], algorithm: [astar, dijkstra], weight: [1, 2]}", tmp_path)
    ways = [("astar", "1"), ("astar", "2"), ("dijkstra", "")]
    expected = [(size, *way) for size in ("", "8", "9") for way in ways]
    assert [(row["size"], row["algorithm"], row["weight"]) for row in rows] == expected


def test_cases_take_turns_and_each_goes_first_as_often(tmp_path):
    rows = rows_of(RANDOM + "queries: 3\nrepeats: 2\ncross: {weight: [1, 2, 3]}\n", tmp_path)
    rounds = [rows[first : first + 3] for first in range(0, 18, 3)]
    assert all(len({(row["start"], row["repeat"]) for row in one}) == 1 for one in rounds)
    assert Counter(one[0]["weight"] for one in rounds) == {"1": 2, "2": 2, "3": 2}


def test_traps_and_resources_leave_the_queries_alone(tmp_path):
    text = RANDOM + "queries: 4\nsettings: {trap_symbols: 'T#'}\ncross: {trap_period: [1, 2], resources: [1, 2]}\n"
    rows = rows_of(text, tmp_path)
    assert len({(row["query"], row["start"], row["goal"]) for row in rows}) == 4
    assert sum(int(row["trap_hits"]) for row in rows) > 0
    assert all(float(row["first_resource"]) > 0 for row in rows)


def test_building_a_hierarchy_is_counted_in_every_row_whichever_built_it(tmp_path):
    (tmp_path / "hall.yaml").write_text("terrain: ['.........', '.........', '.........']\nmoves: 4\n")
    rows = rows_of("maps: [hall.yaml]\nqueries: 3\nsettings: {algorithm: hpa, cluster: 3}\n", tmp_path)
    # Only the middle cluster has two entrances to link, and a search from each covers its nine cells.
    assert {int(row["expanded_with_build"]) - int(row["expanded"]) for row in rows} == {18}


def test_a_scenario_gives_the_queries_and_the_crowds(tmp_path, shared_data):
    rows = rows_of(f"maps: ['{shared_data}/movingai/arena.map']\nqueries: 500\n", tmp_path)
    lines = [line.split() for line in (shared_data / "movingai/arena.map.scen").read_text().splitlines()[1:] if line]
    published = {(f"{f[4]},{f[5]}", f"{f[6]},{f[7]}"): float(f[8]) for f in lines}
    assert len(rows) == len(lines)
    assert all(math.isclose(float(r["cost"]), published[r["start"], r["goal"]], rel_tol=1e-5) for r in rows)

    text = f"maps: ['{shared_data}/mapf/empty-8-8.map']\nqueries: 2\nsettings: {{agents: 5}}\n"
    first, second = (staged(run).agents for run in schedule_of(study_of(text, tmp_path)))
    lines = (shared_data / "mapf/empty-8-8-random-1.scen").read_text().splitlines()[1:6]
    assert [(*a.start, *a.goal) for a in first] == [tuple(map(int, line.split()[4:8])) for line in lines]
    assert first != second


def test_a_run_that_is_refused_times_out_or_raises_is_a_row_and_the_rest_go_on(tmp_path, monkeypatch):
    real = measuring.find_route

    def faulty(world, start, goal, method, *more, **keywords):
        return 1 / 0 if method.params.get("weight") == 7 else real(world, start, goal, method, *more, **keywords)

    monkeypatch.setattr(measuring, "find_route", faulty)
    text = "maps: [{generate: random, size: 400, density: 0}]\nqueries: [{start: [0, 0], goal: [399, 399]}]\ncross:\n"
    text += "  way: [{algorithm: jps, moves: 4}, {algorithm: dijkstra, time_limit: 1e-9}, {weight: 7}, {weight: 1}]\n"
    rows = {row["status"]: row for row in rows_of(text, tmp_path)}
    assert set(rows) == {"refused", "gave_up", "failed", "found"}
    assert "set moves to 8" in rows["refused"]["reason"]
    assert "ZeroDivisionError" in rows["failed"]["reason"]
    assert [status for status, row in rows.items() if row["stopped_by_clock"] == "true"] == ["gave_up"]


def test_a_run_that_waited_for_the_compiler_is_made_again(tmp_path, monkeypatch):
    real, calls = measuring.find_route, []
    rows_of(RANDOM + "seed: 1\nqueries: 2\n", tmp_path)

    def compiling(*arguments, **keywords):
        EXCUSED.compiling += 0 if calls else 1
        calls.append(arguments)
        return real(*arguments, **keywords)

    monkeypatch.setattr(measuring, "find_route", compiling)
    assert len(rows_of(RANDOM + "queries: 2\n", tmp_path)) == 2
    assert len(calls) == 3


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "@a;=2", 'say "x", 1', "007", "two\nlines"])
def test_a_name_stays_text(tmp_path, name):
    ws.save(ws.Map.from_array([[1, 1]], name=name), tmp_path / "named.yaml")
    (row,) = rows_of("maps: [named.yaml]\nqueries: 1\n", tmp_path)
    flat = name.replace("\n", " ")
    assert row["map"] == ("'" if name[0] in "=@" else "") + flat
    assert next(read_rows(tmp_path / "out" / "results.csv"))["map"] == flat


def test_flags_change_the_maps_the_seed_and_the_grid(tmp_path):
    (tmp_path / "mine.yaml").write_text(RANDOM + "cross: {size: [8, 9]}\n")
    flags = "--quick", "--map", "old-quarry", "--map", "old-quarry", "--map", "hedge-maze", "--seed", 4, "--grid", "hex"
    assert wayscope("study", tmp_path / "mine.yaml", "-o", tmp_path / "out", *flags).status == 0
    rows = rows_in(tmp_path)
    assert len({row["run"] for row in rows}) == len(rows) == 9
    assert {(row["map_source"], row["seed"], row["grid"]) for row in rows} == {
        ("old-quarry", "4", "hex"),
        ("hedge-maze", "4", "hex"),
    }
