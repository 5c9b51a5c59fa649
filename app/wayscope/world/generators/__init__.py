"""Maps made from a seed: `GENERATORS["maze"].generate(49, 33, grid, seed=7)`."""

from wayscope.base.registry import Registry
from wayscope.world.generators.caves import CAVES
from wayscope.world.generators.generator import Generator
from wayscope.world.generators.hills import HILLS
from wayscope.world.generators.maze import MAZE
from wayscope.world.generators.random import RANDOM
from wayscope.world.generators.rooms import ROOMS
from wayscope.world.generators.terrain import TERRAIN

GENERATORS: Registry[Generator] = Registry("generator", [RANDOM, MAZE, ROOMS, CAVES, TERRAIN, HILLS])
