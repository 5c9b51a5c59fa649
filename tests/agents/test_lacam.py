"""PIBT and LaCAM, against a plain search of everywhere that the agents can get to together."""

import math
import random
import threading
from dataclasses import replace
from itertools import pairwise, product

import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, random_problem, shape_name
from tests.support.reference import Board, Cell, fewest_steps
from tests.support.traffic import are_compatible, crowd_on, paths_of, planned, with_trips
from wayscope.formats.loading import open_map
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent

BOTH = pytest.mark.parametrize("planner", ["pibt", "lacam"])
HEAD_ON = [((0, 0), (3, 0)), ((3, 0), (0, 0))]


def has_plan(boards: list[Board], starts: list[Cell], goals: list[Cell], leave: bool) -> bool:
    seen, waiting = {tuple(starts)}, [tuple(starts)]
    while waiting and tuple(goals) not in seen:
        cells = waiting.pop()
        present = [agent for agent, cell in enumerate(cells) if not (leave and cell == goals[agent])]
        for targets in product(*([cells[agent], *boards[agent].neighbours[cells[agent]]] for agent in present)):
            moved = dict(zip(present, targets, strict=True))
            after = tuple(moved.get(agent, cell) for agent, cell in enumerate(cells))
            if after not in seen and are_compatible(boards[0], [(cells[agent], after[agent]) for agent in present]):
                seen.add(after)
                waiting.append(after)
    return tuple(goals) in seen


def assert_legal(world: ws.Map, paths: list[list[Cell]]) -> None:
    for agent, path in zip(world.agents, paths, strict=True):
        neighbours = board_of(world.as_seen_by(agent)).neighbours
        assert (path[0], path[-1]) == (agent.start, agent.goal)
        assert all(after == cell or after in neighbours[cell] for cell, after in pairwise(path))


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_lacam_finds_a_plan_exactly_when_there_is_one(shape):
    statuses = set()
    for seed in range(40):
        problem, dice = random_problem(shape, seed, 4), random.Random(seed)
        cells = sorted(fewest_steps(problem.board, problem.start))
        count, leave = min(len(cells), 4 if len(cells) < 5 else 3 if len(cells) < 7 else 2), seed % 3 == 0
        starts, goals = dice.sample(cells, count), dice.choices(cells, k=count) if leave else dice.sample(cells, count)
        world = with_trips(map_of(problem.board), list(zip(starts, goals, strict=True)))
        plan = planned(world.changed(at_goal="leave" if leave else "stay"), "lacam", seed)
        assert plan.status == ("solved" if has_plan([problem.board] * count, starts, goals, leave) else "no_path")
        if plan.status == "solved":
            assert_legal(world, paths_of(plan))
        statuses.add(plan.status)
    assert statuses == {"solved", "no_path"}


def test_lacam_is_complete_when_agents_have_walls_of_their_own(tmp_path):
    statuses = set()
    for seed in range(60):
        dice = random.Random(seed)
        rows = ["...", "".join(dice.choices(".~#", k=3)), "".join(dice.choices(".~#", k=3))]
        head = f"moves: {dice.choice((4, 8))}\nlegend: {{'~': {{name: water, cost: 2}}}}\nterrain: |"
        (tmp_path / "lake.yaml").write_text("\n  ".join([head, *rows]))
        world, top = open_map(tmp_path / "lake.yaml").world, [(x, 0) for x in range(3)]
        goals, own = dice.sample(top, 3), [dice.choice(({}, {"water": math.inf})) for _ in top]
        world = world.changed(agents=tuple(Agent(str(x), top[x], goals[x], costs=own[x]) for x in range(3)))
        plan, boards = planned(world, "lacam"), [board_of(world.as_seen_by(agent)) for agent in world.agents]
        assert plan.status == ("solved" if has_plan(boards, top, goals, leave=False) else "no_path")
        if plan.status == "solved":
            assert_legal(world, paths_of(plan))
        statuses.add(plan.status)
    assert statuses == {"solved", "no_path"}


@BOTH
def test_two_change_places_in_a_dead_end_by_backing_out_of_it(planner):
    world = crowd_on(".######## ......... .########", [((7, 1), (8, 1)), ((8, 1), (7, 1))])
    plan = planned(world, planner)
    assert plan.status == "solved"
    assert plan.makespan <= 2 * world.width


@BOTH
def test_an_agent_alone_takes_its_cheapest_route(planner):
    assert planned(crowd_on(".9. ...", [((0, 0), (2, 0))]), planner).sum_of_costs == 4


@BOTH
@pytest.mark.parametrize("first", [0, 1])
def test_the_agent_with_priority_crosses_first(planner, first):
    world = crowd_on("#.# ... #.#", [((0, 1), (2, 1)), ((1, 0), (1, 2))])
    agents = tuple(replace(agent, priority=1 if n == first else None) for n, agent in enumerate(world.agents))
    steps = [agent.steps for agent in planned(world.changed(agents=agents), planner).agents]
    assert (steps[first], steps[1 - first]) == (2, 3)


@BOTH
def test_the_seed_decides_the_plan(planner):
    world = crowd_on("...... " * 6, [((x, 0), (5 - x, 5)) for x in range(6)])
    first, again, other = (paths_of(planned(world, planner, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_pibt_gives_up_by_itself_where_lacam_proves_that_there_is_no_plan():
    gave_up, proof = (planned(crowd_on("....", HEAD_ON), planner) for planner in ("pibt", "lacam"))
    assert (gave_up.status, proof.status) == ("gave_up", "no_path")
    assert "no nearer" in gave_up.reason
    assert "all 6 ways" in proof.reason


def test_lacam_gives_up_when_memory_runs_out_or_it_is_cancelled():
    world = crowd_on("." * 60, [((x, 0), (59 - x, 0)) for x in range(8)])
    plan = planned(world, "lacam", budget=Budget(memory=200_000))
    assert plan.status == "gave_up" and "memory" in plan.reason
    cancel = threading.Event()
    budget = Budget(cancel=cancel, on_progress=lambda work: cancel.set() if work > 50_000 else None)
    plan = planned(world, "lacam", budget=budget)
    assert (plan.status, plan.reason) == ("gave_up", "cancelled")


@pytest.mark.parametrize(("name", "count"), [("maze-32-32-2", 300), ("room-32-32-4", 300), ("random-32-32-20", 400)])
def test_lacam_solves_crowded_benchmark_maps(shared_data, name, count):
    world = open_map(shared_data / "mapf" / f"{name}-random-1.scen", agents=count).world
    assert planned(world.changed(geometry=world.geometry.changed(moves=4)), "lacam").status == "solved"
