"""Opens the real window, and runs frames until it is closed."""

import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pygame

from wayscope.base.compiled.background import BACKGROUND
from wayscope.base.errors import WayscopeError
from wayscope.base.prose import prose
from wayscope.base.settings import Settings
from wayscope.draw.primitives.icons import icon_sprite
from wayscope.draw.primitives.shapes import blit_centred, box_sprite
from wayscope.draw.primitives.theme import WHITE, theme_named
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import with_an_agent
from wayscope.formats.config import load_settings
from wayscope.formats.loading import Keywords, Opened
from wayscope.ui.actions.file import description_of, document_of, open_file, remember, start_document
from wayscope.ui.app import App
from wayscope.ui.panels.top_bar import LOGO
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.look import SMALLEST_WINDOW, look_at_start
from wayscope.world.map import Map

DESKTOP_MARGIN = 80  # for the title bar and the task bar


@dataclass
class Screen:
    """Makes the real window full screen for a presentation, and large enough for the interface scale."""

    window: pygame.Window
    ui_scale: float
    full: bool = False

    def follow(self, state: AppState) -> None:
        if state.presenting != self.full:
            self.full = state.presenting
            if self.full:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        elif state.look.ui_scale != self.ui_scale and not self.full:
            self.ui_scale = state.look.ui_scale
            self._make_room(state)

    def _make_room(self, state: AppState) -> None:
        needed = [math.ceil(least * state.look.ui_scale) for least in SMALLEST_WINDOW]
        sides = zip(self.window.size, needed, pygame.display.get_desktop_sizes()[0], strict=True)
        width, height = (max(side, min(wanted, most - DESKTOP_MARGIN)) for side, wanted, most in sides)
        if (width, height) != self.window.size:
            self.window.size = width, height
            self.window.position = pygame.WINDOWPOS_CENTERED  # or it may grow past the screen's edge
        if (shown := state.scale_for((width, height))) < state.look.ui_scale:
            words = (
                f"Shown at <b>{shown:.0%}</b>: {state.look.ui_scale:.0%} needs a window of {needed[0]} × {needed[1]}."
            )
            state.notices.show(prose(words))


FRAME_SECONDS = 1 / 60
LONGEST_SLEEP_SECONDS = 0.25  # Ctrl+C in the terminal is noticed only between sleeps
SWITCH_SECONDS = 0.0005  # how soon a busy background thread gives the GIL back to the frame loop
NO_DISPLAY = (
    "there is no display to open the window on. "
    "These commands need none: solve, check, run, race, render, convert, generate, study, list, warm"
)


def open_window(
    *,
    opened: Opened | None = None,
    world: Map | None = None,
    settings: Settings | None = None,
    to_import: tuple[Path, Keywords] | None = None,
    prepare: Callable[[AppState], None] | None = None,
) -> None:
    """Open the window, and return when it is closed. `to_import` is a file and keywords for the import dialog."""
    settings = settings or load_settings()
    window = _new_window(settings)
    if document := document_of(opened) if opened else Document(with_an_agent(world)) if world else None:
        app = App(settings, document, description_of(document, opened.notes if opened else ()))
        remember(document, opened)
    else:
        app = App(settings, *start_document(settings))
    if prepare:
        prepare(app.state)
    if to_import:
        open_file(app.state, *to_import)
    app.guard.offer_orphans()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        with BACKGROUND.serving_window(), _ending_on_signals():
            _run(app, window)
    finally:
        app.guard.close()  # first, as the display may be what has failed
        sys.setswitchinterval(interval)
        window.destroy()
        pygame.display.quit()
        app.close()


@contextmanager
def _ending_on_signals() -> Iterator[None]:
    """Treat a request to stop like Ctrl+C, so that the recovery file is written. SDL would ask whether to save."""
    names = ("SIGTERM", "SIGHUP", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    handled = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)


def _new_window(settings: Settings) -> pygame.Window:
    for hint in ("SDL_WINDOWS_DPI_SCALING", "SDL_MOUSE_FOCUS_CLICKTHROUGH", "SDL_VIDEO_ALLOW_SCREENSAVER"):
        os.environ.setdefault(hint, "1")
    os.environ.setdefault("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0")
    if sys.platform == "linux" and not any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        raise WayscopeError(NO_DISPLAY)
    try:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and not os.getenv("SDL_VIDEODRIVER"):
            raise WayscopeError(NO_DISPLAY)
        room = pygame.display.get_desktop_sizes()[0]
        scale = look_at_start(settings.window).ui_scale
        wanted = settings.window.width * scale, settings.window.height * scale
        size = [
            max(min(round(side), most - 80), least)
            for side, most, least in zip(wanted, room, SMALLEST_WINDOW, strict=True)
        ]
        window = pygame.Window("Wayscope", size, resizable=True, allow_high_dpi=True)
    except pygame.error:
        raise WayscopeError(NO_DISPLAY) from None
    window.minimum_size = SMALLEST_WINDOW
    icon = box_sprite(128, 128, 34, theme_named("dark").accent).copy()
    blit_centred(icon, icon_sprite(LOGO, 80, WHITE), 64, 64)
    window.set_icon(icon)
    pygame.key.set_repeat(350, 35)
    pygame.key.start_text_input()
    return window


def _run(app: App, window: pygame.Window) -> None:
    last, cursor = time.perf_counter(), pygame.SYSTEM_CURSOR_ARROW
    events: list[pygame.Event] = []
    screen = Screen(window, app.state.look.ui_scale)
    while not app.state.closed:
        screen.follow(app.state)
        events += pygame.event.get()
        began, surface = time.perf_counter(), window.get_surface()
        closing = [pygame.Event(pygame.QUIT) for event in events if event.type == pygame.WINDOWCLOSE]
        app.frame(surface, events + closing, began - last, surface.width / window.size[0])
        window.flip()
        if window.title != app.title:
            window.title = app.title
        if app.gui.cursor != cursor and pygame.display.get_driver() != "dummy":
            pygame.mouse.set_cursor(cursor := app.gui.cursor)
        if not app.has_input:
            time.sleep(max(0.0, began + FRAME_SECONDS - time.perf_counter()))
        last = began
        events = _wait_for_event(app, 0 if app.state.closed else app.idle_seconds)


def _wait_for_event(app: App, seconds: float) -> list[pygame.Event]:
    deadline = time.perf_counter() + seconds
    while (left := deadline - time.perf_counter()) > 0:
        event = pygame.event.wait(max(1, round(1000 * min(left, LONGEST_SLEEP_SECONDS))))
        if event.type != pygame.NOEVENT:
            return [event]
        if app.guard.has_news:
            break
    return []
