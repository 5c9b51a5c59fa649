"""Keeps the real window in step with the desk: full screen for a presentation, and large enough for the scale."""

import math
from dataclasses import dataclass

import pygame

from wayscope.ui.desk import Desk
from wayscope.ui.look import SMALLEST_WINDOW

DESKTOP_MARGIN = 80  # for the title bar and the task bar


@dataclass
class Screen:
    window: pygame.Window
    ui_scale: float
    full: bool = False

    def follow(self, desk: Desk) -> None:
        if desk.presenting != self.full:
            self.full = desk.presenting
            if self.full:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()
        elif desk.ui_scale != self.ui_scale and not self.full:
            self.ui_scale = desk.ui_scale
            sides = zip(self.window.size, SMALLEST_WINDOW, pygame.display.get_desktop_sizes()[0], strict=True)
            size = tuple(
                max(side, min(math.ceil(least * desk.ui_scale), most - DESKTOP_MARGIN)) for side, least, most in sides
            )
            if size != self.window.size:
                self.window.size = size
                self.window.position = pygame.WINDOWPOS_CENTERED  # or it may grow past the screen's edge
