"""Moving AI `.map` files, the grid benchmarks of Sturtevant (2012)."""

import re
import string
from collections.abc import Iterator
from itertools import islice

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.formats.format import Format, Reading, ReadOptions, Writing, left_out
from wayscope.formats.legend.applying import apply_legend
from wayscope.formats.legend.conventions import MOVINGAI
from wayscope.formats.legend.values import MOVINGAI_VALUES, ValueGrid, tallied_by_name
from wayscope.formats.parsing.rows import kinds_from_rows, text_from_kinds
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Cell
from wayscope.world.map import Map
from wayscope.world.terrain import WALL_COST

# Each letter stays a terrain of its own, so that it can be told apart on screen or turned into traps.
NAMES = {"G": "ground", "S": "swamp", "@": "out of bounds", "O": "out of bounds", "T": "trees", "W": "water"}
NAMES |= {"E": "station"}  # in a warehouse
SYMBOLS = "".join(dict.fromkeys((*MOVINGAI, *string.ascii_letters, *string.digits, *string.punctuation)))
WRITTEN = ".@T"  # solvers disagree about the other letters
HEADER_KEYS = ("type", "height", "width", "map")
OPENING = re.compile(r"\s*(type[ \t]+octile|(height|width)[ \t]+[0-9]+\s+(height|width)[ \t])", re.IGNORECASE)
TITLE = re.compile(r"(?:[^\n]{0,200}\n){1,20}?(?=[ \t]*type[ \t]+octile)", re.IGNORECASE)

NumberedLines = Iterator[tuple[int, str]]


def read_movingai_map(source: Source, options: ReadOptions | None = None) -> Reading:
    options = options or ReadOptions()
    world, legend, notes = apply_legend(source, _read_letters(source), options.meanings)
    return Reading(world, tuple(notes), options, legend=legend)


def _read_letters(source: Source) -> ValueGrid:
    title = None if OPENING.match(source.head) else TITLE.match(source.head)
    skipped = title[0].count("\n") if title else 0
    lines = ((number, line) for number, line in enumerate(source.lines, 1) if line and number > skipped)
    width, height = _read_header(source, lines)
    numbered = list(islice(lines, height))
    if not numbered:
        raise source.error(f"the header says height {height}, and no rows follow it", len(source.lines))

    def locate(cell: Cell) -> tuple[int, int]:
        number, line = numbered[cell[1]]
        return number, len(line) - len(line.lstrip()) + cell[0] + 1

    def error_at(cause: str, y: int, x: int | None) -> WayscopeError:
        number, column = locate((x or 0, y))
        return source.error(cause, number, None if x is None else column)

    places = kinds_from_rows([line.lstrip() for _, line in numbered], width, SYMBOLS, error_at)
    tally, indices = tallied_by_name(places, SYMBOLS)
    letters = "".join((*MOVINGAI, *tally.symbols))
    if len(numbered) < height:
        raise error_at(f"the header says height {height}, and the file ends after row {len(numbered)}", -1, None)
    for number, line in lines:  # text may follow, such as a citation, but no more rows
        if not line.lstrip().strip(letters) and len(line.lstrip()) == width:
            raise source.error(f"the header says height {height}, and this is one row more", number)
    terrains = {letter: (letter, name) for letter, name in NAMES.items()}
    return ValueGrid(tally, indices, locate, MOVINGAI_VALUES, tuple(MOVINGAI), terrains=terrains)


def _read_header(source: Source, lines: NumberedLines) -> tuple[int, int]:
    sizes: dict[str, int] = {}
    for number, line in lines:
        key, *rest = line.lower().split(maxsplit=1)
        value = "".join(rest)
        if key not in HEADER_KEYS:
            cause = "the line 'map' must come before the rows" if len(sizes) == 2 else None
            raise source.error(cause or unknown("Moving AI header line", key, HEADER_KEYS), number)
        if key == "type" and value != "octile":
            raise source.error(f"the type must be octile, not {quoted(value)}", number)
        if key in sizes:
            raise source.error(f"{key} is given twice", number)
        if key in ("height", "width"):
            if not re.fullmatch("[0-9]{1,18}", value):
                raise source.error(f"{key} must be a whole number, not {quoted(value)}", number)
            sizes[key] = int(value)
            if len(sizes) == 2:
                source.check_map_size(sizes["width"], sizes["height"], number)
        if key == "map":
            if len(sizes) < 2:
                raise source.error("the header must give both height and width before 'map'", number)
            return sizes["width"], sizes["height"]
    raise source.error("the file ends before the line 'map' and the rows", len(source.lines))


def write_movingai_map(world: Map, *held: str) -> Writing:
    """Write a `.map`. `held` names the parts of the map that an accompanying scenario holds."""
    letter_of = (world.legend.costs == WALL_COST).astype(np.uint8)
    for kind, terrain in enumerate(world.legend.terrains):
        if terrain.symbol == "T" and terrain.is_wall:
            letter_of[kind] = WRITTEN.index("T")
    rows = text_from_kinds(letter_of[world.kinds], WRITTEN, "")
    named = [terrain for terrain in world.legend.terrains if terrain.name]
    if all(one.is_wall and one.symbol in WRITTEN and NAMES.get(one.symbol) == one.name for one in named):
        held = (*held, "terrain names")
    text = f"type octile\nheight {world.height}\nwidth {world.width}\nmap\n{rows}\n"
    return Writing(text.encode(), left_out(world, *held))


MOVINGAI_MAP = Format(
    name="movingai",
    title="Moving AI map",
    summary="A grid from the Moving AI benchmarks",
    extensions=(".map",),
    recognises=lambda source: bool(OPENING.match(source.head) or TITLE.match(source.head)),
    read=read_movingai_map,
    options=("legend", "wall"),
    write=lambda world, _target: write_movingai_map(world),
    writes=(".map",),
)
