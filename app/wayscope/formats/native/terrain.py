"""Reading a map file's legend and terrain, as rows or packed."""

import re
import unicodedata

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import MAX_CELLS, MAX_COST, MIN_COST, check_map_size
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.native.typed_rows import comments_in, read_rows
from wayscope.formats.yaml_node import MAPPING, Node
from wayscope.world.grid import Floats, Ints
from wayscope.world.terrain import BUILT_IN, SYMBOL_SLOTS, WALL_COST, Legend, Terrain, read_cost

PACKED_KEYS = ("width", "height", "symbols", "cost_count", "costs", "cells")
INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")
UNQUOTED_WALL_ENTRY = re.compile(r" +#: +(?! |wall\b)", re.IGNORECASE)


def is_symbol(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) not in INVISIBLE_CATEGORIES


def symbols_of(legend: Legend) -> str:
    return "".join(terrain.symbol for terrain in legend.terrains)


def cost_of(node: Node) -> float:
    text = node.text("a cost")
    with node.blamed():
        return WALL_COST if text.lower() == ".inf" else read_cost(text)


def read_legend(root: Node) -> Legend:
    node = root.child("legend")
    if node is None:
        return Legend()
    for line, _ in comments_in(root, node, []):
        if UNQUOTED_WALL_ENTRY.match(root.source.lines[line - 1]):
            raise root.source.error('YAML takes this entry for a comment: write the symbol as "#"', line)
    return Legend().with_terrains([_read_entry(key, value) for key, value in node.entries("the legend", str)])


def read_terrain(root: Node, legend: Legend, unpacker: Unpacker) -> tuple[Ints, Legend]:
    """The kind of each cell, and the legend with any bare costs added."""
    node = root.child("terrain")
    if node is None:
        raise root.error("the map has no terrain: add the line 'terrain: |', with its rows indented below")
    if node.kind == MAPPING:
        return _read_packed(node, legend, unpacker)
    return read_rows(root, node, symbols_of(legend)), legend


def read_symbol(key: Node) -> str:
    if not is_symbol(key.typed):
        raise key.error(f"a legend's symbol must be one visible character, not {quoted(key.typed)}")
    return key.typed


def _read_entry(key: Node, value: Node) -> Terrain:
    symbol = read_symbol(key)
    if value.kind != MAPPING:
        return Terrain(symbol, cost_of(value))
    what = f"the legend's {quoted(symbol)}"
    built_in_cost = {terrain.symbol: terrain.cost for terrain in BUILT_IN}
    given = value.fields(what, ("name", "cost"), required=() if symbol in built_in_cost else ("cost",))
    cost = cost_of(given["cost"]) if "cost" in given else built_in_cost[symbol]
    return Terrain(symbol, cost, given["name"].text("name") if "name" in given else "")


def _read_packed(node: Node, legend: Legend, unpacker: Unpacker) -> tuple[Ints, Legend]:
    """Each cell is a place in one table: the symbols first, then the bare costs."""
    given = node.fields("packed terrain", PACKED_KEYS, required=PACKED_KEYS)
    width, height = given["width"].whole("width"), given["height"].whole("height")
    with node.blamed():
        check_map_size(width, height)
    symbols, known = given["symbols"].text("symbols"), symbols_of(legend)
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
