"""One-way sides and fences in Tiled maps, and the properties that the import does not use."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.commands import wayscope
from tests.support.tiled_maps import layer, objects, saved, tmx, walls_of
from wayscope.formats.loading import open_map

HERE, RIGHT, DOWN, LEFT, UP = (1, 1), (2, 1), (1, 2), (0, 1), (1, 0)
ROUND = RIGHT, DOWN, LEFT, UP


def tileset(*tiles):
    inner = "".join(f'<tile id="{number}">{tile}</tile>' for number, tile in enumerate(tiles, 1))
    return f'<tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="8">{inner}</tileset>'


def properties(**values):
    inner = "".join(f'<property name="{key}" value="{value}"/>' for key, value in values.items())
    return f"<properties>{inner}</properties>"


def line(x, y, points):
    return f'<object x="{x}" y="{y}"><polyline points="{points}"/></object>'


@pytest.mark.parametrize(
    ("values", "entered_from", "left_to"),
    [
        ({"ge_collide_left": "true", "ge_collide_up": "true"}, {RIGHT, DOWN}, {*ROUND}),
        ({"enter_from": "left, down"}, {LEFT, DOWN}, {*ROUND}),
        ({"enter_from": "up", "exit_from": "down"}, {UP}, {DOWN}),
        ({"exit_from": "down"}, {RIGHT, LEFT, UP}, {DOWN}),
    ],
)
def test_sides_become_one_way_edges(tmp_path, values, entered_from, left_to):
    text = tmx(layer("Ground", "1111 1211 1111"), tileset=tileset(properties(**values)))
    world = ws.load(saved(tmp_path, text), moves=4)
    assert {cell for cell in ROUND if ws.solve(world, cell, HERE).cost == 1} == entered_from
    assert {cell for cell in ROUND if ws.solve(world, HERE, cell).cost == 1} == left_to


def test_the_topmost_tile_with_sides_counts(tmp_path):
    tiles = tileset(properties(enter_from=""), properties(enter_from="left,right,up,down"))
    text = tmx(layer("Water", "2222 1111 1111") + layer("Bridge", "0310 0000 0000"), tileset=tiles)
    assert walls_of(ws.load(saved(tmp_path, text))) == "#.## .... ...."


@pytest.mark.parametrize("slip", [0, 2])
def test_a_line_along_edges_is_a_fence_and_any_other_a_wall(tmp_path, slip):
    lines = objects("Collision", line(32 + slip, 0, "0,0 0,64 32,64"), line(100, 8, "0,0 0,40"))
    world = ws.load(saved(tmp_path, tmx(lines)))
    assert world.level.fences == [((0, 0), (1, 0)), ((0, 1), (1, 1)), ((1, 1), (1, 2))]
    assert walls_of(world) == "...# ...# ...."


@pytest.mark.parametrize(
    ("header", "drawn", "fence"),
    [
        ({"orientation": "isometric", "tilewidth": 64}, line(32, 32, "0,0 0,32"), ((0, 1), (1, 1))),
        ({"orientation": "staggered", "tilewidth": 64}, line(64, 16, "0,0 -32,16"), ((0, 0), (0, 1))),
        ({"orientation": "hexagonal", "hexsidelength": 16}, line(32, 8, "0,0 0,16"), ((0, 0), (1, 0))),
        ({"orientation": "hexagonal", "hexsidelength": 16}, line(32, 24, "0,0 -16,8"), ((0, 0), (0, 1))),
    ],
)
def test_fences_on_the_other_grids(tmp_path, header, drawn, fence):
    world = ws.load(saved(tmp_path, tmx(objects("Collision", drawn), **header)))
    assert (world.level.fences, np.isinf(world.costs).any()) == ([fence], False)


def test_a_tile_whose_shape_is_its_edge_makes_a_fence_also_when_flipped(tmp_path):
    tiles = tileset(f"<objectgroup>{line(0, 0, '0,0 0,32')}</objectgroup>")
    row = f'<layer name="Ground" width="4" height="1"><data encoding="csv">0,2,{2 + 2**31},0</data></layer>'
    world = ws.load(saved(tmp_path, tmx(row, height=1, tileset=tiles)))
    assert (world.level.fences, walls_of(world)) == ([((0, 0), (1, 0)), ((2, 0), (3, 0))], "....")


def test_a_tree_placed_as_an_object_blocks_only_with_its_trunk(tmp_path):
    tiles = tileset('<objectgroup><object x="0" y="16" width="16" height="16"/></objectgroup>')
    tree = f'<object gid="{2 + 2**31}" x="32" y="96" width="64" height="64"/>'
    assert walls_of(ws.load(saved(tmp_path, tmx(objects("Trees", tree), tileset=tiles)))) == ".... .... ..#."


def test_what_looks_like_collision_and_is_not_used_is_reported(tmp_path):
    tiles = tileset(properties(blocksMovement="true", solid="false"), properties(exit_from="up"), properties(ledge="1"))
    file = saved(tmp_path, tmx(layer("Collision", "1000 0000 0000") + layer("Ground", "1231 1111 1111"), tileset=tiles))
    assert "For those, add --walls property:blocksmovement." in " ".join(open_map(file).notes)
    assert "property:blocksmovement and --walls sides." in " ".join(open_map(file, walls="layer:Collision").notes)


def test_importing_again_keeps_the_fences_that_were_drawn_or_erased(tmp_path):
    source = saved(tmp_path, tmx(objects("Collision", line(32, 0, "0,0 0,96"))))
    world = ws.load(source).with_fences([((2, 0), (3, 0))])
    world = world.changed(level=world.level.with_edges([((0, 1), (1, 1))], forward=True, back=True))
    ws.save(world, tmp_path / "level.yaml")
    saved(tmp_path, tmx(objects("Collision", line(32, 0, "0,0 0,64"), line(64, 64, "0,0 0,32"))))
    assert wayscope("convert", source, tmp_path / "level.yaml").status == 0
    assert ws.load(tmp_path / "level.yaml").level.fences == [((0, 0), (1, 0)), ((1, 2), (2, 2)), ((2, 0), (3, 0))]
