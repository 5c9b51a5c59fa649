"""Regions, lines, rectangles and fills, against neighbours found by measuring between cell centres."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings

from tests.support.boards import SHAPES, board_of, map_of, problems, shape_name
from wayscope.editor.tools import shapes
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.world.map import Map
from wayscope.world.regions import largest_free_region, regions
from wayscope.world.traps import Trap

LAYOUTS = [shape for shape in SHAPES if shape[2] != 8]
on_every_layout = pytest.mark.parametrize("shape", LAYOUTS, ids=shape_name)


def blank(shape, width=12, height=12):
    return Map.from_array(np.ones((height, width)), shape[0], layout=shape[1])


def cells_of(world, numbers):
    return set(map(world.cell, numbers))


def pieces(board, cells):
    """`cells` split into edge-connected groups, by a plain flood fill."""
    left, found = set(cells), set()
    while left:
        group = [left.pop()]
        for cell in group:
            joined = left.intersection(board.ring(cell, 1))
            left -= joined
            group += joined
        found.add(frozenset(group))
    return found


@on_every_layout
@pytest.mark.sampled
def test_regions_are_those_of_a_flood_fill(shape):
    @settings(max_examples=25)
    @given(problems((shape,), 14))
    def check(problem):
        world, expected = map_of(problem.board), pieces(problem.board, problem.board.free_cells)
        free = np.isfinite(world.costs)
        numbers = regions(free, world.geometry)
        assert np.array_equal(numbers > 0, free)
        assert {frozenset(cells_of(world, np.flatnonzero(numbers == n))) for n in set(numbers[free])} == expected
        largest = cells_of(world, largest_free_region(world))
        assert largest in expected
        assert len(largest) == max(map(len, expected))

    check()


def test_a_map_of_walls_has_no_region():
    assert len(largest_free_region(Map.from_array(np.zeros((3, 4))))) == 0


@given(problems())
def test_a_fill_covers_the_joined_cells_of_one_terrain(problem):
    world, board = map_of(problem.board), problem.board
    alike = [cell for cell in board.free_cells if world.cost_at(cell) == world.cost_at(problem.start)]
    [expected] = (piece for piece in pieces(board, alike) if problem.start in piece)
    assert cells_of(world, shapes.flood(world, problem.start)) == expected


def test_a_fill_stops_at_traps_and_does_nothing_off_the_map():
    world = painted(blank(SHAPES[0], 5, 1), np.array([2]), Trap(3))
    assert [shapes.flood(world, (x, 0)).tolist() for x in (-1, 0, 2, 5)] == [[], [0, 1], [2], []]


@on_every_layout
@pytest.mark.sampled
def test_a_line_has_no_gap_even_along_the_edge_of_the_map(shape):
    world = blank(shape, 6, 7)
    board, ends = board_of(world), list(itertools.product((0, 2, 5), (0, 1, 4, 5, 6)))
    for start, end in itertools.product(ends, repeat=2):
        cells = cells_of(world, shapes.line(world, start, end))
        assert {start, end} <= cells
        assert len(pieces(board, cells)) == 1, (start, end)
        a, b = board.centre(start), board.centre(end)
        assert all(abs(((board.centre(cell) - a) * (b - a).conjugate()).imag) <= 0.71 * abs(b - a) for cell in cells)


@on_every_layout
def test_a_line_from_off_the_map_does_not_wrap_round(shape):
    world = blank(shape)
    assert {x for x, _ in cells_of(world, shapes.line(world, (-6, 4), (2, 4)))} == {0, 1, 2}
    assert len(shapes.line(world, (-9, -9), (-5, -5), 2)) == 0


@on_every_layout
def test_a_wide_brush_is_a_square_or_a_hexagon(shape):
    world = blank(shape)
    counts = [len(shapes.line(world, (6, 6), (6, 6), size)) for size in (1, 2, 3)]
    assert counts == ([1, 7, 19] if world.grid == "hex" else [1, 4, 9])


def test_a_rectangle_is_the_same_from_any_corner_and_is_cut_at_the_edge():
    world = blank(SHAPES[0])
    expected = set(itertools.product(range(4), range(2, 5)))
    for corners in (((-3, 2), (3, 4)), ((3, 2), (0, 4)), ((3, 4), (0, 2))):
        assert cells_of(world, shapes.rectangle(world, *corners)) == expected
    assert cells_of(world, shapes.rectangle(world, (0, 2), (3, 4), hollow=True)) == expected - {(1, 3), (2, 3)}


@on_every_layout
def test_a_hollow_rectangle_seals_its_inside(shape):
    world = blank(shape, 24, 24)
    corners = (9, 8), (10, 17) if shape[1] in ("odd-r", "even-r") else (18, 9)
    corners = corners if world.geometry.staggered else ((9, 8), (14, 17))
    whole, edge = (cells_of(world, shapes.rectangle(world, *corners, hollow)) for hollow in (False, True))
    walled = painted(world, shapes.rectangle(world, *corners, True), WALL_PAINT)
    assert set(corners) <= edge
    assert len(pieces(board_of(world), edge)) == 1
    assert cells_of(world, shapes.flood(walled, min(whole - edge))) == whole - edge
