"""The dialog for a new map: its name, size and grid."""

from collections.abc import Callable

import numpy as np

from wayscope.base.errors import WayscopeError, quoted
from wayscope.base.limits import check_map_size
from wayscope.base.parameters import as_number
from wayscope.ui.desk import Desk
from wayscope.ui.dialogs.frame import as_sentence, dialog_buttons, dialog_card
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui
from wayscope.world.grid import Grid
from wayscope.world.map import Map

GRID_SEGMENTS = (
    Segment("square", "Square", "grid-2x2", "A square grid"),
    Segment("iso", "Iso", "box", "An isometric grid, in 2.5D"),
    Segment("hex", "Hex", "hexagon", "A grid of hexagons"),
)


class NewMapDialog:
    def __init__(self, grid: str, create: Callable[[Map], None]) -> None:
        self.grid, self.create = grid, create
        self.texts = {"name": "", "width": "26", "height": "18"}
        self.error = ""
        self._is_new = True

    def draw(self, gui: Gui, desk: Desk) -> None:
        body = dialog_card(gui, "New map", 340, 4 * 34 + 36 * bool(self.error))
        column, names = Column(gui, body, 0), list(self.texts)
        if self._is_new or gui.input.chord in ("Tab", "Shift+Tab"):
            place = names.index(gui.focus[4:]) if gui.focus[4:] in names else -1
            name = names[(place + (-1 if gui.input.shift else 1)) % len(names)]
            focus_on(gui, f"new.{name}", self.texts[name])
            self._is_new = False
        for name, text in self.texts.items():
            if (typed := text_field(gui, f"new.{name}", column.labelled(name.capitalize()), text, True)) is not None:
                self.texts[name] = typed
        self.grid = segmented(gui, "new.grid", column.labelled("Grid"), GRID_SEGMENTS, self.grid) or self.grid
        column.prose(as_sentence(self.error, "trap"), 12)
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("create", "Create")])
        if chosen == "cancel":
            desk.dialog = None
        elif chosen:
            try:
                self.create(self._blank_map())
            except WayscopeError as error:
                self.error = str(error)

    def _blank_map(self) -> Map:
        width, height = read_side("width", self.texts["width"]), read_side("height", self.texts["height"])
        check_map_size(width, height)
        return Map(
            np.zeros((height, width), np.uint8), geometry=Grid().changed(self.grid), name=self.texts["name"].strip()
        )


def read_side(name: str, text: str) -> int:
    side = as_number(text)
    if not (side >= 1 and side.is_integer()):
        raise WayscopeError(f"the {name} must be a whole number of cells, not {quoted(text)}")
    return int(side)
