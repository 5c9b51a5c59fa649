"""The part of the import dialog that sets the rules of movement, which few files state."""

from functools import partial

from wayscope.formats.loading import MOVEMENT, Keywords
from wayscope.ui.dialogs.new_map import GRID_SEGMENTS
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown
from wayscope.world.grid import CORNER_WORDS, Grid

MOVES = [Segment("4", "4", tip="Across edges only"), Segment("8", "8", tip="Diagonals too")]


class MovementChoices:
    def __init__(self, keywords: Keywords) -> None:
        """It takes the keywords that are its own out of `keywords`."""
        self.given: Keywords = {key: keywords.pop(key) for key in MOVEMENT if key in keywords}
        self.grid = Grid()  # from the last reading

    def draw(self, gui: Gui, column: Column, has_own_grid: bool) -> None:
        column.heading("Movement")
        kind = self.given.get("grid", self.grid.kind)
        if not has_own_grid and (chosen := segmented(gui, "import.grid", column.labelled("Grid"), GRID_SEGMENTS, kind)):
            self.given = {"grid": chosen}
        if self.grid.kind == "hex":
            column.fact("Moves", "6")
            return
        if moves := segmented(gui, "import.moves", column.labelled("Moves"), MOVES, str(self.grid.moves)):
            self._choose("moves", int(moves))
        if self.grid.moves == 8:
            label = CORNER_WORDS[self.grid.corners].capitalize()
            dropdown(gui, "import.corners", column.labelled("Diagonals"), label, self._corner_items)

    def _corner_items(self) -> list[Item]:
        return [
            Item(words.capitalize(), partial(self._choose, "corners", name), name, checked=name == self.grid.corners)
            for name, words in CORNER_WORDS.items()
        ]

    def _choose(self, key: str, value: object) -> None:
        self.given = self.given | {key: value}
