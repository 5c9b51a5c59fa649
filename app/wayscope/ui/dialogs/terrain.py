"""The dialog for one terrain: its name, cost and symbol."""

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.editor.edits.terrains import can_delete, cost_text, read_terrain, with_terrain, without_terrain
from wayscope.editor.tools.paints import legend_with
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox
from wayscope.ui.widgets.gui import Gui
from wayscope.world.terrain import Terrain

NEW_COST = 3.0
HELP = prose(
    "The symbol stands for it in the map's file. A name with <b>sand</b>, <b>mud</b>, <b>water</b>, <b>road</b>, "
    "<b>forest</b>, <b>lava</b> or <b>ice</b> in it gives that look. Any other looks like its cost, or gets a colour "
    "of its own if that look is taken."
)


class TerrainDialog:
    def __init__(self, state: AppState, terrain: Terrain | None = None) -> None:
        """It edits `terrain`, or adds a new one if that is None."""
        legend, kind = legend_with(state.world.legend, terrain or Terrain("", NEW_COST))
        shown = legend.terrains[kind]  # with a symbol that is free, if it is not yet in the legend
        self.old = shown if terrain else None
        self.is_wall = shown.is_wall
        self.error = ""
        cost = cost_text(NEW_COST if shown.is_wall else shown.cost)
        self.form = Form("terrain", {"name": shown.name, "cost": cost, "symbol": shown.symbol})

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Terrain" if self.old else "New terrain", 380, 4 * 34 + 74)
        column, form = Column(gui, body, 0), self.form
        form.begin(gui, ["name", "symbol"] if self.is_wall else ["name", "cost", "symbol"])
        form.field(gui, "name", column.labelled("Name"))
        if self.is_wall:
            gui.painter.text("Nothing passes it", column.labelled("Cost").midleft, gui.theme.faint)
        else:
            form.field(gui, "cost", column.labelled("Cost"))
        self.is_wall ^= checkbox(gui, "terrain.wall", column.labelled(""), "It is a wall", self.is_wall)
        form.field(gui, "symbol", column.labelled("Symbol"))
        column.y += 4
        column.prose(as_sentence(self.error, "trap") if self.error else HELP, 12 if self.error else 11)
        buttons = [("delete", "Delete")] if self.old and can_delete(state.world, self.old) else []
        chosen = dialog_buttons(gui, body, [*buttons, ("cancel", "Cancel"), ("done", "Apply" if self.old else "Add")])
        try:
            self._act(state, chosen)
        except WayscopeError as error:
            self.error = str(error)

    def _act(self, state: AppState, chosen: str) -> None:
        if chosen == "delete" and self.old:
            state.document.amend("deleting a terrain", without_terrain(state.world, self.old))
            state.tools.forget_terrain(self.old)
        elif chosen == "done":
            texts = self.form.texts
            new = read_terrain(texts["name"], "wall" if self.is_wall else texts["cost"], texts["symbol"])
            label = "the change of a terrain" if self.old else "adding a terrain"
            state.document.amend(label, with_terrain(state.world, self.old, new))
            state.choose_paint(new)
        if chosen:
            state.dialog = None
