"""`python main.py` in a real window, on an X server of the test's own, which has no window manager."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.commands import REPOSITORY, in_child
from tests.support.window import blank_map
from wayscope.formats.loading import open_map

pytestmark = pytest.mark.slow

MAIN = (sys.executable, REPOSITORY / "main.py")
PATIENCE_SECONDS = 120  # only so that a hang ends


def eventually(what, look):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (seen := look()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return seen


class Screen:
    def __init__(self, display):
        self.environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        self.program, self.window = None, ""

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        ran = subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
        return ran.stdout.strip()

    def start(self, *arguments):
        self.program = subprocess.Popen([*MAIN, *arguments], env=self.environment)
        self.await_title("Field - Wayscope")
        self.xdotool("windowfocus", "--sync", self.window)

    def await_title(self, title):
        def has_title():
            assert self.program.poll() is None, "the window closed"
            self.window = self.xdotool("search", "--onlyvisible", "--limit", 1, "--pid", self.program.pid)
            return self.window and self.xdotool("getwindowname", self.window) == title

        eventually(f"the title {title}", has_title)

    def drag(self, start, end, button):
        first, last = (("mousemove", "--window", self.window, *map(round, point)) for point in (start, end))
        self.xdotool(*first, "mousedown", button, *last, "mouseup", button)

    def save(self):
        self.await_title("Field* - Wayscope")
        self.xdotool("key", "ctrl+s")
        self.await_title("Field - Wayscope")

    def quit(self):
        self.xdotool("key", "ctrl+q")
        return self.program.wait(PATIENCE_SECONDS)


@pytest.fixture
def screen():
    if missing := [name for name in ("Xvfb", "xdotool") if not shutil.which(name)]:
        pytest.skip(f"a real window needs {' and '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        screen = None
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield (screen := Screen(f":{number}"))
        finally:
            if screen and screen.program:
                screen.program.kill()
                screen.program.wait()
            server.terminate()


def walls_in(file):
    world = open_map(file).world
    return [(x, y) for y in range(world.height) for x in range(world.width) if not world.is_free((x, y))]


def test_a_dragged_wall_is_saved_and_found_at_the_next_start(screen, show):
    twin = show(blank_map(), size=(1440, 900))  # a headless window of the same size knows where the cells are
    screen.start("field.yaml")
    screen.drag(twin.point((3, 7)), twin.point((10, 7)), 1)
    screen.save()
    assert screen.quit() == 0
    assert walls_in("field.yaml") == [(x, 7) for x in range(3, 11)]

    screen.start()
    screen.drag(twin.point((3, 7)), twin.point((5, 7)), 3)  # erasing is an edit only if the wall is there
    screen.save()
    assert screen.quit() == 0
    assert walls_in("field.yaml") == [(x, 7) for x in range(6, 11)]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_commands_that_need_none(monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(variable, raising=False)
    message = in_child(*MAIN).refusal
    assert "no display" in message
    assert "solve" in message
