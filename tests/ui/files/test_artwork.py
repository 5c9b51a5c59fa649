"""A Tiled map's artwork: its picture, and how it lies under the grid."""

import json

import numpy as np
import pygame
import pytest
from PIL import Image
from pygame import FRect

from tests.formats.test_families import FAMILIES
from tests.support.window import Window
from wayscope.base.prose import plain
from wayscope.draw.artwork import artwork, tile_images, underlay
from wayscope.draw.artwork.artwork import Artwork
from wayscope.draw.export.search import MapAnimation
from wayscope.draw.export.writing import export_png
from wayscope.editor.edits.resizing import ground_within
from wayscope.editor.tools.area import Box
from wayscope.editor.tools.paints import painted
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.model import FLIPPED_ACROSS, FLIPPED_DIAGONALLY, FLIPPED_DOWN, TURNED_120
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.ui.actions.table import ACTIONS
from wayscope.ui.actions.view import has_artwork
from wayscope.world.terrain import Terrain

RED, GREEN, BLUE, PINK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 0, 255)
SIDE, QUARTERED = 16, 4
SHAPES = {
    "square": {},
    "iso": {"orientation": "isometric"},
    "staggered": {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "even"},
    "hex": {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd", "hexsidelength": 8},
}


def channel_of(x, y):
    return (x + 2 * y) % 3


def write_map(folder, data=None, size=(9, 8), layers=(), **entries):
    """The tiles are a red, a green and a blue spot, then one in quarters. Pink is the transparent colour."""
    sheet = Image.new("RGB", (4 * (SIDE + 2), SIDE + 2), PINK)
    for place, colour in enumerate((RED, GREEN, BLUE)):
        sheet.paste(colour, (place * 18 + 5, 5, place * 18 + 13, 13))
    for colour, (x, y) in ((RED, (55, 1)), (GREEN, (63, 1)), (BLUE, (55, 9))):
        sheet.paste(colour, (x, y, x + 8, y + 8))
    sheet.save(folder / "tiles.png")
    tile_size, (width, height) = {"tilewidth": SIDE, "tileheight": SIDE}, size
    tileset = {"firstgid": 1, "image": "tiles.png", "margin": 1, "spacing": 2, "transparentcolor": "#ff00ff"}
    data = data or [1 + channel_of(x, y) for y in range(height) for x in range(width)]
    tiled = {"orientation": "orthogonal", "width": width, "height": height, "tilesets": [tileset | tile_size]}
    tiled["layers"] = [{"type": "tilelayer", "name": "Ground", "data": data}, *layers]
    (folder / "level.tmj").write_text(json.dumps(tiled | tile_size | entries))
    return folder / "level.tmj"


def artwork_of(path):
    return Artwork(parse_tiled(Source.from_file(path)))


def strongest(colour):
    """The channel that stands out, if one does."""
    _, middle, high = sorted(range(3), key=lambda channel: colour[channel])
    return high if colour[high] > colour[middle] + 60 else None


@pytest.mark.parametrize(
    ("flags", "red", "green"),
    [
        (0, (2, 2), (13, 2)),
        (FLIPPED_ACROSS, (13, 2), (2, 2)),
        (FLIPPED_DOWN, (2, 13), (13, 13)),
        (FLIPPED_DIAGONALLY, (2, 2), (2, 13)),
        (FLIPPED_DIAGONALLY | FLIPPED_ACROSS, (13, 2), (13, 13)),
    ],
)
def test_tiles_flip_as_their_flags_say(tmp_path, flags, red, green):
    surface = artwork_of(write_map(tmp_path, [QUARTERED | flags], (1, 1))).picture().surface
    assert (surface.get_at(red)[:3], surface.get_at(green)[:3]) == (RED, GREEN)
    assert surface.get_at((15 - red[0], 15 - red[1])).a == 0


def test_a_hexagons_two_turns_make_half_a_circle(tmp_path):
    gid = QUARTERED | FLIPPED_DIAGONALLY | TURNED_120
    surface = artwork_of(write_map(tmp_path, [gid], (1, 1), **SHAPES["hex"])).picture().surface
    assert [surface.get_at(at)[:3] for at in ((13, 13), (2, 13), (13, 2))] == [RED, GREEN, BLUE]


def test_groups_pass_down_opacity_and_offset_to_objects_and_images(tmp_path):
    objects = {"type": "objectgroup", "objects": [{"gid": QUARTERED, "x": 0, "y": 32, "width": 32, "height": 32}]}
    image = {"type": "imagelayer", "image": "tiles.png", "offsety": 40}
    group = {"type": "group", "opacity": 0.5, "offsetx": 10, "layers": [objects, image, image | {"visible": False}]}
    surface = artwork_of(write_map(tmp_path, [0] * 72, layers=[group])).picture().surface
    assert surface.get_at((9, 4)).a == 0
    assert [tuple(surface.get_at(at)) for at in ((12, 4), (40, 4), (10, 40))] == [(*c, 128) for c in (RED, GREEN, PINK)]


def test_a_region_is_that_part_of_the_whole(tmp_path):
    art = artwork_of(write_map(tmp_path, **SHAPES["iso"]))
    whole, part = art.picture().surface.subsurface(40, 30, 50, 60), art.picture(1, FRect(40, 30, 50, 60))
    assert pygame.image.tobytes(whole, "RGBA") == pygame.image.tobytes(part.surface, "RGBA")
    assert part.cells_at(part.centres([(3, 4)])).tolist() == [[3, 4]]


def test_very_many_cells_have_their_tiles_mean_colours(tmp_path, monkeypatch):
    monkeypatch.setattr(artwork, "MOST_STAMPS", 10)
    surface = artwork_of(write_map(tmp_path)).picture(1 / SIDE).surface
    assert all(strongest(surface.get_at((x, y))) == channel_of(x, y) for x in range(9) for y in range(8))


def test_a_bad_or_oversized_image_is_one_note_and_the_rest_is_drawn(tmp_path, monkeypatch):
    (tmp_path / "bad.png").write_text("no picture")
    path = write_map(tmp_path, layers=[{"type": "imagelayer", "image": "bad.png"}] * 2)
    art = artwork_of(path)
    assert art.picture().surface.get_at((8, 8))[:3] == RED
    assert ["bad.png is damaged" in note for note in art.notes] == [True]
    monkeypatch.setattr(tile_images, "MAX_PIXELS", 100)
    art = artwork_of(path)
    assert art.tile(1) is None
    assert "past the limit of 100 pixels" in art.notes[0]


def lines_up(window, left=0, top=0):
    cells = [(x, y) for x in (1, 2, 4) for y in (1, 2, 3)]
    return all(strongest(window.colour_at((x, y))) == channel_of(x + left, y + top) for x, y in cells)


def opened(path):
    window = Window(path)
    window.state.dialog = None
    window.state.notices.clear()
    window.state.document.amend("clearing", window.world.changed(agents=()))
    window.settle()
    return window


@pytest.mark.parametrize("shape", SHAPES)
def test_it_lines_up_near_and_far_and_after_a_crop(tmp_path, shape):
    window = opened(write_map(tmp_path, **SHAPES[shape]))
    assert lines_up(window)
    window.state.viewport.zoom_by(-30)
    window.settle()
    assert not window.state.viewport.view.projection.close_up
    assert lines_up(window)
    window.state.document.amend("cropping", ground_within(window.world, Box(1, 3, 7, 8)))
    window.settle()
    assert lines_up(window, 1, 3)


def test_a_large_picture_is_sharpened_where_it_is_seen(tmp_path, monkeypatch):
    monkeypatch.setattr(underlay, "OVERVIEW_PIXELS", 20)
    window = opened(write_map(tmp_path))
    assert window.state.artwork.underlay.detail
    assert lines_up(window)


def test_it_can_be_hidden_and_is_not_drawn_on_another_grid(tmp_path):
    window = opened(write_map(tmp_path))
    window.click("eye.Tiled artwork")
    window.settle()
    assert strongest(window.colour_at((1, 1))) is None
    ACTIONS["hide.artwork"].run(window.state)
    window.settle()
    assert lines_up(window)
    window.state.document.amend("a grid", window.world.changed(geometry=window.world.geometry.changed("hex")))
    window.settle()
    assert not has_artwork(window.state)


def test_it_follows_its_source_and_says_once_that_it_is_gone(tmp_path):
    window = opened(path := write_map(tmp_path))
    list(export_png(MapAnimation(window.world), picture := tmp_path / "out.png", (90, 80), "dark", 0).steps)
    assert {strongest(colour) for _, colour in Image.open(picture).getcolors(7200)} >= {0, 1, 2}
    Image.new("RGB", (72, 18), BLUE).save(tmp_path / "tiles.png")
    window.frame(seconds=2)
    window.settle()
    assert strongest(window.colour_at((1, 1))) == 2
    path.unlink()
    said = []
    for _ in range(3):
        window.frame(seconds=2)
        window.settle()
        said += [plain(window.state.notices.current.sentence)] if window.state.notices.current else []
        window.state.notices.clear()
    assert sum("Tiled artwork is left out" in one for one in said) == 1
    assert not has_artwork(window.state)


def test_mud_stands_out_from_grey_artwork_near_and_far(tmp_path):
    path = write_map(tmp_path)
    Image.new("RGB", (72, 18), (120, 120, 120)).save(tmp_path / "tiles.png")
    window = opened(path)
    window.state.document.amend("mud", painted(window.world, np.arange(18), Terrain("m", 5, "mud")))
    for zoom in (0, -30):
        window.state.viewport.zoom_by(zoom)
        window.settle()
        red, _, blue = window.colour_at((4, 1))[:3]
        assert red > blue + 60


def test_a_tile_is_drawn_at_the_size_and_in_the_order_that_the_map_says():
    def picture(name):
        return Artwork(parse_tiled(Source.from_file(FAMILIES / "tiled" / name))).picture().surface

    assert picture("render-size.tmx").get_bounding_rect() == (0, 48, 16, 16)
    overlap = picture("draw-order.tmx").get_at((32, 40))
    assert overlap.b > overlap.r
