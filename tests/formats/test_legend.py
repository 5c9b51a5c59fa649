"""What a file's values mean: the user's legend, the conventions, and the grids that are ambiguous."""

import json
import math
import random
import re
import shlex

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.tiled_maps import walls_of
from wayscope.formats.legend.applying import AmbiguousError
from wayscope.formats.loading import open_map

W = math.inf
CODES = "1,1,1,1,1,1,1\n2,0,1,0,0,0,3\n1,0,1,0,1,1,1\n1,0,1,0,0,0,1\n1,0,1,1,1,0,1\n1,0,0,0,0,0,1\n1,1,1,1,1,1,1\n"
ROS = "image: room.pgm\nresolution: 0.05\nnegate: 0\noccupied_thresh: {}\nfree_thresh: {}\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="grid.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


def test_codes_are_refused_until_the_legend_says_what_they_mean(saved):
    file, legend = saved(CODES), "0=ground,1=wall,2=start,3=goal"
    assert f"--legend {legend}" in wayscope("solve", file, "--from", "0,1", "--to", "6,1").refusal
    ran = wayscope("solve", file, "--legend", legend, "--json")
    assert (ran.json["cost"], ran.err) == (18, "")
    assert (
        wayscope("solve", file, "--wall", 1, "--legend", "2=start", "--legend", "3=goal", "--json").json["cost"] == 18
    )


@pytest.mark.parametrize(
    "legend",
    [
        {0: "ground", 1: "wall", 7: 2.5},
        {np.int64(0): 1, 1.0: W, "7.0": "2.5"},
        {False: "Ground", True: "WALL", "*": 2.5},
        " 1 = wall , 7=2.5",
        ["0=ground,7=2.5", "*=wall"],
    ],
)
def test_each_way_to_give_a_legend(saved, legend):
    opened = open_map(saved("0,1,7\n7,0,1"), legend=legend)
    assert opened.world.costs.tolist() == [[1, W, 2.5], [2.5, 1, W]]
    assert ws.load(opened.path, legend=legend) == opened.world
    assert open_map(opened.path, **json.loads(json.dumps(opened.keywords))).world == opened.world


@pytest.mark.parametrize(
    ("text", "legend", "costs"),
    [
        ("XOOX\nXXOX", "X=wall,O=ground", [[W, 1, 1, W], [W, W, 1, W]]),
        ("XOOX\nXXXX", "X=wall,*=3", [[W, 3, 3, W], [W, W, W, W]]),
        ("XXXXX\nX   X", "X=wall", [[W] * 5, [W, 1, 1, 1, W]]),
        ("grass,water,rock\nrock,Grass,water", "rock=wall,water=5,*=ground", [[1, 5, W], [W, 1, 5]]),
        ("a,b,c\nc,a,b\nb,c,a", "*=2", [[2] * 3] * 3),
        ("A,B,C\n1,x,2\n2,1,1", "x=wall", [[1, W, 2], [2, 1, 1]]),
        ("1,,2\n3,1,", "blank=wall", [[1, W, 2], [3, 1, W]]),
        ("1,NaN\n-9999,2", "nan=wall,-9999=4", [[1, W], [4, 2]]),
        ("*.=\n..*", "asterisk=wall,==2", [[W, 1, 2], [1, 1, W]]),
        ("gG.\n#.g", "g=2,#=9", [[2, 1, 1], [9, 1, 2]]),
        ("0,100\n0,0", "100=wall", [[1, W], [1, 1]]),
        ("0,1\n1,1", "0=ground", [[1, W], [W, W]]),
        ("0,1\n1,1", "1=ground", [[W, 1], [1, 1]]),
        ("0,0\n0,0", "1=wall", [[1, 1], [1, 1]]),
        ("57,-1\n-1,12", "-1=ground,*=wall", [[W, 1], [1, W]]),
    ],
)
def test_any_value_can_be_given_a_meaning(saved, text, legend, costs):
    assert ws.load(saved(text), legend=legend).costs.tolist() == costs


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"legend": "1=wall,1.0=ground"}, "names the value '1' twice: give it one meaning"),
        ({"legend": {1: "wall", "1": "wall"}}, "names the value '1' twice"),
        ({"legend": "1=ground", "wall": 1}, "names the value '1' twice"),
        (
            {"legend": "1=rock"},
            "unknown meaning 'rock' for '1' in the legend: use wall, ground, start, goal, or a cost",
        ),
        ({"legend": {1: 0}}, "unknown meaning 0"),
        ({"legend": {1: None}}, "unknown meaning None"),
        (
            {"legend": "1=wall,7=goal"},
            "names '7', and no cell has that value: leave it out, or use '0', '1', '2' or '3'",
        ),
        ({"wall": "x"}, "names 'x', and no cell has that value"),
        ({"legend": "1:wall"}, "written VALUE=MEANING"),
        ({"legend": ""}, "written VALUE=MEANING"),
        ({"legend": 1}, "a legend is text"),
        ({"legend": {(0, 1): "wall"}}, "a symbol or a number"),
        ({"legend": "0=start,1=wall"}, r"line 2, column 4: a grid has one start, and the cells \(1, 1\) and \(3, 1\)"),
        ({"legend": "2=start,3=goal"}, "ambiguous"),
    ],
)
def test_a_faulty_legend_gets_one_message(saved, keywords, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.load(saved(CODES), **keywords)


def test_cells_of_asterisks_are_not_confused_with_all_others(saved):
    with pytest.raises(ws.WayscopeError, match="--legend asterisk=wall"):
        ws.load(saved("*..\n..*"), legend="*=wall")


@pytest.mark.parametrize(("flag", "value"), [("legend", "1=wall"), ("wall", "1")])
def test_other_formats_refuse_a_legend_by_name(flag, value):
    refusal = wayscope("solve", "corridor", f"--{flag}", value).refusal
    assert re.search(f"'{flag}' is for .* or a text or CSV grid, and this is a Wayscope map", refusal)


@pytest.mark.parametrize(
    ("text", "convention", "walls"),
    [
        ("1S1\n..G", "1 alone as a wall", "#.# ..."),
        ("1.2\n..1", "Wayscope's symbols and costs", "... ..."),
        ("1.#\n..1", "Wayscope's symbols and costs", "..# ..."),
        ("1,1\n1,1", "Wayscope's symbols and costs", ".. .."),
        ("1,1\n2,3", "Wayscope's symbols and costs", ".. .."),
        ("1,0,2\n1,2,1", "costs, with 0 as a wall", ".#. ..."),
        ("#,,#\n,#,", "walls drawn on an empty sheet", "#.# .#."),
    ],
)
def test_the_convention_that_is_taken_is_named(saved, text, convention, walls):
    opened = open_map(saved(text))
    assert walls_of(opened.world) == walls
    assert f"“{convention}”" in " ".join(opened.notes)


def test_ones_among_dots_are_walls(saved):
    file = saved("1111111\n1S1...1\n1.1.1.1\n1...1G1\n1111111\n", "maze.txt")
    assert wayscope("solve", file, "--json").json["cost"] == 10


@pytest.mark.parametrize(
    "text", ["0,1\n1,0", "0,0\n0,0", "1,0,9\n0,0,1", CODES, "0,0,0\n2,0,3", "S,0,1\n1,0,5", "-1,5\n5,5", "-1,0\n100,0"]
)
def test_each_reading_of_an_ambiguous_grid_can_be_pasted(saved, tmp_path, text):
    refusal = wayscope("convert", saved(text), tmp_path / "out.yaml").refusal
    flags = re.findall(r'--legend (?:"[^"]*"|\S*[^\s,])', refusal)
    maps = set()
    for place, flag in enumerate(flags):
        assert wayscope("convert", saved(text), tmp_path / f"{place}.csv", *shlex.split(flag)).status == 0
        world = ws.load(saved(text), legend=shlex.split(flag)[1])
        maps.add((world.costs.tobytes(), len(world.agents)))
    assert len(maps) > 1


@pytest.mark.slow
def test_every_reading_that_is_offered_settles_the_grid(saved):
    chance, asked = random.Random(5), 0
    for _ in range(300):
        cells = chance.choices(chance.sample(["0", "0", "1", "1", "-1", ".", "#", "7"], 3), k=12)
        for lone in chance.sample(["2", "3", "S", "G"], chance.randrange(4)):
            cells[chance.randrange(12)] = lone
        file = saved("\n".join(",".join(cells[row : row + 2]) for row in range(0, 12, 2)))
        try:
            open_map(file)
        except AmbiguousError as error:
            asked += 1
            for reading in error.readings:
                assert open_map(file, legend=reading).world.costs.size == 12
        except ws.WayscopeError as error:
            assert "0 is not a cost" in str(error)
    assert asked > 100


@pytest.mark.parametrize(
    "text",
    [
        '  cell  ,E,W,N,S\n"(1, 1)",1,0,0,0\n"(2, 1)",1,0,0,0\n"(1, 2)",1,1,0,0\n',
        "(0, 0),1\n(0, 1),0\n(1, 0),1",
        ',cell,wall\n0,"[0, 0]",1\n1,"[0, 1]",0',
        "x,y,E,W,N,S\n1,1,1,0,0,0\n2,1,1,0,0,0",
        "Row;Col;Cost\n0;0;1\n0;1;2",
    ],
)
def test_a_list_of_cells_is_refused_whatever_the_legend(saved, text):
    assert "list of cells" in wayscope("solve", saved(text), "--wall", 0).refusal


@pytest.mark.parametrize(
    ("text", "size"), [("3,2\n.,3\n3,2\n.,2\n", (2, 4)), ("2 2\n. #\n# .", (2, 3)), ("2 3\n..#\n#..", (3, 2))]
)
def test_a_first_line_like_the_rows_is_a_row(saved, text, size):
    world = ws.load(saved(text))
    assert (world.width, world.height) == size


@pytest.mark.parametrize("thresholds", [(0.65, 0.25), (0.65, 0.196), (0.1, 0.05), (0.99, 0.9)])
def test_ros_grey_is_unknown_whatever_the_thresholds(saved, thresholds):
    saved(b"P5\n3 1\n255\n" + bytes([0, 205, 254]), "room.pgm")
    file = saved(ROS.format(*thresholds), "room.yaml")
    world = ws.load(file)
    assert (world.costs.tolist(), world.legend.terrain(world.kinds[0, 1]).name) == ([[W, W, 1]], "unknown")
    assert ws.load(file, legend="unknown=ground").costs.tolist() == [[W, 1, 1]]
    assert ws.load(file, legend={"unknown": 5, "occupied": 9}).costs.tolist() == [[9, 5, 1]]


def test_a_ros_legend_may_name_unknown_cells_that_a_map_lacks(saved):
    saved(b"P5\n2 1\n255\n" + bytes([0, 254]), "room.pgm")
    file = saved(ROS.format(0.65, 0.25), "room.yaml")
    assert ws.load(file, legend="unknown=ground").costs.tolist() == [[W, 1]]
    with pytest.raises(ws.WayscopeError, match="use 'free', 'occupied' or 'unknown'"):
        ws.load(file, legend="205=ground")
