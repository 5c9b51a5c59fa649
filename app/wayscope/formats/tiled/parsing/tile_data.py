"""A tile layer's gids, in each of Tiled's encodings. Nothing is unpacked past the size that the layer states."""

import array
import base64
import gzip
import sys
import zlib
from collections.abc import Mapping

import msgspec
import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.files import FILE_LIMIT
from wayscope.base.limits import MAX_FILE_BYTES, check_map_size
from wayscope.formats.tiled.parsing.record import Record
from wayscope.world.grid import Ints

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

GID = np.dtype("<u4")
ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


class SizeLimit:
    """Adds up the size of all layers before they are unpacked, and refuses a total past the limit."""

    def __init__(self) -> None:
        self.bytes = 0

    def take(self, record: Record, width: int, height: int) -> None:
        check_size(record, width, height)
        self.bytes += width * height * GID.itemsize
        if self.bytes > MAX_FILE_BYTES:
            raise record.error(f"unpacked, the layers so far are past {FILE_LIMIT}")


def check_size(record: Record, width: int, height: int) -> None:
    try:
        check_map_size(width, height)
    except WayscopeError as error:
        raise record.error(str(error)) from None


def read_gids(layer: Record, piece: Record, width: int, height: int) -> Ints:
    """Decode the tiles of `piece`, which is the layer itself or one of its chunks."""
    data = piece.entries.get("data")
    count = width * height
    if layer.choice("encoding", ("", "csv", "base64")) == "base64" and isinstance(data, str):
        packed = _unpacked(piece, data, layer.choice("compression", ("", "zlib", "gzip", "zstd")), count * GID.itemsize)
        found = -(-len(packed) // GID.itemsize) if len(packed) > count * GID.itemsize else len(packed) // GID.itemsize
        _check_count(piece, found, width, height)
        return np.frombuffer(packed, GID).reshape(height, width)
    try:
        if isinstance(data, str):
            data = data.strip().rstrip(",")
            _check_count(piece, data.count(",") + bool(data), width, height)
            data = msgspec.json.decode(f"[{data}]", type=list[int])
        gids = np.frombuffer(array.array("I", data or []), np.uint32)
    except (msgspec.DecodeError, TypeError, OverflowError, UnicodeError):
        raise piece.error("its tiles must be whole numbers from 0 to 4,294,967,295, between commas") from None
    _check_count(piece, len(gids), width, height)
    return gids.reshape(height, width)


def _check_count(piece: Record, found: int, width: int, height: int) -> None:
    if found != width * height:
        held = "more" if found > width * height else f"only {found:,}"
        raise piece.error(f"{width} x {height} cells need {width * height:,} tiles, and its data holds {held}")


def _unpacked(piece: Record, text: str, compression: str, size: int) -> bytes:
    try:
        packed = base64.b64decode("".join(text.split()), validate=True)
        if not compression:
            return packed
        unpacker = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(ZLIB_OR_GZIP)
        data: bytes = unpacker.decompress(packed, size + 1)
        if len(data) > size or unpacker.eof:
            return data
    except (ValueError, zlib.error, zstd.ZstdError):
        pass
    raise piece.error(f"its {compression or 'base64'} data is damaged or cut short")


def repacked(text: str, compression: str, gids: Mapping[int, int]) -> str:
    """Base64 data that has been read without fault, with other gids in some places."""
    data = base64.b64decode(text)
    if compression:
        data = zstd.decompress(data) if compression == "zstd" else zlib.decompress(data, ZLIB_OR_GZIP)
    tiles = np.frombuffer(data, GID).copy()
    tiles[list(gids)] = list(gids.values())
    data = tiles.tobytes()
    if compression == "gzip":
        data = gzip.compress(data, mtime=0)
    elif compression:
        data = zstd.compress(data) if compression == "zstd" else zlib.compress(data)
    return text.replace(text.strip(), base64.b64encode(data).decode())
