"""The map from close up: a sprite for each of the few cells in view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

import numpy as np
import pygame

from wayscope.draw.map.gradient import Gradient
from wayscope.draw.map.ground import FOG, JUST_OPENED, OPENED, PLAIN, WALL, styles_of
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.tiles import EAST, NORTH, SOUTH, WEST, Tiles
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import mix
from wayscope.world.grid import Ints
from wayscope.world.map import Map
from wayscope.world.moves import legal_moves

Blit = tuple[pygame.Surface, tuple[int, int]]
SMALLEST_EDGES = 18
MANY_SPRITES = 800


@dataclass(frozen=True)
class Visible:
    """The cells in view, a column for each fact about them."""

    numbers: Ints
    centres: Ints
    styles: Ints
    touches: Ints

    def among(self, numbers: Ints) -> Ints:
        """Which of these cells are in `numbers`. Theirs are sorted, which makes this quicker than `np.isin`."""
        found = np.zeros(len(self.numbers), bool)
        if len(found):
            places = np.searchsorted(self.numbers, numbers).clip(max=len(found) - 1)
            found[places[self.numbers[places] == numbers]] = True
        return found


def visible_in(view: View, scene: Scene) -> Visible:
    numbers, centres = view.visible_cells()
    styles = styles_of(scene.world, scene.hidden).take(numbers)
    cells = Visible(numbers, centres, styles, np.zeros(len(numbers), np.uint8))
    if scene.fog_mask:
        cells.styles[scene.fog_mask.seen_at.take(numbers) > scene.fog_mask.tick] = FOG
    if scene.marks:
        cells.touches[:] = scene.marks.touches()[scene.marks.shades.take(numbers)]
        cells.touches[(cells.touches == OPENED) & cells.among(scene.marks.just_opened)] = JUST_OPENED
    return cells


def stamps(keys: Ints, corners: Ints, sprite_for: Callable[[int], pygame.Surface]) -> Iterable[Blit]:
    """Pair each corner with its key's sprite, asking for each sprite once."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    positions = zip(corners[:, 0][order].tolist(), corners[:, 1][order].tolist(), strict=True)
    bounds = [0, *(np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist(), len(keys)]
    runs = [repeat(sprite_for(int(keys[first])), end - first) for first, end in pairwise(bounds) if end]
    return zip(chain.from_iterable(runs), positions, strict=True)


def draw_floor(surface: pygame.Surface, scene: Scene, cells: Visible, tiles: Tiles) -> None:
    world = scene.world
    corners = cells.centres - tiles.anchor
    walls = cells.styles == WALL
    raised = world.grid == "iso" and not scene.underlay
    if raised:
        _draw_slab(surface, world, cells, tiles)
    free = ~walls
    keys = cells.styles[free].astype(np.uint16) << 8 | cells.touches[free]
    if scene.gradient:
        surface.fblits(stamps(scene.gradient.levels.take(cells.numbers[free]), corners[free], tiles.level))
    else:
        _stamp_floors(surface, keys, corners.compress(free, axis=0), tiles)
    if scene.heat and not scene.gradient:
        levels = scene.heat.levels.take(cells.numbers) * free
        keys = (levels << 1 | (cells.touches > 0))[levels > 0]
        surface.fblits(stamps(keys, corners[levels > 0], lambda key: tiles.heat(key >> 1, bool(key & 1))))
    trapped = free & cells.among(world.traps.cells)
    if trapped.any():
        numbers = cells.numbers[trapped]
        armed = world.traps.armed(numbers, scene.tick) if scene.tick is not None else False
        keys = world.traps.shown_numbers(numbers, scene.tick) << 1 | armed
        surface.fblits(stamps(keys, corners[trapped], lambda key: tiles.trap(key >> 1, bool(key & 1))))
        if (touched := trapped & (cells.touches > 0)).any():
            colours = tiles.theme.closed_late, tiles.theme.open
            is_open = cells.touches[touched] >= OPENED
            surface.fblits(stamps(is_open, corners[touched], lambda key: tiles.outline(colours[key], 1.5)))
    if scene.gradient:
        _mark_over_gradient(surface, scene.gradient, cells, tiles)
    if scene.marks and len(scene.marks.thrown_away):
        surface.fblits([(tiles.cross(), corner) for corner in corners[cells.among(scene.marks.thrown_away)].tolist()])
    if not raised:
        joins = _joins(world, cells.numbers[walls]) if world.grid == "square" else np.zeros(walls.sum(), int)
        surface.fblits(stamps(joins, corners[walls], tiles.wall))


def _mark_over_gradient(surface: pygame.Surface, gradient: Gradient, cells: Visible, tiles: Tiles) -> None:
    free = cells.styles != WALL
    is_open = cells.touches >= OPENED
    marks = [((cells.touches > 0) & ~is_open, tiles.closed_dot()), (is_open, tiles.outline(tiles.theme.open))]
    if gradient.hatched is not None:
        marks.insert(0, (gradient.hatched.take(cells.numbers), tiles.hatch()))
    for marked, sprite in marks:
        surface.fblits(zip(repeat(sprite), (cells.centres[marked & free] - tiles.anchor).tolist()))


def _stamp_floors(surface: pygame.Surface, keys: Ints, corners: Ints, tiles: Tiles) -> None:
    if len(keys) < MANY_SPRITES:
        surface.fblits(stamps(keys, corners, lambda key: tiles.floor(*divmod(key, 256))))
    else:  # premultiplied sprites blend a third quicker, which repays making them
        sprites = stamps(keys, corners, lambda key: tiles.floor(*divmod(key, 256)).premul_alpha())
        surface.fblits(sprites, pygame.BLEND_PREMULTIPLIED)


def raised_walls(cells: Visible, tiles: Tiles) -> tuple[Ints, list[Blit]]:
    """The iso walls from back to front, with the depth of each."""
    centres = cells.centres.compress(cells.styles == WALL, axis=0)
    centres = centres.take(np.argsort(centres[:, 1], kind="stable"), axis=0)
    corners = centres - (tiles.anchor[0], tiles.anchor[1] + tiles.projection.rise)
    return centres[:, 1], list(stamps(np.zeros(len(corners), int), corners, tiles.wall))


def draw_edges(surface: pygame.Surface, world: Map, cells: Visible, tiles: Tiles) -> None:
    """The graph that the search sees: a line for each legal move."""
    if tiles.zoom < SMALLEST_EDGES:
        return
    legal = legal_moves(world).take(cells.numbers)
    projection = tiles.projection
    colour = mix(tiles.theme.grass, tiles.theme.text, 0.3)
    for move, step in enumerate(world.geometry.steps):
        if step > (0, 0):  # the opposite move is the same line
            dx, dy = projection.to_pixels(*step)
            for x, y in cells.centres[legal >> move & 1 > 0].tolist():
                pygame.draw.aaline(surface, colour, (x, y), (x + dx, y + dy))


def _draw_slab(surface: pygame.Surface, world: Map, cells: Visible, tiles: Tiles) -> None:
    rows, columns = np.divmod(cells.numbers, world.width)
    rim = np.flatnonzero((columns == 0) | (columns == world.width - 1) | (rows == world.height - 1))
    if not len(rim):
        return
    q, r = world.geometry.to_axial(columns[rim], rows[rim])
    for side, (x, y) in ((-1, world.geometry.from_axial(q, r + 1)), (1, world.geometry.from_axial(q + 1, r))):
        at_edge = (x < 0) | (x >= world.width) | (y < 0) | (y >= world.height)
        corners = cells.centres[rim[at_edge]] - (tiles.anchor[0], 0)
        surface.fblits(stamps(np.full(len(corners), side), corners, tiles.slab))


def _joins(world: Map, walls: Ints) -> Ints:
    styles = styles_of(world)
    x = walls % world.width
    y = walls // world.width
    joins = np.zeros(len(walls), np.int64)
    for side, dx, dy in ((NORTH, 0, -1), (EAST, 1, 0), (SOUTH, 0, 1), (WEST, -1, 0)):
        inside = (x + dx >= 0) & (x + dx < world.width) & (y + dy >= 0) & (y + dy < world.height)
        joins += side * (np.where(inside, styles.take(walls + dy * world.width + dx, mode="clip"), PLAIN) == WALL)
    return joins
