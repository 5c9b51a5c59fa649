"""A recording replays to the search's result, in either direction, and can always be put into words."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import METHODS, PLAIN, PLAIN_METHODS, expansion_order, map_of, problems, problems_for
from wayscope.base.prose import plain
from wayscope.search.algorithms import ALGORITHMS
from wayscope.search.config import open_list_of
from wayscope.search.solver import find_route
from wayscope.search.trace.replay import OPEN, UNSEEN, Replay
from wayscope.search.trace.sentences import narrate
from wayscope.world.agent import SolverConfig


def moment(replay: Replay) -> tuple:
    cells, figures = np.arange(replay.shades.size), replay.trace.view.figures(replay)
    return replay.shades.tolist(), replay.latest(cells).tolist(), replay.line, narrate(replay), repr(figures)


def methods_of(algorithm: str) -> st.SearchStrategy[SolverConfig]:
    return st.sampled_from([method for method in METHODS if method.algorithm == algorithm])


@settings(max_examples=30)
@given(problems())
@pytest.mark.slow
def test_the_replay_ends_in_the_result(problem):
    world = map_of(problem.board)
    for method in problem.methods():
        result, unrecorded = problem.solve(method, record=True), problem.solve(method)
        assert result.to_json() | {"search_ms": 0} == unrecorded.to_json() | {"search_ms": 0}
        replay = Replay(result.trace)
        replay.go_to_step(result.trace.steps)
        assert result.trace.complete and replay.at_end
        assert result.trace.view.counts(replay) == (result.expanded, result.generated)
        if method not in PLAIN_METHODS:
            continue
        assert np.count_nonzero((replay.shades != UNSEEN) & (replay.shades != OPEN)) == result.expanded == replay.step
        assert replay.generated_count() == result.generated
        assert world.cells(replay.route_to(world.number(problem.goal))).tolist() == result.path.tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS.names)
@settings(max_examples=25)
@given(data=st.data())
@pytest.mark.sampled
def test_stepping_back_shows_what_stepping_forward_did(algorithm, data):
    problem = data.draw(problems_for(algorithm))
    replay = Replay(problem.solve(data.draw(methods_of(algorithm)), record=True).trace)
    steps, forward = range(replay.trace.steps + 1), []
    for step in steps:
        replay.go_to_step(step)
        forward.append(moment(replay))
    for step in [*reversed(steps), *data.draw(st.lists(st.sampled_from(steps), max_size=5))]:
        replay.go_to_step(step)
        assert moment(replay) == forward[step]


@pytest.mark.parametrize("algorithm", ALGORITHMS.names)
@settings(max_examples=15)
@given(data=st.data())
@pytest.mark.sampled
def test_every_line_has_a_sentence_and_is_the_same_both_ways(algorithm, data):
    problem = data.draw(problems_for(algorithm, longest_side=5))
    replay = Replay(problem.solve(data.draw(methods_of(algorithm)), record=True).trace)
    replay.move_by_line(1)
    forward = [moment(replay)]
    while not replay.at_end:
        replay.move_by_line(1)
        forward.append(moment(replay))
    for seen in reversed(forward):
        assert moment(replay) == seen
        assert 1 <= replay.line <= len(replay.trace.narration.pseudocode)
        sentence = plain(narrate(replay))
        assert sentence.endswith(".") and not any(debris in sentence for debris in ("<", "{", "nan", "∞", "(-"))
        replay.move_by_line(-1)


@pytest.mark.parametrize("algorithm", [ALGORITHMS[name] for name in PLAIN], ids=lambda algorithm: algorithm.name)
@settings(max_examples=40)
@given(problem=problems(), data=st.data())
def test_the_top_of_the_open_list_is_expanded_next(algorithm, problem, data):
    method = data.draw(methods_of(algorithm.name).filter(lambda method: open_list_of(method).exact))
    if "tie" in [parameter.name for parameter in algorithm.parameters]:
        method = SolverConfig(
            **vars(method) | {"params": {"tie": data.draw(st.sampled_from(["low-h", "fifo", "lifo"]))}}
        )
    result, world = problem.solve(method, record=True), map_of(problem.board)
    replay, open_counts = Replay(result.trace), []
    for step, cell in enumerate(expansion_order(result)):
        replay.go_to_step(step)
        top = replay.next_open(3)
        assert world.cell(result.trace.states[top[0]]) == cell
        assert top.tolist() == replay.next_open(1000)[:3].tolist()
        open_counts.append(replay.open_count())
    assert max(open_counts) == result.max_open


def test_the_sentence_gives_the_figures_of_the_step():
    world = ws.Map.from_array([[1, 1, 1], [1, 1, 1]], moves=4)
    replay = Replay(find_route(world, (0, 0), (2, 1), SolverConfig(params={"weight": 2}), record=True).trace)
    replay.go_to_step(2)
    expected = "Expanded (0, 1): it has the lowest f = g + 2 × h = 1 + 2 × 2 = 5 of 2 open cells. 1 neighbour opened."
    assert plain(narrate(replay)) == expected


def test_a_cell_remembers_each_improvement():
    world = ws.Map.from_array([[1, 1], [1, 9]])
    replay = Replay(find_route(world, (0, 0), (1, 1), SolverConfig("dijkstra"), record=True).trace)
    replay.go_to_step(99)
    history = [(replay.kind(event).name, replay.trace.g[event]) for event in replay.history(3)]
    assert history == [("opened", pytest.approx(9 * 2**0.5)), ("improved", 10), ("arrived", 10)]


def test_a_step_that_changes_no_neighbour_does_not_light_the_return():
    dead_end = ws.Map.from_array([[1, 1, 1, 1]])
    replay = Replay(
        find_route(dead_end, (1, 0), (3, 0), SolverConfig("dijkstra", params={"tie": "low-h"}), record=True).trace
    )
    replay.go_to_step(2)
    assert replay.trace.states[replay.current_event] == 0
    assert "if m not closed" in replay.trace.narration.pseudocode[replay.line - 1]
