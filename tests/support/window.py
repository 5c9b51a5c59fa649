"""Drives the real app without a screen: click this id, drag across these cells, press this key."""

import time

import numpy as np
import pygame

from wayscope.editor.edits.agents import with_new_agent
from wayscope.formats.config import load_settings
from wayscope.formats.loading import open_map
from wayscope.ui.actions.file import document_of, start_document
from wayscope.ui.app import App
from wayscope.ui.input import KEY_NAMES, LEFT, ON_MAC
from wayscope.world.map import Map

KEYS = {name: key for key, name in KEY_NAMES.items()} | {"Space": pygame.K_SPACE}
MODS = {"Ctrl": pygame.KMOD_LGUI if ON_MAC else pygame.KMOD_LCTRL, "Shift": pygame.KMOD_LSHIFT, "Alt": pygame.KMOD_LALT}
FRAME_SECONDS = 1 / 60
START, GOAL = (1, 4), (12, 4)


class Window:
    def __init__(self, file=None, size=(1440, 900), density=1, settings=None, strict=True):
        pygame.display.init()
        settings = settings or load_settings()
        start = (document_of(open_map(file)), None) if file else start_document(settings)
        self.app = App(settings, *start, strict=strict)
        self.app.guard.offer_orphans()
        self.state, self.gui, self.density = self.app.state, self.app.gui, density
        self.surface = pygame.Surface((size[0] * density, size[1] * density), depth=32)
        self.send()
        self.settle()

    @property
    def world(self):
        return self.state.world

    @property
    def walls(self):
        return {(x, y) for y, x in np.argwhere(np.isinf(self.world.costs)).tolist()}

    @property
    def session(self):
        return self.state.workspace.session

    def frame(self, events=(), seconds=FRAME_SECONDS):
        self.app.frame(self.surface, events, seconds, self.density)

    def send(self, *events):
        self.frame(events)
        while self.app.has_input:
            self.frame()

    def settle(self):
        """Wait for the work that is in the background."""
        self.frame(seconds=0)
        deadline = time.monotonic() + 240
        while (
            self.state.workspace.busy
            or self.state.artwork.busy
            or self.state.saver.busy
            or (hasattr(self.state.dialog, "background") and self.state.dialog.background.busy)
        ):
            assert time.monotonic() < deadline, "the background work never finished"
            time.sleep(0.01)
            self.frame(seconds=0)
        self.frame(seconds=0)

    def wait(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.frame(seconds=0.05)

    def look_at_disk(self):
        """Let the window notice what has happened to its file."""
        for _ in range(3):
            self.frame(seconds=1)
            while self.app.guard.is_reading and not (self.state.dialog or self.gui.input.held):
                time.sleep(0.002)
                self.send()

    def point(self, target):
        """Where the pointer goes for a widget's id or a cell."""
        unit = self.gui.painter.scale / self.density
        if isinstance(target, str):
            assert self.gui.rects.get(target), f"{target} is not on screen, among {list(self.gui.rects)}"
            return tuple(side * unit for side in self.gui.rects[target].center)
        return tuple(side / self.density for side in self.state.viewport.view.centre(target))

    def move(self, target):
        self.send(pygame.Event(pygame.MOUSEMOTION, pos=self.point(target)))

    def down(self, target, button=LEFT):
        point = self.point(target)
        self.send(pygame.Event(pygame.MOUSEMOTION, pos=point))
        self.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=point, button=button))

    def up(self, button=LEFT):
        unit = self.gui.painter.scale / self.density
        self.send(pygame.Event(pygame.MOUSEBUTTONUP, pos=[side * unit for side in self.gui.input.mouse], button=button))

    def drag(self, first, *others, button=LEFT):
        self.frame(seconds=0.5 * (not self.state.workspace.playhead.moving))  # so that it is no double click
        self.down(first, button)
        for target in others:
            self.move(target)
        self.up(button)

    def click(self, *targets):
        for target in targets:
            self.drag(target)

    def scroll(self, down, across=0):
        self.send(pygame.Event(pygame.MOUSEWHEEL, x=across, y=down))

    def hold(self, *mods):
        self.send(key_event(pygame.KEYDOWN if mods else pygame.KEYUP, pygame.K_LSHIFT, sum(MODS[mod] for mod in mods)))

    def press(self, *chords):
        for chord in chords:
            *mods, name = chord.split("+") if chord != "+" else ["+"]
            key, typed = KEYS.get(name) or ord(name.lower()), name if len(name) == 1 else ""
            down = key_event(pygame.KEYDOWN, key, sum(MODS[mod] for mod in mods), typed)
            self.send(down, key_event(pygame.KEYUP, key, 0))

    def type(self, text):
        self.send(pygame.Event(pygame.TEXTINPUT, text=str(text)))

    def enter(self, text):
        self.type(text)
        self.press("Enter")

    def pixels(self, id):
        """What a widget looks like now."""
        return pygame.image.tobytes(self.surface.subsurface(self.gui.painter.pixels(self.gui.rects[id])), "RGB")

    def colour_at(self, cell, offset=(0, 0)):
        x, y = self.state.viewport.view.centre(cell)
        size = self.state.viewport.view.projection.size
        return tuple(self.surface.get_at((round(x + offset[0] * size), round(y + offset[1] * size))))[:3]

    def save_picture(self, path):
        pygame.image.save(self.surface, path)


def key_event(kind, key, mod, typed=""):
    return pygame.Event(kind, key=key, mod=mod, unicode=typed, scancode=0)


def blank_map(grid="square", width=14, height=10):
    """Open ground, with one agent that crosses it."""
    return with_new_agent(Map.from_array(np.ones((height, width)), grid, name="Field"), START, GOAL)
