"""Ticks of a `Crowd`, against planning the whole run again, and frames of patrols in the window."""

import os
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path
from timeit import timeit

import numpy as np
import pygame

import wayscope as ws
from benchmarks.window import WAREHOUSE, frame_times, playing, playing_close_up, print_frames
from wayscope.formats.config import load_settings
from wayscope.formats.loading import open_map
from wayscope.ui.launch import SWITCH_SECONDS
from wayscope.world.grid import Cell

SIDE, FEW, TICKS_A_DOOR, MANY, LONG_RUN = 64, 100, 25, 1000, 10_000
DOOR = [(SIDE // 2, y) for y in range(30, 34)]


def run(data: Path) -> None:
    _door()
    world = open_map(data / "mapf" / f"{WAREHOUSE}-random-1.scen", agents=MANY, moves=4).world
    _warehouse(world)
    _frames(world)


def _timed_tick(
    crowd: ws.Crowd, places: np.ndarray, dice: np.random.Generator, door: dict[Cell, int] | None = None
) -> float:
    """In ms, with a new goal for each agent that has arrived."""
    began = time.process_time()
    if door:
        crowd.set_costs(door)
    for agent in np.flatnonzero(crowd.arrived).tolist():
        crowd.set_goal(agent, places[dice.integers(len(places))].tolist())
    crowd.step()
    return 1000 * (time.process_time() - began)


def _door() -> None:
    dice = np.random.default_rng(1)
    costs = (dice.random((SIDE, SIDE)) > 0.1).astype(float)
    costs[:, SIDE // 2 - 1 : SIDE // 2 + 2] = 1
    costs[4:-4, SIDE // 2] = 0
    for moves in (4, 8):
        world = ws.Map.from_array(costs, moves=moves)
        places = np.argwhere(np.isfinite(ws.reachable(world, (SIDE // 2, 0), 1e9)))[:, ::-1]
        trips = dice.permutation(places)[: 2 * FEW].reshape(FEW, 2, 2)
        crowd, times = ws.Crowd(world, trips), []
        plain = np.median([timeit(crowd.step, timer=time.process_time, number=1) for _ in range(30)])
        for tick in range(41 * TICKS_A_DOOR):
            door = dict.fromkeys(DOOR, tick // TICKS_A_DOOR % 2) if tick % TICKS_A_DOOR == 0 else None
            times.append(_timed_tick(crowd, places, dice, door))
        rounds = np.reshape(times, (-1, TICKS_A_DOOR))[1:]
        steady = np.mean([_timed_tick(crowd, places, dice) for _ in range(1100)][100:])
        whole = min(ws.run(world.with_costs({DOOR[0]: 1}), trips).plan_ms for _ in range(3))
        after = np.median(rounds[:, 0])
        following = np.median(rounds, axis=0)[1:].max()
        print(f"{FEW} agents on {SIDE}² with {moves} moves, in ms: a tick {1000 * plain:.2f}; with goals {steady:.2f}")
        print(f"  with a door's change too {after:.2f}, then at most {following:.2f}; `run` {whole / after:.0f}x that")


def _warehouse(world: ws.Map) -> None:
    dice, crowd, peaks, times = np.random.default_rng(2), ws.Crowd(world), [], []
    places = np.argwhere(np.isfinite(world.costs))[:, ::-1]
    for _ in range(10):
        times += [_timed_tick(crowd, places, dice) for _ in range(LONG_RUN // 10)]
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    print(f"{MANY:,} agents on {WAREHOUSE}: {np.mean(times[1:]):.2f} ms a tick over {LONG_RUN:,} ticks")
    print(f"Peak memory after each {LONG_RUN // 10:,}, in MB: {peaks}")


def _frames(world: ws.Map) -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    pygame.display.init()
    agents = tuple(replace(agent, other_goals=(agent.start,), patrols=True) for agent in world.agents)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    print(f"\n{'Frames, in ms':<32}{'median':>8}{'99th':>8}{'worst':>8}{'under':>8}")
    try:
        for activity in (playing, playing_close_up):
            times = frame_times(load_settings(), world.changed(agents=agents), activity)
            print_frames(f"1,000 patrols, {activity.__name__.replace('_', ' ')}", times)
    finally:
        sys.setswitchinterval(interval)
