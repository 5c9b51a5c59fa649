"""Random crowds on every grid, and a plain judge of plans that shares no code with the planners or the validator."""

import math
import random
import threading
from itertools import combinations, count, pairwise

import numpy as np
import pytest

from tests.support.boards import board_of
from tests.support.reference import ROOT_2, Board, least_costs
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.formats.loading import map_from_text
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent
from wayscope.world.traps import Traps

GROUNDS = (".", "...#", "....##", "....3~#", "..==~#")
OWN_COSTS = ({}, {}, {}, {"~": math.inf}, {"~": 1.0, "3": 0.25})
MOST_REPORTS, MOST_WORK = 600, 30_000


def random_crowd(shape, seed):
    """Up to five agents. Some share a goal, have costs or a priority of their own, or have no route."""
    dice = random.Random(f"{shape} {seed}")
    width, height, ground = dice.randint(3, 6), dice.randint(2, 5), dice.choice(GROUNDS)
    rows = [[dice.choice(ground) for _ in range(width)] for _ in range(height)]
    cells = [(x, y) for y in range(height) for x in range(width)]
    size = dice.randint(2, min(5, len(cells) // 3))
    starts, goals = dice.sample(cells, size), dice.sample(cells, size)
    if dice.random() < 0.3:
        goals[-1] = goals[0]
    for x, y in starts + goals:
        rows[y][x] = dice.choice(ground.replace("#", "").replace("~", ""))
    world = map_from_text(f"legend: {{'~': 6.5, '=': 0.5}}\nterrain: {[''.join(row) for row in rows]}")
    rules = dice.choice(("never", "one", "always")), dice.choice((ROOT_2, ROOT_2, 1.0, 2.0))
    trapped = sorted(dice.sample(range(len(cells)), dice.choice((0, 0, 3))))
    timings = [(dice.randint(1, 4), dice.randint(0, 2), 1) for _ in trapped]
    agents = [
        Agent(f"N{n}", *ends, priority=dice.choice((None, None, None, 1, 3)), costs=dice.choice(OWN_COSTS))
        for n, ends in enumerate(zip(starts, goals, strict=True))
    ]
    return world.changed(
        geometry=world.geometry.changed(*shape, *rules),
        traps=Traps(np.array(trapped), np.array(timings)) if trapped else Traps(),
        agents=tuple(agents),
        at_goal=dice.choice(("auto", "auto", "stay", "leave")),
    )


def run_briefly(world, planner, seed=0):
    """A hopeless run is cancelled by counted work, so that a test does not depend on the machine's speed."""
    cancel, reports = threading.Event(), count()

    def on_progress(work):
        if next(reports) > MOST_REPORTS or work > MOST_WORK:
            cancel.set()

    return run_agents(with_planning(world, planner=planner), Budget(600, cancel=cancel, on_progress=on_progress), seed)


def conflicts_of(board: Board, paths, leaves):
    """Every (tick, agent, other) that the rules call a conflict."""

    def at(agent, tick):
        path = paths[agent]
        return None if leaves[agent] and tick >= len(path) else board.centre(path[min(max(tick, 0), len(path) - 1)])

    found = []
    for tick in range(max(map(len, paths))):
        for one, other in combinations(range(len(paths)), 2):
            a, b, c, d = at(one, tick - 1), at(one, tick), at(other, tick - 1), at(other, tick)
            if None not in (b, d) and (b == d or (a, b) == (d, c) or (_parts(a, b, c, d) and _parts(c, d, a, b))):
                found.append((tick, one, other))
    return found


def _parts(a, b, c, d):
    """Whether c and d are strictly on different sides of the line through a and b."""
    return a != b and ((c - a) / (b - a)).imag * ((d - a) / (b - a)).imag < -1e-9


def judge(world, plan):
    """Hold every figure of a plan against its paths."""
    paths = [[tuple(cell) for cell in agent.path.tolist()] for agent in plan.agents]
    goals = [agent.goal for agent in world.agents]
    leaves = [{"stay": False, "leave": True}.get(world.settings.at_goal, goals.count(goal) > 1) for goal in goals]
    boards = {id(seen.cache): seen for seen in map(world.as_seen_by, world.agents)}
    boards = {key: board_of(seen) for key, seen in boards.items()}
    has_route = []
    for agent, figures, path, leaver in zip(world.agents, plan.agents, paths, leaves, strict=True):
        board = boards[id(world.as_seen_by(agent).cache)]
        _judge_agent(world, board, agent, figures, path, leaver)
        has_route.append(figures.arrived or agent.goal in least_costs(board, agent.start))
    arrived = [agent.arrived for agent in plan.agents]
    conflicts = conflicts_of(board_of(world), paths, [all(both) for both in zip(leaves, arrived, strict=True)])
    assert plan.conflicts == len(conflicts)
    assert plan.scheme == "non-cooperative" or not conflicts
    assert plan.hits == sum(agent.hits for agent in plan.agents)
    assert sorted(agent.priority for agent in plan.agents) == list(range(1, len(paths) + 1))
    assert (plan.status == "solved") == (plan.reason is None)
    assert all(has_route) or plan.status == "no_path"
    if all(arrived):
        assert plan.status != "no_path"
        assert plan.sum_of_costs == pytest.approx(sum(agent.cost for agent in plan.agents))
        assert plan.makespan == max(map(len, paths)) - 1
    else:
        assert plan.status != "solved" and (plan.sum_of_costs, plan.makespan) == (None, None)


def _judge_agent(world, board, agent, figures, path, leaves):
    assert (figures.name, path[0], figures.arrived) == (agent.name, agent.start, path[-1] == agent.goal)
    assert not (leaves and agent.goal in path[:-1])
    costs = [1 if cell == following else board.route_cost([cell, following]) for cell, following in pairwise(path)]
    assert figures.waits == sum(cell == following for cell, following in pairwise(path))
    timing_of = dict(zip(map(world.cell, world.traps.cells), world.traps.timings.tolist(), strict=True))
    met = [(tick, *timing_of[cell]) for tick, cell in enumerate(path) if tick and cell in timing_of]
    assert figures.trap_hits == sum((tick - phase) % period < active for tick, period, phase, active in met)
    if figures.arrived:
        assert path[-2:-1] != [agent.goal]
        assert (figures.steps, figures.cost) == (len(costs), pytest.approx(sum(costs)))
    else:
        assert (figures.steps, figures.cost) == (None, None)
