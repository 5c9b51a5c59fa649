"""Reading a map file's legend and terrain, as rows or packed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_CELLS, MAX_COST, MIN_COST, check_map_size
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.parsing.rows import kinds_from_rows
from wayscope.formats.parsing.yaml_tree import LIST, MAPPING, YamlNode
from wayscope.world.grid import Floats, Ints
from wayscope.world.terrain import BUILT_IN, SYMBOL_SLOTS, WALL_COST, Legend, Terrain, read_cost

# Reading terrain or charges that are written out as rows, none of which may be lost to YAML's comments.
#
# `#` is both the wall and the start of a comment. Inside a `|` block it is safe; anywhere else, or on a line that is
# indented too little, YAML silently drops the row. So the comments near the rows are checked for lost rows.

COMMENT = re.compile(r"(?:^|(?<=[\s\[\]{},]))#.*")
UNQUOTED_ROW = re.compile(r" *- +(#\S*)")
BLOCK_ADVICE = "write '{key}: |' and below it the rows, all indented alike"

Span = tuple[tuple[int, int], tuple[int, int]]  # where a stretch of text starts and ends, as line and column from 0


def read_rows(
    parent: YamlNode, node: YamlNode, symbols: str, key: str = "terrain", map_width: int | None = None
) -> Ints:
    """Read rows of symbols as indices into `symbols`. `node` is the value of `key` in `parent`."""
    advice = BLOCK_ADVICE.format(key=key)
    rows, lines = _listed_rows(node, key) if node.kind == LIST else _block_rows(node, advice)
    if not any(rows):
        raise node.error(f"{key} has no rows: {advice}")
    # The commonest length, so that the error points at the row that differs.
    width = map_width or Counter(map(len, filter(None, rows))).most_common(1)[0][0]
    with node.blamed():
        check_map_size(width, len(rows))

    def error_at(cause: str, y: int, x: int | None) -> WayscopeError:
        indent = node.source.lines[lines[y] - 1].rfind(rows[y])  # not found if it was typed with escapes
        return node.source.error(cause, lines[y], None if x is None or indent < 0 else indent + x + 1)

    _refuse_lost_rows(parent, node, width, symbols, advice)
    return kinds_from_rows(rows, width, symbols, error_at)


def comments_in(parent: YamlNode, value: YamlNode, scalars: list[YamlNode]) -> Iterator[tuple[int, str]]:
    """The line and text of each comment from `value`'s key to the next key, outside `scalars`."""
    place = parent.children.index(value)
    begin = parent.children[place - 1].end
    end = parent.children[place + 1].start if place + 1 < len(parent.children) else parent.end
    return comments_outside(parent.source.lines, (begin, end), [(scalar.start, scalar.end) for scalar in scalars])


def comments_outside(lines: Sequence[str], within: Span, values: Iterable[Span]) -> Iterator[tuple[int, str]]:
    """The line, from 1, and the text of each comment in a stretch of `lines`."""
    spans = sorted(set(values))  # an alias repeats an earlier one
    edges = [within[0], *(edge for span in spans for edge in span), within[1]]
    for (first, from_column), (last, to_column) in zip(edges[::2], edges[1::2], strict=True):
        for line in range(first, min(last + 1, len(lines))):
            text = lines[line][from_column if line == first else 0 : to_column if line == last else None]
            if comment := COMMENT.search(text):
                yield line + 1, comment[0]


def looks_like_row(comment: str, width: int, symbols: str) -> bool:
    word = comment.split(maxsplit=1)[0].rstrip(",]")
    return len(word) == width and set(word) <= set(symbols) and (width > 1 or word == comment)


def _refuse_lost_rows(parent: YamlNode, node: YamlNode, width: int, symbols: str, advice: str) -> None:
    rescued = {item.line for item in node.children if not item.typed}
    for line, comment in comments_in(parent, node, node.children if node.kind == LIST else [node]):
        if looks_like_row(comment, width, symbols) and line not in rescued:
            raise node.source.error(f"YAML takes this row for a comment: {advice}", line)


def _listed_rows(node: YamlNode, key: str) -> tuple[list[str], list[int]]:
    rows = [item.text(f"a row of {key}").strip() or _rescued_row(item) for item in node.children]
    return rows, [item.line for item in node.children]


def _rescued_row(item: YamlNode) -> str:
    """The row in `- #..#`, which YAML takes for an empty item and a comment."""
    found = UNQUOTED_ROW.match(item.source.lines[item.line - 1])
    return found[1] if found else ""


def _block_rows(node: YamlNode, advice: str) -> tuple[list[str], list[int]]:
    """The rows of a `|` block, or of text in quotes with `\\n` between them."""
    rows = [row.rstrip() for row in node.typed.rstrip().split("\n")]
    blank_before = next((place for place, row in enumerate(rows) if row), len(rows))
    rows = rows[blank_before:]
    if node.style == "|":
        first = node.line + 1 + blank_before
        return rows, list(range(first, first + len(rows)))
    if node.end[0] > node.start[0] and any(" " in row for row in rows):
        raise node.error(f"YAML joins these rows into one line: {advice}")
    return rows, [node.line] * len(rows)


PACKED_KEYS = ("width", "height", "symbols", "cost_count", "costs", "cells")
INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
UNQUOTED_WALL_ENTRY = re.compile(r" +#: +(?! |wall\b)", re.IGNORECASE)


def is_symbol(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) not in INVISIBLE_CATEGORIES


def symbols_of(legend: Legend) -> str:
    return "".join(terrain.symbol for terrain in legend.terrains)


def cost_of(node: YamlNode) -> float:
    text = node.text("a cost")
    with node.blamed():
        return WALL_COST if text.lower() == ".inf" else read_cost(text)


def read_legend(root: YamlNode) -> Legend:
    node = root.child("legend")
    if node is None:
        return Legend()
    for line, _ in comments_in(root, node, []):
        if UNQUOTED_WALL_ENTRY.match(root.source.lines[line - 1]):
            raise root.source.error('YAML takes this entry for a comment: write the symbol as "#"', line)
    return Legend().with_terrains([_read_entry(key, value) for key, value in node.entries("the legend", str)])


def read_terrain(root: YamlNode, legend: Legend, unpacker: Unpacker) -> tuple[Ints, Legend]:
    """The kind of each cell, and the legend with any bare costs added."""
    node = root.child("terrain")
    if node is None:
        raise root.error("the map has no terrain: add the line 'terrain: |', with its rows indented below")
    if node.kind == MAPPING:
        return _read_packed(node, legend, unpacker)
    return read_rows(root, node, symbols_of(legend)), legend


def read_symbol(key: YamlNode) -> str:
    if not is_symbol(key.typed):
        raise key.error(f"a legend's symbol must be one visible character, not {quoted(key.typed)}")
    return key.typed


def _read_entry(key: YamlNode, value: YamlNode) -> Terrain:
    symbol = read_symbol(key)
    if value.kind != MAPPING:
        return Terrain(symbol, cost_of(value))
    what = f"the legend's {quoted(symbol)}"
    built_in_cost = {terrain.symbol: terrain.cost for terrain in BUILT_IN}
    given = value.fields(what, ("name", "cost"), required=() if symbol in built_in_cost else ("cost",))
    cost = cost_of(given["cost"]) if "cost" in given else built_in_cost[symbol]
    return Terrain(symbol, cost, given["name"].text("name") if "name" in given else "")


def _read_packed(node: YamlNode, legend: Legend, unpacker: Unpacker) -> tuple[Ints, Legend]:
    """Read packed terrain. Each cell is an index into one table: the symbols first, then the costs without one."""
    given = node.fields("packed terrain", PACKED_KEYS, required=PACKED_KEYS)
    width, height = given["width"].whole("width"), given["height"].whole("height")
    with node.blamed():
        check_map_size(width, height)
    symbols = given["symbols"].text("symbols")
    known = symbols_of(legend)
    if len(set(symbols)) != len(symbols) or not set(symbols) <= set(known):
        raise given["symbols"].mismatch("symbols", "different symbols of the legend")
    cost_count = given["cost_count"].whole("cost_count")
    if not 1 <= cost_count <= MAX_CELLS:
        raise given["cost_count"].mismatch("cost_count", f"from 1 to {MAX_CELLS:,}")
    with given["costs"].blamed():
        costs = _checked(unpacker.floats(given["costs"], "costs", cost_count))
    places = unpacker.whole_numbers(given["cells"], "cells", width * height)
    if places.min() < 0 or places.max() >= len(symbols) + cost_count:
        raise given["cells"].error("a packed cell is neither one of the symbols nor one of the costs")
    kinds = places.astype(np.uint32) + np.uint32(SYMBOL_SLOTS - len(symbols))
    has_symbol = places < len(symbols)
    kinds[has_symbol] = np.array([known.index(symbol) for symbol in symbols], np.uint32)[places[has_symbol]]
    return kinds.reshape(height, width), Legend(legend.terrains, costs)


def _checked(costs: Floats) -> Floats:
    valid = ((costs >= MIN_COST) & (costs <= MAX_COST)) | (costs == WALL_COST)
    if not valid.all():
        span = f"from {MIN_COST:g} to {MAX_COST:g}, or infinite for a wall"
        raise WayscopeError(f"a packed cost must be {span}, not {costs[valid.argmin()]:g}")
    return costs
