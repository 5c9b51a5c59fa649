"""What the visibility graph and the navigation mesh share: their needs, their A*, and the walk beside their lines."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u
from wayscope.base.compiled.clock import work_clock
from wayscope.search.algorithms.polygons.mesh import NO_CELL, ROUND_A_POINT, SCALE, Mesh, cells_at, mesh_of, turn
from wayscope.search.best_first import COUNTS, Search
from wayscope.search.best_first_task import NO_ROUTE, BestFirstTask, exact_search
from wayscope.search.driver import FOUND, Budget, Unfinished, drive, interruption
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.heuristics.entry import Heuristic
from wayscope.search.heuristics.on_graphs import StraightLine
from wayscope.search.node_pool import POOL
from wayscope.search.open_lists.entry import OpenList
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.problem import SearchOutcome, SearchProblem
from wayscope.search.space.grid import GridSpace, grid_space_of
from wayscope.world.grid import Cell, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.requirements import needs_one_cost, needs_plain_grid
from wayscope.world.space import ForwardSpace, edge_arrays

Point = tuple[int, int]
Checkpoint = Callable[[], None]


def needs_closed_corners(name: str, world: Map) -> str:
    if not world.geometry.squeezes:
        return ""
    return f"{name} has no way between walls that touch at a corner, and corners is always: change that, or use theta"


REQUIRES = needs_plain_grid, needs_one_cost, needs_closed_corners


def refusal_of_parts(heuristic: Heuristic, _: OpenList) -> str:
    if heuristic.is_automatic or heuristic.is_zero or heuristic is HEURISTICS["euclidean"]:
        return ""
    return f"{heuristic.name} estimates from cells, and this search goes between them: use the heuristic euclidean"


def centre_of(world: Map, cell: Cell) -> Point:
    q, r = world.geometry.to_axial(*cell)
    return int(SCALE * q), int(SCALE * r)


def on_mesh(
    search: Callable[[SearchProblem, Mesh, Checkpoint], SearchOutcome], problem: SearchProblem
) -> SearchOutcome:
    """Build the mesh unless the map has it, and search. Its `points`, in the mesh's units, become the route."""
    began = work_clock()

    def checkpoint() -> None:
        if reason := interruption(problem.budget, began):
            raise reason

    try:
        mesh = mesh_of(problem.world, checkpoint)
        built = work_clock()
        checkpoint()
        outcome = search(replace(problem, budget=problem.budget.after(built - began)), mesh, checkpoint)
    except Unfinished as error:
        return SearchOutcome(error.termination(), NO_ROUTE, 0, 0, 0, None)
    if outcome.points is not None:
        outcome.points = _without_straight_joins(outcome.points) / SCALE
        outcome.route = _walk_beside(problem, outcome.points)
    return outcome


def astar_over(problem: SearchProblem, space: ForwardSpace, places: Floats, start: int, goal: int) -> BestFirstTask:
    """`places` has each state's, true to scale."""
    heuristic = StraightLine(places, 0.0 if problem.heuristic.is_zero else problem.world.cost_range[0], goal)
    nodes, open_stamp = POOL.fresh_nodes(space.state_count)
    parts = problem.ranking(), heuristic, POOL.empty_frontier(empty_heap, 0.0), problem.new_recorder()
    search = Search(
        start, goal, nodes, open_stamp, *parts, True, np.zeros(COUNTS, np.int64), *edge_arrays(space.most_edges)
    )
    return BestFirstTask(search, space, problem)


def _without_straight_joins(points: Floats) -> Floats:
    points = points[np.append(True, np.diff(points, axis=0).any(axis=1))]
    is_kept = np.ones(len(points), bool)
    is_kept[1:-1] = turn(points[:-2].T, points[1:-1].T, points[2:].T) != 0
    return np.asarray(points[is_kept])


@part
class Band(NamedTuple):
    """Some of a grid's cells."""

    state_count: int
    most_edges: int
    grid: GridSpace
    is_inside: Ints

    def successors(self, state: int, states: Ints, costs: Floats) -> int:
        kept = 0
        for edge in range(self.grid.successors(state, states, costs)):
            if self.is_inside[u(states[edge])]:
                states[kept] = states[edge]
                costs[kept] = costs[edge]
                kept += 1
        return kept


def _walk_beside(problem: SearchProblem, points: Floats) -> Ints:
    """The cheapest walk over the cells round the lines. There is one, as those hold every cell that a line touches."""
    world, grid = problem.world, grid_space_of(problem.world)
    halves = np.append(0, np.cumsum(np.ceil(2 * abs(np.diff(points, axis=0)).max(axis=1))))
    samples = np.column_stack([np.interp(np.arange(halves[-1] + 1), halves, axis) for axis in points.T])
    cells = cells_at(world, np.floor(samples).astype(np.int64) + ROUND_A_POINT)
    cells = cells[cells != NO_CELL]
    band = Band(grid.state_count, grid.most_edges, grid, POOL.spare("band", grid.state_count, np.uint8))
    heuristic = HEURISTICS["euclidean"].toward(world, problem.goal)
    task = BestFirstTask(exact_search(band, problem.start_state, problem.goal_state, heuristic), band)
    try:
        band.is_inside[cells] = True
        ending = drive(task, Budget(np.inf))
    finally:
        band.is_inside[cells] = False
    assert ending.stop == FOUND
    return task.route()
