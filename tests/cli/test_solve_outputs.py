"""`wayscope solve --steps` and `--trace`."""

import csv
import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import board_of
from tests.support.commands import wayscope
from tests.support.reference import astar_order, least_costs

START, GOAL = (0, 3), (7, 2)
SOLVE = ("solve", "field.yaml", "--from", "0,3", "--to", "7,2")
SHAPES = [("square", None), ("iso", None), ("iso", "odd-r"), ("hex", "odd-r"), ("hex", "even-q")]
PRIMITIVES = {"rect", "circle", "polygon", "path"}


def field(grid="square", layout=None, walled_off=False):
    costs = np.ones((6, 8))
    costs[2:4, 4], costs[3:5, 1:3] = np.inf, 3
    costs[:, 4] = np.inf if walled_off else costs[:, 4]
    world = ws.Map.from_array(costs, grid, layout=layout)
    ws.save(world, "field.yaml")
    return world


def rows():
    with Path("out.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def cells_in(text):
    return [(int(x), int(y)) for x, y in re.findall(r"\((\d+), (\d+)\)", text)]


@pytest.mark.parametrize(("grid", "layout"), SHAPES)
def test_the_steps_are_those_of_a_textbook(grid, layout):
    board = board_of(field(grid, layout))
    ran, table = wayscope(*SOLVE, "--steps", "out.csv", "--json"), rows()
    order, least, waiting = astar_order(board, START, GOAL, "lifo", 1), least_costs(board, START), {START}
    assert [(int(row["x"]), int(row["y"])) for row in table] == order
    assert ran.json["expanded"] == len(table)
    assert ran.json["generated"] == 1 + sum(len(cells_in(row["opened"])) for row in table)
    assert [cells_in(row["open_list"])[0] for row in table[:-1]] == order[1:]
    for row, cell in zip(table, order, strict=True):
        g, h = least[cell], board.open_ground_cost(cell, GOAL)
        assert [float(row[name]) for name in "ghf"] == pytest.approx([g, h, g + h], abs=1e-4)
        assert set(cells_in(row["improved"])) <= waiting
        waiting = waiting - {cell} | set(cells_in(row["opened"]))
        assert (set(cells_in(row["open_list"])), int(row["open_count"])) == (waiting, len(waiting))
        assert all(re.fullmatch(r"[\d.]*|\(\d+, \d+\) f=.*", text) for text in row.values())


def test_with_no_route_the_open_list_runs_dry():
    field(walled_off=True)
    assert wayscope(*SOLVE, "--steps", "out.csv", "--trace", "out.trace.json").status == 1
    assert (len(rows()), rows()[-1]["open_list"]) == (24, "")
    assert json.loads(Path("out.trace.json").read_text())["events"][-1]["status"] == "no_path"


def test_a_long_table_is_cut_and_says_so(monkeypatch, caplog):
    field()
    wayscope(*SOLVE, "--steps", "out.csv")
    whole = rows()
    monkeypatch.setattr("wayscope.explain.steps_table.MOST_ROWS", 5)
    wayscope(*SOLVE, "--steps", "out.csv")
    assert "only the first 5 expansions" in caplog.text
    assert rows() == whole[:5]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--steps", "grid.csv"), "would write over the map"),
        (("--steps", "out.txt"), "ends in .csv"),
        (("--steps", "out.csv", "--trace", "nowhere/out.trace.json"), "its folder does not exist"),
    ],
)
def test_a_bad_name_is_refused_before_the_search(folder, flags, words):
    Path("grid.csv").write_text("0,1\n0,0\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = wayscope("solve", "grid.csv", "--from", "0,0", "--to", "1,0", "--wall", "1", *flags)
    assert ran.status == 2
    assert words in ran.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(("grid", "layout"), SHAPES)
def test_the_trace_follows_posthocs_rules_and_draws_neighbours_side_by_side(grid, layout):
    board = board_of(field(grid, layout))
    ran = wayscope(*SOLVE, "--trace", "out.trace.json", "--json")
    trace, seen = json.loads(Path("out.trace.json").read_text()), {}
    assert trace["version"] == "1.4.0"
    assert {shape["$"] for view in trace["views"].values() for shape in view} <= PRIMITIVES | set(trace["views"])
    expanded = [(event["x"], event["y"]) for event in trace["events"] if event["type"] == "expanding"]
    assert expanded == astar_order(board, START, GOAL, "lifo", 1)
    for event in trace["events"]:
        if (parent := event.get("pId")) is not None:
            assert 0.99 < math.dist(seen[parent], (event["cx"], event["cy"])) < (1.01 if grid == "hex" else 2.01)
        seen[event["id"]] = event["cx"], event["cy"]
    drawn = [(point["x"], point["y"]) for point in trace["views"]["main"][-1]["points"]]
    assert drawn == [seen[8 * y + x] for x, y in ran.json["path"]]
    assert sum(shape.get("width") or shape["$for"]["$to"] for shape in trace["views"]["map"]) == 6 * 8
