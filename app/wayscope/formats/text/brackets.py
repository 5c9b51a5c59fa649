"""Rows in brackets, as they are copied from a program: JSON, or an array in Python, C, Java or NumPy's print-out."""

import re
from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted
from wayscope.formats.legend.values import ValueGrid, tallied
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.fields import Codes, why_not_a_cost
from wayscope.formats.text.table import LIST_OF_CELLS, MOST_TITLE_LINES

GAP = r"(?:[\s,;]++|//[^\n]*+|[#][^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/)*+"  # between rows, with comments
OPEN, CLOSE, INSIDE = r"[\[{(]", r"[\]})]", r"[^\[\]{}():]*+"
# A line with perhaps a declaration, such as `int maze[5][7] = ` or `maze = np.array`, and then brackets down to a row.
OPENING = re.compile(
    rf"""^(?:[^\n=]{{0,200}}=\s*+(?:new\s)?(?:\[\])*+[\w.]*+\s*+(?:\[[0-9,]*\])*+|[\w.]*array)?[ \t\n]{{0,200}}+
    (?P<outer>(?:{OPEN}{GAP}(?={OPEN})){{0,4}}+)(?={OPEN}{INSIDE}{CLOSE}{GAP}(?:{OPEN}|{CLOSE}|```|\Z))""",
    re.MULTILINE | re.VERBOSE,
)
ROW = re.compile(rf"{OPEN}({INSIDE}){CLOSE}{GAP}")
NEXT_LAYER = re.compile(rf"{CLOSE}\s*,?\s*{OPEN}")
END = re.compile(rf"{CLOSE}|```|\Z")
STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
BLANKS = ", \t\n"
CELLS = re.compile(r"[#.]{3}|[0-9]\W+[0-9]\W+[0-9]\W*$", re.MULTILINE)


def is_in_brackets(source: Source) -> bool:
    return _opening(source.head + "]]") is not None  # the head may end within the first row


def _opening(text: str) -> re.Match[str] | None:
    start = 0
    for _ in range(MOST_TITLE_LINES):
        if found := OPENING.match(text, start):
            return found
        end = text.find("\n", start)
        line = text[start:end]
        if end < 0 or ":" in line.removesuffix(":") or CELLS.search(line) or line.lstrip().startswith(("{", "<")):
            break
        start = end + 1
    return None


def read_rows_in_brackets(source: Source, named: Sequence[str]) -> tuple[ValueGrid, list[str]]:
    """`named` are the values in the user's legend."""
    codes = Codes(",", named)
    flat = array("d")
    lines: list[int] = []
    notes: list[str] = []
    width = 0
    for line, fields in _rows(source, notes):
        width = width or len(fields)
        if len(fields) != width:
            raise source.error(f"this row is {counted(len(fields), 'cell')} long, and the map is {width} wide", line)
        source.check_map_size(width, len(lines) + 1, line)
        try:
            row = list(codes.of(fields))
        except WayscopeError as error:
            raise source.error(str(error), line) from None
        for x in np.flatnonzero(np.isnan(row))[:1]:
            raise source.error(why_not_a_cost(fields[x].strip()), line)
        flat.fromlist(row)
        lines.append(line)
    values = np.frombuffer(flat).reshape(len(lines), width)
    return ValueGrid(*tallied(values, codes.symbols), lambda cell: (lines[cell[1]], None)), notes


def _rows(source: Source, notes: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
    """Each row's line and fields."""
    text = "\n".join(source.lines)
    opening = _opening(text)
    if opening is None:
        raise source.error("the first row's brackets are not closed")
    place = opening.end()
    line = text.count("\n", 0, place) + 1
    is_first = True
    while row := ROW.match(text, place):
        fields = _fields(row[1])
        is_alone = is_first and not ROW.match(text, row.end())
        if is_alone and all(len(field) > 1 for field in fields) and STRING.search(row[1]):
            yield from ((line + row[1].count("\n", 0, one.start()), one[0][1:-1]) for one in STRING.finditer(row[1]))
        elif len(fields) == 2 and row[0].startswith("("):
            raise source.error(LIST_OF_CELLS, line)
        else:
            yield line, fields
        line += row[0].count("\n")
        place = row.end()
        is_first = False
    if NEXT_LAYER.match(text, place):
        raise source.error("this array has more than two dimensions: save one layer of it", line)
    if not END.match(text, place) or (opening["outer"] and place == len(text)):
        raise source.error("expected another row in brackets, or the bracket that ends them", line)
    if ROW.search(text, place):
        notes.append(f"Read the array that ends on line {line}, and nothing after it.")


def _fields(row: str) -> Sequence[str]:
    if "'" in row or '"' in row:
        if not STRING.sub("", row).strip(BLANKS):
            return [one[0][1:-1] for one in STRING.finditer(row)]
        return [field.strip().strip("'\"") for field in row.rstrip(BLANKS).split(",")]
    return row.rstrip(BLANKS).split(",") if "," in row else row.split()
