"""Writes a PNG a band at a time, so that a huge one needs no second copy and can be broken off."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from wayscope.draw.export.palette import channels
from wayscope.world.grid import Ints

BAND_PIXELS = 1 << 18
SIGNATURE, BITS, RGB, NO_FILTER = b"\x89PNG\r\n\x1a\n", 8, 2, 0


def bands_of(pixels: Ints) -> list[slice]:
    height, width = pixels.shape
    rows = max(BAND_PIXELS // width, 1)
    return [slice(top, min(top + rows, height)) for top in range(0, height, rows)]


def write_png(file: BinaryIO, pixels: Ints) -> Iterator[int]:
    """`pixels` are [y, x], each 0xRRGGBB. It yields how many rows are done."""
    height, width = pixels.shape
    file.write(SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, BITS, RGB, 0, 0, 0)))
    packer = zlib.compressobj()
    for band in bands_of(pixels):
        rows = np.insert(channels(pixels[band]).reshape(-1, 3 * width), 0, NO_FILTER, axis=1)
        if packed := packer.compress(rows.tobytes()):
            file.write(_chunk(b"IDAT", packed))
        yield band.stop
    file.write(_chunk(b"IDAT", packer.flush()) + _chunk(b"IEND", b""))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
