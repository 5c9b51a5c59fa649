"""The theme and the scale: choosing them, fitting the scale to the window, and remembering both."""

import contextlib
import math

import msgspec

from wayscope.base.errors import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.base.folders import state_folder
from wayscope.base.settings import WindowSettings

SMALLEST_WINDOW = 1024, 640  # in logical units, as is the next
SMALLEST_PRESENTATION = 960, 540
SCALES = (0.75, 1.0, 1.25, 1.5, 2.0)
FILE_NAME = "look.json"


class Remembered(msgspec.Struct):
    """What was chosen in the window, and what the settings said at that time."""

    chosen: WindowSettings
    configured: WindowSettings


def look_at_start(configured: WindowSettings) -> WindowSettings:
    """The theme and scale to start with: the last ones chosen, unless the settings file has changed them since."""
    try:
        last = msgspec.json.decode((state_folder() / FILE_NAME).read_bytes(), type=Remembered)
    except (OSError, ValueError, msgspec.DecodeError):
        return configured
    kept = [name for name in ("theme", "ui_scale") if getattr(last.configured, name) == getattr(configured, name)]
    look = msgspec.structs.replace(configured, **{name: getattr(last.chosen, name) for name in kept})
    if last.configured != configured:  # otherwise changing the setting back would restore the old choice
        _write(Remembered(look, configured))
    return look


class Look:
    def __init__(self, configured: WindowSettings) -> None:
        self._configured = configured
        remembered = look_at_start(configured)
        self.theme = remembered.theme
        self.ui_scale = remembered.ui_scale  # as chosen: a small window is drawn at less

    def switch_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        self._remember()

    def choose_scale(self, scale: float) -> None:
        self.ui_scale = scale
        self._remember()

    def _remember(self) -> None:
        chosen = msgspec.structs.replace(self._configured, theme=self.theme, ui_scale=self.ui_scale)
        _write(Remembered(chosen, self._configured))


def largest_scale(size: tuple[float, float], smallest: tuple[int, int]) -> float:
    """The largest scale, in quarters and at least 1, at which a layout that needs `smallest` fits in `size`."""
    return max(math.floor(4 * min(size[0] / smallest[0], size[1] / smallest[1])) / 4, 1)


def _write(remembered: Remembered) -> None:
    with contextlib.suppress(OSError, WayscopeError):  # this is only a convenience
        state_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(state_folder() / FILE_NAME, msgspec.json.encode(remembered))
