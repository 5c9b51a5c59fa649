"""Plain, slow searches that share nothing with the engine. Neighbours are found by measuring between cell centres."""

import heapq
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

Cell = tuple[int, int]
ROOT_2 = math.sqrt(2)


@dataclass(frozen=True)
class Board:
    """A map as plain data. `costs[y][x]` is inf for a wall."""

    costs: tuple[tuple[float, ...], ...]
    grid: str = "square"
    layout: str | None = None
    moves: int = 8
    corners: str = "never"
    diagonal: float = ROOT_2

    @cached_property
    def free_cells(self) -> list[Cell]:
        return [(x, y) for y, row in enumerate(self.costs) for x, cost in enumerate(row) if cost < math.inf]

    def is_free(self, cell: Cell) -> bool:
        x, y = cell
        return 0 <= y < len(self.costs) and 0 <= x < len(self.costs[0]) and self.costs[y][x] < math.inf

    def centre(self, cell: Cell) -> complex:
        """Where Tiled draws the cell, with y downward, scaled so that cells that share an edge are 1 apart."""
        x, y = cell
        if self.layout is None:
            return complex(x, y)
        along, across = (x, y) if self.layout.endswith("r") else (y, x)
        shift = 0.5 if (across % 2 == 1) == self.layout.startswith("odd") else 0
        pitch, gap = (1, math.sqrt(3) / 2) if self.grid == "hex" else (ROOT_2, ROOT_2 / 2)
        along_at, across_at = (along + shift) * pitch, across * gap
        return complex(along_at, across_at) if self.layout.endswith("r") else complex(across_at, along_at)

    def ring(self, cell: Cell, radius: float, first_angle: float = 0) -> list[Cell]:
        """The cells, on the map or off it, whose centres are this far away, clockwise from an angle."""
        near = [(cell[0] + dx, cell[1] + dy) for dx, dy in product(range(-2, 3), repeat=2)]
        ring = [other for other in near if math.isclose(abs(self.centre(other) - self.centre(cell)), radius)]
        return sorted(ring, key=lambda other: (self.angle(cell, other) - first_angle + 1e-6) % math.tau)

    def angle(self, cell: Cell, other: Cell) -> float:
        line = self.centre(other) - self.centre(cell)
        return math.atan2(line.imag, line.real)

    @cached_property
    def neighbours(self) -> dict[Cell, dict[Cell, float]]:
        """For each free cell, the cost of each legal move, in the order in which they are tried."""
        return {cell: self._moves_from(cell) for cell in self.free_cells}

    def _moves_from(self, cell: Cell) -> dict[Cell, float]:
        across_edges = self.ring(cell, 1)
        lengths = dict.fromkeys(across_edges, 1.0)
        if self.moves == 8:
            for other in self.ring(cell, ROOT_2, self.angle(cell, across_edges[0])):
                free_sides = sum(map(self.is_free, set(across_edges) & set(self.ring(other, 1))))
                if free_sides >= {"never": 2, "one": 1, "always": 0}[self.corners]:
                    lengths[other] = self.diagonal
        return {(x, y): length * self.costs[y][x] for (x, y), length in lengths.items() if self.is_free((x, y))}

    def route_cost(self, route: Iterable[Iterable[int]]) -> float:
        cells = [tuple(map(int, cell)) for cell in route]
        assert all(map(self.is_free, cells)), f"{cells} enters a wall or leaves the map"
        for cell, following in pairwise(cells):
            assert following in (cell, *self.neighbours[cell]), f"there is no move from {cell} to {following}"
        return sum(self.neighbours[cell].get(following, 1) for cell, following in pairwise(cells))

    def open_ground_cost(self, cell: Cell, goal: Cell) -> float:
        """The least cost if all were the cheapest terrain, with no walls or borders: the heuristic `auto`."""
        line = self.centre(goal) - self.centre(cell)
        axes = [self.centre(other) - self.centre(cell) for other in self.ring(cell, 1)]
        spans = sorted(abs((line / axis).imag) for axis in axes)  # how far the goal is to the side of each direction
        cheapest = min(self.costs[y][x] for x, y in self.free_cells)
        if self.grid == "hex":
            return cheapest * spans[-1] / math.sin(math.pi / 3)
        return cheapest * (spans[-1] + spans[0] * (self.diagonal - 1 if self.moves == 8 else 1))


def least_costs(board: Board, start: Cell, weigh: Callable[[float], float] = float) -> dict[Cell, float]:
    """Dijkstra's algorithm: the least cost of reaching every cell that can be reached."""
    settled: dict[Cell, float] = {}
    frontier = [(0.0, start)]
    while frontier:
        cost, cell = heapq.heappop(frontier)
        if cell not in settled:
            settled[cell] = cost
            for other, step in board.neighbours[cell].items():
                heapq.heappush(frontier, (cost + weigh(step), other))
    return settled


def fewest_steps(board: Board, start: Cell) -> dict[Cell, float]:
    return least_costs(board, start, weigh=lambda _: 1)


def astar_order(board: Board, start: Cell, goal: Cell, tie: str, weight: float) -> list[Cell]:
    """The cells that textbook A* expands, in order."""
    g, closed, opened_at, clock = {start: 0.0}, [], {start: 0}, 0
    h = {cell: board.open_ground_cost(cell, goal) for cell in board.free_cells}

    def rank(cell: Cell) -> tuple[float, ...]:
        ties = {"low-h": (round(h[cell], 7), cell[1], cell[0]), "fifo": (opened_at[cell],), "lifo": (-opened_at[cell],)}
        return round(g[cell] + weight * h[cell], 7), *ties[tie]

    while opened_at and goal not in closed:
        cell = min(opened_at, key=rank)
        del opened_at[cell]
        closed.append(cell)
        neighbours = list(board.neighbours[cell].items())
        if tie == "lifo" and board.moves == 8 and board.diagonal == 1:  # the diagonals go first
            neighbours.sort(key=lambda pair: pair[0] in board.ring(cell, 1))
        for other, step in neighbours:
            if other not in closed and g[cell] + step < g.get(other, math.inf) - 1e-7:
                clock += 1
                g[other], opened_at[other] = g[cell] + step, clock
    return closed


def depth_first_order(board: Board, start: Cell, goal: Cell) -> list[Cell]:
    """The cells that recursive depth-first search visits. Like a stack, it takes the last neighbour first."""
    visited: list[Cell] = []

    def visit(cell: Cell) -> bool:
        visited.append(cell)
        return cell == goal or any(other not in visited and visit(other) for other in reversed(board.neighbours[cell]))

    visit(start)
    return visited
