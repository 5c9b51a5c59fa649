"""Writing single values in YAML, so that this program and any other YAML reader both read back what was meant."""

import math
import re
from collections.abc import Mapping
from numbers import Integral, Real

from wayscope.formats.parsing.yaml_tree import plain_value
from wayscope.world.grid import Cell

SAFE_WITHOUT_QUOTES = re.compile(r"[^\W\d_][\w .'()/*+-]*(?<! )")
# Where no bracket is open, commas and the like are only text.
SAFE_ON_ITS_OWN_LINE = re.compile(r"[^\W\d_][\w .'()/*+,;!?%=\"-]*(?<! )")
RESERVED_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}


def in_quotes(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def as_text(text: str, safe: re.Pattern[str] = SAFE_WITHOUT_QUOTES) -> str:
    is_plain = safe.fullmatch(text) and text.lower() not in RESERVED_WORDS and plain_value(text) == text
    return text if is_plain else in_quotes(text)


def as_paragraph(text: str) -> str:
    """A top-level value, as a block if it has several lines."""
    lines = text.removesuffix("\n").split("\n")
    survives_a_block = all(line.isprintable() and line == line.rstrip() for line in lines)
    if "\n" in text and survives_a_block and lines[0][:1].strip() and lines[-1]:
        return "\n".join(["|" if text.endswith("\n") else "|-", *(f"  {line}".rstrip() for line in lines)])
    return as_text(text, SAFE_ON_ITS_OWN_LINE)


def as_decimal(number: float) -> str:
    """The shortest text that gives `number` back exactly."""
    if math.isinf(number):
        return ".inf" if number > 0 else "-.inf"
    text = repr(float(number)).removesuffix(".0")
    return text if "." in text else text.replace("e", ".0e")  # YAML 1.1 takes 1e-05 for text


def as_cost(cost: float) -> str:
    return "wall" if cost == math.inf else as_decimal(cost)


def as_cell(cell: Cell) -> str:
    return f"[{cell[0]}, {cell[1]}]"


def as_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Integral):
        return str(value)
    return as_decimal(float(value)) if isinstance(value, Real) else as_text(str(value))


def as_mapping(entries: Mapping[str, str]) -> str:
    """One line in braces, from keys and values that are written already."""
    return "{" + ", ".join(f"{as_text(key)}: {value}" for key, value in entries.items()) + "}"


def _escaped(letter: str) -> str:
    if letter in ESCAPES or letter.isprintable():
        return ESCAPES.get(letter, letter)
    return f"\\u{ord(letter):04x}" if ord(letter) <= 0xFFFF else f"\\U{ord(letter):08x}"
