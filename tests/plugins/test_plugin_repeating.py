"""A plug-in gives the same answer whatever ran before it, and what is said about it is true."""

import numpy as np
import pytest

import wayscope as ws
from wayscope.cli.main import main
from wayscope.explain.estimates import estimates_for
from wayscope.explain.tightness import meaning, tightness_of
from wayscope.search.driver import Budget
from wayscope.world.agent import Agent, SolverConfig

WORLD = ws.Map.from_array([[1, 1]], moves=4)
BY_CHANCE = """
import enum, random, numpy as np, wayscope as ws

class Pace(enum.IntEnum):
    SLOW = 1

def dawdle(start, goal):
    return [start] * (random.randrange(1, 30) + 30 * np.random.randint(30)) + [goal]

@ws.algorithm("dawdle")
def search(search, pace=Pace.SLOW):
    return dawdle(search.start, search.goal)

@ws.planner("dawdle")
def plan(job):
    return [dawdle(agent.start, agent.goal) for agent in job.agents]
"""


def test_chance_goes_by_the_seed_and_a_default_may_be_of_the_plugins_own_class(tmp_path):
    (tmp_path / "mine.py").write_text(BY_CHANCE)
    ws.load_plugin(tmp_path / "mine.py")
    seeds, ends = (1, 2**40, 1), ((0, 0), (1, 0))
    searched = [ws.solve(WORLD, *ends, algorithm="dawdle", seed=seed).steps for seed in seeds]
    planned = [ws.run(WORLD, [ends], planner="dawdle", seed=seed).makespan for seed in seeds]
    for first, other, again in (searched, planned):
        assert first == again != other


def test_an_admissible_plugin_heuristic_is_said_to_need_reopening(tmp_path):
    code = "import wayscope as ws\n@ws.heuristic('spike')\ndef h(world, goal):\n"
    (tmp_path / "mine.py").write_text(code + "    return lambda cell: 10 * (cell == (1, 0))\n")
    ws.load_plugin(tmp_path / "mine.py")
    world = ws.Map.from_array(np.array([[1, 1, 0], [2, 1, 9]]), moves=4)
    agent = Agent("A", (0, 0), (2, 1), SolverConfig(heuristic="spike"))
    estimates = estimates_for(world, agent, Budget())
    tightness = tightness_of(estimates)
    assert tightness.count == 0
    assert [ws.solve(world, (0, 0), (2, 1), heuristic="spike", reopen=flag).cost for flag in ("auto", False)] == [
        11,
        12,
    ]
    assert "needs to reopen" in meaning(estimates, tightness)


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        ("solve -a Dawdle", "mine.py has one: add --plugin mine.py"),
        ("race -a astar -a dawdle", "mine.py has one: add --plugin mine.py"),
        ("run --planner dawdle", "mine.py has one: add --plugin mine.py"),
        ("solve -a mine.py", "give the file to --plugin"),
        ("solve --heuristic dawdle", ""),
        ("solve -a djikstra", ""),
    ],
)
def test_an_unknown_name_mentions_the_flag_only_where_a_plugin_is_the_likely_cause(
    tmp_path, monkeypatch, capsys, flags, advice
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BY_CHANCE + "open('was-run', 'w')\n")
    (tmp_path / "folder.py").mkdir()
    assert main([*flags.split(), "castle-road"]) == 2
    message = capsys.readouterr().err
    assert "unknown" in message
    assert advice in message if advice else "--plugin" not in message
    assert not (tmp_path / "was-run").exists()
