"""The map in whole numbers, so that sums are exact and equal costs are equal."""

import math
from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import part, u, wide
from wayscope.search.fast_astar.open_lists import StackMaker, fastest_for
from wayscope.world.grid import FIRST_DIAGONAL, SQUARE_STEPS, Floats, Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves
from wayscope.world.terrain import WALL_COST

# Turning costs into whole numbers in such a way that routes which tie still tie.
#
# Costs that people type, such as 0.1 and 12.5, are all whole multiples of one quantum. A diagonal's length is replaced
# by a fraction that is very near it. In the quantum divided by that fraction's denominator, every move is then whole.

MOST_UNITS = 2**31 - 1  # in one move
MOST_DENOMINATOR = 100_000  # of the ratio between two costs
SAME = 1e-12  # a relative difference that is only the noise of floats
DIAGONAL_PRECISION = 1e-9

# Where costs have no quantum they are rounded, which would break ties by chance. Among many costs there are no ties.
MANY_COSTS, SAMPLE_SIZE = 256, 4096
FEWEST_UNITS = 2**22  # in the cheapest move: the route is then the best to a relative 3e-7


class Prices(NamedTuple):
    """A move into a cell costs its length times `ground`, plus `toll`. Each has a value a cell, or one for all."""

    ground: Floats
    toll: Floats

    def of_move(self, length: float, toll_factor: float = 1.0) -> Floats:
        return length * self.ground + toll_factor * self.toll


class WholePrices(NamedTuple):
    costs: list[Ints]  # for each length of move
    least: list[int]  # what h counts for each
    unit: float  # the cost that 1 stands for


def in_whole_units(prices: Prices, least: Prices, lengths: list[float]) -> WholePrices | None:
    """None if whole numbers would change the search. Walls must cost 0."""
    highest = float(prices.of_move(lengths[-1]).max())
    if not highest:
        return None
    return _exact(prices, least, lengths, highest) or _rounded(prices, least, lengths, highest)


def _exact(prices: Prices, least: Prices, lengths: list[float], highest: float) -> WholePrices | None:
    quantum = _common_quantum([*least, *prices], finest=highest / MOST_UNITS)
    if quantum is None:
        return None
    diagonal = Fraction(lengths[-1]).limit_denominator(max(int(MOST_UNITS * quantum / highest / 2), 1))
    if abs(diagonal - lengths[-1]) > DIAGONAL_PRECISION:
        return None
    scale = diagonal.denominator
    whole_lengths = [scale, diagonal.numerator][: len(lengths)]

    def whole(these: Prices) -> list[Ints]:
        in_quanta = Prices(np.rint(these.ground / quantum), np.rint(these.toll / quantum))
        return [in_quanta.of_move(length, scale).astype(np.int32) for length in whole_lengths]

    return WholePrices(whole(prices), [int(row[0]) for row in whole(least)], quantum / scale)


def _common_quantum(arrays: list[Floats], finest: float) -> float | None:
    """The largest number of which all the values are whole multiples, unless it is below `finest`."""
    quantum = max(float(values.max()) for values in arrays)
    for values in [*map(_sample_of, arrays), *arrays]:  # the samples nearly always settle it, in far less time
        while (stray := _first_stray(values, quantum)) is not None:
            ratio = max(stray, quantum) / min(stray, quantum)
            fraction = Fraction(ratio).limit_denominator(MOST_DENOMINATOR)
            quantum = min(stray, quantum) / fraction.denominator
            if abs(fraction - ratio) > SAME * ratio or quantum < finest:
                return None
    return quantum


def _first_stray(values: Floats, quantum: float) -> float | None:
    """A value that is no whole multiple of `quantum`."""
    multiples = values / quantum
    strays = np.abs(multiples - np.rint(multiples)) > 2 * SAME * multiples
    return float(values[strays.argmax()]) if strays.any() else None


def _rounded(prices: Prices, least: Prices, lengths: list[float], highest: float) -> WholePrices | None:
    rows = [prices.of_move(length) for length in lengths]
    unit = math.ldexp(1, math.frexp(highest)[1] - MOST_UNITS.bit_length())
    cheapest = rows[0].min(where=rows[0] > 0, initial=highest)
    if len(np.unique(_sample_of(rows[0]))) < MANY_COSTS or cheapest / unit < FEWEST_UNITS:
        return None
    bounds = [int(least.of_move(length)[0] / unit) for length in lengths]
    return WholePrices([(row / unit).astype(np.int32) for row in rows], bounds, unit)


def _sample_of(values: Floats) -> Floats:
    return values[:: len(values) // SAMPLE_SIZE + 1]


DX, DY = np.array(SQUARE_STEPS).T.copy()

MOST_NARROW_G = 2**26  # with 4 more bits, it fills half of the range of a 32-bit label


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

    def estimate_from(self, dx: int, dy: int) -> int:
        return self.per_longer * max(abs(dx), abs(dy)) + self.per_shorter * min(abs(dx), abs(dy))

    def change_in_estimate(self, dx: int, dy: int, move: int) -> int:
        step_x, step_y = DX[u(move)], DY[u(move)]
        if len(self.offsets) == FIRST_DIAGONAL:
            return -self.per_longer if step_x * dx + step_y * dy < 0 else self.per_longer
        return self.estimate_from(dx + step_x, dy + step_y) - self.estimate_from(dx, dy)


class Scaled(NamedTuple):
    board: Board
    unit: float  # the cost that 1 stands for
    f_spread: int  # the most that one move adds to f
    make_stacks: StackMaker
    label_type: type[np.int32 | np.int64]
    bytes_needed: int  # for the costs and the labels
    kind: Hashable  # boards of one kind share a kernel


def scaled(world: Map, distance_rate: float, tolls: Floats, least_toll: float, with_h: bool) -> Scaled | None:
    """The board on which a move costs `distance_rate` times its cost, plus the toll of the cell that it enters.

    None if whole numbers cannot stand for those costs. `tolls` has a value a cell, or one for all.
    """
    cheapest, highest = world.cost_range
    costs = np.where(world.costs < WALL_COST, world.costs, 0.0).ravel() if cheapest < highest else np.array([cheapest])
    least = Prices(np.array([distance_rate * cheapest * with_h]), np.array([least_toll * with_h]))
    lengths = [1.0, world.diagonal][: world.moves // FIRST_DIAGONAL]
    whole = in_whole_units(Prices(distance_rate * costs, tolls), least, lengths)
    if whole is None:
        return None
    rows, bounds, unit = whole
    straight, longest, highest = bounds[0], min(bounds[-1], 2 * bounds[0]), int(rows[-1].max())
    even, four = len(rows[0]) == 1, len(lengths) == 1
    # Less memory to wait for makes a search a tenth quicker.
    narrow = four and highest <= np.iinfo(np.uint8).max and (world.kinds.size + 2) * highest < MOST_NARROW_G
    rows = [row.astype(np.uint8) for row in rows] if narrow else rows
    precision = (world.kinds.size * world.width).bit_length()
    board = Board(
        world.width,
        tuple((DX + DY * world.width)[: world.moves].tolist()),
        legal_moves(world).ravel(),
        EvenCosts(int(rows[0][0]), highest) if even else CellCosts(rows[0], rows[-1]),
        straight,
        straight if four else longest - straight,
        (1 << precision) // world.width + 1,
        precision,
    )
    stacks = fastest_for(highest + longest, even and four and straight in (0, highest), narrow)
    label_type = np.int32 if narrow else np.int64
    needed = sum(row.nbytes for row in rows) + world.kinds.size * np.dtype(label_type).itemsize
    return Scaled(board, unit, highest + longest, stacks, label_type, needed, (even, four, narrow, stacks))
