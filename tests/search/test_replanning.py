"""LPA*, D* Lite and RTAA*, with fog and without, judged by the plain Dijkstra."""

import math
import random
import threading
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, map_of, problems, random_problem, shape_name
from tests.support.reference import least_costs
from wayscope.base.prose import plain
from wayscope.search.driver import Budget
from wayscope.search.problem import RepairMemory
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig

REPAIRERS = ("lpa", "dstar-lite")
PAINTS = ((math.inf, 1.0), (math.inf, math.inf, 1.0, 1.1, 7.0, 0.3, 0.05), (math.inf, 1e-30, 1.0, 1e30))


def edits(shape, seed):
    """A problem as it is at first and after each edit, with the cells that the edit painted."""
    problem, dice = random_problem(shape, seed, 8), random.Random(seed)
    paints, costs = dice.choice(PAINTS), [list(row) for row in problem.board.costs]
    yield problem, {}
    for _ in range(8):
        if dice.random() < 0.3:
            problem = replace(problem, start=dice.choice(problem.board.free_cells))
        cells = [(dice.randrange(len(costs[0])), dice.randrange(len(costs))) for _ in range(dice.choice((0, 1, 2, 6)))]
        painted = {cell: dice.choice(paints) for cell in cells if cell not in (problem.start, problem.goal)}
        for (x, y), cost in painted.items():
            costs[y][x] = cost
        problem = replace(problem, board=replace(problem.board, costs=tuple(map(tuple, costs))))
        yield problem, painted


def assert_arrives_if_it_can(problem, result, least):
    assert result.status == ("no_path" if least is None else "found")
    if least is not None:
        assert (tuple(result.path[0]), tuple(result.path[-1])) == (problem.start, problem.goal)
        assert result.cost == pytest.approx(problem.board.route_cost(result.path))


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32))
@pytest.mark.sampled
def test_a_repair_equals_a_fresh_dijkstra_after_any_edits(shape, seed):
    planners, memories = [], {name: RepairMemory() for name in REPAIRERS}
    for problem, painted in edits(shape, seed):
        world, least = map_of(problem.board), least_costs(problem.board, problem.start).get(problem.goal)
        planners = planners or [ws.Replanner(world, problem.start, problem.goal, name) for name in REPAIRERS]
        for planner in planners:
            planner.move_to(problem.start)
            planner.set_costs(painted)
            result = planner.solve()
            assert_arrives_if_it_can(problem, result, least)
            assert least is None or (result.optimal and math.isclose(result.cost, least, rel_tol=1e-7))
        for name, memory in memories.items():  # an h that overestimates must still lead to the goal
            result = find_route(world, problem.start, problem.goal, SolverConfig(name, "manhattan"), memory=memory)
            assert_arrives_if_it_can(problem, result, least)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=10)
@given(data=st.data(), sight=st.integers(1, 3), lookahead=st.sampled_from([1, 3, 32]))
@pytest.mark.sampled
def test_an_agent_in_fog_arrives_whenever_it_can(shape, data, sight, lookahead):
    problem = data.draw(problems((shape,)))
    least = least_costs(problem.board, problem.start).get(problem.goal)
    for method in (
        SolverConfig("dstar-lite", params={"sight": sight}),
        SolverConfig("rtaa", params={"sight": sight, "lookahead": lookahead}),
        SolverConfig("rtaa", params={"lookahead": lookahead}),
    ):
        result = problem.solve(method)
        assert_arrives_if_it_can(problem, result, least)
        assert not result.optimal


@settings(max_examples=25)
@given(problems(longest_side=7), st.integers(2, 3))
def test_each_move_in_fog_is_the_best_by_what_has_been_seen(problem, sight):
    board, seen = problem.board, set()
    path = [tuple(cell) for cell in problem.solve(SolverConfig("dstar-lite", params={"sight": sight})).path.tolist()]
    cheapest, cells = np.min(board.costs), list(np.ndindex(len(board.costs[0]), len(board.costs)))
    for here, following in pairwise(path):
        seen |= {cell for cell in cells if abs(board.centre(cell) - board.centre(here)) <= sight + 1e-9}
        rows = [
            [cost if (x, y) in seen else cheapest for x, cost in enumerate(row)] for y, row in enumerate(board.costs)
        ]
        believed = replace(board, costs=tuple(map(tuple, rows)))
        by_this_move = believed.neighbours[here][following] + least_costs(believed, following)[problem.goal]
        assert by_this_move == pytest.approx(least_costs(believed, here)[problem.goal])


@settings(max_examples=25)
@given(problems(longest_side=7))
def test_a_learned_h_never_overestimates(problem):
    trace, world = (
        problem.solve(SolverConfig("rtaa", params={"lookahead": 2}), record=True).trace,
        map_of(problem.board),
    )
    for cell in np.unique(trace.states).tolist():
        least = least_costs(problem.board, world.cell(cell)).get(problem.goal, math.inf)
        assert trace.h[trace.states == cell].max() <= least * (1 + 1e-6)


@pytest.mark.parametrize("algorithm", ["dstar-lite", "rtaa"])
def test_the_replay_walks_and_lifts_the_fog(algorithm):
    world = ws.load("fog-maze")
    agent = world.agents[0]
    result = find_route(world, agent.start, agent.goal, SolverConfig(algorithm, params={"sight": 2}), record=True)
    replay, walk = Replay(result.trace), []
    for step in range(min(result.trace.steps, 800)):
        replay.go_to_step(step)
        figures = result.trace.view.figures(replay)
        walk += [list(world.cell(figures.walker))] * (len(walk) == figures.fog_mask.tick)
        assert plain(narrate(replay)).endswith(".")
    assert len(walk) > 10 and walk == result.path[: len(walk)].tolist()
    in_sight = [any(math.dist((x, y), cell) <= 2 for cell in walk) for y, x in np.ndindex(world.kinds.shape)]
    assert (figures.fog_mask.seen_at <= figures.fog_mask.tick).ravel().tolist() == in_sight


@pytest.mark.parametrize("algorithm", ["dstar-lite", "rtaa"])
def test_what_one_search_saw_in_fog_is_unknown_to_the_next(algorithm):
    maze, field = ws.load("fog-maze"), ws.Map.from_array(np.ones((15, 23)), moves=4)
    first, second = (ws.solve(maze, algorithm=algorithm, sight=3) for _ in range(2))
    assert first.path.tolist() == second.path.tolist()
    assert ws.solve(field, (0, 0), (22, 0), algorithm, sight=3).steps == 22


def test_the_fog_maze_costs_twice_as_many_moves_as_it_would_in_plain_sight():
    world = ws.load("fog-maze")
    groping, knowing = ws.solve(world), ws.solve(world, sight=0)
    assert groping.algorithm == "dstar-lite"
    assert groping.steps > 2 * knowing.steps
    assert len(np.unique(groping.path, axis=0)) < len(groping.path)  # it backs out of dead ends


@pytest.mark.parametrize("algorithm", REPAIRERS)
def test_a_large_search_is_kept_through_growing_buffers_and_a_cheaper_terrain(algorithm):
    costs = np.random.default_rng(1).choice([0, 1, 1, 2, 5.0], (200, 200))
    costs[:3, :3] = costs[-3:, -3:] = 1
    planner = ws.Replanner(ws.Map.from_array(costs), (0, 0), (199, 199), algorithm)
    first = planner.solve()
    assert (planner.solve().expanded, planner.solve().cost) == (0, first.cost)
    costs[100, 100] = 0.99
    planner.set_costs({(100, 100): 0.99})
    result = planner.solve()
    assert result.cost == pytest.approx(ws.solve(ws.Map.from_array(costs), (0, 0), (199, 199)).cost)
    assert result.expanded < first.expanded


def test_an_interrupted_repair_keeps_nothing_and_spares_the_memory_that_it_was_copied_from():
    free, memory, cancel = np.ones((300, 300)), RepairMemory(), threading.Event()
    trip = (0, 0), (299, 0), SolverConfig("lpa")
    find_route(ws.Map.from_array(free), *trip, memory=memory)
    walled, copy = free.copy(), memory.copy()
    walled[:-1, 150] = 0
    cancel.set()
    assert find_route(ws.Map.from_array(walled), *trip, Budget(cancel=cancel), memory=copy).status == "gave_up"
    assert copy.kept is None
    again = find_route(ws.Map.from_array(free), *trip, memory=memory)
    assert (again.cost, again.expanded) == (299, 0)


@pytest.mark.parametrize(
    ("costs", "words"),
    [
        ([(1, 0)], "must be a dict"),
        ({(1, 0): 5, (9, 0): 1}, r"\(9, 0\) is off the map"),
        ({(1, 0): -1}, r"cost of cell \(1, 0\)"),
        ({(1, 0): math.nan}, r"cost of cell \(1, 0\)"),
        ({(2, 0): 0}, r"goal \(2, 0\) cannot become a wall"),
        ({3: 1}, "two whole numbers"),
    ],
)
def test_refused_costs_change_nothing(costs, words):
    planner = ws.Replanner(ws.Map.from_array([[1, 1, 1]]), (0, 0), (2, 0))
    with pytest.raises(ws.WayscopeError, match=words):
        planner.set_costs(costs)
    assert planner.solve().cost == 2


def test_an_algorithm_that_cannot_repair_is_refused():
    with pytest.raises(ws.WayscopeError, match="astar cannot repair a search: use lpa or dstar-lite"):
        ws.Replanner(ws.Map.from_array([[1, 1]]), (0, 0), (1, 0), "astar")
