"""Writes PNG and GIF files a band of rows at a time, so a huge one needs no second copy and can be cancelled.

A colour is one integer, 0xRRGGBB.
"""

import struct
import zlib
from collections.abc import Generator, Iterator
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from wayscope.world.grid import Ints

MOST_CANDIDATES = 4096
AT_A_TIME = 4096


def channels(colours: Ints) -> Ints:
    """Red, green and blue, along a new last axis."""
    return np.stack([(colours >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)


def palette_for(colours: Ints, counts: Ints, most: int) -> tuple[Ints, Ints]:
    """A palette of at most `most` of `colours`, and for each colour the index of the nearest in the palette.

    Each pick is the colour whose pixels have the largest total error so far. None is an average, so flat areas keep
    their exact colour from frame to frame, and only the soft edges of letters and lines are approximate.
    """
    if len(colours) <= most:
        return colours, np.arange(len(colours))
    by_use = np.argsort(-counts, kind="stable")
    common, rare = by_use[:MOST_CANDIDATES], by_use[MOST_CANDIDATES:]
    candidates = np.append(common, rare[:: len(rare) // MOST_CANDIDATES + 1])
    points = channels(colours).astype(np.float32)
    chosen = candidates[_largest_errors(points[candidates], counts[candidates].astype(np.float32), most)]
    targets = points[chosen]
    halves = (targets**2).sum(axis=1) / 2  # the nearest target has the largest dot product, less this
    parts = (points[first : first + AT_A_TIME] for first in range(0, len(points), AT_A_TIME))
    return colours[chosen], np.concatenate([(part @ targets.T - halves).argmax(axis=1) for part in parts])


def _largest_errors(points: Ints, counts: Ints, most: int) -> list[int]:
    red, green, blue = points.T.copy()
    errors = np.full(len(points), np.inf, np.float32)
    picks = [0]
    while len(picks) < most:
        r, g, b = points[picks[-1]]
        np.minimum(errors, counts * ((red - r) ** 2 + (green - g) ** 2 + (blue - b) ** 2), out=errors)
        picks.append(int(errors.argmax()))
    return picks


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


UNCHANGED = 0  # the place in each palette that is transparent
MOST_COLOURS = 255
LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
KEEP_AND_SEE_THROUGH = 0b101  # a frame stays under the next, and has a transparent colour
NO_COLOUR = 1 << 24


class GifWriter:
    """Writes a GIF a frame at a time. A frame holds only the pixels that changed, in a palette of its own."""

    def __init__(self, file: BinaryIO, size: tuple[int, int]) -> None:
        self._file = file
        self._shown = np.full(size[::-1], NO_COLOUR, np.uint32)
        self._places = np.zeros(NO_COLOUR, np.uint8)  # of each colour, in the latest palette
        self._held: list[bytes] = []  # the latest frame, until it is known how long it lasts
        self._hundredths = 0
        file.write(b"GIF89a" + struct.pack("<HHBBB", *size, 0xF0, 0, 0) + bytes(6) + LOOP_FOR_EVER)

    def add(self, pixels: Ints, hundredths: int) -> Iterator[None]:
        """`pixels` are [y, x]. It yields between slices of the work."""
        box, colours, counts = yield from self._changes(pixels)
        if len(colours):
            self._write_held()
            palette, places = palette_for(colours, counts, MOST_COLOURS)
            self._places[colours] = places + 1
            new, old = pixels[box], self._shown[box]
            indexed = np.full(new.shape, UNCHANGED, np.uint8)
            for band in bands_of(new):
                yield
                changed = new[band] != old[band]
                indexed[band][changed] = self._places[new[band][changed]]
                old[band] = new[band]
            image = Image.fromarray(indexed)
            image.putpalette(bytes(3) + channels(palette).tobytes())
            blocks = GifImagePlugin.getdata(image, (box[1].start, box[0].start), include_color_table=True)
            self._held = blocks.copy()
            blocks.clear()  # Pillow's list lives on in a class, until the next collection of cycles
        self._hundredths += hundredths

    def finish(self) -> None:
        self._write_held()
        self._file.write(b";")

    def _changes(self, pixels: Ints) -> Generator[None, None, tuple[tuple[slice, slice], Ints, Ints]]:
        """The box round the changed pixels, their colours, and how many have each."""
        rows, columns = np.zeros(pixels.shape[0], bool), np.zeros(pixels.shape[1], bool)
        tallies = []
        for band in bands_of(pixels):
            changed = pixels[band] != self._shown[band]
            rows[band] = changed.any(axis=1)
            columns |= changed.any(axis=0)
            tallies.append(np.unique(pixels[band][changed], return_counts=True))
            yield
        found, counts = map(np.concatenate, zip(*tallies, strict=True))
        colours, which = np.unique(found, return_inverse=True)
        return (_span(rows), _span(columns)), colours, np.bincount(which, counts).astype(np.int64)

    def _write_held(self) -> None:
        if self._held:
            self._file.write(b"!\xf9\x04" + struct.pack("<BHBB", KEEP_AND_SEE_THROUGH, self._hundredths, UNCHANGED, 0))
            self._file.writelines(self._held)
        self._held = []
        self._hundredths = 0


def _span(marked: Ints) -> slice:
    return slice(int(marked.argmax()), len(marked) - int(marked[::-1].argmax()))
