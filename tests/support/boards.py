"""Random maps on every grid, and every way to search them, for property tests."""

import math
import random
from dataclasses import dataclass

from hypothesis import strategies as st

import wayscope as ws
from tests.support.reference import ROOT_2, Board, Cell
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import refusal_of, refusal_of_pairing
from wayscope.search.heuristics import HEURISTICS
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.solver import find_route
from wayscope.world.agent import SolverConfig

LAYOUTS = ("odd-r", "even-r", "odd-q", "even-q")
SHAPES = (
    *(("square", None, moves) for moves in (8, 4)),
    *(("hex", layout, 6) for layout in LAYOUTS),
    *(("iso", layout, moves) for layout in (None, *LAYOUTS) for moves in (8, 4)),
)
TERRAIN_SETS = ((1.0,), (1.0, 1.0, 3.0, 9.0), (0.25,), (0.1, 1.0, 12.5), (1.0, 1.1, 1.2))

# These expand each cell at most once, in one pass, so more can be said of their recordings.
PLAIN = ("astar", "dijkstra", "bfs", "greedy", "dfs")
PLAIN_METHODS = [
    SolverConfig(algorithm.name, heuristic, open_list)
    for algorithm in map(ALGORITHMS.__getitem__, PLAIN)
    for heuristic in (HEURISTICS.names if algorithm.uses_heuristic else [None])
    for open_list in (OPEN_LISTS.names if algorithm.uses_open_list else [None])
    if heuristic != "table"  # which only a graph has
    if open_list == "auto" or not (heuristic and HEURISTICS[heuristic].knows_map)  # each such pair is slow to compile
    if open_list in (None, "auto", "binary-heap") or (algorithm.name, heuristic) == ("astar", "auto")
]
METHODS = PLAIN_METHODS + [
    SolverConfig(algorithm.name, heuristic)
    for algorithm in ALGORITHMS
    if algorithm.name not in PLAIN
    for heuristic in [None, *["manhattan"] * algorithm.uses_heuristic]
    if not refusal_of_pairing(SolverConfig(algorithm.name, heuristic))
]


@dataclass(frozen=True)
class Problem:
    board: Board
    start: Cell
    goal: Cell

    def solve(self, method: SolverConfig, record: bool = False) -> ws.Result:
        return find_route(map_of(self.board), self.start, self.goal, method, record=record)

    def methods(self) -> list[SolverConfig]:
        """Those that do not refuse this map."""
        world = map_of(self.board)
        return [method for method in METHODS if not refusal_of(method, world)]


def map_of(board: Board) -> ws.Map:
    rules = {"layout": board.layout, "moves": board.moves, "corners": board.corners, "diagonal": board.diagonal}
    return ws.Map.from_array(board.costs, board.grid, **rules)


def board_of(world: ws.Map) -> Board:
    costs = tuple(map(tuple, world.costs.tolist()))
    return Board(costs, world.grid, world.layout, world.moves, world.corners, world.diagonal)


def expansion_order(result: ws.Result) -> list[Cell]:
    trace = result.trace
    return [divmod(int(state), trace.shape[1])[::-1] for state in trace.states[trace.step_ends[:-1]]]


def random_problem(shape: tuple[str, str | None, int], seed: int, longest_side: int) -> Problem:
    dice = random.Random(seed)
    width, height = dice.randint(1, longest_side), dice.randint(1, longest_side)
    terrains, walls = dice.choice(TERRAIN_SETS), dice.choice((0, 0.15, 0.25, 0.4))
    costs = [
        [math.inf if dice.random() < walls else dice.choice(terrains) for _ in range(width)] for _ in range(height)
    ]
    start, goal = ((dice.randrange(width), dice.randrange(height)) for _ in range(2))
    for x, y in (start, goal):
        costs[y][x] = dice.choice(terrains)
    corners, diagonal = dice.choice(("never", "one", "always")), dice.choice((ROOT_2, ROOT_2, 1.0, 1.4, 2.0))
    return Problem(Board(tuple(map(tuple, costs)), *shape, corners, diagonal), start, goal)


def problems(shapes: tuple = SHAPES, longest_side: int = 10) -> st.SearchStrategy[Problem]:
    """Cells come from a seed: drawn one by one they are slow, and nearly always make a trivial map."""
    return st.builds(random_problem, st.sampled_from(shapes), st.integers(0, 2**32), st.just(longest_side))


def problems_for(algorithm: str, longest_side: int = 10) -> st.SearchStrategy[Problem]:
    """Those whose maps the algorithm does not refuse."""
    refusal = ALGORITHMS[algorithm].refusal
    return problems(longest_side=longest_side).filter(lambda problem: not refusal(map_of(problem.board)))


def shape_name(shape: tuple) -> str:
    return "-".join(str(part) for part in shape if part)
