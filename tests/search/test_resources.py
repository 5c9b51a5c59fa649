"""The searches that read resources, against known answers and plain searches."""

import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import SHAPES, problems, random_problem, shape_name
from tests.support.charged import charged
from wayscope.base.prose import plain
from wayscope.formats.native.read import map_from_text
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig

CASES = yaml.safe_load((Path(__file__).parent.parent / "cases" / "resources.yaml").read_text())
SEEDS = st.integers(0, 2**32)


def solve(case, algorithm, **params):
    return ws.solve(case.world(), case.problem.start, case.problem.goal, algorithm, **params)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_known_answers(case):
    trip = map_from_text(yaml.safe_dump(case["map"])), case["start"], case["goal"]
    if "weighted_cost" in case:
        assert ws.solve(*trip, "multi-objective").weighted_cost == pytest.approx(case["weighted_cost"], abs=1e-5)
    for words, cost in case.get("cost_of", {}).items():
        algorithm, *params = words.split()
        assert ws.solve(*trip, algorithm, **dict(one.split("=") for one in params)).cost == cost


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=14)
@given(data=st.data(), seed=SEEDS, timed=st.booleans())
@pytest.mark.sampled
def test_multi_objective_finds_the_least_weight(shape, data, seed, timed):
    case = charged(data.draw(problems((shape,), 7)), seed, timed)
    least = case.least(lambda *step: (case.step_weight(*step, {})[0], 0), waits=True)
    result = solve(case, "multi-objective")
    assert (result.weighted_cost, result.optimal) == (pytest.approx(least and least[0]), least is not None)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=8)
@given(data=st.data(), seed=SEEDS, p=st.sampled_from([0, 0.8, 20]))
@pytest.mark.sampled
def test_strategic_and_survivability_minimise_what_they_say(shape, data, seed, p):
    case = charged(data.draw(problems((shape,), 7)), seed, timed=False)
    seeming = case.least(lambda cell, tick, cost: (cost * (1 + p * case.risk(cell, tick)), 0), waits=False)
    safest = case.least(lambda cell, tick, cost: (-math.log(1 - case.risk(cell, tick)), cost), waits=False)
    strategic, surviving = solve(case, "strategic", p=p), solve(case, "survivability")
    assert strategic.optimal == surviving.optimal == (safest is not None)
    if safest:
        cells, board = [tuple(cell) for cell in strategic.path.tolist()], case.problem.board
        steps = (
            board.route_cost(cells[t - 1 : t + 1]) * (1 + p * case.risk(cells[t], t)) for t in range(1, len(cells))
        )
        assert sum(steps) == pytest.approx(seeming[0])
        assert (surviving.risk, surviving.cost) == pytest.approx((1 - math.exp(-safest[0]), safest[1]))


@settings(max_examples=60)
@given(problems(longest_side=6), SEEDS, st.booleans())
def test_a_dependent_route_is_priced_as_the_scorer_prices_it(problem, seed, timed):
    case = charged(problem, seed, timed, dependent=True)
    result = find_route(case.world(), problem.start, problem.goal, SolverConfig("multi-objective"), record=True)
    assert not result.optimal
    if result.status == "found":
        assert result.weighted_cost == pytest.approx(case.weight_of(result.path))
        assert result.trace.g[-1] == pytest.approx(result.weighted_cost)


@pytest.mark.parametrize("algorithm", ["multi-objective", "strategic", "survivability"])
@settings(max_examples=15)
@given(problem=problems(longest_side=4), seed=SEEDS)
def test_a_timed_search_can_be_watched(algorithm, problem, seed):
    world = charged(problem, seed, timed=True).world()
    trace = find_route(world, problem.start, problem.goal, SolverConfig(algorithm, params={}), record=True).trace
    replay = Replay(trace)
    while not replay.at_end:
        replay.move_by_line(1)
        assert plain(narrate(replay)).endswith(".") and 1 <= replay.line <= len(trace.narration.pseudocode)
    for step in range(trace.steps if hasattr(trace.view, "nodes") else 0):
        replay.go_to_step(step)
        assert trace.notes[trace.view.open_list(replay, 1)[1][0]] == trace.notes[trace.step_ends[step]]


def tidal(row, lengths):
    tides = {
        f"r{n}": {"legend": {"a": {"amount": [*range(n)], "chance": [0.5, 0.2]}}, "cells": ["a" * len(row)] * 40}
        for n in lengths
    }
    return map_from_text(yaml.safe_dump({"terrain": [row] * 40, "resources": tides}))


def test_timed_risk_gives_up_the_guarantee():
    world = tidal("....", [2])
    assert [ws.solve(world, (0, 0), (3, 0), name).optimal for name in ("strategic", "survivability")] == [False, False]


def test_a_long_cycle_ends_without_a_route_or_within_the_budget():
    assert ws.solve(tidal("..#.", [97, 101, 103]), (0, 0), (3, 0), "multi-objective").status == "no_path"
    result = find_route(
        tidal("." * 40, [97, 101]), (0, 0), (39, 39), SolverConfig("multi-objective"), Budget(memory=1 << 20)
    )
    assert (result.status, len(result.path)) == ("gave_up", 0)


def test_two_agents_take_different_routes_by_their_own_rates():
    world = ws.load("minefield")
    reckless, careful = (ws.solve(world, agent=name) for name in ("Reckless", "Careful"))
    assert reckless.cost < careful.cost and reckless.risk > 0.5 and careful.risk == 0
    assert [agent.cost for agent in ws.run(world).agents] == [reckless.cost, careful.cost]


def test_the_toll_road_is_left_when_its_rate_is_turned_up():
    world = ws.load("toll-road")
    cheap, dear = ws.solve(world), ws.solve(world, rates={"toll": 2})
    assert cheap.resources["toll"] > 0 == dear.resources["toll"] and dear.cost > cheap.cost


def test_the_tide_is_worth_waiting_for():
    world = ws.load("low-tide")
    patient, hasty = ws.solve(world), ws.solve(world, algorithm="astar")
    assert (np.diff(patient.path, axis=0) == 0).all(axis=1).any()
    assert patient.resources["tide"] == 0 < hasty.resources["tide"] and patient.weighted_cost < hasty.weighted_cost


@pytest.mark.slow
def test_with_dependent_resources_the_gap_to_brute_force_is_as_the_manual_says():
    gaps = []
    for seed in range(400):
        case = charged(random_problem(("square", None, 4), seed, 4), seed, timed=seed % 2, dependent=True)
        result = solve(case, "multi-objective")
        if result.weighted_cost:
            least = case.least_weight_by_any_walk(8, result.weighted_cost)
            gaps.append(1 - least / result.weighted_cost)
    exact = sum(gap < 1e-9 for gap in gaps)
    saved = f"{np.mean(gaps):.1%} on average and {max(gaps):.0%} at most"
    words = f"exact on {exact} of {len(gaps)}, and a better walk saves {saved}"
    assert words in " ".join((Path(__file__).parents[2] / "docs" / "algorithms.md").read_text("utf-8").split()), words


@pytest.mark.parametrize("heuristic", ["auto", "zero"])
def test_with_a_dependent_resource_it_is_never_worse_than_plain_astar(heuristic):
    rescued = 0
    for seed in range(60):
        dice = np.random.default_rng(seed)
        world = ws.Map.from_array(np.ones((8, 12)), ("square", "iso", "hex")[seed % 3])
        world = world.with_resource("health", 10 * (dice.random((8, 12)) < 0.65), 0.5, dependent=True)
        result = find_route(world, (0, 0), (11, 0), SolverConfig("multi-objective", heuristic), record=True)
        plain = ws.solve(world, (0, 0), (11, 0), "astar")
        assert result.weighted_cost <= plain.weighted_cost * (1 + 1e-9)
        if result.trace.last_words:
            rescued += 1
            assert result.path.tolist() == plain.path.tolist()
    assert rescued
