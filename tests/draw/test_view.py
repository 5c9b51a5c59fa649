"""The camera, and finding the cell under a pixel."""

import numpy as np
import pytest
from pygame import Rect

from tests.support.pictures import AREA, GRIDS, field, view_of
from wayscope.draw.map.view import Camera

pytestmark = pytest.mark.parametrize(("grid", "layout"), GRIDS)


@pytest.mark.parametrize("size", [0.3, 5, 12, 37.7, 144])
@pytest.mark.parametrize("scale", [1, 1.25, 2])
def test_the_cell_at_a_centre_is_that_cell(grid, layout, size, scale):
    view = view_of(field(grid, layout), size, scale)
    cells = [(x, y) for x in range(-1, 10) for y in range(-1, 8)]
    assert [view.cell_at(*view.centre(cell)) for cell in cells] == cells


def test_a_cell_is_picked_up_to_its_corners_and_no_further(grid, layout):
    view = view_of(field(grid, layout), 40)
    x, y = view.centre((3, 3))
    for dx, dy in view.projection.outline:
        assert view.cell_at(x + 0.95 * dx, y + 0.95 * dy) == (3, 3)
        assert view.cell_at(x + 1.05 * dx, y + 1.05 * dy) != (3, 3)


def test_a_fitted_map_is_wholly_in_view(grid, layout):
    world = field(grid, layout, 31, 22)
    view = Camera().view(world, AREA, 1)
    assert all(AREA.collidepoint(centre) for centre in view.centres(np.arange(31 * 22)).tolist())


def test_every_cell_under_a_pixel_counts_as_visible(grid, layout):
    world = field(grid, layout, 90, 90)
    view = view_of(world, 20)
    pixels = [(x, y) for x in range(AREA.left, AREA.right, 7) for y in range(AREA.top, AREA.bottom, 7)]
    assert {world.number(view.cell_at(*pixel)) for pixel in pixels} <= set(view.visible_cells()[0].tolist())


def test_zooming_keeps_the_point_under_the_pointer(grid, layout):
    world, camera, rect, pointer = field(grid, layout, 200, 200), Camera(), Rect(160, 80, 970, 700), (700, 400)
    view = camera.view(world, rect, 1)
    point, first_size = np.array([view.axial_at(*pointer)]), view.projection.size
    for _ in range(8):  # the first view is rounded to a whole pixel, and zooming magnifies that
        camera.zoom(view, 2**0.5, pointer)
        view = camera.view(world, rect, 1)
        assert view.points(point)[0] == pytest.approx(pointer, abs=1 + view.projection.size / first_size / 2)
    assert view.projection.size > 14 * first_size


def test_panning_moves_the_map_with_the_pointer(grid, layout):
    world, camera = field(grid, layout), Camera()
    before = camera.view(world, AREA, 1)
    camera.pan(before, 17, -9)
    moved = np.subtract(camera.view(world, AREA, 1).centre((2, 2)), before.centre((2, 2)))
    assert moved == pytest.approx((17, -9), abs=1)
