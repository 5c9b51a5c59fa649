"""The images of a Tiled map's tiles. Each file is read once, and one that cannot be read is a note."""

import io
import warnings
from pathlib import Path

import numpy as np
import pygame
from pygame import Rect, Surface

from wayscope.base.errors import WayscopeError
from wayscope.base.files import read_bytes
from wayscope.formats.pixels import DECODERS, KINDS, MAX_PIXELS
from wayscope.formats.tiled import model
from wayscope.formats.tiled.model import ID_BITS, Picture, TiledMap


class TileImages:
    def __init__(self, tiled: TiledMap) -> None:
        self.tiled = tiled
        self.faults: dict[Path, str] = {}
        self._images: dict[Picture, Surface | None] = {}
        self._pixels = 0

    @property
    def paths(self) -> list[Path]:
        """Of the images asked for so far."""
        return [picture.path for picture in self._images]

    def image(self, picture: Picture) -> Surface | None:
        if picture not in self._images:
            try:
                image = self._images[picture] = _decoded(picture, MAX_PIXELS - self._pixels)
                self._pixels += image.width * image.height
            except WayscopeError as error:
                self._images[picture], self.faults[picture.path] = None, str(error)
        return self._images[picture]

    def upright(self, gid: int) -> Surface | None:
        """A tile as its tileset has it, whatever the gid's flags."""
        tileset = self.tiled.tileset_of(gid)
        tile = self.tiled.tiles.get(gid & ID_BITS)
        picture = (tile and tile.image) or (tileset and tileset.image)
        image = self.image(picture) if picture else None
        if tileset is None or image is None:
            return None
        if tile and tile.image:
            part = Rect(tile.part).clip(image.get_rect()) if all(tile.part[2:]) else image.get_rect()
        else:
            wide, high = tileset.tile_size
            margin = tileset.margin
            spacing = tileset.spacing
            columns = (image.width - margin + spacing) // max(wide + spacing, 1)
            row, column = divmod((gid & ID_BITS) - tileset.first_gid, max(columns, 1))
            left, top = margin + column * (wide + spacing), margin + row * (high + spacing)
            if left + wide > image.width or top + high > image.height:
                return None
            part = Rect(left, top, wide, high)
        return image.subsurface(part) if part else None

    def tile(self, gid: int) -> Surface | None:
        """A tile flipped and turned as the gid's flags say."""
        image = self.upright(gid)
        if image is None or gid <= ID_BITS:
            return image
        hexagonal = self.tiled.frame.orientation == "hexagonal"
        diagonal = bool(gid & model.FLIPPED_DIAGONALLY)
        if diagonal and not hexagonal:
            image = pygame.transform.flip(pygame.transform.rotate(image, 90), False, True)
        image = pygame.transform.flip(image, bool(gid & model.FLIPPED_ACROSS), bool(gid & model.FLIPPED_DOWN))
        degrees = hexagonal * (60 * diagonal + 120 * bool(gid & model.TURNED_120))
        return pygame.transform.rotate(image, -degrees) if degrees else image


def _decoded(picture: Picture, most_pixels: int) -> Surface:
    from PIL import Image

    data = io.BytesIO(read_bytes(picture.path))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(data, formats=DECODERS) as image:
            if image.width * image.height > most_pixels:  # so far only the header is read
                raise Image.DecompressionBombError
            pixels = np.array(image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise WayscopeError(f"with {picture.path}, the images are past the limit of {MAX_PIXELS:,} pixels") from None
    except Exception:  # each decoder has its own ways to fail
        raise WayscopeError(f"{picture.path} is damaged, or is not a {KINDS}") from None
    if clear := _colour(picture.transparent):
        pixels[(pixels[..., :3] == clear).all(axis=-1)] = 0
    return pygame.image.frombytes(pixels[..., [2, 1, 0, 3]].tobytes(), pixels.shape[1::-1], "BGRA")


def _colour(digits: str) -> tuple[int, ...]:
    try:
        return tuple(bytes.fromhex(digits[-6:])) if len(digits) >= 6 else ()
    except ValueError:
        return ()
