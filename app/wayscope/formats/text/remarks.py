"""Lines round a text grid that only look like rows: NumPy's header and footer, and a line that gives the size."""

import re
from itertools import takewhile

from wayscope.formats.source import Source
from wayscope.formats.text.fields import fields_of, separator_of

COMMENT = "# "
SIZE = re.compile(r" *([0-9]{1,8})(?:[ \t,;x]+([0-9]{1,8}))?[,;]*")
DIGIT = re.compile(r"[0-9]")

Kept = tuple[list[int], tuple[str, ...]]  # line numbers, and notes on the others


def without_remarks(source: Source, numbers: list[int]) -> Kept:
    numbers, on_comments = _without_comments(source, numbers)
    numbers, on_size = _without_size(source, numbers)
    return numbers, (*on_comments, *on_size)


def _without_comments(source: Source, numbers: list[int]) -> Kept:
    """`#` is also a wall, so it starts a comment only above or below a grid of numbers that has no other."""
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
    """As exercises in programming have it: the rows and the columns in either order, or one number for a square."""
    size = SIZE.fullmatch(source.lines[numbers[0] - 1]) if len(numbers) > 2 else None
    if size is None:
        return numbers, ()
    row = source.lines[numbers[1] - 1]
    separator = separator_of([row])
    width, stated = len(fields_of(row.rstrip(",;"), separator)), [int(size[1]), int(size[2] or size[1])]
    if sorted(stated) != sorted((width, len(numbers) - 1)):
        return numbers, ()
    if separator_of([size[0]]) == separator and len(fields_of(size[0].rstrip(",;"), separator)) == width:
        return numbers, (f"Read line {numbers[0]} as cells: if it gives the size, delete it.",)
    return numbers[1:], (f"Took line {numbers[0]} for the size of the grid.",)
