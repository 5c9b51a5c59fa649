"""An admissible heuristic that is not consistent: only a plug-in can give one."""

import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem
from tests.support.plugins import written
from tests.support.reference import least_costs
from wayscope.base.prose import plain
from wayscope.explain.ties import step_sentence
from wayscope.formats.loading import map_from_text
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import refusal_of
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import Replay
from wayscope.world.agent import SolverConfig

pytestmark = pytest.mark.usefixtures("interpreted")

HEURISTICS = """
    import math, random

    @ws.heuristic("patchy")
    def patchy(world, goal):
        return lambda cell: abs(cell[0] - goal[0]) + abs(cell[1] - goal[1]) if cell == (1, 0) else 0

    @ws.heuristic("spotty")
    def spotty(world, goal):
        cheapest = world.costs.min()
        def estimate(cell):
            steps = max(abs(cell[0] - goal[0]), abs(cell[1] - goal[1])) / (2 if world.grid == "iso" else 1)
            return cheapest * steps * (random.Random(cell[0] * 99 + cell[1]).random() < 0.5)
        return estimate
"""
LANE = map_from_text("{moves: 4, terrain: ['..######', '3.......']}", "lane")


@pytest.fixture(autouse=True)
def _loaded(tmp_path):
    ws.load_plugin(written(tmp_path / "heuristics.py", HEURISTICS))


@pytest.mark.parametrize(("reopen", "cost"), [("auto", 8), (True, 8), (False, 10), ("no", 10)])
@pytest.mark.sampled
def test_astar_reopens_by_default(reopen, cost):
    assert ws.solve(LANE, (0, 0), (7, 1), heuristic="patchy", reopen=reopen).cost == cost


@pytest.mark.parametrize("algorithm", [one.name for one in ALGORITHMS if "an admissible heuristic" in one.guarantee])
@pytest.mark.sampled
def test_every_guarantee_for_an_admissible_heuristic_holds_or_is_refused(algorithm):
    method = SolverConfig(algorithm, "spotty")
    for seed in range(48):
        problem = random_problem(SHAPES[seed % 2 * (seed // 2 % len(SHAPES))], seed, 14)
        if refusal := refusal_of(method, map_of(problem.board)):
            assert refusal.startswith(algorithm)
        else:
            assert problem.solve(method).cost == pytest.approx(
                least_costs(problem.board, problem.start).get(problem.goal)
            )


def test_a_reopening_can_be_watched_and_is_counted():
    result = find_route(LANE, (0, 0), (7, 1), SolverConfig(heuristic="patchy"), record=True)
    replay, told = Replay(result.trace), []
    assert "closed" not in " ".join(result.trace.narration.pseudocode[2:])
    while not replay.at_end:
        replay.move_by_line(1)
        told.append(plain(step_sentence(replay)))
    assert "Reopened (1, 1): it was closed, but g = 2 by way of (1, 0) is cheaper." in told
    assert result.trace.view.counts(replay) == (result.expanded, result.generated) == (15, 15)


@pytest.mark.parametrize("algorithm", ["astar", "bidirectional", "multi-objective", "strategic"])
@pytest.mark.sampled
def test_with_no_guarantee_to_keep_it_reopens_only_when_told(algorithm):
    reopenings = {"auto": 0, "true": 0}
    for seed in range(30):
        problem = random_problem(SHAPES[0], seed, 40)
        for choice in reopenings:
            result = problem.solve(SolverConfig(algorithm, "manhattan", params={"reopen": choice}), record=True)
            replay = Replay(result.trace)
            replay.go_to_step(result.trace.steps)
            assert result.trace.view.counts(replay) == (result.expanded, result.generated)
            reopenings[choice] += replay.reopened_count()
    assert reopenings["auto"] == 0 < reopenings["true"]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"open_list": "partial-heap", "reopen": True}, "reopen cannot go with partial-heap"),
        ({"algorithm": "jps", "heuristic": "manhattan", "reopen": False}, "jps could miss a route"),
        ({"algorithm": "greedy", "reopen": True}, "greedy takes tie"),
        ({"reopen": "sometimes"}, "reopen must be auto, true or false"),
    ],
)
def test_what_cannot_be_honoured_is_refused(keywords, words):
    with pytest.raises(ws.WayscopeError, match=words):
        ws.solve(ws.Map.from_array([[1, 1]]), (0, 0), (1, 0), **keywords)


def test_the_choice_is_saved(tmp_path):
    world = map_from_text("{terrain: ['..'], agents: [{start: [0, 0], goal: [1, 0], params: {reopen: false}}]}", "x")
    ws.save(world, tmp_path / "saved.yaml")
    assert ws.load(tmp_path / "saved.yaml").agents[0].method.params == {"reopen": "false"}
