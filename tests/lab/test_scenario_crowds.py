"""A scenario's rows have 4 moves as a crowd and 8 as single searches, and every report says which."""

import json
import math
from html import unescape

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.studies import rows_in, rows_of, study_of
from wayscope.lab.run.schedule import schedule_of
from wayscope.ui.workspaces.lab.opening import map_of

DIAGONALLY = pytest.approx(2 * math.sqrt(2))
CROWD = "{maps: [open.map], queries: 1, settings: {planner: cbs, agents: 1}}"


@pytest.fixture(autouse=True)
def benchmark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "open.map").write_text("type octile\nheight 3\nwidth 3\nmap\n...\n...\n...\n")
    (tmp_path / "open.map.scen").write_text("version 1\n0\topen.map\t3\t3\t0\t0\t2\t2\t2.82842712\n")


def say(command):
    ran = wayscope(*command.split())
    assert ran.status == 0, ran
    return ran.out


@pytest.mark.parametrize(
    "command",
    [
        "run open.map.scen",
        "run open.map --scen open.map.scen",
        "run open.map.scen --grid iso",
        "render open.map.scen --view agents -o a.png",
        "render open.map --scen open.map.scen -o a.png",
    ],
)
def test_a_crowd_has_4_moves_unless_the_flag_says_otherwise(command):
    assert json.loads(say(f"{command} --json"))["sum_of_costs"] == 4
    assert json.loads(say(f"{command} --moves 8 --json"))["sum_of_costs"] == DIAGONALLY


@pytest.mark.parametrize(("flags", "cost"), [("", 4), ("--agents 1", 4), ("--moves 8", DIAGONALLY), ("--grid hex", 3)])
def test_converting_a_scenario_first_changes_nothing(flags, cost):
    say(f"convert open.map.scen crowd.yaml {flags}")
    for command in ("run crowd.yaml", f"run open.map.scen {flags}"):
        assert json.loads(say(f"{command} --json"))["sum_of_costs"] == cost


def test_a_map_that_names_its_moves_keeps_them(tmp_path):
    say("convert open.map eight.yaml --moves 8")
    assert json.loads(say("run eight.yaml --scen open.map.scen --json"))["sum_of_costs"] == DIAGONALLY
    (row,) = rows_of(CROWD.replace("open.map", "{file: eight.yaml, scenario: open.map.scen}"), tmp_path)
    assert (float(row["sum_of_costs"]), row["moves"]) == (DIAGONALLY, "8")


def test_single_searches_keep_the_benchmarks_8_moves(tmp_path):
    assert json.loads(say("solve open.map.scen --json"))["cost"] == DIAGONALLY
    assert json.loads(say("check open.map --json"))["mismatches"] == []
    assert ws.solve(ws.load("open.map.scen")).cost == DIAGONALLY
    for settings in ("{}", "{racers: [astar, dijkstra]}"):
        rows = rows_of(f"{{maps: [open.map], settings: {settings}}}", tmp_path)
        assert [(float(row["cost"]), row["moves"]) for row in rows] == [(DIAGONALLY, "8")] * len(rows)


@pytest.mark.parametrize(
    ("old", "new", "cost", "moves"),
    [
        ("", "", 4, 4),
        ("open.map", "open.map.scen", 4, 4),
        ("queries: 1", "queries: own", 4, 4),  # the map has no agents, so they are the scenario's
        ("queries: 1", "queries: [{start: [0, 0], goal: [2, 2]}]", DIAGONALLY, 8),  # these are not its rows
        ("agents: 1", "agents: 1, moves: 8", DIAGONALLY, 8),
        ("agents: 1", "agents: 1, grid: hex", 3, 6),
    ],
)
def test_a_study_and_the_lab_agree_with_run(tmp_path, old, new, cost, moves):
    text = CROWD.replace(old, new)
    (row,) = rows_of(text, tmp_path)
    assert (float(row["sum_of_costs"]), int(row["moves"])) == (cost, moves)
    study = study_of(text, tmp_path)
    (run,) = schedule_of(study)
    assert ws.run(map_of(study, run)).sum_of_costs == cost


def test_run_states_the_rules_of_movement(tmp_path):
    assert "3 x 3 square, 4 neighbours" in say("run open.map.scen")
    four = {"grid": "square", "layout": None, "moves": 4, "corners": None, "diagonal": None}
    assert json.loads(say("run open.map.scen --json"))["movement"] == four
    say("convert open.map.scen crowd.yaml --moves 8 --corners one")
    with (tmp_path / "crowd.yaml").open("a") as file:
        file.write("diagonal: 1.5\n")
    assert "8 neighbours, may cut one corner, diagonals cost 1.5" in " ".join(
        say("run crowd.yaml -o plan.json").split()
    )
    eight = four | {"moves": 8, "corners": "one", "diagonal": 1.5}
    assert json.loads((tmp_path / "plan.json").read_text())["movement"] == eight


def test_a_study_states_the_rules_of_each_map(tmp_path):
    maps = "open.map, {generate: caves, size: 12}, {generate: maze, size: 9, grid: hex}"
    study_of(CROWD.replace("open.map", maps), tmp_path)
    say("study mine.yaml -o out")
    rules = [[row[name] for name in ("grid", "layout", "moves", "corners", "diagonal")] for row in rows_in(tmp_path)]
    assert rules == [
        ["square", "", "4", "", ""],
        ["square", "", "8", "never", "1.414213562"],
        ["hex", "odd-r", "6", "", ""],
    ]
    report = unescape((tmp_path / "out" / "report.html").read_text(encoding="utf-8")).replace("'", "")
    assert "Square grid, 4 neighbours, on open. " in report
    assert "Square grid, 8 neighbours, no corner cutting, diagonals cost √2, on Caves. " in report
    assert "Hex grid, 6 neighbours, odd-r, on Maze" in report
