"""Reading a map file's traps, as a list or packed."""

import numpy as np

from wayscope.base.limits import MAX_TICKS
from wayscope.formats.native.cells import read_cell
from wayscope.formats.native.packing import Unpacker
from wayscope.formats.parsing.yaml_tree import YamlNode
from wayscope.world.traps import Trap, Traps

TIMING_KEYS = ("period", "phase", "active")
PACKED_KEYS = ("count", "gaps", *TIMING_KEYS)


def read_traps(node: YamlNode | None, width: int, height: int, unpacker: Unpacker) -> Traps:
    if node is None:
        return Traps()
    if node.child("count") or node.child("gaps"):
        return _read_packed(node, width * height, unpacker)
    found: dict[int, tuple[Trap, int]] = {}
    for item in node.items("traps"):
        given = item.fields("a trap", ("at", *TIMING_KEYS), required=("at", "period"))
        x, y = read_cell(given["at"], "at")
        if not (0 <= x < width and 0 <= y < height):
            span = f"x runs from 0 to {width - 1} and y from 0 to {height - 1}"
            raise given["at"].error(f"the trap at ({x}, {y}) is off the map: {span}")
        cell = y * width + x
        if cell in found:
            raise given["at"].error(f"({x}, {y}) has a trap already, from line {found[cell][1]}")
        with item.blamed():
            found[cell] = Trap(**{key: given[key].whole(key) for key in TIMING_KEYS if key in given}), item.line
    cells = sorted(found)
    timings = [(trap.period, trap.phase, trap.active) for trap, _ in map(found.__getitem__, cells)]
    return Traps(np.array(cells, np.int64), np.array(timings, np.int64).reshape(-1, 3))


def _read_packed(node: YamlNode, cell_count: int, unpacker: Unpacker) -> Traps:
    given = node.fields("packed traps", PACKED_KEYS, required=PACKED_KEYS)
    count = given["count"].whole("count")
    if not 1 <= count <= cell_count:
        raise given["count"].mismatch("count", f"from 1 to the map's {cell_count:,} cells")
    gaps = unpacker.whole_numbers(given["gaps"], "gaps", count)
    cells = np.cumsum(gaps, dtype=np.int64)
    if cells[0] < 0 or cells[-1] >= cell_count or (gaps[1:] < 1).any():
        raise given["gaps"].error("the packed traps are not on different cells of the map, in order")
    timings = np.empty((count, 3), np.int64)
    for column, key in enumerate(TIMING_KEYS):
        timings[:, column] = unpacker.whole_numbers(given[key], key, count)
    period, phase, active = timings.T
    faulty = (active < 1) | (active > period) | (period > MAX_TICKS) | (np.abs(phase) > MAX_TICKS)
    if faulty.any():
        with node.blamed():
            Trap(*timings[faulty.argmax()].tolist())  # raises, and says what is wrong with it
    return Traps(cells, timings)
