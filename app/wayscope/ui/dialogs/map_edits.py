"""The dialogs that resize and clear the map. Each says first what will be lost."""

from pygame import Rect

from wayscope.base.errors import WayscopeError, listed, some_names
from wayscope.base.prose import Prose, counted
from wayscope.editor.edits.clearing import LAYERS, cleared, contents
from wayscope.editor.edits.resizing import agents_cut_off, anchored_box, grid_within, ground_within, resized
from wayscope.editor.tools.area import Box
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import checkbox, icon_button
from wayscope.ui.widgets.gui import Gui
from wayscope.world.agent import Agent
from wayscope.world.map import Map

WIDTH, BUTTON, LEAST_WORDS_HEIGHT = 360, 30, 68
ANCHORS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)
ARROWS = (
    ("arrow-up-left", "arrow-up", "arrow-up-right"),
    ("arrow-left", "dot", "arrow-right"),
    ("arrow-down-left", "arrow-down", "arrow-down-right"),
)


class ResizeDialog:
    def __init__(self, world: Map) -> None:
        self.form = Form("resize", {"width": str(world.width), "height": str(world.height)})
        self.anchor = 0, 0
        self.box: Box | None = None  # None while the size is refused
        self.forecast: Prose = ()
        self._forecast_for: tuple[object, ...] = ()

    def draw(self, gui: Gui, state: AppState) -> None:
        self._update_forecast(state.world)
        words_height = max(gui.painter.prose_height(self.forecast, WIDTH, 12, 17), LEAST_WORDS_HEIGHT)
        body = dialog_card(gui, "Resize the map", WIDTH, 2 * 34 + 3 * BUTTON + 12 + words_height)
        column = Column(gui, body, 0)
        self.form.rows(column)
        self._anchors(gui, column, state.world)
        column.prose(self.forecast, 12)
        answer = dialog_buttons(gui, body, [("cancel", "Cancel"), ("resize", "Resize")])
        if answer == "resize" and self.box:
            resize_to(state, self.box, "resizing")
            state.dialog = None
        elif answer == "cancel":
            state.dialog = None

    def _anchors(self, gui: Gui, column: Column, world: Map) -> None:
        pad = Rect(column.labelled("Anchor").topleft, (3 * BUTTON, 3 * BUTTON))
        column.y = pad.bottom + 12
        gui.painter.box(pad, gui.theme.control, gui.theme.border, 8)
        for y, row in enumerate(ANCHORS):
            for x, name in enumerate(row):
                rect = Rect(pad.x + x * BUTTON, pad.y + y * BUTTON, BUTTON, BUTTON).inflate(-4, -4)
                id, tip = f"resize.{name.replace(' ', '-')}", f"Keep the map at the {name}"
                if icon_button(gui, id, rect, ARROWS[y][x], tip, chosen=self.anchor == (x, y), size=14):
                    self.anchor = x, y
        if self.box:
            _draw_edges(
                gui, Rect(pad.right + 16, pad.y, column.rect.right - pad.right - 16, pad.height), world, self.box
            )

    def _update_forecast(self, world: Map) -> None:
        if self._forecast_for != (asked := (id(world), *self.form.texts.values(), self.anchor)):
            self._forecast_for = asked
            try:
                self.box = anchored_box(world, *self.form.size(), self.anchor)
                self.forecast = as_sentence(_forecast(world, self.box))
            except WayscopeError as error:
                self.box = None
                self.forecast = as_sentence(str(error), "trap")


def resize_to(state: AppState, box: Box, label: str) -> None:
    old = state.world
    if box != (0, 0, old.width, old.height):
        state.resize(label, resized(old, box), box)
        kept = {agent.name for agent in state.world.agents}
        moved = [agent for agent in agents_cut_off(old, box)[0] if agent.name in kept]
        removed = [agent for agent in old.agents if agent.name not in kept]
        if words := _agent_changes(moved, removed, "was"):
            state.notices.show(as_sentence(" ".join(words)), 8.0)


def _draw_edges(gui: Gui, rect: Rect, world: Map, box: Box) -> None:
    """The map as it is, and its new edges over it."""
    old, new = Rect(0, 0, world.width, world.height), Rect(box)
    both = old.union(new)
    zoom = min(rect.width / both.width, rect.height / both.height)
    for one, fill, border in ((old, gui.theme.hover, None), (new, None, gui.theme.accent_text)):
        corner = rect.x + (one.x - both.x) * zoom, rect.y + (one.y - both.y) * zoom
        gui.painter.box(Rect(corner, (max(one.width * zoom, 3), max(one.height * zoom, 3))), fill, border, 0)


def _forecast(world: Map, box: Box) -> str:
    ground = ground_within(world, Box(*Rect(box).clip(0, 0, world.width, world.height)))
    before, after = contents(world.changed(agents=())), contents(ground)
    columns, rows = world.width - ground.width, world.height - ground.height
    lines = [counted(count, noun) for count, noun in ((columns, "column"), (rows, "row")) if count]
    lost = [
        counted(before[layer] - after[layer], unit) for layer, unit in LAYERS.items() if before[layer] > after[layer]
    ]
    held = f"with {listed(lost, 'and')}" if lost else "all bare ground"
    words = [f"{listed(lines, 'and')} will be cut off, {held}." if lines else "Nothing will be cut off."]
    words += _agent_changes(*agents_cut_off(world, box), "will be")
    if (layout := grid_within(world.geometry, box).layout) != world.layout:
        words.append(f"The layout becomes {layout}, which keeps the map's shape.")
    return " ".join(words)


def _agent_changes(moved: list[Agent], removed: list[Agent], verb: str) -> list[str]:
    """Sentences on the agents that a resize moves or removes. `verb` is "will be" or "was"."""
    words = []
    if moved:
        words.append(f"The start or goal of {some_names([one.name for one in moved], 3)} {verb} moved inside.")
    if removed:
        verb = "were" if verb == "was" and len(removed) > 1 else verb
        words.append(f"{some_names([one.name for one in removed], 3)} {verb} removed, with both ends outside.")
    return words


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
