"""A Tiled map's own picture: its visible layers, or a region of them, at any scale."""

import math
from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import ArrayLike
from pygame import FRect, Rect, Surface, Vector2

from wayscope.draw.artwork.tile_images import TileImages
from wayscope.draw.primitives.shapes import Point
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.model import FLIPPED_ACROSS, FLIPPED_DOWN, ID_BITS, Layer, MapObject, TiledMap, Tileset
from wayscope.world.grid import Floats, Ints

MOST_STAMPS = 150_000  # with more cells in a picture, each has only its tile's mean colour
LARGEST_SPRITE = 4096 * 4096  # in pixels
STRIP = 16  # rows of pixels coloured at once
BATCH = 256  # tiles drawn in one call, during which no other thread runs


@dataclass(frozen=True)
class TileSheet:
    """A picture of a region of Tiled's pixels."""

    surface: Surface
    frame: Frame
    corner: Point  # in Tiled's pixels
    scale: float

    def from_tiled(self, pixels: ArrayLike) -> Floats:
        return np.asarray((np.asarray(pixels, float) - self.corner) * self.scale)

    def to_tiled(self, pixels: ArrayLike) -> Floats:
        return np.asarray(np.asarray(pixels, float) / self.scale + self.corner)

    def centres(self, cells: ArrayLike) -> Floats:
        return self.from_tiled(self.frame.centres(cells))

    def cells_at(self, pixels: ArrayLike) -> Ints:
        """They may be off the map."""
        return self.frame.cells_at(self.to_tiled(pixels))


class Artwork:
    """`cells` is the block of the map to draw, if not all of it."""

    def __init__(self, tiled: TiledMap, cells: Rect | None = None) -> None:
        self.tiled = tiled
        self.frame = tiled.frame
        self.images = TileImages(tiled)
        whole = Rect(0, 0, self.frame.width, self.frame.height)
        self.cells = whole if cells is None else whole.clip(cells)
        self.layers = [layer for layer in tiled.layers if layer.visible and layer.opacity]

    def tile(self, gid: int) -> Surface | None:
        """Its image, flipped as the gid says. It may share its pixels with the tileset's."""
        return self.images.tile(gid)

    @property
    def has_images(self) -> bool:
        """Whether the map names any, be they there or not."""
        tiled = self.tiled
        return any(one.image for some in (tiled.tilesets, tiled.tiles.values(), self.layers) for one in some)

    @property
    def notes(self) -> list[str]:
        """On the images asked for so far that could not be read."""
        return list(self.images.faults.values())

    @property
    def bounds(self) -> FRect:
        """The box round the cells, in Tiled's pixels."""
        box = self.cells
        xs, ys = (
            np.clip([low, low + 1, end - 2, end - 1], low, end - 1)
            for low, end in zip(box.topleft, box.bottomright, strict=True)
        )
        centres = self.frame.centres([(x, y) for x in xs for y in ys])
        return FRect(*(centres.min(axis=0) - self.frame.box / 2), *(np.ptp(centres, axis=0) + self.frame.box))

    def picture(self, scale: float = 1.0, region: FRect | None = None) -> TileSheet:
        """`region` is in Tiled's pixels. Where there is no artwork the picture is clear."""
        region = region or self.bounds
        size = max(math.ceil(region.width * scale), 1), max(math.ceil(region.height * scale), 1)
        sheet = TileSheet(Surface(size, pygame.SRCALPHA), self.frame, region.topleft, scale)
        for layer in self.layers if self.cells else ():
            if layer.gids is not None:
                self._draw_tiles(sheet, layer)
            if layer.image and (image := self.images.image(layer.image)):
                _draw_image(sheet, image, layer)
            for one in (
                layer.objects if layer.draws_by_index else sorted(layer.objects, key=lambda one: one.position[1])
            ):
                if one.visible and one.gid:
                    self._draw_object(sheet, layer, one)
        return sheet

    def _draw_tiles(self, sheet: TileSheet, layer: Layer) -> None:
        assert layer.gids is not None
        block = self._cells_reaching(sheet, layer)
        gids = layer.gids[block.top : block.bottom, block.left : block.right]
        in_picture = sheet.surface.width * sheet.surface.height / sheet.scale**2 / self.frame.box.prod()
        if min(gids.size, 2 * in_picture) > MOST_STAMPS:
            self._draw_mean_colours(sheet, layer)
            return
        y, x = np.nonzero(gids)
        order = self._order(x + block.left, y + block.top)
        used, places = np.unique(gids[y, x][order], return_inverse=True)
        made = [self._stamp(gid, sheet.scale, layer.opacity) for gid in used.tolist()]
        if made:
            centres = self.frame.centres(np.stack([x, y], axis=1)[order] + block.topleft) + layer.offset
            corners = sheet.from_tiled(centres + np.array([corner for _, corner in made])[places])
            corners = np.floor(corners + 0.5).clip(-(1 << 30), 1 << 30).astype(int)
            for first in range(0, len(places), BATCH):
                batch = zip(*(part[first : first + BATCH].tolist() for part in (places, corners)), strict=True)
                sheet.surface.fblits([(sprite, corner) for place, corner in batch if (sprite := made[place][0])])

    def _cells_reaching(self, sheet: TileSheet, layer: Layer) -> Rect:
        tiled = self.tiled
        sizes = [max(one.tile_size) + max(map(abs, one.offset)) for one in tiled.tilesets]
        reach = 1.5 * max([*sizes, *self.frame.box])
        low, high = sheet.to_tiled([(0, 0), sheet.surface.size]) - layer.offset + [[-reach], [reach]]
        cells = self.frame.cells_at(np.array([low, high, (low[0], high[1]), (high[0], low[1])]))
        first, end = (one.clip(self.cells.topleft, self.cells.bottomright) for one in (cells.min(0), cells.max(0) + 2))
        return Rect(first.tolist(), (end - first).tolist())

    def _order(self, x: Ints, y: Ints) -> Ints:
        """From back to front, or as a square map's render order says."""
        if self.frame.grid.kind != "square":
            centres = self.frame.centres(np.stack([x, y], axis=1))
            return np.lexsort((centres[:, 0], centres[:, 1]))
        order = self.tiled.render_order
        return np.lexsort((-x if "left" in order else x, -y if "up" in order else y))

    def _stamp(self, gid: int, scale: float, opacity: float) -> tuple[Surface | None, Floats]:
        """A tile's sprite, and its corner in Tiled's pixels from the centre of its cell."""
        image = self.images.tile(gid)
        upright = self.images.upright(gid)
        tileset = self.tiled.tileset_of(gid)
        if not (image and upright and tileset):
            return None, np.zeros(2)
        stands = Vector2(upright.size if self.frame.orientation == "hexagonal" else image.size)  # it turns in place
        room = Vector2(self.frame.tile_size) if tileset.fills_cell else stands
        stretch = _stretch(stands, room, tileset)
        size = stretch.elementwise() * Vector2(image.size)
        middle = (self.frame.box - tuple(room)) * (-0.5, 0.5) + np.multiply(tileset.offset, tuple(stretch))
        return _scaled(image, size * scale, opacity), middle - tuple(size / 2)

    def _draw_mean_colours(self, sheet: TileSheet, layer: Layer) -> None:
        assert layer.gids is not None
        ids = np.array([0, *sorted(layer.used)])
        width, height = sheet.surface.size
        colours = np.zeros((len(ids), 4), np.uint8)
        for place, gid in enumerate(ids.tolist()):
            if image := self.images.upright(gid):
                *colour, alpha = pygame.transform.average_color(image, consider_alpha=True)
                share = pygame.transform.average_color(image)[3] / 255 * (1 if self.frame.grid.kind == "square" else 2)
                colours[place] = *colour[::-1], min(share, 1) * alpha * layer.opacity
        for top in range(0, height, STRIP):
            pixels = np.stack(np.meshgrid(np.arange(width), np.arange(top, top + STRIP)), axis=-1) + 0.5
            x, y = np.moveaxis(sheet.cells_at(pixels - np.multiply(layer.offset, sheet.scale)), -1, 0)
            inside = (x >= self.cells.left) & (x < self.cells.right) & (y >= self.cells.top) & (y < self.cells.bottom)
            found = (layer.gids[y * inside, x * inside] & ID_BITS) * inside
            strip = colours.take(np.searchsorted(ids, found), axis=0)
            sheet.surface.blit(pygame.image.frombuffer(strip.data, (width, STRIP), "BGRA"), (0, top))

    def _draw_object(self, sheet: TileSheet, layer: Layer, one: MapObject) -> None:
        image = self.images.upright(one.gid)
        tileset = self.tiled.tileset_of(one.gid)
        if not (image and tileset):
            return
        size = Vector2(one.size[0] or image.width, one.size[1] or image.height)
        side = tileset.alignment
        if side == "unspecified":
            side = "bottom" if self.frame.orientation == "isometric" else "bottomleft"
        to_middle = Vector2(("left" in side) - ("right" in side), ("top" in side) - ("bottom" in side)) / 2
        to_middle += Vector2(tileset.offset[0] / image.width, tileset.offset[1] / image.height)
        to_middle = Vector2(to_middle.x * size.x, to_middle.y * size.y).rotate(one.rotation)
        middle = sheet.from_tiled(self.frame.from_object(one.position) + layer.offset + tuple(to_middle))
        reach = size.length() * sheet.scale / 2
        if (middle < -reach).any() or (middle - reach > sheet.surface.size).any():
            return
        image = pygame.transform.flip(image, bool(one.gid & FLIPPED_ACROSS), bool(one.gid & FLIPPED_DOWN))
        size = _stretch(Vector2(image.size), size, tileset).elementwise() * Vector2(image.size)
        if sprite := _scaled(image, size * sheet.scale, layer.opacity * one.opacity):
            sprite = pygame.transform.rotate(sprite, -one.rotation) if one.rotation else sprite
            sheet.surface.blit(sprite, np.floor(middle - np.divide(sprite.size, 2) + 0.5).tolist())


def _stretch(size: Vector2, room: Vector2, tileset: Tileset) -> Vector2:
    """By how much a tile of this size is stretched, across and down, to be drawn in that room."""
    stretch = room.elementwise() / size
    return Vector2(min(stretch)) if tileset.keeps_shape else stretch


def _draw_image(sheet: TileSheet, image: Surface, layer: Layer) -> None:
    low, high = (sheet.to_tiled([(0, 0), sheet.surface.size]) - layer.offset).clip(0, image.size)
    part = Rect(np.floor(low).tolist(), (np.ceil(high) - np.floor(low)).tolist())
    if part and (sprite := _scaled(image.subsurface(part), Vector2(part.size) * sheet.scale, layer.opacity)):
        sheet.surface.blit(sprite, sheet.from_tiled(np.add(part.topleft, layer.offset)).round().tolist())


def _scaled(image: Surface, size: Vector2, opacity: float) -> Surface | None:
    """Rounded up, so that no gap opens between tiles."""
    wide, high = max(math.ceil(size.x), 1), max(math.ceil(size.y), 1)
    if max(wide, high) ** 2 > 4 * LARGEST_SPRITE or wide * high > LARGEST_SPRITE:
        return None
    scale = pygame.transform.smoothscale if wide < image.width else pygame.transform.scale
    sprite = scale(image, (wide, high))
    if opacity < 1:
        sprite.fill((255, 255, 255, round(255 * opacity)), special_flags=pygame.BLEND_RGBA_MULT)
    return sprite
