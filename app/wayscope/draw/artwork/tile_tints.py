"""Flat colours over a Tiled map's cells: one for each tile, and a tint for what becomes a wall or costs more."""

import colorsys
from collections.abc import Callable

import numpy as np
import pygame

from wayscope.draw.artwork.tints import WALL_TINT
from wayscope.draw.map.ground import PLAIN, WALL, styles_of, vivid_colour
from wayscope.draw.map.sampling import ColourBlocks, levels_for, pixels_of
from wayscope.draw.map.view import View
from wayscope.draw.primitives.theme import Colour
from wayscope.world.grid import Ints
from wayscope.world.map import Map

GOLDEN = 0.618034  # steps of this round the colour wheel keep neighbouring ids far apart
WALL_ALPHA, TERRAIN_ALPHA = 150, 190
Cut = tuple[slice, slice]


def colour_of_tile(gid: int) -> Colour:
    """Pale, and never near the red of the walls."""
    red, green, blue = colorsys.hsv_to_rgb(0.1 + 0.7 * (gid * GOLDEN % 1), 0.25 + 0.1 * (gid % 3), 0.92 - gid % 2 / 7)
    return round(255 * red), round(255 * green), round(255 * blue)


def tile_colours(gids: Ints) -> Ints:
    used, places = np.unique(gids, return_inverse=True)
    table = [packed(colour_of_tile(gid), 255 * bool(gid)) for gid in used.tolist()]
    return np.array(table, np.uint32)[places].reshape(gids.shape)


def terrain_tints(world: Map, cut: Cut) -> Ints:
    styles = styles_of(world)[cut]
    table = np.zeros(256, np.uint32)
    for style in np.flatnonzero(np.bincount(styles.ravel())).tolist():
        table[style] = packed(vivid_colour(style), TERRAIN_ALPHA)
    table[WALL], table[PLAIN] = packed(WALL_TINT, WALL_ALPHA), 0
    return np.asarray(table[styles])


def packed(colour: Colour, alpha: int) -> int:
    return int(np.array([*colour, alpha], np.uint8).view(np.uint32)[0])


def draw_tints(surface: pygame.Surface, view: View, colours_of: Callable[[Cut], Ints]) -> None:
    """`colours_of` gives `packed` colours for a cut through the map's [y, x]. Far out, that skips cells."""
    left, top, right, bottom = view.window()
    across, down = levels_for(view)
    if left >= right or top >= bottom:
        return
    if view.grid.kind == "hex" and view.projection.close_up:  # sampling would make bricks of them
        cells, centres = view.visible_cells()
        colours = colours_of(np.s_[top:bottom, left:right])[cells // view.width - top, cells % view.width - left]
        sheet = pygame.Surface(view.rect.size, pygame.SRCALPHA)
        outlines = (centres - view.rect.topleft)[colours != 0, None] + np.array(view.projection.outline)
        for colour, outline in zip(colours[colours != 0, None].view(np.uint8).tolist(), outlines.tolist(), strict=True):
            pygame.draw.polygon(sheet, colour, outline)
        surface.blit(sheet, view.rect)
    else:
        corner = left >> across, top >> down
        cut = np.s_[corner[1] << down : bottom : 1 << down, corner[0] << across : right : 1 << across]
        pixels = pixels_of(view, ColourBlocks(np.pad(colours_of(cut), 1), corner, (across, down)))
        surface.blit(pygame.image.frombytes(pixels.tobytes(), view.rect.size, "RGBA"), view.rect)
