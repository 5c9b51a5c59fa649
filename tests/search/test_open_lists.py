"""The open lists against a sorted list, their structures and counts, and their playback."""

import random
from itertools import pairwise

import numpy as np
import pytest

import wayscope as ws
from tests.support.boards import SHAPES, map_of, random_problem
from tests.support.reference import least_costs
from wayscope.search.open_lists import OPEN_LISTS, named_list, playback
from wayscope.search.open_lists.entry import NOTHING, Counts
from wayscope.search.open_lists.lazy_heap import empty_heap
from wayscope.search.open_lists.pictures import Bins, Forest, Tree
from wayscope.search.open_lists.playback import Playback
from wayscope.search.open_lists.stacked_heap import empty_stacked_heap
from wayscope.search.open_lists.supply import Supply
from wayscope.search.ranking import FIFO, IF_CHEAPER, LIFO, LOW_H, Ranking, f_of, key_of, state_of
from wayscope.search.solver import find_route
from wayscope.search.trace.narration import Mark
from wayscope.search.trace.recorder import new_recorder
from wayscope.world.agent import SolverConfig
from wayscope.world.resources.charges import Charges, Outcome
from wayscope.world.resources.resource import Resource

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


NAMED = [name for name in OPEN_LISTS.names if name != "auto"]
# What a move adds to f, and the `f_spread` that the list is told.
DRIFTS = {
    "tied": (RISES["tied"], 2.0),
    "near": (RISES["near"], 2.0),
    "wild": (RISES["wild"], 2.0),
    "extreme": ((-1e91, 1e-90, 0.5, 1e90), 0.0),
    "tiny": ((-1e-90, 0, 3e-91, 1e-90), 1e-90),
}


class Bench:
    """One list, run as plain Python, and recorded as a loop would. Each operation is one event."""

    def __init__(self, name, spread=2.0, seed=0, **params):
        self.supply = Supply(OPEN_LISTS[name], {"depth": 3, "queues": 3} | params, seed)
        self.recorder, self.states = new_recorder(1), 8
        self.frontier = self.supply.take(Ranking(1.0, 0.0, FIFO, IF_CHEAPER), self.states, spread, self.recorder)

    def do(self, operation, *arguments):
        if operation == "push" and state_of(arguments[0]) >= self.states:
            self.states = state_of(arguments[0]) + 1
            self.frontier = self.supply.with_room_for(self.frontier, 0, self.states)
        self.frontier = self.supply.with_room_for(self.frontier, 1)
        answer = getattr(self.frontier, operation)(*arguments)
        self.recorder.size[0] += 1
        return answer

    def picture(self):
        """With states in place of events."""
        return self.supply.open_list.picture_of(self.frontier.memory, lambda states: states)


def entries_of(figure):
    events = [one for bin_ in figure.bins for one in bin_.events] if isinstance(figure, Bins) else figure.events
    return [int(event) for event in events if event >= 0]


def assert_well_formed(name, picture, keys):
    assert sum(figure.size for figure in picture) == len(keys)
    assert sorted(state for figure in picture for state in entries_of(figure)) == sorted(keys)
    held = [[keys[state] for state in entries_of(figure)] for figure in picture]
    for figure, own in zip(picture, held, strict=True):
        if isinstance(figure, Tree):
            assert all(own[(place - 1) // 2] < own[place] for place in range(1, len(own)))
            assert len(own) <= (figure.capacity or len(own))
        if isinstance(figure, Forest) and own:
            assert_fibonacci(figure, own)
    if name == "sorted-array":
        assert held[0] == sorted(held[0])
    if name in ("cached-heap", "hot", "buckets"):
        assert all(max(lower) < min(upper) for lower, upper in pairwise(filter(None, held)))
    bins = [bin_ for figure in picture if isinstance(figure, Bins) for bin_ in figure.bins]
    for bin_, above in zip(bins, [*(one.least_f for one in bins[1:]), np.inf], strict=False):
        assert all(bin_.least_f <= f_of(keys[state]) < above for state in bin_.events)


def assert_fibonacci(forest, keys):
    """A tree whose root has k children has at least the (k + 2)th Fibonacci number of entries."""
    assert keys[0] == min(keys)
    sizes, degrees, least_size = [1] * len(keys), [0] * len(keys), [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
    for place, parent in reversed(list(enumerate(forest.parents))):
        assert sizes[place] >= least_size[degrees[place]]
        if parent < 0:
            assert not forest.marked[place]
        else:
            assert keys[parent] < keys[place]
            sizes[parent], degrees[parent] = sizes[parent] + sizes[place], degrees[parent] + 1


@pytest.mark.parametrize("drift", DRIFTS)
@pytest.mark.parametrize("name", NAMED)
@pytest.mark.sampled
def test_a_named_list_is_a_sorted_list_and_keeps_its_shape(name, drift, monkeypatch):
    monkeypatch.setattr("wayscope.search.open_lists.store.FIRST_PLACES", 162 if name in ("buckets", "hot") else 16)
    monkeypatch.setattr(named_list, "FIRST_LINES", 16)
    monkeypatch.setattr("wayscope.search.open_lists.structures.levels.MOST_SHOWN", 9999)  # so that no bin is cut short
    (rises, spread), dice = DRIFTS[drift], random.Random(drift)
    bench, keys, f = Bench(name, spread), {}, 0.0
    for turn in range(900):
        state, roll = dice.randrange(150), dice.random()
        if turn == 600:
            bench.do("clear", spread)
            keys.clear()
        elif keys and roll < (0.25 if turn % 300 < 220 else 0.85):
            best = bench.do("peek") if roll < 0.1 else None
            state = bench.do("pop")
            assert best in (None, state)
            assert name == "multiqueue" or keys[state] == min(keys.values())
            f = f_of(keys.pop(state))
        else:
            state = dice.choice([*keys]) if keys and roll > 0.85 else state
            operation = "improve" if state in keys else "push"
            keys[state] = key_of(max(0.0, f + dice.choice(rises)), dice.randrange(4), state)
            bench.do(operation, keys[state])
            overflows = name == "partial-heap" and len(keys) > 7
            assert bench.frontier.discarded() == (state_of(max(keys.values())) if overflows else NOTHING)
            keys.pop(bench.frontier.discarded(), None)
        assert bench.frontier.is_empty() == (not keys)
        if turn % 7 == 0:
            assert_well_formed(name, bench.picture(), keys)


def test_the_multiqueue_is_relaxed_and_follows_its_seed():
    def order(seed):
        bench = Bench("multiqueue", seed=seed)
        for state in range(200):
            bench.do("push", key_of(float(state), 0, state))
        return [bench.do("pop") for _ in range(200)]

    assert order(1) == order(1) != order(2)
    assert 0 < np.abs(np.array(order(1)) - np.arange(200)).mean() < 6


# Push f = 3, 1, 2 and 4, look one up, lower the 4 to 0, and pop twice.
@pytest.mark.parametrize(
    ("name", "work"),
    [
        # Finding the 4 takes four comparisons, and the scans three and two. The second pop has a gap to fill.
        ("unsorted-array", {"comparisons": 4 + 3 + 2, "moves": 4 + 1 + 1}),
        # 3 | 3 1 | 3 2 1 | 4 3 2 1 | 3 2 1 0
        ("sorted-array", {"comparisons": 0 + 1 + 2 + 2 + (1 + 2), "moves": 1 + 1 + 2 + 4 + 4}),
        # 3 | 1 3 | 1 3 2 | 1 3 2 4 | 0 1 2 3 | 1 3 2 | 2 3
        ("binary-heap", {"comparisons": 0 + 1 + 1 + 1 + (1 + 2) + 2 + 1, "moves": 1 + 2 + 1 + 1 + 3 + 2 + 1}),
        # The heap holds one. 1 and then 0 swap with it, and the second pop finds it empty.
        ("cached-heap", {"swaps": 2, "refills": 1}),
    ],
)
def test_counts_worked_by_hand(name, work):
    bench = Bench(name, depth=1)
    for state, f in enumerate([3.0, 1.0, 2.0, 4.0]):
        bench.do("push", key_of(f, 0, state))
    bench.do("count_lookup")
    bench.do("improve", key_of(0.0, 0, 3))
    assert [bench.do("pop"), bench.do("pop")] == [3, 1]
    counts = bench.supply.counts()
    expected = Counts(counts.comparisons, counts.moves, 4, 2, 1, membership_tests=1, membership_scans=4)
    assert counts == expected._replace(**work)


def rough_map():
    return ws.Map.from_array(np.random.default_rng(0).choice([1.0, 1.0, 2.0, 5.0], (14, 14)))


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [*(("astar", name) for name in NAMED), ("greedy", "buckets"), ("theta", "hot"), ("hpa", "cached-heap")],
)
@pytest.mark.usefixtures("compiled_with_all")
def test_playback_holds_the_open_cells_at_every_step_in_any_order(algorithm, name, monkeypatch):
    monkeypatch.setattr(playback, "FIRST_GAP", 50)
    monkeypatch.setattr(playback, "CHECKPOINT_BYTES", 100_000)
    params = {"count": True} | ({"depth": 4} if name in ("cached-heap", "partial-heap") else {})
    result = find_route(rough_map(), (0, 0), (13, 13), SolverConfig(algorithm, None, name, params), record=True)
    trace, open_cells, expected = result.trace, {}, {}
    for event, (mark, cell) in enumerate(zip(trace.marks(slice(None)), trace.states, strict=True)):
        expected[event] = sorted(open_cells.values())
        if mark == Mark.OPEN:
            open_cells[cell] = event
        elif mark:
            open_cells.pop(cell, None)
    played, steps = Playback(trace.lists), trace.step_ends[:-1].tolist()
    counts = {}
    for done in [*steps, *random.Random(0).sample(steps, len(steps))]:
        (moment,), so_far = played.at(done)
        assert sorted(event for figure in moment.picture for event in entries_of(figure)) == expected[done]
        assert counts.setdefault(done, so_far) == so_far
    assert played.at(0)[1] == Counts()
    assert played.at(len(trace))[1]._asdict() == result.operation_counts


def test_playback_says_where_a_full_journal_stopped(monkeypatch):
    monkeypatch.setattr(named_list, "FIRST_LINES", 16)
    monkeypatch.setattr(named_list, "MOST_LINES", 40)
    bench = Bench("binary-heap")
    for state in range(60):
        bench.do("push", key_of(1.0, 0, state))
    monkeypatch.undo()  # a kernel must not be compiled with these
    played = Playback(bench.supply)
    assert played.at(played.stopped_at)[0][0].picture[0].size == played.stopped_at == 39
    assert played.at(50) == ([], played.at(39)[1])


def test_auto_has_no_picture():
    trace = find_route(rough_map(), (0, 0), (13, 13), SolverConfig(), record=True).trace
    assert Playback(trace.lists).at(5) == ([], Counts())


@pytest.mark.parametrize("algorithm", ["astar", "theta", "hpa", "multi-objective"])
@pytest.mark.usefixtures("compiled_with_all")
def test_the_partial_heap_never_denies_a_route_that_exists(algorithm):
    ran_dry = 0
    for seed in range(60):
        problem = random_problem(SHAPES[seed % 6], seed, longest_side=16)
        world, exists = map_of(problem.board), problem.goal in least_costs(problem.board, problem.start)
        if algorithm == "multi-objective":
            tide = Resource("tide", np.ones(world.kinds.shape, np.uint8), Charges.of([(Outcome((1, 3)),)]), ".a")
            world = world.changed(resources=(tide,))
        methods = (SolverConfig(algorithm, None, "partial-heap", {"depth": 1 + seed % 2, "retry": on}) for on in (0, 1))
        once, retried = (find_route(world, problem.start, problem.goal, method) for method in methods)
        assert retried.status == ("found" if exists else "no_path")
        assert once.status == ("gave_up" if retried.retried else retried.status)
        assert not (once.optimal and once.discarded)
        ran_dry += exists and retried.retried
    assert ran_dry


@pytest.mark.parametrize(
    ("name", "parameter", "value", "span"),
    [
        ("cached-heap", "depth", 0, "1 to 20"),
        ("partial-heap", "depth", 21, "1 to 20"),
        ("partial-heap", "depth", 2.5, "1 to 20"),
        ("multiqueue", "queues", 1, "2 to 64"),
        ("multiqueue", "queues", 65, "2 to 64"),
    ],
)
def test_a_parameter_out_of_range_is_named(name, parameter, value, span):
    with pytest.raises(ws.WayscopeError, match=f"{parameter} must be a whole number from {span}, not .*{value}"):
        ws.solve(rough_map(), (0, 0), (1, 1), open_list=name, **{parameter: value})
