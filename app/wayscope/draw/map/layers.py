"""Draws a scene, layer by layer: floor, routes, walls and pieces by depth, then what must stay on top."""

import numpy as np
import pygame

from wayscope.draw.artwork.tints import tints_for
from wayscope.draw.map.far import draw_far
from wayscope.draw.map.ground import WALL, styles_of
from wayscope.draw.map.labels import draw_covered_ranks, draw_current, draw_labels, draw_route_values, draw_tags
from wayscope.draw.map.near import Blit, Visible, draw_edges, draw_floor, raised_walls, visible_in
from wayscope.draw.map.routes import draw_blocks, draw_dots, draw_route, draw_segments, scatter
from wayscope.draw.map.scene import Crowd, Scene
from wayscope.draw.map.tiles import Tiles, badge_sprite, piece_sprite, silhouette, small_piece_sprite, tiles_for
from wayscope.draw.map.view import View, within
from wayscope.draw.primitives.shapes import blit_centred, disc_sprite
from wayscope.draw.primitives.theme import Colour, Theme

ONLY = np.zeros(1, np.int64)
MOST_ENLARGED = 20  # pieces of a crowd
PIP_PLACES = {"square": (0.31, -0.31), "iso": (0.34, 0.0), "hex": (0.32, -0.14)}  # in a cell's width and height
LARGEST_RING = 64  # far out, cells that lie within this many logical units share one ring; others get a dot each


def draw_scene(
    surface: pygame.Surface, view: View, scene: Scene, theme: Theme, background: Colour | None = None
) -> None:
    """The caller has filled the view with `background`, which is the theme's canvas unless given."""
    draw_above_ground(surface, view, scene, theme, draw_ground(surface, view, scene, theme, background or theme.canvas))


def draw_ground(surface: pygame.Surface, view: View, scene: Scene, theme: Theme, background: Colour) -> Visible | None:
    """The terrain, marks and traps, which may be kept while only pieces move. Close up, it gives the cells in view."""
    outer = surface.get_clip()
    surface.set_clip(outer.clip(view.rect))
    tiles = (tints_for if scene.underlay else tiles_for)(view.projection, theme)
    if scene.underlay:
        scene.underlay.draw(surface, view, background)
    cells = visible_in(view, scene) if view.projection.close_up else None
    if cells:
        draw_floor(surface, scene, cells, tiles)
        if scene.show_edges:
            draw_edges(surface, scene.world, cells, tiles)
    else:
        draw_far(surface, view, scene, theme, background)
        if scene.marks and len(scene.marks.thrown_away):
            centres = view.centres(scene.marks.thrown_away)
            scatter(surface, centres[within(centres, view.rect)], theme.trap, 1 + (view.projection.size > 3))
    surface.set_clip(outer)
    return cells


def draw_above_ground(surface: pygame.Surface, view: View, scene: Scene, theme: Theme, cells: Visible | None) -> None:
    outer = surface.get_clip()
    surface.set_clip(outer.clip(view.rect))
    tiles = tiles_for(view.projection, theme)
    if scene.blocks:
        draw_blocks(surface, view, scene.blocks, theme)
    for segments in scene.segments:
        draw_segments(surface, view, segments)
    for dotted, colour in scene.dots:
        draw_dots(surface, view, dotted, colour)
    for route in scene.routes:
        draw_route(surface, view, route, theme)
    _draw_standing(surface, view, scene, cells, tiles)
    _draw_outlines(surface, view, scene, tiles)
    if cells:
        draw_covered_ranks(surface, scene, cells, tiles)
    for pipped, colour in scene.pips:
        draw_dots(surface, view, pipped, colour, np.multiply(PIP_PLACES[view.grid.kind], view.projection.extent))
    _draw_badges(surface, view, scene, theme)
    if scene.tags:
        draw_tags(surface, view, scene.tags, theme)
    surface.set_clip(outer)


def _draw_standing(surface: pygame.Surface, view: View, scene: Scene, cells: Visible | None, tiles: Tiles) -> None:
    depths, pieces = _pieces(view, scene, tiles.theme)
    raised = cells is not None and view.grid.kind == "iso" and not scene.underlay
    if cells and raised:
        wall_depths, blits = raised_walls(cells, tiles)
        for place, piece in reversed(list(zip(np.searchsorted(wall_depths, depths, "right"), pieces, strict=True))):
            blits.insert(place, piece)
        surface.fblits(blits)
    if cells:  # after the walls, which would cut the numbers behind them in half
        lettering = tiles_for(scene.lettering, tiles.theme) if scene.lettering else tiles
        draw_labels(surface, view, scene, cells, lettering)
        draw_route_values(surface, scene, cells, tiles, lettering)
    draw_current(surface, view, scene, tiles)
    if not raised or scene.values_of:  # a search's values are above the walls, and its two ends above those
        surface.fblits(pieces)
    else:
        surface.fblits([(silhouette(sprite), corner) for sprite, corner in pieces])


def _pieces(view: View, scene: Scene, theme: Theme) -> tuple[list[float], list[Blit]]:
    """The pieces in view and their depths: from back to front in 2.5D, and otherwise as listed."""
    alone = [Crowd(one.shape, np.array([one.at], float), ONLY, [(one.colour, one.letter)]) for one in scene.pieces]
    area = view.rect.inflate(4 * view.projection.size + 40, 4 * view.projection.size + 40)
    depths: list[float] = []
    blits: list[Blit] = []
    for crowd in (*scene.crowds, *alone):
        points = view.points(crowd.points)
        shown = within(points, area)
        points = points[shown]
        used, places = np.unique(crowd.look_of[shown], return_inverse=True)
        make = piece_sprite if len(crowd.points) <= MOST_ENLARGED else small_piece_sprite
        looks = (crowd.looks[int(look)] for look in used)
        placed = [make(crowd.shape, colour, letter, view.projection, theme) for colour, letter in looks]
        if placed:
            corners = (points.round().astype(int) - np.array([foot for _, foot in placed])[places]).tolist()
            blits += [(placed[place][0], corner) for place, corner in zip(places.tolist(), corners, strict=True)]
            depths += points[:, 1].tolist()
    if view.grid.kind != "iso" or not view.projection.close_up:
        return depths, blits
    order = np.argsort(depths, kind="stable").tolist()
    return [depths[place] for place in order], [blits[place] for place in order]


def _draw_outlines(surface: pygame.Surface, view: View, scene: Scene, tiles: Tiles) -> None:
    projection = view.projection
    for numbers, colour in scene.outlines:
        centres = view.centres(numbers)
        shown = within(centres, view.rect.inflate(3 * projection.size, 3 * projection.size))
        numbers = numbers[shown]
        centres = centres[shown]
        if not len(numbers):
            continue
        if projection.close_up:
            on_wall = styles_of(scene.world, scene.hidden).take(numbers) == WALL
            centres[:, 1] -= on_wall * (0 if scene.underlay else projection.rise)
            sprite = tiles.outline(colour)
            surface.fblits([(sprite, corner) for corner in (centres - tiles.anchor).tolist()])
        elif (span := np.ptp(centres, axis=0).max()) <= LARGEST_RING * projection.scale:
            across = round(max(span + projection.extent[0], 8 * projection.scale))
            blit_centred(surface, disc_sprite(across, None, colour, 1.5 * projection.scale), *centres.mean(axis=0))
        else:
            scatter(surface, centres, colour, 1 + (projection.size > 2) + (projection.size > 6))


def _draw_badges(surface: pygame.Surface, view: View, scene: Scene, theme: Theme) -> None:
    if scene.badges:
        size = view.projection.size
        scale = view.projection.scale
        across = round(min(max(0.5 * size, 12 * scale), 24 * scale))
        points = view.points(np.array([badge.at for badge in scene.badges], float)) + np.array([0.33, -0.33]) * size
        for place in np.flatnonzero(within(points, view.rect.inflate(across, across))).tolist():
            badge = scene.badges[place]
            blit_centred(surface, badge_sprite(badge.icon, across, badge.colour, theme), *points[place])
