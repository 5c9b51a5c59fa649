"""The dialog that clears the map, or some of its layers."""

from wayscope.base.prose import counted
from wayscope.editor.edits.clearing import LAYERS, cleared, contents
from wayscope.ui.dialogs.frame import as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox
from wayscope.ui.widgets.gui import Gui
from wayscope.world.map import Map

ROW, INDENT = 26, 22


class ClearDialog:
    def __init__(self, world: Map) -> None:
        self.counts = contents(world)
        self.chosen = set(LAYERS) - {"agents"}

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Clear the map", 320, ROW * (len(LAYERS) + 1) + 28)
        column, is_all = Column(gui, body, 0), self.chosen == set(LAYERS)
        if checkbox(gui, "clear.everything", column.take(ROW), "Everything", is_all):
            self.chosen = set() if is_all else set(LAYERS)
        for layer, unit in LAYERS.items():
            row = column.take(ROW).inflate(-INDENT, 0).move(INDENT // 2, 0)
            if checkbox(gui, f"clear.{layer}", row, layer.capitalize(), layer in self.chosen):
                self.chosen ^= {layer}
            gui.painter.text(counted(self.counts[layer], unit), row.midright, gui.theme.faint, 11, align="right")
        column.y += 10
        column.prose(as_sentence("The palette stays as it is." if self.chosen else "Tick what to clear."), 12)
        answer = dialog_buttons(gui, body, [("cancel", "Cancel"), ("clear", "Clear")])
        if answer == "clear" and self.chosen:
            state.document.amend("clearing", cleared(state.world, self.chosen))
            state.dialog = None
        elif answer == "cancel":
            state.dialog = None
