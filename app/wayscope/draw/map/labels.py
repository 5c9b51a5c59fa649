"""Text on the map: f, g, h and the arrow to the parent in cells that are close up, and tags at any zoom."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from wayscope.base.prose import cell_text
from wayscope.draw.map.ground import FOG, OPENED, WALL
from wayscope.draw.map.near import Blit, Visible, stamps
from wayscope.draw.map.scene import Scene, Tag
from wayscope.draw.map.tiles import SMALLEST_CELL_VALUES, Tiles, stepped
from wayscope.draw.map.view import View, within
from wayscope.draw.primitives.shapes import Point, arrow_sprite, blit_centred, box_sprite, disc_sprite
from wayscope.draw.primitives.text import number_sprite, text_sprite
from wayscope.draw.primitives.theme import Colour, Theme, legible_on, mix
from wayscope.world.grid import Floats, Ints

SMALLEST_ARROWS, SMALLEST_RANKS, SMALLEST_DETAIL = 18, 29, 35  # zooms, in logical units
G_AND_H_SHARE = 0.23  # of a cell: the smallest of its figures
FONT_SIZES = (7, 8, 9, 10, 11, 12, 14, 16, 20, 24, 28, 36, 44)  # few, so that zooming finds its glyphs cached


@dataclass(frozen=True)
class LabelLayout:
    """Where things go in a cell, in cell sizes from its centre."""

    g: Point
    h: Point
    open_arrow: Point
    closed_rank: Point
    closed_arrow: Point


LAYOUTS = {
    "square": LabelLayout((-0.17, -0.32), (0.14, 0.3), (-0.3, 0.29), (0, -0.15), (0, 0.2)),
    "hex": LabelLayout((0, -0.31), (0.1, 0.3), (-0.29, 0.27), (0, -0.13), (0, 0.22)),
    "iso": LabelLayout((0, -0.26), (0, 0.26), (-0.54, 0), (0.12, 0), (-0.42, 0)),
}


def lettered(scene: Scene, cells: Visible, tiles: Tiles) -> Ints:
    """Which cells `draw_labels` may write in."""
    has_room = tiles.zoom >= SMALLEST_CELL_VALUES
    if scene.gradient:
        is_lettered = np.full(len(cells.numbers), bool(scene.values_of and has_room))
    else:
        is_lettered = (cells.touches > 0) & bool(scene.values_of and tiles.zoom >= SMALLEST_ARROWS)
        if scene.heat and has_room:
            is_lettered |= scene.heat.values.take(cells.numbers) > 0
    result: Ints = is_lettered & (cells.styles != WALL)
    return result


def draw_labels(surface: pygame.Surface, view: View, scene: Scene, cells: Visible, tiles: Tiles) -> None:
    if scene.gradient:
        bare = (cells.styles != WALL) & ~cells.among(scene.world.traps.cells)
        if scene.values_of and tiles.zoom >= SMALLEST_CELL_VALUES and bare.any():
            values = scene.gradient.values_of(cells.numbers[bare])
            surface.fblits(_numbers(values, cells.centres[bare], font_size(tiles, 0.3), tiles.theme.text, False))
        return
    if scene.heat and tiles.zoom >= SMALLEST_CELL_VALUES:
        values = scene.heat.values.take(cells.numbers)
        bare = (values > 0) & (cells.touches == 0) & (cells.styles != WALL) & ~cells.among(scene.world.traps.cells)
        if bare.any():
            surface.fblits(_numbers(values[bare], cells.centres[bare], font_size(tiles, 0.3), tiles.theme.text, False))
    if scene.values_of is None or tiles.zoom < SMALLEST_ARROWS:
        return
    covered = cells.among(scene.route_cells) | _occupied(scene, cells)
    covered |= (cells.styles == WALL) | (cells.styles == FOG)
    for is_open in (False, True):
        chosen = (cells.touches > 0) & ((cells.touches >= OPENED) == is_open) & ~covered
        _draw_values(surface, view, scene, cells.numbers[chosen], cells.centres[chosen], tiles, is_open)


def _occupied(scene: Scene, cells: Visible) -> Ints:
    """Which cells have a trap, a start or a goal where their figures would be."""
    world = scene.world
    resting = [(round(q), round(r)) for q, r in (piece.at for piece in scene.pieces) if q == round(q) and r == round(r)]
    ends = [world.number(world.geometry.from_axial(*at)) for at in resting]
    occupied: Ints = cells.among(world.traps.cells) | cells.among(np.array(ends, np.int64))
    return occupied


def _draw_values(
    surface: pygame.Surface, view: View, scene: Scene, numbers: Ints, centres: Ints, tiles: Tiles, is_open: bool
) -> None:
    if scene.values_of is None or not len(numbers):
        return
    values = scene.values_of(numbers)
    theme = tiles.theme
    layout = LAYOUTS[view.grid.kind]
    size = tiles.projection.size
    soft = mix(theme.text, theme.closed_late, 0.22)
    ranked = values.rank is not None and tiles.zoom >= SMALLEST_RANKS
    detailed = is_open and ranked and tiles.zoom >= SMALLEST_DETAIL and values.g is not None

    def write(column: Floats | None, offset: Point, share: float, colour: Colour, bold: bool = False) -> None:
        if column is not None:
            font = font_size(tiles, share)
            at = centres + np.round(np.multiply(offset, size)).astype(int)
            surface.fblits(_numbers(column, at, font, colour, bold))

    if ranked:
        write(values.rank, (0, 0) if detailed else layout.closed_rank, 0.31, theme.text if is_open else soft, is_open)
    if detailed:
        write(values.g, layout.g, G_AND_H_SHARE, mix(theme.text, theme.open, 0.25))
        write(values.h, layout.h, G_AND_H_SHARE, mix(theme.text, theme.open, 0.25))
    if values.parents is not None:
        has_parent = values.parents >= 0
        toward = view.centres(values.parents[has_parent]) - centres[has_parent]
        degrees = np.round(np.degrees(np.arctan2(toward[:, 1], toward[:, 0]))).astype(int)
        offset = layout.open_arrow if detailed else layout.closed_arrow if ranked else (0, 0)
        length = stepped(size * (0.18 if detailed else 0.27 if ranked else 0.39))
        colour = theme.open if is_open else mix(theme.text, theme.closed_late, 0.45)
        corners = centres[has_parent] + np.round(np.multiply(offset, size)).astype(int) - (length + 4) // 2
        surface.fblits(stamps(degrees, corners, lambda angle: arrow_sprite(angle, length, colour)))


def _numbers(values: Floats, centres: Ints, font: int, colour: Colour, bold: bool) -> list[Blit]:
    different, places = np.unique(values.round(9) if values.max() > 0.01 else values, return_inverse=True)
    sprites = [_value_sprite(value, font, colour, bold) for value in different.tolist()]
    corners = centres - np.array([sprite.size for sprite in sprites])[places] // 2
    positions = zip(corners[:, 0].tolist(), corners[:, 1].tolist(), strict=True)
    return list(zip(map(sprites.__getitem__, places.tolist()), positions, strict=True))


@lru_cache(maxsize=1 << 13)
def _value_sprite(value: float, font: int, colour: Colour, bold: bool) -> pygame.Surface:
    return _typeset(cell_text(value), font, colour, bold)


@lru_cache(maxsize=1 << 12)
def _typeset(text: str, font: int, colour: Colour, bold: bool) -> pygame.Surface:
    """Set from single letters in one call, as a zoom asks for hundreds of new numbers in a frame."""
    x = 0
    glyphs = []
    for letter in text:
        glyph = number_sprite(letter, font, colour, bold)
        glyphs.append((glyph, (x, 0)))
        x += glyph.width - 1
    sprite = pygame.Surface((x + 1, glyph.height), pygame.SRCALPHA)
    sprite.fblits(glyphs, pygame.BLEND_RGBA_MAX)
    return sprite


def draw_route_values(surface: pygame.Surface, scene: Scene, cells: Visible, tiles: Tiles, lettering: Tiles) -> None:
    """The values of the route's cells, as pills on the line. A trap shows its period instead."""
    if tiles.zoom < SMALLEST_RANKS:
        return
    on_route = cells.among(scene.route_cells[1:-1])
    trapped = cells.among(scene.world.traps.cells)
    if (crossed := on_route & trapped).any():
        periods = scene.world.traps.shown_numbers(cells.numbers[crossed], scene.tick)
        surface.fblits(stamps(periods, cells.centres[crossed] - tiles.anchor, tiles.trap_tag))
    on_route &= ~trapped
    ranks = scene.values_of(cells.numbers[on_route]).rank if scene.values_of and on_route.any() else None
    if ranks is not None:
        font = font_size(lettering, 0.28)
        for rank, (x, y) in zip(ranks.tolist(), cells.centres[on_route].tolist(), strict=True):
            blit_centred(surface, _pill(cell_text(round(rank, 9)), font, tiles.theme.path), x, y)


def draw_covered_ranks(surface: pygame.Surface, scene: Scene, cells: Visible, tiles: Tiles) -> None:
    """The rank of an open cell that a trap or a piece covers, on a small label at its foot."""
    if scene.values_of is None or scene.gradient or tiles.zoom < SMALLEST_RANKS:
        return
    chosen = (cells.touches >= OPENED) & (cells.styles != WALL) & (cells.styles != FOG) & _occupied(scene, cells)
    ranks = scene.values_of(cells.numbers[chosen]).rank if chosen.any() else None
    if ranks is not None:
        font = font_size(tiles, G_AND_H_SHARE)
        drop = 0.35 * tiles.projection.size
        for rank, (x, y) in zip(ranks.tolist(), cells.centres[chosen].tolist(), strict=True):
            blit_centred(surface, _pill(cell_text(round(rank, 9)), font, tiles.theme.open), x, y + drop)


def draw_current(surface: pygame.Surface, view: View, scene: Scene, tiles: Tiles) -> None:
    if scene.current is None:
        return
    numbers = np.array([scene.current])
    theme = tiles.theme
    scale = view.projection.scale
    x, y = view.centres(numbers)[0]
    rank = scene.values_of(numbers).rank if scene.values_of and tiles.zoom >= SMALLEST_RANKS else None
    across = round(max(view.projection.size * 0.92, 12 * scale))
    blit_centred(surface, disc_sprite(across, None if rank is None else theme.canvas, theme.ring, 2.2 * scale), x, y)
    if rank is not None:
        text = _typeset(cell_text(round(rank[0], 9)), font_size(tiles, 0.29), theme.text, True)
        blit_centred(surface, text, x, y)


def font_size(tiles: Tiles, share: float) -> int:
    return stepped_font(share * tiles.zoom, tiles.projection.scale)


def stepped_font(wanted: float, scale: float) -> int:
    """In pixels: the size that is nearest below the one wanted, which is in logical units."""
    return round(max(size for size in FONT_SIZES if size <= max(wanted, FONT_SIZES[0])) * scale)


@lru_cache(maxsize=1024)
def _pill(text: str, font: int, colour: Colour) -> pygame.Surface:
    label = _typeset(text, font, legible_on(colour), True)
    height = round(1.55 * font)
    pill = box_sprite(max(label.width + round(0.6 * font), height), height, height // 2, colour).copy()
    blit_centred(pill, label, pill.width / 2, height // 2)
    return pill


TAG_TEXT_SIZE = 12


def draw_tags(surface: pygame.Surface, view: View, tags: list[Tag], theme: Theme) -> None:
    """Short words that keep their size at any zoom, each below its point. One that would cover another is left out."""
    scale = view.projection.scale
    taken = list[pygame.Rect]()
    points = view.points(np.array([tag.at for tag in tags], float).reshape(-1, 2))
    for place in np.flatnonzero(within(points, view.rect)).tolist():
        tag = tags[place]
        x, y = points[place]
        text = text_sprite(tag.text, round(TAG_TEXT_SIZE * scale), tag.colour, True)
        top = x, y + max(0.3 * view.projection.size, 6 * scale)
        rect = text.get_rect().inflate(10 * scale, 3 * scale).move_to(midtop=top).clamp(view.rect)
        if rect.collidelist(taken) < 0:
            taken.append(rect)
            pygame.draw.rect(surface, theme.panel, rect, border_radius=round(5 * scale))
            pygame.draw.rect(surface, tag.colour, rect, max(1, round(scale)), round(5 * scale))
            surface.blit(text, text.get_rect(center=rect.center))
