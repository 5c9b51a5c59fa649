"""Whatever a plug-in does wrong is one message with its place, and the next call works."""

import re

import numpy as np
import pytest

import wayscope as ws
from tests.support.plugins import written
from wayscope.plugins import host
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.driver import Budget, StopReason
from wayscope.search.solver import find_route
from wayscope.world.agent import Agent, SolverConfig

WORLD = ws.Map.from_array([[1, 1, 1], [1, 0, 1]], moves=4)
ENDS = (0, 0), (2, 0)

SEARCHES = {
    "1 / 0": "ZeroDivisionError: division by zero",
    "exit(3)": "SystemExit: 3. Return from the function",
    "input()": "a plug-in has no keyboard",
    "search.neighbors": "AttributeError: 'Search' object has no attribute 'neighbors'. Did you mean 'neighbours'?",
    "search.map[0]": "TypeError: 'Map' object is not subscriptable. That is the whole map",
    "search.close((5, 0))": "the cell (5, 0) is off the map",
    "search.open((1, 0), (0, 0), float('nan'))": "g must be a finite number from 0, not nan",
    "search.route_to((2, 0))": "no way leads back from (2, 0)",
}
ROUTES = {
    "[(0, 0), (2, 0)]": "at move 1 it goes from (0, 0) to (2, 0), which is not a legal move",
    "[(0, 0), (1, 0), (1, 1)]": "at move 2 it is on (1, 1), which is a wall",
    "[(0, 0), (-9, 0)]": "at move 1 it is on (-9, 0), off the map",
    "[(0, 0)]": "ends on (0, 0), and its goal is (2, 0)",
    "[(2, 0), (1, 0), (0, 0)]": "It runs backward",
    "[(0, 0), (0, 1), (0, 2)]": "Its cells are (y, x)",
    "[(1, 0), (2, 0)]": "includes both its start and its goal",
    "[]": "must be a list of cells",
    "[(0.5, 0)]": "must be a list of cells",
}
ESTIMATES = {
    "world.costs * float('nan')": "gives nan for (0, 0)",
    "lambda cell: -cell[0]": "gives -1 for (1, 0)",
    "lambda cell: None": "its estimate for (0, 0) must be a number",
    "world.costs.T": "with the shape (2, 3), not one of float64 with the shape (3, 2)",
}
PLANS = {
    "[job.own_route(agent) for agent in job.agents]": "at tick 1, 'A' and 'B' are both on (1, 0)",
    "[[agent.start, agent.goal] for agent in job.agents]": "for 'A', at move 1 it goes from (0, 0) to (2, 0)",
    "[]": "a route for each of the 2 agents",
}


def test_faults_name_their_place(tmp_path):
    def functions(kind, given, answers):
        return [f"@ws.{kind}('f{n}')\ndef f({given}): return {answer}" for n, answer in enumerate(answers)]

    code = functions("algorithm", "search", [*SEARCHES, *ROUTES])
    code += functions("heuristic", "world, goal", ESTIMATES) + functions("planner", "job", PLANS)
    ws.load_plugin(written(tmp_path / "bad.py", "\n".join(code)))
    for n, words in enumerate(SEARCHES.values()):
        with pytest.raises(ws.WayscopeError, match=re.escape(f"bad.py, line {3 + 2 * n}: {words}")):
            ws.solve(WORLD, *ENDS, f"f{n}")
    for n, words in enumerate(ROUTES.values(), len(SEARCHES)):
        with pytest.raises(ws.WayscopeError, match=f"bad.py, line .*{re.escape(words)}"):
            ws.solve(WORLD, *ENDS, f"f{n}")
    for n, words in enumerate(ESTIMATES.values()):
        with pytest.raises(ws.WayscopeError, match=f"bad.py, line .*{re.escape(words)}"):
            ws.solve(WORLD, *ENDS, heuristic=f"f{n}")
    for n, words in enumerate(PLANS.values()):
        with pytest.raises(ws.WayscopeError, match=f"bad.py, line .*{re.escape(words)}"):
            ws.run(WORLD.changed(agents=(Agent("A", *ENDS), Agent("B", *ENDS[::-1]))), planner=f"f{n}")
    with pytest.raises(ws.WayscopeError, match="estimates only the way to the goal"):
        ws.solve(WORLD, *ENDS, "bidirectional", heuristic="f0")


def test_an_endless_loop_is_ended_and_keeps_its_recording(tmp_path):
    code = """
        @ws.algorithm("stuck")
        def stuck(search, crash=False):
            search.close(search.start)
            if crash: __import__("os")._exit(9)
            while True: pass
    """
    ws.load_plugin(written(tmp_path / "stuck.py", code))
    result = find_route(WORLD, *ENDS, SolverConfig("stuck"), Budget(0.5), record=True)
    assert (result.status, result.reason) == ("gave_up", "the time limit of 0.5 s ran out at stuck.py, line 6")
    assert result.stop_reason is StopReason.TIME_LIMIT
    assert result.trace.steps == result.expanded == 1
    assert not host._hosts
    with pytest.raises(ws.WayscopeError, match="its process ended, with status 9"):
        ws.solve(ws.Map.from_array(np.ones((1, 3))), *ENDS, "stuck", crash=True)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1", "mine.py registers nothing"),
        ("@ws.algorithm()\ndef f(search): ...", "line 2: give a name"),
        ("@ws.algorithm('f')\ndef f(grid, start, goal): ...", "must take (search), which has search.map"),
        ("def f(:", "mine.py, line 2: SyntaxError"),
        ("while True: pass", "mine.py did not finish loading: the time limit of 0.5 s ran out at mine.py, line 2"),
        ("@ws.algorithm('A-star')\ndef f(search): ...", "line 2: the algorithm 'A-star' is already built in"),
    ],
)
@pytest.mark.sampled
def test_a_file_that_cannot_be_loaded_changes_nothing(tmp_path, monkeypatch, code, words):
    if "while" in code:
        monkeypatch.setattr(host, "LOADING_SECONDS", 0.5)
    before = list(ALGORITHMS)
    with pytest.raises(ws.WayscopeError, match=re.escape(words)):
        ws.load_plugin(written(tmp_path / "mine.py", code))
    assert list(ALGORITHMS) == before
    assert not host._hosts
