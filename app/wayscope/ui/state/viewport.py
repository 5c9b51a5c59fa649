"""How the map is shown: the part of it that is in view, and the layers that are drawn."""

import numpy as np

from wayscope.draw.map.area_outline import Outline
from wayscope.draw.map.ground import PLAIN, WALL, styles_of
from wayscope.draw.map.heatmap import NO_HEAT, RISK, WEIGHT, Heat, HeatmapCache
from wayscope.draw.map.projection import Projection
from wayscope.draw.map.relief import FENCES, HEIGHTS, ONE_WAY, PORTALS
from wayscope.draw.map.view import Camera, View
from wayscope.draw.primitives.shapes import Point
from wayscope.editor.edits.resource_edits import ChargePaint
from wayscope.editor.tools.area import Area
from wayscope.editor.tools.paints import Paint
from wayscope.world.map import Map

MAP_LAYERS = ("walls", "terrain", "traps", "resources", HEIGHTS, FENCES, ONE_WAY, PORTALS, "agents")
ARTWORK = "Tiled artwork"  # one more layer, for a map that came from Tiled
ZOOM_STEP = 2 ** (1 / 8)  # zoom is in whole steps, so that zooming back finds its sprites cached


class Viewport:
    """The camera that all workspaces share."""

    def __init__(self) -> None:
        self.camera = Camera()
        self.view: View | None = None  # of the map as last drawn
        self._drawn: Projection | None = None
        self._outline: Outline | None = None

    def fit(self) -> None:
        """Show the whole map."""
        self.camera.fitted = True

    def zoom_by(self, steps: int, pixel: Point | None = None) -> None:
        if self.view and steps:
            self.camera.zoom(self.view, ZOOM_STEP**steps, pixel)

    def look_at(self, target: Point, size: float) -> None:
        """Centre an axial point, with cells `size` across."""
        self.camera.fitted = False
        self.camera.size = size
        self.camera.target = target

    def move_origin(self, dq: float, dr: float) -> None:
        """Stay on the same ground when the map's corner moves by this axial offset."""
        q, r = self.camera.target
        self.camera.target = q - dq, r - dr

    def note_drawn(self, now: Projection) -> Projection | None:
        """Record the projection being drawn. If it is a small zoom away from the last one, return that one."""
        before = self._drawn
        self._drawn = now
        is_small_zoom = before and before != now and before.kind == now.kind and 0.75 < before.size / now.size < 1.33
        return before if is_small_zoom else None

    def outline_of(self, area: Area) -> Outline:
        if self._outline is None or self._outline.mask is not area.mask:
            self._outline = Outline(area.mask)
        return self._outline


class MapLayers:
    """Which of the map's own layers are hidden, and what the heat map shows."""

    def __init__(self) -> None:
        self.hidden: set[str] = set()
        self.heat_layer = WEIGHT
        self._last_drawn: Map | None = None  # kept while a layer is hidden, to notice a change to it
        self._heatmaps = HeatmapCache()

    def toggle(self, layer: str, world: Map) -> None:
        self.hidden ^= {layer}
        self._last_drawn = world if self.hidden else None

    def reveal_changes(self, world: Map) -> list[str]:
        """Show again the hidden layers that have been edited since the last call, and return their names."""
        changed: set[str] = set()
        if self.hidden and self._last_drawn and self._last_drawn is not world:
            changed = _changed_layers(self._last_drawn, world) & self.hidden
        self.hidden -= changed
        self._last_drawn = world if self.hidden else None
        return [layer for layer in MAP_LAYERS if layer in changed]

    def show_heat(self, layer: str) -> None:
        self.heat_layer = layer

    def show_heat_of(self, paint: Paint) -> None:
        """Show the resource that is about to be painted, unless risk is being shown."""
        if isinstance(paint, ChargePaint) and self.heat_layer != RISK:
            self.heat_layer = paint.resource

    def heat(self, world: Map, tick: int) -> Heat | None:
        return self._heatmaps.heat(world.resources, self.heat_layer, tick)

    def follow(self, world: Map) -> None:
        """Go back to the usual heat map if the chosen resource has been deleted or renamed."""
        if self.heat_layer not in (WEIGHT, RISK, NO_HEAT, *(one.name for one in world.resources)):
            self.heat_layer = WEIGHT


def _changed_layers(before: Map, after: Map) -> set[str]:
    if before.kinds.shape != after.kinds.shape or before.network is not after.network:
        return set(MAP_LAYERS)
    cells = np.flatnonzero(before.kinds != after.kinds) if before.kinds is not after.kinds else np.empty(0, np.int64)
    if before.legend is not after.legend:  # a cell may then look different and still be of the same kind
        cells = np.flatnonzero(styles_of(before)[:] != styles_of(after)[:])
    styles = {style for world in (before, after) for style in np.unique(styles_of(world).take(cells)).tolist()}
    changes = {
        "walls": WALL in styles,
        "terrain": bool(styles - {WALL, PLAIN}),
        "traps": before.traps is not after.traps and before.traps != after.traps,
        "resources": before.resources != after.resources,
        HEIGHTS: not np.array_equal(before.level.heights, after.level.heights),
        FENCES: before.level.fences != after.level.fences,
        ONE_WAY: before.level.one_way != after.level.one_way,
        PORTALS: before.level.portals != after.level.portals,
        "agents": [(one.start, one.goals) for one in before.agents] != [(one.start, one.goals) for one in after.agents],
    }
    return {layer for layer, has_changed in changes.items() if has_changed}
