"""Draws a scene in layers: the ground and its scenery, routes, numbers and pieces, then what must stay on top."""

from functools import partial

import numpy as np
import pygame

from wayscope.draw.artwork.tints import tints_for
from wayscope.draw.map.diorama import Diorama
from wayscope.draw.map.far import draw_far
from wayscope.draw.map.graph import draw_edges_of, draw_nodes_of
from wayscope.draw.map.ground import WALL, styles_of
from wayscope.draw.map.labels import (
    draw_covered_ranks,
    draw_current,
    draw_labels,
    draw_route_values,
    draw_tags,
    lettered,
)
from wayscope.draw.map.near import Blit, Visible, draw_edges, draw_floor, visible_in
from wayscope.draw.map.pieces import FACINGS, SMALLEST_PIECE, badge_sprite, piece_sprite, small_piece_sprite
from wayscope.draw.map.projection import projection_of
from wayscope.draw.map.relief import HEIGHTS, draw_fences, draw_relief, draw_ways
from wayscope.draw.map.routes import (
    draw_areas,
    draw_blocks,
    draw_dots,
    draw_route,
    draw_route_with_jumps,
    draw_segments,
    scatter,
)
from wayscope.draw.map.scene import Crowd, Piece, Scene
from wayscope.draw.map.scenery import scenery_for
from wayscope.draw.map.tiles import Tiles, tiles_for
from wayscope.draw.map.view import View, piece_lift, within
from wayscope.draw.primitives.shapes import blit_centred, disc_sprite
from wayscope.draw.primitives.theme import Colour, Theme
from wayscope.world.graphs.geometry import GraphGeometry
from wayscope.world.grid import HEX_STEPS, Ints

SQUARE_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
MOST_FOOTPRINTS = 200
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
    if isinstance(view.grid, GraphGeometry):
        draw_edges_of(surface, view, scene, view.grid.network, theme)
        surface.set_clip(outer)
        return None
    view, tiles = view_of(scene, view), (tints_for if scene.underlay else tiles_for)(view.projection, theme)
    if scene.underlay:
        scene.underlay.draw(surface, view, background)
    cells = visible_in(view, scene) if view.projection.close_up else None
    if cells and not _is_solid(view, scene):  # a solid world depends on where the pieces are, so it is drawn with them
        has_relief = scene.world.level.has_heights and HEIGHTS not in scene.hidden
        shade = partial(draw_relief, surface, view, scene.world.level, cells, tiles) if has_relief else lambda: None
        draw_floor(surface, scene, cells, tiles, shade)
    elif not cells:
        draw_far(surface, view, scene, theme, background)
        if scene.marks and len(scene.marks.thrown_away):
            centres = view.centres(scene.marks.thrown_away)
            scatter(surface, centres[within(centres, view.rect)], theme.trap, 1 + (view.projection.size > 3))
    surface.set_clip(outer)
    return cells


def draw_above_ground(surface: pygame.Surface, view: View, scene: Scene, theme: Theme, cells: Visible | None) -> None:
    if scene.world.network and scene.world.network.why_not_drawn:
        return
    outer = surface.get_clip()
    surface.set_clip(outer.clip(view.rect))
    view, tiles = view_of(scene, view), tiles_for(view.projection, theme)
    if cells and _is_solid(view, scene):
        diorama = Diorama(view, scene, cells, scenery_for(view.projection, theme))
        cells = diorama.draw(surface, lettered(scene, cells, tiles))
    elif scene.world.level.barred:
        draw_fences(surface, view, scene, theme)
    if cells and scene.show_edges:
        draw_edges(surface, view, scene.world, cells, theme)
    if not scene.world.level.is_plain:
        draw_ways(surface, view, scene, theme)
    if scene.blocks:
        draw_blocks(surface, view, scene.blocks, theme)
    if scene.areas:
        draw_areas(surface, view, scene.areas, theme)
    for segments in scene.segments:
        draw_segments(surface, view, segments)
    for dotted, colour in scene.dots:
        draw_dots(surface, view, view.centres(dotted), colour)
    for route in scene.routes:
        (draw_route_with_jumps if scene.world.level.portals else draw_route)(surface, view, route, theme)
    for points, colour in scene.spots:
        draw_dots(surface, view, view.points(points), colour)
    if isinstance(view.grid, GraphGeometry):
        draw_nodes_of(surface, view, scene, view.grid.network, theme)
        surface.fblits(_pieces(view, [*scene.crowds, *map(as_crowd, scene.pieces)], theme))
    else:
        _draw_standing(surface, view, scene, cells, tiles)
        _draw_outlines(surface, view, scene, tiles)
    if cells:
        draw_covered_ranks(surface, scene, cells, tiles)
    for pipped, colour in scene.pips:
        shift = np.multiply(PIP_PLACES[view.projection.kind], view.projection.extent)
        draw_dots(surface, view, view.centres(pipped) + shift, colour)
    _draw_badges(surface, view, scene, theme)
    if scene.tags:
        draw_tags(surface, view, scene.tags, theme)
    surface.set_clip(outer)


def view_of(scene: Scene, view: View) -> View:
    """The cells are not lifted over artwork, or while the heights are hidden."""
    return view.flat if scene.underlay or HEIGHTS in scene.hidden else view.over(scene.world)


def _is_solid(view: View, scene: Scene) -> bool:
    return view.grid.kind == "iso" and not scene.underlay


def _draw_standing(surface: pygame.Surface, view: View, scene: Scene, cells: Visible | None, tiles: Tiles) -> None:
    crowds = [*scene.crowds, *map(as_crowd, scene.pieces)]
    for crowd in crowds:
        _draw_footprints(surface, view, crowd)
    if cells:
        lettering = tiles_for(scene.lettering, tiles.theme) if scene.lettering else tiles
        draw_labels(surface, view, scene, cells, lettering)
        draw_route_values(surface, scene, cells, tiles, lettering)
    draw_current(surface, view, scene, tiles)
    surface.fblits(_pieces(view, crowds, tiles.theme))


def as_crowd(piece: Piece) -> Crowd:
    points, headings = (np.array([point], float) for point in (piece.at, piece.heading))
    return Crowd(piece.shape, points, ONLY, [(piece.colour, piece.letter)], headings, np.array([piece.size]))


def _draw_footprints(surface: pygame.Surface, view: View, crowd: Crowd) -> None:
    """An outline round the cells that each large agent covers."""
    for place in () if crowd.sizes is None else np.flatnonzero(crowd.sizes > 1)[:MOST_FOOTPRINTS]:
        size, colour = crowd.sizes[place], crowd.looks[crowd.look_of[place]][0]  # type: ignore[index]
        corners = (
            np.array(HEX_STEPS) * (size - 0.45) if view.grid.kind == "hex" else SQUARE_CORNERS * (size - 0.1) - 0.45
        )
        at = crowd.points[place : place + 1]
        points = (view.flat.points(at + corners) - (0, view.lifts_at(at)[0])).tolist()
        width = round((3 if crowd.shape == "pawn" else 1) * view.projection.scale) if view.projection.close_up else 1
        for start, end in zip(points, points[1:] + points[:1], strict=True):
            pygame.draw.aaline(surface, colour, start, end, width)


def _pieces(view: View, crowds: list[Crowd], theme: Theme) -> list[Blit]:
    """The pieces in view: from back to front in 2.5D, and otherwise as listed."""
    is_standing = view.grid.kind == "iso" and view.projection.close_up
    area = view.rect.inflate(4 * view.projection.size + 40, 4 * view.projection.size + 40)
    lift, projection = piece_lift(view), view.projection
    if lift:
        projection = projection_of(view.grid, max(lift, SMALLEST_PIECE * projection.scale), projection.scale)
    depths: list[float] = []
    blits: list[Blit] = []
    for crowd in crowds:
        points = view.points(crowd.points) - (0, lift)
        if not (shown := within(points, area)).any():
            continue
        keys = crowd.look_of * FACINGS + (_facings(view, crowd) if is_standing and crowd.shape == "pawn" else 0)
        used, places = np.unique(keys[shown], return_inverse=True)
        make = piece_sprite if len(crowd.points) <= MOST_ENLARGED else small_piece_sprite
        placed = [
            make(crowd.shape, *crowd.looks[int(key // FACINGS)], projection, theme, key % FACINGS)
            for key in used.tolist()
        ]
        corners = (points[shown].round().astype(int) - np.array([foot for _, foot in placed])[places]).tolist()
        blits += [(placed[place][0], corner) for place, corner in zip(places.tolist(), corners, strict=True)]
        depths += crowd.points[shown].sum(axis=1).tolist()
    return [blits[place] for place in np.argsort(depths, kind="stable").tolist()] if is_standing else blits


def _facings(view: View, crowd: Crowd) -> Ints:
    """One with no heading faces the viewer."""
    dx, dy = view.projection.to_pixels(*(np.zeros_like(crowd.points) if crowd.headings is None else crowd.headings).T)
    turns = np.arctan2(dy + 1e-9, dx) / (2 * np.pi)
    facings: Ints = np.round(turns * FACINGS).astype(np.int64) % FACINGS
    return facings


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
