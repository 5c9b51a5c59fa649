"""What is painted over an imported map is recorded in its file, and outlasts importing again."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.tiled_maps import layer, saved, tmx, walls_of
from wayscope.editor.edits.resizing import resized
from wayscope.editor.edits.terrains import with_terrain, without_terrain
from wayscope.editor.files.reimport import merged, saved_rules
from wayscope.editor.tools.area import Box
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.formats.format import Reading
from wayscope.formats.loading import open_map
from wayscope.world.terrain import Legend, Terrain

GROUND = layer("Ground", "1111 1111 3111")  # with mud at (0, 2)


def level(folder, walls):
    return saved(folder, tmx(GROUND + layer("Collision", walls)))


def paint(world, paint, *cells):
    return painted(world, np.array([world.number(cell) for cell in cells]), paint)


def reopened(world):
    file = world.origin.file.with_suffix(".yaml")
    ws.save(world, file)
    data, again = file.read_bytes(), ws.load(file)
    ws.save(again, file)
    assert (again, file.read_bytes()) == (world, data)
    return again


def imported_again(world, **rules):
    return merged(world, Reading(open_map(world.origin.file, **saved_rules(world.origin) | rules).world))


@pytest.fixture
def world(tmp_path):
    """With the wall at (1, 0) erased, and a block of walls painted at the bottom right."""
    world = paint(ws.load(level(tmp_path, "8800 0000 0000")), None, (1, 0))
    return paint(world, WALL_PAINT, (2, 1), (3, 1), (2, 2), (3, 2))


def test_the_file_lists_the_edits(world, tmp_path):
    reopened(paint(world, None, (0, 2)))
    text = (tmp_path / "level.yaml").read_text()
    assert text.endswith(
        '  edits:\n    - {at: [1, 0], was: "#"}\n    - {at: [0, 2], was: {symbol: "a", cost: 2.5}}\n'
        '    - {at: [2, 1], to: [3, 2], was: "."}\n'
    )


def test_paint_and_erased_walls_stay_and_the_rest_follows_the_source(world, tmp_path):
    world = reopened(world)
    level(tmp_path, "0808 0000 0000")
    world = reopened(imported_again(world).world)
    assert walls_of(world) == "...# ..## ..##"
    level(tmp_path, "0800 8000 0000")
    assert walls_of(imported_again(world).world) == ".... #.## ..##"


@pytest.mark.parametrize(
    ("box", "walls"),
    [
        (Box(1, 0, 3, 2), "...# #.## ...."),
        (Box(-1, 0, 6, 4), ".....# .#.##. ...##. ......"),
    ],
    ids=["cropped", "enlarged"],
)
def test_paint_outlasts_a_resize(world, tmp_path, box, walls):
    world = resized(world, box)
    world = reopened(paint(world, WALL_PAINT, (world.width - 1, 0)))
    level(tmp_path, "0000 8000 0000")
    world = reopened(imported_again(world).world)
    assert walls_of(world) == walls
    assert imported_again(world).world == world


def test_a_terrain_of_the_same_cost_and_a_changed_legend_are_edits(world):
    mud = world.legend.called("mud")[0]
    for edited in (
        paint(world, Terrain("=", 1, "road"), (0, 1)),
        with_terrain(world, mud, Terrain("m", 9, "bog")),
        without_terrain(world, mud),
    ):
        again = imported_again(reopened(edited)).world
        assert np.array_equal(again.kinds, edited.kinds)
        assert np.array_equal(again.costs, edited.costs)


def test_many_edits_are_packed(tmp_path):
    world = ws.load(saved(tmp_path, tmx(layer("Collision", " ".join(["80" * 30] * 60)), 60, 60)))
    kinds = np.random.default_rng(1).choice([0, 1, 256, 257], (60, 60)).astype(np.uint32)
    world = reopened(world.changed(kinds=kinds, legend=Legend(bare_costs=np.array([0.25, 11.0]))))
    assert 'was: ["#", "."]' in (tmp_path / "level.yaml").read_text()
    assert np.array_equal(imported_again(world).world.costs, world.costs)


FORMAT_1 = "wayscope: 1\nterrain: |\n  #...\n  ..#.\n  ....\nimported:\n  file: level.tmx\n  walls: layer:Collision\n"
FORMAT_1 += "  costs: none\n"


def test_with_no_record_every_cell_that_differs_stays(world, tmp_path):
    old = reopened(ws.load(saved(tmp_path, FORMAT_1, "old.yaml")))
    reading = imported_again(old)
    assert walls_of(reading.world) == "#... ..#. ...."
    assert "Kept 2 cells unlike the source's" in reading.notes[0]
    assert walls_of(imported_again(old, walls="class:mud").world) == ".... ..#. #..."
    level(tmp_path, "0808 0000 0000")
    assert walls_of(imported_again(reopened(reading.world)).world) == "...# ..#. ...."


def test_an_empty_record_takes_all_from_the_source(world, tmp_path):
    old = ws.load(saved(tmp_path, f"{FORMAT_1}  edits: []\n", "old.yaml"))
    assert walls_of(imported_again(old).world) == "##.. .... ...."


@pytest.mark.parametrize(
    ("row", "typed", "walls"),
    [("  #...\n", "  #..#\n", "#..# ..## ..##"), ("  a.##\n", "", "#... ..## ....")],
    ids=["a wall typed", "a row deleted"],
)
def test_rows_that_were_changed_in_a_text_editor_stay(world, tmp_path, row, typed, walls):
    reopened(world)
    file = tmp_path / "level.yaml"
    file.write_text(file.read_text().replace(row, typed))
    assert walls_of(imported_again(ws.load(file)).world) == walls


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("edits: [{at: [0, 0]}]", "an edit needs 'was'"),
        ('edits: [{at: [2, 0], to: [1, 0], was: "."}]', "top left"),
        ("edits: [{at: [0, 0], was: q}]", "a built-in symbol"),
        ("edits: 3", "must be a list"),
        ("extent: [0, 0, 4]\n  edits: []", "left, top, width, height"),
    ],
)
def test_a_faulty_record_is_refused_by_its_line(tmp_path, line, words):
    with pytest.raises(ws.WayscopeError, match=f"line 10: .*{words}"):
        ws.load(saved(tmp_path, f"{FORMAT_1}  {line}\n", "old.yaml"))
