"""What is drawn agrees with what is on the map, near and far."""

import numpy as np
import pygame
import pytest

import wayscope as ws
from tests.support.pictures import AREA, DARK, GRIDS, drawn, field, is_like, view_of
from wayscope.draw.map.ground import LATEST, OPENED, PLAIN, floor_colour
from wayscope.draw.map.rulers import draw_rulers
from wayscope.draw.map.scene import Marks, Piece, Route, Scene, Values
from wayscope.draw.primitives.theme import THEMES, outdoors, theme_named
from wayscope.draw.scenes.search import route_points
from wayscope.search.trace.replay import OPEN
from wayscope.world.terrain import WALL

on_every_grid = pytest.mark.parametrize(("grid", "layout"), GRIDS)
NO_CELLS = np.empty(0, np.int64)


@on_every_grid
@pytest.mark.parametrize("size", [3.7, 7.3, 13, 36])
@pytest.mark.parametrize("theme", [theme_named(name) for name in THEMES], ids=THEMES)
def test_each_cell_shows_its_content(grid, layout, size, theme):
    raised = grid == "iso" and size >= 12  # such walls hide their neighbours, and have a test of their own
    content = np.random.default_rng(1).integers(3 if raised else 4, size=(151, 140))
    world = ws.Map.from_array(content != 3, grid, layout=layout)
    view, shades = view_of(world, size), np.array([0, 1, OPEN, 0], np.uint8)[content]
    picture = drawn(view, Scene(world, Marks(shades, 1, NO_CELLS)), theme)
    theme = outdoors(theme) if grid == "iso" else theme
    opened = floor_colour(PLAIN, OPENED, theme) if view.projection.close_up else theme.open_far
    colours = np.array([theme.grass, floor_colour(PLAIN, LATEST, theme), opened, theme.wall])
    x, y = np.floor(view.centres(np.arange(content.size))).astype(int).T
    shown = (x >= AREA.left) & (x < AREA.right) & (y >= AREA.top) & (y < AREA.bottom)
    assert shown.sum() > 50
    found, wanted = picture[x[shown], y[shown]], content.ravel()[shown]
    if raised:  # the ground has a texture and shows through the marks, so each cell need only be most like its own kind
        colours = np.array([np.median(found[wanted == kind], axis=0) for kind in range(3)])
        assert abs(colours[0] - theme.grass).max() < 15 and colours[1, 2] > colours[0, 2] + 30
        assert (np.abs(found[:, None] - colours).sum(axis=2).argmin(axis=1) == wanted).mean() > 0.98
    else:
        assert is_like(found, colours[wanted]).all()


@on_every_grid
@pytest.mark.parametrize("size", [0.4, 6, 40])
def test_nothing_is_drawn_outside_the_view(grid, layout, size):
    world = field(grid, layout, 300, 300)
    picture = drawn(view_of(world, size), Scene(world, outlines=[(np.arange(0, 90_000, 7), DARK.accent)]))
    inside = np.s_[AREA.left : AREA.right, AREA.top : AREA.bottom]
    assert is_like(picture[inside], DARK.accent).any()
    picture[inside] = DARK.canvas
    assert (picture == DARK.canvas).all()


@on_every_grid
@pytest.mark.parametrize("size", [0.11, 0.3, 0.55, 1.1, 1.7, 2.2])
@pytest.mark.parametrize("upright", [False, True])
@pytest.mark.sampled
def test_a_thin_wall_is_unbroken_far_out(grid, layout, size, upright):
    side = round(110 / size)
    bare, along = field(grid, layout, side, side), np.arange(side)
    view = view_of(bare, size)
    empty = drawn(view, Scene(bare))
    for line in range(side // 2, side // 2 + 3):
        wall = along * side + line if upright else line * side + along
        changed = np.abs(drawn(view, Scene(bare.with_kinds(wall, WALL))) - empty).max(axis=-1) > 15
        assert all(changed[x - 3 : x + 4, y - 3 : y + 4].any() for x, y in view.centres(wall).astype(int).tolist())


@on_every_grid
def test_an_edit_far_out_looks_like_a_map_made_that_way(grid, layout):
    bare, cells = field(grid, layout, 301, 203), np.array([0, 5000, 30_001, 301 * 203 - 1])
    view = view_of(bare, 0.3)
    before, edited = drawn(view, Scene(bare)), bare.with_kinds(cells, WALL)
    after = drawn(view, Scene(edited))
    assert (after != before).any()
    assert (after == drawn(view, Scene(ws.Map.from_array(edited.costs, grid, layout=layout)))).all()


@on_every_grid
def test_a_route_and_a_lone_open_cell_show_far_out(grid, layout):
    world, shades = field(grid, layout, 600, 600), np.zeros((600, 600), np.uint8)
    shades[101, 403] = OPEN
    view, path = view_of(world, 0.2), np.array([(x, 301) for x in range(600)])
    route = Route(route_points(world, path), DARK.path)
    picture = drawn(view, Scene(world, Marks(shades, 1, NO_CELLS), routes=[route]))
    assert is_like(picture, DARK.open).any()
    amber = picture[..., 0] > 200
    assert all(amber[x - 1 : x + 2, y - 1 : y + 2].any() for x, y in view.points(route.points).astype(int).tolist())


@pytest.mark.parametrize("layout", [layout for grid, layout in GRIDS if grid == "iso"])
@pytest.mark.parametrize("is_cliff", [False, True])
def test_in_iso_what_hides_a_route_a_pawn_or_the_current_cell_fades(layout, is_cliff):
    bare, heights = field("iso", layout), np.zeros((7, 9))
    heights[3, 4] = 3
    world = bare.with_heights(heights) if is_cliff else bare.with_kinds(np.array([bare.number((4, 3))]), WALL)
    view = view_of(bare, 72).over(world)
    (q, r), (x, y) = bare.geometry.to_axial(4, 3), map(int, view.centre((4, 3)))
    top = x + 40, y - (0 if is_cliff else view.projection.rise)
    solid = drawn(view, Scene(world))[top]

    def scenes(step):
        at = q + step, r + step
        yield Scene(world, routes=[Route(np.array([(at[0] + step, at[1] + step), at], float), DARK.path)])
        yield Scene(world, pieces=[Piece("pawn", at, DARK.path)])
        yield Scene(world, current=bare.number(bare.geometry.from_axial(*at)))

    assert all((drawn(view, scene)[top] != solid).any() for scene in scenes(-1))
    assert all((drawn(view, scene)[top] == solid).all() for scene in scenes(1))
    behind = next(scenes(-1))
    assert is_like(drawn(view, behind)[tuple(view.points(behind.routes[0].points)[1].astype(int) - (0, 4))], DARK.path)


@on_every_grid
def test_a_dense_screen_gets_the_same_picture_in_finer_detail(grid, layout):
    world, shades = field(grid, layout), np.full((7, 9), OPEN, np.uint8)
    scene = Scene(world, Marks(shades, 1, NO_CELLS), lambda cells: Values(np.full(len(cells), 88.8), None, None, None))
    widths, pictures = [], []
    for scale in (1, 2):
        view = view_of(world, 36, scale)
        pictures.append(drawn(view, scene))
        x, y = map(int, view.centre((4, 3)))
        ink = pictures[-1][x - 16 * scale : x + 16 * scale, y - 12 * scale : y + 8 * scale, 0] > 150
        widths.append((view.projection.extent[0], np.ptp(np.nonzero(ink)[0]) + 1))
    assert widths[1] == pytest.approx(np.multiply(widths[0], 2), rel=0.12)
    fine = pictures[1][x - 16 : x + 16, y - 24 : y + 16]
    assert (fine[:-1] != fine[1:]).any(axis=(1, 2)).mean() > 0.75  # doubled pixels would give a half


@on_every_grid
def test_rulers_lie_beside_the_map_and_not_on_it(grid, layout):
    world = field(grid, layout)
    view, surface = view_of(world, 20), pygame.Surface(AREA.bottomright, depth=32)
    draw_rulers(surface, view, DARK)
    inked = np.argwhere(pygame.surfarray.array_red(surface) > 40).tolist()
    assert inked
    assert not any(world.contains(view.cell_at(x, y)) for x, y in inked)
