"""A Tiled map's tiles in the import dialog: their own pictures, or a flat colour and an id where one is missing."""

import numpy as np
import pygame
from pygame import Rect, Surface

from wayscope.base.errors import WayscopeError
from wayscope.draw.theme import BLACK
from wayscope.draw.tile_tints import colour_of_tile, draw_tints, tile_colours
from wayscope.draw.underlay import Underlay, load_underlay
from wayscope.draw.view import View
from wayscope.editor.import_draft import Survey
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.worker import Worker
from wayscope.world.grid import Ints
from wayscope.world.map import Map

ROOM_FOR_ID, POLL_SECONDS = 20, 0.03


class TileArt:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.worker: Worker[tuple[Underlay, dict[int, Surface]]] = Worker()
        self.underlay: Underlay | None = None
        self.images: dict[int, Surface] = {}
        self._is_asked = False

    def follow(self, gui: Gui, world: Map, view: View | None) -> None:
        try:
            self.underlay, self.images = self.worker.collect() or (self.underlay, self.images)
        except WayscopeError:  # the source has gone since it was read, and flat colours will do
            self.underlay = None
        underlay, images = self.underlay, self.images
        if not self._is_asked:
            self._is_asked = True
            self.worker.submit(lambda _: self._load(world))
        elif view and underlay and underlay.suits(view.grid) and not (self.worker.busy or underlay.is_sharp_in(view)):
            self.worker.submit(lambda _: (underlay.sharpened(view), images))
        if self.worker.busy:
            gui.wake_in(POLL_SECONDS)

    def _load(self, world: Map) -> tuple[Underlay, dict[int, Surface]]:
        underlay = load_underlay(world)
        return underlay, {gid: image for gid in self.survey.gids if (image := underlay.artwork.tile(gid))}

    def draw_map(self, gui: Gui, view: View) -> None:
        if self.underlay and self.underlay.suits(view.grid):
            self.underlay.draw(gui.painter.surface, view, gui.theme.canvas)
        draw_tints(gui.painter.surface, view, lambda cut: tile_colours(self._undrawn(view, self.survey.top_tiles[cut])))

    def draw_ids(self, gui: Gui, view: View) -> None:
        if view.projection.size >= ROOM_FOR_ID * gui.painter.scale:
            cells, centres = view.visible_cells()
            gids = self._undrawn(view, self.survey.top_tiles.ravel()[cells])
            for gid, (x, y) in zip(gids.tolist(), centres / gui.painter.scale, strict=True):
                if gid:
                    gui.painter.text(str(gid), (x, y), BLACK, 9, align="centre")

    def draw_swatch(self, gui: Gui, rect: Rect, gid: int) -> None:
        painter, image = gui.painter, self.images.get(gid)
        painter.box(rect, gui.theme.control if image else colour_of_tile(gid), radius=4)
        if image:
            place = image.get_rect().fit(painter.pixels(rect))
            scale = pygame.transform.smoothscale if place.width < image.width else pygame.transform.scale
            painter.surface.blit(scale(image, place.size), place)
        else:
            painter.text(str(gid), (rect.centerx, rect.centery - 4), BLACK, 11, align="centre")

    def _undrawn(self, view: View, gids: Ints) -> Ints:
        """With 0 for those that the artwork shows."""
        is_shown = self.underlay and self.underlay.suits(view.grid)
        return np.where(np.isin(gids, list(self.images)), 0, gids) if is_shown else gids
