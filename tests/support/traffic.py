"""Small crowds, and the rules of conflict in plain Python, for the tests of execution and its planners."""

import math
from itertools import combinations

import wayscope as ws
from tests.support.reference import Board, Cell
from wayscope.agents.plan import Plan
from wayscope.agents.runner import run_agents
from wayscope.agents.schemes import with_planning
from wayscope.search.driver import Budget
from wayscope.search.solver import DEFAULT_BUDGET
from wayscope.world.agent import Agent

Move = tuple[Cell, Cell]


def collide(board: Board, one: Move, other: Move) -> bool:
    """They end on one cell, or meet half way, which is a swap or a crossing."""
    halfway, other_halfway = (sum(map(board.centre, move)) for move in (one, other))
    return one[1] == other[1] or abs(halfway - other_halfway) < 1e-6


def are_compatible(board: Board, moves: list[Move]) -> bool:
    return not any(collide(board, *pair) for pair in combinations(moves, 2))


def crowd_on(rows: str, trips: list[Move], **rules: object) -> ws.Map:
    costs = [[{".": 1, "#": math.inf}.get(symbol) or int(symbol) for symbol in row] for row in rows.split()]
    return with_trips(ws.Map.from_array(costs, **{"moves": 4} | rules), trips)


def with_trips(world: ws.Map, trips: list[Move]) -> ws.Map:
    return world.changed(agents=tuple(Agent(f"A{number}", *trip) for number, trip in enumerate(trips)))


def planned(world: ws.Map, planner: str, seed: int = 0, budget: Budget = DEFAULT_BUDGET, **params: object) -> Plan:
    return run_agents(with_planning(world, planner=planner, params=params), budget, seed)


def paths_of(plan: Plan) -> list[list[Cell]]:
    return [list(map(tuple, agent.path.tolist())) for agent in plan.agents]
