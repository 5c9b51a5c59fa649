"""The camera of a presented search: near enough for an audience to read the cells, and following the current one."""

import math

from wayscope.draw.labels import FONT_SIZES, G_AND_H_SHARE, SMALLEST_DETAIL
from wayscope.draw.view import Camera, View
from wayscope.ui.desk import Desk
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell

LEGIBLE_PIXELS = 16
EDGE_CELLS = 1.5  # so that the current cell's neighbours are in view too


class CloseUp:
    def __init__(self) -> None:
        self._zoomed: tuple[Camera, float] | None = None  # each map has a camera of its own
        self._followed: tuple[Cell, object] | None = None  # and the area in which it was shown

    def follow(self, gui: Gui, desk: Desk, view: View, current: Cell | None) -> None:
        """It zooms only at first, and pans only when the search moves on, so the lecturer can still look around."""
        camera, world, scale = desk.camera, desk.world, gui.painter.scale
        if not desk.presenting:
            self._zoomed = None
        if not desk.presenting or desk.dialog or gui.input.held or desk.agent is None:
            return
        cell = current or desk.agent.start
        is_new = self._zoomed is None or self._zoomed[0] is not camera
        if (is_new or (self._zoomed != (camera, scale) and not camera.fitted)) and camera.size < _legible_size(scale):
            camera.fitted, camera.size, camera.target = False, _legible_size(scale), world.geometry.to_axial(*cell)
            self._followed = None
            gui.wake_in(0)
        elif current is not None and (current, view.area) != self._followed and not camera.fitted:
            _bring_into_view(camera, view, view.centre(cell))
            self._followed = current, view.area
            gui.wake_in(0)
        self._zoomed = camera, scale


def _legible_size(scale: float) -> int:
    font = min(size for size in FONT_SIZES if size * scale >= LEGIBLE_PIXELS)
    return max(math.ceil(font / G_AND_H_SHARE), SMALLEST_DETAIL) + 1  # cells are rounded to whole pixels


def _bring_into_view(camera: Camera, view: View, pixel: tuple[float, float]) -> None:
    wide, high = view.projection.extent
    if not view.rect.inflate(-2 * EDGE_CELLS * wide, -2 * EDGE_CELLS * high).collidepoint(pixel):
        camera.pan(view, view.rect.centerx - pixel[0], view.rect.centery - pixel[1])
