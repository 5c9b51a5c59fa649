"""Rows of symbols, one symbol a cell, to and from an array of kinds."""

import sys
from collections.abc import Callable, Sequence

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.world.grid import Ints

# Makes the error for a cause at row y, and at column x if there is one.
RowError = Callable[[str, int, int | None], WayscopeError]

UNKNOWN = -1


def kinds_from_rows(rows: Sequence[str], width: int, symbols: str, error_at: RowError) -> Ints:
    """Convert rows of symbols to an array [y, x] of indices into `symbols`."""
    for y, row in enumerate(rows):
        if len(row) != width:
            stray = next((x for x, symbol in enumerate(row) if symbol not in symbols), None)
            if stray is not None:
                raise error_at(_unknown_symbol(row[stray], symbols), y, stray)
            raise error_at(f"this row is {len(row)} cells long, and the map is {width} wide", y, None)
    kind_of = np.full(sys.maxunicode + 1, UNKNOWN, np.int16)
    kind_of[_code_points(symbols)] = np.arange(len(symbols))
    kinds = kind_of[_code_points("".join(rows))]
    if kinds.min() == UNKNOWN:
        y, x = divmod(int(kinds.argmin()), width)
        raise error_at(_unknown_symbol(rows[y][x], symbols), y, x)
    return kinds.astype(np.uint8).reshape(len(rows), width)


def text_from_kinds(kinds: Ints, symbols: str, indent: str) -> str:
    """A line for each row, with no line end after the last."""
    code_points = _code_points(symbols)
    height, width = kinds.shape
    lines = np.empty((height, len(indent) + width + 1), code_points.dtype)
    lines[:, : len(indent)] = _code_points(indent)
    lines[:, len(indent) : -1] = code_points[kinds]
    lines[:, -1] = ord("\n")
    return lines.ravel()[:-1].tobytes().decode("ascii" if symbols.isascii() else "utf-32-le")


def _code_points(text: str) -> Ints:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _unknown_symbol(symbol: str, symbols: str) -> str:
    if symbol.isspace():
        return "a blank is not a symbol: write one symbol a cell with nothing between, and start all rows in one column"
    if symbol.swapcase() in symbols:
        return f"unknown symbol {quoted(symbol)}: did you mean '{symbol.swapcase()}'?"
    return f"unknown symbol {quoted(symbol)}: the known ones are {' '.join(symbols)}"
