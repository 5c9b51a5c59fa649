"""Writes a GIF a frame at a time. A frame holds only the pixels that changed, in a palette of its own."""

import struct
from collections.abc import Generator, Iterator
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from wayscope.draw.export.palette import channels, palette_for
from wayscope.draw.export.png import bands_of
from wayscope.world.grid import Ints

UNCHANGED = 0  # the place in each palette that is transparent
MOST_COLOURS = 255
LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
KEEP_AND_SEE_THROUGH = 0b101  # a frame stays under the next, and has a transparent colour
NO_COLOUR = 1 << 24


class GifWriter:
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
        self._held, self._hundredths = [], 0


def _span(marked: Ints) -> slice:
    return slice(int(marked.argmax()), len(marked) - int(marked[::-1].argmax()))
