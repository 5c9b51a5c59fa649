"""One small file for each family that people have, with its answer; and the same files as others save them."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.tiled_maps import walls_of
from wayscope.formats.legend.applying import AmbiguousError
from wayscope.formats.loading import open_map

FAMILIES = Path(__file__).parent / "samples" / "families"
LDTK = Path(__file__).resolve().parents[3] / "shared" / "data" / "ldtk"
ENDS = "--from 1,1 --to 5,3"
MAZE = "####### #.#...# #.#.#.# #...#.# #######"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="maze.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def npy_of(array, **keywords):
    np.save(file := io.BytesIO(), array, **keywords)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "arguments", "cost"),
    [
        ("pacman.lay", "", 10),
        ("letters.txt", "", 10),
        ("lines.txt", "--from 0,0 --to 2,0", 4),
        ("tile-ids.csv", f"{ENDS} --legend=-1=ground,*=wall", 10),
        ("braces.csv", f"{ENDS} --wall 1", 10),
        ("grid.npy", f"{ENDS} --wall 1", 10),
        ("project.ldtk", ENDS, 10),
        ("white-walls.png", f"{ENDS} --legend light=wall,dark=ground", 10),
        ("white-walls.png", f"{ENDS} --wall light", 10),
        ("margin.png", "--from 12,8 --to 12,40 --legend margin=wall", 109.8),
        ("beyond.yaml", "--from 0,0 --to 6,0 --legend unknown=ground", 6),
        ("stations.map", "--from 0,2 --to 4,0 --moves 4", 6),
        ("one-way.tmx", "--from 0,0 --to 4,0 --moves 4", 6),
        ("one-way.tmx", "--from 4,0 --to 0,0 --moves 4", 4),
    ],
)
def test_each_family_gives_its_cost(name, arguments, cost):
    assert wayscope("solve", FAMILIES / name, *arguments.split(), "--json").json["cost"] == pytest.approx(
        cost, abs=0.01
    )


@pytest.mark.parametrize(
    ("name", "walls"),
    [
        ("zero.yaml", ".#."),
        ("tiled/class-defaults/level.tmx", "#.#."),
        ("tiled/shapes-on-tile-object.tmx", "#.#."),
        ("tiled/class-member.tmx", "#."),
        ("tiled/same-name/level.tmx", ".#."),
        ("tiled/scaled-offset.tmx", "..##. ..##."),
        ("tiled/oblique.tmx", ".."),
    ],
)
def test_each_family_gives_its_walls(name, walls):
    world = ws.load(FAMILIES / name)
    assert (walls_of(world), world.grid) == (walls, "square")


def test_the_other_answers(tmp_path):
    assert ws.load(FAMILIES / "tiled/hex-odd-side.tmx").agents[0].goal == (1, 40)
    assert "layer:Fence" in " ".join(open_map(FAMILIES / "fence-layer.tmx").notes)
    assert "ambiguous" in wayscope("solve", FAMILIES / "tile-ids.csv").refusal
    assert "an instance of libMultiRobotPlanning" in wayscope("run", FAMILIES / "mrp-instance.yaml").refusal
    ws.export(ws.load(FAMILIES / "own-letters.yaml"), tmp_path / "a.map")
    assert (tmp_path / "a.map").read_text().split()[-2:] == [".@.", "..."]


@pytest.mark.parametrize(
    ("name", "keywords"),
    [("pacman.lay", {}), ("letters.txt", {}), ("lines.txt", {}), ("braces.csv", {"wall": 1}), ("stations.map", {})],
)
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").rstrip().encode("utf-16"),
        lambda text: f"Café maze, no. 2\n\n{text}".encode("cp1252"),
        lambda text: f"Maze:\n{text}".encode(),
        lambda text: ("\n\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: f"```\n{text}```\n".encode(),
    ],
)
def test_a_text_form_reads_the_same_however_it_is_saved(saved, name, keywords, change):
    file = saved(change((FAMILIES / name).read_text()), name)
    assert ws.load(file, **keywords) == ws.load(FAMILIES / name, **keywords)


@pytest.mark.parametrize(("start", "goal"), ["SE", "AB", "SF", "SG"])
@pytest.mark.parametrize("floor", " .")
def test_the_letters_for_a_start_and_a_goal(saved, start, goal, floor):
    text = (FAMILIES / "letters.txt").read_text().translate(str.maketrans("SE ", start + goal + floor))
    world = ws.load(saved(text))
    assert (walls_of(world), world.agents[0].start, world.agents[0].goal) == (MAZE, (1, 1), (5, 3))


def test_infinity_as_python_writes_it(saved):
    assert walls_of(ws.load(saved("g = [[1, float('inf'), 1],\n [1, 2, math.inf]]"))) == ".#. ..#"


def test_a_row_of_spaces_is_floor(saved):
    assert walls_of(ws.load(saved('maze = """\n#####\n#A#B#\n# # #\n     \n"""\n'))) == "##### #.#.# #.#.# ....."


def test_pacman_among_food_and_ghosts_has_no_goal(saved):
    opened = open_map(saved("%%%%%%\n%P.oG%\n%.% 1%\n%%%%%%", "small.lay"))
    assert (walls_of(opened.world), opened.world.agents) == ("###### #....# #.#..# ######", ())
    assert opened.world.cost_range == (1, 1)


@pytest.mark.usefixtures("compiled_with_all")
def test_a_micromouse_goes_to_the_nearest_of_its_goals(saved):
    world = ws.load(saved("o---o---o---o\n| G   G |   |\no   o---o   o\n|         S |\no---o---o---o\n"))
    assert (world.moves, world.agents[0].goals, ws.solve(world).cost) == (4, ((0, 0), (1, 0)), 3)
    assert world.level.fences == [((1, 0), (1, 1)), ((1, 0), (2, 0))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("+--+--+\n|   | |\n+--+--+", "line 2, column 5: this | is not below a post"),
        ("+--+--+\n|  |  |\n+--+--+\n|  |  |", "cut short"),
        ("+--+--+\n|  |  |\n+- +--+\n|  |  |\n+--+--+", "line 3, column 2: this line must reach"),
        ("+--+--+\n|  | ?|\n+--+--+", r"line 2, column 5: '\?' is not a cell"),
        ("[[1, 2],\n [1]]", "line 2: this row is 1 cell long"),
        ("[[[1, 2], [3, 4]],\n [[1, 2], [3, 4]]]", "more than two dimensions"),
        ("[[1, 2],\n [3, 4],\n", "line 2: expected another row"),
        ("[[1, 2],\n [3, 1e999]]", "line 2: a cost must be"),
        ("[(0, 0), (1, 2), (3, 4)]", "list of cells"),
        ("g = [[1, cost(2), 1],\n [1, 2, 3]]", "line 1: the first row must hold only plain values"),
        ("[[1 2 ... 3]\n ...\n [1 2 ... 3]]", "leaves cells out"),
        ("+--+\n|  |\n+--+\n\n+--+\n|  |\n+--+", "line 5: a second maze"),
    ],
)
def test_a_faulty_drawing_or_array_is_refused_at_its_place(saved, text, message):
    with pytest.raises(ws.WayscopeError, match=message.replace("|", r"\|")):
        ws.load(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "[[0,1,0],[0,0,1]]",
        json.dumps([[0, 1, 0], [0, 0, 1]], indent=2),
        "[[false, true, false], [false, false, true]]",
        "maze = [\n    [0, 1, 0],  # top (north)\n    [0, 0, 1],\n]\nstart = (0, 0)\n",
        "int maze[2][3] = {\n  {0, 1, 0}, // row [0]\n  {0, 0, 1}\n};",
        "int[][] maze = new int[][] {{0, 1, 0}, {0, 0, 1}};",
        "maze = np.array([[0, 1, 0],\n [0, 0, 1]], dtype=int)",
        repr(np.array([[0, 1, 0], [0, 0, 1.0]])),
        str(np.array([[0, 1, 0], [0, 0, 1]])),
        "((0, 1, 0), (0, 0, 1))",
        "# 0: free, 1: wall\nmaze = [[0, 1, 0],\n [0, 0, 1]]",
        "const map = [\n 0,1,0, // top\n 0,0,1\n];",
        "let maze = vec![vec![0, 1, 0], vec![0, 0, 1]];",
        "tensor([[0., 1., 0.],\n [0., 0., 1.]])",
        "maze = {\n {0,1,0}, -- top\n {0,0,1}\n}",
        '{"grid": [[0, 1, 0], [0, 0, 1]]}',
        '[["010"], ["001"]]',
        'level = [\n  "010",\n  // "111",\n  "001",\n]',
        "[['0', '1', '0'], ['0', '0', '1']]",
        'level = [\n  "010",\n  "001",\n]',
    ],
)
@pytest.mark.parametrize("name", ["rows.json", "rows.py"])
def test_rows_in_brackets(saved, text, name):
    assert walls_of(ws.load(saved(text, name), wall=1)) == ".#. ..#"


@pytest.mark.parametrize("kind", [bool, np.uint8, ">i4", np.float32, "U1"])
@pytest.mark.parametrize("order", "CF")
def test_an_array_of_any_type(saved, kind, order):
    file = saved(npy_of(np.array([[0, 1, 0], [0, 0, 1]]).astype(kind, order=order)), "a.npy")
    assert walls_of(ws.load(file, wall=1)) == ".#. ..#"
    with pytest.raises(AmbiguousError):
        ws.load(file)


def test_an_array_of_costs(saved):
    file = saved(npy_of(np.array([[0.1, np.inf], [2, np.nan]], np.float32)), "a.npy")
    assert ws.load(file, wall="nan").costs.tolist() == [[0.1, np.inf], [2, np.inf]]
    with pytest.raises(ws.WayscopeError, match=r"cell \(1, 1\): 'nan' is not a cell"):
        ws.load(file)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy_of(np.array([[1, None]]), allow_pickle=True), "pickled.*numpy.save"),
        (npy_of(np.ones((2, 2, 3))), r"shape \(2, 2, 3\)"),
        (npy_of(np.ones((2, 2), complex)), "complex"),
        (npy_of(np.ones((9, 9)))[:-8], "cut short"),
        (npy_of(np.ones((9, 9))).replace(b"(9, 9), }      ", b"(9999, 9999), }"), "past the limit"),
        (pickle.dumps([[1]]), "a Python pickle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_array_is_refused(saved, data, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.load(saved(data, "a.npy"))


def test_formats_that_are_not_read_are_named(saved, tmp_path):
    np.savez(tmp_path / "a.npz", grid=np.ones((2, 2)))
    assert "an archive of NumPy arrays" in wayscope("solve", tmp_path / "a.npz").refusal
    plan = saved('{"actionModel": "MAPF_T", "teamSize": 1, "actualPaths": ["F,W"]}', "plan.json")
    assert "PlanViz" in wayscope("solve", plan).refusal
    assert "PlanViz" in wayscope("run", "corridor", "--plan", plan).refusal


def test_many_pixels_to_a_cell(tmp_path):
    walls = np.array([[letter == "#" for letter in row] for row in MAZE.split()])
    Image.fromarray(~np.kron(walls, np.ones((6, 6), bool))).save(file := tmp_path / "large.png")
    assert "--cell 6" in " ".join(open_map(file).notes)
    assert walls_of(ws.load(file, cell=6)) == MAZE
    assert "majority" in " ".join(open_map(file, cell=5).notes)
    assert "whole number from 1" in wayscope("solve", file, "--cell", 0).refusal


def layer(name, uid, side, cells):
    size = {"__cWid": len(cells[0]), "__cHei": len(cells), "__gridSize": side}
    values = [int(digit) for row in cells for digit in row]
    return {"__identifier": name, "__type": "IntGrid", "layerDefUid": uid, "intGridCsv": values} | size


def project(*layers, names=()):
    values = [{"value": number, "identifier": name} for number, name in enumerate(names, 1)]
    levels = [{"identifier": name, "layerInstances": list(layers)} for name in ("Cave", "Town")]
    return json.dumps(
        {"jsonVersion": "1.5", "defs": {"layers": [{"uid": 1, "intGridValues": values}]}, "levels": levels}
    )


def test_ldtk_layers_are_laid_over_each_other(saved):
    layers = layer("Terrain", 1, 8, ["1200", "0020"]), layer("Obstacles", 2, 16, ["01"])
    file = saved(project(*layers, names=("stone_wall", "water")), "a.ldtk")
    world = ws.load(file, legend="water=4", level="town")
    assert (world.name, world.costs.tolist()) == ("Town", [[np.inf, 4, np.inf, np.inf], [1, 1, np.inf, np.inf]])
    assert world.legend.terrain(world.kinds[0, 1]).name == "water"
    with pytest.raises(ws.WayscopeError, match="names the value '2' twice"):
        ws.load(file, legend="water=4,2=wall")
    with pytest.raises(ws.WayscopeError, match="unknown level 'Moon': use Cave or Town"):
        ws.load(file, level="Moon")


def test_ldtk_decoration_does_not_cover_a_wall_of_the_legend(saved):
    file = saved(
        project(layer("Deco", 2, 8, ["0100"]), layer("Terrain", 1, 8, ["1220"]), names=("wall", "water")), "a.ldtk"
    )
    assert walls_of(ws.load(file, wall="water")) == "###."


def test_ldtk_with_no_name_like_a_wall_is_ambiguous(saved):
    file = saved(project(layer("Collisions", 1, 8, ["1200"]), names=("dirt", "ladder")), "a.ldtk")
    with pytest.raises(AmbiguousError):
        ws.load(file)
    assert walls_of(ws.load(file, wall="dirt")) == "#..."


@pytest.mark.skipif(not LDTK.is_dir(), reason=f"LDtk's samples are not in {LDTK}")
def test_ldtk_samples():
    levels = (ws.load(LDTK / "Typical_TopDown_example.ldtk", level=f"World_Level_{number}") for number in range(3))
    assert [np.isinf(world.costs).sum() for world in levels] == [200, 90, 73]
    file = LDTK / "SeparateLevelFiles" / "World_Level_1.ldtkl"
    world = ws.load(LDTK / "SeparateLevelFiles.ldtk", level="World_Level_1")
    assert world == ws.load(file)
    assert np.isinf(world.costs).ravel().tolist() == json.loads(file.read_text())["layerInstances"][0]["intGridCsv"]
