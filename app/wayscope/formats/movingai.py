"""Moving AI `.map` files, the grid benchmarks of Sturtevant (2012)."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from wayscope.base.errors import WayscopeError, quoted, unknown
from wayscope.formats.format import Format, Reading, Writing, left_out
from wayscope.formats.parsing.rows import kinds_from_rows, text_from_kinds
from wayscope.formats.parsing.source import Source
from wayscope.world.grid import Ints
from wayscope.world.ground import Ground
from wayscope.world.map import Map
from wayscope.world.terrain import BUILT_IN, GROUND, WALL_COST, Legend, Terrain

# Each letter stays a terrain of its own, so that it can be told apart on screen or turned into traps.
TERRAINS = (
    BUILT_IN[GROUND],
    Terrain("G", 1.0, "ground"),
    Terrain("S", 1.0, "swamp"),
    Terrain("@", WALL_COST, "out of bounds"),
    Terrain("O", WALL_COST, "out of bounds"),
    Terrain("T", WALL_COST, "trees"),
    Terrain("W", WALL_COST, "water"),
)
LETTERS = "".join(terrain.symbol for terrain in TERRAINS)
HEADER_KEYS = ("type", "height", "width", "map")
OPENING = re.compile(r"\s*(type[ \t]+octile|(height|width)[ \t]+[0-9]+\s+(height|width)[ \t])", re.IGNORECASE)

NumberedLines = Iterator[tuple[int, str]]


def read_movingai_map(source: Source) -> Map:
    lines = ((number, line) for number, line in enumerate(source.lines, 1) if line)
    width, height = _read_header(source, lines)
    numbered = list(islice(lines, height))
    if not numbered:
        raise source.error(f"the header says height {height}, and no rows follow it", len(source.lines))

    def error_at(cause: str, y: int, x: int | None) -> WayscopeError:
        number, line = numbered[y]
        return source.error(cause, number, None if x is None else len(line) - len(line.lstrip()) + x + 1)

    letters = kinds_from_rows([line.lstrip() for _, line in numbered], width, LETTERS, error_at)
    if len(numbered) < height:
        raise error_at(f"the header says height {height}, and the file ends after row {len(numbered)}", -1, None)
    for number, line in lines:  # text may follow, such as a citation, but no more rows
        if not line.lstrip().strip(LETTERS) and len(line.lstrip()) == width:
            raise source.error(f"the header says height {height}, and this is one row more", number)
    kinds, legend = _with_legend(letters)
    return Map(Ground(kinds, legend), name=source.stem)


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


def _with_legend(letters: Ints) -> tuple[Ints, Legend]:
    """Convert indices into LETTERS to kinds of terrain, with a legend of only the letters that occur."""
    legend = Legend().with_terrains(terrain for place, terrain in enumerate(TERRAINS) if (letters == place).any())
    kind_of = [legend.terrains.index(terrain) if terrain in legend.terrains else GROUND for terrain in TERRAINS]
    return np.array(kind_of, np.uint8)[letters], legend


def write_movingai_map(world: Map, *held: str) -> Writing:
    """Write a `.map`. `held` names the parts of the map that an accompanying scenario holds.

    A terrain keeps its symbol if that is a Moving AI letter and they agree on whether it is a wall.
    """
    is_wall = world.legend.costs == WALL_COST
    letter_of = np.where(is_wall, LETTERS.index("@"), LETTERS.index(".")).astype(np.uint8)
    for kind, terrain in enumerate(world.legend.terrains):
        place = LETTERS.find(terrain.symbol)
        if place >= 0 and TERRAINS[place].is_wall == terrain.is_wall:
            letter_of[kind] = place
    rows = text_from_kinds(letter_of[world.kinds], LETTERS, "")
    if all(terrain in TERRAINS for terrain in world.legend.terrains if terrain.name):
        held = (*held, "terrain names")
    text = f"type octile\nheight {world.height}\nwidth {world.width}\nmap\n{rows}\n"
    return Writing(text.encode(), left_out(world, *held))


MOVINGAI_MAP = Format(
    name="movingai",
    title="Moving AI map",
    summary="A grid from the Moving AI benchmarks",
    extensions=(".map",),
    recognises=lambda source: bool(OPENING.match(source.head)),
    read=lambda source, _options: Reading(read_movingai_map(source)),
    write=lambda world, _target: write_movingai_map(world),
    writes=(".map",),
)
