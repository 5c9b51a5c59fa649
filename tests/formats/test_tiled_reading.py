"""Reading Tiled's maps: published ones, their geometry, and the rules for walls, costs and agents."""

import base64
import csv
import gzip
import json
import math
import os
import re
import zlib

import numpy as np
import pytest

import wayscope as ws
from tests.support.tiled_maps import TILESET, chunked, layer, objects, point, saved, tmx, walls_of
from wayscope.base.errors import WayscopeError
from wayscope.formats.loading import open_map
from wayscope.formats.parsing.source import Source
from wayscope.formats.saving import save_map
from wayscope.formats.tiled.guessing import wall_candidates
from wayscope.formats.tiled.model import ID_BITS
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.formats.tiled.parsing.tile_data import zstd

GROUND = layer("Ground", "1230 1141 3311")


def test_every_published_map_opens_as_described(shared_data):
    rows = list(csv.DictReader((shared_data / "tiled/expected.csv").read_text().splitlines()))
    assert len(rows) == 28
    for row in rows:
        path = shared_data / "tiled" / row["file"]
        world = open_map(path).world
        grid = {"orthogonal": "square", "hexagonal": "hex"}.get(row["orientation"], "iso")
        layout = row["stagger_axis"] and f"{row['stagger_index']}-{'r' if row['stagger_axis'] == 'y' else 'q'}"
        assert (world.width, world.height) == (int(row["width"]), int(row["height"])), path
        assert (world.grid, world.layout or "") == (grid, layout), path
        assert world.origin.corner == (int(row["origin_x"]), int(row["origin_y"])), path
        layers = parse_tiled(Source.from_file(path)).tile_layers
        assert any((one.gids > ID_BITS).any() for one in layers) == (row["flipped_gids"] == "1"), path
        if "object layer" not in row["collision"]:
            counts = re.findall(r"\((\d+) cells", row["collision"]) or [0]
            assert np.isinf(world.costs).sum() == int(counts[0]), path


def test_published_maps_with_shapes_and_objects(shared_data):
    both = shared_data / "tiled/phaser/post-4/assets/tilemaps/simple-map-collision-mapped.json"
    assert np.isinf(open_map(both, walls="property:collides").world.costs).sum() == 200
    assert np.isinf(open_map(both, walls="shapes").world.costs).sum() == 55
    world = open_map(shared_data / "tiled/melonjs/isometric_rpg/data/map/isometric.tmx").world
    boxes = {(5, 5), (8, 2), (15, 9), (9, 11), (13, 17), (6, 14)}
    assert {(x, y) for y, x in np.argwhere(np.isinf(world.costs)).tolist()} == boxes
    fenced_off = np.isfinite(ws.reachable(world, (19, 0), budget=100))
    assert fenced_off.sum() == fenced_off[:7, 13:].sum() > 25


def corners_in_picture(x, y, axis, index, side):
    """Of a 64 x 48 hexagon; with no side, it is a diamond."""
    if axis == "y":
        tip = (48 - side) // 2
        left, top = x * 64 + 32 * (y % 2 == (index == "odd")), y * (tip + side)
        shape = [(32, 0), (64, tip), (64, tip + side), (32, 48), (0, tip + side), (0, tip)]
    else:
        tip = (64 - side) // 2
        left, top = x * (tip + side), y * 48 + 24 * (x % 2 == (index == "odd"))
        shape = [(0, 24), (tip, 0), (tip + side, 0), (64, 24), (tip + side, 48), (tip, 48)]
    return {(left + dx, top + dy) for dx, dy in shape}


@pytest.mark.parametrize("corner", [(0, 0), (-3, 2), (4, -1)])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize(("orientation", "side"), [("hexagonal", 20), ("staggered", 0)])
def test_neighbours_share_an_edge_in_tileds_picture(tmp_path, orientation, side, axis, index, corner):
    header = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, "hexsidelength": side}
    text = tmx(chunked("Ground", (*corner, "11111 " * 5)), infinite=1, tilewidth=64, tileheight=48, **header)
    path = saved(tmp_path, text)
    grid, frame = open_map(path).world.geometry, parse_tiled(Source.from_file(path)).frame
    shapes = {(x, y): corners_in_picture(x + corner[0], y + corner[1], axis, index, side) for x, y in np.ndindex(5, 5)}
    for cell, shape in shapes.items():
        stepped = {(cell[0] + dx, cell[1] + dy) for dx, dy in grid.offsets[grid.parity(*cell)].tolist()}
        assert stepped & shapes.keys() == {other for other in shapes if len(shape & shapes[other]) == 2}
        corners = np.array(list(shape), float)
        assert frame.centres(cell) == pytest.approx(corners.mean(axis=0))
        assert (frame.cells_at(0.95 * corners + 0.05 * corners.mean(axis=0)) == cell).all()


@pytest.mark.parametrize("packing", ["xml", "", "zlib", "gzip", "zstd"])
def test_encodings_and_flip_flags(tmp_path, packing):
    gids = [0x80000002, 0, 0x10000001, 0xF0000002]
    if packing == "xml":
        data = "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids)
    else:
        pack = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}[packing]
        text = base64.b64encode(pack(np.array(gids, "<u4").tobytes())).decode()
        data = f'<data encoding="base64" compression="{packing}">\n {text}\n'
    path = saved(tmp_path, tmx(f'<layer name="A" width="2" height="2">{data}</data></layer>', 2, 2))
    assert walls_of(open_map(path).world) == "#. .#"


@pytest.mark.parametrize(
    ("rules", "walls"),
    [
        (None, ".#.. .... ...."),
        ("none", ".... .... ...."),
        ("layer:rocks", ".... #... ...#"),
        ("layer:Upper", ".... #... ...#"),
        ("property:cost=2.50", "..#. .... ##.."),
        ("class:Mud", "..#. .... ##.."),
        ("tiles:2, 4", ".#.. ..#. ...."),
        (["shapes", "empty"], "...# ..#. ...."),
    ],
)
def test_rules_for_walls(tmp_path, rules, walls):
    path = saved(tmp_path, tmx(GROUND + f'<group name="Upper">{layer("Rocks", "0000 6000 0006")}</group>'))
    assert walls_of(open_map(path, walls=rules).world) == walls


def test_a_guess_is_said_with_the_other_choices(tmp_path):
    path = saved(tmp_path, tmx(GROUND + layer("Big rocks", "0000 6000 0006")))
    opened = open_map(path)
    assert (opened.options.walls, opened.options.costs) == (("property:solid",), ("property:cost",))
    said = " ".join(opened.notes)
    for words in ("property:solid (1 cell)", '--walls "layer:Big rocks" (2 cells)', "cost (3 cells)", "'land.png'"):
        assert words in said
    first, second = wall_candidates(parse_tiled(Source.from_file(path)))[:2]
    assert (first.rule, first.guessed, second.rule, second.cells) == ("property:solid", True, "shapes", 1)


def test_costs_come_from_the_top_layer_and_the_last_rule(tmp_path):
    path = saved(tmp_path, tmx(GROUND + layer("Bridge", "0000 0000 0500")))
    assert open_map(path).world.costs.tolist() == [[1, math.inf, 2.5, 1], [1, 1, 1, 1], [2.5, 1, 1, 1]]
    world = open_map(path, costs=["tiles:2,3=4", "layer:Bridge=0.5"]).world
    assert world.costs.tolist() == [[1, math.inf, 4, 1], [1, 1, 1, 1], [4, 0.5, 1, 1]]
    assert world.legend.called("bridge")[0].cost == 0.5


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"walls": "layer:Grund"}, "did you mean 'Ground'"),
        ({"walls": "property:soild"}, "did you mean 'solid'"),
        ({"walls": "Ground"}, "did you mean 'layer:Ground'"),
        ({"walls": "tiles:a"}, "global tile ids"),
        ({"costs": "tiles:1"}, "needs a cost"),
        ({"costs": "layer:Ground=-1"}, "above 0"),
    ],
)
def test_a_wrong_rule_is_explained(tmp_path, keywords, words):
    with pytest.raises(WayscopeError, match=words):
        open_map(saved(tmp_path, tmx(GROUND)), **keywords)


@pytest.mark.parametrize(
    ("shape", "walls"),
    [
        ('x="10" y="10" width="60" height="30">', "##.. .... ...."),
        ('x="64" y="0" width="96" height="32" rotation="90">', ".#.. .#.. .#.."),
        ('x="0" y="0" width="128" height="96"><ellipse/>', ".##. #### .##."),
        ('x="0" y="0"><polygon points="0,0 100,0 0,100"/>', "###. ##.. #..."),
        ('x="32" y="34" width="64" height="4">', ".... .##. ...."),
        ('x="74" y="0"><polyline points="0,0 0,96"/>', "..#. ..#. ..#."),
        ('x="0" y="0"><polyline points="0,0 128,0 128,96 0,96 0,0"/>', ".... .... ...."),
        ('x="-4e9" y="40"><polyline points="0,0 4.1e9,0"/>', ".... #### ...."),
        ('gid="1" x="32" y="64" width="32" height="64">', ".#.. .#.. ...."),
        ('x="0" y="0"><point/>', "#... .... ...."),
    ],
)
def test_objects_make_walls(tmp_path, shape, walls):
    path = saved(tmp_path, tmx(objects("Collision", f"<object {shape}</object>")))
    assert walls_of(open_map(path).world) == walls


def test_external_tilesets_templates_and_offsets(tmp_path):
    saved(tmp_path, TILESET, "sets/land.tsx")
    rock = '<template><tileset firstgid="1" source="land.tsx"/><object gid="2" width="32" height="32"/></template>'
    saved(tmp_path, rock, "sets/rock.tx")
    things = objects("Things", '<object template="sets/rock.tx" x="0" y="32"/>')
    text = tmx(f'<group offsetx="64">{things}</group>', tileset='<tileset firstgid="9" source="sets/land.tsx"/>')
    path = saved(tmp_path, text)
    assert walls_of(open_map(path).world) == "..#. .... ...."
    (tmp_path / "sets/land.tsx").unlink()
    assert "land.tsx: there is no such file" in " ".join(open_map(path).notes)
    with pytest.raises(WayscopeError, match="its tileset is needed"):
        open_map(path, walls="property:solid")


def test_old_json_with_a_terrain_key_is_still_tileds(tmp_path):
    tileset = {"firstgid": 1, "tiles": {"0": {"terrain": [0] * 4}}, "tileproperties": {"1": {"walkable": False}}}
    document = {"orientation": "isometric", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 4}
    document |= {"tilesets": [tileset], "layers": [{"type": "tilelayer", "data": [1, 2]}]}
    assert walls_of(open_map(saved(tmp_path, json.dumps(document, indent=1), "old.json")).world) == ".#"


def test_starts_and_goals_become_agents(tmp_path):
    marks = [point("START", 0, 0), point("goal", 3, 2), point("Start 7", 0, 1), point("goal_7", 2, 2)]
    marks += [point("Red", 0, 2, 'class="Start"'), point("Red", 3, 1, 'type="goal"'), point("startled", 0, 0)]
    marks += [point("start 3", 1, 0), point("goal 3", 2, 0), point("goal 4", 2, 0)]
    opened = open_map(saved(tmp_path, tmx(GROUND + objects("Marks", *marks))))
    agents = [(one.name, one.start, one.goal) for one in opened.world.agents]
    assert agents == [("Agent 1", (0, 0), (3, 2)), ("Agent 7", (0, 1), (2, 2)), ("Red", (0, 2), (3, 1))]
    said = " ".join(opened.notes)
    assert "No agent is made of 'goal 4'" in said
    assert "in a wall or off the map: 'Agent 3'" in said


def test_the_origin_is_saved_relative_and_may_be_gone(tmp_path):
    source = saved(tmp_path, tmx(chunked("Ground", (-2, 5, "12 31")), infinite=1), "levels/a.tmx")
    world = open_map(source).world
    save_map(world, tmp_path / "a.yaml")
    assert 'file: "levels/a.tmx"' in (tmp_path / "a.yaml").read_text()
    source.unlink()
    assert open_map(tmp_path / "a.yaml").world == world
    assert world.origin.corner == (-2, 5)


@pytest.mark.parametrize(
    "shape",
    [
        *(f'x="-40" y="50" width="700" height="9" rotation="{degrees}">' for degrees in (4, 11, 19, 27)),
        'x="0" y="0"><polygon points="0,40 250,140 512,40 512,50 250,150 0,50"/>',
    ],
)
def test_a_thin_wall_has_no_gaps(tmp_path, shape):
    world = open_map(saved(tmp_path, tmx(objects("Collision", f"<object {shape}</object>"), 16, 14))).world
    walls = np.isinf(world.costs)
    assert walls.any(axis=0).all()
    assert walls.sum() < 32
    assert all((np.convolve(walls[:, x], [1, 1, 1], "same") * walls[:, x + 1]).any() for x in range(15))


def test_a_source_saved_after_its_yaml_is_mentioned(tmp_path):
    source, ours = saved(tmp_path, tmx(layer("Collision", "1000 0000 0000"))), tmp_path / "level.yaml"
    save_map(open_map(source).world, ours)
    assert open_map(ours).notes == ()
    os.utime(ours, (0, source.stat().st_mtime - 60))
    assert "Import again" in open_map(ours).notes[0]
