"""Executing a tick, against the rule written out plainly."""

import random

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem, shape_name
from tests.support.reference import Board, Cell
from tests.support.traffic import are_compatible, collide, crowd_on, paths_of, planned, with_trips
from wayscope.agents.context import PlanningContext
from wayscope.agents.executor import Execution
from wayscope.agents.instance import instance_of
from wayscope.search.driver import Budget


def settled(board: Board, here: list[Cell], wishes: list[Cell], order: list[int]) -> list[Cell]:
    """Cancel one conflict at a time: swaps, then moves into those who stay, then the best claim's rivals."""
    there = list(wishes)
    while True:
        moving = [agent for agent in order if there[agent] != here[agent]]
        held = {here[agent] for agent in order if agent not in moving}
        pairs = [(first, second) for place, first in enumerate(moving) for second in moving[place + 1 :]]
        losers = (
            [agent for a, b in pairs if (there[a], there[b]) == (here[b], here[a]) for agent in (a, b)]
            or [agent for agent in moving if there[agent] in held]
            or [b for a, b in pairs if collide(board, (here[a], there[a]), (here[b], there[b]))][:1]
        )
        if not losers:
            return there
        for agent in losers:
            there[agent] = here[agent]


def execution_of(world: ws.Map, routes: list[list[Cell]]) -> Execution:
    job = PlanningContext(instance_of(world, "stay", Budget()), {}, Budget(seconds=600), 0)
    return Execution(job, [np.array([world.number(cell) for cell in route]) for route in routes])


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_a_tick_cancels_the_moves_that_the_rule_cancels(shape):
    hit_count = 0
    for seed in range(40):
        board, dice = random_problem(shape, seed, 6).board, random.Random(seed)
        here = dice.sample(board.free_cells, max(1, int(len(board.free_cells) * dice.choice((0.3, 0.6, 0.9)))))
        wishes = [dice.choice([cell, *board.neighbours[cell], *board.neighbours[cell]]) for cell in here]
        moves = list(zip(here, wishes, strict=True))
        world = with_trips(map_of(board), moves)
        execution = execution_of(world, moves)
        execution.advance()
        there = [world.cell(number) for number in execution.here.tolist()]
        assert there == settled(board, here, wishes, execution.instance.order.tolist())
        assert are_compatible(board, list(zip(here, there, strict=True)))
        assert execution.hits[:, 1].tolist() == [agent for agent, cell in enumerate(there) if cell != wishes[agent]]
        for _, agent, blocker in execution.hits.tolist():
            assert wishes[agent] == here[blocker] or collide(board, moves[agent], moves[blocker])
        hit_count += len(execution.hits)
    assert hit_count > 20


def test_a_queue_stops_behind_its_head_and_goes_on_behind_it():
    routes = [[(x, 0), (x + 1, 0)] for x in range(4)] + [[(4, 0), (4, 0), (5, 0)]]
    execution = execution_of(crowd_on("......", [(route[0], route[-1]) for route in routes]), routes)
    execution.advance()
    assert execution.hits.tolist() == [[1, agent, agent + 1] for agent in range(4)]
    execution.advance()
    assert execution.here.tolist() == [1, 2, 3, 4, 5]
    assert len(execution.hits) == 4


def test_a_new_route_takes_over_from_where_the_agent_is():
    execution = execution_of(crowd_on(".. ..", [((0, 0), (1, 1))]), [[(0, 0), (1, 0), (1, 1)]])
    execution.advance()
    execution.reroute(0, np.array([1, 0, 2, 3]))
    while len(execution.under_way):
        execution.advance()
    assert execution.solution().routes[0].tolist() == [0, 1, 0, 2, 3]


def test_an_agent_that_leaves_frees_the_goal_for_the_next():
    plan = planned(crowd_on("...", [((0, 0), (1, 0)), ((2, 0), (1, 0))]), "wait")
    assert paths_of(plan) == [[(0, 0), (1, 0)], [(2, 0), (2, 0), (1, 0)]]
    assert (plan.status, plan.hits) == ("solved", 1)
