"""Finding the grid in a text file: below its title, inside its margins, and without its headings."""

import re
from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_CELLS
from wayscope.formats.legend.conventions import SYMBOLS
from wayscope.formats.legend.values import BLANK, value_name
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.fields import EMPTY, NO_SEPARATOR, NUMBER, SPACES, Codes, fields_of, separator_of
from wayscope.world.grid import Cell, Floats, Ints

COMMENT = "# "
SIZE = re.compile(r" *([0-9]{1,8})(?:[ \t,;x]+([0-9]{1,8}))?[,;]*")
DIGIT = re.compile(r"[0-9]")

Kept = tuple[list[int], tuple[str, ...]]  # line numbers, and notes on the others


def without_remarks(source: Source, numbers: list[int]) -> Kept:
    """Drop the lines that only look like rows: NumPy's header and footer, and a line that gives the size."""
    numbers, on_comments = _without_comments(source, numbers)
    numbers, on_size = _without_size(source, numbers)
    return numbers, (*on_comments, *on_size)


def _without_comments(source: Source, numbers: list[int]) -> Kept:
    """Drop comment lines. `#` is also a wall, so they count only above or below a grid of numbers with no `#`."""
    lines = [source.lines[number - 1] for number in numbers]
    above, below = (len(list(takewhile(lambda line: line.startswith(COMMENT), some))) for some in (lines, lines[::-1]))
    inside = slice(above, len(lines) - below)
    rows = lines[inside]
    if len(rows) in (0, len(lines)) or any("#" in row or not DIGIT.search(row) for row in rows):
        return numbers, ()
    ends = [*range(above), *range(inside.stop, len(lines))]
    for place in ends:
        if _could_be_row(lines[place], rows[-1]):
            return numbers, (f"Read the # that starts line {numbers[place]} as a wall: if it is a comment, delete it.",)
    return numbers[inside], (f"Took what starts with #, as on line {numbers[ends[0]]}, for a comment.",)


def _could_be_row(line: str, row: str) -> bool:
    separator = separator_of([row])
    fields = fields_of(line, separator)
    has_words = any(letter.isalpha() for letter in re.sub(r"inf|[0-9]e|\b[SG]\b", "", line))
    return not has_words and fields[0].strip() == "#" and len(fields) == len(fields_of(row, separator))


def _without_size(source: Source, numbers: list[int]) -> Kept:
    """Drop a first line that gives the size, as in programming exercises: two numbers, or one for a square."""
    size = SIZE.fullmatch(source.lines[numbers[0] - 1]) if len(numbers) > 2 else None
    if size is None:
        return numbers, ()
    row = source.lines[numbers[1] - 1]
    separator = separator_of([row])
    width = len(fields_of(row.rstrip(",;"), separator))
    stated = [int(size[1]), int(size[2] or size[1])]
    if sorted(stated) != sorted((width, len(numbers) - 1)):
        return numbers, ()
    if separator_of([size[0]]) == separator and len(fields_of(size[0].rstrip(",;"), separator)) == width:
        return numbers, (f"Read line {numbers[0]} as cells: if it gives the size, delete it.",)
    return numbers[1:], (f"Took line {numbers[0]} for the size of the grid.",)


EXCEL_SEPARATOR = re.compile(r'"?sep=([,;|\t]?)"?[,;]*', re.IGNORECASE)  # a tab is lost with the trailing blanks
WORD = re.compile(r"(?!inf|(?:wall|true|false)\b)\b(?![SG]+\b)([^\W\d_])(?!\1)[^\W\d_]", re.IGNORECASE)
FENCE = re.compile(r"```.*|([\w ]*= *)?(\"{3}|'{3})\\?")  # round a grid that was copied from Markdown or Python
BLANKS = ',;"\t '  # all that an empty row of a spreadsheet holds
SAMPLE_ROWS = 30
MOST_TITLE_LINES = 20  # above a drawing or an array
MOST_FIELDS = 2 * MAX_CELLS  # room for headings and margins
LIST_WIDTH = 23  # the letters over a wider sheet include X and Y too
LIST_HEADINGS = ({"x", "y"}, {"row", "col"}, {"row", "column"})
LISTED_CELL = re.compile(r"""\W*([0-9]+\W+)?[(\[] *[0-9]+ *[,;] *[0-9]+ *[)\]]["' ]*[,;:\t ][ "']*[\w#.-]""")
LIST_OF_CELLS = "this is a list of cells, not a grid: write a line for each row of the map"
SHORTEST_COUNT = 3  # "0, 1" is too likely to be cells


@dataclass(frozen=True)
class TextTable:
    source: Source
    separator: str
    codes: Codes
    values: Floats  # values[y, x], as `codes` gives them. Short rows are filled up with EMPTY
    lines: Ints  # the line of each row
    left: int = 0  # how many columns of the file come before the first
    notes: tuple[str, ...] = ()

    def field(self, x: int, y: int) -> str:
        fields = fields_of(self.source.lines[self.lines[y] - 1], self.separator)
        return fields[self.left + x].strip() if self.left + x < len(fields) else ""

    def locate(self, cell: Cell) -> tuple[int, int]:
        """The cell's line and column in the file."""
        return int(self.lines[cell[1]]), self.left + cell[0] + 1

    def cut(self, top: int, left: int, *notes: str) -> "TextTable":
        cut = replace(self, values=self.values[top:, left:], lines=self.lines[top:], left=self.left + left)
        return replace(cut, notes=(*self.notes, *notes))


def read_table(source: Source, named: Collection[str]) -> TextTable:
    """Find the grid in a file. `named` are the values in the user's legend, which are never taken for headings."""
    numbers = [number for number, line in enumerate(source.lines, 1) if line and not FENCE.fullmatch(line)]
    declared = EXCEL_SEPARATOR.fullmatch(source.lines[numbers[0] - 1]) if numbers else None
    numbers, notes = without_remarks(source, numbers[bool(declared) :])
    sample = _sample(source, numbers)
    if sample and all(LISTED_CELL.match(line[:200]) for line in sample[: max(len(sample) - 1, 1)]):
        raise source.error(LIST_OF_CELLS, numbers[0])
    separator = (declared[1] or "\t") if declared else separator_of(sample)
    width = max((len(_filled(fields_of(line, separator))) for line in sample), default=0)
    letters = {field.strip() for line in sample for field in set(fields_of(line, separator)) if len(field.strip()) == 1}
    cells = {*named, *map(value_name, letters)} - {BLANK}
    is_above = (_is_title(source.lines[number - 1], separator, width, cells) for number in numbers)
    first = next((place for place, above in enumerate(is_above) if not above), len(numbers))
    if first == len(numbers) or not sample:
        raise source.error("there is no grid in this file: write rows of . and #, or of numbers")
    titles = [text for number in numbers[:first] if (text := source.lines[number - 1].strip(BLANKS))]
    notes += (f"Took the text above line {numbers[first]} for a title: {quoted(titles[0])}.",) if titles else ()
    floors = _rows_of_spaces(source, numbers[first:]) if separator == NO_SEPARATOR else []
    table = _parse(source, sorted([*numbers[first:], *floors]), Codes(separator, named), width)
    table = _without_headings(_without_margins(replace(table, notes=notes), floors))
    return table.cut(0, 0, *_doubts(table))


def _rows_of_spaces(source: Source, rows: list[int]) -> list[int]:
    """The lines among or next to the rows that are all spaces, and as long as the longest: a maze's floor."""
    near = [number for number in range(max(rows[0] - 1, 1), rows[-1] + 2) if number <= len(source.lines)]
    empty = [number for number in near if not source.lines[number - 1]]
    lines = source.text.splitlines() if empty else []
    floor = " " * max(SHORTEST_COUNT, *(len(source.lines[number - 1]) for number in rows)) if empty else ""
    return [number for number in empty if lines[number - 1 : number] == [floor]]


def _sample(source: Source, numbers: list[int]) -> list[str]:
    """The rows to guess the separator and the width from. They are the last, as a title may have any punctuation."""
    lines = (source.lines[number - 1] for number in reversed(numbers))
    last = list(islice((line for line in lines if line.strip(BLANKS)), SAMPLE_ROWS))
    return [line for line in last if not WORD.search(line)] or last[:1]


def _filled(fields: Sequence[str]) -> Sequence[str]:
    """From the first field that holds something to the last."""
    places = [place for place, field in enumerate(fields) if field.strip()]
    return fields[places[0] : places[-1] + 1] if places else []


def _is_title(line: str, separator: str, width: int, cells: set[str]) -> bool:
    """Whether a line is empty, or has words that are neither headings nor cells. `cells` are the grid's values."""
    fields = _filled(fields_of(line, separator))
    if not fields or not WORD.search(line):
        return not fields
    names = [value_name(field) for field in fields]
    if len(names) == width and 2 * sum(name in cells for name in names) >= width:
        return False
    words = sum(name not in (BLANK, *SYMBOLS) and not NUMBER.fullmatch(name) for name in names)
    if not words:
        return False
    if separator == NO_SEPARATOR:
        return 2 * words > len(line.replace(" ", "")) or " " in fields or not set(fields) & set(".#")
    if separator == SPACES and 2 * words > len(fields):
        return True
    return len(fields) == 1 or len(fields) < width - 1 or (len(fields) != width and separator == SPACES)


def _parse(source: Source, numbers: list[int], codes: Codes, width: int) -> TextTable:
    separator = codes.separator
    filled = sum(1 for number in numbers if source.lines[number - 1].strip(BLANKS))
    headings = separator != NO_SEPARATOR
    if (width - headings) * (filled - headings) > MAX_CELLS:
        source.check_map_size(width, filled)
    flat = array("d")
    lengths = []
    widest = 0
    for number in numbers:
        fields = fields_of(source.lines[number - 1], separator)
        if len(fields) > widest:
            widest = len(fields)
            if widest * len(numbers) > MOST_FIELDS:
                source.check_map_size(widest, len(numbers))
        try:
            flat.fromlist(list(codes.of(fields)))
        except WayscopeError as error:
            raise source.error(str(error), number) from None
        lengths.append(len(fields))
    if len(codes.with_mark) > 1:
        both = " and ".join(map(quoted, codes.with_mark.values()))
        raise source.error(f"the numbers have both points and commas, as in {both}: use one, and only for decimals")
    values = np.full((len(numbers), widest), EMPTY)
    values[np.arange(widest) < np.array(lengths)[:, None]] = flat
    return TextTable(source, separator, codes, values, np.array(numbers))


def _without_margins(table: TextTable, kept_lines: list[int]) -> TextTable:
    filled = table.values != EMPTY
    rows = np.flatnonzero(filled.any(axis=1) | np.isin(table.lines, kept_lines))
    columns = np.flatnonzero(filled.any(axis=0))
    down, across = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    return replace(table, values=table.values[down, across], lines=table.lines[down], left=int(columns[0]))


def _lacks_corner(table: TextTable) -> bool:
    """Whether the first row is one cell short, as R and pandas print it, with nothing above the row headings."""
    top, side = table.values[0], table.values[1:, 0]
    if len(top) < SHORTEST_COUNT or len(side) < 2 or top[-1] != EMPTY:
        return False
    is_heading = _are_names(table, top[:-1]) or (table.separator == SPACES and top[0] == 0 and _counts(top[:-1]))
    return bool(is_heading and _counts(side) and (table.values[1:, -1] != EMPTY).all())


def _doubts(table: TextTable) -> list[str]:
    """Warnings about a grid that can be read as a map, but is probably something else."""
    height, width = table.values.shape
    gaps = np.diff(table.lines)
    notes = []
    if width == 1 and height > 1:
        notes.append(f"The map is one cell wide: each of the {height:,} lines has a single value.")
    if height > 2 and gaps.min() < gaps.max():
        notes.append(f"Joined the rows above and below the gap at line {table.lines[gaps.argmax()] + 1}.")
    return notes


def _without_headings(table: TextTable) -> TextTable:
    values = table.values
    if table.separator == NO_SEPARATOR or min(values.shape) < 2:
        return table
    rows = np.flatnonzero((values != EMPTY).any(axis=1))
    top, side, corner = values[0], values[rows, 0], values[0, 0]
    named_top = _are_names(table, top)
    if named_top and len(top) <= LIST_WIDTH:
        names = {table.field(x, 0).lower() for x in range(len(top))}
        if any(pair <= names for pair in LIST_HEADINGS):
            raise table.source.error(LIST_OF_CELLS, int(table.lines[0]))
    named_side = _are_names(table, side[1:])
    named_corner = table.codes.are_text(values[0, :1])[0]
    headed_top, headed_side = named_top or _counts(top[1:]), named_side or _counts(side[1:])
    has_corner = corner == EMPTY or (named_corner and (not named_top or len(side) > SHORTEST_COUNT))
    has_corner = has_corner or (corner == 0 and min(len(top), len(side)) > SHORTEST_COUNT)
    if (headed_top and headed_side and has_corner) or _lacks_corner(table):
        return table.cut(1, 1, f"Took line {table.lines[0]} and the first column for headings.")
    if named_top or _numbers_the_rest(top, values[1:]):
        return table.cut(1, 0, f"Took line {table.lines[0]} for column headings.")
    if (named_side and named_corner) or _numbers_the_rest(side, values[:, 1:]):
        return table.cut(0, 1, "Took the first column for row headings.")
    for what, edge in (("row", top), ("column", side)):
        if len(edge) >= SHORTEST_COUNT and _counts(edge):
            table = table.cut(0, 0, f"The first {what} counts 1, 2, 3 and is read as costs: delete it if it is not.")
    return table


def _are_names(table: TextTable, edge: Floats) -> bool:
    """Whether a row or column looks like headings: all different, and mostly text that no inner cell has."""
    filled = edge[edge != EMPTY]
    text = filled[table.codes.are_text(filled)]
    least = max(len(filled), len(edge) - 1) // 2 + 1
    if len(text) < least or len(np.unique(filled, equal_nan=False)) < len(filled):
        return False
    return bool(np.count_nonzero(~np.isin(text, table.values[1:, 1:])) >= least)


def _counts(values: Floats) -> bool:
    """Whether the values count up by one, from 0 or 1."""
    return values[0] in (0, 1) and np.array_equal(values, values[0] + np.arange(len(values)))


def _numbers_the_rest(edge: Floats, rest: Floats) -> bool:
    """Whether a row or column only numbers the others.

    pandas counts from 0. A count from 1 could well be costs, unless the rest of the grid has no costs.
    """
    if len(edge) < SHORTEST_COUNT or not _counts(edge):
        return False
    return bool(edge[0] == 0 or (len(edge) > SHORTEST_COUNT and not (rest > 1).any()))
