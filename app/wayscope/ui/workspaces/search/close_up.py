"""The camera during a presentation: close enough for an audience to read the cells, and following the search."""

import math

import numpy as np
from pygame import Rect

from wayscope.draw.map.graph import shows_names
from wayscope.draw.map.labels import FONT_SIZES, G_AND_H_SHARE, SMALLEST_DETAIL
from wayscope.draw.map.view import Camera, View
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Cell

LEGIBLE_PIXELS = 16
EDGE_CELLS = 1.5  # so that the current cell's neighbours are in view too


class CloseUp:
    """Moves the camera in a presentation. Call one of its three methods in each frame."""

    def __init__(self) -> None:
        self._zoomed: tuple[Camera, float] | None = None  # each map has a camera of its own
        self._followed: Cell | None = None
        self._area: Rect | None = None  # in which it was shown
        self._held: tuple[list[Cell], Rect] | None = None
        self._shows_whole_map = False

    def show_whole_map(self, gui: Gui, state: AppState) -> None:
        """Show the whole map, until the lecturer moves it."""
        if state.presenting and not self._shows_whole_map:
            state.viewport.fit()
            gui.wake_in(0)
        self._zoomed = None
        self._held = None
        self._shows_whole_map = state.presenting

    def hold(self, gui: Gui, state: AppState, view: View, cells: list[Cell]) -> None:
        """Zoom toward a legible size, as far as keeps all of `cells` in view."""
        wanted = (cells, view.rect) if state.presenting else None
        if wanted and wanted != self._held and not (state.viewport.camera.fitted and shows_names(view)):
            projection = view.projection
            centres = np.array([view.centre(cell) for cell in cells])
            needed = np.ptp(centres, axis=0) + (1.2 + 2 * EDGE_CELLS) * np.array(projection.extent)
            largest = float((view.rect.size / needed).min()) * projection.size / projection.scale
            middle = view.axial_at(*((centres.min(axis=0) + centres.max(axis=0)) / 2).tolist())
            state.viewport.look_at(middle, min(largest, _legible_size(projection.scale)))
            gui.wake_in(0)
        self._held, self._zoomed = wanted, None
        self._shows_whole_map = False

    def follow(self, gui: Gui, state: AppState, view: View, current: Cell | None) -> None:
        """Follow the current cell. It zooms once and pans only when the cell changes, so one can still look around."""
        camera, world, scale = state.viewport.camera, state.world, gui.painter.scale
        self._shows_whole_map, self._held = False, None
        if not state.presenting:
            self._zoomed = None
        if not state.presenting or state.dialog or gui.input.held or state.agent is None:
            return
        if camera.fitted and shows_names(view):
            return
        cell = current or state.agent.start
        is_new = self._zoomed is None or self._zoomed[0] is not camera
        if (is_new or (self._zoomed != (camera, scale) and not camera.fitted)) and camera.size < _legible_size(scale):
            state.viewport.look_at(world.geometry.to_axial(*cell), _legible_size(scale))
            self._area = None
            gui.wake_in(0)
        elif not camera.fitted and (view.rect != self._area or (current and current != self._followed)):
            if view.rect != self._area or not _is_well_in_view(view, cell):
                _bring_to_middle(camera, view, cell)
            self._followed = cell
            self._area = view.rect
            gui.wake_in(0)
        self._zoomed = camera, scale


def _legible_size(scale: float) -> int:
    font = min(size for size in FONT_SIZES if size * scale >= LEGIBLE_PIXELS)
    return max(math.ceil(font / G_AND_H_SHARE), SMALLEST_DETAIL) + 1  # cells are rounded to whole pixels


def _is_well_in_view(view: View, cell: Cell) -> bool:
    wide, high = view.projection.extent
    return view.rect.inflate(-2 * EDGE_CELLS * wide, -2 * EDGE_CELLS * high).collidepoint(view.centre(cell))


def _bring_to_middle(camera: Camera, view: View, cell: Cell) -> None:
    """Centre `cell`, or come as close as shows no needless space beyond the map's edge."""
    columns = range(view.width) if view.grid.kind == "graph" else (0, view.width - 1)
    corners = view.centres(np.add.outer((0, (view.height - 1) * view.width), columns).ravel())
    shift = []
    for axis in (0, 1):
        low, high = corners[:, axis].min(), corners[:, axis].max()
        reach = min(max(view.rect.size[axis] / 2 - EDGE_CELLS * view.projection.extent[axis], 0), (high - low) / 2)
        shift.append(view.rect.center[axis] - min(max(view.centre(cell)[axis], low + reach), high - reach))
    camera.pan(view, *shift)
