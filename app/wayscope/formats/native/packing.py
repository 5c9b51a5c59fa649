"""Packed arrays, for data too large to write as text. They are part of format 1, so their layout can never change.

An array is the name of its type and its data: little-endian values, split into byte planes (the first byte of every
value, then the second of every value, and so on), compressed with zlib and written in base64.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES, MAX_OUTCOMES
from wayscope.base.registry import choose
from wayscope.formats.parsing.yaml_tree import YamlNode
from wayscope.world.grid import Floats, Ints
from wayscope.world.resources.charges import Charges, Series, read_timed

WHOLE_TYPES = {"uint8": "u1", "uint16": "<u2", "uint32": "<u4", "int32": "<i4"}
FLOAT_TYPES = {"float64": "<f8"}
LINE_LENGTH = 112


def packed_lines(key: str, values: NDArray[Any]) -> list[str]:
    """The lines for one array under a top-level key, in the smallest type that holds it."""
    name = "float64" if values.dtype.kind == "f" else _narrowest(values)
    values = np.ascontiguousarray(values, (WHOLE_TYPES | FLOAT_TYPES)[name]).ravel()
    # Byte planes hold long runs, and looking for runs alone is several times quicker than zlib's usual search.
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    planes = values.view(np.uint8).reshape(len(values), values.itemsize).T
    text = base64.b64encode(compressor.compress(planes.tobytes()) + compressor.flush()).decode()
    data = ["      " + text[start : start + LINE_LENGTH] for start in range(0, len(text), LINE_LENGTH)]
    return [f"  {key}:", f"    type: {name}", "    data: |", *data]


def _narrowest(values: Ints) -> str:
    least = values.min(initial=0)
    most = values.max(initial=0)
    for name, code in WHOLE_TYPES.items():
        if np.iinfo(code).min <= least and most <= np.iinfo(code).max:
            return name
    raise WayscopeError(f"numbers from {least:,} to {most:,} are too large for a map file")


class Unpacker:
    """Unpacks the arrays of one file, which together may not grow past the limit on a file's size."""

    def __init__(self) -> None:
        self._bytes_left = MAX_FILE_BYTES

    def whole_numbers(self, node: YamlNode, what: str, count: int) -> Ints:
        return self._unpack(node, what, count, WHOLE_TYPES)

    def floats(self, node: YamlNode, what: str, count: int) -> Floats:
        return self._unpack(node, what, count, FLOAT_TYPES)

    def _unpack(self, node: YamlNode, what: str, count: int, types: dict[str, str]) -> NDArray[Any]:
        given = node.fields(f"the packed array '{what}'", ("type", "data"), required=("type", "data"))
        with given["type"].blamed():
            stored = np.dtype(types[choose("type", given["type"].text("type"), types)])
        size = count * stored.itemsize
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise node.error(f"unpacked, the map is past {FILE_LIMIT}")
        data = _inflated(given["data"].text("data"), size)
        if data is None:
            raise given["data"].error(f"the packed array '{what}' is damaged: it does not hold {count:,} values")
        values = np.empty((count, stored.itemsize), np.uint8)
        for place, plane in enumerate(np.frombuffer(data, np.uint8).reshape(stored.itemsize, count)):
            values[:, place] = plane
        return values.view(stored).ravel().astype(stored.newbyteorder("="), copy=False)


def _inflated(text: str, size: int) -> bytes | None:
    """Decompress to exactly `size` bytes, or return None. It stops at one byte too many, whatever the data holds."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(text), size + 1)
    except (ValueError, zlib.error):
        return None
    return data if len(data) == size and inflater.eof and not inflater.unused_data else None


# Reading and writing the charges that have no symbol, as packed arrays.

REQUIRED_KEYS = ("count", "outcomes", "amount_lengths", "amounts")
CHANCE_KEYS = ("chance_lengths", "chances")  # left out when every outcome is certain


def read_packed_charges(node: YamlNode, listed: Charges, unpacker: Unpacker) -> Charges:
    """The `listed` charges, and after them the packed ones."""
    has_chances = any(map(node.child, CHANCE_KEYS))
    required = REQUIRED_KEYS + CHANCE_KEYS * has_chances
    given = node.fields("the packed form of charges", REQUIRED_KEYS + CHANCE_KEYS, required)
    count = given["count"].whole("count")
    if count < 1:
        raise given["count"].mismatch("count", "1 or more")
    outcomes = unpacker.whole_numbers(given["outcomes"], "outcomes", count)
    if outcomes.min() < 0 or outcomes.max() > MAX_OUTCOMES:
        raise given["outcomes"].error(f"a packed charge must have from 0 to {MAX_OUTCOMES} outcomes")
    ends = np.cumsum(outcomes, dtype=np.int64)
    total = int(ends[-1])
    amounts = _read_series(given, "amount", total, unpacker)
    if has_chances:
        chances = _read_series(given, "chance", total, unpacker)
    else:
        chances = Series(np.arange(total + 1), np.ones(total))
    firsts = np.append(listed.firsts, ends + listed.firsts[-1])
    return Charges(firsts, listed.amounts.joined(amounts), listed.chances.joined(chances))


def _read_series(given: dict[str, YamlNode], what: str, count: int, unpacker: Unpacker) -> Series:
    lengths_key, values_key = f"{what}_lengths", f"{what}s"
    lengths = unpacker.whole_numbers(given[lengths_key], lengths_key, count)
    if (lengths < 1).any():
        raise given[lengths_key].error(f"each packed outcome needs at least one {what}")
    starts = np.append(0, np.cumsum(lengths, dtype=np.int64))
    values = unpacker.floats(given[values_key], values_key, int(starts[-1]))
    with given[values_key].blamed():
        read_timed(what, [float(values.min(initial=0)), float(values.max(initial=0))])  # all others lie between
    return Series(starts, values)


def packed_charge_lines(charges: Charges, first: int) -> Iterator[str]:
    """The charges from number `first` on."""
    yield "charges:"
    yield f"  count: {len(charges) - first}"
    yield from packed_lines("outcomes", np.diff(charges.firsts[first:]))
    for what, series in (("amount", charges.amounts), ("chance", charges.chances)):
        starts = series.starts[charges.firsts[first] :]
        lengths = np.diff(starts)
        values = series.values[starts[0] :]
        if what == "amount" or (lengths != 1).any() or (values != 1).any():
            yield from packed_lines(f"{what}_lengths", lengths)
            yield from packed_lines(f"{what}s", values)
