"""The dialog that makes a picture or an animation, a slice in each frame: drawing is not safe on another thread."""

import time
import weakref
from pathlib import Path

from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.draw.export.writing import Shoot
from wayscope.ui.dialogs.files import FileDialog
from wayscope.ui.dialogs.frame import dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.gui import Gui

SLICE_SECONDS = 0.025


class PictureProgress:
    def __init__(self, shoot: Shoot, path: Path, files: FileDialog) -> None:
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
        """Whether the file is finished."""
        deadline = time.monotonic() + SLICE_SECONDS
        for done in self.shoot.steps:
            self.done = done
            if time.monotonic() > deadline:
                return False
        return True
