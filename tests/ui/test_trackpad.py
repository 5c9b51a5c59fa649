"""A trackpad's scrolling, pushed through SDL's own queue and so through pygame's filter, arrives whole."""

import ctypes
import math
import struct
import sys

import pygame
import pytest

from wayscope.ui.canvas import PAN_STEP

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="SDL is reached through the module that links to it")
CELL = (9, 7)


def swipe(window, across, down, count):
    """As SDL_SendMouseWheel does: each event has its own fraction, and the whole notches completed so far."""
    sdl = ctypes.CDLL(pygame.event.__file__)
    pygame.event.clear()
    pointer = window.gui.input.mouse
    for done in range(count):
        x, y = (math.trunc(part * (done + 1)) - math.trunc(part * done) for part in (across, down))
        event = struct.pack("4I2iI2f", pygame.MOUSEWHEEL, 0, 0, 0, x, y, 0, across, down)
        sdl.SDL_PushEvent(ctypes.create_string_buffer(event, 56))
        events = pygame.event.get()
        for one in events:  # pygame adds clicks of buttons 4 and 5, at a pointer that SDL does not have here
            one.pos = pointer
        window.send(*events)


@pytest.mark.parametrize(("across", "down", "count"), [(0, 1 / 8, 80), (-1 / 16, -1 / 8, 80), (0, 1, 10), (0, 1.25, 8)])
def test_ten_notches_pan_as_far_in_any_fractions(square, across, down, count):
    square.move(CELL)
    for _ in range(4):  # zoomed in, the map has room to move
        square.press("Ctrl+=")
    x, y = square.point(CELL)
    swipe(square, across, down, count)
    assert square.point(CELL) == pytest.approx((x - across * count * PAN_STEP, y + down * count * PAN_STEP), abs=1)


def test_notches_in_eighths_zoom_as_far_as_whole_ones(square):
    square.move(CELL)
    size = square.state.viewport.camera.size
    square.hold("Ctrl")
    swipe(square, 0, 1 / 8, 24)
    assert square.state.viewport.camera.size > 1.5 * size
    swipe(square, 0, -1, 3)
    assert square.state.viewport.camera.size == pytest.approx(size)
