"""Generated maps, judged by the reference's own idea of which cells are neighbours."""

import zlib

import numpy as np
import pytest

from tests.support.boards import board_of
from tests.support.reference import fewest_steps
from wayscope.base.errors import WayscopeError
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Grid
from wayscope.world.grid_names import LAYOUTS
from wayscope.world.regions import regions

GRIDS = [
    Grid(),
    Grid().changed("iso"),
    *(Grid().changed(kind, layout) for kind in ("hex", "iso") for layout in LAYOUTS),
    Grid().changed("iso", "odd-r", 8),
]
SIZES = [(1, 1), (2, 1), (1, 7), (9, 1), (2, 2), (3, 8), (5, 5), (6, 7), (17, 16)]
every_grid = pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: f"{grid.kind}-{grid.layout}-{grid.moves}")


@every_grid
@pytest.mark.parametrize("kind", GENERATORS.names)
@pytest.mark.sampled
def test_the_goal_is_reachable_and_but_for_random_so_is_every_cell(kind, grid):
    for seed, (width, height) in enumerate(SIZES):
        world = GENERATORS[kind].generate(width, height, grid, seed=seed)
        assert (world.width, world.height, world.geometry) == (width, height, grid)
        board = board_of(world)
        reached = fewest_steps(board, world.agents[0].start if world.agents else board.free_cells[0])
        assert kind == "random" or set(reached) == set(board.free_cells)
        assert all(reached[agent.goal] > 0 for agent in world.agents)
    assert reached[world.agents[0].goal] >= (3 if kind == "random" else 7)


@every_grid
def test_a_maze_has_no_loop_and_fills_the_map(grid):
    board = board_of(GENERATORS["maze"].generate(41, 36, grid, seed=3))  # large enough for four diggers
    moves = sum(map(len, board.neighbours.values()))
    assert moves == 2 * (len(board.free_cells) - 1)
    assert len(fewest_steps(board, board.free_cells[0])) == len(board.free_cells) > 0.33 * 41 * 36


def test_a_large_maze_winds_as_much_as_a_small_one():
    def straight_share(side):
        free = np.isfinite(GENERATORS["maze"].generate(side, side).costs)
        return (free[1::2, :-2:2] & free[1::2, 2::2]).mean() + (free[:-2:2, 1::2] & free[2::2, 1::2]).mean()

    assert straight_share(301) < straight_share(31) + 0.1


@every_grid
@pytest.mark.parametrize("kind", ["rooms", "caves"])
@pytest.mark.parametrize("density", [0.5, 0.8])
def test_rooms_and_caves_are_joined_rather_than_filled_in(kind, density, grid):
    generator = GENERATORS[kind]
    world = generator.generate(120, 90, grid, density, seed=1)
    assert np.isinf(world.costs).mean() == pytest.approx(density, abs=0.09)


@pytest.mark.parametrize("density", [0, 0.013, 0.3, 0.999, 1])
def test_random_has_exactly_its_share_of_walls(density):
    assert np.isinf(GENERATORS["random"].generate(37, 21, density=density).costs).sum() == round(density * 37 * 21)


def test_terrain_is_the_stock_in_patches():
    world = GENERATORS["terrain"].generate(80, 60, density=0.4)
    assert set(np.unique(world.costs)) == {1, 2, 5, 9}
    assert (world.costs > 1).sum() == 0.4 * 80 * 60
    water = world.costs == 9
    assert water.sum() / len(np.unique(regions(water, world.geometry))) > 20


def test_a_seed_gives_the_same_map_on_every_machine():
    def checksum(generator, seed):
        return zlib.crc32(generator.generate(60, 40, seed=seed).kinds.tobytes())

    assert [checksum(generator, 7) for generator in GENERATORS] == [
        4196081764,
        30705017,
        464262232,
        1545029142,
        537071046,
        2371908424,
    ]
    assert all(checksum(generator, 7) != checksum(generator, 8) for generator in GENERATORS)


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("maze", {"density": 0.3}, "maze has no density"),
        ("caves", {"density": 0.95}, "from 0 to 0.9"),
        ("random", {"density": "nan"}, "from 0 to 1"),
        ("random", {"seed": -1}, "the seed must be"),
    ],
)
def test_bad_settings_are_refused(kind, options, message):
    with pytest.raises(WayscopeError, match=message):
        GENERATORS[kind].generate(9, 9, **options)
