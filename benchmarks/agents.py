"""Planning for many agents: `hca` against a library written in C++, and `auto` with a crowd."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import PackageNotFoundError, version
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

import wayscope as ws
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.base.limits import MEGABYTE
from wayscope.formats.scenario import read_scenario

Answer = TypeVar("Answer")

PEER = "w9-pathfinding"
REPEATS = 3
HCA_MAP, HCA_AGENTS, HCA_TARGET = "warehouse-10-20-10-2-1", 200, 10
PEER_MOST_TICKS = 500  # the peer needs a limit, and this is twice the longest route
CROWD_MAP, CROWD_AGENTS = "warehouse-20-40-10-2-2", 1000
CROWD_SECONDS, CROWD_MEGABYTES, CROWD_RATIO = 5, 1024, 1.3


def run(data: Path) -> None:
    try:
        peer = f"{PEER} {version(PEER)}"
    except PackageNotFoundError:
        raise SystemExit(f'{PEER} is missing: use make bench, or pip install -e ".[peers]"') from None
    if not (data / "mapf").is_dir():
        raise SystemExit(f"there is no {data / 'mapf'}: put the maps and scenarios of movingai.com's MAPF set there")
    print(f"Many agents, in seconds of processor time, at the best of {REPEATS}.\n")
    _compare_hca(_scenario(data, HCA_MAP, HCA_AGENTS), peer)
    print()
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that the peak of memory is this plan's own
        fresh.submit(_measure_crowd, data).result()


def _scenario(data: Path, name: str, agents: int) -> ws.Map:
    world = ws.load(data / "mapf" / f"{name}.map", moves=4)
    return world.changed(agents=read_scenario(data / "mapf" / f"{name}-random-1.scen").agents_on(world, agents))


def _compare_hca(world: ws.Map, peer: str) -> None:
    from w9_pathfinding import envs, mapf

    grid = envs.Grid(np.where(np.isfinite(world.costs), 1, -1).tolist(), edge_collision=True)
    starts, goals = [agent.start for agent in world.agents], [agent.goal for agent in world.agents]
    ws.warm("hca")
    ours, theirs = [], []
    for _ in range(REPEATS):  # the two take turns, so that a busy moment of the machine falls on both
        ours.append(_timed(lambda: _sum_of_costs(world, "hca")))
        theirs.append(_timed(lambda: mapf.HCAStar(grid).mapf(starts, goals, max_length=PEER_MOST_TICKS)))
    (our_time, our_sum), (their_time, routes) = min(ours), min(theirs)
    if not routes:
        raise SystemExit(f"{peer} found no plan")
    print(f"{f'hca, {HCA_AGENTS} agents on {HCA_MAP}':<48}{'seconds':>8}{'sum of costs':>14}")
    print(f"{'Wayscope':<48}{our_time:>8.2f}{our_sum:>14,.0f}")
    print(f"{peer:<48}{their_time:>8.2f}{sum(len(route) - 1 for route in routes):>14,}")
    ratio = their_time / our_time
    print(f"{'ratio':<48}{ratio:>7.1f}x   target {HCA_TARGET}x: {_verdict(ratio >= HCA_TARGET)}", flush=True)


def _measure_crowd(data: Path) -> None:
    world = _scenario(data, CROWD_MAP, CROWD_AGENTS)
    ws.warm("auto")
    seconds, sum_of_costs = min(_timed(lambda: _sum_of_costs(world, "auto")) for _ in range(REPEATS))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / MEGABYTE
    shortest = _sum_of_costs(world, "independent")
    print(f"auto, {CROWD_AGENTS:,} agents on {CROWD_MAP}")
    for label, figure, most in (
        ("seconds", seconds, CROWD_SECONDS),
        ("peak MB of the whole process", peak, CROWD_MEGABYTES),
        (f"sum of costs / own shortest routes ({shortest:,.0f})", sum_of_costs / shortest, CROWD_RATIO),
    ):
        print(f"{label:<48}{figure:>8.2f}   target {most}: {_verdict(figure <= most)}")
    print(f"{'the same ratio for lacam alone':<48}{_sum_of_costs(world, 'lacam') / shortest:>8.2f}", flush=True)


def _sum_of_costs(world: ws.Map, planner: str) -> float:
    plan = run_agents(with_planning(world, planner=planner))
    if plan.sum_of_costs is None:
        raise SystemExit(f"{planner} found no plan: {plan.reason}")
    return plan.sum_of_costs


def _timed(call: Callable[[], Answer]) -> tuple[float, Answer]:
    began = time.process_time()
    answer = call()
    return time.process_time() - began, answer


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
