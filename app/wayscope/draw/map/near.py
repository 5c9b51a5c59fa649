"""The map from close up: a sprite for each of the few cells in view."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

import numpy as np
import pygame

from wayscope.draw.map.ground import FOG, JUST_OPENED, OPENED, PLAIN, WALL, styles_of
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.tiles import EAST, NORTH, SOUTH, WEST, Tiles
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import Theme, mix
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

    def without(self, dropped: Ints) -> "Visible":
        kept = ~dropped
        return (
            Visible(self.numbers[kept], self.centres[kept], self.styles[kept], self.touches[kept])
            if dropped.any()
            else self
        )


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


# Draws a sprite on some of the cells in view. It is given a mask of those, a key for each, and the sprite for a key.
Put = Callable[[Ints, Ints, Callable[[int], pygame.Surface]], None]


def draw_floor(surface: pygame.Surface, scene: Scene, cells: Visible, tiles: Tiles, shade: Callable[[], None]) -> None:
    """Flat, with the walls. `shade` is called between the ground and what lies on it."""
    world, corners = scene.world, cells.centres - tiles.anchor
    walls = cells.styles == WALL
    free = ~walls

    def put(chosen: Ints, keys: Ints, sprite_for: Callable[[int], pygame.Surface]) -> None:
        surface.fblits(stamps(keys, corners[chosen], sprite_for))

    if not scene.gradient:
        keys = cells.styles[free].astype(np.uint16) << 8 | cells.touches[free]
        _stamp_floors(surface, keys, corners.compress(free, axis=0), tiles)
        shade()
    stamp_overlays(put, scene, cells, tiles)
    put(
        walls, _joins(world, cells.numbers[walls]) if world.grid == "square" else np.zeros(walls.sum(), int), tiles.wall
    )


def stamp_overlays(put: Put, scene: Scene, cells: Visible, tiles: Tiles) -> None:
    """What lies on the ground, or in its place: a gradient, heat, traps, and the crosses on what was thrown away."""
    traps, free, gradient = scene.world.traps, cells.styles != WALL, scene.gradient
    is_open = cells.touches >= OPENED

    def mark(chosen: Ints, sprite: Callable[[], pygame.Surface]) -> None:
        put(chosen, np.zeros(np.count_nonzero(chosen), int), lambda _: sprite())

    if gradient:
        put(free, gradient.levels.take(cells.numbers[free]), tiles.level)
    elif scene.heat:
        levels = scene.heat.levels.take(cells.numbers) * free
        hues = scene.heat.hues[np.divmod(cells.numbers, scene.world.width)].astype(np.int64)
        keys = (hues << 4 | levels << 1 | (cells.touches > 0))[levels > 0]
        put(levels > 0, keys, lambda key: tiles.heat(key >> 1 & 7, key >> 4, bool(key & 1)))
    trapped = free & cells.among(traps.cells)
    if trapped.any():
        numbers = cells.numbers[trapped]
        armed = traps.armed(numbers, scene.tick) if scene.tick is not None else False
        put(
            trapped,
            traps.shown_numbers(numbers, scene.tick) << 1 | armed,
            lambda key: tiles.trap(key >> 1, bool(key & 1)),
        )
        touched, colours = trapped & (cells.touches > 0), (tiles.theme.closed_late, tiles.theme.open)
        put(touched, is_open[touched], lambda key: tiles.outline(colours[key], 1.5))
    if gradient:
        if gradient.hatched is not None:
            mark(gradient.hatched.take(cells.numbers) & free, tiles.hatch)
        mark((cells.touches > 0) & ~is_open & free, tiles.closed_dot)
        mark(is_open & free, lambda: tiles.outline(tiles.theme.open))
    if scene.marks and len(scene.marks.thrown_away):
        mark(cells.among(scene.marks.thrown_away), tiles.cross)


def _stamp_floors(surface: pygame.Surface, keys: Ints, corners: Ints, tiles: Tiles) -> None:
    if len(keys) < MANY_SPRITES:
        surface.fblits(stamps(keys, corners, lambda key: tiles.floor(*divmod(key, 256))))
    else:  # premultiplied sprites blend a third quicker, which repays making them
        sprites = stamps(keys, corners, lambda key: tiles.floor(*divmod(key, 256)).premul_alpha())
        surface.fblits(sprites, pygame.BLEND_PREMULTIPLIED)


def draw_edges(surface: pygame.Surface, view: View, world: Map, cells: Visible, theme: Theme) -> None:
    """The graph that the search sees. On a level, a move is a line half way to its end, so a one-way move shows."""
    if view.projection.zoom < SMALLEST_EDGES:
        return
    legal = legal_moves(world).take(cells.numbers)
    colour = mix(theme.grass, theme.text, 0.3 if world.grid != "iso" else 0.6)
    for move, step in enumerate(world.geometry.steps):
        if (
            step > (0, 0) or not world.level.is_plain
        ):  # on plain ground, one whole line serves for the opposite move too
            dx, dy = np.multiply(view.projection.to_pixels(*step), 1 if world.level.is_plain else 0.5)
            for x, y in cells.centres[legal >> move & 1 > 0].tolist():
                pygame.draw.aaline(surface, colour, (x, y), (x + dx, y + dy))


def _joins(world: Map, walls: Ints) -> Ints:
    styles = styles_of(world)
    x = walls % world.width
    y = walls // world.width
    joins = np.zeros(len(walls), np.int64)
    for side, dx, dy in ((NORTH, 0, -1), (EAST, 1, 0), (SOUTH, 0, 1), (WEST, -1, 0)):
        inside = (x + dx >= 0) & (x + dx < world.width) & (y + dy >= 0) & (y + dy < world.height)
        joins += side * (np.where(inside, styles.take(walls + dy * world.width + dx, mode="clip"), PLAIN) == WALL)
    return joins
