"""The import dialog's picture of the map, which can be zoomed, dragged and clicked."""

import math
from collections.abc import Callable

import pygame
from pygame import Rect

from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import Camera, View
from wayscope.draw.primitives.shapes import Point
from wayscope.draw.scenes.search import add_ends
from wayscope.ui.widgets.controls import icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell
from wayscope.world.map import Map

ZOOM_STEP, CLICK_REACH, MOST_AGENTS = 1.3, 4, 50


class Preview:
    def __init__(self) -> None:
        self.camera = Camera()
        self.view: View | None = None
        self.cell: Cell | None = None  # under the pointer
        self._pressed_at: Point | None = None  # until the press becomes a drag
        self._mouse: Point = (0, 0)
        self._kept: tuple[Map, object, pygame.Surface] | None = None

    def draw(
        self, gui: Gui, rect: Rect, world: Map | None, paint: Callable[[View], None] | None = None, shows: object = None
    ) -> bool:
        """Draw the map, and return whether a cell was clicked.

        `paint` replaces the usual drawing. The picture is cached until the map, the view or `shows` changes.
        """
        painter = gui.painter
        self.cell = None
        painter.box(rect, gui.theme.canvas, gui.theme.border, 8)
        if world is None:
            return False
        area = painter.pixels(rect.inflate(-8, -8))
        clicked = self._pan_and_zoom(gui, rect, self.camera.view(world, area, painter.scale, painter.px(6)))
        view = self.view = self.camera.view(world, area, painter.scale, painter.px(6))
        if gui.hot == "import.preview":
            cell = view.cell_at(*(side * painter.scale for side in gui.input.mouse))
            self.cell = cell if world.contains(cell) else None
        setting = view, gui.theme.name, shows
        if self._kept and self._kept[0] is world and self._kept[1] == setting:
            painter.surface.blit(self._kept[2], area)
        else:
            with painter.clipped(rect.inflate(-8, -8)):
                paint(view) if paint else _draw_map(gui, view, world)
            self._kept = world, setting, painter.surface.subsurface(area).copy()
        if not self.camera.fitted:
            fit = Rect(rect.right - 36, rect.y + 8, 28, 28)
            painter.box(fit, gui.theme.panel, gui.theme.border)
            self.camera.fitted = icon_button(gui, "import.fit", fit, "scan", "Fit the map", size=14)
        return clicked and self.cell is not None

    def _pan_and_zoom(self, gui: Gui, rect: Rect, view: View) -> bool:
        touch = gui.touch("import.preview", rect)
        mouse = gui.input.mouse
        scale = gui.painter.scale
        if steps := gui.wheel("import.preview", rect)[1]:
            self.camera.zoom(view, ZOOM_STEP ** min(max(steps, -8), 8), (mouse[0] * scale, mouse[1] * scale))
        if touch.held and gui.input.pressed:
            self._pressed_at = self._mouse = mouse
        if self._pressed_at and math.dist(self._pressed_at, mouse) > CLICK_REACH:
            self._pressed_at = None
        if touch.held and not self._pressed_at:
            self.camera.pan(view, (mouse[0] - self._mouse[0]) * scale, (mouse[1] - self._mouse[1]) * scale)
            self._mouse = mouse
        return touch.clicked and self._pressed_at is not None


def _draw_map(gui: Gui, view: View, world: Map) -> None:
    scene = Scene(world)
    for agent in world.agents[:MOST_AGENTS]:
        add_ends(scene, agent.start, agent.goal, gui.theme)
    draw_scene(gui.painter.surface, view, scene, gui.theme)
