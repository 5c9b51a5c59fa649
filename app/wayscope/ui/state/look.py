"""The theme and the scale: choosing them, fitting the scale to the window, and remembering both."""

import contextlib
import math
from functools import partial

import msgspec

from wayscope.base.errors import WayscopeError
from wayscope.base.files import write_atomically
from wayscope.base.folders import state_folder
from wayscope.base.settings import WindowSettings
from wayscope.ui.state.app_state import Action, AppState

SMALLEST_WINDOW = 1024, 640  # in logical units, as is the next
SMALLEST_PRESENTATION = 960, 540
SCALES = (0.75, 1.0, 1.25, 1.5, 2.0)
FILE_NAME = "look.json"


class Remembered(msgspec.Struct):
    """What was chosen in the window, and what the settings said at that time."""

    chosen: WindowSettings
    configured: WindowSettings


def look_at_start(configured: WindowSettings) -> WindowSettings:
    """A setting that has been changed since a choice was made wins over it."""
    try:
        last = msgspec.json.decode((state_folder() / FILE_NAME).read_bytes(), type=Remembered)
    except (OSError, ValueError, msgspec.DecodeError):
        return configured
    kept = [name for name in ("theme", "ui_scale") if getattr(last.configured, name) == getattr(configured, name)]
    look = msgspec.structs.replace(configured, **{name: getattr(last.chosen, name) for name in kept})
    if last.configured != configured:  # or changing the setting back would revive the old choice
        _write(Remembered(look, configured))
    return look


def recall_look(state: AppState) -> None:
    look = look_at_start(state.settings.window)
    state.theme, state.ui_scale = look.theme, look.ui_scale


def scale_for(state: AppState, size: tuple[float, float]) -> float:
    """The chosen scale, lowered until the panels fit a window of `size`. A presentation takes the most that fits."""

    def most(smallest: tuple[int, int]) -> float:
        return max(math.floor(4 * min(size[0] / smallest[0], size[1] / smallest[1])) / 4, 1)

    if not state.presenting:
        return min(state.ui_scale, most(SMALLEST_WINDOW))
    if state.dialog:
        return most(SMALLEST_WINDOW)
    return max(most(SMALLEST_PRESENTATION), state.workspace.least_presenting_scale)


def switch_theme(state: AppState) -> None:
    state.theme = "light" if state.theme == "dark" else "dark"
    _remember(state)


def _choose_scale(scale: float, state: AppState) -> None:
    state.ui_scale = scale
    _remember(state)


def _remember(state: AppState) -> None:
    configured = state.settings.window
    _write(Remembered(msgspec.structs.replace(configured, theme=state.theme, ui_scale=state.ui_scale), configured))


def _write(remembered: Remembered) -> None:
    with contextlib.suppress(OSError, WayscopeError):  # only a convenience is lost
        state_folder().mkdir(parents=True, exist_ok=True)
        write_atomically(state_folder() / FILE_NAME, msgspec.json.encode(remembered))


def _scale_action(scale: float) -> Action:
    name, title = f"scale-{100 * scale:.0f}", f"Interface scale {scale:.0%}"
    return Action(name, title, partial(_choose_scale, scale), checked=lambda state: state.ui_scale == scale)


SCALE_ACTIONS = tuple(map(_scale_action, SCALES))
