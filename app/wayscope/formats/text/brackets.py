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

COMMENT = r"(?://|--|[#])[^\n]*+|/\*(?:[^*]|\*(?!/))*+\*/"
GAP = rf"(?:[\s,;]++|{COMMENT})*+"  # between rows
OPEN, CLOSE, INSIDE = r"[\[{(]", r"[\]})]", r"[^\[\]{}():]*+"
# What may stand before an array, such as `int maze[5][7] = `, `maze = np.array` or `{"grid": `.
DECLARATION = r"[^\n=]{0,200}=\s*+(?:new\s)?(?:\[\])*+[\w.]*+\s*+(?:\[[0-9,]*\])*+"
LEAD = rf'{DECLARATION}|[\w.]*(?:array|tensor)|\{{\s*+"(?:grid|maze|map|level|tiles|cells|matrix)"\s*+:'
FIRST_ROW = rf"{OPEN}{INSIDE}{CLOSE}{GAP}(?:{OPEN}|{CLOSE}|```|\.\.\.|\Z)"
OPENING = re.compile(rf"(?:{LEAD})?\s{{0,200}}+(?P<outer>(?:{OPEN}{GAP}(?={OPEN})){{0,4}}+)(?={FIRST_ROW})")
ROW = re.compile(rf"{OPEN}({INSIDE}){CLOSE}{GAP}")
NEXT_LAYER = re.compile(rf"{CLOSE}\s*,?\s*{OPEN}")
END = re.compile(rf"{CLOSE}|```|\Z")
STRING = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
STRING_OR_COMMENT = re.compile(rf"({STRING.pattern})|(?<![^\s,])(?![#]\s*,)(?:{COMMENT})")
INFINITY = re.compile(r"""float\(["']inf["']\)|\b(?:np|numpy|math)\.inf\b""")
UNREAD_OPENING = re.compile(rf"(?:[^=]*=)?\s*{OPEN}\s*{OPEN}")
ABRIDGED = "this print-out leaves cells out, at the dots: save the array with numpy.save"
BLANKS = ", \t\n"
CELLS = re.compile(r"[#.]{3}|[0-9]\W+[0-9]\W+[0-9]\W*$", re.MULTILINE)


def is_in_brackets(source: Source) -> bool:
    if source.path.suffix.lower() in (".yaml", ".yml"):
        return False
    text = _plain(source.head) + "]]"  # the head may end within the first row
    return OPENING.match(text, start := _after_title(text)) is not None or bool(
        UNREAD_OPENING.match(text, start, start + 300)
    )


def _plain(text: str) -> str:
    """Without the spellings of some languages, and with every line where it was."""
    return INFINITY.sub("inf", text).replace("vec![", "[")


def _after_title(text: str) -> int:
    start = 0
    for _ in range(MOST_TITLE_LINES):
        end = text.find("\n", start)
        line = text[start:end][:300]
        if end < 0 or OPENING.match(text, start) or UNREAD_OPENING.match(line) or line.lstrip().startswith(("{", "<")):
            break
        if CELLS.search(line):
            break
        start = end + 1
    return start


def read_rows_in_brackets(source: Source, named: Sequence[str]) -> tuple[ValueGrid, list[str]]:
    """`named` are the values in the user's legend."""
    codes = Codes(",", named)
    flat = array("d")
    lines: list[int] = []
    notes: list[str] = []
    width = 0
    for line, fields in _rows(source, notes):
        width = width or len(fields) or 1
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
    source.check_map_size(width, len(lines))
    values = np.frombuffer(flat).reshape(len(lines), width)
    return ValueGrid(*tallied(values, codes.symbols), lambda cell: (lines[cell[1]], None)), notes


def _rows(source: Source, notes: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
    """Each row's line and fields."""
    text = _plain("\n".join(source.lines))
    opening = OPENING.match(text, start := _after_title(text))
    if opening is None:
        cause = "the first row must hold only plain values, and end with its bracket"
        raise source.error(cause, text.count("\n", 0, start) + 1)
    place = opening.end()
    line = text.count("\n", 0, place) + 1
    is_first = True
    while row := ROW.match(text, place):
        inside = row[1]
        if "\n" in inside:
            inside = STRING_OR_COMMENT.sub(lambda found: found[1] or "", inside)
        fields = _fields(inside)
        is_alone = is_first and not ROW.match(text, row.end())
        are_strings = bool(STRING.search(inside)) and all(len(field) > 1 for field in fields)
        if "..." in fields and not are_strings:
            raise source.error(ABRIDGED, line)
        if are_strings and (is_alone or len(fields) == 1):
            yield from ((line + inside.count("\n", 0, one.start()), one[0][1:-1]) for one in STRING.finditer(inside))
        elif is_alone and not opening["outer"]:  # one flat array, with a row on each line
            pieces = enumerate(inside.split("\n"), line)
            yield from ((number, _fields(piece)) for number, piece in pieces if piece.strip(BLANKS))
        elif len(fields) == 2 and row[0].startswith("("):
            raise source.error(LIST_OF_CELLS, line)
        else:
            yield line, fields
        line += row[0].count("\n")
        place = row.end()
        is_first = False
    if text.startswith("...", place):
        raise source.error(ABRIDGED, line)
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
