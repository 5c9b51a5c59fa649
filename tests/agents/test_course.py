"""Replanning in the middle of a run, and saying who waits for whom."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, random_problem, shape_name
from wayscope.agents.incidents import Incident, explained, incidents_at
from wayscope.agents.replanning import ReplannedRun
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.editor.edits.agents import scattered, with_agent_changed
from wayscope.editor.tools.paints import WALL_PAINT, painted
from wayscope.formats.native.read import map_from_text
from wayscope.search.driver import Budget
from wayscope.world.regions import largest_free_region
from wayscope.world.scorer import score
from wayscope.world.terrain import Terrain
from wayscope.world.traps import Trap

CROSSING = """
moves: 4
terrain: |
  ##.##
  ##.##
  .....
  ##.##
  ##.##
agents:
- {name: Across, start: [0, 2], goal: [4, 2]}
- {name: Down, start: [2, 0], goal: [2, 4]}
"""


def course_of(world, planner):
    return ReplannedRun(run_agents(with_planning(world, planner=planner)))


def incidents(plan, tick):
    return list(explained(plan, tick, incidents_at(plan, tick), None))


@pytest.mark.parametrize("planner", ["lacam", "wait", "independent"])
@pytest.mark.parametrize("shape", SHAPES[:4] + SHAPES[-2:], ids=shape_name)
@pytest.mark.sampled
def test_each_step_is_paid_for_on_the_map_as_it_then_was(shape, planner):
    replannings = 0
    for seed in range(12):
        dice, world = random.Random(seed), map_of(random_problem(shape, seed, 9).board)
        if len(largest_free_region(world)) < 16:
            continue
        world = painted(scattered(world, 3, seed), np.arange(0, world.kinds.size, 5), Trap(3))
        course = course_of(world.changed(at_goal=dice.choice(["stay", "leave"])), planner)
        eras = {0: course.plan.log.world}
        for tick in (1, 3):
            paint, cells = dice.choice([WALL_PAINT, Terrain("%", 5.0, "mud")]), dice.sample(range(world.kinds.size), 3)
            edited = painted(course.plan.log.world, np.array(cells), paint)
            if tick < course.plan.log.tracks.end and course.can_go_on(edited, tick):
                walked = course.plan.log.tracks.cells_at(np.arange(tick + 1)[:, None])
                course, eras[tick] = course.replanned(edited, tick, Budget(5), 0), edited
                assert (course.plan.log.tracks.cells_at(np.arange(tick + 1)[:, None]) == walked).all()
                replannings += 1
        boards = {since: board_of(era) for since, era in eras.items()}
        for agent in course.plan.agents:
            path, cost, hits = [tuple(cell) for cell in agent.path.tolist()], 0, 0
            for tick in range(1, len(path)):
                since = max(since for since in eras if since < tick)
                cost += 1 if path[tick] == path[tick - 1] else boards[since].route_cost(path[tick - 1 : tick + 1])
                hits += tick % 3 == 0 and eras[since].traps.at(world.number(path[tick])) is not None
            assert (agent.cost, agent.trap_hits) == (pytest.approx(cost) if agent.arrived else None, hits)
        if planner != "independent":
            for one, other in combinations(course.plan.agents, 2):
                assert all(a != b for a, b in zip(one.path.tolist(), other.path.tolist(), strict=False))
    assert replannings >= 3


def test_an_agent_that_has_arrived_sets_off_again_for_a_new_goal():
    world = map_from_text(
        "moves: 4\nterrain: ['......', '......']\nagents: [{start: [0,0], goal: [1,0]}, {start: [0,1], goal: [5,1]}]"
    )
    course = course_of(world, "lacam")
    plan = course.replanned(with_agent_changed(course.plan.log.world, 0, goal=(2, 0)), 3, Budget(), 0).plan
    assert plan.agents[0].path.tolist() == [[0, 0], [1, 0], [1, 0], [1, 0], [2, 0]]
    assert (plan.agents[0].cost, plan.agents[0].waits, plan.sum_of_costs) == (4, 2, 9)


def test_other_changes_begin_the_run_again():
    course = course_of(map_from_text(CROSSING), "wait")
    world = course.plan.log.world
    assert course.can_go_on(with_agent_changed(world, 0, goal=(3, 2)), 1)
    assert not course.can_go_on(with_agent_changed(world, 0, start=(1, 2)), 1)
    assert not course.can_go_on(with_planning(world, planner="independent"), 1)
    assert not course.can_go_on(painted(world, np.array([world.number((1, 2))]), WALL_PAINT), 1)


@pytest.mark.parametrize(
    ("planner", "expected"),
    [
        ("independent", Incident("conflict", 0, 1, "vertex")),
        ("wait", Incident("hit", 0, 1)),
        ("priority-wait", Incident("wait", 0, 1)),
    ],
)
def test_a_meeting_is_named_with_its_cause(planner, expected):
    plan = course_of(map_from_text(CROSSING), planner).plan
    assert [incidents(plan, tick) for tick in range(4)] == [[], [], [expected], []]


def test_a_deadlock_names_who_is_behind_whom():
    world = map_from_text(CROSSING)
    plan = course_of(
        world.changed(agents=(world.agents[0], replace(world.agents[1], start=(4, 2), goal=(0, 2)))), "wait"
    ).plan
    assert incidents(plan, plan.log.tracks.end) == [Incident("stuck", 0, 1), Incident("stuck", 1, 0)]


def test_an_agent_that_plans_again_keeps_to_the_tide():
    course = course_of(ws.load("low-tide"), "independent")
    world = course.plan.log.world
    path = course.replanned(with_agent_changed(world, 0, goal=(14, 5)), 2, Budget(), 0).plan.agents[0].path
    assert score(world, path).resources == {"tide": 0}
