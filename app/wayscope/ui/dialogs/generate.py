"""The dialog that replaces the map with a generated one, and shows it first."""

import contextlib
import secrets
from typing import NamedTuple

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.limits import check_map_size
from wayscope.base.prose import prose
from wayscope.draw.map.layers import draw_scene
from wayscope.draw.map.scene import Scene
from wayscope.draw.map.view import Camera
from wayscope.draw.scenes.search import add_ends
from wayscope.editor.background import BackgroundValue, DaemonExecutor, Progress
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, icon_button, segmented, slider
from wayscope.ui.widgets.gui import Gui
from wayscope.world.generators import GENERATORS
from wayscope.world.generators.generator import Generator
from wayscope.world.grid import Grid
from wayscope.world.map import Map

FORM_WIDTH = 270
MOST_CELLS_IN_A_FRAME = 1500  # a frame waits for a map this small
POLL_SECONDS = 0.05
KINDS = [Segment(one.name, one.title, tip=one.summary) for one in GENERATORS]
HELP = prose("It replaces the cells, terrains, traps, resources and agents, and keeps the grid. Undo brings them back.")


class GenerateRequest(NamedTuple):
    generator: Generator
    width: int
    height: int
    grid: Grid
    density: float | None
    seed: int

    def generate(self, _: Progress) -> Map:
        return self.generator.generate(self.width, self.height, self.grid, self.density, self.seed)


class GenerateMapDialog:
    def __init__(self, state: AppState) -> None:
        size = {"width": str(state.world.width), "height": str(state.world.height)}
        self.form = Form("generator", {**size, "seed": str(state.settings.search.seed), "density": ""})
        last = state.last_generated
        self._choose(GENERATORS[last.get("kind", "rooms")])
        self.form.texts |= {name: last[name] for name in ("seed", "density") if name in last}
        self.background: BackgroundValue[Map] = BackgroundValue(DaemonExecutor())
        self._shown: Map | None = None
        self._is_confirmed = False

    def draw(self, gui: Gui, state: AppState) -> None:
        body = dialog_card(gui, "Generate a map", 760, 380)
        if kind := segmented(gui, "generator.kind", Rect(body.topleft, (body.width, 30)), KINDS, self.generator.name):
            self._choose(GENERATORS[kind])
        column = Column(gui, Rect(body.x, body.y + 44, FORM_WIDTH, body.height - 44), 0)
        self._fields(gui, column)
        try:
            is_ready, error = self._poll(gui, self._read(state.world.geometry)), ""
        except WayscopeError as refusal:
            is_ready = False
            error = str(refusal)
            self._is_confirmed = False
        column.prose(as_sentence(error, "trap") if error else HELP, 12 if error else 11)
        left = column.rect.right + 20
        self._preview(gui, Rect(left, column.rect.y, body.right - left, column.rect.height), not (is_ready or error))
        label = "Generating…" if self._is_confirmed else "Generate"
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("generate", label)])
        self._is_confirmed |= chosen == "generate" and not error
        if chosen == "cancel":
            state.dialog = None
        elif self._is_confirmed and is_ready and self._shown:
            state.document.amend("generating a map", self._shown.changed(name=state.world.name))
            state.dialog = None
            state.selection.select_cell(None)
            state.viewport.fit()
            state.selection.clear_area()
            state.last_generated = {**self.form.texts, "kind": self.generator.name}

    def _choose(self, generator: Generator) -> None:
        self.generator = generator
        self.form.texts["density"] = f"{generator.density.default:g}" if generator.density else ""

    def _fields(self, gui: Gui, column: Column) -> None:
        form, density = self.form, self.generator.density
        form.begin(gui, [name for name in form.texts if density or name != "density"])
        column.prose(as_sentence(f"{self.generator.summary}."), 12, 2, 10)
        form.field(gui, "width", column.labelled("Width"))
        form.field(gui, "height", column.labelled("Height"))
        row = column.labelled("Seed")
        if icon_button(gui, "generator.another", Rect(row.right - 28, row.y, 28, 28), "dices", "Another seed"):
            form.texts["seed"] = str(secrets.randbelow(1_000_000))
        form.field(gui, "seed", Rect(row.topleft, (row.width - 34, row.height)))
        if density:
            row, share = column.labelled("Density"), density.default
            form.field(gui, "density", Rect(row.topleft, (56, row.height)))
            with contextlib.suppress(WayscopeError):
                share = self.generator.read_density(form.texts["density"]) or 0.0
            track = Rect(row.x + 72, row.y, row.width - 80, row.height)
            if (slid := slider(gui, "generator.slider", track, share / density.most)) is not None:
                form.texts["density"] = f"{round(slid * density.most, 2):g}"
            column.prose(as_sentence(f"Density is {density.meaning}."), 11, 2)

    def _read(self, grid: Grid) -> GenerateRequest:
        (width, height), seed = self.form.size(), self.form.seed()
        check_map_size(width, height)
        density = self.generator.read_density(self.form.texts["density"] if self.generator.density else None)
        return GenerateRequest(self.generator, width, height, grid, density, seed)

    def _poll(self, gui: Gui, request: GenerateRequest) -> bool:
        """Whether the preview shows the map that was requested. Raises the generator's error, if it gave one."""
        background = self.background
        was_idle = not background.busy
        background.request(request.generate, request)
        if was_idle and request.width * request.height <= MOST_CELLS_IN_A_FRAME:
            background.wait()
        self._shown = background.poll() or self._shown
        if background.busy:
            gui.wake_in(POLL_SECONDS)
        elif background.error:
            raise background.error.with_traceback(None)
        return not background.busy

    def _preview(self, gui: Gui, rect: Rect, is_waiting: bool) -> None:
        painter, theme = gui.painter, gui.theme
        gui.touch("generator.preview", rect)
        painter.box(rect, theme.canvas, theme.border, 8)
        if world := self._shown:
            scene = Scene(world)
            for agent in world.agents:
                add_ends(scene, agent.start, agent.goal, theme)
            view = Camera().view(world, painter.pixels(rect.inflate(-8, -8)), painter.scale, painter.px(8))
            draw_scene(painter.surface, view, scene, theme)
        if is_waiting:
            note = Rect(0, 0, 110, 30).move_to(center=rect.center)
            painter.box(note, theme.panel, theme.border, 15)
            painter.text("Generating…", note.center, theme.muted, align="centre")
