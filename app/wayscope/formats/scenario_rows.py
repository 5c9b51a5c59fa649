"""Cutting the lines of a Moving AI scenario into checked fields, and telling how exact its lengths are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from wayscope.base.errors import quoted
from wayscope.formats.source import Source

COLUMNS = ("bucket", "map", "width", "height", "start x", "start y", "goal x", "goal y", "length")
OPENING = re.compile(r"\s*version[ \t]+[0-9]", re.IGNORECASE)
VERSION_1 = re.compile(r"version\s+1(\.0*)?", re.IGNORECASE)
WHOLE_NUMBER = re.compile("[0-9]{1,18}")
LENGTH = re.compile(r"[0-9]{1,30}(\.[0-9]{0,30})?([eE][-+]?[0-9]{1,2})?")
DECIMAL_COMMA = re.compile(r",(?![0-9]{3}$)")  # 1,234 might be a thousand

FEWEST_SIGNIFICANT_DIGITS = 6  # what C++ prints by default, dropping trailing zeros: `7` means 7.00000
DRIFT = 1e-9  # of a length, from adding up its steps in floating point


def checked_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and checked fields. Text may follow the last row, but a damaged row is never taken for text."""
    first_text_line = None
    for number, line in enumerate(source.lines, 1):
        words = _words(line)
        if not words or words[0].startswith("#") or VERSION_1.fullmatch(line.strip()):
            continue
        if OPENING.match(line):
            raise source.error(f"only scenarios of version 1 can be read, not {quoted(line)}", number)
        if not WHOLE_NUMBER.fullmatch(words[0]) and sum(bool(LENGTH.fullmatch(word)) for word in words) < 4:
            first_text_line = first_text_line or number
        elif first_text_line:
            raise source.error(f"expected a row of {', '.join(COLUMNS)}", first_text_line)
        else:
            fields = _fields(source, number, words)
            source.check_map_size(int(fields[2]), int(fields[3]), number)
            yield number, fields


def _words(line: str) -> list[str]:
    """A spreadsheet may have saved the row with other separators, quotes, or a decimal comma."""
    words = line.split()
    for separator in ";," if len(words) < len(COLUMNS) else "":
        if line.count(separator) >= len(COLUMNS) - 2:
            words = line.split(separator)
            break
    if "," in line or '"' in line or ";" in line:
        words = [word for word in (word.strip(' "') for word in words) if word]
        words[-1:] = [DECIMAL_COMMA.sub(".", word) for word in words[-1:]]
    return words


def _fields(source: Source, line: int, words: list[str]) -> list[str]:
    if len(words) > len(COLUMNS) and words[-8].lower().endswith(".map"):  # a name with spaces in it
        words = [words[0], " ".join(words[1:-7]), *words[-7:]]
    if len(words) != len(COLUMNS):
        raise source.error(f"a row has {len(COLUMNS)} columns ({', '.join(COLUMNS)}), not {len(words)}", line)
    for column, word in zip(COLUMNS, words, strict=True):
        if column == "length" and not LENGTH.fullmatch(word):
            raise source.error(f"length must be a number from 0, such as 2.5, not {quoted(word)}", line)
        if column not in ("map", "length") and not WHOLE_NUMBER.fullmatch(word):
            raise source.error(f"{column} must be a whole number from 0, not {quoted(word)}", line)
    return words


@dataclass(frozen=True)
class Precision:
    """How finely a file prints its lengths: to so many decimals or so many significant digits, whichever is coarser."""

    decimals: int
    digits: int

    @classmethod
    def of(cls, lengths: list[Decimal]) -> "Precision":
        printed = [length.as_tuple() for length in lengths]
        decimals = max(0, *(-int(length.exponent) for length in printed))
        digits = max(FEWEST_SIGNIFICANT_DIGITS, *(len(length.digits) for length in printed))
        return cls(decimals or FEWEST_SIGNIFICANT_DIGITS - 1, digits)

    def tolerance(self, length: Decimal) -> float:
        last_place = max(-self.decimals, length.adjusted() + 1 - self.digits)
        return 10.0**last_place + DRIFT * float(length)
