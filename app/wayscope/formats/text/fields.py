"""Cutting the lines of a text grid into fields, and turning each field into a code."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.formats.legend.conventions import SYMBOLS
from wayscope.formats.legend.values import BLANK, MOST_SYMBOLS, SYMBOL_STEP, value_name
from wayscope.world.grid import Floats

# A grid is one array of floats. A number is its own code, and symbols have codes far below any number that is allowed.
EMPTY = -MOST_SYMBOLS * SYMBOL_STEP  # the code of the first symbol
BAD_NUMBER = math.nan

NO_SEPARATOR, SPACES = "", " "  # with none, each character is a cell
EVERY_OTHER = "  "  # a drawing with a blank after each cell, in which a cell may be blank too
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
PLAIN_NUMBERS = re.compile(r"[0-9.\s]*")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
RUN = re.compile(r"[#.SG]{2,}|(\D)\1{2,}")  # of cells, as in a maze with blank floors
MOST_REMEMBERED = 1 << 16


def separator_of(lines: Sequence[str]) -> str:
    """Guess what separates the cells. A comma is tried after ; and tab, as beside those it is a decimal comma."""
    text = "\n".join(line.strip(" ") for line in lines)
    if ";" in text:
        return ";"
    if "\t" in text and ",\t" not in text and any("\t" in line.strip() or "," not in line for line in lines):
        return "\t"
    if "," in text:
        return ","
    if "#   " in text and "# #" in text and not any(line[1::2].strip() or line.strip("#SG ") for line in lines):
        return EVERY_OTHER
    words = text.split()
    has_runs = any(map(RUN.fullmatch, words))
    return SPACES if len(words) > len(lines) and not has_runs else NO_SEPARATOR


def fields_of(line: str, separator: str) -> Sequence[str]:
    if separator == NO_SEPARATOR:
        return line
    if separator == EVERY_OTHER:
        return line[::2]
    if '"' in line:
        with suppress(csv.Error):  # after a plain split, the error points at the stray quote
            return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
    return line.split(None if separator == SPACES else separator)


def why_not_a_cost(field: str) -> str:
    """For a field whose code is BAD_NUMBER."""
    if THOUSANDS.fullmatch(field):
        return f"{quoted(field)} may be {field.replace(',', '')} or {field.replace(',', '.')}: write one of those"
    return f"a cost must be from {MIN_COST:g} to {MAX_COST:g}, not {quoted(field)}: write a wall as #"


class Codes(dict[str, float]):
    """Converts each field to its code. Most grids have few different fields, so the codes are cached."""

    def __init__(self, separator: str, named: Iterable[str] = ()) -> None:
        """`named` are the values in the user's legend."""
        self.separator = separator
        self.with_mark: dict[str, str] = {}  # a number for each decimal mark that was seen
        self._symbol_codes: dict[str, float] = {}
        for symbol in (BLANK, *SYMBOLS, *named):
            self._symbol(symbol)
        self._last_known = max(self._symbol_codes.values())

    @property
    def symbols(self) -> dict[float, str]:
        return {code: symbol for symbol, code in self._symbol_codes.items()}

    def are_text(self, codes: Floats) -> NDArray[np.bool_]:
        """True for the symbols that are neither Wayscope's own nor in the legend. They may be a title or headings."""
        return (codes > self._last_known) & (codes <= -SYMBOL_STEP)

    def of(self, fields: Sequence[str]) -> Iterable[float]:
        if len(self) == MOST_REMEMBERED and PLAIN_NUMBERS.fullmatch("".join(fields)) and "," not in self.with_mark:
            with suppress(ValueError):
                return list(map(float, fields))
        return map(self.__getitem__, fields)

    def __missing__(self, field: str) -> float:
        word = field.strip()
        if not NUMBER.fullmatch(word):
            word = value_name(word)
        code = self._number(word) if NUMBER.fullmatch(word) else self._symbol(word)
        if len(self) < MOST_REMEMBERED:
            self[field] = code
        return code

    def _symbol(self, symbol: str) -> float:
        if symbol not in self._symbol_codes:
            if len(self._symbol_codes) == MOST_SYMBOLS:
                raise WayscopeError(f"this is past the limit of {MOST_SYMBOLS:,} different symbols in a grid")
            self._symbol_codes[symbol] = EMPTY + len(self._symbol_codes) * SYMBOL_STEP
        return self._symbol_codes[symbol]

    def _number(self, word: str) -> float:
        if self.separator != ";" and THOUSANDS.fullmatch(word):
            return BAD_NUMBER
        for mark in ".,":
            if mark in word:
                self.with_mark.setdefault(mark, word)
        number = float(word.replace(",", "."))
        return number if number == 0 or MIN_COST <= abs(number) <= MAX_COST else BAD_NUMBER
