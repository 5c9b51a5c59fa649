"""Mazes drawn in lines, as micromouse mazes are. Each line between two cells is a fence.

+--+--+
|S |  |
+  +  +
|     |
+--+--+
"""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_BARRED_EDGES
from wayscope.formats.legend.values import MAZE_VALUES, ValueGrid, tallied_by_name
from wayscope.formats.parsing.source import Source
from wayscope.formats.text.table import MOST_TITLE_LINES
from wayscope.world.level import Edge, Level

TOP = re.compile(r"^[ \t]*+(?=[^\n]*-)([+o])(?:[- ]++\1)++[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Maze:
    values: ValueGrid
    level: Level


def is_drawn_in_lines(source: Source) -> bool:
    top = "\n".join(source.head.split("\n", MOST_TITLE_LINES)[:MOST_TITLE_LINES])
    return bool(TOP.search(top)) and "|" in source.head


def read_maze(source: Source) -> Maze:
    rows, post = _rows_of_posts(source)
    columns = _columns_of_posts(source, rows, post)
    width, height = len(columns) - 1, len(rows) - 1
    source.check_map_size(width, height)
    fences: list[Edge] = []
    names = {"": 0}
    places = np.zeros((height, width), np.uint32)
    for y, (above, below) in enumerate(pairwise(rows)):
        if y:
            fences += [((x, y - 1), (x, y)) for x in _lines_across(source, above, columns)]
        if (
            not any(source.lines[above : below - 1])
            and " " not in (source.lines[above - 1] + source.lines[below - 1]).strip()
        ):
            raise source.error("a second maze begins here: keep one in a file", below)
        sides: set[int] = set()
        for number in range(above + 1, below):
            line = source.lines[number - 1]
            sides |= _lines_down(source, number, columns)
            for x in range(width) if line.strip("| ") else ():
                if value := line[columns[x] + 1 : columns[x + 1]].strip():
                    places[y, x] = names.setdefault(value, len(names))
        fences += [((x - 1, y), (x, y)) for x in sides if 0 < x < width]
        if len(fences) > MAX_BARRED_EDGES:
            raise source.error(f"this maze is past the limit of {MAX_BARRED_EDGES:,} fences", below)
    try:
        tally, indices = tallied_by_name(places, list(names))
    except WayscopeError as error:
        raise source.error(str(error)) from None
    values = ValueGrid(tally, indices, lambda cell: (rows[cell[1]] + 1, columns[cell[0]] + 2), family=MAZE_VALUES)
    return Maze(values, Level().with_edges(fences, forward=False, back=False))


def _rows_of_posts(source: Source) -> tuple[list[int], str]:
    """The numbers of the lines that lie between rows of cells, and the symbol for a post."""
    first, top = next((number, found) for number, line in enumerate(source.lines, 1) if (found := TOP.match(line)))
    post = top[1]
    rows = [first]
    for number, line in enumerate(source.lines[first:], first + 1):
        is_drawing = not line.strip(f"{post}-| \t")
        if is_drawing and ("-" in line or line[top.start(1) :].startswith(post)):
            rows.append(number)
        elif "-" in line and post in line and not line[: top.start(1)].strip() and line[top.start(1)] == post:
            stray = next(place for place, symbol in enumerate(line) if symbol not in f"{post}-| ")
            raise source.error(
                f"a row of posts has only {post}, - and blanks, not {quoted(line[stray])}", number, stray + 1
            )
    if any("|" in line for line in source.lines[rows[-1] :]) or len(rows) < 2:
        raise source.error("the maze is cut short: end it with a row of posts, such as +--+--+", len(source.lines))
    return rows, post


def _columns_of_posts(source: Source, rows: list[int], post: str) -> range:
    """Posts are evenly spaced, though some may be left out."""
    top = source.lines[rows[0] - 1]
    left, right = top.index(post), top.rindex(post)
    pitch = 0
    for number in rows:
        line = source.lines[number - 1]
        if len(line) > right + 1 or line[:left].strip():
            raise source.error(f"this row of posts sticks out past the one on line {rows[0]}", number)
        for found in re.finditer(re.escape(post), line):
            pitch = math.gcd(pitch, found.start() - left)
            if pitch == 1:
                raise source.error("this post is out of line with the others", number, found.start() + 1)
    return range(left, right + 1, pitch)


def _lines_across(source: Source, number: int, columns: range) -> list[int]:
    """The x of each cell that has a line above it."""
    line = source.lines[number - 1].ljust(columns[-1])
    pieces = [line[left + 1 : right] for left, right in pairwise(columns)]
    for x, piece in enumerate(pieces):
        if piece.startswith("-") != piece.endswith("-") or "|" in piece:
            raise source.error("this line must reach from post to post", number, columns[x] + 2)
    return [x for x, piece in enumerate(pieces) if "-" in piece]


def _lines_down(source: Source, number: int, columns: range) -> set[int]:
    """The x of each cell that has a line to its left. The width stands for the right edge."""
    line = source.lines[number - 1]
    places = [found.start() for found in re.finditer(r"\|", line)]
    for place in places:
        if place not in columns:
            raise source.error("this | is not below a post", number, place + 1)
    for place in columns:
        if line[place : place + 1].strip("| "):
            raise source.error(f"below a post there is a | or a blank, not {quoted(line[place])}", number, place + 1)
    return set(map(columns.index, places))
