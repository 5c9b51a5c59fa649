"""The map in whole numbers, so that sums are exact and equal costs are equal."""

import math
from collections.abc import Callable, Hashable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.search.quick.stacks import StackMaker, fastest_for
from wayscope.world.grid import SQUARE_STEPS, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

DX, DY = np.array(SQUARE_STEPS).T.copy()
FIRST_DIAGONAL = 4

COST_BITS = 31
MOST_NARROW_G = 2**26  # with 4 more bits, it fills half of the range of a 32-bit label
FEWEST_UNITS = 2**22  # in the cheapest move, if costs are rounded: the route is then the best to a relative 3e-7


@part
class EvenCosts(NamedTuple):
    straight: int
    diagonal: int

    def cost(self, move: int, entered: int) -> int:
        return self.straight if move < FIRST_DIAGONAL else self.diagonal


@part
class CellCosts(NamedTuple):
    straight: Ints
    diagonal: Ints

    def cost(self, move: int, entered: int) -> int:
        return wide((self.straight if move < FIRST_DIAGONAL else self.diagonal)[u(entered)])


@part
class Board(NamedTuple):
    width: int
    offsets: tuple[int, ...]  # what each move adds to a cell's number. Their count is compiled in
    legal: Ints
    costs: EvenCosts | CellCosts
    per_longer: int  # h is so much for each cell of the longer of dx and dy,
    per_shorter: int  # and so much for each of the shorter
    reciprocal: int  # of the width, shifted left by `precision`: multiplying is quicker than dividing
    precision: int

    def place(self, cell: int) -> tuple[int, int]:
        y = cell * self.reciprocal >> self.precision
        return cell - y * self.width, y

    def neighbour(self, cell: int, move: int) -> int:
        return wide(cell + DX[u(move)] + DY[u(move)] * self.width)

    def estimate(self, dx: int, dy: int) -> int:
        return self.per_longer * max(abs(dx), abs(dy)) + self.per_shorter * min(abs(dx), abs(dy))

    def change_in_estimate(self, dx: int, dy: int, move: int) -> int:
        step_x, step_y = DX[u(move)], DY[u(move)]
        if len(self.offsets) == FIRST_DIAGONAL:
            return -self.per_longer if step_x * dx + step_y * dy < 0 else self.per_longer
        return self.estimate(dx + step_x, dy + step_y) - self.estimate(dx, dy)


class Scaled(NamedTuple):
    board: Board
    unit: float  # the cost that 1 stands for
    f_spread: int  # the most that one move adds to f
    make_stacks: StackMaker
    label_type: type[np.int32 | np.int64]
    bytes_needed: int  # for the costs and the labels
    kind: Hashable  # boards of one kind share a kernel


def scaled(world: Map, prices: Callable[[float], Floats], least: Callable[[float], float]) -> Scaled | None:
    """None if the costs lie too far apart for whole numbers.

    Given a move's length, `prices` is its cost into each cell, or one for all; and h counts `least` for it.
    """
    lengths = [1.0, world.diagonal][: world.moves // FIRST_DIAGONAL]
    whole = _in_whole_units([prices(length) for length in lengths], [least(length) for length in lengths])
    if whole is None:
        return None
    costs, bounds, unit = whole
    straight, longest, dearest = bounds[0], min(bounds[-1], 2 * bounds[0]), int(costs[-1].max())
    even, four = len(costs[0]) == 1, len(lengths) == 1
    # Less memory to wait for makes a search a tenth quicker.
    narrow = four and dearest <= np.iinfo(np.uint8).max and (world.kinds.size + 2) * dearest < MOST_NARROW_G
    costs = [row.astype(np.uint8) for row in costs] if narrow else costs
    precision = (world.kinds.size * world.width).bit_length()
    board = Board(
        world.width,
        tuple((DX + DY * world.width)[: world.moves].tolist()),
        legal_moves(world).ravel(),
        EvenCosts(int(costs[0][0]), dearest) if even else CellCosts(costs[0], costs[-1]),
        straight,
        straight if four else longest - straight,
        (1 << precision) // world.width + 1,
        precision,
    )
    stacks = fastest_for(dearest + longest, even and four and straight in (0, dearest), narrow)
    label_type = np.int32 if narrow else np.int64
    needed = sum(row.nbytes for row in costs) + world.kinds.size * np.dtype(label_type).itemsize
    return Scaled(board, unit, dearest + longest, stacks, label_type, needed, (even, four, narrow, stacks))


def _in_whole_units(prices: list[Floats], bounds: list[float]) -> tuple[list[Ints], list[int], float] | None:
    """Both in the largest unit that keeps them precise, and that unit. Walls cost 0."""
    prices = [np.where(np.isfinite(row), row, 0.0) for row in prices]
    dearest = float(prices[-1].max())
    if not dearest:
        return None
    unit = math.ldexp(1, math.frexp(dearest)[1] - COST_BITS)
    costs, least = [(row / unit).astype(np.int32) for row in prices], [int(bound / unit) for bound in bounds]
    too_coarse = prices[0].min(where=prices[0] > 0, initial=dearest) / unit < FEWEST_UNITS
    if too_coarse and not all(map(np.array_equal, prices, (row * unit for row in costs))):
        return None
    if len(costs[0]) == 1:
        common = math.gcd(*least, *(int(row[0]) for row in costs))
    else:  # the power of two that divides them all is much quicker to find
        bits = reduce(or_, (int(np.bitwise_or.reduce(row)) for row in costs), least[0] | least[-1])
        common = bits & -bits
    return [row // common for row in costs], [bound // common for bound in least], unit * common
