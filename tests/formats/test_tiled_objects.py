"""Which of a Tiled map's objects are guessed to be walls."""

import pytest

import wayscope as ws
from tests.support.tiled_maps import layer, objects, point, saved, tmx, walls_of
from wayscope.formats.loading import open_map


def box(name, x, y, width=1, height=1, more=""):
    return f'<object name="{name}" x="{x * 32}" y="{y * 32}" width="{width * 32}" height="{height * 32}" {more}/>'


OBSTACLES = objects(
    "Obstacles",
    box("wall", 0, 0),
    box("North Wall 2", 1, 0),
    box("", 2, 0),
    box("house", 0, 2, width=2),
    box("slime", 1.25, 1.25, 0.5, 0.5),
    box("", 3, 2, more='type="coin"'),
    point("spawn", 3, 1),
)
LEVEL = tmx(OBSTACLES + objects("Decor", box("wall", 0, 1)))


def test_small_objects_with_other_names_are_left_out_and_listed(tmp_path):
    opened = open_map(saved(tmp_path, LEVEL))
    assert walls_of(opened.world) == "###. .... ##.."
    assert "3 small objects that the map does not call walls: 'slime', 'coin' and 'spawn'" in " ".join(opened.notes)


def test_the_rule_that_is_saved_gives_the_same_walls(tmp_path):
    world = ws.load(saved(tmp_path, LEVEL))
    ws.save(world, tmp_path / "level.yaml")
    origin = ws.load(tmp_path / "level.yaml").origin
    assert walls_of(ws.load(origin.file, walls=origin.walls)) == walls_of(world)


@pytest.mark.parametrize(
    ("rules", "walls", "is_listed"),
    [
        (["layer:Obstacles"], "###. .#.# ##.#", False),
        (["name:WALL"], "#... #... ....", False),
        (["walls-in:Obstacles", "name:slime"], "###. .#.. ##..", False),
        (["walls-in:Obstacles", "name:spawn"], "###. ...# ##..", True),
    ],
)
def test_a_given_rule_takes_what_it_names(tmp_path, rules, walls, is_listed):
    opened = open_map(saved(tmp_path, LEVEL), walls=rules)
    assert (walls_of(opened.world), "slime" in " ".join(opened.notes)) == (walls, is_listed)


def test_where_nothing_is_named_a_wall_every_object_is_one(tmp_path):
    world = ws.load(saved(tmp_path, tmx(objects("Collision", box("rock", 0, 0), box("tree", 1, 1)))))
    assert (walls_of(world), world.origin.walls) == ("#... .#.. ....", ("layer:Collision",))


def test_a_name_that_no_object_has(tmp_path):
    with pytest.raises(ws.WayscopeError, match="unknown object 'slim': did you mean 'slime'"):
        ws.load(saved(tmp_path, LEVEL), walls="name:slim")


def test_ge_collide_is_a_collision_property(tmp_path):
    tile = '<tile id="{}"><properties><property name="{}" type="bool" value="true"/></properties></tile>'
    tiles = tile.format(1, "ge_collide") + tile.format(2, "ge_collide_left")
    tileset = f'<tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="4">{tiles}</tileset>'
    world = ws.load(saved(tmp_path, tmx(layer("Ground", "2113 1221 1111"), tileset=tileset)))
    assert walls_of(world) == "#... .##. ...."
