"""A grid of values, each a symbol or a number, before any of them has a meaning."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.base.parameters import as_number
from wayscope.world.grid import Cell, Floats, Ints

NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
BLANK = "blank"  # an empty cell
ASTERISK = "asterisk"  # a cell that holds *, which in a legend stands for all other values
SYNONYMS = {"": BLANK, "*": ASTERISK, "true": "1", "false": "0"}
MOST_SYMBOLS = 1 << 16
SYMBOL_STEP = 2.0**400  # in an array of floats, symbols have codes this far apart and far below any number allowed

# Families of files that have conventions of their own.
MOVINGAI_VALUES, ROS_VALUES, PICTURE_VALUES, LDTK_VALUES, MAZE_VALUES = "movingai", "ros", "picture", "ldtk", "maze"


def value_name(text: str) -> str:
    """The standard spelling of a value, so that `1.0` is `1` and `Inf` is `inf`. A single letter keeps its case."""
    text = text.strip()
    if NUMBER.fullmatch(text):
        return number_name(float(text))
    if len(text) > 1:
        text = text.lower()
    return SYNONYMS.get(text, text)


def number_name(number: float) -> str:
    return "0" if number == 0 else repr(float(number)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class ValueCount:
    """The different values of a grid, and how many cells have each.

    A value's *index* counts the symbols first and then the numbers. Those are an array, as there may be millions.
    """

    symbols: tuple[str, ...]
    numbers: Floats  # ascending
    counts: Ints  # by index

    def __len__(self) -> int:
        return len(self.counts)

    def __contains__(self, value: str) -> bool:
        return self.index(value) is not None

    def name(self, index: int) -> str:
        if index < len(self.symbols):
            return self.symbols[index]
        return number_name(self.numbers[index - len(self.symbols)])

    def index(self, value: str) -> int | None:
        if value in self.symbols:
            return self.symbols.index(value)
        number = as_number(value)
        place = int(np.searchsorted(self.numbers, number))
        is_there = place < len(self.numbers) and self.numbers[place] == number
        return len(self.symbols) + place if is_there else None

    def count(self, value: str) -> int:
        index = self.index(value)
        return 0 if index is None else int(self.counts[index])

    def without(self, values: Collection[str]) -> "ValueCount":
        kept = np.ones(len(self), bool)
        kept[[index for index in map(self.index, values) if index is not None]] = False
        symbols = tuple(symbol for symbol in self.symbols if symbol not in values)
        return ValueCount(symbols, self.numbers[kept[len(self.symbols) :]], self.counts[kept])

    @property
    def is_binary(self) -> bool:
        """Whether it has numbers, and none but 0 and 1."""
        return 0 < len(self.numbers) <= 2 and set(self.numbers.tolist()) <= {0, 1}


@dataclass(frozen=True, eq=False)
class ValueGrid:
    tally: ValueCount
    indices: Ints  # [y, x]: the index in `tally` of each cell's value
    locate: Callable[[Cell], tuple[int | None, int | None]] = lambda _: (None, None)  # a cell's line and column
    family: str = ""
    vocabulary: tuple[str, ...] = ()  # values of the format, which a legend may name though this file has none
    names: Mapping[str, str] = field(default_factory=dict)  # what the file calls them; a legend may use these too
    walls: tuple[str, ...] = ()  # the values that the file itself calls walls
    # Values that stay terrains of their own whatever they cost, each with its symbol (or "") and its name.
    terrains: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def cells_of(self, wanted: Ints, most: int) -> list[Cell]:
        """The first `most` cells, in reading order, whose value's index is true in `wanted`."""
        if not wanted.any():
            return []
        width = self.indices.shape[1]
        return [(place % width, place // width) for place in np.flatnonzero(wanted[self.indices])[:most].tolist()]


def tallied(codes: Floats | Ints, symbols: Mapping[float, str]) -> tuple[ValueCount, Ints]:
    """Count a grid's values, and give each cell the index of its value.

    A number is its own code, and `symbols` have codes below every number.
    """
    distinct, counts = np.unique(codes, return_counts=True)
    present = tuple(symbols[code] for code in distinct[: len(symbols)].tolist() if code in symbols)
    return ValueCount(present, distinct[len(present) :].astype(float), counts), np.searchsorted(distinct, codes)


def tallied_by_name(places: Ints, texts: Sequence[str]) -> tuple[ValueCount, Ints]:
    """As `tallied`, for a grid whose cells are places in `texts`."""
    counts = np.bincount(places.ravel(), minlength=len(texts))
    used = np.flatnonzero(counts)
    names = [value_name(texts[place]) for place in used.tolist()]
    numbers = sorted({float(name) for name in names if NUMBER.fullmatch(name)})
    for number in numbers:
        if number and not MIN_COST <= abs(number) <= MAX_COST:
            raise WayscopeError(f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {quoted(number)}")
    symbols = tuple(dict.fromkeys(name for name in names if not NUMBER.fullmatch(name)))
    index_of = {name: index for index, name in enumerate((*symbols, *map(number_name, numbers)))}
    indices = np.zeros(len(texts), np.min_scalar_type(len(index_of)))
    indices[used] = [index_of[name] for name in names]
    totals = np.bincount(indices[used], counts[used]).astype(np.int64)
    return ValueCount(symbols, np.array(numbers), totals), indices[places]
