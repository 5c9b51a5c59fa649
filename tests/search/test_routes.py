"""Every algorithm, heuristic and open list, judged by the plain Dijkstra and by known answers."""

from dataclasses import replace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import PLAIN, SHAPES, Problem, board_of, map_of, problems, shape_name
from tests.support.commands import REPOSITORY
from tests.support.reference import fewest_steps, least_costs
from wayscope.formats.native.read import map_from_text
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.heuristics import HEURISTICS
from wayscope.world.agent import SolverConfig

CASES = yaml.safe_load((REPOSITORY / "tests" / "cases" / "routes.yaml").read_text(encoding="utf-8"))


def assert_honest(problem: Problem, result: ws.Result, least: float | None) -> None:
    if least is None:
        assert (result.status, result.cost, result.optimal, len(result.path)) == ("no_path", None, False, 0)
        return
    assert result.status == "found"
    assert (tuple(result.path[0]), tuple(result.path[-1])) == (problem.start, problem.goal)
    walked = problem.board.route_cost(result.path)
    assert ALGORITHMS[result.algorithm].any_angle or result.cost == pytest.approx(walked)
    assert result.steps == len(result.path) - 1
    assert result.algorithm not in PLAIN or result.max_open <= result.generated >= result.expanded >= len(result.path)
    if result.optimal and not ALGORITHMS[result.algorithm].any_angle:  # test_polygons.py judges that
        assert result.cost == pytest.approx(least)


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@settings(max_examples=30)
@given(data=st.data())
@pytest.mark.sampled
@pytest.mark.slow
def test_every_method_gives_a_legal_route_and_never_a_false_claim(shape, data):
    problem = data.draw(problems((shape,)))
    least = least_costs(problem.board, problem.start).get(problem.goal)
    for method in problem.methods():
        assert_honest(problem, problem.solve(method), least)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.sampled
def test_known_answers(case):
    world = map_from_text(yaml.safe_dump(case["map"], default_style=None), case["name"])
    problem = Problem(board_of(world), tuple(case["start"]), tuple(case["goal"]))
    assert least_costs(problem.board, problem.start).get(problem.goal) == pytest.approx(case["cost"])
    assert ws.solve(world, problem.start, problem.goal).cost == pytest.approx(case["cost"])
    for method in problem.methods():
        assert_honest(problem, problem.solve(method), case["cost"])


@given(problems(), st.sampled_from(["astar", "dijkstra"]))
def test_astar_and_dijkstra_promise_the_least_cost(problem, algorithm):
    result = problem.solve(SolverConfig(algorithm))
    assert result.optimal == (result.status == "found")


@given(problems(), st.sampled_from([0, 0.5, 1.01, 1.5, 3, 1e6]))
def test_weighted_astar_is_within_its_bound(problem, weight):
    least = least_costs(problem.board, problem.start).get(problem.goal)
    result = problem.solve(SolverConfig("astar", params={"weight": weight}))
    assert_honest(problem, result, least)
    if least is not None:
        assert result.cost <= max(weight, 1) * least * (1 + 1e-9)
        assert result.optimal == (weight <= 1)


@given(problems())
def test_breadth_first_takes_the_fewest_steps(problem):
    assert problem.solve(SolverConfig("bfs")).steps == fewest_steps(problem.board, problem.start).get(problem.goal)


@given(problems())
def test_an_admissible_heuristic_never_overestimates(problem):
    world = map_of(problem.board)
    admissible = [
        heuristic
        for heuristic in HEURISTICS
        if heuristic.is_admissible(world.geometry) and not heuristic.refusal(world)
    ]
    for cell, least in least_costs(problem.board, problem.start).items():
        for heuristic in admissible:
            assert heuristic.toward(world, cell).estimate(world.number(problem.start)) <= least * (1 + 1e-9), (
                heuristic.name
            )


@pytest.mark.parametrize(
    ("rules", "admissible"),
    [
        ({}, {"euclidean", "octile", "chebyshev"}),
        ({"diagonal": 1.4}, {"octile", "chebyshev"}),
        ({"moves": 4}, {"manhattan", "euclidean", "octile", "chebyshev", "hex"}),
        ({"grid": "hex"}, {"euclidean", "chebyshev", "hex"}),
    ],
)
def test_which_geometric_heuristics_keep_the_guarantee(rules, admissible):
    world = ws.Map.from_array([[1, 1], [1, 1]], **rules)
    names = ("manhattan", "euclidean", "octile", "chebyshev", "hex")
    assert {name for name in names if ws.solve(world, (0, 0), (1, 1), heuristic=name).optimal} == admissible


@given(problems(), st.sampled_from([1e-90, 1e-12, 1e12, 1e90]))
def test_the_unit_of_cost_does_not_matter(problem, unit):
    costs = tuple(tuple(cost * unit for cost in row) for row in problem.board.costs)
    scaled = replace(problem, board=replace(problem.board, costs=costs)).solve(SolverConfig())
    least = least_costs(problem.board, problem.start).get(problem.goal)
    assert (None if scaled.cost is None else scaled.cost / unit) == pytest.approx(least)
