"""Judges a straight line by clipping it against each cell, in fractions. It shares nothing with the engine."""

import math
from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, product

from tests.support.reference import Board, Cell

Point = tuple[int, int]

# Stretching an axis keeps lines straight and their shares as they are, so every corner can be at whole numbers.
SQUARE = ((1, 1), (-1, 1), (-1, -1), (1, -1))
DIAMOND = ((1, 0), (0, 1), (-1, 0), (0, -1))
HEXAGON = ((1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1))


def centre(board: Board, cell: Cell) -> Point:
    """Shifted columns are mirrored into shifted rows."""
    if board.layout is None:
        return 2 * cell[0], 2 * cell[1]
    along, across = cell if board.layout.endswith("r") else cell[::-1]
    shifted = (across % 2 == 1) == board.layout.startswith("odd")
    return 2 * along + shifted, across * (3 if board.grid == "hex" else 1)


def clipped(board: Board, cell: Cell, start: Point, end: Point) -> tuple[Fraction, Fraction] | None:
    """The shares of the line between which it is in the cell or on its border."""
    (x, y), low, high = centre(board, cell), Fraction(0), Fraction(1)
    corners = HEXAGON if board.grid == "hex" else DIAMOND if board.layout else SQUARE
    for (ax, ay), (bx, by) in pairwise((*corners, corners[0])):
        first, last = ((bx - ax) * (py - y - ay) - (by - ay) * (px - x - ax) for px, py in (start, end))
        if first < 0 and last < 0:
            return None
        if first < 0:
            low = max(low, Fraction(first, first - last))
        if last < 0:
            high = min(high, Fraction(first, first - last))
    return (low, high) if low <= high else None


def touched_cells(board: Board, origin: Cell, target: Cell) -> dict[Cell, tuple[Fraction, Fraction]]:
    """Those off the map too."""
    near = product(*(range(min(ends) - 2, max(ends) + 3) for ends in zip(origin, target, strict=True)))
    start, end = centre(board, origin), centre(board, target)
    return {cell: shares for cell in near if (shares := clipped(board, cell, start, end))}


def line_cost(board: Board, origin: Cell, target: Cell) -> float:
    """Infinite if the line may not be taken."""
    costs_between = defaultdict(list)  # two cells share a stretch along a hex edge, or a point at a square's corner
    for (x, y), shares in touched_cells(board, origin, target).items():
        costs_between[shares].append(board.costs[y][x] if board.is_free((x, y)) else math.inf)
    needed = 0 if board.grid == "hex" else {"never": 2, "one": 1, "always": board.moves == 4}[board.corners]
    mean = 0.0
    for (low, high), costs in costs_between.items():
        if low < high:
            mean += (high - low) * min(costs)
        elif sum(cost < math.inf for cost in costs) < needed:
            return math.inf
    return mean * abs(board.centre(target) - board.centre(origin))
