"""Editing a map of the largest size: opening, saving, painting, and the memory that undo takes."""

import multiprocessing
import os
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame

import wayscope as ws
from benchmarks.cold_start import USER_FOLDERS
from benchmarks.engine import peak_memory
from benchmarks.window import Script, button_event, frame_times, print_frames, until_searched, wander
from wayscope.base.limits import MAX_RESOURCES
from wayscope.editor.document import Document
from wayscope.editor.edits.agents import with_new_agent
from wayscope.editor.edits.resource_edits import ChargePaint
from wayscope.editor.tools import shapes
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.formats.config import load_settings
from wayscope.ui.app import App
from wayscope.ui.input import LEFT, ON_MAC
from wayscope.ui.launch import SWITCH_SECONDS
from wayscope.world.map import Map
from wayscope.world.terrain import Terrain
from wayscope.world.traps import Trap

SIDE, FILE_GOAL_SECONDS = 4096, 3
STROKES, FRAMES_A_STROKE = 15, 60  # long enough for several recovery files to be written
UNDO_STEPS, STROKE_CELLS = 1000, 40


def run(_data: Path) -> None:
    dice = np.random.default_rng(0)
    costs = np.where(dice.random((SIDE, SIDE)) < 0.1, 0, dice.choice([1, 1, 1, 2, 5], (SIDE, SIDE))).astype(np.uint8)
    start, goal = (SIDE // 2 - 100, SIDE // 2), (SIDE // 2 + 100, SIDE // 2 + 50)
    costs[start[::-1]] = costs[goal[::-1]] = 1
    world = with_new_agent(Map.from_array(costs), start, goal)
    print(f"{SIDE} x {SIDE} cells, each at random a wall or one of three terrains")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({name: home for name in USER_FOLDERS if "CACHE" not in name}, SDL_VIDEODRIVER="dummy")
        with multiprocessing.get_context("spawn").Pool(1) as pool:  # first, as a child inherits the peak of memory
            print(pool.apply(_weigh_race))
        _time_files(world, Path(home, "huge.yaml"))
        _time_painting(world)
        print_frames("saving", frame_times(load_settings(), world, partial(_saving, Path(home, "saved.yaml"))))
    _time_limit(world, dice)
    _weigh_undo(world.with_resource("fuel", costs == 2))


def _time_files(world: Map, file: Path) -> None:
    works: dict[str, Callable[[], object]] = {
        "Saving": partial(ws.save, world, file),
        "Opening": partial(ws.load, file),
    }
    for name, work in works.items():
        began = time.perf_counter()
        work()
        seconds = time.perf_counter() - began
        verdict = "met" if seconds < FILE_GOAL_SECONDS else "MISSED"
        print(f"{name} takes {seconds:.2f} s, goal {FILE_GOAL_SECONDS}: {verdict}")


def _time_painting(world: Map) -> None:
    pygame.display.init()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    print(f"\n{'Frames, in ms':<32}{'median':>8}{'99th':>8}{'worst':>8}{'under':>8}")
    try:
        for label, cell_size in (("painting, whole map in view", None), ("painting, close up", 18)):
            print_frames(label, frame_times(load_settings(), world, partial(_strokes, cell_size)))
    finally:
        sys.setswitchinterval(interval)


def _strokes(cell_size: int | None, app: App) -> Script:
    """Over a finished search, which is run again at each new wall."""
    if cell_size:
        app.state.viewport.camera.fitted, app.state.viewport.camera.size = False, cell_size
    for first in range(0, STROKES * FRAMES_A_STROKE, FRAMES_A_STROKE):
        yield [button_event(pygame.MOUSEBUTTONDOWN, wander(app, first), LEFT)]
        for frame in range(first, first + FRAMES_A_STROKE - 2):
            yield [pygame.Event(pygame.MOUSEMOTION, pos=wander(app, frame))]
        yield [button_event(pygame.MOUSEBUTTONUP, wander(app, frame), LEFT)]
    assert app.state.document.modified, "the strokes painted nothing"


def _saving(file: Path, app: App) -> Script:
    app.state.document.source, app.state.document.native = file, True
    command = pygame.KMOD_LGUI if ON_MAC else pygame.KMOD_LCTRL
    yield [pygame.Event(pygame.KEYDOWN, key=pygame.K_s, mod=command, unicode="", scancode=0)]
    while app.state.saver.busy:
        yield []
    assert file.is_file(), "it was not saved"


def _weigh_race() -> str:
    """From corner to corner, so that every recording fills its budget: Search, then Race, then a stroke."""
    costs = np.random.default_rng(0).choice(np.array([0, 1, 1, 1, 1, 1, 2, 2, 5, 5], np.uint8), (SIDE, SIDE))
    costs[:3, :3] = costs[-3:, -3:] = 1
    pygame.display.init()

    def racing(app: App) -> Script:
        app.state.switch_to(app.state.workspaces[1])
        yield from until_searched(app)
        world = app.state.world
        app.state.document.amend("painting", painted(world, shapes.line(world, (9, 5), (60, 5), 1), WALL_PAINT))
        yield from until_searched(app)

    frame_times(load_settings(), with_new_agent(Map.from_array(costs), (0, 0), (SIDE - 1, SIDE - 1)), racing)
    return f"\nThe window, in Race, after a stroke: at most {peak_memory()} (goal: 1,500 MB)"


def _time_limit(world: Map, dice: np.random.Generator) -> None:
    one = world.with_resource("r", dice.integers(0, 9, world.kinds.shape, np.uint8)).resources[0]
    world = world.changed(resources=tuple(replace(one, name=f"r{number}") for number in range(MAX_RESOURCES)))
    for algorithm in ("multi-objective", "strategic", "survivability", "astar"):
        ws.warm(algorithm, world=Map.from_array([[1, 2]]).with_resource("r", [[1, 3]]))
        fresh = world.with_costs({(0, 0): 1, (SIDE - 1, SIDE - 1): 1})
        began = time.perf_counter()
        result = ws.solve(fresh, (0, 0), (SIDE - 1, SIDE - 1), algorithm, time_limit=1)
        seconds = time.perf_counter() - began
        print(f"{algorithm}, with {MAX_RESOURCES} resources and a limit of 1 s: {seconds:.2f} s, {result.status}")


def _weigh_undo(world: Map) -> None:
    paints: list[Terrain | Trap | ChargePaint] = [WALL_PAINT, Trap(3), ChargePaint("fuel", 1)]
    document, dice = Document(world), np.random.default_rng(0)
    tracemalloc.start()
    for step in range(-len(paints), UNDO_STEPS):
        if step == 0:  # by now the map itself is a copy, of every layer
            before = tracemalloc.get_traced_memory()[0]
        x, y = dice.integers(0, SIDE - STROKE_CELLS, 2).tolist()
        cells = shapes.line(world, (x, y), (x + STROKE_CELLS - 1, y), 1)
        document.amend("painting", painted(document.world, cells, paints[step % len(paints)]))
        document.commit()
    held = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    print(
        f"\n{UNDO_STEPS:,} strokes of {STROKE_CELLS} walls, traps or charges add {held / 2**20:.1f} MB, undo included"
    )
