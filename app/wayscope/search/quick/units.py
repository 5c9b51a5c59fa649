"""Turning costs into whole numbers in such a way that routes which tie still tie.

Costs that people type, such as 0.1 and 12.5, are all whole multiples of one quantum. A diagonal's length is replaced by
a fraction that is very near it. In the quantum divided by that fraction's denominator, every move is then whole.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from wayscope.world.grid import Floats, Ints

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
