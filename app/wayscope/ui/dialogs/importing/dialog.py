"""The dialog that previews a file of another format, with the import options that the format has."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import counted, prose
from wayscope.draw.export.animation import describe_map
from wayscope.editor.background import BackgroundValue
from wayscope.editor.files.import_draft import Draft, ImportPreview, draft_of, survey_of
from wayscope.formats.format import Format
from wayscope.formats.legend.applying import AmbiguousError, LegendError
from wayscope.formats.legend.given import read_legend
from wayscope.formats.loading import Keywords, Opened, only_said
from wayscope.formats.parsing.options import THRESHOLD
from wayscope.formats.parsing.source import Source
from wayscope.ui.dialogs.frame import as_sentence, dialog_buttons, dialog_card
from wayscope.ui.dialogs.importing.legend import LegendChoices
from wayscope.ui.dialogs.importing.movement import MovementChoices
from wayscope.ui.dialogs.importing.preview import Preview
from wayscope.ui.dialogs.importing.tiles import TileChoices
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import slider, stepper
from wayscope.ui.widgets.gui import Gui, Item
from wayscope.ui.widgets.popups import dropdown

SIDE_WIDTH, POLL_SECONDS = 300, 0.02
FEW_VALUES = 8
MOST_PIXELS = 256  # along the side of a cell


class ImportDialog:
    """When the user confirms, `prepare` runs in the background and its result is passed to `accept`."""

    def __init__(
        self,
        path: Path,
        entry: Format,
        keywords: Keywords,
        prepare: Callable[[Opened], Opened],
        accept: Callable[[Opened], None],
        at_once: bool = False,
        sets_movement: bool = True,
    ) -> None:
        """With `at_once` the dialog is seen only if reading is slow, or fails."""
        self.path = path
        self.format = entry
        self.prepare = prepare
        self.accept = accept
        self.keywords = only_said(keywords)
        if "threshold" in entry.options:
            self.keywords.setdefault("threshold", THRESHOLD.default)
        self.background: BackgroundValue[ImportPreview | Draft | Opened] = BackgroundValue()
        self.preview = Preview()
        self.draft: Draft | None = None
        self.tiles: TileChoices | None = None
        self.error = ""
        self.values: LegendChoices | None = None
        if "legend" in entry.options:
            self.values = LegendChoices(read_legend(self.keywords.pop("legend", None), self.keywords.pop("wall", None)))
        self.movement = MovementChoices(self.keywords) if sets_movement else None
        self.levels: BackgroundValue[list[str]] = BackgroundValue()
        if names_in := entry.levels:
            self.levels.submit(lambda _: names_in(Source.from_file(path)))
        self._ambiguity = ""
        self._is_confirmed = self._is_hidden = self._at_once = at_once
        if "walls" in entry.options:
            self.background.submit(lambda _: survey_of(path))

    @property
    def notes(self) -> list[str]:
        guesses = self.tiles.notes if self.tiles else []
        return [*guesses, *(self.draft.opened.notes if self.draft else ())]

    @property
    def _wanted(self) -> Keywords:
        keywords = self.keywords | (self.movement.given if self.movement else {})
        if self.tiles:
            return keywords | self.tiles.rules
        return keywords | {"legend": self.values.given} if self.values and self.values.given else keywords

    def draw(self, gui: Gui, state: AppState) -> None:
        if opened := self._collect():
            self._finish(state, opened)
            gui.wake_in(0)
            return
        self._is_hidden &= not (self.background.is_slow or self.error)
        if self._is_hidden:
            gui.cover("dialog", gui.painter.bounds)
        else:
            self._draw_card(gui, state)
        self._request()
        self.levels.poll()  # if it fails, so does the reading
        if self.background.busy or self.levels.busy:
            gui.wake_in(POLL_SECONDS)

    def _collect(self) -> Opened | None:
        try:
            result = self.background.collect()
        except WayscopeError as error:
            self._take_error(error)
            return None
        if isinstance(result, ImportPreview):
            self.tiles = TileChoices(result, *result.choices(self.keywords))
        elif isinstance(result, Draft):
            self.draft = result
            self.error = ""
            if self.values:
                self.values.legend = result.opened.legend
            if self.movement:
                self.movement.grid = result.opened.world.geometry
        return result if isinstance(result, Opened) else None

    def _take_error(self, error: WayscopeError) -> None:
        self.error = str(error)
        self.draft = None
        self._is_confirmed = False
        self._is_hidden = False
        if not (self.values and isinstance(error, LegendError)):
            return
        self.values.legend = error.legend
        fault = error.fault.removeprefix(str(self.path)).lstrip(":, ")  # the title names the file
        self.error = f"{fault}. Choose the meanings below."
        if isinstance(error, AmbiguousError):  # the first reading is previewed while the dialog asks
            self.values.readings = error.readings
            self.values.given = error.readings[0]
            self._ambiguity = f"{fault}."
            self.error = ""

    def _request(self) -> None:
        if "walls" in self.format.options and not self.tiles:
            return
        wanted, survey = self._wanted, self.tiles.survey if self.tiles else None
        if not self.background.is_for(wanted):
            self.background.request(lambda _: draft_of(self.path, wanted, survey), wanted)
        elif self._is_confirmed and not self.background.busy and (draft := self.draft):
            unseen = self.notes if self._at_once else draft.opened.notes  # these go in the notice
            self.background.submit(lambda _: self.prepare(replace(draft.opened, notes=tuple(unseen))))

    def _finish(self, state: AppState, opened: Opened) -> None:
        state.dialog = None
        self._is_confirmed = False
        self.accept(opened)

    def _draw_card(self, gui: Gui, state: AppState) -> None:
        painter, bounds = gui.painter, gui.painter.bounds
        size = min(bounds.width - 72, 1280), min(bounds.height - 148, 760)
        body = dialog_card(gui, f"Import {self.path.name}", *size)
        painter.text(
            self.format.title[0].upper() + self.format.title[1:],
            (body.right, body.y - 24),
            gui.theme.faint,
            align="right",
        )
        side = Rect(body.right - SIDE_WIDTH + 12, body.y, SIDE_WIDTH, body.height)
        stage = Rect(body.x, body.y, side.x - body.x - 4, body.height)
        world = self.draft.opened.world if self.draft else None
        if self.tiles:
            self.tiles.draw_stage(gui, stage, self.preview, world)
        else:
            self.preview.draw(gui, stage, world)
        if self.background.is_slow or not (world or self.error):
            note = Rect(0, 0, 110, 30).move_to(center=stage.center)
            painter.box(note, gui.theme.panel, gui.theme.border, 15)
            painter.text("Reading…", note.center, gui.theme.muted, align="centre")
        with scrolling(gui, "import.side", side, 12) as column:
            self._draw_side(gui, column)
        if self.draft and world:
            facts = f"{describe_map(world)} · {counted(self.draft.wall_count, 'wall')}"
            painter.text(facts, (body.x, body.bottom + 31), gui.theme.muted, room=body.width - 220)
        is_mistyped = self.values is not None and bool(self.values.remark)
        can_import = (not self.error or self.background.busy) and not is_mistyped
        if not can_import:
            gui.take("Enter")  # or it would press Cancel, and close the error unread
        buttons = [("cancel", "Cancel"), ("import", "Importing…" if self._is_confirmed else "Import")]
        chosen = dialog_buttons(gui, body, buttons if can_import else buttons[:1]) if not gui.menu else ""
        self._is_confirmed |= chosen == "import"
        if chosen == "cancel":
            self.background.clear()
            state.dialog = None

    def _draw_side(self, gui: Gui, column: Column) -> None:
        if self.error:
            column.prose(as_sentence(self.error[:600], "trap"), 12)
        if self._ambiguity:
            column.prose(as_sentence(self._ambiguity), 12)
        # The notes change with each choice, so they go last, where they move no control. A long list would bury them.
        has_notes_last = bool(self.values and self.values.legend and len(self.values.legend.tally) <= FEW_VALUES)
        if not has_notes_last:
            self._draw_notes(column)
        self._draw_choices(gui, column)
        if has_notes_last:
            column.divider()
            self._draw_notes(column)

    def _draw_notes(self, column: Column) -> None:
        for note in self.notes:
            column.prose(as_sentence(note[:400]), 12)

    def _draw_choices(self, gui: Gui, column: Column) -> None:
        if len(names := self.levels.value or []) > 1:
            shown = self.keywords.get("level", names[0])
            items = [Item(name, partial(self._set, "level", name), name, checked=name == shown) for name in names]
            dropdown(gui, "import.level", column.labelled("Level"), shown, lambda: items)
        if self.movement:
            self.movement.draw(gui, column, has_own_grid="walls" in self.format.options)
        if "cell" in self.format.options:
            side = int(self.keywords.get("cell", 1))
            column.heading("Cells")
            tip = "The pixels along the side of a cell"
            if (chosen := stepper(gui, "import.cell", column.labelled("Pixels"), side, 1, MOST_PIXELS, tip)) != side:
                self._set("cell", chosen)
        if "threshold" in self.format.options:
            level = float(self.keywords["threshold"])
            column.heading("Threshold", f"{level:g}")
            if (slid := slider(gui, "import.threshold", column.take(24, 6).inflate(-16, 0), level)) is not None:
                level = round(slid, 2)
            level += 0.01 * (gui.take("Right") - gui.take("Left"))
            if level != self.keywords["threshold"]:
                self._set("threshold", min(max(round(level, 2), 0), 1))
            column.prose(prose(f"{THRESHOLD.summary}: 0 is black and 1 is white. Left and Right step it."), 11)
        if self.tiles:
            self.tiles.draw_rules(gui, column)
        if self.values:
            self.values.draw(gui, column)

    def _set(self, key: str, value: object) -> None:
        self.keywords = self.keywords | {key: value}
