"""Packed arrays, for what is too much to write out. They are part of format 1, so their layout can never change.

An array is the name of its type and its data: little-endian values, split into byte planes (the first byte of every
value, then the second of every value, and so on), compressed with zlib and written in base64.
"""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES
from wayscope.base.registry import choose
from wayscope.formats.yaml_node import Node
from wayscope.world.grid import Floats, Ints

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
    least, most = values.min(initial=0), values.max(initial=0)
    for name, code in WHOLE_TYPES.items():
        if np.iinfo(code).min <= least and most <= np.iinfo(code).max:
            return name
    raise WayscopeError(f"numbers from {least:,} to {most:,} are too large for a map file")


class Unpacker:
    """Unpacks the arrays of one file, which together may not grow past the limit on a file's size."""

    def __init__(self) -> None:
        self._bytes_left = MAX_FILE_BYTES

    def whole_numbers(self, node: Node, what: str, count: int) -> Ints:
        return self._unpack(node, what, count, WHOLE_TYPES)

    def floats(self, node: Node, what: str, count: int) -> Floats:
        return self._unpack(node, what, count, FLOAT_TYPES)

    def _unpack(self, node: Node, what: str, count: int, types: dict[str, str]) -> NDArray[Any]:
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
    """Exactly `size` bytes with the right checksum, or None. Never more than one byte too many is made."""
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.b64decode(text), size + 1)
    except (ValueError, zlib.error):
        return None
    return data if len(data) == size and inflater.eof and not inflater.unused_data else None
