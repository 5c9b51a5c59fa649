"""Cutting the lines of a text grid into fields, and what each field says."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from wayscope.base.limits import MAX_COST, MIN_COST
from wayscope.world.terrain import WALL_COST

# A field's value is its number, or else one of these. No cost is negative, so they cannot be mistaken for one.
DOT, START, GOAL, EMPTY, BAD_NUMBER, TEXT = -1.0, -2.0, -3.0, -4.0, -5.0, -6.0
SYMBOLS = {".": DOT, "s": START, "g": GOAL, "": EMPTY} | dict.fromkeys(("#", "wall", "inf", "infinity"), WALL_COST)
SYMBOLS |= {"true": 1.0, "false": 0.0}

NO_SEPARATOR, SPACES = "", " "  # with none, each character is a cell
EVERY_OTHER = "  "  # a drawing with a blank after each cell, in which a cell may be blank too
NUMBER = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
PLAIN_NUMBERS = re.compile(r"[0-9.\s]*")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
MOST_REMEMBERED = 1 << 16


def separator_of(lines: Sequence[str]) -> str:
    """What parts the cells of these rows. A comma comes after the others, as beside them it is a decimal comma."""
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
    has_runs = any(len(word) > 1 and set(word) <= set("#.SG") for word in words)  # as in a maze with blank floors
    return SPACES if len(words) > len(lines) and not has_runs else NO_SEPARATOR


def fields_of(line: str, separator: str) -> Sequence[str]:
    if separator == NO_SEPARATOR:
        return line
    if separator == EVERY_OTHER:
        return line[::2]
    if '"' in line:
        with suppress(csv.Error):  # split plainly, the stray quote gets the blame
            return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True, strict=True))
    return line.split(None if separator == SPACES else separator)


class Values(dict[str, float]):
    """The value of each field. Most grids have few different ones, so each is worked out once."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.with_mark: dict[str, str] = {}  # a number for each decimal mark that was seen

    def of(self, fields: Sequence[str]) -> Iterable[float]:
        if len(self) == MOST_REMEMBERED and PLAIN_NUMBERS.fullmatch("".join(fields)) and "," not in self.with_mark:
            with suppress(ValueError):
                return list(map(float, fields))
        return map(self.__getitem__, fields)

    def __missing__(self, field: str) -> float:
        word = field.strip().lower()
        value = SYMBOLS[word] if word in SYMBOLS else self._number(word) if NUMBER.fullmatch(word) else TEXT
        if len(self) < MOST_REMEMBERED:
            self[field] = value
        return value

    def _number(self, word: str) -> float:
        if self.separator != ";" and THOUSANDS.fullmatch(word):
            return BAD_NUMBER
        for mark in ".,":
            if mark in word:
                self.with_mark.setdefault(mark, word)
        number = float(word.replace(",", "."))
        return number if number == 0 or MIN_COST <= number <= MAX_COST else BAD_NUMBER
