"""A fix reaches the layer that the game reads, and changes little else."""

import base64
import difflib
import gzip
import json
import random
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import wayscope as ws
from tests.support.tiled_maps import chunked, layer, objects, saved, tmx, walls_of

DATA = Path(__file__).resolve().parents[3] / "shared" / "data" / "tiled"
GIDS = np.array([[7, 7, 7, 6], [0, 0, 7, 0], [0, 0, 0, 0]], "<u4")
FIXED = [7, 0, 7, 6, 0, 0, 7, 0, 7, 0, 0, 0]
FIX = {(1, 0): 1, (0, 2): 0}
GROUND = layer("Ground", "1111 1111 1111")


def changed_lines(before, after):
    lines = difflib.unified_diff(*(file.read_bytes().decode().splitlines(True) for file in (before, after)), n=0)
    return [line for line in list(lines)[2:] if line[0] in "+-"]


def exported(source, costs, name="copy.tmx", **keywords):
    copy = source.with_name(name)
    return copy, ws.export(ws.load(source, **keywords).with_costs(costs), copy)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_two_cells_are_two_lines_of_the_collision_layer(tmp_path, line_end):
    rows = ",\n".join(",".join(map(str, row)) for row in GIDS)
    text = tmx(
        f'{GROUND}\n <layer name="Collisions" width="4" height="3"><data encoding="csv">\n{rows}\n</data></layer>'
    )
    source = saved(tmp_path, text.replace("?>", "?>\n<!-- Licence -->").replace("\n", line_end))
    copy, left_out = exported(source, FIX)
    expected = ["-7,7,7,6,", "+7,0,7,6,", "-0,0,0,0", "+7,0,0,0"]
    assert (changed_lines(source, copy), left_out) == ([line + line_end for line in expected], [])
    assert sorted(tmp_path.iterdir()) == [copy, source]


@pytest.mark.parametrize(
    ("compression", "pack", "unpack"),
    [("", bytes, bytes), ("zlib", zlib.compress, zlib.decompress), ("gzip", gzip.compress, gzip.decompress)],
)
def test_a_packed_layer_stays_packed(tmp_path, compression, pack, unpack):
    packed = base64.b64encode(pack(GIDS.tobytes())).decode()
    data = f'<data encoding="base64" compression="{compression}">\n {packed}\n</data>'
    copy, _ = exported(saved(tmp_path, tmx(f'<group name="A"><layer name="Solid">{data}</layer></group>')), FIX)
    text = ElementTree.parse(copy).find(".//layer[@name='Solid']/data").text
    assert np.frombuffer(unpack(base64.b64decode(text)), "<u4").tolist() == FIXED


def test_json_keeps_its_own_layout(tmp_path):
    rows = ",\n        ".join(", ".join(map(str, row)) for row in GIDS)
    text = f"""{{ "height":3, "width":4, "tilewidth":8, "tileheight":8, "orientation":"orthogonal",
 "layers":[
    {{ "data":[{rows}],
      "name":"Walls", "opacity":1.0, "type":"tilelayer" }}],
 "tilesets":[ {{"firstgid":1, "name":"caf\\u00e9", "image":"art\\/a.png", "tilecount":8}} ]
}}"""
    source = saved(tmp_path, text, "level.tmj")
    copy, _ = exported(source, FIX, "copy.tmj")
    assert (json.loads(copy.read_text())["layers"][0]["data"], len(changed_lines(source, copy))) == (FIXED, 4)
    ws.export(world := ws.load(source).with_costs({(3, 2): 4}).with_agent("A", (0, 1), (1, 1)), copy)
    layers = json.loads(copy.read_text())["layers"]
    assert [(one["name"], one.get("visible")) for one in layers[1:]] == [
        ("Wayscope costs", False),
        ("Wayscope agents", False),
    ]
    assert (ws.load(copy).agents, ws.load(copy).costs.tolist()) == (world.agents, world.costs.tolist())


def test_an_infinite_map_is_fixed_in_its_chunks(tmp_path):
    body = chunked("Ground", (-2, -1, "1111 1111")) + chunked("Collision", (-2, -1, "77 70"))
    copy, left_out = exported(saved(tmp_path, tmx(body, infinite=1)), {(0, 0): 1, (1, 1): 0, (3, 0): 0})
    assert walls_of(ws.load(copy, walls="layer:Collision")) == ".#.. ##.."
    assert left_out == ["from the game's own layers, 1 new wall at (1, -1)"]
    assert walls_of(ws.load(copy)) == ".#.# ##.."


@pytest.mark.parametrize("name", ["copy.tmx", "copy.tmj"])
@pytest.mark.parametrize("header", [{}, {"orientation": "isometric", "tilewidth": 64}])
def test_a_gap_is_cut_out_of_a_rectangle(tmp_path, name, header):
    block = '<object id="1" name="house" x="-2" y="1" width="99" height="62"/>'
    source = saved(tmp_path, tmx(GROUND + objects("Collision", block), nextobjectid=2, **header))
    copy, left_out = exported(source, {(1, 0): 1, (3, 2): 0}, name)
    assert (walls_of(ws.load(copy)), left_out, "Wayscope" in copy.read_text()) == ("#.#. ###. ...#", [], False)


def test_what_cannot_be_written_is_listed_and_kept_in_a_hidden_layer(tmp_path):
    copy, left_out = exported(saved(tmp_path, tmx(layer("Ground", "1211 1121 1111"))), FIX)
    assert left_out[:2] == [
        f"from the game's own layers, 1 {what}" for what in ("erased wall at (1, 0)", "new wall at (0, 2)")
    ]
    assert left_out[2].endswith("change those tiles in Tiled, or import a layer as the walls")
    assert ElementTree.parse(copy).find("layer[@name='Wayscope walls']").get("visible") == "0"
    assert walls_of(ws.load(copy)) == ".... ..#. #..."


def test_a_copy_remembers_a_layer_that_would_not_be_guessed(tmp_path):
    source = saved(tmp_path, tmx(GROUND + layer("Big rocks", "7770 0000 0000")))
    copy, _ = exported(source, FIX, walls="layer:Big rocks")
    second, left_out = exported(copy, {(0, 0): 1}, "second.tmx")
    assert (walls_of(ws.load(second, walls="layer:Big rocks")), left_out) == ("..#. .... #...", [])


def test_a_change_made_in_tiled_since_is_not_undone(tmp_path):
    source = saved(tmp_path, tmx(layer("Collision", "7770 0000 0000")))
    world = ws.load(source).with_costs({(0, 0): 1})
    saved(tmp_path, tmx(layer("Collision", "7770 0000 0007")))
    ws.export(world, tmp_path / "copy.tmx")
    assert walls_of(ws.load(tmp_path / "copy.tmx", walls="layer:Collision")) == ".##. .... ...#"


@pytest.mark.parametrize("grid", ["square", "iso", "hex"])
def test_fences_and_one_way_edges_come_back(tmp_path, grid):
    world = ws.Map.from_array(np.ones((3, 3)), grid).with_fences([((0, 0), (1, 0))]).with_one_way([((2, 1), (1, 1))])
    assert ws.export(world, tmp_path / "a.tmj") == []
    assert ws.load(tmp_path / "a.tmj").level == world.level


@pytest.mark.skipif(not DATA.is_dir(), reason=f"the public Tiled maps are not in {DATA}")
@pytest.mark.slow
def test_every_public_map_comes_back_with_random_paint(tmp_path):
    chance = random.Random(1)
    for line in (DATA / "expected.csv").read_text().splitlines()[1:]:
        source = DATA / line.split(",")[0]
        world = ws.load(source)
        cells = [(chance.randrange(world.width), chance.randrange(world.height)) for _ in range(6)]
        world = world.with_costs({cell: int(not world.is_free(cell)) for cell in cells})
        ws.export(world, copy := tmp_path / ("copy.tmx" if source.suffix == ".tmx" else "copy.tmj"))
        back = ws.load(copy)
        assert (back.costs.tolist(), back.level) == (world.costs.tolist(), world.level), source


def test_a_new_rectangle_is_like_the_others_in_the_layer_of_walls(tmp_path):
    solid = '<properties><property name="collides" type="bool" value="true"/></properties>'
    boxes = (
        f'<object type="{kind}" x="{32 * x}" y="0" width="32" height="32">{solid}</object>'
        for x, kind in enumerate(["spikes", "", ""])
    )
    body = objects("Collision water", '<object x="0" y="32" width="32" height="32"/>') + objects(
        "Collision walls", *boxes
    )
    copy, _ = exported(
        saved(tmp_path, tmx(GROUND + body)), {(3, 2): 0}, walls=["layer:Collision water", "layer:Collision walls"]
    )
    new = ElementTree.parse(copy).find("objectgroup[@name='Collision walls']/object[@y='64']")
    assert (new.get("type"), new.find(".//property").get("name")) == ("", "collides")


def test_an_empty_object_layer_takes_a_wall(tmp_path):
    copy, left_out = exported(saved(tmp_path, tmx(GROUND + objects("Collision"))), {(3, 2): 0}, walls="layer:Collision")
    assert (walls_of(ws.load(copy, walls="layer:Collision")), left_out) == (".... .... ...#", [])


def test_a_copy_away_from_its_project_keeps_its_walls(tmp_path):
    world = ws.load(Path(__file__).parent / "samples/families/tiled/class-defaults/level.tmx")
    assert "game.tiled-project" in ws.export(world, tmp_path / "copy.tmx")[0]
    assert walls_of(ws.load(tmp_path / "copy.tmx")) == "#.#."
