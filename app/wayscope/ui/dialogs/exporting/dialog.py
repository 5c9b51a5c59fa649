"""The dialog that exports the view as a picture or the map in another format, and says what that leaves out."""

import io
from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError, listed
from wayscope.base.files import write_atomically
from wayscope.base.prose import Span, prose
from wayscope.draw.export.animation import Staging
from wayscope.draw.primitives.theme import mix
from wayscope.draw.scenes.race_panes import card_round
from wayscope.editor.background import BackgroundValue, Progress
from wayscope.formats.format import Format
from wayscope.formats.picture import PICTURE
from wayscope.formats.registry import FORMATS
from wayscope.formats.tiled.entry import TILED
from wayscope.ui.actions.file import folder_of, stem_of
from wayscope.ui.dialogs.exporting.exporter import Exporter
from wayscope.ui.dialogs.exporting.pages import PagePanel
from wayscope.ui.dialogs.exporting.pictures import PicturePanel, PictureProgress
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.frame import as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.viewport import ARTWORK
from wayscope.ui.widgets.column import Column, scrolling
from wayscope.ui.widgets.controls import Segment, segmented
from wayscope.ui.widgets.gui import Gui

LIST_WIDTH, ROW, POLL_SECONDS = 230, 30, 0.03
HEADING, BODY_HEIGHT = 26, 484
STILL = Format(name="still", title="picture", summary="This moment, at any size", extensions=(), writes=(".png",))
ANIMATION = Format(name="animation", title="animation", summary="All of it, in a loop", extensions=(), writes=(".gif",))
PAGE = Format(
    name="page",
    title="page to take home",
    summary="One file that steps through it in any browser, with no network",
    extensions=(),
    writes=(".html",),
)
VECTOR = Format(
    name="vector", title="vector picture", summary="This moment, as a figure for print", extensions=(), writes=(".svg",)
)
VIEW = Format(
    name="view",
    title="screenshot of the view",
    summary="The map as the window shows it now, with all that is on it",
    extensions=(),
    writes=(".png",),
)
MAP_FORMATS = tuple(entry for entry in FORMATS if entry.write)
COPY = "A copy of {name}, with your changes in the layers that its walls come from. The source stays as it is."


def ask_how_to_export(state: AppState) -> None:
    state.document.commit()
    state.workspace.playhead.playing = False
    state.dialog = ExportDialog(state)
    state.notices.clear()


class ExportDialog:
    def __init__(self, state: AppState) -> None:
        self.exporter = Exporter(state.document, state.budget, state.seed)
        self.background: BackgroundValue[tuple[str, ...]] = BackgroundValue()  # its value is what the export leaves out
        self.left_out: tuple[str, ...] | None = None
        self.error = ""
        self._view = pygame.Surface((1, 1))
        self._writing: tuple[Path, FileDialog] | None = None
        self._is_confirmed = False
        staging = Staging(
            state.workspace.shown, frozenset(state.layers.hidden), ARTWORK not in state.layers.hidden, state.heat
        )
        export_subject = state.workspace.export_subject(state, staging)
        pictures = (STILL, ANIMATION, PAGE, VECTOR) if export_subject.animation.length else (STILL, VECTOR)
        self.panels: dict[Format, PicturePanel | PagePanel] = {
            entry: (PagePanel if entry in (PAGE, VECTOR) else PicturePanel)(
                state, export_subject, entry in (ANIMATION, PAGE)
            )
            for entry in pictures
        }
        self._handouts = {handout.format: handout.write for handout in export_subject.handouts}
        self._subject = export_subject.animation.subject
        as_files = tuple(entry for entry in MAP_FORMATS if entry.takes(state.world))
        self._groups = {f"This {self._subject}": (*pictures, VIEW, *self._handouts), "The map as a file": as_files}
        self._choose(TILED if state.world.origin else STILL)

    def draw(self, gui: Gui, state: AppState) -> None:
        if self.format is VIEW:  # the map has just been drawn, and is not dimmed yet
            self._view = gui.painter.surface.subsurface(_shown_area(gui)).copy()
        body = dialog_card(gui, "Export", 700, BODY_HEIGHT)
        self._draw_list(gui, Rect(body.topleft, (LIST_WIDTH, body.height)))
        details = Rect(body.x + LIST_WIDTH + 12, body.y, body.width - LIST_WIDTH, body.height)
        with scrolling(gui, "export.details", details, 12) as column:
            self._draw_details(gui, column)
        buttons = [("cancel", "Cancel"), ("export", "Wait…" if self._is_confirmed else "Export…")]
        if self._writing:
            done = self.background.progress.done
            gui.painter.text(
                "Writing…" + (f" {done:,}" if done else ""), (body.x + 10, body.bottom + 31), gui.theme.muted
            )
            buttons = buttons[:1] if self.format in self._handouts else []  # only those can be cancelled
        chosen = dialog_buttons(gui, body, buttons[: 1 if self.error else 2])
        is_mistyped = self.format in self.panels and bool(self.panels[self.format].error)
        self._is_confirmed |= chosen == "export" and not is_mistyped
        if chosen == "cancel":
            self.background.clear()
            state.dialog = None
        else:
            self._poll(gui, state)

    def _choose(self, entry: Format, suffix: str = "") -> None:
        origin = self.exporter.world.origin
        usual = origin.file.suffix if origin and origin.file.suffix in entry.writes else entry.writes[0]
        self.format = entry
        self.suffix = suffix or usual
        self.left_out = None if entry in MAP_FORMATS else ()
        self.error = ""
        self._is_confirmed = False
        self.background.clear()
        if entry in MAP_FORMATS:
            self.background.submit(partial(self.exporter.dry_run, entry, self.suffix))

    def _poll(self, gui: Gui, state: AppState) -> None:
        if self.background.busy:
            gui.wake_in(POLL_SECONDS)
        try:
            left_out = self.background.collect()
        except WayscopeError as error:
            if self._writing:
                state.dialog = self._writing[1]
                self._writing[1].error = str(error)
            else:
                self.error = str(error)
                self._is_confirmed = False
            return
        if self._writing and left_out is not None:
            rest = Span(f" It leaves out {listed(left_out, 'and')}." if left_out else "")
            if self.format in self._handouts:
                rest = Span("".join(f" Note: {note}." for note in left_out))
            sentence = (*prose("Exported <b>{path}</b>.", path=self._writing[0]), rest)
            state.dialog = None
            state.notices.show(sentence, 8, "check")
        elif left_out is not None:
            self.left_out = left_out
        elif self._is_confirmed and self.left_out is not None:
            self._is_confirmed = False
            self._ask_for_name(state)
            gui.wake_in(0)

    def _ask_for_name(self, state: AppState) -> None:
        def write(path: Path) -> None:
            if panel := self.panels.get(self.format):
                state.dialog = PictureProgress(panel.shoot(path), path, files)
                return
            if self.format is VIEW:
                self.background.submit(partial(_write_view, self._view, path))
            else:
                self.background.submit(partial(self._handouts.get(self.format, self.exporter.write), path))
            state.dialog = self
            self._writing = (path, files)

        folder, stem = folder_of(state.document), stem_of(state.document)
        if self.format in MAP_FORMATS:
            if self.exporter.is_source(folder / f"{stem}{self.suffix}"):
                stem += "-paths"
        else:
            stem += f"-{self._subject if self.format in self.panels else self.format.name}"
        suffixes = self.suffix, *(one for one in self.format.writes if one != self.suffix)
        files = state.dialog = FileDialog(folder, write, f"{stem}{self.suffix}", "file", suffixes)
        files.title = f"Export the {self.format.title}"
        files.check = partial(self.exporter.check, self.format)

    def _draw_list(self, gui: Gui, rect: Rect) -> None:
        chosen = self.format
        offered = [entry for entries in self._groups.values() for entry in entries]
        with scrolling(gui, "export.list", rect, 0) as column:
            for heading, entries in self._groups.items():
                gui.painter.text(heading, column.take(HEADING).move(10, 0).midleft, gui.theme.faint, 11, True)
                for entry in entries:
                    chosen = entry if _row(gui, column.take(ROW - 2, 2), entry, entry is self.format) else chosen
        chosen = offered[(offered.index(chosen) + gui.take("Down") - gui.take("Up")) % len(offered)]
        if chosen is not self.format and not self._writing:
            self._choose(chosen)

    def _draw_details(self, gui: Gui, column: Column) -> None:
        entry, origin = self.format, self.exporter.world.origin
        column.y += 6
        is_copy = entry is TILED and origin and origin.file.exists()
        column.prose(prose(COPY, name=origin.file.name) if is_copy and origin else as_sentence(f"{entry.summary}."))
        if len(entry.writes) > 1:
            rect, segments = column.take(30, 6), [Segment(one, one) for one in entry.writes]
            suffix = segmented(gui, "export.suffix", rect.move_to(width=70 * len(segments)), segments, self.suffix)
            if suffix and not self._writing:
                self._choose(entry, suffix)
        if entry in self.panels:
            self.panels[entry].draw(gui, column)
        elif entry is VIEW:
            room = column.take(column.rect.bottom - column.y - 4)
            place = self._view.get_rect().fit(gui.painter.pixels(room))
            gui.painter.surface.blit(pygame.transform.smoothscale(self._view, place.size), place)
        elif self.error:
            column.prose(as_sentence(self.error[:600], "trap"), 12)
        elif self.left_out is None:
            is_compiling = self.background.awaits_compiler
            column.heading("Compiling, just this once…" if is_compiling else "Working out what it would hold…")
        elif entry in MAP_FORMATS:
            column.heading("It would leave out" if self.left_out else "It holds all of this map")
            for part in self.left_out:
                column.prose(as_sentence(f"·  {part}"), 12, gap=2)


def _row(gui: Gui, row: Rect, entry: Format, is_chosen: bool) -> bool:
    touch, theme = gui.touch(f"export.{entry.name}", row), gui.theme
    title = "picture, a pixel a cell" if entry is PICTURE else entry.title
    gui.painter.box(row, mix(theme.panel, theme.accent, 0.25) if is_chosen else theme.hover if touch.hovered else None)
    gui.painter.text(title[0].upper() + title[1:], (row.x + 10, row.centery), room=170)
    gui.painter.text(entry.writes[0], (row.right - 10, row.centery), theme.faint, 11, align="right")
    return touch.pressed


def _shown_area(gui: Gui) -> Rect:
    """The map, or all the panes of a race, in pixels."""
    cards = [card_round(rect) for id, rect in gui.wheel_areas.items() if id.startswith("pane.")]
    first, *others = cards or [gui.wheel_areas.get("map", gui.painter.bounds)]
    return gui.painter.pixels(first.unionall(others)).clip(gui.painter.surface.get_rect())


def _write_view(view: pygame.Surface, path: Path, _: Progress) -> tuple[str, ...]:
    file = io.BytesIO()
    pygame.image.save(view, file, "png")
    write_atomically(path, file.getvalue())
    return ()
