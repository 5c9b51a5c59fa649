"""Interpreted, compiled, and changing between the two at every call, kernels give the same answers."""

import itertools
import random

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem
from wayscope.agents.planners import PLANNERS
from wayscope.base.compiled import tiers
from wayscope.base.compiled.tiers import COMPILED, INTERPRETED, Kernel, using_tier
from wayscope.explain.estimates import estimates_for
from wayscope.explain.why_not.breach import find_breach
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import parse_method, refusal_of
from wayscope.search.driver import Budget
from wayscope.search.open_lists import OPEN_LISTS
from wayscope.search.open_lists.playback import Playback
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import Agent
from wayscope.world.resources.random import refined
from wayscope.world.traps import Traps

pytestmark = pytest.mark.filterwarnings("error")  # NumPy warns of an overflow that compiled code would not have

METHODS = [
    *ALGORITHMS.names,
    *(f"astar:open_list={name},count=true" for name in OPEN_LISTS.names),
    *("astar:heuristic=alt", "astar:heuristic=alt-best", "astar:weight=2,reopen=true", "astar:tie=low-h"),
    *("astar:open_list=partial-heap,depth=2", "astar:open_list=cached-heap,depth=2"),
    *("dstar-lite:sight=2", "rtaa:sight=2,lookahead=4", "hpa:cluster=3", "mod-hpt:cluster=3"),
]


@pytest.fixture
def in_every_tier(monkeypatch):
    """Gives what a function returns in each tier. It must make its own map, so that no table is shared."""
    turns = itertools.cycle([COMPILED, INTERPRETED, INTERPRETED])

    def taking_turns(call):
        def in_next_tier(*arguments):
            with using_tier(next(turns)):
                return call(*arguments)

        return in_next_tier

    def check(answer):
        with using_tier(COMPILED):
            expected = answer()
        with using_tier(INTERPRETED):
            assert answer() == expected
        with monkeypatch.context() as patch:
            patch.setattr(tiers, "INTERPRETED_SLOWDOWN", 5000)  # a slice of a few expansions
            patch.setattr(Kernel, "__call__", taking_turns(Kernel.__call__))
            patch.setattr(Kernel, "call_as", taking_turns(Kernel.call_as))
            patch.setattr("wayscope.search.driver.SLICE", 7)
            assert answer() == expected

    return check


def dressed(world, seed):
    """With traps, and resources of every kind in turn."""
    dice = random.Random(seed)
    cells = [cell for cell in np.flatnonzero(np.isfinite(world.costs)).tolist() if dice.random() < 0.15]
    timings = [(period := dice.randint(2, 4), dice.randint(-3, 3), dice.randint(1, period - 1)) for _ in cells]
    world = world.changed(traps=Traps(np.array(cells, np.int64), np.array(timings, np.int64).reshape(-1, 3)))
    return refined(world, resources=2, risk=seed % 2 == 1, dependent=seed % 5 == 3, timed=seed % 3 == 2, seed=seed)


def far_down(world, side):
    """The same ground in the far corner of a large map, where cell numbers fill many bits."""
    costs = np.zeros((side, side))
    costs[-world.height :, -world.width :] = world.costs
    return ws.Map.from_array(costs, world.grid, layout=world.layout, moves=world.moves, diagonal=world.diagonal)


def without_times(data):
    return {key: value for key, value in data.items() if key not in ("search_ms", "plan_ms", "interpreted", "front")}


def search(world, start, goal, method):
    result = find_route(world, start, goal, method, record=True)
    trace, replay = result.trace, Replay(result.trace)
    replay.go_to_step(trace.steps // 2)
    figures = trace.view.figures(replay)
    seen = [replay.shades.tobytes(), replay.route_to(int(trace.states[0])).tolist(), repr(figures.lines)]
    if trace.lists.uses and trace.lists.open_list.picture_of:
        seen.append(Playback(trace.lists).at(replay.events_done)[1])
    events = [column.tolist() for column in (trace.kinds, trace.states, trace.parents, trace.g, trace.h)]
    return without_times(result.to_json()), [one.path.tolist() for one in result.front or ()], events, seen


@pytest.mark.parametrize("text", METHODS)
def test_every_search(text, in_every_tier):
    method, searched = parse_method(text), 0
    for seed in range(200):
        problem = random_problem(SHAPES[seed % len(SHAPES)], seed, 12)
        if searched < 12 and not refusal_of(method, dressed(map_of(problem.board), seed)):
            searched += 1
            ends = problem.start, problem.goal
            in_every_tier(lambda: search(dressed(map_of(problem.board), seed), *ends, method))  # noqa: B023
    assert searched == 12


@pytest.mark.parametrize("algorithm", ALGORITHMS.names)
@pytest.mark.sampled
def test_every_search_with_large_cell_numbers_and_costs(algorithm, in_every_tier):
    dice, side = np.random.default_rng(0), 400
    has_terrain = algorithm not in ("jps", "visibility-graph", "navmesh")
    costs = 3e6 * (dice.integers(1, 4, (8, 8)) if has_terrain else 1) * (dice.random((8, 8)) > 0.1)
    costs[0, 0] = costs[-1, -1] = 3e6
    ends, method = ((side - 8, side - 8), (side - 1, side - 1)), parse_method(algorithm)
    in_every_tier(lambda: search(far_down(ws.Map.from_array(costs), side), *ends, method))


def crowd(seed):
    dice, shape = np.random.default_rng(seed), SHAPES[5 * seed % len(SHAPES)]
    costs = dice.choice([[1], [1, 1, 3], [0.01, 5000]][seed % 3], (6, 7)) * (dice.random((6, 7)) > 0.15)
    world = ws.Map.from_array(costs, shape[0], layout=shape[1], moves=shape[2])
    world = far_down(world, 60) if seed % 4 == 3 else world
    free = [world.cell(cell) for cell in np.flatnonzero(np.isfinite(world.costs))]
    starts, goals = (dice.permutation(len(free))[:4] for _ in range(2))
    agents = tuple(Agent(f"A{start}", free[start], free[goal]) for start, goal in zip(starts, goals, strict=True))
    return (dressed(world, seed) if seed % 2 else world).changed(agents=agents)


@pytest.mark.parametrize("planner", PLANNERS.names)
@pytest.mark.slow
def test_every_planner(planner, in_every_tier):
    def plan(seed):
        planned = ws.run(crowd(seed), planner=planner, seed=seed)
        return without_times(planned.to_json()), planned.log.expanded

    for seed in range(8):
        in_every_tier(lambda: plan(seed))  # noqa: B023


def test_the_overlays_and_why_not(in_every_tier):
    def explain(seed):
        world = crowd(seed)
        agent = world.agents[0]
        estimates, breach = estimates_for(world, agent, Budget()), find_breach(world, agent.start, (0, 0), Budget())
        return estimates.h.tolist(), estimates.true.tolist(), breach.route.tolist()

    for seed in range(4):
        in_every_tier(lambda: explain(seed))  # noqa: B023
