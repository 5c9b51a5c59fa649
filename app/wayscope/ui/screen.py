"""Keeps the real window in step with the desk: full screen for a presentation, and large enough for the scale."""

import math
from dataclasses import dataclass

import pygame

from wayscope.base.prose import prose
from wayscope.ui.state.app_state import AppState
from wayscope.ui.state.look import SMALLEST_WINDOW

DESKTOP_MARGIN = 80  # for the title bar and the task bar


@dataclass
class Screen:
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
