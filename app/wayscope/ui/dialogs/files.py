"""The dialog for opening and saving a file."""

import contextlib
import os
import re
import string
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlparse
from urllib.request import url2pathname

import platformdirs
from pygame import Rect

from wayscope.base.errors import WayscopeError
from wayscope.base.files import is_file
from wayscope.base.folders import bundled
from wayscope.draw.primitives.theme import mix
from wayscope.formats.registry import FORMATS
from wayscope.ui.dialogs.frame import Answer, Question, as_sentence, dialog_buttons, dialog_card
from wayscope.ui.state.app_state import AppState
from wayscope.ui.widgets.column import scroll_to, scrolling
from wayscope.ui.widgets.controls import Segment, icon_button, segmented
from wayscope.ui.widgets.fields import focus_on, text_field
from wayscope.ui.widgets.gui import Gui


class Place(NamedTuple):
    label: str
    icon: str
    path: Path


class Listed(NamedTuple):
    name: str
    is_folder: bool


def is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:
        return False


def places(with_examples: bool) -> list[Place]:
    found = [
        Place("Home", "house", Path.home()),
        Place("Desktop", "monitor", platformdirs.user_desktop_path()),
        Place("Documents", "files", platformdirs.user_documents_path()),
        Place("Downloads", "download", platformdirs.user_downloads_path()),
        *(Place(drive.name or str(drive), "hard-drive", drive) for drive in _drives()),
    ]
    examples = [Place("Examples", "map", bundled("maps"))] if with_examples else []
    return [place for place in examples + found if is_folder(place.path)]


def contents(folder: Path, extensions: tuple[str, ...] = ()) -> list[Listed]:
    """Folders, then the files with these extensions, or a map's. Any other can still be opened by typing its name."""
    extensions = extensions or tuple(extension for entry in FORMATS for extension in entry.extensions)
    try:
        with os.scandir(folder) as entries:
            listed = [Listed(one.name, is_folder(Path(one))) for one in entries if not one.name.startswith(".")]
    except (OSError, ValueError) as error:
        raise WayscopeError(f"cannot look into {folder}: {str(getattr(error, 'strerror', error)).lower()}") from None
    wanted = [one for one in listed if one.is_folder or one.name.lower().endswith(extensions)]
    return sorted(
        wanted, key=lambda one: (not one.is_folder, re.sub(r"\d+", lambda n: n[0].zfill(9), one.name.lower()))
    )


def typed_path(text: str, folder: Path) -> Path:
    """A name in `folder`, or a whole path as a file manager copies it: perhaps in quotes, or as a file: address."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    if text.startswith("file://"):
        text = url2pathname(urlparse(text).path)
    return Path(os.path.normpath(folder / os.path.expanduser(text)))  # noqa: PTH111  # Path's raises on a stray ~


def _drives() -> list[Path]:
    if sys.platform == "win32":
        return [Path(f"{letter}:\\") for letter in string.ascii_uppercase[2:]]
    drives = [Path("/")]
    for mounts in (Path("/Volumes"), Path("/media") / Path.home().name, Path("/run/media") / Path.home().name):
        with contextlib.suppress(OSError):
            drives += sorted(mounts.iterdir())
    return drives


ROW, SIDEBAR = 26, 140


class FileDialog:
    """Asks for a file to open or, if it is given a `suggestion` for the name, for where to save."""

    def __init__(
        self,
        folder: Path,
        accept: Callable[[Path], None],
        suggestion: str = "",
        noun: str = "map",
        extensions: tuple[str, ...] = (),
    ) -> None:
        self.noun, self.extensions = noun, extensions
        self.accept = accept
        self.saving = bool(suggestion)
        self.name = suggestion
        self.title = f"Save the {noun} as" if self.saving else f"Open a {noun}"
        self.check: Callable[[Path], None] = lambda _: None  # it may refuse a name before anything is asked
        self.formats: tuple[str, ...] = ()  # the extensions to choose among
        self.places = places(with_examples=not self.saving)
        self.folder = folder
        self.error = ""
        self.listed: list[Listed] = []
        self._moved = True
        self._go_to(folder)

    def draw(self, gui: Gui, state: AppState) -> None:
        painter = gui.painter
        error = as_sentence(self.error[:600], "trap")
        error_height = painter.prose_height(error, 640, 12, 17) + 8 * bool(self.error)
        body = dialog_card(gui, self.title, 640, 400 + error_height)
        field = Rect(body.x + SIDEBAR, body.bottom - error_height - 28, body.width - SIDEBAR, 28)
        files = Rect(field.x, body.y + 34, field.width, field.y - body.y - 44)
        self._draw_places(gui, Rect(body.x, body.y, SIDEBAR - 10, files.bottom - body.y))
        self._draw_address(gui, Rect(files.x, body.y, files.width, 28))
        entered = self._draw_files(gui, files)
        if self._moved:
            gui.scrolls.pop("files", None)
        if self._moved or (gui.focus != "file.name" and not gui.input.held):
            focus_on(gui, "file.name", self.name)
            self._moved = False
        painter.text("Name or path", (body.x + 8, field.centery), gui.theme.muted)
        if (typed := text_field(gui, "file.name", field, self.name, live=True)) is not None:
            self.name = typed
        painter.prose(error, Rect(body.x, field.bottom + 8, body.width, 0), 12, 17)
        if len(self.formats) > 1:
            self._draw_formats(gui, Rect(field.x, body.bottom + 16, 64 * len(self.formats), 30))
        chosen = dialog_buttons(gui, body, [("cancel", "Cancel"), ("accept", "Save" if self.saving else "Open")])
        if chosen == "cancel":
            state.dialog = None
        elif (chosen or entered) and self.name.strip():
            self._enter(state, typed_path(self.name, self.folder))

    def _draw_formats(self, gui: Gui, rect: Rect) -> None:
        typed = next((one for one in self.formats if self.name.lower().endswith(one)), "")
        if chosen := segmented(gui, "file.format", rect, [Segment(one, one) for one in self.formats], typed):
            self.name = self.name[: len(self.name) - len(typed)] + chosen
            focus_on(gui, "file.name", self.name)

    def _draw_places(self, gui: Gui, rect: Rect) -> None:
        with scrolling(gui, "places", rect, 0) as column:
            for place in self.places:
                row = column.take(28, 2)
                if self._row(gui, f"place.{place.label}", row, place.icon, place.label, place.path == self.folder):
                    self._go_to(place.path)

    def _draw_address(self, gui: Gui, rect: Rect) -> None:
        up, has_parent = Rect(rect.topleft, (28, 28)), self.folder.parent != self.folder
        if icon_button(gui, "file.up", up, "arrow-up", "The folder above", enabled=has_parent):
            self._go_to(self.folder.parent)
        address = str(self.folder)[-120:]
        while gui.painter.width_of(address) > rect.width - 40:
            address = "…" + address[4:]
        gui.painter.text(address, (up.right + 8, rect.centery), gui.theme.muted)

    def _draw_files(self, gui: Gui, rect: Rect) -> bool:
        """Whether a file was double-clicked."""
        gui.painter.box(rect, mix(gui.theme.panel, gui.theme.canvas, 0.6), gui.theme.border, 8)
        if not self.listed:
            gui.painter.text(f"No {self.noun}s in this folder", rect.center, gui.theme.faint, align="centre")
        elif gui.input.chord in ("Up", "Down"):
            names = [one.name for one in self.listed]
            place = names.index(self.name) if self.name in names else -1
            place = min(max(place + (1 if gui.input.chord == "Down" else -1), 0), len(names) - 1)
            self.name = names[place]
            gui.focus = ""
            scroll_to(gui, "files", place * ROW, (place + 1) * ROW, rect.height - 8)
        listed, entered = self.listed, False
        with scrolling(gui, "files", rect.inflate(-2, -8), 4) as column:
            for index, row in column.rows(len(listed), ROW):
                name, folder = listed[index]
                if self._row(gui, f"files.{name}", row, "folder" if folder else "file", name, name == self.name):
                    if folder and not gui.input.double:
                        self._go_to(self.folder / name)
                    elif not folder:
                        entered = gui.input.double and name == self.name
                        self.name = name
                        gui.focus = ""
        return entered

    def _row(self, gui: Gui, id: str, rect: Rect, icon: str, label: str, chosen: bool) -> bool:
        touch, theme = gui.touch(id, rect), gui.theme
        gui.painter.box(
            rect, mix(theme.panel, theme.accent, 0.25) if chosen else theme.hover if touch.hovered else None
        )
        gui.painter.icon(icon, (rect.x + 16, rect.centery), 14, theme.accent_text if icon == "folder" else theme.faint)
        gui.painter.text(label, (rect.x + 32, rect.centery), room=rect.width - 40)
        return touch.pressed

    def _go_to(self, folder: Path) -> None:
        try:
            self.listed = contents(folder, self.extensions)
        except WayscopeError as error:
            self.error = str(error)
        else:
            self.folder = folder
            self.error = ""
            self._moved = True
            self.name = self.name if self.saving else ""

    def _enter(self, state: AppState, path: Path) -> None:
        if is_folder(path):
            self.name = ""
            self._go_to(path)
            return
        if self.saving and not path.suffix:
            path = path.with_name(path.name + (self.extensions or (".yaml",))[0])
        try:
            self.check(path)
        except WayscopeError as error:
            self.error = str(error)
            return
        if self.saving and is_file(path) and not (state.document.native and path == state.document.source):
            answers = Answer("cancel", "Cancel"), Answer("replace", "Replace", lambda: self._accept(path))
            state.dialog = Question("Replace the file?", f"{path} exists already.", answers, self)
        else:
            self._accept(path)

    def _accept(self, path: Path) -> None:
        try:
            self.accept(path)
        except WayscopeError as error:
            self.error = str(error)
