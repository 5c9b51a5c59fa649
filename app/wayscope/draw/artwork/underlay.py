"""The artwork of the Tiled map that a map came from, stretched to lie under our cells."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pygame
from pygame import FRect, Rect, Surface

from wayscope.base.errors import WayscopeError
from wayscope.draw.artwork.artwork import Artwork, TileSheet
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import WHITE, Colour
from wayscope.formats.parsing.source import Source
from wayscope.formats.tiled.frame import Frame
from wayscope.formats.tiled.names import OUR_LAYERS
from wayscope.formats.tiled.parsing.parse import parse_tiled
from wayscope.world.grid import Floats, Grid
from wayscope.world.map import Map

STRENGTH = 200  # of 255: a little faded, so that what is drawn over it stands out
OVERVIEW_PIXELS, DETAIL_PIXELS, LONGEST_SIDE = 2048 * 2048, 4096 * 2048, 16384
DETAIL_MARGIN = 0.25  # of the view, on each side: room to pan in
MOST_HEADROOM = 4  # in cells, for tall tiles along the top
VIEWS_KEPT = 4  # a race has as many


@dataclass(frozen=True, eq=False)
class Underlay:
    artwork: Artwork
    frame: Frame  # the source's, but counting cells as our map does
    overviews: tuple[TileSheet, ...]  # the whole picture, each half as large as the last; none if it is blank
    detail: TileSheet | None = None  # a part of it, where the largest overview is too coarse
    made_for: View | None = None
    _drawn: dict[tuple[View, Colour], Surface] = field(default_factory=dict, init=False)

    @cached_property
    def _grid(self) -> Grid:
        return self.frame.grid

    def suits(self, grid: Grid) -> bool:
        return bool(self.overviews) and (grid.kind, grid.layout) == (self._grid.kind, self._grid.layout)

    def is_sharp_in(self, view: View) -> bool:
        if self.overviews[0].scale >= 1 or view == self.made_for:
            return True
        scale, seen = self._needed(view)
        if not seen or scale <= self.overviews[0].scale:
            return True
        return bool(self.detail and self.detail.scale == scale and _region(self.detail).inflate(2, 2).contains(seen))

    def sharpened(self, view: View) -> "Underlay":
        """With a detail for this view. It may take a second."""
        if self.is_sharp_in(view):
            return self
        scale, region = self._needed(view, DETAIL_MARGIN)
        return replace(self, detail=_faded(self.artwork.picture(scale, region)), made_for=view)

    def draw(self, surface: Surface, view: View, background: Colour) -> None:
        if (view, background) not in self._drawn:
            if len(self._drawn) == VIEWS_KEPT:
                del self._drawn[next(iter(self._drawn))]
            self._drawn[view, background] = self._stretched(view, background)
        surface.blit(self._drawn[view, background], view.rect)

    def _stretched(self, view: View, background: Colour) -> Surface:
        picture = Surface(view.rect.size, depth=32)
        scale, seen = self._needed(view)
        sheet = next((one for one in reversed(self.overviews) if one.scale >= scale), self.overviews[0])
        detail = self.detail if sheet.scale < scale else None
        layers = [detail] if detail and _region(detail).contains(seen) else [sheet, detail]
        picture.fill(background)
        stretch, corner = self._placing(view)
        for one in filter(None, layers):
            low, high = one.from_tiled([corner, corner + view.rect.size / stretch]).clip(0, one.surface.size)
            low, high = np.floor(low), np.ceil(high)
            first, end = ((one.to_tiled([low, high]) - corner) * stretch).round()
            if (end > first).all() and (end - first < np.add(view.rect.size, 2048)).all():
                part = one.surface.subsurface(low.tolist(), (high - low).tolist())
                area = Rect(first.tolist(), (end - first).tolist())
                if one is not layers[0]:
                    picture.fill(background, area.clip(picture.get_rect()))
                picture.blit(pygame.transform.scale(part, area.size), area)
        return picture

    def _placing(self, view: View) -> tuple[Floats, Floats]:
        """The view's pixels to one of Tiled's, across and down, and Tiled's pixel at the view's corner."""
        cells = (0, 0), (4, 2)  # apart both across and down, on every grid
        ours = np.array([view.centre(cell) for cell in cells])
        theirs = self.frame.centres(cells)
        stretch = (ours[1] - ours[0]) / np.maximum(theirs[1] - theirs[0], 1)
        return stretch, theirs[0] + (view.rect.topleft - ours[0]) / stretch

    def _needed(self, view: View, margin: float = 0) -> tuple[float, FRect]:
        """The scale that suits a view, and the part of the picture that is in it."""
        stretch, corner = self._placing(view)
        size = view.rect.size / stretch
        wide, high = size * (1 + 2 * DETAIL_MARGIN)
        room = _largest_scale(wide, high, DETAIL_PIXELS)
        scale = min(2.0 ** math.floor(math.log2(stretch.max()) + 0.75), room)
        low = np.floor((corner - margin * size) * scale) / scale
        return scale, FRect(*low, *(size * (1 + 2 * margin))).clip(_region(self.overviews[0]))


def load_underlay(world: Map) -> Underlay:
    assert world.origin
    tiled = parse_tiled(Source.from_file(world.origin.file))
    corner = world.origin.corner
    # The layers that we write are only a plain picture of our own cells.
    tiled = replace(tiled, layers=tuple(layer for layer in tiled.layers if layer.name not in OUR_LAYERS))
    first = corner[0] - tiled.frame.corner[0], corner[1] - tiled.frame.corner[1]
    artwork = Artwork(tiled, Rect(first, (world.width, world.height)))
    frame = replace(tiled.frame, corner=corner)
    if not (artwork.cells and artwork.has_images):
        return Underlay(artwork, frame, ())
    region = artwork.bounds
    high = frame.tile_size[1]
    if frame.grid.kind != "square":
        tallest = max([high, *(one.tile_size[1] - one.offset[1] for one in tiled.tilesets)])
        headroom = math.ceil(min(tallest - high, MOST_HEADROOM * high))
        region = FRect(region.x, region.y - headroom, region.width, region.height + headroom)
    sheets = [_faded(artwork.picture(_largest_scale(*region.size, OVERVIEW_PIXELS), region))]
    while min(sheets[-1].surface.size) >= 32:
        sheets.append(_halved(sheets[-1]))
    return Underlay(artwork, frame, tuple(sheets) if sheets[0].surface.get_bounding_rect() else ())


def artwork_faults(world: Map) -> list[str]:
    """Why a picture of this map lacks some of its artwork."""
    try:
        return load_underlay(world).artwork.notes if world.origin else []
    except WayscopeError as error:
        return [str(error)]


def underlay_for_picture(world: Map, view: View) -> Underlay | None:
    """Loaded at once. A map whose source is gone is drawn without."""
    try:
        underlay = load_underlay(world) if world.origin else None
    except WayscopeError:
        return None
    return underlay.sharpened(view) if underlay and underlay.suits(world.geometry) else None


def _largest_scale(width: float, height: float, pixels: int) -> float:
    """A power of two, at which most tiles are whole pixels."""
    width, height = max(width, 1), max(height, 1)
    return 2.0 ** math.floor(math.log2(min(1, math.sqrt(pixels / width / height), LONGEST_SIDE / max(width, height))))


def _region(sheet: TileSheet) -> FRect:
    return FRect(sheet.corner, (sheet.surface.width / sheet.scale, sheet.surface.height / sheet.scale))


def _faded(sheet: TileSheet) -> TileSheet:
    for top in range(0, sheet.surface.height, 64):  # in strips, between which the window's thread may run
        sheet.surface.fill((*WHITE, STRENGTH), (0, top, sheet.surface.width, 64), pygame.BLEND_RGBA_MULT)
    return sheet


def _halved(sheet: TileSheet) -> TileSheet:
    wide, high = sheet.surface.width // 2, sheet.surface.height // 2
    half = pygame.transform.smoothscale(sheet.surface.subsurface(0, 0, 2 * wide, 2 * high), (wide, high))
    return replace(sheet, surface=half, scale=sheet.scale / 2)
