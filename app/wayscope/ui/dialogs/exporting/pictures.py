"""Exporting a picture or an animation: the settings with their preview, and the progress dialog."""

import time
import weakref
from pathlib import Path

import pygame
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.draw.export.animation import new_picture, scale_for
from wayscope.draw.export.limits import FPS, GIF_SIZE, PNG_SIZE, SECONDS, SIDES, USUAL_FPS, number_within
from wayscope.draw.export.writing import Export, export_gif, export_png
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.frame import Form, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import Column
from wayscope.ui.widgets.controls import Segment, checkbox, segmented
from wayscope.ui.widgets.gui import Gui
from wayscope.ui.workspaces.workspace import ExportSubject

PNG_PRESETS = (800, 500), PNG_SIZE, (1920, 1080), (3840, 2160)
GIF_PRESETS = (640, 400), GIF_SIZE, (1280, 720), (1920, 1080)
LONGEST_PREVIEW_SIDE, PREVIEW_FPS = 2048, 10
FIELD_WIDTH = 60


class PicturePanel:
    def __init__(self, state: AppState, export_subject: ExportSubject, moves: bool) -> None:
        self.animation, self.moment, self.moves, self.theme = (
            export_subject.animation,
            export_subject.moment,
            moves,
            state.look.theme,
        )
        width, height = GIF_SIZE if moves else PNG_SIZE
        timing = (
            {"seconds": str(self.animation.usual_seconds(self.animation.length)), "fps": str(USUAL_FPS)}
            if moves
            else {}
        )
        self.form = Form("picture", {"width": str(width), "height": str(height), **timing})
        self.error = ""
        self._zoomed_view = None if state.viewport.camera.fitted else state.viewport.view
        self._preview: tuple[object, pygame.Surface] | None = None
        self._began: float | None = None
        self._paused_until = 0.0

    def draw(self, gui: Gui, column: Column) -> None:
        self.form.begin(gui, list(self.form.texts))
        self._draw_size(gui, column)
        if self.moves:
            self._draw_pair(gui, column.labelled("Length"), ("seconds", "seconds, at"), ("fps", "frames a second"))
        is_close = self.animation.close_up is not None
        if self._zoomed_view and checkbox(gui, "picture.close", column.take(22, 6), "Zoomed in as now", is_close):
            self.animation.close_up = None if is_close else self._zoomed_view
        try:
            size = self._size()
            moment = self._moment_now(gui)
            self.error = ""
        except WayscopeError as error:
            self.error = str(error)
            column.prose(as_sentence(f"{error}.", "trap"), 12)
        else:
            column.y += 4
            self._draw_preview(gui, column.take(column.rect.bottom - column.y - 2), size, moment)

    def shoot(self, path: Path) -> Export:
        if self.moves:
            return export_gif(self.animation, path, self._size(), self.theme, self.animation.length, *self._timing())
        return export_png(self.animation, path, self._size(), self.theme, self.moment)

    def _size(self) -> tuple[int, int]:
        width, height = (
            number_within(f"the {side}", self.form.texts[side], SIDES, True) for side in ("width", "height")
        )
        return int(width), int(height)

    def _timing(self) -> tuple[float, float]:
        seconds = number_within("the length in seconds", self.form.texts["seconds"], SECONDS)
        return seconds, number_within("the frames a second", self.form.texts["fps"], FPS)

    def _moment_now(self, gui: Gui) -> float:
        if not self.moves:
            return self.moment
        seconds, fps = self._timing()
        self._began = gui.now if self._began is None else self._began
        moments = self.animation.moments(self.animation.length, seconds, max(round(seconds * min(fps, PREVIEW_FPS)), 2))
        gui.wake_in(1 / PREVIEW_FPS)
        return moments[int((gui.now - self._began) / seconds * len(moments)) % len(moments)]

    def _draw_size(self, gui: Gui, column: Column) -> None:
        texts, presets = self.form.texts, GIF_PRESETS if self.moves else PNG_PRESETS
        segments = [Segment(f"{width}x{height}", f"{width} × {height}") for width, height in presets]
        if chosen := segmented(gui, "picture.size", column.take(30, 6), segments, "{width}x{height}".format(**texts)):
            texts["width"], texts["height"] = chosen.split("x")
            gui.focus = ""
        self._draw_pair(gui, column.labelled("Size"), ("width", "by"), ("height", "pixels"))

    def _draw_pair(self, gui: Gui, row: Rect, *fields: tuple[str, str]) -> None:
        """Each field is followed by its words."""
        for name, words in fields:
            self.form.field(gui, name, Rect(row.topleft, (FIELD_WIDTH, row.height)))
            row.x += FIELD_WIDTH + 16 + gui.painter.text(words, (row.x + FIELD_WIDTH + 8, row.centery), gui.theme.muted)

    def _draw_preview(self, gui: Gui, room: Rect, size: tuple[int, int], moment: float) -> None:
        place = Rect((0, 0), size).fit(gui.painter.pixels(room.inflate(-2, -2)))
        place.size = max(place.width, 1), max(place.height, 1)
        key, began = (size, place.size, self.animation.close_up, moment), time.monotonic()
        if self._preview is None or (self._preview[0] != key and (not self.moves or began >= self._paused_until)):
            self._preview = key, pygame.transform.smoothscale(self._small_picture(size, moment), place.size)
            self._paused_until = began + 3 * (
                time.monotonic() - began
            )  # a slow animation must leave time for the dialog
        shown = self._preview[1].get_rect(center=place.center)
        gui.painter.surface.blit(self._preview[1], shown)
        pygame.draw.rect(gui.painter.surface, gui.theme.border, shown.inflate(2, 2), 1)

    def _small_picture(self, size: tuple[int, int], moment: float) -> pygame.Surface:
        """The picture, laid out as at full size but small enough to draw within a frame."""
        shrink = max(scale_for(size), max(size) / LONGEST_PREVIEW_SIDE)
        painter = new_picture((round(size[0] / shrink), round(size[1] / shrink)), self.theme, scale_for(size) / shrink)
        self.animation.draw(painter, moment)
        return painter.surface


SLICE_SECONDS = 0.025


class PictureProgress:
    """The dialog that writes a picture or an animation a little in each frame, as drawing is not thread-safe."""

    def __init__(self, shoot: Export, path: Path, files: FileDialog) -> None:
        self.shoot = shoot
        self.path = path
        self.files = files
        self.done = 0
        self._give_up = weakref.finalize(self, shoot.steps.close)  # also if the window is closed meanwhile

    def draw(self, gui: Gui, state: AppState) -> None:
        painter, shoot = gui.painter, self.shoot
        body = dialog_card(gui, f"Writing {self.path.name}", 400, 40)
        painter.text(f"{self.done:,} of {shoot.total:,} {shoot.unit}", (body.x, body.y + 8), gui.theme.muted)
        track = Rect(body.x, body.y + 26, body.width, 6)
        painter.box(track, gui.theme.hover, radius=3)
        painter.fill(Rect(track.topleft, (track.width * self.done // shoot.total, track.height)), gui.theme.accent)
        gui.wake_in(0)
        if dialog_buttons(gui, body, [("cancel", "Cancel")]):
            self._give_up()
            state.dialog = None
            state.notices.show(prose("The export was cancelled, and no file has changed."))
            return
        try:
            if self._work_a_while():
                state.dialog = None
                state.notices.show(prose("Exported <b>{path}</b>.", path=self.path), 8, "check")
        except WayscopeError as error:
            state.dialog = self.files
            self.files.error = str(error)

    def _work_a_while(self) -> bool:
        """Write for part of a frame, and return whether the file is finished."""
        deadline = time.monotonic() + SLICE_SECONDS
        for done in self.shoot.steps:
            self.done = done
            if time.monotonic() > deadline:
                return False
        return True
