"""Flow fields against other libraries, and frames on hills in 2.5D."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pygame

import wayscope as ws
from benchmarks.window import Script, frame_times, painting, panning, playing, print_frames
from wayscope.editor.edits.level_edits import RAISE, LevelPaint
from wayscope.formats.config import load_settings
from wayscope.formats.scenario import read_scenario
from wayscope.ui.app import App
from wayscope.ui.launch import SWITCH_SECONDS
from wayscope.world.generators import GENERATORS
from wayscope.world.grid import Cell, Grid

CITY, REPEATS, SIDE = "Berlin_0_1024", 5, 256
STRAIGHT, DIAGONAL = 1000, 1414  # tcod takes only whole costs


def run(data: Path) -> None:
    _fields(data)
    _frames()


def _fields(data: Path) -> None:
    scenario = read_scenario(data / "movingai" / f"{CITY}.map.scen")
    goal = max(scenario.rows, key=lambda row: row.length).goal
    print(f"A flow field of {CITY}, in ms at the best of {REPEATS}. The peers cut corners, so all three do.")
    for moves in (4, 8):
        world = ws.load(scenario.find_map(), moves=moves, corners="always")
        sides = {"Wayscope": _ours, "tcod": _tcod, "scikit-image": _scikit_image}
        times = dict.fromkeys(sides, np.inf)
        for _ in range(REPEATS + 1):
            for name, side in sides.items():
                began = time.process_time()
                costs = side(world, goal)
                times[name] = min(times[name], 1000 * (time.process_time() - began))
                assert np.allclose(costs(), _ours(world, goal)(), rtol=1e-3), f"{name} finds other costs"
        ratio = min(times["tcod"], times["scikit-image"]) / times["Wayscope"]
        print(f"{moves} moves: " + ", ".join(f"{name} {ms:.0f}" for name, ms in times.items()) + f": {ratio:.1f}x")


# Each gives a function that puts its costs in the common form, which is not timed.


def _ours(world: ws.Map, goal: Cell) -> Callable[[], Any]:
    field = ws.flow_field(world, goal)
    return lambda: field.cost


def _tcod(world: ws.Map, goal: Cell) -> Callable[[], Any]:
    from tcod.path import dijkstra2d, maxarray

    costs = maxarray(world.costs.shape, np.int32)
    costs[goal[::-1]] = 0
    dijkstra2d(costs, np.isfinite(world.costs).view(np.int8), STRAIGHT, DIAGONAL * (world.moves == 8), out=costs)
    return lambda: np.where(costs == np.iinfo(np.int32).max, np.inf, costs / STRAIGHT)


def _scikit_image(world: ws.Map, goal: Cell) -> Callable[[], Any]:
    from skimage.graph import MCP_Geometric

    costs, _ = MCP_Geometric(world.costs.copy(), fully_connected=world.moves == 8).find_costs([goal[::-1]])
    return lambda: costs


def _raising(app: App) -> Script:
    app.state.choose_paint(LevelPaint(RAISE))
    return painting(app)


def _zoomed(size: float | None, activity: Callable[[App], Script], app: App) -> Script:
    if size:
        app.state.viewport.look_at((SIDE / 2, SIDE / 2), size)
        yield []
    yield from activity(app)


def _frames() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    world, interval = GENERATORS["hills"].generate(SIDE, SIDE, Grid().changed("iso")), sys.getswitchinterval()
    print(f"\n{f'Hills of {SIDE}², in ms':<32}{'median':>8}{'99th':>8}{'worst':>8}{'under':>8}")
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        for zoom, size in (("whole map", None), ("36%", 13), ("100%", 36)):
            for activity in (_raising, panning, playing):
                times = frame_times(load_settings(), world, partial(_zoomed, size, activity))
                print_frames(f"{zoom}, {activity.__name__.strip('_')}", times)
    finally:
        sys.setswitchinterval(interval)
