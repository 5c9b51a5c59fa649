"""The open lists by themselves, run as plain Python, against a sorted list."""

import random

import pytest

from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.open_lists.stacked_heap import empty_stacked_heap
from wayscope.search.ranking import FIFO, IF_CHEAPER, LIFO, LOW_H, Ranking, state_of

RISES = {"tied": (0, 0, 2), "near": (0, 1e-4, 0.3, 0.59, 1.999), "wild": (-40, -0.01, 0, 1, 2.5, 1e6)}


@pytest.mark.parametrize("make", [empty_heap, empty_stacked_heap])
@pytest.mark.parametrize("tie", [LOW_H, FIFO, LIFO])
@pytest.mark.parametrize("rises", RISES)
def test_entries_come_out_in_order_whatever_f_does(make, tie, rises):
    dice, ranking = random.Random(0), Ranking(1.0, 0.0, tie, IF_CHEAPER)
    frontier, waiting, f = make(capacity=4), {}, 0.0
    frontier.clear(2.0)
    for state in range(1200):
        if not frontier.has_room(1):
            frontier = frontier.grown()
        new_f = max(0.0, f + dice.choice(RISES[rises]))
        key = ranking.key(new_f, dice.random(), state, state)
        frontier.push(key)
        waiting[key] = new_f
        while waiting and dice.random() < (0.4 if state % 300 < 200 else 0.7):
            best = min(waiting)
            f = waiting.pop(best)
            assert frontier.peek() == frontier.pop() == state_of(best)
        assert frontier.is_empty() == (not waiting)
