"""The race's line-up, times, places, clock and first difference, against sums done by hand and plain searches."""

import json
import math
from itertools import pairwise

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, board_of, map_of, random_problem, shape_name
from tests.support.reference import astar_order
from wayscope.base.prose import plain
from wayscope.races.difference import describe, differences
from wayscope.races.progress import timeline_of
from wayscope.races.race import run_race
from wayscope.races.verdict import verdict
from wayscope.search.config import method_text, parse_method
from wayscope.world.agent import Agent, SolverConfig
from wayscope.world.traps import Traps

FIELD = ws.Map.from_array(np.ones((9, 12)))
ENDS = (1, 4), (10, 4)
# Mud on the third cell, and on the fourth a trap that is armed at the third move.
LANE = ws.Map.from_array([[1, 1, 5, 1, 1]]).changed(traps=Traps(np.array([3]), np.array([[3, 0, 1]])))
BOG = ws.Map.from_array([[1, 4, 4, 4, 1], [1, 1, 1, 1, 1]], moves=4)


def names(race):
    return [racer.name for racer in race.line_up]


def test_a_time_is_thinking_plus_travel_plus_penalty():
    racer = run_race(LANE, (0, 0), (4, 0), ["astar"], think_rate=2, trap_penalty=7).racers[0]
    assert (racer.expanded, racer.thinking, racer.travel, racer.penalty, racer.finish) == (5, 2.5, 8, 7, 17.5)


@pytest.mark.parametrize(
    ("think_rate", "winner", "reason"), [(20, "Dijkstra", "route costs 7 less"), (0.1, "Greedy", "5 expanded against")]
)
def test_the_think_rate_decides_between_a_quick_search_and_a_good_route(think_rate, winner, reason):
    race = run_race(BOG, (0, 0), (4, 0), ["greedy", "dijkstra"], think_rate=think_rate)
    assert (race.racers[0].name, names(race)) == (winner, ["Greedy", "Dijkstra"])
    assert plain(verdict(race)).startswith(f"{winner} beats")
    assert reason in plain(verdict(race))


def test_equal_times_share_a_place_and_copies_are_told_apart():
    race = run_race(FIELD, *ENDS, ["dijkstra", "astar", "A*"])
    assert [(racer.name, racer.place) for racer in race.racers] == [("A*", 1), ("A* #2", 1), ("Dijkstra", 3)]


def test_a_tie_of_three_names_them_all():
    race = run_race(FIELD, *ENDS, ["astar", "dijkstra", "astar", "astar"])
    assert plain(verdict(race)).startswith("A*, A* #2 and A* #3 tie: each finishes after ")


def test_agents_race_with_their_own_ends_and_costs_and_one_without_a_route_has_no_place():
    world = LANE.changed(agents=(Agent("Cut {off}", (0, 0), (4, 0), costs={"5": math.inf}), Agent("B", (4, 0), (2, 0))))
    race = run_race(world)
    racers = json.loads(json.dumps(race.to_json(), allow_nan=False))["racers"]
    assert [(one["name"], one["place"], one["travel"]) for one in racers] == [("B", 1, 6), ("Cut {off}", None, None)]
    assert plain(verdict(race)).startswith("Only B arrives. For Cut {off}, walls")


def test_the_line_up_is_the_algorithms_then_the_racers_then_the_agents_then_the_usual():
    agents = Agent("Red", *ENDS, SolverConfig("dfs")), Agent("Blue", (0, 0), (3, 3))
    world = FIELD.changed(agents=agents, racers=("greedy", "astar:weight=2,heuristic=euclidean"))
    assert names(run_race(world, algorithms=["bfs"])) == ["Breadth-first"]
    assert names(run_race(world)) == ["Greedy", "A* (euclidean, weight 2)"]
    assert names(run_race(world.changed(racers=()))) == ["Red", "Blue"]
    assert names(run_race(FIELD.changed(agents=agents[:1]))) == ["Depth-first", "A*", "Greedy"]
    assert names(run_race(FIELD, *ENDS)) == ["A*", "Greedy", "Dijkstra"]


@pytest.mark.parametrize("text", ["dfs", "astar:heuristic=zero,open_list=auto,weight=1.25,tie=lifo", "astar:weight=10"])
def test_a_racer_is_written_as_it_is_read(text):
    assert method_text(parse_method(text)) == text


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"goal": None}, "give a goal"),
        ({"start": (99, 0)}, "the start .99, 0. is off the map"),
        ({"algorithms": ["astar", "gredy"]}, "racer 2: .*did you mean 'greedy'"),
        ({"algorithms": [3]}, "a list of texts"),
        ({"think_rate": 0}, "think_rate must be"),
        ({"trap_penalty": math.nan}, "trap_penalty must be"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(ws.WayscopeError, match=message):
        run_race(FIELD, **{"start": ENDS[0], "goal": ENDS[1]} | given)


def test_a_move_lasts_as_long_as_it_costs_and_a_hit_stuns():
    race = run_race(LANE, (0, 0), (4, 0), ["astar"], think_rate=5, trap_penalty=4)
    moments = map(timeline_of(race, race.racers[0]).at, (0.6, 1, 4.5, 9, 12.5, 13))
    assert [(one.phase, one.expanded, one.moves, one.hits) for one in moments] == [
        ("thinking", 3, 0, 0),
        ("travelling", 5, 0, 0),
        ("travelling", 5, 1.5, 0),
        ("stunned", 5, 3, 1),
        ("travelling", 5, 3.5, 1),
        ("arrived", 5, 4, 1),
    ]


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
def test_moves_take_the_reference_costs_on_every_grid(shape):
    for seed in range(6):
        problem = random_problem(shape, seed, 8)
        race = run_race(map_of(problem.board), problem.start, problem.goal, ["dfs"])
        costs = [problem.board.neighbours[tuple(a)][tuple(b)] for a, b in pairwise(race.racers[0].path.tolist())]
        assert np.diff(timeline_of(race, race.racers[0]).arrivals) == pytest.approx(costs)


def test_the_first_difference_is_where_plain_searches_part():
    costs = np.ones((9, 12))
    costs[2:7, 6] = 0
    world = ws.Map.from_array(costs)
    orders = [astar_order(board_of(world), *ENDS, "low-h", weight) for weight in (1, 3)]
    step, cells = next((at, pair) for at, pair in enumerate(zip(*orders, strict=False), 1) if pair[0] != pair[1])
    race = run_race(world, *ENDS, ["astar:tie=low-h", "astar:tie=low-h,weight=3", "astar:tie=low-h"], record=True)
    found = differences(race)
    assert [(one.pair, one.step) for one in found] == [((0, 1), step), ((1, 2), step)]
    assert tuple(map(world.cell, found[0].cells)) == cells
    assert f"agree for {step - 1} expansions" in plain(describe(race, found[0]))


def test_a_search_that_ends_first_differs_by_stopping():
    race = run_race(LANE.changed(agents=(Agent("A", (0, 0), (1, 0)), Agent("B", (0, 0), (4, 0)))), record=True)
    assert plain(describe(race, *differences(race))).endswith("At expansion 3, A has stopped and B expands (2, 0).")
