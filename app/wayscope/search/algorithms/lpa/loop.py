"""The loop of LPA* and D* Lite: expand inconsistent cells until the target's cost can be trusted.

A cell's g is its cost when it was last expanded, and its rhs the best that its neighbours' g offer now. Where the two
differ, the cell is inconsistent and is in the queue. Costs are counted from the root: LPA*'s start, D* Lite's goal.
"""

import math
from typing import NamedTuple

import numpy as np

from wayscope.base.compiled import helper, kernel
from wayscope.search.best_first import COUNTS, EXPANSIONS, GENERATED, MOST_OPEN, NO_PARENT, NO_STATE, OPEN_NOW
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.estimator import Estimator
from wayscope.search.node_pool import Nodes
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.ranking import LOWER_TIE_BITS, NOISE_BITS, STATE_BITS, Key, rounded
from wayscope.search.space.fog import Fog, Walk, effort_of_a_move, look_around
from wayscope.search.space.grid import GridSpace, coordinates_of
from wayscope.search.trace.recorder import Recorder
from wayscope.world.grid import Floats, Ints
from wayscope.world.space import Space

# The kinds of event. The trace's column of h holds rhs.
BEGAN, LOWERED, RAISED, QUEUED, REQUEUED, SETTLED, MOVED, SURPRISED = range(8)

# The places in `Repair.counts`, beside those of the best-first loop.
IN_QUEUE, CHANGES_LEFT = OPEN_NOW, COUNTS

# `entry` is the major key of the cell's live entry in the queue. Any other entry of that cell is outdated.
LABEL = np.dtype([("g", np.float64), ("rhs", np.float64), ("entry", np.int64), ("parent", np.int64)])
NO_ENTRY = -1

NOISE = 1e-12  # sums of the same costs in another order differ by less than this


class Repair(NamedTuple):
    root: int
    target: int
    backward: bool  # the agent moves toward the root
    km: float  # how far the target has moved. Adding it to new keys keeps the old ones from being too high
    raise_share: float  # below 1, so that a cost that has risen is dealt with before any cell that may rest on it
    straightens: bool  # of cells with one h, the one most in line with the target goes first, so as not to zigzag
    width: int  # of the grid, for that
    labels: Nodes
    changed: Ints  # a row for each change: the states whose edges it may have altered, and then NO_STATE
    counts: Ints
    affected: tuple[Ints, Floats]  # where the space lists the states that an expansion affects,
    offering: tuple[Ints, Floats]  # and those that make an offer to one of them


@kernel(sliced=True)
def repair(
    search: Repair, space: Space, heuristic: Estimator, queue: LazyHeap, recorder: Recorder, max_expansions: int
) -> int:
    """Take in the changes, then expand up to `max_expansions` states. Call it again to go on."""
    labels, counts = search.labels, search.counts
    states, costs = search.affected
    while counts[CHANGES_LEFT] or not _is_done(search, queue):
        if max_expansions == 0:
            return PAUSED
        if not (queue.has_room(space.most_edges + 1) and recorder.has_room(space.most_edges + 2)):
            return NEEDS_ROOM
        max_expansions -= 1

        if counts[CHANGES_LEFT]:
            counts[CHANGES_LEFT] -= 1
            count = _copy_states(search.changed[counts[CHANGES_LEFT]], states)
        else:
            entry = queue.entry(1)[0]
            state = queue.pop()
            if entry != labels[state]["entry"]:
                continue
            key = _key(search, heuristic, state)
            if entry < key[0]:  # queued before the target moved
                labels[state]["entry"] = key[0]
                queue.push(key)
                continue
            _expand(search, recorder, state)
            states[0] = state
            count = 1 + _list_edges(space, state, not search.backward, states[1:], costs)

        for place in range(count):
            _update(search, space, heuristic, queue, recorder, states[place])
        counts[MOST_OPEN] = max(counts[MOST_OPEN], counts[IN_QUEUE])
    return FOUND if labels[search.target]["g"] < math.inf else EXHAUSTED


@helper
def _copy_states(row: Ints, states: Ints) -> int:
    count = 0
    for state in row:
        states[count] = state
        count += state != NO_STATE
    return count


@helper
def _list_edges(space: Space, state: int, leaving: bool, states: Ints, costs: Floats) -> int:
    return space.successors(state, states, costs) if leaving else space.predecessors(state, states, costs)


@helper
def _is_done(search: Repair, queue: LazyHeap) -> bool:
    target = search.labels[search.target]
    if queue.is_empty():
        return True
    return bool(target["g"] == target["rhs"] and queue.entry(1)[0] >> NOISE_BITS >= rounded(target["g"] + search.km))


@helper
def _expand(search: Repair, recorder: Recorder, cell: int) -> None:
    label = search.labels[cell]
    has_fallen = label["rhs"] < label["g"]
    recorder.note(LOWERED if has_fallen else RAISED, cell, label["parent"], label["g"], label["rhs"])
    label["g"], label["entry"] = label["rhs"] if has_fallen else math.inf, NO_ENTRY
    search.counts[EXPANSIONS] += 1
    search.counts[IN_QUEUE] -= 1


@helper
def _update(search: Repair, space: Space, heuristic: Estimator, queue: LazyHeap, recorder: Recorder, cell: int) -> None:
    """Work out the cell's rhs again, and have it in the queue if, and only if, it is inconsistent."""
    label = search.labels[cell]
    rhs, parent = _best_offer(search, space, cell)
    old_rhs, old_parent, was_queued = label["rhs"], label["parent"], label["entry"] != NO_ENTRY
    if parent != NO_PARENT:  # rounding noise is no change, so long as costs still fall toward the root
        for known in (old_rhs, label["g"]):
            if abs(rhs - known) <= NOISE * rhs and search.labels[parent]["g"] < known:
                rhs = known
    label["rhs"], label["parent"] = rhs, parent
    if rhs == label["g"]:
        label["entry"] = NO_ENTRY
        search.counts[IN_QUEUE] -= was_queued
        if was_queued or parent != old_parent:
            recorder.note(SETTLED, cell, parent, label["g"], rhs)
    elif not was_queued or rhs != old_rhs or parent != old_parent:
        key = _key(search, heuristic, cell)
        if key[0] != label["entry"]:
            label["entry"] = key[0]
            queue.push(key)
        search.counts[IN_QUEUE] += not was_queued
        search.counts[GENERATED] += not was_queued
        recorder.note(REQUEUED if was_queued else QUEUED, cell, parent, label["g"], rhs)


@helper
def _best_offer(search: Repair, space: Space, cell: int) -> tuple[float, int]:
    """The cell's rhs, and the neighbour that gives it. In a tie, its parent stays its parent."""
    if cell == search.root:
        return 0.0, NO_PARENT
    best, parent = math.inf, NO_PARENT
    states, costs = search.offering
    for edge in range(_list_edges(space, cell, search.backward, states, costs)):
        neighbour = states[edge]
        g = search.labels[neighbour]["g"]
        # A cost too small to show in the sum must still raise it, or two cells could vouch for each other.
        offer = max(g + costs[edge], g * (1 + 2.0**-52))
        if offer < best * (1 + NOISE if neighbour == search.labels[cell]["parent"] else 1 - NOISE):
            best, parent = offer, neighbour
    return best, parent


@helper
def _key(search: Repair, heuristic: Estimator, cell: int) -> Key:
    """By min(g, rhs) + h. In a tie, risen costs go first, from the root outward; then the cell nearest the target."""
    label = search.labels[cell]
    h = heuristic.estimate(cell)
    if label["g"] < label["rhs"]:
        f, tie = rounded((label["g"] + h + search.km) * search.raise_share), rounded(label["g"])
    else:
        f, tie = rounded(label["rhs"] + h + search.km), rounded(h)
        if search.straightens:
            x, y = coordinates_of(cell, search.width)
            target_x, target_y = coordinates_of(search.target, search.width)
            tie += min(abs(x - target_x), abs(y - target_y))
    return f << NOISE_BITS | tie >> LOWER_TIE_BITS, (tie & ((1 << LOWER_TIE_BITS) - 1)) << STATE_BITS | cell


@kernel(sliced=True)
def follow_plan(search: Repair, grid: GridSpace, fog: Fog, walk: Walk, recorder: Recorder, max_expansions: int) -> int:
    """Walk toward the root until the agent is there or sees something unexpected, which becomes a change."""
    while walk.stands_on() != search.root:
        if max_expansions <= 0 or search.counts[CHANGES_LEFT]:
            return PAUSED
        if not (walk.can_go_on() and recorder.has_room(1)):
            return NEEDS_ROOM
        max_expansions -= effort_of_a_move(fog)
        walk.go_to(search.labels[walk.stands_on()]["parent"])
        surprises = search.counts[CHANGES_LEFT] = look_around(fog, grid, walk)
        label = search.labels[walk.stands_on()]
        recorder.note(SURPRISED if surprises else MOVED, walk.stands_on(), label["parent"], label["g"], label["rhs"])
        recorder.annotate(surprises)
    return FOUND
