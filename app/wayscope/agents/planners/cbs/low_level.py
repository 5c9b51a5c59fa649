"""The low level: A* over (cell, tick) for one agent under its constraints.

Of the cheapest routes it takes one that meets the fewest others, and then hits the fewest traps.
"""

from typing import NamedTuple

import numpy as np

from wayscope.agents.distance_table import FAR, Distances
from wayscope.agents.graph import Graph
from wayscope.agents.planners.cbs.conflict_table import ConflictAvoidanceTable, count_meetings
from wayscope.agents.planners.cbs.constraints import ANYWHERE, NEVER
from wayscope.base.compiled import helper, kernel, u, wide
from wayscope.search.driver import EXHAUSTED, FOUND, NEEDS_ROOM, PAUSED
from wayscope.search.open_lists.lazy_heap import LazyHeap
from wayscope.search.ranking import next_move
from wayscope.search.space.grid import MOST_MOVES
from wayscope.world.grid import Ints

# The (cell, tick) states that one agent's search has reached, in a hash table.

NO_STATE = -1
CELL, TICK, ARRIVED, COST, PENALTY, PARENT, SLOT, KEY = range(8)
BYTES_A_STATE = 8 * (KEY + 1) + 8 + 16  # its row, its two slots, and its entry in the heap
SCATTER = 1_327_217_885  # 2^31 over the golden ratio


class States(NamedTuple):
    """A better way to a state gets a new row, and takes over the old one's slot."""

    rows: Ints
    slots: Ints  # a row or NO_STATE. Their number is a power of two
    used: Ints  # one element: how many of the rows


def empty_states(capacity: int) -> States:
    rows = np.empty((capacity, KEY + 1), np.int64)
    return States(rows, np.full(2 * capacity, NO_STATE, np.int32), np.zeros(1, np.int64))


@helper
def forget_states(states: States) -> None:
    for state in range(states.used[0]):
        states.slots[states.rows[state, SLOT]] = NO_STATE
    states.used[0] = 0


@helper
def state_key(cell: int, tick: int, arrived: bool) -> int:
    return tick << 32 | cell << 1 | wide(arrived)


@helper
def slot_of(states: States, key: int) -> int:
    """Where the state with this key is, or else where it would go."""
    mask = len(states.slots) - 1
    slot = ((key + (key >> 32) * SCATTER) % 2**31 * SCATTER >> 16) & mask
    while states.slots[u(slot)] != NO_STATE and states.rows[u(states.slots[u(slot)]), KEY] != key:
        slot = (slot + 1) & mask
    return slot


# The low level: A* over (cell, tick) for one agent under its constraints.

WAIT = MOST_MOVES  # as a move
MEETING_PENALTY, MOST_PENALTY = 1 << 12, 1 << 30  # a trap hit is 1
LAST_STATE = 2**32 - 1


class LowLevelProblem(NamedTuple):
    """One search. With a `ceiling` it does not stop at a route, but reaches every state that is on one so cheap."""

    agent: int
    owner: int  # its place in the traffic
    crew_view: int  # Numba keeps the name `view` for arrays
    start: int
    goal: int
    leaves: bool
    cheapest_step: int
    highest_step: int
    earliest: int
    latest: int
    horizon: int  # nothing changes from this tick on, so later ticks count as the same and the search ends
    ceiling: int  # or FAR


class ConstraintTable(NamedTuple):
    rows: Ints  # each a `Ban`
    named: Ints  # for each cell, whether any row is about it


@helper
def is_banned(bans: ConstraintTable, origin: int, cell: int, tick: int) -> bool:
    if bans.named[u(cell)]:
        rows = bans.rows
        for row in range(len(rows)):
            applies = rows[row, 0] == cell and rows[row, 1] <= tick <= rows[row, 2]
            if applies and (rows[row, 3] == ANYWHERE or rows[row, 3] == origin):
                return True
    return False


@kernel
def advance(
    graph: Graph,
    distances: Distances,
    traffic: ConflictAvoidanceTable,
    errand: LowLevelProblem,
    bans: ConstraintTable,
    states: States,
    heap: LazyHeap,
    is_new: bool,
    max_expansions: int,
) -> tuple[int, int, int]:
    """Gives why it returned, how many states it expanded, and the last state of the route if it found one."""
    rows = states.rows
    if is_new:
        _begin(errand, states, heap)
    for expanded in range(max_expansions):
        if heap.is_empty():
            return EXHAUSTED, expanded, NO_STATE
        if states.used[0] + 2 * (WAIT + 1) >= len(rows):
            return NEEDS_ROOM, expanded, NO_STATE
        state = LAST_STATE - (heap.entry(1)[1] & LAST_STATE)
        heap.pop()
        if states.slots[u(rows[u(state), SLOT])] != state:  # a better way was found since
            continue
        if not rows[u(state), ARRIVED]:
            _expand(graph, distances, traffic, errand, bans, states, heap, state)
        elif errand.ceiling == FAR:
            return FOUND, expanded, state
    return PAUSED, max_expansions, NO_STATE


@helper
def _begin(errand: LowLevelProblem, states: States, heap: LazyHeap) -> None:
    forget_states(states)
    heap.size[0] = 0
    arrived = errand.start == errand.goal and errand.earliest == 0
    _reach(errand, states, heap, NO_STATE, errand.start, 0, arrived, 0, 0, 0)


@helper
def _expand(
    graph: Graph,
    distances: Distances,
    traffic: ConflictAvoidanceTable,
    errand: LowLevelProblem,
    bans: ConstraintTable,
    states: States,
    heap: LazyHeap,
    state: int,
) -> None:
    rows, row = states.rows, u(state)
    origin, tick = rows[row, CELL], rows[row, TICK] + 1
    moves = graph.moves_of(errand.crew_view, origin) | 1 << WAIT
    while moves:
        move = next_move(moves, graph.first_move)
        moves ^= 1 << move
        cell = origin if move == WAIT else graph.neighbour(origin, move)
        cost = rows[row, COST] + (graph.wait_cost if move == WAIT else graph.move_cost(errand.crew_view, move, cell))
        distance = distances.to_goal(errand.agent, cell)
        estimate = cost + max(distance, (errand.earliest - tick) * errand.cheapest_step)
        is_late = errand.latest != NEVER and distance > (errand.latest - tick) * errand.highest_step
        if is_late or estimate > errand.ceiling or is_banned(bans, origin, cell, tick):
            continue
        penalty = 0
        if errand.ceiling == FAR:
            meetings = count_meetings(graph, traffic, errand.owner, origin, move, cell, tick)
            penalty = min(rows[row, PENALTY] + MEETING_PENALTY * meetings + graph.is_armed(cell, tick), MOST_PENALTY)
        # Passing over the goal and arriving for good are different states, and only a move arrives.
        if cell != errand.goal or not errand.leaves:
            _reach(errand, states, heap, state, cell, tick, False, cost, penalty, estimate)
        if cell == errand.goal and move != WAIT and tick >= errand.earliest:
            _reach(errand, states, heap, state, cell, tick, True, cost, penalty, estimate)


@helper
def _reach(
    errand: LowLevelProblem,
    states: States,
    heap: LazyHeap,
    parent: int,
    cell: int,
    tick: int,
    arrived: bool,
    cost: int,
    penalty: int,
    estimate: int,
) -> None:
    key = state_key(cell, min(tick, errand.horizon), arrived)
    rows, slot = states.rows, slot_of(states, key)
    known = wide(states.slots[u(slot)])
    if known == NO_STATE or (cost, penalty) < (rows[u(known), COST], rows[u(known), PENALTY]):
        state = states.used[0]
        states.used[0], states.slots[u(slot)], row = state + 1, state, u(state)
        rows[row, CELL], rows[row, TICK], rows[row, ARRIVED], rows[row, PARENT] = cell, tick, arrived, parent
        rows[row, COST], rows[row, PENALTY], rows[row, SLOT], rows[row, KEY] = cost, penalty, slot, key
        heap.push((estimate, penalty << 32 | LAST_STATE - state))  # of equals the newest, which is the deepest


@kernel
def write_route(states: States, state: int, route: Ints) -> None:
    for tick in range(len(route) - 1, -1, -1):
        route[tick], state = states.rows[state, CELL], states.rows[state, PARENT]
