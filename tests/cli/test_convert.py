"""Writing other formats, with `wayscope convert` and `wayscope.export`."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.tiled_maps import TILESET, layer, saved, tmx

W = math.inf
FORD = """
legend: {"~": {name: water, cost: 12.5}}
terrain: |
  ..#.
  .~3.
  ....
traps: [{at: [1, 2], period: 3, phase: 1}]
resources:
  fuel: {rate: 0.5, legend: {a: {amount: [1, 3], chance: 0.4}}, cells: ["....", "a...", "...."]}
agents:
  - {name: Red, start: [0, 0], goal: [3, 0]}
  - {name: Blue, start: [3, 2], goal: [0, 2]}
planner: wait
"""
GRIDS = [("square", None), ("iso", None), ("iso", "odd-r"), ("hex", "odd-r"), ("hex", "even-q")]


@pytest.fixture(autouse=True)
def ford(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ford.yaml").write_text(FORD)


@pytest.mark.parametrize(("grid", "layout"), GRIDS)
@pytest.mark.parametrize("extension", ["yaml", "csv", "tsv", "txt", "png", "map", "scen"])
def test_a_format_gives_back_what_it_holds_and_says_the_rest(extension, grid, layout):
    world = ws.load("ford.yaml", grid=grid, layout=layout)
    left_out = ws.export(world, f"out.{extension}")
    back = ws.load(f"out.{extension}")
    assert np.array_equal(back.costs == W, world.costs == W)
    assert np.array_equal(back.costs, world.costs) != ("the terrain costs" in left_out)
    assert (back.geometry == world.geometry) != (f"the {grid} grid" in left_out)
    assert (back.traps == world.traps) != ("1 trap" in left_out)
    assert (back.resources == world.resources) != ("1 resource" in left_out)
    assert [(one.start, one.goal) for one in back.agents[:1]] == [((0, 0), (3, 0))] * ("2 agents" not in left_out)


@pytest.mark.parametrize("extension", ["csv", "tsv", "txt"])
def test_any_text_grid_that_is_written_reads_back_with_no_flags(extension):
    chance = np.random.default_rng(5)
    grids = [[[1, 2, 3, 4], [2, 1, 1, 1], [3, 1, 1, 1], [4, 1, 1, 1]], [[12]] + [[1]] * 40, [[2.5, 1e-7, 1e30]]]
    for _ in range(80):
        grids.append(chance.choice(chance.choice([1, W, 2, 3, 12, 0.5], 2), chance.integers(1, 5, 2)).tolist())
    for costs in grids:
        assert ws.export(ws.Map.from_array(costs), f"out.{extension}") == []
        assert ws.load(f"out.{extension}").costs.tolist() == costs


def test_a_moving_ai_map_is_written_in_the_letters_that_all_solvers_agree_on():
    text = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
    Path("in.map").write_text(text)
    assert wayscope("convert", "in.map", "out.map", "--json").json["left_out"] == ["the names of terrains"]
    assert Path("out.map").read_text() == text.replace(".GS@\nOTW.", "...@\n@T@.")


def test_a_scenario_has_the_lengths_of_its_own_rules():
    ran = wayscope("convert", "ford.yaml", "ford.map.scen", "--grid", "hex", "--json")
    assert ran.json["files"] == ["ford.map.scen", "ford.map"]
    assert Path("ford.map.scen").read_text().splitlines() == [
        "version 1",
        f"1\tford.map\t4\t3\t0\t0\t3\t0\t{3 + math.sqrt(2):.8f}",
        "0\tford.map\t4\t3\t3\t2\t0\t2\t3.00000000",
    ]
    assert wayscope("check", "ford.map.scen").status == 0
    for flags, count in (([], 2), (["--agents", 1], 1)):
        wayscope("convert", "ford.map.scen", "back.yaml", "--force", *flags)
        assert len(ws.load("back.yaml").agents) == count
    assert "read from that file" in wayscope("convert", "ford.map.scen", "ford.map").refusal


def test_a_scenario_never_replaces_a_map():
    wayscope("convert", "ford.yaml", "out.map")
    assert wayscope("convert", "ford.yaml", "out.scen", "--json").json["files"] == ["out.scen"]
    Path("other.map").write_text("something else")
    assert "a different other.map" in wayscope("convert", "ford.yaml", "other.scen").refusal
    assert (Path("other.map").read_text(), Path("other.scen").exists()) == ("something else", False)


@pytest.mark.parametrize(("grid", "layout"), GRIDS)
def test_json_for_a_game(grid, layout):
    world = ws.load("ford.yaml", grid=grid, layout=layout)
    ws.export(world, "game.json")
    game = json.loads(Path("game.json").read_text(), parse_constant=pytest.fail)
    assert (game["width"], game["height"], game["grid"], game["layout"]) == (4, 3, grid, layout)
    assert game["costs"] == [[1, 1, None, 1], [1, 12.5, 3, 1], [1, 1, 1, 1]]
    assert game["traps"] == [{"at": [1, 2], "period": 3, "phase": 1, "active": 1}]
    (fuel,) = game["resources"]
    assert fuel["charges"][fuel["cells"][1][0]] == [{"amount": [1, 3], "chance": [0.4]}]
    assert [one["route"] for one in game["agents"]] == [one.path.tolist() for one in ws.run(world).agents]


def test_a_single_agent_gets_its_own_route_or_is_said_to_have_none():
    wayscope("convert", "ford.yaml", "game.json", "--agents", 1)
    assert (
        json.loads(Path("game.json").read_text())["agents"][0]["route"] == ws.solve(ws.load("ford.yaml")).path.tolist()
    )
    Path("shut.txt").write_text("S#G")
    assert "a route to the goal for 1 agent" in ws.export(ws.load("shut.txt"), "game.json")[0]
    assert json.loads(Path("game.json").read_text())["agents"][0]["route"] == []
    assert "only written, not read" in wayscope("solve", "game.json").refusal


def test_what_was_guessed_and_left_out_is_said():
    Path("in.csv").write_text("My level\nS,0,5,5\n1,1,G,1\n")
    out = wayscope("convert", "in.csv", "out.png").out
    assert all(words in out for words in ("Wrote out.png", "'My level'", "0 as a wall", "the terrain costs; 1 agent"))
    solved = wayscope("solve", "in.csv", "--json")
    assert (solved.json["cost"], "0 as a wall" in solved.err) == (3, True)
    assert wayscope("solve", "ford.yaml").err == ""


def test_refusals():
    assert "read from that file" in wayscope("convert", "ford.yaml", "./ford.yaml").refusal
    assert ".yaml or .yml" in wayscope("convert", "ford.yaml", "out.jpg").refusal
    assert "has 2 agents" in wayscope("convert", "ford.yaml", "out.csv", "--agents", 3).refusal
    assert Path("ford.yaml").read_text() == FORD
    with pytest.raises(ws.WayscopeError, match=r"wayscope convert.*wayscope\.export"):
        ws.save(ws.load("ford.yaml"), "out.csv")


@pytest.mark.parametrize("name", ["level.tmx", "level.yaml"])
def test_a_levels_tileset_and_picture_are_never_written_over(tmp_path, name):
    files = saved(tmp_path, TILESET, "land.json"), saved(tmp_path, b"pixels", "art/land.png")
    before = [file.read_bytes() for file in files]
    level = saved(tmp_path, tmx(layer("Collision", "1000 0000 0000"), tileset='<tileset source="land.json"/>'))
    ws.save(ws.load(level), "level.yaml")
    for file in files:
        assert "choose another name" in wayscope("convert", name, file).refusal
        with pytest.raises(ws.WayscopeError, match="choose another name"):
            ws.export(ws.load(name), file)
    assert "choose another name" in wayscope("render", name, "-o", files[1]).refusal
    assert [file.read_bytes() for file in files] == before


def test_render_says_when_artwork_is_missing(tmp_path):
    ws.save(ws.load(saved(tmp_path, tmx(layer("Collision", "1000 0000 0000")))), "level.yaml")
    ran = wayscope("render", "level.yaml", "-o", "out.png")
    assert (ran.status, ran.err.count("land.png")) == (0, 1)
