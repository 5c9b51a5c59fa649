"""`cbs`, judged by known answers, published sums of costs and a brute-force search of the joint states."""

import csv
import math
import random
import threading
from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, TERRAIN_SETS, board_of, map_of, shape_name
from tests.support.commands import REPOSITORY
from tests.support.joint import Walker, least_sum_of_costs
from tests.support.reference import ROOT_2, Board, least_costs
from wayscope.agents.context import PlanningContext
from wayscope.agents.instance import instance_of
from wayscope.agents.plan import Plan
from wayscope.agents.planners.cbs.cbs import search
from wayscope.agents.planners.cbs.narration import ANSWERED, SPLIT
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.base.limits import MEGABYTE
from wayscope.formats.loading import open_map
from wayscope.formats.native.read import map_from_text
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent

CASES = yaml.safe_load((REPOSITORY / "tests" / "cases" / "agents.yaml").read_text(encoding="utf-8"))
PUBLISHED = {"empty-8-8": 16, "random-32-32-20": 30, "room-32-32-4": 15, "maze-32-32-2": 10, "den312d": 15}


def cbs(world: ws.Map, **limits) -> Plan:
    return run_agents(with_planning(world, planner="cbs"), Budget(**limits))


def job_on(world: ws.Map) -> PlanningContext:
    return PlanningContext(instance_of(world, world.settings.at_goal or "auto", Budget()), {}, Budget(), 0)


def with_agents(costs: list[list[float]], *ends: tuple) -> ws.Map:
    agents = tuple(Agent(f"Agent {number}", *pair) for number, pair in enumerate(ends, 1))
    return ws.Map.from_array(costs, moves=4).changed(agents=agents)


def random_world(shape: tuple, seed: int, count: int, width: int, height: int) -> tuple[ws.Map, list[Walker]]:
    """Some agents share a goal, and some have costs of their own."""
    dice = random.Random(seed)
    terrains, walls = dice.choice(TERRAIN_SETS), dice.choice((0, 0.15, 0.3))
    cells = [(x, y) for y in range(height) for x in range(width)]
    starts, goals = dice.sample(cells, count), dice.sample(cells, count)
    at_goal = dice.choice(("auto", "auto", "leave"))
    goals[0] = dice.choice((goals[0], goals[0], goals[1]))
    costs = tuple(
        tuple(
            math.inf if (x, y) not in starts + goals and dice.random() < walls else dice.choice(terrains)
            for x in range(width)
        )
        for y in range(height)
    )
    board = Board(costs, *shape, dice.choice(("never", "one", "always")), dice.choice((ROOT_2, 1.0, 2.0)))
    agents, walkers = [], []
    for start, goal in zip(starts, goals, strict=True):
        ground = dice.choice((1.0, 1.0, 0.5, 4.0))
        own = replace(board, costs=tuple(tuple(ground if cost == 1 else cost for cost in row) for row in costs))
        agents.append(Agent(f"From {start}", start, goal, costs={} if ground == 1 else {".": ground}))
        walkers.append(Walker(own, start, goal, at_goal == "leave" or goals.count(goal) > 1))
    return map_of(board).changed(agents=tuple(agents), at_goal=at_goal), walkers


def assert_as_brute_force(world: ws.Map, walkers: list[Walker]) -> None:
    if any(walker.goal not in least_costs(walker.board, walker.start) for walker in walkers):
        assert cbs(world, seconds=1).status == "no_path"
        return
    least, plan = least_sum_of_costs(walkers), cbs(world)
    assert (plan.status, plan.sum_of_costs) == ("no_path" if least is None else "solved", pytest.approx(least))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_answers(case):
    world, least = map_from_text(yaml.safe_dump(case["map"]), case["name"]), case["least_sum_of_costs"]
    plan = cbs(world)
    assert (plan.status, plan.sum_of_costs) == ("no_path" if least is None else "solved", pytest.approx(least))
    walkers = [Walker(board_of(world), agent.start, agent.goal, leaves=False) for agent in world.agents]
    assert least_sum_of_costs(walkers) == pytest.approx(least)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=8)
@given(seed=st.integers(0, 2**32), size=st.sampled_from([(2, 5, 2), (2, 4, 4), (3, 3, 2), (3, 2, 3)]))
@pytest.mark.sampled
def test_it_equals_brute_force(shape, seed, size):
    assert_as_brute_force(*random_world(shape, seed, *size))


@settings(max_examples=100)
@given(seed=st.integers(0, 2**32), size=st.sampled_from([(5, 5), (8, 2), (7, 3)]))
def test_it_equals_brute_force_among_corridors_and_rectangles(seed, size):
    assert_as_brute_force(*random_world(("square", None, 4), seed, 2, *size))


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
def test_the_plain_algorithm_finds_the_same_cost_with_no_shortcut(shape):
    for seed in range(8):
        world, _ = random_world(shape, seed, 2, 4, 4)
        if (best := cbs(world)).status == "solved" and best.sum_of_costs < best.lower_bound + 3:
            plain = run_agents(with_planning(world, planner="cbs", params={"plain": True}), record=True)
            assert plain.sum_of_costs == pytest.approx(best.sum_of_costs)
            lines = [plain.log.trace.step(index).line for index in range(len(plain.log.trace))]
            assert lines == [SPLIT] * (len(lines) - 1) + [ANSWERED]


def test_of_the_cheapest_plans_it_takes_the_one_with_the_fewest_hits():
    """Either may wait at the crossing. Only one of the two ways keeps them both off the trap, whichever it is."""
    for phase in (1, 2):
        traps = [{"at": [2, 1], "period": 8, "phase": phase + 1}]
        agents = [{"start": [0, 1], "goal": [2, 1]}, {"start": [1, 0], "goal": [1, 2]}]
        text = yaml.safe_dump({"moves": 4, "terrain": "#.#\n...\n#.#\n", "agents": agents, "traps": traps})
        plan = cbs(map_from_text(text, "crossing"))
        assert (plan.sum_of_costs, plan.trap_hits) == (5, 0)


@pytest.mark.parametrize("kind", ["random", "even"])
@pytest.mark.parametrize("name", PUBLISHED)
def test_published_sums_of_costs(shared_data, name, kind):
    scenario, count = f"{name}-{kind}-1.scen", PUBLISHED[name]
    with (shared_data / "mapf" / "optimal_sum_of_costs.csv").open(encoding="utf-8") as file:
        sums = {(row["scen"], int(row["agents"])): int(row["sum_of_costs"]) for row in csv.DictReader(file)}
    assert (
        cbs(open_map(shared_data / "mapf" / scenario, moves=4, agents=count).world).sum_of_costs
        == sums[scenario, count]
    )


def test_two_that_cross_open_ground_in_step_need_little_work():
    world = with_agents([[1] * 30] * 30, ((0, 1), (29, 28)), ((1, 0), (28, 29)))
    assert search(job_on(world), 50_000).status == "solved"
    assert cbs(world).sum_of_costs == 2 * 56 + 1


def test_two_that_meet_in_a_corridor_need_little_work():
    wall = [1, *[0] * 38, 1]
    world = with_agents([wall, [1] * 40, wall], ((0, 0), (39, 0)), ((39, 2), (0, 2)))
    assert search(job_on(world), 20_000).status == "solved"
    assert cbs(world).sum_of_costs == 41 + 40 + 41


def test_a_passing_bay_of_deep_mud_is_used_at_its_price():
    world = with_agents([[1] * 5, [0, 500, 0, 0, 0]], ((0, 0), (4, 0)), ((4, 0), (0, 0)))
    assert cbs(world).sum_of_costs == 510


def test_traps_break_ties_and_no_more():
    def outcome(terrain: str, trap: list[int]) -> tuple[float, int]:
        agents, traps = [{"start": [0, 0], "goal": [1, 1]}], [{"at": trap, "period": 1}]
        text = yaml.safe_dump({"moves": 4, "terrain": terrain, "agents": agents, "traps": traps})
        agent = cbs(map_from_text(text, "traps")).agents[0]
        return agent.cost, agent.trap_hits

    assert outcome("..\n..\n", [1, 0]) == outcome("..\n..\n", [0, 1]) == (2, 0)
    assert outcome("..\n2.\n", [1, 0]) == (2, 1)


def test_three_that_cannot_change_their_order_round_a_ring_are_named():
    ring = [[1, 1, 1], [1, 0, 1], [1, 1, 1]]
    plan = cbs(with_agents(ring, ((0, 0), (2, 0)), ((2, 0), (0, 0)), ((2, 2), (2, 2))))
    assert plan.status == "no_path"
    assert all(agent.name in plan.reason for agent in plan.agents)


@pytest.fixture
def long_corridor() -> ws.Map:
    """Impossible, and too long for that to be proven."""
    return with_agents([[1] * 1500], ((0, 0), (1499, 0)), ((1499, 0), (0, 0)))


def test_it_gives_up_at_the_same_work_every_time(long_corridor):
    jobs = job_on(long_corridor), job_on(long_corridor)
    assert [search(job, 100_000).status for job in jobs] == ["gave_up"] * 2
    assert 100_000 < jobs[0].work_done == jobs[1].work_done < 150_000


@pytest.mark.parametrize(("limit", "cause"), [({"seconds": 0.3}, "time limit"), ({"memory": 2 * MEGABYTE}, "memory")])
def test_it_heeds_its_limits(long_corridor, limit, cause):
    plan = cbs(long_corridor, **limit)
    assert (plan.status, plan.conflicts) == ("gave_up", 0)
    assert cause in plan.reason


def test_it_can_be_cancelled(long_corridor):
    cancel = threading.Event()
    plan = cbs(long_corridor, cancel=cancel, on_progress=lambda work: work > 50_000 and cancel.set())
    assert (plan.status, plan.reason) == ("gave_up", "cancelled")
