"""Whole `App.frame` calls at 60 Hz with background work running.

Frames are drawn off screen, so the copy to the display is not counted.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pygame

from wayscope.base.folders import bundled
from wayscope.base.settings import Settings
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import with_new_agent
from wayscope.formats.config import load_settings
from wayscope.formats.loading import open_map
from wayscope.formats.scenario import read_scenario
from wayscope.ui.app import App
from wayscope.ui.input import LEFT, MIDDLE, ON_MAC
from wayscope.ui.launch import FRAME_SECONDS, SWITCH_SECONDS
from wayscope.world.map import Map

SIZE, FRAMES = (1440, 900), 300
EXAMPLES, LARGE_MAP = ("old-quarry", "castle-road", "river-delta"), "Berlin_0_1024"
WAREHOUSE = "warehouse-20-40-10-2-2"
FRAME_TARGET_MS, SHARE_TARGET = 16, 0.99

Script = Iterator[list[pygame.Event]]  # the events of each frame


def painting(app: App) -> Script:
    """One long stroke over a finished search, which is run again at each new wall."""
    yield [button_event(pygame.MOUSEBUTTONDOWN, wander(app, 0), LEFT)]
    for frame in range(FRAMES):
        yield [pygame.Event(pygame.MOUSEMOTION, pos=wander(app, frame))]
    assert app.state.document.modified, "the stroke painted nothing"


def panning(app: App) -> Script:
    yield [button_event(pygame.MOUSEBUTTONDOWN, wander(app, 0), MIDDLE)]
    for frame in range(FRAMES):
        yield [pygame.Event(pygame.MOUSEMOTION, pos=wander(app, frame))]


def zooming(app: App) -> Script:
    """From the whole map to the closest view and back, a notch of the wheel every third frame."""
    command = pygame.KMOD_LGUI if ON_MAC else pygame.KMOD_LCTRL
    yield [
        pygame.Event(pygame.MOUSEMOTION, pos=app.gui.rects["map"].center),
        pygame.Event(pygame.KEYDOWN, key=pygame.K_LCTRL, mod=command, unicode="", scancode=0),
    ]
    camera, direction = app.state.viewport.camera, 1
    fitted, before = camera.size, 0.0
    for _ in range(FRAMES // 3):
        direction = 1 if camera.size <= fitted else -1 if camera.size == before else direction
        before = camera.size
        yield from ([pygame.Event(pygame.MOUSEWHEEL, x=0, y=direction)], [], [])


def playing(app: App) -> Script:
    """The whole search, at the speed that fills the frames."""
    playhead = app.state.workspace.playhead
    playhead.speed = playhead.end / (FRAMES * FRAME_SECONDS)
    playhead.toggle()
    for _ in range(FRAMES):
        yield []


def playing_close_up(app: App) -> Script:
    app.state.viewport.camera.fitted, app.state.viewport.camera.size = False, 18
    yield from playing(app)


def run(data: Path) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    settings = load_settings()
    print(f"Frames at {SIZE[0]} x {SIZE[1]}, in ms. Target: {SHARE_TARGET:.0%} under {FRAME_TARGET_MS} ms.")
    print(f"\n{'':<32}{'median':>8}{'99th':>8}{'worst':>8}{'under':>8}")
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        for name, world in _worlds(data):
            for activity in (painting, panning, zooming, playing):
                print_frames(f"{name}, {activity.__name__}", frame_times(settings, world, activity))
        crowd = open_map(data / "mapf" / f"{WAREHOUSE}-random-1.scen", agents=1000, moves=4).world
        for activity in (playing, playing_close_up):
            print_frames(f"1,000 agents, {activity.__name__.replace('_', ' ')}", frame_times(settings, crowd, activity))
    finally:
        sys.setswitchinterval(interval)


def frame_times(settings: Settings, world: Map, activity: Callable[[App], Script]) -> list[float]:
    app, surface = App(settings, Document(world), strict=True), pygame.Surface(SIZE, depth=32)
    try:
        _paced(app, surface, until_searched(app))
        return _paced(app, surface, activity(app))
    finally:
        app.state.closed = True  # or the strokes would be offered for recovery at the next start
        app.close()


def _worlds(data: Path) -> Iterator[tuple[str, Map]]:
    for name in EXAMPLES:
        world = open_map(bundled("maps", f"{name}.yaml")).world
        yield f"{name} ({world.grid})", world
    scenario = read_scenario(data / "movingai" / f"{LARGE_MAP}.map.scen")
    longest = max(scenario.rows, key=lambda row: row.length)
    yield LARGE_MAP, with_new_agent(open_map(scenario.find_map()).world, longest.start, longest.goal)


def until_searched(app: App) -> Script:
    yield []
    while app.state.workspace.busy:
        yield []
    app.state.workspace.playhead.seek(math.inf)
    yield []


def _paced(app: App, surface: pygame.Surface, script: Script) -> list[float]:
    times = []
    for events in script:
        began = time.perf_counter()
        app.frame(surface, events, FRAME_SECONDS)
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(max(0.0, began + FRAME_SECONDS - time.perf_counter()))
    return times


def wander(app: App, frame: int) -> tuple[float, float]:
    """A looping path over the middle of the map, at about 6 pixels a frame."""
    area = app.gui.rects["map"]
    return area.centerx + 0.22 * area.width * math.sin(frame / 31), area.centery + 0.2 * area.height * math.sin(
        frame / 43
    )


def button_event(kind: int, position: tuple[float, float], button: int) -> pygame.Event:
    return pygame.Event(kind, pos=position, button=button)


def print_frames(label: str, times: Sequence[float]) -> None:
    median, high, worst = np.percentile(times, [50, 99, 100])
    share = np.mean(np.array(times) < FRAME_TARGET_MS)
    verdict = "met" if share >= SHARE_TARGET else "MISSED"
    print(f"{label:<32}{median:>8.1f}{high:>8.1f}{worst:>8.1f}{share:>8.1%}   {verdict}", flush=True)
