"""The map in whole numbers, so that sums are exact and equal costs are equal."""

import math
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, part, u, wide
from wayscope.search.driver import Budget, blocks_of
from wayscope.search.fast_astar.open_lists import StackMaker, fastest_for
from wayscope.world.grid import FIRST_DIAGONAL, HEX_STEPS, SQUARE_STEPS, Cell, Floats, Grid, Ints
from wayscope.world.layer_copies import edited_copy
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

    def in_blocks(self, budget: Budget) -> Iterator["Prices"]:
        for block in blocks_of(max(map(len, self)), budget):
            yield Prices(*(values[block] if len(values) > 1 else values for values in self))


class WholePrices(NamedTuple):
    costs: list[Ints]  # for each length of move
    least: list[int]  # what h counts for each
    unit: float  # the cost that 1 stands for


def in_whole_units(prices: Prices, least: Prices, lengths: list[float], budget: Budget) -> WholePrices | None:
    """None if whole numbers would change the search. Walls must cost 0."""
    highest = max(float(block.of_move(lengths[-1]).max()) for block in prices.in_blocks(budget))
    if not highest:
        return None
    return _exact(prices, least, lengths, highest, budget) or _rounded(prices, least, lengths, highest, budget)


def _exact(prices: Prices, least: Prices, lengths: list[float], highest: float, budget: Budget) -> WholePrices | None:
    quantum = _common_quantum([*least, *prices], highest / MOST_UNITS, budget)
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

    rows = [np.concatenate(row) for row in zip(*map(whole, prices.in_blocks(budget)), strict=True)]
    return WholePrices(rows, [int(row[0]) for row in whole(least)], quantum / scale)


def _common_quantum(arrays: list[Floats], finest: float, budget: Budget) -> float | None:
    """The largest number of which all the values are whole multiples, unless it is below `finest`."""
    quantum = max(float(values.max()) for values in arrays)
    blocks = (values[block] for values in arrays for block in blocks_of(len(values), budget))
    for values in chain(map(_sample_of, arrays), blocks):  # the samples nearly always settle it, in far less time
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


def _rounded(prices: Prices, least: Prices, lengths: list[float], highest: float, budget: Budget) -> WholePrices | None:
    rows = [np.concatenate([block.of_move(length) for block in prices.in_blocks(budget)]) for length in lengths]
    unit = math.ldexp(1, math.frexp(highest)[1] - MOST_UNITS.bit_length())
    cheapest = rows[0].min(where=rows[0] > 0, initial=highest)
    if len(np.unique(_sample_of(rows[0]))) < MANY_COSTS or cheapest / unit < FEWEST_UNITS:
        return None
    bounds = [int(least.of_move(length)[0] / unit) for length in lengths]
    return WholePrices([(row / unit).astype(np.int32) for row in rows], bounds, unit)


def _sample_of(values: Floats) -> Floats:
    return values[:: len(values) // SAMPLE_SIZE + 1]


DX, DY = np.array(SQUARE_STEPS).T.copy()
HEX_DX, HEX_DY = np.array(HEX_STEPS).T.copy()
HEX_MOVES = len(HEX_STEPS)

MOST_NARROW_G = 2**26  # with 4 more bits, it fills half of the range of a 32-bit label


@part
class EvenCosts(NamedTuple):
    straight: int
    diagonal: int

    def cost(self, move: int, entered: int) -> int:
        """On hexes the two are the same."""
        return self.straight if move < FIRST_DIAGONAL else self.diagonal


@part
class CellCosts(NamedTuple):
    straight: Ints
    diagonal: Ints

    def cost(self, move: int, entered: int) -> int:
        return wide((self.straight if move < FIRST_DIAGONAL else self.diagonal)[u(entered)])


@part
class EvenRows(NamedTuple):
    """Rows and columns that are not shifted, and so are the axial coordinates."""

    width: int

    def axial_place(self, x: int, y: int) -> tuple[int, int, int]:
        """q, r and the cell's parity."""
        return x, y, 0

    def stride(self, parity: int, move: int) -> int:
        """What the move adds to a cell's number."""
        return wide(DX[u(move)] + DY[u(move)] * self.width)


_to_axial: Callable[..., Cell] = helper(Grid.to_axial)


@part
class ShiftedRows(NamedTuple):
    """Hexes, or a staggered grid. It has the fields that `Grid.to_axial` reads."""

    strides: Ints  # [parity, move]
    shifts_rows: bool
    shifts_columns: bool
    shifts_even: bool
    staggered: bool

    def axial_place(self, x: int, y: int) -> tuple[int, int, int]:
        q, r = _to_axial(self, x, y)
        return q, r, (x if self.shifts_columns else y) & 1

    def stride(self, parity: int, move: int) -> int:
        return wide(self.strides[u(parity), u(move)])


@part
class Board(NamedTuple):
    width: int
    moves: tuple[int, ...]  # 0, 1, 2 and so on: a tuple's length is compiled in
    layout: EvenRows | ShiftedRows
    legal: Ints
    costs: EvenCosts | CellCosts
    per_longer: int  # h is so much for each cell of the longer of dx and dy,
    per_shorter: int  # and so much for each of the shorter
    reciprocal: int  # of the width, shifted left by `precision`: multiplying is quicker than dividing
    precision: int

    def place(self, cell: int) -> tuple[int, int, int]:
        y = cell * self.reciprocal >> self.precision
        return self.layout.axial_place(cell - y * self.width, y)

    def cell_before(self, cell: int, move: int) -> int:
        opposite = (move + HEX_MOVES // 2) % HEX_MOVES if len(self.moves) == HEX_MOVES else move ^ 2
        return cell + self.layout.stride(self.place(cell)[2], opposite)

    def estimate_from(self, dx: int, dy: int) -> int:
        if len(self.moves) == HEX_MOVES:
            return self.per_longer * max(abs(dx), abs(dy), abs(dx + dy))
        return self.per_longer * max(abs(dx), abs(dy)) + self.per_shorter * min(abs(dx), abs(dy))

    def change_in_estimate(self, dx: int, dy: int, move: int) -> int:
        if len(self.moves) == HEX_MOVES:
            return self.estimate_from(dx + HEX_DX[u(move)], dy + HEX_DY[u(move)]) - self.estimate_from(dx, dy)
        step_x, step_y = DX[u(move)], DY[u(move)]
        if len(self.moves) == FIRST_DIAGONAL:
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


def _for_each_cell(by_kind: Ints, world: Map) -> Ints:
    kinds = world.kinds.ravel()
    return world.cache.get(
        ("whole costs", by_kind.tobytes()),
        lambda: by_kind[kinds],
        lambda old, changed: edited_copy(old, changed, by_kind[kinds[changed]]),
    )


def scaled(
    world: Map, distance_rate: float, tolls: Floats, least_toll: float, with_h: bool, budget: Budget
) -> Scaled | None:
    """The board on which a move costs `distance_rate` times its cost, plus the toll of the cell that it enters.

    None if whole numbers cannot stand for those costs. `tolls` has a value a cell, or one for all.
    """
    cheapest, highest = world.cost_range
    costs = np.where(world.legend.costs < WALL_COST, distance_rate * world.legend.costs.clip(0, highest), 0.0)
    is_used = world.ground.kind_counts > 0
    by_kind = cheapest < highest and len(tolls) == 1 and np.count_nonzero(is_used) < MANY_COSTS
    if by_kind:  # each kind of ground is then worked out once, and not each cell
        costs = costs * is_used
    else:
        costs = costs[world.kinds].ravel() if cheapest < highest else np.array([distance_rate * cheapest])
    least = Prices(np.array([distance_rate * cheapest * with_h]), np.array([least_toll * with_h]))
    lengths = [1.0, world.diagonal][: world.moves // FIRST_DIAGONAL]
    whole = in_whole_units(Prices(costs, tolls), least, lengths, budget)
    if whole is None:
        return None
    rows, bounds, unit = whole
    straight, longest, highest = bounds[0], min(bounds[-1], 2 * bounds[0]), int(rows[-1].max())
    even, one_length, grid = len(rows[0]) == 1, len(lengths) == 1, world.geometry
    shifts = grid.shifts_rows, grid.shifts_columns, grid.shifts_even, grid.staggered
    # Less memory to wait for makes a search a tenth quicker.
    narrow = one_length and highest <= np.iinfo(np.uint8).max and (world.kinds.size + 2) * highest < MOST_NARROW_G
    rows = [row.astype(np.uint8) for row in rows] if narrow else rows
    rows = [_for_each_cell(row, world) for row in rows] if by_kind else rows
    precision = (world.kinds.size * world.width).bit_length()
    board = Board(
        world.width,
        tuple(range(grid.moves)),
        ShiftedRows(grid.offsets @ (1, world.width), *shifts) if grid.layout else EvenRows(world.width),
        legal_moves(world).ravel(),
        EvenCosts(int(rows[0][0]), highest) if even else CellCosts(rows[0], rows[-1]),
        straight,
        straight if one_length else longest - straight,
        (1 << precision) // world.width + 1,
        precision,
    )
    stacks = fastest_for(highest + longest, even and world.moves == FIRST_DIAGONAL and straight in (0, highest), narrow)
    label_type = np.int32 if narrow else np.int64
    needed = sum(row.nbytes for row in rows) + world.kinds.size * np.dtype(label_type).itemsize
    return Scaled(
        board,
        unit,
        highest + longest,
        stacks,
        label_type,
        needed,
        (even, grid.moves, bool(grid.layout), narrow, stacks),
    )
