"""Grid geometry and legal moves, against neighbours measured between cell centres."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, problems, shape_name
from tests.support.reference import least_costs
from wayscope.world.cache import MOST_EDITS_TO_UPDATE
from wayscope.world.grid import Grid
from wayscope.world.moves import legal_moves
from wayscope.world.terrain import GROUND, WALL


def neighbours(world: ws.Map, x: int, y: int) -> list[tuple[int, int]]:
    offsets = world.geometry.offsets[world.geometry.parity(x, y)].tolist()
    return [(x + dx, y + dy) for move, (dx, dy) in enumerate(offsets) if legal_moves(world)[y, x] >> move & 1]


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=15)
@given(data=st.data())
@pytest.mark.sampled
def test_moves_and_distances_are_those_of_the_geometry(shape, data):
    problem = data.draw(problems((shape,)))
    board, world = problem.board, map_of(problem.board)
    for y, x in np.ndindex(world.height, world.width):
        assert neighbours(world, x, y) == list(board.neighbours.get((x, y), []))
        assert world.geometry.from_axial(*world.geometry.to_axial(x, y)) == (x, y)
        distance = abs(board.centre((x, y)) - board.centre(problem.goal))
        assert world.geometry.straight_distance((x, y), problem.goal) == pytest.approx(distance)


@settings(max_examples=200)
@given(problems(longest_side=16), st.data())
@pytest.mark.slow
def test_mended_moves_equal_rebuilt_ones(problem, data):
    world = map_of(problem.board)
    first, before = world, legal_moves(world).copy()
    cells = st.lists(st.integers(0, world.kinds.size - 1), max_size=3)
    for painted, kind, looked_at in data.draw(
        st.lists(st.tuples(cells, st.sampled_from([GROUND, WALL]), st.booleans()))
    ):
        world = world.with_kinds(np.array(painted, np.int64), kind)
        if looked_at:
            legal_moves(world)
    assert np.array_equal(legal_moves(world), legal_moves(map_of(board_of(world))))
    assert np.array_equal(legal_moves(first), before)


def test_more_edits_than_are_remembered_still_give_the_right_moves():
    world = ws.Map.from_array(np.ones((30, 30)))
    legal_moves(world)
    for cell in range(MOST_EDITS_TO_UPDATE + 5):
        world = world.with_kinds(np.array([3 * cell]), WALL)
    assert np.array_equal(legal_moves(world), legal_moves(map_of(board_of(world))))


def test_painting_a_cheaper_terrain_rescales_the_heuristic():
    world = ws.Map.from_array(np.full((3, 9), 9), moves=4)
    assert ws.solve(world, (0, 0), (8, 0)).cost == 72
    road = world.with_kinds(np.arange(18, 27), GROUND)
    assert ws.solve(road, (0, 0), (8, 0)).cost == least_costs(board_of(road), (0, 0))[8, 0] == 36
    assert ws.solve(world, (0, 0), (8, 0)).cost == 72


def test_each_grid_has_its_own_defaults():
    grids = [Grid().changed(kind) for kind in ("square", "isometric", "HEX")]
    assert [(grid.moves, grid.layout) for grid in grids] == [(8, None), (4, None), (6, "odd-r")]
    assert grids[2].changed("square") == Grid()
    assert Grid().changed("iso", "odd-q").changed(layout="none").layout is None


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"grid": "hexx"}, "did you mean 'hex'"),
        ({"layout": "odd-r"}, "needs grid hex or iso"),
        ({"grid": "hex", "layout": "none"}, "unknown layout"),
        ({"grid": "hex", "moves": 8}, "always has 6 moves"),
        ({"moves": 5}, "moves must be 4 or 8"),
        ({"corners": "sometimes"}, "use never, one or always"),
        ({"diagonal": 2.5}, "from 1 to 2"),
        ({"diagonal": float("nan")}, "from 1 to 2"),
    ],
)
def test_rules_that_make_no_sense_are_refused(rules, message):
    with pytest.raises(ws.WayscopeError, match=message):
        Grid().changed(**rules)
