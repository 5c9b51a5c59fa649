"""The planners that reserve routes, against plain searches over (cell, tick)."""

import math
import random
import threading
from dataclasses import replace

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, random_problem, shape_name
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent
from wayscope.world.traps import Traps

SPARE_TICKS = 40  # past the last move of the others: more than any best route on these maps needs


def drawn(rows, *ends, traps=None):
    """Agents have priority in the order given. `traps` maps cells to (period, phase, active)."""
    world = ws.Map.from_array(np.array([[symbol != "#" for symbol in row] for row in rows]), moves=4)
    agents = tuple(Agent(f"A{place}", *pair, priority=place) for place, pair in enumerate(ends, 1))
    return with_traps(world.changed(agents=agents), traps or {})


def with_traps(world, traps):
    cells = np.array([world.number(cell) for cell in traps], np.int64)
    return world.changed(traps=Traps().with_timings(cells, np.array([*traps.values()], np.int64).reshape(-1, 3)))


def planned(world, planner, budget=None, **params):
    return run_agents(with_planning(world, planner=planner, params=params), budget or Budget())


def random_crowd(shape, seed, with_any_traps=True):
    dice, board = random.Random(seed), random_problem(shape, seed, 6).board
    cells, world = board.free_cells, map_of(board)
    size = dice.randint(1, min(5, len(cells)))
    ends = zip(dice.sample(cells, size), dice.sample(cells, size), strict=True)
    periods = {cell: dice.randint(1, 3) for cell in cells if with_any_traps and seed % 2 and dice.random() < 0.3}
    traps = {cell: (period, dice.randrange(3), dice.randint(1, period)) for cell, period in periods.items()}
    agents = tuple(Agent(f"A{place}", *pair, priority=place) for place, pair in enumerate(ends, 1))
    return with_traps(world.changed(agents=agents, at_goal=dice.choice(("stay", "leave"))), traps), traps


def cells_of(agent):
    return [tuple(cell) for cell in agent.path.tolist()]


def collides(board, others, leaves, cell, following, tick):
    for path in others:
        if leaves and tick + 1 >= len(path):
            continue
        before, after = (path[min(at, len(path) - 1)] for at in (tick, tick + 1))
        midpoints_apart = board.centre(before) + board.centre(after) - board.centre(cell) - board.centre(following)
        if after == following or abs(midpoints_apart) < 1e-9:
            return True
    return False


def best_price(board, traps, others, leaves, agent):
    """The fewest hits and then the least cost, by trying everything, a tick at a time."""
    prices, finishes = {agent.start: (0, 0.0)}, []
    for tick in range(max(map(len, others), default=0) + SPARE_TICKS):
        if agent.goal in prices and (leaves or all(agent.goal not in path[tick:] for path in others)):
            finishes.append(prices[agent.goal])
        reached = {}
        for cell, (hits, cost) in prices.items():
            for following, step in {cell: 1, **board.neighbours[cell]}.items():
                if not collides(board, others, leaves, cell, following, tick):
                    period, phase, active = traps.get(following, (1, 0, 0))
                    price = hits + ((tick + 1 - phase) % period < active), cost + step
                    reached[following] = min(price, reached.get(following, price))
        prices = reached
    return min(finishes)


@pytest.mark.parametrize("planner", ["ca", "hca"])
@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_each_route_is_the_best_one_round_those_before_it(shape, planner):
    checked = 0
    for seed in range(10):
        world, traps = random_crowd(shape, 10 * SHAPES.index(shape) + seed)
        plan, board, others = planned(world, planner), board_of(world), []
        if (plan.status, plan.planner) == ("solved", planner):
            for agent, result in sorted(zip(world.agents, plan.agents, strict=True), key=lambda pair: pair[1].priority):
                hits, cost = best_price(board, traps, others, world.settings.at_goal == "leave", agent)
                assert (result.trap_hits, result.cost) == (hits, pytest.approx(cost, rel=1e-5))
                others.append(cells_of(result))
                checked += 1
    assert checked


def soonest_arrival(board, others, leaves, route):
    steps, tick = {0}, 0
    while len(route) - 1 not in steps or (not leaves and any(route[-1] in path[tick:] for path in others)):
        assert steps, "no waiting gets it there"
        pairs = [(step, ahead) for step in steps for ahead in (step, step + 1) if ahead < len(route)]
        steps = {ahead for step, ahead in pairs if not collides(board, others, leaves, route[step], route[ahead], tick)}
        tick += 1
    return tick


@pytest.mark.parametrize("shape", SHAPES[:4], ids=shape_name)
def test_priority_wait_keeps_each_route_and_adds_the_fewest_waits(shape):
    waits = 0
    for seed in range(60):
        world, _ = random_crowd(shape, seed, with_any_traps=False)
        plan, blind, others = planned(world, "priority-wait"), planned(world, "independent"), []
        if (plan.status, plan.planner) == ("solved", "priority-wait"):
            for result, own in sorted(zip(plan.agents, blind.agents, strict=True), key=lambda pair: pair[0].priority):
                assert list(dict.fromkeys(cells_of(result))) == cells_of(own)
                assert result.steps == soonest_arrival(
                    board_of(world), others, world.settings.at_goal == "leave", cells_of(own)
                )
                others.append(cells_of(result))
                waits += result.waits
    assert waits


def test_priority_wait_waits_at_the_last_moment():
    world = drawn(["##.##", "##.##", ".....", "##.##"], ((2, 0), (2, 3)), ((0, 2), (4, 2)))
    assert planned(world, "priority-wait").agents[1].path[:, 0].tolist() == [0, 1, 1, 2, 3, 4]


@pytest.mark.parametrize("planner", ["priority-wait", "ca", "hca", "whca"])
@pytest.mark.parametrize("traps", [{}, {(1, 0): (999_983, 0, 1), (2, 0): (999_979, 0, 1)}], ids=["plain", "traps"])
def test_a_corridor_with_no_way_past_ends_by_itself_and_names_who_is_stuck(planner, traps):
    plan = planned(drawn(["......"], ((0, 0), (3, 0)), ((5, 0), (0, 0)), traps=traps), planner)
    assert plan.status == "gave_up" and "A2" in plan.reason


@pytest.mark.parametrize("planner", ["ca", "hca", "whca"])
def test_a_hit_that_cannot_be_avoided_is_taken_even_among_huge_periods(planner):
    traps = {(2, 0): (2, 0, 1), (3, 0): (2, 0, 1), (5, 0): (999_983, 0, 1), (6, 0): (999_979, 0, 1)}
    plan = planned(drawn(["........"], ((0, 0), (7, 0)), traps=traps), planner, Budget(memory=200 * 2**20))
    assert (plan.status, plan.agents[0].trap_hits) == ("solved", 1)


@pytest.mark.parametrize("planner", ["ca", "hca", "whca"])
def test_a_long_way_round_beats_a_trap_that_is_always_armed(planner):
    world = drawn(["...", *[".#."] * 20, "..."], ((0, 0), (2, 0)), traps={(1, 0): (1, 0, 1)})
    (agent,) = planned(world, planner).agents
    assert (agent.trap_hits, agent.steps) == (0, 44)


def test_waiting_for_a_goal_to_be_free_does_not_flood_the_search():
    world, work = drawn(["." * 200] * 200, ((0, 100), (199, 100)), ((190, 98), (190, 100))), []
    plan = planned(world, "hca", Budget(on_progress=work.append))
    assert plan.agents[1].steps == 191 and work[-1] < 2000


def test_the_table_of_a_big_map_is_not_cells_times_ticks():
    world = ws.Map.from_array(np.ones((1024, 1024))).changed(agents=(Agent("A", (0, 0), (1023, 1023)),))
    plan = planned(world, "ca", Budget(memory=32 * 2**20))
    assert plan.sum_of_costs == pytest.approx(1023 * math.sqrt(2))


def test_one_that_is_left_no_way_goes_first_unless_priorities_are_set():
    world = drawn([".....", "##.##"], ((2, 1), (2, 0)), ((0, 0), (4, 0)))
    unranked = world.changed(agents=tuple(replace(agent, priority=None) for agent in world.agents))
    assert planned(world, "hca").status == "gave_up"
    assert planned(unranked, "hca").sum_of_costs == 7


@pytest.mark.parametrize("window", [4, 16])
def test_whca_moves_an_agent_off_its_goal_and_back(window):
    world = drawn([".....", "##.##"], ((2, 0), (2, 0)), ((0, 0), (4, 0)))
    assert planned(world, "hca").status == "gave_up"
    assert planned(world, "whca", window=window).sum_of_costs == 7


@pytest.mark.parametrize("planner", ["priority-wait", "ca", "hca", "whca"])
def test_a_cancel_is_heeded(planner):
    cancel = threading.Event()
    cancel.set()
    plan = planned(drawn(["...", "..."], ((0, 0), (2, 0))), planner, Budget(cancel=cancel))
    assert plan.status == "gave_up" and "cancel" in plan.reason
