"""Other libraries' searches, each set up as its own manual advises."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import wayscope as ws
from wayscope.world.grid import Cell


@dataclass(frozen=True)
class Rival:
    solve: Callable[[Cell, Cell], Any]
    cells: Callable[[Any], Any] = np.asarray  # the (x, y) of each cell of what `solve` gave. Not timed
    tidy: Callable[[], None] = lambda: None  # between two searches. Not timed


def _from_rows_and_columns(route: Any) -> Any:
    return np.asarray(route)[:, ::-1]


def w9_pathfinding(world: ws.Map) -> Rival:
    from w9_pathfinding import envs, pf

    grid = envs.Grid(
        np.where(np.isfinite(world.costs), 1, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    return Rival(pf.AStar(grid).find_path)


def pathfinding(world: ws.Map) -> Rival:
    from pathfinding.core.diagonal_movement import DiagonalMovement
    from pathfinding.core.grid import Grid
    from pathfinding.finder.a_star import AStarFinder

    grid = Grid(matrix=np.isfinite(world.costs).astype(int).tolist())
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)

    def tidy() -> None:
        grid.cleanup()
        grid.dirty = False

    return Rival(
        lambda start, goal: finder.find_path(grid.node(*start), grid.node(*goal), grid)[0],
        lambda nodes: np.array([(node.x, node.y) for node in nodes]),
        tidy,
    )


def pyastar2d(world: ws.Map) -> Rival:
    from pyastar2d import astar_path

    weights = world.costs.astype(np.float32)
    return Rival(lambda start, goal: astar_path(weights, start[::-1], goal[::-1]), _from_rows_and_columns)


def tcod(world: ws.Map) -> Rival:
    from tcod.path import Pathfinder, SimpleGraph

    costs = np.where(np.isfinite(world.costs), world.costs, 0).astype(np.int8)
    finder = Pathfinder(SimpleGraph(cost=costs, cardinal=1, diagonal=0))

    def solve(start: Cell, goal: Cell) -> Any:
        finder.add_root(start[::-1])
        return finder.path_to(goal[::-1])

    return Rival(solve, _from_rows_and_columns, finder.clear)


def scikit_image(world: ws.Map) -> Rival:
    """`MCP` has no heuristic: it is Dijkstra's algorithm, stopped at the goal."""
    from skimage.graph import MCP

    finder = MCP(world.costs, fully_connected=False)

    def solve(start: Cell, goal: Cell) -> Any:
        finder.find_costs([start[::-1]], [goal[::-1]])
        return finder.traceback(goal[::-1])

    return Rival(solve, _from_rows_and_columns)
