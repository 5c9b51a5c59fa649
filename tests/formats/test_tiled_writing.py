"""Writing for Tiled: maps of our own, and copies of a source."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.support.tiled_maps import chunked, layer, objects, point, saved, tmx
from wayscope.base.errors import WayscopeError
from wayscope.formats.exporting import export_map
from wayscope.formats.loading import map_from_text, open_map
from wayscope.world.map import Map

LAYOUTS = [(grid, layout) for grid in ("iso", "hex") for layout in ("odd-r", "even-r", "odd-q", "even-q")]
FORD = """
name: The ford
description: Mind <the> water.
corners: one
diagonal: 1.5
legend: {"~": {name: water, cost: 12.5}, X: {name: cliff, cost: wall}}
terrain: |
  #.X..
  .~~3.
  1...#
traps: [{at: [1, 1], period: 4, phase: -1, active: 2}]
agents: [{name: goal, start: [1, 0], goal: [3, 2], priority: 2}, {name: "7", start: [0, 1], goal: [4, 0]}]
"""
MARKS = objects("Marks", point("start", 0, 0, 'id="9"'), point("goal", 3, 2, 'id="10"'))
SCRIPT = '<properties><property name="script" type="file" value="intro.lua"/></properties><!-- kept -->'


def written(world, path):
    export_map(world, path, list)
    return open_map(path).world


@pytest.mark.parametrize(("grid", "layout"), [("square", "none"), ("iso", "none"), *LAYOUTS])
def test_a_map_of_our_own_comes_back_whole(tmp_path, grid, layout):
    world = map_from_text(f"grid: {grid}\nlayout: {layout}\n" + "moves: 4" * (grid != "hex") + FORD)
    exported = export_map(world, tmp_path / "ford.tmj", list)
    opened = open_map(tmp_path / "ford.tmj")
    assert (opened.world.changed(origin=None), opened.notes, exported.left_out) == (world, (), ())
    [tileset] = json.loads((tmp_path / "ford.tmj").read_text())["tilesets"]
    with Image.open(tmp_path / tileset["image"]) as image:
        assert image.size == (tileset["imagewidth"], tileset["imageheight"])


def test_hundreds_of_costs_and_what_is_left_out(tmp_path):
    world = Map.from_array(np.arange(400).reshape(20, 20) / 7).with_resource("fuel", 1)
    assert export_map(world, tmp_path / "a.tmj", list).left_out == ("1 resource",)
    assert np.array_equal(open_map(tmp_path / "a.tmj").world.costs, world.costs)


@pytest.mark.parametrize("infinite", [0, 1])
@pytest.mark.parametrize("suffixes", [(".tmx", ".tmx"), (".tmx", ".tmj"), (".tmj", ".tmj")])
def test_a_copy_keeps_the_source_and_replaces_our_layers(tmp_path, suffixes, infinite):
    rows = "1230 1141 3311"
    ground = chunked("Ground", (-2, -1, rows)) if infinite else layer("Ground", rows) + MARKS
    source = saved(tmp_path, tmx(SCRIPT + ground, infinite=infinite), "levels/a.tmx")
    before, world = source.read_bytes(), open_map(source).world
    for number, suffix in enumerate(suffixes):
        world = world.with_kinds(np.array([1, 8, 5 + number]), np.array([0, 0, 1]))
        copy = written(world, path := tmp_path / f"copy{number}{suffix}")
        assert copy.changed(origin=world.origin, name=world.name) == world
        world = copy
    text = path.read_text()
    assert [text.count(f'"{name}"') for name in ("Wayscope", "Wayscope walls", "Ground")] == [1, 1, 1]
    assert '"levels/art/land.png"' in text
    assert '"levels/intro.lua"' in text
    assert source.read_bytes() == before
    assert np.isinf(open_map(path, walls="property:solid").world.costs[0, 1])
    if suffix == ".tmx":
        ids = [one.get("id") for one in ElementTree.parse(path).findall("objectgroup/object")]
        assert len(ids) == len(set(ids))
        assert "<!-- kept -->" in text


def test_what_cannot_be_written_is_refused(tmp_path):
    source = saved(tmp_path, tmx(layer("Ground", "1230 1141 3311")))
    world = open_map(source).world
    for changed, name, words in [
        (world, "level.tmx", "never overwritten"),
        (world.changed(origin=None), "b.tmx", "use .tmj"),
        (world.changed(kinds=world.kinds[:2]), "b.tmx", "resized"),
    ]:
        with pytest.raises(WayscopeError, match=words):
            export_map(changed, tmp_path / name, list)
    assert list(tmp_path.iterdir()) == [source]
    cropped = world.changed(kinds=world.kinds[:2])
    assert "has another size" in export_map(cropped, tmp_path / "b.tmj", list).left_out[0]
    assert np.array_equal(open_map(tmp_path / "b.tmj").world.costs, cropped.costs)
    source.unlink()
    assert "the artwork of level.tmx" in export_map(world, tmp_path / "b.tmj", list).left_out[0]
