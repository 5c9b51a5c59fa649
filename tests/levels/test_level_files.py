"""Levels in files and on the command line."""

import json

import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.levels import FEATURES, random_level
from wayscope.formats.loading import map_from_text, map_to_text

pytestmark = pytest.mark.usefixtures("interpreted")

YARD = "terrain: |\n  ....\n  ..#.\n"


def test_a_level_comes_back_the_same():
    for seed in range(16):
        board, world = random_level(seed, FEATURES)
        world = world.with_agent("Tank", *list(board.neighbours)[:2], size=2, climb=9, drop=9)
        assert map_from_text(map_to_text(world)) == world
    assert map_from_text(map_to_text(ws.load("tactics"))).agents[0].goals == ((14, 1), (1, 10))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("heights: |\n  0000\n", 4, "a row for each of the terrain's 2"),
        ("heights: |\n  0000\n  000\n", 6, "3 cells long, and the map is 4 wide"),
        ("climb: -1", 4, "climb must be a whole number"),
        ("fences:\n  - [[0, 0], [1, 0]]\n  - [[0, 0], [1, 1]]", 6, "share an edge"),
        ("fences: [[0, 0], [1, 0]]", 4, "must be two cells"),
        ("fences: [[[0, 0], [1, 0]]]\none_way: [[[1, 0], [0, 0]]]", 5, "given already, on line 4"),
        ("one_way: [[[3, 0], [4, 0]]]", 4, "off the map"),
        ("portals:\n  - from: [0, 0]\n    to: [2, 1]", 6, "is in a wall"),
        ("portals:\n  - {from: [0, 0], to: [3, 1], cost: 0}", 5, "a portal's cost"),
        ("agents:\n  - start: [0, 0]\n    goal: [1, 0]\n    size: 2", 6, "would cover the wall at .2, 1."),
        ("agents:\n  - {start: [0, 0], goal: [0, 0], size: 0}", 5, "size must be"),
        ("agents:\n  - {start: [0, 0], goal: [[1, 0], [2, 1]]}", 5, "is in a wall"),
    ],
)
def test_bad_input_is_named_with_its_line(text, line, words):
    with pytest.raises(ws.WayscopeError, match=f"line {line}.*{words}"):
        map_from_text(YARD + text)


def test_a_grid_that_lacks_a_fences_edge_is_refused(tmp_path):
    (tmp_path / "a.yaml").write_text(YARD + "grid: hex\nfences: [[[1, 0], [0, 1]]]")
    with pytest.raises(ws.WayscopeError, match="share an edge, and on this square grid they do not"):
        ws.load(tmp_path / "a.yaml", grid="square")


def test_an_export_holds_the_level_or_says_that_it_does_not(tmp_path):
    board, world = random_level(0, FEATURES)
    world = world.with_agent("Tank", *list(board.neighbours)[:2], size=2)
    for name in ("a.map", "a.txt", "a.png", "a.csv"):
        assert {"the heights", "6 fences", "6 one-way edges", "4 portals"} <= set(ws.export(world, tmp_path / name))
    assert {"the heights", "4 portals"} <= set(ws.export(world, tmp_path / "a.tmj"))
    assert ws.load(tmp_path / "a.tmj").level.fences == world.level.fences
    assert ws.export(world, tmp_path / "a.json") in ([], ["the names of terrains"])
    game = json.loads((tmp_path / "a.json").read_text())
    assert (game["heights"], game["agents"][0]["size"]) == (world.heights.tolist(), 2)
    assert [len(game[key]) for key in ("fences", "one_way", "portals")] == [6, 6, 4]


def test_the_command_takes_several_goals_and_the_closest_cell(tmp_path):
    (file := tmp_path / "yard.yaml").write_text(YARD)
    ran = wayscope("solve", file, "--from", "0,1", "--to", "3,1", "--to", "0,0", "--json")
    assert (ran.status, ran.json["path"]) == (0, [[0, 1], [0, 0]])
    ran = wayscope("solve", file, "--from", "0,1", "--to", "2,1", "--closest", "--json")
    assert (ran.status, ran.json["status"], ran.json["path"]) == (1, "partial", [[0, 1], [1, 1]])


def test_a_comment_stays_with_its_edge(tmp_path):
    edges = "one_way:\n  - [[2, 0], [3, 0]]  # far\n  - [[0, 0], [1, 0]]  # near\n"
    ws.save(map_from_text(YARD + edges), tmp_path / "yard.yaml")
    assert (tmp_path / "yard.yaml").read_text().endswith("[1, 0]]  # near\n  - [[2, 0], [3, 0]]  # far\n")


@pytest.mark.parametrize("layout", ["odd-r", "even-r", "odd-q", "even-q"])
@pytest.mark.parametrize("is_upright", [False, True])
def test_a_fence_stays_closed_on_hexes_and_comes_back_as_it_was(tmp_path, layout, is_upright):
    def turned(x, y):
        return [y, x] if is_upright else [x, y]

    rows = ["".join("#" if turned(x, y) == [0, 2] else "." for x in range(6)) for y in range(6)]
    fences = [[turned(x, 2), turned(x, 3)] for x in range(1, 6)]  # from the wall to the far side
    (tmp_path / "a.yaml").write_text(json.dumps({"wayscope": 2, "terrain": "\n".join(rows), "fences": fences}))
    hexes = ws.load(tmp_path / "a.yaml", grid="hex", layout=layout)
    assert [ws.solve(hexes, turned(3, 0), turned(3, y)).status for y in (2, 3)] == ["found", "no_path"]
    ws.save(hexes, tmp_path / "b.yaml")
    assert ws.load(tmp_path / "b.yaml", grid="square").level == ws.load(tmp_path / "a.yaml").level
