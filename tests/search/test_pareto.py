"""The Pareto front is exact, and its objectives are read, checked and kept."""

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem, shape_name
from wayscope.base.prose import plain
from wayscope.search.config import method_text, parse_method
from wayscope.search.driver import Budget
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig
from wayscope.world.resources.charges import Charges, Outcome
from wayscope.world.resources.resource import Resource

AMOUNTS = (0, 0.1, 0.2, 0.3, 1, 4)  # 0.1 + 0.2 must tie with 0.3
CHOICES = (["cost", "fuel"], ["health", "cost"], ["fuel", "health"], ["cost", "fuel", "health"])


def resource(name, numbers, **more):
    charges = Charges.of([(Outcome((2.0 * amount,), (0.5,)),) for amount in AMOUNTS[1:]])
    return Resource(name, np.array(numbers, np.uint8), charges, ".abcde", **more)


def charged(world, seed):
    layers = np.random.default_rng(seed).integers(0, len(AMOUNTS), (2, world.height, world.width))
    return world.changed(resources=(resource("fuel", layers[0]), resource("health", layers[1])))


def toll_road(**more):
    """Straight on costs 2 and 4 of fuel. The way round costs 4 and none."""
    world = ws.Map.from_array(np.ones((2, 3)), moves=4)
    return world.changed(resources=(resource("fuel", [[0, 5, 0], [0, 0, 0]], **more),))


def vector_of(figures, objectives):
    return tuple(round(figures[name], 7) for name in objectives)


def every_route(problem, world):
    """The figures of each route that visits no cell twice."""
    layers = {one.name: one.cells.tolist() for one in world.resources}

    def onward(route, paid):
        if route[-1] == problem.goal:
            yield paid
            return
        for x, y in problem.board.neighbours[route[-1]]:
            if (x, y) not in route:
                spent = {name: paid[name] + AMOUNTS[layer[y][x]] for name, layer in layers.items()}
                cost = paid["cost"] + problem.board.route_cost([route[-1], (x, y)])
                yield from onward([*route, (x, y)], spent | {"cost": cost})

    return list(onward([problem.start], dict.fromkeys(["cost", *layers], 0)))


def unbeaten(vectors):
    front = []
    for vector in sorted(set(vectors)):
        if not any(all(a <= b for a, b in zip(other, vector, strict=True)) for other in front):
            front.append(vector)
    return front


@pytest.mark.parametrize("shape", SHAPES, ids=shape_name)
@pytest.mark.sampled
def test_the_front_is_that_of_brute_force(shape):
    problems, sizes = (random_problem(shape, seed, 5) for seed in range(120)), set()
    most_cells = 11 if shape[2] == 8 else 16
    for seed, problem in enumerate(one for one in problems if 7 <= len(one.board.free_cells) <= most_cells):
        world = charged(map_of(problem.board), seed)
        routes = every_route(problem, world)
        for objectives in CHOICES:
            result = ws.solve(world, problem.start, problem.goal, "pareto", objectives=objectives)
            found = [vector_of({"cost": one.cost, **one.resources}, objectives) for one in result.front]
            assert sorted(found) == unbeaten(vector_of(paid, objectives) for paid in routes)
            assert result.status == ("found" if routes else "no_path")
            assert result.weighted_cost == min((one.weighted_cost for one in result.front), default=None)
            for one in result.front:
                assert (tuple(one.path[0]), tuple(one.path[-1])) == (problem.start, problem.goal)
                assert one.cost == pytest.approx(problem.board.route_cost(one.path))
            sizes.add(len(found))
    assert max(sizes) > 1


def test_a_large_front_holds_the_best_route_at_any_rate():
    world = charged(ws.Map.from_array(np.ones((40, 40)), moves=4), 1)
    front, fuel = ws.solve(world, (0, 0), (39, 20), "pareto").front, np.take(AMOUNTS, world.resources[0].cells)
    for rate in (0.1, 1, 3, 10, 100):
        least = ws.solve(ws.Map.from_array(1 + rate * fuel, moves=4), (0, 0), (39, 20)).cost
        assert min(one.cost + rate * one.resources["fuel"] for one in front) == pytest.approx(least)


def test_a_front_that_outgrows_the_budget_gives_up():
    world, method = charged(ws.Map.from_array(np.ones((60, 60))), 1), parse_method("pareto:objectives=cost,fuel,health")
    result = find_route(world, (0, 0), (59, 59), method, Budget(memory=2 << 20))
    assert (result.status, result.front, result.reason) == ("gave_up", [], "the memory budget of 2 MB ran out")


@pytest.mark.parametrize(("rate", "cost"), [(0.1, 2), (1, 4)])
def test_the_rate_chooses_the_route_and_only_pareto_has_a_front(rate, cost):
    data = ws.solve(toll_road(rate=(rate,)), (0, 0), (2, 0), "pareto").to_json()
    assert [(one["cost"], one["resources"]["fuel"]) for one in data["front"]] == [(2, 4), (4, 0)]
    assert data["cost"] == cost
    assert "front" not in data["front"][0] | ws.solve(toll_road(), (0, 0), (2, 0)).to_json()


@pytest.mark.parametrize(
    ("more", "objectives", "message"),
    [
        ({"dependent": True}, "auto", "'fuel' is dependent: use multi-objective"),
        ({"rate": (1.0, 2.0)}, "cost+fuel", "'fuel' is timed: use multi-objective"),
        ({}, "cost+fule", "unknown objective 'fule': did you mean 'fuel'"),
        *(({}, bad, "2 or 3 different names") for bad in ("fuel", "fuel,Fuel", "a+b+c+d", "cost+", 3, ["cost", 1])),
    ],
)
def test_bad_objectives_are_refused(more, objectives, message):
    with pytest.raises(ws.WayscopeError, match=message):
        ws.solve(toll_road(**more), (0, 0), (2, 0), "pareto", objectives=objectives)


def test_objectives_survive_being_written_as_text():
    method = parse_method("pareto:objectives=cost, fuel 2.0")
    assert method_text(method) == "pareto:objectives=cost+fuel 2.0"
    assert parse_method(method_text(method)) == method


def test_the_replay_tells_each_arrival_and_lists_the_route_taken_next():
    result = find_route(
        charged(ws.Map.from_array(np.ones((6, 6))), 2), (0, 0), (5, 4), SolverConfig("pareto"), record=True
    )
    trace, replay, arrivals = result.trace, Replay(result.trace), []
    for step in range(1, trace.steps + 1):
        top = trace.view.open_list(replay, 1)[1][0]
        replay.go_to_step(step)
        assert trace.notes[top] == trace.notes[replay.current_event]
        if "joins the front" in plain(narrate(replay)):
            arrivals.append(trace.view.route_so_far(replay, replay.current_event).tolist())
    assert arrivals == [(one.path @ [1, 6]).tolist() for one in result.front]
