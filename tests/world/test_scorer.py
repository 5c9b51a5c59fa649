"""The scorer, and the traps that it counts."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wayscope as ws
from tests.support.boards import map_of, problems
from wayscope.world.scorer import score
from wayscope.world.traps import Trap, Traps

timings = st.integers(1, 5).flatmap(lambda n: st.tuples(st.just(n), st.integers(-6, 6), st.integers(1, n)))


@given(problems(), st.data())
def test_a_walk_with_waits_is_scored_as_the_rules_say(problem, data):
    board, world = problem.board, map_of(problem.board)
    traps = data.draw(st.dictionaries(st.sampled_from(board.free_cells), timings))
    walk, cost, hits = [problem.start], 0.0, 0
    for tick in range(1, data.draw(st.integers(1, 15))):
        choices = {**board.neighbours[walk[-1]], walk[-1]: 1.0}
        walk.append(data.draw(st.sampled_from(list(choices))))
        cost += choices[walk[-1]]
        period, phase, active = traps.get(walk[-1], (1, 0, 0))
        hits += (tick - phase) % period < active

    cells = np.array([world.number(cell) for cell in traps], np.int64)
    laid = Traps().with_timings(cells, np.array(list(traps.values()), np.int64).reshape(-1, 3))
    scored = score(world.changed(traps=laid, distance_rate=2.0), np.array(walk))
    assert (scored.cost, scored.weighted_cost) == pytest.approx((cost, 2 * cost))
    assert (scored.steps, scored.trap_hits) == (len(walk) - 1, hits)


@given(problems())
def test_every_step_that_is_no_legal_move_is_refused(problem):
    world, start = map_of(problem.board), problem.start
    for x in range(-1, world.width + 1):
        for y in range(-1, world.height + 1):
            if (x, y) != start and (x, y) not in problem.board.neighbours[start]:
                with pytest.raises(ws.WayscopeError, match=r"not a legal move|leaves the map"):
                    score(world, np.array([start, (x, y)]))


def test_traps_never_block_and_tick_0_is_no_hit():
    traps = Traps().with_timings(np.array([0, 1, 2, 3]), np.array([[1, 0, 1], [2, 0, 1], [2, 0, 1], [4, 2, 2]]))
    result = ws.solve(ws.Map.from_array([[1, 1, 1, 1]]).changed(traps=traps), (0, 0), (3, 0))
    assert (result.cost, result.trap_hits) == (3, 2)


def test_traps_can_be_replaced_and_removed():
    traps = Traps().with_timings(np.array([7, 2, 5]), np.array([3, 0, 1]))
    traps = traps.with_timings(np.array([5, 7]), np.array([[4, 1, 2], [0, 0, 0]]))
    assert [traps.at(cell) for cell in (2, 5, 7)] == [Trap(3), Trap(4, 1, 2), None]
    assert [traps.at(5).is_armed(tick) for tick in range(6)] == [False, True, True, False, False, True]


@pytest.mark.parametrize("timing", [(0, 0, 1), (3, 0, 4), (3, 0, 0), (3, 2**40, 1)])
def test_an_impossible_timing_is_refused(timing):
    with pytest.raises(ws.WayscopeError, match="a trap's"):
        Trap(*timing)
