"""Passes over a space with no heuristic and no recording, which other searches make to learn what lies ahead."""

import math
from collections.abc import Callable
from typing import cast

import numpy as np

from wayscope.base.compiled import kernel, u, wide
from wayscope.search.best_first import NO_PARENT, NO_STATE
from wayscope.search.best_first_task import BestFirstTask, exact_search
from wayscope.search.driver import EXHAUSTED, NEEDS_ROOM, SLICE
from wayscope.search.estimator import NoEstimate
from wayscope.search.open_lists.entry import Frontier
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import ForwardSpace, edge_arrays

NO_WAY = 2**40  # as a number of moves


def sweep_from(space: ForwardSpace, sources: Ints, frontier: Frontier | None = None) -> BestFirstTask:
    """Dijkstra's algorithm with no goal. For the costs to the sources, give it a reversed space.

    A `frontier` that is given must hold the sources already.
    """
    search = exact_search(space, NO_STATE, NO_STATE, NoEstimate())
    search.nodes[sources] = 0.0, NO_PARENT, search.open_stamp
    return BestFirstTask(
        search._replace(frontier=frontier or _holding(cast(LazyHeap, search.frontier), sources)), space
    )


def _holding(heap: LazyHeap, sources: Ints) -> LazyHeap:
    while not heap.has_room(len(sources)):
        heap = heap.grown()
    heap.size[0] = len(sources)
    heap.majors[1 : len(sources) + 1] = 0
    heap.minors[1 : len(sources) + 1] = np.sort(sources)  # what is sorted is a heap
    return heap


def costs_of(sweep: BestFirstTask) -> Floats:
    """For each state, once the sweep has ended. It is inf where no route leads."""
    nodes = sweep.search.nodes
    return np.where(nodes["stamp"] > sweep.search.open_stamp, nodes["g"], math.inf)


def least_costs(space: ForwardSpace, sources: Ints, checkpoint: Callable[[], None]) -> Floats:
    """From the nearest source to each state. `checkpoint` is called every few milliseconds, and may raise."""
    sweep = sweep_from(space, sources)
    checkpoint()
    while (stop := sweep.advance(SLICE)) != EXHAUSTED:
        if stop == NEEDS_ROOM:
            sweep.make_room()
        checkpoint()
    return costs_of(sweep)


def are_joined(space: ForwardSpace, start: int, goal: int) -> bool:
    """Whether any route leads from `start` to `goal`."""
    seen = np.zeros(space.state_count, np.uint8)
    queue = np.empty(space.state_count + space.most_edges, np.int32)
    return fewest_moves(space, start, goal, NO_STATE, seen, queue, *edge_arrays(space.most_edges))[0] != NO_WAY


@kernel(steps=lambda space, *_: space.most_edges * space.state_count)
def fewest_moves(
    space: ForwardSpace, start: int, goal: int, barred: int, seen: Ints, queue: Ints, states: Ints, costs: Floats
) -> tuple[int, int]:
    """Breadth first, never entering `barred`. Returns the moves or NO_WAY, and how many states it saw.

    If the queue fills, the moves so far are a lower bound. `seen` is all false before and after.
    """
    queue[0] = start
    seen[start] = True
    moves = head = 0
    level_end = tail = 1
    while head < tail and queue[head] != goal and tail + space.most_edges <= len(queue):
        for state in states[: space.successors(wide(queue[head]), states, costs)]:
            if state != barred and not seen[u(state)]:
                queue[tail] = state
                seen[u(state)] = True
                tail += 1
        head += 1
        if head == level_end:
            moves += 1
            level_end = tail
    for state in queue[:tail]:
        seen[state] = False
    return NO_WAY if head == tail else moves, tail
