"""The dialog for a new map: its name, size and grid."""

from collections.abc import Callable

import numpy as np

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import check_map_size
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.world.graphs.graph import GraphBuilder
from wayscope.world.grid import Grid
from wayscope.world.ground import Ground
from wayscope.world.map import Map

GRID_SEGMENTS = (
    Segment("square", "Square", "grid-2x2", "A square grid"),
    Segment("iso", "Iso", "box", "An isometric grid, in 2.5D"),
    Segment("hex", "Hex", "hexagon", "A grid of hexagons"),
)


KINDS = *GRID_SEGMENTS, Segment("graph", "Graph", "waypoints", "Named nodes, and edges between them")


class NewMapDialog:
    def __init__(self, grid: str, create: Callable[[Map], None]) -> None:
        self.grid, self.create = grid, create
        self.form = Form("new", {"name": "", "width": "26", "height": "18"})
        self.error = ""

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "New map", 420, 4 * 34 + 36 * bool(self.error))
        column = Column(gui, body, 0)
        self.grid = segmented(gui, "new.grid", column.labelled("Kind"), KINDS, self.grid) or self.grid
        names = ["name"] if self.grid == "graph" else list(self.form.texts)
        self.form.begin(gui, names)
        for name in names:
            self.form.field(gui, name, column.labelled(name.capitalize()))
        column.prose(as_sentence(self.error, "trap"), 12)
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("create", "Create")])
        if chosen == "cancel":
            state.dialog = None
        elif chosen:
            try:
                self.create(self._blank_map())
            except WayscopeError as error:
                self.error = str(error)

    def _blank_map(self) -> Map:
        name = self.form.texts["name"].strip()
        if self.grid == "graph":
            return GraphBuilder().built(name=name)
        width, height = self.form.size()
        check_map_size(width, height)
        return Map(Ground(np.zeros((height, width), np.uint8), geometry=Grid().changed(self.grid)), name=name)
