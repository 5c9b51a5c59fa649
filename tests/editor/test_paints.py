"""What each paint does to a map."""

import math

import numpy as np
import pytest

from wayscope.base.errors import WayscopeError
from wayscope.editor.edits.agents import with_an_agent
from wayscope.editor.tools.paints import WALL_PAINT, is_same_paint, painted, terrains_on_offer, title_of
from wayscope.world.agent import Agent
from wayscope.world.generators.terrain import STOCK
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import SPARE_SYMBOLS, Legend, Terrain
from wayscope.world.traps import Trap

SAND, MUD, WATER = STOCK
EVERY_CELL, WALL = np.arange(4), math.inf


def strip(*terrains, agents=()):
    return Map(Ground(np.zeros((1, 4), np.uint8), Legend().with_terrains(terrains)), agents=agents)


def test_a_stock_terrain_joins_the_legend_once():
    world = painted(painted(strip(), np.array([1]), MUD), np.array([2]), MUD)
    assert world.costs.tolist() == [[1, 5, 5, 1]]
    assert world.legend.called("mud") == [MUD]
    assert [title_of(one) for one in terrains_on_offer(world)] == ["Ground", "Sand", "Mud", "Water"]


def test_a_stock_terrain_leaves_a_taken_symbol_to_its_owner():
    lava = Terrain(MUD.symbol, 50, "lava")
    world = painted(painted(strip(lava), np.array([1]), MUD), np.array([2]), MUD)
    [mud] = world.legend.called("mud")
    assert world.legend.called("lava") == [lava]
    assert mud.symbol != lava.symbol
    assert is_same_paint(mud, MUD)


def test_a_full_legend_is_refused():
    world = strip(*(Terrain(symbol, 2.5) for symbol in SPARE_SYMBOLS + "%$&+=^_"))
    with pytest.raises(WayscopeError, match="no symbol left for mud"):
        painted(world, EVERY_CELL, MUD)


@pytest.mark.parametrize("paint", [None, WALL_PAINT, MUD, Trap(3)])
def test_painting_nothing_new_gives_the_same_map(paint):
    world = painted(strip(), EVERY_CELL, paint)
    assert painted(world, EVERY_CELL, paint) is world
    assert painted(world, EVERY_CELL[:0], SAND) is world


def test_no_wall_buries_a_start_or_a_goal():
    world = strip(agents=(Agent("Red", (0, 0), (2, 0)),))
    assert painted(world, EVERY_CELL, WALL_PAINT).costs.tolist() == [[1, WALL, 1, WALL]]
    assert painted(world, EVERY_CELL, MUD).costs.tolist() == [[5, 5, 5, 5]]


def test_nor_does_a_terrain_that_is_a_wall_to_that_agent():
    agents = Agent("Cat", (0, 0), (1, 0), costs={"water": WALL}), Agent("Duck", (2, 0), (3, 0))
    assert painted(strip(WATER, agents=agents), EVERY_CELL, WATER).costs.tolist() == [[1, 1, 9, 9]]


def test_traps_and_walls_replace_each_other_and_the_eraser_takes_both():
    world = painted(painted(strip(), EVERY_CELL, WALL_PAINT), np.array([0, 1, 2]), Trap(4))
    world = painted(painted(world, np.array([0]), WALL_PAINT), np.array([1]), MUD)
    assert world.costs.tolist() == [[WALL, 5, 1, WALL]]
    assert [world.traps.at(cell) for cell in range(4)] == [None, Trap(4), Trap(4), None]
    erased = painted(world, EVERY_CELL, None)
    assert (erased.costs.tolist(), len(erased.traps)) == ([[1, 1, 1, 1]], 0)


def test_walls_and_the_eraser_work_where_their_symbols_mean_something_else():
    world = strip(Terrain(".", WALL), Terrain("#", 3))
    assert painted(painted(world, EVERY_CELL, None), np.array([1]), WALL_PAINT).costs.tolist() == [[1, WALL, 1, 1]]


def test_a_map_without_an_agent_gets_one_in_its_largest_region():
    [agent] = with_an_agent(Map.from_array([[1, 0, 1, 1, 1, 0, 1]])).agents
    assert (agent.start, agent.goal) == ((2, 0), (4, 0))
    assert with_an_agent(Map.from_array([[0, 0]])).agents == ()
